//! The suspension: the ground pushes with whatever force, up to a limit, makes the wheel extend at the speed asked for.

use super::{Corner, footing};
use crate::{
    engines::etqw::settings::{Spring, SpringModel, TICK},
    model::wheel_plan::WheelPlan,
    sim::{Chassis, Wheel, component::Step, row::Row},
};

/// The hard stop has no limit but the ground's steepness. This many times the weight stands for none.
const UNLIMITED: f32 = 1e4;

pub(super) fn prepare(law: &Spring, wheel: &mut Wheel, plan: &WheelPlan, corner: &mut Corner, step: &Step) {
    let chassis = &*step.chassis;
    let travel = plan.rates.travel;
    let contact = wheel.contact.filter(|contact| contact.overlap > 0.0);
    let compression = contact.map_or(0.0, |contact| contact.overlap.min(law.trace_length));
    let before = std::mem::replace(&mut wheel.compression, compression);
    let moved = if std::mem::take(&mut wheel.strut.is_fresh) { 0.0 } else { compression - before };
    wheel.compression_speed = moved / step.dt;
    wheel.bar_force = 0.0;
    let strut = &mut wheel.strut;
    strut.to_normal = 1.0;
    strut.deflection = 0.0;
    strut.stop = Row::default();
    let Some(contact) = contact else {
        strut.spring = Row::default();
        return;
    };
    let rising = (chassis.velocity_at(contact.arm) - contact.ground.velocity).dot(chassis.up());
    let (limit, extension) = if compression > travel {
        (UNLIMITED * step.blueprint.weight(), (compression - travel).max(0.1 * travel) / law.hard_stop_time)
    } else {
        // The game counts the wheels that are only drawn too.
        let drawn = step.blueprint.vehicle().axles.iter().filter(|axle| axle.visual_only).count();
        let share = step.mass.total / (step.blueprint.wheels.len() + drawn) as f32;
        within_travel(law, (compression, travel), rising, law.stiffening(chassis.velocity.length()), share)
    };
    corner.extension = extension;
    corner.spring_limit = limit.max(0.0) * footing(contact.normal.y) * step.dt;
    strut.spring.aim(chassis, contact.normal, contact.arm, contact.ground);
}

/// The force limit and the speed asked for.
///
/// The game's speed is `a − b·v`, with `v` from the tick before. At a shorter step that would chatter, so this asks
/// for the speed at which the two agree, `a / (1 + b)`.
fn within_travel(law: &Spring, (compression, travel): (f32, f32), rising: f32, slow: f32, mass: f32) -> (f32, f32) {
    let sprung = law.base_force + law.rate * slow * compression;
    let (limit, a, b) = match law.model {
        SpringModel::Normal => {
            // The game divides by its tick in milliseconds.
            let gain = (1.0 + law.velocity_scale * (compression / travel).powi(2) / (3.0 * slow - 2.0)) / (TICK * 1e3);
            (sprung, (travel * compression).sqrt() * gain, law.speed_damping * slow * gain)
        }
        SpringModel::Aggressive => (sprung - law.force_damping * slow * rising, 0.0, 0.0),
        SpringModel::Alternate => {
            let force = law.rate * compression;
            let give = TICK / mass;
            (slow * (force - law.force_damping * rising), give * force / slow, (give * law.force_damping + 1.0) / slow)
        }
    };
    (limit, if a <= law.rest_speed { 0.0 } else { a / (1.0 + b) })
}

pub(super) fn solve(wheel: &mut Wheel, corner: &Corner, chassis: &mut Chassis) {
    if wheel.strut.spring.response > 0.0 {
        wheel.strut.spring.solve(chassis, corner.extension, 0.0, (0.0, corner.spring_limit));
    }
}
