//! Driving by keys and by autopilot, history, recordings and comparing, on the proving ground.

use std::sync::Arc;

use glam::Vec3Swizzles;

use super::{
    driver::{Axes, Driver, Input},
    recording::Recording,
    run::MEMORY,
    session::{Pilot, Session, time_gaps},
};
use crate::{
    model::{Blueprint, Surface},
    sim::{Chassis, Ground, World, channel::Column, proving_ground, telemetry::Along},
};

fn tune(preset: &str, edits: &[&str]) -> Arc<Blueprint> {
    let mut document = crate::open(preset).unwrap();
    document.assign(edits).unwrap();
    document.blueprint().clone()
}

fn sandbox(blueprint: &Arc<Blueprint>) -> Session {
    Session::new(Arc::new(proving_ground::build()), 1, blueprint.clone())
}

fn keys(forward: f32, back: f32, steer: f32) -> Input {
    Input { keys: Axes { forward, back, steer, handbrake: 0.0, ..Axes::default() }, ..Input::default() }
}

fn drive(session: &mut Session, seconds: u32, input: Input) {
    (0..20 * seconds).for_each(|_| session.advance(0.05, input));
}

fn chassis(session: &Session, slot: usize) -> Chassis {
    *session.entrants()[slot].shown().vehicle().chassis()
}

fn go_to(session: &mut Session, name: &str) {
    let place = session.lead().shown().ground().places.iter().find(|place| place.name == name).unwrap().clone();
    session.jump_to(place.position, place.heading);
}

#[test]
fn keys_ramp_and_sticks_follow_the_vehicles_own_settings() {
    let world = World::flat(tune(
        "sedan",
        &["input.steer_time=0.5", "input.throttle_time=0.25", "input.dead_zone=0.2", "input.response=2"],
    ));
    let mut driver = Driver::default();
    let after_a_tenth = (0..10).map(|_| driver.controls(keys(1.0, 0.0, 1.0), world.vehicle(), 0.01)).last().unwrap();
    assert!((after_a_tenth.steer - 0.2).abs() < 1e-5 && (after_a_tenth.throttle - 0.4).abs() < 1e-5);
    let stick = |steer| {
        Driver::default()
            .controls(Input { pad: Axes { steer, ..Axes::default() }, ..Input::default() }, world.vehicle(), 0.01)
            .steer
    };
    assert_eq!(stick(0.19), 0.0);
    assert!((stick(-0.6) + 0.25).abs() < 1e-5 && stick(1.0) == 1.0);
}

#[test]
fn holding_the_brake_stops_and_then_reverses() {
    for preset in ["sedan", "arcade", "jolt"] {
        let mut session = sandbox(&tune(preset, &[]));
        drive(&mut session, 2, keys(1.0, 0.0, 0.0));
        drive(&mut session, 6, keys(0.0, 1.0, 0.0));
        assert!(chassis(&session, 0).forward_speed() < -2.0, "{preset}");
        drive(&mut session, 7, keys(1.0, 0.0, 0.0));
        assert!(chassis(&session, 0).forward_speed() > 2.0, "{preset}");
    }
}

#[test]
fn manual_gearbox_changes_once_for_each_press() {
    for (preset, manual) in [("sedan", "drivetrain.gearbox.automatic=false"), ("jolt", "transmission.mode=manual")] {
        let mut session = sandbox(&tune(preset, &[manual]));
        for (shifts, gear) in [(0, 1), (2, 3), (1, 2), (-5, -1)] {
            drive(&mut session, 1, Input { shifts, ..keys(1.0, 0.0, 0.0) });
            assert_eq!(session.lead().shown().vehicle().gear(), gear, "{preset}");
        }
    }
}

/// What makes a preset pleasant on keys, which know only all and nothing.
#[test]
fn no_preset_spins_or_rolls_when_keys_are_slammed_at_speed() {
    let mut faults = Vec::new();
    let cases = crate::preset_names().flat_map(|preset| [50.0, 90.0, 130.0].map(|kmh| (preset, kmh)));
    // The tank cannot go faster than 65 km/h.
    for (preset, kmh) in
        cases.filter(|&(preset, kmh)| tune(preset, &[]).can.drives_on_wheels() && (preset != "tank" || kmh < 65.0))
    {
        for (forward, back) in [(1.0, 0.0), (0.0, 0.0), (0.0, 1.0)] {
            let (mut world, mut driver, mut widest) = (World::flat(tune(preset, &[])), Driver::default(), 0.0f32);
            world.place(
                glam::DVec3::Y * f64::from(world.vehicle().blueprint().resting_height()),
                glam::Quat::IDENTITY,
                glam::Vec3::Z * kmh / 3.6,
            );
            while world.time() < 7.0 && world.vehicle().chassis().speed() > 4.0 {
                // Straight, then hard right, hard left, and hands off.
                let steer = [0.0, 1.0, 1.0, -1.0, -1.0, 0.0, 0.0][world.time() as usize];
                world.step(driver.controls(
                    keys(forward, if world.time() > 1.5 { back } else { 0.0 }, steer),
                    world.vehicle(),
                    world.dt(),
                ));
                let chassis = world.vehicle().chassis();
                widest =
                    widest.max(chassis.slide().abs().to_degrees()).max(if chassis.up().y < 0.7 { 999.0 } else { 0.0 });
            }
            faults.extend(
                (widest > 50.0).then(|| format!("{preset} at {kmh} km/h, pedals {forward} {back}: {widest:.0}°")),
            );
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn autopilot_holds_the_circle_and_laps_the_circuit_in_every_preset() {
    let on_land = |preset: &&str| tune(preset, &[]).can.element() != crate::model::abilities::Element::Water;
    for (preset, pilot) in
        crate::preset_names().filter(on_land).flat_map(|preset| [(preset, Pilot::Circle), (preset, Pilot::Circuit)])
    {
        let (route, most) =
            if pilot == Pilot::Circle { (proving_ground::skidpad(), 1.5) } else { (proving_ground::circuit(), 4.0) };
        // What has no tyres cannot be held to a lane, only to about its own length.
        let most = if tune(preset, &[]).can.drives_on_wheels() { most } else { 6.0 };
        let mut session = sandbox(&tune(preset, &[]));
        session.set_pilot(pilot.clone());
        let is_slow = tune(preset, &[]).is_craft() || !tune(preset, &[]).trailers.is_empty();
        for second in 0..if is_slow { 150 } else { 75 } {
            drive(&mut session, 1, Input::default());
            let offset = route.nearest_within(chassis(&session, 0).centre().xz(), f32::MAX).unwrap().offset;
            assert!(offset.abs() < most, "{preset} on {pilot:?} was {offset} m off after {second} s");
        }
        assert!(session.lead().run.telemetry.distance() > f64::from(route.length()), "{preset} on {pilot:?}");
    }
}

#[test]
fn autopilot_steers_calmly_at_low_speed_on_tyres_that_do_not_slip() {
    let mut session = sandbox(&tune("jolt", &[]));
    session.set_pace(0.1);
    session.set_pilot(Pilot::Circle);
    drive(&mut session, 20, Input::default());
    // Without slip the angle is that whose tangent is the wheelbase over the radius.
    let expected = -(2.7f32 / 40.0).atan().to_degrees();
    for sample in session.lead().run.telemetry.samples(15.0..=20.0, usize::MAX) {
        assert!((sample.value(Column::of("steer", 0)) - expected).abs() < 0.1);
    }
}

#[test]
fn every_place_can_be_stood_on_and_driven_from() {
    let mut session = sandbox(&tune("offroader", &[]));
    for place in session.lead().shown().ground().places.clone().into_iter().filter(|place| place.name != "Lake") {
        go_to(&mut session, place.name);
        drive(&mut session, 1, Input::default());
        assert!(chassis(&session, 0).velocity.length() < 0.05, "{}", place.name);
        drive(&mut session, 9, keys(0.6, 0.0, 0.0));
        assert!(
            chassis(&session, 0).up().y > 0.7 && chassis(&session, 0).origin.distance(place.position) > 20.0,
            "{}: {:?}",
            place.name,
            chassis(&session, 0)
        );
    }
}

#[test]
fn each_patch_has_its_own_grip() {
    let mut session = sandbox(&tune("sedan", &[]));
    for (name, surface) in [
        ("Gravel", Surface::Gravel),
        ("Sand", Surface::Sand),
        ("Mud", Surface::Mud),
        ("Ice", Surface::Ice),
        ("Grass", Surface::Grass),
        ("Straight", Surface::Asphalt),
    ] {
        go_to(&mut session, name);
        drive(&mut session, 1, Input::default());
        let contact = session.lead().shown().vehicle().wheels()[0].contact.unwrap();
        assert_eq!((contact.surface, contact.grip), (surface, surface.grip()));
    }
}

#[test]
fn props_are_knocked_over_and_put_back() {
    let mut session = sandbox(&tune("sedan", &[]));
    let moved = |session: &Session| {
        let world = session.lead().shown();
        world
            .state_at(0.0)
            .props
            .into_iter()
            .zip(&world.ground().props)
            .filter(|(now, then)| now.translation.distance(then.pose.translation) > 0.2)
            .count()
    };
    go_to(&mut session, "Loose props");
    drive(&mut session, 8, keys(1.0, 0.0, 0.0));
    assert!(moved(&session) >= 4);
    session.restart();
    drive(&mut session, 2, Input::default());
    assert_eq!(moved(&session), 0);
}

#[test]
fn compared_vehicles_do_not_disturb_one_another() {
    let (sedan, van, jolt) = (tune("sedan", &[]), tune("van", &[]), tune("jolt", &[]));
    let (mut alone, mut together) = (sandbox(&sedan), sandbox(&sedan));
    together.enter(&[(1, &sedan), (2, &van), (3, &jolt), (4, &sedan)]);
    for session in [&mut alone, &mut together] {
        session.restart();
        drive(session, 6, keys(1.0, 0.0, 0.2));
    }
    assert_eq!(chassis(&together, 0), chassis(&alone, 0));
    assert_eq!(chassis(&together, 3), chassis(&alone, 0));
    assert_eq!(together.entrants()[2].shown().dt(), 1.0 / 60.0);
    assert!(chassis(&together, 1).speed() > 3.0 && chassis(&together, 1) != chassis(&alone, 0));
}

#[test]
fn time_gap_follows_from_the_speeds() {
    let (slow, quick) = (tune("sedan", &["tyres[0].surfaces.asphalt=0.25"]), tune("sedan", &[]));
    let mut session = sandbox(&quick);
    session.enter(&[(1, &quick), (2, &slow)]);
    session.set_pilot(Pilot::Circle);
    drive(&mut session, 60, Input::default());
    let [lead, other] = [0, 1].map(|slot| &session.entrants()[slot].run.telemetry);
    let gaps = time_gaps(lead, other, session.together(Along::Distance));
    let ([from, early], [to, late]) = (gaps[150], gaps[300]);
    let expected = (to - from) * f64::from(1.0 / chassis(&session, 1).speed() - 1.0 / chassis(&session, 0).speed());
    assert!(((late - early) / expected - 1.0).abs() < 0.03, "{} against {expected}", late - early);
}

#[test]
fn past_is_seen_exactly_and_can_be_driven_on_from() {
    let (sedan, soft) = (tune("sedan", &[]), tune("sedan", &["suspensions[0].spring.rate=15000"]));
    let (mut session, mut seen) = (sandbox(&sedan), Vec::new());
    go_to(&mut session, "Loose props");
    for second in 0..14 {
        if second == 5 {
            session.enter(&[(1, &soft)]);
        }
        drive(&mut session, 1, keys(1.0, 0.0, 0.0));
        seen.push((session.lead().shown().time(), chassis(&session, 0)));
    }
    for &(time, then) in [seen[12], seen[2], seen[3], seen[8]].iter() {
        session.look_at(Some(time));
        assert_eq!(chassis(&session, 0), then);
    }
    session.resume_here();
    drive(&mut session, 3, keys(1.0, 0.0, 0.0));
    assert_eq!(chassis(&session, 0), seen[11].1);
    let times: Vec<f64> =
        session.lead().run.telemetry.samples(0.0..=99.0, usize::MAX).map(|sample| sample.at(Along::Time)).collect();
    assert!(times.len() == 12 * 240 && times.is_sorted());
}

#[test]
fn the_distant_past_is_seen_exactly_whatever_was_held() {
    let (mut session, mut seen) = (Session::new(Arc::new(Ground::flat()), 1, tune("sedan", &[])), Vec::new());
    for turn in 0..40 {
        let handbrake = f32::from(turn % 5 > 2);
        let keys = Axes { forward: 1.0, steer: (turn % 3) as f32 - 1.0, handbrake, ..Axes::default() };
        drive(&mut session, 3, Input { keys, ..Input::default() });
        seen.push((session.lead().shown().time(), chassis(&session, 0)));
    }
    for &(time, then) in seen.iter().rev() {
        session.look_at(Some(time));
        assert_eq!(chassis(&session, 0), then, "at {time} s");
    }
}

#[test]
fn ten_minutes_are_kept_and_thinning_hides_no_spike() {
    let mut session = Session::new(Arc::new(Ground::flat()), 1, tune("sedan", &[]));
    drive(&mut session, 400, Input::default());
    session.step_once(Input { keys: Axes { handbrake: 1.0, ..Axes::default() }, ..Input::default() });
    drive(&mut session, 300, Input::default());
    let telemetry = &session.lead().run.telemetry;
    for span in [session.span(), telemetry.span(Along::Time).unwrap()] {
        assert!((MEMORY..MEMORY + 6.0).contains(&(span.end() - span.start())), "{span:?}");
    }
    for (span, pixels) in [(100.0..=700.0, 50), (100.0..=700.0, 2000), (399.0..=401.0, 100), (399.9..=400.1, 500)] {
        let trace = telemetry.trace(Column::of("handbrake", 0), Along::Time, span, pixels);
        assert!(trace.len() <= 2 * pixels + 8 && trace.iter().any(|point| point[1] == 100.0));
    }
}

#[test]
fn recorded_drive_is_saved_and_looped_by_its_inputs_or_its_line() {
    let (sedan, folder) = (tune("sedan", &[]), tempfile::tempdir().unwrap());
    let mut session = sandbox(&sedan);
    go_to(&mut session, "Skidpad");
    session.start_recording();
    drive(&mut session, 3, keys(1.0, 0.0, 0.0));
    drive(&mut session, 3, keys(0.0, 0.0, -0.4));
    let driven = chassis(&session, 0);
    drive(&mut session, 2, keys(0.3, 0.0, -0.4));
    let file = folder.path().join("lap.drive");
    session.stop_recording().unwrap().save(&file).unwrap();
    let recording = Arc::new(Recording::open(&file).unwrap());

    session.set_pilot(Pilot::Inputs(recording.clone()));
    for _ in 0..2 {
        let started = session.together(Along::Time);
        drive(&mut session, 6, keys(0.0, 1.0, 1.0));
        assert!(chassis(&session, 0).origin.distance(driven.origin) < 1e-3);
        while session.together(Along::Time) == started {
            session.advance(0.05, Input::default());
        }
    }

    // With half the lock, the same inputs leave the line, and the autopilot does not.
    let line = recording.line().0;
    session.enter(&[(1, &tune("sedan", &["steering.max_angle_deg=17"]))]);
    let off_line = |session: &mut Session, pilot| {
        session.set_pilot(pilot);
        drive(session, 7, Input::default());
        line.nearest_within(chassis(session, 0).centre().xz(), f32::MAX).unwrap().offset.abs()
    };
    assert!(off_line(&mut session, Pilot::Inputs(recording.clone())) > 5.0);
    assert!(off_line(&mut session, Pilot::Line(recording)) < 1.0);

    std::fs::write(&file, "(\n  version: 1,\n  speed: 3)").unwrap();
    assert!(
        Recording::open(&file).unwrap_err().to_string().contains("lap.drive:3: error: this is not a recorded drive")
    );
}

#[test]
fn a_boat_starts_on_the_lake_and_an_amphibian_swims_off_the_slipway() {
    for preset in ["boat", "amphibian"] {
        let mut session = sandbox(&tune(preset, &[]));
        if preset == "amphibian" {
            go_to(&mut session, "Slipway");
        }
        drive(&mut session, 20, keys(0.4, 0.0, 0.0));
        let vehicle = session.lead().shown().vehicle();
        assert!(
            vehicle.state.afloat.draught > 0.05 && vehicle.wheels().iter().all(|wheel| wheel.load == 0.0),
            "{preset}"
        );
        assert!(vehicle.chassis().speed() > 2.0 && vehicle.chassis().up().y > 0.95, "{preset}");
    }
}

#[test]
fn a_run_that_diverges_gives_no_figure() {
    crate::extend::component("blow-up", "", [], |hook| hook.kick(glam::Vec3::splat(3e38), glam::Vec3::X * 50.0));
    let car = crate::from_text("car.ron", "(components: [Custom(type: \"blow-up\")])").unwrap();
    for name in ["settle", "launch", "grade"] {
        let results = super::bench::Manoeuvre::named(name).unwrap().measure(car.blueprint(), &false.into()).unwrap();
        assert!(results.iter().all(|result| result.1 == Err("the simulation diverged".to_owned())), "{results:?}");
    }
}
