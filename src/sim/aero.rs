//! Drag and downforce.

use glam::vec3;

use super::Chassis;
use crate::model::{Aero, Blueprint};

pub(super) fn apply(blueprint: &Blueprint, chassis: &mut Chassis, dt: f32) {
    let aero = &blueprint.vehicle().aero;
    let centre = blueprint.mass().centre;
    // Implicit, so that no area is too large for the step.
    chassis.velocity /= 1.0 + Aero::force(aero.drag_area, 1.0) * chassis.velocity.length() * chassis.inverse_mass * dt;
    if aero.front_downforce_area == 0.0 && aero.rear_downforce_area == 0.0 {
        return;
    }
    let (rear, front) = blueprint.axle_span();
    for (area, along) in [(aero.front_downforce_area, front), (aero.rear_downforce_area, rear)] {
        if area == 0.0 {
            continue;
        }
        let arm = chassis.arm(vec3(centre.x, centre.y, along));
        let velocity = chassis.velocity_at(arm);
        // Square to the airflow halfway through the step, so that like any lift it does no work.
        let speed = velocity.dot(chassis.forward());
        let lift = |flow: glam::Vec3| chassis.left().cross(flow) * (Aero::force(area, 1.0) * speed * dt);
        let mut halfway = *chassis;
        halfway.push(lift(velocity) / 2.0, arm);
        let impulse = lift(halfway.velocity_at(arm));
        chassis.push(impulse.clamp_length_max(0.05 * velocity.length() / chassis.inverse_mass), arm);
    }
}
