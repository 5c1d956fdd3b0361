//! A world at one moment, as the picture and the sound read it.

use std::sync::Arc;

use glam::{DVec3, Quat, Vec3};
use rapier3d::prelude::Pose;

use crate::sim::{Ground, Hit, event::Latest, vehicle::VehicleState};

pub(crate) struct WorldState<'a> {
    /// The one that is watched.
    pub vehicle: &'a VehicleState,
    /// Where that is drawn, which may be between two steps.
    pub origin: DVec3,
    pub rotation: Quat,
    pub others: Vec<&'a VehicleState>,
    /// Which of those it tows.
    pub towed: &'a [usize],
    pub walker: Option<&'a Walker>,
    pub flashes: &'a Flashes,
    pub ground: &'a Arc<Ground>,
    /// Where each of the ground's props is.
    pub props: Vec<Pose>,
    pub scenery: &'a dyn Scenery,
}

impl WorldState<'_> {
    pub fn vehicles(&self) -> impl Iterator<Item = &VehicleState> {
        [self.vehicle].into_iter().chain(self.others.iter().copied())
    }
}

/// What a camera keeps clear of.
pub(crate) trait Scenery {
    /// The distance to the fixed scenery along a ray, and its normal there.
    fn cast(&self, from: Vec3, direction: Vec3, reach: f32) -> Option<(f32, Vec3)>;

    /// The height of the water's surface, if there is water here.
    fn water_at(&self, point: Vec3) -> Option<f32>;
}

pub(crate) type Flashes = Latest<Flash, 32>;

/// A shot or a blast, for the picture and the sound.
#[derive(Debug, Clone)]
pub(crate) struct Flash {
    /// Where it was fired from.
    pub from: Option<Vec3>,
    /// Where it landed, or else where it gave out.
    pub hit: Hit,
    pub landed: bool,
}

/// You on foot.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Walker {
    /// Of the feet.
    pub position: Vec3,
    pub heading: f32,
    /// How far they have walked, for the swing of the legs.
    pub walked: f32,
    pub wounds: f32,
}
