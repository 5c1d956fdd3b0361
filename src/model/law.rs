//! What the rest of Skidpad asks of a game engine's laws, so that plots, the bench and the autopilot serve them all.

use super::{
    Component, Drivetrain, Grip, Spring, Suspension, Vehicle, abilities::Abilities, blueprint::WheelPlan,
    friction::Axis,
};

/// A straight line that stands for a spring, in plots and derived figures.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Linear {
    /// In N/m.
    pub rate: f32,
    /// In N·s/m.
    pub damping: f32,
    /// Compression left at full extension, in m.
    pub preload: f32,
}

pub(crate) trait SpringLaw {
    /// `mass` is this corner's share, in kg.
    fn linear(&self, suspension: &Suspension, mass: f32) -> Linear;
}

pub(crate) trait GripLaw {
    /// Force over load on ground of grip 1, at a slip ratio or at a slip angle in radians.
    fn at(&self, axis: Axis, slip: f32) -> f32;
}

/// A law without an engine of its own describes one that is geared to the wheels.
pub(crate) trait DriveLaw {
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

    /// Gives each wheel its share of the drive. The shares add up to 1.
    fn share(&self, vehicle: &Vehicle, wheels: &mut [WheelPlan]) {
        let drive = |wheel: &WheelPlan| vehicle.axles[wheel.axle].drive;
        let total = wheels.iter().map(drive).sum::<f32>().max(1e-9);
        wheels.iter_mut().for_each(|wheel| wheel.drive = drive(wheel) / total);
    }
}

pub(crate) trait ComponentLaw {
    /// Adds what it lets the vehicle do.
    fn enable(&self, can: &mut Abilities);

    /// How far from the origin it feels for the ground, in m.
    fn reach(&self) -> f32 {
        0.0
    }

    /// How high it holds the origin above level ground, if it hovers.
    fn hover_height(&self) -> Option<f32> {
        None
    }
}

/// The engines whose laws a vehicle can name, besides Jolt.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum GameEngine {
    Etqw,
    Unreal,
    Cry,
}

macro_rules! by_engine {
    ($($type:ident: $law:ident),*) => {$(
        impl $type {
            pub(crate) fn game_law(&self) -> Option<(GameEngine, &dyn $law)> {
                match self {
                    Self::Etqw { law } => Some((GameEngine::Etqw, law)),
                    Self::Unreal { law } => Some((GameEngine::Unreal, law)),
                    Self::Cry { law } => Some((GameEngine::Cry, law)),
                    _ => None,
                }
            }
        }
    )*};
}

by_engine!(Spring: SpringLaw, Grip: GripLaw, Drivetrain: DriveLaw);

impl Component {
    pub(crate) fn game_law(&self) -> Option<(GameEngine, &dyn ComponentLaw)> {
        match self {
            Self::EtqwLaw(law) => Some((GameEngine::Etqw, law)),
            Self::UnrealLaw(law) => Some((GameEngine::Unreal, law)),
            Self::CryLaw(law) => Some((GameEngine::Cry, law)),
            _ => None,
        }
    }
}

/// Each engine of which the vehicle names a law.
pub(super) fn engines(vehicle: &Vehicle) -> Vec<GameEngine> {
    let named: Vec<_> = (vehicle.suspensions.iter().filter_map(|item| Some(item.spring.game_law()?.0)))
        .chain(vehicle.tyres.iter().filter_map(|tyre| Some(tyre.grip.game_law()?.0)))
        .chain(vehicle.drivetrain.game_law().map(|law| law.0))
        .chain(vehicle.components.iter().filter_map(|component| Some(component.game_law()?.0)))
        .collect();
    [GameEngine::Etqw, GameEngine::Unreal, GameEngine::Cry]
        .into_iter()
        .filter(|engine| named.contains(engine))
        .collect()
}
