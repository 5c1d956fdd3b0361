//! StdBoat and Hovercraft, which share their thrust and their cornering force.

use glam::Vec3;

use super::{lost, steady_in_air, turning};
use crate::{
    engines::cry::settings::{Boat, Hover, Propulsion},
    sim::component::{ComponentState, Step},
};

/// A boat steers only above this speed, in m/s.
const STEERAGE: f32 = 0.5;
/// The share of its steering that a boat has lost at its highest rate of turn.
const TRIM: f32 = 0.15;
/// How long a cushion takes to fill or to empty, in s.
const FILLING: f32 = 1.0;

/// Its level is its share of full thrust.
pub(super) fn boat(model: &Boat, state: &mut ComponentState, step: &mut Step) {
    state.level = 0.0;
    if !step.situation.afloat {
        return;
    }
    let chassis = *step.chassis;
    let law = if step.controls.boost { &model.boosted } else { &model.propulsion };
    let drag = chassis.forward() * (chassis.forward_speed() * model.resistance)
        + chassis.left() * (chassis.velocity.dot(chassis.left()) * model.side_resistance);
    step.chassis.resist(-drag, chassis.up() * (turning(step) * model.turn_resistance), step.dt);
    let propeller = chassis.point(law.push_at).y;
    if step.situation.water_level.is_some_and(|level| propeller < level + model.propeller_reach) {
        corner(law, step);
        thrust(law, law.push_at, state, step);
        if chassis.forward_speed().abs() > STEERAGE {
            steer(law, step, |share| 1.0 - TRIM * share.clamp(0.0, 1.0));
        }
    }
}

/// Its level is its share of full thrust.
pub(super) fn hover(model: &Hover, state: &mut ComponentState, step: &mut Step) {
    let chassis = *step.chassis;
    let running = !step.controls.park && step.situation.power > 0.0;
    state.level = state.memory[0];
    state.follow(f32::from(running), FILLING, step.dt);
    state.memory[0] = std::mem::take(&mut state.level);
    let share = state.memory[0] * step.mass.total * step.gravity() / model.thrusters.len() as f32;
    let mut bearing = 0;
    for &start in &model.thrusters {
        let Some(footing) = step.feel(start, -chassis.up(), model.height * model.reach, true) else { continue };
        let rising = (chassis.velocity_at(chassis.arm(start)) - footing.ground.velocity).dot(footing.normal);
        let spring = model.stiffness * (1.0 - footing.distance / model.height);
        let damping = if footing.distance < model.height { model.damping } else { 0.0 };
        let lift = (1.0 + spring - damping * rising.clamp(-model.damping_limit, model.damping_limit)).max(0.0);
        state.push(step, footing.normal * (share * lift), start);
        bearing += 1;
    }
    if 3 * bearing < model.thrusters.len() {
        steady_in_air(&model.air, step);
    } else if running {
        let law = if step.controls.boost { &model.boosted } else { &model.propulsion };
        corner(law, step);
        let astern = step.controls.push() < 0.0;
        thrust(law, if astern { law.push_at.with_y(step.mass.centre.y) } else { law.push_at }, state, step);
        steer(law, step, |share| f32::from(share < 1.0));
    }
    if 3 * bearing >= model.thrusters.len() && state.level == 0.0 {
        step.chassis.velocity -= step.chassis.velocity.with_y(0.0) * lost(model.coasting, step.dt);
    }
    state.at = step.mass.centre;
}

/// `force` tipped toward the body's up axis, whichever way it points.
fn tipped(step: &Step, force: Vec3, degrees: f32) -> Vec3 {
    let (sine, cosine) = degrees.to_radians().sin_cos();
    force * cosine + step.chassis.up() * (force.length() * sine)
}

fn thrust(law: &Propulsion, at: Vec3, state: &mut ComponentState, step: &mut Step) {
    let pedal = step.controls.push() * step.situation.power;
    let along = step.chassis.forward_speed() * pedal.signum();
    let share = along / if pedal < 0.0 { law.reverse_speed } else { law.top_speed }.max(1e-3);
    state.level = match share {
        ..0.0 => pedal * law.braking_scale,
        ..1.0 => pedal.abs().min(1.0 - (1.0 - law.top_share) * share * share).copysign(pedal).max(-law.reverse_pedal),
        _ => 0.0,
    };
    let force = step.chassis.forward() * (state.level * law.acceleration * step.mass.total);
    state.push(step, tipped(step, force, if pedal > 0.0 { law.push_tilt_deg } else { 0.0 }), at);
}

/// `left` gives the share of its steering that it has at a share of its highest rate of turn.
fn steer(law: &Propulsion, step: &mut Step, left: impl Fn(f32) -> f32) {
    let speed = step.chassis.forward_speed();
    let rate = turning(step);
    let input = step.controls.turn(speed) * step.situation.power.min(1.0);
    let most = if speed < -STEERAGE { law.reverse_turn_rate } else { law.turn_rate };
    let scale = if input * rate < 0.0 { law.counter_scale } else { left(rate.abs() / most.max(1e-6)) };
    step.chassis.angular_velocity -= step.chassis.up() * (input * scale * law.turn_acceleration * step.dt);
}

/// Resists sliding sideways and turning.
fn corner(law: &Propulsion, step: &mut Step) {
    let left = step.chassis.left();
    let up = step.chassis.up();
    let impulse = left * (-step.chassis.velocity.dot(left) * lost(law.cornering, step.dt) * step.mass.total);
    if law.damps_steering || step.controls.steer == 0.0 {
        step.chassis.angular_velocity += up * (turning(step) * lost(law.turn_damping, step.dt));
    }
    step.chassis.push(tipped(step, impulse, law.corner_tilt_deg), step.chassis.arm(law.corner_at));
}
