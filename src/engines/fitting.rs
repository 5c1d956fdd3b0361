//! Fitting a vehicle to another engine's laws: after a first translation, the tuner trims it to the source's results.

use std::sync::Arc;

use crate::{
    document::{Document, Error},
    lab::{
        bench::{Metric, Outcome},
        study::{
            Progress, metrics_of,
            tuner::{self, Range, Target},
        },
    },
    model::{Blueprint, Problem},
};

/// What a fit can adjust.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Trim {
    /// Of the bars, or without any, of the springs.
    RollStiffness,
    /// The slip angles of the steered tyres.
    FrontSlip,
    SideGrip,
    Damping,
    Drag,
    Torque,
    /// The brakes' torque, and the friction of a locked tyre.
    Braking,
}

impl Trim {
    pub fn usual_bounds(self) -> (f64, f64) {
        match self {
            Self::RollStiffness => (0.2, 5.0),
            Self::FrontSlip => (0.4, 3.0),
            Self::SideGrip => (0.7, 1.3),
            Self::Drag => (0.3, 4.0),
            Self::Damping | Self::Torque | Self::Braking => (0.5, 2.0),
        }
    }
}

/// A factor for each [`Trim`]. 1 leaves the translation as it is.
#[derive(Debug, Clone, Copy)]
pub(super) struct Trims([f32; 7]);

impl Default for Trims {
    fn default() -> Self {
        Self([1.0; 7])
    }
}

impl Trims {
    pub fn of(self, trim: Trim) -> f32 {
        self.0[trim as usize]
    }

    fn with(mut self, trim: Trim, factor: f64) -> Self {
        self.0[trim as usize] = factor as f32;
        self
    }
}

/// In this order, each trim is fitted to the first of its metrics that the source reaches. One at a time is enough, since
/// the later ones hardly move the earlier results.
const STAGES: [(Trim, &[&str]); 7] = [
    (Trim::Damping, &["drop_low_point_m"]),
    (Trim::SideGrip, &["max_lateral_g"]),
    (Trim::FrontSlip, &["yaw_rate_deg_s"]),
    (Trim::RollStiffness, &["roll_deg"]),
    (Trim::Drag, &["top_speed_kmh"]),
    (Trim::Torque, &["time_to_100_kmh_s", "time_to_60_kmh_s", "speed_at_20_s_kmh"]),
    (Trim::Braking, &["brake_80_kmh_m"]),
];
const ALSO_COMPARED: [&str; 4] = ["com_height_m", "yaw_rise_s", "understeer_deg_per_g", "roll_deg_per_g"];

/// Each metric's outcome in the source, and under the other laws.
pub(super) type Results = Vec<(Metric, [Outcome; 2])>;

pub(super) fn require_car(document: &Document, engine: &str) -> Result<(), Error> {
    let source = document.blueprint();
    if !source.can.drives_on_wheels() || source.can.tracked || source.can.leans || !source.steers_wheels() {
        let why = format!("only a vehicle that stands on its wheels and steers with them can be exported to {engine}");
        return Err(Error::new(document.label(), Problem::error(why)));
    }
    Ok(())
}

/// A trim without `bounds` is left alone. `None` if it was called off.
pub(super) fn fit(
    source: &Arc<Blueprint>,
    simulate: &(dyn Fn(Trims) -> Result<Arc<Blueprint>, Error> + Sync),
    bounds: &dyn Fn(Trim) -> Option<(f64, f64)>,
    progress: &Progress,
) -> Option<(Trims, Results)> {
    let mut metrics = metrics_of(source);
    metrics
        .retain(|metric| ALSO_COMPARED.contains(&metric.id) || STAGES.iter().any(|(_, ids)| ids.contains(&metric.id)));
    let wanted = progress.measure(source, &metrics)?;
    let reached = |id: &&str| {
        let index = metrics.iter().position(|metric| metric.id == *id)?;
        Some(Target::equal(metrics[index], *wanted[index].as_ref().ok()?))
    };
    let mut trims = Trims::default();
    // Torque moves the top speed, so drag and torque are gone over twice.
    for (trim, ids) in [&STAGES[..6], &STAGES[4..]].concat() {
        let Some((target, (low, high))) = ids.iter().find_map(reached).zip(bounds(trim)) else { continue };
        let range = Range { start: trims.of(trim).into(), low, high };
        let solved = tuner::solve(&|values| simulate(trims.with(trim, values[0])), &[range], &[target], progress)?;
        trims = trims.with(trim, solved.values[0]);
    }
    let got = progress.measure(&simulate(trims).ok()?, &metrics)?;
    Some((trims, metrics.into_iter().zip(wanted.into_iter().zip(got).map(Into::into)).collect()))
}
