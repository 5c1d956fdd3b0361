//! Components, damage zones and wetted parts with their mirrored twins spelt out, as the simulation meets them.

use std::sync::Arc;

use glam::Vec3;

use super::{
    InWater, Path, Problem, Shape, Vehicle,
    body::{on_side, sides},
    script,
};

/// A component, or its twin.
#[derive(Debug, Clone)]
pub(crate) struct ComponentPlan {
    pub name: String,
    pub component: usize,
    /// What x is multiplied by.
    pub side: f32,
    pub position: Vec3,
}

/// A damage zone, or its twin.
#[derive(Debug, Clone)]
pub(crate) struct ZonePlan {
    pub name: String,
    pub zone: usize,
    pub centre: Vec3,
    pub half: Vec3,
    /// For one of a pair, the sign of x on its side.
    pub side: Option<f32>,
    pub script: Option<Arc<rhai::AST>>,
}

/// A part, or its twin, as the water meets it.
#[derive(Debug, Clone)]
pub(crate) struct Wetted {
    /// The part's index, and which of its twins this is.
    pub piece: (usize, usize),
    pub settings: InWater,
    /// In the body's axes, facing outward.
    pub faces: Vec<[Vec3; 3]>,
    /// In m³.
    pub volume: f32,
}

/// "front" as "front left" or "front right", for one of a pair that lies at this x.
pub(super) fn sided(name: &str, mirror: bool, x: f32) -> String {
    match (mirror, x.is_sign_negative()) {
        (false, _) => name.to_owned(),
        (true, false) => format!("{name} left"),
        (true, true) => format!("{name} right"),
    }
}

pub(super) fn component_plans(vehicle: &Vehicle) -> Vec<ComponentPlan> {
    let each = vehicle.components.iter().enumerate().flat_map(|(component, definition)| {
        let (position, mirror) = definition.place().unwrap_or_default();
        sides(mirror).map(move |side| {
            let position = on_side(position, side);
            ComponentPlan { name: sided(definition.name(), mirror, position.x), component, side, position }
        })
    });
    each.collect()
}

/// `(low, high)` are the corners of the whole vehicle.
pub(super) fn zones(vehicle: &Vehicle, (low, high): (Vec3, Vec3)) -> Result<Vec<ZonePlan>, Problem> {
    let mut plans = Vec::new();
    for (index, zone) in vehicle.damage.zones.iter().enumerate() {
        let at_script = |fault| Problem::error(fault).at(Path::of("damage.zones").index(index).key("script"));
        let source = Some(&zone.script).filter(|source| !source.trim().is_empty());
        let script = source.map(|source| script::compile(source)).transpose().map_err(at_script)?.map(Arc::new);
        let mirror = zone.mirror && !zone.whole_vehicle;
        let (centre, size) =
            if zone.whole_vehicle { (low.midpoint(high), high - low) } else { (zone.position, zone.size) };
        plans.extend(sides(mirror).map(|side| on_side(centre, side)).map(|centre| ZonePlan {
            name: sided(&zone.name, mirror, centre.x),
            zone: index,
            centre,
            half: size / 2.0,
            side: mirror.then_some(centre.x.signum()),
            script: script.clone(),
        }));
    }
    Ok(plans)
}

/// The parts that the water acts on: those that collide, and any that float.
pub(super) fn wetted(vehicle: &Vehicle) -> Vec<Wetted> {
    let parts = vehicle.body.parts.iter().enumerate();
    let parts =
        parts.filter(|(_, part)| (part.collides || part.in_water.buoyancy > 0.0) && part.shape != Shape::Point {});
    let each = parts.flat_map(|(index, part)| {
        let faces = part.shape.faces();
        let volume = faces.iter().map(|[a, b, c]| a.dot(b.cross(*c)) / 6.0).sum();
        part.placements().enumerate().map(move |(twin, (position, rotation))| Wetted {
            piece: (index, twin),
            settings: part.in_water.clone(),
            faces: faces.iter().map(|face| face.map(|corner| position + rotation * corner)).collect(),
            volume,
        })
    });
    each.collect()
}

/// For each item of a new list, which of the old it is: the one in its place if there are as many, or else its namesake.
pub(crate) fn counterparts<T>(old: &[T], new: &[T], name: fn(&T) -> &String) -> impl Iterator<Item = Option<usize>> {
    new.iter().enumerate().map(move |(index, item)| match old.len() == new.len() {
        true => Some(index),
        false => old.iter().position(|other| name(other) == name(item)),
    })
}
