//! Each movement against its formula.

use std::f32::consts::PI;

use skidpad::{
    Document,
    glam::{Quat, Vec3},
    sim::Lever,
};

use super::{JEEP, WHEELED, afloat, aloft, forward_speed, jeep, read};
use crate::support::{Drive, G, assert_near, edited};

const RADIUS: f32 = 0.35;
/// The mass, and that with four wheels to spin up, each a disc of 25 kg.
const MASS: f32 = 1700.0;
const MOVING: f32 = MASS + 4.0 * 25.0 / 2.0;

const HANDLING: &str = r#"<Handling><Power acceleration="6" decceleration="1.5" topSpeed="25" reverseSpeed="7"/>
    <WheelSpin grip1="1" grip2="1"/><Friction front="0.6" back="0.9"/><HandBrake decceleration="5" lockBack="0"/></Handling>"#;
const BOAT: &str = r#"<StdBoat velMax="12" acceleration="3" accelerationVelMax="0.5" turnAccel="0.6" turnDamping="2"
    turnRateMax="100" cornerForce="2"/>"#;
const HOVERCRAFT: &str = r#"<Hovercraft hoverHeight="0.9" numThrusters="9" stiffness="1.5" velMax="15" acceleration="5"
    pushOffset="0,0,0.5" cornerOffset="0,0,0.5" turnAccel="2" turnRateMax="0.8" linearDamping="0.5"/>"#;
const HELICOPTER: &str = r#"<Helicopter enginePowerMax="1" velDamping="0.4" maxTiltAngle="0.3" maxUpSpeed="6"
    yawResponsiveness="10" rotationDamping="20" altitudeMax="130"/>"#;
const ARCADE_HELICOPTER: &str = r#"<Helicopter><HandlingArcade>
    <Speed maxSpeedForward="30" maxSpeedUpDown="8" maxYawSpeed="0.7"/></HandlingArcade></Helicopter>"#;
const VTOL: &str = r#"<VTOL velDamping="0.5" maxTiltAngle="0" horizFwdForce="10" maxFwdSpeed="80"><TweakGroups>
    <TweakGroup name="player"><Tweaks><Tweak name="horizFwdForce" value="0.5" op="1"/></Tweaks></TweakGroup>
    </TweakGroups></VTOL>"#;

fn element(tag: &str) -> &'static str {
    &JEEP[JEEP.find(&format!("<{tag}")).unwrap()..JEEP.find(&format!("</{tag}>")).unwrap() + tag.len() + 3]
}

fn moved_by(movement: &str) -> Document {
    read(&JEEP.replace(element("StdWheeled"), movement))
}

/// The jeep's body, with its wheels made plain joints.
fn craft(movement: &str) -> Document {
    read(&moved_by(movement).text().replace(r#"class="SubPartWheel""#, r#"class="AnimatedJoint""#))
}

fn arcade() -> Document {
    moved_by(&format!("<ArcadeWheeled>{HANDLING}</ArcadeWheeled>"))
}

fn arcade_tank() -> Document {
    // At 1 rad/s, tracks 0.8 m from the middle need 0.8 / 0.35 rad/s.
    moved_by(&format!(
        r#"<Tank>{HANDLING}<TankHandling additionalSteeringStationary="2.286"/><Wheeled enginePower="0"/></Tank>"#
    ))
}

fn crysis_tank() -> Document {
    moved_by(&format!(r#"<Tank latFricMin="0.2" latFricMax="0.2">{}</Tank>"#, element("Wheeled")))
}

fn amphibian() -> Document {
    moved_by(&format!("<Amphibious>{}{BOAT}</Amphibious>", element("StdWheeled")))
}

pub fn every_movement() -> Vec<Document> {
    let crafts = [BOAT, HOVERCRAFT, ARCADE_HELICOPTER, VTOL].map(craft);
    [amphibian(), arcade(), arcade_tank(), crysis_tank()].into_iter().chain(crafts).collect()
}

#[test]
fn automatic_springs_rest_at_their_length_wherever_the_mass_is() {
    let drive = Drive::on_flat(&jeep(&["Parts[1].position[1]=0.6"]));
    for wheel in drive.wheels() {
        assert_near!(wheel.compression, 0.4 - 0.25, within = 0.001);
    }
    assert_near!(drive.wheels().iter().map(|wheel| wheel.load).sum::<f32>(), MASS * G, percent = 0.1);
    // The box is lowered by its drivingOffset.
    assert_near!(drive.chassis().centre().y, (1600.0 * 0.5 + 100.0 * RADIUS) / MASS, within = 0.002);
}

#[test]
fn negative_damping_is_a_damping_ratio() {
    let soft = read(&JEEP.replace(r#"damping="-0.7""#, r#"damping="-0.2""#));
    let mut drive = Drive::on_flat(&soft);
    let rest = drive.chassis().centre().y;
    drive = drive.launched(Vec3::Y * 0.05, 0.0);
    let lowest = crate::support::least(drive.watch(1.0, |drive| drive.chassis().centre().y));
    assert_near!((rest - lowest) / 0.05, (-PI * 0.2 / (1.0f32 - 0.04).sqrt()).exp(), percent = 3.0);
}

#[test]
fn the_stabilizer_adds_twice_its_share_to_the_roll_stiffness() {
    let lean = |bar: f32| {
        let drive = Drive::on_slope(&jeep(&[&format!("{WHEELED}.stabilizer={bar}")]), Quat::from_rotation_z(0.1), 1.0);
        drive.wheel(2).compression - drive.wheel(0).compression
    };
    // Leaning shifts the weight further: m·g·h is 0.49 · 0.15 / 0.8² of the springs' own roll stiffness.
    let toppling = 0.491 * 0.15 / 0.64;
    assert_near!(lean(0.0) / lean(0.5), (2.0 - toppling) / (1.0 - toppling), percent = 3.0);
}

#[test]
fn the_engines_power_is_half_a_sine_wave_and_boost_tweaks_it() {
    for (boost, power) in [(false, 100e3), (true, 200e3)] {
        let mut drive = Drive::on_flat(&jeep(&[])).at(28.0).with_throttle(1.0).with(|controls| controls.boost = boost);
        drive.run(0.5);
        let (before, measured) = (forward_speed(&drive), drive.acceleration(0.2));
        let (speed, fastest) = (before.midpoint(forward_speed(&drive)), RADIUS * 6000.0 * PI / 30.0 / 5.0);
        assert_eq!(drive.world.vehicle().gear(), 3);
        assert_near!(
            measured,
            (power * (PI * speed / fastest).sin() / speed - 4.0 * 50.0 / RADIUS) / MOVING,
            percent = 1.0
        );
        assert_near!(drive.world.vehicle().rpm(), 6000.0 * forward_speed(&drive) / fastest, percent = 0.5);
    }
}

#[test]
fn it_changes_up_at_its_shift_speed() {
    let mut drive = Drive::on_flat(&jeep(&[])).with_throttle(1.0);
    let seen = drive.watch(6.0, |drive| (drive.world.vehicle().gear(), forward_speed(drive)));
    assert_near!(seen.iter().find(|seen| seen.0 == 2).unwrap().1, RADIUS * 4000.0 * PI / 30.0 / 12.0, percent = 1.0);
}

#[test]
fn coasting_and_braking_lose_their_torques_at_each_wheel() {
    let rolling = Drive::on_flat(&jeep(&[])).at(20.0);
    assert_near!(rolling.clone().acceleration(1.0), -4.0 * 200.0 / RADIUS / MOVING, percent = 1.0);
    let braked = -4.0 * (600.0 + 200.0) / RADIUS / MOVING;
    assert_near!(rolling.clone().with(|controls| controls.brake = 1.0).acceleration(1.0), braked, percent = 1.0);
    let mut reversed = rolling.with(|controls| (controls.throttle, controls.lever) = (1.0, Lever::Reverse));
    assert_near!(reversed.acceleration(1.0), braked, percent = 1.0);
    reversed.run(6.0);
    assert!(forward_speed(&reversed) < -5.0);
}

#[test]
fn locked_wheels_slide_on_the_clamped_friction_of_the_ground() {
    let strong = JEEP.replace(r#"brakeTorque="600""#, r#"brakeTorque="9000""#);
    for (least, friction) in [("0", 0.3), ("0.6", 0.6)] {
        let document = read(&strong.replace(r#"minFriction="0""#, &format!("minFriction=\"{least}\"")));
        let distance = Drive::on_slope(&document, Quat::IDENTITY, 0.3).at(20.0).stop().0;
        assert_near!(distance, 400.0 / (2.0 * friction * 0.8 * G), percent = 1.5);
    }
}

#[test]
fn the_handbrake_locks_only_the_wheels_that_can_brake_and_holds_on_a_slope() {
    let mut drive = Drive::on_flat(&jeep(&[])).at(15.0).with(|controls| controls.handbrake = 1.0);
    drive.run(0.3);
    assert_eq!(drive.wheels().iter().map(|wheel| wheel.spin == 0.0).collect::<Vec<_>>(), [false, true, false, true]);
    let mut parked = Drive::on_slope(&jeep(&[]), Quat::from_rotation_x(-0.3), 1.0);
    parked = parked.with(|controls| (controls.brake, controls.handbrake) = (0.0, 1.0)).settled();
    let start = parked.world.origin();
    parked.run(5.0);
    assert_near!(parked.world.origin().distance(start), 0.0, within = 0.001);
}

#[test]
fn steering_slows_and_narrows_with_speed_and_centres_exponentially() {
    let angle = |drive: &Drive| {
        let cotangent = (1.0 / drive.wheel(0).steer.tan()).midpoint(1.0 / drive.wheel(2).steer.tan());
        (1.0 / cotangent).atan().to_degrees()
    };
    let mut drive = Drive::on_flat(&jeep(&[])).at(5.0).with(|controls| controls.steer = 1.0);
    // A quarter of the way from 60 to 20°/s, and from 30° to 10°.
    drive.watch(0.2, |drive| drive.hold_speed(5.0));
    assert_near!(angle(&drive), 0.2 * 50.0, percent = 1.0);
    drive.watch(1.0, |drive| drive.hold_speed(5.0));
    assert_near!(angle(&drive), 25.0, percent = 1.0);
    drive.controls.steer = 0.0;
    drive.run(0.5);
    assert_near!(angle(&drive), 25.0 * (-PI * 0.5).exp(), percent = 1.0);
}

#[test]
fn in_the_air_it_falls_faster() {
    let mut drive = Drive::on_flat(&jeep(&[])).launched(Vec3::Y * 30.0, 0.0);
    drive.run(0.1);
    assert_near!(drive.acceleration(1.0), 1.4 * G, percent = 0.5);
}

#[test]
fn the_arcade_model_has_the_acceleration_and_speeds_that_it_is_given() {
    let mut drive = Drive::on_flat(&arcade()).with_throttle(1.0);
    assert_near!(drive.acceleration(2.0), 6.0 * MASS / MOVING, percent = 1.0);
    assert_near!(forward_speed(&drive.clone().settled()), 25.0, percent = 0.2);
    assert_near!(forward_speed(&drive.clone().with(|controls| controls.boost = true).settled()), 37.5, percent = 0.2);
    assert_near!(
        forward_speed(&drive.clone().with(|controls| controls.lever = Lever::Reverse).settled()),
        -7.0,
        percent = 0.2
    );
    drive = drive.with_throttle(0.0);
    assert_near!(drive.acceleration(1.0), -1.5 * MASS / MOVING, percent = 1.0);
    assert_near!(
        drive.with(|controls| controls.handbrake = 1.0).acceleration(1.0),
        -5.0 * MASS / MOVING,
        percent = 1.0
    );
}

#[test]
fn arcade_cornering_is_limited_by_the_weaker_end_whatever_the_load() {
    for height in ["0.5", "1.2"] {
        let mut drive = Drive::on_flat(&edited(arcade(), &[&format!("Parts[1].position[2]={height}")])).at(20.0);
        drive.corner(20.0, 0.1, 4.0);
        assert_near!(drive.yaw_rate() * 20.0, 0.6 * 9.8, percent = 3.0);
    }
}

#[test]
fn the_arcade_tank_turns_on_the_spot_and_ignores_its_engine() {
    let smooth = edited(
        arcade_tank(),
        &["MovementParams.Tank.Handling.Inertia.radius=50", "MovementParams.Tank.Handling.Friction.back=0.6"],
    );
    let drive = Drive::on_flat(&smooth).with(|controls| controls.steer = 1.0).settled();
    assert_near!(drive.yaw_rate(), 1.0, percent = 1.0);
    assert_near!(drive.wheel(0).spin - drive.wheel(2).spin, 2.0 * 2.286, percent = 1.0);
    assert_near!(forward_speed(&Drive::on_flat(&smooth).with_throttle(1.0).settled()), 25.0, percent = 0.2);
}

#[test]
fn the_crysis_tank_drives_its_tracks_opposite_ways_on_steering_alone() {
    let mut drive =
        Drive::on_flat(&crysis_tank()).with_throttle(0.0).with(|controls| controls.steer_angle = Some(0.785));
    drive.run(1.0);
    assert!(drive.yaw_rate() > 0.3 && drive.chassis().speed() < 0.05, "{:?}", drive.chassis());
    assert_eq!(drive.wheel(0).spin, drive.wheel(1).spin);
    assert_near!(drive.wheel(0).spin, -drive.wheel(2).spin, percent = 1.0);
}

#[test]
fn a_boat_has_its_thrust_curve_and_turns_at_its_acceleration_over_its_damping() {
    let mut drive = afloat(&craft(BOAT)).with_throttle(1.0);
    drive.run(2.0);
    // v' = a(1 − v²/2V²) from rest.
    let limit = 12.0 * 2f32.sqrt();
    assert_near!(forward_speed(&drive), limit * (3.0 * 2.0 / limit).tanh(), percent = 1.0);
    drive = drive.settled().with(|controls| controls.steer = 1.0).settled();
    assert_near!(forward_speed(&drive), 12.0, percent = 1.0);
    assert_near!(drive.yaw_rate(), 0.6 / 2.0, percent = 3.0);
    let beached = Drive::on_flat(&craft(BOAT));
    assert_eq!(beached.clone().with_throttle(1.0).settled().chassis(), beached.settled().chassis());
}

#[test]
fn a_boat_floats_a_third_submerged_and_twice_as_deep_in_water_half_as_dense() {
    // Its hull runs from 0.2 m to 1.2 m.
    for (density, waterline) in [(500, 0.2 + 1.0 / 3.0), (250, 0.2 + 2.0 / 3.0)] {
        let drive = afloat(&edited(craft(BOAT), &[&format!("Physics.Buoyancy.waterDensity={density}")]));
        assert_near!(50.0 - drive.world.origin().y, waterline, within = 0.01);
    }
}

#[test]
fn an_amphibian_drives_on_land_and_in_water() {
    assert!(forward_speed(&Drive::on_flat(&amphibian()).with_throttle(1.0).settled()) > 15.0);
    assert_near!(forward_speed(&afloat(&amphibian()).with_throttle(1.0).settled().settled()), 12.0, percent = 1.0);
}

#[test]
fn a_hovercraft_keeps_its_height_and_its_limits() {
    let mut drive = Drive::on_flat(&craft(HOVERCRAFT));
    let higher = Drive::on_flat(&edited(craft(HOVERCRAFT), &["MovementParams.Hovercraft.hoverHeight=1.2"]));
    assert_near!(higher.world.origin().y - drive.world.origin().y, 0.3, within = 0.005);
    drive = drive.with_throttle(1.0);
    assert_near!(drive.acceleration(1.0), 5.0, percent = 1.0);
    drive = drive.settled();
    assert_near!(forward_speed(&drive), 15.0, percent = 1.0);
    assert_near!(drive.clone().with(|controls| controls.steer = 1.0).settled().yaw_rate(), 0.8, percent = 3.0);
    assert_near!(forward_speed(&drive.with_throttle(0.0).settled()), 15.0 * (-0.5f32 * 5.0).exp(), percent = 2.0);
}

#[test]
fn the_crysis_helicopter_hovers_and_flies_by_its_tilt_against_its_drag() {
    let drive = aloft(&craft(HELICOPTER));
    assert_near!(drive.world.origin().y, 100.0, within = 0.01);
    assert_near!(drive.clone().with(|controls| controls.steer = 1.0).settled().yaw_rate(), 10.0 / 20.0, percent = 1.0);
    let cruising = drive.clone().with_throttle(1.0).settled().settled().settled().settled();
    assert_near!(cruising.chassis().speed(), G * 0.3f32.tan() / 0.4, percent = 1.0);
    // At the ceiling it coasts on for its speed over its drag.
    let topped = drive.with(|controls| controls.rise = 1.0).settled().settled();
    assert_near!(topped.chassis().centre().y, 130.0 + 6.0 * 6.0 / G, within = 0.2);
}

#[test]
fn the_vtol_takes_the_players_tweaks() {
    let drive = aloft(&craft(VTOL)).with_throttle(1.0).settled().settled().settled();
    assert_near!(drive.chassis().speed(), 10.0 * 0.5 / 0.5, percent = 1.0);
}

#[test]
fn the_arcade_helicopter_takes_up_the_velocity_asked_of_it() {
    let drive = Drive::on_flat(&craft(ARCADE_HELICOPTER)).with(|controls| controls.rise = 1.0).settled();
    assert_near!(drive.chassis().velocity.y, 8.0, percent = 1.0);
    assert_near!(drive.clone().with_throttle(1.0).settled().settled().chassis().speed(), 30.0, percent = 0.5);
    assert_near!(drive.with(|controls| controls.steer = 1.0).settled().yaw_rate(), 0.7, percent = 1.0);
}
