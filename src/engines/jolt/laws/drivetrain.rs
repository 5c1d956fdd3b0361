//! Jolt's drivetrain: a viscous clutch, stepped implicitly before the rows, and differentials that redirect torque
//! without ever locking.

use super::tyre::brake_torque;
use crate::{
    engines::jolt::settings::{Differential, Transmission},
    model::{Blueprint, Drivetrain, units::RPM},
    sim::{Controls, Lever, Wheel, drivetrain::Drive, gearbox::Gears},
};

pub(super) fn update(drive: &mut Drive, blueprint: &Blueprint, wheels: &mut [Wheel], controls: Controls, dt: f32) {
    let Drivetrain::Jolt { engine, transmission, differentials, limited_slip_ratio } = &blueprint.vehicle().drivetrain
    else {
        return;
    };
    match controls.lever {
        Lever::Neutral => drive.gears = Gears::engaged(0),
        Lever::Gear(gear) => drive.gears = Gears::engaged(gear),
        Lever::Drive | Lever::Reverse => {}
    }
    let gears = -(transmission.reverse_gear_ratios.len() as i32)..=transmission.gear_ratios.len() as i32;
    drive.gears.gear = drive.gears.gear.clamp(*gears.start(), *gears.end());
    let ratio = match drive.gears.gear {
        0 => 0.0,
        gear @ 1.. => transmission.gear_ratios[gear as usize - 1],
        gear => transmission.reverse_gear_ratios[(-gear) as usize - 1],
    };
    let in_range = |speed: f32| speed.clamp(engine.min_rpm / RPM, engine.max_rpm / RPM);
    let before = drive.engine_speed;
    let damped = in_range(before * (1.0 - engine.angular_damping * dt).max(0.0));
    drive.engine_torque = controls.throttle * drive.gears.clutch * engine.torque(damped);
    let free = damped + drive.engine_torque * dt / engine.inertia;

    // Means over the driven wheels: of the speed they will have under their load, and of how the clutch changes it.
    let mut input = 0.0;
    let mut response = 0.0;
    let mut count = 0.0;
    let mut slipping = false;
    wheels.iter_mut().for_each(|wheel| wheel.drive_torque = 0.0);
    let centre = Centre::new(differentials, *limited_slip_ratio, wheels);
    for differential in differentials {
        for (index, share) in shares(differential, centre.share(differential, wheels), wheels) {
            let wheel = &mut wheels[index];
            let plan = &blueprint.wheels[index];
            let gearing = ratio * differential.ratio;
            let braking = sign(if wheel.spin == 0.0 { ratio } else { wheel.spin }) * brake_torque(plan, controls) * dt;
            let load = wheel.tread.longitudinal.impulse * plan.radius + braking;
            input += gearing * (wheel.spin - load / plan.inertia);
            response += gearing * gearing * share / plan.inertia;
            count += 1.0;
            slipping |= share > 0.0 && (wheel.contact.is_none() || wheel.slip_ratio.abs() > 0.1);
            wheel.drive_torque += gearing * share;
        }
    }
    let strength = if ratio != 0.0 && count > 0.0 { transmission.clutch_strength * drive.gears.clutch } else { 0.0 };
    let count = f32::max(count, 1.0);
    let torque = strength * (free - input / count) / (1.0 + strength * dt * (1.0 / engine.inertia + response / count));
    for (wheel, plan) in wheels.iter_mut().zip(&blueprint.wheels) {
        wheel.drive_torque *= torque;
        wheel.spin += wheel.drive_torque * dt / plan.inertia;
    }
    drive.engine_speed = in_range(free - torque * dt / engine.inertia);

    let direction = match controls.lever {
        Lever::Drive => sign(controls.throttle) as i32,
        Lever::Reverse => -sign(controls.throttle) as i32,
        Lever::Neutral | Lever::Gear(_) => return,
    };
    let may_change_up = !slipping && drive.engine_speed >= before;
    let gear = automatic(&drive.gears, transmission, direction, drive.engine_speed * RPM, may_change_up);
    let timing = [transmission.switch_time, transmission.clutch_release_time, transmission.switch_latency];
    drive.gears.advance(gear.clamp(*gears.start(), *gears.end()), timing, dt);
}

fn sign(value: f32) -> f32 {
    if value == 0.0 { 0.0 } else { value.signum() }
}

fn automatic(gears: &Gears, transmission: &Transmission, direction: i32, rpm: f32, may_change_up: bool) -> i32 {
    let gear = gears.gear;
    if gear == 0 || gear * direction < 0 {
        direction
    } else if gears.hold > 0.0 {
        gear
    } else if may_change_up && rpm > transmission.shift_up_rpm {
        gear + gear.signum()
    } else if rpm < transmission.shift_down_rpm && gear.abs() > direction.abs() {
        gear - gear.signum()
    } else {
        gear
    }
}

/// How much of the torque is taken from the nominal split and given to the slower side.
fn redirected(slow: f32, fast: f32, limited_slip_ratio: Option<f32>) -> f32 {
    limited_slip_ratio.map_or(0.0, |limit| ((fast.max(1e-3) / slow.max(1e-3) - 1.0) / (limit - 1.0)).min(1.0))
}

/// A differential's wheels, each with its share of the engine's torque.
fn shares<'a>(
    differential: &'a Differential,
    whole: f32,
    wheels: &[Wheel],
) -> impl Iterator<Item = (usize, f32)> + use<'a> {
    let mut speeds = differential.wheels().map(|(index, _)| wheels[index].spin.abs());
    let (moved, slower) = match (speeds.next(), speeds.next()) {
        (Some(left), Some(right)) => {
            (redirected(left.min(right), left.max(right), differential.limited_slip_ratio), usize::from(left >= right))
        }
        _ => (0.0, 0),
    };
    differential.wheels().enumerate().map(move |(side, (index, nominal))| {
        (index, whole * (nominal * (1.0 - moved) + if side == slower { moved } else { 0.0 }))
    })
}

/// The limited slip between differentials.
#[derive(Default)]
struct Centre {
    fastest: f32,
    /// The sum of how far each is below the fastest.
    lag: f32,
    moved: f32,
}

impl Centre {
    fn speed(differential: &Differential, wheels: &[Wheel]) -> Option<f32> {
        let (sum, count) =
            differential.wheels().fold((0.0, 0.0), |(sum, count), (index, _)| (sum + wheels[index].spin, count + 1.0));
        (count > 0.0).then(|| (sum * differential.ratio / count).abs())
    }

    fn new(differentials: &[Differential], limited_slip_ratio: Option<f32>, wheels: &[Wheel]) -> Self {
        if differentials.len() < 2 {
            return Self::default();
        }
        let speeds = || differentials.iter().filter_map(|differential| Self::speed(differential, wheels));
        let slowest = speeds().fold(f32::MAX, f32::min);
        let fastest = speeds().fold(0.0, f32::max);
        let moved = if fastest > slowest { redirected(slowest, fastest, limited_slip_ratio) } else { 0.0 };
        Self { fastest, lag: speeds().map(|speed| fastest - speed).sum(), moved }
    }

    fn share(&self, differential: &Differential, wheels: &[Wheel]) -> f32 {
        if self.moved == 0.0 {
            return differential.engine_share;
        }
        let lag = Self::speed(differential, wheels).map_or(0.0, |speed| (self.fastest - speed) / self.lag);
        differential.engine_share * (1.0 - self.moved) + self.moved * lag
    }
}
