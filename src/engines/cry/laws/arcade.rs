//! ArcadeWheeled and the arcade tank: every wheel is a motor, and corrections keep the body on its line.

use super::{
    boost, lost, steering, touches, turning,
    tyres::{Tyres, corners_on_ground, is_opposed},
};
use crate::{
    engines::cry::settings::{Arcade, Pull, blend},
    model::units::RPM,
    sim::{Controls, Wheel, component::Step, drivetrain::Drive},
};

/// What locks a wheel, as an acceleration of its share of the mass, in m/s².
const LOCKED: f32 = 1e4;
/// A tank's rate of turn is pulled to this at full steering, in rad/s, and at this rate, in 1/s.
const TANK_TURN: (f32, f32) = (1.0, 3.0);
/// Backing up faster than this, a tank swings its tail as a car does, in m/s.
const BACKING: f32 = 1.0;

pub(super) fn drive(model: &Arcade, step: &mut Step, wheels: &[Wheel], drive: &mut Drive, tyres: &mut Tyres) {
    let controls = step.controls;
    let plans = &step.blueprint.wheels;
    let tracked = step.blueprint.can.tracked;
    let speed = step.chassis.forward_speed();
    let pull = if controls.boost { &model.boosted } else { &model.pull };
    let pedal = Controls { brake: 0.0, ..controls }.push();
    let steer = steering::share(step);
    let eased = if controls.handbrake > 0.0 { 1.0 } else { 1.0 - model.steering_cut * steer.abs() };
    let top_speed = |way: f32| eased * if way < 0.0 { model.reverse_speed } else { pull.top_speed };
    let present = Pull { acceleration: pull.acceleration, top_speed: top_speed(speed) };
    let acceleration = eased * model.acceleration(&present, speed);
    let push = pedal.abs() * drive.power * acceleration;
    let coasts = controls.brake == 0.0 && push == 0.0;
    // The tyres' own preparation has put in a car's brakes, which these add to. A tank brakes by driving backward.
    let (target, hold) = if !tracked && (controls.brake >= 0.99 || is_opposed(step)) {
        (0.0, LOCKED)
    } else if controls.brake > 0.0 {
        (0.0, f32::from(tracked) * controls.brake * acceleration)
    } else if coasts {
        (0.0, model.coasting)
    } else {
        (top_speed(pedal).copysign(pedal), push)
    };
    let way = if speed < -BACKING { -1.0 } else { 1.0 } * drive.power.min(1.0);
    let track_spin = way * steer * blend(model.track_spin, model.track_spin_at_speed, speed, present.top_speed);
    let holds_tracks = tracked && plans.iter().any(|plan| plan.handbrake_torque > 0.0);
    for (plan, contact) in plans.iter().zip(&mut tyres.contacts) {
        let Some(contact) = contact else { continue };
        let shaft = &mut tyres.shafts[contact.shaft];
        let is_held = controls.handbrake > 0.0 && (holds_tracks || plan.handbrake_torque > 0.0);
        let target = if is_held { 0.0 } else { target };
        if target != 0.0 && shaft.target == 0.0 {
            // A flat tyre's drag would otherwise be taken for more motor.
            shaft.push = -shaft.hold * shaft.speed.clamp(-1.0, 1.0);
            shaft.hold = 0.0;
        }
        shaft.target = target;
        shaft.hold += hold * step.mass.total / plans.len() as f32 * step.dt;
        if coasts {
            shaft.hold += shaft.speed.abs() * plan.inertia / plan.radius.powi(2) * lost(model.spin_loss, step.dt);
        }
        contact.offset = f32::from(plan.in_track) * track_spin * plan.radius * plan.hub.x.signum();
    }
    stabilise(model, step, wheels);
    if corners_on_ground(step, wheels) >= 0.5 {
        correct(model, step);
    }
    if tracked {
        pull_turn(step, way * controls.steer * TANK_TURN.0, TANK_TURN.1);
    }
    boost(step, wheels, (model.boost_push * step.dt).min(pull.top_speed - speed), true);
    show_gears(model, drive, speed / if pedal < 0.0 { model.reverse_speed } else { pull.top_speed }.max(0.01), pedal);
    drive.engine_torque = if target == 0.0 { 0.0 } else { model.torque_for(push) };
}

fn stabilise(model: &Arcade, step: &mut Step, wheels: &[Wheel]) {
    let is_down =
        |end: f32| wheels.iter().any(|wheel| touches(wheel) && (wheel.hub.z - step.mass.centre.z) * end > 0.0);
    // The game notes no wheel of a tank as touching.
    let is_lifted = step.blueprint.can.tracked || !is_down(1.0) || !is_down(-1.0);
    let chassis = &mut *step.chassis;
    let forward = chassis.forward();
    let tilting = (chassis.angular_velocity - chassis.deck.angular).reject_from_normalized(chassis.up());
    chassis.angular_velocity -= tilting * lost(model.tilt_damping, step.dt);
    if is_lifted {
        let rolling = (chassis.angular_velocity - chassis.deck.angular).dot(forward);
        chassis.angular_velocity -= forward * (rolling * lost(model.roll_damping, step.dt));
        chassis.velocity.y -= (chassis.velocity.y - chassis.deck.linear.y).max(0.0) * lost(model.rise_damping, step.dt);
    }
}

/// Pulls the rate of turn and the side speed toward those of wheels that do not slip. A tank's point straight ahead.
fn correct(model: &Arcade, step: &mut Step) {
    let scaled = |rate: f32, scale: f32| rate * blend(1.0, scale, step.controls.handbrake, 1.0);
    let yaw_rate = scaled(model.yaw_correction, model.handbrake_yaw_scale);
    let side_rate = scaled(model.side_correction, model.handbrake_side_scale);
    let curvature = step.blueprint.curvature_per_steer() * steering::angle(step).tan();
    pull_turn(step, step.chassis.forward_speed() * curvature, yaw_rate);
    let chassis = &mut *step.chassis;
    let left = chassis.left();
    chassis.velocity -= left * ((chassis.velocity - chassis.deck.linear).dot(left) * lost(side_rate, step.dt));
}

/// Toward `wanted` rad/s to the right, at a rate in 1/s.
fn pull_turn(step: &mut Step, wanted: f32, rate: f32) {
    let change = (wanted - turning(step)) * lost(rate, step.dt);
    step.chassis.angular_velocity -= step.chassis.up() * change;
}

/// Sets the gauges from the `share` of its top speed that it has.
fn show_gears(model: &Arcade, drive: &mut Drive, share: f32, pedal: f32) {
    let ends = &model.shown_gears;
    let index = ends.iter().position(|&end| share <= end).unwrap_or(ends.len() - 1);
    let (gear, end) = if pedal < 0.0 { (-1, 1.0) } else { (index as i32 + 1, ends[index]) };
    drive.gears.gear = gear;
    drive.gears.clutch = 1.0;
    drive.engine_speed = blend(model.idle_rpm, model.max_rpm, share, end) / RPM;
}
