//! A vehicle in a rapier world.

use std::sync::Arc;

use glam::{Mat3, Quat, Vec3};
use rapier3d::{
    parry::bounding_volume::{Aabb, BoundingVolume},
    prelude::{
        CoefficientCombineRule, Collider, ColliderBuilder, ColliderHandle, MassProperties, PhysicsWorld, Pose,
        QueryFilter, RigidBodyBuilder, RigidBodyHandle,
    },
};

use super::{
    Chassis, Controls, Wheel, aero, assists,
    drivetrain::Drive,
    row::Row,
    solver::Solver,
    steering, suspension,
    wheel::{SurfaceAt, Surroundings},
};
use crate::model::{Blueprint, Drivetrain, Part, Surface, units::RPM};

/// Loose things lighter than this share of the vehicle do not hold a wheel up. The body knocks them aside.
const LIGHTEST_GROUND: f32 = 0.02;

/// A vehicle that lives in a rapier world. Call [`Self::step`] before each step of that world.
///
/// The world must step at the rate you want the vehicle simulated at. The vehicle brings its own gravity, toward −Y. A
/// collider's friction is the ground's grip, so give asphalt 1.
#[derive(Debug, Clone)]
pub struct RunningVehicle {
    blueprint: Arc<Blueprint>,
    body: RigidBodyHandle,
    collider: Option<ColliderHandle>,
    local_inverse_inertia: Mat3,
    /// How far from the origin any part or wheel reaches.
    reach: f32,
    chassis: Chassis,
    wheels: Vec<Wheel>,
    drive: Drive,
    steering_angle: f32,
    tilt: Row,
    controls: Controls,
    acceleration: Vec3,
    /// Colliders within reach during the last step. Those that can bear a wheel come first.
    nearby: Vec<(ColliderHandle, Aabb)>,
    pushed_something: bool,
}

impl RunningVehicle {
    /// Adds the vehicle's body to `physics`, at rest, with its origin and rotation as given.
    pub fn spawn(blueprint: Arc<Blueprint>, physics: &mut PhysicsWorld, origin: Vec3, rotation: Quat) -> Self {
        // Gravity is applied with the rows. Added by rapier afterward, it would make a parked car creep.
        let body = RigidBodyBuilder::dynamic()
            .pose(Pose::from_parts(origin, rotation))
            .gravity_scale(0.0)
            .gyroscopic_forces_enabled(false)
            .can_sleep(false);
        let body = physics.insert_body(body);
        let mut vehicle = Self {
            chassis: Chassis::read(&physics.bodies[body], blueprint.mass(), Mat3::ZERO),
            blueprint: blueprint.clone(),
            body,
            collider: None,
            local_inverse_inertia: Mat3::ZERO,
            reach: 0.0,
            wheels: Vec::new(),
            drive: Drive::default(),
            steering_angle: 0.0,
            tilt: Row::default(),
            controls: Controls::default(),
            acceleration: Vec3::ZERO,
            nearby: Vec::new(),
            pushed_something: false,
        };
        vehicle.retune(blueprint, physics);
        vehicle
    }

    /// Takes on another definition, and keeps its position, velocity, gear and wheel spin.
    pub fn retune(&mut self, blueprint: Arc<Blueprint>, physics: &mut PhysicsWorld) {
        let old = std::mem::replace(&mut self.blueprint, blueprint);
        let (new, mass) = (&*self.blueprint, self.blueprint.mass());
        let (body, old_body) = (&new.vehicle().body, &old.vehicle().body);
        let same_solid = |(a, b): (&Part, &Part)| {
            a.shape == b.shape && a.collides == b.collides && a.placements().eq(b.placements())
        };
        let same_parts =
            body.parts.len() == old_body.parts.len() && body.parts.iter().zip(&old_body.parts).all(same_solid);
        if self.collider.is_none() || !same_parts || body.friction != old_body.friction {
            self.collider.take().and_then(|old| physics.remove_collider(old));
            self.collider = collider(new).map(|collider| physics.insert_collider(collider, Some(self.body)));
        }
        let rigid = &mut physics.bodies[self.body];
        rigid.set_additional_mass_properties(
            MassProperties::with_inertia_matrix(mass.centre, mass.total, mass.inertia),
            true,
        );
        rigid.recompute_mass_properties_from_colliders(&physics.colliders);
        self.local_inverse_inertia = mass.inverse_inertia();
        self.chassis = Chassis::read(rigid, mass, self.local_inverse_inertia);

        let (low, high) = new.bounds();
        let struts = new.wheels.iter().map(|wheel| wheel.hub.length() + wheel.rates.travel + 2.0 * wheel.radius);
        self.reach = struts.fold(low.abs().max(high.abs()).length(), f32::max);
        let before = std::mem::take(&mut self.wheels);
        for (index, plan) in new.wheels.iter().enumerate() {
            let same_place = (old.wheels.len() == new.wheels.len()).then_some(index);
            let was = same_place.or_else(|| old.wheels.iter().position(|other| other.name == plan.name));
            let rolling = Wheel::rolling(plan, self.chassis.forward_speed());
            let mut wheel = was.and_then(|was| before.get(was).cloned()).unwrap_or(rolling);
            wheel.strut.adrift = true;
            wheel.pose(plan);
            self.wheels.push(wheel);
        }
        self.drive.retune(new);
    }

    /// Works out and applies one step's impulses, with all ground taken as asphalt.
    pub fn step(&mut self, physics: &mut PhysicsWorld, controls: Controls) {
        self.step_on(physics, controls, &|_, _| Surface::Asphalt);
    }

    /// Like [`Self::step`], with `surface_at` telling what a collider is made of at a point.
    pub fn step_on(
        &mut self,
        physics: &mut PhysicsWorld,
        controls: Controls,
        surface_at: &dyn Fn(&Collider, Vec3) -> Surface,
    ) {
        let (controls, dt) = (controls.sane(), physics.integration_parameters.dt);
        self.read(physics);
        steering::steer(&mut self.steering_angle, &self.blueprint, &mut self.wheels, &self.chassis, controls, dt);
        self.find_ground(physics, surface_at, dt);
        let correction = self.solve(controls, dt);
        if self.nearby.is_empty() {
            // Queries find nothing until rapier has stepped once, so the ground may be there all the same.
            self.wheels.iter_mut().for_each(|wheel| wheel.strut.adrift = true);
        }

        self.pushed_something =
            self.wheels.iter().fold(false, |pushed, wheel| wheel.push_back(&self.chassis, physics) | pushed);
        let body = &mut physics.bodies[self.body];
        body.set_linvel(self.chassis.velocity, true);
        body.set_angvel(self.chassis.angular_velocity, true);
        if let Some((shift, turn)) = correction {
            self.chassis.displace(shift, turn);
            body.set_position(Pose::from_parts(self.chassis.origin, self.chassis.rotation), true);
        }
    }

    fn find_ground(&mut self, physics: &PhysicsWorld, surface_at: SurfaceAt, dt: f32) {
        let margin =
            0.05 + 2.0 * dt * (self.chassis.velocity.length() + self.chassis.angular_velocity.length() * self.reach);
        let within = Aabb::from_half_extents(self.chassis.origin, Vec3::splat(self.reach + margin));
        let queries =
            physics.query_pipeline_with_filter(QueryFilter::new().exclude_sensors().exclude_rigid_body(self.body));
        let lightest = LIGHTEST_GROUND * self.blueprint.mass().total;
        let mut bearing = 0;
        self.nearby.clear();
        for (handle, collider) in queries.intersect_aabb_conservative(within) {
            let body = collider.parent().and_then(|body| physics.bodies.get(body));
            let bears = body.is_none_or(|body| !body.is_dynamic() || body.mass() >= lightest);
            self.nearby.insert(if bears { bearing } else { self.nearby.len() }, (handle, collider.compute_aabb()));
            bearing += usize::from(bears);
        }
        let around = Surroundings { physics, colliders: &self.nearby[..bearing], surface_at };
        for (wheel, plan) in self.wheels.iter_mut().zip(&self.blueprint.wheels) {
            wheel.find_ground(&self.blueprint, plan, &self.chassis, &around, dt);
        }
    }

    fn solve(&mut self, controls: Controls, dt: f32) -> Option<(Vec3, Vec3)> {
        let (blueprint, before) = (&*self.blueprint, self.chassis.velocity);
        let (vehicle, airborne) = (blueprint.vehicle(), self.wheels.iter().all(|wheel| wheel.load == 0.0));
        let Self { chassis, wheels, drive, tilt, .. } = self;
        let mut solver = Solver { blueprint, chassis, wheels, drive, tilt, dt };
        let theta = solver.prepare(controls);
        aero::apply(blueprint, solver.chassis, dt);
        assists::apply(blueprint, solver.chassis, airborne, controls, self.steering_angle, self.acceleration, dt);
        solver.chassis.fall(&vehicle.body, blueprint.mass(), vehicle.gravity, dt);
        solver.solve(theta);
        solver.finish();
        assists::keep_speed(blueprint, solver.chassis, solver.wheels, controls);
        solver.chassis.limit_speeds();
        let correction = solver.correction();
        (self.controls, self.acceleration) = (controls, (self.chassis.velocity - before) / dt);
        correction
    }

    /// Brings [`Self::chassis`] up to date, after the world has stepped or the body has been moved.
    pub fn read(&mut self, physics: &PhysicsWorld) {
        self.chassis = Chassis::read(&physics.bodies[self.body], self.blueprint.mass(), self.local_inverse_inertia);
    }

    /// Puts the body somewhere else, moving at `velocity` without turning, and with its wheels rolling to match.
    pub fn place(&mut self, physics: &mut PhysicsWorld, origin: Vec3, rotation: Quat, velocity: Vec3) {
        let body = &mut physics.bodies[self.body];
        body.set_position(Pose::from_parts(origin, rotation), true);
        body.set_linvel(velocity, true);
        body.set_angvel(Vec3::ZERO, true);
        self.read(physics);
        for (wheel, plan) in self.wheels.iter_mut().zip(&self.blueprint.wheels) {
            wheel.spin = velocity.dot((rotation * wheel.spin_axis).cross(Vec3::Y).normalize_or_zero()) / plan.radius;
            wheel.strut.adrift = true;
        }
    }

    /// Its definition.
    pub fn blueprint(&self) -> &Arc<Blueprint> {
        &self.blueprint
    }

    /// Its body in the rapier world.
    pub fn body(&self) -> RigidBodyHandle {
        self.body
    }

    /// Where the body is and how it moves.
    pub fn chassis(&self) -> &Chassis {
        &self.chassis
    }

    /// Its wheels, through the axles, left before right.
    pub fn wheels(&self) -> &[Wheel] {
        &self.wheels
    }

    /// The engine's speed.
    pub fn rpm(&self) -> f32 {
        self.drive.engine_speed * RPM
    }

    /// 1 is first, 0 neutral and −1 reverse.
    pub fn gear(&self) -> i32 {
        self.drive.gears.gear
    }

    /// Mechanical energy in J: motion, spin, height above y = 0, springs, and the engine's spin above idle.
    pub fn energy(&self) -> f64 {
        let (chassis, mass, vehicle) = (&self.chassis, self.blueprint.mass(), self.blueprint.vehicle());
        let turning = chassis.rotation.inverse() * chassis.angular_velocity;
        let engine = match &vehicle.drivetrain {
            Drivetrain::Geared { engine, .. } => {
                engine.inertia() * (self.drive.engine_speed.powi(2) - engine.idle().powi(2))
            }
            _ => 0.0,
        };
        let wheels: f32 =
            self.wheels.iter().zip(&self.blueprint.wheels).map(|(wheel, plan)| plan.inertia * wheel.spin.powi(2)).sum();
        let per_kilogram =
            chassis.velocity.as_dvec3().length_squared() / 2.0 + f64::from(vehicle.gravity * chassis.centre().y);
        let stored = (turning.dot(mass.inertia * turning) + engine + wheels) / 2.0
            + suspension::energy(&self.blueprint, &self.wheels);
        f64::from(mass.total) * per_kilogram + f64::from(stored)
    }

    pub(crate) fn controls(&self) -> Controls {
        self.controls
    }

    /// Of the centre of mass over the last step, collisions apart, in m/s².
    pub(crate) fn acceleration(&self) -> Vec3 {
        self.acceleration
    }

    /// In radians to the right.
    pub(crate) fn steering_angle(&self) -> f32 {
        self.steering_angle
    }

    /// In N·m.
    pub(crate) fn engine_torque(&self) -> f32 {
        self.drive.engine_torque
    }

    /// From 0 for open to 1 for closed.
    pub(crate) fn clutch(&self) -> f32 {
        self.drive.gears.clutch
    }

    /// Forgets all that went before: the engine idles in neutral, and the steering is straight.
    pub(super) fn idle(&mut self) {
        (self.drive, self.steering_angle, self.tilt, self.acceleration) = Default::default();
        self.drive.retune(&self.blueprint);
        for (wheel, plan) in self.wheels.iter_mut().zip(&self.blueprint.wheels) {
            *wheel = Wheel::rolling(plan, 0.0);
        }
    }

    /// Whether the coming step can involve anything but this body moving freely.
    pub(super) fn may_touch(&self, physics: &PhysicsWorld, dt: f32) -> bool {
        let Some(own) = self.collider.and_then(|collider| physics.colliders.get(collider)) else {
            return self.pushed_something;
        };
        let chassis = &self.chassis;
        let pose = Pose::from_parts(chassis.origin, chassis.rotation);
        let travel = (chassis.velocity * dt).abs() + chassis.angular_velocity.length() * self.reach * dt + 0.025;
        let local = own.shape().compute_local_aabb();
        let bounds = local.transform_by(&pose).add_half_extents(travel);
        let depth_along = |normal: Vec3| {
            (chassis.rotation.inverse() * normal).abs().dot(local.half_extents()) + normal.abs().dot(travel)
        };
        let touches = |(handle, aabb): &(ColliderHandle, Aabb)| {
            let Some(other) = physics.colliders.get(*handle) else { return false };
            match other.shape().as_halfspace().map(|plane| other.rotation() * plane.normal) {
                Some(normal) => normal.dot(bounds.center() - other.translation()) < depth_along(normal),
                None => aabb.intersects(&bounds),
            }
        };
        self.pushed_something || self.nearby.iter().any(touches)
    }

    /// The points at which the body itself touches something.
    pub(crate) fn scrapes(&self, physics: &PhysicsWorld) -> impl Iterator<Item = Vec3> {
        let pairs = self.collider.into_iter().flat_map(|own| physics.narrow_phase.contact_pairs_with(own));
        pairs.flat_map(|pair| {
            let pose = *physics.colliders[pair.collider1].position();
            pair.manifolds().iter().flat_map(move |manifold| {
                let touching = manifold.points.iter().filter(|point| point.dist < 0.01);
                touching.map(move |point| {
                    pose * manifold.subshape_pos1().map_or(point.local_p1, |part| part * point.local_p1)
                })
            })
        })
    }

    /// Whether the body itself is against something.
    pub(super) fn is_scraping(&self, physics: &PhysicsWorld) -> bool {
        self.collider
            .is_some_and(|own| physics.narrow_phase.contact_pairs_with(own).any(|pair| pair.has_any_active_contact()))
    }
}

fn collider(blueprint: &Blueprint) -> Option<ColliderBuilder> {
    let body = &blueprint.vehicle().body;
    let solids = body.parts.iter().filter(|part| part.collides).flat_map(|part| {
        let solid = part.shape.solid();
        part.placements().map(move |(position, rotation)| (Pose::from_parts(position, rotation), solid.clone()))
    });
    let solids = Some(solids.collect::<Vec<_>>()).filter(|solids| !solids.is_empty())?;
    Some(
        ColliderBuilder::compound(solids)
            .density(0.0)
            .friction(body.friction)
            .friction_combine_rule(CoefficientCombineRule::Multiply),
    )
}
