//! The vehicle as rapier knows it: colliders and mass, and what touches them.

use glam::{Mat3A, Quat, Vec3, Vec3A};
use rapier3d::{
    parry::{
        bounding_volume::{Aabb, BoundingVolume},
        query::{RayCast, intersection_test},
        shape::Shape,
    },
    prelude::{
        CoefficientCombineRule, Collider, ColliderBuilder, ColliderHandle, Group, InteractionGroups, MassProperties,
        PhysicsWorld, Pose, Ray, RigidBodyBuilder, RigidBodyHandle, SharedShape,
    },
};

use super::{
    RunningVehicle, debris, hull,
    neighbourhood::{LEASH, Neighbourhood, Own},
};
use crate::{
    model::{
        Blueprint, Mass, Part,
        body::{on_side, sides},
        component::of_kind,
    },
    sim::{Chassis, component, surroundings::Neighbour},
};

/// Slower than this, in m/s, no crash can be going on.
const SETTLING: f32 = 0.5;

#[derive(Debug, Clone)]
pub(super) struct RapierBody {
    pub handle: RigidBodyHandle,
    /// One for each friction among the solid parts.
    pub colliders: Vec<ColliderHandle>,
    hurt_zones: Vec<ColliderHandle>,
    pub bumpers: Vec<ColliderHandle>,
    /// What it meets while it has no collider to say so.
    groups: InteractionGroups,
    /// Around the solid parts, in the body's axes.
    hull: Option<Aabb>,
    /// That of the blueprint, less any parts that have come off.
    pub mass: Mass,
    pub local_inverse_inertia: Mat3A,
    /// How far from the origin any part, wheel or ray reaches.
    pub reach: f32,
    /// How high the centre of mass is when it just touches level ground.
    pub standing: f32,
    pub neighbourhood: Neighbourhood,
    /// Whether it has done something that rapier must see: pushed a body, or changed its own colliders.
    pub needs_rapier_step: bool,
    /// Where rapier last saw it.
    seen_at: (Vec3, Quat),
}

impl RapierBody {
    pub fn insert(physics: &mut PhysicsWorld, origin: Vec3, rotation: Quat, mass: Mass) -> Self {
        // Gravity is applied with the rows. Added by rapier afterward, it would make a parked car creep.
        let body = RigidBodyBuilder::dynamic()
            .pose(Pose::from_parts(origin, rotation))
            .gravity_scale(0.0)
            .gyroscopic_forces_enabled(false)
            .can_sleep(false);
        Self {
            handle: physics.insert_body(body),
            colliders: Vec::new(),
            hurt_zones: Vec::new(),
            bumpers: Vec::new(),
            groups: InteractionGroups::all(),
            hull: None,
            mass,
            local_inverse_inertia: Mat3A::ZERO,
            reach: 0.0,
            standing: 0.0,
            neighbourhood: Neighbourhood::default(),
            needs_rapier_step: false,
            seen_at: (origin, rotation),
        }
    }

    /// The caller may have put its colliders in other groups.
    pub fn own(&self, physics: &PhysicsWorld) -> Own {
        let first = self.colliders.first().and_then(|&collider| physics.colliders.get(collider));
        let collides = first.map_or(self.groups, Collider::collision_groups);
        Own {
            body: self.handle,
            collides: debris::ignoring(collides),
            solves: first.map_or(InteractionGroups::all(), Collider::solver_groups),
        }
    }

    pub fn measure(&mut self, blueprint: &Blueprint) {
        let (low, high) = blueprint.bounds();
        let struts = blueprint.wheels.iter().map(|wheel| wheel.hub.length() + wheel.rates.travel + 2.0 * wheel.radius);
        self.reach = struts.fold(low.abs().max(high.abs()).length(), f32::max).max(component::reach(blueprint));
        self.standing = blueprint.standing_height() + blueprint.mass().centre.y;
    }
}

/// Whether the colliders of one serve for the other.
pub(super) fn same_solids(a: &Blueprint, b: &Blueprint) -> bool {
    let a = a.vehicle();
    let b = b.vehicle();
    let alike = |(a, b): (&Part, &Part)| {
        (&a.shape, a.collides, a.friction) == (&b.shape, b.collides, b.friction) && a.placements().eq(b.placements())
    };
    (a.body.parts.len(), a.body.friction) == (b.body.parts.len(), b.body.friction)
        && a.body.parts.iter().zip(&b.body.parts).all(alike)
        && of_kind!(a, HurtZone).eq(of_kind!(b, HurtZone))
}

impl RunningVehicle {
    pub(super) fn rebuild_colliders(&mut self, physics: &mut PhysicsWorld) {
        let own = self.body.own(physics);
        self.body
            .colliders
            .drain(..)
            .chain(self.body.hurt_zones.drain(..))
            .chain(self.body.bumpers.drain(..))
            .for_each(|old| _ = physics.remove_collider(old));
        let vehicle = self.state.blueprint.vehicle();
        let mut groups = Vec::<(f32, Vec<(Pose, SharedShape)>)>::new();
        for (index, part) in vehicle.body.parts.iter().enumerate().filter(|(_, part)| part.is_solid()) {
            let friction = part.friction.unwrap_or(vehicle.body.friction);
            let solid = hull::weighed(part.shape.solid());
            let kept = part.placements().enumerate().filter(|(twin, _)| !self.state.condition.has_lost(index, *twin));
            let pieces = kept.map(|(_, (position, rotation))| (Pose::from_parts(position, rotation), solid.clone()));
            match groups.iter_mut().find(|group| group.0 == friction) {
                Some(group) => group.1.extend(pieces),
                None => groups.push((friction, pieces.collect())),
            }
        }
        for (friction, pieces) in groups.into_iter().filter(|group| !group.1.is_empty()) {
            let collider =
                ColliderBuilder::compound(pieces).density(0.0).collision_groups(own.collides).solver_groups(own.solves);
            let collider = collider.friction(friction).friction_combine_rule(CoefficientCombineRule::Multiply);
            self.body.colliders.push(physics.insert_collider(collider, Some(self.body.handle)));
        }
        for (zone, side) in
            of_kind!(vehicle, HurtZone).flat_map(|zone| sides(zone.mirror).map(move |side| (zone, side)))
        {
            let [x, y, z] = (zone.size / 2.0).to_array();
            let sensor =
                ColliderBuilder::cuboid(x, y, z).translation(on_side(zone.position, side)).density(0.0).sensor(true);
            self.body.hurt_zones.push(physics.insert_collider(sensor, Some(self.body.handle)));
        }
        let solids = self.body.colliders.iter().map(|&own| physics.colliders[own].shape().compute_local_aabb());
        self.body.hull = solids.reduce(|a, b| a.merged(&b));
        self.body.needs_rapier_step = true;
    }

    /// The vehicles of a train pass through each other, since their parts may overlap at a hitch.
    pub(crate) fn set_in_train(&mut self, physics: &mut PhysicsWorld, is_in_train: bool) {
        const TRAIN: Group = Group::GROUP_31;
        let all = InteractionGroups::all();
        let groups = if is_in_train { all.with_memberships(TRAIN).with_filter(!TRAIN) } else { all };
        for &collider in &self.body.colliders {
            physics.colliders[collider].set_collision_groups(debris::ignoring(groups));
        }
        self.body.groups = groups;
        self.body.needs_rapier_step = true;
    }

    /// Gives the body the mass of the parts that it still has.
    pub(super) fn weigh(&mut self, physics: &mut PhysicsWorld) {
        let whole = *self.state.blueprint.mass();
        let left = || {
            Mass::without(&self.state.blueprint.vehicle().body, |part, twin| self.state.condition.has_lost(part, twin))
        };
        // What is left of a wreck may be too little to simulate.
        let usable = |left: &Mass| left.total > 0.05 * whole.total && left.can_turn();
        self.body.mass = (!self.state.condition.lost_parts.is_empty()).then(left).filter(usable).unwrap_or(whole);
        let rigid = &mut physics.bodies[self.body.handle];
        let Mass { total, centre, inertia } = self.body.mass;
        rigid.set_additional_mass_properties(MassProperties::with_inertia_matrix(centre, total, inertia), true);
        rigid.recompute_mass_properties_from_colliders(&physics.colliders);
        self.body.local_inverse_inertia = self.body.mass.inverse_inertia().into();
        self.state.chassis = Chassis::read(rigid, &self.body.mass, self.body.local_inverse_inertia);
    }

    /// Each with where it truly is. Rapier's own idea of that is stale while the body is moved without it.
    fn placed<'a>(
        &self,
        handles: &'a [ColliderHandle],
        physics: &'a PhysicsWorld,
    ) -> impl Iterator<Item = (&'a Collider, Pose)> {
        let body = Pose::from_parts(self.state.chassis.origin, self.state.chassis.rotation);
        let colliders = handles.iter().filter_map(|&handle| physics.colliders.get(handle));
        colliders.map(move |collider| (collider, body * collider.position_wrt_parent().copied().unwrap_or_default()))
    }

    /// Whether its parts or its hurt zones are in the way of someone of this shape.
    pub(crate) fn blocks(&self, physics: &PhysicsWorld, pose: &Pose, figure: &dyn Shape) -> bool {
        let mut all = self.placed(&self.body.colliders, physics).chain(self.placed(&self.body.hurt_zones, physics));
        all.any(|(collider, at)| {
            intersection_test(&at, collider.shape(), pose, figure).is_ok_and(|meeting| meeting.intersecting)
        })
    }

    /// How far along a ray its first solid part or wheel is. With no solid part, its bounds stand in.
    pub(crate) fn trace(&self, physics: &PhysicsWorld, ray: &Ray, reach: f32) -> Option<f32> {
        let parts = self
            .placed(&self.body.colliders, physics)
            .filter_map(|(part, at)| part.shape().cast_ray(&at, ray, reach, true));
        let local = ray.inverse_transform_by(&Pose::from_parts(self.state.chassis.origin, self.state.chassis.rotation));
        let wheels = self.state.wheels.iter().zip(&self.state.blueprint.wheels).filter(|(wheel, _)| !wheel.lost);
        let wheels = wheels.map(|(wheel, plan)| {
            Aabb::from_half_extents(wheel.hub, Vec3::splat(0.9 * plan.radius).with_x(plan.width / 2.0))
        });
        let whole = self
            .body
            .colliders
            .is_empty()
            .then(|| self.state.blueprint.bounds())
            .map(|(low, high)| Aabb::new(low, high));
        parts
            .chain(wheels.chain(whole).filter_map(|bounds| bounds.cast_local_ray(&local, reach, true)))
            .reduce(f32::min)
    }

    /// Whether the coming step can involve anything but this body moving freely.
    pub(crate) fn needs_rapier(&self, dt: f32) -> bool {
        self.body.needs_rapier_step
            || self.body.neighbourhood.is_crowded()
            || !self.state.condition.debris.is_empty()
            || self.may_touch(dt)
    }

    fn may_touch(&self, dt: f32) -> bool {
        let (chassis, Some(hull)) = (&self.state.chassis, self.body.hull) else { return false };
        let axes = chassis.axes;
        let half = Vec3A::from(hull.half_extents());
        let centre = Vec3A::from(chassis.origin) + axes * Vec3A::from(hull.center());
        let travel = Vec3A::from(chassis.velocity * dt).abs()
            + (chassis.angular_velocity.length() * self.body.reach * dt + 0.025);
        self.body.neighbourhood.near().iter().any(|Neighbour { bounds, plane, .. }| match *plane {
            Some((point, normal)) => {
                normal.dot(centre - point) < (axes.transpose() * normal).abs().dot(half) + normal.abs().dot(travel)
            }
            None => bounds.intersects(&Aabb::from_half_extents(centre.into(), (axes.abs() * half + travel).into())),
        })
    }

    /// Whether the coming step may take any part of it further from where rapier has it than other vehicles allow for.
    pub(crate) fn has_strayed(&self, dt: f32) -> bool {
        let (origin, rotation) = self.body.seen_at;
        let swung = 2.0 * self.body.reach * (self.state.chassis.rotation - rotation).length();
        self.state.chassis.origin.distance(origin) + swung + self.stride(dt) > LEASH
    }

    /// Takes up where rapier's step has left it.
    pub(crate) fn after_rapier(&mut self, physics: &PhysicsWorld) {
        self.read(physics);
        self.body.seen_at = (self.state.chassis.origin, self.state.chassis.rotation);
        self.body.needs_rapier_step = false;
        self.forget_surroundings();
    }

    pub(crate) fn forget_surroundings(&mut self) {
        self.body.neighbourhood.forget();
    }

    /// Puts it where a step that touches nothing leaves it.
    pub(crate) fn glide_to(&mut self, physics: &mut PhysicsWorld, origin: Vec3, rotation: Quat) {
        let body = &mut physics.bodies[self.body.handle];
        body.set_position(Pose::from_parts(origin, rotation), false);
        self.state.chassis = Chassis::read(body, &self.body.mass, self.body.local_inverse_inertia);
    }

    /// The points at which the body itself touches something.
    pub(crate) fn scrapes(&self, physics: &PhysicsWorld) -> impl Iterator<Item = Vec3> {
        // They are taken on its own side, since the other collider may have been removed.
        self.body.colliders.iter().flat_map(move |&own| {
            let pairs = physics.narrow_phase.contact_pairs_with(own);
            let manifolds =
                pairs.flat_map(move |pair| pair.manifolds().iter().map(move |it| (it, pair.collider1 == own)));
            manifolds.flat_map(move |(manifold, is_first)| {
                // Rapier stops a fast body with points that it found while they were still far apart.
                let touching = manifold.points.iter().filter(|point| point.dist < 0.01 || point.data.impulse > 0.0);
                touching.map(move |point| {
                    let (part, local) = match is_first {
                        true => (manifold.subshape_pos1(), point.local_p1),
                        false => (manifold.subshape_pos2(), point.local_p2),
                    };
                    physics.colliders[own].position() * part.map_or(local, |part| part * local)
                })
            })
        })
    }

    /// The points at which an overturned body that has all but stopped lies on ground that does not give.
    pub(super) fn rests(&self, physics: &PhysicsWorld) -> Vec<Vec3> {
        let chassis = &self.state.chassis;
        if !chassis.is_overturned() || chassis.velocity.length() > SETTLING || self.body.neighbourhood.is_crowded() {
            return Vec::new();
        }
        self.scrapes(physics).map(|point| chassis.rotation.inverse() * (point - chassis.origin)).collect()
    }

    /// Whether the body itself is against something.
    pub(crate) fn is_scraping(&self, physics: &PhysicsWorld) -> bool {
        self.body
            .colliders
            .iter()
            .any(|&own| physics.narrow_phase.contact_pairs_with(own).any(|pair| pair.has_any_active_contact()))
    }
}
