//! The colliders around a vehicle.
//!
//! While rapier is not stepped, nothing moves but vehicles. So one wide look then serves for many steps.

use rapier3d::{
    parry::bounding_volume::{Aabb, BoundingVolume},
    prelude::{PhysicsWorld, QueryFilter, RigidBodyHandle},
};

use super::debris;
use crate::sim::surroundings::Neighbour;

/// How far a vehicle may be moved from where rapier last saw it, in a world with others, in m.
pub(super) const LEASH: f32 = 5.0;
/// Loose things lighter than this share of the vehicle do not hold a wheel up. The body knocks them aside.
const LIGHTEST_GROUND: f32 = 0.02;

/// How far beyond its reach a vehicle looks.
#[derive(Clone, Copy)]
pub(crate) enum Look {
    /// Not at all, because anything may have moved by the next step.
    Near,
    /// Far enough to serve until it is told to forget.
    Ahead,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Neighbourhood {
    known: Vec<Known>,
    /// Whatever can come within reach is known, as long as the reach stays inside this.
    covered: Option<Aabb>,
    /// Those within reach. The first `bearing` of them can bear a wheel.
    near: Vec<Neighbour>,
    bearing: usize,
    crowded: bool,
}

#[derive(Debug, Clone)]
struct Known {
    neighbour: Neighbour,
    bears: bool,
    /// Whether it is awake, and so may be another vehicle that is no longer where rapier has it.
    roams: bool,
}

impl Neighbourhood {
    /// Lists what is `within` a box, for the body `own` of this mass.
    pub fn update(&mut self, physics: &PhysicsWorld, within: Aabb, own: RigidBodyHandle, mass: f32, look: Look) {
        match look {
            Look::Near => self.survey(physics, within, own, mass),
            Look::Ahead if self.covered.is_some_and(|covered| covered.contains(&within)) => {}
            Look::Ahead => {
                self.survey(physics, within.loosened(2.0 * LEASH), own, mass);
                self.covered = Some(within.loosened(LEASH));
            }
        }
        self.near.clear();
        self.bearing = 0;
        self.crowded = false;
        for known in &self.known {
            self.crowded |= known.roams && known.neighbour.bounds.loosened(LEASH).intersects(&within);
            if known.neighbour.bounds.intersects(&within) {
                self.near.push(known.neighbour);
                self.bearing += usize::from(known.bears);
            }
        }
    }

    fn survey(&mut self, physics: &PhysicsWorld, within: Aabb, own: RigidBodyHandle, mass: f32) {
        let filter = QueryFilter::new().exclude_sensors().exclude_rigid_body(own).groups(debris::IGNORED);
        self.known.clear();
        for (handle, collider) in physics.query_pipeline_with_filter(filter).intersect_aabb_conservative(within) {
            let loose = collider.parent().and_then(|body| physics.bodies.get(body)).filter(|body| body.is_dynamic());
            self.known.push(Known {
                neighbour: Neighbour::new(handle, collider),
                bears: loose.is_none_or(|body| body.mass() >= LIGHTEST_GROUND * mass),
                roams: loose.is_some_and(|body| !body.is_sleeping()),
            });
        }
        self.known.sort_unstable_by_key(|known| (!known.bears, known.neighbour.handle.into_raw_parts()));
    }

    /// Call when anything but a vehicle may have moved.
    pub fn forget(&mut self) {
        self.covered = None;
    }

    /// All that is within reach.
    pub fn near(&self) -> &[Neighbour] {
        &self.near
    }

    /// What is within reach and can bear a wheel.
    pub fn bearing(&self) -> &[Neighbour] {
        &self.near[..self.bearing]
    }

    /// Whether another vehicle may be within reach.
    pub fn is_crowded(&self) -> bool {
        self.crowded
    }
}
