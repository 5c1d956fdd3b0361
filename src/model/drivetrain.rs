//! Engines, gearboxes and differentials.

use std::ops::RangeInclusive;

use super::{
    Curve, Path, Problem,
    declare::{choice, laws, record},
    doubts::{Gears, gear_order},
    jolt,
    law::{Coupling, DriveLaw, DrivenWheel, GameEngine, Law, Setting},
    scales::{ENGINE_INERTIA, ENGINE_RPM, RATIO, SECONDS, TORQUE},
    schema::{FRACTION, Meta, PLAIN, Role, num},
    units::RPM,
};
use crate::engines::list::with_engines;

const COMPONENT: Meta = PLAIN.role(Role::Component);
const TOP_RPM: Meta = num("rpm", (3000.0, 16e3), (100.0, 1e5));

with_engines! { drives, laws {
    /// What turns the wheels.
    pub enum Drivetrain: DriveLaw, "drive" {
        /// An engine, a clutch that works itself, and a gearbox. Each axle says what share of the torque it takes.
        Geared {
            /// What makes the torque.
            engine: Engine = Engine::default() => COMPONENT,
            /// The ratios and when they change.
            gearbox: Gearbox = Gearbox::default() => COMPONENT,
            /// How the driven axles share their torque.
            centre_differential: Differential = Differential::default(),
            /// Eases the throttle when the driven wheels spin.
            traction_control: bool = false,
            /// The slip ratio that traction control allows.
            traction_slip: f32 = 0.15 => num("", (0.02, 0.5), (0.01, 10.0)),
        }
        /// Jolt's engine, viscous clutch, gearbox and differentials, under Jolt's own names.
        Jolt {
            /// What makes the torque.
            engine: jolt::Engine = jolt::Engine::default() => COMPONENT,
            /// The ratios and when they change.
            transmission: jolt::Transmission = jolt::Transmission::default() => COMPONENT,
            /// Each drives one or two wheels.
            differentials: Vec<jolt::Differential> = Vec::new(),
            /// Speed ratio between differentials at which the slowest gets all the torque. None is open.
            limited_slip_ratio: Option<f32> = Some(1.4) => jolt::SLIP_RATIO,
        }
    } {
        /// Nothing: the vehicle only rolls.
        Unpowered {}
    }
}}

choice! {
    /// A source of torque.
    pub enum Engine by "kind" {
        /// A piston engine. It idles and cannot stall.
        Combustion {
            /// The torque where the curve is at 1.
            max_torque: f32 = 200.0 => TORQUE,
            /// Share of that torque at each speed, at full throttle.
            torque_curve: Curve = Curve::new([(800.0, 0.6), (2500.0, 0.9), (4500.0, 1.0), (6500.0, 0.8)])
                => num("", (0.0, 1.1), (0.0, 10.0)).against(num("rpm", (0.0, 7000.0), (0.0, 1e5))),
            /// The slowest it runs.
            idle_rpm: f32 = 800.0 => num("rpm", (400.0, 2500.0), (50.0, 1e5)),
            /// The clutch slips to hold this speed when pulling away at full throttle.
            launch_rpm: f32 = 2500.0 => ENGINE_RPM,
            /// The limiter holds it below this.
            redline_rpm: f32 = 6500.0 => TOP_RPM,
            /// Of the crank and flywheel. Less revs faster, and accelerates better in low gears.
            inertia: f32 = 0.15 => ENGINE_INERTIA,
            /// Engine braking at the redline with the throttle shut. It falls to a third at rest.
            braking_torque: f32 = 45.0 => num("N·m", (0.0, 150.0), (0.0, 1e6)),
        }
        /// A motor with full torque from rest, then constant power.
        Electric {
            /// The torque at low speed.
            max_torque: f32 = 300.0 => TORQUE,
            /// The power at high speed.
            max_power_kw: f32 = 150.0 => num("kW", (1.0, 500.0), (0.001, 1e6)),
            /// The limiter holds it below this.
            redline_rpm: f32 = 12e3 => TOP_RPM,
            /// Of the rotor.
            inertia: f32 = 0.05 => ENGINE_INERTIA,
            /// Regenerative braking with the throttle shut.
            braking_torque: f32 = 40.0 => num("N·m", (0.0, 150.0), (0.0, 1e6)),
        }
    }
}

impl Engine {
    /// Torque at full throttle in N·m, at a speed in rad/s.
    pub(crate) fn torque(&self, speed: f32) -> f32 {
        match self {
            Self::Combustion { max_torque, torque_curve, .. } => max_torque * torque_curve.at(speed * RPM),
            Self::Electric { max_torque, max_power_kw, .. } => max_torque.min(max_power_kw * 1e3 / speed.max(1e-3)),
        }
    }

    /// Torque that resists with the throttle shut, in N·m.
    pub(crate) fn braking(&self, speed: f32) -> f32 {
        match *self {
            Self::Combustion { braking_torque, .. } => {
                braking_torque * (1.0 + 2.0 * speed.abs() / self.redline()) / 3.0
            }
            Self::Electric { braking_torque, .. } => braking_torque,
        }
    }

    /// In rad/s.
    pub(crate) fn idle(&self) -> f32 {
        match *self {
            Self::Combustion { idle_rpm, .. } => idle_rpm / RPM,
            Self::Electric { .. } => 0.0,
        }
    }

    /// In rad/s.
    pub(crate) fn redline(&self) -> f32 {
        let (Self::Combustion { redline_rpm, .. } | Self::Electric { redline_rpm, .. }) = *self;
        redline_rpm / RPM
    }

    pub(crate) fn inertia(&self) -> f32 {
        let (Self::Combustion { inertia, .. } | Self::Electric { inertia, .. }) = *self;
        inertia
    }
}

record! {
    /// A gearbox with its clutch and final drive.
    pub struct Gearbox {
        /// Whether it changes gear by itself. The autopilot and the test bench change gear either way.
        automatic: bool = true,
        /// Engine turns for each turn of the output, from first gear up.
        ratios: Vec<f32> = vec![3.6, 2.1, 1.4, 1.0, 0.8] => RATIO.items(1, 24),
        /// The ratio of reverse.
        reverse_ratio: f32 = 3.4 => RATIO,
        /// Multiplies every gear. Higher pulls harder and runs out of revs sooner.
        final_drive: f32 = 3.7 => RATIO,
        /// Share of the engine's torque that reaches the wheels.
        efficiency: f32 = 0.9 => num("", (0.7, 1.0), (0.05, 1.0)),
        /// It changes up when the road speed gives this engine speed. Wheelspin alone does not change gear.
        shift_up_rpm: f32 = 6200.0 => ENGINE_RPM,
        /// It changes down below this, and sooner at full throttle.
        shift_down_rpm: f32 = 2200.0 => ENGINE_RPM,
        /// How long drive is cut during a change.
        shift_time: f32 = 0.25 => SECONDS,
        /// The most the clutch can carry, as a multiple of the engine's peak torque. More makes changes harsher.
        clutch_strength: f32 = 1.6 => num("×", (1.0, 4.0), (0.0, 1000.0)),
    }
}

choice! {
    /// How two shafts share torque.
    pub enum Differential by "kind" {
        /// They turn freely against each other, so one spinning wheel takes the drive from both.
        Open {}
        /// Friction resists a difference in speed.
        LimitedSlip {
            /// Locking torque that is always there.
            preload: f32 = 40.0 => num("N·m", (0.0, 300.0), (0.0, 1e6)),
            /// Share of the drive torque that can go to the slower side as extra. More pulls harder out of corners.
            power_lock: f32 = 0.4 => FRACTION,
            /// The same under engine braking. More steadies the car into corners.
            coast_lock: f32 = 0.2 => FRACTION,
        }
        /// They turn as one.
        Locked {}
    }
}

/// [`Drivetrain::Geared`] as a law.
struct Geared<'a> {
    engine: &'a Engine,
    gearbox: &'a Gearbox,
    traction_control: bool,
}

impl Law for Geared<'_> {
    fn reads(&self) -> &'static [Setting] {
        &[
            Setting::AxleDrive,
            Setting::AxleDifferential,
            Setting::SteeringRate,
            Setting::LockAtSpeed,
            Setting::Countersteer,
            Setting::EngineBoost,
        ]
    }
}

impl DriveLaw for Geared<'_> {
    fn coupling(&self) -> Coupling {
        Coupling::Rows
    }

    fn speed_range(&self) -> (f32, f32) {
        (self.engine.idle(), self.engine.redline())
    }

    fn torque(&self, speed: f32) -> f32 {
        self.engine.torque(speed)
    }

    fn braking(&self, speed: f32) -> f32 {
        self.engine.braking(speed)
    }

    fn forward_ratios(&self) -> Vec<f32> {
        self.gearbox.ratios.clone()
    }

    /// It never changes down into a gear that it would at once leave.
    fn shift_points(&self) -> Option<(f32, f32)> {
        let up = self.gearbox.shift_up_rpm.min(0.99 * self.engine.redline() * RPM);
        self.gearbox.automatic.then_some((0.0, up / RPM))
    }

    fn can_spin_wheels(&self) -> bool {
        !self.traction_control
    }

    fn manual_gears(&self) -> Option<RangeInclusive<i32>> {
        let top = self.gearbox.ratios.len() as i32;
        (!self.gearbox.automatic && top > 1).then_some(-1..=top)
    }

    fn shares(&self, wheels: &[DrivenWheel]) -> Vec<f32> {
        let on_axle = |wheel: &DrivenWheel| if wheel.is_paired { 2.0 } else { 1.0 };
        let total = wheels.iter().map(|wheel| f64::from(wheel.axle_share / on_axle(wheel))).sum::<f64>().max(1e-9);
        wheels.iter().map(|wheel| self.gearbox.final_drive * wheel.axle_share / total as f32 / on_axle(wheel)).collect()
    }

    fn check(&self, path: &Path, _: usize) -> Vec<Problem> {
        let Self { engine, gearbox, .. } = self;
        let mut problems = Vec::new();
        if let Engine::Combustion { idle_rpm, redline_rpm, .. } = engine
            && idle_rpm >= redline_rpm
        {
            let message = format!("{idle_rpm} rpm is not below the redline, {redline_rpm} rpm");
            problems.push(Problem::error(message).at(path.key("engine.idle_rpm")));
        }
        if gearbox.ratios.len() > 1 && gearbox.shift_up_rpm > engine.redline() * RPM + 0.5 {
            let message = "this is above the redline, so it changes up at the redline instead";
            problems.push(Problem::warning(message).at(path.key("gearbox.shift_up_rpm")));
        }
        let order = gear_order(&gearbox.ratios, Gears::Falling);
        problems.extend(order.map(|doubt| Problem::warning(doubt).at(path.key("gearbox.ratios"))));
        problems
    }
}

/// What plots and gauges need from any drivetrain.
impl Drivetrain {
    /// What its law says, if it has one.
    pub(crate) fn ask<T>(&self, question: impl FnOnce(&dyn DriveLaw) -> T) -> Option<T> {
        match *self {
            Self::Geared { ref engine, ref gearbox, traction_control, .. } => {
                Some(question(&Geared { engine, gearbox, traction_control }))
            }
            Self::Jolt { ref engine, ref transmission, ref differentials, .. } => {
                Some(question(&jolt::Drive { engine, transmission, differentials }))
            }
            _ => self.game_law().map(|(_, law)| question(law)),
        }
    }

    /// Whose law it is.
    pub(crate) fn engine(&self) -> Option<GameEngine> {
        match self {
            Self::Geared { .. } => Some(GameEngine::Native),
            Self::Jolt { .. } => Some(GameEngine::Jolt),
            other => other.game_law().map(|(engine, _)| engine),
        }
    }

    /// The engine's slowest and fastest speed, in rad/s.
    pub(crate) fn speed_range(&self) -> Option<(f32, f32)> {
        self.ask(|law| law.speed_range())
    }

    /// Engine torque at full throttle in N·m, at a speed in rad/s.
    pub(crate) fn torque(&self, speed: f32) -> f32 {
        self.ask(|law| law.torque(speed)).unwrap_or(0.0)
    }

    pub(crate) fn forward_ratios(&self) -> Vec<f32> {
        self.ask(|law| law.forward_ratios()).unwrap_or_default()
    }

    pub(crate) fn efficiency(&self) -> f32 {
        if let Self::Geared { gearbox, .. } = self { gearbox.efficiency } else { 1.0 }
    }

    /// The highest value of `measure(speed, torque)` over the engine's range, and the speed at which it lies.
    pub(crate) fn peak(&self, measure: fn(f32, f32) -> f32) -> (f32, f32) {
        let (slowest, fastest) = self.speed_range().unwrap_or_default();
        let speeds = (0..=200).map(|step| slowest + (fastest - slowest) * step as f32 / 200.0);
        let samples = speeds.map(|speed| (measure(speed, self.torque(speed)), speed));
        samples.reduce(|best, sample| if sample.0 > best.0 { sample } else { best }).unwrap_or_default()
    }
}
