//! A Jolt car's geometry from outside: its handles in the viewport, and taking it from a model.

use glam::{Quat, Vec3, vec3};
use serde::Deserialize;
use serde_json::Value;

use super::{car::Car, translate::ours_from_file};
use crate::{
    document::{
        Handle,
        fit::{Fit, to_millimetres},
    },
    model::{Blueprint, Model, Path, Problem, schema::to_value},
};

pub(super) fn handles(values: &Value, blueprint: &Blueprint) -> Vec<Handle> {
    let Ok(car) = Car::deserialize(values) else { return Vec::new() };
    let turn = ours_from_file(&car);
    let wheels = blueprint.wheels.iter().enumerate().map(|(index, wheel)| {
        let handle = Handle::new(
            Path::of("wheels").index(index),
            wheel.hub,
            vec3(wheel.width / 2.0, wheel.radius, wheel.radius),
            false,
        );
        let position = Some((Path::of("position"), turn.transpose()));
        Handle { position, wheel: Some(index), ..handle.sized_along(["width", "radius", "radius"]) }
    });
    let mut all: Vec<Handle> = wheels.collect();
    Handle::pair(&mut all);
    let chassis = Handle::new(Path::of("chassis"), Vec3::ZERO, car.chassis.half_extents, false).sized_by("halfExtents");
    all.push(Handle { position: None, hull: car.chassis.hull, rotation: Quat::from_mat3(&turn), ..chassis });
    all
}

/// Jolt's body is a box about its origin, so that goes to the middle of the hull. The centre of mass keeps its height
/// above the ground.
pub(super) fn dressed(mut car: Car, blueprint: &Blueprint, fit: &Fit) -> Result<Value, Problem> {
    let file_from_ours = ours_from_file(&car).transpose();
    let (low, high) = fit.bounds();
    let middle = to_millimetres(low.midpoint(high));
    let mut left_over = fit.axles.concat();
    if !left_over.is_empty() && left_over.len() != car.wheels.len() {
        let message = format!(
            "the model has {} wheels and this car {}: add or remove wheels first",
            left_over.len(),
            car.wheels.len()
        );
        return Err(Problem::error(message).at(Path::of("wheels")));
    }
    let mut order: Vec<usize> = (0..car.wheels.len()).collect();
    order.sort_by(|&a, &b| blueprint.wheels[b].hub.z.total_cmp(&blueprint.wheels[a].hub.z));
    for index in order {
        let plan = &blueprint.wheels[index];
        let wheel = &mut car.wheels[index];
        let same_side = left_over
            .iter()
            .position(|other| other.centre.x * plan.hub.x >= 0.0)
            .or((!left_over.is_empty()).then_some(0));
        let Some(fitted) = same_side.map(|found| left_over.remove(found)) else { break };
        let length = wheel.max_length - plan.sag();
        wheel.position = to_millimetres(file_from_ours * (fitted.centre - middle - plan.direction * length));
        wheel.radius = fitted.radius;
        wheel.width = fitted.width;
        wheel.node = fitted.node;
    }
    let centre = blueprint.mass().centre + Vec3::Y * (blueprint.resting_height() - middle.y);
    car.chassis.centre_of_mass = to_millimetres(file_from_ours * centre);
    car.chassis.half_extents = to_millimetres(file_from_ours.abs() * (high - low) / 2.0);
    if !car.chassis.hull.is_empty() {
        car.chassis.hull = fit.hull.iter().map(|&point| to_millimetres(file_from_ours * (point - middle))).collect();
    }
    car.model = Model { offset: to_millimetres(fit.model.offset - middle), ..fit.model.clone() };
    Ok(to_value(&car))
}

pub(super) fn in_looks_of(mut car: Car, blueprint: &Blueprint, fit: &Fit) -> Value {
    let (model, fitted) = fit.placed_on(blueprint);
    for (wheel, fitted) in car.wheels.iter_mut().zip(fitted) {
        wheel.node = fitted.map(|fitted| fitted.node).unwrap_or_default();
    }
    to_value(&Car { model, ..car })
}
