//! The wheeled and tracked movements.

use glam::Vec3;

use super::{
    Translator,
    cursor::Cursor,
    outline::Build,
    settings::{AirDamp, Arcade, Drive, Engine, Geared, Power, Pull, Steer, TrackSteer},
    wheels::legacy,
};
use crate::model::{
    Component, Curve, Drivetrain, Mass, Steering, Vehicle,
    component::{Boost, Lean, Tracks},
    doubts::{Gears, gear_order},
    units::{KMH, STANDARD_GRAVITY},
};

/// What StdWheeled multiplies gravity by in the air.
const AIR_GRAVITY: f32 = 1.4;
/// What boosting multiplies the arcade model's acceleration and top speed by, unless it says otherwise.
const ARCADE_BOOST: f32 = 1.5;

/// A movement's tweaks with a person driving, and with that person boosting.
pub(super) struct Tweaks<'a> {
    pub driving: Vec<Cursor<'a>>,
    pub boosting: Vec<Cursor<'a>>,
}

impl<'a> Tweaks<'a> {
    pub fn of(movement: Cursor<'a>) -> Self {
        let named = |name: &'static str| {
            let groups = movement.items("TweakGroups").filter(move |group| group.says("name", name));
            groups.flat_map(|group| group.items("Tweaks")).take(256)
        };
        Self { driving: named("player").collect(), boosting: named("player").chain(named("player_boost")).collect() }
    }
}

/// Gives the vehicle a charge to boost with, if it has none yet.
pub(super) fn add_boost(vehicle: &mut Vehicle, movement: Cursor) {
    if !vehicle.components.iter().any(|component| matches!(component, Component::Boost(_))) {
        let given = movement.get("Boost");
        let usual = 7.5;
        let [duration, recharge_time] =
            ["endurance", "regeneration"].map(|key| if given.exists() { given.number(key) } else { usual });
        vehicle.components.push(Component::Boost(Boost {
            engine_scale: 1.0,
            duration,
            recharge_time,
            ..Boost::default()
        }));
    }
}

pub(super) fn air_damp(movement: Cursor, gravity: f32) -> AirDamp {
    let [angle, rate] = ["dampAngle", "dampAngVel"].map(|key| movement.get("AirDamp").extents(key).max(Vec3::ZERO));
    AirDamp { angle, rate, gravity }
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
        let tweaks = Tweaks::of(written);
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
            let model = arcade(movement, boosting, mass.total, radius);
            let difference = |spin: f32| 2.0 * spin.abs() * radius;
            let top = (model.pull.top_speed * KMH).clamp(1.0, 2000.0);
            let curve = Curve::new([(0.0, difference(model.track_spin)), (top, difference(model.track_spin_at_speed))]);
            (Power::Arcade { model }, true, curve)
        } else {
            let model = geared(movement.get("Wheeled"), boosting.get("Wheeled"), kind.tracked.then_some(movement));
            vehicle.body.linear_damping += movement.get("Wheeled").number("damping").max(0.0);
            let boosts = model.boosted != model.engine;
            (Power::Geared { model }, boosts, Curve::new([(0.0, 0.0)]))
        };
        let steer;
        (vehicle.steering, steer) =
            if kind.tracked && !kind.arcade { track_steering(movement) } else { steering(movement) };
        let air = air_damp(movement, if kind.arcade { 1.0 } else { AIR_GRAVITY });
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

fn steering(movement: Cursor) -> (Steering, Steer) {
    let at_rest = movement.number("v0SteerMax");
    let blend_speed = movement.number("vMaxSteerMax").max(0.01);
    let locks = [at_rest, at_rest - movement.number("kvSteerMax")].map(|lock| lock.clamp(0.0, 90.0));
    let max_angle_deg = locks[0].max(locks[1]);
    let shares = locks.map(|lock| lock / max_angle_deg.max(1e-6));
    let lock_at_speed = Curve::new([(0.0, shares[0]), ((blend_speed * KMH).min(2000.0), shares[1])]);
    let steer = Steer {
        rate_deg_s: movement.number("steerSpeedMin"),
        rate_at_speed_deg_s: movement.number("steerSpeed"),
        scale: movement.number("steerSpeedScaleMin"),
        scale_at_speed: movement.number("steerSpeedScale"),
        blend_speed,
        centring_deg_s: movement.number("steerRelaxation"),
        throttle_cut: movement.number("pedalLimitMax"),
    };
    (Steering { max_angle_deg, lock_at_speed, rate_deg_s: 0.0, ..Steering::default() }, steer)
}

/// The Crysis tank's steering is a plain ramp of the input.
fn track_steering(movement: Cursor) -> (Steering, Steer) {
    let max_angle_deg = movement.get("Wheeled").number("maxSteer").to_degrees().clamp(0.0, 90.0);
    let rate = movement.number("steerSpeed") * max_angle_deg;
    (
        Steering { max_angle_deg, lock_at_speed: Curve::new([(0.0, 1.0)]), rate_deg_s: 0.0, ..Steering::default() },
        Steer {
            rate_deg_s: rate,
            rate_at_speed_deg_s: rate,
            scale_at_speed: 1.0,
            centring_deg_s: rate,
            ..Steer::default()
        },
    )
}

fn geared(wheeled: Cursor, boosting: Cursor, tank: Option<Cursor>) -> Geared {
    let engine = |at: Cursor| Engine {
        power_kw: at.number("enginePower"),
        max_rpm: at.number("engineMaxRPM"),
        axle_friction: at.number("axleFriction"),
    };
    let (all, usual): (Vec<Cursor>, _) = (wheeled.values("gearRatios").collect(), Geared::default());
    let most = wheeled.number("maxGear").clamp(1.0, 64.0) as usize;
    let forward: Vec<f32> = all.iter().skip(2).take(most).map(|ratio| ratio.as_number().abs()).collect();
    if forward.is_empty() {
        wheeled.warn("`gearRatios` needs reverse, neutral and at least one forward gear, so usual ones stand in");
    }
    if let Some(doubt) = gear_order(&forward, Gears::Falling) {
        wheeled.get("gearRatios").warn(doubt);
    }
    let tracks = tank.map(|tank| TrackSteer {
        neutral_turn_deg: wheeled.number("steerTrackNeutralTurn").to_degrees().max(0.01),
        pedal_rate: tank.number("pedalSpeed"),
    });
    Geared {
        engine: engine(wheeled),
        boosted: engine(boosting),
        ratios: if forward.is_empty() { usual.ratios } else { forward },
        reverse_ratio: all.first().map_or(usual.reverse_ratio, |ratio| ratio.as_number().abs()),
        idle_rpm: wheeled.number("engineIdleRPM"),
        min_rpm: wheeled.number("engineMinRPM"),
        shift_up_rpm: wheeled.number("engineShiftUpRPM"),
        shift_down_rpm: wheeled.number("engineShiftDownRPM"),
        direction_rpm: wheeled.number("gearDirSwitchRPM"),
        clutch_rate: wheeled.number("clutchSpeed"),
        coasting_friction: wheeled.number("axleFrictionMax"),
        brake_drag: wheeled.number("brakeImpulse"),
        tracks: tracks.unwrap_or_default(),
    }
}

fn arcade(movement: Cursor, boosting: Cursor, mass: f32, radius: f32) -> Arcade {
    let handling = movement.get("Handling");
    let usual = Arcade::default();
    let [power, spin, handbrake, correction] =
        ["Power", "WheelSpin", "HandBrake", "Correction"].map(|key| handling.get(key));
    let boosted = |key, plain| {
        let power = boosting.get("Handling").get("Power");
        Some(power.number(key)).filter(|&given| given > 0.0).unwrap_or_else(|| ARCADE_BOOST * power.number(plain))
    };
    let gears = movement.get("FakeGears").values("Ratios").take(64).map(|end| end.as_number().max(0.01));
    let gauge = |key, otherwise| Some(legacy(movement).number(key)).filter(|&rpm| rpm >= 1.0).unwrap_or(otherwise);
    Arcade {
        pull: Pull { acceleration: power.number("acceleration"), top_speed: power.number("topSpeed") },
        boosted: Pull {
            acceleration: boosted("boostAcceleration", "acceleration"),
            top_speed: boosted("boostTopSpeed", "topSpeed"),
        },
        reverse_speed: power.number("reverseSpeed"),
        launch_scale: spin.number("accelMultiplier1"),
        top_scale: spin.number("accelMultiplier2"),
        coasting: power.number("decceleration"),
        handbrake: handbrake.number("decceleration"),
        handbrake_under_power: handbrake.number("deccelerationPowerLock"),
        steering_cut: handling.get("SpeedReduction").number("reductionAmount"),
        force_height: handling.get("Friction").number("offset"),
        inertia_radius: handling.get("Inertia").number("radius"),
        yaw_correction: correction.number("angSpring"),
        side_correction: correction.number("lateralSpring"),
        handbrake_yaw_scale: handbrake.number("angCorrectionScale"),
        handbrake_side_scale: handbrake.number("latCorrectionScale"),
        track_spin: movement.get("TankHandling").number("additionalSteeringStationary"),
        track_spin_at_speed: movement.get("TankHandling").number("additionalSteeringAtMaxSpeed"),
        shown_gears: Some(gears.collect::<Vec<_>>()).filter(|gears| !gears.is_empty()).unwrap_or(usual.shown_gears),
        idle_rpm: gauge("engineIdleRPM", usual.idle_rpm),
        max_rpm: gauge("engineMaxRPM", usual.max_rpm),
        shown_mass: mass,
        shown_radius: radius,
    }
}
