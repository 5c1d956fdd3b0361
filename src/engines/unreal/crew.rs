//! Seats, cameras and flipping.

use glam::{Vec3, vec3};

use super::{
    damage,
    looks::{self, GUN, TURRET, on},
    props::{Defaults, Props, ROTATOR},
};
use crate::{
    document::game::{Estimates, Hull, Point},
    model::{
        Vehicle,
        seat::{FirstPerson, Flipping, Lights, Seat, SeatAction, ThirdPerson, Turret, Weapon},
    },
};

/// A seated pawn's origin is this far above its hips, in m.
const PAWN_ORIGIN: f32 = 0.6;
/// What meshes call the bone at their origin.
const ROOT_BONES: [&str; 4] = ["body", "root", "hull", "chassis"];
/// How far beyond its hull a vehicle can be entered from, in m, where the class does not say.
const REACH: f32 = 1.5;

/// Each passenger's entry, with the bone that it is on. Only Red Orchestra has riders without a gun.
fn passengers<'a>(class: &Defaults<'a>) -> impl Iterator<Item = (Props<'a>, &'a str, bool)> + use<'a> {
    let gunners = class.items("PassengerWeapons").map(|entry| (entry, entry.text("WeaponBone"), true));
    gunners.chain(class.items("PassengerPawns").map(|entry| (entry, entry.text("AttachBone"), false))).take(32)
}

/// Where a passenger sits if nothing tells: the first gunner on top, and the rest in pairs behind.
fn perch(hull: &Hull, index: usize, armed: bool) -> Vec3 {
    match index {
        0 if armed => on(hull, [0.0, 0.3, -0.05]),
        _ => on(
            hull,
            [[0.25, -0.25][index % 2], if armed { 0.0 } else { 0.5 }, (-0.14 * (index / 2 + 1) as f32).max(-0.45)],
        ),
    }
}

/// From a passenger's bone to the hips. A gunner's own offset is in the gun's class.
fn seat_offset(class: &Defaults, entry: Props, armed: bool) -> Vec3 {
    if armed { Vec3::ZERO } else { class.place(entry.get("DrivePos")) - Vec3::Y * PAWN_ORIGIN }
}

/// The bones that passengers and weak spots are on.
pub(super) fn bones(class: &Defaults, hull: &Hull) -> Vec<Point> {
    // A bone that carries several riders is the body's, whatever it is called.
    let is_root = |bone: &str| {
        let riders = passengers(class).filter(|(_, other, armed)| !armed && other.eq_ignore_ascii_case(bone));
        ROOT_BONES.iter().any(|root| root.eq_ignore_ascii_case(bone)) || riders.count() > 1
    };
    let seats = passengers(class).enumerate().map(|(index, (entry, bone, armed))| {
        (bone, if is_root(bone) { Vec3::ZERO } else { perch(hull, index, armed) - seat_offset(class, entry, armed) })
    });
    let spots = damage::weak_spots(class).map(|spot| (spot.text("PointBone"), Vec3::ZERO));
    let named = seats.chain(spots).filter(|bone| !bone.0.is_empty());
    named.map(|(name, position)| Point { name: name.to_owned(), wheel: false, position }).collect()
}

fn heading_deg(entry: Props) -> f32 {
    -(entry.get("DriveRot").num("Yaw") * ROTATOR).to_degrees() % 360.0 + 0.0
}

/// The middle and the radius of the place to get in from. Darkest Hour lets in whoever is near enough to use it.
fn way_in(class: &Defaults, hull: &Hull) -> (Vec3, f32) {
    if class.family.has("dh") {
        return (hull.position, hull.size.z / 2.0 + REACH);
    }
    let middle = class.places("EntryPositions").next().unwrap_or(class.at("EntryPosition"));
    (middle, class.num("EntryRadius") * class.uu)
}

/// What all the seats have in common.
fn any_seat(class: &Defaults, hull: &Hull) -> Seat {
    let (entry, entry_radius) = way_in(class, hull);
    let mut exits: Vec<_> = class.places("ExitPositions").filter(|_| class.flag("bRelativeExitPos")).take(64).collect();
    if exits.is_empty() {
        exits = [1.0, -1.0].map(|side| entry + vec3(side * entry_radius, 0.5, 0.0)).to_vec();
    }
    let range = class.get("TPCamDistRange");
    let usual = ThirdPerson::default();
    let or_usual = |key, usual| Some(range.num(key) * class.uu).filter(|distance| *distance > 0.0).unwrap_or(usual);
    let third_person = ThirdPerson {
        look_at: class.at("TPCamLookat") - class.centre_of_mass(),
        min_distance: or_usual("Min", usual.min_distance),
        max_distance: or_usual("Max", usual.max_distance),
        offset: class.at("TPCamWorldOffset"),
    };
    Seat { entry, entry_radius, exits, third_person, shielded: class.num("DriverDamageMult") == 0.0, ..Seat::default() }
}

fn gun(hull: &Hull, turns: bool) -> Vec<SeatAction> {
    let position = on(hull, if turns { [0.0, 0.8, 0.65] } else { [0.0, 0.6, 0.55] });
    let turret = turns.then(|| Turret {
        position: on(hull, [0.0, 0.8, 0.0]),
        gun_pivot: Vec3::Z * 0.15 * hull.size.z,
        parts: vec![TURRET.to_owned()],
        gun_parts: vec![GUN.to_owned()],
        ..Turret::default()
    });
    turret
        .map(SeatAction::Turret)
        .into_iter()
        .chain([SeatAction::Weapon(Weapon { position, ..Weapon::default() })])
        .collect()
}

fn driver(class: &Defaults, hull: &Hull) -> Seat {
    let visible = class.flag("bDrawDriverInTP");
    let usual = FirstPerson::default();
    let hips = class.at("DrivePos") - Vec3::Y * PAWN_ORIGIN;
    // A driver who is not drawn is often stowed anywhere, even under the ground.
    let position = if visible { hips } else { hips.max(on(hull, [-0.3, 0.0, -0.3])).min(on(hull, [0.3, 0.3, 0.3])) };
    let eye = match class.at("FPCamPos") {
        Vec3::ZERO if visible => usual.eye,
        Vec3::ZERO => on(hull, [0.0, 0.5, 0.3]) + Vec3::Y * 0.35 - position,
        given => given - position,
    };
    let view_offset = if class.family.has("dh") { Vec3::ZERO } else { class.at("FPCamViewOffset") };
    let first_person = FirstPerson { eye: eye + view_offset, ..usual };
    let lamp = class.places("HeadlightCoronaOffset").next();
    let lights = lamp.map(|position| Lights { position, mirror: position.x != 0.0, ..Lights::default() });
    let horn = SeatAction::Sound(Default::default());
    let mut actions: Vec<_> = lights.map(SeatAction::Lights).into_iter().chain([horn]).collect();
    if class.items("DriverWeapons").count() > 0 {
        actions.extend(gun(hull, looks::is_tank(class)));
    }
    let seat = any_seat(class, hull);
    let recline_deg =
        (seat.recline_deg + (class.get("DriveRot").num("Pitch") * ROTATOR).to_degrees()).clamp(-45.0, 90.0);
    let name = "driver".to_owned();
    let heading_deg = heading_deg(**class);
    Seat { name, driver: true, position, heading_deg, recline_deg, visible, first_person, actions, ..seat }
}

fn seats(class: &Defaults, estimates: &Estimates, hull: &Hull) -> Vec<Seat> {
    let has_turret = looks::is_tank(class) && class.items("DriverWeapons").count() == 0;
    let others = passengers(class).enumerate().map(|(index, (entry, bone, armed))| Seat {
        name: format!("{} {}", if armed { "gunner" } else { "rider" }, index + 1),
        position: estimates
            .point(bone)
            .map_or(perch(hull, index, armed), |bone| bone + seat_offset(class, entry, armed)),
        heading_deg: heading_deg(entry),
        visible: !armed || !looks::is_tank(class),
        actions: if armed { gun(hull, has_turret && index == 0) } else { Vec::new() },
        ..any_seat(class, hull)
    });
    [driver(class, hull)].into_iter().chain(others).collect()
}

pub(super) fn fit(vehicle: &mut Vehicle, class: &Defaults, estimates: &Estimates, hull: &Hull) {
    vehicle.seats = seats(class, estimates, hull);
    vehicle.camera.distance = (class.num("TPCamDistance") * class.uu).clamp(0.5, 200.0);
    // The game's distances are chosen for its own view, which is 90° across a 4:3 screen.
    vehicle.camera.field_of_view_deg = 74.0;
    let can_flip = class.family.has("kcar") || class.flag("bCanFlip");
    let torque = if can_flip { class.num("FlipTorque") * class.torque } else { 0.0 };
    vehicle.flipping = Flipping { torque, time: class.num("FlipTime") };
}
