//! The engine, clutch and gears of StdWheeled and of the Crysis tank.

use super::{
    boost, grounded, lost, steering, tracks,
    tyres::{Tyres, is_idler},
};
use crate::{
    engines::cry::settings::{Geared, blend},
    model::units::RPM,
    sim::{Lever, Wheel, component::Step, drivetrain::Drive, row::toward},
};

/// `ramped` is a tank's throttle, which is kept between steps.
pub(super) fn drive(
    model: &Geared,
    step: &mut Step,
    wheels: &mut [Wheel],
    drive: &mut Drive,
    tyres: &mut Tyres,
    ramped: &mut f32,
) {
    let controls = step.controls;
    let plans = &step.blueprint.wheels;
    let dt = step.dt;
    let speed = step.chassis.forward_speed();
    let tracked = step.blueprint.can.tracked;
    let way = match controls.lever {
        Lever::Neutral | Lever::Gear(0) => 0.0,
        Lever::Reverse | Lever::Gear(..0) => -1.0,
        _ => 1.0,
    };
    let mut throttle = controls.throttle;
    if tracked {
        let steered = (steering::share(step).abs() / model.tracks.spot_share.max(1e-3)).min(1.0);
        let pedal = throttle.max(steered * (1.0 - controls.brake));
        *ramped = toward(*ramped, pedal, 1.0 / model.tracks.pedal_rate.max(1e-6), dt).min(pedal);
        throttle = *ramped;
        tracks::help_turn(model, step, wheels);
    }
    // Too fast to change direction, the pedal for the other way is a brake.
    let rolling = speed.abs() * step.blueprint.gearing() * ratio(model, if speed < 0.0 { -1 } else { 1 }).abs();
    let opposed = way * speed < 0.0 && rolling * RPM > model.direction_rpm;
    let (throttle, braking) =
        if opposed { (0.0, throttle.max(controls.brake)) } else { (throttle * way.abs(), controls.brake) };

    let driven = || wheels.iter().zip(plans).filter(|(wheel, plan)| plan.drive > 0.0 && !wheel.lost);
    let fastest =
        driven().map(|(wheel, _)| wheel.spin * if tracked { wheel.spin.signum() } else { way }).fold(0.0, f32::max);
    let fastest = fastest * model.revs_scale;
    change_gear(model, drive, if opposed { Lever::Neutral } else { controls.lever }, fastest, throttle, dt);
    let ratio = ratio(model, drive.gears.gear);
    let engine = if controls.boost { &model.boosted } else { &model.engine };
    let revs = fastest * ratio.abs();
    let effort = throttle * drive.power * drive.gears.clutch;
    drive.engine_speed = revs.max(model.idle_rpm / RPM);
    drive.engine_torque = effort * engine.torque(revs);
    // Torque falls so steeply with a light wheel's speed that it must be taken at the end of the step.
    let steepness =
        effort * (engine.torque(revs) - engine.torque(revs + 1.0)).max(0.0) * ratio * ratio * model.revs_scale;

    let turn = steering::angle(step).to_degrees() / model.tracks.neutral_turn_deg;
    // A tank that only steers counts as coasting.
    let pulls = throttle > 0.0 && controls.throttle > 0.0 && drive.gears.gear > 0;
    let friction = if pulls { engine.axle_friction } else { model.coasting_friction };
    for ((wheel, plan), contact) in wheels.iter_mut().zip(plans).zip(&tyres.contacts) {
        let Some(contact) = contact.filter(|_| !is_idler(wheel, plan)) else { continue };
        let shaft = &mut tyres.shafts[contact.shaft];
        let extra = (braking - controls.brake) * plan.brake_torque;
        let share = plan.drive * f32::from(!wheel.lost);
        let mut torque = drive.engine_torque * ratio * share;
        if plan.in_track && turn * plan.hub.x < 0.0 {
            if share * throttle > 0.0 && wheel.spin * way >= 0.0 {
                torque = torque.abs().max(plan.brake_torque).copysign(way);
            }
            torque *= (1.0 - 2.0 * turn.abs()).max(-1.0);
        }
        shaft.push += torque / plan.radius * dt;
        shaft.mass += steepness * share / plan.radius.powi(2) * dt;
        shaft.hold += (friction + extra) / plan.radius * dt;
        wheel.brake_torque += extra;
    }
    let slowing = lost(model.brake_drag * braking * grounded(wheels), dt);
    step.chassis.velocity -= step.chassis.forward() * (speed * slowing);
    let full = 0.75 * model.usual_speed;
    let end = if tracked { 1.2 } else { 1.25 } * model.usual_speed;
    let push = blend(model.boost_push, 0.0, (speed - full).max(0.0), end - full);
    boost(step, wheels, push * throttle * dt, !tracked);
}

/// Signed, and 0 in neutral.
fn ratio(model: &Geared, gear: i32) -> f32 {
    match gear {
        0 => 0.0,
        ..0 => -model.reverse_ratio,
        _ => model.ratios.get(gear as usize - 1).copied().unwrap_or(0.0),
    }
}

/// `spin` is that of the fastest driven wheel.
fn change_gear(model: &Geared, drive: &mut Drive, lever: Lever, spin: f32, throttle: f32, dt: f32) {
    let gears = &mut drive.gears;
    let top = model.ratios.len() as i32;
    let rpm_in = |gear: i32| spin * ratio(model, gear).abs() * RPM;
    let gear = match (lever, gears.gear) {
        (Lever::Neutral, _) => 0,
        (Lever::Reverse, _) => -1,
        (Lever::Gear(gear), _) => gear.clamp(-1, top),
        (Lever::Drive, ..=0) => (1..top).find(|&gear| rpm_in(gear) < model.shift_up_rpm).unwrap_or(top),
        (Lever::Drive, gear) if gears.clutch >= 1.0 && rpm_in(gear) > model.shift_up_rpm => (gear + 1).min(top),
        (Lever::Drive, gear) if gears.clutch >= 1.0 && rpm_in(gear) < model.shift_down_rpm => (gear - 1).max(1),
        (Lever::Drive, gear) if rpm_in(gear) < model.min_rpm => 1,
        (Lever::Drive, gear) => gear,
    };
    let opens = gear != gears.gear || gear == 0 || throttle == 0.0 && rpm_in(gear) < model.min_rpm;
    gears.gear = gear;
    gears.clutch = if opens { 0.0 } else { (gears.clutch + model.clutch_rate * dt).min(1.0) };
}
