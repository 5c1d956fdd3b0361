//! Jolt's laws, quirks included, so that a tune behaves here as it does there.

mod drivetrain;
mod quad;
mod rolling;
mod suspension;
mod tyre;

use glam::Vec3;

use crate::{
    model::{Blueprint, law::GameEngine, wheel_plan::WheelPlan},
    sim::{
        Chassis, Wheel,
        component::Step,
        laws::{Laws, Parts},
        row::Row,
    },
};

#[derive(Debug, Clone)]
pub(super) struct JoltLaws;

fn tyres<'a>(
    wheels: &'a mut [Wheel],
    blueprint: &'a Blueprint,
) -> impl Iterator<Item = (&'a mut Wheel, &'a WheelPlan)> {
    wheels.iter_mut().zip(&blueprint.wheels).filter(|(_, plan)| plan.tyre_law == GameEngine::Jolt)
}

impl Laws for JoltLaws {
    fn prepare_wheels(&mut self, step: &mut Step, Parts { wheels, .. }: &mut Parts) {
        suspension::prepare(step.blueprint, wheels, step.chassis, step.dt);
        for (wheel, plan) in tyres(wheels, step.blueprint) {
            tyre::prepare(wheel, plan, step.blueprint.tyre(plan), step.chassis, step.dt);
        }
    }

    fn prepare_drive(&mut self, step: &mut Step, Parts { wheels, drive, .. }: &mut Parts) {
        drivetrain::update(drive, step.blueprint, wheels, step.controls, step.dt);
        tyres(wheels, step.blueprint).for_each(|(wheel, plan)| tyre::brake(wheel, plan, step.controls, step.dt));
    }

    fn solve_alone(&mut self, step: &mut Step, Parts { wheels, .. }: &mut Parts) -> bool {
        rolling::solve(wheels, &step.blueprint.wheels, step.chassis)
    }

    fn warm_start(&mut self, step: &mut Step, Parts { wheels, .. }: &mut Parts) {
        for (wheel, plan) in wheels.iter_mut().zip(&step.blueprint.wheels) {
            if plan.spring_law == GameEngine::Jolt {
                wheel.strut.spring.warm_start(step.chassis);
                wheel.strut.stop.warm_start(step.chassis);
            }
            if plan.tyre_law == GameEngine::Jolt {
                tyre::warm_start(wheel, step.chassis);
            }
        }
    }

    fn solve_springs(&mut self, step: &mut Step, Parts { wheels, .. }: &mut Parts, _: usize) {
        let own = wheels.iter_mut().zip(&step.blueprint.wheels).filter(|(_, plan)| plan.spring_law == GameEngine::Jolt);
        own.for_each(|(wheel, _)| suspension::solve(wheel, step.chassis));
    }

    fn solve_tyres(&mut self, step: &mut Step, Parts { wheels, .. }: &mut Parts, _: usize) -> Option<f32> {
        tyres(wheels, step.blueprint).for_each(|(wheel, plan)| tyre::solve_longitudinal(wheel, plan, step.chassis));
        // Tyres can trade side force for several passes and leave the body as it was, until one reaches its limit.
        Some(
            tyres(wheels, step.blueprint)
                .map(|(wheel, _)| tyre::solve_lateral(wheel, step.chassis))
                .fold(0.0, f32::max),
        )
    }

    fn finish(&mut self, step: &mut Step, Parts { wheels, .. }: &mut Parts) {
        for (wheel, plan) in tyres(wheels, step.blueprint).filter(|(wheel, _)| wheel.load != 0.0) {
            tyre::finish(wheel, plan, step.blueprint.tyre(plan));
        }
    }

    fn nears_stop(&self, step: &Step, wheels: &[Wheel], swing: f32) -> bool {
        let mut all = wheels.iter().zip(&step.blueprint.wheels);
        all.any(|(wheel, plan)| suspension::nears_stop(wheel, plan, step.chassis, swing, step.dt))
    }

    fn past_stop(&self, step: &Step, wheel: &Wheel, index: usize, moved: &Chassis, shift: Vec3) -> Option<(Row, f32)> {
        suspension::past_stop(wheel, &step.blueprint.wheels[index], step.chassis, moved, shift)
    }
}
