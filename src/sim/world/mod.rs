//! A vehicle in a world of its own, with any others that are spawned into it.

mod combat;
mod state;
mod train;
mod walker;

use std::sync::Arc;

use glam::{DVec3, Quat, Vec3};
use rapier3d::prelude::{PhysicsWorld, QueryFilter, Ray, RigidBodyHandle};

pub(crate) use self::state::{Flash, Scenery, Walker, WorldState};
use super::{Controls, Event, Ground, RunningVehicle, ground::PropKind, vehicle::Look};
use crate::model::Blueprint;

/// One vehicle and its surroundings, stepped at the vehicle's own rate.
///
/// The same controls give the same run, bit for bit. A clone is a snapshot, and goes on exactly as the original does.
pub struct World {
    physics: PhysicsWorld,
    ground: Arc<Ground>,
    props: Arc<[RigidBodyHandle]>,
    vehicle: RunningVehicle,
    others: Vec<RunningVehicle>,
    train: train::Train,
    /// For each of the others, what its driver is doing, if it has one.
    drivers: Vec<Option<Controls>>,
    /// You, while you are on foot.
    walker: Option<Walker>,
    flashes: state::Flashes,
    /// The height of water that covers the whole world.
    flood: Option<f32>,
    /// The body's origin. In single precision, a slow vehicle far out would not move at all.
    origin: DVec3,
    /// The origin and the rotation before the last step.
    before: (DVec3, Quat),
    /// Whether rapier must see the next step, whatever is near.
    disturbed: bool,
    time: f64,
}

/// Where a body is, and how it moves.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Motion {
    pub origin: DVec3,
    pub rotation: Quat,
    pub velocity: Vec3,
    pub angular_velocity: Vec3,
}

impl World {
    /// The vehicle on endless level asphalt, at the origin and facing +Z, with its wheels just touching.
    pub fn flat(blueprint: Arc<Blueprint>) -> Self {
        Self::on(Arc::new(Ground::flat()), blueprint)
    }

    /// The vehicle among your own colliders and bodies, standing as in [`Self::flat`].
    pub fn among(physics: PhysicsWorld, blueprint: Arc<Blueprint>) -> Self {
        Self::new(physics, Arc::default(), Arc::default(), blueprint)
    }

    pub(crate) fn on(ground: Arc<Ground>, blueprint: Arc<Blueprint>) -> Self {
        let (physics, props) = ground.build();
        Self::new(physics, ground, props.into(), blueprint)
    }

    fn new(
        mut physics: PhysicsWorld,
        ground: Arc<Ground>,
        props: Arc<[RigidBodyHandle]>,
        blueprint: Arc<Blueprint>,
    ) -> Self {
        // Queries see only what the broad phase has seen.
        for (handle, collider) in physics.colliders.iter() {
            physics.broad_phase.set_aabb(&physics.integration_parameters, handle, collider.compute_aabb());
        }
        let origin = Vec3::Y * blueprint.standing_height();
        let vehicle = RunningVehicle::spawn(blueprint, &mut physics, origin, Quat::IDENTITY);
        let origin = origin.as_dvec3();
        let mut world = Self {
            physics,
            ground,
            props,
            vehicle,
            others: Vec::new(),
            train: train::Train::default(),
            drivers: Vec::new(),
            walker: None,
            flashes: Default::default(),
            flood: None,
            origin,
            before: (origin, Quat::IDENTITY),
            disturbed: true,
            time: 0.0,
        };
        world.adopt_rate_and_gravity();
        world.adopt_trailers();
        world
    }

    fn adopt_rate_and_gravity(&mut self) {
        let vehicle = self.vehicle.blueprint().vehicle();
        self.physics.integration_parameters.dt = 1.0 / vehicle.step_rate;
        self.physics.gravity = Vec3::NEG_Y * vehicle.gravity;
    }

    /// Takes on another definition from the next step, and keeps the motion.
    pub fn retune(&mut self, blueprint: Arc<Blueprint>) {
        self.vehicle.retune(blueprint, &mut self.physics);
        self.adopt_rate_and_gravity();
        self.adopt_trailers();
        self.disturbed = true;
    }

    /// Like [`Self::retune`], for another vehicle altogether, whose origin may lie at another height above its wheels.
    pub(crate) fn swap(&mut self, blueprint: Arc<Blueprint>) {
        let chassis = *self.vehicle.chassis();
        self.origin +=
            (chassis.up() * (blueprint.resting_height() - self.vehicle.blueprint().resting_height())).as_dvec3();
        self.before.0 = self.origin;
        self.physics.bodies[self.vehicle.body()].set_translation(self.origin.as_vec3(), true);
        self.retune(blueprint);
        self.fetch_trailers();
        self.vehicle.repair(&mut self.physics);
        self.take_the_wheel();
    }

    /// Moves on by one step.
    pub fn step(&mut self, controls: Controls) {
        let dt = self.dt();
        let controls = controls.sane();
        let start = self.vehicle.chassis().origin;
        self.before = (self.origin, self.vehicle.chassis().rotation);
        let needs_rapier = self.work_vehicles(controls);
        let (moved, rotation) = self.vehicle.chassis().after(dt);
        self.origin += (self.vehicle.chassis().origin - start).as_dvec3() + moved.as_dvec3();
        if needs_rapier {
            self.step_rapier(rotation);
        } else {
            // Bodies that touch nothing are spared rapier's step, which would cost more than the rest together.
            self.vehicle.glide_to(&mut self.physics, self.origin.as_vec3(), rotation);
            for other in &mut self.others {
                let (moved, rotation) = other.chassis().after(dt);
                other.glide_to(&mut self.physics, other.chassis().origin + moved, rotation);
            }
        }
        self.close_couplings();
        self.walk(controls);
        self.pass_on_hits();
        self.time += 1.0 / f64::from(self.vehicle.blueprint().vehicle().step_rate);
    }

    /// Gives each vehicle its impulses. True if the step involves anything but vehicles moving freely.
    fn work_vehicles(&mut self, controls: Controls) -> bool {
        let dt = self.dt();
        let shared = !self.others.is_empty();
        let mut needs_rapier = self.disturbed;
        for vehicle in [&mut self.vehicle].into_iter().chain(&mut self.others) {
            if self.disturbed {
                vehicle.forget_surroundings();
            }
            vehicle.set_water_level(self.flood.or_else(|| self.ground.water_at(vehicle.chassis().origin)));
        }
        let is_towing = self.is_towing();
        if is_towing {
            self.work_train(controls);
        }
        let surface_at = |collider: &_, point| self.ground.surface_at(collider, point);
        let others = self.others.iter_mut().zip(&self.drivers).enumerate();
        let others =
            others.map(|(index, (other, own))| (other, own.unwrap_or(controls), self.train.towed.contains(&index)));
        for (vehicle, controls, is_done) in [(&mut self.vehicle, controls, is_towing)].into_iter().chain(others) {
            if needs_rapier {
                // An earlier vehicle may have pushed it.
                vehicle.read(&self.physics);
            }
            if !is_done {
                vehicle.advance(&mut self.physics, controls, &surface_at, Look::Ahead);
            }
            needs_rapier = needs_rapier || vehicle.needs_rapier(dt) || shared && vehicle.has_strayed(dt);
        }
        needs_rapier
    }

    /// The first vehicle keeps its exact origin and this `rotation`, unless it meets something.
    fn step_rapier(&mut self, rotation: Quat) {
        self.physics.step();
        let moved_to = self.physics.bodies[self.vehicle.body()].translation();
        if moved_to.distance(self.origin.as_vec3()) > 5e-3 || self.vehicle.is_scraping(&self.physics) {
            self.origin = moved_to.as_dvec3();
        } else {
            self.vehicle.glide_to(&mut self.physics, self.origin.as_vec3(), rotation);
        }
        // Vehicles never sleep, so any more bodies than those are something else.
        self.disturbed = self.physics.islands.active_bodies().count() > 1 + self.others.len();
        for vehicle in [&mut self.vehicle].into_iter().chain(&mut self.others) {
            vehicle.after_rapier(&self.physics);
            self.disturbed |= vehicle.is_scraping(&self.physics);
        }
    }

    /// Puts the body somewhere else, moving at `velocity` without turning, and with its wheels rolling to match. What it
    /// tows goes with it.
    pub fn place(&mut self, origin: DVec3, rotation: Quat, velocity: Vec3) {
        let before = (self.vehicle.chassis().origin, self.vehicle.chassis().rotation);
        self.vehicle.place(&mut self.physics, origin.as_vec3(), rotation, velocity);
        self.carry_train(before);
        (self.origin, self.before, self.disturbed) = (origin, (origin, rotation), true);
    }

    /// Makes the body move as another program's does. The wheels go on from where they were.
    pub(crate) fn mirror(&mut self, Motion { origin, rotation, velocity, angular_velocity }: Motion) {
        let before = (self.vehicle.chassis().origin, self.vehicle.chassis().rotation);
        let body = &mut self.physics.bodies[self.vehicle.body()];
        body.set_position(rapier3d::prelude::Pose::from_parts(origin.as_vec3(), rotation), true);
        body.set_angvel(angular_velocity, true);
        self.set_velocity(velocity);
        if before.0.distance(origin.as_vec3()) > 1.0 {
            self.carry_train(before);
        }
        self.origin = origin;
        self.disturbed = true;
    }

    /// Changes the velocity of the centre of mass, and nothing else.
    pub fn set_velocity(&mut self, velocity: Vec3) {
        self.physics.bodies[self.vehicle.body()].set_linvel(velocity, true);
        self.vehicle.read(&self.physics);
        self.vehicle.forget_motion();
    }

    /// Floods the whole world to this height, or drains it.
    pub fn set_water_level(&mut self, level: Option<f32>) {
        self.flood = level;
    }

    /// What has happened to the vehicle since this was last called.
    pub fn take_events(&mut self) -> Vec<Event> {
        self.vehicle.take_events()
    }

    /// Moves to another of the vehicle's seats. Only from the driver's is it driven.
    pub fn sit(&mut self, seat: usize) {
        if self.walker.is_none() {
            self.vehicle.sit(Some(seat));
        }
    }

    /// Adds another vehicle, standing empty on whatever is under `point`, turned by `heading` about +Y. It steps at
    /// this world's rate.
    pub fn spawn(&mut self, blueprint: Arc<Blueprint>, point: Vec3, heading: f32) {
        let (origin, rotation) = self.stance(&blueprint, point, heading);
        let mut other = RunningVehicle::spawn(blueprint, &mut self.physics, origin, rotation);
        other.abandon();
        other.spare(self.vehicle.state.condition.spared);
        self.others.push(other);
        self.drivers.push(None);
        self.disturbed = true;
    }

    /// Gives one of [`Self::others`] a driver who holds these controls until told otherwise, or with `None` leaves it
    /// parked. An index that there is no vehicle for is ignored.
    pub fn drive_other(&mut self, index: usize, controls: Option<Controls>) {
        let index = index.saturating_add(self.train.own);
        let Some((other, driver)) = self.others.get_mut(index).zip(self.drivers.get_mut(index)) else { return };
        *driver = controls.map(Controls::sane);
        if driver.is_some() { other.take_the_wheel() } else { other.abandon() }
    }

    /// The vehicles that were spawned, in that order.
    pub fn others(&self) -> &[RunningVehicle] {
        &self.others[self.train.own..]
    }

    pub(crate) fn remove_others(&mut self) {
        if self.train.towed.iter().any(|&index| index >= self.train.own) {
            self.uncouple();
        }
        self.others.drain(self.train.own..).for_each(|other| other.remove(&mut self.physics));
        self.drivers.truncate(self.train.own);
        self.disturbed = true;
    }

    /// The driven vehicle, then the others.
    pub(crate) fn vehicles(&self) -> impl Iterator<Item = &RunningVehicle> {
        [&self.vehicle].into_iter().chain(&self.others)
    }

    /// The vehicle.
    pub fn vehicle(&self) -> &RunningVehicle {
        &self.vehicle
    }

    /// Everything else.
    pub fn physics(&self) -> &PhysicsWorld {
        &self.physics
    }

    /// The body's origin, as exact far out as near.
    pub fn origin(&self) -> DVec3 {
        self.origin
    }

    /// Where to draw the body at a `time` within the last step, as its origin and rotation.
    ///
    /// Step while [`Self::time`] is behind your clock, then draw at your clock: the motion is smooth at any frame rate.
    pub fn drawn_at(&self, time: f64) -> (DVec3, Quat) {
        let share = (1.0 - (self.time - time) / f64::from(self.dt())).clamp(0.0, 1.0);
        (self.before.0.lerp(self.origin, share), self.before.1.lerp(self.vehicle.chassis().rotation, share as f32))
    }

    /// Seconds simulated.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Seconds in a step.
    pub fn dt(&self) -> f32 {
        self.physics.integration_parameters.dt
    }

    pub(crate) fn ground(&self) -> &Arc<Ground> {
        &self.ground
    }

    /// Stands the vehicle on whatever is under `point`, at rest and in neutral, turned by `heading` about +Y.
    pub(crate) fn stand_at(&mut self, point: Vec3, heading: f32) {
        let (origin, rotation) = self.stance(self.vehicle.blueprint(), point, heading);
        self.place(origin.as_dvec3(), rotation, Vec3::ZERO);
        self.line_up(0.0);
        self.vehicle.idle();
        self.take_the_wheel();
    }

    /// Where a vehicle rests over `point`, as its origin and rotation: on the ground, or on water if it can.
    fn stance(&self, blueprint: &Blueprint, point: Vec3, heading: f32) -> (Vec3, Quat) {
        let (floor, normal) = self.cast(point + Vec3::Y * self.ground.headroom(), Vec3::NEG_Y, 5000.0).map_or(
            (point, Vec3::Y),
            |(distance, normal)| {
                (point + Vec3::Y * (self.ground.headroom() - distance), if normal.y > 0.5 { normal } else { Vec3::Y })
            },
        );
        let rotation = Quat::from_rotation_arc(Vec3::Y, normal) * Quat::from_rotation_y(heading);
        let origin = floor + normal * blueprint.resting_height();
        // On uneven ground, the wheel over the highest spot decides.
        let clearance = |hub: Vec3| {
            self.cast(origin + rotation * hub + normal * 2.0, -normal, 4.0).map(|(distance, _)| distance - 2.0)
        };
        let lift = blueprint
            .wheels
            .iter()
            .filter_map(|wheel| {
                Some(wheel.radius - wheel.static_load * wheel.compliance - clearance(wheel.hub_at(wheel.sag()))?)
            })
            .fold(0.0, f32::max);
        let borne = if blueprint.can.hovers {
            Some(blueprint.resting_height())
        } else {
            super::water::floating_height(blueprint)
        };
        match self
            .water_at(point)
            .zip(borne)
            .map(|(level, height)| level + height)
            .filter(|&afloat| afloat > origin.y + lift)
        {
            Some(afloat) => (point.with_y(afloat), Quat::from_rotation_y(heading)),
            None => (origin + normal * lift, rotation),
        }
    }

    pub(crate) fn restart_clock(&mut self) {
        self.time = 0.0;
    }

    /// Puts the loose props back where they began, mends the vehicles, and fetches its trailers.
    pub(crate) fn tidy(&mut self) {
        self.repair();
        if !self.is_towing() {
            self.fetch_trailers();
        }
        for (&handle, prop) in self.props.iter().zip(&self.ground.props) {
            if *self.physics.bodies[handle].position() != prop.pose {
                let body = &mut self.physics.bodies[handle];
                body.set_position(prop.pose, true);
                body.set_vels(Default::default(), true);
            }
        }
        self.disturbed = true;
    }

    /// Moves the props that are shakers up at this speed, in m/s.
    pub(crate) fn shake(&mut self, speed: f32) {
        for (&handle, _) in self.props.iter().zip(&self.ground.props).filter(|(_, prop)| prop.kind == PropKind::Shaker)
        {
            self.physics.bodies[handle].set_linvel(Vec3::Y * speed, true);
        }
        self.disturbed = true;
    }

    /// As it is drawn at a `time` within the last step.
    pub(crate) fn state_at(&self, time: f64) -> WorldState<'_> {
        let (origin, rotation) = self.drawn_at(time);
        WorldState {
            vehicle: &self.vehicle.state,
            origin,
            rotation,
            others: self.others.iter().map(|other| &other.state).collect(),
            towed: &self.train.towed,
            walker: self.walker.as_ref(),
            flashes: &self.flashes,
            ground: &self.ground,
            props: self.props.iter().map(|&prop| *self.physics.bodies[prop].position()).collect(),
            scenery: self,
        }
    }
}

impl Scenery for World {
    fn cast(&self, from: Vec3, direction: Vec3, reach: f32) -> Option<(f32, Vec3)> {
        let (_, hit) = self.physics.cast_ray_and_get_normal(
            &Ray::new(from, direction),
            reach,
            true,
            QueryFilter::exclude_dynamic(),
        )?;
        Some((hit.time_of_impact, hit.normal))
    }

    fn water_at(&self, point: Vec3) -> Option<f32> {
        self.flood.or_else(|| self.ground.water_at(point))
    }
}

impl Clone for World {
    fn clone(&self) -> Self {
        let physics = &self.physics;
        // The pipelines hold only scratch space.
        let physics = PhysicsWorld {
            gravity: physics.gravity,
            integration_parameters: physics.integration_parameters,
            islands: physics.islands.clone(),
            broad_phase: physics.broad_phase.clone(),
            narrow_phase: physics.narrow_phase.clone(),
            bodies: physics.bodies.clone(),
            colliders: physics.colliders.clone(),
            impulse_joints: physics.impulse_joints.clone(),
            multibody_joints: physics.multibody_joints.clone(),
            soft_bodies: physics.soft_bodies.clone(),
            ccd_solver: physics.ccd_solver.clone(),
            ..PhysicsWorld::default()
        };
        Self {
            physics,
            ground: self.ground.clone(),
            props: self.props.clone(),
            vehicle: self.vehicle.clone(),
            others: self.others.clone(),
            train: self.train.clone(),
            drivers: self.drivers.clone(),
            flashes: self.flashes.clone(),
            ..*self
        }
    }
}
