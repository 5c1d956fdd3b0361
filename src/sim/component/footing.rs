//! What stands on the ground without rolling: landing legs, the cushions of a hovercraft, a wheel on its side and a roof.

use glam::{Vec3, Vec3A};

use super::{ComponentState, Goal, Step};
use crate::{
    model::{
        body::on_side,
        component::{HoverSpring, Leg},
        layout::ComponentPlan,
        wheel_plan::WheelPlan,
    },
    sim::{
        Wheel,
        row::PUSH_ONLY,
        surroundings::RayContact,
        sweep::{Probe, Sweep},
    },
};

/// How long a cushion takes to fill or to empty, in s.
const FILLING: f32 = 1.0;
/// Ground whose normal is within this cosine of the suspension is left to the suspension.
const SPRUNG: f32 = 0.5;
/// A sunken wheel is pushed back out in this long, in s, and no faster than this, in m/s.
const RECOVERY_TIME: f32 = 0.1;
const RECOVERY_SPEED: f32 = 1.0;
const SIDEWALL_FRICTION: f32 = 0.6;
/// Ground is sought this far above and below a point that touches it, in m.
const NEAR: f32 = 0.05;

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
    grip(state, step, &footing, foot, leg.friction);
}

/// Sets the second and third rows as friction under the first.
fn grip(state: &mut ComponentState, step: &Step, footing: &RayContact, foot: Vec3, friction: f32) {
    let arm = step.chassis.arm(foot);
    // With the first axis along the sliding, two separate limits act as one round one.
    let sliding = (step.chassis.velocity_at(arm) - footing.ground.velocity).reject_from_normalized(footing.normal);
    let along = if sliding.length() > 0.05 { sliding.normalize() } else { footing.normal.any_orthonormal_vector() };
    for ((row, goal), axis) in state.rows[1..].iter_mut().zip([along, footing.normal.cross(along)]) {
        row.impulse *= row.linear.dot(axis.into());
        row.aim(step.chassis, axis, arm, footing.ground);
        *goal = Goal { friction: friction * footing.friction, ..Goal::default() };
    }
}

/// Stands a wheel on whatever is straight below it, where its suspension cannot: on its side, or upside down.
pub(crate) fn flank(wheel: &Wheel, plan: &WheelPlan, state: &mut ComponentState, step: &Step) {
    let chassis = &*step.chassis;
    state.rows.iter_mut().for_each(|(row, _)| row.response = 0.0);
    let ahead = 0.01 + 2.0 * step.dt * chassis.velocity_at(chassis.arm(wheel.hub)).length();
    let start = chassis.point(wheel.hub) + Vec3::Y * plan.radius;
    let axis = chassis.rotation * wheel.spin_axis;
    let sweep = Sweep {
        probe: Probe::tyre(plan),
        start: start.into(),
        direction: Vec3A::NEG_Y,
        reach: plan.radius + ahead,
        axis: axis.into(),
    };
    let Some((footing, point)) = step.around.footing(&sweep).filter(|_| !wheel.lost) else { return };
    let is_sprung = wheel.contact.is_some();
    if is_sprung && footing.normal.dot(chassis.rotation * -plan.direction) > SPRUNG {
        return;
    }
    // What the suspension lets the tyre give is not a fault to be mended.
    let gap =
        (footing.distance - plan.radius) * footing.normal.y + if is_sprung { wheel.strut.deflection } else { 0.0 };
    let foot = wheel.hub + chassis.rotation.inverse() * (point + Vec3::Y * plan.radius);
    let (row, goal) = &mut state.rows[0];
    row.aim(chassis, footing.normal, chassis.arm(foot), footing.ground);
    let target = if gap > 0.0 { -gap / step.dt } else { (-gap / RECOVERY_TIME).min(RECOVERY_SPEED) };
    *goal = Goal { target, limits: PUSH_ONLY, ..Goal::default() };
    grip(state, step, &footing, foot, SIDEWALL_FRICTION);
}

/// Stands the body on one of its own points. Rapier's soft contacts would let a step's gravity slide it a little.
pub(crate) fn rest(point: Vec3, state: &mut ComponentState, step: &Step) {
    state.rows.iter_mut().for_each(|(row, _)| row.response = 0.0);
    let above = step.chassis.point(point) + Vec3::Y * NEAR;
    let Some(footing) = step.around.feel(above, Vec3::NEG_Y, 2.0 * NEAR, None) else { return };
    let (row, goal) = &mut state.rows[0];
    row.aim(step.chassis, footing.normal, step.chassis.arm(point), footing.ground);
    *goal = Goal { target: (NEAR - footing.distance).min(0.0) / RECOVERY_TIME, limits: PUSH_ONLY, ..Goal::default() };
    grip(state, step, &footing, point, step.blueprint.vehicle().body.friction);
}

/// Its level is how full its cushion is.
pub(super) fn hover_spring(spring: &HoverSpring, plan: &ComponentPlan, state: &mut ComponentState, step: &mut Step) {
    state.follow(f32::from(!step.controls.park && step.situation.power > 0.0), FILLING, step.dt);
    let reach = spring.reach * state.level;
    let Some(footing) = step.feel(plan.position, -step.chassis.up(), reach, true) else { return };
    let (rate, damping) = spring.rates(step.blueprint);
    state.stand(step, &footing, plan.position, rate * (reach - footing.distance), (rate, damping));
}
