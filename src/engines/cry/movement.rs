//! The wheeled and tracked movements.

use std::f32::consts::FRAC_PI_4;

use glam::Vec3;

use super::{
    Translator,
    cursor::Cursor,
    outline::Build,
    settings::{AirDamp, Arcade, Drive, Engine, Geared, Power, Pull, Steer, TrackSteer},
    wheels::{PASSED_ON, legacy, usual_speed},
};
use crate::model::{
    Axle, Component, Curve, Drivetrain, Mass, Steering, Vehicle,
    component::{Boost, Lean, Tracks},
    doubts::{Gears, gear_order},
    units::{KMH, STANDARD_GRAVITY},
};

/// What the geared movements do in the air, before their own `AirDamp`.
const GEARED_AIR: AirDamp = AirDamp {
    angle: Vec3::ZERO,
    rate: Vec3::ZERO,
    gravity: 1.4,
    min_speed: 5.0,
    free_angle_deg: 20.0,
    free_rate_deg_s: 10.0,
};
pub(super) const HOVERING_AIR: AirDamp =
    AirDamp { gravity: 1.8, free_angle_deg: 10.0, free_rate_deg_s: 5.0, ..GEARED_AIR };
/// What boosting multiplies the arcade model's acceleration and top speed by, unless it says otherwise.
const ARCADE_BOOST: f32 = 1.5;
/// What it adds besides, in m/s².
const ARCADE_BOOST_PUSH: f32 = 10.0;
/// A coasting arcade wheel loses a tenth of its spin in each frame, taken here at 60 a second.
const SPIN_LOSS: f32 = 6.0;
/// A ramp that the game skips at a rate of 0 is given this one, in 1/s.
const AT_ONCE: f32 = 1000.0;

/// A movement's tweaks with a person driving, and with that person boosting.
#[derive(Default)]
pub(super) struct Tweaks<'a> {
    pub driving: Vec<Cursor<'a>>,
    pub boosting: Vec<Cursor<'a>>,
}

impl<'a> Tweaks<'a> {
    pub fn of(movement: Cursor<'a>) -> Self {
        let named = |name: &'static str| {
            let groups = movement.items("TweakGroups").filter(move |group| group.says("name", name));
            let tweaks = groups.flat_map(|group| group.items("Tweaks")).take(256);
            // The game drops a tweak that would replace the engine's power.
            tweaks.filter(|tweak| tweak.get("op").value == 1 || tweak.get("name").value != "enginePower")
        };
        Self { driving: named("player").collect(), boosting: named("player").chain(named("player_boost")).collect() }
    }
}

/// Gives the vehicle a charge to boost with, if it has none yet.
pub(super) fn add_boost(vehicle: &mut Vehicle, movement: Cursor) {
    if !vehicle.components.iter().any(|component| matches!(component, Component::Boost(_))) {
        let [duration, recharge_time] = ["endurance", "regeneration"].map(|key| movement.get("Boost").number(key));
        vehicle.components.push(Component::Boost(Boost {
            engine_scale: 1.0,
            duration,
            recharge_time,
            ..Boost::default()
        }));
    }
}

pub(super) fn air_damp(movement: Cursor, usual: AirDamp) -> AirDamp {
    let read = |key| movement.get("AirDamp").extents(key).max(Vec3::ZERO);
    let angle = read("dampAngle");
    AirDamp { angle, rate: if angle == Vec3::ZERO { Vec3::ZERO } else { read("dampAngVel") }, ..usual }
}

impl Translator<'_, '_> {
    pub fn add_running_gear(&self, vehicle: &mut Vehicle, mass: &Mass) {
        let kind = &self.outline.movement;
        let Some(written) = kind.wheeled else {
            // An aircraft's undercarriage only rolls.
            self.add_wheels(vehicle, self.outline.root.get(""), mass);
            vehicle.brakes.torque = 0.3 * mass.total * STANDARD_GRAVITY;
            return;
        };
        let tweaks = if kind.arcade { Tweaks::default() } else { Tweaks::of(written) };
        let movement = written.tweaked(&tweaks.driving);
        let boosting = written.tweaked(&tweaks.boosting);
        self.add_wheels(vehicle, movement, mass);
        if vehicle.axles.is_empty() {
            return written.warn("no part is a `SubPartWheel`, so this movement has nothing to drive");
        } else if vehicle.axles.iter().all(|axle| axle.drive == 0.0) {
            written.warn("no wheel has `driving` set, so the vehicle will not move");
        }
        let radius = vehicle.tyres.iter().map(|tyre| tyre.radius).sum::<f32>() / vehicle.tyres.len() as f32;
        let (power, boosts, speed_difference) = if kind.arcade {
            let model = arcade(movement, mass.total, radius);
            let difference = |spin: f32| 2.0 * spin.abs() * radius;
            let top = (model.pull.top_speed * KMH).clamp(1.0, 2000.0);
            let curve = Curve::new([(0.0, difference(model.track_spin)), (top, difference(model.track_spin_at_speed))]);
            (Power::Arcade { model }, true, curve)
        } else {
            let revs_scale = vehicle.axles.iter().map(|axle| axle.drive).fold(0.01, f32::max);
            let model = Geared { revs_scale, ..geared(movement, boosting, kind.tracked, radius) };
            let boosts = model.boosted != model.engine || model.boost_push > 0.0;
            (Power::Geared { model }, boosts, Curve::new([(0.0, 0.0)]))
        };
        let damping = legacy(movement).number("damping").max(0.0);
        vehicle.body.linear_damping = damping;
        vehicle.body.angular_damping = damping;
        let steer;
        (vehicle.steering, steer) = match (kind.arcade, kind.tracked) {
            (false, true) => track_steering(movement),
            (arcade, _) => steering(movement, arcade, inner_offset(vehicle)),
        };
        let air = if kind.arcade { AirDamp::default() } else { air_damp(movement, GEARED_AIR) };
        vehicle.drivetrain = Drivetrain::Cry { law: Drive { power, steer, air } };
        if boosts {
            add_boost(vehicle, movement);
        }
        if kind.tracked {
            // The drive steers the tracks. This draws them, and says which wheels they join.
            vehicle.components.push(Component::Tracks(Tracks {
                speed_difference,
                steering_force: 0.0,
                ..Tracks::default()
            }));
        } else if self.outline.build == Build::Bike {
            vehicle
                .components
                .push(Component::Lean(Lean { max_torque: 3.0 * mass.total * STANDARD_GRAVITY, ..Lean::default() }));
        }
    }
}

/// Half the steered wheels' track, over the distance from the furthest of them to the line that it turns about.
fn inner_offset(vehicle: &Vehicle) -> f32 {
    let by_steer = |a: &&Axle, b: &&Axle| a.steer.total_cmp(&b.steer);
    let (Some(front), Some(rear)) = (vehicle.axles.iter().max_by(by_steer), vehicle.axles.iter().min_by(by_steer))
    else {
        return 0.0;
    };
    let steered = vehicle.axles.iter().filter(|axle| axle.steer != 0.0);
    let half_track = steered.map(|axle| axle.position.x.abs()).fold(0.0, f32::max);
    half_track * (front.steer - rear.steer) / (front.position.z - rear.position.z).max(0.1)
}

/// The file's angles are the inner wheel's, and the lock of Skidpad's steering is that of the centre line.
fn steering(movement: Cursor, arcade: bool, inner_offset: f32) -> (Steering, Steer) {
    /// The lock is bent by the stop and by the change of wheel, so its curve has this many pieces.
    const PIECES: u8 = 8;
    let steer = Steer {
        rate_deg_s: movement.number("steerSpeedMin"),
        rate_at_speed_deg_s: movement.number("steerSpeed"),
        scale: movement.number("steerSpeedScaleMin"),
        scale_at_speed: movement.number("steerSpeedScale"),
        blend_speed: movement.number("vMaxSteerMax").clamp(0.01, 500.0),
        centring_deg_s: movement.number("steerRelaxation"),
        throttle_cut: if arcade { 0.0 } else { movement.number("pedalLimitMax") },
        inner_offset,
    };
    let stop = if arcade { FRAC_PI_4 } else { movement.get("Wheeled").number("maxSteer").clamp(0.0, 1.5) };
    let at_rest = movement.number("v0SteerMax");
    let loss = movement.number("kvSteerMax");
    let lock = |share: f32| steer.middle((at_rest - loss * share).to_radians().clamp(0.0, stop));
    let most = lock(0.0).max(lock(1.0));
    let shares = (0..=PIECES).map(|piece| f32::from(piece) / f32::from(PIECES));
    let points = shares.map(|share| (share * steer.blend_speed * KMH, lock(share) / most.max(1e-6)));
    let lock_at_speed = Curve::new(points.collect::<Vec<_>>());
    (Steering { max_angle_deg: most.to_degrees(), lock_at_speed, rate_deg_s: 0.0, ..Steering::default() }, steer)
}

fn ramp(movement: Cursor, key: &str) -> f32 {
    Some(movement.number(key)).filter(|&rate| rate > 0.0).unwrap_or(AT_ONCE)
}

/// The Crysis tank's steering is a plain ramp of the input, of which 1 is 45°.
fn track_steering(movement: Cursor) -> (Steering, Steer) {
    let stop = movement.get("Wheeled").number("maxSteer").to_degrees();
    let max_angle_deg = (45.0 * movement.number("steerLimit")).min(stop).clamp(0.0, 45.0);
    let rate = 45.0 * ramp(movement, "steerSpeed");
    (
        Steering { max_angle_deg, lock_at_speed: Curve::new([(0.0, 1.0)]), rate_deg_s: 0.0, ..Steering::default() },
        Steer {
            rate_deg_s: rate,
            rate_at_speed_deg_s: rate,
            scale_at_speed: 1.0,
            centring_deg_s: 45.0 * ramp(movement, "steerSpeedRelax"),
            ..Steer::default()
        },
    )
}

fn track_steer(tank: Cursor) -> TrackSteer {
    let neutral_turn = tank.get("Wheeled").number("steerTrackNeutralTurn").to_degrees();
    if neutral_turn <= 0.0 {
        tank.get("Wheeled").warn("without a `steerTrackNeutralTurn` the game does not steer the tracks. 45° stands in");
    }
    TrackSteer {
        neutral_turn_deg: if neutral_turn > 0.0 { neutral_turn.max(0.01) } else { 45.0 },
        pedal_rate: ramp(tank, "pedalSpeed"),
        spot_share: 0.8,
        side_friction: tank.number("latFricMinSteer").max(1e-4),
        turn_help: tank.number("steeringImpulseMin"),
        turn_help_at_speed: tank.number("steeringImpulseMax"),
        turn_check: tank.number("steeringImpulseRelaxMin"),
        turn_check_at_speed: tank.number("steeringImpulseRelaxMax"),
    }
}

fn geared(movement: Cursor, boosting: Cursor, tracked: bool, radius: f32) -> Geared {
    let wheeled = movement.get("Wheeled");
    let engine = |at: Cursor| Engine {
        power_kw: at.number("enginePower"),
        max_rpm: at.number("engineMaxRPM"),
        axle_friction: at.number("axleFriction"),
    };
    let all: Vec<Cursor> = wheeled.values("gearRatios").collect();
    let usual = Geared::default();
    let most = Some(wheeled.number("maxGear") as usize).filter(|&most| most > 0).unwrap_or(64).min(64);
    let forward: Vec<f32> = all.iter().skip(2).take(most).map(|ratio| ratio.as_number().abs()).collect();
    if forward.is_empty() {
        wheeled.warn("`gearRatios` needs reverse, neutral and at least one forward gear, so usual ones stand in");
    }
    if let Some(doubt) = gear_order(&forward, Gears::Falling) {
        wheeled.get("gearRatios").warn(doubt);
    }
    Geared {
        engine: engine(wheeled),
        boosted: engine(boosting.get("Wheeled")),
        ratios: if forward.is_empty() { usual.ratios } else { forward },
        reverse_ratio: all.first().map_or(usual.reverse_ratio, |ratio| ratio.as_number().abs()),
        idle_rpm: wheeled.number("engineIdleRPM"),
        min_rpm: wheeled.number("engineMinRPM"),
        shift_up_rpm: wheeled.number("engineShiftUpRPM"),
        shift_down_rpm: wheeled.number("engineShiftDownRPM"),
        // The game changes direction once it has shifted down into neutral.
        direction_rpm: wheeled.number("engineShiftDownRPM"),
        clutch_rate: wheeled.number("clutchSpeed"),
        coasting_friction: wheeled.number("axleFrictionMax").max(wheeled.number("axleFriction")),
        brake_drag: wheeled.number("brakeImpulse"),
        revs_scale: 1.0,
        boost_push: movement.get("Boost").number("strength"),
        usual_speed: usual_speed(movement, radius),
        tracks: if tracked { track_steer(movement) } else { usual.tracks },
    }
}

fn arcade(movement: Cursor, mass: f32, radius: f32) -> Arcade {
    let handling = movement.get("Handling");
    let usual = Arcade::default();
    let [power, spin, handbrake, correction] =
        ["Power", "WheelSpin", "HandBrake", "Correction"].map(|key| handling.get(key));
    let boosted = |key, plain| {
        Some(power.number(key)).filter(|&given| given > 0.0).unwrap_or_else(|| ARCADE_BOOST * power.number(plain))
    };
    let stabilisation = handling.get("Stabilisation");
    let gears = movement.get("FakeGears").values("Ratios").take(7).map(|end| end.as_number().max(0.01));
    let gauge = |key, otherwise| Some(legacy(movement).number(key)).filter(|&rpm| rpm >= 1.0).unwrap_or(otherwise);
    Arcade {
        pull: Pull { acceleration: PASSED_ON * power.number("acceleration"), top_speed: power.number("topSpeed") },
        boosted: Pull {
            acceleration: PASSED_ON * boosted("boostAcceleration", "acceleration"),
            top_speed: boosted("boostTopSpeed", "topSpeed"),
        },
        reverse_speed: power.number("reverseSpeed"),
        launch_scale: spin.number("accelMultiplier1"),
        top_scale: spin.number("accelMultiplier2"),
        coasting: PASSED_ON * power.number("decceleration"),
        spin_loss: SPIN_LOSS,
        boost_push: ARCADE_BOOST_PUSH,
        handbrake: handbrake.number("decceleration"),
        handbrake_under_power: handbrake.number("deccelerationPowerLock"),
        steering_cut: handling.get("SpeedReduction").number("reductionAmount"),
        force_height: handling.get("Friction").number("offset"),
        inertia_radius: handling.get("Inertia").number("radius"),
        yaw_correction: correction.number("angSpring"),
        side_correction: correction.number("lateralSpring"),
        handbrake_yaw_scale: handbrake.number("angCorrectionScale"),
        handbrake_side_scale: handbrake.number("latCorrectionScale"),
        tilt_damping: stabilisation.number("angDamping"),
        roll_damping: stabilisation.number("rollDamping"),
        rise_damping: stabilisation.number("upDamping"),
        track_spin: movement.get("TankHandling").number("additionalSteeringStationary"),
        track_spin_at_speed: movement.get("TankHandling").number("additionalSteeringAtMaxSpeed"),
        shown_gears: Some(gears.collect::<Vec<_>>()).filter(|gears| !gears.is_empty()).unwrap_or(usual.shown_gears),
        idle_rpm: gauge("engineIdleRPM", usual.idle_rpm),
        max_rpm: gauge("engineMaxRPM", usual.max_rpm),
        shown_mass: mass,
        shown_radius: radius,
    }
}
