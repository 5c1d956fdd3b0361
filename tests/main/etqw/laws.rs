//! Single keys, against the formulas of the game's source.

use serde_json::json;
use skidpad::{
    Document, Origin, from_text,
    glam::{Quat, Vec3},
    sim::{Hit, Lever},
};

use super::{GRAVITY, INCH, MULE, fixture, get, told};
use crate::support::{Drive, assert_near, edited, scene};

const KMH: f32 = 3.6;
const CRAWLER: &str = include_str!("../../fixtures/etqw/base/vehicles/crawler.vscript");

fn mule(edits: &[&str]) -> Drive {
    Drive::on_flat(&fixture("mule", edits))
}

/// A script with an entityDef of just these keys.
fn spawned(script: &str, name: &str, keys: &[(&str, &str)]) -> Document {
    let keys: String = keys.iter().map(|(key, value)| format!("\"{key}\" \"{value}\"\n")).collect();
    from_text("v.vscript", &format!("{script}\nentityDef vehicle_{name} {{\n{keys}}}")).unwrap()
}

fn crawler(control: &str, edits: &[&str]) -> Drive {
    let keys = [("vehicle_control", control), ("steering_angle", "40"), ("overdrive_factor", "2")];
    Drive::on_flat(&edited(spawned(CRAWLER, "crawler", &keys), edits))
}

fn after(mut drive: Drive, seconds: f32) -> Drive {
    drive.run(seconds);
    drive
}

#[test]
fn the_centring_ramps_down_to_a_threshold_in_kmh() {
    // At half of the threshold it is half way from its most, which is capped at 0.5 / 0.033, to 2.
    for (most, centring) in [(15.0, 8.5), (100.0, (15.15 + 2.0) / 2.0)] {
        let speed = 10.0 / KMH;
        let mut drive = mule(&[&format!("entityDef.simplesteer_centering_speed_max={most}")]);
        drive = drive.at(speed).with(|controls| controls.steer = 1.0);
        drive.watch(4.0, |drive| drive.hold_speed(speed));
        let gain = speed / (120.0 * INCH);
        assert_near!(drive.wheel(0).steer.to_degrees(), 2.0 * 30.0 / (centring + gain), percent = 5.0);
    }
}

#[test]
fn backing_up_the_lock_is_scaled_after_it_is_limited() {
    let backing = mule(&["entityDef.simplesteer_reverse_speed=-40"]).with_throttle(0.3);
    let backing = after(backing.with(|controls| (controls.steer, controls.lever) = (1.0, Lever::Reverse)), 2.0);
    assert_near!(backing.wheel(0).steer.to_degrees(), 0.5 * 30.0, within = 0.01);
}

#[test]
fn only_a_wheel_that_is_itself_steered_slows_in_a_turn() {
    let turning = mule(&["wheel[1].slowOnRight=true", "wheel[3].slowOnRight=true"]).at(16.0).with_throttle(1.0);
    let turning = after(turning.with(|controls| controls.steer = 0.5), 0.03);
    let pull = |wheel: usize| turning.wheel(wheel).longitudinal_force / (200_000.0 * INCH);
    assert_near!(pull(0), 1.0, percent = 1.0);
    assert_near!(pull(1), -1.0, percent = 1.0);
    assert_near!(pull(3), 1.0, percent = 1.0);
}

#[test]
fn turn_wins_over_inverseturn() {
    let axles = fixture("mule", &["wheel[*].inverseturn=true"]).blueprint().vehicle().axles.clone();
    assert_eq!(axles.iter().map(|axle| axle.steer).collect::<Vec<_>>(), [1.0, 1.0, -1.0, -1.0]);
}

#[test]
fn traction_multiplies_the_brakes() {
    let mut braking = mule(&["wheel[*].traction_pavement=0.5"]).at(20.0).with(|controls| controls.brake = 1.0);
    assert_near!(braking.acceleration(0.5), -0.5 * 4.0 * 1.5 * 200_000.0 * INCH / 2000.0, percent = 2.0);
}

#[test]
fn at_a_walk_the_handbrake_works_the_footbrake() {
    let mut walking = mule(&[]).at(1.3).with_throttle(1.0).with(|controls| controls.handbrake = 1.0);
    assert_near!(walking.acceleration(0.05), -4.0 * 1.5 * 200_000.0 * INCH / 2000.0, percent = 3.0);
}

#[test]
fn with_no_throttle_it_brakes_down_a_steep_slope() {
    // The game brakes where the cosine of the tilt is under 0.95, which is from 18.2°.
    for (degrees, brakes) in [(15f32, false), (21.0, true)] {
        let slope = Quat::from_rotation_x(degrees.to_radians());
        let mut drive = Drive::on_slope(&fixture("mule", &[]), slope, 1.0).with(|controls| {
            *controls = Default::default();
        });
        drive.world.set_velocity(slope * Vec3::Z * 10.0);
        let rise = degrees.to_radians().cos();
        let footing = 0.5 - 0.5 * (std::f32::consts::PI * rise.powi(3)).cos();
        let bite = if brakes { (1.5 + 5.0 * (1.0 - rise).sqrt()) * footing } else { 0.0 };
        let expected = (GRAVITY * degrees.to_radians().sin() - bite * 4.0 * 200_000.0 / 2000.0) * INCH;
        assert_near!(drive.acceleration(0.3), expected, percent = 3.0);
    }
}

#[test]
fn it_does_not_boost_backward() {
    let backing = mule(&[]).with_throttle(1.0);
    let backing = after(backing.with(|controls| (controls.boost, controls.lever) = (true, Lever::Reverse)), 6.0);
    assert_near!(backing.chassis().speed() * KMH, 45.0, percent = 1.0);
}

#[test]
fn the_forces_are_spread_over_the_speeds_by_their_own_number() {
    // 42 km/h is 0.6 of the way from 15 to 60, and so in the second of three forces.
    let mut pulling = mule(&["table[1].values=[200000, 50000, 10000]"]).at(42.0 / KMH).with_throttle(1.0);
    assert_near!(pulling.acceleration(0.2), 4.0 * 50_000.0 * INCH / 2000.0, percent = 2.0);
}

#[test]
fn a_tank_boosts_its_speed_alone_and_the_mcp_does_not_boost() {
    for (control, top_kmh) in [("titan", 60.0), ("mcp", 30.0)] {
        let mut boosting = crawler(control, &[]).with_throttle(1.0).with(|controls| controls.boost = true);
        // Six wheels with first gear's force over the factor, less the rolling friction.
        assert_near!(boosting.acceleration(0.1), (6.0 * 2e6 / 2.0 / 8000.0 - 0.2 * GRAVITY) * INCH, percent = 3.0);
        assert_near!(after(boosting, 8.0).chassis().speed() * KMH, top_kmh, percent = 1.0);
    }
}

#[test]
fn a_tank_at_rest_centres_no_faster_than_on_the_move() {
    // The heading's error settles at (2 · 40° − yaw rate) / 2, and the tracks then run at
    // ±2 · 3 km/h · ((error − 5 · yaw rate in rad/s) / 40°)^¼. Without friction nothing holds them back.
    let slippery = crawler("titan", &["track[0].contactFriction=(0, 0, 0)", "table[0].values[0]=3"]);
    let pivoting = after(slippery.with(|controls| controls.steer = 1.0), 4.0);
    let error = (2.0 * 40.0 - pivoting.yaw_rate().to_degrees()) / 2.0;
    let side = (error - 5.0 * pivoting.yaw_rate()) / 40.0;
    let half_track = pivoting.hub(0).distance(pivoting.hub(3)) / 2.0;
    assert_near!(pivoting.yaw_rate() * half_track, 2.0 * 3.0 / KMH * side.powf(0.25), percent = 3.0);
}

#[test]
fn backing_up_a_tank_swings_its_tail_as_a_car_does() {
    let backing = crawler("titan", &[]).with_throttle(1.0).with(|controls| controls.lever = Lever::Reverse);
    let straight = after(backing, 3.0);
    assert_near!(straight.yaw_rate(), 0.0, within = 0.01);
    assert!(after(straight.with(|controls| controls.steer = 1.0), 2.0).yaw_rate() < -0.2);
}

#[test]
fn a_tail_rotor_turns_with_half_of_its_lift() {
    let gnat = fixture("gnat", &[]);
    let vehicle = serde_json::to_value(gnat.blueprint().vehicle()).unwrap();
    let tail = vehicle["components"].as_array().unwrap().iter().find(|it| it["name"] == "rotor 1").unwrap();
    assert_near!(tail["force"].as_f64().unwrap(), 0.5 * 1e6 * INCH, percent = 0.1);
}

#[test]
fn a_cylinder_has_at_most_ten_sides_and_its_option_names_its_axis() {
    // A regular prism turns about its axis with m·r²·(2 + cos(2π/n))/6.
    let about_axis = 3000.0 * (80.0 * INCH).powi(2) * (2.0 + 36f32.to_radians().cos()) / 6.0;
    for (option, axis) in [(0, 1), (1, 0), (2, 2)] {
        let edits = ["part[0].maxs[2]=160", "part[0].sides=40", &format!("part[0].option={option}")];
        let inertia = fixture("puck", &edits).blueprint().mass().inertia;
        assert_near!(inertia.col(axis)[axis], 6.0 * about_axis, percent = 0.5);
    }
}

#[test]
fn a_drag_beyond_one_leaves_both_drags_at_the_games_own() {
    let odd = fixture("mule", &["entityDef.angular_friction=1.5"]);
    assert!(told(&odd).contains("mule.def") && told(&odd).contains("not from 0 to 1"), "{}", told(&odd));
    let mut coasting = Drive::among(scene(Quat::IDENTITY, 1.0, []), &odd).settled().at(20.0).with_throttle(0.0);
    coasting.run(1.0);
    assert_near!(coasting.chassis().speed(), 20.0 * (-0.6f32).exp(), percent = 2.0);
}

#[test]
fn damage_scale_is_on_what_the_piece_takes() {
    let mut drive = mule(&["wheel[0].damageScale=4"]);
    drive.world.hit(&Hit::new("bullet", 21.0, drive.hub(0)));
    drive.run(0.1);
    assert!(drive.wheel(0).lost);
    drive.world.hit(&Hit::new("bullet", 670.0, drive.chassis().centre()));
    assert!(!after(drive, 0.1).world.vehicle().is_destroyed());
}

#[test]
fn keys_that_a_whole_lineage_lacks_have_the_games_defaults_and_otherwise_typical_ones() {
    let whole = spawned(MULE, "mule", &[("vehicle_control", "wheeled")]);
    let orphan = spawned(MULE, "mule", &[("inherit", "vehicle_lost")]);
    for (key, in_game, typical) in [("steering_angle", 0, 40.0), ("linear_friction", 0, 0.1), ("health", 2000, 1e3)] {
        assert_eq!(get(&whole, &format!("entityDef.{key}")), (json!(f64::from(in_game)), Origin::Default));
        assert_eq!(get(&orphan, &format!("entityDef.{key}")).0, typical);
    }
    assert!(told(&whole).contains("cannot steer"), "{}", told(&whole));
}

#[test]
fn a_family_that_is_not_simulated_says_so_and_stays_where_it_is() {
    for (keys, cause) in [
        (&[("vehicle_control", "walker")][..], "`walker`"),
        (&[], "`script`"),
        (&[("vehicle_control", "Wheeled")], "no `vehicle_control` named `Wheeled`"),
        (&[("vehicle_control", "wheeled"), ("spawnclass", "sdJetPack")], "`sdJetPack`"),
    ] {
        let other = spawned(MULE, "mule", keys);
        assert!(told(&other).contains("cannot be driven") && told(&other).contains(cause), "{}", told(&other));
        assert!(!told(&other).contains("beyond what can be"), "{}", told(&other));
        assert_near!(after(Drive::on_flat(&other).with_throttle(1.0), 2.0).chassis().speed(), 0.0, within = 0.01);
    }
}

#[test]
fn a_hovercopter_flies_and_needs_both_of_its_thrusters() {
    let copter = fixture("gnat", &["entityDef.vehicle_control=hovercopter"]);
    assert_eq!(copter.blueprint().vehicle(), fixture("gnat", &[]).blueprint().vehicle());
    let lopsided = edited(copter, &["thruster[1].name=spare"]);
    assert_eq!(told(&lopsided).matches("stays off").count(), 2, "{}", told(&lopsided));
}
