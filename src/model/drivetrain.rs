//! Engines, gearboxes and differentials.

use std::borrow::Cow;

use super::{
    Curve,
    declare::{choice, record},
    jolt,
    schema::{FRACTION, Meta, PLAIN, Role, num},
    units::RPM,
};

pub(crate) const ENGINE_RPM: Meta = num("rpm", (500.0, 9000.0), (0.0, 1e5));
pub(crate) const TORQUE: Meta = num("N·m", (10.0, 800.0), (0.0, 1e6));
pub(crate) const ENGINE_INERTIA: Meta = num("kg·m²", (0.01, 1.0), (1e-5, 1e4));
pub(crate) const RATIO: Meta = num(":1", (0.5, 6.0), (0.01, 200.0));
pub(crate) const SECONDS: Meta = num("s", (0.0, 1.0), (0.0, 60.0));
const COMPONENT: Meta = PLAIN.role(Role::Component);
const TOP_RPM: Meta = num("rpm", (3000.0, 16e3), (100.0, 1e5));

choice! {
    /// What turns the wheels.
    pub enum Drivetrain by "kind" {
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
        /// ETQW's drive.
        Etqw {
            /// Its settings, in SI.
            law: super::etqw::Drive = Default::default(),
        }
        /// Unreal Engine 2's drive.
        Unreal {
            /// Its settings, in SI.
            law: super::unreal::Drive = Default::default(),
        }
        /// CryEngine's drive.
        Cry {
            /// Its settings, in SI.
            law: super::cry::Drive = Default::default(),
        }
        /// Nothing: the vehicle only rolls.
        Unpowered {}
    }
}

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

/// What plots and gauges need from any drivetrain.
impl Drivetrain {
    /// The engine's slowest and fastest speed, in rad/s.
    pub(crate) fn speed_range(&self) -> Option<(f32, f32)> {
        match self {
            Self::Geared { engine, .. } => Some((engine.idle(), engine.redline())),
            Self::Jolt { engine, .. } => Some((engine.min_rpm / RPM, engine.max_rpm / RPM)),
            other => other.game_law().map(|law| law.1.speed_range()),
        }
    }

    /// Engine torque at full throttle in N·m, at a speed in rad/s.
    pub(crate) fn torque(&self, speed: f32) -> f32 {
        match self {
            Self::Geared { engine, .. } => engine.torque(speed),
            Self::Jolt { engine, .. } => engine.torque(speed),
            other => other.game_law().map_or(0.0, |law| law.1.torque(speed)),
        }
    }

    /// Torque that resists with the throttle shut, in N·m.
    pub(crate) fn braking(&self, speed: f32) -> f32 {
        match self {
            Self::Geared { engine, .. } => engine.braking(speed),
            Self::Jolt { engine, .. } => engine.angular_damping * engine.inertia * speed,
            other => other.game_law().map_or(0.0, |law| law.1.braking(speed)),
        }
    }

    pub(crate) fn forward_ratios(&self) -> Cow<'_, [f32]> {
        match self {
            Self::Geared { gearbox, .. } => Cow::Borrowed(&gearbox.ratios),
            Self::Jolt { transmission, .. } => Cow::Borrowed(&transmission.gear_ratios),
            other => other.game_law().map(|law| law.1.forward_ratios()).unwrap_or_default().into(),
        }
    }

    /// The engine speeds at which an automatic gearbox changes down and up, in rad/s.
    pub(crate) fn shift_points(&self) -> Option<(f32, f32)> {
        let (down, up) = match self {
            // It never changes down into a gear that it would at once leave.
            Self::Geared { gearbox, engine, .. } if gearbox.automatic => {
                (0.0, gearbox.shift_up_rpm.min(0.99 * engine.redline() * RPM))
            }
            Self::Jolt { transmission, .. } if transmission.mode == jolt::Mode::Auto => {
                (transmission.shift_down_rpm, transmission.shift_up_rpm)
            }
            other => return other.game_law()?.1.shift_points(),
        };
        Some((down / RPM, up / RPM))
    }

    /// Whether more torque than the tyres can take sets them spinning.
    pub(crate) fn can_spin_wheels(&self) -> bool {
        match self {
            Self::Geared { traction_control, .. } => !traction_control,
            Self::Jolt { .. } => true,
            other => other.game_law().is_some_and(|law| law.1.can_spin_wheels()),
        }
    }

    /// Whether the tyres push where they touch, and so can lever the body over.
    pub(crate) fn pushes_at_the_ground(&self) -> bool {
        self.game_law().is_none_or(|law| law.1.pushes_at_the_ground())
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
