//! Staying upright: limiters of roll and pitch, and the rider of a two-wheeler.

use glam::Vec3;

use super::{ComponentState, Goal, Step};
use crate::model::component::{AntiPitch, AntiRoll, Lean};

/// Beyond its end a limiter means to take back the excess in this long, in s.
const RETURN_TIME: f32 = 0.1;
/// How long a rider takes to notice that the turn is not what the steering promised, in s.
const TRIM_TIME: f32 = 0.4;

pub(super) fn anti_roll(limiter: &AntiRoll, state: &mut ComponentState, step: &mut Step) {
    let AntiRoll { start_deg, end_deg, strength, return_rate_deg_s, needs_ground, .. } = *limiter;
    let angle = step.chassis.left().y.atan2(step.chassis.up().y);
    limit(
        [start_deg, end_deg, strength, return_rate_deg_s],
        needs_ground,
        (step.chassis.forward(), angle),
        state,
        step,
    );
}

pub(super) fn anti_pitch(limiter: &AntiPitch, state: &mut ComponentState, step: &mut Step) {
    let AntiPitch { start_deg, end_deg, strength, return_rate_deg_s, needs_ground, .. } = *limiter;
    let about = (-step.chassis.level_axes().1, step.chassis.pitch());
    limit([start_deg, end_deg, strength, return_rate_deg_s], needs_ground, about, state, step);
}

/// A damper about `axis` that grows with the `angle` turned about it. Its level is the share of its strength in use.
fn limit(settings: [f32; 4], needs_ground: bool, (axis, angle): (Vec3, f32), state: &mut ComponentState, step: &Step) {
    let [start, end, strength, fastest] = settings;
    let size = angle.abs().to_degrees();
    let acts = step.situation.power > 0.0 && (step.situation.landed || !needs_ground);
    state.level = f32::from(acts) * ((size - start) / (end - start).max(1e-3)).clamp(0.0, 1.0);
    if state.level * strength > 0.0 {
        let (row, goal) = &mut state.rows[0];
        row.aim_about(step.chassis, axis);
        let target = ((size - end).max(0.0) / RETURN_TIME).min(fastest).to_radians().copysign(-angle);
        let softness = row.response / (state.level * strength * step.dt);
        *goal = Goal { target, softness, limits: (-f32::MAX, f32::MAX), friction: 0.0 };
    }
}

/// Lateral acceleration to the right for each radian of steering. Leaning tips the steering's axis, and sharpens it.
fn pull_per_steer(step: &Step) -> f32 {
    step.chassis.forward_speed().powi(2) * step.blueprint.curvature_per_steer() / step.chassis.up().y.max(0.3)
}

pub(super) fn limit_steering(lean: &Lean, step: &mut Step) {
    let most = step.gravity() * lean.max_lean_deg.to_radians().tan() / pull_per_steer(step).abs().max(1e-6);
    step.controls.steer *=
        (most.atan() / step.blueprint.vehicle().steering.lock(step.chassis.speed()).max(1e-6)).min(1.0);
}

/// Its level is the lean that it is after, as a share of the most.
pub(super) fn lean(lean: &Lean, state: &mut ComponentState, step: &mut Step) {
    let chassis = &*step.chassis;
    let most = lean.max_lean_deg.to_radians();
    // The steering tells the turn at once, and the rate of turn then tells it truly.
    let promised = pull_per_steer(step) * step.steering.tan();
    let felt = -chassis.angular_velocity.y * chassis.forward_speed();
    let trim = &mut state.memory[0];
    *trim += (felt - promised - *trim) * step.dt / (TRIM_TIME + step.dt);
    let wanted = if step.situation.landed { (promised + *trim).atan2(step.gravity()).clamp(-most, most) } else { 0.0 };
    state.level = wanted / most;
    if chassis.up().y > 0.2 && (step.situation.power > 0.0 || step.controls.park) {
        let (row, goal) = &mut state.rows[0];
        let strength = lean.max_torque * step.dt;
        row.aim_about(chassis, chassis.level_axes().0);
        *goal = Goal {
            target: lean.response * (wanted - chassis.roll()),
            limits: (-strength, strength),
            ..Goal::default()
        };
    }
}
