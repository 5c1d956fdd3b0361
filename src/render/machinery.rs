//! What moves on a vehicle besides its wheels. It is built afresh for each frame, in the body's axes.

use std::f32::consts::TAU;

use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use super::looks::{self, METAL, TRIM};
use crate::{
    geometry::mesh::{Look, Mesh},
    model::{
        Component, Finish,
        body::{on_side, sides},
        component::{Fan, HoverPad, Leg, Strut, TiltingEngine, of_kind},
        layout::ComponentPlan,
        wheel_plan::WheelPlan,
    },
    sim::{VehicleState, component::ComponentState},
};

/// Links of a track that pass in one turn of a road wheel.
const LINKS_PER_TURN: f32 = 12.0;

fn along(axis: Vec3, at: Vec3) -> Affine3A {
    Affine3A::from_rotation_translation(Quat::from_rotation_arc(Vec3::Y, axis.normalize_or(Vec3::Y)), at)
}

/// Tipped forward and to the right.
fn tipped(tilt: Vec2) -> Affine3A {
    Affine3A::from_quat(Quat::from_rotation_x(tilt.x) * Quat::from_rotation_z(tilt.y))
}

/// `plain` is false where a model is worn, which has struts and legs of its own.
pub(super) fn build(mesh: &mut Mesh, vehicle: &VehicleState, plain: bool) {
    let blueprint = &vehicle.blueprint;
    let paint = looks::finish(Finish::Paint, blueprint.vehicle().body.colour).unwrap_or(TRIM);
    for (plan, state) in blueprint.component_plans.iter().zip(&vehicle.components) {
        let at = plan.position;
        match blueprint.component(plan) {
            Component::Blades(blades) => {
                let place = along(on_side(blades.axis, plan.side), at) * Affine3A::from_rotation_y(state.turned);
                mesh.at(place, |mesh| rotor(mesh, blades.radius, blades.count, 0.035));
            }
            Component::TiltingEngine(engine) => mesh
                .at(Affine3A::from_translation(at) * tipped(state.tilt), |mesh| jet(mesh, engine, state.level, paint)),
            Component::Fan(fan) => {
                let place = Affine3A::from_translation(at)
                    * tipped(state.tilt.with_y(0.0))
                    * along(on_side(fan.axis, plan.side), Vec3::ZERO);
                mesh.at(place, |mesh| duct(mesh, fan, state, vehicle.controls.rise, paint));
            }
            Component::HoverPad(settings) => pad(mesh, settings, plan, state),
            Component::Leg(settings) if plain => leg(mesh, settings, plan, state),
            Component::Strut(settings) => struts(mesh, settings, vehicle),
            Component::Tracks(tracks) if tracks.belt && plain => {
                [1.0, -1.0].into_iter().for_each(|side| belt(mesh, vehicle, side))
            }
            _ => {}
        }
    }
}

/// The arms and the dampers of a vehicle that is drawn in plain shapes.
pub(super) fn suspension(mesh: &mut Mesh, vehicle: &VehicleState) {
    let blueprint = &vehicle.blueprint;
    let has_struts = |plan: &WheelPlan| {
        of_kind!(blueprint.vehicle(), Strut).any(|strut| strut.axle == blueprint.vehicle().axles[plan.axle].name)
    };
    let wheels = vehicle.wheels.iter().zip(&blueprint.wheels);
    for (wheel, plan) in wheels.filter(|(wheel, plan)| plan.hub.x.abs() > 0.05 && !plan.in_track && !wheel.lost) {
        let pivot = plan.hub_at(0.7 * plan.rates.travel) * vec3(0.25, 1.0, 1.0);
        let knuckle = wheel.hub - Vec3::X * (plan.width / 2.0).copysign(plan.hub.x);
        [-0.45, 0.45]
            .into_iter()
            .for_each(|ahead| mesh.rod(knuckle, pivot + Vec3::Z * ahead * plan.radius, 0.06 * plan.radius, METAL));
        if plan.rates.travel > 0.25 * plan.radius && !has_struts(plan) {
            let foot = knuckle.lerp(pivot, (0.3 * plan.radius / knuckle.distance(pivot)).min(1.0));
            let top = (plan.hub_at(plan.rates.travel) + Vec3::Y * 0.6 * plan.radius).with_x(foot.x);
            damper(mesh, top, foot, 0.085 * plan.radius, true);
        }
    }
}

fn damper(mesh: &mut Mesh, top: Vec3, foot: Vec3, radius: f32, has_coil: bool) {
    mesh.rod(top, top.lerp(foot, 0.5), radius, TRIM);
    mesh.rod(top, foot, 0.65 * radius, METAL);
    if !has_coil {
        return;
    }
    let place = along(foot - top, top);
    let ring = |step: u32| {
        let out = Vec2::from_angle(TAU * step as f32 / 6.0).extend(0.0).xzy() * radius;
        let middle = 1.7 * out + Vec3::Y * top.distance(foot) * (0.1 + 0.8 * step as f32 / 42.0);
        let up = Vec3::Y * radius;
        [out, up, -out, -up, out].map(|way| place.transform_point3(middle + 0.33 * way))
    };
    mesh.grid(&(0..=42).flat_map(ring).collect::<Vec<_>>(), 5, false, looks::matte(0xd8a820));
}

/// Blades about +Y, with `chord` as a share of the radius.
fn rotor(mesh: &mut Mesh, radius: f32, count: u32, chord: f32) {
    let half = vec3(0.44 * radius, 0.004 + 0.003 * radius, (chord * radius).max(0.04));
    mesh.cylinder(Affine3A::IDENTITY, 0.02 + 0.045 * radius, 0.02 + 0.015 * radius, 10, METAL);
    for blade in 0..count {
        mesh.at(
            Affine3A::from_rotation_y(TAU * blade as f32 / count as f32) * Affine3A::from_rotation_x(4.0 * chord),
            |mesh| {
                mesh.cuboid(Vec3::X * half.x, half, TRIM);
                mesh.cuboid(Vec3::X * 0.94 * radius, half.with_x(0.06 * radius), looks::WHITE);
            },
        );
    }
}

fn jet(mesh: &mut Mesh, engine: &TiltingEngine, burning: f32, paint: Look) {
    let size = Affine3A::from_scale(vec3(engine.radius, engine.length / 2.0, engine.radius));
    mesh.lathe(size, &[vec2(0.7, -0.7), vec2(0.95, -0.3), vec2(1.0, 0.4), vec2(0.92, 0.9), vec2(0.8, 1.0)], 18, paint);
    mesh.turned(size, &[vec2(0.8, 1.0), vec2(0.72, 0.7), vec2(0.25, 0.7), vec2(0.0, 0.95)], 18, TRIM);
    mesh.turned(size, &[vec2(0.7, -0.7), vec2(0.56, -1.0), vec2(0.0, -0.9)], 18, METAL);
    if burning > 0.01 {
        mesh.lathe(
            size,
            &[vec2(0.48, -0.95), vec2(0.36, -1.0 - 0.4 * burning), vec2(0.0, -1.0 - 1.1 * burning * burning)],
            10,
            looks::FLAME,
        );
    }
}

fn duct(mesh: &mut Mesh, fan: &Fan, state: &ComponentState, rise: f32, paint: Look) {
    let ring = [vec2(0.94, -0.4), vec2(0.92, 0.3), vec2(1.0, 0.42), vec2(1.08, 0.25), vec2(0.96, -0.4)];
    mesh.lathe(Affine3A::from_scale(Vec3::splat(fan.radius)), &ring, 20, paint);
    mesh.at(Affine3A::from_rotation_y(state.turned), |mesh| rotor(mesh, 0.9 * fan.radius, 5, 0.16));
    let swung = [
        (Affine3A::from_rotation_z(-state.tilt.y), vec3(0.02, 0.25, 0.85)),
        (Affine3A::from_rotation_x(rise * fan.vane_deg.to_radians()), vec3(0.85, 0.25, 0.02)),
    ];
    for (swing, half) in swung {
        mesh.at(Affine3A::from_translation(Vec3::NEG_Y * 0.3 * fan.radius) * swing, |mesh| {
            mesh.cuboid(Vec3::NEG_Y * 0.25 * fan.radius, half * fan.radius, METAL)
        });
    }
}

fn pad(mesh: &mut Mesh, pad: &HoverPad, plan: &ComponentPlan, state: &ComponentState) {
    let (direction, lit) = (on_side(pad.direction, plan.side).normalize(), state.level > 0.5);
    mesh.at(Affine3A::from_translation(plan.position) * tipped(state.tilt) * along(-direction, Vec3::ZERO), |mesh| {
        let size = Affine3A::from_scale(Vec3::splat(pad.radius));
        mesh.turned(size, &[vec2(0.0, 0.35), vec2(0.7, 0.3), vec2(1.0, 0.0), vec2(0.96, -0.08)], 16, METAL);
        mesh.turned(
            size,
            &[vec2(0.96, -0.08), vec2(0.8, -0.22), vec2(0.0, -0.24)],
            16,
            if lit { looks::GLOW } else { TRIM },
        );
    });
}

fn leg(mesh: &mut Mesh, leg: &Leg, plan: &ComponentPlan, state: &ComponentState) {
    if leg.foot_radius > 0.0 {
        let foot = plan.position + on_side(leg.direction, plan.side).normalize() * leg.length * (1.0 - state.level);
        let thickness = 0.02 + 0.15 * leg.foot_radius;
        mesh.rod(plan.position, plan.position.lerp(foot, 0.55), 1.5 * thickness, TRIM);
        mesh.rod(plan.position, foot + Vec3::Y * thickness, thickness, METAL);
        mesh.cylinder(Affine3A::from_translation(foot + Vec3::Y * thickness), leg.foot_radius, thickness, 12, TRIM);
    }
}

fn struts(mesh: &mut Mesh, strut: &Strut, vehicle: &VehicleState) {
    let blueprint = &vehicle.blueprint;
    let wheels = vehicle
        .wheels
        .iter()
        .zip(&blueprint.wheels)
        .filter(|(_, plan)| blueprint.vehicle().axles[plan.axle].name == strut.axle);
    for (wheel, plan) in wheels {
        // A wheel on the centre line is held from both sides.
        let central = plan.hub.x.abs() < 0.05;
        for side in sides(central).map(|side| if central { side } else { plan.hub.x.signum() }) {
            let top = strut.position.with_x(strut.position.x.abs() * side);
            let hub = wheel.hub + if central { wheel.spin_axis * top.x } else { Vec3::X * (-side * plan.width / 2.0) };
            damper(mesh, top, hub, strut.radius, strut.coil);
        }
    }
}

/// A taut belt round the wheels of one side, with cleats that move as they turn.
fn belt(mesh: &mut Mesh, vehicle: &VehicleState, side: f32) {
    let blueprint = &vehicle.blueprint;
    let real = vehicle
        .wheels
        .iter()
        .zip(&blueprint.wheels)
        .filter(|(wheel, plan)| plan.in_track && plan.hub.x * side > 0.0 && !wheel.lost);
    let Some((first, plan)) = real.clone().next() else { return };
    let idlers = blueprint
        .dummies
        .iter()
        .filter(|plan| plan.in_track && plan.hub.x * side > 0.0)
        .map(|plan| (plan.hub, plan.radius));
    let circles: Vec<(Vec2, f32)> = real
        .map(|(wheel, plan)| (wheel.hub, plan.radius))
        .chain(idlers)
        .map(|(hub, radius)| (vec2(hub.z, hub.y), 0.95 * radius))
        .collect();
    // Backward along the ground, then up and forward along the top. Between wheels it lies along both their rims.
    let mut outline: Vec<Vec2> = Vec::new();
    for way in (0..=72).map(|step| Vec2::from_angle(-TAU * step as f32 / 72.0)) {
        let reach = |circle: &&(Vec2, f32)| circle.0.dot(way) + circle.1;
        outline.extend(
            circles.iter().max_by(|a, b| reach(a).total_cmp(&reach(b))).map(|(centre, radius)| *centre + way * *radius),
        );
    }
    let (pitch, half_width) = (TAU * plan.radius / LINKS_PER_TURN, plan.width / 2.0);
    let edges = |point: &Vec2| [-half_width, half_width].map(|x| vec3(plan.hub.x + x, point.y, point.x)).to_vec();
    mesh.skin(&outline.iter().map(edges).collect::<Vec<_>>(), false, looks::RUBBER);
    let mut next = (first.turned * plan.radius).rem_euclid(pitch);
    let most_vertices = mesh.vertices.len() + 30_000;
    for pair in outline.windows(2) {
        let (way, length) = (pair[1] - pair[0]).normalize_and_length();
        while next < length && mesh.vertices.len() < most_vertices {
            let point = pair[0] + way * next;
            let place = Affine3A::from_rotation_translation(
                Quat::from_rotation_x(-way.to_angle()),
                vec3(plan.hub.x, point.y, point.x),
            );
            mesh.at(place, |mesh| {
                mesh.cuboid(
                    Vec3::ZERO,
                    vec3(1.04 * half_width, 0.06 * plan.radius, 0.4 * pitch),
                    looks::matte(0x3a3835),
                )
            });
            next += pitch;
        }
        next -= length;
    }
}
