//! What a vehicle can take, and what happens as it takes it.

use glam::{Vec3, vec3};

use super::{
    declare::{kinds, record, words},
    schema::{DIRECTION, DURATION, FRACTION, Meta, PLAIN, POSITION, Role, SIZE, SPEED, num},
};

pub(crate) const POINTS: Meta = num("hp", (0.0, 2000.0), (0.0, 1e9));
pub(crate) const BLAST_RADIUS: Meta = num("m", (0.0, 15.0), (0.0, 1000.0));
pub(crate) const IMPULSE: Meta = num("N·s", (0.0, 20e3), (0.0, 1e8));
const MULTIPLIER: Meta = num("×", (0.0, 3.0), (0.0, 1e6));
const PIECE: Meta = PLAIN.role(Role::NameIn(&["body.parts", "axles"]));

/// The damage types that the sandbox itself deals.
pub(crate) mod types {
    pub const BULLET: &str = "bullet";
    pub const EXPLOSION: &str = "explosion";
    pub const COLLISION: &str = "collision";
    pub const FIRE: &str = "fire";
    pub const WATER: &str = "water";
    /// It takes damage away.
    pub const REPAIR: &str = "repair";
    /// In a zone's multipliers, it stands for every type that they do not name.
    pub const ANY: &str = "default";
}

record! {
    /// What the vehicle can take. Nothing is destroyed unless a Destroy behaviour runs.
    pub struct Damage {
        /// No hit does any damage.
        invulnerable: bool = false,
        /// A crash that changes the speed by less than this does no damage.
        collision_min_speed: f32 = 6.5 => SPEED,
        /// A crash that changes it by this much does the full collision damage.
        collision_max_speed: f32 = 26.0 => SPEED,
        /// What the hardest crash does.
        collision_damage: f32 = 500.0 => POINTS,
        /// What each second does while the centre of mass is under water.
        water_damage: f32 = 0.0 => num("hp/s", (0.0, 200.0), POINTS.scale.valid),
        /// The most pieces of debris at once. Beyond it, the oldest of the lowest priority goes.
        debris_budget: u32 = 8 => num("", (0.0, 32.0), (0.0, 256.0)),
        /// For each type of damage that a zone has no multiplier of its own for.
        multipliers: Vec<Multiplier> = Vec::new() => PLAIN.items(0, 256),
        /// The parts of the vehicle that can be hit, each with its bounds and its health.
        zones: Vec<Zone> = Vec::new() => PLAIN.items(0, 256),
        /// Sequences of behaviours that a Group behaviour starts.
        groups: Vec<Sequence> = Vec::new() => PLAIN.items(0, 256),
    }
}

record! {
    /// How much one type of damage counts.
    pub struct Multiplier {
        /// The type: bullet, explosion, collision, fire, water or one of your game's. In a zone, `default` is all others.
        name: String = types::BULLET.to_owned(),
        /// Multiplies the damage. 0 is immune.
        factor: f32 = 1.0 => MULTIPLIER,
        /// Multiplies it again when a blast reaches the zone from outside.
        splash: f32 = 1.0 => MULTIPLIER,
    }
}

record! {
    /// A part of the vehicle that can be hit.
    pub struct Zone {
        /// What the event log calls it.
        name: String = "zone".to_owned(),
        /// How much damage it takes to ruin it. 0 cannot be hit.
        health: f32 = 500.0 => POINTS,
        /// Whether its health is the vehicle's.
        hull: bool = false,
        /// Whether its bounds are the whole vehicle's, and not the box below.
        whole_vehicle: bool = false,
        /// Its box's centre: left, up and forward of the body's origin.
        position: Vec3 = vec3(0.0, 0.6, 1.2) => POSITION,
        /// Its box's width, height and length.
        size: Vec3 = vec3(1.4, 0.7, 1.0) => SIZE,
        /// Adds a twin on the other side. Each one's behaviours then act on the parts and wheels of its own side.
        mirror: bool = false,
        /// Multiplies what the hull takes from a direct hit on this zone.
        hull_share: f32 = 1.0 => MULTIPLIER,
        /// Looks at its triggers only as its damage passes each quarter, as CryEngine does.
        in_quarters: bool = false,
        /// A Rhai script with `fn on_post_damage(old_health, health)` and `fn on_killed()`. It can call print, signal,
        /// destroy, detach, blow_tyre, run_group, effect, hurt and impulse, and keep values in `this`.
        script: String = String::new() => PLAIN.role(Role::Script),
        /// For each type of damage. Types that are not here take the vehicle's.
        multipliers: Vec<Multiplier> = Vec::new() => PLAIN.items(0, 256),
        /// What happens as it is damaged.
        triggers: Vec<Trigger> = Vec::new(),
    }
}

record! {
    /// A behaviour, and the damage that starts it.
    pub struct Trigger {
        /// It starts when the zone has lost this share of its health.
        from: f32 = 1.0 => FRACTION,
        /// A lasting behaviour stops again at this share. 0 lets it go on.
        until: f32 = 0.0 => FRACTION,
        /// What happens.
        behaviour: Behaviour = Behaviour::default(),
    }
}

record! {
    /// Behaviours that follow one another.
    pub struct Sequence {
        /// What a Group behaviour calls it.
        name: String = "group".to_owned(),
        /// Its behaviours.
        steps: Vec<Delayed> = Vec::new() => PLAIN.items(0, 256),
    }
}

record! {
    /// One behaviour of a group.
    pub struct Delayed {
        /// From the group's start.
        delay: f32 = 0.0 => DURATION,
        /// What happens.
        behaviour: Behaviour = Behaviour::default(),
    }
}

kinds! {
    /// What damage makes happen.
    pub enum Behaviour of Behaviour {
        Effect, Destroy, DetachPart, BlowTire, MovementNotification, Burn, Explosion, Impulse, Sink, SpawnDebris, Group,
        Indicator, AISignal,
    }
}

words! {
    /// What an effect looks like.
    pub enum Particles {
        /// Pale steam or light smoke.
        Steam,
        /// Thick black smoke.
        Smoke,
        /// Flames, with smoke.
        Fire,
        /// A stream of sparks.
        Sparks,
    }
}

record! {
    /// Smoke, fire or sparks, until the zone is repaired.
    pub struct Effect {
        /// What it looks like.
        look: Particles = Particles::Smoke,
        /// From the zone's centre: left, up and forward.
        offset: Vec3 = Vec3::ZERO => POSITION,
    }
}

record! {
    /// The vehicle is wrecked: it answers no control, and shields nobody.
    pub struct Destroy {}
}

record! {
    /// A part or a wheel comes off and flies away as debris. Its mass and its collision shape go with it.
    pub struct DetachPart {
        /// A part of the body, or an axle for its wheels.
        part: String = String::new() => PIECE,
    }
}

record! {
    /// A tyre goes flat: it sinks, drags and has half its grip.
    pub struct BlowTire {
        /// The axle whose tyre it is.
        axle: String = String::new() => PLAIN.role(Role::NameIn(&["axles"])),
    }
}

record! {
    /// The zone's damage weakens the engine, or else the steering.
    pub struct MovementNotification {
        /// Whether it is the steering that suffers.
        steering: bool = false,
        /// The share that is lost when the zone is ruined.
        loss: f32 = 0.7 => FRACTION,
    }
}

record! {
    /// Fire that goes on hurting the vehicle, and whatever is near, until the zone is repaired.
    pub struct Burn {
        /// Between one lick and the next.
        interval: f32 = 1.0 => num("s", (0.1, 5.0), (0.05, 3600.0)),
        /// What each does to this vehicle.
        self_damage: f32 = 20.0 => POINTS,
        /// What each does to people and other vehicles.
        damage: f32 = 10.0 => POINTS,
        /// How far it reaches them.
        radius: f32 = 3.0 => BLAST_RADIUS,
    }
}

record! {
    /// A blast that hurts and throws people, props and other vehicles.
    pub struct Explosion {
        /// At its centre.
        damage: f32 = 300.0 => POINTS,
        /// It fades to nothing here.
        radius: f32 = 6.0 => BLAST_RADIUS,
        /// What it throws things at its centre with.
        impulse: f32 = 2000.0 => IMPULSE,
        /// From the zone's centre: left, up and forward.
        offset: Vec3 = Vec3::ZERO => POSITION,
    }
}

record! {
    /// A kick of some size between two. The same run always gets the same one.
    pub struct Impulse {
        /// The least.
        min: f32 = 3000.0 => IMPULSE,
        /// The most.
        max: f32 = 5000.0 => IMPULSE,
        /// In the body's axes.
        direction: Vec3 = Vec3::Y => DIRECTION,
        /// From the zone's centre: left, up and forward.
        offset: Vec3 = Vec3::ZERO => POSITION,
    }
}

record! {
    /// The hull floods and loses its buoyancy.
    pub struct Sink {
        /// How long that takes.
        time: f32 = 8.0 => num("s", (0.0, 30.0), DURATION.scale.valid),
    }
}

record! {
    /// Every part and wheel whose debris is `loose` comes off.
    pub struct SpawnDebris {}
}

record! {
    /// Starts a group of behaviours, each after its delay.
    pub struct Group {
        /// The group to start.
        group: String = String::new() => PLAIN.role(Role::NameIn(&["damage.groups"])),
    }
}

record! {
    /// Lights a warning on the dashboard, until the zone is repaired.
    pub struct Indicator {
        /// What it says. Left empty, it names the zone.
        text: String = String::new(),
    }
}

record! {
    /// Sends a signal to the game's AI. Here it is an event in the log.
    pub struct AISignal {
        /// A number that means something to your game.
        signal: i32 = 1 => num("", (0.0, 100.0), (-2e9, 2e9)),
    }
}

impl Damage {
    /// What a hit of this type is multiplied by in `zone`.
    pub(crate) fn multiplier(&self, zone: &Zone, kind: &str, splash: bool) -> f32 {
        let lists = [(&zone.multipliers, kind), (&zone.multipliers, types::ANY), (&self.multipliers, kind)];
        let found = lists.iter().find_map(|(list, name)| list.iter().find(|item| item.name.eq_ignore_ascii_case(name)));
        found.map_or(1.0, |found| found.factor * if splash { found.splash } else { 1.0 })
    }

    /// The usual types of hit, then any others that a multiplier names.
    pub(crate) fn types(&self) -> Vec<&str> {
        let mut all = vec![types::BULLET, types::EXPLOSION, types::COLLISION, types::FIRE];
        for item in self.multipliers.iter().chain(self.zones.iter().flat_map(|zone| &zone.multipliers)) {
            if !all.iter().chain(&[types::ANY, types::REPAIR, ""]).any(|known| known.eq_ignore_ascii_case(&item.name)) {
                all.push(&item.name);
            }
        }
        all
    }
}
