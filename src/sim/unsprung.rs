//! The native suspension on a wheel that has mass.
//!
//! The body keeps the whole mass, as if the wheels were fixed to it, and each wheel adds one freedom: its speed `x` up the
//! strut. With `T` the ground's impulse, `S` the spring's and `v` the body's velocity at the hub,
//!
//! ```text
//! m·Δ(v + x) = T − S − m·g·dt        and the body gets T − m·Δx
//! ```
//!
//! So the body has two rows, and each pass solves the two equations of one wheel outright. As in [`suspension`], the spring
//! and the tyre are explicit until they are too stiff for the step.

use glam::Vec3;

use super::{Chassis, Wheel, component::Step, corner::Hub, row::GroundMotion, suspension};
use crate::model::{Blueprint, wheel_plan::WheelPlan};

/// Once the strut is prepared.
pub(super) fn prepare(wheel: &mut Wheel, plan: &WheelPlan, step: &Step) {
    let Step { blueprint, dt, .. } = *step;
    let chassis = &*step.chassis;
    let strut = &mut wheel.strut;
    let up = -(chassis.axes * plan.direction);
    let mut row = strut.hub.row;
    row.aim(chassis, up, chassis.arm(plan.hub_at(wheel.compression)), GroundMotion::default());
    let mass = plan.unsprung_mass * share_left(step);
    // A tyre that lands within this step can only be met implicitly.
    let is_pressed = plan.compliance > 0.0 && strut.overlap > wheel.compression;
    // An explicit tyre that is struck gains energy while it is squashed. Half implicit, it gains none.
    let squashing = (strut.spring.velocity(chassis) + wheel.compression_speed).abs() * dt;
    let struck = (squashing / (plan.compliance * plan.static_load).max(1e-6)).min(0.5);
    strut.hub = Hub {
        row,
        mass,
        free_velocity: row.velocity(chassis) + wheel.compression_speed - blueprint.vehicle().gravity * up.y * dt,
        coupling: row.linear.dot(strut.spring.linear) * chassis.inverse_mass + row.turn.dot(strut.spring.angular),
        theta: [
            suspension::implicitness(2.0 * strut.stiffness / mass, dt),
            if is_pressed { suspension::implicitness(1.0 / (plan.compliance * mass), dt).max(struck) } else { 1.0 },
        ],
    };
    let likely = (wheel.compression + wheel.compression_speed.max(0.0) * dt).min(plan.rates.travel);
    strut.hardening = plan.rates.stiffness(likely) - plan.rates.stiffness(wheel.compression);
}

/// A wreck's wheels lose mass with its body, or they could outweigh it.
fn share_left(step: &Step) -> f32 {
    let [now, whole] = [step.mass, step.blueprint.mass()];
    if now.total == whole.total {
        return 1.0;
    }
    (0..3)
        .map(|axis| now.inertia.col(axis)[axis] / whole.inertia.col(axis)[axis])
        .fold(now.total / whole.total, f32::min)
}

pub(super) fn solve(wheel: &mut Wheel, plan: &WheelPlan, from_bar: f32, chassis: &mut Chassis, dt: f32) {
    let Wheel { strut, contact, compression, compression_speed: before, .. } = wheel;
    let Hub { row, mass, free_velocity, coupling, theta: [spring_theta, tyre_theta] } = strut.hub;
    let rates = &plan.rates;
    let body = row.free_velocity(chassis) - coupling * strut.spring.impulse + row.response * mass * *before;
    // The wheel's own equation is inertia·x + dt·damper(x) = push + lever·T.
    let inertia = mass * (1.0 - mass * row.response) + spring_theta * strut.stiffness * dt * dt;
    let push = mass * (free_velocity - body) - (strut.force - from_bar) * dt;
    let lever = 1.0 - mass * coupling;
    let per_step = 1.0 / dt;
    let speed = |push: f32, inertia: f32| {
        let hardening = if push > 0.0 { strut.hardening * dt } else { 0.0 };
        let free = rates.speed_under(push * per_step, inertia * per_step + hardening);
        free.max(-*compression * per_step).min((rates.travel - *compression) * per_step)
    };
    let mut grounded = None;
    if contact.is_some() {
        // The tyre's is T = pressed − relief·x.
        let ground = strut.spring.free_velocity(chassis) + coupling * (mass * *before - row.impulse);
        let stiffness = 1.0 / (plan.compliance * per_step + tyre_theta * dt * strut.spring.response);
        let pressed = (strut.overlap - *compression - tyre_theta * dt * ground) * stiffness;
        let relief = tyre_theta * dt * lever * stiffness;
        let x = speed(push + lever * pressed, inertia + lever * relief);
        grounded = Some((x, pressed - relief * x)).filter(|(_, impulse)| *impulse > 0.0);
    }
    let (x, impulse) = grounded.unwrap_or_else(|| (speed(push, inertia), 0.0));
    strut.spring.set(chassis, impulse);
    strut.hub.row.set(chassis, mass * (*before - x));
    strut.moved = x * dt;
    strut.felt = spring_theta * strut.moved;
}

/// Once the strut has its new compression.
pub(super) fn finish(wheel: &mut Wheel, chassis: &Chassis, dt: f32) {
    let overlap = wheel.strut.overlap - wheel.strut.spring.velocity(chassis) * dt;
    wheel.strut.deflection = if wheel.load > 0.0 { (overlap - wheel.compression).max(0.0) } else { 0.0 };
}

/// What the wheels' own motion and height add to the energy of a rigid body, in J.
pub(super) fn energy(blueprint: &Blueprint, wheels: &[Wheel], chassis: &Chassis) -> f32 {
    let own = |(wheel, plan): (&Wheel, &WheelPlan)| {
        let up: Vec3 = -(chassis.rotation * plan.direction);
        let carried = chassis.velocity_at(chassis.arm(wheel.hub)).dot(up);
        let x = wheel.compression_speed;
        plan.unsprung_mass * (x * (carried + x / 2.0) + blueprint.vehicle().gravity * up.y * wheel.compression)
    };
    wheels.iter().zip(&blueprint.wheels).map(own).sum()
}
