//! Jolt's suspension: an implicit spring along the ground's normal, a rigid stop, and bars that shift the spring's
//! target velocity.

use glam::Vec3;

use crate::{
    model::{Blueprint, blueprint::BarPlan, wheel_plan::WheelPlan},
    sim::{
        Chassis, Wheel,
        corner::Goal,
        row::{PUSH_ONLY, Row},
    },
};

pub(super) fn prepare(blueprint: &Blueprint, wheels: &mut [Wheel], chassis: &Chassis, dt: f32) {
    for (wheel, plan) in wheels.iter_mut().zip(&blueprint.wheels) {
        let Some(min_length) = plan.min_length else { continue };
        let rates = &plan.rates;
        let compression = wheel.contact.map_or(0.0, |contact| contact.overlap.min(rates.travel + min_length));
        wheel.compression_speed = (compression - std::mem::replace(&mut wheel.compression, compression)) / dt;
        wheel.bar_force = 0.0;
        let strut = &mut wheel.strut;
        strut.to_normal = 1.0;
        strut.deflection = 0.0;
        let Some(contact) = &wheel.contact else {
            (strut.spring, strut.stop) = Default::default();
            continue;
        };
        let arm = plan.force_point.map_or(contact.arm, |point| chassis.arm(point));
        let aim = |row: &mut Row, acts: bool| {
            if acts { row.aim(chassis, contact.normal, arm, contact.ground) } else { *row = Row::default() }
        };
        aim(&mut strut.spring, rates.travel > 0.0);
        aim(&mut strut.stop, compression > rates.travel);
        let drag = rates.bump + rates.spring * dt;
        let softness = contact.cosine.max(0.1) / (drag * dt);
        strut.goal = Goal { target: rates.coil_force(compression) / drag, softness, offset: 0.0 };
    }
    for bar in &blueprint.bars {
        let &BarPlan::Offset { wheels: [left, right], stiffness } = bar else { continue };
        let (Ok([left, right]), [left_plan, right_plan]) =
            (wheels.get_disjoint_mut([left, right]), [left, right].map(|index| &blueprint.wheels[index]))
        else {
            continue;
        };
        let length =
            |wheel: &Wheel, plan: &WheelPlan| plan.min_length.unwrap_or(0.0) + plan.rates.travel - wheel.compression;
        let grounded = left.contact.is_some() && right.contact.is_some();
        let offset =
            if grounded { (length(right, right_plan) - length(left, left_plan)) * stiffness * dt } else { 0.0 };
        let shift = |wheel: &mut Wheel, plan: &WheelPlan, offset: f32| {
            wheel.strut.goal.offset = offset;
            wheel.bar_force = offset * (plan.rates.bump + plan.rates.spring * dt);
        };
        shift(left, left_plan, offset);
        shift(right, right_plan, -offset);
    }
}

pub(super) fn solve(wheel: &mut Wheel, chassis: &mut Chassis) {
    let strut = &mut wheel.strut;
    if strut.spring.response > 0.0 {
        strut.spring.solve(chassis, strut.goal.target + strut.goal.offset, strut.goal.softness, PUSH_ONLY);
    }
    if strut.stop.response > 0.0 {
        strut.stop.solve(chassis, 0.0, 0.0, PUSH_ONLY);
    }
}

/// Whether the body's motion could take this wheel past its stop within a step. It errs toward yes.
pub(super) fn nears_stop(wheel: &Wheel, plan: &WheelPlan, chassis: &Chassis, turn: f32, dt: f32) -> bool {
    wheel.contact.as_ref().filter(|_| plan.min_length.is_some()).is_some_and(|contact| {
        let swing = turn * (plan.hub_at(plan.rates.travel) - chassis.local_centre).abs().element_sum();
        (plan.rates.travel - wheel.compression) * contact.cosine < swing - contact.normal.dot(chassis.velocity) * dt
    })
}

/// The row that would push the body, once it has `moved`, off this wheel's stop, and how far past the stop it is.
pub(super) fn past_stop(
    wheel: &Wheel,
    plan: &WheelPlan,
    start: &Chassis,
    moved: &Chassis,
    shift: Vec3,
) -> Option<(Row, f32)> {
    let contact = wheel.contact.filter(|_| plan.min_length.is_some())?;
    let at_stop = shift + moved.arm(plan.hub_at(plan.rates.travel));
    let depth = contact.normal.dot(start.arm(plan.hub_at(wheel.compression)) - at_stop);
    (depth > 0.0).then(|| {
        let mut row = Row::default();
        row.aim(
            moved,
            contact.normal,
            plan.force_point.map_or(contact.arm - shift, |point| moved.arm(point)),
            contact.ground,
        );
        (row, depth)
    })
}
