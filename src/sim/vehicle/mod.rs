//! A vehicle in a rapier world.

mod behaviours;
mod body;
mod crew;
mod damage;
mod debris;
mod neighbourhood;
mod script;

use std::sync::Arc;

use glam::{Mat3A, Quat, Vec3};
use rapier3d::{
    parry::bounding_volume::Aabb,
    prelude::{Collider, ColliderHandle, PhysicsWorld, Pose, RigidBodyBuilder, RigidBodyHandle},
};

use self::neighbourhood::Neighbourhood;
pub(crate) use self::{
    crew::{Crew, HEALTH},
    damage::Condition,
    debris::Source as DebrisSource,
    neighbourhood::Look,
};
use super::{
    Chassis, Controls, Event, Wheel, aero, assists,
    component::{self, Situation, Working},
    drivetrain::Drive,
    event::Log,
    games::{Games, Parts},
    row::Row,
    solver::Solver,
    steering,
    surroundings::{SurfaceAt, Surroundings},
    suspension,
    water::{self, Afloat},
};
use crate::model::{Blueprint, Drivetrain, Mass, Surface, component::of_kind, units::RPM};

/// No ground is looked for further below a craft than this, in m.
const HIGHEST: f32 = 5000.0;

/// A vehicle that lives in a rapier world. Call [`Self::step`] before each step of that world.
///
/// The world must step at the rate you want the vehicle simulated at. The vehicle brings its own gravity, toward −Y. A
/// collider's friction is the ground's grip, so give asphalt 1.
#[derive(Debug, Clone)]
pub struct RunningVehicle {
    blueprint: Arc<Blueprint>,
    body: RigidBodyHandle,
    /// One for each friction among the solid parts.
    colliders: Vec<ColliderHandle>,
    hurt_zones: Vec<ColliderHandle>,
    /// Around the solid parts, in the body's axes.
    hull: Option<Aabb>,
    /// That of the blueprint, less any parts that have come off.
    mass: Mass,
    local_inverse_inertia: Mat3A,
    /// How far from the origin any part, wheel or ray reaches.
    reach: f32,
    /// How high the centre of mass is when it just touches level ground.
    standing: f32,
    chassis: Chassis,
    wheels: Vec<Wheel>,
    drive: Drive,
    games: Games,
    steering_angle: f32,
    tilt: Row,
    controls: Controls,
    acceleration: Vec3,
    neighbourhood: Neighbourhood,
    /// Whether it has done something that rapier must see: pushed a body, or changed its own colliders.
    stirred: bool,
    /// Where rapier last saw it.
    seen_at: (Vec3, Quat),
    diverged: bool,
    /// One for each of the blueprint's fittings.
    workings: Vec<Working>,
    situation: Situation,
    afloat: Afloat,
    condition: Condition,
    crew: Crew,
    /// Seconds that it has been simulated for.
    age: f64,
    log: Log,
    /// How many events have been taken by the caller, and passed on by the world.
    taken: usize,
    passed_on: usize,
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
            chassis: Chassis::read(&physics.bodies[body], blueprint.mass(), Mat3A::ZERO),
            blueprint: blueprint.clone(),
            body,
            colliders: Vec::new(),
            hurt_zones: Vec::new(),
            hull: None,
            mass: *blueprint.mass(),
            standing: 0.0,
            local_inverse_inertia: Mat3A::ZERO,
            reach: 0.0,
            wheels: Vec::new(),
            drive: Drive::default(),
            games: Games::default(),
            steering_angle: 0.0,
            tilt: Row::default(),
            controls: Controls::default(),
            acceleration: Vec3::ZERO,
            neighbourhood: Neighbourhood::default(),
            stirred: false,
            seen_at: (origin, rotation),
            diverged: false,
            workings: Vec::new(),
            situation: Situation::default(),
            afloat: Afloat::default(),
            condition: Condition::default(),
            crew: Crew::default(),
            age: 0.0,
            log: Log::default(),
            taken: 0,
            passed_on: 0,
        };
        vehicle.retune(blueprint, physics);
        vehicle.take_the_wheel();
        vehicle
    }

    /// Takes on another definition, and keeps its position, velocity, gear, wheel spin and damage.
    pub fn retune(&mut self, blueprint: Arc<Blueprint>, physics: &mut PhysicsWorld) {
        let old = std::mem::replace(&mut self.blueprint, blueprint);
        self.condition.retune(&old, &self.blueprint);
        self.crew.retune(&self.blueprint);
        if self.colliders.is_empty() || !body::same_solids(&old, &self.blueprint) {
            self.rebuild_colliders(physics);
        }
        self.weigh(physics);

        let new = &*self.blueprint;
        self.standing = new.standing_height() + new.mass().centre.y;
        let was_working = std::mem::take(&mut self.workings);
        let same = |was: usize, index: usize| {
            let (a, b) = (old.component(&old.fittings[was]), new.component(&new.fittings[index]));
            std::mem::discriminant(a) == std::mem::discriminant(b)
        };
        let kept = counterparts(&old.fittings, &new.fittings, |fitting| &fitting.name).enumerate();
        self.workings = kept
            .map(|(index, was)| {
                was.filter(|&was| same(was, index)).and_then(|was| was_working.get(was).cloned()).unwrap_or_default()
            })
            .collect();
        let (low, high) = new.bounds();
        let struts = new.wheels.iter().map(|wheel| wheel.hub.length() + wheel.rates.travel + 2.0 * wheel.radius);
        self.reach = struts.fold(low.abs().max(high.abs()).length(), f32::max).max(component::reach(new));
        let before = std::mem::take(&mut self.wheels);
        for (plan, was) in new.wheels.iter().zip(counterparts(&old.wheels, &new.wheels, |wheel| &wheel.name)) {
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
        self.read(physics);
        self.advance(physics, controls.sane(), surface_at, Look::Near);
    }

    /// Like [`Self::step_on`], for a chassis that is up to date and controls that are sane.
    pub(super) fn advance(
        &mut self,
        physics: &mut PhysicsWorld,
        controls: Controls,
        surface_at: SurfaceAt,
        look: Look,
    ) {
        let dt = physics.integration_parameters.dt;
        self.age += f64::from(dt);
        self.suffer(physics, dt);
        let controls = self.attend(controls, dt);
        self.look_around(physics, dt, look);
        let correction = self.solve(physics, surface_at, controls, dt);
        if !(self.chassis.velocity + self.chassis.angular_velocity).is_finite() {
            // What is not a number must not reach rapier, where it would spread to whatever the body touches.
            self.diverged = true;
            self.place(physics, self.chassis.origin, self.chassis.rotation, Vec3::ZERO);
            return self.idle();
        }
        if self.neighbourhood.near().is_empty() {
            // Queries find nothing until rapier has stepped once, so the ground may be there all the same.
            self.wheels.iter_mut().for_each(|wheel| wheel.strut.adrift = true);
        }

        for wheel in &self.wheels {
            self.stirred |= wheel.push_back(&self.chassis, physics);
        }
        let body = &mut physics.bodies[self.body];
        body.set_linvel(self.chassis.velocity, true);
        body.set_angvel(self.chassis.angular_velocity, true);
        if let Some((shift, turn)) = correction {
            self.chassis.displace(shift, turn);
            body.set_position(Pose::from_parts(self.chassis.origin, self.chassis.rotation), true);
        }
        self.condition.released = Some(self.chassis.velocity);
    }

    fn look_around(&mut self, physics: &PhysicsWorld, dt: f32, look: Look) {
        let within = Aabb::from_half_extents(self.chassis.origin, Vec3::splat(self.reach + self.stride(dt)));
        self.neighbourhood.update(physics, within, self.body, self.blueprint.mass().total, look);
    }

    /// More than any point of it can move in a step, in m.
    fn stride(&self, dt: f32) -> f32 {
        0.05 + 2.0 * dt * (self.chassis.velocity.length() + self.chassis.angular_velocity.length() * self.reach)
    }

    fn situate(&mut self, physics: &PhysicsWorld, surface_at: SurfaceAt) {
        let (situation, afloat) = (&mut self.situation, self.afloat.draught > 0.0);
        situation.landed =
            afloat || self.wheels.iter().any(|wheel| wheel.load > 0.0) || self.workings.iter().any(Working::bears);
        situation.afloat = afloat;
        if self.blueprint.is_craft() {
            let around = Surroundings { physics, colliders: self.neighbourhood.bearing(), surface_at };
            let drop = around.drop_from(self.chassis.centre(), HIGHEST, situation.water_level);
            situation.altitude = (drop.unwrap_or(HIGHEST) - self.standing).max(0.0);
            let just_placed = self.condition.released.is_none();
            self.situation.landed |= self.situation.altitude < 0.3 && (just_placed || self.is_scraping(physics));
        }
    }

    fn solve(
        &mut self,
        physics: &PhysicsWorld,
        surface_at: SurfaceAt,
        controls: Controls,
        dt: f32,
    ) -> Option<(Vec3, Vec3)> {
        self.situate(physics, surface_at);
        let (blueprint, before) = (&*self.blueprint, self.chassis.velocity);
        let (vehicle, airborne) = (blueprint.vehicle(), !self.situation.landed);
        let Self { chassis, wheels, drive, tilt, workings, mass, situation, condition, games, .. } = self;
        let (around, mut events) =
            (&Surroundings { physics, colliders: self.neighbourhood.bearing(), surface_at }, Vec::new());
        let (situation, steering) = (*situation, self.steering_angle);
        let mut step = component::Step {
            blueprint,
            mass,
            chassis,
            controls,
            around,
            situation,
            steering,
            events: &mut events,
            dt,
        };
        component::command(workings, &mut step);
        games.each(&mut step, Parts { wheels, drive, workings }, |laws, step, parts| laws.command(step, parts));
        let controls = step.controls;
        steering::steer(&mut self.steering_angle, blueprint, wheels, step.chassis, controls, dt);
        for (wheel, plan) in wheels.iter_mut().zip(&blueprint.wheels) {
            wheel.find_ground(blueprint, plan, step.chassis, around, dt);
        }
        let boosts = of_kind!(vehicle, Boost).filter(|_| controls.boost).map(|boost| boost.engine_scale);
        drive.power = boosts.product::<f32>() * situation.power;

        let mut solver = Solver { step: &mut step, games, wheels, drive, workings, tilt };
        let theta = solver.prepare();
        component::apply(solver.workings, solver.step);
        solver.games(|laws, step, parts| laws.prepare(step, parts));
        let chassis = &mut *solver.step.chassis;
        let wet = situation.water_level.filter(|level| chassis.origin.y - self.reach < *level);
        self.afloat = wet.map_or_else(Afloat::default, |level| {
            water::apply(blueprint, chassis, level, |part| condition.soundness(part), dt)
        });
        aero::apply(blueprint, chassis, dt);
        assists::apply(blueprint, chassis, airborne, controls, self.steering_angle, self.acceleration, dt);
        chassis.fall(&vehicle.body, mass, vehicle.gravity, dt);
        solver.solve(theta);
        solver.finish();
        assists::keep_speed(blueprint, solver.step.chassis, solver.wheels, controls);
        solver.step.chassis.limit_speeds();
        let correction = solver.correction();
        events.into_iter().for_each(|event| self.log.add(self.age, event));
        (self.controls, self.acceleration) = (controls, (self.chassis.velocity - before) / dt);
        correction
    }

    /// Brings [`Self::chassis`] up to date, after the world has stepped or the body has been moved.
    pub fn read(&mut self, physics: &PhysicsWorld) {
        self.chassis = Chassis::read(&physics.bodies[self.body], &self.mass, self.local_inverse_inertia);
    }

    /// Puts the body somewhere else, moving at `velocity` without turning, and with its wheels rolling to match.
    pub fn place(&mut self, physics: &mut PhysicsWorld, origin: Vec3, rotation: Quat, velocity: Vec3) {
        let body = &mut physics.bodies[self.body];
        body.set_position(Pose::from_parts(origin, rotation), true);
        body.set_linvel(velocity, true);
        body.set_angvel(Vec3::ZERO, true);
        self.read(physics);
        self.forget_motion();
        self.afloat = Afloat::default();
        self.workings.fill(Working::default());
        self.games = Games::default();
        for (wheel, plan) in self.wheels.iter_mut().zip(&self.blueprint.wheels) {
            wheel.spin = velocity.dot((rotation * wheel.spin_axis).cross(Vec3::Y).normalize_or_zero()) / plan.radius;
            wheel.strut.adrift = true;
        }
    }

    /// Sets the height of the water's surface where the vehicle is, or that there is none. The water is still and fresh.
    pub fn set_water_level(&mut self, level: Option<f32>) {
        self.situation.water_level = level;
    }

    /// What has happened to it since this was last called. It remembers the last 200 events.
    pub fn take_events(&mut self) -> Vec<Event> {
        self.log.since(std::mem::replace(&mut self.taken, self.log.count)).cloned().collect()
    }

    /// Whether its motion has ever ceased to be a number. It is then stopped where it was.
    pub fn has_diverged(&self) -> bool {
        self.diverged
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
        let (chassis, mass, vehicle) = (&self.chassis, &self.mass, self.blueprint.vehicle());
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

    pub(crate) fn workings(&self) -> &[Working] {
        &self.workings
    }

    pub(crate) fn situation(&self) -> &Situation {
        &self.situation
    }

    pub(crate) fn afloat(&self) -> &Afloat {
        &self.afloat
    }

    pub(crate) fn condition(&self) -> &Condition {
        &self.condition
    }

    pub(crate) fn crew(&self) -> &Crew {
        &self.crew
    }

    pub(crate) fn log(&self) -> &Log {
        &self.log
    }

    pub(crate) fn age(&self) -> f64 {
        self.age
    }

    pub(crate) fn tell(&mut self, event: Event) {
        self.log.add(self.age, event);
    }

    /// The shots and blasts that its world has not yet passed on.
    pub(super) fn take_outgoing(&mut self) -> Vec<Event> {
        let fresh = self.log.since(std::mem::replace(&mut self.passed_on, self.log.count));
        fresh.filter(|event| matches!(event, Event::Blast(_) | Event::Fired { .. })).cloned().collect()
    }

    /// A change of velocity from outside is then not taken for a crash.
    pub(super) fn forget_motion(&mut self) {
        self.condition.released = None;
    }

    /// As they reached the vehicle in the last step, after any assist.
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
        (self.drive, self.games, self.steering_angle, self.tilt, self.acceleration) = Default::default();
        self.drive.retune(&self.blueprint);
        for (wheel, plan) in self.wheels.iter_mut().zip(&self.blueprint.wheels) {
            *wheel = Wheel { lost: wheel.lost, flat: wheel.flat, ..Wheel::rolling(plan, 0.0) };
        }
    }
}

/// For each item of a new list, which of the old it is: the one in its place if there are as many, or else its namesake.
fn counterparts<T>(old: &[T], new: &[T], name: fn(&T) -> &String) -> impl Iterator<Item = Option<usize>> {
    new.iter().enumerate().map(move |(index, item)| match old.len() == new.len() {
        true => Some(index),
        false => old.iter().position(|other| name(other) == name(item)),
    })
}
