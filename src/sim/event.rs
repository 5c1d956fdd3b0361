//! Hits, and the things that happen to a vehicle which a game may want to hear of.

use std::{collections::VecDeque, fmt};

use glam::Vec3;

/// The log forgets all but this many.
const REMEMBERED: usize = 200;

/// Damage arriving at a place in the world.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// Its type, which multipliers name: `bullet`, `explosion`, `collision`, `fire`, `water`, `repair` or your own.
    pub kind: String,
    /// In health points, before multipliers.
    pub damage: f32,
    /// In the world.
    pub position: Vec3,
    /// Of its blast, in m. 0 hurts only what holds the position.
    pub radius: f32,
    /// What it pushes with, in N·s: along `direction`, or for a blast away from its centre.
    pub impulse: f32,
    /// The way it was travelling, if any.
    pub direction: Vec3,
}

impl Hit {
    /// A hit with no blast, that pushes nothing.
    pub fn new(kind: &str, damage: f32, position: Vec3) -> Self {
        Self { kind: kind.to_owned(), damage, position, radius: 0.0, impulse: 0.0, direction: Vec3::ZERO }
    }

    /// The share of its blast that reaches this far.
    pub(crate) fn falloff(&self, distance: f32) -> f32 {
        if distance < self.radius { 1.0 - (distance / self.radius).powi(2) } else { 0.0 }
    }
}

/// Something that happened to a vehicle.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Event {
    /// A zone lost health, or with a negative `damage` regained it.
    Damaged {
        zone: String,
        kind: String,
        damage: f32,
        health: f32,
    },
    /// A behaviour began. It is named as in the file.
    Triggered {
        zone: String,
        behaviour: String,
    },
    Destroyed,
    Repaired,
    /// A part or a wheel came off.
    Detached {
        part: String,
    },
    /// From an AISignal behaviour or a script.
    Signal {
        signal: i32,
    },
    /// The vehicle burns or explodes. In a world of your own, it is for you to pass this on to others.
    Blast(Hit),
    /// A weapon fired from `hit.position` along `hit.direction`. In a world of your own, it is for you to trace it.
    Fired {
        weapon: String,
        hit: Hit,
        range: f32,
    },
    /// Somebody in a seat was hurt. Someone on foot has no seat.
    Wounded {
        seat: Option<String>,
        damage: f32,
        health: f32,
    },
    /// A seat's shield spared its occupant.
    Shielded {
        seat: String,
    },
    /// You are now in this seat, or on foot.
    Seated {
        seat: Option<String>,
    },
    /// Something that a script, an extension or the sandbox has to say.
    Note(String),
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Damaged { zone, damage, health, .. } if *damage < 0.0 => {
                write!(f, "{zone} regained {:.0}, and has {health:.0}", -damage)
            }
            Self::Damaged { zone, kind, damage, health } => {
                write!(f, "{zone} took {damage:.0} {kind} damage, and has {health:.0} left")
            }
            Self::Triggered { zone, behaviour } => write!(f, "{zone}: {behaviour}"),
            Self::Destroyed => f.write_str("Destroyed"),
            Self::Repaired => f.write_str("Repaired"),
            Self::Detached { part } => write!(f, "{part} came off"),
            Self::Signal { signal } => write!(f, "AI signal {signal}"),
            Self::Blast(hit) => write!(f, "Dealt {:.0} {} damage within {} m", hit.damage, hit.kind, hit.radius),
            Self::Fired { weapon, .. } => write!(f, "Fired the {weapon}"),
            Self::Wounded { seat: Some(seat), damage, health } => {
                write!(f, "The occupant of {seat} took {damage:.0}, and has {health:.0} left")
            }
            Self::Wounded { damage, health, .. } => {
                write!(f, "The figure on foot took {damage:.0}, and has {health:.0} left")
            }
            Self::Shielded { seat } => write!(f, "The occupant of {seat} was shielded"),
            Self::Seated { seat: Some(seat) } => write!(f, "Moved to {seat}"),
            Self::Seated { seat: None } => f.write_str("Got out"),
            Self::Note(text) => f.write_str(text),
        }
    }
}

/// The latest `N` of something.
#[derive(Debug, Clone)]
pub(crate) struct Latest<T, const N: usize> {
    pub entries: VecDeque<T>,
    /// How many there have ever been.
    pub count: usize,
}

impl<T, const N: usize> Default for Latest<T, N> {
    fn default() -> Self {
        Self { entries: VecDeque::new(), count: 0 }
    }
}

impl<T, const N: usize> Latest<T, N> {
    pub(super) fn add(&mut self, entry: T) {
        self.entries.push_back(entry);
        self.count += 1;
        self.entries.drain(..self.entries.len().saturating_sub(N));
    }

    /// Those that came after the first `seen`.
    pub fn since(&self, seen: usize) -> impl Iterator<Item = &T> {
        self.entries.iter().skip((self.entries.len() + seen).saturating_sub(self.count))
    }
}

/// A vehicle's latest events, each with its time.
#[derive(Debug, Clone, Default)]
pub(crate) struct Log {
    pub events: Latest<(f64, Event), REMEMBERED>,
    /// Seconds that the vehicle has been simulated for.
    pub time: f64,
    /// How many each [`Reader`] has taken.
    taken: [usize; 2],
}

pub(super) enum Reader {
    Caller,
    World,
}

impl Log {
    pub(super) fn add(&mut self, event: Event) {
        self.events.add((self.time, event));
    }

    pub(super) fn take(&mut self, reader: Reader) -> impl Iterator<Item = &Event> {
        let seen = std::mem::replace(&mut self.taken[reader as usize], self.events.count);
        self.events.since(seen).map(|(_, event)| event)
    }
}
