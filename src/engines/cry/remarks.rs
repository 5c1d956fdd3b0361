//! What the inspector and the viewport show beside the file's own properties.

use glam::Vec3;
use serde_json::Value;

use super::{
    cursor::{Cursor, FILE_FROM_BODY, Log, address, paths},
    keys,
    outline::{Outline, own_box},
    translate,
    tree::{DANGLING, MODIFICATIONS},
};
use crate::{
    document::{Handle, Reading, Remark, derived, game::Estimates},
    model::{Blueprint, Path, Step, schema::Slot},
};

pub(super) fn remarks(reading: &Reading, blueprint: &Blueprint) -> Vec<(Path, Remark)> {
    let values = &reading.values;
    let log = Log::default();
    let outline = Outline::of(Cursor::new(values, &log));
    translate(&outline, &Estimates::of(reading));
    let found = figures(&outline, blueprint);
    let paths = paths(values, found.iter().map(|(about, _)| address(about.value)));
    let placed = found.into_iter().filter(|(about, _)| about.exists());
    let mut all: Vec<_> =
        placed.filter_map(|(about, remark)| Some((paths.get(&address(about.value))?.clone(), remark))).collect();
    mark_unread(Slot::root(&reading.schema), values, &Path::ROOT, &log, &mut all);
    all
}

fn figures<'a>(outline: &Outline<'a>, blueprint: &Blueprint) -> Vec<(Cursor<'a>, Remark)> {
    let mut all = Vec::new();
    for (index, (wheel, plan)) in outline.wheels.iter().zip(&blueprint.wheels).enumerate() {
        all.push((outline.parts[wheel.part].at, Remark::Wheels(vec![index])));
        if plan.rates.travel > 0.0 {
            all.push((wheel.at.get("stiffness"), derived::spring(plan)));
            all.push((wheel.at.get("damping"), derived::damper(plan)));
            all.push((wheel.at.get("lenMax"), derived::travel(plan)));
        }
    }
    for part in outline.parts.iter().filter(|part| part.is("MassBox")) {
        all.push((part.at.get("mass"), derived::weight(blueprint)));
        all.push((part.at.get("MassBox").get("size"), derived::inertia(blueprint)));
    }
    let movement = &outline.movement;
    if let Some(wheeled) = movement.wheeled.filter(|_| !movement.arcade).map(|movement| movement.get("Wheeled")) {
        all.extend([(wheeled, Remark::Engine), (wheeled.get("enginePower"), derived::power(blueprint))]);
        let gears = wheeled.values("gearRatios").map(|gear| (gear, gear.value.as_f64().unwrap_or(0.0) as f32));
        all.extend(gears.filter_map(|(gear, ratio)| Some((gear, derived::gear(blueprint, ratio)?))));
    }
    let laws =
        blueprint.component_plans.iter().enumerate().filter(|(_, plan)| blueprint.component(plan).game_law().is_some());
    let crafts = [movement.boat, movement.hover, movement.flight].into_iter().flatten();
    all.extend(crafts.zip(laws).map(|(at, (index, _))| (at, Remark::Components(vec![index]))));
    all
}

/// Marks the largest groups of which nothing was read. Gives whether anything here was.
fn mark_unread(slot: Slot, value: &Value, path: &Path, log: &Log, all: &mut Vec<(Path, Remark)>) -> bool {
    let is = |name: &str| matches!(path.steps().last(), Some(Step::Key(key)) if key.eq_ignore_ascii_case(name));
    if is(MODIFICATIONS) {
        slot.walk(value, path, &mut |path, slot, _| {
            all.extend((slot.help == DANGLING).then(|| (path.clone(), Remark::NoEffect("no element has this id"))));
        });
        return true;
    } else if log.was_read(value) || is("estimates") {
        return true;
    } else if is("id") {
        return false;
    }
    let before = all.len();
    let mut any = false;
    for (step, slot, value) in slot.children(value) {
        any |= mark_unread(slot, value, &path.then(step), log, all);
    }
    if !any {
        let why = if let Some(Step::Key(key)) = path.steps().last()
            && let Some(why) = keys::why_idle(key, slot.help)
        {
            why
        } else if slot.help.is_empty() {
            "Skidpad keeps this, and does not know it"
        } else {
            "it is kept, and not simulated for this vehicle"
        };
        all.truncate(before);
        all.push((path.clone(), Remark::NoEffect(why)));
    }
    any
}

/// For MassBoxes, and for components that are given by position and size.
pub(super) fn handles(reading: &Reading) -> Vec<Handle> {
    let log = Log::default();
    let outline = Outline::of(Cursor::new(&reading.values, &log));
    let masses = outline.parts.iter().filter(|part| part.is("MassBox")).map(|part| {
        let settings = part.at.get("MassBox");
        let centre = part.at.point("position") + Vec3::Y * settings.number("drivingOffset");
        (part.at, settings.get("size"), centre, settings.extents("size").abs())
    });
    let zones = outline.root.items("Components").filter(|at| at.extents("size") != Vec3::ZERO);
    let zones = zones.filter_map(|at| own_box(at).map(|(centre, size)| (at, at.get("size"), centre, size / 2.0)));
    let boxes: Vec<_> = masses.chain(zones).collect();
    let wanted = boxes.iter().flat_map(|(at, size, ..)| [*at, at.get("position"), *size]);
    let paths = paths(&reading.values, wanted.map(|at| address(at.value)));
    let handle = |(at, size, centre, half): (Cursor, Cursor, Vec3, Vec3)| {
        let [item, position, size] = [at, at.get("position"), size].map(|at| paths.get(&address(at.value)));
        let position = Path::from_steps(position?.steps().strip_prefix(item?.steps())?);
        Some(Handle {
            position: Some((position, FILE_FROM_BODY)),
            sizes: [0, 2, 1].map(|axis| size.map(|size| size.index(axis))),
            pickable: false,
            ..Handle::new(item?.clone(), centre, half, false)
        })
    };
    boxes.into_iter().filter_map(handle).collect()
}
