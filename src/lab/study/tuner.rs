//! The nearest tune that meets some targets, by Levenberg and Marquardt's method.
//!
//! Its residuals are each target's relative error, and a light pull on every value toward where it started. The bench's
//! results have small steps in them, from gear changes for one, so slopes are taken over a wide interval, and a search
//! that stalls is begun again with another. Nothing depends on time or on the order in which threads finish.

use std::{cell::RefCell, sync::Arc};

use levenberg_marquardt::{LeastSquaresProblem, LevenbergMarquardt};
use nalgebra::{DMatrix, DVector, Dyn, Owned};
use rayon::prelude::*;

use super::{Knob, Progress, tuned};
use crate::{
    Document, Error,
    lab::bench::{Metric, Outcome, is_unbeaten},
    model::{Blueprint, units::four_figures},
};

/// A target is met within this share of it.
pub(crate) const MET: f64 = 0.02;
/// The search ends once every target is within this.
const CLOSE: f64 = 0.004;
/// A change that brings a result closer by less than this share of its target is not worth making.
const NO_GAIN: f64 = 0.001;
/// A result that cannot be measured counts as this much further from its target than any that can.
pub(super) const NO_RESULT: f64 = 3.0;
/// Each search's interval for slopes, as a share of a knob's range, and its pull toward the start.
const SEARCHES: [(f64, f64); 6] =
    [(0.03, 0.02), (0.08, 0.004), (0.01, 0.002), (0.05, 0.002), (0.02, 0.002), (0.005, 0.001)];
/// From this search on, one that has not met the targets starts from the best of some tunes spread over the bounds.
const FIRST_SCATTERED: usize = 3;
/// Tunes that may be tried for each knob.
const BUDGET: usize = 60;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Bound {
    Equal,
    AtMost,
    AtLeast,
    /// The vehicle cannot be made to fail at all.
    Never,
}

impl Bound {
    pub fn for_metric(metric: Metric) -> &'static [Self] {
        let all = &[Self::Equal, Self::AtMost, Self::AtLeast, Self::Never];
        &all[..if metric.id == "tip_speed_kmh" { 4 } else { 3 }]
    }

    pub fn sign(self) -> &'static str {
        ["=", "<", ">", "never"][self as usize]
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Target {
    pub metric: Metric,
    pub bound: Bound,
    pub value: f32,
}

impl Target {
    pub fn equal(metric: Metric, value: f32) -> Self {
        Self { metric, bound: Bound::Equal, value }
    }

    /// Like `6`, `<6` or `never`.
    pub fn wanted(&self) -> String {
        match self.bound {
            Bound::Equal => self.value.to_string(),
            Bound::Never => self.bound.sign().to_owned(),
            _ => format!("{}{}", self.bound.sign(), self.value),
        }
    }

    /// Never failing is a result too, where more is wanted.
    fn is_answered(&self, outcome: &Outcome) -> bool {
        outcome.as_ref().err().is_none_or(|why| matches!(self.bound, Bound::AtLeast | Bound::Never) && is_unbeaten(why))
    }

    /// As a share of the target. Near zero, as a share of five of the result's last digit.
    ///
    /// A bound allows no miss at all, so its error starts at what an equal target is allowed.
    pub fn error(&self, outcome: &Outcome) -> f64 {
        let Ok(value) = *outcome else { return if self.is_answered(outcome) { 0.0 } else { NO_RESULT } };
        let over = f64::from((value - self.value) / self.value.abs().max(5.0 * self.metric.resolution()));
        match self.bound {
            Bound::Equal => over,
            Bound::AtMost if over > 0.0 => over + MET,
            Bound::AtLeast if over < 0.0 => over - MET,
            Bound::AtMost | Bound::AtLeast => 0.0,
            // The higher the speed at which it fails, the nearer it is to not failing.
            Bound::Never => -30.0 / f64::from(value.max(15.0)),
        }
    }

    pub fn is_met(&self, outcome: &Outcome) -> bool {
        self.error(outcome).abs() <= MET
    }
}

/// Values that were tried, and what they gave for each target.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Trial {
    pub values: Vec<f64>,
    pub outcomes: Vec<Outcome>,
}

impl Trial {
    fn missing(&self, targets: &[Target]) -> usize {
        targets.iter().zip(&self.outcomes).filter(|(target, outcome)| !target.is_answered(outcome)).count()
    }
}

/// A value to start from, and its bounds.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Range {
    pub start: f64,
    pub low: f64,
    pub high: f64,
}

impl Range {
    /// Where a value lies, from 0 to 1. Between positive bounds it is ratios that count.
    fn place(self, value: f64) -> f64 {
        let scale = |value: f64| if self.low > 0.0 { value.ln() } else { value };
        (scale(value.clamp(self.low, self.high)) - scale(self.low)) / (scale(self.high) - scale(self.low)).max(1e-12)
    }

    fn value(self, place: f64) -> f64 {
        let Self { start, low, high } = self;
        let value = if low > 0.0 { low * (high / low).powf(place) } else { low + (high - low) * place };
        if (place - self.place(start)).abs() < 1e-4 { start } else { four_figures(value) }.clamp(low, high)
    }
}

type Make<'a> = &'a (dyn Fn(&[f64]) -> Result<Arc<Blueprint>, Error> + Sync);

struct Search<'a> {
    make: Make<'a>,
    ranges: &'a [Range],
    targets: &'a [Target],
    progress: &'a Progress,
    /// Everything tried so far, in a fixed order.
    trials: RefCell<Vec<Trial>>,
    /// Where this search began, and how far it has moved from there.
    from: DVector<f64>,
    moved: DVector<f64>,
    interval: f64,
    pull: f64,
}

impl Search<'_> {
    /// Tries those that have not been tried, on every core.
    fn attempt(&self, places: &[DVector<f64>]) -> Option<Vec<Trial>> {
        let (known, metrics) =
            (self.trials.take(), self.targets.iter().map(|target| target.metric).collect::<Vec<_>>());
        let Self { make, ranges, progress, .. } = *self;
        let one = |place: &DVector<f64>| {
            let values: Vec<f64> = ranges.iter().zip(place).map(|(range, &place)| range.value(place)).collect();
            let again = known.iter().find(|trial| trial.values == values).cloned();
            again.or_else(|| Some(Trial { outcomes: progress.attempt(make(&values), &metrics)?, values }))
        };
        let trials: Option<Vec<Trial>> = places.par_iter().with_max_len(1).map(one).collect();
        self.trials.replace([known, trials.clone().unwrap_or_default()].concat());
        trials
    }

    fn errors(&self, trial: &Trial) -> DVector<f64> {
        let error = |(index, (target, outcome)): (usize, (&Target, &Outcome))| {
            let trials = self.trials.borrow();
            let measured = trials.iter().map(|trial| &trial.outcomes[index]).filter(|outcome| outcome.is_ok());
            let furthest = || measured.map(|outcome| target.error(outcome).abs()).fold(0.0, f64::max);
            target.error(outcome) + if target.is_answered(outcome) { 0.0 } else { furthest() }
        };
        let errors = self.targets.iter().zip(&trial.outcomes).enumerate().map(error);
        DVector::from_iterator(self.targets.len(), errors)
    }

    fn places(&self, values: impl Iterator<Item = f64>) -> DVector<f64> {
        DVector::from_iterator(
            self.ranges.len(),
            self.ranges.iter().zip(values).map(|(range, value)| range.place(value)),
        )
    }

    fn start(&self) -> DVector<f64> {
        self.places(self.ranges.iter().map(|range| range.start))
    }

    /// The first of those with the fewest missing results that meet every target, or else that have the least error.
    fn best(&self, since: usize) -> Option<Trial> {
        let rank =
            |trial: &Trial| (trial.missing(self.targets), self.errors(trial).amax() > MET, self.errors(trial).norm());
        let trials = self.trials.borrow();
        trials[since..].iter().reduce(|best, trial| if rank(trial) < rank(best) { trial } else { best }).cloned()
    }

    fn is_over(&self) -> bool {
        let trials = self.trials.borrow();
        trials.len() > BUDGET * self.ranges.len() || trials.iter().any(|trial| self.errors(trial).amax() <= CLOSE)
    }

    /// Places spread evenly over the bounds, by Roberts's additive sequence.
    fn scattered(&self, round: usize) -> Vec<DVector<f64>> {
        let (size, count) = (self.ranges.len(), 2 * self.ranges.len() + 4);
        let root = (0..30).fold(2.0f64, |root, _| (1.0 + root).powf(1.0 / (size + 1) as f64));
        let place =
            |index: usize| DVector::from_fn(size, |axis, _| (0.5 + index as f64 / root.powi(axis as i32 + 1)).fract());
        (round * count..(round + 1) * count).map(place).collect()
    }
}

impl LeastSquaresProblem<f64, Dyn, Dyn> for Search<'_> {
    type ResidualStorage = Owned<f64, Dyn>;
    type JacobianStorage = Owned<f64, Dyn, Dyn>;
    type ParameterStorage = Owned<f64, Dyn>;

    fn set_params(&mut self, moved: &DVector<f64>) {
        self.moved = moved.clone();
    }

    fn params(&self) -> DVector<f64> {
        self.moved.clone()
    }

    fn residuals(&self) -> Option<DVector<f64>> {
        let place = &self.from + &self.moved;
        let errors = self.errors(&self.attempt(&[place.map(|place| place.clamp(0.0, 1.0))])?[0]);
        let pulls = (place - self.start()) * self.pull;
        (!self.is_over()).then(|| DVector::from_vec(errors.iter().chain(&pulls).copied().collect()))
    }

    fn jacobian(&self) -> Option<DMatrix<f64>> {
        let (count, size) = (self.targets.len(), self.ranges.len());
        let here = (&self.from + &self.moved).map(|place| place.clamp(0.0, 1.0));
        let step = |axis: usize| if here[axis] + self.interval > 1.0 { -self.interval } else { self.interval };
        let beside =
            |axis: usize| DVector::from_fn(size, |own, _| here[own] + if own == axis { step(axis) } else { 0.0 });
        let trials = self.attempt(&(0..=size).map(beside).collect::<Vec<_>>())?;
        let (errors, mut slopes) = (self.errors(&trials[size]), DMatrix::zeros(count + size, size));
        for (axis, trial) in trials[..size].iter().enumerate() {
            let measured =
                |row: usize| [trial, &trials[size]].iter().all(|it| self.targets[row].is_answered(&it.outcomes[row]));
            let column = (self.errors(trial) - &errors)
                .map_with_location(|row, _, change| if measured(row) { change / step(axis) } else { 0.0 });
            // A value that is held at a bound can do nothing more in that direction.
            let uphill = column.dot(&errors);
            if !(here[axis] == 0.0 && uphill > 0.0 || here[axis] == 1.0 && uphill < 0.0) {
                slopes.view_mut((0, axis), (count, 1)).copy_from(&column);
            }
            slopes[(count + axis, axis)] = self.pull;
        }
        Some(slopes)
    }
}

/// The best values found for whatever `make` turns into a vehicle. `None` if it was called off.
pub(crate) fn solve(make: Make, ranges: &[Range], targets: &[Target], progress: &Progress) -> Option<Trial> {
    let (trials, still) = (RefCell::default(), DVector::zeros(ranges.len()));
    let mut search =
        Search { make, ranges, targets, progress, trials, from: still.clone(), moved: still, interval: 0.0, pull: 0.0 };
    search.attempt(&[search.start()])?;
    for (round, (interval, pull)) in SEARCHES.into_iter().enumerate() {
        let (mut best, tried) = (search.best(0)?, search.trials.borrow().len());
        if search.is_over() {
            break;
        } else if best.missing(targets) > 0
            || round >= FIRST_SCATTERED && round + 1 < SEARCHES.len() && search.errors(&best).amax() > MET
        {
            search.attempt(&search.scattered(round))?;
            best = search.best(tried)?;
        }
        search.from = search.places(best.values.into_iter());
        (search.interval, search.pull, search.moved) = (interval, pull, DVector::zeros(ranges.len()));
        let method =
            LevenbergMarquardt::new().with_scale_diag(false).with_stepbound(0.3).with_ftol(0.01).with_xtol(0.01);
        search = method.with_patience(2).minimize(search).0;
    }
    search.best(0).filter(|_| !progress.cancelled.load(std::sync::atomic::Ordering::Relaxed))
}

pub(crate) fn tune(document: &Document, knobs: &[Knob], targets: &[Target], progress: &Progress) -> Option<Trial> {
    let range = |knob: &Knob| Range { start: knob.value, low: knob.low.min(knob.high), high: knob.low.max(knob.high) };
    let ranges: Vec<Range> = knobs.iter().map(range).collect();
    let make = |values: &[f64]| tuned(document, knobs, values);
    pruned(solve(&make, &ranges, targets, progress)?, &make, &ranges, targets, progress)
}

/// Puts each value back where it started, unless its change does some good.
fn pruned(found: Trial, make: Make, ranges: &[Range], targets: &[Target], progress: &Progress) -> Option<Trial> {
    let metrics: Vec<Metric> = targets.iter().map(|target| target.metric).collect();
    let is_as_good = |outcomes: &[Outcome]| {
        targets.iter().zip(outcomes.iter().zip(&found.outcomes)).all(|(target, (now, best))| {
            let allowed = (target.error(best).abs() + NO_GAIN).max(CLOSE);
            !target.is_answered(best)
                || target.is_answered(now)
                    && target.error(now).abs() <= allowed
                    && target.is_met(now) >= target.is_met(best)
        })
    };
    let mut kept = found.clone();
    for (index, range) in ranges.iter().enumerate() {
        let mut values = kept.values.clone();
        values[index] = range.start.clamp(range.low, range.high);
        if values != kept.values {
            let outcomes = progress.attempt(make(&values), &metrics)?;
            if is_as_good(&outcomes) {
                kept = Trial { values, outcomes };
            }
        }
    }
    Some(kept)
}
