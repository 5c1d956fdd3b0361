//! Components at work. Each may rewrite the controls, push the body outright, or set rows for the solver.

mod balance;
mod flight;
mod footing;
mod hover_drive;
mod propulsion;
pub(crate) mod rider;
mod show;

use glam::{Vec2, Vec3, Vec3A};

pub(super) use self::footing::{flank, rest};
use super::{
    Chassis, Controls, Event,
    extension::Hook,
    row::{PUSH_ONLY, Row},
    surroundings::{RayContact, Surroundings},
};
use crate::model::{
    Blueprint, Component, Mass,
    component::{FlightAssist, Medium, of_kind},
    layout::ComponentPlan,
    schema::Family,
};

/// The running state of a component, or of its twin.
#[derive(Debug, Clone, Default)]
pub(crate) struct ComponentState {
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
    pub(crate) warm: bool,
    pub(crate) memory: [f32; 4],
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
pub(crate) struct Step<'a> {
    pub blueprint: &'a Blueprint,
    pub mass: &'a Mass,
    pub chassis: &'a mut Chassis,
    /// Of the centre of mass, before anything pushed it in this step.
    pub start_velocity: Vec3,
    pub controls: Controls,
    pub around: Surroundings<'a>,
    pub situation: Situation,
    /// The steering's angle, in radians to the right.
    pub steering: f32,
    pub events: Vec<Event>,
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
    pub fn feel(&self, from: Vec3, direction: Vec3, reach: f32, hovers: bool) -> Option<RayContact> {
        self.around.feel(self.chassis.point(from), direction, reach, self.situation.water_level.filter(|_| hovers))
    }

    pub fn gravity(&self) -> f32 {
        self.blueprint.vehicle().gravity
    }
}

impl ComponentState {
    /// `level` follows `target`, covering 1 in `time`.
    pub(crate) fn follow(&mut self, target: f32, time: f32, dt: f32) {
        self.level = if self.warm { super::row::toward(self.level, target, time, dt) } else { target };
    }

    pub(crate) fn push(&mut self, step: &mut Step, force: Vec3, at: Vec3) {
        self.force += force;
        self.at = at;
        step.chassis.push(force * step.dt, step.chassis.arm(at));
    }

    pub(crate) fn twist(&mut self, step: &mut Step, torque: Vec3) {
        self.torque += torque;
        step.chassis.twist(torque * step.dt);
    }

    /// A force that only ever slows the point that it acts at.
    pub(crate) fn drag(&mut self, step: &mut Step, force: Vec3, at: Vec3) {
        let share = step.chassis.resist(force, step.chassis.arm(at).cross(force), step.dt);
        self.force = force * share;
        self.at = at;
    }

    /// Sets the first row as a spring that stands on `footing`, with `force` in it now, and wholly implicit.
    pub(crate) fn stand(
        &mut self,
        step: &Step,
        footing: &RayContact,
        at: Vec3,
        force: f32,
        (rate, damping): (f32, f32),
    ) {
        let resistance = (damping + rate * step.dt).max(1e-6);
        let (row, goal) = &mut self.rows[0];
        row.aim(step.chassis, footing.normal, step.chassis.arm(at), footing.ground);
        *goal = Goal {
            target: force / resistance,
            softness: 1.0 / (resistance * step.dt),
            limits: PUSH_ONLY,
            friction: 0.0,
        };
        self.at = at;
        self.ground = Some(footing.distance);
    }

    /// Whether it bore weight in the last step.
    pub(crate) fn bears(&self) -> bool {
        self.ground.is_some() && self.rows[0].0.impulse > 0.0
    }

    pub(crate) fn warm_start(&mut self, chassis: &mut Chassis) {
        for (row, _) in &mut self.rows {
            if row.response > 0.0 { row.warm_start(chassis) } else { *row = Row::default() }
        }
    }

    pub(crate) fn solve(&mut self, chassis: &mut Chassis) {
        for index in 0..self.rows.len() {
            let load = self.rows[0].0.impulse;
            let (row, goal) = &mut self.rows[index];
            if row.response > 0.0 {
                let grip = goal.friction * load;
                row.solve(chassis, goal.target, goal.softness, (goal.limits.0 - grip, goal.limits.1 + grip));
            }
        }
    }

    /// Adds what the rows gave to what it reports.
    pub(crate) fn finish(&mut self, dt: f32) {
        for (row, _) in &self.rows {
            self.force += row.given() / dt;
            self.torque +=
                if row.linear == Vec3A::ZERO { Vec3::from(row.angular) * (row.impulse / dt) } else { Vec3::ZERO };
        }
        self.warm = true;
    }
}

/// Lets those components that stand between the driver and the vehicle rewrite the controls.
pub(crate) fn command(components: &mut [ComponentState], step: &mut Step) {
    if step.controls.test_pilot
        && step.blueprint.can.flies
        && of_kind!(step.blueprint.vehicle(), FlightAssist).next().is_none()
    {
        flight::assist(&FlightAssist::default(), step);
    }
    for (state, plan) in components.iter_mut().zip(&step.blueprint.component_plans) {
        match step.blueprint.component(plan) {
            Component::FlightAssist(assist) => flight::assist(assist, step),
            Component::Boost(boost) => propulsion::boost(boost, state, step),
            Component::Lean(lean) => rider::steer(lean, state, step),
            _ => {}
        }
    }
}

pub(crate) fn apply(components: &mut [ComponentState], step: &mut Step) {
    // Twins must see the same motion, or the first one's push would make the second answer differently.
    let start = *step.chassis;
    for (state, plan) in components.iter_mut().zip(&step.blueprint.component_plans) {
        state.force = Vec3::ZERO;
        state.torque = Vec3::ZERO;
        state.at = plan.position;
        state.ground = None;
        state.rows.iter_mut().for_each(|(row, _)| row.response = 0.0);
        let so_far = std::mem::replace(step.chassis, start);
        work(state, plan, step);
        step.chassis.velocity += so_far.velocity - start.velocity;
        step.chassis.angular_velocity += so_far.angular_velocity - start.angular_velocity;
    }
}

fn work(state: &mut ComponentState, plan: &ComponentPlan, step: &mut Step) {
    match step.blueprint.component(plan) {
        Component::Thruster(thruster) => propulsion::thruster(thruster, plan, state, step),
        Component::AirBrake(brake) => propulsion::air_brake(brake, state, step),
        Component::DragPlane(plane) => propulsion::drag_plane(plane, plan, state, step),
        Component::Rudder(rudder) => propulsion::rudder(rudder, plan, state, step),
        Component::MainRotor(rotor) => flight::main_rotor(rotor, state, step),
        Component::TailRotor(rotor) => flight::tail_rotor(rotor, state, step),
        Component::Leg(leg) => footing::leg(leg, plan, state, step),
        Component::HoverSpring(spring) => footing::hover_spring(spring, plan, state, step),
        Component::HoverDrive(drive) => hover_drive::apply(drive, state, step),
        Component::AntiRoll(limiter) => balance::anti_roll(limiter, state, step),
        Component::AntiPitch(limiter) => balance::anti_pitch(limiter, state, step),
        Component::Lean(lean) => rider::lean(lean, state, step),
        Component::Blades(blades) => show::blades(blades, plan, state, step),
        Component::TiltingEngine(engine) => show::tilting_engine(engine, state, step),
        Component::Fan(fan) => show::fan(fan, state, step),
        Component::HoverPad(pad) => show::hover_pad(pad, plan, state, step),
        Component::Custom(custom) => {
            let mut hook = Hook::new(custom, step.chassis, step.controls, &mut state.memory, &mut step.events, step.dt);
            (state.force, state.at) = hook.run(Family::Component);
        }
        // The rest rewrite the controls, are only for show, or are worked by their engine's laws.
        _ => {}
    }
}

/// How far from the origin any component feels for the ground, in m.
pub(crate) fn reach(blueprint: &Blueprint) -> f32 {
    let reaches = blueprint.component_plans.iter().map(|plan| match blueprint.component(plan) {
        Component::Leg(leg) => leg.position.length() + leg.length,
        Component::HoverSpring(spring) => spring.position.length() + spring.reach,
        Component::HoverPad(pad) => pad.position.length() + pad.distance,
        other => other.game_law().map_or(0.0, |law| law.1.reach()),
    });
    reaches.fold(0.0, f32::max)
}
