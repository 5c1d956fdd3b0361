//! From the driver's input to each wheel's angle.

use super::{Chassis, Controls, Wheel, assists, small_angles, tyre::ROLLING};
use crate::model::{Blueprint, trigonometry::atan, wheel_plan::WheelPlan};

/// Moves `angle`, the steering's own, in radians to the right, and turns each wheel by its share.
pub(super) fn steer(
    angle: &mut f32,
    blueprint: &Blueprint,
    wheels: &mut [Wheel],
    chassis: &Chassis,
    controls: Controls,
    dt: f32,
) {
    let steering = &blueprint.vehicle().steering;
    *angle = controls.steer_angle.unwrap_or_else(|| {
        let most = steering.max_angle_deg.to_radians();
        let wanted = controls.steer * steering.lock(chassis.speed()) + assists::countersteer(blueprint, chassis);
        let reach = if steering.rate_deg_s > 0.0 { steering.rate_deg_s.to_radians() * dt } else { f32::MAX };
        wanted.clamp(-most, most).clamp(*angle - reach, *angle + reach)
    });
    for (wheel, plan) in wheels.iter_mut().zip(&blueprint.wheels) {
        wheel.steer = *angle * plan.steer;
        let lever = plan.hub.z - blueprint.pivot;
        if wheel.steer != 0.0 && steering.ackermann != 0.0 && lever.abs() > 0.05 {
            // The wheel's own radius of turn is that of the centre line, `lever / tan(angle)`, plus its offset.
            let (sine, cosine) = small_angles::sin_cos(wheel.steer);
            let ahead = cosine + steering.ackermann * plan.hub.x * sine / lever;
            wheel.steer = if ahead > 0.0 { atan(sine / ahead) } else { sine.atan2(ahead) };
        }
        let mut axis = plan.spin_axis;
        wheel.passive_steer = 0.0;
        if let Some(linkage) = &plan.linkage {
            let rise = wheel.compression - linkage.rest;
            wheel.passive_steer = linkage.steer * rise + give_way(wheel, plan, linkage.compliance, dt);
            wheel.steer += wheel.passive_steer;
            if linkage.lean != 0.0 {
                axis = axis.with_y(axis.y + linkage.lean * rise).normalize();
            }
        }
        wheel.spin_axis = if wheel.steer == 0.0 {
            axis
        } else {
            small_angles::rotation((plan.steering_axis * -wheel.steer).into()) * axis
        };
    }
}

/// How far the bushes let the wheel turn to the right under the last step's torque, in radians.
fn give_way(wheel: &mut Wheel, plan: &WheelPlan, compliance: f32, dt: f32) -> f32 {
    /// The bushes' time constant in s, and their stop in radians.
    const LAG: f32 = 0.015;
    const MOST: f32 = 0.15;
    /// No tyre has more cornering stiffness than this for each newton of load.
    const STIFFEST: f32 = 30.0;
    // Giving way takes torque off, so a soft linkage that went all the way in one step would overshoot.
    let feedback =
        compliance * (wheel.steering_torque(plan) / wheel.lateral_force).abs().min(1.0) * STIFFEST * wheel.load;
    // At rest the tyres are rigid, and two that press against each other would creep once they were no longer parallel.
    let rolling = (wheel.tread.road_speed.abs() / ROLLING).min(1.0);
    let share = (dt / (LAG + dt)).min(1.0 / (1.0 + feedback));
    wheel.yielded += share * ((compliance * rolling * wheel.steering_torque(plan)).clamp(-MOST, MOST) - wheel.yielded);
    wheel.yielded
}
