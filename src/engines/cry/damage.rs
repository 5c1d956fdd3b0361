//! Components as damage zones, with their multipliers, behaviours, groups and templates.

use glam::Vec3;

use super::{
    Translator,
    cursor::Cursor,
    outline::{Namer, own_box},
    tree::TEMPLATES,
};
use crate::{
    geometry::scene::bounds,
    model::{
        Vehicle,
        damage::{
            AISignal, Behaviour, BlowTire, Burn, Damage, Delayed, Destroy, DetachPart, Effect, Explosion, Group,
            Impulse, Indicator, MovementNotification, Multiplier, Particles, Sequence, Sink, SpawnDebris, Trigger,
            Zone,
        },
    },
};

/// The most items that the native lists of zones, groups, steps and multipliers hold.
const MOST: usize = 256;

/// What a behaviour acts from.
struct Setting<'s> {
    /// The centre of its zone.
    centre: Vec3,
    /// The wheels that belong to its zone, and those on its side.
    wheels: Vec<&'s str>,
    side: Vec<&'s str>,
    mass: f32,
}

impl Translator<'_, '_> {
    /// `vehicle` has its body and its wheels already.
    pub fn damage(&self, vehicle: &Vehicle, mass: f32) -> Damage {
        let root = self.outline.root;
        let usual = Damage::default();
        let mut namer = Namer::default();
        let settings = root.get("Damages");
        let zones: Vec<Zone> =
            root.items("Components").take(MOST).filter_map(|at| self.zone(at, &mut namer, vehicle, mass)).collect();
        let hull = zones.iter().find(|zone| zone.hull);
        let setting = Setting {
            centre: hull.map_or(self.hull().0, |hull| hull.position),
            wheels: Vec::new(),
            side: Vec::new(),
            mass,
        };
        let groups = settings.items("DamagesGroups").take(MOST).map(|group| self.sequence(group, &setting));
        // What a crash does is in the game's code. The native line stands in for it, and the threshold shifts that.
        let per_point = (usual.collision_max_speed - usual.collision_min_speed) / usual.collision_damage;
        let shift = (settings.number("collDamageThreshold") * per_point).clamp(0.0, 500.0);
        Damage {
            collision_min_speed: usual.collision_min_speed + shift,
            collision_max_speed: usual.collision_max_speed + shift,
            water_damage: 0.0,
            multipliers: multipliers(settings),
            groups: groups.collect(),
            zones,
            ..usual
        }
    }

    /// `None` for a component that cannot be hit.
    fn zone(&self, at: Cursor, namer: &mut Namer, vehicle: &Vehicle, mass: f32) -> Option<Zone> {
        let name = at.text("name");
        let health = Some(at.number("damageMax")).filter(|&health| health > 0.0)?;
        let hull = name.eq_ignore_ascii_case("hull");
        let members: Vec<_> = self.outline.parts.iter().filter(|part| part.at.says("component", name)).collect();
        let axles = || vehicle.axles.iter().zip(&vehicle.tyres);
        let wheels = || axles().filter(|(axle, _)| members.iter().any(|part| part.name == axle.name));
        let found = if at.flag("useBoundsFromParts") && !hull {
            // With no part it has no bounds. The game hurts such a one itself, as it does FlippedOver.
            members.first()?;
            let of_wheels =
                wheels().map(|(axle, tyre)| (axle.position, Vec3::splat(2.2 * tyre.radius).with_x(tyre.width + 0.1)));
            let pieces = vehicle.body.parts.iter().filter(|piece| members.iter().any(|part| part.name == piece.name));
            let boxes = of_wheels.chain(pieces.map(|piece| (piece.position, piece.shape.size())));
            let corners = bounds(boxes.flat_map(|(centre, size)| [centre - size / 2.0, centre + size / 2.0]));
            corners.map(|(low, high)| (low.midpoint(high), high - low))
        } else {
            own_box(at)
        };
        let (position, size) = found.unwrap_or(self.hull());
        let side = axles()
            .filter(|(axle, _)| axle.position.x * position.x > 0.0)
            .map(|(axle, _)| axle.name.as_str())
            .collect();
        let setting =
            Setting { centre: position, wheels: wheels().map(|(axle, _)| axle.name.as_str()).collect(), side, mass };
        let triggers = at.items("DamageBehaviors").flat_map(|at| {
            self.behaviours(at, &setting).into_iter().map(move |behaviour| {
                let [from, until] = ["damageRatioMin", "damageRatioMax"].map(|key| at.number(key).clamp(0.0, 1.0));
                Trigger { from, until, behaviour }
            })
        });
        Some(Zone {
            name: namer.unique(name, "component"),
            health,
            hull,
            whole_vehicle: found.is_none(),
            position,
            size: size.max(Vec3::splat(0.01)),
            hull_share: if hull { 1.0 } else { at.number("hullAffection").max(0.0) },
            in_quarters: at.flag("useDamageLevels"),
            multipliers: multipliers(at),
            triggers: triggers.take(64).collect(),
            ..Zone::default()
        })
    }

    /// A group's behaviours, after those of its templates.
    fn sequence(&self, group: Cursor, setting: &Setting) -> Sequence {
        let mut chain = vec![group];
        let mut steps = Vec::new();
        while let Some(user) = chain.last().copied().filter(|user| !user.text("useTemplate").is_empty()) {
            let name = user.text("useTemplate");
            let Some(template) =
                self.outline.root.items(TEMPLATES).find(|other| other.text("name").eq_ignore_ascii_case(name))
            else {
                let destroys = name.to_lowercase().contains("destroy");
                let outcome =
                    if destroys { "plain destruction stands in for it" } else { "its behaviours are left out" };
                user.get("useTemplate").warn(format!(
                    "the damage template `{name}` is missing, so {outcome}. If the base game has it, point at that with \
                     --base, or with Base games in the editor's File menu. Its .pak archives must be unpacked first"
                ));
                let stand_ins = [Behaviour::Destroy(Destroy {}), Behaviour::SpawnDebris(SpawnDebris {})];
                steps.extend(
                    stand_ins.into_iter().filter(|_| destroys).map(|behaviour| Delayed { delay: 0.0, behaviour }),
                );
                break;
            };
            if chain.iter().any(|known| std::ptr::eq(known.value, template.value)) {
                break;
            }
            chain.push(template);
        }
        for subgroup in chain.iter().rev().flat_map(|group| group.items("DamagesSubGroups")) {
            let behaviours = subgroup.items("DamageBehaviors").flat_map(|at| self.behaviours(at, setting));
            steps.extend(
                behaviours
                    .take(MOST.saturating_sub(steps.len()))
                    .map(|behaviour| Delayed { delay: subgroup.number("delay").max(0.0), behaviour }),
            );
        }
        Sequence { name: group.text("name").to_owned(), steps }
    }

    /// The share of its drive that a ruined component takes away. An arcade car's damage never reaches its wheels.
    fn power_loss(&self) -> f32 {
        match (self.outline.movement.arcade, self.outline.movement.tracked) {
            (true, true) => 0.4,
            (true, false) => 0.0,
            _ => MovementNotification::default().loss,
        }
    }

    /// None for a class that is not simulated, and one for each wheel of a track.
    fn behaviours(&self, behaviour: Cursor, setting: &Setting) -> Vec<Behaviour> {
        let class = behaviour.get("class").value.as_str().unwrap_or_default();
        let at = behaviour.get(class);
        let offset = || self.helper(at.text("helper")).map_or(Vec3::ZERO, |place| place - setting.centre);
        let flats = |wheels: &[&str]| {
            wheels.iter().map(|&axle| Behaviour::BlowTire(BlowTire { axle: axle.to_owned() })).collect()
        };
        let all = match class.to_lowercase().as_str() {
            "blowtire" => flats(&setting.wheels),
            "destroytread" => flats(&setting.side),
            "destroy" => vec![Behaviour::Destroy(Destroy {})],
            "spawndebris" => vec![Behaviour::SpawnDebris(SpawnDebris {})],
            "sink" => vec![Behaviour::Sink(Sink::default())],
            "indicator" => vec![Behaviour::Indicator(Indicator::default())],
            "group" => vec![Behaviour::Group(Group { group: at.text("name").to_owned() })],
            "aisignal" => vec![Behaviour::AISignal(AISignal { signal: at.number("signalId") as i32 })],
            "effect" => vec![Behaviour::Effect(Effect { look: look(at.text("effect")), ..Effect::default() })],
            "detachpart" => {
                let part = self.outline.part(at.text("part")).map(|part| self.outline.parts[part].name.clone());
                part.map(|part| Behaviour::DetachPart(DetachPart { part })).into_iter().collect()
            }
            "movementnotification" => {
                vec![Behaviour::MovementNotification(MovementNotification {
                    steering: at.flag("isSteering"),
                    loss: self.power_loss(),
                })]
            }
            "burn" => vec![Behaviour::Burn(Burn {
                interval: at.number("interval").max(0.05),
                self_damage: at.number("selfDamage"),
                damage: at.number("damage"),
                radius: at.number("radius"),
            })],
            "explosion" => vec![Behaviour::Explosion(Explosion {
                damage: at.number("damage"),
                radius: at.number("radius"),
                impulse: at.number("pressure"),
                offset: offset(),
            })],
            "impulse" => vec![Behaviour::Impulse(Impulse {
                min: at.number("forceMin").abs() * setting.mass,
                max: at.number("forceMax").abs() * setting.mass,
                direction: at.point("direction").normalize_or(Vec3::Y),
                offset: offset(),
            })],
            _ => Vec::new(),
        };
        if !all.is_empty() {
            behaviour.text("class");
        }
        all
    }
}

/// The effect itself is in the game's particle library, so its name must tell.
fn look(effect: &str) -> Particles {
    let name = effect.to_lowercase();
    let looks = [
        (["light", "spark", "electr"], Particles::Sparks),
        (["tire", "tyre", "steam"], Particles::Steam),
        (["fire", "burn", "destroy"], Particles::Fire),
    ];
    looks
        .into_iter()
        .find(|(words, _)| words.iter().any(|word| name.contains(word)))
        .map_or(Particles::Smoke, |found| found.1)
}

/// Those for a projectile come first, as the game looks for them first.
fn multipliers(holder: Cursor) -> Vec<Multiplier> {
    let by = |key: &'static str| {
        let named = holder
            .items("DamageMultipliers")
            .filter(move |at| !at.text(key).is_empty() && at.number("multiplier") >= 0.0);
        named.map(move |at| Multiplier {
            name: at.text(key).to_owned(),
            factor: at.number("multiplier"),
            splash: at.number("splash").max(0.0),
        })
    };
    by("ammoType").chain(by("damageType")).take(MOST).collect()
}
