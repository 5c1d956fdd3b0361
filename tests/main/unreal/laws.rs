//! The engine's formulas, each against a figure worked out from the fixture's values. Gravity is 19 K/s².

use std::f32::consts::TAU;

use skidpad::{
    glam::{Quat, Vec3},
    sim::Lever,
};

use super::{BUGGY, FORCE, K, UU, after, fixture, reparented};
use crate::support::{Drive, assert_near, most, scene};

fn standing(class: &str, edits: &[&str]) -> Drive {
    Drive::on_flat(&fixture(class, edits))
}

/// Sliding to the left at this speed, and rolling forward at that.
fn sliding(mut drive: Drive, sideways: f32, forward: f32, seconds: f32) -> Drive {
    drive = drive.at(forward);
    drive.watch(seconds, |drive| {
        let chassis = drive.chassis();
        let (forward, left) = (chassis.forward().with_y(0.0) * forward, chassis.left().with_y(0.0) * sideways);
        drive.world.set_velocity((forward + left).with_y(chassis.velocity.y));
    });
    drive
}

fn side_force(drive: &Drive) -> f32 {
    -drive.wheels().iter().map(|wheel| wheel.lateral_force).sum::<f32>()
}

#[test]
fn a_wheel_sinks_by_its_softness_over_its_pen_scale() {
    for (edit, scale) in [("WheelPenScale=1", 1.0), ("WheelPenScale=2", 2.0)] {
        let drive = standing("Buggy", &[edit]);
        // load × (softness + 0.001) / (6 × scale) + offset
        assert_near!(drive.wheel(0).compression, (19.0 * 0.03 / (6.0 * scale) + 0.02) * K, percent = 1.0);
        assert_near!(drive.wheel(0).load, 19.0 * FORCE, percent = 1.0);
    }
}

#[test]
fn beyond_its_travel_the_suspension_is_almost_rigid() {
    // An overloaded wheel chatters on its stop, which throws it back at the correction rate.
    let mut drive = standing("Buggy", &["WheelSoftness=0.2", "WheelSuspensionTravel=5"]);
    assert_near!(most(drive.watch(1.0, |drive| drive.wheel(0).compression)), 5.0 * UU + 0.02 * K, within = 0.005);
}

#[test]
fn a_bare_svehicles_wheels_keep_their_own_softness() {
    let text = BUGGY.replace("ONSWheeledCraft", "SVehicle").replace("WheelSoftness", "Unused");
    let drive = Drive::on_flat(&skidpad::from_text("Buggy.uc", &text).unwrap());
    assert_near!(drive.wheel(0).compression, 19.0 * 0.051 / 6.0 * K, percent = 1.0);
}

#[test]
fn acceleration_follows_torque_gearing_and_the_engines_inertia() {
    let mut drive = after(standing("Buggy", &[]).with_throttle(1.0), 1.5);
    // The push is (2 / 0.1 − 4·J·a/R) / R, with J = 0.1 / 0.1 + 0.1 and R = 0.5 K.
    assert_near!(drive.acceleration(0.1), 40.0 / (4.0 + 4.0 * 1.1 / 0.25) * K, percent = 2.0);
}

#[test]
fn top_speed_is_where_the_torque_curve_ends_in_top_gear_at_the_games_own_scale() {
    let units = 2400.0 * TAU / 60.0 * 0.15 * 25.0;
    for (parent, scale) in [("ONSWheeledCraft", UU), ("ROWheeledVehicle", 1.0 / 60.352)] {
        let drive = after(Drive::on_flat(&reparented(parent, &[])).with_throttle(1.0), 30.0);
        assert_near!(drive.chassis().speed(), units * scale, percent = 1.0);
        assert_near!(drive.world.vehicle().rpm(), 2400.0, percent = 1.0);
        assert_eq!(drive.world.vehicle().gear(), 2);
    }
}

#[test]
fn locked_wheels_brake_with_their_friction_and_the_least_brake_friction() {
    for ground in [1.0, 0.5] {
        let drive = Drive::among(scene(Quat::IDENTITY, ground, []), &fixture("Buggy", &[])).settled().at(30.0);
        let mut drive = after(drive.with(|controls| controls.brake = 1.0), 0.4);
        assert_near!(drive.acceleration(0.5), -ground * (0.8 * 19.0 + 3.0) * K, percent = 2.0);
    }
}

#[test]
fn reverse_brakes_first_and_then_backs_away() {
    let drive = standing("Buggy", &[]).at(10.0).with_throttle(1.0).with(|controls| controls.lever = Lever::Reverse);
    let drive = after(drive, 25.0);
    assert_near!(drive.chassis().velocity.z, -2400.0 * TAU / 60.0 * 0.08 * 25.0 * UU, percent = 2.0);
    assert_eq!(drive.world.vehicle().gear(), -1);
}

#[test]
fn sideways_a_wheel_creeps_by_its_slip_up_to_its_friction_which_the_handbrake_cuts() {
    let creeping = sliding(standing("Buggy", &["WheelLatSlipFunc=[(0, 0.2), (1000, 0.2)]"]), 0.5 * K, 5.0, 0.5);
    assert_near!(side_force(&creeping), 4.0 * 0.5 / 0.2 * FORCE, percent = 3.0);
    assert_near!(side_force(&sliding(standing("Buggy", &[]), 5.0, 5.0, 1.0)), 76.0 * FORCE, percent = 2.0);
    let loose = sliding(standing("Buggy", &[]).with(|controls| controls.handbrake = 1.0), 5.0, 5.0, 0.1);
    assert_near!(-loose.wheel(0).lateral_force / loose.wheel(0).load, 0.25, percent = 1.0);
    assert_near!(-loose.wheel(2).lateral_force / loose.wheel(2).load, 1.0, percent = 1.0);
}

#[test]
fn a_red_orchestra_tank_takes_its_side_friction_from_its_speed() {
    let tank = reparented("ROTreadCraft", &["AddedLatFriction=[(0, 0.5), (10000, 0.5)]"]);
    let drive = sliding(Drive::on_flat(&tank), 5.0, 5.0, 0.5);
    assert_near!(-drive.wheel(0).lateral_force / drive.wheel(0).load, 0.5, percent = 1.0);
}

#[test]
fn the_lock_falls_with_speed_and_an_inverted_wheel_opposes_it() {
    let mut drive = standing("Buggy", &["Wheels[0].SteerType=VST_Inverted"]).with(|controls| controls.steer = 0.1);
    drive = drive.at(500.0 * UU);
    drive.watch(0.5, |drive| drive.hold_speed(500.0 * UU));
    let angles: Vec<_> = drive.wheels().iter().map(|wheel| wheel.steer.to_degrees()).collect();
    angles
        .iter()
        .zip([-2.0, 0.0, 2.0, 2.0])
        .for_each(|(angle, expected)| assert_near!(*angle, expected, within = 0.02));
    assert!(drive.yaw_rate() > 0.0);
}

#[test]
fn a_half_tracks_top_speed_follows_its_tracks_ratio() {
    let edits = [
        "Wheels[0].bTrackWheel=true",
        "Wheels[1].bTrackWheel=true",
        "TrackLinRatio=10",
        "TrackInertia=0.1",
        "TrackLongFrictionScale=1",
        "TrackLatFrictionScale=1",
    ];
    let drive = after(Drive::on_flat(&reparented("SHalfTrack", &edits)).with_throttle(1.0), 30.0);
    assert_near!(drive.chassis().speed(), 2400.0 * TAU / 60.0 * 0.15 * 10.0 * UU, percent = 1.0);
}

#[test]
fn a_kcar_carries_its_tyres_but_its_springs_bear_only_the_chassis() {
    let kart = fixture("Kart", &["TireSoftness=0"]);
    assert_eq!(kart.blueprint().mass().total, 7.0 * 400.0);
    let sag = 6.0 * 19.0 / 4.0 / 120.0 * K;
    assert_near!(Drive::on_flat(&kart).chassis().origin.y, (34.0 + 10.0) * UU - sag, within = 0.003);
}

#[test]
fn a_kcar_splits_its_torque_and_tops_out_where_its_curve_ends() {
    let mut drive = after(standing("Kart", &[]).with_throttle(1.0), 0.8);
    let (radius, inertia) = (34.0 / 50.0, 1.8 * 0.25);
    let acceleration = 30.0 / radius / (7.0 + 4.0 * inertia / (radius * radius));
    let push = |share: f32| (30.0 * share / 2.0 - inertia * acceleration / radius) / radius * FORCE;
    assert_near!(drive.wheel(0).longitudinal_force, push(0.25), percent = 5.0);
    assert_near!(drive.wheel(2).longitudinal_force, push(0.75), percent = 5.0);
    drive.run(15.0);
    assert_near!(drive.chassis().velocity.z, 4.0 * TAU * 34.0 * UU, percent = 1.0);
}

#[test]
fn a_kcars_slip_grows_with_spin_up_to_its_most() {
    for (spin, slip) in [(16.0, 0.002 + 0.0005 * 16.0), (60.0, 0.02)] {
        let drive = sliding(standing("Kart", &["KParams.KMaxSpeed=5000"]), 0.1 * K, spin * 34.0 * UU, 1.0);
        // Holding the speed puts back what each step's force takes off.
        let left = 1.0 / (1.0 + 4.0 / slip / 7.0 * drive.world.dt());
        assert_near!(side_force(&drive), 4.0 * 0.1 * left / slip * FORCE, percent = 3.0);
    }
}

#[test]
fn a_kcars_handbrake_comes_on_only_going_forward_and_stays_on_as_it_slows() {
    let rear_grip = |speed: f32, slower: f32| {
        let kart = standing("Kart", &["HandbrakeThresh=600", "MaxBrakeTorque=0", "MaxSteerAngle=0"]);
        let braking = kart.with(|controls| (controls.brake, controls.steer) = (1.0, 1.0));
        let mut drive = sliding(braking, 0.0, speed * UU, 0.1);
        drive.watch(0.1, |drive| drive.world.set_velocity(Vec3::new(6.0, 0.0, slower * UU)));
        -drive.wheel(2).lateral_force / drive.wheel(2).load
    };
    // TireLateralFriction, with TireHandbrakeFriction or without.
    assert_near!(rear_grip(700.0, 300.0), 1.0 - 0.5, percent = 1.0);
    assert_near!(rear_grip(500.0, 300.0), 1.0, percent = 1.0);
    assert_near!(rear_grip(-700.0, -700.0), 1.0, percent = 1.0);
}

#[test]
fn water_bears_a_hover_craft_and_not_a_tank_whatever_they_trace() {
    let ride = 100.0 * UU - 2.0 * 19.0 / 4.0 * 0.06 / 6.0 * K;
    for (class, edit, height) in [("Skimmer", "bTraceWater=false", 0.5 + ride), ("Crawler", "bTraceWater=true", ride)] {
        let mut drive = standing(class, &[edit]);
        drive.world.set_water_level(Some(0.5));
        assert_near!(after(drive, 5.0).chassis().origin.y, height, percent = 0.5);
    }
}

#[test]
fn a_crafts_own_upright_stiffness_replaces_karmas_even_at_zero() {
    let edits = ["UprightStiffness=0", "UprightDamping=0", "KParams.StayUprightStiffness=500"];
    let mut drive = standing("Gnat", &edits);
    drive.world.place(skidpad::glam::DVec3::Y * 50.0, Quat::from_rotation_z(0.3), Vec3::ZERO);
    assert_near!(after(drive, 1.0).chassis().up().y, 0.3f32.cos(), within = 1e-3);
}

#[test]
fn a_hover_craft_rides_on_its_rays_and_drops_when_parked() {
    let drive = standing("Skimmer", &[]);
    assert_near!(drive.chassis().origin.y, 100.0 * UU - 2.0 * 19.0 / 4.0 * 0.06 / 6.0 * K, percent = 0.5);
    assert!(after(drive.with(|controls| controls.park = true), 2.0).chassis().origin.y < 50.0 * UU);
}

#[test]
fn a_hover_craft_thrusts_coasts_and_turns_by_its_keys() {
    assert_near!(standing("Skimmer", &[]).with_throttle(1.0).acceleration(1.0), 20.0 / 2.0 * K, percent = 1.0);
    // The damping multiplies UU/s, so it decays at 0.04 × 50 / 2 each second.
    assert_near!(after(standing("Skimmer", &[]).at(10.0), 1.0).chassis().speed(), 10.0 / 1f32.exp(), percent = 1.0);
    assert_near!(
        after(standing("Skimmer", &[]).with(|controls| controls.steer = 1.0), 3.0).yaw_rate(),
        1.0,
        percent = 1.0
    );
    let strafing = after(standing("Skimmer", &[]).with(|controls| controls.roll = 1.0), 1.0);
    assert_near!(strafing.chassis().velocity.x, -10.0 / 2.0 * K, percent = 1.0);
}

#[test]
fn a_chopper_climbs_to_karmas_limit_holds_its_height_and_sinks_when_empty() {
    let mut drive = after(standing("Gnat", &[]).with(|controls| controls.rise = 1.0), 1.0);
    assert_near!(drive.chassis().velocity.y, 16.0 / 2.0 * K, percent = 2.0);
    drive.run(4.0);
    assert_near!(drive.chassis().velocity.y, 1200.0 * UU, percent = 0.5);
    drive = after(drive.with(|controls| controls.rise = 0.0), 5.0);
    assert_near!(drive.chassis().velocity.distance(Vec3::ZERO), 0.0, within = 0.01);
    assert_near!(after(drive.with(|controls| controls.park = true), 1.0).chassis().velocity.y, -8.0 * K, percent = 2.0);
}

#[test]
fn a_tread_craft_reaches_thrust_over_damping_and_steers_the_other_way_in_reverse() {
    let drive = after(standing("Crawler", &[]).with_throttle(1.0), 8.0);
    assert_near!(drive.chassis().speed(), 30.0 / 0.06 * UU, percent = 1.0);
    let drive = after(drive.with(|controls| controls.steer = 1.0), 2.0);
    assert_near!(drive.yaw_rate(), 40.0 / 50.0, percent = 1.0);
    assert_near!(after(drive.with(|controls| controls.lever = Lever::Reverse), 2.0).yaw_rate(), -0.8, percent = 1.0);
}
