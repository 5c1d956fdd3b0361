//! ETQW's laws at work. Springs, friction, motors and brakes are each a target velocity with a force limit.

mod controller;
mod forces;
mod sharing;
mod spring;
mod tyre;

use self::controller::{Orders, Servo};
use super::{
    component::Step,
    games::{Laws, Parts},
    row::Row,
};
use crate::model::{Component, Drivetrain, Grip, Spring, Vehicle, blueprint::WheelPlan, etqw, law::DriveLaw};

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

fn spring_of<'a>(vehicle: &'a Vehicle, plan: &WheelPlan) -> Option<&'a etqw::Spring> {
    if let Spring::Etqw { law } = &vehicle.suspensions[plan.suspension].spring { Some(law) } else { None }
}

fn grip_of<'a>(vehicle: &'a Vehicle, plan: &WheelPlan) -> Option<&'a etqw::Grip> {
    if let Grip::Etqw { law } = &vehicle.tyres[plan.tyre].grip { Some(law) } else { None }
}

fn drive_of(vehicle: &Vehicle) -> Option<&etqw::Drive> {
    if let Drivetrain::Etqw { law } = &vehicle.drivetrain { Some(law) } else { None }
}

/// What springs and motors keep of their force on ground whose normal rises this much, so that walls give way.
fn footing(normal_height: f32) -> f32 {
    0.5 - 0.5 * (std::f32::consts::PI * normal_height.clamp(0.0, 1.0).powi(3)).cos()
}

impl Laws for State {
    fn command(&mut self, step: &mut Step, _: Parts) {
        if let Some(drive) = drive_of(step.blueprint.vehicle()).filter(|_| step.blueprint.can.drives_on_wheels()) {
            step.controls.steer_angle = Some(self.servo.steer(drive, step));
        }
    }

    fn prepare(&mut self, step: &mut Step, parts: Parts) {
        let (blueprint, vehicle) = (step.blueprint, step.blueprint.vehicle());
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
        for (working, fitting) in parts.workings.iter_mut().zip(&blueprint.fittings) {
            if let Component::EtqwLaw(law) = blueprint.component(fitting) {
                forces::apply(&law.action, working, &start, step);
            }
        }
    }

    fn solve(&mut self, step: &mut Step, parts: Parts, pass: usize) {
        let (plans, vehicle) = (&step.blueprint.wheels, step.blueprint.vehicle());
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
        // Passes run both ways, so that no wheel is always the first to take a load.
        let order = (0..plans.len()).map(|index| if pass.is_multiple_of(2) { index } else { plans.len() - 1 - index });
        for index in order.clone().filter(|&index| spring_of(vehicle, &plans[index]).is_some()) {
            spring::solve(&mut parts.wheels[index], &self.corners[index], step.chassis);
        }
        for index in order.filter(|&index| grip_of(vehicle, &plans[index]).is_some()) {
            tyre::solve(&mut parts.wheels[index], &mut self.corners[index], step.chassis);
        }
    }

    fn finish(&mut self, step: &mut Step, parts: Parts) {
        let (plans, vehicle) = (&step.blueprint.wheels, step.blueprint.vehicle());
        let mut pull = 0.0;
        for ((wheel, plan), corner) in parts.wheels.iter_mut().zip(plans).zip(&self.corners) {
            if grip_of(vehicle, plan).is_some() {
                tyre::finish(wheel, plan, corner, step);
                pull += wheel.drive_torque / plan.radius;
            }
        }
        if let Some(law) = drive_of(vehicle) {
            let drive = parts.drive;
            let (idle, redline) = law.speed_range();
            drive.engine_speed = (step.chassis.forward_speed().abs() * law.ratio()).min(1.5 * redline).max(idle);
            drive.engine_torque = pull * self.orders.gear.signum() as f32 / law.ratio();
            (drive.gears.gear, drive.gears.clutch) = (self.orders.gear, 1.0);
        }
    }
}
