//! What the engine makes of the pedals, and the torque that each wheel then gets.

use super::{actions, grip_of};
use crate::{
    engines::unreal::settings::{Action, Drive, Grip},
    model::{Blueprint, law::DriveLaw, units::RPM, wheel_plan::WheelPlan},
    sim::{Lever, Wheel, component::Step, drivetrain, gearbox::Gears},
};

/// An input below this is not pressed.
pub(super) const RELEASED: f32 = 0.01;

#[derive(Debug, Clone, Default)]
pub(super) struct Driveline {
    /// 1 is first and −1 reverse. The engine has no neutral, so it stays in a gear even when the lever is there.
    gear: i32,
    /// The way that the wheels are allowed to spin, or 0 for either.
    way: f32,
    /// The steering with which a tank is turning on the spot, or 0.
    pivot: f32,
    /// What replaces each wheel's least braking force at this speed.
    pub crawl_brake_force: Option<f32>,
    /// Whether a KCar has pulled its handbrake.
    handbrake_is_on: bool,
    /// What the engine adds to each driven wheel's inertia.
    pub inertia: f32,
    /// Of a KCar's steering, in rad/s.
    steering_rate: f32,
}

/// The way that the lever asks to go.
fn asked(lever: Lever) -> i32 {
    match lever {
        Lever::Neutral => 0,
        Lever::Reverse => -1,
        Lever::Drive => 1,
        Lever::Gear(gear) => gear.signum(),
    }
}

/// What the drive is multiplied by on its way to this wheel: −1 on the inside of a `pivot`, and otherwise 1.
fn side(pivot: f32, plan: &WheelPlan) -> f32 {
    if pivot * plan.hub.x < 0.0 { -1.0 } else { 1.0 }
}

/// Whether a tank that can is asked to turn on the spot.
fn pivots(step: &Step, stop_speed: f32) -> bool {
    let controls = step.controls;
    let steers = controls.steer_angle.is_none() && controls.steer.abs() > RELEASED;
    let is_free = controls.throttle.max(controls.brake).max(controls.handbrake) < RELEASED && !controls.park;
    let is_able = || actions(step.blueprint).any(|(_, action)| *action == Action::Pivot {});
    steers && is_free && step.situation.power > 0.0 && step.chassis.forward_speed().abs() < stop_speed && is_able()
}

impl Driveline {
    pub fn is_pivoting(&self) -> bool {
        self.pivot != 0.0
    }

    /// The way that this wheel is allowed to spin, or 0 for either.
    pub fn way(&self, plan: &WheelPlan) -> f32 {
        self.way * side(self.pivot, plan)
    }

    pub fn command(&mut self, law: &Drive, step: &mut Step) {
        let (Drive::Geared { stop_speed, .. } | Drive::Direct { stop_speed, .. }) = *law;
        let speed = step.chassis.forward_speed();
        self.crawl_brake_force = actions(step.blueprint).find_map(|(_, action)| match *action {
            Action::CrawlBrake { below, force } if speed.abs() < below => Some(force),
            _ => None,
        });
        self.pivot = 0.0;
        if matches!(law, Drive::Geared { .. }) && pivots(step, stop_speed) {
            self.pivot = std::mem::take(&mut step.controls.steer);
            step.controls.throttle = self.pivot.abs();
            step.controls.lever = Lever::Gear(1);
        }
        let controls = &mut step.controls;
        let way = asked(controls.lever);
        if speed * (way as f32) < -stop_speed {
            controls.brake = controls.brake.max(controls.throttle);
        } else if way != 0 && way != self.gear.signum() {
            self.gear = way;
        }
        if self.gear == 0 {
            self.gear = if speed < -stop_speed { -1 } else { 1 };
        }
        if (controls.throttle < RELEASED || way == 0) && speed.abs() < stop_speed {
            controls.brake = 1.0;
        }
        match *law {
            Drive::Geared { handbrake_brakes: true, .. } => {
                controls.brake = controls.brake.max(std::mem::take(&mut controls.handbrake));
            }
            Drive::Geared { .. } => controls.brake = controls.brake.max(controls.handbrake * controls.throttle),
            Drive::Direct { handbrake_speed, steer_gap_deg, steer_acceleration, .. } => {
                let steers = controls.steer_angle.unwrap_or(controls.steer).abs() > RELEASED;
                let is_due = self.handbrake_is_on && speed.abs() >= stop_speed || speed > handbrake_speed;
                self.handbrake_is_on = is_due && steers && controls.brake > RELEASED;
                if self.handbrake_is_on {
                    controls.handbrake = 1.0;
                }
                self.servo(steer_gap_deg.to_radians(), steer_acceleration, step);
            }
        }
    }

    fn servo(&mut self, gap: f32, acceleration: f32, step: &mut Step) {
        if step.controls.steer_angle.is_some() {
            return self.steering_rate = 0.0;
        }
        let steering = &step.blueprint.vehicle().steering;
        let dt = step.dt;
        let error = step.controls.steer * steering.lock(step.chassis.speed()) - step.steering;
        let fastest = if steering.rate_deg_s > 0.0 { steering.rate_deg_s.to_radians() } else { 1.0 / dt };
        let wanted = fastest * (error / gap.max(fastest * dt)).clamp(-1.0, 1.0);
        self.steering_rate += (wanted - self.steering_rate).clamp(-acceleration * dt, acceleration * dt);
        let most = steering.max_angle_deg.to_radians();
        step.controls.steer_angle = Some((step.steering + self.steering_rate * dt).clamp(-most, most));
    }

    /// Sets each wheel's drive torque, and what the engine reports.
    pub fn turn(&mut self, law: &Drive, step: &Step, wheels: &mut [Wheel], drive: &mut drivetrain::Drive) {
        let blueprint = step.blueprint;
        let controls = step.controls;
        let engaged = f32::from(asked(controls.lever) != 0);
        let gas = if controls.brake > RELEASED { 0.0 } else { controls.throttle };
        let made = |speed: f32| engaged * (gas * drive.power * law.torque(speed) - (1.0 - gas) * law.braking(speed));
        let pivot = self.pivot;
        let spin = |wheel: &Wheel, plan: &WheelPlan| wheel.spin * gearing(blueprint, plan) * side(pivot, plan);
        let summed = |counts: &dyn Fn(&WheelPlan) -> bool| {
            let counted = wheels.iter().zip(&blueprint.wheels).filter(|(wheel, plan)| !wheel.lost && counts(plan));
            counted.fold((0.0f32, 0.0f32), |(sum, count), (wheel, plan)| (sum + spin(wheel, plan), count + 1.0))
        };
        let (speed, torque) = match law {
            Drive::Geared { ratios, reverse_ratio, shift_up_rpm, shift_down_rpm, limited_slip, inertia, .. } => {
                let (sum, count) = summed(&|plan| plan.drive > 0.0);
                let top = ratios.len() as i32;
                self.gear = match controls.lever {
                    Lever::Gear(gear) if gear > 0 && self.gear > 0 => gear.min(top),
                    _ => self.gear.min(top),
                };
                let ratio = if self.gear > 0 { ratios[self.gear as usize - 1] } else { -reverse_ratio };
                let per_ratio = if ratio == 0.0 { 0.0 } else { 1.0 / ratio };
                let speed = (sum / count.max(1.0) * per_ratio).max(0.0);
                let torque = made(speed);
                for (wheel, plan) in wheels.iter_mut().zip(&blueprint.wheels) {
                    let slower = match sum > 0.1 && count > 1.0 {
                        true => (sum - spin(wheel, plan)) / ((count - 1.0) * sum),
                        false => 1.0 / count.max(1.0),
                    };
                    let share = (1.0 - limited_slip) / count.max(1.0) + limited_slip * slower;
                    let given = share * torque * per_ratio * side(pivot, plan);
                    wheel.drive_torque = if plan.drive > 0.0 && !wheel.lost { given } else { 0.0 };
                }
                self.way = engaged * ratio.signum();
                self.inertia = inertia * per_ratio.abs();
                if self.gear > 0 && !matches!(controls.lever, Lever::Gear(1..)) {
                    let change = i32::from(speed * RPM > *shift_up_rpm) - i32::from(speed * RPM < *shift_down_rpm);
                    self.gear = (self.gear + change).clamp(1, top);
                }
                (speed, torque)
            }
            Drive::Direct { .. } => {
                let (rear, front) = blueprint.axle_span();
                let (sum, count) = summed(&|plan| plan.hub.z <= rear.midpoint(front));
                let speed = (sum / count.max(1.0)).abs();
                let torque = made(speed);
                self.gear = self.gear.signum();
                self.way = 0.0;
                self.inertia = 0.0;
                for (wheel, plan) in wheels.iter_mut().zip(&blueprint.wheels) {
                    wheel.drive_torque = if wheel.lost { 0.0 } else { plan.drive * torque * self.gear as f32 };
                }
                (speed, torque)
            }
        };
        drive.engine_speed = speed;
        drive.engine_torque = torque;
        drive.gears = if engaged > 0.0 { Gears::engaged(self.gear) } else { Gears::default() };
    }
}

/// Turns of the drive for each turn of the wheel as it is drawn.
pub(super) fn gearing(blueprint: &Blueprint, plan: &WheelPlan) -> f32 {
    match grip_of(blueprint, plan) {
        Some(&Grip::Wheel { rolling_radius, .. }) if rolling_radius > 0.0 => plan.radius / rolling_radius,
        _ => 1.0,
    }
}
