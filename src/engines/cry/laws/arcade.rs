//! ArcadeWheeled and the arcade tank: every wheel is a motor, and corrections keep the body on its line.

use super::{
    lost, steering,
    tyres::{Tyres, corners_on_ground},
};
use crate::{
    engines::cry::settings::{Arcade, blend},
    model::units::RPM,
    sim::{Controls, Wheel, component::Step, drivetrain::Drive},
};

/// Above this speed the pedal for the other way locks the wheels, in m/s.
const LOCKING_SPEED: f32 = 2.0;
/// What locks a wheel, as an acceleration of its share of the mass, in m/s².
const LOCKED: f32 = 1e4;
/// A tank's rate of turn is pulled to this at full steering, in rad/s, and at this rate, in 1/s.
const TANK_TURN: (f32, f32) = (1.0, 3.0);

pub(super) fn drive(model: &Arcade, step: &mut Step, wheels: &[Wheel], drive: &mut Drive, tyres: &mut Tyres) {
    let controls = step.controls;
    let plans = &step.blueprint.wheels;
    let speed = step.chassis.forward_speed();
    let pull = if controls.boost { &model.boosted } else { &model.pull };
    let pedal = Controls { brake: 0.0, ..controls }.push();
    let steer = steering::share(step);
    let eased = 1.0 - model.steering_cut * steer.abs();
    let top = eased * if pedal < 0.0 { -model.reverse_speed } else { pull.top_speed };
    let push = pedal.abs() * eased * drive.power * model.acceleration(pull, speed);
    let locking =
        controls.brake.max(if pedal * speed < 0.0 && speed.abs() > LOCKING_SPEED { pedal.abs() } else { 0.0 });
    // The tyres' own preparation has put in the brakes, which these add to.
    let (target, hold) = if locking >= 0.99 {
        (0.0, LOCKED)
    } else if controls.handbrake > 0.0 {
        (0.0, controls.handbrake * model.handbraking(controls.throttle))
    } else if locking > 0.0 {
        (0.0, (locking - controls.brake) * push)
    } else if push > 0.0 {
        (top, push)
    } else {
        (0.0, model.coasting)
    };
    // Backing up, it swings the tail as a car does.
    let turn = Controls { steer, ..controls }.turn(speed) * drive.power.min(1.0);
    let track_spin = turn * blend(model.track_spin, model.track_spin_at_speed, speed, pull.top_speed);
    for (plan, contact) in plans.iter().zip(&mut tyres.contacts) {
        let Some(contact) = contact else { continue };
        let shaft = &mut tyres.shafts[contact.shaft];
        if target != 0.0 && shaft.target == 0.0 {
            // A flat tyre's drag would otherwise be taken for more motor.
            shaft.push = -shaft.hold * shaft.speed.clamp(-1.0, 1.0);
            shaft.hold = 0.0;
        }
        shaft.target = target;
        shaft.hold += hold * step.mass.total / plans.len() as f32 * step.dt;
        contact.offset = f32::from(plan.in_track) * track_spin * plan.radius * plan.hub.x.signum();
    }
    correct(model, step, corners_on_ground(step, wheels), turn);
    show_gears(model, drive, speed / if pedal < 0.0 { model.reverse_speed } else { pull.top_speed }.max(0.01), pedal);
    drive.engine_torque = if target == 0.0 { 0.0 } else { model.torque_for(push) };
}

/// Pulls the rate of turn and the side speed toward those of wheels that do not slip.
fn correct(model: &Arcade, step: &mut Step, grounded: f32, tank_turn: f32) {
    let scaled = |rate: f32, scale: f32| rate * grounded * blend(1.0, scale, step.controls.handbrake, 1.0);
    let yaw_rate = scaled(model.yaw_correction, model.handbrake_yaw_scale);
    let side_rate = scaled(model.side_correction, model.handbrake_side_scale);
    let (wanted, rate) = if step.blueprint.can.tracked {
        (tank_turn * TANK_TURN.0, yaw_rate + TANK_TURN.1 * grounded)
    } else {
        (step.chassis.forward_speed() * step.blueprint.curvature_per_steer() * steering::angle(step).tan(), yaw_rate)
    };
    let chassis = &mut *step.chassis;
    let up = chassis.up();
    let left = chassis.left();
    let turning = (chassis.angular_velocity - chassis.deck.angular).dot(up);
    chassis.angular_velocity -= up * ((wanted + turning) * lost(rate, step.dt));
    chassis.velocity -= left * ((chassis.velocity - chassis.deck.linear).dot(left) * lost(side_rate, step.dt));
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
