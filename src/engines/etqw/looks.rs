//! What is only drawn: rotor blades, and without a mesh, bodywork, pads, engines and fans.

use glam::{Vec3, vec3};

use super::{keys::Controller, lexer, values::Block};
use crate::{
    document::game::Estimates,
    geometry::scene,
    model::{
        Component, Curve, Finish, Part, Shape, Vehicle,
        component::{Blades, Fan, HoverPad, TiltingEngine},
    },
};

pub(super) fn fit(vehicle: &mut Vehicle, root: Block, estimates: &Estimates) {
    let solids = vehicle.body.parts.iter().filter(|part| part.collides);
    let corners = solids.flat_map(|part| [-0.5, 0.5].map(|half| part.position + part.shape.size() * half));
    let (low, high) = scene::bounds(corners).unwrap_or((Vec3::NEG_ONE, Vec3::ONE));
    let length = high.z - low.z;
    let plain = vehicle.model.file.is_empty();
    for kind in ["rotor", "hover", "vtol", "antigrav"].into_iter().filter(|&kind| plain || kind == "rotor") {
        for (index, block) in root.all(kind).enumerate() {
            let position = estimates.point(block.text("joint")).unwrap_or_default();
            vehicle.components.extend(moving(
                kind,
                block,
                format!("{} (drawn)", block.label(kind, index)),
                position,
                length,
            ));
        }
    }
    if plain {
        bodywork(&mut vehicle.body.parts, root.controller(), low, high - low);
    }
}

fn moving(kind: &str, block: Block, name: String, position: Vec3, length: f32) -> Option<Component> {
    let mirror = false;
    let radius = 0.07 * length;
    let bounds = |key| {
        let mut numbers =
            block.text(key).split_whitespace().map(|word| lexer::number(word).0.clamp(-180.0, 180.0) as f32);
        let a = numbers.next().unwrap_or(0.0);
        let b = numbers.next().unwrap_or(0.0);
        (a.min(b), a.max(b))
    };
    Some(match kind {
        "rotor" if block.number("num_blades") < 1.0 => return None,
        "rotor" => {
            let axis = if block.is_tail() && !block.flag("blade1_yaw") { Vec3::X } else { Vec3::Y };
            let radius = if block.is_tail() { radius } else { 0.3 * length };
            Component::Blades(Blades { name, position, mirror, axis, radius, ..Blades::default() })
        }
        "hover" => Component::HoverPad(HoverPad {
            name,
            position,
            mirror,
            radius,
            direction: block.direction("direction").normalize_or(Vec3::NEG_Y),
            distance: block.si("distance").clamp(0.01, 200.0),
            min_angle_deg: block.vector("min_angles").x.min(0.0),
            max_angle_deg: block.vector("max_angles").x.max(0.0),
            ..HoverPad::default()
        }),
        "vtol" => {
            let (min_pitch_deg, max_pitch_deg) = bounds("shoulderBounds");
            let (min_roll_deg, max_roll_deg) = bounds("elbowBounds");
            // Their signs only make up for how each joint is turned in the model.
            let [pitch_scale, roll_scale] =
                ["shoulderAngleScale", "elbowAngleScale"].map(|key| block.number(key).abs());
            let length = 3.0 * radius;
            let radius = 0.8 * radius;
            let engine = TiltingEngine { name, position, mirror, length, ..TiltingEngine::default() };
            Component::TiltingEngine(TiltingEngine {
                radius,
                pitch_scale,
                roll_scale,
                min_pitch_deg,
                max_pitch_deg,
                min_roll_deg,
                max_roll_deg,
                ..engine
            })
        }
        _ => Component::Fan(Fan { name, position, mirror, radius: 2.0 * radius, ..Fan::default() }),
    })
}

/// Massless shapes that make the collision boxes look like a vehicle of their kind.
fn bodywork(parts: &mut Vec<Part>, controller: Controller, low: Vec3, whole: Vec3) {
    let show = |name: &str, position, shape, finish| Part {
        name: name.to_owned(),
        position,
        shape,
        finish,
        collides: false,
        ..Part::default()
    };
    // Its centre is up and along the whole as shares of that.
    let at = |up: f32, along: f32| low + whole * vec3(0.5, up, along);
    let size = |width: f32, height: f32, length: f32| whole * vec3(width, height, length);
    let tapered = |size| Shape::Frustum { size, top_width: 0.8, top_length: 0.75, top_shift: -0.04 * size.z };
    let barrel = |up: f32| Part {
        rotation_deg: Vec3::X * 90.0,
        ..show(
            "gun",
            at(up, 0.85),
            Shape::Cylinder { radius: 0.012 * whole.z, length: 0.55 * whole.z, sides: 0 },
            Finish::Trim,
        )
    };
    let added = match controller {
        Controller::Wheels | Controller::Amphibian => {
            let profile = Curve::new([(0.0, 0.9), (0.05, 1.0), (0.7, 1.0), (0.96, 0.85), (1.0, 0.6)]);
            let cabin = Shape::Cabin { size: size(0.9, 0.42, 0.58), front_slope: 0.2, rear_slope: 0.06 };
            let shell =
                show("bodywork", at(0.29, 0.5), Shape::Shell { size: size(1.0, 0.58, 1.0), profile }, Finish::Paint);
            // One that is this narrow is ridden, and has no room for a cabin.
            [shell]
                .into_iter()
                .chain((whole.x > 1.8).then(|| show("cabin", at(0.79, 0.4), cabin, Finish::Paint)))
                .collect()
        }
        Controller::Tracks | Controller::Hover => vec![
            show("bodywork", at(0.25, 0.5), tapered(size(1.0, 0.5, 1.0)), Finish::Paint),
            show("turret", at(0.72, 0.44), tapered(size(0.6, 0.44, 0.45)), Finish::Paint),
            barrel(0.74),
        ],
        Controller::Aircraft => {
            let rounded = |part: &Part| {
                show("fairing", part.position, Shape::Ellipsoid { size: 1.1 * part.shape.size() }, Finish::Paint)
            };
            let canopy =
                show("canopy", at(0.66, 0.78), Shape::Ellipsoid { size: size(0.22, 0.5, 0.26) }, Finish::Glass);
            parts.iter().filter(|part| part.collides).take(16).map(rounded).chain([canopy]).collect()
        }
        Controller::Boat | Controller::None => {
            parts.iter_mut().filter(|part| part.collides).for_each(|part| part.finish = Finish::Paint);
            Vec::new()
        }
    };
    parts.extend(added);
}
