//! Whatever acts on the body besides its wheels. Any of these combines with any other.

mod flight;
mod ground;
mod propulsion;
mod show;

use glam::Vec3;

pub use self::{
    flight::{FlightAssist, MainRotor, TailRotor},
    ground::{AntiPitch, AntiRoll, HoverDrive, HoverSpring, HurtZone, Lean, Leg, Tracks},
    propulsion::{AirBrake, Boost, DragPlane, Medium, Rudder, RudderAction, ThrustControl, Thruster},
    show::{Blades, Fan, HoverPad, Strut, TiltingEngine},
};
use super::{
    abilities::Abilities,
    declare::kinds,
    law::{ComponentLaw, GameEngine},
};
use crate::engines::list::with_engines;

macro_rules! components {
    ([$($engine:ident $label:literal $name:ident $law:path;)*] { $($own:ident,)* }) => {
        $(use $law;)*

        kinds! {
            /// Something that pushes on the body, steadies it, or moves on it for show.
            pub enum Component of Component { $($own,)* $($name,)* }
        }

        impl Component {
            /// What the component tree and the plots call it.
            pub fn name(&self) -> &str {
                match self {
                    $(Self::$own(record) => &record.name,)*
                    $(Self::$name(record) => &record.name,)*
                    Self::Custom(custom) => &custom.name,
                }
            }

            pub(crate) fn game_law(&self) -> Option<(GameEngine, &dyn ComponentLaw)> {
                match self {
                    $(Self::$name(law) => Some((GameEngine::$engine, law)),)*
                    _ => None,
                }
            }
        }
    };
}

with_engines! { components, components {
    Thruster, MainRotor, TailRotor, FlightAssist, AirBrake, Boost, DragPlane, Rudder, Tracks, Leg, HoverSpring,
    HoverDrive, AntiRoll, AntiPitch, Lean, HurtZone, Blades, TiltingEngine, Fan, HoverPad, Strut,
}}

/// The records of a vehicle's components of one kind.
macro_rules! of_kind {
    ($vehicle:expr, $kind:ident) => {
        $vehicle.components.iter().filter_map(|component| match component {
            $crate::model::Component::$kind(record) => Some(record),
            _ => None,
        })
    };
}
pub(crate) use of_kind;

impl Component {
    /// Where it is and whether it has a twin, if it is anywhere.
    pub(crate) fn place(&self) -> Option<(Vec3, bool)> {
        macro_rules! place {
            ($($paired:ident)*; $($single:ident)*) => {
                match self {
                    $(Self::$paired(record) => Some((record.position, record.mirror)),)*
                    $(Self::$single(record) => Some((record.position, false)),)*
                    _ => None,
                }
            };
        }
        place!(Thruster DragPlane Rudder Leg HoverSpring HurtZone Blades TiltingEngine Fan HoverPad; MainRotor TailRotor Strut)
    }

    /// Adds what it lets the vehicle do.
    pub(crate) fn enable(&self, can: &mut Abilities, has_track_wheels: bool) {
        match self {
            Self::Thruster(thruster) => {
                let in_water = matches!(thruster.works_in, Medium::Water | Medium::Afloat);
                let drives = thruster.control == ThrustControl::Throttle;
                can.pushed |= drives && !in_water;
                can.swims |= drives && can.floats && thruster.works_in != Medium::Air;
                can.turned |= thruster.swivel_deg > 0.0 || thruster.steer_share > 0.0;
                can.pivots |= thruster.steer_share > 0.0 && !(in_water && can.rolls);
                can.strafes |= thruster.control == ThrustControl::Roll;
                can.pitches |= thruster.control == ThrustControl::Pitch;
                can.rises |= thruster.control == ThrustControl::Rise;
                can.boosts |= thruster.boost_scale != 1.0
                    || matches!(thruster.control, ThrustControl::Boost | ThrustControl::BoostAndBrake);
            }
            Self::MainRotor(_) => can.fly(),
            Self::TailRotor(_) => (can.turned, can.pivots) = (true, true),
            Self::Rudder(_) => can.turned = true,
            Self::Boost(_) => can.boosts = true,
            Self::Tracks(_) if has_track_wheels => (can.tracked, can.turned, can.pivots) = (true, true, true),
            Self::HoverSpring(_) => (can.hovers, can.parks) = (true, true),
            Self::HoverDrive(drive) => {
                (can.hovers, can.pushed, can.turned, can.pivots, can.parks) = (true, true, true, true, true);
                can.strafes |= drive.strafe_acceleration > 0.0;
                can.boosts |= drive.boost_scale != 1.0;
            }
            Self::Lean(_) => can.leans = true,
            other => other.game_law().into_iter().for_each(|law| law.1.enable(can)),
        }
    }

    /// Whether it has a force or an effort of its own to plot.
    pub(crate) fn has_readings(&self) -> bool {
        self.acts() && !matches!(self, Self::Tracks(_) | Self::FlightAssist(_))
    }

    /// Whether it changes how the vehicle moves.
    pub(crate) fn acts(&self) -> bool {
        use Component::{Blades, Fan, HoverPad, HurtZone, Strut, TiltingEngine};
        !matches!(self, HurtZone(_) | Blades(_) | TiltingEngine(_) | Fan(_) | HoverPad(_) | Strut(_))
    }
}
