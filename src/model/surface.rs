//! What the ground is made of, and how a tread does on it.

use super::{
    declare::record,
    schema::{Meta, num},
};

const SURFACE_FACTOR: Meta = num("×", (0.5, 2.0), (0.0, 10.0));

record! {
    /// A tread's grip on each surface, as a multiple of an ordinary road tyre's.
    pub struct SurfaceGrip {
        /// Asphalt has a grip of 1.
        asphalt: f32 = 1.0 => SURFACE_FACTOR,
        /// Gravel has a grip of 0.65.
        gravel: f32 = 1.0 => SURFACE_FACTOR,
        /// Grass has a grip of 0.55.
        grass: f32 = 1.0 => SURFACE_FACTOR,
        /// Sand has a grip of 0.5.
        sand: f32 = 1.0 => SURFACE_FACTOR,
        /// Mud has a grip of 0.38.
        mud: f32 = 1.0 => SURFACE_FACTOR,
        /// Ice has a grip of 0.12.
        ice: f32 = 1.0 => SURFACE_FACTOR,
    }
}

impl SurfaceGrip {
    pub(crate) fn on(&self, surface: Surface) -> f32 {
        [self.asphalt, self.gravel, self.grass, self.sand, self.mud, self.ice][surface as usize]
    }
}

/// What the ground is made of.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Surface {
    #[default]
    Asphalt,
    Gravel,
    Grass,
    Sand,
    Mud,
    Ice,
}

impl Surface {
    pub(crate) const ALL: [Self; 6] = [Self::Asphalt, Self::Gravel, Self::Grass, Self::Sand, Self::Mud, Self::Ice];

    /// What a tyre's friction is multiplied by.
    pub fn grip(self) -> f32 {
        [1.0, 0.65, 0.55, 0.5, 0.38, 0.12][self as usize]
    }

    /// What is added to a tyre's rolling resistance.
    pub fn rolling_resistance(self) -> f32 {
        [0.0, 0.015, 0.03, 0.1, 0.08, 0.0][self as usize]
    }
}
