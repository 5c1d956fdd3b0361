//! CryEngine's laws, in SI. They follow the formulas of the engine's game code, and were not measured against it.

mod craft;
mod drive;
mod wheel;

pub use self::{
    craft::{ArcadeFlight, Boat, Craft, CryLaw, Flight, Hover, Propulsion},
    drive::{AirDamp, Arcade, Drive, Engine, Geared, Power, Pull, Steer, TrackSteer},
    wheel::{Coulomb, Grip, Spring, Unloaded},
};
use crate::model::schema::{Meta, num};

const RATE: Meta = num("1/s", (0.0, 5.0), (0.0, 1e4));
const ACCELERATION: Meta = num("m/s²", (0.0, 20.0), (0.0, 1e4));
const SCALE: Meta = num("×", (0.0, 3.0), (0.0, 1e4));
const TILT: Meta = num("°", (-45.0, 45.0), (-90.0, 90.0));

/// Between two values, as `part` goes from nothing to `whole`.
pub(crate) fn blend(from: f32, to: f32, part: f32, whole: f32) -> f32 {
    from + (to - from) * (part.abs() / whole.max(1e-6)).min(1.0)
}
