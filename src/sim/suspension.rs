//! The native suspension: a spring, a damper, stops and a bar, in series with the tyre, on a wheel without mass.
//!
//! With `s` the compression, `z` the overlap of the fully extended wheel with the ground, and `C` the tyre's
//! compliance, a wheel that touches has `z = s + C·F`. Over one step,
//!
//! ```text
//! F = force(s) + k·(Δs − (1 − θ)·Δz) + c·Δs/dt
//! ```
//!
//! The damper is always implicit. At θ = 0 the spring is explicit, which neither gains nor loses energy. A fully
//! implicit spring, θ = 1, would add `k·dt` of damping, and the ride would depend on the step. So θ stays at 0 until
//! the springs are too stiff for the step, and only then rises.

use glam::Vec3;

use super::{Chassis, Wheel, row::Row};
use crate::model::{Blueprint, blueprint::BarPlan, wheel_plan::WheelPlan};

/// Overlap that the motion does not explain is taken up at this speed for nothing, in m/s. It absorbs rounding.
const CREEP: f32 = 0.02;

/// Sets up every native strut, and gives θ.
pub(super) fn prepare(blueprint: &Blueprint, wheels: &mut [Wheel], chassis: &Chassis, dt: f32) -> f32 {
    let native = |pair: &(&mut Wheel, &WheelPlan)| pair.1.has_native_spring();
    for (wheel, plan) in wheels.iter_mut().zip(&blueprint.wheels).filter(native) {
        meet_ground(wheel, plan, chassis, dt);
    }
    for bar in &blueprint.bars {
        let &BarPlan::Torsion { wheels: [left, right], rate } = bar else { continue };
        for (own, other) in [(left, right), (right, left)] {
            let twist = wheels[own].compression - wheels[other].compression;
            wheels[own].bar_force += rate * twist;
            let strut = &mut wheels[own].strut;
            strut.force += rate * twist;
            strut.stiffness += rate;
            strut.bar = Some((other, rate + strut.bar.map_or(0.0, |bar| bar.1)));
        }
    }
    // The sum bounds the square of the fastest frequency that the springs can give the body.
    let touching = wheels.iter_mut().zip(&blueprint.wheels).filter(native).filter(|pair| pair.0.contact.is_some());
    let squared: f32 = touching.map(|(wheel, _)| wheel.strut.stiffness * wheel.strut.spring.response).sum();
    implicitness(squared, dt)
}

/// θ for a spring whose angular frequency is the root of `squared`.
pub(super) fn implicitness(squared: f32, dt: f32) -> f32 {
    ((squared.sqrt() * dt - 0.3) / 0.7).clamp(0.0, 1.0)
}

fn meet_ground(wheel: &mut Wheel, plan: &WheelPlan, chassis: &Chassis, dt: f32) {
    wheel.bar_force = 0.0;
    let Wheel { strut, tread, contact, compression, .. } = wheel;
    let rates = &plan.rates;
    let was_jacked = std::mem::replace(&mut strut.jacked, plan.compliance * tread.jacking() / dt);
    if let (true, Some(contact)) = (std::mem::take(&mut strut.is_fresh), &contact) {
        let standing = rates.force(contact.overlap.clamp(0.0, rates.travel)) / (1.0 + plan.compliance * rates.spring);
        let force = if strut.spring.impulse > 0.0 { strut.spring.impulse / dt } else { standing };
        strut.deflection = (plan.compliance * force).min(contact.overlap.max(0.0));
        *compression = contact.overlap - strut.deflection - was_jacked;
    }
    *compression = compression.clamp(0.0, rates.travel);
    strut.force = rates.force(*compression);
    strut.stiffness = rates.stiffness(*compression);
    strut.bar = None;
    strut.stop = Row::default();
    strut.moved = 0.0;
    strut.felt = 0.0;
    strut.hardening = 0.0;
    let Some(contact) = contact else {
        strut.spring = Row::default();
        return;
    };
    // Ground that rose between two steps has not been paid for, and compressing the spring by it would be energy from
    // nowhere. So the wheel climbs it as a ramp of at most 45°, which leans the force back against the motion.
    let expected = *compression + strut.deflection + was_jacked + CREEP * dt;
    strut.overlap = contact.overlap.min(expected) - strut.jacked;
    let mut direction = contact.normal / contact.cosine;
    let velocity = chassis.velocity_at(contact.arm) - contact.ground.velocity;
    if contact.overlap > expected {
        let (along, speed) = velocity.reject_from_normalized(contact.normal).normalize_and_length();
        let slope = ((contact.overlap - expected) / (speed * dt).max(1e-9)).min(1.0) * (speed / 0.2).min(1.0);
        direction -= if speed > 0.0 { along * slope } else { Vec3::ZERO };
    }
    strut.spring.aim(chassis, direction, contact.arm, contact.ground);
    strut.to_normal = 1.0 / contact.cosine;
    let likely = (*compression - velocity.dot(direction) * dt).clamp(*compression, rates.travel.max(*compression));
    strut.hardening = rates.stiffness(likely) - strut.stiffness;
}

/// Solves one strut against the body and the other end of its bar as they now stand.
#[inline(always)]
pub(super) fn solve(wheel: &mut Wheel, plan: &WheelPlan, from_bar: f32, chassis: &mut Chassis, theta: f32, dt: f32) {
    let Wheel { strut, contact, compression, .. } = wheel;
    let rates = &plan.rates;
    let start = *compression;
    let force = strut.force - from_bar;
    let stiffness = strut.stiffness;
    let per_step = dt.recip();
    let mut lowest = -start;
    if contact.is_some() {
        // Both the travel over the step and the travel that the spring feels fall in proportion to the force.
        let gap = strut.overlap - start;
        let closing = -strut.spring.free_velocity(chassis) * dt;
        let body_give = strut.spring.response * dt * dt;
        let travel = gap + closing;
        let travel_give = body_give + plan.compliance;
        let felt = gap + theta * closing;
        let felt_give = theta * body_give + plan.compliance;
        let elastic = force + stiffness * felt;
        let resistance = 1.0 + stiffness * felt_give;
        let compressing = travel * resistance > travel_give * elastic;
        // Each wheel waits for the one before, so what can be divided beforehand is. At rest a branch would be guesswork.
        let drags = [rates.rebound * per_step, rates.bump * per_step + strut.hardening];
        let answers = drags.map(|drag| (elastic + drag * travel) * (resistance + drag * travel_give).recip());
        let mut sprung = std::hint::select_unpredictable(compressing, answers[1], answers[0]);
        if let Some(knee) = rates.knee_passed((travel - travel_give * sprung) * per_step) {
            let drag = knee.rate * per_step + f32::from(compressing) * strut.hardening;
            sprung = (elastic + knee.offset + drag * travel) / (resistance + drag * travel_give);
        }
        let at_extension = (start + travel) * travel_give.recip();
        let at_stop = (start + travel - rates.travel) * travel_give.recip();
        if sprung > at_stop && sprung < at_extension && sprung > 0.0 {
            strut.spring.set(chassis, sprung * dt);
            strut.moved = travel - travel_give * sprung;
            strut.felt = felt - felt_give * sprung;
            return;
        }
        let total = sprung.max(at_stop).min(at_extension).max(0.0);
        strut.spring.set(chassis, total * dt);
        if total > 0.0 {
            strut.moved = travel - travel_give * total;
            strut.felt = theta * strut.moved;
            return;
        }
        lowest = lowest.max(travel);
    }
    // Off the ground, the wheel moves as fast as its damper lets it.
    let drag = if force > 0.0 { rates.rebound } else { rates.bump } / dt;
    let mut free = -force / (stiffness + drag);
    if let Some(knee) = rates.knee_passed(free / dt) {
        free = -(force + knee.offset) / (stiffness + knee.rate / dt);
    }
    strut.moved = free.max(lowest).min(rates.travel - start);
    strut.felt = strut.moved;
}

pub(super) fn finish(wheel: &mut Wheel, plan: &WheelPlan, dt: f32) {
    let end = (wheel.compression + wheel.strut.moved).clamp(0.0, plan.rates.travel);
    wheel.compression_speed = (end - wheel.compression) / dt;
    wheel.compression = end;
    wheel.strut.deflection = plan.compliance * wheel.strut.spring.impulse / dt;
}

/// What the springs, tyres and bars hold, in J.
pub(super) fn energy(blueprint: &Blueprint, wheels: &[Wheel]) -> f32 {
    let struts = wheels.iter().zip(&blueprint.wheels).map(|(wheel, plan)| {
        let tyre = if plan.compliance > 0.0 { wheel.strut.deflection.powi(2) / plan.compliance / 2.0 } else { 0.0 };
        plan.rates.energy(wheel.compression) + tyre
    });
    let bars = blueprint.bars.iter().map(|bar| match *bar {
        BarPlan::Torsion { wheels: [left, right], rate } => {
            rate * (wheels[left].compression - wheels[right].compression).powi(2) / 2.0
        }
        BarPlan::Offset { .. } => 0.0,
    });
    struts.chain(bars).sum()
}
