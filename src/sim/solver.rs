//! The loop that every law's rows share.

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
const PASSES: usize = 10;
/// Jolt's position correction: this many rounds, each removing this share of what is left.
const CORRECTION: (usize, f32) = (2, 0.2);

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
        let theta = suspension::prepare(blueprint, wheels, chassis, *dt);
        jolt::suspension::prepare(blueprint, wheels, chassis, *dt);
        for (wheel, plan) in wheels.iter_mut().zip(&blueprint.wheels) {
            match blueprint.tyre(plan) {
                _ if plan.game_grip => {}
                tyre if tyre.grip.is_jolt() => jolt::tyre::prepare(wheel, plan, tyre, chassis, *dt),
                tyre => tyre::prepare(wheel, plan, tyre, &blueprint.vehicle().brakes, chassis, controls, *dt),
            }
        }
        drive.prepare(blueprint, wheels, controls, *dt);
        drive.belts.prepare(blueprint, controls, chassis.forward_speed(), drive.power, *dt);
        jolt::drivetrain::update(drive, blueprint, wheels, controls, *dt);
        for (wheel, plan) in
            wheels.iter_mut().zip(&blueprint.wheels).filter(|(_, plan)| blueprint.tyre(plan).grip.is_jolt())
        {
            jolt::tyre::brake(wheel, plan, controls, *dt);
        }
        match past_tilt_limit(blueprint, chassis) {
            Some((upright, _)) => tilt.aim_about(chassis, upright),
            None => **tilt = Row::default(),
        }
        theta
    }

    pub fn solve(&mut self, theta: f32) {
        let Self { step, games, wheels, drive, workings, tilt } = self;
        let (blueprint, plans, dt) = (step.blueprint, &step.blueprint.wheels, step.dt);
        let chassis = &mut *step.chassis;
        let geared = matches!(blueprint.vehicle().drivetrain, Drivetrain::Geared { .. }) || blueprint.can.tracked;
        for (wheel, plan) in wheels.iter_mut().zip(plans) {
            if !plan.game_spring {
                wheel.strut.spring.warm_start(chassis);
                wheel.strut.stop.warm_start(chassis);
            }
            if blueprint.tyre(plan).grip.is_jolt() {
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
        for pass in 0..PASSES {
            let chassis = &mut *step.chassis;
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
            if geared && pass > 0 {
                drive.solve(blueprint, wheels, chassis, pass >= PASSES - 2, dt);
            }
            for (wheel, plan) in wheels.iter_mut().zip(plans) {
                match blueprint.tyre(plan) {
                    _ if plan.game_grip => {}
                    tyre if tyre.grip.is_jolt() => jolt::tyre::solve_longitudinal(wheel, plan, chassis),
                    tyre => tyre::solve(wheel, plan, tyre, chassis, plans.len() as f32, dt),
                }
            }
            for (wheel, _) in wheels.iter_mut().zip(plans).filter(|(_, plan)| blueprint.tyre(plan).grip.is_jolt()) {
                jolt::tyre::solve_lateral(wheel, chassis);
            }
            if tilt.response > 0.0 {
                tilt.solve(chassis, 0.0, 0.0, PUSH_ONLY);
            }
        }
        if geared {
            drive.finish(blueprint, wheels, dt);
        }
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
                tyre if tyre.grip.is_jolt() => jolt::tyre::finish(wheel, plan, tyre),
                tyre => tyre::finish(wheel, plan, tyre, self.step.chassis),
            }
        }
        self.games(|laws, step, parts| laws.finish(step, parts));
        for (wheel, plan) in self.wheels.iter_mut().zip(&blueprint.wheels) {
            wheel.turned = (wheel.turned + wheel.spin_against(self.step.chassis) * dt) % std::f32::consts::TAU;
            wheel.pose(plan);
        }
    }

    /// The shift and the turn that take the body, as this step will leave it, back toward Jolt's stops and the tilt limit.
    pub fn correction(&self) -> Option<(Vec3, Vec3)> {
        let (blueprint, start, dt) = (self.step.blueprint, &*self.step.chassis, self.step.dt);
        let plans = &blueprint.wheels;
        if blueprint.vehicle().body.max_tilt_deg >= 180.0 && plans.iter().all(|plan| plan.jolt_min_length.is_none()) {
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
            shift += row.linear * (push * start.inverse_mass);
            turn += row.turn * push;
            moved.displace(Vec3::ZERO, row.turn * push);
        }
        (shift != Vec3::ZERO || turn != Vec3::ZERO).then_some((shift, turn))
    }
}

/// The axis about which the body turns back toward upright, and by how much the cosine of its lean is too small.
fn past_tilt_limit(blueprint: &Blueprint, chassis: &Chassis) -> Option<(Vec3, f32)> {
    let limit = Some(blueprint.vehicle().body.max_tilt_deg).filter(|&limit| limit < 180.0)?;
    let (up, least) = (chassis.up(), limit.to_radians().cos());
    (up.y < least).then(|| (up.cross(Vec3::Y).normalize_or(chassis.forward()), least - up.y))
}
