//! The floor that a map puts under its water for boats to roll on.

use glam::Vec3;

use crate::{
    model::{Surface, wheel_plan::WheelPlan},
    sim::{Wheel, component::Step, row::GroundMotion, wheel::GroundContact},
};

/// A wheel whose ray is steeper than this, as a cosine, misses the floor.
const LEAST_COSINE: f32 = 0.2;

/// Stands each wheel on the floor, unless it has found higher ground.
pub(super) fn find_floor(waterline: f32, step: &Step, wheels: &mut [Wheel]) {
    let Some(level) = step.situation.water_level else { return };
    let plans = &step.blueprint.wheels;
    let lowest = plans.iter().map(|plan| plan.hub.y - plan.radius).fold(waterline, f32::min);
    let floor = level - (waterline - lowest);
    for (wheel, plan) in wheels.iter_mut().zip(plans).filter(|(wheel, _)| !wheel.lost) {
        let is_higher = |afloat: &GroundContact| wheel.contact.is_none_or(|ground| ground.overlap < afloat.overlap);
        wheel.contact = contact(floor, step, wheel, plan).filter(is_higher).or(wheel.contact);
    }
}

fn contact(floor: f32, step: &Step, wheel: &Wheel, plan: &WheelPlan) -> Option<GroundContact> {
    let chassis = &*step.chassis;
    let bottom = plan.hub + plan.direction * plan.radius;
    let down = chassis.rotation * plan.direction;
    let cosine = Some(-down.y).filter(|cosine| *cosine > LEAST_COSINE)?;
    let depth = Some((floor - chassis.point(bottom).y) / cosine).filter(|depth| *depth > 0.0)?;
    // One that finds itself far under comes up at a steady rate, and is not thrown.
    let overlap = depth.min(plan.rates.travel + 0.25 * plan.radius);
    let forward = (chassis.rotation * wheel.spin_axis).cross(Vec3::Y).try_normalize()?;
    Some(GroundContact {
        arm: chassis.arm(bottom) - down * overlap,
        normal: Vec3::Y,
        forward,
        left: Vec3::Y.cross(forward),
        surface: Surface::Asphalt,
        grip: 1.0,
        overlap,
        cosine,
        ground: GroundMotion::default(),
        body: None,
        deck: None,
    })
}
