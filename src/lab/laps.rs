//! Timing laps of a closed route, whoever drives.

use glam::Vec3Swizzles;

use super::run::Id;
use crate::{
    geometry::Route,
    sim::{VehicleState, channel::Channel},
};

pub(crate) const SECTORS: usize = 3;
/// What a lap keeps of each point that it passes.
pub(crate) const KEPT: [&str; 5] = ["speed", "throttle", "brake", "steer", "lateral_g"];
/// Metres between those points.
pub(crate) const SPACING: f32 = 2.0;
/// The line is this far along the route, so that a vehicle which stands at the route's start is behind it, in m.
const LINE: f32 = 4.0;
/// A vehicle this far from the route has left it, in m.
const ASTRAY: f32 = 25.0;

/// It keeps its own traces, and so outlasts the telemetry.
#[derive(Debug, Clone)]
pub(crate) struct Lap {
    pub vehicle: Id,
    /// When it began, on the session's clock.
    pub began: f64,
    /// Since then, in s.
    pub time: f64,
    /// The times of the sectors that it has finished.
    pub sectors: Vec<f64>,
    /// When each point was passed, and the [`KEPT`] channels there.
    pub passed: Vec<(f64, [f32; KEPT.len()])>,
}

impl Lap {
    /// How much later than `other` it passed each point, against metres.
    pub fn gaps(&self, other: &Self) -> impl DoubleEndedIterator<Item = [f64; 2]> {
        let both = self.passed.iter().zip(&other.passed).enumerate();
        both.map(|(index, (own, other))| [index as f64 * f64::from(SPACING), own.0 - other.0])
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct LapTimer {
    pub running: Option<Lap>,
    /// The time, and how far past the line it then was, while it is near the route.
    last: Option<(f64, f32)>,
}

impl LapTimer {
    /// Follows a step. Gives a lap when one is finished.
    pub fn follow(&mut self, route: &Route, id: Id, vehicle: &VehicleState, now: f64) -> Option<Lap> {
        let point = vehicle.chassis.centre().xz();
        let length = route.length();
        let from = self.last.filter(|_| self.running.is_some()).map_or(0.0, |last| last.1);
        let near = route.nearest_around(point, from + LINE).filter(|near| near.offset.abs() < ASTRAY);
        let along =
            near.map(|near| from + (near.distance - LINE - from + length / 2.0).rem_euclid(length) - length / 2.0);
        let (Some((then, before)), Some(along)) =
            (std::mem::replace(&mut self.last, along.map(|along| (now, along))), along)
        else {
            self.running = None;
            return None;
        };
        let reaching =
            |distance: f32| then + (now - then) * f64::from(((distance - before) / (along - before)).clamp(0.0, 1.0));
        let begin = |began| Lap { vehicle: id, began, time: 0.0, sectors: Vec::new(), passed: Vec::new() };
        if before < 0.0 && along >= 0.0 {
            self.running = Some(begin(reaching(0.0)));
        }
        let lap = self.running.as_mut()?;
        lap.time = now - lap.began;
        while let next = lap.passed.len() as f32 * SPACING
            && next <= along.min(length)
        {
            let values = KEPT.map(|id| Channel::named(id).map_or(0.0, |channel| channel.read(vehicle, 0)));
            lap.passed.push((reaching(next) - lap.began, values));
        }
        let sector_end = length * (lap.sectors.len() + 1) as f32 / SECTORS as f32;
        if along >= sector_end {
            lap.sectors.push(reaching(sector_end) - lap.began - lap.sectors.iter().sum::<f64>());
        }
        if lap.sectors.len() < SECTORS {
            return None;
        }
        lap.time = lap.sectors.iter().sum();
        let next = begin(lap.began + lap.time);
        self.last = Some((now, along - length));
        self.running.replace(next)
    }
}
