//! Signs that a model was misread: its scale, or which of its pieces are wheels.

use crate::model::{Blueprint, Path, Problem};

/// Mass over the volume of the box around a vehicle, in kg/m³. A tank's is near 1,000 and an empty lorry's near 60.
const DENSITY: (f32, f32) = (15.0, 1200.0);

pub(crate) fn doubts(blueprint: &Blueprint) -> Vec<Problem> {
    let (low, high) = blueprint.bounds();
    let size = high - low;
    let mass = blueprint.mass().total;
    let density = mass / size.element_product();
    let mut all = Vec::new();
    if !(DENSITY.0..=DENSITY.1).contains(&density) {
        let fault = if density > DENSITY.1 { "heavy" } else { "light" };
        let words = format!(
            "it is {:.2} m long and weighs {mass:.0} kg, which is very {fault} for its size. Check its length and its mass",
            size.z
        );
        all.push(Problem::warning(words).at(Path::of("model.scale")));
    }
    let has_partner = |hub: glam::Vec3, radius: f32| {
        blueprint.wheels.iter().any(|other| other.hub.distance(hub.with_x(-hub.x)) < radius)
    };
    if let Some(wheel) = blueprint.wheels.iter().find(|wheel| !has_partner(wheel.hub, wheel.radius)) {
        let words =
            format!("the wheel `{}` has none opposite it. A wheel of the model may have been missed", wheel.name);
        all.push(Problem::warning(words).at(Path::of("model.file")));
    }
    if let Some(wheel) = blueprint.wheels.iter().find(|wheel| wheel.width > 3.0 * wheel.radius) {
        let words =
            format!("the wheel `{}` is {:.2} m wide. It may be a whole axle, or no wheel", wheel.name, wheel.width);
        all.push(Problem::warning(words).at(Path::of("model.file")));
    }
    all
}
