//! Parts, ballast and hurt zones as one rigid body.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, vec3};

use super::{estimate::BODY, keys::Controller, settings::TICK, values::Block};
use crate::{
    document::game::Estimates,
    geometry::md5::INCH,
    model::{Body, Finish, InWater, Inertia, Mass, Part, Shape, units::WATER_DENSITY},
};

/// The game turns a body as if its inertia were this many times what it is.
const INERTIA_SCALE: f32 = 6.0;
/// What a vehicle with no mass of its own is given so that it can stand on the ground, in kg.
const STAND_IN_MASS: f32 = 1000.0;
/// The game's shapes have at most 32 edges, and a prism has three for each side.
const MAX_SIDES: f32 = 10.0;
const THINNEST: f32 = 0.01;

/// Nothing in it is drawn. That is left to the mesh, or to [`super::looks`].
pub(super) fn body(root: Block, estimates: &Estimates) -> Body {
    let entity = root.entity();
    let mut parts = Vec::new();
    let weight = root.mass();
    for (kind, index, block) in ["part", "mass", "hurtZone"]
        .into_iter()
        .flat_map(|kind| root.all(kind).enumerate().map(move |(index, block)| (kind, index, block)))
    {
        let (position, shape) = match kind {
            "mass" => (block.place("origin"), Shape::Box { size: Vec3::splat(8.0 * INCH) }),
            _ => solid(root, block, estimates),
        };
        parts.push(Part {
            name: block.label(kind, index),
            mass: if kind == "hurtZone" { 1.0 } else { block.number("mass") },
            collides: kind == "part" && !block.flag("noCollision"),
            friction: (kind == "part").then(|| block.friction()),
            in_water: in_water(block, &shape, weight, entity.si("gravity")),
            finish: Finish::Hidden,
            position,
            shape,
            ..Part::default()
        });
    }
    if let Some(hull) = estimates.hull(BODY).filter(|_| !root.has("part")) {
        let mass = if root.is_massless() { STAND_IN_MASS } else { 0.0 };
        let shape = Shape::Box { size: hull.size };
        parts.push(Part {
            name: BODY.to_owned(),
            mass,
            position: hull.position,
            shape,
            finish: Finish::Hidden,
            ..Part::default()
        });
    }
    let body = Body {
        colour: vec3(0.38, 0.41, 0.27),
        linear_damping: entity.number("linear_friction"),
        angular_damping: entity.number("angular_friction"),
        parts,
        ..Body::default()
    };
    let own = Mass::without(&body, |_, _| false).inertia;
    let given = entity.direction("do_not_modify_itd") * INCH * INCH;
    let moments = if given.min_element() > 0.0 { given } else { vec3(own.x_axis.x, own.y_axis.y, own.z_axis.z) };
    let [pitch, yaw, roll] = (moments * INERTIA_SCALE).to_array();
    Body { inertia: Inertia::Given { roll, pitch, yaw }, ..body }
}

/// A part's centre and shape.
fn solid(root: Block, part: Block, estimates: &Estimates) -> (Vec3, Shape) {
    if let Some(hull) = estimates.hull(part.text("cm_model")) {
        // The estimate is in the model's axes, so the part's offset is already in it.
        let is_boat = root.controller() == Controller::Boat
            && root.all("part").filter(|part| !part.text("cm_model").is_empty()).count() == 1;
        let shape = if is_boat {
            Shape::Hull { size: hull.size, deadrise: 0.15, bow: 0.4 }
        } else {
            Shape::Box { size: hull.size }
        };
        return (hull.position, shape);
    }
    let (low, high) = part.corners();
    let size = (high - low).clamp(Vec3::splat(THINNEST), Vec3::splat(200.0));
    let shape = match part.text("type").to_ascii_lowercase().as_str() {
        "frustum" => {
            let top = |base: f32| (1.0 + 2.0 * part.si("topOffset") / base).clamp(0.0, 100.0);
            Shape::Frustum { size, top_width: top(size.x), top_length: top(size.z), top_shift: 0.0 }
        }
        "cylinder" => prism(part, size),
        _ => Shape::Box { size },
    };
    (low.midpoint(high), shape)
}

fn prism(part: Block, size: Vec3) -> Shape {
    let sides = part.number("sides").clamp(3.0, MAX_SIDES) as u32;
    let corner = |side: u32, end: f32| {
        let round = Vec2::from_angle(part.number("angleOffset").to_radians() + TAU * side as f32 / sides as f32);
        let unit = match part.number("option") as i32 {
            1 => vec3(end, round.x, round.y),
            2 => vec3(round.x, round.y, end),
            _ => vec3(round.y, end, round.x),
        };
        unit * size / 2.0
    };
    Shape::Convex {
        scale: Vec3::ONE,
        points: (0..sides).flat_map(|side| [corner(side, -1.0), corner(side, 1.0)]).collect(),
    }
}

/// The game's water lifts and damps, and has no drag of its own on the hull's faces.
fn in_water(block: Block, shape: &Shape, mass: f32, gravity: f32) -> InWater {
    // An impulse of `buoyancy` for each cubic inch in each tick is Archimedes in a fluid of this density.
    let density = (block.number("buoyancy") / (TICK * gravity * INCH * INCH)).clamp(0.0, 100.0 * WATER_DENSITY);
    // Its damping grows with the share that is under. As a ratio, that is taken for a box that carries the whole weight.
    let size = shape.size();
    let under = (mass / (density * size.element_product()).max(1e-6)).min(1.0);
    let damping = block.number("waterDrag") * under / TICK;
    let frequency = (gravity / (under * size.y).max(1e-6)).sqrt();
    let damping_ratio = (damping / (2.0 * frequency)).clamp(0.0, 10.0);
    InWater { buoyancy: density / WATER_DENSITY, drag: 0.0, planing: 0.0, skin_friction: 0.0, damping_ratio }
}
