//! The colliders around a vehicle.
//!
//! While rapier is not stepped, nothing moves but vehicles. So one wide look then serves for many steps.

use glam::Vec3;
use rapier3d::{
    parry::bounding_volume::{Aabb, BoundingVolume},
    prelude::{Collider, InteractionGroups, PhysicsWorld, QueryFilter, RigidBodyHandle},
};

use crate::sim::surroundings::{Neighbour, SurfaceAt, Surroundings, slab_thickness};

/// How far a vehicle may be moved from where rapier last saw it, in a world with others, in m.
pub(super) const LEASH: f32 = 5.0;
/// Loose things lighter than this share of the vehicle do not hold a wheel up, unless they lie flat. The body
/// knocks them aside.
const LIGHTEST_GROUND: f32 = 0.02;

/// A vehicle's body, and the groups that say what it meets.
#[derive(Clone, Copy)]
pub(super) struct Own {
    pub body: RigidBodyHandle,
    pub collides: InteractionGroups,
    pub solves: InteractionGroups,
}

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
    groups: InteractionGroups,
}

#[derive(Debug, Clone)]
struct Known {
    neighbour: Neighbour,
    bears: bool,
    /// If it is awake, and so may be another vehicle that is no longer where rapier has it.
    velocity: Option<Vec3>,
}

impl Neighbourhood {
    /// Lists what is `within` a box, for the body `own` of this mass. Others are noticed a `stride` sooner, since
    /// rapier needs a step's warning to look ahead for them.
    pub fn update(&mut self, physics: &PhysicsWorld, within: Aabb, stride: f32, own: Own, mass: f32, look: Look) {
        match look {
            Look::Near => self.survey(physics, within.loosened(stride), own, mass),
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
            self.crowded |= known.velocity.is_some() && known.neighbour.bounds.loosened(LEASH).intersects(&within);
            if known.neighbour.bounds.intersects(&within) {
                self.near.push(known.neighbour);
                self.bearing += usize::from(known.bears);
            }
        }
    }

    fn survey(&mut self, physics: &PhysicsWorld, within: Aabb, own: Own, mass: f32) {
        let filter = QueryFilter::new().exclude_sensors().exclude_rigid_body(own.body).groups(own.collides);
        let pushes = |_, collider: &Collider| collider.solver_groups().test(own.solves);
        let filter = filter.predicate(&pushes);
        self.groups = own.collides;
        self.known.clear();
        for (handle, collider) in physics.query_pipeline_with_filter(filter).intersect_aabb_conservative(within) {
            let loose = collider.parent().and_then(|body| physics.bodies.get(body)).filter(|body| body.is_dynamic());
            self.known.push(Known {
                neighbour: Neighbour::new(handle, collider),
                bears: loose
                    .is_none_or(|body| body.mass() >= LIGHTEST_GROUND * mass || slab_thickness(collider).is_some()),
                velocity: loose.filter(|body| !body.is_sleeping()).map(|body| body.linvel()),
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

    pub fn surroundings<'a>(&'a self, physics: &'a PhysicsWorld, surface_at: SurfaceAt<'a>) -> Surroundings<'a> {
        Surroundings { physics, colliders: &self.near[..self.bearing], groups: self.groups, surface_at }
    }

    /// A vehicle's velocity against a heavy body that it is nearing, if that is above `least`.
    pub fn closing(&self, origin: Vec3, velocity: Vec3, least: f32) -> Option<Vec3> {
        self.known.iter().filter(|known| self.crowded && known.bears).find_map(|known| {
            let closing = velocity - known.velocity?;
            let nears = closing.dot(known.neighbour.bounds.center() - origin) > 0.0;
            (nears && closing.length() > least).then_some(closing)
        })
    }

    /// Whether another vehicle may be within reach.
    pub fn is_crowded(&self) -> bool {
        self.crowded
    }
}
