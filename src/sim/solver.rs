//! The loop that every law's rows share.

use std::f32::consts::TAU;

use glam::Vec3;
use rapier3d::prelude::ImpulseJointHandle;

use super::{
    Chassis,
    component::{self, ComponentState, Step},
    laws::{Laws, Parts},
    row::{PUSH_ONLY, Row},
    steering,
};
use crate::model::{Blueprint, law::GameEngine};

/// Some laws' tyres do not converge, so their results depend on this number.
pub(crate) const PASSES: usize = 10;
/// The position is corrected in this many rounds, each removing this share of what is left.
const CORRECTION_ROUNDS: usize = 2;
const CORRECTION_SHARE: f32 = 0.2;

/// The passes end early once one changes no speed by this much, in m/s. That is a few times f32's rounding.
pub(crate) fn settled_below(chassis: &Chassis) -> f32 {
    1e-6 * (1.0 + chassis.velocity.abs().max_element())
}

/// What the solver keeps of a vehicle from step to step.
#[derive(Debug, Clone, Default)]
pub(super) struct Memory {
    laws: Vec<(GameEngine, Box<dyn Laws>)>,
    /// The row that keeps the body from leaning past its limit.
    pub tilt: Row,
    /// One for each wheel and each point that it rests on while the vehicle lies on its side or its back, and otherwise none.
    flanks: Vec<ComponentState>,
    /// Of the joints in which it is the first body.
    pub joints: Vec<(ImpulseJointHandle, [f32; 6])>,
}

impl Memory {
    /// Keeps the state of the laws that the vehicle still has.
    pub fn retune(&mut self, blueprint: &Blueprint) {
        self.flanks.reserve(blueprint.wheels.len());
        let mut old = std::mem::take(&mut self.laws);
        for &engine in &blueprint.engines {
            let kept = old.extract_if(.., |(own, _)| *own == engine).next();
            self.laws.push(kept.unwrap_or_else(|| (engine, engine.laws())));
        }
    }

    pub fn restart_laws(&mut self) {
        self.laws.iter_mut().for_each(|(engine, laws)| *laws = engine.laws());
    }
}

/// One vehicle during one step.
pub(super) struct Solver<'a> {
    pub step: Step<'a>,
    pub parts: Parts<'a>,
    pub memory: &'a mut Memory,
}

impl Solver<'_> {
    /// Runs one stage of every engine's laws.
    fn each(&mut self, mut stage: impl FnMut(&mut dyn Laws, &mut Step, &mut Parts)) {
        self.memory.laws.iter_mut().for_each(|(_, laws)| stage(&mut **laws, &mut self.step, &mut self.parts));
    }

    /// Lets components and laws rewrite the controls, and moves the steering's `angle` by the result.
    pub fn steer(&mut self, angle: &mut f32) {
        component::command(self.parts.components, &mut self.step);
        self.each(|laws, step, _| laws.command(step));
        let Step { blueprint, controls, dt, .. } = self.step;
        steering::steer(angle, blueprint, self.parts.wheels, self.step.chassis, controls, dt);
    }

    pub fn find_ground(&mut self) {
        let Step { blueprint, chassis, around, dt, .. } = &self.step;
        for (wheel, plan) in self.parts.wheels.iter_mut().zip(&blueprint.wheels) {
            wheel.find_ground(blueprint, plan, chassis, around, *dt);
        }
    }

    /// Sets up the rows from the motion as the step begins. `rests` are the points of the body that it lies on.
    pub fn prepare(&mut self, rests: &[Vec3]) {
        self.each(|laws, step, parts| laws.prepare_wheels(step, parts));
        self.each(|laws, step, parts| laws.prepare_drive(step, parts));
        match past_tilt_limit(self.step.blueprint, self.step.chassis) {
            Some((upright, _)) => self.memory.tilt.aim_about(self.step.chassis, upright),
            None => self.memory.tilt = Row::default(),
        }
        let count = if self.step.chassis.is_overturned() { self.parts.wheels.len() + rests.len() } else { 0 };
        self.memory.flanks.resize_with(count, Default::default);
        for (state, &point) in self.memory.flanks.iter_mut().skip(self.parts.wheels.len()).zip(rests) {
            component::rest(point, state, &self.step);
        }
        for ((flank, wheel), plan) in
            self.memory.flanks.iter_mut().zip(&*self.parts.wheels).zip(&self.step.blueprint.wheels)
        {
            component::flank(wheel, plan, flank, &self.step);
        }
    }

    /// Lets components and laws push the body outright.
    pub fn push(&mut self) {
        component::apply(self.parts.components, &mut self.step);
        self.each(|laws, step, parts| laws.push(step, parts));
    }

    pub fn solve(&mut self) {
        if let [(_, laws)] = &mut self.memory.laws[..]
            && self.parts.components.is_empty()
            && self.memory.flanks.is_empty()
            && self.memory.tilt.response == 0.0
            && laws.solve_alone(&mut self.step, &mut self.parts)
        {
            return;
        }
        self.warm_start();
        let negligible = self.memory.laws.iter().map(|(_, laws)| laws.negligible(&self.step)).reduce(f32::min);
        let settled = settled_below(self.step.chassis) + negligible.unwrap_or(0.0);
        for pass in 0..PASSES {
            // A drivetrain may join at the second pass.
            if self.pass(pass) < settled && pass > 0 {
                break;
            }
        }
    }

    pub fn warm_start(&mut self) {
        self.each(|laws, step, parts| laws.warm_start(step, parts));
        self.memory.tilt.warm_start(self.step.chassis);
        self.parts
            .components
            .iter_mut()
            .chain(&mut self.memory.flanks)
            .for_each(|state| state.warm_start(self.step.chassis));
        self.each(|laws, step, parts| laws.warm_start_drive(step, parts));
    }

    /// Solves every row once. Gives the most that this changed any speed of the body, or of a driven rim.
    pub fn pass(&mut self, pass: usize) -> f32 {
        let Chassis { velocity, angular_velocity, .. } = *self.step.chassis;
        let mut spun = 0.0f32;
        self.parts
            .components
            .iter_mut()
            .chain(&mut self.memory.flanks)
            .for_each(|state| state.solve(self.step.chassis));
        self.each(|laws, step, parts| laws.solve_springs(step, parts, pass));
        self.each(|laws, step, parts| spun = spun.max(laws.solve_tyres(step, parts, pass).unwrap_or(f32::INFINITY)));
        let chassis = &mut *self.step.chassis;
        if self.memory.tilt.response > 0.0 {
            self.memory.tilt.solve(chassis, 0.0, 0.0, PUSH_ONLY);
        }
        let changes = (chassis.velocity - velocity).abs().max((chassis.angular_velocity - angular_velocity).abs());
        changes.max_element().max(spun)
    }

    /// Turns impulses into what the wheels report.
    pub fn finish(&mut self) {
        let dt = self.step.dt;
        self.parts.components.iter_mut().for_each(|state| state.finish(dt));
        for wheel in &mut *self.parts.wheels {
            wheel.load = wheel.normal_impulse() / dt;
            wheel.longitudinal_force = wheel.tread.longitudinal.impulse / dt;
            wheel.lateral_force = wheel.tread.lateral.impulse / dt;
            if wheel.load == 0.0 {
                (wheel.slip_ratio, wheel.slip_angle, wheel.grip_used, wheel.aligning_torque) = Default::default();
            }
        }
        self.each(|laws, step, parts| laws.finish(step, parts));
        for (wheel, plan) in self.parts.wheels.iter_mut().zip(&self.step.blueprint.wheels) {
            wheel.turned += wheel.spin_against(self.step.chassis) * dt;
            if wheel.turned.abs() >= TAU {
                wheel.turned %= TAU;
            }
            wheel.pose(plan);
        }
    }

    /// The shift and the turn that take the body, as this step will leave it, back toward rigid stops and the tilt limit.
    pub fn correction(&self) -> Option<(Vec3, Vec3)> {
        let Step { blueprint, chassis: ref start, dt, .. } = self.step;
        let wheels = &*self.parts.wheels;
        let laws = || self.memory.laws.iter().map(|(_, laws)| laws);
        let swing = start.angular_velocity.length() * dt;
        if blueprint.least_up.is_none_or(|least| start.axes.y_axis.y - swing > least)
            && !laws().any(|laws| laws.nears_stop(&self.step, wheels, swing))
        {
            return None;
        }
        let mut moved = **start;
        moved.displace(Vec3::ZERO, start.angular_velocity * dt);
        let [mut shift, mut turn] = [Vec3::ZERO; 2];
        for index in (0..CORRECTION_ROUNDS).flat_map(|_| 0..=wheels.len()) {
            let fault = match wheels.get(index) {
                Some(wheel) => laws()
                    .find_map(|laws| laws.past_stop(&self.step, wheel, index, &moved, start.velocity * dt + shift)),
                None => past_tilt_limit(blueprint, &moved).map(|(upright, depth)| {
                    let mut row = Row::default();
                    row.aim_about(&moved, upright);
                    (row, depth)
                }),
            };
            let Some((row, depth)) = fault else { continue };
            let push = CORRECTION_SHARE * depth / row.response;
            shift += Vec3::from(row.linear) * (push * start.inverse_mass);
            turn += Vec3::from(row.turn) * push;
            moved.displace(Vec3::ZERO, Vec3::from(row.turn) * push);
        }
        (shift != Vec3::ZERO || turn != Vec3::ZERO).then_some((shift, turn))
    }
}

/// The axis about which the body turns back toward upright, and by how much the cosine of its lean is too small.
fn past_tilt_limit(blueprint: &Blueprint, chassis: &Chassis) -> Option<(Vec3, f32)> {
    let up = Vec3::from(chassis.axes.y_axis);
    let least = blueprint.least_up?;
    (up.y < least).then(|| (up.cross(Vec3::Y).normalize_or(chassis.forward()), least - up.y))
}
