//! Limiters of roll and pitch.

use glam::Vec3;

use super::{ComponentState, Goal, Step};
use crate::model::component::{AntiPitch, AntiRoll};

/// Beyond its end a limiter means to take back the excess in this long, in s.
const RETURN_TIME: f32 = 0.1;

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
