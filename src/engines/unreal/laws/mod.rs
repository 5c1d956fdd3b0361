//! Unreal Engine 2's laws at work.

mod boat;
mod body;
mod drive;
mod spring;
mod tyre;

use super::settings::{self, Action};
use crate::{
    model::{Blueprint, Component, Drivetrain, Grip, Spring, wheel_plan::WheelPlan},
    sim::{
        component::Step,
        laws::{Laws, Parts},
    },
};

#[derive(Debug, Clone, Default)]
pub(super) struct State {
    driveline: drive::Driveline,
    pilot: body::Pilot,
    /// One for each wheel.
    corners: Vec<(spring::Contact, tyre::Patch)>,
}

fn drive_of(blueprint: &Blueprint) -> Option<&settings::Drive> {
    if let Drivetrain::Unreal { law } = &blueprint.vehicle().drivetrain { Some(law) } else { None }
}

fn spring_of<'a>(blueprint: &'a Blueprint, plan: &WheelPlan) -> Option<&'a settings::Spring> {
    if let Spring::Unreal { law } = &blueprint.vehicle().suspensions[plan.suspension].spring { Some(law) } else { None }
}

fn grip_of<'a>(blueprint: &'a Blueprint, plan: &WheelPlan) -> Option<&'a settings::Grip> {
    if let Grip::Unreal { law } = &blueprint.tyre(plan).grip { Some(law) } else { None }
}

/// Each with its place among the components.
fn actions(blueprint: &Blueprint) -> impl Iterator<Item = (usize, &Action)> {
    blueprint.component_plans.iter().enumerate().filter_map(|(index, plan)| match blueprint.component(plan) {
        Component::UnrealLaw(law) => Some((index, &law.action)),
        _ => None,
    })
}

impl Laws for State {
    fn command(&mut self, step: &mut Step) {
        if let Some(law) = drive_of(step.blueprint) {
            self.driveline.command(law, step);
        }
    }

    fn prepare_wheels(&mut self, step: &mut Step, Parts { wheels, .. }: &mut Parts) {
        for (_, action) in actions(step.blueprint) {
            if let &Action::Boat { waterline } = action {
                boat::find_floor(waterline, step, wheels);
            }
        }
    }

    fn push(&mut self, step: &mut Step, Parts { wheels, drive, components }: &mut Parts) {
        let blueprint = step.blueprint;
        self.corners.resize_with(wheels.len(), Default::default);
        if let Some(law) = drive_of(blueprint) {
            self.driveline.turn(law, step, wheels, drive);
        }
        // Every wheel must see the same motion, or the first one's twist would make the next answer differently.
        let start = *step.chassis;
        for ((wheel, plan), (contact, patch)) in wheels.iter_mut().zip(&blueprint.wheels).zip(&mut self.corners) {
            if let Some(law) = spring_of(blueprint, plan) {
                contact.prepare(law, wheel, plan, step);
            }
            match grip_of(blueprint, plan) {
                Some(law) => patch.prepare(law, wheel, plan, &self.driveline, &start, step),
                None if drive_of(blueprint).is_some() => wheel.twist(plan, step.chassis, wheel.drive_torque * step.dt),
                None => {}
            }
        }
        tyre::join_tracks(blueprint, wheels);
        for (index, action) in actions(blueprint) {
            self.pilot.act(action, &mut components[index], &start, step);
        }
    }

    fn solve_springs(&mut self, step: &mut Step, Parts { wheels, .. }: &mut Parts, pass: usize) {
        let blueprint = step.blueprint;
        let springs = wheels.iter_mut().zip(&blueprint.wheels).zip(&self.corners);
        for ((wheel, _), (contact, _)) in springs.filter(|((_, plan), _)| spring_of(blueprint, plan).is_some()) {
            contact.solve(wheel, step.chassis, pass);
        }
    }

    fn solve_tyres(&mut self, step: &mut Step, Parts { wheels, .. }: &mut Parts, pass: usize) -> Option<f32> {
        let blueprint = step.blueprint;
        let tyres = wheels.iter_mut().zip(&blueprint.wheels).zip(&mut self.corners);
        for ((wheel, plan), (_, patch)) in tyres.filter(|((_, plan), _)| grip_of(blueprint, plan).is_some()) {
            patch.solve(wheel, plan, step.chassis, pass);
        }
        None
    }

    fn finish(&mut self, step: &mut Step, Parts { wheels, .. }: &mut Parts) {
        let blueprint = step.blueprint;
        for ((wheel, plan), (_, patch)) in wheels.iter_mut().zip(&blueprint.wheels).zip(&self.corners) {
            if grip_of(blueprint, plan).is_some() {
                patch.finish(wheel, plan, step);
            }
        }
        actions(blueprint).for_each(|(_, action)| body::limit(action, step.chassis));
    }
}
