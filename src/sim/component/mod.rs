//! Components at work. Each may rewrite the controls, push the body outright, or set rows for the solver.

mod balance;
mod flight;
mod footing;
mod hover_drive;
mod propulsion;
mod show;

use glam::{Vec2, Vec3, Vec3A};

use super::{
    Chassis, Controls, Event,
    extension::Hook,
    row::{PUSH_ONLY, Row},
    surroundings::{Footing, Surroundings},
};
use crate::model::{
    Blueprint, Component, Mass,
    component::{FlightAssist, Medium, of_kind},
    custom::Family,
    layout::Fitting,
};

/// The running state of a component, or of its twin.
#[derive(Debug, Clone, Default)]
pub(crate) struct Working {
    /// How hard it is working, where 1 is its full rating: a throttle, a collective, a compression or a charge.
    pub level: f32,
    /// What it gave the body in the last step, in world axes: in N at `at`, which is in the body's axes, and in N·m.
    pub force: Vec3,
    pub at: Vec3,
    pub torque: Vec3,
    /// How far it has spun, and how it is tipped forward and to the right, in radians.
    pub turned: f32,
    pub tilt: Vec2,
    /// How far along its ray the ground is.
    pub ground: Option<f32>,
    /// Whether it has run since it was made or moved. Until then it starts at whatever is asked of it.
    pub(super) warm: bool,
    pub(super) memory: [f32; 4],
    rows: [(Row, Goal); 3],
}

/// What a row is solved toward. A row with no response is not in use.
#[derive(Debug, Clone, Copy, Default)]
struct Goal {
    target: f32,
    softness: f32,
    limits: (f32, f32),
    /// Widens the limits by this share of the first row's impulse.
    friction: f32,
}

/// How the vehicle finds itself as a step begins.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Situation {
    /// Whether it stands on something, or lies in water.
    pub landed: bool,
    pub afloat: bool,
    pub water_level: Option<f32>,
    /// How far it would fall before standing on ground or meeting water, in m. Only known for a craft.
    pub altitude: f32,
    /// The share of its power that it has: less when damaged, and none without a driver.
    pub power: f32,
}

/// What a component works with.
pub(super) struct Step<'a> {
    pub blueprint: &'a Blueprint,
    pub mass: &'a Mass,
    pub chassis: &'a mut Chassis,
    pub controls: Controls,
    pub around: &'a Surroundings<'a>,
    pub situation: Situation,
    /// The steering's angle, in radians to the right.
    pub steering: f32,
    pub events: &'a mut Vec<Event>,
    pub dt: f32,
}

impl Step<'_> {
    pub fn works_in(&self, medium: Medium, position: Vec3) -> bool {
        match medium {
            Medium::Anywhere => true,
            Medium::Water => self.situation.water_level.is_some_and(|level| self.chassis.point(position).y < level),
            Medium::Afloat => self.situation.afloat,
            Medium::Air => !self.situation.afloat,
        }
    }

    /// What a ray from a point of the body meets, in the world's `direction`. Water bears only what `hovers`.
    pub fn feel(&self, from: Vec3, direction: Vec3, reach: f32, hovers: bool) -> Option<Footing> {
        self.around.feel(self.chassis.point(from), direction, reach, self.situation.water_level.filter(|_| hovers))
    }

    pub fn gravity(&self) -> f32 {
        self.blueprint.vehicle().gravity
    }
}

impl Working {
    /// `level` follows `target`, covering 1 in `time`.
    pub(super) fn follow(&mut self, target: f32, time: f32, dt: f32) {
        self.level = if self.warm { super::row::toward(self.level, target, time, dt) } else { target };
    }

    pub(super) fn push(&mut self, step: &mut Step, force: Vec3, at: Vec3) {
        (self.force, self.at) = (self.force + force, at);
        step.chassis.push(force * step.dt, step.chassis.arm(at));
    }

    pub(super) fn twist(&mut self, step: &mut Step, torque: Vec3) {
        self.torque += torque;
        step.chassis.twist(torque * step.dt);
    }

    /// A force that only ever slows the point that it acts at.
    pub(super) fn drag(&mut self, step: &mut Step, force: Vec3, at: Vec3) {
        let share = step.chassis.resist(force, step.chassis.arm(at).cross(force), step.dt);
        (self.force, self.at) = (force * share, at);
    }

    /// Sets the first row as a spring that stands on `footing`, with `force` in it now, and implicit like Jolt's.
    pub(super) fn stand(&mut self, step: &Step, footing: &Footing, at: Vec3, force: f32, (rate, damping): (f32, f32)) {
        let (resistance, (row, goal)) = ((damping + rate * step.dt).max(1e-6), &mut self.rows[0]);
        row.aim(step.chassis, footing.normal, step.chassis.arm(at), footing.ground);
        *goal = Goal {
            target: force / resistance,
            softness: 1.0 / (resistance * step.dt),
            limits: PUSH_ONLY,
            friction: 0.0,
        };
        (self.at, self.ground) = (at, Some(footing.distance));
    }

    /// Whether it bore weight in the last step.
    pub(super) fn bears(&self) -> bool {
        self.ground.is_some() && self.rows[0].0.impulse > 0.0
    }

    pub(super) fn warm_start(&mut self, chassis: &mut Chassis) {
        for (row, _) in &mut self.rows {
            if row.response > 0.0 { row.warm_start(chassis) } else { *row = Row::default() }
        }
    }

    pub(super) fn solve(&mut self, chassis: &mut Chassis) {
        for index in 0..self.rows.len() {
            let (load, (row, goal)) = (self.rows[0].0.impulse, &mut self.rows[index]);
            if row.response > 0.0 {
                let grip = goal.friction * load;
                row.solve(chassis, goal.target, goal.softness, (goal.limits.0 - grip, goal.limits.1 + grip));
            }
        }
    }

    /// Adds what the rows gave to what it reports.
    pub(super) fn finish(&mut self, dt: f32) {
        for (row, _) in &self.rows {
            self.force += row.given() / dt;
            self.torque +=
                if row.linear == Vec3A::ZERO { Vec3::from(row.angular) * (row.impulse / dt) } else { Vec3::ZERO };
        }
        self.warm = true;
    }
}

/// Lets those components that stand between the driver and the vehicle rewrite the controls.
pub(super) fn command(workings: &mut [Working], step: &mut Step) {
    if step.controls.test_pilot
        && step.blueprint.can.flies
        && of_kind!(step.blueprint.vehicle(), FlightAssist).next().is_none()
    {
        flight::assist(&FlightAssist::default(), step);
    }
    for (working, fitting) in workings.iter_mut().zip(&step.blueprint.fittings) {
        match step.blueprint.component(fitting) {
            Component::FlightAssist(assist) => flight::assist(assist, step),
            Component::Boost(boost) => propulsion::boost(boost, working, step),
            Component::Lean(lean) => balance::limit_steering(lean, step),
            _ => {}
        }
    }
}

pub(super) fn apply(workings: &mut [Working], step: &mut Step) {
    // Twins must see the same motion, or the first one's push would make the second answer differently.
    let start = *step.chassis;
    for (working, fitting) in workings.iter_mut().zip(&step.blueprint.fittings) {
        (working.force, working.torque, working.at, working.ground) = (Vec3::ZERO, Vec3::ZERO, fitting.position, None);
        working.rows.iter_mut().for_each(|(row, _)| row.response = 0.0);
        let so_far = std::mem::replace(step.chassis, start);
        work(working, fitting, step);
        step.chassis.velocity += so_far.velocity - start.velocity;
        step.chassis.angular_velocity += so_far.angular_velocity - start.angular_velocity;
    }
}

fn work(working: &mut Working, fitting: &Fitting, step: &mut Step) {
    match step.blueprint.component(fitting) {
        Component::Thruster(thruster) => propulsion::thruster(thruster, fitting, working, step),
        Component::AirBrake(brake) => propulsion::air_brake(brake, working, step),
        Component::DragPlane(plane) => propulsion::drag_plane(plane, fitting, working, step),
        Component::Rudder(rudder) => propulsion::rudder(rudder, fitting, working, step),
        Component::MainRotor(rotor) => flight::main_rotor(rotor, working, step),
        Component::TailRotor(rotor) => flight::tail_rotor(rotor, working, step),
        Component::Leg(leg) => footing::leg(leg, fitting, working, step),
        Component::HoverSpring(spring) => footing::hover_spring(spring, fitting, working, step),
        Component::HoverDrive(drive) => hover_drive::apply(drive, working, step),
        Component::AntiRoll(limiter) => balance::anti_roll(limiter, working, step),
        Component::AntiPitch(limiter) => balance::anti_pitch(limiter, working, step),
        Component::Lean(lean) => balance::lean(lean, working, step),
        Component::Blades(blades) => show::blades(blades, fitting, working, step),
        Component::TiltingEngine(engine) => show::tilting_engine(engine, working, step),
        Component::Fan(fan) => show::fan(fan, working, step),
        Component::HoverPad(pad) => show::hover_pad(pad, fitting, working, step),
        Component::Custom(custom) => {
            let mut hook = Hook::new(custom, step.chassis, step.controls, &mut working.memory, step.events, step.dt);
            (working.force, working.at) = hook.run(Family::Component);
        }
        Component::FlightAssist(_)
        | Component::Boost(_)
        | Component::Tracks(_)
        | Component::HurtZone(_)
        | Component::Strut(_)
        | Component::EtqwLaw(_)
        | Component::UnrealLaw(_)
        | Component::CryLaw(_) => {}
    }
}

/// How far from the origin any component feels for the ground, in m.
pub(super) fn reach(blueprint: &Blueprint) -> f32 {
    let reaches = blueprint.fittings.iter().map(|fitting| match blueprint.component(fitting) {
        Component::Leg(leg) => leg.position.length() + leg.length,
        Component::HoverSpring(spring) => spring.position.length() + spring.reach,
        Component::HoverPad(pad) => pad.position.length() + pad.distance,
        other => other.game_law().map_or(0.0, |law| law.1.reach()),
    });
    reaches.fold(0.0, f32::max)
}
