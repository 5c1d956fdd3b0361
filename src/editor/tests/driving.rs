//! Keys, transport, cameras and the plots' cursors.

use super::*;
use crate::{
    render::camera::{Follower, Mode, Rig},
    sim::world::Scenery,
};

fn throttle(user: &User) -> f32 {
    user.state().sandbox.session.lead().shown().vehicle().state.controls.throttle
}

#[test]
fn keys_drive_during_a_drag_and_never_while_typing() {
    let mut user = User::starts();
    let field = user.finds("suspensions[0].travel").rect().center();
    user.begins_drag(field, vec2(30.0, 0.0));
    user.harness.key_down(Key::W);
    user.waits(0.5);
    assert!(throttle(&user) == 1.0 && user.value("suspensions[0].travel") != 0.32);
    user.harness.key_up(Key::W);
    user.harness.drop_at(field);

    for label in ["Search properties", "suspensions[0].preload"] {
        user.clicks(label);
        user.harness.key_down(Key::W);
        user.presses(Modifiers::NONE, Key::P);
        user.waits(0.5);
        assert!(throttle(&user) == 0.0 && !user.state().sandbox.paused);
        user.harness.key_up(Key::W);
    }
}

#[test]
fn time_pauses_steps_and_slows() {
    let mut user = User::starts();
    let passed = |user: &mut User, act: &dyn Fn(&mut User)| {
        let before = user.state().sandbox.session.lead().shown().time();
        act(user);
        user.state().sandbox.session.lead().shown().time() - before
    };
    assert!((passed(&mut user, &|user| user.waits(1.0)) - 1.0).abs() < 0.01);
    user.clicks("Slow motion (T)");
    assert!((passed(&mut user, &|user| user.waits(1.0)) - 0.25).abs() < 0.01);
    user.clicks("Pause or play (P)");
    assert!(passed(&mut user, &|user| user.waits(1.0)) == 0.0 && user.sees("Paused"));
    assert!((passed(&mut user, &|user| user.clicks("Single step (.)")) - 1.0 / 240.0).abs() < 1e-9);
}

#[test]
fn flipped_car_is_set_upright_where_it_lies_and_reset_goes_back() {
    let mut user = User::starts();
    user.picks("Go to", "Skidpad");
    let start = user.chassis().origin;
    user.clicks("Body");
    user.types("body.centre_of_mass.position[1]", "1.6");
    user.harness.key_down(Key::W);
    user.waits(3.0);
    user.harness.key_down(Key::A);
    user.waits_until(|user| user.sees("F sets it upright"));
    [Key::W, Key::A].into_iter().for_each(|key| user.harness.key_up(key));
    user.waits(4.0);
    let lying = user.chassis().origin;
    user.presses(Modifiers::NONE, Key::F);
    assert!(user.chassis().up().y > 0.99 && user.chassis().origin.with_y(0.0).distance(lying.with_y(0.0)) < 0.5);
    user.presses(Modifiers::NONE, Key::R);
    assert!(user.chassis().origin.distance(start) < 0.05);
}

#[test]
fn chase_and_orbit_cameras_are_never_inside_the_scenery() {
    let mut session = crate::lab::session::Session::new(
        crate::sim::proving_ground::build().into(),
        1,
        crate::open("offroader").unwrap().blueprint().clone(),
    );
    // Over the slopes and the hills, and with its back against the steepest slope's side.
    for (position, heading) in [
        ((-98.0, -66.0), std::f32::consts::PI),
        ((230.0, -52.0), std::f32::consts::PI),
        ((-105.5, -125.0), -std::f32::consts::FRAC_PI_2),
    ] {
        session.jump_to(glam::vec3(position.0, 0.0, position.1), heading);
        let (mut follower, mut input) = (Follower::default(), crate::lab::driver::Input::default());
        input.keys.forward = 0.7;
        for _ in 0..400 {
            session.advance(0.05, input);
            let world = session.lead().shown();
            follower.follow(&world.state_at(session.time()), 0.05);
            for mode in [Mode::Chase, Mode::Orbit] {
                let mut rig = Rig::default();
                rig.mode = mode;
                let eye = follower.view(&rig, &world.state_at(session.time())).eye;
                let depth = world.cast(eye + glam::Vec3::Y * 100.0, glam::Vec3::NEG_Y, 500.0).unwrap().0;
                assert!(
                    depth > 100.1,
                    "the {mode:?} camera is at {eye}, and the ground there is {} m below it",
                    depth - 100.0
                );
            }
        }
    }
}

#[test]
fn plots_scrub_measure_and_resume() {
    let mut user = User::starts();
    user.harness.key_down(Key::W);
    user.waits(11.0);
    user.harness.key_up(Key::W);
    let (now, plot) = (user.plotted("Speed")[0], user.finds(&user.reads("Speed plot").unwrap()).rect());
    user.presses_button(plot.center(), egui::PointerButton::Primary);
    user.waits(0.2);
    let then = user.plotted("Speed")[0];
    assert!(
        then < now - 10.0 && (f64::from(user.chassis().speed()) * 3.6 - then).abs() < 0.6,
        "the viewport follows the cursor"
    );

    user.presses_button(plot.center() - vec2(0.2 * plot.width(), 0.0), egui::PointerButton::Secondary);
    user.waits(0.2);
    assert!(
        user.sees("Δ 2.0") && (10.0..then - 10.0).contains(&user.plotted("Speed")[0]),
        "a fifth of ten seconds, and the speed gained in it"
    );
    user.clicks("Drive from here");
    assert!(*user.state().sandbox.session.span().end() < 7.5 && !user.state().sandbox.paused);
}

#[test]
fn plots_take_any_channel_in_either_units_and_export() {
    let mut user = User::starts();
    user.picks("Channels", "Yaw rate");
    assert!(user.sees("Yaw rate plot"));
    user.clicks("Grip");
    assert!(user.sees("Grip used plot") && !user.sees("Speed plot"));
    user.picks("Channels", "Overview");
    user.waits(2.0);
    let newtons = user.plotted("Load")[0];
    user.picks("View", "Imperial measurements");
    assert!((user.plotted("Load")[0] - newtons / 4.448).abs() < 1.0 && user.sees("0 mph"));

    let file = user.file("run.csv");
    user.clicks("Export as CSV");
    user.types_path(&file);
    let table = std::fs::read_to_string(file).unwrap();
    assert!(table.contains("vehicle,time (s),distance (m),speed (km/h)") && table.lines().count() > 500);
}

#[test]
fn operating_points_lie_on_the_friction_curve() {
    let mut user = User::with_the_bmw();
    user.picks("Driver", "Autopilot: circle");
    user.clicks("Curves");
    user.waits(12.0);
    let label = user.reads("Lateral friction curve").unwrap();
    let numbers: Vec<f32> = label.split([' ', ',']).filter_map(|word| word.parse().ok()).collect();
    let load = user.state().sandbox.session.lead().shown().vehicle().wheels()[1].load;
    // The outer front wheel, by the published formula and its load sensitivity.
    let x = 21.92 / (1.3507 * 1.0489) * numbers[2].to_radians();
    let expected =
        1.0489 * (1.3507 * (x + 0.00747 * (x - x.atan())).atan()).sin() / (1.0 + 0.15 * (load / 2680.0 - 1.0));
    assert!(
        numbers.len() == 8 && expected > 0.5 && (numbers[3] - expected).abs() < 0.015,
        "{label} against {expected}"
    );
}

#[test]
fn drive_is_recorded_saved_opened_and_looped() {
    let mut user = User::starts();
    user.presses(Modifiers::NONE, Key::F9);
    user.harness.key_down(Key::W);
    user.waits(4.0);
    user.harness.key_up(Key::W);
    assert!(user.sees("Recording"));
    user.presses(Modifiers::NONE, Key::F9);
    let file = user.file("run.drive");
    user.picks("Driver", "Save the drive…");
    user.types_path(&file);

    let mut user = User::opens(user.folder, vec![file]);
    user.waits(3.0);
    assert!(user.chassis().speed() > 5.0);
    user.picks("Driver", "Replay: inputs");
    assert!(user.chassis().speed() < 1.0);
    user.waits(3.0);
    assert!(user.chassis().speed() > 8.0);
}

#[test]
fn a_trailer_is_chosen_tuned_uncoupled_and_coupled_while_driving() {
    let mut user = User::starts();
    user.picks("Edit", "Trailer");
    user.clicks("Tow Caravan");
    let trailer = |user: &User| *user.state().sandbox.session.lead().shown().trailers()[0].chassis();
    user.harness.key_down(Key::W);
    user.waits(3.0);
    assert!(trailer(&user).speed() > 3.0);
    user.presses(Modifiers::NONE, Key::Comma);
    user.waits(3.0);
    assert!(trailer(&user).speed() < 0.1 && user.chassis().speed() > 10.0);
    user.presses(Modifiers::NONE, Key::Comma);
    user.harness.key_up(Key::W);
    user.waits(0.5);
    assert!((trailer(&user).speed() - user.chassis().speed()).abs() < 0.2);

    user.harness
        .state_mut()
        .state
        .commands
        .push(crate::editor::Command::Inspect(crate::model::Path::of("trailers").index(0).key("brakes.torque")));
    user.waits(0.2);
    user.types("trailers[0].brakes.torque", "500");
    assert_eq!(user.state().sandbox.session.lead().shown().trailers()[0].blueprint().vehicle().brakes.torque, 500.0);
}

#[test]
fn plots_zoom_out_no_further_than_the_record_goes() {
    let mut user = User::starts();
    user.waits(19.8);
    user.presses(Modifiers::NONE, Key::P);
    let plot = user.finds(&user.reads("Speed plot").unwrap()).rect();
    user.scrolls(plot.center(), -2000.0);
    user.presses_button(plot.center(), egui::PointerButton::Primary);
    user.waits(0.2);
    let time = user.state().sandbox.session.time();
    assert!((time - 10.0).abs() < 0.5, "the middle of 20 s is not {time}");
}
