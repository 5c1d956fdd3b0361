//! What Red Orchestra and Darkest Hour add to the wheeled craft.

use std::f32::consts::TAU;

use serde_json::json;
use skidpad::{
    Document, Origin,
    glam::{Quat, Vec3},
    sim::Lever,
};

use super::{BUGGY, after, property, reparented};
use crate::support::{Drive, Workspace, assert_near, number};

/// Metres in these games' unit, and in Karma's.
const UU: f32 = 1.0 / 60.352;
const K: f32 = 50.0 * UU;

fn text_with(parent: &str, lines: &str) -> String {
    BUGGY.replace("ONSWheeledCraft", parent).replace("Health=240", &format!("Health=240\n{lines}"))
}

fn with_lines(parent: &str, lines: &str) -> Document {
    skidpad::from_text("Buggy.uc", &text_with(parent, lines)).unwrap()
}

fn steering_at_rest(edits: &[&str], steer: f32) -> Drive {
    let tank = reparented("ROWheeledVehicle", &[&["estimates.track=3", "TransRatio=0.05"], edits].concat());
    after(Drive::on_flat(&tank).with(|controls| controls.steer = steer), 10.0)
}

#[test]
fn a_tank_pivots_at_its_tracks_speed_in_first_gear_up_to_karmas_limit() {
    let track_speed = 2400.0 * TAU / 60.0 * 0.5 * 0.05 * 25.0 * UU;
    for steer in [1.0, -1.0] {
        let drive = steering_at_rest(&["bSpecialTankTurning=true"], steer);
        assert_near!(drive.yaw_rate(), steer * track_speed / 1.5, percent = 2.0);
        assert_near!(drive.chassis().centre().with_y(0.0).length(), 0.0, within = 0.1);
    }
    let limited = steering_at_rest(&["bSpecialTankTurning=true", "KParams.KMaxAngularSpeed=0.6"], 1.0);
    assert_near!(limited.yaw_rate(), 0.6, percent = 1.0);
    assert_near!(steering_at_rest(&[], 1.0).yaw_rate(), 0.0, within = 1e-3);
}

#[test]
fn a_tank_stops_pivoting_when_let_go_and_drives_off() {
    let drive = steering_at_rest(&["bSpecialTankTurning=true"], 1.0).with(|controls| controls.steer = 0.0);
    let drive = after(drive, 2.0);
    assert_near!(drive.yaw_rate(), 0.0, within = 1e-3);
    let drive = after(drive.with_throttle(1.0), 20.0);
    assert_near!(drive.chassis().speed(), 2400.0 * TAU / 60.0 * 0.75 * 0.05 * 25.0 * UU, percent = 1.0);
}

#[test]
fn at_a_crawl_the_low_speed_brake_friction_holds_it_on_a_slope() {
    let creep = |friction: &str| {
        let car = reparented("ROWheeledVehicle", &["WheelLongFrictionScale=0", "MinBrakeFriction=0", friction]);
        Drive::on_slope(&car, Quat::from_rotation_x(0.2), 1.0).chassis().speed()
    };
    // Each wheel bears a quarter of m·g·sin θ, and creeps by WheelLongSlip for each unit of that.
    let pull = 19.0 * 0.2f32.sin();
    assert_near!(creep("LowSpeedBrakeFriction=40"), 0.001 * pull * K, percent = 5.0);
    assert!(creep("LowSpeedBrakeFriction=3") > 50.0 * UU);
}

#[test]
fn a_boat_stays_at_the_surface_of_any_depth_and_makes_its_speed_on_land() {
    let afloat = |parent, level: f32| {
        let mut drive = Drive::on_flat(&reparented(parent, &[]));
        drive.world.set_water_level(Some(level));
        after(drive, 15.0)
    };
    let [shallow, deep] = [3.0, 10.0].map(|level| afloat("DHBoatVehicle", level));
    assert_near!(deep.chassis().origin.y - shallow.chassis().origin.y, 7.0, within = 0.01);
    assert_near!(deep.chassis().origin.y, 10.0, within = 0.5);
    let under_way = after(deep.with_throttle(1.0), 30.0);
    assert_near!(under_way.chassis().speed(), 2400.0 * TAU / 60.0 * 0.15 * 25.0 * UU, percent = 1.0);
    assert!(after(under_way.with(|controls| controls.steer = 0.3), 2.0).yaw_rate() > 0.1);
    assert!(afloat("DHVehicle", 10.0).chassis().origin.y < 1.0);
}

#[test]
fn the_bench_pivots_a_tank_and_floats_a_boat() {
    let work = Workspace::with_fixtures();
    work.write("a/Buggy.uc", text_with("DHVehicle", "bCanSwim=True\nbSpecialTankTurning=True"));
    let report = work.succeeds("test a/Buggy.uc --only pivot,float --json --set KParams.KMaxAngularSpeed=0.5").json();
    assert_near!(number(&report["metrics"]["pivot_rate_deg_s"]), 0.5f32.to_degrees(), percent = 1.0);
    let top_speed = 2400.0 * TAU / 60.0 * 0.15 * 25.0 * UU * 3.6;
    assert_near!(number(&report["metrics"]["water_speed_kmh"]), top_speed, percent = 1.0);
    assert!(number(&report["metrics"]["draught_m"]) > 0.1);
}

#[test]
fn armour_stops_bullets_and_most_of_a_blast_and_lets_a_shell_through() {
    let work = Workspace::with_fixtures();
    // 240 points, in hits of 100 times the stock damage type's factor for this kind of vehicle.
    for (parent, line, [bullet, blast, shell]) in [
        ("DHArmoredVehicle", "", [None, Some(48.0), Some(3.0)]),
        ("DHArmoredVehicle", "bIsApc=True", [None, Some(10.0), Some(4.0)]),
        ("ROTreadCraft", "bIsApc=True", [None, Some(48.0), Some(3.0)]),
        ("DHVehicle", "", [Some(24.0), Some(5.0), Some(2.0)]),
        ("ONSWheeledCraft", "", [Some(3.0), Some(3.0), None]),
    ] {
        work.write("a/Buggy.uc", text_with(parent, line));
        let metrics = &work.succeeds("test a/Buggy.uc --only toughness --json").json()["metrics"];
        let hits = ["bullet", "explosion", "shell"].map(|kind| metrics[format!("hits_to_destroy_{kind}")].as_f64());
        assert_eq!(hits, [bullet, blast, shell], "{parent} {line}");
    }
}

#[test]
fn a_weak_spots_multiplier_counts_as_each_class_counts_it() {
    let spots = "EngineHealth=110
        VehHitpoints(0)=(PointRadius=9,PointBone=body,DamageMultiplier=2,HitPointType=HP_Engine)
        VehHitpoints(1)=(PointRadius=9,PointBone=body,DamageMultiplier=5,HitPointType=HP_AmmoStore)";
    // What it takes to stop the engine, and what the hull takes of a hit there and of one on the ammunition.
    for (parent, expected) in [
        ("ROWheeledVehicle", [55.0, 1.0, 1.0]),
        ("ROTreadCraft", [55.0, 1.0, 5.0]),
        ("DHVehicle", [110.0, 1.0, 5.0]),
        ("DHArmoredVehicle", [200.0, 0.55, 1.0]),
    ] {
        let document = with_lines(parent, spots);
        let zones = &document.blueprint().vehicle().damage.zones;
        let found = [zones[1].health, zones[1].hull_share, zones[2].hull_share];
        found.into_iter().zip(expected).for_each(|(found, expected)| assert_near!(found, expected, percent = 0.01));
    }
}

#[test]
fn each_game_has_its_own_defaults_and_only_ut2004s_water_harms() {
    let [ut2004, ostfront] = ["ONSWheeledCraft", "ROWheeledVehicle"].map(|parent| reparented(parent, &[]));
    for (key, in_ut2004, in_ostfront) in [
        ("AirPitchDamping", json!(0.0), json!(35.0)),
        ("DriverDamageMult", json!(1.0), json!(0.8)),
        ("TPCamLookat.X", json!(-100.0), json!(-100.0)),
        ("FlipTorque", json!(300.0), json!(300.0)),
        ("bCanFlip", json!(true), json!(true)),
    ] {
        assert_eq!(property(&ut2004, key), (in_ut2004, Origin::Default), "{key}");
        assert_eq!(property(&ostfront, key), (in_ostfront, Origin::Default), "{key}");
    }
    assert_eq!([&ut2004, &ostfront].map(|it| it.blueprint().vehicle().damage.water_damage), [150.0, 0.0]);
    let pulled =
        Drive::on_flat(&ostfront).at(10.0).with(|controls| (controls.handbrake, controls.lever) = (1.0, Lever::Drive));
    assert_near!(after(pulled, 0.2).acceleration(0.2), -(0.8 * 19.0 + 3.0) * K, percent = 2.0);
}

#[test]
fn a_rider_does_not_move_the_root_bone() {
    let lorry = with_lines(
        "DHVehicle",
        "PassengerPawns(0)=(AttachBone=body,DrivePos=(X=10,Y=22,Z=40))
        VehHitpoints(0)=(PointRadius=20,PointBone=body,PointOffset=(X=70,Z=20),HitPointType=HP_Engine)",
    );
    let vehicle = lorry.blueprint().vehicle();
    assert_near!(
        vehicle.seats[2].position.distance(vehicle.seats[0].position - Vec3::X * 22.0 * UU),
        0.0,
        within = 1e-4
    );
    assert_near!(vehicle.damage.zones[1].position.distance(Vec3::new(0.0, 20.0, 70.0) * UU), 0.0, within = 1e-4);
}

#[test]
fn the_estimated_hull_holds_the_centre_of_mass_however_well_the_wheels_grip() {
    let tank = with_lines("ROWheeledVehicle", "WheelLatFrictionScale=3\nbSpecialTankTurning=True");
    let metres = |path| property(&tank, path).0.as_f64().unwrap();
    let from_middle = -0.3 * f64::from(K) - metres("estimates.hulls[0].position[1]");
    assert!(from_middle.abs() < metres("estimates.hulls[0].size[1]") / 2.0);
    assert_eq!(tank.blueprint().vehicle().dismissed, [skidpad::model::Ailment::Rollover]);
}
