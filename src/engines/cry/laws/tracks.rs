//! What the Crysis tank has besides its drive: friction that lets go for a turn, and a torque that holds the turn.

use std::f32::consts::{FRAC_PI_4, PI};

use super::{lost, steering, touches, turning};
use crate::{
    engines::cry::settings::{Coulomb, Geared, TrackSteer, blend},
    sim::{Wheel, component::Step},
};

/// The rate of turn that it is helped toward at a steering angle of 45°, in rad/s.
const FULL_TURN: f32 = 0.3 * PI;
/// A smaller angle than this does not count as steering, in radians.
const STRAIGHT: f32 = 0.01 * FRAC_PI_4;
/// Turning the other way more slowly than this is only the hull shaking, in rad/s.
const STILL: f32 = 0.02;

pub(super) fn help_turn(model: &Geared, step: &mut Step, wheels: &[Wheel]) {
    let tracks = &model.tracks;
    let is_down = |side: f32| wheels.iter().any(|wheel| touches(wheel) && wheel.hub.x * side > 0.0);
    if tracks.turn_help == 0.0 || !is_down(1.0) || !is_down(-1.0) {
        return;
    }
    let wanted = steering::angle(step) / FRAC_PI_4 * FULL_TURN;
    let rate = turning(step);
    let is_too_fast = wanted == 0.0 || wanted * rate > 0.0 && rate.abs() > wanted.abs();
    let (at_rest, at_speed) = match is_too_fast {
        true => (tracks.turn_check, tracks.turn_check_at_speed),
        false => (tracks.turn_help, tracks.turn_help_at_speed),
    };
    let up = step.chassis.up();
    let strength = blend(at_rest, at_speed, step.chassis.speed(), model.usual_speed) * step.mass.total;
    let share = lost(strength * up.dot(step.chassis.inverse_inertia * up), step.dt);
    step.chassis.angular_velocity -= up * ((wanted - rate).clamp(-FULL_TURN, FULL_TURN) * share);
}

/// The mean side slip of the wheels that are on the ground, in m/s.
pub(super) fn side_slip(step: &Step, wheels: &[Wheel]) -> f32 {
    let contacts = || wheels.iter().filter(|wheel| touches(wheel)).filter_map(|wheel| wheel.contact);
    let slips = contacts().map(|touch| (step.chassis.velocity_at(touch.arm) - touch.ground.velocity).dot(touch.left));
    slips.map(f32::abs).sum::<f32>() / contacts().count().max(1) as f32
}

/// What friction is multiplied by across every wheel, at that mean slip.
pub(super) fn across(tracks: &TrackSteer, tyre: &Coulomb, step: &Step, slip: f32) -> f32 {
    let angle = steering::angle(step);
    let steers = angle.abs() > STRAIGHT && step.controls.handbrake == 0.0;
    let way = if step.controls.push() < 0.0 { -angle } else { angle };
    let least = if steers && way.signum() * turning(step) > -STILL { tracks.side_friction } else { tyre.lateral };
    let from = if steers { tyre.blend_from } else { 0.0 };
    blend(least, tyre.lateral_sliding, (slip - from).max(0.0), tyre.blend_to - from)
}
