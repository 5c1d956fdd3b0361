//! From the driver's input to each wheel's angle.

use super::{Chassis, Controls, Wheel, assists, small_angles};
use crate::model::Blueprint;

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
            wheel.steer = if ahead > 0.0 { small_angles::atan(sine / ahead) } else { sine.atan2(ahead) };
        }
        wheel.spin_axis = if wheel.steer == 0.0 {
            plan.spin_axis
        } else {
            small_angles::rotation((plan.steering_axis * -wheel.steer).into()) * plan.spin_axis
        };
    }
}
