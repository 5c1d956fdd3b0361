//! Results over a line or a grid of values.

use rayon::prelude::*;

use super::{Knob, Progress, tuned};
use crate::{
    Document,
    lab::bench::{Metric, Outcome},
    model::units::four_figures,
};

#[derive(Debug, Clone)]
pub(crate) struct Point {
    /// For each knob.
    pub values: Vec<f64>,
    /// For each metric.
    pub outcomes: Vec<Outcome>,
}

/// `steps` values of each knob, with the first knob changing fastest. `None` if it was called off.
pub(crate) fn run(
    document: &Document,
    knobs: &[Knob],
    steps: usize,
    metrics: &[Metric],
    progress: &Progress,
) -> Option<Vec<Point>> {
    let count = steps.pow(knobs.len() as u32);
    progress.expect(count);
    let point = |index: usize| {
        let value = |(axis, knob): (usize, &Knob)| {
            let share = (index / steps.pow(axis as u32) % steps) as f64 / (steps - 1) as f64;
            // Rounding the step, and not the value, keeps a narrow range's points apart.
            let value = knob.low + four_figures(share * (knob.high - knob.low));
            format!("{value:.9e}").parse().unwrap_or(value)
        };
        let values: Vec<f64> = knobs.iter().enumerate().map(value).collect();
        Some(Point { outcomes: progress.attempt(tuned(document, knobs, &values), metrics)?, values })
    };
    (0..count).into_par_iter().with_max_len(1).map(point).collect()
}
