//! Thrusters, boost, air brakes, drag planes and rudders.

use glam::{Quat, Vec3};

use super::{Step, Working};
use crate::model::{
    body::on_side,
    component::{AirBrake, Boost, DragPlane, Rudder, RudderAction, ThrustControl, Thruster},
    layout::Fitting,
};

/// An empty boost must refill to this share before it works again, or it would stutter.
const RESERVE: f32 = 0.2;

pub(super) fn thruster(thruster: &Thruster, fitting: &Fitting, working: &mut Working, step: &mut Step) {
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
    let outside = if fitting.position.x == 0.0 { 0.0 } else { fitting.position.x.signum() };
    let steering = thruster.steer_share * controls.turn(step.chassis.forward_speed()) * outside;
    let asked = asked * if controls.boost { thruster.boost_scale } else { 1.0 } + steering;
    let asked = asked * if asked < 0.0 { thruster.reverse_scale } else { 1.0 };
    working.follow(asked * step.situation.power, thruster.spool_time, step.dt);
    // Behind the centre of mass, pushing the tail to the left turns the nose to the right.
    let behind = if fitting.position.z <= step.mass.centre.z { 1.0 } else { -1.0 };
    working.tilt.y = thruster.swivel_deg.to_radians() * controls.steer * behind;
    working.turned = (working.turned + 40.0 * working.level * step.dt) % std::f32::consts::TAU;
    if !step.works_in(thruster.works_in, fitting.position) {
        return;
    }
    let swung = step.chassis.rotation * Quat::from_rotation_y(working.tilt.y);
    let direction = swung * on_side(thruster.direction, fitting.side) * working.level;
    let advance = step.chassis.velocity_at(step.chassis.arm(fitting.position)).dot(direction.normalize_or_zero());
    let fixed = swung * on_side(thruster.fixed_direction, fitting.side) * working.level.abs();
    working.push(step, (direction + fixed) * thruster.thrust(advance), fitting.position);
}

/// Its level is the charge, and it turns the boost control off when that has run out.
pub(super) fn boost(boost: &Boost, working: &mut Working, step: &mut Step) {
    let [spent, locked, ..] = &mut working.memory;
    *locked = if *spent >= 1.0 { 1.0 } else { *locked * f32::from(*spent > 1.0 - RESERVE) };
    step.controls.boost &= *locked == 0.0;
    *spent = match step.controls.boost && boost.duration > 0.0 {
        true => (*spent + step.dt / boost.duration).min(1.0),
        false => (*spent - step.dt / boost.recharge_time.max(1e-6)).max(0.0),
    };
    working.level = working.charge();
}

impl Working {
    /// What a boost has left, from 1 to 0. Unlike its level, this holds before the first step.
    pub fn charge(&self) -> f32 {
        1.0 - self.memory[0]
    }
}

pub(super) fn air_brake(brake: &AirBrake, working: &mut Working, step: &mut Step) {
    let forward = step.chassis.level_axes().0;
    let speed = step.chassis.velocity.dot(forward);
    working.level = step.controls.brake.max((-step.controls.push() * speed.signum()).max(0.0));
    let slowing = (brake.strength * speed.abs()).min(brake.max_deceleration).copysign(speed) * working.level;
    working.drag(step, forward * (-slowing * step.mass.total), step.mass.centre);
}

pub(super) fn drag_plane(plane: &DragPlane, fitting: &Fitting, working: &mut Working, step: &mut Step) {
    let chassis = &*step.chassis;
    let normal = chassis.rotation * on_side(plane.normal, fitting.side).normalize();
    let lifted =
        if plane.fade_pitch_deg > 0.0 { chassis.pitch().abs() / plane.fade_pitch_deg.to_radians() } else { 0.0 };
    working.level = f32::from(step.works_in(plane.works_in, fitting.position)) * (1.0 - lifted).max(0.0);
    let force = plane.force(chassis.velocity_at(chassis.arm(fitting.position)).dot(normal));
    working.drag(step, normal * (-force * working.level), fitting.position);
}

pub(super) fn rudder(rudder: &Rudder, fitting: &Fitting, working: &mut Working, step: &mut Step) {
    working.follow(step.controls.steer, 0.15, step.dt);
    let (at, normal, share) = match rudder.action {
        RudderAction::Blade { max_angle_deg } => {
            let behind = if fitting.position.z <= step.mass.centre.z { 1.0 } else { -1.0 };
            working.tilt.y = max_angle_deg.to_radians() * working.level * behind;
            (fitting.position, Quat::from_rotation_y(working.tilt.y) * Vec3::X, 1.0)
        }
        RudderAction::Drag { lever } => {
            (fitting.position - Vec3::X * (lever * working.level), Vec3::Z, working.level.abs())
        }
    };
    if step.works_in(rudder.works_in, fitting.position) {
        let (flow, normal) = (step.chassis.velocity_at(step.chassis.arm(at)), step.chassis.rotation * normal);
        working.drag(step, normal * -rudder.force(flow.length(), flow.dot(normal) * share), at);
    }
}
