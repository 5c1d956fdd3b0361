//! CryEngine's steering, which slows with speed and centres at a rate of its own.

use crate::{
    engines::cry::settings::{Drive, Power, blend},
    sim::{component::Step, row::toward},
};

/// Less input than this lets the steering centre.
const DEAD_ZONE: f32 = 0.01;

pub(super) fn command(law: &Drive, step: &mut Step) {
    let steer = &law.steer;
    let speed = step.chassis.speed();
    let input = step.controls.steer;
    let at_speed = |rest: f32, fast: f32| blend(rest, fast, speed, steer.blend_speed);
    step.controls.throttle *= 1.0 - at_speed(0.0, input.abs() * steer.throttle_cut);
    let moved =
        |target: f32, degrees: f32| toward(step.steering, target, 1.0 / degrees.to_radians().max(1e-9), step.dt);
    let angle = if input.abs() > DEAD_ZONE {
        let rate = at_speed(steer.rate_deg_s, steer.rate_at_speed_deg_s) * at_speed(steer.scale, steer.scale_at_speed);
        moved(input * step.blueprint.vehicle().steering.lock(speed), rate)
    } else if matches!(law.power, Power::Geared { .. }) && !step.blueprint.can.tracked {
        step.steering * (-steer.centring_deg_s.to_radians() * step.dt).exp()
    } else {
        moved(0.0, steer.centring_deg_s)
    };
    step.controls.steer_angle.get_or_insert(angle);
}

/// The angle that it has in this step, in radians to the right.
pub(super) fn angle(step: &Step) -> f32 {
    step.controls.steer_angle.unwrap_or(step.steering)
}

/// The same as a share of the lock at this speed.
pub(super) fn share(step: &Step) -> f32 {
    (angle(step) / step.blueprint.vehicle().steering.lock(step.chassis.speed()).max(1e-6)).clamp(-1.0, 1.0)
}
