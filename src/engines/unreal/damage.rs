//! Health, armour and weak spots.

use glam::Vec3;

use super::{
    family::Family,
    looks::HULL,
    props::{Defaults, Props},
};
use crate::{
    document::game::{Estimates, Hull},
    model::damage::{
        Behaviour, Damage, Destroy, Effect, Explosion, Indicator, MovementNotification, Multiplier, Particles, Trigger,
        Zone, types,
    },
};

/// A direct hit by a tank's gun, which is taken to get through.
const SHELL: &str = "shell";
/// What a hit on the engine of one of Darkest Hour's armoured vehicles does, both to it and to the hull.
const ARMOURED_ENGINE_SHARE: f32 = 0.55;

pub(super) fn weak_spots<'a>(class: &Defaults<'a>) -> impl Iterator<Item = Props<'a>> + use<'a> {
    class.items("VehHitpoints").take(if class.family.has("ro") { 64 } else { 0 })
}

fn is_engine(spot: Props) -> bool {
    let kind = spot.text("HitPointType");
    kind.eq_ignore_ascii_case("HP_Engine") || kind.is_empty() && spot.text("PointBone").eq_ignore_ascii_case("engine")
}

/// Whether the spot's `DamageMultiplier` counts: an engine's for the engine, and an ammunition store's for the hull.
pub(super) fn heeds_multiplier(class: &Defaults, spot: Props) -> bool {
    if is_engine(spot) {
        return !class.family.has("dh");
    }
    let is_store = spot.text("HitPointType").eq_ignore_ascii_case("HP_AmmoStore");
    is_store && matches!(class.family, Family::RedOrchestraTank | Family::DarkestHour)
}

fn when(from: f32, behaviour: Behaviour) -> Trigger {
    Trigger { from, behaviour, ..Trigger::default() }
}

/// Red Orchestra's damage types each have a factor for tanks, for carriers and for the rest. These are those of a
/// rifle, of a shell's blast and of the shell itself.
fn armour(class: &Defaults) -> Vec<Multiplier> {
    if !class.family.has("ro") {
        return Vec::new();
    }
    let is_darkest_hour = class.family.has("dh");
    let factors = match class.flag("bIsApc") && class.family != Family::RedOrchestraTank {
        true => [0.0, 0.25, if is_darkest_hour { 0.75 } else { 1.0 }],
        false if class.family.is_armoured() => [0.0, 0.05, 1.0],
        false => [0.1, 0.5, if is_darkest_hour { 1.5 } else { 1.0 }],
    };
    let multiplier =
        |(name, factor): (&str, f32)| Multiplier { name: name.to_owned(), factor, ..Multiplier::default() };
    [types::BULLET, types::EXPLOSION, SHELL].into_iter().zip(factors).map(multiplier).collect()
}

fn whole(class: &Defaults, hull: &Hull) -> Zone {
    let offset = class.at("DamagedEffectOffset") - hull.position;
    let effect = |look, key, usual: f32| {
        let left = if class.family.has("combat") { class.num(key).min(1.0) } else { usual };
        when(1.0 - left, Behaviour::Effect(Effect { look, offset }))
    };
    let mut triggers = vec![
        effect(Particles::Smoke, "DamagedEffectHealthSmokeFactor", 0.5),
        effect(Particles::Fire, "DamagedEffectHealthFireFactor", 0.25),
        when(1.0, Behaviour::Destroy(Destroy {})),
    ];
    let explosion = match class.family.has("combat") {
        true => Some(Explosion {
            damage: class.num("ExplosionDamage"),
            radius: class.num("ExplosionRadius") * class.uu,
            ..Explosion::default()
        }),
        false => (!class.text("DestroyEffectClass").is_empty()).then(Explosion::default),
    };
    triggers.extend(explosion.map(|explosion| when(1.0, Behaviour::Explosion(explosion))));
    let health = class.num("Health").max(1.0);
    Zone { name: HULL.to_owned(), health, hull: true, whole_vehicle: true, triggers, ..Zone::default() }
}

fn engine(class: &Defaults, spot: Props) -> Zone {
    let (own_share, hull_share) = match class.family {
        Family::DarkestHourTank => (ARMOURED_ENGINE_SHARE, ARMOURED_ENGINE_SHARE),
        Family::DarkestHour => (1.0, 1.0),
        _ => (spot.num("DamageMultiplier"), 1.0),
    };
    // A multiplier of the zone's own would replace the armour's, so its health is scaled instead.
    let health = if own_share > 0.0 { (class.num("EngineHealth").max(1.0) / own_share).min(1e9) } else { 0.0 };
    let triggers = vec![
        when(0.5, Behaviour::Indicator(Indicator::default())),
        when(1.0, Behaviour::MovementNotification(MovementNotification { steering: false, loss: 1.0 })),
    ];
    Zone { name: "engine".to_owned(), health, hull_share, triggers, ..Zone::default() }
}

fn weak_spot(class: &Defaults, estimates: &Estimates, index: usize, spot: Props) -> Zone {
    let bone = spot.text("PointBone");
    let kind = spot.text("HitPointType");
    let zone = if is_engine(spot) {
        engine(class, spot)
    } else {
        Zone {
            name: format!("{} {index}", kind.strip_prefix("HP_").unwrap_or("weak spot")),
            health: class.num("Health").max(1.0),
            hull_share: if heeds_multiplier(class, spot) { spot.num("DamageMultiplier") } else { 1.0 },
            ..Zone::default()
        }
    };
    Zone {
        position: estimates.point(bone).unwrap_or_default() + class.place(spot.get("PointOffset")),
        size: Vec3::splat(2.0 * spot.num("PointRadius") * class.uu),
        ..zone
    }
}

pub(super) fn damage(class: &Defaults, estimates: &Estimates, hull: &Hull) -> Damage {
    let whole = whole(class, hull);
    let spots = weak_spots(class).enumerate().filter(|(_, spot)| spot.num("PointRadius") > 0.0);
    let spots = spots.map(|(index, spot)| weak_spot(class, estimates, index, spot));
    Damage {
        collision_damage: 0.5 * whole.health,
        water_damage: if class.family.has("ro") { 0.0 } else { class.num("WaterDamage") },
        multipliers: armour(class),
        zones: [whole].into_iter().chain(spots).collect(),
        ..Damage::default()
    }
}
