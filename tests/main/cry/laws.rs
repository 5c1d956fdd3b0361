//! Each movement against its formula.

use std::f32::consts::PI;

use skidpad::{
    Document,
    glam::{Quat, Vec3},
    sim::{Controls, Hit, Lever, RunningVehicle},
};

use super::{JEEP, WHEELED, afloat, aloft, forward_speed, jeep, read};
use crate::support::{Drive, G, assert_near, edited};

const RADIUS: f32 = 0.35;
/// The mass, and that with four wheels to spin up, each a disc of 25 kg.
const MASS: f32 = 1700.0;
const MOVING: f32 = MASS + 4.0 * 25.0 / 2.0;
/// An arcade wheel has a twentieth of the mass, and so passes this share of an impulse on to the body.
const PASSED_ON: f32 = 20.0 / 21.0;
/// What four of them add to the mass that moves, as balls.
const ARCADE_RIMS: f32 = 4.0 * 0.4 / 20.0 * PASSED_ON;

const TANK: &str = "MovementParams.Tank.Wheeled";
const HANDLING: &str = r#"<Handling><Power acceleration="6" decceleration="1.5" topSpeed="25" reverseSpeed="7"/>
    <WheelSpin grip1="1" grip2="1"/><Friction front="0.6" back="0.9"/><HandBrake decceleration="5"/></Handling>"#;
const BOAT: &str = r#"<StdBoat velMax="12" acceleration="3" accelerationVelMax="0.5" turnAccel="0.6" turnDamping="2"
    turnRateMax="100" cornerForce="2"/>"#;
const HOVERCRAFT: &str = r#"<Hovercraft hoverHeight="0.9" numThrusters="9" stiffness="1.5" velMax="15" acceleration="5"
    pushOffset="0,0,0.5" cornerOffset="0,0,0.5" turnAccel="2" turnRateMax="0.8" linearDamping="0.5"/>"#;
const HELICOPTER: &str = r#"<Helicopter enginePowerMax="1.5" maxPitchAngleMov="20" yawResponsiveness="5" yawInputConst="4"
    maxYawRate="2" rotationDamping="20" velDamping="0.9" maxTiltAngle="0.7" maxUpSpeed="6" altitudeMax="110"/>"#;
const ARCADE_HELICOPTER: &str = r#"<Helicopter><HandlingArcade>
    <Speed maxSpeedForward="30" acceleration="20" damping="0.5" maxSpeedUpDown="8" maxYawSpeed="0.7" accelerationStrength="2"/>
    <AutoPitch autoPitchForward="20" changeSpeed="2"/></HandlingArcade></Helicopter>"#;
const VTOL: &str = r#"<VTOL enginePowerMax="2" powerInputConst="0.25" horizFwdForce="10" maxFwdSpeed="8"><TweakGroups>
    <TweakGroup name="player"><Tweaks><Tweak name="horizFwdForce" value="0.5" op="1"/></Tweaks></TweakGroup>
    </TweakGroups></VTOL>"#;

fn element(tag: &str) -> &'static str {
    &JEEP[JEEP.find(&format!("<{tag}")).unwrap()..JEEP.find(&format!("</{tag}>")).unwrap() + tag.len() + 3]
}

/// With no damping in the air.
fn moved_by(movement: &str) -> Document {
    read(&JEEP.replace(element("StdWheeled"), movement).replace("<Physics", r#"<Physics dampingFreefall="0""#))
}

/// With its helpers in a part, as Crysis has them.
fn as_crysis(document: &Document) -> Document {
    let helpers = element("Helpers");
    read(&document.text().replace(helpers, "").replace("<MassBox", &format!("{helpers}<MassBox")))
}

/// Of the right front wheel, in degrees.
fn inner_angle(drive: &Drive) -> f32 {
    drive.wheel(2).steer.to_degrees()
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
        r#"<Tank>{HANDLING}<TankHandling additionalSteeringStationary="2.286" additionalSteeringAtMaxSpeed="2.286"/><Wheeled enginePower="0"/></Tank>"#
    ))
}

fn crysis_tank() -> Document {
    let wheeled = element("Wheeled").replace("<Wheeled", r#"<Wheeled steerTrackNeutralTurn="0.785""#);
    moved_by(&format!(
        r#"<Tank latFricMin="0.2" latFricMinSteer="0.2" latFricMax="0.2" pedalSpeed="5">{wheeled}</Tank>"#
    ))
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
    // The ratio is of the mass that a push at one wheel meets, given the inertias in pitch and in roll.
    let felt = 1.0 / (1.0 / MASS + 1.6 * 1.6 / 2525.0 + 0.8 * 0.8 / 733.0);
    let ratio = 0.2 * (felt / (MASS / 4.0)).sqrt();
    assert_near!((rest - lowest) / 0.05, (-PI * ratio / (1.0 - ratio * ratio).sqrt()).exp(), percent = 3.0);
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
        let unpushed = jeep(&["MovementParams.StdWheeled.Boost.strength=0"]);
        let mut drive = Drive::on_flat(&unpushed).at(28.0).with_throttle(1.0).with(|controls| controls.boost = boost);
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
    let angle = inner_angle;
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
fn steering_unwinds_at_the_rate_for_rest_and_in_the_arcade_model_at_its_relaxation() {
    let arcade = edited(arcade(), &["MovementParams.ArcadeWheeled.steerRelaxation=70"]);
    for (document, rate) in [(jeep(&[]), 60.0), (arcade, 70.0)] {
        let mut drive = Drive::on_flat(&document).launched(Vec3::Y * 100.0, 20.0).with(|controls| controls.steer = 1.0);
        drive.run(1.0);
        let lock = inner_angle(&drive);
        drive.controls.steer = -1.0;
        drive.run(0.1);
        assert_near!(lock - inner_angle(&drive), 0.1 * rate, percent = 1.0);
    }
}

#[test]
fn the_inner_wheel_has_the_lock_up_to_the_stop() {
    for (stop, lock) in [(1.0, 30.0), (0.4, 0.4f32.to_degrees())] {
        let drive = Drive::on_flat(&jeep(&[&format!("{WHEELED}.maxSteer={stop}")]));
        assert_near!(inner_angle(&drive.with(|controls| controls.steer = 1.0).settled()), lock, percent = 0.1);
    }
}

#[test]
fn an_ackerman_offset_of_a_half_steers_both_ends_alike() {
    let drive = Drive::on_flat(&edited(arcade(), &["MovementParams.ArcadeWheeled.ackermanOffset=0.5"]));
    let drive = drive.with(|controls| controls.steer = 1.0).settled();
    assert_near!(inner_angle(&drive), 30.0, percent = 0.1);
    assert_near!(drive.wheel(3).steer.to_degrees(), -30.0, percent = 0.1);
}

#[test]
fn in_the_air_it_falls_faster_once_it_has_some_speed() {
    for (speed, gravity) in [(0.0, G), (10.0, 1.4 * G)] {
        let mut drive = Drive::on_flat(&jeep(&[])).launched(Vec3::Y * 30.0, speed);
        drive.run(0.1);
        let before = drive.chassis().velocity.y;
        drive.run(0.3);
        assert_near!((before - drive.chassis().velocity.y) / 0.3, gravity, percent = 0.5);
    }
}

#[test]
fn reverse_has_the_coasting_friction_and_coasting_never_has_less_than_driving() {
    let reversing = |friction: f32| {
        let document = jeep(&[&format!("{WHEELED}.axleFrictionMax={friction}"), &format!("{WHEELED}.enginePower=30")]);
        let mut drive = Drive::on_flat(&document).with_throttle(1.0).with(|controls| controls.lever = Lever::Reverse);
        drive.run(0.3);
        drive.acceleration(0.1)
    };
    assert_near!(reversing(50.0) - reversing(200.0), 4.0 * 150.0 / RADIUS / MOVING, percent = 2.0);
    let mut rolling = Drive::on_flat(&jeep(&[&format!("{WHEELED}.axleFrictionMax=0")])).at(20.0);
    assert_near!(rolling.acceleration(1.0), -4.0 * 50.0 / RADIUS / MOVING, percent = 1.0);
}

#[test]
fn the_torque_scale_multiplies_the_engines_speed_except_in_crysis() {
    let scaled = jeep(&["Parts[0].Parts[0].SubPartWheel.torqueScale=1.2"]);
    for (document, scale) in [(as_crysis(&scaled), 1.0), (scaled, 1.2)] {
        let mut drive = Drive::on_flat(&document).at(25.0).with_throttle(0.3);
        drive.run(1.0);
        assert_near!(
            drive.world.vehicle().rpm(),
            scale * forward_speed(&drive) / RADIUS * 5.0 * 30.0 / PI,
            percent = 0.5
        );
    }
}

#[test]
fn a_given_stiffness_counts_only_in_crysis() {
    let stiff = read(&JEEP.replace(r#"stiffness="0""#, r#"stiffness="50000""#));
    assert_near!(Drive::on_flat(&stiff).wheel(0).compression, 0.4 - 0.25, within = 0.001);
    assert_near!(Drive::on_flat(&as_crysis(&stiff)).wheel(0).compression, MASS * G / 4.0 / 50e3, within = 0.001);
}

#[test]
fn boosting_pushes_by_its_strength_thirty_degrees_down() {
    let pushed = |strength: f32| {
        let document = jeep(&[
            &format!("MovementParams.StdWheeled.Boost.strength={strength}"),
            &format!("{WHEELED}.enginePower=0"),
        ]);
        Drive::on_flat(&document).at(10.0).with_throttle(1.0).with(|controls| controls.boost = true).acceleration(1.0)
    };
    assert_near!(pushed(4.0) - pushed(0.0), 4.0 * 0.866 * MASS / MOVING, percent = 1.0);
}

#[test]
fn the_handbrakes_friction_replaces_the_grounds() {
    let all_lock =
        read(&JEEP.replace(r#"canBrake="0""#, r#"canBrake="1""#).replace(r#"maxFriction="1""#, r#"maxFriction="0.3""#));
    let drive = Drive::on_flat(&edited(all_lock, &[&format!("{WHEELED}.maxBrakingFriction=0.6")])).at(20.0);
    let distance = drive.with(|controls| controls.handbrake = 1.0).stop().0;
    assert_near!(distance, 400.0 / (2.0 * 0.6 * 0.8 * G), percent = 1.5);
}

#[test]
fn the_arcade_model_has_the_acceleration_and_speeds_that_it_is_given() {
    let mut drive = Drive::on_flat(&arcade()).with_throttle(1.0);
    assert_near!(drive.acceleration(2.0), 6.0 * PASSED_ON / (1.0 + ARCADE_RIMS), percent = 1.0);
    assert_near!(forward_speed(&drive.clone().settled()), 25.0, percent = 0.2);
    assert_near!(forward_speed(&drive.clone().with(|controls| controls.boost = true).settled()), 37.5, percent = 0.2);
    let backing = drive.clone().with(|controls| controls.lever = Lever::Reverse).settled();
    assert_near!(forward_speed(&backing), -7.0, percent = 0.2);
    drive = drive.with_throttle(0.0);
    let before = forward_speed(&drive);
    let measured = drive.acceleration(0.5);
    // Each wheel also loses a tenth of its spin in each of 60 frames.
    let lost = 6.0 * ARCADE_RIMS * before.midpoint(forward_speed(&drive));
    assert_near!(measured, -(1.5 * PASSED_ON + lost) / (1.0 + ARCADE_RIMS), percent = 1.0);
}

#[test]
fn the_opposite_pedal_and_the_handbrake_stop_an_arcade_car_at_the_handbrakes_deceleration() {
    let strong = edited(arcade(), &["MovementParams.ArcadeWheeled.Handling.HandBrake.decceleration=20"]);
    let rolling = Drive::on_flat(&strong).at(22.0);
    assert_near!(rolling.clone().with(|controls| controls.brake = 1.0).stop().0, 22.0 * 22.0 / 40.0, percent = 1.0);
    assert_near!(rolling.clone().with(|controls| controls.handbrake = 1.0).stop().0, 22.0 * 22.0 / 40.0, percent = 1.0);
    let mut reversed = rolling.clone().with_throttle(1.0).with(|controls| controls.lever = Lever::Reverse);
    assert_near!(reversed.acceleration(0.5), -20.0, percent = 1.0);
    // Under power it locks every wheel, and by default does not slow at all.
    let mut sliding = rolling.with_throttle(1.0).with(|controls| controls.handbrake = 1.0);
    assert_near!(sliding.acceleration(0.5), 0.0, within = 0.01);
    assert!(sliding.wheels().iter().all(|wheel| wheel.spin == 0.0));
}

#[test]
fn the_arcade_model_damps_pitching_and_in_the_air_rolling_and_rising() {
    let mut physics = crate::support::scene(Quat::IDENTITY, 1.0, []);
    physics.integration_parameters.dt = 1.0 / 240.0;
    for (axis, rate) in [(Vec3::X, 3.0f32), (Vec3::Z, 13.0)] {
        let mut vehicle =
            RunningVehicle::spawn(arcade().blueprint().clone(), &mut physics, (Vec3::Y + axis) * 100.0, Quat::IDENTITY);
        physics.bodies[vehicle.body()].set_angvel(axis, true);
        physics.bodies[vehicle.body()].set_linvel(Vec3::Y * 50.0, true);
        for _ in 0..24 {
            vehicle.step(&mut physics, Controls::default());
            physics.step();
        }
        let body = &physics.bodies[vehicle.body()];
        assert_near!(body.angvel().dot(axis).ln(), -0.1 * rate, percent = 3.0);
        assert_near!(body.linvel().y, (50.0 + G) * (-0.1f32).exp() - G, percent = 0.2);
    }
}

#[test]
fn a_ruined_engine_weakens_an_arcade_tank_and_not_an_arcade_car() {
    for (document, share) in [(arcade(), 1.0), (arcade_tank(), 0.6)] {
        let mut drive = Drive::on_flat(&edited(document, &["Components[1].hullAffection=0"]));
        drive.world.hit(&Hit::new("rocket", 400.0, drive.chassis().point(Vec3::new(0.0, 0.8, 1.4))));
        let expected = share * 6.0 * PASSED_ON / (1.0 + ARCADE_RIMS);
        assert_near!(drive.with_throttle(1.0).acceleration(1.0), expected, percent = 1.0);
    }
}

#[test]
fn the_arcade_body_has_its_damping() {
    let damped = moved_by(&format!(r#"<ArcadeWheeled>{HANDLING}<WheeledLegacy damping="0.5"/></ArcadeWheeled>"#));
    let drive = Drive::on_flat(&damped).with_throttle(1.0).settled().settled().settled();
    assert_near!(forward_speed(&drive), 6.0 * PASSED_ON / 0.5, percent = 1.0);
}

#[test]
fn arcade_cornering_is_limited_by_the_weaker_end_whatever_the_load() {
    for height in ["0.5", "1.2"] {
        let mut drive = Drive::on_flat(&edited(arcade(), &[&format!("Parts[1].position[2]={height}")])).at(20.0);
        // Coasting would brake the steered wheels, and so pull them outward.
        drive = drive.with_throttle(0.06);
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
fn an_arcade_tank_brakes_by_its_acceleration_and_without_a_spin_at_speed_steers_as_a_car() {
    let mut braking = Drive::on_flat(&arcade_tank()).at(20.0).with(|controls| controls.brake = 1.0);
    assert_near!(braking.acceleration(1.0), -6.0 * PASSED_ON / (1.0 + ARCADE_RIMS), percent = 1.0);
    let car = edited(arcade_tank(), &["MovementParams.Tank.TankHandling.additionalSteeringAtMaxSpeed=0"]);
    let drive = Drive::on_flat(&car).with(|controls| controls.steer = 1.0).settled();
    assert_near!(drive.yaw_rate(), 0.0, within = 1e-3);
    assert_near!(inner_angle(&drive), 30.0, percent = 0.1);
}

#[test]
fn the_crysis_tank_is_held_to_a_rate_of_turn_that_its_steering_limit_sets() {
    for limit in [1.0, 0.5] {
        let edits = ["steeringImpulseMin=500", "steeringImpulseRelaxMin=500", &format!("steerLimit={limit}")];
        let edits = edits.map(|edit| format!("MovementParams.Tank.{edit}"));
        let mut tank = edited(crysis_tank(), &[&format!("{TANK}.enginePower=10")]);
        tank.assign(&edits).unwrap();
        let mut drive = Drive::on_flat(&tank).with_throttle(0.0).with(|controls| controls.steer = 1.0);
        drive.run(1.0);
        assert_near!(drive.yaw_rate(), 0.8 * limit * 0.3 * PI, percent = 3.0);
    }
}

#[test]
fn the_crysis_tanks_top_speed_is_that_of_its_last_allowed_gear_whatever_its_max_speed() {
    for (gears, ratio) in [(0, 5.0), (2, 8.0)] {
        let edits = [format!("maxGear={gears}"), "maxSpeed=16".to_owned(), "axleFriction=0".to_owned()];
        let mut tank = crysis_tank();
        tank.assign(&edits.map(|edit| format!("{TANK}.{edit}"))).unwrap();
        let mut drive = Drive::on_flat(&tank).with_throttle(1.0);
        drive.run(60.0);
        assert_near!(forward_speed(&drive), RADIUS * 6000.0 * PI / 30.0 / ratio, percent = 1.0);
    }
}

#[test]
fn a_crysis_boat_is_not_damped_while_it_steers() {
    let turned = |document: &Document| {
        let mut drive = afloat(document).with_throttle(1.0).settled().with(|controls| controls.steer = 1.0);
        drive.run(1.0);
        drive.yaw_rate()
    };
    assert_near!(turned(&craft(BOAT)), 0.6 / 2.0 * (1.0 - (-2f32).exp()), percent = 3.0);
    assert_near!(turned(&as_crysis(&craft(BOAT))), 0.6, percent = 3.0);
}

#[test]
fn a_boats_thrust_is_tipped_down_and_it_coasts_by_its_freefall_damping() {
    let level = afloat(&craft(BOAT)).with_throttle(1.0).settled();
    let mut tipped =
        afloat(&edited(craft(BOAT), &["MovementParams.StdBoat.pushTilt=30", "MovementParams.StdBoat.velMax=999"]));
    tipped = tipped.with_throttle(1.0).settled();
    // A third of a metre of draught carries its weight.
    assert_near!(level.chassis().centre().y - tipped.chassis().centre().y, 3.0 * 0.5 / G / 3.0, within = 0.01);
    let damped = read(&craft(BOAT).text().replace(r#"dampingFreefall="0""#, ""));
    assert_near!(forward_speed(&afloat(&damped).at(10.0).settled()), 10.0 * (-0.1f32 * 5.0).exp(), percent = 1.0);
}

#[test]
fn a_movement_that_is_not_simulated_says_so_and_does_not_drive() {
    let walker = moved_by("<Warrior/>");
    assert!(walker.problems().iter().any(|problem| problem.message.contains("`Warrior` is not simulated")));
    assert_near!(forward_speed(&Drive::on_flat(&walker).with_throttle(1.0).settled()), 0.0, within = 1e-3);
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
    // The input is limited to maxYawRate.
    let turning = drive.clone().with(|controls| controls.steer = 1.0).settled();
    assert_near!(turning.yaw_rate(), 2.0 * 5.0 / 20.0, percent = 1.0);
    let mut cruising = drive.clone().with_throttle(1.0);
    cruising.run(30.0);
    assert_near!(cruising.chassis().speed(), G * 10f32.to_radians().tan() / 0.25, percent = 1.0);
    let climbing = drive.with(|controls| controls.rise = 1.0).settled().settled();
    assert_near!(climbing.chassis().velocity.y, 1.5 * G / 1.125, percent = 1.0);
}

#[test]
fn the_vtol_pushes_by_its_power_and_takes_the_players_tweaks() {
    let mut drive = aloft(&craft(VTOL));
    let cruising = drive.clone().with_throttle(1.0).settled().settled().settled();
    assert_near!(cruising.chassis().speed(), 2.0 * 10.0 * 0.5 / 0.5, percent = 1.0);
    drive.controls.rise = 1.0;
    drive.run(4.0);
    let lift = (2.0 * 1.25 - 1.0) * G;
    assert_near!(drive.chassis().velocity.y, lift / 0.25 * (1.0 - (-1f32).exp()), percent = 1.0);
}

#[test]
fn the_arcade_helicopter_takes_up_its_climb_and_turn_and_flies_by_its_lean_against_its_damping() {
    let drive = Drive::on_flat(&craft(ARCADE_HELICOPTER)).with(|controls| controls.rise = 1.0).settled();
    assert_near!(drive.chassis().velocity.y, 8.0, percent = 1.0);
    assert_near!(drive.with(|controls| controls.steer = 1.0).settled().yaw_rate(), 0.7, percent = 1.0);
    let speed = aloft(&craft(ARCADE_HELICOPTER)).with_throttle(1.0).settled().settled().chassis().speed();
    let drag = 0.5 * (0.1 + 0.9 * speed * speed / (speed * speed + 25.0)) * speed;
    assert_near!(20.0 * (1.0 - 0.9 * (speed / 30.0).powi(4)), drag, percent = 0.5);
}
