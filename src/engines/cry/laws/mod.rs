//! CryEngine's laws at work.

mod arcade;
mod flight;
mod geared;
mod springs;
mod steering;
mod surface_craft;
mod tracks;
mod tyres;

use glam::{Vec3, vec3};

use self::{springs::Springs, tyres::Tyres};
use super::settings::{AirDamp, Craft, Drive, Power};
use crate::{
    model::{Blueprint, Component, Drivetrain},
    sim::{
        Wheel,
        component::Step,
        laws::{Laws, Parts},
    },
};

#[derive(Debug, Clone, Default)]
pub(super) struct State {
    springs: Springs,
    tyres: Tyres,
    /// A tank's throttle, which follows the pedal.
    throttle: f32,
}

fn drive_of(blueprint: &Blueprint) -> Option<&Drive> {
    if let Drivetrain::Cry { law } = &blueprint.vehicle().drivetrain { Some(law) } else { None }
}

impl Laws for State {
    fn command(&mut self, step: &mut Step) {
        if let Some(law) = drive_of(step.blueprint) {
            steering::command(law, step);
        }
    }

    fn push(&mut self, step: &mut Step, Parts { wheels, drive, components }: &mut Parts) {
        let blueprint = step.blueprint;
        self.springs.prepare(step, wheels);
        let law = drive_of(blueprint);
        self.tyres.prepare(step, wheels, law.map(|law| &law.power));
        if let Some(law) = law {
            match &law.power {
                Power::Geared { model } => {
                    geared::drive(model, step, wheels, drive, &mut self.tyres, &mut self.throttle)
                }
                Power::Arcade { model } => arcade::drive(model, step, wheels, drive, &mut self.tyres),
            }
            if wheels.iter().filter(|wheel| touches(wheel)).count() <= 1 && !step.situation.afloat {
                steady_in_air(&law.air, step);
            }
        }
        for (state, plan) in components.iter_mut().zip(&blueprint.component_plans) {
            let Component::CryLaw(component) = blueprint.component(plan) else { continue };
            match &component.law {
                Craft::Boat { model } => surface_craft::boat(model, state, step),
                Craft::Hover { model } => surface_craft::hover(model, state, step),
                Craft::Flight { model } => flight::by_forces(model, state, step),
                Craft::ArcadeFlight { model } => flight::arcade(model, state, step),
            }
        }
    }

    fn solve_springs(&mut self, step: &mut Step, Parts { wheels, .. }: &mut Parts, pass: usize) {
        if pass == 0 {
            self.springs.warm_start(wheels, step.chassis);
            self.tyres.warm_start(wheels, step.chassis);
        }
        self.springs.solve(wheels, step.chassis);
    }

    fn solve_tyres(&mut self, step: &mut Step, Parts { wheels, .. }: &mut Parts, _: usize) -> Option<f32> {
        self.tyres.solve(wheels, step.chassis);
        None
    }

    fn finish(&mut self, step: &mut Step, Parts { wheels, .. }: &mut Parts) {
        self.tyres.finish(step, wheels);
    }
}

fn touches(wheel: &Wheel) -> bool {
    wheel.contact.is_some_and(|contact| contact.overlap > -1e-3)
}

/// The share of the wheels that are on the ground.
fn grounded(wheels: &[Wheel]) -> f32 {
    wheels.iter().filter(|wheel| touches(wheel)).count() as f32 / wheels.len().max(1) as f32
}

/// The share of something that is lost in a step, at a rate in 1/s. However high the rate, it is never more than all.
fn lost(rate: f32, dt: f32) -> f32 {
    (rate * dt).min(1.0)
}

/// Slows the body's turning, with torques about its own axes for each kilogram and each rad/s.
fn damp_turning(step: &mut Step, rates: Vec3) -> Vec3 {
    let spin = step.chassis.rotation.inverse() * step.chassis.angular_velocity;
    let torque = step.chassis.rotation * (spin * rates * -step.mass.total);
    torque * step.chassis.resist(Vec3::ZERO, torque, step.dt)
}

fn steady_in_air(air: &AirDamp, step: &mut Step) {
    if step.chassis.velocity.length() < air.min_speed {
        return;
    }
    if !step.situation.landed {
        step.chassis.velocity.y -= (air.gravity - 1.0) * step.gravity() * step.dt;
    }
    if step.chassis.up().y < 0.0 {
        return;
    }
    let spin = step.chassis.rotation.inverse() * step.chassis.angular_velocity;
    let from_level = vec3(-step.chassis.pitch(), 0.0, step.chassis.roll());
    let is_far = from_level.abs().cmpgt(Vec3::splat(air.free_angle_deg.to_radians()));
    let is_leaving = (from_level * spin).cmpgt(Vec3::ZERO);
    let righting = Vec3::select(is_far | is_leaving, from_level * air.angle, Vec3::ZERO);
    step.chassis.twist(step.chassis.rotation * (righting * (-step.mass.total * step.dt)));
    let is_fast = spin.abs().cmpgt(Vec3::splat(air.free_rate_deg_s.to_radians()));
    damp_turning(step, Vec3::select(is_fast, air.rate, Vec3::ZERO));
}

/// Adds a speed in m/s, if it boosts forward with half of its wheels down. It presses all but a geared tank down too.
fn boost(step: &mut Step, wheels: &[Wheel], gain: f32, presses: bool) {
    if step.controls.boost && step.controls.push() > 0.0 && grounded(wheels) >= 0.5 {
        let (down, ahead) = if presses { 30f32.to_radians().sin_cos() } else { (0.0, 1.0) };
        step.chassis.velocity += (step.chassis.forward() * ahead - step.chassis.up() * down) * gain.max(0.0);
    }
}

/// To the right, in rad/s.
fn turning(step: &Step) -> f32 {
    -(step.chassis.angular_velocity - step.chassis.deck.angular).dot(step.chassis.up())
}
