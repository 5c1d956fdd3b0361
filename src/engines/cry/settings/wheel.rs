//! CryEngine's spring, and its two tyres.

use super::{ACCELERATION, SCALE, blend};
use crate::model::{
    abilities::Abilities,
    declare::{choice, record},
    law::{Axis, Coupling, GripLaw, Idle, Law, Linear, Setting, SpringLaw},
    scales::{DAMPING, LENGTH},
    schema::{Meta, SPEED, num},
    units::STANDARD_GRAVITY,
};

const FRICTION: Meta = num("", (0.0, 2.0), (0.0, 1000.0));
const BAR: Meta = num("×", (0.0, 2.0), (0.0, 100.0));
/// The road speed at which plots turn a slip into a sliding speed, in m/s.
const PLOT_SPEED: f32 = 15.0;
/// These tyres do not slip below their limit. Plots draw that as a ramp over this much slip.
const PLOT_RAMP: f32 = 0.01;

record! {
    /// A linear spring whose damper and stabilizer change with the vehicle's speed.
    pub struct Spring {
        /// Force for each metre of compression.
        rate: f32 = 50e3 => num("N/m", (5e3, 300e3), (0.0, 1e9)),
        /// Force for each m/s of compression, at rest.
        damping: f32 = 5000.0 => DAMPING,
        /// The same at the blend speed and above.
        damping_at_speed: f32 = 5000.0 => DAMPING,
        /// Share of the rate that acts on the difference in compression from its partner, at rest.
        stabilizer: f32 = 0.0 => BAR,
        /// The same at the blend speed and above.
        stabilizer_at_speed: f32 = 0.0 => BAR,
        /// The speed by which the damper and the stabilizer have changed.
        blend_speed: f32 = 10.0 => SPEED,
        /// Two wheels that have the same number are partners.
        pair: u32 = 0 => num("", (0.0, 8.0), (0.0, 1000.0)),
        /// The compression at which it is meant to rest. Arcade tyres gain grip beyond it.
        rest: f32 = 0.15 => LENGTH,
        /// Above this speed the wheel is drawn up, as a two-wheeler's outriggers are. 0 never draws it up.
        retract_speed: f32 = 0.0 => SPEED,
    }
}

impl Law for Spring {
    fn reads(&self) -> &'static [Setting] {
        &[]
    }

    fn idle_keys(&self, _: Abilities) -> Vec<Idle> {
        let is_constant = self.damping == self.damping_at_speed && self.stabilizer == self.stabilizer_at_speed;
        vec![(is_constant, "blend_speed", "nothing changes with speed")]
    }
}

impl SpringLaw for Spring {
    fn linear(&self, _: f32) -> Linear {
        Linear { rate: self.rate, damping: self.damping, preload: 0.0 }
    }
}

choice! {
    /// A tyre that does not slip until it reaches its limit.
    pub enum Grip by "kind" {
        /// That of StdWheeled, whose limit is in proportion to its load.
        Coulomb {
            /// Its friction.
            tyre: Coulomb = Coulomb::default(),
        }
        /// That of ArcadeWheeled, whose limits ignore its load.
        Unloaded {
            /// Its limits.
            tyre: Unloaded = Unloaded::default(),
        }
    }
}

record! {
    /// Friction in proportion to load, within an ellipse.
    pub struct Coulomb {
        /// The ground's grip counts as at least this.
        min_friction: f32 = 0.0 => FRICTION,
        /// The ground's grip counts as at most this.
        max_friction: f32 = 1.0 => FRICTION,
        /// Friction is at least this while the handbrake holds the wheel.
        min_locked_friction: f32 = 0.0 => FRICTION,
        /// Friction is at most this while the handbrake holds the wheel.
        max_locked_friction: f32 = 100.0 => FRICTION,
        /// Replaces the ground's grip while the handbrake is on, whichever wheels it holds. 0 does not.
        handbrake_friction: f32 = 0.0 => FRICTION,
        /// Whether steering then moves grip from this wheel to the inner one, as at the front of a car.
        handbrake_steered: bool = false,
        /// Sliding faster than this, friction is multiplied by `sliding`.
        slip_threshold: f32 = 0.05 => num("m/s", (0.0, 1.0), SPEED.scale.valid),
        /// Multiplies friction while it slides.
        sliding: f32 = 1.0 => SCALE,
        /// Multiplies friction across the wheel.
        lateral: f32 = 1.0 => SCALE,
        /// What that becomes as the side slip goes from `blend_from` to `blend_to`.
        lateral_sliding: f32 = 1.0 => SCALE,
        /// The side slip at which that change begins.
        blend_from: f32 = 0.0 => SPEED,
        /// The side slip at which it ends.
        blend_to: f32 = 0.0 => SPEED,
        /// The most that side slip adds to the multiplier.
        slip_gain: f32 = 0.0 => SCALE,
        /// The side slip needed for each unit of that gain, at first.
        slip_slope: f32 = 1.0 => SPEED,
    }
}

impl Coulomb {
    /// What friction is multiplied by across the wheel, at a side slip in m/s.
    pub(crate) fn across(&self, slip: f32) -> f32 {
        let past = (slip - self.blend_from).max(0.0);
        blend(self.lateral, self.lateral_sliding, past, self.blend_to - self.blend_from)
            + slip * self.slip_gain / (slip + self.slip_gain * self.slip_slope).max(1e-6)
    }

    /// Force over load along the wheel, on ground of this grip and before it slides.
    pub(crate) fn friction(&self, ground: f32) -> f32 {
        ground.max(self.min_friction).min(self.max_friction)
    }

    /// What friction is multiplied by when it slides at this speed.
    pub(crate) fn slid(&self, sliding: f32) -> f32 {
        if sliding > self.slip_threshold { self.sliding } else { 1.0 }
    }
}

record! {
    /// Two independent limits, as accelerations of the wheel's equal share of the mass.
    pub struct Unloaded {
        /// The limit along the wheel, before grip.
        traction: f32 = 9.8 => ACCELERATION,
        /// Multiplies that when it does not slip.
        grip: f32 = 0.8 => SCALE,
        /// What that tends to as it slips ever faster.
        grip_slipping: f32 = 1.0 => SCALE,
        /// The slip at which grip has made half of its change.
        grip_speed: f32 = 1.0 => SPEED,
        /// The limit across the wheel.
        lateral: f32 = 20.0 => num("m/s²", (0.0, 40.0), (0.0, 1e6)),
        /// Multiplies that while the handbrake holds the wheel.
        handbrake_lateral: f32 = 1.0 => SCALE,
        /// What both limits gain, as a share, for each whole travel that the springs are past rest, on average.
        compression_gain: f32 = 0.0 => SCALE,
        /// The same under the handbrake.
        handbrake_compression_gain: f32 = 0.0 => SCALE,
    }
}

impl Unloaded {
    /// The limit along the wheel in m/s², at a slip in m/s.
    pub(crate) fn along(&self, slip: f32) -> f32 {
        self.traction * blend(self.grip, self.grip_slipping, slip, slip + self.grip_speed)
    }
}

impl Law for Grip {
    fn reads(&self) -> &'static [Setting] {
        match self {
            Self::Unloaded { tyre } if tyre.compression_gain + tyre.handbrake_compression_gain > 0.0 => {
                &[Setting::WheelInertia, Setting::RestCompression]
            }
            _ => &[Setting::WheelInertia],
        }
    }

    fn idle_keys(&self, _: Abilities) -> Vec<Idle> {
        let Self::Coulomb { tyre } = self else { return Vec::new() };
        vec![
            (tyre.sliding == 1.0, "tyre.slip_threshold", "sliding leaves its friction as it is"),
            (
                tyre.lateral == tyre.lateral_sliding,
                "tyre.blend_from tyre.blend_to",
                "side slip leaves its friction as it is",
            ),
            (tyre.slip_gain == 0.0, "tyre.slip_slope", "the slip gain is 0"),
        ]
    }
}

impl GripLaw for Grip {
    fn accepts(&self, coupling: Coupling) -> bool {
        coupling == Coupling::Spin
    }

    fn at(&self, axis: Axis, slip: f32) -> f32 {
        let sliding = PLOT_SPEED * if axis == Axis::Lateral { slip.sin().abs() } else { slip.abs() };
        let limit = match (self, axis) {
            (Self::Coulomb { tyre }, Axis::Longitudinal) => tyre.friction(1.0) * tyre.slid(sliding),
            (Self::Coulomb { tyre }, Axis::Lateral) => tyre.friction(1.0) * tyre.slid(sliding) * tyre.across(sliding),
            (Self::Unloaded { tyre }, Axis::Longitudinal) => tyre.along(sliding) / STANDARD_GRAVITY,
            (Self::Unloaded { tyre }, Axis::Lateral) => tyre.lateral / STANDARD_GRAVITY,
        };
        limit * (slip / PLOT_RAMP).min(1.0)
    }
}
