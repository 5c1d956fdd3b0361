//! The laws, against figures worked out from the fixtures' own numbers.

use skidpad::{
    Document,
    glam::{Quat, Vec3},
    sim::{Hit, Lever},
};

use super::{GRAVITY, Game, INCH, fixture};
use crate::support::{Drive, assert_near, bench, number, scene, skidpad_in};

const KMH: f32 = 3.6;

fn mule(edits: &[&str]) -> Drive {
    Drive::on_flat(&fixture("mule", edits))
}

fn kmh(drive: &Drive) -> f32 {
    drive.chassis().forward().dot(drive.chassis().velocity) * KMH
}

fn after(mut drive: Drive, seconds: f32) -> Drive {
    drive.run(seconds);
    drive
}

/// Set down with its origin at this height.
fn raised(document: &Document, height: f32) -> Drive {
    let mut drive = Drive::among(scene(Quat::IDENTITY, 1.0, []), document);
    drive.world.place((Vec3::Y * height).as_dvec3(), Quat::IDENTITY, Vec3::ZERO);
    drive
}

#[test]
fn the_body_weighs_its_parts_and_turns_with_six_times_their_inertia() {
    let mass = *fixture("mule", &[]).blueprint().mass();
    assert_near!(mass.total, 1000.0 + 999.0 + 1.0, within = 0.01);
    assert_near!(mass.centre.y / INCH, (1000.0 * 40.0 + 999.0 * 16.0 + 12.0) / 2000.0, within = 0.01);
    let yaw = (1001.0 * (160.0 * 160.0 + 80.0 * 80.0) + 999.0 * 128.0) / 12.0;
    assert_near!(mass.inertia.y_axis.y, 6.0 * yaw * INCH * INCH, percent = 0.1);
    let given = fixture("mule", &["entityDef.do_not_modify_itd=(1e6, 2e6, 3e6)"]).blueprint().mass().inertia;
    assert_near!(given.z_axis.z, 6e6 * INCH * INCH, percent = 0.1);
}

#[test]
fn a_spring_rests_anywhere_between_its_load_and_its_rest_velocity() {
    // 53000 + 160000·c carries 533000 at c = 3. √(16·c)·(1 + 100·(c/16)²)/33 reaches 5 at c = 6.29.
    for (start, rest) in [(2.9, 3.0), (5.0, 5.0), (12.0, 6.29), (18.0, 6.29)] {
        let drive = raised(&fixture("mule", &[]), (8.0 - start) * INCH).settled();
        assert_near!(drive.wheel(0).compression / INCH, rest, within = 0.15);
        drive.wheels().iter().for_each(|wheel| assert_near!(wheel.load, 500.0 * GRAVITY * INCH, percent = 2.0));
    }
}

#[test]
fn the_other_spring_models_carry_the_load_where_their_formulas_say() {
    let each = |edits: &[&str]| -> Vec<String> {
        (0..4).flat_map(|wheel| edits.iter().map(move |edit| format!("wheel[{wheel}].{edit}"))).collect()
    };
    for (edits, inches) in [
        (each(&["aggressiveDampening=true", "suspensionDamping=100000"]), 3.0),
        (each(&["alternateSuspensionModel=true", "suspensionKCompress=106600", "suspensionDamping=9000"]), 5.0),
    ] {
        let document = fixture("mule", &edits.iter().map(String::as_str).collect::<Vec<_>>());
        assert_near!(raised(&document, 8.0 * INCH).settled().wheel(0).compression / INCH, inches, percent = 5.0);
    }
}

#[test]
fn each_wheel_pulls_with_the_whole_gear_force_whatever_the_grip() {
    for friction in [1.0, 0.05] {
        let mut drive =
            Drive::among(scene(Quat::IDENTITY, friction, []), &fixture("mule", &[])).settled().with_throttle(1.0);
        assert_near!(drive.acceleration(0.3), 4.0 * 200_000.0 * INCH / 2000.0, percent = 2.0);
    }
}

#[test]
fn the_gears_set_the_top_speed_forward_boosting_and_backward() {
    let flat_out = after(mule(&[]).with_throttle(1.0), 8.0);
    assert_near!(kmh(&flat_out), 60.0, percent = 1.0);
    assert_near!(flat_out.wheel(0).spin * 20.0 * INCH * KMH, 60.0, percent = 1.0);
    assert_near!(kmh(&after(flat_out.with(|controls| controls.boost = true), 5.0)), 90.0, percent = 1.0);
    // Reverse stops half way to the second gear.
    let backward = after(mule(&[]).with_throttle(1.0).with(|controls| controls.lever = Lever::Reverse), 6.0);
    assert_near!(kmh(&backward), -45.0, percent = 1.0);
    assert_eq!(backward.world.vehicle().gear(), -1);
}

#[test]
fn brakes_stop_it_in_the_distance_that_their_force_allows() {
    let distance = |force: f32| 2000.0 * 20.0 * 20.0 / (2.0 * force * INCH);
    let braked = mule(&[]).at(20.0).with(|controls| controls.brake = 1.0).stop().0;
    assert_near!(braked, distance(4.0 * 1.5 * 200_000.0), percent = 2.0);
    let held = mule(&[]).at(20.0).with_throttle(1.0).with(|controls| controls.handbrake = 1.0).stop().0;
    assert_near!(held, distance(2.0 * 200_000.0), percent = 2.0);
}

#[test]
fn sliding_sideways_it_slows_by_its_side_friction_and_the_grounds() {
    for ground in [1.0, 0.5] {
        let mut drive = Drive::among(scene(Quat::IDENTITY, ground, []), &fixture("mule", &[])).settled();
        drive.world.set_velocity(Vec3::X * 20.0);
        drive.run(0.3);
        assert_near!(drive.acceleration(0.5), -0.6 * ground * GRAVITY * INCH, percent = 3.0);
    }
}

#[test]
fn the_steering_settles_where_the_servo_balances() {
    // input·2·30° = yaw rate + 2·angle, and a tyre that does not slip gives yaw rate = v·angle/wheelbase.
    let (speed, input) = (10.0, 0.3);
    let mut drive = mule(&[]).at(speed).with(|controls| controls.steer = input);
    drive.watch(4.0, |drive| drive.hold_speed(speed));
    let gain = speed / (120.0 * INCH);
    assert_near!(drive.yaw_rate().to_degrees(), input * 60.0 * gain / (gain + 2.0), percent = 5.0);
    let backing =
        mule(&[]).with_throttle(0.3).with(|controls| (controls.steer, controls.lever) = (1.0, Lever::Reverse));
    // At 9 km/h the centring is 9.15, the heading moves twice as fast, and the wheels take half of its error.
    let backing = after(backing, 3.0);
    let to_the_left = -backing.yaw_rate().to_degrees();
    assert!(to_the_left > 0.0);
    assert_near!(backing.wheel(0).steer.to_degrees(), 0.5 * (120.0 - to_the_left) / 9.15, percent = 2.0);
}

#[test]
fn tracks_reach_their_top_speed_pivot_and_brake_by_themselves() {
    let crawler = Drive::on_flat(&fixture("crawler", &[]));
    let moving = after(crawler.clone().with_throttle(1.0), 8.0);
    assert_near!(kmh(&moving), 30.0, percent = 1.0);
    assert!(after(moving.clone().with(|controls| controls.steer = -1.0), 2.0).yaw_rate() < -0.2);
    assert_near!(kmh(&after(moving.with_throttle(0.0), 1.5)), 0.0, within = 0.1);
    let pivoting = after(crawler.with_throttle(0.0).with(|controls| controls.steer = 1.0), 3.0);
    assert!(pivoting.yaw_rate() > 0.3 && pivoting.chassis().speed() < 0.3);
    assert!(pivoting.wheel(0).spin > 0.0 && pivoting.wheel(3).spin < 0.0);
}

#[test]
fn a_rotor_hovers_and_drag_limits_its_climb_and_its_boost() {
    let aloft = raised(&fixture("gnat", &[]), 30.0).settled();
    assert_near!(aloft.world.origin().y, 30.0, within = 0.3);
    let climbing = after(aloft.clone().with(|controls| controls.rise = 1.0), 10.0);
    assert_near!(climbing.chassis().velocity.y, 0.25 * GRAVITY * INCH / 0.8, percent = 2.0);
    let boosting = after(aloft.with(|controls| controls.boost = true), 10.0);
    assert_near!(boosting.chassis().speed(), 2.0 * 200_000.0 * 4.0 * INCH / (2000.0 * 0.8), percent = 2.0);
}

#[test]
fn a_boat_floats_and_runs_as_fast_as_its_drags_allow() {
    let mut boat = raised(&fixture("skiff", &[]), 5.0);
    boat.world.set_water_level(Some(5.0));
    let boat = boat.settled().settled();
    let area = 200.0 * 100.0 * INCH * INCH;
    assert_near!(5.0 - boat.world.origin().y, 2000.0 / (0.3 * 1735.0 * area), percent = 2.0);
    let running = after(boat.with_throttle(1.0), 10.0);
    assert_near!(running.chassis().speed(), (800_000.0 - 200_000.0) * INCH / (2000.0 * 0.75), percent = 2.0);
    assert!(after(running.with(|controls| controls.steer = 1.0), 2.0).yaw_rate() > 0.1);
}

#[test]
fn a_hover_tank_holds_its_clearance_and_its_fixed_speeds() {
    let puck = Drive::on_flat(&fixture("puck", &[]));
    assert_near!(puck.world.origin().y, (46.0 - 0.3 * 20.0) * INCH, percent = 2.0);
    let running = after(puck.with_throttle(1.0), 5.0);
    assert_near!(running.chassis().speed(), 380.0 * INCH, percent = 2.0);
    assert_near!(
        after(running.with(|controls| controls.boost = true), 5.0).chassis().speed(),
        605.0 * INCH,
        percent = 2.0
    );
}

#[test]
fn a_converted_file_drives_the_same() {
    let game = Game::new();
    for name in ["mule", "crawler", "gnat", "skiff", "puck"] {
        let [script, native] = ["vscript", "ron"].map(|ending| game.path(&format!("vehicles/{name}.{ending}")));
        let [script, native] = [script.to_str().unwrap(), native.to_str().unwrap()];
        let ran = skidpad_in(game.0.path(), &["convert", script, native]);
        assert_eq!(ran.status, 0, "{}", ran.err);
        let [before, after] = [script, native].map(|file| bench(file, "launch,turning_circle", &[]));
        assert!(number(&before["speed_at_20_s_kmh"]) > 20.0, "{name}: {before}");
        assert_eq!(before, after, "{name}");
    }
}

#[test]
fn wheels_share_a_load_evenly_left_and_right() {
    let drive = after(mule(&[]).with_throttle(0.3), 0.2);
    assert_near!(drive.wheel(0).load, drive.wheel(1).load, percent = 1.0);
    // 0.3 of four wheels' 200000, at the height of the centre of mass, moves load to the rear.
    let moved = 0.3 * 800_000.0 * INCH * drive.chassis().centre().y / (120.0 * INCH);
    assert_near!(drive.wheel(2).load - drive.wheel(0).load, moved, percent = 5.0);
}

#[test]
fn the_bench_finds_the_cornering_that_side_friction_allows() {
    // Friction of 0.6 under the game's gravity is 1.66 g. The circle needs 103 km/h for that.
    let edits = ["table[0].values=[30, 160]", "entityDef.simplesteer_forward_speed=4"];
    let metrics = bench(&format!("{}/vehicles/mule.vscript", super::FIXTURES), "skidpad", &edits);
    assert_near!(number(&metrics["max_lateral_g"]), 0.6 * GRAVITY * INCH / 9.81, percent = 10.0);
}

#[test]
fn anti_roll_turns_the_body_back_only_beyond_its_end() {
    let roll_after = |degrees: f32| {
        let edits = ["antiRoll[0].needs_ground=false", "antiRoll[0].angle_end=30"];
        let mut drive = raised(&fixture("skiff", &edits), 0.0);
        drive.world.place((Vec3::Y * 100.0).as_dvec3(), Quat::from_rotation_z(degrees.to_radians()), Vec3::ZERO);
        after(drive, 1.0).chassis().roll().to_degrees()
    };
    assert_near!(roll_after(25.0), 25.0, within = 0.01);
    assert!(roll_after(50.0) < 30.0);
}

#[test]
fn an_amphibian_steers_with_its_jets() {
    let edits = ["entityDef.vehicle_control=trojan", "rudder[0].max_force=0"];
    let mut boat = raised(&fixture("skiff", &edits), 5.0);
    boat.world.set_water_level(Some(5.0));
    let mut turning = boat.settled().with_throttle(1.0).with(|controls| controls.steer = 1.0);
    // 1.75 and −0.25 times the force, 30 inches to each side, on six times a box's inertia.
    let spin_up = 2.0 * 400_000.0 * 30.0 / (6.0 * 2000.0 * (200.0 * 200.0 + 100.0 * 100.0) / 12.0);
    turning.run(0.05);
    assert_near!(turning.yaw_rate() / 0.05, spin_up, percent = 5.0);
}

#[test]
fn a_wheel_that_is_shot_off_carries_nothing_and_the_entity_gives_the_health() {
    let mut drive = mule(&[]);
    drive.world.hit(&Hit::new("bullet", 81.0, drive.hub(0)));
    drive.run(0.5);
    assert!(drive.wheel(0).lost && drive.wheel(0).load == 0.0 && !drive.wheel(1).lost);
    for (damage, destroyed) in [(600.0, false), (20.0, true)] {
        drive.world.hit(&Hit::new("bullet", damage, drive.chassis().centre()));
        drive.run(0.1);
        assert_eq!(drive.world.vehicle().is_destroyed(), destroyed);
    }
}
