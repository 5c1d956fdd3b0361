//! How the wheels share a load. Rigid rows on more than three wheels can push against each other without moving the
//! body, and the solver would leave most of a load on whichever it met first. So each step starts a little nearer to
//! the evenest impulses that give the body the same push and turn.

use glam::{DMat3, DVec3, dvec3};

use super::{Corner, grip_of, spring_of};
use crate::{
    model::{Blueprint, wheel_plan::WheelPlan},
    sim::{Wheel, row::Row},
};

/// How far toward the even impulses one step goes.
const RATE: f32 = 0.25;

pub(super) fn even_out(wheels: &mut [Wheel], corners: &[Corner], blueprint: &Blueprint) {
    let vehicle = blueprint.vehicle();
    let plans = &blueprint.wheels[..];
    let sprung = |index: usize, _: &Wheel| f32::from(spring_of(vehicle, &plans[index]).is_some());
    spread(wheels, plans, DVec3::ONE, sprung, |wheel| &mut wheel.strut.spring);
    let gripping = |index: usize| f32::from(grip_of(vehicle, &plans[index]).is_some());
    let driven = |index: usize, _: &Wheel| gripping(index) * corners[index].motor_limit;
    spread(wheels, plans, dvec3(1.0, 1.0, 0.0), driven, |wheel| &mut wheel.tread.longitudinal);
    let held = |index: usize, wheel: &Wheel| gripping(index) * corners[index].friction.1 * wheel.normal_impulse();
    spread(wheels, plans, dvec3(1.0, 0.0, 1.0), held, |wheel| &mut wheel.tread.lateral);
}

/// The even impulses are `weight·(a + b·x + c·z)`, with the sum and the moments that the rows have now. `kept` is 0
/// for a moment that the rows' direction makes no difference to.
fn spread(
    wheels: &mut [Wheel],
    plans: &[WheelPlan],
    kept: DVec3,
    weight: impl Fn(usize, &Wheel) -> f32,
    row: fn(&mut Wheel) -> &mut Row,
) {
    let terms = |index: usize| dvec3(1.0, plans[index].hub.x.into(), plans[index].hub.z.into()) * kept;
    let weight =
        |index: usize, wheel: &mut Wheel| if row(wheel).response > 0.0 { f64::from(weight(index, wheel)) } else { 0.0 };
    let mut normal = DMat3::ZERO;
    let mut moments = DVec3::ZERO;
    for (index, wheel) in wheels.iter_mut().enumerate() {
        let at = terms(index);
        let weight = weight(index, wheel);
        if weight > 0.0 {
            normal += DMat3::from_cols(at * at.x, at * at.y, at * at.z) * weight;
            moments += at * f64::from(row(wheel).impulse);
        }
    }
    // The small diagonal answers wheels in one line, and the moments that are not kept.
    let plane = (normal + DMat3::IDENTITY * (1e-6 * normal.x_axis.x + 1e-12)).inverse() * moments;
    for (index, wheel) in wheels.iter_mut().enumerate() {
        let weight = weight(index, wheel);
        if weight > 0.0 {
            let row = row(wheel);
            row.impulse += RATE * ((weight * plane.dot(terms(index))) as f32 - row.impulse);
        }
    }
}
