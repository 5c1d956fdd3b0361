//! A vehicle in a rapier world.

mod behaviours;
mod body;
mod bumpers;
mod crew;
mod damage;
mod debris;
mod external;
mod hull;
mod neighbourhood;
mod script;
mod state;
mod step;

use std::sync::Arc;

use glam::{Quat, Vec3};
use rapier3d::prelude::{PhysicsWorld, Pose, RigidBodyHandle};

use self::{body::RapierBody, external::External};
pub(crate) use self::{crew::HEALTH, debris::Source as DebrisSource, neighbourhood::Look, state::VehicleState};
use super::{
    Chassis, Event, Wheel,
    component::ComponentState,
    drivetrain::Drive,
    event::{Log, Reader},
    solver, suspension, unsprung,
    water::Afloat,
};
use crate::model::{Blueprint, Drivetrain};

/// A vehicle that lives in a rapier world. Call [`Self::step`] before each step of that world.
///
/// The world must step at the rate you want the vehicle simulated at. The vehicle brings its own gravity, toward −Y. A
/// collider's friction is the ground's grip, so give asphalt 1. Its wheels feel what its body's colliders collide with,
/// and its tyres hold against the forces and joints that you add to that body.
#[derive(Debug, Clone)]
pub struct RunningVehicle {
    pub(crate) state: VehicleState,
    body: RapierBody,
    solver: solver::Memory,
    external: External,
    log: Log,
    diverged: bool,
}

impl RunningVehicle {
    /// Adds the vehicle's body to `physics`, at rest, with its origin and rotation as given.
    pub fn spawn(blueprint: Arc<Blueprint>, physics: &mut PhysicsWorld, origin: Vec3, rotation: Quat) -> Self {
        let mut vehicle = Self {
            state: VehicleState::new(blueprint.clone()),
            body: RapierBody::insert(physics, origin, rotation, *blueprint.mass()),
            solver: solver::Memory::default(),
            external: External::default(),
            log: Log::default(),
            diverged: false,
        };
        vehicle.retune(blueprint, physics);
        vehicle.take_the_wheel();
        vehicle
    }

    /// Takes on another definition, and keeps its position, velocity, gear, wheel spin and damage.
    pub fn retune(&mut self, blueprint: Arc<Blueprint>, physics: &mut PhysicsWorld) {
        self.read(physics);
        let old = self.state.retune(blueprint);
        let new = self.state.blueprint.clone();
        if self.body.colliders.is_empty() || !body::same_solids(&old, &new) {
            self.rebuild_colliders(physics);
        }
        self.weigh(physics);
        self.body.measure(&new);
        self.solver.retune(&new);
    }

    /// Takes its body, its colliders and its debris out of `physics`, with any joints to them.
    pub fn remove(self, physics: &mut PhysicsWorld) {
        self.state.condition.debris.iter().for_each(|piece| _ = physics.remove_body(piece.body));
        physics.remove_body(self.body.handle);
    }

    /// Brings [`Self::chassis`] up to date, after the world has stepped or the body has been moved.
    pub fn read(&mut self, physics: &PhysicsWorld) {
        self.state.chassis =
            Chassis::read(&physics.bodies[self.body.handle], &self.body.mass, self.body.local_inverse_inertia);
        for piece in &mut self.state.condition.debris {
            piece.pose = physics.bodies.get(piece.body).map_or(piece.pose, |body| *body.position());
        }
    }

    /// Puts the body somewhere else, moving at `velocity` without turning, and with its wheels rolling to match.
    pub fn place(&mut self, physics: &mut PhysicsWorld, origin: Vec3, rotation: Quat, velocity: Vec3) {
        let body = &mut physics.bodies[self.body.handle];
        body.set_position(Pose::from_parts(origin, rotation), true);
        body.set_linvel(velocity, true);
        body.set_angvel(Vec3::ZERO, true);
        self.read(physics);
        self.forget_motion();
        self.state.afloat = Afloat::default();
        self.state.components.fill(ComponentState::default());
        self.solver.restart_laws();
        for (wheel, plan) in self.state.wheels.iter_mut().zip(&self.state.blueprint.wheels) {
            wheel.spin = velocity.dot((rotation * wheel.spin_axis).cross(Vec3::Y).normalize_or_zero()) / plan.radius;
            wheel.strut.is_fresh = true;
        }
    }

    /// Sets the height of the water's surface where the vehicle is, or that there is none. The water is still and fresh.
    pub fn set_water_level(&mut self, level: Option<f32>) {
        self.state.situation.water_level = level;
    }

    /// What has happened to it since this was last called. It remembers the last 200 events.
    pub fn take_events(&mut self) -> Vec<Event> {
        self.log.take(Reader::Caller).cloned().collect()
    }

    /// Whether its motion has ever ceased to be a number. It is then stopped where it was.
    pub fn has_diverged(&self) -> bool {
        self.diverged
    }

    /// Its definition.
    pub fn blueprint(&self) -> &Arc<Blueprint> {
        &self.state.blueprint
    }

    /// Its body in the rapier world.
    pub fn body(&self) -> RigidBodyHandle {
        self.body.handle
    }

    /// Where the body is and how it moves.
    pub fn chassis(&self) -> &Chassis {
        &self.state.chassis
    }

    /// Its wheels, through the axles, left before right.
    pub fn wheels(&self) -> &[Wheel] {
        &self.state.wheels
    }

    /// The engine's speed.
    pub fn rpm(&self) -> f32 {
        self.state.rpm()
    }

    /// 1 is first, 0 neutral and −1 reverse.
    pub fn gear(&self) -> i32 {
        self.state.drive.gears.gear
    }

    /// Mechanical energy in J: motion, spin, height above y = 0, springs, and the engine's spin above idle.
    pub fn energy(&self) -> f64 {
        let chassis = &self.state.chassis;
        let mass = &self.body.mass;
        let vehicle = self.state.blueprint.vehicle();
        let turning = chassis.rotation.inverse() * chassis.angular_velocity;
        let engine = match &vehicle.drivetrain {
            Drivetrain::Geared { engine, .. } => {
                engine.inertia() * (self.state.drive.engine_speed.powi(2) - engine.idle().powi(2))
            }
            _ => 0.0,
        };
        let wheels: f32 = self
            .state
            .wheels
            .iter()
            .zip(&self.state.blueprint.wheels)
            .map(|(wheel, plan)| plan.inertia * wheel.spin.powi(2))
            .sum();
        let per_kilogram =
            chassis.velocity.as_dvec3().length_squared() / 2.0 + f64::from(vehicle.gravity * chassis.centre().y);
        let stored = (turning.dot(mass.inertia * turning) + engine + wheels) / 2.0
            + suspension::energy(&self.state.blueprint, &self.state.wheels)
            + unsprung::energy(&self.state.blueprint, &self.state.wheels, chassis);
        f64::from(mass.total) * per_kilogram + f64::from(stored)
    }

    pub(crate) fn log(&self) -> &Log {
        &self.log
    }

    pub(crate) fn tell(&mut self, event: Event) {
        self.log.add(event);
    }

    /// The shots and blasts that its world has not yet passed on.
    pub(super) fn take_outgoing(&mut self) -> Vec<Event> {
        let fresh = self.log.take(Reader::World);
        fresh.filter(|event| matches!(event, Event::Blast(_) | Event::Fired { .. })).cloned().collect()
    }

    /// A change of velocity from outside is then not taken for a crash.
    pub(super) fn forget_motion(&mut self) {
        self.state.condition.released = None;
        self.external = External::default();
    }

    /// Forgets all that went before: the engine idles in neutral, and the steering is straight.
    pub(super) fn idle(&mut self) {
        self.solver = solver::Memory::default();
        self.solver.retune(&self.state.blueprint);
        self.state.steering_angle = 0.0;
        self.state.acceleration = Vec3::ZERO;
        self.state.drive = Drive::default();
        self.state.drive.retune(&self.state.blueprint);
        for (wheel, plan) in self.state.wheels.iter_mut().zip(&self.state.blueprint.wheels) {
            *wheel = Wheel { lost: wheel.lost, flat: wheel.flat, ..Wheel::rolling(plan, 0.0) };
        }
    }
}
