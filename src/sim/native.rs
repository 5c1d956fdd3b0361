//! Skidpad's own springs, tyres and drivetrain, as one engine's laws.

use glam::Vec3;

use super::{
    Wheel,
    component::Step,
    laws::{Laws, Parts},
    solver::PASSES,
    suspension, tyre, unsprung,
};
use crate::model::{Blueprint, Drivetrain, law::GameEngine, wheel_plan::WheelPlan};

/// In m/s², and as a share of the vehicle's speed.
const NEGLIGIBLE_ACCELERATION: f32 = 0.01;
const NEGLIGIBLE_SHARE: f32 = 2e-5;

#[derive(Debug, Clone, Default)]
pub(crate) struct NativeLaws {
    /// How implicit the springs are in this step.
    theta: f32,
}

fn tyres<'a>(
    wheels: &'a mut [Wheel],
    blueprint: &'a Blueprint,
) -> impl Iterator<Item = (&'a mut Wheel, &'a WheelPlan)> {
    wheels.iter_mut().zip(&blueprint.wheels).filter(|(_, plan)| plan.tyre_law == GameEngine::Native)
}

/// Whether the drivetrain has rows.
fn is_geared(blueprint: &Blueprint) -> bool {
    matches!(blueprint.vehicle().drivetrain, Drivetrain::Geared { .. }) || blueprint.can.tracked
}

impl Laws for NativeLaws {
    fn prepare_wheels(&mut self, step: &mut Step, Parts { wheels, .. }: &mut Parts) {
        let Step { blueprint, controls, dt, .. } = *step;
        self.theta = suspension::prepare(blueprint, wheels, step.chassis, dt);
        for (wheel, plan) in wheels.iter_mut().zip(&blueprint.wheels).filter(|(_, plan)| plan.unsprung_mass > 0.0) {
            unsprung::prepare(wheel, plan, step);
        }
        for (wheel, plan) in tyres(wheels, blueprint) {
            tyre::prepare(wheel, plan, blueprint.tyre(plan), &blueprint.vehicle().brakes, step.chassis, controls, dt);
        }
    }

    fn prepare_drive(&mut self, step: &mut Step, Parts { wheels, drive, .. }: &mut Parts) {
        drive.prepare(step.blueprint, wheels, step.controls, step.dt);
        drive.belts.prepare(step.blueprint, step.controls, step.chassis.forward_speed(), drive.power, step.dt);
    }

    fn push(&mut self, step: &mut Step, Parts { wheels, .. }: &mut Parts) {
        for wheel in wheels.iter().filter(|wheel| wheel.tread.twist != 0.0 && wheel.load > 0.0) {
            step.chassis
                .twist(wheel.contact.map_or(Vec3::ZERO, |contact| contact.normal) * (wheel.tread.twist * step.dt));
        }
    }

    fn warm_start(&mut self, step: &mut Step, Parts { wheels, .. }: &mut Parts) {
        for (wheel, plan) in wheels.iter_mut().zip(&step.blueprint.wheels) {
            if plan.has_native_spring() {
                wheel.strut.spring.warm_start(step.chassis);
            }
            if plan.unsprung_mass > 0.0 {
                wheel.strut.hub.row.warm_start(step.chassis);
            }
            if plan.tyre_law == GameEngine::Native {
                tyre::warm_start(wheel, plan, step.chassis);
            }
        }
    }

    fn warm_start_drive(&mut self, step: &mut Step, Parts { wheels, drive, .. }: &mut Parts) {
        if is_geared(step.blueprint) {
            drive.warm_start(step.blueprint, wheels, step.chassis);
        }
    }

    fn solve_springs(&mut self, step: &mut Step, Parts { wheels, .. }: &mut Parts, _: usize) {
        for (index, plan) in step.blueprint.wheels.iter().enumerate().filter(|(_, plan)| plan.has_native_spring()) {
            let from_bar = wheels[index].strut.bar.map_or(0.0, |(other, rate)| rate * wheels[other].strut.felt);
            if plan.unsprung_mass > 0.0 {
                unsprung::solve(&mut wheels[index], plan, from_bar, step.chassis, step.dt);
            } else {
                suspension::solve(&mut wheels[index], plan, from_bar, step.chassis, self.theta, step.dt);
            }
        }
    }

    fn solve_tyres(&mut self, step: &mut Step, Parts { wheels, drive, .. }: &mut Parts, pass: usize) -> Option<f32> {
        let Step { blueprint, dt, .. } = *step;
        // The drivetrain needs the tyres to have answered once. They come last, so that no force exceeds its limit.
        let spun = match is_geared(blueprint) && pass > 0 {
            true => drive.solve(blueprint, wheels, step.chassis, pass >= PASSES - 2, dt),
            false => 0.0,
        };
        for (wheel, plan) in tyres(wheels, blueprint) {
            tyre::solve(wheel, plan, blueprint.tyre(plan), step.chassis, blueprint.wheels.len() as f32, dt);
        }
        Some(spun)
    }

    /// What is left over is taken up by the next step, which starts from this one's impulses. At rest it would be creep.
    fn negligible(&self, step: &Step) -> f32 {
        (NEGLIGIBLE_ACCELERATION * step.dt).min(NEGLIGIBLE_SHARE * step.chassis.forward_speed().abs())
    }

    fn finish(&mut self, step: &mut Step, Parts { wheels, drive, .. }: &mut Parts) {
        drive.finish(step.blueprint, wheels, step.dt);
        for (wheel, plan) in wheels.iter_mut().zip(&step.blueprint.wheels) {
            if plan.has_native_spring() {
                suspension::finish(wheel, plan, step.dt);
            }
            if plan.unsprung_mass > 0.0 {
                unsprung::finish(wheel, step.chassis, step.dt);
            }
            if plan.tyre_law == GameEngine::Native && wheel.load != 0.0 {
                tyre::finish(wheel, plan, step.blueprint.tyre(plan), step.chassis);
            }
        }
    }
}
