//! CryEngine's steering, which slows with speed and comes back at a rate of its own.

use crate::{
    engines::cry::settings::{Drive, Power, blend},
    sim::{component::Step, row::toward},
};

/// Less input than this lets the steering centre.
const DEAD_ZONE: f32 = 0.01;

pub(super) fn command(law: &Drive, step: &mut Step) {
    let steer = &law.steer;
    if step.blueprint.can.tracked && step.controls.steer_angle.is_some() {
        // A tank also turns by the input itself.
        step.controls.steer = share(step);
    }
    let cut = blend(0.0, step.controls.steer.abs() * steer.throttle_cut, step.chassis.speed(), steer.blend_speed);
    step.controls.throttle = step.controls.throttle.min(1.0 - cut);
    let angle = steer.middle(moved(law, step));
    step.controls.steer_angle.get_or_insert(angle);
}

/// The inner wheel's angle after this step.
fn moved(law: &Drive, step: &Step) -> f32 {
    let steer = &law.steer;
    let speed = step.chassis.speed();
    let input = step.controls.steer;
    let tracked = step.blueprint.can.tracked;
    let now = steer.inner(step.steering);
    let lock = steer.inner(step.blueprint.vehicle().steering.lock(speed));
    let toward = |target: f32, degrees: f32| toward(now, target, 1.0 / degrees.to_radians().max(1e-9), step.dt);
    let unwinds = (input * lock - now) * now < 0.0;
    let is_free = input.abs() <= DEAD_ZONE;
    match &law.power {
        Power::Geared { .. } if is_free && !tracked => now * (-steer.centring_deg_s.to_radians() * step.dt).exp(),
        _ if is_free => toward(0.0, steer.centring_deg_s),
        Power::Geared { model } => {
            let on_the_spot = tracked && step.controls.throttle == 0.0;
            let most = lock * if on_the_spot { model.tracks.spot_share } else { 1.0 };
            toward(input * lock, steer.rate(if unwinds { 0.0 } else { speed })).clamp(-most, most)
        }
        Power::Arcade { .. } if unwinds => {
            toward((input * lock).clamp(now.min(0.0), now.max(0.0)), steer.centring_deg_s)
        }
        Power::Arcade { .. } => toward(input * lock, steer.rate(speed)),
    }
}

/// The angle that it has in this step, in radians to the right.
pub(super) fn angle(step: &Step) -> f32 {
    step.controls.steer_angle.unwrap_or(step.steering)
}

/// The same as a share of the lock at this speed.
pub(super) fn share(step: &Step) -> f32 {
    (angle(step) / step.blueprint.vehicle().steering.lock(step.chassis.speed()).max(1e-6)).clamp(-1.0, 1.0)
}
