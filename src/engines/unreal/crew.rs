//! Seats, cameras, flipping and damage.

use glam::{Vec3, vec3};

use super::{
    looks::{self, GUN, TURRET, on},
    props::{Defaults, Props, ROTATOR},
};
use crate::{
    document::game::{Estimates, Hull, Point},
    model::{
        Vehicle,
        damage::{
            Behaviour, Damage, Destroy, Effect, Explosion, Indicator, MovementNotification, Particles, Trigger, Zone,
        },
        seat::{FirstPerson, Flipping, Lights, Seat, SeatAction, ThirdPerson, Turret, Weapon},
    },
};

/// A seated pawn's origin is this far above its hips, in m.
const PAWN_ORIGIN: f32 = 0.6;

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

/// The bones that passengers and weak spots are on.
pub(super) fn bones(class: &Defaults, hull: &Hull) -> Vec<Point> {
    let seats = passengers(class).enumerate().map(|(index, (_, bone, armed))| (bone, perch(hull, index, armed)));
    let spots = class.items("VehHitpoints").take(64).map(|spot| (spot.text("PointBone"), Vec3::ZERO));
    let named = seats.chain(spots).filter(|bone| !bone.0.is_empty());
    named.map(|(name, position)| Point { name: name.to_owned(), wheel: false, position }).collect()
}

fn heading_deg(entry: Props) -> f32 {
    -(entry.get("DriveRot").num("Yaw") * ROTATOR).to_degrees() % 360.0 + 0.0
}

/// What all the seats have in common.
fn any_seat(class: &Defaults) -> Seat {
    let entry = class.places("EntryPositions").next().unwrap_or(class.at("EntryPosition"));
    let mut exits: Vec<_> = class.places("ExitPositions").filter(|_| class.flag("bRelativeExitPos")).take(64).collect();
    let entry_radius = class.num("EntryRadius") * class.uu;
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
    let limit = Some((class.num("MaxViewYaw") * ROTATOR).to_degrees().min(180.0)).filter(|limit| *limit > 0.0);
    let first_person = FirstPerson {
        eye: eye + class.at("FPCamViewOffset"),
        max_yaw_deg: limit.unwrap_or(usual.max_yaw_deg),
        ..usual
    };
    let lamp = class.places("HeadlightCoronaOffset").next();
    let lights = lamp.map(|position| Lights { position, mirror: position.x != 0.0, ..Lights::default() });
    let horn = SeatAction::Sound(Default::default());
    let mut actions: Vec<_> = lights.map(SeatAction::Lights).into_iter().chain([horn]).collect();
    if class.items("DriverWeapons").count() > 0 {
        actions.extend(gun(hull, looks::is_tank(class)));
    }
    let seat = any_seat(class);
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
        position: estimates.point(bone).unwrap_or(perch(hull, index, armed)) + class.place(entry.get("DrivePos")),
        heading_deg: heading_deg(entry),
        visible: !armed || !looks::is_tank(class),
        actions: if armed { gun(hull, has_turret && index == 0) } else { Vec::new() },
        ..any_seat(class)
    });
    [driver(class, hull)].into_iter().chain(others).collect()
}

fn when(from: f32, behaviour: Behaviour) -> Trigger {
    Trigger { from, behaviour, ..Trigger::default() }
}

fn damage(class: &Defaults, estimates: &Estimates, hull: &Hull) -> Damage {
    let health = class.num("Health").max(1.0);
    let offset = class.at("DamagedEffectOffset") - hull.position;
    let mut triggers = vec![
        when(0.5, Behaviour::Effect(Effect { look: Particles::Smoke, offset })),
        when(0.75, Behaviour::Effect(Effect { look: Particles::Fire, offset })),
        when(1.0, Behaviour::Destroy(Destroy {})),
    ];
    let explosion = match class.family.has("ro") {
        true => Explosion {
            damage: class.num("ExplosionDamage"),
            radius: class.num("ExplosionRadius") * class.uu,
            ..Explosion::default()
        },
        false => Explosion::default(),
    };
    if class.family.has("ro")
        || ["DestroyEffectClass", "DestructionEffectClass"].iter().any(|key| !class.text(key).is_empty())
    {
        triggers.push(when(1.0, Behaviour::Explosion(explosion)));
    }
    let whole =
        Zone { name: looks::HULL.to_owned(), health, hull: true, whole_vehicle: true, triggers, ..Zone::default() };
    let spots = class.items("VehHitpoints").take(64).enumerate().filter(|(_, spot)| spot.num("PointRadius") > 0.0);
    let spots = spots.map(|(index, spot)| {
        let bone = spot.text("PointBone");
        let kind = spot.text("HitPointType");
        let is_engine =
            kind.eq_ignore_ascii_case("HP_Engine") || kind.is_empty() && bone.eq_ignore_ascii_case("engine");
        let stalls = [
            when(0.5, Behaviour::Indicator(Indicator::default())),
            when(1.0, Behaviour::MovementNotification(MovementNotification { steering: false, loss: 1.0 })),
        ];
        Zone {
            name: if is_engine {
                "engine".to_owned()
            } else {
                format!("{} {index}", kind.strip_prefix("HP_").unwrap_or("weak spot"))
            },
            health: if is_engine { class.num("EngineHealth").max(1.0) } else { health },
            position: estimates.point(bone).unwrap_or_default() + class.place(spot.get("PointOffset")),
            size: Vec3::splat(2.0 * spot.num("PointRadius") * class.uu),
            hull_share: spot.num("DamageMultiplier"),
            triggers: if is_engine { stalls.to_vec() } else { Vec::new() },
            ..Zone::default()
        }
    });
    let zones = [whole].into_iter().chain(spots).collect();
    Damage { collision_damage: 0.5 * health, water_damage: class.num("WaterDamage"), zones, ..Damage::default() }
}

pub(super) fn fit(vehicle: &mut Vehicle, class: &Defaults, estimates: &Estimates, hull: &Hull, mass: f32) {
    vehicle.seats = seats(class, estimates, hull);
    vehicle.damage = damage(class, estimates, hull);
    vehicle.camera.distance = (class.num("TPCamDistance") * class.uu).clamp(0.5, 200.0);
    // The game's distances are chosen for its own view, which is 90° across a 4:3 screen.
    vehicle.camera.field_of_view_deg = 74.0;
    let torque = match class.num("FlipTorque") * class.torque {
        _ if class.family.has("svehicle") && !class.flag("bCanFlip") => 0.0,
        0.0 => 0.75 * mass * vehicle.gravity * hull.size.x,
        given => given,
    };
    vehicle.flipping = Flipping { torque, time: class.num("FlipTime") };
}
