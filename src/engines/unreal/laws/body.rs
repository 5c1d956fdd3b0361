//! Forces on the body itself: Karma's own, and those of hover craft, choppers and tanks.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::Vec3;

use super::drive::RELEASED;
use crate::{
    engines::unreal::settings::{Action, Turn},
    sim::{
        Chassis, Lever,
        component::{ComponentState, Step},
    },
};

/// A repulsor stands only on ground whose normal points up at least this much.
const FLOOR: f32 = 0.7;

/// What a craft remembers between steps.
#[derive(Debug, Clone, Default)]
pub(super) struct Pilot {
    /// That the nose seeks. In the game it follows the camera, and here the steering.
    heading: Option<f32>,
    /// The random push: the generator's state, and how long this one has left.
    buffet: (u32, f32),
}

/// Pushes from the motion as the step began. Damping is implicit, so that no amount of it reverses that motion.
struct Pusher<'a, 's> {
    state: &'a mut ComponentState,
    start: &'a Chassis,
    step: &'a mut Step<'s>,
}

impl Pusher<'_, '_> {
    fn along(&mut self, axis: Vec3, force: f32, damping: f32) {
        let easing = 1.0 + damping * self.step.dt * self.start.inverse_mass;
        let force = (force - damping * self.start.velocity.dot(axis)) / easing;
        self.state.push(self.step, axis * force, self.start.local_centre);
    }

    fn about(&mut self, axis: Vec3, torque: f32, damping: f32) {
        let easing = 1.0 + damping * self.step.dt * axis.dot(self.start.inverse_inertia * axis);
        self.state.twist(self.step, axis * ((torque - damping * self.start.angular_velocity.dot(axis)) / easing));
    }

    fn turn(&mut self, axis: Vec3, turn: &Turn, torque: f32) {
        self.about(axis, torque.clamp(-turn.limit, turn.limit), turn.damping);
    }

    fn is_driven(&self) -> bool {
        self.step.situation.power > 0.0 && !self.step.controls.park
    }

    /// Both pedals as one. With no direction chosen, the brake thrusts against the motion.
    fn throttle(&self) -> f32 {
        let controls = self.step.controls;
        let input = match controls.lever {
            Lever::Neutral | Lever::Gear(0) => -controls.brake * self.start.forward_speed().clamp(-1.0, 1.0),
            _ => controls.push(),
        };
        input * f32::from(self.is_driven())
    }

    fn stay_upright(&mut self, stiffness: f32, damping: f32) {
        let up = self.start.up();
        let dt = self.step.dt;
        let lean = up.cross(Vec3::Y).normalize_or_zero() * up.angle_between(Vec3::Y);
        let (forward, left) = self.start.level_axes();
        for axis in [forward, left] {
            self.about(axis, stiffness * lean.dot(axis), damping + stiffness * dt);
        }
    }
}

impl Pilot {
    pub fn act(&mut self, action: &Action, state: &mut ComponentState, start: &Chassis, step: &mut Step) {
        let controls = step.controls;
        let power = step.situation.power;
        let mut body = Pusher { state, start, step };
        match action {
            &Action::Karma { weightless, upright_stiffness, upright_damping, .. } => {
                body.along(Vec3::Y, weightless * body.step.mass.total * body.step.gravity(), 0.0);
                if upright_stiffness > 0.0 || upright_damping > 0.0 {
                    body.stay_upright(upright_stiffness, upright_damping);
                }
            }
            Action::Handling { turn_damping, air_pitch, air_roll, air_yaw, least_air_damping } => {
                let lock = body.step.blueprint.vehicle().steering.lock(start.speed()).max(1e-6);
                let steer = controls.steer_angle.map_or(controls.steer, |angle| (angle / lock).clamp(-1.0, 1.0));
                body.about(start.up(), 0.0, (1.0 - steer.abs()) * turn_damping);
                let pitch = (controls.pitch + controls.rise).clamp(-1.0, 1.0);
                let axes = [
                    (-start.left(), air_pitch, pitch),
                    (start.forward(), air_roll, controls.roll),
                    (-start.up(), air_yaw, steer),
                ];
                let airborne = !body.step.situation.landed;
                for (axis, turn, input) in axes.into_iter().filter(|_| airborne) {
                    let share = if turn.torque == 0.0 { 1.0 } else { (1.0 - input.abs()).max(*least_air_damping) };
                    body.about(axis, (input * turn.torque).clamp(-turn.limit, turn.limit), share * turn.damping);
                }
            }
            &Action::Repulsor { position, reach, softness, correction_rate, needs_driver, over_water } => {
                let footing = body.step.feel(position, -start.up(), reach, over_water);
                let footing = footing.filter(|footing| footing.normal.y > FLOOR && (body.is_driven() || !needs_driver));
                let depth = footing.map_or(0.0, |footing| reach - footing.distance);
                let damping = 1.0 / softness.max(1e-9);
                body.state.level = depth / reach.max(1e-6);
                body.state.at = position;
                if let Some(footing) = footing {
                    let rate = correction_rate * damping;
                    body.state.stand(body.step, &footing, position, rate * depth, (rate, damping));
                }
            }
            Action::Craft {
                thrust,
                strafe,
                rise,
                buffet,
                buffet_time,
                heading_rate,
                yaw,
                pitch,
                roll,
                strafe_roll,
            } => {
                if !body.is_driven() {
                    self.heading = None;
                    body.state.level = 0.0;
                    return body.along(Vec3::Y, -rise.force, 0.0);
                }
                let (forward, left) = start.level_axes();
                let throttle = body.throttle();
                body.state.level = throttle;
                body.along(forward, throttle * power * thrust.force, (1.0 - throttle.abs()) * thrust.damping);
                body.along(-left, controls.roll * power * strafe.force, (1.0 - controls.roll.abs()) * strafe.damping);
                if controls.rise.abs() > RELEASED {
                    body.along(Vec3::Y, controls.rise * power * rise.force, 0.0);
                } else {
                    let noise = if body.step.situation.landed { 0.0 } else { self.noise(*buffet_time, body.step.dt) };
                    body.along(Vec3::Y, noise * buffet, rise.damping);
                }
                let error = self.seek(start.heading(), controls.steer * heading_rate * body.step.dt) / PI;
                body.turn(Vec3::NEG_Y, yaw, error * yaw.torque);
                body.turn(left, pitch, throttle * pitch.torque);
                body.turn(forward, roll, error * roll.torque + controls.roll * strafe_roll);
            }
            Action::Treads {
                thrust,
                turning_damping,
                side_damping,
                parking_damping,
                invert_below,
                yaw,
                pitch,
                roll,
            } => {
                let throttle = body.throttle();
                let driven = f32::from(body.is_driven());
                let steer = driven * if throttle < *invert_below { -controls.steer } else { controls.steer };
                let parked = (1.0 - driven) * parking_damping;
                body.state.level = throttle;
                let damping = thrust.damping + steer.abs() * turning_damping + parked;
                body.along(start.forward(), throttle * power * thrust.force, damping);
                body.along(start.left(), 0.0, side_damping + parked);
                body.turn(-start.up(), yaw, steer * yaw.torque);
                body.turn(-start.left(), pitch, throttle * pitch.torque);
                body.turn(start.forward(), roll, steer * roll.torque);
            }
            // These act through the wheels.
            Action::Pivot {} | Action::CrawlBrake { .. } | Action::Boat { .. } => {}
        }
    }

    /// Moves the heading to the right by `turn`, and gives how far to the right of the `nose` it then lies.
    fn seek(&mut self, nose: f32, turn: f32) -> f32 {
        let error = (nose - self.heading.unwrap_or(nose) + turn + PI).rem_euclid(TAU) - PI;
        // A player's camera does not run on round a craft that is stuck, and come back from the other side.
        let error = error.clamp(-FRAC_PI_2, FRAC_PI_2);
        self.heading = Some(nose - error);
        error
    }

    /// From −1 to 1, and the same in every run.
    fn noise(&mut self, lasts: f32, dt: f32) -> f32 {
        let (state, left) = &mut self.buffet;
        *left -= dt;
        if *left <= 0.0 {
            *state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            *left = lasts;
        }
        *state as i32 as f32 / i32::MAX as f32
    }
}

/// Karma's caps on a body's motion.
pub(super) fn limit(action: &Action, chassis: &mut Chassis) {
    if let &Action::Karma { max_speed, max_turn_rate, yaws, .. } = action {
        chassis.angular_velocity.y *= f32::from(yaws);
        chassis.velocity = chassis.velocity.clamp_length_max(max_speed);
        chassis.angular_velocity = chassis.angular_velocity.clamp_length_max(max_turn_rate);
    }
}
