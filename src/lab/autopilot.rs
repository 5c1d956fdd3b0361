//! A driver that follows a line at a planned speed, in any vehicle, by the controls that a person has.

use std::sync::Arc;

use glam::{Vec2, Vec3Swizzles};

use crate::{
    geometry::Route,
    model::{Blueprint, component::of_kind, law::Axis},
    sim::{Controls, Ground, RunningVehicle, Wheel, component::rider},
};

/// No plan asks for more than this, in m/s.
const FASTEST: f32 = 150.0;
/// In s. On tyres that answer within a step, instant hands would saw at the wheel from step to step.
const HAND_LAG: f32 = 0.05;
/// How high it flies an aircraft, in m: clear of the trees.
pub(crate) const CRUISING_HEIGHT: f32 = 18.0;

#[derive(Debug, Clone)]
pub(crate) struct Autopilot {
    route: Route,
    /// The speed wanted at each point of the route.
    speeds: Arc<[f32]>,
    /// How far along the route it is. On a closed route this goes on counting past the first lap.
    distance: f32,
    /// To the left of the route, in m.
    offset: f32,
    /// How far ahead it looks, in s. Shorter holds the line more tightly and less calmly.
    pub preview: f32,
    /// The steering input that its hands have reached.
    hands: f32,
    /// What it has learnt that steering and throttle need beyond its own model.
    steer_trim: f32,
    throttle_trim: f32,
    /// How much of each pedal the tyres have been able to take.
    traction: f32,
    braking: f32,
}

/// About the hardest that a vehicle can corner on asphalt, in m/s², whether it would slide or tip first.
pub(crate) fn cornering_limit(blueprint: &Blueprint) -> f32 {
    let vehicle = blueprint.vehicle();
    if !blueprint.steers_wheels() {
        // What turns these is too various to work out. Any of them can manage this much.
        return vehicle.gravity.min(12.0) * if blueprint.can.flies { 0.5 } else { 0.4 };
    }
    // Leaning in takes time, in which a bike runs wide.
    let lean = of_kind!(vehicle, Lean).next().map(|lean| 0.75 * lean.max_lean_deg.to_radians().tan());
    let grips = blueprint.wheels.iter().map(|wheel| {
        let tyre = blueprint.tyre(wheel);
        let peak = wheel.friction.peak[Axis::Lateral as usize];
        tyre.friction_from(Axis::Lateral, peak, 1.5 * wheel.static_load, tyre.surfaces.asphalt)
    });
    let half_track = blueprint.wheels.iter().map(|wheel| wheel.hub.x.abs()).fold(0.0, f32::max);
    let height = (blueprint.mass().centre.y + blueprint.resting_height()).max(0.01);
    let upright = lean.unwrap_or(if blueprint.can.leans { 0.7 } else { 0.85 * half_track / height });
    vehicle.gravity * grips.fold(upright, f32::min).max(0.05)
}

/// What the brakes alone could give, in m/s².
fn brake_strength(blueprint: &Blueprint) -> f32 {
    if !blueprint.can.drives_on_wheels() {
        return 3.0;
    }
    (blueprint.wheels.iter().map(|wheel| wheel.brake_torque / wheel.radius).sum::<f32>() / blueprint.mass().total)
        .max(0.1)
}

/// The speeds at which a vehicle uses `pace` of its limit around a closed route, braking in time for each bend.
pub(crate) fn plan_speeds(route: &Route, blueprint: &Blueprint, pace: f32, ground: &Ground) -> Arc<[f32]> {
    let (count, step, limit) = (route.points().len(), route.spacing(), pace * cornering_limit(blueprint));
    let grip = |index: usize| limit * ground.lap().map_or(1.0, |lap| lap.footing(index as f32 * step).1.grip());
    let bends: Vec<f32> = (0..count).map(|index| route.curvature(index as f32 * step).abs().max(1e-6)).collect();
    let mut speeds: Vec<f32> = (0..count).map(|index| (grip(index) / bends[index]).sqrt().min(FASTEST)).collect();
    let brakes = 0.9 * brake_strength(blueprint);
    for index in (0..2 * count).rev().map(|index| index % count) {
        let next = speeds[(index + 1) % count];
        let braking = (0.7 * grip(index)).min(brakes);
        let spare = (1.0 - next * next * bends[index] / grip(index)).max(0.0);
        speeds[index] = speeds[index].min((next * next + 2.0 * braking * spare * step).sqrt());
    }
    speeds.into()
}

impl Autopilot {
    /// `speeds` has one for each point of the route, or one for all.
    pub fn new(route: Route, speeds: Arc<[f32]>, vehicle: &RunningVehicle) -> Self {
        let near = route.nearest_within(vehicle.chassis().centre().xz(), f32::MAX);
        let (distance, offset) = near.map_or((0.0, 0.0), |near| (near.distance, near.offset));
        Self {
            route,
            speeds,
            distance,
            offset,
            preview: 0.7,
            hands: vehicle.state.controls.steer,
            steer_trim: 0.0,
            throttle_trim: 0.1,
            traction: 1.0,
            braking: 1.0,
        }
    }

    /// Starts it at the beginning of a route that may pass the same spot again later.
    pub fn at_start(self) -> Self {
        Self { distance: 0.0, ..self }
    }

    pub fn route(&self) -> &Route {
        &self.route
    }

    pub fn set_speeds(&mut self, speeds: Arc<[f32]>) {
        self.speeds = speeds;
    }

    pub fn distance(&self) -> f32 {
        self.distance
    }

    pub fn offset(&self) -> f32 {
        self.offset
    }

    /// Follows the route at the planned speed.
    pub fn controls(&mut self, vehicle: &RunningVehicle, dt: f32) -> Controls {
        let speed_at = |distance: f32| {
            let (leg, share) = self.route.leg_at(distance);
            let [from, to] = [leg, leg + 1].map(|index| self.speeds[index % self.speeds.len()]);
            from + (to - from) * share.clamp(0.0, 1.0)
        };
        let ahead = 1.0 + 0.3 * vehicle.chassis().speed();
        let (here, there) = (speed_at(self.distance), speed_at(self.distance + ahead));
        // Far from the line, getting back to it comes before speed.
        let careful = 8.0 + FASTEST * (1.0 - self.offset.abs() / 6.0).max(0.0).powi(2);
        self.drive(vehicle, here.min(careful), (there * there - here * here) / (2.0 * ahead), dt)
    }

    /// Follows the route at `speed`, which is changing at `acceleration`.
    pub fn drive(&mut self, vehicle: &RunningVehicle, speed: f32, acceleration: f32, dt: f32) -> Controls {
        let steer = self.steer(vehicle, dt);
        let chassis = vehicle.chassis();
        let short = speed - chassis.speed();
        let wanted = acceleration + 2.0 * short;
        if short.abs() < 1.0 && acceleration > -0.5 {
            self.throttle_trim = (self.throttle_trim + 0.4 * short * dt).clamp(0.0, 1.0);
        }
        let limit = |allowed: f32, slipping: bool| (allowed + dt * if slipping { -5.0 } else { 1.5 }).clamp(0.1, 1.0);
        let slips = |sign: f32| {
            vehicle.wheels().iter().any(|wheel: &Wheel| wheel.grip_used > 1.0 && wheel.slip_ratio * sign > 0.08)
        };
        let sliding =
            vehicle.blueprint().can.drives_on_wheels() && chassis.speed() > 8.0 && chassis.slide().abs() > 0.14;
        (self.traction, self.braking) = (limit(self.traction, slips(1.0) || sliding), limit(self.braking, slips(-1.0)));
        let throttle = (self.throttle_trim + 0.25 * wanted).clamp(0.0, self.traction);
        let brake = if throttle > 0.0 {
            0.0
        } else {
            ((-wanted - 0.4) / brake_strength(vehicle.blueprint())).clamp(0.0, self.braking)
        };
        let (controls, can) =
            (Controls { throttle, brake, steer, test_pilot: true, ..Controls::default() }, vehicle.blueprint().can);
        if can.flies {
            let altitude = vehicle.state.situation.altitude;
            let rise = 0.25 * (CRUISING_HEIGHT - altitude) - 0.25 * chassis.velocity.y;
            return Controls { rise, throttle: throttle * (altitude / 6.0).min(1.0), ..controls };
        }
        Controls { roll: if can.strafes { 0.6 * chassis.velocity.dot(chassis.left()) } else { 0.0 }, ..controls }
    }

    /// The steering input that follows the route.
    pub fn steer(&mut self, vehicle: &RunningVehicle, dt: f32) -> f32 {
        let (chassis, blueprint) = (vehicle.chassis(), vehicle.blueprint());
        self.locate(chassis.centre().xz());
        let (speed, nose) = (chassis.speed(), chassis.forward().xz().normalize_or(Vec2::Y));
        let course = if chassis.forward_speed() > 3.0 { chassis.velocity.xz() } else { nose };
        if !blueprint.steers_wheels() || vehicle.state.situation.afloat && blueprint.can.turned {
            return self.point_nose(vehicle, nose, course, dt);
        }
        if blueprint.counter_steers() {
            return self.ask_rider(vehicle, course, dt);
        }
        let ahead = (self.preview * speed).max(1.0 + blueprint.wheelbase());
        // All to the left: the line's own bend a moment ahead, and a critically damped return to it.
        let astray = course.angle_to(self.route.direction(self.distance)) + (self.offset / (2.0 * ahead)).atan();
        let astray = (astray + std::f32::consts::PI).rem_euclid(std::f32::consts::TAU) - std::f32::consts::PI;
        let curvature = self.route.curvature(self.distance + 0.25 * self.preview * speed) - 2.0 * astray / ahead;
        // Angles from here on are those of the road wheel that steers most, however its share is written.
        let share = blueprint.wheels.iter().map(|wheel| wheel.steer.abs()).fold(1e-3, f32::max);
        let per_curvature =
            -share / Some(blueprint.curvature_per_steer()).filter(|gain| gain.abs() > 1e-4).unwrap_or(f32::MAX);
        // Turning faster than meant is a slide, and this term is the opposite lock that catches it.
        let lacking = (curvature - chassis.angular_velocity.y / speed.max(3.0)) * (speed / 8.0).min(1.0);
        let wanted = ((curvature + lacking) * per_curvature).atan() + self.steer_trim;

        // Past their peak, tyres give no more for more lock.
        let front = chassis.velocity_at(chassis.arm(glam::Vec3::Z * blueprint.axle_span().1));
        let rolling = -front.dot(chassis.left()).atan2(front.dot(chassis.forward()).abs());
        let peak = blueprint
            .wheels
            .iter()
            .filter(|wheel| wheel.steer != 0.0)
            .map(|wheel| wheel.friction.peak_slip[Axis::Lateral as usize])
            .fold(0.06, f32::max);
        let useful = if speed > 6.0 && per_curvature < 0.0 {
            wanted.clamp(rolling - 1.2 * peak, rolling + 1.2 * peak)
        } else {
            wanted
        };
        let input = useful / (share * blueprint.vehicle().steering.lock(speed)).max(1e-4);
        let learning =
            if useful == wanted && input.abs() < 1.0 { 1.5 * lacking * per_curvature } else { -self.steer_trim };
        self.steer_trim = (self.steer_trim + learning * dt).clamp(-0.3, 0.3);
        self.hands += (input.clamp(-1.0, 1.0) - self.hands) * dt / (HAND_LAG + dt);
        self.hands
    }

    /// A rider who counter-steers turns late, and first the wrong way. So the turn is asked for early, and the rate of turn is
    /// left to the rider.
    fn ask_rider(&mut self, vehicle: &RunningVehicle, course: Vec2, dt: f32) -> f32 {
        let blueprint = vehicle.blueprint();
        let speed = vehicle.chassis().speed();
        let Some(lean) = of_kind!(blueprint.vehicle(), Lean).next() else { return 0.0 };
        let delay = 2.0 / lean.response.max(1.0);
        let ahead = ((2.0 * delay + self.preview / 2.0) * speed).max(1.0 + blueprint.wheelbase());
        // All to the left, as in `steer`.
        let astray = course.angle_to(self.route.direction(self.distance)) + (self.offset / (2.0 * ahead)).atan();
        let astray = (astray + std::f32::consts::PI).rem_euclid(std::f32::consts::TAU) - std::f32::consts::PI;
        let curvature = self.route.curvature(self.distance + delay * speed) - 2.0 * astray / ahead;
        let angle = (-curvature * vehicle.chassis().up().y / blueprint.curvature_per_steer()).atan();
        let input = angle / rider::full_input(lean, blueprint, vehicle.chassis()).max(1e-6);
        self.hands += (input.clamp(-1.0, 1.0) - self.hands) * dt / (HAND_LAG + dt);
        self.hands
    }

    /// Steers whatever has no wheels to do it with: it asks for a rate of turn, and learns what input gives that.
    fn point_nose(&mut self, vehicle: &RunningVehicle, nose: Vec2, course: Vec2, dt: f32) -> f32 {
        let (chassis, speed) = (vehicle.chassis(), vehicle.chassis().speed());
        let ahead = (2.0 * self.preview * speed).max(8.0);
        let along = self.route.direction(self.distance + 0.3 * speed);
        let wanted_course = Vec2::from_angle((self.offset / ahead).atan()).rotate(along);
        // All to the left. A craft that slips must point further round than it is to go.
        let astray = -(nose.angle_to(wanted_course) + course.angle_to(wanted_course)) / 2.0;
        let lacking =
            self.route.curvature(self.distance + 0.3 * speed) * speed + 1.2 * astray - chassis.angular_velocity.y;
        self.steer_trim = (self.steer_trim - 1.5 * lacking * dt).clamp(-1.0, 1.0);
        self.hands += ((self.steer_trim - 1.5 * lacking).clamp(-1.0, 1.0) - self.hands) * dt / (2.0 * HAND_LAG + dt);
        self.hands
    }

    fn locate(&mut self, position: Vec2) {
        let Some(near) = self.route.nearest_around(position, self.distance) else { return };
        let (moved, length) = (near.distance - self.distance, self.route.length());
        self.distance += if self.route.is_closed() { moved - length * (moved / length).round() } else { moved };
        self.offset = near.offset;
    }
}
