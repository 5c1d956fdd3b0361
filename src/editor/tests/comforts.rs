//! The palette, scaling, and coming through a crash, a divergence or corrupt settings.

use egui::{Key, Modifiers};

use super::{Stored, User};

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
fn what_is_typed_in_the_very_frame_that_opens_the_palette_reaches_it() {
    let mut user = User::starts();
    let key = |key, modifiers| egui::Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers };
    let typed = egui::Event::Text("drive boat".to_owned());
    let mut events =
        vec![key(Key::K, Modifiers::COMMAND), key(Key::R, Modifiers::NONE), typed, key(Key::Enter, Modifiers::NONE)];
    for _ in 0..6 {
        // The harness does not call the hook itself.
        let mut input = egui::RawInput { events: std::mem::take(&mut events), ..Default::default() };
        user.harness.state_mut().type_ahead.filter(&mut input);
        user.harness.input_mut().events.extend(input.events);
        user.harness.step();
    }
    assert_eq!(user.value("name"), "Boat");
    user.waits(0.15);
    assert!(user.sees("Fold components[0]"), "a boat opens at its outboard, and not at its empty suspensions");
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
fn a_lost_graphics_device_closes_the_window_unasked_and_keeps_even_a_drag_under_way() {
    let home = tempfile::tempdir().unwrap();
    let mut first = User::with_a_file();
    first.harness.state_mut().keep_edits_in(home.path());
    let (original, field) = (first.text(), first.finds("suspensions[0].travel").rect().center());
    first.begins_drag(field, egui::vec2(30.0, 0.0));
    first.harness.state().loss.note("the driver was reset".to_owned());
    first.harness.step();
    let asked = &first.harness.output().viewport_output[&egui::ViewportId::ROOT].commands;
    assert!(asked.contains(&egui::ViewportCommand::Close) && first.state().dialog.is_none());
    let edited = first.text();
    drop(first.harness);

    let mut next = User::starts();
    next.harness.state_mut().keep_edits_in(home.path());
    next.waits(0.2);
    next.clicks("Restore");
    assert!(next.text() == edited && edited != original);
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

/// Settings as eframe keeps them.
impl User {
    pub(super) fn quits(mut self) -> Stored {
        let mut stored = Stored::default();
        eframe::App::save(self.harness.state_mut(), &mut stored);
        stored
    }

    pub(super) fn comes_back_to(stored: &Stored) -> Self {
        Self::opens_with(tempfile::tempdir().unwrap(), Vec::new(), Some(stored))
    }
}

#[test]
fn the_interface_is_scaled_by_keys_and_stays_so() {
    let mut user = User::starts();
    (0..3).for_each(|_| user.presses(Modifiers::COMMAND, Key::Plus));
    let user = User::comes_back_to(&user.quits());
    assert!((user.harness.ctx.zoom_factor() - 1.3).abs() < 1e-3);
}

#[test]
fn corrupt_settings_fall_back_to_the_defaults() {
    let sound = User::starts().quits();
    let corruptions: [fn(&str) -> String; 5] = [
        |text| text[..text.len() / 2].to_owned(),
        |_| "\0\u{fffd}(((".to_owned(),
        |text| text.replace("1.0", "NaN").replace("0.0", "inf"),
        |text| text.replace("0.", "-1e30").replace("speed", "sped"),
        |text| text.replace("children:[", "children:[(999),").replace("active:Some((", "active:Some((9"),
    ];
    for corrupt in corruptions {
        let stored = Stored(sound.0.iter().map(|(key, text)| (key.clone(), corrupt(text))).collect());
        let mut user = User::comes_back_to(&stored);
        user.harness.key_down(Key::W);
        user.waits(1.5);
        assert!(user.chassis().speed() > 2.0 && user.sees("Speed plot:"), "{:?}", stored.0);
        assert!(user.finds("Sandbox").rect().width() > 400.0 && user.state().settings.rig.is_usable());
    }
}

#[test]
fn closing_a_minimised_window_asks_about_unsaved_edits() {
    let mut user = User::starts();
    user.types("suspensions[0].travel", "0.271");
    let mut input = egui::RawInput::default();
    let window = input.viewports.entry(egui::ViewportId::ROOT).or_default();
    (window.minimized, window.events) = (Some(true), vec![egui::ViewportEvent::Close]);
    let (context, mut frame) = (user.harness.ctx.clone(), eframe::Frame::_new_kittest());
    let output = context.run_logic(&input, |context| eframe::App::logic(user.harness.state_mut(), context, &mut frame));
    assert!(output.viewport_commands[&egui::ViewportId::ROOT].contains(&egui::ViewportCommand::CancelClose));
    user.waits(0.2);
    assert!(user.sees("Cancel") && user.state().quitting.is_none());
}

#[test]
fn settings_edits_and_a_drive_that_the_first_release_kept_open_whole() {
    let stored = Stored(ron::from_str(include_str!("../../../tests/released/settings.ron")).unwrap());
    let mut user = User::comes_back_to(&stored);
    assert_eq!((user.state().settings.scale, user.state().settings.recent.len()), (1.1, 1));
    assert!(user.sees("Speed plot:"));

    let left_behind = user.file("recovery/editor-old");
    std::fs::create_dir_all(&left_behind).unwrap();
    std::fs::write(left_behind.join("lock"), "").unwrap();
    std::fs::write(left_behind.join("edits.json"), include_str!("../../../tests/released/edits.json")).unwrap();
    user.harness.state_mut().keep_edits_in(left_behind.parent().unwrap());
    user.waits(0.2);
    user.clicks("Restore");
    assert_eq!(user.value("body.parts[1].mass"), 75.0);

    let drive = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/launch.drive");
    user.harness.state_mut().state.open_file(drive.as_ref()).unwrap();
    user.waits_until(|user| user.chassis().speed() > 5.0);
}
