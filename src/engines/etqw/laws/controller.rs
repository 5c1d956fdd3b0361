//! From pedals and steering to a wheel angle, and to a speed and a force for each side.

use crate::{
    engines::etqw::settings::Drive,
    model::units::KMH,
    sim::{Lever, component::Step},
};

/// With no throttle the brakes go on below this speed, in m/s.
const AUTO_BRAKE: f32 = 10.0 / KMH;
/// Rolling against the throttle faster than this brakes, in m/s: on wheels, and on tracks.
const WRONG_WAY: [f32; 2] = [2.0 / KMH, 5.0 / KMH];
/// Up to this speed the handbrake's key works the footbrake, in m/s: on wheels, and on tracks.
const HANDBRAKE_FROM: [f32; 2] = [5.0 / KMH, 20.0 / KMH];
/// With no throttle the brakes go on downhill, once the body's up axis rises less than this.
const STEEP: f32 = 0.95;
/// The game backs up at any speed below 0. This keeps a standing vehicle's tremor from counting, in m/s.
const BACKING: f32 = 0.05;
/// Tracks answer the fourth root of the heading's error, which would chatter about zero. Below this it is a line.
const LINEAR_ERROR: f32 = 0.15;

/// The steering. Input moves a wanted heading, and the wheels point by how far that is from the real one.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Servo {
    /// From the real heading to the wanted one, in radians to the right.
    error: f32,
}

impl Servo {
    /// The wheels' angle, in radians to the right.
    pub fn steer(&mut self, drive: &Drive, step: &Step) -> f32 {
        let controls = step.controls;
        let tracked = step.blueprint.can.tracked;
        let lock = step.blueprint.vehicle().steering.max_angle_deg.to_radians();
        let direct = (is_handbraking(step) && !tracked).then_some(controls.steer * lock);
        if let Some(angle) = controls.steer_angle.or(direct) {
            self.error = angle;
            return angle;
        }
        let speed = step.chassis.forward_speed();
        let backs = speed < -BACKING && (!tracked || controls.push() < 0.0);
        let rate = if backs { drive.reverse_steer_rate } else { drive.steer_rate };
        let centring = if step.situation.landed { drive.centring_at(speed, tracked) } else { drive.centring_in_air };
        let gained = (controls.steer * rate * lock - turn_rate(step)) * step.dt;
        self.error = ((self.error + gained) / (1.0 + centring * step.dt)).clamp(-lock, lock);
        if backs { self.error * drive.reverse_steer_scale } else { self.error }
    }
}

fn is_handbraking(step: &Step) -> bool {
    let least = HANDBRAKE_FROM[usize::from(step.blueprint.can.tracked)];
    step.controls.handbrake > 0.5 && step.chassis.forward_speed().abs() > least
}

/// To the right, in rad/s.
fn turn_rate(step: &Step) -> f32 {
    -step.chassis.angular_velocity.dot(step.chassis.up())
}

/// What the motors are told in this step.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Orders {
    /// For the left and the right side, in m/s.
    pub speeds: [f32; 2],
    /// Of all driven wheels together, in N.
    pub force: f32,
    pub brake: f32,
    /// 1 is first, 0 neutral and −1 reverse.
    pub gear: i32,
}

impl Orders {
    /// `power` multiplies the force, for boost and damage.
    pub fn new(drive: Option<&Drive>, step: &Step, power: f32) -> Self {
        let controls = step.controls;
        let speed = step.chassis.forward_speed();
        let tracked = step.blueprint.can.tracked;
        let Some(drive) = drive else { return Self { brake: controls.brake, ..Self::default() } };
        let (way, gear) = match controls.lever {
            Lever::Neutral | Lever::Gear(0) => (0, 0.0),
            Lever::Reverse | Lever::Gear(..0) => (-1, drive.gear(speed).min(0.5)),
            _ => (1, drive.gear(speed)),
        };
        let throttle = if drive.forces.is_empty() { 0.0 } else { controls.throttle * way as f32 };
        let steers_tracks =
            tracked && (controls.steer != 0.0 || controls.steer_angle.is_some_and(|angle| angle != 0.0));
        let idle = throttle == 0.0 && !steers_tracks;
        // The game has no neutral. Here it lets tracks coast, as wheels do.
        let stops = idle && (speed.abs() < AUTO_BRAKE || tracked && way != 0 && controls.brake == 0.0);
        let runs_away = idle && way != 0 && step.chassis.up().y < STEEP && step.chassis.velocity.y < 0.0;
        let against = throttle != 0.0 && speed * throttle.signum() < -WRONG_WAY[usize::from(tracked)];
        let parks = controls.handbrake > 0.5 && !is_handbraking(step);
        let brake = if stops || runs_away || against || parks { 1.0 } else { controls.brake };

        // Part throttle asks for a lower speed. A test pilot taps the key instead, which comes to a part of the force.
        let asked = if controls.test_pilot && !tracked { way as f32 } else { throttle };
        let target = drive.speed(gear) * asked * if controls.boost { drive.overdrive } else { 1.0 };
        let gear = if tracked && throttle == 0.0 { 0.0 } else { gear };
        let full = if controls.handbrake > 0.5 || idle { 0.0 } else { drive.force(gear) * power };
        let (speeds, force) = if tracked {
            let (speeds, effort) = tracks(drive, step, throttle, target);
            (speeds, full / drive.overdrive * effort)
        } else {
            ([target; 2], full * throttle.abs())
        };
        Self { speeds, force, brake, gear: way * (gear as i32 + 1) }
    }
}

/// Each track's speed, and what the gear's force is multiplied by.
fn tracks(drive: &Drive, step: &Step, throttle: f32, target: f32) -> ([f32; 2], f32) {
    let angle = step.controls.steer_angle.unwrap_or(0.0).to_degrees();
    let lock = step.blueprint.vehicle().steering.max_angle_deg.max(1e-3);
    let error = ((angle - 5.0 * turn_rate(step)) / lock).clamp(-1.0, 1.0);
    let right = error * error.abs().max(LINEAR_ERROR).powf(-0.75);
    let effort = throttle.abs() + right.abs();
    if throttle == 0.0 {
        let speed = 2.0 * right * drive.speed(0.0);
        return ([speed, -speed], 4.0 * effort);
    }
    let mut speeds = [target; 2];
    speeds[usize::from(right > 0.0)] *= 1.0 - right.abs() / 2.0;
    let boosts = step.controls.boost && drive.overdrive != 1.0;
    let doubling = if boosts { 0.0 } else { (error.abs() / LINEAR_ERROR).min(1.0) };
    (speeds, effort * (1.0 + doubling))
}
