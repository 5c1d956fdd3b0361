//! ETQW's laws at work. Springs, friction, motors and brakes are each a target velocity with a force limit.

mod controller;
mod forces;
mod sharing;
mod spring;
mod tyre;

use self::controller::{Orders, Servo};
use super::settings;
use crate::{
    model::{Component, Drivetrain, Grip, Spring, Vehicle, law::DriveLaw, wheel_plan::WheelPlan},
    sim::{
        component::Step,
        laws::{Laws, Parts},
        row::Row,
    },
};

#[derive(Debug, Clone, Default)]
pub(super) struct State {
    servo: Servo,
    orders: Orders,
    corners: Vec<Corner>,
}

/// What one wheel's rows are solved toward in this step. Speeds are in m/s, and limits are impulses.
#[derive(Debug, Clone, Copy, Default)]
struct Corner {
    extension: f32,
    spring_limit: f32,
    motor_speed: f32,
    motor_limit: f32,
    braking: bool,
    /// Friction along the wheel and across it.
    friction: (f32, f32),
    rolling: Row,
}

fn spring_of<'a>(vehicle: &'a Vehicle, plan: &WheelPlan) -> Option<&'a settings::Spring> {
    if let Spring::Etqw { law } = &vehicle.suspensions[plan.suspension].spring { Some(law) } else { None }
}

fn grip_of<'a>(vehicle: &'a Vehicle, plan: &WheelPlan) -> Option<&'a settings::Grip> {
    if let Grip::Etqw { law } = &vehicle.tyres[plan.tyre].grip { Some(law) } else { None }
}

fn drive_of(vehicle: &Vehicle) -> Option<&settings::Drive> {
    if let Drivetrain::Etqw { law } = &vehicle.drivetrain { Some(law) } else { None }
}

/// What springs and motors keep of their force on ground whose normal rises this much, so that walls give way.
fn footing(normal_height: f32) -> f32 {
    0.5 - 0.5 * (std::f32::consts::PI * normal_height.clamp(0.0, 1.0).powi(3)).cos()
}

/// Passes run both ways, so that no wheel is always the first to take a load.
fn order(wheels: usize, pass: usize) -> impl Iterator<Item = usize> {
    (0..wheels).map(move |index| if pass.is_multiple_of(2) { index } else { wheels - 1 - index })
}

impl Laws for State {
    fn command(&mut self, step: &mut Step) {
        if let Some(drive) = drive_of(step.blueprint.vehicle()).filter(|_| step.blueprint.can.drives_on_wheels()) {
            step.controls.steer_angle = Some(self.servo.steer(drive, step));
            step.controls.boost &= step.controls.push() > 0.0;
        }
    }

    fn push(&mut self, step: &mut Step, parts: &mut Parts) {
        let blueprint = step.blueprint;
        let vehicle = step.blueprint.vehicle();
        self.orders = Orders::new(drive_of(vehicle), step, parts.drive.power);
        self.corners.resize(parts.wheels.len(), Corner::default());
        let shares = tyre::track_shares(parts.wheels, &blueprint.wheels);
        for ((wheel, plan), corner) in parts.wheels.iter_mut().zip(&blueprint.wheels).zip(&mut self.corners) {
            if let Some(law) = spring_of(vehicle, plan) {
                spring::prepare(law, wheel, plan, corner, step);
            }
            if let Some(law) = grip_of(vehicle, plan) {
                tyre::prepare(law, wheel, plan, corner, (&self.orders, shares), step);
            }
        }
        sharing::even_out(parts.wheels, &self.corners, blueprint);
        // Each must see the same motion, or the first of a pair would change what the second does.
        let start = *step.chassis;
        for (state, plan) in parts.components.iter_mut().zip(&blueprint.component_plans) {
            if let Component::EtqwLaw(law) = blueprint.component(plan) {
                forces::apply(&law.action, state, &start, step);
            }
        }
    }

    fn solve_springs(&mut self, step: &mut Step, parts: &mut Parts, pass: usize) {
        let plans = &step.blueprint.wheels;
        let vehicle = step.blueprint.vehicle();
        if pass == 0 {
            for ((wheel, plan), corner) in parts.wheels.iter_mut().zip(plans).zip(&mut self.corners) {
                if spring_of(vehicle, plan).is_some() {
                    wheel.strut.spring.warm_start(step.chassis);
                }
                if grip_of(vehicle, plan).is_some() {
                    let rows = [&mut corner.rolling, &mut wheel.tread.longitudinal, &mut wheel.tread.lateral];
                    rows.into_iter().for_each(|row| row.warm_start(step.chassis));
                }
            }
        }
        for index in order(plans.len(), pass).filter(|&index| spring_of(vehicle, &plans[index]).is_some()) {
            spring::solve(&mut parts.wheels[index], &self.corners[index], step.chassis);
        }
    }

    fn solve_tyres(&mut self, step: &mut Step, parts: &mut Parts, pass: usize) -> Option<f32> {
        let plans = &step.blueprint.wheels;
        let vehicle = step.blueprint.vehicle();
        for index in order(plans.len(), pass).filter(|&index| grip_of(vehicle, &plans[index]).is_some()) {
            tyre::solve(&mut parts.wheels[index], &mut self.corners[index], step.chassis);
        }
        None
    }

    fn finish(&mut self, step: &mut Step, parts: &mut Parts) {
        let plans = &step.blueprint.wheels;
        let vehicle = step.blueprint.vehicle();
        let mut pull = 0.0;
        for ((wheel, plan), corner) in parts.wheels.iter_mut().zip(plans).zip(&self.corners) {
            if grip_of(vehicle, plan).is_some() {
                tyre::finish(wheel, plan, corner, step);
                pull += wheel.drive_torque / plan.radius;
            }
        }
        if let Some(law) = drive_of(vehicle) {
            let drive = &mut *parts.drive;
            let (idle, redline) = law.speed_range();
            drive.engine_speed = (step.chassis.forward_speed().abs() * law.ratio()).min(1.5 * redline).max(idle);
            drive.engine_torque = pull * self.orders.gear.signum() as f32 / law.ratio();
            drive.gears.gear = self.orders.gear;
            drive.gears.clutch = 1.0;
        }
    }
}
