//! Jolt's tyre and brake. The curves give two independent limits, fixed at the start of the step, and within them the
//! tyre does not slip at all.

use glam::vec2;

use crate::{
    model::{Grip, Tyre, law::Axis, trigonometry::atan, wheel_plan::WheelPlan},
    sim::{Chassis, Controls, Wheel, corner::Tread, tyre::CRAWL},
};

pub(super) fn prepare(wheel: &mut Wheel, plan: &WheelPlan, tyre: &Tyre, chassis: &Chassis, dt: f32) {
    let Grip::Jolt { angular_damping, .. } = tyre.grip else { return };
    wheel.spin *= (1.0 - angular_damping * dt).max(0.0);
    let tread = &mut wheel.tread;
    let Some(contact) = &wheel.contact else {
        *tread = Tread::default();
        tread.road_speed = chassis.forward_speed();
        tread.spin_response = 1.0 / plan.inertia;
        return;
    };
    let arm = plan.force_point.map_or(contact.arm, |point| chassis.arm(point));
    tread.longitudinal.aim(chassis, contact.forward, arm, contact.ground);
    tread.lateral.aim(chassis, contact.left, arm, contact.ground);
    let velocity = chassis.velocity_at(contact.arm) - contact.ground.velocity;
    let along = velocity.dot(contact.forward);
    let across = velocity.dot(contact.left);
    let slip_ratio = (wheel.spin * plan.radius - along) / along.abs().max(1e-3);
    tread.slip_tangent = if along * along + across * across < 1e-6 { 0.0 } else { -across / along.abs() };
    let slip_angle = atan(tread.slip_tangent);
    tread.limit = vec2(
        tyre.friction(Axis::Longitudinal, slip_ratio.abs(), 0.0, contact.grip),
        tyre.friction(Axis::Lateral, slip_angle.abs(), 0.0, contact.grip),
    );
    tread.road_speed = along;
    tread.spin_response = 1.0 / plan.inertia;
    wheel.slip_ratio = slip_ratio;
    wheel.slip_angle = slip_angle;
}

/// Slows the spin. What is left over after stopping it is what the locked tyre may hold the body with.
pub(super) fn brake(wheel: &mut Wheel, plan: &WheelPlan, controls: Controls, dt: f32) {
    let available = brake_torque(plan, controls) * dt;
    let to_stop = wheel.spin.abs() * plan.inertia;
    wheel.brake_torque = available / dt;
    wheel.tread.brake_limit = (available - to_stop).max(0.0);
    wheel.spin = if available > to_stop { 0.0 } else { wheel.spin - wheel.spin.signum() * available / plan.inertia };
}

pub(super) fn brake_torque(plan: &WheelPlan, controls: Controls) -> f32 {
    controls.brake * plan.brake_torque + controls.handbrake * plan.handbrake_torque
}

pub(super) fn warm_start(wheel: &mut Wheel, chassis: &mut Chassis) {
    wheel.tread.longitudinal.impulse = 0.0;
    wheel.tread.lateral.warm_start(chassis);
}

pub(super) fn solve_longitudinal(wheel: &mut Wheel, plan: &WheelPlan, chassis: &mut Chassis) {
    let Some(contact) = &wheel.contact else { return };
    let most = wheel.tread.limit.x * wheel.normal_impulse();
    let speed = (chassis.velocity_at(contact.arm) - contact.ground.velocity).dot(contact.forward);
    let row = &mut wheel.tread.longitudinal;
    if wheel.tread.brake_limit > 0.0 {
        let held = most.min(wheel.tread.brake_limit / plan.radius);
        row.solve(chassis, 0.0, 0.0, if speed >= 0.0 { (-held, 0.0) } else { (0.0, held) });
    } else {
        // This counts the wheel's inertia and not the body's, so the result depends on the number of passes.
        let before = row.impulse;
        row.set(chassis, (before + (wheel.spin - speed / plan.radius) * plan.inertia / plan.radius).clamp(-most, most));
        wheel.spin -= (row.impulse - before) * plan.radius / plan.inertia;
    }
}

/// Gives how much it changed the tyre's own speed.
pub(super) fn solve_lateral(wheel: &mut Wheel, chassis: &mut Chassis) -> f32 {
    let before = wheel.tread.lateral.impulse;
    if wheel.contact.is_some() {
        let most = wheel.tread.limit.y * wheel.normal_impulse();
        wheel.tread.lateral.solve(chassis, 0.0, 0.0, (-most, most));
    }
    (wheel.tread.lateral.impulse - before).abs() * wheel.tread.lateral.response
}

pub(super) fn finish(wheel: &mut Wheel, plan: &WheelPlan, tyre: &Tyre) {
    // Near rest Jolt's slips are rounding divided by rounding. The law used them; a plot should not.
    let moving = (wheel.tread.road_speed.abs() / CRAWL).min(1.0);
    let ground = wheel.contact.map_or(0.0, |contact| contact.grip);
    wheel.slip_ratio *= moving;
    wheel.slip_angle *= moving;
    let used = |axis, index: usize, force: f32, slip: f32| match slip.abs() / plan.friction.peak_slip[index] {
        past if past > 1.0 => past,
        _ => force.abs() / (tyre.friction_from(axis, plan.friction.peak[index], 0.0, ground) * wheel.load).max(1e-6),
    };
    let along = used(Axis::Longitudinal, 0, wheel.longitudinal_force, wheel.slip_ratio);
    let tangent = if moving < 1.0 { wheel.slip_angle.tan() } else { wheel.tread.slip_tangent };
    wheel.grip_used = along.max(used(Axis::Lateral, 1, wheel.lateral_force, tangent));
}
