//! The native drivetrain: engine, clutch and differentials as rows between spinning parts.
//!
//! Rows cannot explode however stiff they are. But an engine in first gear is many times heavier than the wheels that
//! join it to the body, and plain passes would need hundreds of rounds to carry a change across them. So each row
//! takes a wheel to be as heavy as its tyre has just proved to be, which is Newton's step. A tyre that then lets go is
//! light again in the next pass, and that undoes the excess.

use std::ops::Range;

use super::{
    Chassis, Controls, Wheel,
    gearbox::Gears,
    shafts::{Shafts, shares},
    tracks::Belts,
};
use crate::model::{Blueprint, Differential, Drivetrain, Engine, Gearbox, units::RPM};

/// How quickly a slipping clutch brings the engine to the speed it is meant to hold, in s.
const BITE_TIME: f32 = 0.15;
/// Wheel speed above the road's that traction control always allows, in m/s.
const TRACTION_SLACK: f32 = 0.3;
/// The slip angle of an unsteered wheel from which the drift assist overrides traction control, in radians.
const DRIFTING: f32 = 0.2;

/// The turning parts of any drivetrain.
#[derive(Debug, Clone, Default)]
pub(crate) struct Drive {
    /// In rad/s.
    pub engine_speed: f32,
    /// What the engine made in the last step, in N·m.
    pub engine_torque: f32,
    pub gears: Gears,
    /// What the engine's torque is multiplied by, for boost and damage.
    pub power: f32,
    pub(super) belts: Belts,
    clutch: Clutch,
    couplings: Vec<Coupling>,
    /// For each wheel: its spin against the body as it will be once its tyre has answered, and how that answers.
    shafts: Vec<(f32, f32)>,
}

/// The engine and the clutch over one step, as impulses.
#[derive(Debug, Clone, Copy, Default)]
struct Clutch {
    ratio: f32,
    inertia: f32,
    /// The engine gives `wanted`, unless that would take it outside `speeds`. Then it gives what `range` allows.
    wanted: f32,
    range: (f32, f32),
    speeds: (f32, f32),
    limits: (f32, f32),
    /// The fastest that traction control lets the gearbox turn.
    traction_speed: f32,
    engine: f32,
    impulse: f32,
}

/// A limited-slip or locked differential between two groups of wheels.
#[derive(Debug, Clone)]
struct Coupling {
    sides: [Range<usize>; 2],
    differential: Differential,
    impulse: f32,
}

impl Drive {
    /// Takes on a new definition, and keeps the engine's speed and the gear.
    pub fn retune(&mut self, blueprint: &Blueprint) {
        let vehicle = blueprint.vehicle();
        self.shafts.resize(blueprint.wheels.len(), (0.0, 0.0));
        self.engine_speed = vehicle.drivetrain.speed_range().map_or(0.0, |(idle, _)| self.engine_speed.max(idle));
        self.gears.gear = self.gears.gear.min(vehicle.drivetrain.forward_ratios().len() as i32);
        self.belts.retune(blueprint);
        let before = std::mem::take(&mut self.couplings);
        let Drivetrain::Geared { centre_differential, .. } = &vehicle.drivetrain else {
            return self.clutch = Clutch::default();
        };
        let driven = || {
            vehicle.axles.iter().zip(&blueprint.axles).filter(|(axle, wheels)| {
                axle.drive > 0.0 && blueprint.wheels[(*wheels).clone()].iter().any(|wheel| !wheel.in_track)
            })
        };
        let across = driven()
            .filter(|(axle, _)| axle.mirror)
            .map(|(axle, pair)| ([pair.start..pair.start + 1, pair.start + 1..pair.end], &axle.differential));
        let between = driven().zip(driven().skip(1)).map(|(a, b)| ([a.1.clone(), b.1.clone()], centre_differential));
        for (sides, differential) in across.chain(between).filter(|item| *item.1 != Differential::default()) {
            let impulse = before.iter().find(|old| old.sides == sides).map_or(0.0, |old| old.impulse);
            self.couplings.push(Coupling { sides, differential: differential.clone(), impulse });
        }
    }

    pub fn prepare(&mut self, blueprint: &Blueprint, wheels: &[Wheel], controls: Controls, dt: f32) {
        let Drivetrain::Geared { engine, gearbox, traction_control, traction_slip, .. } =
            &blueprint.vehicle().drivetrain
        else {
            return;
        };
        let output = |speed: &dyn Fn(&Wheel, f32) -> f32| -> f32 {
            wheels
                .iter()
                .zip(&blueprint.wheels)
                .map(|(wheel, plan)| plan.drive * speed(wheel, plan.radius) / plan.radius)
                .sum()
        };
        // A tyre that pulls slips a little, and the engine must be allowed that much or it meets the limiter first.
        let gripping = output(&|wheel, radius| {
            (wheel.spin * radius).min(1.1 * wheel.tread.road_speed).max(wheel.tread.road_speed)
        });
        let old_gear = self.gears.gear;
        self.gears.update(gearbox, engine, controls, gripping, dt);
        let ratio = self.gears.ratio(gearbox);
        let allowed = |wheel: &Wheel, _| {
            let road = wheel.tread.road_speed;
            road + (traction_slip * road.abs()).max(TRACTION_SLACK).copysign(ratio)
        };
        // A drift that is being held needs its wheelspin.
        let is_drifting = blueprint.vehicle().assists.drift_hold > 0.0
            && wheels
                .iter()
                .zip(&blueprint.wheels)
                .any(|(wheel, plan)| plan.steer <= 0.0 && wheel.slip_angle.abs() > DRIFTING);
        let traction_speed =
            if *traction_control && !is_drifting && ratio != 0.0 { ratio * output(&allowed) } else { f32::INFINITY };
        let kept = if self.gears.gear == old_gear { self.clutch.impulse } else { 0.0 };
        let capacity = if ratio != 0.0 && blueprint.gearing() > 0.0 {
            blueprint.peak_torque * gearbox.clutch_strength * self.power.max(1.0)
        } else {
            0.0
        };
        self.clutch =
            self.plan_clutch(engine, gearbox, controls.throttle, capacity * self.gears.clutch * dt, traction_speed, dt);
        self.clutch.impulse = kept.clamp(self.clutch.limits.0, self.clutch.limits.1);
    }

    fn plan_clutch(
        &self,
        engine: &Engine,
        gearbox: &Gearbox,
        throttle: f32,
        capacity: f32,
        traction_speed: f32,
        dt: f32,
    ) -> Clutch {
        let throttle = if self.gears.is_changing() { 0.0 } else { throttle };
        let speed = self.engine_speed;
        let inertia = engine.inertia();
        let full = engine.torque(speed) * gearbox.efficiency * self.power * dt;
        let braking = engine.braking(speed) * dt;
        let wanted = throttle * full - (1.0 - throttle) * braking;
        let (bite, most, strongest) = match *engine {
            // The clutch takes only what leaves the engine at its biting speed. So it never stalls, and never creeps.
            Engine::Combustion { launch_rpm, .. } => {
                let launch = if self.gears.gear.abs() == 1 { launch_rpm / RPM } else { 0.0 };
                let bite = engine.idle() + throttle * (launch.min(0.95 * engine.redline()) - engine.idle()).max(0.0);
                let spare = wanted + inertia * (speed - bite) * (dt / BITE_TIME).min(1.0);
                (bite, capacity.min(spare.max(0.0)), f32::MAX)
            }
            Engine::Electric { .. } => (0.0, capacity, wanted.max(braking)),
        };
        Clutch {
            ratio: self.gears.ratio(gearbox),
            inertia,
            wanted,
            range: (-braking, strongest),
            speeds: (engine.idle(), engine.redline().min(traction_speed.max(bite))),
            limits: (-capacity, most),
            traction_speed,
            ..Clutch::default()
        }
    }

    pub fn warm_start(&mut self, blueprint: &Blueprint, wheels: &mut [Wheel], chassis: &mut Chassis) {
        let mut shafts = Shafts { blueprint, wheels, chassis, predicted: &mut self.shafts, changed: 0.0 };
        shafts.drive(self.clutch.ratio * self.clutch.impulse);
        for coupling in &self.couplings {
            shafts.couple(&coupling.sides, coupling.impulse);
        }
        self.belts.impulses.iter().enumerate().for_each(|(index, &impulse)| shafts.twist(index, impulse));
    }

    /// `cautious` takes the wheels at their own inertia, which cannot overshoot. The last passes use it. Gives the
    /// most that it changed the speed of a rim, in m/s.
    pub fn solve(
        &mut self,
        blueprint: &Blueprint,
        wheels: &mut [Wheel],
        chassis: &mut Chassis,
        cautious: bool,
        dt: f32,
    ) -> f32 {
        let count = wheels.len() as f32;
        for ((shaft, wheel), plan) in self.shafts.iter_mut().zip(&*wheels).zip(&blueprint.wheels) {
            let own = if cautious { 1.0 / plan.inertia } else { wheel.tread.spin_response };
            *shaft = (wheel.spin_against(chassis), own + count * wheel.mount.response);
        }
        let mut shafts = Shafts { blueprint, wheels, chassis, predicted: &mut self.shafts, changed: 0.0 };
        let before = self.clutch.impulse;
        let (speed, response) = shafts.output();
        if self.clutch.inertia > 0.0 {
            self.clutch.solve(self.engine_speed, speed * self.clutch.ratio, response * self.clutch.ratio.powi(2));
        }
        shafts.drive(self.clutch.ratio * (self.clutch.impulse - before));
        for coupling in &mut self.couplings {
            let share: f32 = coupling.sides.iter().cloned().flatten().map(|wheel| blueprint.wheels[wheel].drive).sum();
            let limit = match coupling.differential {
                Differential::LimitedSlip { preload, power_lock, coast_lock } => {
                    let lock = if self.clutch.impulse > 0.0 { power_lock } else { coast_lock };
                    (preload * dt + lock * (self.clutch.impulse * self.clutch.ratio * share).abs()) / 2.0
                }
                _ => f32::MAX,
            };
            let [a, b] = coupling.sides.clone().map(|side| shafts.mean(side));
            let total = (coupling.impulse - (a.0 - b.0) / (a.1 + b.1)).clamp(-limit, limit);
            shafts.couple(&coupling.sides, total - std::mem::replace(&mut coupling.impulse, total));
        }
        if blueprint.can.tracked {
            self.belts.solve(&mut shafts);
        }
        shafts.changed
    }

    pub fn finish(&mut self, blueprint: &Blueprint, wheels: &mut [Wheel], dt: f32) {
        let Clutch { engine, impulse, inertia, ratio, .. } = self.clutch;
        if inertia == 0.0 {
            return;
        }
        self.engine_speed += (engine - impulse) / inertia;
        // The gearbox's losses were taken off at the start, and the engine made that much more.
        self.engine_torque = engine.max(engine / blueprint.vehicle().drivetrain.efficiency()) / dt;
        for (wheel, plan) in wheels.iter_mut().zip(&blueprint.wheels) {
            wheel.drive_torque = plan.drive * ratio * impulse / dt;
        }
        for (wheel, impulse) in wheels.iter_mut().zip(&self.belts.impulses) {
            wheel.drive_torque += impulse / dt;
        }
        for Coupling { sides, impulse, .. } in &self.couplings {
            for (index, share) in shares(sides) {
                wheels[index].drive_torque += share * impulse / dt;
            }
        }
    }
}

impl Clutch {
    /// The engine's impulse, when what it turns would otherwise reach `speed` and answers with `response`.
    fn governed(&self, speed: f32, response: f32) -> f32 {
        let to_reach = |target: f32| (target - speed) / response;
        let limited = self.wanted.min(to_reach(self.speeds.1)).max(self.range.0.min(self.wanted));
        limited.max(to_reach(self.speeds.0).min(self.range.1))
    }

    /// Solves engine and clutch together, against a gearbox that now turns at `input` and answers with `response`.
    fn solve(&mut self, engine_speed: f32, input: f32, response: f32) {
        if response > 0.0 {
            let input = input - response * self.impulse;
            let joined = response / (1.0 + response * self.inertia);
            let common = input + (engine_speed - input) * self.inertia * joined;
            self.engine = self.governed(common, joined);
            let locked = (self.engine + (engine_speed - input) * self.inertia) / (1.0 + response * self.inertia);
            let traction = ((self.traction_speed - input) / response).max(0.0);
            self.impulse = locked.clamp(self.limits.0, self.limits.1.min(traction));
            if self.impulse == locked {
                return;
            }
        }
        self.engine = self.governed(engine_speed - self.impulse / self.inertia, 1.0 / self.inertia);
    }
}
