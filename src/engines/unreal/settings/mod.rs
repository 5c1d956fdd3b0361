//! Unreal Engine 2's laws, in SI.
//!
//! Its physics engine, Karma, has no springs in its contacts. A contact moves at a speed in proportion to the force on
//! it, and that ratio is called softness along the normal and slip along the ground.

mod body;
mod drive;
mod wheel;

pub(crate) use self::wheel::PLOTTED_AT;
pub use self::{
    body::{Action, Push, Turn, UnrealLaw},
    drive::Drive,
    wheel::{Grip, SlipInput, Spring},
};
use crate::model::schema::{Meta, num};

const COMPLIANCE: Meta = num("m/(N·s)", (0.0, 3e-4), (0.0, 1e3));
const CORRECTION: Meta = num("1/s", (0.0, 20.0), (0.0, 1e4));
const SCALE: Meta = num("×", (0.0, 3.0), (-1e4, 1e4));
