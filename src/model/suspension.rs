//! Springs, dampers, stops and anti-roll bars.

use super::{
    declare::{choice, laws, record, words},
    law::{GameEngine, Linear, Setting, SpringLaw},
    scales::{DAMPING, DAMPING_RATIO, FREQUENCY, LENGTH, RATE},
    schema::{Meta, PLAIN, Role, num},
};
use crate::engines::list::with_engines;

pub(crate) const WHEEL_INDEX: Meta = num("", (0.0, 7.0), (0.0, 63.0));
pub(crate) const JOLT_BAR: Meta = num("N/m", (0.0, 5000.0), (0.0, 1e7));
const KNEE: Meta = num("m/s", (0.03, 0.6), (0.001, 50.0));
const FAST: Meta = num("×", (0.1, 2.0), (0.0, 20.0));

record! {
    /// Suspension settings, which any number of axles can name.
    pub struct Suspension {
        /// What axles call it.
        name: String = "standard".to_owned(),
        /// The spring and damper of each wheel.
        spring: Spring = Spring::default(),
        /// Damping while extending, as a multiple of that while compressing. Real dampers are near 1.5.
        rebound: f32 = 1.0 => num("×", (0.5, 3.0), (0.0, 20.0)),
        /// The speed of compression above which the damper's valve opens. Lower it to bring the softer rate in sooner.
        bump_knee: f32 = 0.15 => KNEE,
        /// Damping above that speed, as a share of that below. Lower it to take the edge off bumps and keep the body's
        /// control. Road cars are near 0.4, and 1 has no knee.
        fast_bump: f32 = 1.0 => FAST,
        /// The speed of extension above which the damper's valve opens. Lower it to bring the softer rate in sooner.
        rebound_knee: f32 = 0.15 => KNEE,
        /// Damping above that speed, as a share of that below. Lower it to let the wheel drop into holes. 1 has no knee.
        fast_rebound: f32 = 1.0 => FAST,
        /// How far a wheel can rise from full extension to the hard stop.
        travel: f32 = 0.22 => LENGTH,
        /// Compression left in the spring at full extension. It raises the body without stiffening it.
        preload: f32 = 0.0 => num("m", (0.0, 0.2), (0.0, 20.0)),
        /// How much the spring's rate has grown by the end of its travel. 0 is linear, 1 doubles it.
        progression: f32 = 0.0 => num("", (0.0, 3.0), (0.0, 20.0)),
        /// Length of the rubber stop that takes the last of the travel.
        bump_stop: f32 = 0.0 => num("m", (0.0, 0.1), (0.0, 20.0)),
        /// Rate of the rubber stop when fully squashed. It grows from nothing at first touch.
        bump_stop_rate: f32 = 300e3 => num("N/m", (0.0, 1e6), (0.0, 1e9)),
        /// How the wheel feels for the ground.
        contact: Contact = Contact::Wheel,
    }
}

with_engines! { springs, laws {
    /// A spring with its damper.
    pub enum Spring: SpringLaw, "spring" {
        /// Set by how it bounces, so that it keeps its character when the mass changes.
        Frequency {
            /// How fast this corner bounces under its share of the weight. A saloon is near 1.3, a race car near 2.5.
            /// Raise it if the car bottoms out.
            frequency: f32 = 1.5 => FREQUENCY,
            /// 0 bounces for ever, 1 returns without overshoot. Road cars are near 0.3.
            damping_ratio: f32 = 0.35 => DAMPING_RATIO,
        }
        /// Set by rates measured at the wheel.
        Rate {
            /// Force for each metre of compression. Lower it for a softer ride and more roll.
            rate: f32 = 30e3 => RATE,
            /// Force for each m/s of compression. Raise it if the car keeps bouncing.
            damping: f32 = 1800.0 => DAMPING,
        }
        /// Jolt's spring by frequency: fully implicit, with a rigid tyre and a rigid stop.
        JoltFrequency {
            /// Converted to a rate with Jolt's effective mass, so the car bounces at a different frequency.
            frequency: f32 = 1.5 => FREQUENCY,
            /// Jolt's step adds damping of its own to this.
            damping_ratio: f32 = 0.5 => DAMPING_RATIO,
            /// From the top of the strut to the hub at the hard stop.
            min_length: f32 = 0.3 => LENGTH,
        }
        /// Jolt's spring by stiffness: fully implicit, with a rigid tyre and a rigid stop.
        JoltStiffness {
            /// Force for each metre of compression.
            rate: f32 = 30e3 => RATE,
            /// Force for each m/s of compression.
            damping: f32 = 1800.0 => DAMPING,
            /// From the top of the strut to the hub at the hard stop.
            min_length: f32 = 0.3 => LENGTH,
        }
    }
}}

words! {
    /// The shape that is swept along the suspension to find the ground.
    pub enum Contact {
        /// A wheel with a rounded tread: it climbs kerbs and bridges gaps.
        Wheel,
        /// A line under the hub, as most games use: it drops into gaps and steps onto kerbs.
        Ray,
        /// Jolt's ball at the bottom of the wheel, as wide as the first wheel.
        Sphere,
        /// Jolt's flat-treaded cylinder, which stands on its edge when the body leans.
        Cylinder,
    }
}

choice! {
    /// A spring between two wheels that resists roll.
    pub enum AntiRollBar by "kind" {
        /// A torsion bar across an axle.
        Torsion {
            /// The axle that it spans.
            axle: String = "front".to_owned() => PLAIN.role(Role::NameIn(&["axles"])),
            /// Roll stiffness that it adds. More at the front gives understeer, more at the rear oversteer.
            stiffness: f32 = 10e3 => num("N·m/rad", (0.0, 80e3), (0.0, 1e8)),
        }
        /// Jolt's bar, whose real rate grows with the step's length and the dampers. It needs Jolt's springs.
        Jolt {
            /// One wheel, counted from 0 through the axles, left before right.
            left_wheel: u32 = 0 => WHEEL_INDEX,
            /// The other wheel.
            right_wheel: u32 = 1 => WHEEL_INDEX,
            /// Jolt's figure, which is not the real rate.
            stiffness: f32 = 1000.0 => JOLT_BAR,
        }
    }
}

impl Spring {
    pub(crate) fn engine(&self) -> GameEngine {
        match self {
            Self::JoltFrequency { .. } | Self::JoltStiffness { .. } => GameEngine::Jolt,
            other => other.game_law().map_or(GameEngine::Native, |(engine, _)| engine),
        }
    }

    pub(crate) fn reads(&self, setting: Setting) -> bool {
        match self {
            Self::JoltFrequency { .. } | Self::JoltStiffness { .. } => {
                matches!(setting, Setting::Preload | Setting::ForcePoint)
            }
            other => other.game_law().map_or(setting != Setting::ForcePoint, |(_, law)| law.reads().contains(&setting)),
        }
    }

    /// See [`WheelPlan::min_length`](super::wheel_plan::WheelPlan::min_length).
    pub(crate) fn min_length(&self) -> Option<f32> {
        match *self {
            Self::JoltFrequency { min_length, .. } | Self::JoltStiffness { min_length, .. } => Some(min_length),
            _ => None,
        }
    }

    /// `mass` is what a frequency refers to.
    fn linear(&self, mass: f32) -> Linear {
        match *self {
            Self::Frequency { frequency, damping_ratio } | Self::JoltFrequency { frequency, damping_ratio, .. } => {
                let omega = std::f32::consts::TAU * frequency;
                Linear { rate: mass * omega * omega, damping: 2.0 * mass * damping_ratio * omega, preload: 0.0 }
            }
            Self::Rate { rate, damping } | Self::JoltStiffness { rate, damping, .. } => {
                Linear { rate, damping, preload: 0.0 }
            }
            _ => {
                let line = self.game_law().map(|(_, law)| law.linear(mass)).unwrap_or_default();
                Linear { rate: line.rate.max(1.0), ..line }
            }
        }
    }
}

/// A suspension's settings as plain rates at one wheel.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Rates {
    pub spring: f32,
    pub bump: f32,
    pub rebound: f32,
    /// In bump, then in rebound.
    pub knees: [Option<Knee>; 2],
    pub travel: f32,
    preload: f32,
    /// Growth of the rate per metre of compression, as a share of the first rate.
    growth: f32,
    stop_length: f32,
    /// Growth of the rubber stop's rate per metre of squash.
    stop_growth: f32,
}

/// Where a damper's rate changes.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Knee {
    /// Of compression, so in rebound it is negative.
    pub speed: f32,
    /// Beyond it the force is `offset + rate·speed`.
    pub offset: f32,
    pub rate: f32,
}

impl Rates {
    /// `mass` is what a frequency refers to.
    pub fn new(suspension: &Suspension, mass: f32) -> Self {
        let travel = suspension.travel;
        let line = suspension.spring.linear(mass);
        let read = |setting, value: f32| suspension.spring.reads(setting).then_some(value);
        let stop_length = read(Setting::BumpStop, suspension.bump_stop.min(travel)).unwrap_or(0.0);
        let rebound = line.damping * read(Setting::Rebound, suspension.rebound).unwrap_or(1.0);
        let knee = |slow: f32, speed: f32, share: f32| {
            let share = read(Setting::DamperKnee, share).filter(|&share| share != 1.0)?;
            Some(Knee { speed, offset: slow * speed * (1.0 - share), rate: slow * share })
        };
        Self {
            spring: line.rate,
            bump: line.damping,
            rebound,
            knees: [
                knee(line.damping, suspension.bump_knee, suspension.fast_bump),
                knee(rebound, -suspension.rebound_knee, suspension.fast_rebound),
            ],
            travel,
            preload: read(Setting::Preload, suspension.preload).unwrap_or(line.preload),
            growth: read(Setting::Progression, suspension.progression / travel.max(1e-3)).unwrap_or(0.0),
            stop_length,
            stop_growth: if stop_length > 1e-4 { suspension.bump_stop_rate / stop_length } else { 0.0 },
        }
    }

    /// The frequency in Hz and the damping ratio of `mass` on this spring.
    pub fn frequency(&self, mass: f32) -> (f32, f32) {
        let omega = (self.spring / mass).sqrt();
        (omega / std::f32::consts::TAU, self.bump / (2.0 * mass * omega))
    }

    fn squash(&self, compression: f32) -> f32 {
        (compression - (self.travel - self.stop_length)).max(0.0)
    }

    /// Force of the spring and the rubber stop, in N.
    pub fn force(&self, compression: f32) -> f32 {
        self.coil_force(compression) + self.stop_growth * self.squash(compression).powi(2) / 2.0
    }

    /// Force of the spring alone, in N.
    pub fn coil_force(&self, compression: f32) -> f32 {
        self.spring * (self.preload + compression * (1.0 + self.growth * compression / 2.0))
    }

    /// The slope of [`Self::force`], in N/m.
    pub fn stiffness(&self, compression: f32) -> f32 {
        self.spring * (1.0 + self.growth * compression) + self.stop_growth * self.squash(compression)
    }

    /// The work done in compressing from full extension, in J.
    pub fn energy(&self, compression: f32) -> f32 {
        let coil = compression * (self.preload + compression * (0.5 + self.growth * compression / 6.0));
        self.spring * coil + self.stop_growth * self.squash(compression).powi(3) / 6.0
    }

    /// Force of the damper at this speed of compression, in N.
    pub fn damper_force(&self, speed: f32) -> f32 {
        match self.knee_passed(speed) {
            Some(knee) => knee.offset + knee.rate * speed,
            None => speed * if speed > 0.0 { self.bump } else { self.rebound },
        }
    }

    #[inline]
    pub fn knee_passed(&self, speed: f32) -> Option<Knee> {
        // Most dampers have none, and then nothing need wait for the speed.
        self.knees[0].or(self.knees[1])?;
        self.knees[usize::from(speed < 0.0)].filter(|knee| speed.abs() > knee.speed.abs())
    }

    /// The speed of compression at which the damper, with a linear one of `beside` N·s/m, gives this force.
    #[inline]
    pub fn speed_under(&self, force: f32, beside: f32) -> f32 {
        let slow = force / (beside + if force > 0.0 { self.bump } else { self.rebound });
        self.knee_passed(slow).map_or(slow, |knee| (force - knee.offset) / (beside + knee.rate))
    }

    /// The compression that the spring alone would need to carry `load`, were its travel endless.
    pub fn sag_needed(&self, load: f32) -> f32 {
        let linear = (load / self.spring - self.preload).max(0.0);
        2.0 * linear / (1.0 + (1.0 + 2.0 * self.growth * linear).sqrt())
    }

    /// The compression under `load`, with the stops.
    pub fn sag(&self, load: f32) -> f32 {
        let (mut low, mut high) = (0.0, self.travel);
        for _ in 0..24 {
            let middle = (low + high) / 2.0;
            *(if self.force(middle) < load { &mut low } else { &mut high }) = middle;
        }
        low
    }
}
