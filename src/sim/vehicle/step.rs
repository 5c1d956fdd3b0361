//! One step of a vehicle.

use glam::Vec3;
use rapier3d::{
    parry::bounding_volume::Aabb,
    prelude::{Collider, PhysicsWorld, Pose},
};
use rayon::prelude::*;

use super::{Look, RunningVehicle, VehicleState};
use crate::{
    model::{Blueprint, Surface, component::of_kind},
    sim::{
        Controls, Event, aero, assists,
        component::{ComponentState, Step},
        deck::Motion,
        hitch::{self, Coupling, Tow},
        joints::{self, Joint},
        laws::Parts,
        solver::Solver,
        surroundings::SurfaceAt,
        water::{self, Afloat},
    },
};

/// No ground is looked for further below a craft than this, in m.
const HIGHEST: f32 = 5000.0;
/// Up to this speed, in m/s, rapier looks ahead for a meeting with another body.
const FORESIGHT: f32 = 120.0;
/// Handing fewer vehicles than this to another core costs more than stepping them.
const FEWEST_FOR_A_CORE: usize = 16;

impl RunningVehicle {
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

    /// Like [`Self::step_on`], for many vehicles on all cores. `controls` gives those of the vehicle at an index.
    ///
    /// The result is the same on any number of cores. Each vehicle meets the world as it was before any of them pushed it.
    pub fn step_all(
        vehicles: &mut [Self],
        physics: &mut PhysicsWorld,
        controls: &(dyn Fn(usize) -> Controls + Sync),
        surface_at: &(dyn Fn(&Collider, Vec3) -> Surface + Sync),
    ) {
        for vehicle in &mut *vehicles {
            vehicle.read(physics);
            vehicle.age(physics);
        }
        let world = &*physics;
        let work =
            |(index, vehicle): (usize, &mut Self)| vehicle.solve(world, controls(index).sane(), surface_at, Look::Near);
        let solved: Vec<_> = vehicles.par_iter_mut().enumerate().with_min_len(FEWEST_FOR_A_CORE).map(work).collect();
        vehicles.iter_mut().zip(solved).for_each(|(vehicle, solved)| vehicle.end_step(physics, solved));
    }

    /// Like [`Self::step_on`], for vehicles that rapier joints join, such as a car and its trailer. Their tyres and the
    /// joints are solved together, so each feels the others within the step.
    pub fn step_together(
        vehicles: &mut [(&mut Self, Controls)],
        physics: &mut PhysicsWorld,
        surface_at: &dyn Fn(&Collider, Vec3) -> Surface,
    ) {
        let mut begun = Vec::new();
        for (vehicle, controls) in vehicles.iter_mut() {
            vehicle.read(physics);
            vehicle.age(physics);
            begun.push(vehicle.begin_step(physics, controls.sane(), surface_at, Look::Near));
        }
        let bodies: Vec<_> = vehicles.iter().map(|(vehicle, _)| vehicle.body.handle).collect();
        let mut all: Vec<_> = vehicles.iter_mut().map(|(vehicle, _)| &mut **vehicle).collect();
        Self::solve_all(&mut all, begun, physics, surface_at, |solvers, physics| {
            joints::solve_jointed(solvers, &bodies, physics);
        });
    }

    /// Like [`Self::advance`], for a vehicle and those behind it. Each coupling joins one to the next.
    pub(crate) fn advance_train(
        train: &mut [&mut Self],
        couplings: &mut [Coupling],
        physics: &mut PhysicsWorld,
        controls: Controls,
        surface_at: SurfaceAt,
    ) {
        train.iter_mut().for_each(|vehicle| vehicle.age(physics));
        let mut begun: Vec<_> =
            train.iter_mut().map(|vehicle| vehicle.begin_step(physics, controls, surface_at, Look::Ahead)).collect();
        for (index, trailer) in train.iter().enumerate().skip(1) {
            begun[index] =
                Controls { brake: begun[0].brake, steer_angle: trailer.trailing_angle(), ..Controls::COASTING };
        }
        let dt = physics.integration_parameters.dt;
        Self::solve_all(train, begun, physics, surface_at, |solvers, _| {
            let joint = |(index, coupling): (usize, &Coupling)| Joint {
                vehicles: [index, index + 1],
                axes: coupling.links([solvers[index].step.chassis, solvers[index + 1].step.chassis]),
            };
            let mut joints: Vec<Joint> = couplings.iter().enumerate().map(joint).collect();
            joints::solve_together(solvers, &mut joints);
            couplings.iter_mut().zip(joints).for_each(|(coupling, joint)| coupling.impulses = joint.impulses());
        });
        let angle = hitch::fold(train[0].chassis(), train[1].chassis());
        train[0].state.tow = Some(Tow { angle, load: -couplings[0].impulses[1] / dt });
    }

    /// The steering angle at which its steered wheels roll the way that they are pulled.
    fn trailing_angle(&self) -> Option<f32> {
        let VehicleState { blueprint, chassis, steering_angle, .. } = &self.state;
        let wheel = blueprint.wheels.iter().find(|wheel| wheel.steer.abs() > 0.1)?;
        let velocity = chassis.velocity_at(chassis.arm(wheel.hub.with_x(0.0))) - chassis.deck.linear;
        let ahead = velocity.dot(chassis.forward());
        let most = blueprint.vehicle().steering.max_angle_deg.to_radians();
        let wanted = ((-velocity.dot(chassis.left()) / ahead).atan() / wheel.steer).clamp(-most, most);
        // At rest the wheels can only be dragged round by a pull that has yet to move them.
        Some(if ahead.abs() > 0.05 { wanted } else { *steering_angle })
    }

    fn solve_all(
        vehicles: &mut [&mut Self],
        controls: Vec<Controls>,
        physics: &mut PhysicsWorld,
        surface_at: SurfaceAt,
        solve: impl FnOnce(&mut [Solver], &PhysicsWorld),
    ) {
        let all = vehicles.iter_mut().zip(controls);
        let mut solvers: Vec<_> =
            all.map(|(vehicle, controls)| vehicle.apply_forces(physics, controls, surface_at)).collect();
        solve(&mut solvers, physics);
        let solved: Vec<_> = solvers.into_iter().map(Solved::by).collect();
        vehicles.iter_mut().zip(solved).for_each(|(vehicle, solved)| vehicle.end_step(physics, solved));
    }

    /// Like [`Self::step_on`], for a chassis that is up to date and controls that are sane.
    pub(crate) fn advance(
        &mut self,
        physics: &mut PhysicsWorld,
        controls: Controls,
        surface_at: SurfaceAt,
        look: Look,
    ) {
        self.age(physics);
        let solved = self.solve(physics, controls, surface_at, look);
        self.end_step(physics, solved);
    }

    /// Lets time pass, and damage act. Only this and [`Self::end_step`] change the world.
    fn age(&mut self, physics: &mut PhysicsWorld) {
        let dt = physics.integration_parameters.dt;
        self.log.time += f64::from(dt);
        self.suffer(physics, dt);
    }

    fn solve(&mut self, physics: &PhysicsWorld, controls: Controls, surface_at: SurfaceAt, look: Look) -> Solved {
        let controls = self.begin_step(physics, controls, surface_at, look);
        let mut solver = self.apply_forces(physics, controls, surface_at);
        solver.solve();
        Solved::by(solver)
    }

    /// Gives the controls that reach the vehicle.
    fn begin_step(
        &mut self,
        physics: &PhysicsWorld,
        controls: Controls,
        surface_at: SurfaceAt,
        look: Look,
    ) -> Controls {
        let dt = physics.integration_parameters.dt;
        self.external.observe(physics, self.body.handle, &mut self.state.chassis);
        let controls = self.attend(controls, dt);
        self.look_around(physics, dt, look);
        self.situate(physics, surface_at);
        controls
    }

    /// Does all that comes before the solver's passes.
    fn apply_forces<'a>(
        &'a mut self,
        physics: &'a PhysicsWorld,
        controls: Controls,
        surface_at: SurfaceAt<'a>,
    ) -> Solver<'a> {
        let rests = self.rests(physics);
        let VehicleState {
            blueprint,
            chassis,
            wheels,
            components,
            drive,
            steering_angle,
            situation,
            afloat,
            acceleration,
            condition,
            ..
        } = &mut self.state;
        let blueprint: &Blueprint = blueprint;
        let vehicle = blueprint.vehicle();
        let dt = physics.integration_parameters.dt;
        let around = self.body.neighbourhood.surroundings(physics, surface_at);
        let step = Step {
            blueprint,
            mass: &self.body.mass,
            start_velocity: chassis.velocity,
            chassis,
            controls,
            around,
            situation: *situation,
            steering: *steering_angle,
            events: Vec::new(),
            dt,
        };
        let mut solver = Solver { step, parts: Parts { wheels, drive, components }, memory: &mut self.solver };

        solver.steer(steering_angle);
        solver.find_ground();
        let controls = solver.step.controls;
        let boosts = of_kind!(vehicle, Boost).filter(|_| controls.boost).map(|boost| boost.engine_scale);
        solver.parts.drive.power = boosts.product::<f32>() * situation.power;
        solver.prepare(&rests);
        solver.push();

        let chassis = &mut *solver.step.chassis;
        let wet = situation.water_level.filter(|level| chassis.origin.y - self.body.reach < *level);
        *afloat = wet.map_or_else(Afloat::default, |level| {
            water::apply(blueprint, chassis, level, |part| condition.soundness(part), dt)
        });
        aero::apply(blueprint, chassis, dt);
        assists::apply(blueprint, chassis, !situation.landed, controls, *steering_angle, *acceleration, dt);
        chassis.fall(&vehicle.body, &self.body.mass, vehicle.gravity, dt);
        if self.external.is_active() {
            self.external.excess.apply(chassis, 1.0);
            self.external.lead.apply(chassis, 1.0);
        }
        solver
    }

    /// Hands the result to rapier.
    fn end_step(&mut self, physics: &mut PhysicsWorld, solved: Solved) {
        let Solved { controls, acceleration, events, correction } = solved;
        events.into_iter().for_each(|event| self.tell(event));
        self.state.controls = controls;
        self.state.acceleration = acceleration;
        if !(self.state.chassis.velocity + self.state.chassis.angular_velocity).is_finite() {
            // What is not a number must not reach rapier, where it would spread to whatever the body touches.
            self.diverged = true;
            self.place(physics, self.state.chassis.origin, self.state.chassis.rotation, Vec3::ZERO);
            return self.idle();
        }
        if self.body.neighbourhood.near().is_empty() {
            // Queries find nothing until rapier has stepped once, so the ground may be there all the same.
            self.state.wheels.iter_mut().for_each(|wheel| wheel.strut.is_fresh = true);
        }

        for wheel in &self.state.wheels {
            self.body.needs_rapier_step |= wheel.push_back(&self.state.chassis, physics);
        }
        self.external.hand_over(physics, self.body.handle, &mut self.state.chassis, &self.state.wheels);
        let body = &mut physics.bodies[self.body.handle];
        // Two fast bodies would otherwise first meet when they are already deep in each other.
        let is_crowded = self.body.neighbourhood.is_crowded();
        body.set_soft_ccd_prediction(if is_crowded { FORESIGHT * physics.integration_parameters.dt } else { 0.0 });
        body.set_linvel(self.state.chassis.velocity, true);
        body.set_angvel(self.state.chassis.angular_velocity, true);
        if let Some((shift, turn)) = correction {
            self.state.chassis.displace(shift, turn);
            body.set_position(Pose::from_parts(self.state.chassis.origin, self.state.chassis.rotation), true);
        }
        self.brace(physics);
        self.state.condition.released = Some(self.state.chassis.velocity);
    }

    fn look_around(&mut self, physics: &PhysicsWorld, dt: f32, look: Look) {
        let stride = self.stride(dt);
        let within = Aabb::from_half_extents(self.state.chassis.origin, Vec3::splat(self.body.reach + stride));
        self.body.neighbourhood.update(
            physics,
            within,
            stride,
            self.body.own(physics),
            self.state.blueprint.mass().total,
            look,
        );
    }

    /// More than any point of it can move in a step, in m.
    pub(super) fn stride(&self, dt: f32) -> f32 {
        0.05 + 2.0
            * dt
            * (self.state.chassis.velocity.length() + self.state.chassis.angular_velocity.length() * self.body.reach)
    }

    fn situate(&mut self, physics: &PhysicsWorld, surface_at: SurfaceAt) {
        let situation = &mut self.state.situation;
        let afloat = self.state.afloat.draught > 0.0;
        situation.landed = afloat
            || self.state.wheels.iter().any(|wheel| wheel.load > 0.0)
            || self.state.components.iter().any(ComponentState::bears);
        situation.afloat = afloat;
        if let Some(deck) = self.state.wheels.iter().find_map(|wheel| physics.bodies.get(wheel.contact?.deck?)) {
            let chassis = &mut self.state.chassis;
            chassis.deck = Motion::of_deck(deck, chassis.centre(), physics.integration_parameters.dt);
        }
        if self.state.blueprint.is_craft() {
            let around = self.body.neighbourhood.surroundings(physics, surface_at);
            let drop = around.drop_from(self.state.chassis.centre(), HIGHEST, situation.water_level);
            situation.altitude = (drop.unwrap_or(HIGHEST) - self.body.standing).max(0.0);
            let just_placed = self.state.condition.released.is_none();
            self.state.situation.landed |=
                self.state.situation.altitude < 0.3 && (just_placed || self.is_scraping(physics));
        }
    }
}

/// What a step leaves to be done once the solver has let go of the vehicle.
struct Solved {
    controls: Controls,
    acceleration: Vec3,
    events: Vec<Event>,
    correction: Option<(Vec3, Vec3)>,
}

impl Solved {
    fn by(mut solver: Solver) -> Self {
        solver.finish();
        let Step { blueprint, controls, start_velocity, dt, .. } = solver.step;
        assists::keep_speed(blueprint, solver.step.chassis, solver.parts.wheels, controls);
        solver.step.chassis.limit_speeds();
        let correction = solver.correction();
        let acceleration = (solver.step.chassis.velocity - start_velocity) / dt;
        Self { controls, acceleration, events: solver.step.events, correction }
    }
}
