//! The laws of Enemy Territory: Quake Wars, in SI.

mod forces;

pub use self::forces::{Action, EtqwLaw};
use crate::model::{
    Path, Problem, SurfaceGrip,
    abilities::Abilities,
    declare::{record, words},
    law::{Axis, Coupling, DriveLaw, DrivenWheel, GripLaw, Idle, Law, Linear, Setting, SpringLaw},
    scales::{DAMPING, LENGTH},
    schema::{FACTOR, FORCE, Meta, SPEED, num},
    units::{KMH, RPM},
};

/// The game's step, in s. Rules that it states for each tick keep this length at any step rate.
pub(crate) const TICK: f32 = 0.033;
/// The game has no engine. Dials and sound are given one that reaches the second of these speeds flat out, in rad/s.
const ENGINE: (f32, f32) = (800.0 / RPM, 5000.0 / RPM);
const CENTRING: Meta = num("1/s", (0.0, 20.0), (0.0, 1000.0));
const SERVO: Meta = num("1/s", (-6.0, 6.0), (-1000.0, 1000.0));

record! {
    /// A spring that asks for a speed of extension, and has a limited force to reach it with. It hardly bounces, and
    /// rests anywhere within a band of heights.
    pub struct Spring {
        /// How the force and the speed are worked out.
        model: SpringModel = SpringModel::Normal,
        /// What the force limit gains for each metre of compression.
        rate: f32 = 100e3 => num("N/m", (5e3, 1e6), (0.0, 1e10)),
        /// The force limit at first touch.
        base_force: f32 = 0.0 => FORCE,
        /// In the normal model, how much the speed of extension takes off the speed asked for.
        speed_damping: f32 = 0.1 => num("", (0.0, 0.5), (0.0, 1e8)),
        /// In the other models, what each m/s of extension takes off the force limit.
        force_damping: f32 = 0.0 => DAMPING,
        /// How much faster it asks to extend when deeply compressed.
        velocity_scale: f32 = 150.0 => num("", (0.0, 300.0), (0.0, 1e6)),
        /// It holds still where it would ask for less than this speed. More widens the band that it rests in.
        rest_speed: f32 = 0.127 => num("m/s", (0.0, 0.3), SPEED.scale.valid),
        /// What standing still adds to its stiffness, as a share.
        slow_scale: f32 = 0.0 => FACTOR,
        /// That addition has faded away at this speed.
        slow_speed: f32 = 10.16 => SPEED,
        /// How long it takes to push back from beyond its travel.
        hard_stop_time: f32 = 0.132 => num("s", (0.03, 0.5), (0.001, 100.0)),
        /// The most compression that it can feel.
        trace_length: f32 = 1.0 => LENGTH,
    }
}

words! {
    /// The formulas of an ETQW spring.
    pub enum SpringModel {
        /// It extends at a speed that grows with compression.
        Normal,
        /// It only ever resists, like a landing gear.
        Aggressive,
        /// A plain spring and damper.
        Alternate,
    }
}

impl Spring {
    /// What its stiffness is multiplied by at the body's speed.
    pub(crate) fn stiffening(&self, speed: f32) -> f32 {
        1.0 + self.slow_scale * (1.0 - speed / self.slow_speed.max(1e-6)).clamp(0.0, 1.0)
    }
}

impl Law for Spring {
    fn reads(&self) -> &'static [Setting] {
        &[]
    }

    fn idle_keys(&self, _: Abilities) -> Vec<Idle> {
        let why = "this model does not read it";
        vec![
            (self.model == SpringModel::Normal, "force_damping", why),
            (self.model == SpringModel::Aggressive, "speed_damping velocity_scale rest_speed", why),
            (self.model == SpringModel::Alternate, "speed_damping velocity_scale base_force", why),
            (self.slow_scale == 0.0, "slow_speed", "standing still adds nothing"),
        ]
    }
}

impl SpringLaw for Spring {
    fn linear(&self, mass: f32) -> Linear {
        let rate = (self.rate * self.stiffening(0.0)).max(1.0);
        match self.model {
            SpringModel::Alternate => Linear { rate, damping: self.force_damping * self.stiffening(0.0), preload: 0.0 },
            // It has no true damper, and settles about as one of this ratio would.
            _ => Linear { rate, damping: 2.0 * 0.7 * (rate * mass).sqrt(), preload: self.base_force / rate },
        }
    }
}

record! {
    /// Dry friction along and across the wheel. It takes its drive from ETQW's drive alone, and neither that nor the
    /// brakes are limited by grip.
    pub struct Grip {
        /// Friction along the wheel. It resists rolling, and gives no traction.
        rolling: f32 = 0.0 => num("", (0.0, 0.5), (0.0, 100.0)),
        /// Friction across the wheel.
        side: f32 = 0.7 => num("", (0.0, 1.2), (0.0, 100.0)),
        /// Friction has fallen to 80% when the body's turning carries the wheel sideways this fast.
        max_slip: f32 = 2540.0 => num("m/s", (1.0, 30.0), (1e-3, 1e9)),
        /// Multiplies that sideways speed under the handbrake, when friction falls to 40%.
        handbrake_slip: f32 = 1.0 => num("×", (1.0, 20.0), (0.0, 1e6)),
        /// Halves the speed that it is driven at while it is itself steered to the left.
        slow_on_left: bool = false,
        /// The same while it is steered to the right.
        slow_on_right: bool = false,
        /// Multiplies the drive and the brakes on each surface.
        traction: SurfaceGrip = SurfaceGrip::default(),
    }
}

impl Law for Grip {
    fn reads(&self) -> &'static [Setting] {
        &[]
    }
}

impl GripLaw for Grip {
    fn accepts(&self, _: Coupling) -> bool {
        false
    }

    fn at(&self, axis: Axis, slip: f32) -> f32 {
        // It does not slip at all within its limit. Plots and the autopilot need a slope, and are given a steep one.
        // Along the wheel nothing limits it, so the same figure stands in there.
        self.side * (slip / if axis == Axis::Lateral { 0.1 } else { 0.02 }).min(1.0)
    }
}

record! {
    /// Pulls each driven wheel toward a speed with a limited force, and steers toward a heading. It needs ETQW's tyres.
    pub struct Drive {
        /// The speed that each gear pulls toward.
        speeds_kmh: Vec<f32> = vec![20.0, 40.0, 60.0, 80.0] => num("km/h", (0.0, 150.0), (0.0, 1400.0)).items(0, 256),
        /// What each gear pulls with, through all driven wheels together.
        forces: Vec<f32> = vec![40e3, 30e3, 20e3, 10e3] => FORCE.items(0, 256),
        /// Whether the speed asked for steps from gear to gear, and does not blend.
        stepped: bool = false,
        /// The share that the force gains from the start of a gear to its end.
        power_curve: f32 = 0.0 => num("", (0.0, 3.0), (-1.0, 1000.0)),
        /// Multiplies the speeds while boosting. Tracks also have their force divided by it at all times.
        overdrive: f32 = 1.0 => num("×", (1.0, 3.0), (0.01, 100.0)),
        /// How fast full steering moves the wanted heading, in full locks each second.
        steer_rate: f32 = 2.0 => SERVO,
        /// The same while backing up.
        reverse_steer_rate: f32 = -4.0 => SERVO,
        /// Multiplies the wheels' angle while backing up.
        reverse_steer_scale: f32 = -0.5 => num("×", (-1.0, 0.0), (-100.0, 100.0)),
        /// How fast the wanted heading gives way to the real one.
        centring: f32 = 2.0 => CENTRING,
        /// The same at rest, on wheels.
        centring_at_rest: f32 = 15.0 => CENTRING,
        /// The same in the air.
        centring_in_air: f32 = 0.5 => CENTRING,
        /// The centring at rest has faded into the usual one at this speed.
        centring_speed: f32 = 0.508 => SPEED,
    }
}

impl Drive {
    fn fastest_kmh(&self) -> f32 {
        self.speeds_kmh.iter().copied().fold(0.0, f32::max)
    }

    /// The gear at a speed in m/s, counted from 0, with the way through it as a fraction.
    pub(crate) fn gear(&self, speed: f32) -> f32 {
        let start = self.speeds_kmh.iter().copied().reduce(f32::min).unwrap_or(0.0) / 2.0;
        let through = (speed.abs() * KMH - start) / (self.fastest_kmh() - start).max(1e-3);
        self.speeds_kmh.len().saturating_sub(1) as f32 * through.clamp(0.0, 1.0)
    }

    /// What it pulls toward in this gear, in m/s.
    pub(crate) fn speed(&self, gear: f32) -> f32 {
        let own = entry(&self.speeds_kmh, gear);
        let next = entry(&self.speeds_kmh, gear + 1.0);
        (own + if self.stepped { 0.0 } else { (next - own) * gear.fract() }) / KMH
    }

    /// How fast the wanted heading gives way on the ground, at a speed in m/s.
    pub(crate) fn centring_at(&self, speed: f32, tracked: bool) -> f32 {
        let at_rest = if tracked { 0.0 } else { (1.0 - speed.abs() / self.centring_speed.max(1e-6)).max(0.0) };
        // The game takes off at most half of the error in a tick.
        self.centring + (self.centring_at_rest.min(0.5 / TICK) - self.centring) * at_rest
    }

    /// Why it never nears its highest speed, if it does not.
    pub(crate) fn stall(&self) -> Option<String> {
        let fastest = self.fastest_kmh();
        let mut speeds = (1..90).map(|percent| fastest * percent as f32 / 100.0);
        let held = speeds.find(|&kmh| self.speed(self.gear(kmh / KMH)) * KMH < kmh)?;
        Some(format!(
            "it stays near {held:.0} km/h and never reaches {fastest:.0}: the game chooses the gear by the share of the top \
             speed, and that gear asks for no more. Raise the lower gears too"
        ))
    }

    /// What it pulls with in this gear, in N.
    pub(crate) fn force(&self, gear: f32) -> f32 {
        // The game spreads the forces over the range of speeds by their own number.
        let [forces, speeds] = [&self.forces, &self.speeds_kmh].map(|table| table.len().saturating_sub(1) as f32);
        let gear = gear * (forces / speeds.max(1.0));
        entry(&self.forces, gear) * (1.0 + gear.fract() * self.power_curve)
    }

    /// The stand-in engine's speed in rad/s for each m/s.
    pub(crate) fn ratio(&self) -> f32 {
        ENGINE.1 * KMH / self.fastest_kmh().max(1.0)
    }
}

fn entry(table: &[f32], gear: f32) -> f32 {
    table.get(gear as usize).or(table.last()).copied().unwrap_or(0.0)
}

impl Law for Drive {
    fn reads(&self) -> &'static [Setting] {
        &[Setting::AxleDrive, Setting::EngineBoost]
    }
}

impl DriveLaw for Drive {
    fn coupling(&self) -> Coupling {
        Coupling::Private
    }

    fn speed_range(&self) -> (f32, f32) {
        ENGINE
    }

    fn torque(&self, speed: f32) -> f32 {
        self.force(self.gear(speed / self.ratio())) / self.ratio()
    }

    fn braking(&self, _: f32) -> f32 {
        0.0
    }

    fn forward_ratios(&self) -> Vec<f32> {
        vec![self.ratio(); self.speeds_kmh.len().max(1)]
    }

    fn check(&self, path: &Path, _: usize) -> Vec<Problem> {
        self.stall().map(|why| Problem::warning(why).at(path.key("law.speeds_kmh"))).into_iter().collect()
    }

    fn shares(&self, wheels: &[DrivenWheel]) -> Vec<f32> {
        DrivenWheel::pulling_equally(wheels)
    }
}
