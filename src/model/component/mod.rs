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
use super::{cry::CryLaw, declare::kinds, etqw::EtqwLaw, unreal::UnrealLaw};

kinds! {
    /// Something that pushes on the body, steadies it, or moves on it for show.
    pub enum Component of Component {
        Thruster, MainRotor, TailRotor, FlightAssist, AirBrake, Boost, DragPlane, Rudder, Tracks, Leg, HoverSpring,
        HoverDrive, AntiRoll, AntiPitch, Lean, HurtZone, Blades, TiltingEngine, Fan, HoverPad, Strut,
        EtqwLaw, UnrealLaw, CryLaw,
    }
}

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
    /// What the component tree and the plots call it.
    pub fn name(&self) -> &str {
        macro_rules! name {
            ($($kind:ident)*) => { match self { $(Self::$kind(record) => &record.name,)* } };
        }
        name! {
            Thruster MainRotor TailRotor FlightAssist AirBrake Boost DragPlane Rudder Tracks Leg HoverSpring HoverDrive
            AntiRoll AntiPitch Lean HurtZone Blades TiltingEngine Fan HoverPad Strut Custom
            EtqwLaw UnrealLaw CryLaw
        }
    }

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
