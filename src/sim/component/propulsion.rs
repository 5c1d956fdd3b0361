//! Thrusters, boost, air brakes, drag planes and rudders.

use glam::{Quat, Vec3};

use super::{ComponentState, Step};
use crate::model::{
    body::on_side,
    component::{AirBrake, Boost, DragPlane, Rudder, RudderAction, ThrustControl, Thruster},
    layout::ComponentPlan,
};

/// An empty boost must refill to this share before it works again, or it would stutter.
const RESERVE: f32 = 0.2;

pub(super) fn thruster(thruster: &Thruster, plan: &ComponentPlan, state: &mut ComponentState, step: &mut Step) {
    let controls = step.controls;
    let asked = match thruster.control {
        ThrustControl::Throttle => controls.push(),
        ThrustControl::Boost => f32::from(controls.boost),
        ThrustControl::BoostAndBrake => f32::from(controls.boost) + controls.push().min(0.0),
        ThrustControl::Rise => controls.rise,
        ThrustControl::Roll => controls.roll,
        ThrustControl::Pitch => controls.pitch,
    };
    // A turn to the right has its outside on the left, at +X.
    let outside = if plan.position.x == 0.0 { 0.0 } else { plan.position.x.signum() };
    let steering = thruster.steer_share * controls.turn(step.chassis.forward_speed()) * outside;
    let asked = asked * if controls.boost { thruster.boost_scale } else { 1.0 } + steering;
    let asked = asked * if asked < 0.0 { thruster.reverse_scale } else { 1.0 };
    state.follow(asked * step.situation.power, thruster.spool_time, step.dt);
    // Behind the centre of mass, pushing the tail to the left turns the nose to the right.
    let behind = if plan.position.z <= step.mass.centre.z { 1.0 } else { -1.0 };
    state.tilt.y = thruster.swivel_deg.to_radians() * controls.steer * behind;
    state.turned = (state.turned + 40.0 * state.level * step.dt) % std::f32::consts::TAU;
    if !step.works_in(thruster.works_in, plan.position) {
        return;
    }
    let swung = step.chassis.rotation * Quat::from_rotation_y(state.tilt.y);
    let direction = swung * on_side(thruster.direction, plan.side) * state.level;
    let advance = step.chassis.velocity_at(step.chassis.arm(plan.position)).dot(direction.normalize_or_zero());
    let fixed = swung * on_side(thruster.fixed_direction, plan.side) * state.level.abs();
    state.push(step, (direction + fixed) * thruster.thrust(advance), plan.position);
}

/// Its level is the charge, and it turns the boost control off when that has run out.
pub(super) fn boost(boost: &Boost, state: &mut ComponentState, step: &mut Step) {
    let [spent, locked, ..] = &mut state.memory;
    *locked = if *spent >= 1.0 { 1.0 } else { *locked * f32::from(*spent > 1.0 - RESERVE) };
    step.controls.boost &= *locked == 0.0;
    *spent = match step.controls.boost && boost.duration > 0.0 {
        true => (*spent + step.dt / boost.duration).min(1.0),
        false => (*spent - step.dt / boost.recharge_time.max(1e-6)).max(0.0),
    };
    state.level = state.charge();
}

impl ComponentState {
    /// What a boost has left, from 1 to 0. Unlike its level, this holds before the first step.
    pub fn charge(&self) -> f32 {
        1.0 - self.memory[0]
    }
}

pub(super) fn air_brake(brake: &AirBrake, state: &mut ComponentState, step: &mut Step) {
    let forward = step.chassis.level_axes().0;
    let speed = step.chassis.velocity.dot(forward);
    state.level = step.controls.brake.max((-step.controls.push() * speed.signum()).max(0.0));
    let slowing = (brake.strength * speed.abs()).min(brake.max_deceleration).copysign(speed) * state.level;
    state.drag(step, forward * (-slowing * step.mass.total), step.mass.centre);
}

pub(super) fn drag_plane(plane: &DragPlane, plan: &ComponentPlan, state: &mut ComponentState, step: &mut Step) {
    let chassis = &*step.chassis;
    let normal = chassis.rotation * on_side(plane.normal, plan.side).normalize();
    let lifted =
        if plane.fade_pitch_deg > 0.0 { chassis.pitch().abs() / plane.fade_pitch_deg.to_radians() } else { 0.0 };
    state.level = f32::from(step.works_in(plane.works_in, plan.position)) * (1.0 - lifted).max(0.0);
    let force = plane.force(chassis.velocity_at(chassis.arm(plan.position)).dot(normal));
    state.drag(step, normal * (-force * state.level), plan.position);
}

pub(super) fn rudder(rudder: &Rudder, plan: &ComponentPlan, state: &mut ComponentState, step: &mut Step) {
    state.follow(step.controls.steer, 0.15, step.dt);
    let (at, normal, share) = match rudder.action {
        RudderAction::Blade { max_angle_deg } => {
            let behind = if plan.position.z <= step.mass.centre.z { 1.0 } else { -1.0 };
            state.tilt.y = max_angle_deg.to_radians() * state.level * behind;
            (plan.position, Quat::from_rotation_y(state.tilt.y) * Vec3::X, 1.0)
        }
        RudderAction::Drag { lever } => (plan.position - Vec3::X * (lever * state.level), Vec3::Z, state.level.abs()),
    };
    if step.works_in(rudder.works_in, plan.position) {
        let flow = step.chassis.velocity_at(step.chassis.arm(at));
        let normal = step.chassis.rotation * normal;
        state.drag(step, normal * -rudder.force(flow.length(), flow.dot(normal) * share), at);
    }
}
