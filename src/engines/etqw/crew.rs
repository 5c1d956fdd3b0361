//! Seats, weapons, the camera, and what can be shot off.

use glam::{Vec3, vec3};

use super::values::Block;
use crate::{
    document::game::Estimates,
    model::{
        Debris, Finish, Part, Shape, Vehicle,
        damage::{
            Behaviour, Damage, Destroy, DetachPart, Effect, Explosion, Multiplier, Particles, SpawnDebris, Trigger,
            Zone, types,
        },
        seat::{FirstPerson, Flipping, Seat, SeatAction, Sound, Turret, Weapon},
    },
};

/// What the stock game's `dmg_water` does each second: 400 in every three.
const DROWNING: f32 = 400.0 / 3.0;
/// What the game gives a vehicle whose health is 0.
const SPARE_HEALTH: f32 = 2000.0;

pub(super) fn fit(vehicle: &mut Vehicle, root: Block, estimates: &Estimates) {
    // The game's exits are at the feet, and these are at the hips.
    let exits = root.all("exitDef").filter_map(|exit| estimates.point(exit.text("joint")));
    let exits: Vec<Vec3> = exits.map(|exit| exit.with_y(exit.y.max(0.0) + 0.5)).take(64).collect();
    vehicle.seats =
        root.all("positionDef").enumerate().map(|(index, block)| seat(root, block, index, &exits, estimates)).collect();

    let views = root.all("positionDef").take(1).flat_map(|seat| seat.all("view"));
    if let Some(view) = views.filter(|view| view.has("thirdPerson") && view.number("cameraDistance") > 0.0).last() {
        // The game measures from a joint on top of the vehicle, and its view is wider.
        vehicle.camera.distance = (1.3 * view.si("cameraDistance")).clamp(4.0, 200.0);
        vehicle.camera.height = (1.0 + view.si("cameraHeight")).clamp(0.0, 100.0);
    }
    let weight = vehicle.gravity * vehicle.body.parts.iter().map(|part| part.mass).sum::<f32>();
    let width = vehicle.body.parts.iter().map(|part| part.shape.size().x).fold(0.0, f32::max);
    vehicle.flipping = Flipping { torque: (weight * width).clamp(0.0, 1e10), ..Flipping::default() };
    vehicle.damage = damage(root);
    breakables(vehicle, root, estimates);
}

fn seat(root: Block, block: Block, index: usize, exits: &[Vec3], estimates: &Estimates) -> Seat {
    let data = block.get("data");
    let (joint, at_eyes) = block.seat_joint();
    let plain = Seat::default();
    let to_hips = if at_eyes { -plain.first_person.eye } else { Vec3::Y * 0.9 };
    let position = estimates.point(joint).map_or(plain.position, |joint| joint + to_hips);
    let view = block.all("view").next();
    let reach = |clamp: &str, most: f32| {
        let limits =
            view.map(|view| view.get(clamp)).map(|clamp| clamp.number("min").abs().max(clamp.number("max").abs()));
        limits.filter(|&limit| limit > 0.0).map_or(most, |limit| limit.min(most))
    };
    let entry = exits.iter().copied().min_by(|a, b| a.distance(position).total_cmp(&b.distance(position)));
    let mut actions = root.weapon_of(block).map(|weapon| gun(weapon, estimates)).unwrap_or_default();
    actions.extend((index == 0).then(|| SeatAction::Sound(Sound::default())));
    Seat {
        name: block.label("seat", index).rsplit('/').next().unwrap_or_default().replace('_', " "),
        driver: index == 0,
        position,
        visible: data.flag("show_player"),
        shielded: !data.flag("take_damage"),
        entry: entry.unwrap_or(position),
        entry_radius: 2.5,
        exits: if exits.is_empty() { plain.exits.clone() } else { exits.to_vec() },
        first_person: FirstPerson {
            max_yaw_deg: reach("clamp_yaw", 180.0),
            max_pitch_deg: reach("clamp_pitch", 89.0),
            ..plain.first_person
        },
        actions,
        ..plain
    }
}

/// What its shots do is in the projectile's files, so they are plain bullets.
fn gun((mount, map): (Block, Block), estimates: &Estimates) -> Vec<SeatAction> {
    let plain = Weapon::default();
    let yaw = mount.get("clamp_yaw");
    let pitch = mount.get("clamp_pitch");
    let or = |value: f32, otherwise: f32| if value > 0.0 { value } else { otherwise };
    let turret = estimates.point(map.text("gunJointYaw")).map(|position| Turret {
        position,
        gun_pivot: vec3(0.0, 0.2, 0.0),
        yaw_rate_deg_s: or(yaw.number("rate"), 180.0),
        pitch_rate_deg_s: or(pitch.number("rate"), 180.0),
        // The game's yaw is to the left, and its pitch is down.
        min_yaw_deg: -yaw.number("max"),
        max_yaw_deg: -yaw.number("min"),
        min_pitch_deg: -pitch.number("max").clamp(-90.0, 90.0),
        max_pitch_deg: or(-pitch.number("min"), 45.0).min(90.0),
        ..Turret::default()
    });
    let weapon = Weapon {
        name: Some(map.text("weapon_name")).filter(|name| !name.is_empty()).unwrap_or("gun").to_owned(),
        position: estimates.point(map.text("muzzle")).unwrap_or(plain.position),
        interval: or(map.number("fire_rate"), 1.0).max(0.01),
        ..plain
    };
    turret.map(SeatAction::Turret).into_iter().chain([SeatAction::Weapon(weapon)]).collect()
}

fn trigger(from: f32, behaviour: Behaviour) -> Trigger {
    Trigger { from: from.clamp(0.0, 1.0), behaviour, ..Trigger::default() }
}

fn damage(root: Block) -> Damage {
    let entity = root.entity();
    let effect =
        |key, look| trigger(1.0 - entity.number(key) / 100.0, Behaviour::Effect(Effect { look, ..Effect::default() }));
    let triggers = vec![
        effect("damage_smoke", Particles::Smoke),
        effect("damage_level1", Particles::Fire),
        trigger(1.0, Behaviour::Destroy(Destroy {})),
        trigger(1.0, Behaviour::Explosion(Explosion::default())),
        trigger(1.0, Behaviour::SpawnDebris(SpawnDebris {})),
    ];
    let health = if entity.number("health") == 0.0 { SPARE_HEALTH } else { entity.number("health").max(0.0) };
    let hull = Zone { name: "hull".to_owned(), health, hull: true, whole_vehicle: true, triggers, ..Zone::default() };
    let water_damage = if entity.flag("amphibious") { 0.0 } else { DROWNING };
    let mut damage = Damage { water_damage, zones: vec![hull], ..Damage::default() };
    if let Some(part) = root.all("part").next() {
        damage.collision_min_speed = part.si("collisionMinSpeed");
        damage.collision_max_speed = part.si("collisionMaxSpeed");
        let factor = part.number("collisionScale");
        damage.multipliers.push(Multiplier { name: types::COLLISION.to_owned(), factor, ..Multiplier::default() });
    }
    damage
}

fn debris(root: Block, piece: Block) -> Debris {
    let priority =
        root.declared("debris", piece.text("def_brokenPart")).map_or(0.0, |debris| debris.number("priority"));
    Debris {
        loose: true,
        priority: priority.clamp(0.0, 3.0) as u32,
        flip_power: piece.number("flip_power"),
        flip_master: piece.flag("flip_master"),
        stays_visible: piece.flag("noAutoHide"),
    }
}

fn breakables(vehicle: &mut Vehicle, root: Block, estimates: &Estimates) {
    let mut zone = |name: &str, piece: Block, position, size| {
        let triggers = vec![trigger(1.0, Behaviour::DetachPart(DetachPart { part: name.to_owned() }))];
        let name = name.to_owned();
        // The scale is on what the piece takes. The vehicle takes the whole hit either way.
        let health = (piece.number("health") / piece.number("damageScale").max(1e-6)).min(1e9);
        vehicle.damage.zones.push(Zone { name, health, position, size, triggers, ..Zone::default() });
    };
    for (mount, axle) in root.mounts().iter().zip(&mut vehicle.axles) {
        if mount.in_track.is_none() && !axle.visual_only && mount.block.number("health") > 0.0 {
            let size = vec3(1.0, 2.0, 2.0) * mount.block.si("radius").max(0.05);
            zone(&axle.name, mount.block, axle.position, size);
            axle.debris = debris(root, mount.block);
        }
    }
    // The mesh keeps showing such a piece, and a plain box flies off. Without a mesh there is nothing to see.
    let finish = if vehicle.model.file.is_empty() { Finish::Hidden } else { Finish::Paint };
    for (name, piece) in root.breakables() {
        let Some(hull) = estimates.hull(&name) else { continue };
        zone(&name, piece, hull.position, hull.size);
        let position = hull.position;
        let shape = Shape::Box { size: hull.size };
        let debris = debris(root, piece);
        vehicle.body.parts.push(Part { name, position, shape, collides: false, finish, debris, ..Part::default() });
    }
}
