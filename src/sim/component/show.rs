//! The motion of parts that are only for show. It is simulated, so that a replay shows it too.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};

use super::{Step, Working};
use crate::model::{
    body::on_side,
    component::{Blades, Fan, HoverPad, TiltingEngine},
    layout::Fitting,
    units::RPM,
};

/// How long blades take to reach full speed, and a jet to answer, in s.
const SPOOLING: f32 = 1.5;
const SWINGING: f32 = 0.2;

/// The share of full power that lift or thrust is at.
fn effort(step: &Step) -> f32 {
    let flying = step.blueprint.can.flies && (!step.situation.landed || step.controls.rise > 0.0);
    let working = if flying { 0.8 + 0.2 * step.controls.rise } else { step.controls.push().abs() };
    working.max(1.0 / 3.0) * f32::from(step.situation.power > 0.0)
}

fn spin(working: &mut Working, rpm: f32, dt: f32) {
    working.turned = (working.turned + rpm / RPM * dt) % TAU;
}

fn swing(working: &mut Working, degrees: Vec2, dt: f32) {
    working.tilt += (degrees.map(f32::to_radians) - working.tilt) * (dt / (SWINGING + dt));
}

pub(super) fn blades(blades: &Blades, fitting: &Fitting, working: &mut Working, step: &Step) {
    working.follow(effort(step), SPOOLING, step.dt);
    spin(working, blades.speed_rpm * working.level * fitting.side, step.dt);
}

pub(super) fn tilting_engine(engine: &TiltingEngine, working: &mut Working, step: &Step) {
    working.follow(effort(step) + 0.4 * f32::from(step.controls.boost), SWINGING, step.dt);
    let body =
        vec2(-step.chassis.pitch() * engine.pitch_scale, step.chassis.roll() * engine.roll_scale).map(f32::to_degrees);
    let (least, most) =
        (vec2(engine.min_pitch_deg, engine.min_roll_deg), vec2(engine.max_pitch_deg, engine.max_roll_deg));
    swing(working, body.max(least).min(most), step.dt);
}

/// Its tilt is the duct's, then the vanes' to the side. Its level is its speed, as a share of the most.
pub(super) fn fan(fan: &Fan, working: &mut Working, step: &Step) {
    let share = (fan.idle_rpm + fan.rpm_per_speed * step.chassis.speed()) / fan.max_rpm.abs().max(1.0);
    working.follow(share.min(1.0) * f32::from(step.situation.power > 0.0), fan.ramp_time, step.dt);
    spin(working, fan.max_rpm * working.level, step.dt);
    swing(working, vec2(fan.tilt_deg * step.controls.push(), fan.vane_deg * step.controls.steer), step.dt);
}

pub(super) fn hover_pad(pad: &HoverPad, fitting: &Fitting, working: &mut Working, step: &Step) {
    working.follow(f32::from(step.situation.power > 0.0 && !step.controls.park), 0.5, step.dt);
    let direction = step.chassis.rotation * on_side(pad.direction, fitting.side).normalize();
    let footing = step.feel(fitting.position, direction, pad.distance, true);
    working.ground = footing.map(|footing| footing.distance);
    let normal = step.chassis.rotation.inverse() * footing.map_or(-direction, |footing| footing.normal);
    let wanted =
        vec2(normal.z, -normal.x).map(|sine| sine.asin().to_degrees().max(pad.min_angle_deg).min(pad.max_angle_deg));
    working.tilt +=
        (wanted.map(f32::to_radians) - working.tilt).clamp_length_max(pad.rate_deg_s.to_radians() * step.dt);
}
