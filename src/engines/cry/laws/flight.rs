//! CryEngine's helicopters and VTOL. On the ground they idle until told to rise.

use glam::{Vec3, vec3};

use super::{damp_turning, lost};
use crate::{
    engines::cry::settings::{ArcadeFlight, Flight},
    sim::component::{ComponentState, Step},
};

/// The input that a pilot gives for each radian from the attitude that the keys ask for.
const HANDS: f32 = 4.0;
/// Below this height an arcade aircraft leans less, so that its nose stays out of the ground, in m.
const CLEAR: f32 = 6.0;
/// The speed at which half of an arcade aircraft's damping has set in, in m/s.
const HALF_DAMPED: f32 = 5.0;

/// Lets the power build, as its level. Gives the input to rise if it is flying.
fn run_up(state: &mut ComponentState, step: &Step, warm_up: f32, ceiling: f32) -> Option<f32> {
    state.follow(f32::from(step.situation.power > 0.0), warm_up, step.dt);
    let rise = step.controls.rise;
    let too_high = ceiling > 0.0 && step.chassis.centre().y > ceiling;
    let flies = state.level > 0.0 && (rise > 0.0 || !step.situation.landed);
    flies.then_some(if too_high { rise.min(0.0) } else { rise })
}

/// From −1 for backward to 1 for forward, by the pedals or the pitch keys.
fn ahead(step: &Step) -> f32 {
    (step.controls.push() - step.controls.pitch).clamp(-1.0, 1.0)
}

pub(super) fn by_forces(model: &Flight, state: &mut ComponentState, step: &mut Step) {
    let Some(rise) = run_up(state, step, model.warm_up, model.ceiling) else { return };
    let chassis = *step.chassis;
    let controls = step.controls;
    let mass = step.mass.total;
    let up = chassis.up();
    let (forward, left) = chassis.level_axes();
    let pedal = controls.push() * if controls.push() < 0.0 { model.reverse_share } else { 1.0 };
    let pushing = pedal * f32::from(chassis.velocity.dot(forward) * pedal.signum() < model.top_speed);
    let asked =
        up * (rise * model.lift) + forward * (pushing * model.forward_push) - left * (controls.roll * model.side_push);
    let hovering = up / up.y.max(0.5) * step.gravity();
    state.push(step, (hovering + asked * step.situation.power) * (mass * state.level), step.mass.centre);
    let vertical_drag = model.vertical_drag + model.holding_drag * (1.0 - rise.abs());
    step.chassis.resist(chassis.velocity * vec3(model.drag, vertical_drag, model.drag) * -mass, Vec3::ZERO, step.dt);

    let nose_down = if model.forward_push > 0.0 { -controls.pitch } else { ahead(step) };
    let dive = nose_down * model.tilt_deg.to_radians() + chassis.pitch();
    let bank = controls.roll * model.max_roll_deg.to_radians() - chassis.roll();
    let input =
        vec3(HANDS * dive, -controls.steer, HANDS * bank).map(|part| part.clamp(-model.max_input, model.max_input));
    // Turning about its own tilted axis would swing its pitch into bank, so the pedals turn it about the vertical.
    let torque = (input * model.response) * (mass * state.level);
    state.twist(step, chassis.rotation * torque.with_y(0.0) + Vec3::Y * torque.y);
    state.torque += damp_turning(step, Vec3::splat(model.rotation_damping));
}

pub(super) fn arcade(model: &ArcadeFlight, state: &mut ComponentState, step: &mut Step) {
    let Some(rise) = run_up(state, step, model.warm_up, model.ceiling) else { return };
    let chassis = *step.chassis;
    let controls = step.controls;
    let ahead = ahead(step);
    let (forward, left) = chassis.level_axes();
    let (speed, tilt) = match ahead > 0.0 {
        true => (model.forward_speed, model.forward_tilt_deg),
        false => (model.backward_speed, model.back_tilt_deg),
    };
    let wanted =
        forward * (ahead * speed) - left * (controls.roll * model.side_speed) + Vec3::Y * (rise * model.vertical_speed);
    let missing = wanted * step.situation.power - chassis.velocity;
    let taken_up = missing * lost(model.response, step.dt) / step.dt;
    let acceleration = if model.pushed_by_lean {
        let along = leaning_push(ahead, forward, speed, tilt, step);
        let across = leaning_push(controls.roll, -left, model.side_speed, model.roll_deg, step);
        let push = (along + across) * model.acceleration * step.situation.power;
        (push + level_drag(model, step)).with_y(taken_up.y)
    } else {
        taken_up.clamp_length_max(model.acceleration)
    };
    let force = (acceleration + Vec3::Y * step.gravity()) * (step.mass.total * state.level);
    state.push(step, force, step.mass.centre);

    let clear = (step.situation.altitude / CLEAR).min(1.0);
    let dive = clear * ahead * tilt.min(80.0).to_radians() + chassis.pitch();
    let bank = clear * controls.roll * model.roll_deg.min(80.0).to_radians() - chassis.roll();
    let leaning = (left * dive + forward * bank) * (lost(model.lean_rate, step.dt) / step.dt);
    // Four times the rate of the lean damps it critically.
    let share = lost(4.0 * model.lean_rate.max(1.0) * state.level, step.dt);
    let yaw = chassis.angular_velocity.y * (1.0 - lost(model.turn_damping, step.dt));
    let yaw = yaw + (-controls.steer * model.turn_rate - yaw) * lost(model.response * state.level, step.dt);
    step.chassis.angular_velocity = chassis.angular_velocity.lerp(leaning, share).with_y(yaw);
}

/// The share of its acceleration that an `input` gives along a level `axis`, once it leans that way.
fn leaning_push(input: f32, axis: Vec3, top_speed: f32, full_lean_deg: f32, step: &Step) -> Vec3 {
    let lean = step.chassis.up().dot(axis) * input.signum() / full_lean_deg.min(80.0).to_radians().sin().max(1e-3);
    let speed = (step.chassis.velocity.dot(axis) / top_speed.max(1e-3)).clamp(-1.0, 1.0);
    axis * (input * lean.clamp(0.0, 1.0).sqrt() * (1.0 - 0.9 * speed.powi(4)))
}

/// In m/s².
fn level_drag(model: &ArcadeFlight, step: &Step) -> Vec3 {
    let squared = step.chassis.velocity.length_squared();
    let rate = model.damping * (0.1 + 0.9 * squared / (squared + HALF_DAMPED * HALF_DAMPED));
    step.chassis.velocity * (-lost(rate, step.dt) / step.dt)
}
