//! What the physics sees, drawn over the picture.

use std::f32::consts::TAU;

use egui::{Align2, Color32, Stroke, vec2};
use glam::{Quat, Vec3};

use crate::{
    editor::{
        pen::{Pen, tag, tag_size},
        settings::Overlays,
        theme,
    },
    model::{Component, seat::SeatAction, units::WATER_DENSITY},
    sim::{RunningVehicle, World, channel, world::Scenery},
};

/// `pen` draws in the driven vehicle's axes.
pub(super) fn draw(pen: Pen, world: &World, shown: Overlays) {
    let (vehicle, blueprint) = (world.vehicle(), world.vehicle().blueprint());
    let (chassis, body_from_world) = (vehicle.chassis(), vehicle.chassis().rotation.inverse());
    if shown.collision_shapes {
        for part in blueprint.vehicle().body.parts.iter().filter(|part| part.is_solid()) {
            let solid = part.shape.solid();
            for (position, rotation) in part.placements() {
                pen.placed(position, rotation).outline(&*solid, theme::GOOD);
            }
        }
    }
    if shown.components {
        forces(pen, vehicle);
    }
    if shown.seats || world.walker().is_some() {
        seats(pen, world);
    }
    sights(pen, world);
    for (index, other) in world.vehicles().enumerate() {
        let pen = match index {
            0 => pen,
            _ => pen.placed(
                body_from_world * (other.chassis().origin - chassis.origin),
                body_from_world * other.chassis().rotation,
            ),
        };
        if shown.damage {
            zones(pen, other);
        } else if index > 0 && other.health() < 1.0 {
            pen.label(
                Vec3::Y * (other.blueprint().bounds().1.y + 0.6),
                &format!("{:.0}%", 100.0 * other.health()),
                theme::health(other.health()),
            );
        }
    }
    wheels(pen, vehicle, shown);
    if shown.contacts {
        for point in vehicle.scrapes(world.physics()) {
            if let Some(point) = pen.point(body_from_world * (point - chassis.origin)) {
                pen.painter.circle(point, 4.0, theme::BAD, (1.0, theme::STRONG));
            }
        }
    }
    if shown.centre_of_mass {
        centre_of_mass(pen, world);
    }
}

fn wheels(pen: Pen, vehicle: &RunningVehicle, shown: Overlays) {
    let (blueprint, chassis) = (vehicle.blueprint(), vehicle.chassis());
    let body_from_world = chassis.rotation.inverse();
    // A wheel's share of the weight is drawn this long, in m.
    let scale = 0.3 * blueprint.wheelbase().max(1.0) * blueprint.wheels.len() as f32
        / (blueprint.mass().total * blueprint.vehicle().gravity.max(1.0));
    let mut labels = Vec::new();
    for (index, (wheel, plan)) in vehicle.wheels().iter().zip(&blueprint.wheels).enumerate() {
        let colour = theme::wheel(index);
        if shown.collision_shapes {
            pen.circle(wheel.hub, [Vec3::Y, Vec3::Z].map(|axis| wheel.rotation * axis * plan.radius), colour);
        }
        if shown.suspension {
            let outside = Vec3::X * (plan.width / 2.0 + 0.06).copysign(plan.hub.x);
            let on_stop = plan.rates.travel - wheel.compression < 1e-3;
            pen.line(plan.hub + outside, plan.hub_at(plan.rates.travel) + outside, 7.0, theme::SMOKE);
            pen.line(plan.hub + outside, wheel.hub + outside, 4.0, if on_stop { theme::BAD } else { colour });
            if let Some(top) = pen.point(plan.hub_at(plan.rates.travel) + outside) {
                let share = 100.0 * wheel.compression / plan.rates.travel.max(1e-6);
                let room = Align2::CENTER_BOTTOM.anchor_size(top - vec2(0.0, 3.0), tag_size(pen.painter, "100%"));
                if labels.iter().all(|other| !room.shrink(3.0).intersects(*other)) {
                    tag(pen.painter, room.center(), Align2::CENTER_CENTER, &format!("{share:.0}%"), colour);
                    labels.push(room.shrink(3.0));
                }
            }
        }
        let Some(contact) = wheel.contact.filter(|_| wheel.load > 0.0) else { continue };
        let point = chassis.local_centre + body_from_world * contact.arm;
        if shown.contacts {
            pen.circle(
                point,
                [contact.forward, contact.left].map(|axis| body_from_world * axis * 0.3 * plan.radius),
                colour,
            );
            pen.arrow(point, body_from_world * contact.normal * plan.radius, theme::STRONG);
        }
        if shown.tyre_forces {
            pen.arrow(point, body_from_world * contact.normal * wheel.load * scale, colour.gamma_multiply(0.65));
            pen.arrow(
                point,
                body_from_world
                    * (contact.forward * wheel.longitudinal_force + contact.left * wheel.lateral_force)
                    * scale,
                colour,
            );
        }
    }
}

/// Its usual sign, and a line down to the ground.
fn centre_of_mass(pen: Pen, world: &World) {
    let chassis = world.vehicle().chassis();
    let Some(centre) = pen.point(chassis.local_centre) else { return };
    let drop = world.cast(chassis.centre(), Vec3::NEG_Y, 5.0).map_or(0.0, |hit| hit.0);
    let ground = chassis.local_centre + chassis.rotation.inverse() * Vec3::NEG_Y * drop;
    pen.line(chassis.local_centre, ground, 1.5, theme::CHANGED);
    pen.painter.circle(centre, 7.0, Color32::BLACK, (1.5, theme::CHANGED));
    for first in [0, 8] {
        let rim = (first..=first + 4).map(|step| centre + egui::Vec2::angled(TAU * step as f32 / 16.0) * 7.0);
        let quarter = [centre].into_iter().chain(rim).collect();
        pen.painter.add(egui::Shape::convex_polygon(quarter, theme::CHANGED, Stroke::NONE));
    }
}

/// The vehicle's weight is drawn half as long as the vehicle.
fn forces(pen: Pen, vehicle: &RunningVehicle) {
    let (blueprint, to_body) = (vehicle.blueprint(), vehicle.chassis().rotation.inverse());
    let (low, high) = blueprint.bounds();
    let scale = 0.5 * (high.z - low.z) / (blueprint.mass().total * blueprint.vehicle().gravity.max(1.0));
    for (number, state) in channel::recorded(blueprint).map(|index| &vehicle.state.components[index]).enumerate() {
        pen.arrow(state.at, (to_body * state.force * scale).clamp_length_max(30.0), theme::wheel(number));
    }
    let afloat = vehicle.state.afloat;
    if afloat.displaced > 0.0 {
        let buoyancy = afloat.displaced * WATER_DENSITY * blueprint.vehicle().gravity;
        pen.arrow(afloat.centre, to_body * Vec3::Y * buoyancy * scale, theme::ACCENT);
        pen.label(afloat.centre, &format!("{:.2} m³", afloat.displaced), theme::ACCENT);
    }
}

fn zones(pen: Pen, vehicle: &RunningVehicle) {
    let blueprint = vehicle.blueprint();
    for (index, plan) in blueprint.zones.iter().enumerate() {
        let (zone, left) =
            (&blueprint.vehicle().damage.zones[plan.zone], 1.0 - vehicle.state.condition.ratio(blueprint, index));
        if zone.health > 0.0 {
            pen.placed(plan.centre, Quat::IDENTITY).cuboid(
                plan.half,
                1.0,
                theme::health(left).gamma_multiply(if zone.whole_vehicle { 0.35 } else { 0.8 }),
            );
            let at = plan.centre + Vec3::Y * if zone.whole_vehicle { plan.half.y + 0.3 } else { 0.0 };
            let name = if zone.whole_vehicle || left < 1.0 { format!("{} ", plan.name) } else { String::new() };
            pen.label(at, &format!("{name}{:.0}", left * zone.health), theme::health(left));
        }
    }
}

fn seats(pen: Pen, world: &World) {
    let (vehicle, chassis) = (world.vehicle(), world.vehicle().chassis());
    let (blueprint, to_body) = (vehicle.blueprint(), chassis.rotation.inverse());
    let level = |radius: f32| [Vec3::X, Vec3::Z].map(|axis| to_body * axis * radius);
    for (index, seat) in blueprint.vehicle().seats.iter().enumerate() {
        let colour =
            if world.seat_within_reach().or(vehicle.seat()) == Some(index) { theme::GOOD } else { theme::ACCENT };
        pen.circle(seat.entry, level(seat.entry_radius), colour);
        pen.label(seat.position + Vec3::Y * 0.3, &seat.name, colour);
    }
    for (number, (feet, clear)) in vehicle.seat().into_iter().flat_map(|seat| world.exits(seat)).enumerate() {
        let (feet, colour) = (to_body * (feet - chassis.origin), if clear { theme::GOOD } else { theme::BAD });
        pen.circle(feet, level(0.25), colour);
        pen.line(feet, feet + to_body * Vec3::Y * 1.8, 2.0, colour);
        pen.label(
            feet + to_body * Vec3::Y * 2.0,
            &format!("Exit {}{}", number + 1, if clear { "" } else { ": blocked" }),
            colour,
        );
    }
    for plan in &blueprint.component_plans {
        if let Component::HurtZone(zone) = blueprint.component(plan) {
            pen.placed(plan.position, Quat::IDENTITY).cuboid(zone.size / 2.0, 1.0, theme::CHANGED);
        }
    }
}

/// A ring where each of your weapons would hit.
fn sights(pen: Pen, world: &World) {
    let (vehicle, chassis) = (world.vehicle(), world.vehicle().chassis());
    let Some((index, seat)) =
        vehicle.seat().and_then(|index| Some((index, vehicle.blueprint().vehicle().seats.get(index)?)))
    else {
        return;
    };
    for action in seat.actions.iter().filter(|_| !vehicle.is_destroyed()) {
        let SeatAction::Weapon(weapon) = action else { continue };
        let (muzzle, along) = vehicle.state.crew.muzzle(index, seat, weapon.position);
        let ray = rapier3d::prelude::Ray::new(chassis.point(muzzle), chassis.rotation * along);
        let distance = world.trace(&ray, weapon.range, Some(vehicle.body())).map_or(weapon.range, |hit| hit.0);
        if let Some(point) = pen.point(muzzle + along * distance) {
            pen.painter.circle_stroke(point, 7.0, (3.0, theme::SMOKE));
            pen.painter.circle_stroke(point, 7.0, (1.2, theme::STRONG));
            pen.painter.circle_filled(point, 1.2, theme::STRONG);
        }
    }
}
