//! A steering wheel and its pedals. No two makes agree on their axes, so the user shows each one.

use std::collections::{BTreeMap, HashMap};

use super::signal::Source;

/// A control that has moved less than this was only brushed.
const LEAST_TRAVEL: f32 = 0.05;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub enum Job {
    Steer,
    Throttle,
    Brake,
    Handbrake,
    ChangeUp,
    ChangeDown,
}

impl Job {
    pub const ALL: [(Self, &str); 6] = [
        (Self::Steer, "Steering wheel"),
        (Self::Throttle, "Throttle pedal"),
        (Self::Brake, "Brake pedal"),
        (Self::Handbrake, "Handbrake lever"),
        (Self::ChangeUp, "Paddle up"),
        (Self::ChangeDown, "Paddle down"),
    ];
}

/// A control, with what it reads at rest and when fully applied. A wheel's full is its lock to the right.
#[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
pub struct Range {
    pub source: Source,
    pub rest: f32,
    pub full: f32,
}

impl Range {
    /// From 0 to 1, or for steering from −1.
    pub fn share(&self, job: Job, value: f32) -> f32 {
        let share = (value - self.rest) / (self.full - self.rest);
        if share.is_finite() { share.clamp(if job == Job::Steer { -1.0 } else { 0.0 }, 1.0) } else { 0.0 }
    }

    pub fn invert(&mut self, job: Job) {
        match job {
            Job::Steer => self.full = 2.0 * self.rest - self.full,
            _ => std::mem::swap(&mut self.rest, &mut self.full),
        }
    }
}

pub type Wheel = BTreeMap<Job, Range>;

/// Watches the user work one control, and let go of it.
#[derive(Debug)]
pub struct Calibration {
    pub job: Job,
    seen: HashMap<Source, Travel>,
}

#[derive(Debug, Clone, Copy)]
struct Travel {
    low: f32,
    high: f32,
    last: f32,
}

impl Calibration {
    pub fn of(job: Job) -> Self {
        Self { job, seen: HashMap::new() }
    }

    pub fn note(&mut self, source: Source, value: f32) {
        let travel = self.seen.entry(source).or_insert(Travel { low: value, high: value, last: value });
        *travel = Travel { low: travel.low.min(value), high: travel.high.max(value), last: value };
    }

    /// That of the control which has moved furthest.
    pub fn range(&self) -> Option<Range> {
        let span = |travel: &Travel| travel.high - travel.low;
        let moved = self.seen.iter().filter(|(_, travel)| span(travel) >= LEAST_TRAVEL);
        let (source, &Travel { low, high, last }) = moved.max_by(|a, b| span(a.1).total_cmp(&span(b.1)))?;
        // A hand does not find a wheel's middle as well as its maker did.
        let rest = if self.job == Job::Steer { 0.0 } else { last };
        Some(Range { source: source.clone(), rest, full: if high - rest >= rest - low { high } else { low } })
    }
}
