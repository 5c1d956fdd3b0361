//! A drive kept to be driven again: by its raw inputs, or by its line and speed.

use std::{path::Path, sync::Arc};

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::driver::Input;
use crate::{
    document::{Encoding, Error, lines::line_at, storage},
    geometry::Route,
    model::Problem,
    sim::Chassis,
};

const VERSION: u32 = 1;
/// Metres between the points of the line.
const SPACING: f32 = 2.0;
/// The autopilot does not stop where the driver did, or it would never go on. In m/s.
const SLOWEST: f32 = 2.5;

/// It starts from rest.
#[derive(Debug, Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Recording {
    version: u32,
    pub position: Vec3,
    pub heading: f32,
    /// In s.
    pub duration: f64,
    /// What was pressed from each time on.
    inputs: Vec<(f64, Input)>,
    /// Points passed, as (x, z), and the speed there in m/s.
    line: Vec<(Vec2, f32)>,
}

impl Recording {
    pub const EXTENSION: &str = "drive";

    pub fn starting_at(position: Vec3, heading: f32) -> Self {
        Self { version: VERSION, position, heading, ..Self::default() }
    }

    /// Notes a step that begins at `time`.
    pub fn add(&mut self, time: f64, input: Input, chassis: &Chassis, dt: f32) {
        if self.inputs.last().is_none_or(|last| last.1 != input) {
            // Half a step early, so that rounding cannot move a change to the next step.
            self.inputs.push((((time - f64::from(dt) / 2.0) * 1e5).round() / 1e5, input));
        }
        let point = chassis.centre().xz();
        if self.line.last().is_none_or(|last| last.0.distance(point) >= SPACING) {
            self.line.push((point, chassis.speed()));
        }
        self.duration = time + f64::from(dt);
    }

    pub fn input_at(&self, time: f64) -> Input {
        self.inputs[..self.inputs.partition_point(|change| change.0 <= time)]
            .last()
            .map_or_else(Input::default, |change| change.1)
    }

    /// Whether it went far enough to have a line to follow.
    pub fn has_line(&self) -> bool {
        self.line.len() > 3
    }

    /// The line, and the speed at each of its points.
    pub fn line(&self) -> (Route, Arc<[f32]>) {
        let route = Route::through(&self.line.iter().map(|point| point.0).collect::<Vec<_>>(), false, SPACING);
        let (mut leg, mut passed) = (0, 0.0);
        let speeds = (0..route.points().len()).map(|index| {
            while leg + 1 < self.line.len() && passed + SPACING / 2.0 < index as f32 * route.spacing() {
                passed += self.line[leg].0.distance(self.line[leg + 1].0);
                leg += 1;
            }
            self.line.get(leg).map_or(0.0, |point| point.1).max(SLOWEST)
        });
        let speeds = speeds.collect();
        (route, speeds)
    }

    pub fn save(&self, file: &Path) -> Result<(), Error> {
        let layout = ron::ser::PrettyConfig::new().depth_limit(2).separator("");
        let text = ron::ser::to_string_pretty(self, layout).map_err(|cause| Error::io(file, "save it", cause))?;
        storage::write_atomically(file, text.as_bytes()).map(drop).map_err(|cause| Error::io(file, "save it", cause))
    }

    pub fn open(file: &Path) -> Result<Self, Error> {
        let bytes =
            storage::read(file, storage::MAX_RECORDING_BYTES).map_err(|cause| Error::io(file, "read it", cause))?;
        let (text, _) = Encoding::decode(&bytes).map_err(|cause| Error::io(file, "read it", cause))?;
        let refuse = |problem: Problem| Error::new(file.display(), problem);
        let recording: Self = ron::from_str(&text).map_err(|fault: ron::error::SpannedError| {
            refuse(
                Problem::error(format!("this is not a recorded drive: {}", fault.code)).on_line(fault.span.start.line),
            )
        })?;
        match recording.fault() {
            Some((key, fault)) => {
                Err(refuse(Problem::error(fault).on_line(line_at(&text, text.find(key).unwrap_or(0)))))
            }
            None => Ok(recording),
        }
    }

    /// The key at fault, and the cause.
    fn fault(&self) -> Option<(&'static str, &'static str)> {
        let near = |point: Vec2| point.abs().cmplt(Vec2::splat(1e5)).all();
        let pressable = |axes: super::driver::Axes| axes.all().all(|axis| axis.abs() <= 1.0);
        let checks = [
            (self.version <= VERSION, "version", "this drive was recorded by a newer Skidpad"),
            (self.duration > 0.0 && self.duration < 1e6, "duration", "`duration` must be a positive number of seconds"),
            (
                near(self.position.xz()) && self.position.y.abs() < 1e3 && self.heading.is_finite(),
                "position",
                "`position` or `heading` is out of range",
            ),
            (self.inputs.is_sorted_by(|a, b| a.0 <= b.0), "inputs", "the times of `inputs` must ascend"),
            (
                self.inputs.iter().all(|(_, it)| pressable(it.keys) && pressable(it.pad) && it.wheel.abs() <= 1.0),
                "inputs",
                "`inputs` must lie between −1 and 1",
            ),
            (
                self.line.iter().all(|point| near(point.0) && point.1.is_finite()),
                "line",
                "a point of `line` is out of range",
            ),
            (
                self.line.windows(2).all(|pair| (0.1..50.0).contains(&pair[0].0.distance(pair[1].0))),
                "line",
                "the points of `line` must be 0.1 to 50 m apart",
            ),
        ];
        checks.into_iter().find(|check| !check.0).map(|(_, key, fault)| (key, fault))
    }
}
