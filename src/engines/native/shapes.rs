//! A native vehicle's geometry from outside: its handles in the viewport, and taking it from a model.

use glam::{Quat, Vec3, vec3};

use crate::{
    document::{
        Handle,
        fit::{Fit, to_millimetres},
    },
    geometry::scene::bounds,
    model::{Axle, Blueprint, CentreOfMass, Component, Finish, Path, Shape, Tyre, Vehicle, seat::SeatAction},
};

/// Half the size of the box that stands for something with no size of its own, in m.
const DOT: Vec3 = Vec3::splat(0.14);

pub(super) fn handles(blueprint: &Blueprint) -> Vec<Handle> {
    let vehicle = blueprint.vehicle();
    let mut all = Vec::new();
    for (index, part) in vehicle.body.parts.iter().enumerate() {
        let rotation = part.placements().next().map_or(Quat::IDENTITY, |placement| placement.1);
        let handle =
            Handle::new(Path::of("body.parts").index(index), part.position, part.shape.size() / 2.0, part.mirror);
        let handle =
            Handle { rotation, pickable: part.finish != Finish::Hidden && part.shape != Shape::Point {}, ..handle };
        all.push(match part.shape {
            Shape::Cylinder { .. } => handle.sized_along(["shape.radius", "shape.length", "shape.radius"]),
            Shape::Sphere { .. } => handle.sized_along(["shape.radius"; 3]),
            Shape::Convex { scale, ref points } => {
                Handle { hull: points.iter().map(|point| *point * scale).collect(), ..handle.sized_by("shape.scale") }
            }
            Shape::Point {} => Handle { half: DOT, ..handle },
            _ => handle.sized_by("shape.size"),
        });
    }
    for (index, axle) in vehicle.axles.iter().enumerate() {
        let Some((number, tyre)) = vehicle.tyres.iter().enumerate().find(|(_, tyre)| tyre.name == axle.tyre) else {
            continue;
        };
        let half = vec3(tyre.width / 2.0, tyre.radius, tyre.radius);
        let sizes = ["width", "radius", "radius"].map(|key| Some(Path::of("tyres").index(number).key(key)));
        let wheel = blueprint.wheels.iter().position(|wheel| wheel.axle == index && wheel.hub == axle.position);
        all.push(Handle {
            wheel,
            sizes,
            ..Handle::new(Path::of("axles").index(index), axle.position, half, axle.mirror)
        });
    }
    for (index, component) in vehicle.components.iter().enumerate() {
        let Some((position, mirror)) = component.place() else { continue };
        let boxed = |half: Vec3| Handle::new(Path::of("components").index(index), position, half, mirror);
        let disc = |radius: f32, axis: Vec3| {
            let handle = boxed(vec3(radius, 0.1 + 0.1 * radius.min(1.0), radius)).sized_along(["radius", "", "radius"]);
            Handle { rotation: Quat::from_rotation_arc(Vec3::Y, axis.normalize()), ..handle }
        };
        all.push(match component {
            Component::HurtZone(zone) => Handle { pickable: false, ..boxed(zone.size / 2.0).sized_by("size") },
            Component::Blades(blades) => disc(blades.radius, blades.axis),
            Component::Fan(fan) => disc(fan.radius, fan.axis),
            Component::HoverPad(pad) => disc(pad.radius, pad.direction),
            Component::TiltingEngine(jet) => {
                boxed(vec3(jet.radius, jet.length / 2.0, jet.radius)).sized_along(["radius", "length", "radius"])
            }
            _ => boxed(DOT),
        });
    }
    for (index, hitch) in vehicle.hitches.iter().enumerate() {
        all.push(Handle::new(Path::of("hitches").index(index), hitch.position(), DOT, false));
    }
    for (index, seat) in vehicle.seats.iter().enumerate() {
        let item = Path::of("seats").index(index);
        all.push(Handle::new(item.clone(), seat.position, 1.6 * DOT, false));
        for (number, action) in seat.actions.iter().enumerate() {
            let (position, mirror) = match action {
                SeatAction::Lights(lights) => (lights.position, lights.mirror),
                SeatAction::Turret(turret) => (turret.position, false),
                SeatAction::Weapon(weapon) => (weapon.position, false),
                _ => continue,
            };
            all.push(Handle::new(item.key("actions").index(number), position, DOT, mirror));
        }
    }
    for (index, zone) in vehicle.damage.zones.iter().enumerate().filter(|(_, zone)| !zone.whole_vehicle) {
        let handle = Handle::new(Path::of("damage.zones").index(index), zone.position, zone.size / 2.0, zone.mirror);
        all.push(Handle { pickable: false, ..handle.sized_by("size") });
    }
    all
}

/// The vehicle as it drives now, drawn as a model. Each wheel is drawn in the model's own arch.
pub(super) fn in_looks_of(blueprint: &Blueprint, fit: &Fit) -> Vehicle {
    let (model, wheels) = fit.placed_on(blueprint);
    let mut vehicle = Vehicle { model, ..blueprint.vehicle().clone() };
    vehicle.seats.iter_mut().for_each(|seat| seat.visible = false);
    for (plan, wheel) in blueprint.wheels.iter().zip(wheels) {
        let axle = &mut vehicle.axles[plan.axle];
        let node = wheel.as_ref().map(|wheel| wheel.node.clone()).unwrap_or_default();
        if axle.mirror && plan.hub.x < 0.0 {
            axle.mirror_node = node;
        } else {
            axle.node = node;
            let at_rest = plan.hub - plan.direction * plan.sag();
            let offset = wheel.map_or(Vec3::ZERO, |wheel| to_millimetres(wheel.centre - at_rest));
            axle.drawn_offset = offset.with_x(offset.x * (plan.hub.x * axle.position.x).signum());
        }
    }
    vehicle
}

/// The vehicle in a model's shape. Its heaviest part becomes the hull, and its tune stays.
pub(super) fn dressed(blueprint: &Blueprint, fit: &Fit) -> Vehicle {
    let mut vehicle = Vehicle { model: fit.model.clone(), ..blueprint.vehicle().clone() };
    let parts = &mut vehicle.body.parts;
    let heaviest = (0..parts.len()).rev().max_by(|&a, &b| parts[a].mass.total_cmp(&parts[b].mass)).unwrap_or(0);
    parts.iter_mut().for_each(|part| part.collides = false);
    let hull = &mut parts[heaviest];
    let centre = to_millimetres(fit.bounds().0.midpoint(fit.bounds().1));
    hull.mass *= if std::mem::take(&mut hull.mirror) { 2.0 } else { 1.0 };
    hull.position = centre;
    hull.rotation_deg = Vec3::ZERO;
    hull.collides = true;
    hull.shape = Shape::Convex {
        scale: Vec3::ONE,
        points: fit.hull.iter().map(|point| to_millimetres(*point - centre)).collect(),
    };
    let [(old_low, old_high), (low, high)] = [blueprint.bounds(), fit.bounds()];
    let growth = (high - low.with_y(0.0)) / (old_high - old_low).max(Vec3::splat(0.01));
    for seat in &mut vehicle.seats {
        seat.position = to_millimetres(low.with_y(0.0) + (seat.position - old_low) * growth);
        seat.visible = false;
    }
    if let (CentreOfMass::Given { position }, Some(balanced)) =
        (&mut vehicle.body.centre_of_mass, balance(blueprint, fit))
    {
        *position = balanced;
    }
    if fit.axles.is_empty() || blueprint.wheels.is_empty() {
        return vehicle;
    }

    let mut old: Vec<usize> = (0..vehicle.axles.len()).filter(|&index| !vehicle.axles[index].visual_only).collect();
    old.sort_by(|&a, &b| vehicle.axles[b].position.z.total_cmp(&vehicle.axles[a].position.z));
    let mut axles = Vec::<Axle>::new();
    let mut sized = Vec::<String>::new();
    for (index, wheels) in fit.axles.iter().enumerate() {
        // Each takes the settings of the axle that is as far along. One in the middle is like the one behind it.
        let like = old[(index * (old.len() - 1)).div_ceil((fit.axles.len() - 1).max(1))];
        let mut axle = vehicle.axles[like].clone();
        let wheel = &wheels[0];
        if fit.axles[index + 1..]
            .iter()
            .zip(index + 1..)
            .any(|(_, later)| old[(later * (old.len() - 1)).div_ceil(fit.axles.len() - 1)] == like)
        {
            axle.name = format!("{} {}", axle.name, index + 1);
        }
        let plan = &blueprint.wheels[blueprint.axles[like].start];
        axle.position = to_millimetres(wheel.centre + plan.direction * plan.sag());
        axle.drawn_offset = Vec3::ZERO;
        (axle.mirror, axle.node, axle.mirror_node) =
            (wheels.len() == 2, wheel.node.clone(), wheels.get(1).map(|right| right.node.clone()).unwrap_or_default());
        let tyre = Tyre { radius: wheel.radius, width: wheel.width, ..vehicle.tyres[plan.tyre].clone() };
        if !sized.contains(&axle.tyre) || tyre == vehicle.tyres[plan.tyre] {
            sized.push(axle.tyre.clone());
            vehicle.tyres[plan.tyre] = tyre;
        } else {
            axle.tyre = format!("{} {}", axle.tyre, axle.name);
            vehicle.tyres.retain(|other| other.name != axle.tyre);
            vehicle.tyres.push(Tyre { name: axle.tyre.clone(), ..tyre });
        }
        axles.push(axle);
    }
    let kept = |name: &String| axles.iter().any(|axle| axle.name == *name && axle.mirror);
    vehicle.anti_roll_bars.retain(|bar| !matches!(bar, crate::model::AntiRollBar::Torsion { axle, .. } if !kept(axle)));
    Vehicle { axles, ..vehicle }
}

/// The centre of mass that shares the weight among the model's wheels as before, and is no quicker to tip.
pub(super) fn balance(blueprint: &Blueprint, fit: &Fit) -> Option<Vec3> {
    let (old_low, old_high) = bounds(blueprint.wheels.iter().map(|wheel| wheel.hub))?;
    let (new_low, new_high) = bounds(fit.axles.iter().flatten().map(|wheel| wheel.centre))?;
    let centre = blueprint.mass().centre;
    let growth = (new_high - new_low) / (old_high - old_low);
    let narrowing = if growth.x > 0.1 { growth.x.min(1.0) } else { 1.0 };
    let position =
        vec3(0.0, (centre.y + blueprint.resting_height()) * narrowing, new_low.z + (centre.z - old_low.z) * growth.z);
    position.is_finite().then(|| to_millimetres(position))
}
