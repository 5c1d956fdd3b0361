//! A vehicle of another size and mass that drives as the original does.
//!
//! Each number is scaled by its unit, so that it keeps its accelerations, its speeds and its sag for its size.

use glam::{Vec3, vec3};
use serde::Deserialize;

use super::{first_tune::neat, shapes};
use crate::{
    document::fit::Fit,
    geometry::scene::bounds,
    model::{
        Blueprint, CentreOfMass, Drivetrain, Path, Problem, Step, Vehicle,
        schema::{Role, Slot, to_value},
        vehicle::SCHEMA,
    },
};

/// The new over the old.
#[derive(Clone, Copy)]
struct Ratios {
    mass: f32,
    length: f32,
    radius: f32,
}

impl Ratios {
    fn of(self, unit: &str, path: &Path) -> f32 {
        let Self { mass, length, radius } = self;
        match unit {
            // A drag area goes with the mass, which keeps the top speed.
            "kg" | "N" | "kW" | "hp" | "m²" | "m³" => mass,
            "m" => length,
            "N·m" => mass * radius,
            "kg·m²" => mass * radius * radius,
            "N·m/rad" => mass * length,
            "N/m" => mass / length,
            "N·s/m" => mass / length.sqrt(),
            "°/m" => 1.0 / length,
            "°/(N·m)" => 1.0 / (mass * length),
            "Hz" if path.steps().last() == Some(&Step::Key("frequency".to_owned())) => 1.0 / length.sqrt(),
            _ => 1.0,
        }
    }
}

/// A model gives the size, or else `length_m` does.
pub(super) fn scaled(
    original: &Blueprint,
    fit: Option<&Fit>,
    length_m: Option<f32>,
    mass_kg: Option<f32>,
) -> Result<Vehicle, Vec<Problem>> {
    let long = |(low, high): (Vec3, Vec3)| high.z - low.z;
    let length = fit.map(|fit| long(fit.bounds())).or(length_m).map_or(1.0, |new| new / long(original.bounds()));
    let radii = fit.and_then(|fit| Some(fit.axles.last()?[0].radius / original.wheels.last()?.radius));
    let ratios = Ratios {
        mass: mass_kg.map_or(1.0, |new| new / original.mass().total),
        length,
        radius: radii.unwrap_or(length),
    };
    let is_geared = matches!(original.vehicle().drivetrain, Drivetrain::Geared { .. });
    let before = to_value(original.vehicle());
    let mut after = before.clone();
    Slot::root(&SCHEMA).walk(&before, &Path::ROOT, &mut |path, slot, value| {
        let factor = match path.steps() {
            [Step::Key(group), ..] if group == "trailers" => 1.0,
            [Step::Key(group), Step::Key(key), ..] if group == "model" && key == "scale" => length,
            // The engine is left its speeds, and the final drive suits it to the wheels.
            [Step::Key(group), .., Step::Key(key)] if group == "drivetrain" && key == "final_drive" => ratios.radius,
            [Step::Key(group), ..] if group == "drivetrain" && is_geared => {
                Ratios { radius: 1.0, ..ratios }.of(slot.meta.scale.unit, path)
            }
            _ => ratios.of(slot.meta.scale.unit, path),
        };
        let number = value.as_f64().filter(|_| value.is_f64() && factor != 1.0 && slot.meta.role != Role::Measured);
        if let Some((number, place)) = number.zip(path.get_mut(&mut after)) {
            *place = format!("{:.4e}", number * f64::from(factor)).parse().unwrap_or(number).into();
        }
    });
    Slot::root(&SCHEMA).clamp(&mut after);
    let mut vehicle = Vehicle::deserialize(after).map_err(|cause| vec![Problem::error(cause.to_string())])?;
    vehicle.description.clear();
    vehicle.model.file = original.model_file.as_ref().map(|file| file.display().to_string()).unwrap_or_default();
    let Some(fit) = fit else { return Ok(vehicle) };
    let resized = Blueprint::new(vehicle)?;
    let mut vehicle = shapes::dressed(&resized, fit);
    if let Some(position) = balance(&resized, fit) {
        vehicle.body.centre_of_mass = CentreOfMass::Given { position };
    }
    Ok(vehicle)
}

/// The centre of mass that shares the weight among the model's wheels as before, and is no quicker to tip.
fn balance(blueprint: &Blueprint, fit: &Fit) -> Option<Vec3> {
    let (old_low, old_high) = bounds(blueprint.wheels.iter().map(|wheel| wheel.hub))?;
    let (new_low, new_high) = bounds(fit.axles.iter().flatten().map(|wheel| wheel.centre))?;
    let centre = blueprint.mass().centre;
    let growth = (new_high - new_low) / (old_high - old_low);
    let narrowing = if growth.x > 0.1 { growth.x.min(1.0) } else { 1.0 };
    let position =
        vec3(0.0, (centre.y + blueprint.resting_height()) * narrowing, new_low.z + (centre.z - old_low.z) * growth.z);
    position.is_finite().then(|| position.map(neat))
}
