//! The motion of parts that are only for show. It is simulated, so that a replay shows it too.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};

use super::{ComponentState, Step};
use crate::model::{
    body::on_side,
    component::{Blades, Fan, HoverPad, TiltingEngine},
    layout::ComponentPlan,
    units::RPM,
};

/// How long blades take to reach full speed, and a jet to answer, in s.
const SPOOLING: f32 = 1.5;
const SWINGING: f32 = 0.2;

/// The share of full power that lift or thrust is at.
fn effort(step: &Step) -> f32 {
    let flying = step.blueprint.can.flies && (!step.situation.landed || step.controls.rise > 0.0);
    let state = if flying { 0.8 + 0.2 * step.controls.rise } else { step.controls.push().abs() };
    state.max(1.0 / 3.0) * f32::from(step.situation.power > 0.0)
}

fn spin(state: &mut ComponentState, rpm: f32, dt: f32) {
    state.turned = (state.turned + rpm / RPM * dt) % TAU;
}

fn swing(state: &mut ComponentState, degrees: Vec2, dt: f32) {
    state.tilt += (degrees.map(f32::to_radians) - state.tilt) * (dt / (SWINGING + dt));
}

pub(super) fn blades(blades: &Blades, plan: &ComponentPlan, state: &mut ComponentState, step: &Step) {
    state.follow(effort(step), SPOOLING, step.dt);
    spin(state, blades.speed_rpm * state.level * plan.side, step.dt);
}

pub(super) fn tilting_engine(engine: &TiltingEngine, state: &mut ComponentState, step: &Step) {
    state.follow(effort(step) + 0.4 * f32::from(step.controls.boost), SWINGING, step.dt);
    let body =
        vec2(-step.chassis.pitch() * engine.pitch_scale, step.chassis.roll() * engine.roll_scale).map(f32::to_degrees);
    let least = vec2(engine.min_pitch_deg, engine.min_roll_deg);
    let most = vec2(engine.max_pitch_deg, engine.max_roll_deg);
    swing(state, body.max(least).min(most), step.dt);
}

/// Its tilt is the duct's, then the vanes' to the side. Its level is its speed, as a share of the most.
pub(super) fn fan(fan: &Fan, state: &mut ComponentState, step: &Step) {
    let share = (fan.idle_rpm + fan.rpm_per_speed * step.chassis.speed()) / fan.max_rpm.abs().max(1.0);
    state.follow(share.min(1.0) * f32::from(step.situation.power > 0.0), fan.ramp_time, step.dt);
    spin(state, fan.max_rpm * state.level, step.dt);
    swing(state, vec2(fan.tilt_deg * step.controls.push(), fan.vane_deg * step.controls.steer), step.dt);
}

pub(super) fn hover_pad(pad: &HoverPad, plan: &ComponentPlan, state: &mut ComponentState, step: &Step) {
    state.follow(f32::from(step.situation.power > 0.0 && !step.controls.park), 0.5, step.dt);
    let direction = step.chassis.rotation * on_side(pad.direction, plan.side).normalize();
    let footing = step.feel(plan.position, direction, pad.distance, true);
    state.ground = footing.map(|footing| footing.distance);
    let normal = step.chassis.rotation.inverse() * footing.map_or(-direction, |footing| footing.normal);
    let wanted =
        vec2(normal.z, -normal.x).map(|sine| sine.asin().to_degrees().max(pad.min_angle_deg).min(pad.max_angle_deg));
    state.tilt += (wanted.map(f32::to_radians) - state.tilt).clamp_length_max(pad.rate_deg_s.to_radians() * step.dt);
}
