//! CryEngine's suspension: an explicit spring with an implicit damper, a stabilizer, and a rigid stop.

use crate::{
    engines::cry::settings::{Spring, blend},
    model::{self, Blueprint, wheel_plan::WheelPlan},
    sim::{
        Chassis, Wheel,
        component::Step,
        row::{PUSH_ONLY, Row, toward},
    },
};

/// A wheel past its stop is pushed back out in this long, in s, and no faster than this, in m/s.
const RECOVERY: (f32, f32) = (0.1, 1.0);
/// How long an outrigger takes to rise by a metre, in s.
const RETRACTING: f32 = 1.0;

/// What each wheel's rows are solved toward. `None` for a wheel that has another law, or no ground.
#[derive(Debug, Clone, Default)]
pub(super) struct Springs(Vec<Option<Goal>>);

#[derive(Debug, Clone, Copy)]
struct Goal {
    target: f32,
    softness: f32,
    stop_target: f32,
}

pub(super) fn spring_of<'a>(blueprint: &'a Blueprint, plan: &WheelPlan) -> Option<&'a Spring> {
    let spring = &blueprint.vehicle().suspensions[plan.suspension].spring;
    if let model::Spring::Cry { law } = spring { Some(law) } else { None }
}

impl Springs {
    pub fn prepare(&mut self, step: &Step, wheels: &mut [Wheel]) {
        let plans = &step.blueprint.wheels;
        let speed = step.chassis.speed();
        let dt = step.dt;
        let laws = plans.iter().enumerate().filter_map(|(index, plan)| Some((index, spring_of(step.blueprint, plan)?)));
        for (index, law) in laws.clone() {
            let wheel = &mut wheels[index];
            let travel = plans[index].rates.travel;
            let compression = if law.retract_speed > 0.0 && speed > law.retract_speed {
                wheel.contact = None;
                toward(wheel.compression, travel, RETRACTING, dt)
            } else {
                wheel.contact.map_or(0.0, |contact| contact.overlap.clamp(0.0, travel))
            };
            wheel.compression_speed = (compression - std::mem::replace(&mut wheel.compression, compression)) / dt;
        }
        self.0.clear();
        self.0.resize(wheels.len(), None);
        for (index, law) in laws.clone() {
            let partner = laws.clone().find(|(other, theirs)| *other != index && theirs.pair == law.pair);
            let twist = partner.map_or(0.0, |(other, _)| wheels[index].compression - wheels[other].compression);
            let stabilizer = blend(law.stabilizer, law.stabilizer_at_speed, speed, law.blend_speed);
            let wheel = &mut wheels[index];
            wheel.bar_force = stabilizer * law.rate * twist;
            wheel.strut.to_normal = 1.0;
            let Some(contact) = wheel.contact else {
                (wheel.strut.spring, wheel.strut.stop) = Default::default();
                continue;
            };
            let travel = plans[index].rates.travel;
            if contact.overlap > 0.0 && travel > 0.0 {
                wheel.strut.spring.aim(step.chassis, contact.normal, contact.arm, contact.ground);
            } else {
                wheel.strut.spring = Row::default();
            }
            wheel.strut.stop.aim(step.chassis, contact.normal, contact.arm, contact.ground);
            // A spring with too little damping for the step gets what an implicit one would have.
            let least = law.rate * (1.0 + 2.0 * stabilizer) * dt;
            let damping = blend(law.damping, law.damping_at_speed, speed, law.blend_speed).max(least).max(1e-3);
            let past = contact.overlap - travel;
            self.0[index] = Some(Goal {
                target: (law.rate * wheel.compression + wheel.bar_force) / damping,
                softness: 1.0 / (damping * dt),
                stop_target: if past > 0.0 { (past / RECOVERY.0).min(RECOVERY.1) } else { past / dt },
            });
        }
    }

    pub fn warm_start(&self, wheels: &mut [Wheel], chassis: &mut Chassis) {
        for (wheel, _) in wheels.iter_mut().zip(&self.0).filter(|(_, goal)| goal.is_some()) {
            wheel.strut.spring.warm_start(chassis);
            wheel.strut.stop.warm_start(chassis);
        }
    }

    pub fn solve(&self, wheels: &mut [Wheel], chassis: &mut Chassis) {
        for (wheel, goal) in wheels.iter_mut().zip(&self.0) {
            let Some(goal) = goal else { continue };
            if wheel.strut.spring.response > 0.0 {
                wheel.strut.spring.solve(chassis, goal.target, goal.softness, PUSH_ONLY);
            }
            wheel.strut.stop.solve(chassis, goal.stop_target, 0.0, PUSH_ONLY);
        }
    }
}
