//! What lies near a vehicle during one step, and feeling for it.

use glam::{Vec3, Vec3A};
use rapier3d::{
    parry::bounding_volume::Aabb,
    prelude::{Collider, ColliderHandle, PhysicsWorld, QueryFilter, Ray, RigidBodyHandle},
};

use super::{
    row::GroundMotion,
    sweep::{Hit, Probe, Sweep},
};
use crate::model::Surface;

/// Tells what a collider is made of at a point.
pub(crate) type SurfaceAt<'a> = &'a dyn Fn(&Collider, Vec3) -> Surface;

/// A collider that is near.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Neighbour {
    pub handle: ColliderHandle,
    pub bounds: Aabb,
    /// A point and the normal, if it is an endless plane. Most ground is, and that needs no look at its shape.
    pub plane: Option<(Vec3A, Vec3A)>,
}

impl Neighbour {
    pub fn new(handle: ColliderHandle, collider: &Collider) -> Self {
        let plane = collider
            .shape()
            .as_halfspace()
            .map(|plane| (collider.translation().into(), (collider.rotation() * plane.normal).into()));
        Self { handle, bounds: collider.compute_aabb(), plane }
    }
}

pub(crate) struct Surroundings<'a> {
    pub physics: &'a PhysicsWorld,
    /// Those that can bear a wheel.
    pub colliders: &'a [Neighbour],
    pub surface_at: SurfaceAt<'a>,
}

/// Where a ray meets something to stand on.
#[derive(Debug, Clone, Copy)]
pub(crate) struct RayContact {
    pub distance: f32,
    pub normal: Vec3,
    pub friction: f32,
    /// It is taken not to yield.
    pub ground: GroundMotion,
}

impl Surroundings<'_> {
    /// The first thing that the sweep touches.
    #[inline(always)]
    pub(super) fn meet(&self, sweep: &Sweep) -> Option<(&Collider, Hit)> {
        let mut nearest: Option<(&Collider, Hit)> = None;
        for neighbour in self.colliders {
            let Some(collider) = self.physics.colliders.get(neighbour.handle) else { continue };
            let hit = match neighbour.plane {
                Some((point, normal)) => sweep.against_plane(point, normal),
                None => sweep.against_within(&neighbour.bounds, collider),
            };
            if let Some(hit) = hit.filter(|hit| nearest.is_none_or(|(_, other)| hit.distance < other.distance)) {
                nearest = Some((collider, hit));
            }
        }
        nearest
    }

    /// What a ray meets. A `water` level counts as ground.
    pub fn feel(&self, start: Vec3, direction: Vec3, reach: f32, water: Option<f32>) -> Option<RayContact> {
        let solid = self
            .meet(&Sweep {
                probe: Probe::Point,
                start: start.into(),
                direction: direction.into(),
                reach,
                axis: Vec3A::X,
            })
            .map(|(collider, hit)| {
                let point = start + Vec3::from(hit.point);
                let ground = GroundMotion { response: 0.0, ..ground_motion(self.physics, collider, point, 1).0 };
                let friction = collider.friction() * (self.surface_at)(collider, point).grip();
                RayContact { distance: hit.distance.max(0.0), normal: hit.normal.into(), friction, ground }
            });
        let wet = water.filter(|_| direction.y < -0.2).map(|level| ((level - start.y) / direction.y).max(0.0));
        let wet = wet.filter(|&distance| distance < solid.map_or(reach, |solid| solid.distance));
        wet.map(|distance| RayContact { distance, normal: Vec3::Y, friction: 0.0, ground: GroundMotion::default() })
            .or(solid)
    }

    /// How far straight down the fixed scenery or the `water` is, however far from the vehicle.
    pub fn drop_from(&self, start: Vec3, reach: f32, water: Option<f32>) -> Option<f32> {
        let ray = Ray::new(start, Vec3::NEG_Y);
        let solid = self.physics.cast_ray(&ray, reach, true, QueryFilter::exclude_dynamic().exclude_sensors());
        let wet = water.map(|level| start.y - level).filter(|&depth| depth <= reach);
        solid.map(|hit| hit.1).into_iter().chain(wet).reduce(f32::min)
    }
}

/// How what is at `point` moves and yields, and its body if it can be pushed. It may bear this many `wheels`.
#[inline]
pub(crate) fn ground_motion(
    physics: &PhysicsWorld,
    collider: &Collider,
    point: Vec3,
    wheels: usize,
) -> (GroundMotion, Option<RigidBodyHandle>) {
    let Some((handle, body)) = collider.parent().and_then(|handle| Some((handle, physics.bodies.get(handle)?))) else {
        return (GroundMotion::default(), None);
    };
    let velocity = body.velocity_at_point(point);
    if !body.is_dynamic() {
        return (GroundMotion { velocity, response: 0.0 }, None);
    }
    let mass = &body.mass_properties().local_mprops;
    let arm = (*body.rotation() * mass.principal_inertia_local_frame).inverse() * (point - body.center_of_mass());
    let turning = (Vec3::splat(arm.length_squared()) - arm * arm).dot(mass.inv_principal_inertia);
    // Every wheel may stand on it, and none of them sees what the others do to it within the step.
    (GroundMotion { velocity, response: (mass.inv_mass + turning) * wheels as f32 }, Some(handle))
}
