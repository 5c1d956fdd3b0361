//! Components that push the body outright.

use glam::Vec3;

use crate::{
    engines::etqw::settings::{Action, TICK},
    sim::{
        Chassis,
        component::{ComponentState, Step},
    },
};

/// `start` is the body's motion before any of them has pushed.
pub(super) fn apply(action: &Action, state: &mut ComponentState, start: &Chassis, step: &mut Step) {
    let controls = step.controls;
    let situation = step.situation;
    match *action {
        Action::Upright { pitch, start_deg, end_deg, strength, needs_ground } => {
            let (axis, angle) = match pitch {
                true => (-start.level_axes().1, start.pitch()),
                false => (start.forward(), start.left().y.atan2(start.up().y)),
            };
            let size = angle.abs().to_degrees();
            let acts = situation.power > 0.0 && (situation.landed || !needs_ground);
            state.level = f32::from(acts) * ((size - start_deg) / (end_deg - start_deg).max(0.1)).clamp(0.0, 1.0);
            let rate = start.angular_velocity.dot(axis);
            let back = (size - end_deg).clamp(0.0, 5.0).to_radians().copysign(-angle) / TICK;
            // The game's torque limit uses the true inertia, and the body turns with six times that.
            let share = 1.0 - (1.0 - (state.level * strength / 6.0).min(0.9)).powf(step.dt / TICK);
            let inertia = 1.0 / axis.dot(start.inverse_inertia * axis);
            state.twist(step, axis * ((back - 1.05 * rate) * share * inertia / step.dt));
        }
        Action::WaterDamping { linear, angular } => {
            let body = &step.blueprint.vehicle().body;
            state.level = f32::from(situation.afloat);
            let [linear, angular] = [linear - body.linear_damping, angular - body.angular_damping]
                .map(|extra| extra.min(1.0 / step.dt) * state.level);
            state.push(step, start.velocity * (-linear * step.mass.total), step.mass.centre);
            let momentum = start.rotation * (step.mass.inertia * (start.rotation.inverse() * start.angular_velocity));
            state.twist(step, momentum * -angular);
        }
        Action::Plane { position, normal, coefficient, min_force, max_force, double_sided, fades, steering_lever } => {
            let normal = start.rotation * normal.normalize_or_zero();
            let face_on = start.velocity.dot(normal);
            let steer = if steering_lever > 0.0 { controls.steer } else { 1.0 };
            let drag = coefficient * steer.abs() * face_on * face_on;
            let fade = if fades { (1.0 - start.pitch().abs().to_degrees() / 7.5).max(0.0) } else { 1.0 };
            let acts = drag > min_force.min(max_force) && (face_on >= 0.0 || double_sided);
            let size = if acts { drag.min(max_force) * fade } else { 0.0 };
            state.level = size / max_force.max(1e-6);
            state.push(step, normal * -size, position - Vec3::X * (steering_lever * steer));
        }
        Action::WaterJet { position, direction, fixed_direction, force, reverse_scale, left, needs_water } => {
            // At full steering the outer jet gives 1.75 times the throttle, and the inner one −0.25.
            let outside = if left { controls.steer } else { -controls.steer };
            let asked = controls.push() * (1.0 + outside * if outside > 0.0 { 0.75 } else { 1.25 });
            let works = f32::from(situation.afloat == needs_water) * situation.power;
            state.level = asked * works * if asked < 0.0 { reverse_scale } else { 1.0 };
            let thrust = (direction * state.level + fixed_direction * state.level.abs()) * force;
            state.push(step, start.rotation * thrust, position);
        }
    }
}
