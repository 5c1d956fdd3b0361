//! Help that no real car gives.

use glam::Vec3;

use super::{Chassis, Controls, Wheel, tyre};
use crate::model::Blueprint;

/// Slower than this, in m/s, a slide is only a manoeuvre.
const MIN_SPEED: f32 = 3.0;
/// The slide of ordinary cornering, in radians, which the assists leave alone.
const ORDINARY_SLIDE: f32 = 0.06;
/// Steering that would give this much, in g, asks for the whole drift.
const FIRM_TURN: f32 = 0.6;
/// The turning that the drift and air assists can give at full strength, in rad/s².
const AUTHORITY: f32 = 10.0;

/// What to add to the steering angle, in radians to the right.
pub(super) fn countersteer(blueprint: &Blueprint, chassis: &Chassis) -> f32 {
    let strength = blueprint.vehicle().assists.countersteer;
    if strength == 0.0 || chassis.forward_speed() < MIN_SPEED {
        return 0.0;
    }
    // Measured at the unsteered axle, which in a tight slow turn does not slide although the middle seems to.
    let (rear, front) = blueprint.axle_span();
    let velocity = chassis.velocity_at(chassis.arm(chassis.local_centre.with_z(blueprint.pivot.clamp(rear, front))));
    let slide = velocity.dot(chassis.left()).atan2(velocity.dot(chassis.forward()));
    -strength * (slide - slide.clamp(-ORDINARY_SLIDE, ORDINARY_SLIDE))
}

/// `acceleration` is the last step's, and `steer` the steering's angle.
pub(super) fn apply(
    blueprint: &Blueprint,
    chassis: &mut Chassis,
    airborne: bool,
    controls: Controls,
    steer: f32,
    acceleration: Vec3,
    dt: f32,
) {
    let vehicle = blueprint.vehicle();
    let up = chassis.up();
    let assists = &vehicle.assists;
    if airborne {
        chassis.velocity.y -= assists.extra_gravity * vehicle.gravity * dt;
        let wanted = 4.0 * up.cross(Vec3::Y) - 1.5 * controls.steer * Vec3::Y;
        chassis.angular_velocity +=
            (wanted - chassis.angular_velocity).clamp_length_max(assists.air_control * AUTHORITY * dt);
        return;
    }
    if assists.yaw_damping == 0.0 && assists.drift_hold == 0.0 {
        return;
    }
    // Rates of turn are to the right here, as the steering is.
    let response = chassis.inverse_inertia * up;
    let before = -chassis.angular_velocity.dot(up);
    let asked = chassis.forward_speed() * steer * blueprint.curvature_per_steer();
    let excess = before - before.clamp(asked.min(0.0), asked.max(0.0));
    let mut rate = before - excess * (assists.yaw_damping * dt).min(1.0);

    let slide = chassis.slide();
    let sliding = (slide.abs() / ORDINARY_SLIDE - 1.0).clamp(0.0, 1.0);
    if sliding > 0.0 && chassis.speed() > MIN_SPEED && slide.abs() < 2.0 {
        // Keys may be limited to a part of the lock, so it is the turn that they ask for which counts.
        let lock = vehicle.steering.lock(chassis.speed());
        let pull = lock * blueprint.curvature_per_steer().abs() * chassis.speed().powi(2) / vehicle.gravity.max(1.0);
        let into_turn = (controls.steer * slide.signum() * (pull / FIRM_TURN).max(1.0)).clamp(0.0, 1.0);
        let target =
            assists.drift_angle_deg.to_radians().copysign(slide) * into_turn * (2.0 * controls.throttle).min(1.0);
        let path_rate = acceleration.cross(chassis.velocity).dot(up) / chassis.velocity.length_squared();
        let reach = assists.drift_hold * sliding * AUTHORITY * dt;
        let held = (path_rate + 5.0 * (target - slide)).clamp(rate - reach, rate + reach);
        // Without throttle there is no power to turn the car with, only friction to slow its turning.
        rate = if controls.throttle > 0.0 { held } else { held.clamp(rate.min(0.0), rate.max(0.0)) };
    }
    chassis.angular_velocity -= response * ((rate - before) / response.dot(up));
}

/// Gives back some of the speed that the tyres' sideways grip took in this step.
pub(super) fn keep_speed(blueprint: &Blueprint, chassis: &mut Chassis, wheels: &[Wheel], controls: Controls) {
    let share = blueprint.vehicle().assists.keep_speed * controls.throttle;
    if share > 0.0 && chassis.speed() > MIN_SPEED {
        let along = chassis.velocity.normalize();
        chassis.velocity -= along * (share * tyre::sideways_impulse(wheels).dot(along).min(0.0) * chassis.inverse_mass);
    }
}
