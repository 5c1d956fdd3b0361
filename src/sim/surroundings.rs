//! What lies near a vehicle during one step, and feeling for it.

use glam::{Vec3, Vec3A};
use rapier3d::{
    parry::bounding_volume::Aabb,
    prelude::{
        Collider, ColliderHandle, InteractionGroups, PhysicsWorld, QueryFilter, Ray, RigidBody, RigidBodyHandle,
    },
};

use super::{
    deck::Motion,
    row::GroundMotion,
    sweep::{Hit, Probe, Sweep},
};
use crate::model::Surface;

/// In m.
const THICKEST_SLAB: f32 = 0.2;
/// On a floor more slippery than this, a wheel drives a slab out from under it.
const LEAST_PINNING_FRICTION: f32 = 0.3;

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
    /// The vehicle's own.
    pub groups: InteractionGroups,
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

    /// What a sweep finds to stand on, and where that is from its start.
    pub(super) fn footing(&self, sweep: &Sweep) -> Option<(RayContact, Vec3)> {
        let (collider, hit) = self.meet(sweep)?;
        let point = Vec3::from(sweep.start) + Vec3::from(hit.point);
        let ground = GroundMotion { response: 0.0, ..self.support(collider, point, point, 1).motion };
        let friction = collider.friction() * (self.surface_at)(collider, point).grip();
        Some((RayContact { distance: hit.distance, normal: hit.normal.into(), friction, ground }, hit.point.into()))
    }

    /// What a ray meets. A `water` level counts as ground.
    pub fn feel(&self, start: Vec3, direction: Vec3, reach: f32, water: Option<f32>) -> Option<RayContact> {
        let ray =
            Sweep { probe: Probe::Point, start: start.into(), direction: direction.into(), reach, axis: Vec3A::X };
        let solid =
            self.footing(&ray).map(|(footing, _)| RayContact { distance: footing.distance.max(0.0), ..footing });
        let wet = water.filter(|_| direction.y < -0.2).map(|level| ((level - start.y) / direction.y).max(0.0));
        let wet = wet.filter(|&distance| distance < solid.map_or(reach, |solid| solid.distance));
        wet.map(|distance| RayContact { distance, normal: Vec3::Y, friction: 0.0, ground: GroundMotion::default() })
            .or(solid)
    }

    /// How far straight down the fixed scenery or the `water` is, however far from the vehicle.
    pub fn drop_from(&self, start: Vec3, reach: f32, water: Option<f32>) -> Option<f32> {
        let ray = Ray::new(start, Vec3::NEG_Y);
        let solid = self.physics.cast_ray(
            &ray,
            reach,
            true,
            QueryFilter::exclude_dynamic().exclude_sensors().groups(self.groups),
        );
        let wet = water.map(|level| start.y - level).filter(|&depth| depth <= reach);
        solid.map(|hit| hit.1).into_iter().chain(wet).reduce(f32::min)
    }

    /// What is at `point`, under a vehicle with its centre of mass at `centre`. It may bear this many `wheels`.
    #[inline]
    pub fn support(&self, collider: &Collider, point: Vec3, centre: Vec3, wheels: usize) -> Support {
        let still =
            Support { motion: GroundMotion::default(), friction: collider.friction(), pushed: None, deck: None };
        match collider.parent().and_then(|handle| Some((handle, self.physics.bodies.get(handle)?))) {
            Some((handle, body)) if body.is_kinematic() => {
                let Motion { linear, angular } = Motion::of_deck(body, centre, self.physics.integration_parameters.dt);
                let motion = GroundMotion { velocity: linear + angular.cross(point - centre), response: 0.0 };
                Support { motion, deck: Some((handle, angular)), ..still }
            }
            Some((handle, body)) if body.is_dynamic() => match self.floor_under(collider, point) {
                Some(floor) => {
                    let floor = self.support(floor, point, centre, wheels);
                    Support { friction: floor.friction.min(still.friction), ..floor }
                }
                None => Support { motion: yielding(body, point, wheels), pushed: Some(handle), ..still },
            },
            _ => still,
        }
    }

    /// The floor that a wheel at `point` pins a slab to. The wheel's load then holds the slab by friction, which rapier,
    /// given that load as one blow to a light body, would not find.
    #[inline(never)]
    fn floor_under(&self, slab: &Collider, point: Vec3) -> Option<&Collider> {
        let reach = slab_thickness(slab)? + 0.02;
        let is_firm = |floor: &&Collider| floor.parent().is_none_or(|body| !self.physics.bodies[body].is_dynamic());
        let holds = |floor: &&Collider| floor.friction().midpoint(slab.friction()) > LEAST_PINNING_FRICTION;
        let mut floors =
            self.colliders.iter().filter_map(|near| self.physics.colliders.get(near.handle)).filter(is_firm);
        floors
            .find(|floor| floor.shape().intersects_ray(floor.position(), &Ray::new(point, Vec3::NEG_Y), reach))
            .filter(holds)
    }
}

/// What a wheel stands on.
pub(crate) struct Support {
    pub motion: GroundMotion,
    pub friction: f32,
    /// Its body, if the wheel can push that.
    pub pushed: Option<RigidBodyHandle>,
    /// Its body and how that turns, if the caller moves it.
    pub deck: Option<(RigidBodyHandle, Vec3)>,
}

/// How thick a collider is, if it is thin and lies flat.
pub(super) fn slab_thickness(collider: &Collider) -> Option<f32> {
    let size = collider.shape().compute_local_aabb().extents();
    let thickness = size.min_element();
    let is_thin = thickness < THICKEST_SLAB && size.cmplt(Vec3::splat(4.0 * thickness)).bitmask().count_ones() == 1;
    (is_thin && (collider.rotation() * Vec3::AXES[size.min_position()]).y.abs() > 0.8).then_some(thickness)
}

fn yielding(body: &RigidBody, point: Vec3, wheels: usize) -> GroundMotion {
    let mass = &body.mass_properties().local_mprops;
    let arm = (*body.rotation() * mass.principal_inertia_local_frame).inverse() * (point - body.center_of_mass());
    let turning = (Vec3::splat(arm.length_squared()) - arm * arm).dot(mass.inv_principal_inertia);
    // Every wheel may stand on it, and none of them sees what the others do to it within the step.
    GroundMotion { velocity: body.velocity_at_point(point), response: (mass.inv_mass + turning) * wheels as f32 }
}
