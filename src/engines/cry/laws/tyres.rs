//! CryEngine's tyres, which do not slip below their limits, and the shafts that they turn on.
//!
//! A shaft is a wheel, a track or both tracks, taken as a mass that moves at the rims' speed. A wheel is far lighter
//! than the body, so its brake and its tyre as two rows would need many passes to agree. They are solved as one: first
//! with the shaft held at its target, and if that takes more than the brake has, with the brake giving all it can.

use glam::{Mat3A, Vec2, Vec3, vec2};

use super::{springs::spring_of, steering, touches, tracks};
use crate::{
    engines::cry::settings::{Arcade, Coulomb, Grip, Power, Unloaded},
    model::{self, wheel_plan::WheelPlan},
    sim::{Chassis, Controls, Wheel, component::Step, tyre::CRAWL, wheel::FLAT_DRAG},
};

/// What a blown tyre's friction is multiplied by.
const BLOWN: f32 = 0.5;
/// Above this speed the pedal for the other way locks an arcade car's wheels, in m/s.
const LOCKING_SPEED: f32 = 2.0;

/// All in m/s, kg and N·s at the rim.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Shaft {
    pub speed: f32,
    pub mass: f32,
    /// What the engine gives it in this step.
    pub push: f32,
    /// The speed that a brake or a motor holds it at, and the most that it can do that with.
    pub target: f32,
    pub hold: f32,
    /// What its tyres have given the body.
    spent: f32,
    wheels: f32,
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Contact {
    pub shaft: usize,
    /// How much faster than its shaft its rim runs, in m/s.
    pub offset: f32,
    /// Along and across: impulse for each unit of the normal's if it is `loaded`, and otherwise outright.
    pub limit: Vec2,
    loaded: bool,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Tyres {
    pub shafts: Vec<Shaft>,
    /// `None` for a wheel that has another law.
    pub contacts: Vec<Option<Contact>>,
}

impl Shaft {
    /// What its brake or motor gives, when the tyres take `spent`, and whether that reaches the target.
    fn held(&self, spent: f32) -> (f32, bool) {
        let needed = (self.target - self.speed) * self.mass - self.push + spent;
        (needed.clamp(-self.hold, self.hold), needed.abs() <= self.hold)
    }

    fn end_speed(&self) -> f32 {
        match self.held(self.spent) {
            (_, true) => self.target,
            (held, false) => self.speed + (self.push + held - self.spent) / self.mass,
        }
    }
}

impl Tyres {
    /// Sets up shafts that only the brakes act on. The drive then adds to them.
    pub fn prepare(&mut self, step: &Step, wheels: &mut [Wheel], power: Option<&Power>) {
        let blueprint = step.blueprint;
        let controls = step.controls;
        let dt = step.dt;
        let arcade = power.and_then(|power| if let Power::Arcade { model } = power { Some(model) } else { None });
        let mut body = *step.chassis;
        if let Some(radius) = arcade.map(|model| model.inertia_radius).filter(|&radius| radius > 0.01) {
            body.inverse_inertia = Mat3A::IDENTITY * (body.inverse_mass / (0.4 * radius * radius));
        }
        let corners = corners_on_ground(step, wheels);
        let compressed = compression(step, wheels);
        let is_arcade_tank = arcade.is_some() && blueprint.can.tracked;
        let track_slip = match power {
            Some(Power::Geared { model }) if blueprint.can.tracked && model.tracks.side_friction > 0.0 => {
                Some((&model.tracks, tracks::side_slip(step, wheels)))
            }
            _ => None,
        };
        self.contacts.clear();
        self.shafts.clear();
        self.shafts.resize(wheels.len() + 2, Shaft::default());
        for (index, (wheel, plan)) in wheels.iter_mut().zip(&blueprint.wheels).enumerate() {
            let model::Grip::Cry { law } = &blueprint.tyre(plan).grip else {
                self.contacts.push(None);
                continue;
            };
            let track = usize::from(plan.hub.x < 0.0 && arcade.is_none());
            let mut contact = Contact { shaft: if plan.in_track { track } else { index + 2 }, ..Contact::default() };
            let shaft = &mut self.shafts[contact.shaft];
            let mass = plan.inertia / plan.radius.powi(2);
            shaft.mass += mass;
            shaft.speed += (wheel.spin * plan.radius - shaft.speed) * mass / shaft.mass;
            shaft.wheels += 1.0;
            wheel.drive_torque = 0.0;
            let brake = if is_arcade_tank || is_idler(wheel, plan) { 0.0 } else { controls.brake };
            wheel.brake_torque = brake * plan.brake_torque + controls.handbrake * plan.handbrake_torque;
            shaft.hold += (wheel.brake_torque / plan.radius + f32::from(wheel.flat) * FLAT_DRAG * wheel.load) * dt;

            let touching = touches(wheel);
            let tread = &mut wheel.tread;
            tread.road_speed = body.forward_speed();
            tread.spin_response = 1.0 / plan.inertia;
            if let Some(touch) = wheel.contact.filter(|_| touching) {
                let arm = arcade.map_or(touch.arm, |model| arcade_arm(model, step, touch.arm));
                tread.longitudinal.aim(&body, touch.forward, arm, touch.ground);
                tread.lateral.aim(&body, touch.left, arm, touch.ground);
                tread.road_speed = tread.longitudinal.velocity(&body);
                let slip = vec2(wheel.spin * plan.radius - tread.road_speed, tread.lateral.velocity(&body)).abs();
                contact.loaded = matches!(law, Grip::Coulomb { .. });
                contact.limit = match law {
                    Grip::Coulomb { tyre } => {
                        let across = match track_slip {
                            _ if is_held(step, plan) => 1.0,
                            Some((settings, slip)) => tracks::across(settings, tyre, step, slip),
                            None => tyre.across(slip.y),
                        };
                        vec2(1.0, across) * coulomb(tyre, step, wheel, plan, touch.grip) * tyre.slid(slip.length())
                    }
                    Grip::Unloaded { tyre } => {
                        let gain = match controls.handbrake > 0.0 {
                            true => tyre.handbrake_compression_gain,
                            false => tyre.compression_gain,
                        };
                        unloaded(tyre, arcade, step, plan, slip.x) * (touch.grip * corners * (1.0 + gain * compressed))
                    }
                };
            } else {
                (tread.longitudinal, tread.lateral) = Default::default();
            }
            self.contacts.push(Some(contact));
        }
    }

    pub fn warm_start(&mut self, wheels: &mut [Wheel], chassis: &mut Chassis) {
        for (wheel, contact) in wheels.iter_mut().zip(&self.contacts) {
            let Some(contact) = contact else { continue };
            wheel.tread.longitudinal.warm_start(chassis);
            wheel.tread.lateral.warm_start(chassis);
            self.shafts[contact.shaft].spent += wheel.tread.longitudinal.impulse;
        }
    }

    pub fn solve(&mut self, wheels: &mut [Wheel], chassis: &mut Chassis) {
        for (wheel, contact) in wheels.iter_mut().zip(&self.contacts) {
            let Some(contact) = contact.filter(|_| wheel.tread.lateral.response > 0.0) else { continue };
            let limit = contact.most(wheel);
            let shaft = &mut self.shafts[contact.shaft];
            let along = &mut wheel.tread.longitudinal;
            let across = &mut wheel.tread.lateral;
            let free = along.free_velocity(chassis) - contact.offset;
            let others = shaft.spent - along.impulse;
            let sideways = -across.free_velocity(chassis) / across.response;
            let toward = |rim: f32, response: f32| {
                let wanted = vec2((rim - free) / response, sideways);
                match contact.loaded {
                    true => within_ellipse(wanted, vec2(response, across.response), limit),
                    false => wanted.clamp(-limit, limit),
                }
            };
            let mut given = toward(shaft.target, along.response);
            if let (held, false) = shaft.held(others + given.x) {
                let rim = shaft.speed + (shaft.push + held - others) / shaft.mass;
                given = toward(rim, along.response + 1.0 / shaft.mass);
            }
            along.set(chassis, given.x);
            across.set(chassis, given.y);
            shaft.spent = others + given.x;
        }
    }

    pub fn finish(&self, step: &Step, wheels: &mut [Wheel]) {
        for ((wheel, plan), contact) in wheels.iter_mut().zip(&step.blueprint.wheels).zip(&self.contacts) {
            let Some(contact) = contact else { continue };
            let shaft = &self.shafts[contact.shaft];
            let rim = shaft.end_speed() + contact.offset;
            wheel.spin = rim / plan.radius;
            let motor = if shaft.target == 0.0 { 0.0 } else { shaft.held(shaft.spent).0 };
            wheel.drive_torque = (shaft.push + motor) / shaft.wheels * plan.radius / step.dt;
            if wheel.tread.lateral.response == 0.0 {
                continue;
            }
            let road = wheel.tread.longitudinal.velocity(step.chassis);
            let slip = vec2(rim - road, -wheel.tread.lateral.velocity(step.chassis));
            let against = road.abs().max(CRAWL);
            wheel.slip_ratio = slip.x / against;
            wheel.slip_angle = slip.y.atan2(against);
            let given = vec2(wheel.tread.longitudinal.impulse, wheel.tread.lateral.impulse);
            let shares = given.abs() / contact.most(wheel).max(Vec2::splat(1e-6));
            let used = if contact.loaded { shares.length() } else { shares.max_element() };
            // At its limit, how far it slides tells how far past it is.
            wheel.grip_used = used + if used > 0.999 { (slip.length() / against).min(1.0) } else { 0.0 };
        }
    }
}

impl Contact {
    /// The most impulse that it can give, along and across.
    fn most(&self, wheel: &Wheel) -> Vec2 {
        self.limit * if self.loaded { wheel.normal_impulse() } else { 1.0 }
    }
}

/// The impulse that would stop all slip, or if that is too much, the one on the ellipse that opposes the slip left.
///
/// Scaling `wanted` down would not do: a light wheel's spin takes little impulse to stop, so the side would get it all.
/// The slip left is `response·(wanted − given)`, and Newton's method finds the multiple of `given` that it is.
fn within_ellipse(wanted: Vec2, response: Vec2, limit: Vec2) -> Vec2 {
    let limit = limit.max(Vec2::splat(1e-6));
    let whole = wanted / limit * response;
    let mut multiple = 0.0;
    for _ in 0..6 {
        let shares = whole / (response + multiple);
        let (way, length) = shares.normalize_and_length();
        if length < 1.001 {
            break;
        }
        multiple += (length - 1.0) / (way * way / (response + multiple)).element_sum();
    }
    (whole / (response + multiple)).clamp_length_max(1.0) * limit
}

/// Whether the handbrake holds it.
fn is_held(step: &Step, plan: &WheelPlan) -> bool {
    step.controls.handbrake * plan.handbrake_torque > 0.0
}

/// Whether it only guides a track, so that its brake and its bearing slow nothing.
pub(super) fn is_idler(wheel: &Wheel, plan: &WheelPlan) -> bool {
    plan.in_track && plan.drive == 0.0 && !touches(wheel)
}

/// Whether the pedal for the other way locks an arcade car's wheels.
pub(super) fn is_opposed(step: &Step) -> bool {
    let speed = step.chassis.forward_speed();
    Controls { brake: 0.0, ..step.controls }.push() * speed < 0.0 && speed.abs() > LOCKING_SPEED
}

/// Force over load, before it slides.
fn coulomb(tyre: &Coulomb, step: &Step, wheel: &Wheel, plan: &WheelPlan, ground: f32) -> f32 {
    // The ground's grip already counts the blown tyre, which the tyre's own bounds would undo.
    let blown = if wheel.flat { BLOWN } else { 1.0 };
    let mut friction = tyre.friction(ground / blown);
    if step.controls.handbrake > 0.0 && tyre.handbrake_friction > 0.0 {
        let steer = steering::share(step);
        let kept = if steer * plan.hub.x < 0.0 { steer.abs() } else { 1.0 - steer.abs() };
        let spare = (tyre.max_friction - tyre.handbrake_friction).max(0.0);
        friction = tyre.handbrake_friction + f32::from(tyre.handbrake_steered) * spare * kept;
    }
    if is_held(step, plan) {
        friction = friction.min(tyre.max_locked_friction).max(tyre.min_locked_friction);
    }
    friction * blown
}

/// Where an arcade tyre pushes. A tank's are drawn in toward its middle, so that they hardly resist its turning.
fn arcade_arm(model: &Arcade, step: &Step, arm: Vec3) -> Vec3 {
    let up = step.chassis.up();
    let forward = step.chassis.forward();
    let length = if step.blueprint.can.tracked { 0.3 - 0.25 * steering::share(step).abs() } else { 1.0 };
    arm + up * (model.force_height - arm.dot(up)) - forward * (arm.dot(forward) * (1.0 - length))
}

/// The most impulse along and across, on full grip with the springs at rest.
fn unloaded(tyre: &Unloaded, arcade: Option<&Arcade>, step: &Step, plan: &WheelPlan, slip: f32) -> Vec2 {
    let plans = &step.blueprint.wheels;
    let controls = step.controls;
    let level = step.chassis.up().y.powi(2);
    let locks_all = !step.blueprint.can.tracked && (controls.brake > 0.0 || is_opposed(step));
    let along = match arcade {
        Some(model) if locks_all && controls.handbrake == 0.0 => model.handbrake,
        Some(model) if locks_all => model.handbraking(controls.throttle),
        Some(model) if is_held(step, plan) => {
            let held = plans.iter().filter(|plan| is_held(step, plan)).count();
            model.handbraking(controls.throttle) * plans.len() as f32 / held as f32
        }
        Some(model) if controls.boost => {
            tyre.along(slip) * level * (model.boosted.acceleration / tyre.traction.max(1e-6)).max(1.0)
        }
        _ => tyre.along(slip) * level,
    };
    let across = tyre.lateral * level * if is_held(step, plan) { tyre.handbrake_lateral } else { 1.0 };
    vec2(along, across) * (step.mass.total / plans.len() as f32 * step.dt)
}

/// How far the springs are past rest, as a share of their travel and on average.
fn compression(step: &Step, wheels: &[Wheel]) -> f32 {
    let past = |(wheel, plan): (&Wheel, &WheelPlan)| {
        let rest = spring_of(step.blueprint, plan).map_or_else(|| plan.sag(), |spring| spring.rest);
        (wheel.compression - rest).max(0.0) / plan.rates.travel.max(1e-3)
    };
    wheels.iter().zip(&step.blueprint.wheels).map(past).sum::<f32>() / wheels.len().max(1) as f32
}

/// Of the corners that have wheels, the share with one on the ground.
pub(super) fn corners_on_ground(step: &Step, wheels: &[Wheel]) -> f32 {
    let (rear, front) = step.blueprint.axle_span();
    let corner = |hub: Vec3| 1u8 << (u8::from(hub.x < 0.0) + 2 * u8::from(hub.z > rear.midpoint(front)));
    let (all, down) = wheels.iter().zip(&step.blueprint.wheels).fold((0, 0), |(all, down), (wheel, plan)| {
        (all | corner(plan.hub), down | (corner(plan.hub) * u8::from(touches(wheel))))
    });
    down.count_ones() as f32 / all.count_ones().max(1) as f32
}
