//! What the rest of Skidpad asks of an engine's laws, so that plots, the bench and the autopilot serve them all.

use super::{
    Path, Problem,
    abilities::Abilities,
    doubts::{Gears, gear_order},
};
use crate::engines::list::with_engines;

macro_rules! game_engine {
    ([$($engine:ident $label:literal $name:ident $entry:path;)*] {}) => {
        /// Whose laws something follows.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum GameEngine {
            $($engine),*
        }

        impl GameEngine {
            pub fn label(self) -> &'static str {
                [$($label),*][self as usize]
            }
        }
    };
}
with_engines!(all, game_engine {});

/// Something that is set beside a law, and that only some laws read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Setting {
    Rebound,
    Preload,
    Progression,
    BumpStop,
    DamperKnee,
    UnsprungMass,
    Linkage,
    /// The tyre's own spring.
    VerticalRate,
    LoadSensitivity,
    RollingResistance,
    CamberThrust,
    /// Camber's effect on grip, the trail and the relaxation length.
    Carcass,
    /// What the handbrake does to a tyre's grip.
    HandbrakeGrip,
    Abs,
    ForcePoint,
    WheelInertia,
    /// The compression at which a spring's law says that it rests.
    RestCompression,
    /// The inertia that a drivetrain's law adds to each driven wheel.
    DriveInertia,
    /// Each axle's share of the drive.
    AxleDrive,
    AxleDifferential,
    SteeringRate,
    LockAtSpeed,
    Countersteer,
    /// What boost multiplies the engine's torque by.
    EngineBoost,
}

/// How a drivetrain's torque reaches the tyres.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Coupling {
    /// It turns the wheels in the solver's passes.
    Rows,
    /// It spins the wheels up before the passes.
    Spin,
    /// Only its own engine's tyres know how.
    Private,
}

/// When some of a law's own keys change nothing, those keys parted by spaces, and why.
pub(crate) type Idle = (bool, &'static str, &'static str);

/// What any law says of itself. "No effect" and the warning about mixed laws follow from this.
pub(crate) trait Law {
    fn reads(&self) -> &'static [Setting];

    fn idle_keys(&self, _can: Abilities) -> Vec<Idle> {
        Vec::new()
    }
}

/// The two ways a tyre can slip.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Axis {
    /// Slip is the slip ratio.
    Longitudinal,
    /// Slip is the slip angle, in radians.
    Lateral,
}

/// A straight line that stands for a spring, in plots and derived figures.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Linear {
    /// In N/m.
    pub rate: f32,
    /// In N·s/m.
    pub damping: f32,
    /// Compression left at full extension, in m.
    pub preload: f32,
}

pub(crate) trait SpringLaw: Law {
    /// `mass` is this corner's share, in kg.
    fn linear(&self, mass: f32) -> Linear;

    /// Whether anything catches the body when the travel is used up.
    fn has_stop(&self) -> bool {
        true
    }

    /// How far above the hub at full extension its engine places the wheel, in m.
    fn strut_length(&self) -> f32 {
        0.0
    }
}

pub(crate) trait GripLaw: Law {
    /// Force over load on ground of grip 1, at a slip ratio or at a slip angle in radians.
    fn at(&self, axis: Axis, slip: f32) -> f32;

    /// Whether another engine's drivetrain can drive it in this way.
    fn accepts(&self, coupling: Coupling) -> bool;
}

/// A law without an engine of its own describes one that is geared to the wheels.
pub(crate) trait DriveLaw: Law {
    fn coupling(&self) -> Coupling;

    /// The engine's slowest and fastest speed, in rad/s.
    fn speed_range(&self) -> (f32, f32);

    /// At full throttle in N·m, at a speed in rad/s.
    fn torque(&self, speed: f32) -> f32;

    /// What resists with the throttle shut, in N·m.
    fn braking(&self, speed: f32) -> f32;

    /// Engine turns for each turn of the wheels.
    fn forward_ratios(&self) -> Vec<f32>;

    /// The engine speeds at which it changes down and up, in rad/s, if it has a gearbox.
    fn shift_points(&self) -> Option<(f32, f32)> {
        None
    }

    /// Whether more torque than the tyres can take sets them spinning. A drive that grip does not limit cannot.
    fn can_spin_wheels(&self) -> bool {
        false
    }

    /// Whether the tyres push where they touch, and so can lever the body over.
    fn pushes_at_the_ground(&self) -> bool {
        true
    }

    /// The gears to choose among, if the driver has to.
    fn manual_gears(&self) -> Option<std::ops::RangeInclusive<i32>> {
        None
    }

    /// Each wheel's share of the engine's torque, times any final drive.
    fn shares(&self, wheels: &[DrivenWheel]) -> Vec<f32> {
        let total = wheels.iter().map(|wheel| wheel.axle_share).sum::<f32>().max(1e-9);
        wheels.iter().map(|wheel| wheel.axle_share / total).collect()
    }

    /// What is wrong with it on a vehicle with this many wheels. Its settings stand at `path`.
    fn check(&self, path: &Path, _wheels: usize) -> Vec<Problem> {
        let order = gear_order(&self.forward_ratios(), Gears::Falling);
        order.map(|doubt| Problem::warning(doubt).at(path.clone())).into_iter().collect()
    }
}

pub(crate) struct DrivenWheel {
    /// Its axle's `drive`.
    pub axle_share: f32,
    pub is_paired: bool,
    pub radius: f32,
}

impl DrivenWheel {
    /// The shares with which each driven wheel pulls equally hard, whatever its radius. The drive's ratio is then to the
    /// road and not to the wheel.
    pub fn pulling_equally(wheels: &[Self]) -> Vec<f32> {
        let driven = |wheel: &Self| f32::from(wheel.axle_share > 0.0);
        let count = wheels.iter().map(driven).sum::<f32>().max(1.0);
        wheels.iter().map(|wheel| driven(wheel) * wheel.radius / count).collect()
    }
}

pub(crate) trait ComponentLaw {
    /// Adds what it lets the vehicle do.
    fn enable(&self, can: &mut Abilities);

    /// How far from the origin it feels for the ground, in m.
    fn reach(&self) -> f32 {
        0.0
    }

    /// How high it holds the origin above water, if it floats the vehicle without buoyancy.
    fn floating_height(&self) -> Option<f32> {
        None
    }

    /// How high it holds the origin above level ground, if it hovers.
    fn hover_height(&self) -> Option<f32> {
        None
    }
}
