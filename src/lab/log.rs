//! A log from a game: its columns matched to channels, and its inputs driven again.

use std::sync::{Arc, atomic::Ordering};

use glam::Vec3;

use super::{
    curves::{Point, between},
    sheet::{Column, Sheet},
    study::Progress,
};
use crate::{
    model::{Blueprint, Problem, units::KMH},
    sim::{
        Controls, Lever, World,
        channel::{CHANNELS, Channel},
    },
};

pub(crate) const TIME: &str = "time";
/// From −1 for left to 1, where the channel `steer` is the road wheels' angle.
pub(crate) const STEERING_INPUT: &str = "steering_input";
const INPUTS: [&str; 5] = ["throttle", "brake", "handbrake", "steer", STEERING_INPUT];
/// No more than this is driven again, in s.
const LONGEST: f64 = 1800.0;

/// What a column is.
#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Meaning {
    /// A channel's id, [`TIME`] or [`STEERING_INPUT`]. Empty if it is not used.
    pub id: String,
    /// What gives the channel's unit and sign.
    pub factor: f64,
}

/// Each id that a column can have, with its label and its unit.
pub(crate) fn meanings() -> impl Iterator<Item = (&'static str, &'static str, &'static str)> {
    let controls_first =
        [true, false].into_iter().flat_map(|first| CHANNELS.iter().filter(move |it| (it.group == "Controls") == first));
    let channels = controls_first.filter(|channel| !channel.is_plural()).map(|it| (it.id, it.label, it.unit));
    [(TIME, "Time", "s"), (STEERING_INPUT, "Steering input", "")].into_iter().chain(channels)
}

impl Meaning {
    pub fn of(column: &Column, id: &str) -> Self {
        let unit = meanings().find(|meaning| meaning.0 == id).map_or("", |meaning| meaning.2);
        let is_share = unit == "%" && column.unit().is_none() && is_within_one(column);
        Self { id: id.to_owned(), factor: if is_share { 100.0 } else { column.factor(unit).unwrap_or(1.0) } }
    }

    /// By its title.
    pub fn guess(column: &Column) -> Self {
        let plain = |name: &str| name.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
        let name = plain(column.name());
        let known =
            || meanings().find(|(id, label, _)| plain(id) == name || plain(label) == name).map(|meaning| meaning.0);
        let id = match name.as_str() {
            "t" | "seconds" | "timestamp" => Some(TIME),
            "steer" | "steering" if column.unit().is_none() && is_within_one(column) => Some(STEERING_INPUT),
            "steering" => Some("steer"),
            _ => known(),
        };
        Self::of(column, id.unwrap_or_default())
    }
}

fn is_within_one(column: &Column) -> bool {
    !column.values.iter().any(|value| value.abs() > 1.0)
}

/// Channels against seconds from the first row.
#[derive(Debug, Clone, Default)]
pub(crate) struct Log {
    pub traces: Vec<(&'static str, Vec<Point>)>,
    pub duration: f64,
}

impl Log {
    /// `matched` has a meaning for each column.
    pub fn new(sheet: &Sheet, matched: &[Meaning]) -> Result<Self, Problem> {
        let column = |id: &str| sheet.columns.iter().zip(matched).find(|(_, meaning)| meaning.id == id);
        let (clock, meaning) = column(TIME).ok_or_else(|| Problem::error("no column is the time"))?;
        let times: Vec<f64> =
            clock.numbers()?.map(|time| (time - f64::from(clock.values[0])) * meaning.factor).collect();
        if let Some(row) =
            times.windows(2).position(|pair| pair[0].partial_cmp(&pair[1]).is_none_or(|order| order.is_gt()))
        {
            return Err(Problem::error("the time is missing here, or goes back").on_line(sheet.lines[row + 1]));
        }
        let mut log = Self { traces: Vec::new(), duration: times.last().copied().unwrap_or(0.0) };
        for (id, ..) in meanings().filter(|meaning| meaning.0 != TIME) {
            let Some((column, meaning)) = column(id) else { continue };
            let points = times.iter().zip(column.numbers()?).map(|(&time, value)| [time, value * meaning.factor]);
            log.traces.push((id, points.filter(|point| point[1].is_finite()).collect()));
        }
        Ok(log)
    }

    pub fn trace(&self, id: &str) -> Option<&[Point]> {
        self.traces.iter().find(|trace| trace.0 == id).map(|trace| &*trace.1)
    }

    pub fn has_inputs(&self) -> bool {
        INPUTS.iter().any(|id| self.trace(id).is_some())
    }

    /// The same channels, from this vehicle given the log's inputs on level asphalt. `None` if it was called off.
    pub fn replay(&self, blueprint: &Arc<Blueprint>, progress: &Progress) -> Option<Self> {
        let at = |id: &str, time: f64| self.trace(id).map(|points| between(points, time) as f32);
        let mut world = World::flat(blueprint.clone());
        // From neutral, a gearbox goes straight to the gear for its speed.
        while world.time() < 3.0 {
            world.step(Controls { brake: 1.0, lever: Lever::Neutral, ..Controls::default() });
        }
        if let Some(speed) = at("speed", 0.0).filter(|speed| speed.abs() > 1.0) {
            let velocity = Vec3::Z * (speed / KMH).clamp(-150.0, 150.0);
            world.place(world.origin(), world.vehicle().chassis().rotation, velocity);
        }
        let channels: Vec<&Channel> = self.traces.iter().filter_map(|trace| Channel::named(trace.0)).collect();
        let mut traces: Vec<_> = channels.iter().map(|channel| (channel.id, Vec::new())).collect();
        let start = world.time();
        let duration = self.duration.min(LONGEST);
        while world.time() - start < duration {
            if progress.cancelled.load(Ordering::Relaxed) {
                return None;
            }
            let time = world.time() - start;
            let pedal = |id| at(id, time).unwrap_or(0.0) / 100.0;
            let steer = at(STEERING_INPUT, time);
            world.step(Controls {
                throttle: pedal("throttle"),
                brake: pedal("brake"),
                handbrake: pedal("handbrake"),
                steer: steer.unwrap_or(0.0),
                steer_angle: at("steer", time).filter(|_| steer.is_none()).map(f32::to_radians),
                ..Controls::default()
            });
            for (channel, trace) in channels.iter().zip(&mut traces) {
                trace.1.push([world.time() - start, channel.read(&world.vehicle().state, 0).into()]);
            }
        }
        Some(Self { traces, duration })
    }
}

/// The root of the mean square of the difference, over the time that both cover.
pub(crate) fn apart(logged: &[Point], simulated: &[Point]) -> Option<f64> {
    let end = simulated.last()?[0];
    let squares: Vec<f64> =
        logged.iter().filter(|point| point[0] <= end).map(|&[x, y]| (y - between(simulated, x)).powi(2)).collect();
    (!squares.is_empty()).then(|| (squares.iter().sum::<f64>() / squares.len() as f64).sqrt())
}
