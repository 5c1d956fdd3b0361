//! The palette, rebinding, scaling, and coming through a crash or a divergence.

use egui::{Key, Modifiers};

use super::User;
use crate::editor::{bindings::Control, input::pad_axes};

#[test]
fn the_palette_finds_and_runs_a_command() {
    let mut user = User::starts();
    user.presses(Modifiers::COMMAND, Key::K);
    user.harness.event(egui::Event::Text("drive heli".to_owned()));
    user.waits(0.15);
    user.presses(Modifiers::NONE, Key::Enter);
    assert_eq!(user.value("name"), "Helicopter");
}

#[test]
fn rebinding_swaps_two_keys_and_moves_an_axis() {
    let mut user = User::starts();
    user.picks("Help", "Keys and gamepad…");
    user.clicks("Key for Throttle");
    user.presses(Modifiers::NONE, Key::P);
    user.picks("Control for Steer", "Right stick across");
    user.clicks("Invert Steer");
    user.presses(Modifiers::NONE, Key::Escape);
    user.harness.key_down(Key::P);
    user.waits(2.0);
    assert!(user.chassis().speed() > 3.0 && user.sees("P S: Throttle, brake"));
    user.presses(Modifiers::NONE, Key::W);
    assert!(user.sees("Paused"));
    let stick = |control| if control == Control::Axis(gilrs::Axis::RightStickX) { 0.5 } else { 0.0 };
    assert_eq!(pad_axes(&user.state().settings.bindings, stick).steer, -0.5);
}

#[test]
fn times_are_shown_on_request_and_a_paused_editor_rests() {
    let mut user = User::starts();
    user.picks("View", "Show frame and step times");
    assert!(user.sees("µs a step"));
    user.presses(Modifiers::NONE, Key::Escape);
    user.presses(Modifiers::NONE, Key::P);
    user.waits_until(|user| !user.harness.ctx.has_requested_repaint());
}

#[test]
fn unsaved_edits_are_offered_after_a_crash_and_not_to_a_second_editor() {
    let home = tempfile::tempdir().unwrap();
    let start = |mut user: User| {
        user.harness.state_mut().keep_edits_in(home.path());
        user.waits(0.2);
        user
    };
    let mut first = start(User::with_a_file());
    let (original, file) = (first.text(), first.file("car.ron"));
    first.types("suspensions[0].travel", "0.271");
    let edited = first.text();
    assert!(!start(User::starts()).sees("Restore unsaved edits?"));
    drop(first.harness);

    let mut next = start(User::starts());
    next.clicks("Restore");
    assert_eq!((next.text(), next.state().garage.driven().document.file()), (edited, Some(&*file)));
    next.presses(Modifiers::COMMAND, Key::Z);
    assert_eq!(next.text(), original);
    drop(next);
    assert!(!start(User::starts()).sees("Restore unsaved edits?"));
}

#[test]
fn a_simulation_that_diverges_is_stopped_and_taken_back() {
    let size = [crate::extend::Setting::number("size", 0.0, "", 0.0..=1.0, "")];
    crate::extend::component("runaway", "", size, |hook| {
        hook.kick(glam::Vec3::splat(3e38 * hook.number("size")), glam::Vec3::X * 50.0)
    });
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("car.ron");
    std::fs::write(&file, "(components: [Custom(type: \"runaway\")])").unwrap();
    let mut user = User::opens(folder, vec![file]);
    user.waits(2.0);
    user.inspects("components");
    user.types("components[0].size", "1");
    assert!(user.sees("The last edit was components[0].size") && user.sees("Paused"));
    user.presses(Modifiers::COMMAND, Key::Z);
    user.presses(Modifiers::NONE, Key::P);
    user.waits(1.0);
    assert!(!user.sees("Paused") && user.chassis().velocity.length() < 0.1);
}
