//! Figures in their seats and on foot, with the steering wheels and the lamps that they work.

use std::f32::consts::TAU;

use glam::{Affine3A, Quat, Vec2, Vec3, vec3};

use super::looks::{self, TRIM, matte};
use crate::{
    geometry::mesh::{Look, Mesh},
    model::{
        body::{on_side, sides},
        seat::{Seat, SeatAction, SteeringWheel},
    },
    sim::{VehicleState, vehicle::HEALTH, world::Walker},
};

const SKIN: Look = matte(0xc9976f);
const CLOTH: Look = matte(0x27334a);
/// You, and anybody else.
const OVERALLS: [Look; 2] = [matte(0xf07818), matte(0x4a7fc0)];
/// The length of each of an arm's two bones, and of a leg's.
const ARM: f32 = 0.3;
const LEG: f32 = 0.44;

/// Two bones from `root` toward `tip`, with the joint bent toward `bend`. Gives where it ends.
fn limb(mesh: &mut Mesh, (root, tip): (Vec3, Vec3), bone: f32, bend: Vec3, thickness: f32, look: Look) -> Vec3 {
    // It stretches a little rather than let go.
    let end = root + (tip - root).clamp_length(0.01, 2.4 * bone);
    let slack = (bone * bone - root.distance_squared(end) / 4.0).max(0.0).sqrt();
    let joint = root.midpoint(end) + bend.reject_from(end - root).normalize_or_zero() * slack;
    mesh.rod(root, joint, thickness, look);
    mesh.ellipsoid(joint, Vec3::splat(thickness), 6, look);
    mesh.rod(joint, end, 0.85 * thickness, look);
    end
}

/// A figure with its hips at the origin, facing +Z. Hands and feet are left, then right.
fn figure(mesh: &mut Mesh, recline: f32, hands: [Vec3; 2], feet: [Vec3; 2], overalls: Look, with_head: bool) {
    let spine = Affine3A::from_rotation_x(-recline);
    if with_head {
        let torso = [(0.0, -0.08), (0.17, -0.05), (0.165, 0.2), (0.205, 0.46), (0.16, 0.55), (0.05, 0.58)];
        mesh.lathe(spine * Affine3A::from_scale(vec3(1.0, 1.0, 0.64)), &torso.map(Vec2::from), 10, overalls);
        let head = spine.transform_point3(Vec3::Y * 0.58) + Vec3::Y * 0.09;
        mesh.ellipsoid(head, vec3(0.11, 0.12, 0.12), 10, looks::WHITE);
        mesh.ellipsoid(head + vec3(0.0, 0.0, 0.05), vec3(0.095, 0.055, 0.085), 8, looks::GLASS);
    }
    for (index, side) in [1.0, -1.0].into_iter().enumerate() {
        let shoulder = spine.transform_point3(vec3(0.2 * side, 0.48, 0.0));
        let hand = limb(mesh, (shoulder, hands[index]), ARM, vec3(0.5 * side, -1.0, -0.3), 0.043, overalls);
        mesh.ellipsoid(hand, Vec3::splat(0.045), 6, SKIN);
        let foot = limb(mesh, (Vec3::X * 0.09 * side, feet[index]), LEG, vec3(0.25 * side, 0.5, 1.0), 0.07, CLOTH);
        mesh.cuboid(foot + Vec3::Z * 0.05, vec3(0.045, 0.04, 0.12), TRIM);
    }
}

/// In world axes about the feet.
pub(super) fn walker(mesh: &mut Mesh, walker: &Walker) {
    let swing = (walker.walked * TAU / 1.6).sin();
    mesh.at(Affine3A::from_rotation_translation(Quat::from_rotation_y(walker.heading), Vec3::Y * 0.92), |mesh| {
        let limbs = |x: f32, y: f32, reach: f32| [1.0, -1.0].map(|side| vec3(x * side, y, reach * swing * side));
        figure(mesh, 0.0, limbs(0.26, -0.1, -0.2), limbs(0.1, -0.87, 0.3), OVERALLS[0], true);
    });
}

/// Draws it in the seat's axes, and gives where it is and how it is turned. Its rim lies in that frame's XY plane.
fn steering_wheel(mesh: &mut Mesh, wheel: &SteeringWheel, steering: f32) -> Affine3A {
    let column = Quat::from_rotation_x(wheel.tilt_deg.to_radians());
    let place = Affine3A::from_rotation_translation(
        column * Quat::from_rotation_z(steering * wheel.max_angle_deg.to_radians()),
        wheel.offset,
    );
    mesh.at(place, |mesh| {
        let rim = |step: u32| (Vec2::from_angle(TAU * step as f32 / 18.0) * wheel.radius).extend(0.0);
        (0..18)
            .filter(|_| !wheel.handlebar)
            .for_each(|step| mesh.bar(rim(step), rim(step + 1), 0.014, if step == 4 { OVERALLS[0] } else { TRIM }));
        mesh.rod(rim(0), rim(9), 0.016, TRIM);
        mesh.rod(Vec3::ZERO, Vec3::Z * 0.25, 0.025, TRIM);
    });
    place
}

fn seat(mesh: &mut Mesh, vehicle: &VehicleState, index: usize, seat: &Seat, from_inside: bool) {
    let lock = vehicle.blueprint.vehicle().steering.max_angle_deg.max(1.0).to_radians();
    let steering =
        if vehicle.blueprint.steers_wheels() { vehicle.steering_angle / lock } else { vehicle.controls.steer };
    let mut wheel = None;
    let mut hands = [1.0, -1.0].map(|side| vec3(0.15 * side, 0.1, 0.3));
    for action in &seat.actions {
        // A model has a wheel of its own, unless its driver is to be drawn holding one.
        if let SeatAction::SteeringWheel(settings) = action
            && (seat.visible || vehicle.blueprint.model_file.is_none())
        {
            wheel = Some((steering_wheel(mesh, settings, steering), settings));
        }
    }
    for action in &seat.actions {
        let SeatAction::PassengerIK(hold) = action else { continue };
        hands = [1.0, -1.0].map(|side| match wheel {
            Some((place, settings)) => {
                let angle = if settings.handlebar { 0.0 } else { hold.grip_deg.to_radians() };
                place.transform_point3(on_side((Vec2::from_angle(angle) * settings.radius).extend(0.0), side))
            }
            None => on_side(hold.hold, side),
        });
    }
    if seat.visible && vehicle.crew.occupies(index, seat) {
        let yours = vehicle.crew.seat == Some(index);
        let feet = [1.0, -1.0].map(|side| {
            if seat.recline_deg < 0.0 { vec3(0.22 * side, -0.52, 0.02) } else { vec3(0.12 * side, -0.04, 0.8) }
        });
        let look = if vehicle.crew.stations[index].wounds >= HEALTH { TRIM } else { OVERALLS[usize::from(!yours)] };
        figure(mesh, seat.recline_deg.to_radians(), hands, feet, look, !(yours && from_inside));
    }
}

/// In the body's axes.
pub(super) fn aboard(mesh: &mut Mesh, vehicle: &VehicleState, from_inside: bool) {
    for (index, settings) in vehicle.blueprint.vehicle().seats.iter().enumerate() {
        let place = Affine3A::from_rotation_translation(
            Quat::from_rotation_y(settings.heading_deg.to_radians()),
            settings.position,
        );
        mesh.at(place, |mesh| seat(mesh, vehicle, index, settings, from_inside));
    }
}

/// Each lamp that is on, in the body's axes, with its reach.
pub(super) fn lamps(vehicle: &VehicleState) -> impl Iterator<Item = (Vec3, f32)> {
    let seats = vehicle
        .blueprint
        .vehicle()
        .seats
        .iter()
        .zip(&vehicle.crew.stations)
        .filter(|(_, station)| station.lights && !vehicle.condition.destroyed);
    let lights = seats
        .flat_map(|(seat, _)| &seat.actions)
        .filter_map(|action| if let SeatAction::Lights(lights) = action { Some(lights) } else { None });
    lights.flat_map(|lights| sides(lights.mirror).map(|side| (on_side(lights.position, side), lights.reach)))
}
