//! The drivetrain of Jolt's wheeled vehicle, with Jolt's names and defaults.

use glam::Vec3;

use crate::model::{
    Curve, Mass, Path, Problem,
    body::DECAY,
    declare::{record, words},
    doubts::{Gears, gear_order},
    law::{Coupling, DriveLaw, DrivenWheel, Law, Setting},
    scales::{ENGINE_INERTIA, ENGINE_RPM, RATIO, SECONDS, TORQUE},
    schema::{FRACTION, Meta, num},
    units::RPM,
};

/// Jolt writes an open differential as the largest float.
pub(crate) const SLIP_RATIO: Meta = num("×", (1.05, 5.0), (1.0001, 3.4028235e38));
const WHEEL_OR_NONE: Meta = num("", (-1.0, 7.0), (-1.0, 63.0));

record! {
    /// Jolt's engine.
    pub struct Engine {
        /// The torque where the curve is at 1.
        max_torque as "maxTorque": f32 = 500.0 => TORQUE,
        /// It is held at or above this speed, so it cannot stall.
        min_rpm as "minRPM": f32 = 1000.0 => ENGINE_RPM,
        /// It is held at or below this speed.
        max_rpm as "maxRPM": f32 = 6000.0 => num("rpm", (3000.0, 16e3), (1.0, 1e5)),
        /// Share of the torque against rpm divided by maxRPM.
        normalized_torque as "normalizedTorque": Curve = Curve::new([(0.0, 0.8), (0.66, 1.0), (1.0, 0.8)])
            => num("", (0.0, 1.1), (0.0, 10.0)).against(num("of maxRPM", (0.0, 1.0), (0.0, 10.0))),
        /// Less revs faster.
        inertia: f32 = 0.5 => ENGINE_INERTIA,
        /// Share of its speed lost each second. This is Jolt's only engine braking.
        angular_damping as "angularDamping": f32 = 0.2 => DECAY,
    }
}

impl Engine {
    /// Torque at full throttle in N·m, at a speed in rad/s.
    pub(crate) fn torque(&self, speed: f32) -> f32 {
        self.max_torque * self.normalized_torque.at(speed * RPM / self.max_rpm)
    }
}

words! {
    /// Who changes gear.
    pub enum Mode {
        /// The gearbox does.
        Auto as "auto",
        /// The driver does. The autopilot and the test bench drive it as an automatic.
        Manual as "manual",
    }
}

record! {
    /// Jolt's gearbox and clutch.
    pub struct Transmission {
        /// Who changes gear.
        mode: Mode = Mode::Auto,
        /// From first gear up.
        gear_ratios as "gearRatios": Vec<f32> = vec![2.66, 1.78, 1.3, 1.0, 0.74] => RATIO.items(1, 24),
        /// Negative numbers.
        reverse_gear_ratios as "reverseGearRatios": Vec<f32> = vec![-2.9]
            => num(":1", (-6.0, -0.5), (-200.0, -0.01)).items(1, 24),
        /// How long the clutch is open during a change.
        switch_time as "switchTime": f32 = 0.5 => SECONDS,
        /// How long the clutch then takes to close.
        clutch_release_time as "clutchReleaseTime": f32 = 0.3 => SECONDS,
        /// How long it then waits before another change.
        switch_latency as "switchLatency": f32 = 0.5 => SECONDS,
        /// It changes up above this, unless a driven wheel is spinning.
        shift_up_rpm as "shiftUpRPM": f32 = 4000.0 => ENGINE_RPM,
        /// It changes down below this.
        shift_down_rpm as "shiftDownRPM": f32 = 2000.0 => ENGINE_RPM,
        /// Torque for each rad/s of slip. The clutch always slips a little.
        clutch_strength as "clutchStrength": f32 = 10.0 => num("N·m·s", (1.0, 50.0), (1e-3, 1e6)),
    }
}

record! {
    /// One of Jolt's differentials.
    pub struct Differential {
        /// The index of its left wheel, or −1 for none.
        left_wheel as "leftWheel": i32 = -1 => WHEEL_OR_NONE,
        /// The index of its right wheel, or −1 for none.
        right_wheel as "rightWheel": i32 = -1 => WHEEL_OR_NONE,
        /// The final drive.
        ratio as "differentialRatio": f32 = 3.42 => RATIO,
        /// The right wheel's share of the torque.
        split as "leftRightSplit": f32 = 0.5 => FRACTION,
        /// Ratio of the wheels' speeds at which the slower gets all the torque. None is open.
        limited_slip_ratio as "limitedSlipRatio": Option<f32> = Some(1.4) => SLIP_RATIO,
        /// This differential's share of the engine. The shares should add up to 1.
        engine_share as "engineTorqueRatio": f32 = 1.0 => num("", (0.0, 1.0), (0.0, 10.0)),
    }
}

impl Differential {
    /// Its wheels, each with its nominal share of the differential's torque.
    pub(crate) fn wheels(&self) -> impl Iterator<Item = (usize, f32)> {
        let paired = self.left_wheel >= 0 && self.right_wheel >= 0;
        [(self.left_wheel, 1.0 - self.split), (self.right_wheel, self.split)]
            .into_iter()
            .filter_map(move |(wheel, share)| Some((usize::try_from(wheel).ok()?, if paired { share } else { 1.0 })))
    }
}

/// The parts of Jolt's drivetrain, as one law.
pub(crate) struct Drive<'a> {
    pub engine: &'a Engine,
    pub transmission: &'a Transmission,
    pub differentials: &'a [Differential],
}

impl Law for Drive<'_> {
    fn reads(&self) -> &'static [Setting] {
        &[Setting::SteeringRate, Setting::LockAtSpeed, Setting::Countersteer]
    }
}

impl DriveLaw for Drive<'_> {
    fn coupling(&self) -> Coupling {
        Coupling::Spin
    }

    fn speed_range(&self) -> (f32, f32) {
        (self.engine.min_rpm / RPM, self.engine.max_rpm / RPM)
    }

    fn torque(&self, speed: f32) -> f32 {
        self.engine.torque(speed)
    }

    fn braking(&self, speed: f32) -> f32 {
        self.engine.angular_damping * self.engine.inertia * speed
    }

    fn forward_ratios(&self) -> Vec<f32> {
        self.transmission.gear_ratios.clone()
    }

    fn shift_points(&self) -> Option<(f32, f32)> {
        let Transmission { mode, shift_down_rpm, shift_up_rpm, .. } = *self.transmission;
        (mode == Mode::Auto).then_some((shift_down_rpm / RPM, shift_up_rpm / RPM))
    }

    fn can_spin_wheels(&self) -> bool {
        true
    }

    fn manual_gears(&self) -> Option<std::ops::RangeInclusive<i32>> {
        let Transmission { mode, gear_ratios, reverse_gear_ratios, .. } = self.transmission;
        (*mode == Mode::Manual).then_some(-(reverse_gear_ratios.len() as i32)..=gear_ratios.len() as i32)
    }

    fn shares(&self, wheels: &[DrivenWheel]) -> Vec<f32> {
        let mut shares = vec![0.0; wheels.len()];
        for differential in self.differentials {
            for (wheel, share) in differential.wheels() {
                shares[wheel] += differential.ratio * differential.engine_share * share;
            }
        }
        shares
    }

    /// What Jolt's debug builds assert.
    fn check(&self, parent: &Path, wheels: usize) -> Vec<Problem> {
        let Self { engine, transmission, differentials } = self;
        let mut problems = Vec::new();
        if engine.min_rpm > engine.max_rpm {
            let message = format!("{} is above maxRPM, {}", engine.min_rpm, engine.max_rpm);
            problems.push(Problem::error(message).at(parent.key("engine.minRPM")));
        }
        if transmission.shift_down_rpm >= transmission.shift_up_rpm {
            let message = format!("this is not below shiftUpRPM, {}, so the gearbox hunts", transmission.shift_up_rpm);
            problems.push(Problem::warning(message).at(parent.key("transmission.shiftDownRPM")));
        }
        if transmission.mode == Mode::Auto && transmission.shift_up_rpm >= engine.max_rpm {
            let message = format!("this is not below maxRPM, {}, so it never changes up", engine.max_rpm);
            problems.push(Problem::warning(message).at(parent.key("transmission.shiftUpRPM")));
        }
        let order = gear_order(&transmission.gear_ratios, Gears::Falling);
        problems.extend(order.map(|doubt| Problem::warning(doubt).at(parent.key("transmission.gearRatios"))));
        let list = parent.key("differentials");
        for (index, differential) in differentials.iter().enumerate() {
            for (key, wheel) in [("leftWheel", differential.left_wheel), ("rightWheel", differential.right_wheel)] {
                if let Ok(wheel) = usize::try_from(wheel) {
                    problems.extend(missing_wheel(wheel, wheels).map(|problem| problem.at(list.index(index).key(key))));
                }
            }
        }
        let shares: f32 = differentials.iter().filter(|d| d.wheels().next().is_some()).map(|d| d.engine_share).sum();
        if shares == 0.0 {
            let message = "no wheel is driven, so the vehicle will not move: add a differential and name its wheels";
            problems.push(Problem::warning(message).at(list));
        } else if (shares - 1.0).abs() > 1e-3 {
            let message = format!("the values of engineTorqueRatio add up to {shares:.3}, and Jolt expects 1");
            problems.push(Problem::warning(message).at(list));
        }
        problems
    }
}

/// The mass that Jolt turns a frequency into a rate with, for a spring that acts at `point`. It measures that arm from
/// the origin, although its inertia is about the centre of mass.
pub(crate) fn effective_mass(mass: &Mass, point: Vec3) -> f32 {
    let arm = point.cross(Vec3::Y);
    1.0 / (1.0 / mass.total + arm.dot(mass.inverse_inertia() * arm))
}

pub(crate) fn missing_wheel(wheel: usize, wheels: usize) -> Option<Problem> {
    (wheel >= wheels).then(|| Problem::error(format!("there is no wheel {wheel}: there are {wheels}, counted from 0")))
}
