//! Springs on rays: landing legs, and the cushions of a hovercraft.

use super::{ComponentState, Goal, Step};
use crate::model::{
    body::on_side,
    component::{HoverSpring, Leg},
    layout::ComponentPlan,
};

/// How long a cushion takes to fill or to empty, in s.
const FILLING: f32 = 1.0;

/// Its level is its compression, as a share of its length.
pub(super) fn leg(leg: &Leg, plan: &ComponentPlan, state: &mut ComponentState, step: &mut Step) {
    let down = on_side(leg.direction, plan.side).normalize();
    let Some(footing) = step.feel(plan.position, step.chassis.rotation * down, leg.length, false) else {
        return state.follow(0.0, 0.2, step.dt);
    };
    let compression = leg.length - footing.distance;
    let foot = plan.position + down * footing.distance;
    let rate = leg.rate * if compression > leg.length / 2.0 { leg.end_rate } else { 1.0 };
    state.level = compression / leg.length;
    state.stand(step, &footing, foot, leg.force(compression), (rate, leg.damping));
    let spring = &mut state.rows[0].1;
    if leg.max_rebound_speed > 0.0 && spring.target > leg.max_rebound_speed {
        // More damping, so that the same force at rest is spent at the limit.
        spring.softness *= leg.max_rebound_speed / spring.target;
        spring.target = leg.max_rebound_speed;
    }
    let arm = step.chassis.arm(foot);
    // With the first axis along the sliding, two separate limits act as one round one.
    let sliding = (step.chassis.velocity_at(arm) - footing.ground.velocity).reject_from_normalized(footing.normal);
    let along = if sliding.length() > 0.05 { sliding.normalize() } else { footing.normal.any_orthonormal_vector() };
    for ((row, goal), axis) in state.rows[1..].iter_mut().zip([along, footing.normal.cross(along)]) {
        row.impulse *= row.linear.dot(axis.into());
        row.aim(step.chassis, axis, arm, footing.ground);
        *goal = Goal { friction: leg.friction * footing.friction, ..Goal::default() };
    }
}

/// Its level is how full its cushion is.
pub(super) fn hover_spring(spring: &HoverSpring, plan: &ComponentPlan, state: &mut ComponentState, step: &mut Step) {
    state.follow(f32::from(!step.controls.park && step.situation.power > 0.0), FILLING, step.dt);
    let reach = spring.reach * state.level;
    let Some(footing) = step.feel(plan.position, -step.chassis.up(), reach, true) else { return };
    let (rate, damping) = spring.rates(step.blueprint);
    state.stand(step, &footing, plan.position, rate * (reach - footing.distance), (rate, damping));
}
