//! What the inspector says beside the keys, and what the viewport can move.

use glam::{Mat3, Vec3};

use super::{
    components,
    keys::{self, Controller},
    tree::{GEARS, block_of},
    values::Block,
};
use crate::{
    document::{Handle, Remark, derived, game::Estimates},
    geometry::md5::INCH,
    model::{Blueprint, Path, Step, units::STANDARD_GRAVITY},
};

const UNKNOWN: &str = "Skidpad does not know this key, and keeps it as it is.";
const OTHER_CONTROLLER: &str = "This vehicle's controller does not use it.";

pub(super) fn remarks(root: Block, blueprint: &Blueprint) -> Vec<(Path, Remark)> {
    let mut all = Vec::new();
    for (name, value) in
        root.0.as_object().into_iter().flatten().filter(|(name, _)| !["estimates", "table"].contains(&name.as_str()))
    {
        mark(root, name, Block(value), &Path::of(name), &mut all);
    }
    let mounts = root.mounts();
    let real = mounts.iter().filter(|mount| !mount.block.flag("noPhysics")).zip(&blueprint.wheels).enumerate();
    let real: Vec<_> = real.map(|(index, (mount, plan))| (index, &mount.path, plan)).collect();
    for wheels in real.chunk_by(|a, b| a.1 == b.1) {
        let (_, path, plan) = wheels[0];
        all.push((path.clone(), Remark::Wheels(wheels.iter().map(|wheel| wheel.0).collect())));
        all.push((path.key("suspensionKCompress"), derived::spring(plan)));
        all.push((path.key("suspensionRange"), derived::travel(plan)));
    }
    for (kind, _) in keys::COMPONENTS {
        for (index, block) in root.all(kind).enumerate() {
            let path = Path::of(kind).index(index);
            let name = block.label(kind, index);
            let plan = blueprint.component_plans.iter().position(|plan| plan.name == name);
            all.extend(plan.map(|plan| (path.clone(), Remark::Components(vec![plan]))));
            all.extend(matches!(kind, "part" | "mass").then(|| (path.key("mass"), derived::weight(blueprint))));
        }
    }
    let gears =
        |table: Block| GEARS.iter().any(|key| root.entity().text(key).eq_ignore_ascii_case(table.text("declaration")));
    for (index, table) in root.all("table").enumerate() {
        let path = Path::of("table").index(index);
        all.push(match gears(table) && root.controller().has_gears() {
            true => (path, Remark::Engine),
            false => (path.key("values"), Remark::NoEffect("It is not one of this vehicle's tables of gears.")),
        });
    }
    let gravity = blueprint.vehicle().gravity;
    all.push((
        Path::of("entityDef.gravity"),
        Remark::Derived(format!("{gravity:.2} m/s², {:.2} g", gravity / STANDARD_GRAVITY)),
    ));
    all.push((Path::of("entityDef.do_not_modify_itd"), derived::inertia(blueprint)));
    all
}

/// Marks each key at or below this block that changes nothing.
fn mark(root: Block, kind: &str, block: Block, path: &Path, all: &mut Vec<(Path, Remark)>) {
    for (index, item) in block.0.as_array().into_iter().flatten().enumerate() {
        mark(root, kind, Block(item), &path.index(index), all);
    }
    let known = keys::of(block_of(kind));
    for (name, value) in block.0.as_object().into_iter().flatten().filter(|(name, _)| *name != "declaration") {
        let path = path.then(Step::key(name));
        if value.is_object() || value[0].is_object() {
            mark(root, name, Block(value), &path, all);
        } else {
            let idle = keys::position(known, name).map_or(Some(UNKNOWN), |key| known[key].idle);
            all.extend(idle.or_else(|| idle_here(root, kind, block, name)).map(|why| (path, Remark::NoEffect(why))));
        }
    }
}

/// Why a key that can do something does nothing as this vehicle is set up.
fn idle_here(root: Block, kind: &str, block: Block, key: &str) -> Option<&'static str> {
    let controller = root.controller();
    let is = |names: &[&str]| names.contains(&key);
    let shape = |name: &str| block.text("type").eq_ignore_ascii_case(name);
    let (idle, why) = match kind {
        _ if key == "name" => return None,
        "part" if !block.text("cm_model").is_empty() => (
            is(&["mins", "maxs", "offset", "type", "topOffset", "sides", "angleOffset", "option"]),
            "Its shape is an estimated hull, which is moved and sized among the estimates.",
        ),
        "part" => (
            key == "topOffset" && !shape("frustum") || is(&["sides", "angleOffset", "option"]) && !shape("cylinder"),
            "It is for another type of shape.",
        ),
        "wheel" if block.flag("noPhysics") => (
            !is(&[
                "joint",
                "noPhysics",
                "radius",
                "noRotation",
                "turn",
                "inverseturn",
                "steerScale",
                "base_org_offset",
            ]),
            "This wheel is only drawn.",
        ),
        "wheel" | "track" if is(&["slowOnLeft", "slowOnRight", "steerScale"]) => {
            (!block.flag("turn") && !block.flag("inverseturn"), "It acts only on a wheel that steers.")
        }
        "wheel" | "track" if key == "inverseturn" => (block.flag("turn"), "turn takes its place."),
        "wheel" | "track" => {
            (key.starts_with("traction_") && !keys::TRACTION.contains(&key), "Skidpad has no such surface.")
        }
        "airBrake" | "rotor" if controller != Controller::Aircraft => (true, OTHER_CONTROLLER),
        "rotor" if block.is_tail() => (
            key.starts_with("cyclic") || key.ends_with("Deflect") || key == "force_side_scale",
            "Only a main rotor uses it.",
        ),
        "rotor" => {
            (is(&["lift", "z_offset"]), "A main rotor with any lift but 0 carries the weight, at the centre of mass.")
        }
        "suspension" => (
            block.flag("aggressiveDampening") && is(&["suspensionVelocityScale", "suspensionDamping"]),
            "aggressiveDampening takes its place.",
        ),
        "thruster" => (
            components::thruster_side(root, block).is_none()
                || !matches!(controller, Controller::Aircraft | Controller::Boat | Controller::Amphibian),
            OTHER_CONTROLLER,
        ),
        "pseudoHover" => (controller != Controller::Hover, OTHER_CONTROLLER),
        "airBrake" => (!components::is_air_brake(block), "Controllers work only the one named air_brake."),
        "simplePart" | "scriptedPart" => {
            (block.number("health") <= 0.0 && key != "health", "Skidpad takes off only the pieces that have health.")
        }
        "hover" | "vtol" | "antigrav" => (true, "It is only for show."),
        "entityDef" if key.starts_with("collective_") => (controller != Controller::Aircraft, OTHER_CONTROLLER),
        "entityDef" if key == "thrust_scale" => (controller != Controller::Boat, OTHER_CONTROLLER),
        "entityDef" if is(&["simplesteer_centering_speed_max", "simplesteer_centering_ramp_threshold"]) => {
            (!matches!(controller, Controller::Wheels | Controller::Amphibian), OTHER_CONTROLLER)
        }
        "entityDef" if key == "overdrive_factor" => {
            (!controller.has_gears() && controller != Controller::Aircraft, OTHER_CONTROLLER)
        }
        "entityDef" => (
            !controller.has_gears()
                && (key.contains("steer") || key.starts_with("table_") || key == "power_curve_scale"),
            OTHER_CONTROLLER,
        ),
        _ => return None,
    };
    idle.then_some(why)
}

pub(super) fn handles(root: Block, estimates: &Estimates) -> Vec<Handle> {
    let file_from_body = Mat3::from_cols(Vec3::Y, Vec3::Z, Vec3::X) / INCH;
    let mut all = Vec::new();
    for kind in ["part", "hurtZone", "mass", "thruster", "dragPlane", "rudder"] {
        for (index, block) in root.all(kind).enumerate().filter(|(_, block)| block.text("cm_model").is_empty()) {
            let (low, high) = block.corners();
            let boxed = matches!(kind, "part" | "hurtZone");
            let (key, centre, half) = match boxed {
                true => ("offset", low.midpoint(high), (high - low) / 2.0),
                false => ("origin", block.place("origin"), Vec3::splat(0.15)),
            };
            let handle = Handle::new(Path::of(kind).index(index), centre, half, false);
            all.push(Handle { position: Some((Path::of(key), file_from_body)), pickable: kind == "part", ..handle });
        }
    }
    for mount in root.mounts().into_iter().filter(|mount| mount.shares_joint && mount.in_track.is_none()) {
        let centre = estimates.point(&mount.joint).unwrap_or_default() + mount.block.place("base_org_offset");
        let handle = Handle::new(mount.path, centre, Vec3::splat(0.25), false);
        all.push(Handle { position: Some((Path::of("base_org_offset"), file_from_body)), ..handle });
    }
    all
}
