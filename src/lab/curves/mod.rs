//! A vehicle's curves, from the functions that the simulation runs, and ways to shape them in a file's own keys.

pub(crate) mod handles;
pub(crate) mod handling;
pub(crate) mod keys;
pub(crate) mod shaping;
pub(crate) mod starts;
mod table;
#[cfg(test)]
mod tests;
mod turn;
pub(crate) mod upkeep;

use crate::model::{
    Blueprint, Grip,
    law::Axis,
    units::{KMH, RPM, four_figures},
};

pub(crate) type Point = [f64; 2];

const SAMPLES: usize = 160;

/// A curve that any law has.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Plot {
    LongitudinalFriction,
    LateralFriction,
    Spring,
    Damper,
    Torque,
    Power,
    Gears,
    SteeringLock,
}

pub(crate) struct About {
    pub id: &'static str,
    pub title: &'static str,
    pub y_unit: &'static str,
    /// The horizontal axis's name and unit.
    pub x: (&'static str, &'static str),
}

pub(crate) struct Series {
    pub name: String,
    pub points: Vec<Point>,
    pub peak: Option<Point>,
}

/// One line of a plot.
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    pub plot: Plot,
    pub blueprint: &'a Blueprint,
    /// Its wheel, or its gear.
    pub item: usize,
    /// In N, if it is not the wheel's static load.
    pub load: Option<f32>,
    /// What the ground multiplies friction by, if it is not asphalt.
    pub ground: Option<f32>,
}

impl Plot {
    pub const ALL: [Self; 8] = [
        Self::LongitudinalFriction,
        Self::LateralFriction,
        Self::Spring,
        Self::Damper,
        Self::Torque,
        Self::Power,
        Self::Gears,
        Self::SteeringLock,
    ];

    pub fn about(self) -> About {
        let (id, title, y_unit, x) = match self {
            Self::LongitudinalFriction => ("longitudinal_friction", "Longitudinal friction", "", ("Slip ratio", "")),
            Self::LateralFriction => ("lateral_friction", "Lateral friction", "", ("Slip angle", "°")),
            Self::Spring => ("spring", "Spring force", "N", ("Travel", "mm")),
            Self::Damper => ("damper", "Damper force", "N", ("Speed of compression", "m/s")),
            Self::Torque => ("torque", "Engine torque", "N·m", ("Engine speed", "rpm")),
            Self::Power => ("power", "Engine power", "kW", ("Engine speed", "rpm")),
            Self::Gears => ("gears", "Wheel force in each gear", "N", ("Speed", "km/h")),
            Self::SteeringLock => ("steering_lock", "Steering lock", "°", ("Speed", "km/h")),
        };
        About { id, title, y_unit, x }
    }

    pub fn slip_axis(self) -> Option<Axis> {
        match self {
            Self::LongitudinalFriction => Some(Axis::Longitudinal),
            Self::LateralFriction => Some(Axis::Lateral),
            _ => None,
        }
    }

    pub fn is_of_wheels(self) -> bool {
        self.slip_axis().is_some() || matches!(self, Self::Spring | Self::Damper)
    }

    pub fn exists(self, blueprint: &Blueprint) -> bool {
        let drivetrain = &blueprint.vehicle().drivetrain;
        match self {
            _ if blueprint.is_tyre_rig => self.slip_axis().is_some(),
            Self::Torque | Self::Power => blueprint.peak_torque > 0.0,
            Self::Gears => blueprint.peak_torque * blueprint.gearing() > 0.0 && !drivetrain.forward_ratios().is_empty(),
            Self::SteeringLock => blueprint.steers_wheels(),
            _ => !blueprint.wheels.is_empty(),
        }
    }

    pub fn line(self, blueprint: &Blueprint, item: usize) -> Line<'_> {
        Line { plot: self, blueprint, item, load: None, ground: None }
    }

    /// One for each axle, by its first wheel, or for each gear, or else just one.
    pub fn lines(self, blueprint: &Blueprint) -> Vec<Line<'_>> {
        let items: Vec<usize> = match self {
            _ if !self.exists(blueprint) => Vec::new(),
            _ if blueprint.is_tyre_rig => vec![0],
            _ if self.is_of_wheels() => blueprint.rows().iter().map(|row| row[0]).collect(),
            Self::Gears => (0..blueprint.vehicle().drivetrain.forward_ratios().len()).collect(),
            _ => vec![0],
        };
        items.into_iter().map(|item| self.line(blueprint, item)).collect()
    }

    pub fn line_name(self, index: usize, blueprint: &Blueprint) -> String {
        match self {
            _ if blueprint.is_tyre_rig => "Tyre".to_owned(),
            _ if self.is_of_wheels() => axle_name(index, blueprint.rows().len()),
            Self::Gears => format!("Gear {}", index + 1),
            Self::SteeringLock => "Full input".to_owned(),
            _ => "Full throttle".to_owned(),
        }
    }

    /// On asphalt, at each wheel's static load or at `load`.
    pub fn series(self, blueprint: &Blueprint, load: Option<f32>) -> Vec<Series> {
        let lines = self.lines(blueprint);
        let series = |(index, line): (usize, &Line)| {
            let line = Line { load, ..*line };
            Series { name: self.line_name(index, blueprint), points: line.points(), peak: line.marked_peak() }
        };
        lines.iter().enumerate().map(series).collect()
    }
}

pub(crate) fn axle_name(index: usize, count: usize) -> String {
    match (count, index) {
        (2, 0) => "Front".to_owned(),
        (2, _) => "Rear".to_owned(),
        _ => format!("Axle {}", index + 1),
    }
}

impl Line<'_> {
    /// Engine speed in rad/s for each m/s, in its gear.
    fn gearing(self) -> f32 {
        let ratios = self.blueprint.vehicle().drivetrain.forward_ratios();
        (ratios.get(self.item).unwrap_or(&1.0) * self.blueprint.gearing()).max(1e-6)
    }

    pub fn at(self, x: f64) -> f64 {
        let Self { blueprint, item, .. } = self;
        let drivetrain = &blueprint.vehicle().drivetrain;
        let x = x as f32;
        let friction = |axis, slip| {
            let wheel = &blueprint.wheels[item];
            let tyre = blueprint.tyre(wheel);
            let ground = self.ground.unwrap_or(tyre.surfaces.asphalt);
            let load = self.load.unwrap_or(wheel.static_load);
            match &tyre.grip {
                Grip::Measured { law } if blueprint.is_tyre_rig => ground * law.friction(axis, slip, load),
                _ => tyre.friction(axis, slip, load, ground),
            }
        };
        f64::from(match self.plot {
            Plot::LongitudinalFriction => friction(Axis::Longitudinal, x),
            Plot::LateralFriction => friction(Axis::Lateral, x.to_radians()),
            Plot::Spring => blueprint.wheels[item].rates.force(x / 1e3),
            Plot::Damper => blueprint.wheels[item].rates.damper_force(x),
            Plot::Torque => drivetrain.torque(x / RPM),
            Plot::Power => drivetrain.torque(x / RPM) * x / RPM / 1e3,
            Plot::Gears => drivetrain.torque(x / KMH * self.gearing()) * drivetrain.efficiency() * self.gearing(),
            Plot::SteeringLock => blueprint.vehicle().steering.lock(x / KMH).to_degrees(),
        })
    }

    /// Where it begins and ends.
    pub fn span(self) -> [f64; 2] {
        let (idle, redline) = self.blueprint.vehicle().drivetrain.speed_range().unwrap_or_default();
        let wheel = || &self.blueprint.wheels[self.item];
        let span = match self.plot {
            Plot::LongitudinalFriction => [0.0, 1.0],
            Plot::LateralFriction => {
                let peak = wheel().friction.peak_slip[Axis::Lateral as usize].atan().to_degrees();
                [0.0, ((1.5 * peak / 30.0).ceil() * 30.0).clamp(30.0, 90.0)]
            }
            Plot::Spring => [0.0, wheel().rates.travel * 1e3],
            Plot::Damper => [-1.0, 1.0],
            Plot::Torque | Plot::Power => [idle * RPM, redline * RPM],
            Plot::Gears => [idle, redline].map(|speed| speed / self.gearing() * KMH),
            Plot::SteeringLock => [0.0, 220.0],
        };
        // One tyre, unlike a mirrored pair, differs between the two signs of slip.
        if self.blueprint.is_tyre_rig { [-span[1], span[1]] } else { span }.map(f64::from)
    }

    /// For friction they are closer together at the start, where it bends most.
    pub fn places(self, count: usize) -> impl Iterator<Item = f64> + use<> {
        let [from, to] = self.span();
        let crowding = if self.plot.slip_axis().is_some() { 2 } else { 1 };
        let is_two_sided = crowding == 2 && from < 0.0;
        (0..=count).map(move |step| step as f64 / count as f64).map(move |share| match is_two_sided {
            true => to * (2.0 * share - 1.0) * (2.0 * share - 1.0).abs(),
            false => from + (to - from) * share.powi(crowding),
        })
    }

    /// Its peak is among them.
    pub fn points(self) -> Vec<Point> {
        let mut points: Vec<Point> = self.places(SAMPLES).map(|x| [x, self.at(x)]).collect();
        if let Some(peak) = self.marked_peak()
            && let Err(place) = points.binary_search_by(|point| point[0].total_cmp(&peak[0]))
        {
            points.insert(place, peak);
        }
        points
    }

    /// The first place where it is at its highest.
    pub fn peak(self) -> Point {
        let places: Vec<f64> = self.places(SAMPLES).collect();
        let heights: Vec<f64> = places.iter().map(|&x| self.at(x)).collect();
        let most = heights.iter().copied().fold(f64::MIN, f64::max);
        let best = heights.iter().position(|&y| y >= most - 1e-7 * most.abs()).unwrap_or(0);
        let mut low = places[best.saturating_sub(1)];
        let mut high = places[(best + 1).min(SAMPLES)];
        for _ in 0..32 {
            let third = (high - low) / 3.0;
            if self.at(low + third) < self.at(high - third) { low += third } else { high -= third }
        }
        // A table peaks at a round number, which the search only comes near.
        let round = four_figures(high);
        let x = if self.at(round) >= self.at(high) { round } else { high };
        [x, self.at(x)]
    }

    pub fn marked_peak(self) -> Option<Point> {
        (self.plot.slip_axis().is_some() || matches!(self.plot, Plot::Torque | Plot::Power)).then(|| self.peak())
    }
}

/// The height of the straight lines between these points, which ascend in x. It is level beyond their ends.
pub(crate) fn between(points: &[Point], x: f64) -> f64 {
    let next = points.partition_point(|point| point[0] <= x);
    match (next.checked_sub(1).map(|before| points[before]), points.get(next)) {
        (Some([x0, y0]), Some([x1, y1])) => y0 + (y1 - y0) * (x - x0) / (x1 - x0),
        (Some([_, y]), None) | (None, Some(&[_, y])) => y,
        (None, None) => 0.0,
    }
}
