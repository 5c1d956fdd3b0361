//! The loop that every law's rows share.

use std::f32::consts::TAU;

use glam::Vec3;

use super::{
    Chassis, Wheel,
    component::{Step, Working},
    drivetrain::Drive,
    games::{Games, Laws, Parts},
    jolt,
    row::{PUSH_ONLY, Row},
    suspension, tyre,
};
use crate::model::{Blueprint, Drivetrain};

/// Jolt's number. Its tyre does not converge, so its results depend on it.
pub(super) const PASSES: usize = 10;
/// Jolt's position correction: this many rounds, each removing this share of what is left.
const CORRECTION: (usize, f32) = (2, 0.2);

/// The passes end early once one changes no speed by this much, in m/s. That is a few times f32's rounding.
pub(super) fn settled_below(chassis: &Chassis) -> f32 {
    1e-6 * (1.0 + chassis.velocity.abs().max_element())
}

pub(super) struct Solver<'a, 's> {
    pub step: &'a mut Step<'s>,
    pub games: &'a mut Games,
    pub wheels: &'a mut [Wheel],
    pub drive: &'a mut Drive,
    pub workings: &'a mut [Working],
    /// The row that keeps the body from leaning past its limit.
    pub tilt: &'a mut Row,
}

impl Solver<'_, '_> {
    /// Runs one stage of the game engines' laws.
    pub fn games(&mut self, stage: impl Fn(&mut dyn Laws, &mut Step, Parts)) {
        self.games.each(self.step, Parts { wheels: self.wheels, drive: self.drive, workings: self.workings }, stage);
    }

    /// Sets up the rows from the motion as the step begins. Gives how implicit the native springs are.
    pub fn prepare(&mut self) -> f32 {
        let Self { step: Step { blueprint, chassis, controls, dt, .. }, wheels, drive, tilt, .. } = self;
        let controls = *controls;
        let theta = if blueprint.only_jolt { 0.0 } else { suspension::prepare(blueprint, wheels, chassis, *dt) };
        jolt::suspension::prepare(blueprint, wheels, chassis, *dt);
        for (wheel, plan) in wheels.iter_mut().zip(&blueprint.wheels) {
            match blueprint.tyre(plan) {
                _ if plan.game_grip => {}
                tyre if plan.jolt_grip => jolt::tyre::prepare(wheel, plan, tyre, chassis, *dt),
                tyre => tyre::prepare(wheel, plan, tyre, &blueprint.vehicle().brakes, chassis, controls, *dt),
            }
        }
        drive.prepare(blueprint, wheels, controls, *dt);
        drive.belts.prepare(blueprint, controls, chassis.forward_speed(), drive.power, *dt);
        jolt::drivetrain::update(drive, blueprint, wheels, controls, *dt);
        for (wheel, plan) in wheels.iter_mut().zip(&blueprint.wheels).filter(|(_, plan)| plan.jolt_grip) {
            jolt::tyre::brake(wheel, plan, controls, *dt);
        }
        match past_tilt_limit(blueprint, chassis) {
            Some((upright, _)) => tilt.aim_about(chassis, upright),
            None => **tilt = Row::default(),
        }
        theta
    }

    pub fn solve(&mut self, theta: f32) {
        let blueprint = self.step.blueprint;
        let unleant = self.tilt.response == 0.0;
        if blueprint.only_jolt && unleant && jolt::rolling::solve(self.wheels, &blueprint.wheels, self.step.chassis) {
            return;
        }
        self.warm_start();
        let settled = settled_below(self.step.chassis);
        for pass in 0..PASSES {
            // The drivetrain joins at the second pass, and the games' laws keep state that this does not see.
            if self.pass(pass, theta) < settled && pass > 1 && blueprint.engines.is_empty() {
                break;
            }
        }
        if self.is_geared() {
            self.drive.finish(blueprint, self.wheels, self.step.dt);
        }
    }

    /// Whether the drivetrain has rows.
    fn is_geared(&self) -> bool {
        matches!(self.step.blueprint.vehicle().drivetrain, Drivetrain::Geared { .. }) || self.step.blueprint.can.tracked
    }

    fn warm_start(&mut self) {
        let geared = self.is_geared();
        let Self { step: Step { blueprint, chassis, .. }, wheels, drive, workings, tilt, .. } = self;
        for (wheel, plan) in wheels.iter_mut().zip(&blueprint.wheels) {
            if !plan.game_spring {
                wheel.strut.spring.warm_start(chassis);
                wheel.strut.stop.warm_start(chassis);
            }
            if plan.jolt_grip {
                jolt::tyre::warm_start(wheel, chassis)
            } else if !plan.game_grip {
                tyre::warm_start(wheel, plan, chassis)
            }
        }
        tilt.warm_start(chassis);
        workings.iter_mut().for_each(|working| working.warm_start(chassis));
        if geared {
            drive.warm_start(blueprint, wheels, chassis);
        }
    }

    /// Solves every row once. Gives the most that this changed any speed of the body, or of a driven rim.
    fn pass(&mut self, pass: usize, theta: f32) -> f32 {
        let geared = self.is_geared();
        let Self { step, games, wheels, drive, workings, tilt } = self;
        let (blueprint, plans, dt) = (step.blueprint, &step.blueprint.wheels, step.dt);
        let chassis = &mut *step.chassis;
        let (velocity, angular_velocity) = (chassis.velocity, chassis.angular_velocity);
        workings.iter_mut().for_each(|working| working.solve(chassis));
        for (index, plan) in plans.iter().enumerate() {
            match plan.jolt_min_length {
                Some(_) => jolt::suspension::solve(&mut wheels[index], chassis),
                None if plan.game_spring => {}
                None => suspension::solve(wheels, index, plan, chassis, theta, dt),
            }
        }
        games.each(step, Parts { wheels, drive, workings }, |laws, step, parts| laws.solve(step, parts, pass));
        let chassis = &mut *step.chassis;
        // The drivetrain needs the tyres to have answered once. They come last, so that no force exceeds its limit.
        let spun =
            if geared && pass > 0 { drive.solve(blueprint, wheels, chassis, pass >= PASSES - 2, dt) } else { 0.0 };
        for (wheel, plan) in wheels.iter_mut().zip(plans) {
            if plan.jolt_grip {
                jolt::tyre::solve_longitudinal(wheel, plan, chassis);
            } else if !plan.game_grip {
                tyre::solve(wheel, plan, blueprint.tyre(plan), chassis, plans.len() as f32, dt);
            }
        }
        for (wheel, _) in wheels.iter_mut().zip(plans).filter(|(_, plan)| plan.jolt_grip) {
            jolt::tyre::solve_lateral(wheel, chassis);
        }
        if tilt.response > 0.0 {
            tilt.solve(chassis, 0.0, 0.0, PUSH_ONLY);
        }
        let changes = (chassis.velocity - velocity).abs().max((chassis.angular_velocity - angular_velocity).abs());
        changes.max_element().max(spun)
    }

    /// Turns impulses into what the wheels report.
    pub fn finish(&mut self) {
        let (blueprint, dt) = (self.step.blueprint, self.step.dt);
        self.workings.iter_mut().for_each(|working| working.finish(dt));
        for (wheel, plan) in self.wheels.iter_mut().zip(&blueprint.wheels) {
            if plan.has_native_spring() {
                suspension::finish(wheel, plan, dt);
            }
            wheel.load = wheel.normal_impulse() / dt;
            wheel.longitudinal_force = wheel.tread.longitudinal.impulse / dt;
            wheel.lateral_force = wheel.tread.lateral.impulse / dt;
            match blueprint.tyre(plan) {
                _ if wheel.load == 0.0 => (wheel.slip_ratio, wheel.slip_angle, wheel.grip_used) = (0.0, 0.0, 0.0),
                _ if plan.game_grip => {}
                tyre if plan.jolt_grip => jolt::tyre::finish(wheel, plan, tyre),
                tyre => tyre::finish(wheel, plan, tyre, self.step.chassis),
            }
        }
        self.games(|laws, step, parts| laws.finish(step, parts));
        for (wheel, plan) in self.wheels.iter_mut().zip(&blueprint.wheels) {
            wheel.turned += wheel.spin_against(self.step.chassis) * dt;
            if wheel.turned.abs() >= TAU {
                wheel.turned %= TAU;
            }
            wheel.pose(plan);
        }
    }

    /// The shift and the turn that take the body, as this step will leave it, back toward Jolt's stops and the tilt limit.
    pub fn correction(&self) -> Option<(Vec3, Vec3)> {
        let (blueprint, start, dt) = (self.step.blueprint, &*self.step.chassis, self.step.dt);
        let plans = &blueprint.wheels;
        let swing = start.angular_velocity.length() * dt;
        let nears_stop = |(wheel, plan)| jolt::suspension::nears_stop(wheel, plan, start, swing, dt);
        if blueprint.least_up.is_none_or(|least| start.axes.y_axis.y - swing > least)
            && !self.wheels.iter().zip(plans).any(nears_stop)
        {
            return None;
        }
        let mut moved = *start;
        moved.displace(Vec3::ZERO, start.angular_velocity * dt);
        let (mut shift, mut turn) = (Vec3::ZERO, Vec3::ZERO);
        for index in (0..CORRECTION.0).flat_map(|_| 0..=plans.len()) {
            let fault = match plans.get(index) {
                Some(plan) => {
                    jolt::suspension::past_stop(&self.wheels[index], plan, start, &moved, start.velocity * dt + shift)
                }
                None => past_tilt_limit(blueprint, &moved).map(|(upright, depth)| {
                    let mut row = Row::default();
                    row.aim_about(&moved, upright);
                    (row, depth)
                }),
            };
            let Some((row, depth)) = fault else { continue };
            let push = CORRECTION.1 * depth / row.response;
            shift += Vec3::from(row.linear) * (push * start.inverse_mass);
            turn += Vec3::from(row.turn) * push;
            moved.displace(Vec3::ZERO, Vec3::from(row.turn) * push);
        }
        (shift != Vec3::ZERO || turn != Vec3::ZERO).then_some((shift, turn))
    }
}

/// The axis about which the body turns back toward upright, and by how much the cosine of its lean is too small.
fn past_tilt_limit(blueprint: &Blueprint, chassis: &Chassis) -> Option<(Vec3, f32)> {
    let (up, least) = (Vec3::from(chassis.axes.y_axis), blueprint.least_up?);
    (up.y < least).then(|| (up.cross(Vec3::Y).normalize_or(chassis.forward()), least - up.y))
}
