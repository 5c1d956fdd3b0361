//! A vehicle of another size and mass that drives as the original does.
//!
//! Each number is scaled by its unit, so that it keeps its accelerations, its speeds and its sag for its size.

use glam::Vec3;

use super::{
    shapes,
    tidying::{neat, within_limits},
};
use crate::{
    document::fit::Fit,
    model::{
        Blueprint, CentreOfMass, Drivetrain, Path, Problem, Shape, Step, Vehicle,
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
            "Hz" if path.steps().last() == Some(&Step::key("frequency")) => 1.0 / length.sqrt(),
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
    let mut vehicle = within_limits(after)?;
    vehicle.description.clear();
    vehicle.model.file = original.model_file.as_ref().map(|file| file.display().to_string()).unwrap_or_default();
    let Some(fit) = fit else { return Ok(vehicle) };
    if !original.wheels.is_empty() && fit.is_single_track() != original.can.leans {
        let kind = if original.can.leans {
            "four or three wheels, and this is a bike"
        } else {
            "its wheels in line, and this is no bike"
        };
        return Err(vec![Problem::error(format!("the model has {kind}. Start from another vehicle, or from none"))]);
    }
    let resized = Blueprint::new(vehicle)?;
    let mut vehicle = shapes::dressed(&resized, fit);
    if let Some(position) = shapes::balance(&resized, fit) {
        vehicle.body.centre_of_mass = CentreOfMass::Given { position };
    }
    // The other parts were the original's looks. They keep their names, which seats and damage may use.
    let centre = fit.bounds().0.midpoint(fit.bounds().1).map(neat);
    for part in &mut vehicle.body.parts {
        part.mass = if part.collides { resized.mass().total } else { 0.0 };
        if !part.collides {
            part.shape = Shape::Point {};
            part.position = centre;
        }
    }
    if resized
        .vehicle()
        .axles
        .iter()
        .any(|old| vehicle.axles.iter().all(|axle| axle.name != old.name || axle.mirror != old.mirror))
    {
        vehicle.damage = Default::default();
    }
    Ok(vehicle)
}
