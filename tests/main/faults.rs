//! Faults that people report against vehicle simulators, each as a case whose answer comes from mechanics.

use std::f32::consts::TAU;

use skidpad::{
    glam::{DVec3, Quat, Vec3, vec3},
    model::Severity,
    rapier3d::prelude::{ColliderBuilder, PhysicsWorld},
    sim::World,
};

use crate::support::{Drive, G, assert_near, least, most, reference, scene};

fn car() -> Drive {
    Drive::on_flat(&reference(&[]))
}

fn distance_moved(drive: &mut Drive, seconds: f32) -> f64 {
    let start = drive.world.origin();
    drive.watch(seconds, |drive| drive.world.origin().distance(start)).into_iter().fold(0.0, f64::max)
}

#[test]
fn parked_car_does_not_shake() {
    let mut drive = car().with(|controls| controls.brake = 1.0);
    assert_near!(most(drive.watch(60.0, |drive| drive.chassis().velocity.length())), 0.0, within = 1e-3);
    for wheel in drive.wheels() {
        assert_near!(wheel.load, 1200.0 * G / 4.0, percent = 2.0);
    }
}

#[test]
fn idle_car_does_not_wander_and_a_slow_one_still_moves_far_out() {
    for place in [Vec3::ZERO, vec3(0.0, 0.0, 5000.0), vec3(5000.0, 0.0, 5000.0)] {
        let mut drive = car().launched(place, 0.0);
        assert_near!(distance_moved(&mut drive, 60.0), 0.0, within = 1e-3);
        assert_near!(distance_moved(&mut drive.at(0.05), 10.0), 0.5, percent = 2.0);
    }
}

#[test]
fn braked_car_holds_on_a_slope_and_rolls_when_released() {
    let on = |degrees: f32| Drive::on_slope(&reference(&[]), Quat::from_rotation_x(degrees.to_radians()), 1.0);
    for degrees in [5.0, 15.0] {
        assert_near!(distance_moved(&mut on(degrees), 60.0), 0.0, within = 1e-3);
    }
    // g·sin 5° · m / (m + 4·I/r²)
    assert_near!(on(5.0).with(|controls| controls.brake = 0.0).acceleration(3.0), 0.824, percent = 2.0);
}

#[test]
fn car_parked_across_a_slope_does_not_creep_until_friction_gives_out() {
    let across = |degrees: f32, friction| {
        Drive::on_slope(&reference(&[]), Quat::from_rotation_z(degrees.to_radians()), friction)
    };
    assert_near!(distance_moved(&mut across(15.0, 1.0), 60.0), 0.0, within = 1e-3);
    // g·(sin 30° − 0.3·cos 30°)
    assert_near!(across(30.0, 0.3).acceleration(2.0), 2.36, percent = 2.0);
}

/// How far a hub dropped, and how far the rear wheels got.
fn slot_drop(edits: &[&str]) -> (f32, f32) {
    let mut physics = PhysicsWorld::new();
    for z in [-7.0, 13.2] {
        physics.insert_collider(
            ColliderBuilder::cuboid(5.0, 0.5, 10.0).translation(vec3(0.0, -0.5, z)).friction(1.0),
            None,
        );
    }
    let mut drive = Drive::among(physics, &reference(edits)).settled().at(0.5);
    let heights = drive.watch(12.0, |drive| {
        drive.hold_speed(0.5);
        drive.hub(0).y.min(drive.hub(2).y)
    });
    (0.3 - least(heights), drive.hub(2).z)
}

#[test]
fn wheel_bridges_a_gap() {
    // r − √(r² − 0.1²) is 17.2 mm.
    let (drop, reached) = slot_drop(&[]);
    assert!((0.015..=0.018).contains(&drop) && reached > 3.5, "the hub dropped {drop} m");
    assert!(slot_drop(&["suspensions[0].contact=Ray"]).0 > 0.05, "a ray falls in, as it does in games");
}

#[test]
fn kerb_is_met_early_and_climbed_without_flight() {
    let kerb = ColliderBuilder::cuboid(5.0, 0.1, 10.0).translation(vec3(0.0, 0.0, 13.0));
    let mut drive = Drive::among(scene(Quat::IDENTITY, 1.0, [kerb]), &reference(&[])).settled().at(0.5);
    let samples = drive.watch(12.0, |drive| {
        drive.hold_speed(0.5);
        (drive.hub(0), least(drive.wheels().iter().map(|wheel| wheel.load)))
    });
    let met = samples.iter().find(|sample| sample.0.y > 0.3005).unwrap().0.z;
    // √(r² − (r − h)²)
    assert_near!(3.0 - met, 0.224, percent = 10.0);
    assert!(least(samples.iter().map(|sample| sample.1)) > 0.0, "no wheel leaves the ground");
    assert_near!(most(samples.iter().map(|sample| sample.0.y)), 0.4, within = 1e-3);
    assert_near!(drive.hub(2).y, 0.4, within = 1e-3);
}

#[test]
fn bump_is_never_missed_and_gives_no_energy() {
    let arc: Vec<Vec3> = (-8..=8)
        .map(|step| step as f32 / 8.0)
        .flat_map(|s| [-5.0, 5.0].map(|x| vec3(x, 0.08 * (1.0 - s * s), 0.2 * s)))
        .collect();
    let shapes = [ColliderBuilder::convex_hull(&arc).unwrap(), ColliderBuilder::cuboid(5.0, 0.08, 0.2)];
    // Each offset makes the steps fall differently on the bump.
    for (shape, speed, offset) in shapes
        .iter()
        .flat_map(|shape| [5.0, 15.0, 40.0].map(|speed| (shape, speed)))
        .flat_map(|(shape, speed)| (0..8).map(move |offset| (shape, speed, offset)))
    {
        let bump = shape.clone().translation(Vec3::Z * (6.0 + 0.021 * offset as f32));
        let mut drive = Drive::among(scene(Quat::IDENTITY, 1.0, [bump]), &reference(&[])).settled().at(speed);
        let start = drive.energy();
        let samples = drive.watch(4.0, |drive| ((drive.energy() - start) as f32, drive.hub(0).y, drive.hub(2).y));
        assert!(most(samples.iter().map(|sample| sample.0)) < 50.0, "energy rose at {speed} m/s");
        let lifts =
            [most(samples.iter().map(|sample| sample.1)) - 0.3, most(samples.iter().map(|sample| sample.2)) - 0.3];
        assert!(least(lifts) > 0.06, "at {speed} m/s the hubs rose only {lifts:?}");
    }
}

/// Drives one script for 10 s, stepping as a game does that draws `frame_rate` times a second.
fn scripted(step_rate: u32, frame_rate: u32) -> Drive {
    let mut drive = Drive::on_flat(&reference(&[&format!("step_rate={step_rate}")])).with_throttle(0.0);
    let start = drive.world.time();
    for frame in 1..=10 * frame_rate {
        while drive.world.time() - start < f64::from(frame) / f64::from(frame_rate) - 1e-7 {
            let time = (drive.world.time() - start + 1e-6) as f32;
            drive.controls.throttle = if time < 6.0 { 0.8 } else { 0.0 };
            drive.controls.brake = if time > 8.0 { 0.02 } else { 0.0 };
            drive.controls.steer = 0.1 * (time * 0.3).sin();
            drive.step();
        }
    }
    drive
}

#[test]
fn results_do_not_depend_on_the_frame_rate_and_hardly_on_the_step() {
    let [slow, usual, fast] = [30, 60, 144].map(|frame_rate| scripted(240, frame_rate));
    assert_eq!(slow.chassis(), usual.chassis());
    assert_eq!(fast.chassis(), usual.chassis());
    let finer = scripted(480, 60);
    assert_near!(
        finer.world.origin().distance(usual.world.origin()),
        0.0,
        within = 0.01 * usual.world.origin().length()
    );
    assert_near!(finer.chassis().speed(), usual.chassis().speed(), percent = 1.0);
    assert_near!(finer.yaw_rate(), usual.yaw_rate(), percent = 1.0);
}

/// Pushes the body 30 mm below `rest` and lets go. Gives the time and height of each crest.
fn crests(mut drive: Drive, seconds: f32) -> Vec<(f32, f32)> {
    drive.world.place(DVec3::Y * -0.03, Quat::IDENTITY, Vec3::ZERO);
    let (dt, heights) = (drive.world.dt(), drive.watch(seconds, |drive| drive.world.origin().y as f32));
    let crests = heights.windows(3).enumerate().filter(|(_, three)| three[1] > three[0] && three[1] >= three[2]);
    crests.map(|(step, three)| (step as f32 * dt, three[1])).collect()
}

#[test]
fn damping_does_not_depend_on_the_step() {
    for rate in [120, 240, 480] {
        let crests = crests(Drive::on_flat(&reference(&[&format!("step_rate={rate}")])), 2.0);
        // ω = √(k/m) = 10 and ζ = 0.3, so f = ω·√(1 − ζ²)/2π and each peak is e^(−2πζ/√(1 − ζ²)) of the last.
        assert_near!(2.0 / (crests[2].0 - crests[0].0), 1.52, percent = 2.0);
        assert_near!(crests[1].1 / crests[0].1, 0.139, percent = 5.0);
    }
}

#[test]
fn stiff_springs_do_not_explode() {
    let stiff = reference(&["suspensions[0].spring.rate=3e6", "suspensions[0].spring.damping=2e5"]);
    let mut drive = Drive::among(scene(Quat::IDENTITY, 1.0, []), &stiff).launched(Vec3::Y * 0.1, 0.0);
    let start = drive.energy();
    assert!(most(drive.watch(3.0, |drive| (drive.energy() - start) as f32)) <= 0.0);
    for wheel in drive.wheels() {
        assert_near!(wheel.compression, 0.00098, percent = 2.0);
    }
}

#[test]
fn undamped_springs_keep_bouncing() {
    let undamped = Drive::among(scene(Quat::IDENTITY, 1.0, []), &reference(&["suspensions[0].spring.damping=0"]));
    let crests = crests(undamped, 7.0);
    assert_near!(10.0 / (crests[10].0 - crests[0].0), 10.0 / TAU, percent = 2.0);
    assert_near!(crests[10].1, 0.03, percent = 5.0);
}

#[test]
fn spring_rate_means_newtons_per_metre() {
    for (mass, sag) in [(1200, 0.0981), (2400, 0.1962)] {
        assert_near!(
            Drive::on_flat(&reference(&[&format!("body.parts[0].mass={mass}")])).wheel(0).compression,
            sag,
            percent = 2.0
        );
    }
}

#[test]
fn spring_that_is_too_soft_rests_on_its_stops_and_says_so() {
    let soft = reference(&["suspensions[0].spring.rate=10000", "suspensions[0].travel=0.2"]);
    assert_near!(Drive::on_flat(&soft).wheel(0).compression, 0.2, percent = 0.1);
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("soft.ron"), soft.text()).unwrap();
    let warning = &crate::support::skidpad_in(folder.path(), &["check", "soft.ron", "--json"]).json()["problems"][0];
    assert_eq!(warning["severity"], "warning");
    assert!(warning["message"].as_str().unwrap().contains("needs 294 mm"), "{warning}");
}

#[test]
fn locked_wheels_stop_in_the_distance_friction_allows() {
    for steer in [0.0, 0.001] {
        let (distance, time) =
            car().at(100.0 / 3.6).with(|controls| (controls.brake, controls.steer_angle) = (1.0, Some(steer))).stop();
        // v²/2μg and v/μg
        assert_near!(distance, 39.3, percent = 2.0);
        assert_near!(time, 2.83, percent = 2.0);
    }
}

#[test]
fn throttle_does_not_cancel_the_brake() {
    let mut drive = Drive::on_flat(&reference(&["brakes.torque=600"]))
        .at(5.0)
        .with_throttle(1.0)
        .with(|controls| controls.brake = 1.0);
    drive.run(1.0);
    // (1200 − 600)/r / (m + 4·I/r²)
    assert_near!(drive.acceleration(2.0), 1.61, percent = 2.0);
}

#[test]
fn free_wheel_spins_up_in_the_air() {
    let mut drive = Drive::on_flat(&reference(&["drivetrain.engine.max_torque=200"]))
        .launched(Vec3::Y * 10.0, 0.0)
        .with_throttle(1.0);
    drive.run(0.5);
    // T·t/I, with half the motor's torque on each wheel.
    assert_near!(drive.wheel(2).spin, 50.0, percent = 2.0);
}

#[test]
fn steered_wheel_turns_at_its_own_hub_speed() {
    let mut drive = car().at(1.0).with(|controls| controls.steer_angle = Some(30f32.to_radians()));
    let hub_speed = |drive: &mut Drive| {
        let (chassis, before) = (drive.chassis(), drive.hub(0));
        let speed = (chassis.velocity + chassis.angular_velocity.cross(before - chassis.centre())).length();
        drive.hold_speed(chassis.speed() / speed);
        speed
    };
    assert_near!(*drive.watch(4.0, hub_speed).last().unwrap(), 1.0, percent = 0.5);
    // v/r
    assert_near!(drive.wheel(0).spin * 60.0 / TAU, 31.8, percent = 2.0);
}

/// Steers ever more at 20 m/s. Gives the highest lateral g, and that at which both inner wheels first lift.
fn steering_ramp(height: f32) -> (f32, Option<f32>) {
    let mut drive = Drive::on_flat(&reference(&[&format!("body.centre_of_mass.position[1]={height}")])).at(20.0);
    let (mut highest, mut before) = (0.0f32, drive.chassis().velocity);
    for step in 0..240 * 40 {
        drive.hold_speed(20.0);
        drive.controls.steer_angle = Some(step as f32 * drive.world.dt() * 0.003);
        drive.step();
        let now = drive.chassis().velocity;
        let lateral = std::mem::replace(&mut before, now).normalize().cross(now).y.abs() / drive.world.dt() / G;
        highest = highest.max(lateral);
        if drive.wheel(1).load + drive.wheel(3).load == 0.0 {
            return (highest, Some(lateral));
        }
    }
    (highest, None)
}

#[test]
fn low_car_slides_and_tall_car_tips() {
    let (highest, lift) = steering_ramp(0.5);
    assert!((0.9..=1.0).contains(&highest) && lift.is_none(), "the low car held {highest} g, and lifted at {lift:?}");
    // Half the track over the height is 0.75, and roll takes some of that.
    let lift = steering_ramp(1.0).1.unwrap();
    assert!((0.55..=0.75).contains(&lift), "the tall car lifted at {lift} g");
}

#[test]
fn gearbox_does_not_hunt_under_wheelspin() {
    let strong =
        reference(&["drivetrain.engine=Combustion(max_torque: 2000)", "drivetrain.gearbox.ratios=[30, 20, 14, 10, 7]"]);
    let mut drive = Drive::among(scene(Quat::IDENTITY, 0.3, []), &strong).settled().with_throttle(1.0);
    let samples = drive.watch(10.0, |drive| (drive.chassis().speed(), drive.world.vehicle().gear()));
    assert!(samples.is_sorted_by_key(|sample| sample.1), "it never changes down");
    assert!(samples.last().unwrap().1 > 1, "wheelspin does not hold it in first for ever");
    assert!(samples.iter().step_by(120).is_sorted_by(|a, b| a.0 < b.0), "it gains speed in every half second");
}

#[test]
fn tyres_do_not_chatter_at_launch() {
    let mut drive = Drive::on_flat(&reference(&["drivetrain.engine.max_torque=300"])).with_throttle(1.0);
    let slips = drive.watch(3.0, |drive| drive.wheel(2).slip_ratio.min(drive.wheel(3).slip_ratio));
    // 300/r / (m + 4·I/r²)
    assert_near!(drive.chassis().speed() / 3.0, 0.80, percent = 2.0);
    // The first step starts from rest, where the tyre is rigid and slip is rounding.
    assert!(slips[0].abs() < 1e-4 && least(slips[1..].iter().copied()) > 0.0, "{:?}", &slips[..12]);
}

#[test]
fn tyre_force_never_exceeds_friction_times_load() {
    for brake in [0.05, 0.08, 0.12, 1.0] {
        let mut drive = car().at(25.0);
        drive.corner(25.0, 0.03, 2.0);
        drive.controls.brake = brake;
        let used = drive.watch(4.0, |drive| {
            most(
                drive
                    .wheels()
                    .iter()
                    .map(|wheel| wheel.longitudinal_force.hypot(wheel.lateral_force) / wheel.load.max(1e-3)),
            )
        });
        assert_near!(most(used), 1.0, within = 1e-4);
    }
}

#[test]
fn drawn_car_advances_evenly_between_steps() {
    let mut world: World = car().at(30.0).world;
    let (start, controls) = (world.time(), car().controls);
    let drawn = (1..=288).map(|frame| {
        let clock = start + f64::from(frame) / 144.0;
        while world.time() < clock {
            world.step(controls);
        }
        world.drawn_at(clock).0.z
    });
    let advances: Vec<f32> = drawn.collect::<Vec<_>>().windows(2).map(|pair| (pair[1] - pair[0]) as f32).collect();
    assert_near!(most(advances.iter().copied()), 30.0 / 144.0, percent = 0.1);
    assert_near!(least(advances), 30.0 / 144.0, percent = 0.1);
}

#[test]
fn car_with_no_driven_wheel_names_the_property() {
    let undriven = reference(&["axles[1].drive=0"]);
    let [warning] = undriven.problems() else { panic!("{:?}", undriven.problems()) };
    assert_eq!(
        (warning.severity, warning.path.as_ref().unwrap().to_string().as_str()),
        (Severity::Warning, "axles[1].drive")
    );
    assert!(warning.message.contains("no wheel is driven"));
}
