//! Making one vehicle drive like another, as a person would: each result is brought to the other's by a lever of its own.
//!
//! Two vehicles often differ by more than any tune can make up. A search of all the numbers at once then drives every one
//! to its bound and meets nothing, whereas here a result that is out of reach costs only itself.

mod levers;

use std::sync::{Arc, atomic::Ordering};

use self::levers::{Lever, sketch};
use super::{
    Knob, Progress, metrics_of, tuned,
    tuner::{MET, NO_RESULT, Target, Trial},
};
use crate::{
    Document,
    lab::bench::{Metric, Outcome},
    model::{Blueprint, units::four_figures},
};

/// What a player notices, with each before those that it upsets. Of each set, the first that the other has is taken.
const CHARACTER: [&[&str]; 9] = [
    &["max_lateral_g"],
    &["roll_deg"],
    &["top_speed_kmh"],
    &["time_to_60_kmh_s", "speed_at_20_s_kmh"],
    &["brake_80_kmh_m"],
    &["turning_circle_m"],
    &["pivot_rate_deg_s"],
    &["water_speed_kmh"],
    &["climb_rate_m_s"],
];
const ROUNDS: usize = 6;
/// The most values that one pull of a lever tries.
const TRIES: usize = 8;
/// The most levers that one result may use.
const EACH: usize = 3;
/// A result that is within this share of its target is left alone.
const CLOSE: f64 = MET / 2.0;

/// The results of `other` that `own` has too: those that a player notices, or else all of `only`.
pub(crate) fn targets(
    own: &Blueprint,
    other: &Arc<Blueprint>,
    only: &[Metric],
    progress: &Progress,
) -> Option<Vec<Target>> {
    let sets: Vec<Vec<&str>> = match only {
        [] => CHARACTER.map(<[_]>::to_vec).into(),
        only => only.iter().map(|metric| vec![metric.id]).collect(),
    };
    let mut metrics = metrics_of(own);
    metrics.retain(|metric| sets.iter().flatten().any(|id| *id == metric.id));
    let outcomes = progress.measure(other, &metrics)?;
    let measured = |id: &&str| {
        let (metric, outcome) = metrics.iter().zip(&outcomes).find(|(metric, _)| metric.id == *id)?;
        Some(Target::equal(*metric, four_figures(outcome.clone().ok()?.into()) as f32))
    };
    Some(sets.iter().filter_map(|set| set.iter().find_map(measured)).collect())
}

struct Search<'a> {
    document: &'a Document,
    knobs: &'a [Knob],
    progress: &'a Progress,
    values: Vec<f64>,
}

/// The logarithm of a result over its target. A result that is missing is far off, on the side that is not known.
fn miss(target: &Target, outcome: &Outcome) -> f64 {
    match outcome {
        Ok(value) if !target.is_met(outcome) && value * target.value > 0.0 => f64::from(value / target.value).ln(),
        _ => target.error(outcome),
    }
}

impl Search<'_> {
    fn outcomes(&self, values: &[f64], metrics: &[Metric]) -> Option<Vec<Outcome>> {
        self.progress.attempt(tuned(self.document, self.knobs, values), metrics)
    }

    /// Like [`Self::outcomes`], without editing the text.
    fn sketched(&self, values: &[f64], metric: Metric) -> Option<Outcome> {
        let Some(tune) = sketch(self.document, self.knobs, values) else {
            return Some(Err("it is refused".to_owned()));
        };
        self.progress.measure(&tune, &[metric])?.pop()
    }

    /// Moves one lever toward the target by the secant method, and gives the miss that is left if that did any good.
    fn pull(&mut self, Lever { knob: index, mut slope }: Lever, target: &Target, start: f64) -> Option<f64> {
        let knob = &self.knobs[index];
        let ends = [knob.low, knob.high].map(|end| (end / self.values[index]).ln());
        let (mut low, mut high) = (ends[0].min(ends[1]), ends[0].max(ends[1]));
        let value = |moved: f64| four_figures(self.values[index] * moved.exp());
        let mut tried = vec![(0.0, start)];
        let rises = slope > 0.0;
        while let Some(&(at, off)) = tried.last().filter(|last| tried.len() <= TRIES && last.1.abs() > CLOSE / 2.0) {
            // What has been tried bounds the answer, and a step that would leave those bounds halves them.
            let goes_up = (off < 0.0) == rises;
            (low, high) = if goes_up { (at, high) } else { (low, at) };
            let step = at - (off / slope).clamp(-0.7, 0.7);
            let next = if step > low && step < high { step } else { (low + high) / 2.0 };
            let mut values = self.values.clone();
            values[index] = value(next);
            let outcome = self.sketched(&values, target.metric)?;
            // Having lost the result, it has gone too far.
            let lost = outcome.is_err() && start.abs() < NO_RESULT;
            let now = if lost { -start.signum() * NO_RESULT } else { miss(target, &outcome) };
            let measured = (now - off) / (next - at);
            if measured.abs() < 0.01 && outcome.is_ok() && (next - at).abs() > 0.1 {
                break;
            }
            slope = if (measured > 0.0) == rises && measured != 0.0 { measured } else { slope };
            tried.push((next, now));
        }
        let best = tried.iter().map(|one| one.1.abs()).fold(f64::MAX, f64::min);
        // Short of the target, the last tenth of the gain is not worth a far larger change.
        let enough = if best <= MET { best } else { best + 0.1 * (start.abs() - best) };
        let chosen =
            tried.into_iter().filter(|one| one.1.abs() <= enough).min_by(|a, b| a.0.abs().total_cmp(&b.0.abs()));
        let (moved, left) = chosen.filter(|one| one.0 != 0.0 && (best <= MET || start.abs() - best > 0.03))?;
        self.values[index] = value(moved);
        Some(left)
    }
}

/// The numbers that were worth changing, and the nearest that they came. `None` if it was called off.
pub(crate) fn tune(document: &Document, targets: &[Target], progress: &Progress) -> Option<(Vec<Knob>, Trial)> {
    let metrics: Vec<_> = targets.iter().map(|target| target.metric).collect();
    let knobs = levers::knobs(document);
    let mut levers = levers::find(document, &knobs, &metrics, progress)?;
    let values: Vec<_> = knobs.iter().map(|knob| knob.value).collect();
    let mut search = Search { document, knobs: &knobs, progress, values };
    let mut owners = vec![None; knobs.len()];
    let rank = |trial: &Trial| {
        let misses = targets.iter().zip(&trial.outcomes).map(|(target, outcome)| miss(target, outcome).abs());
        misses.map(|off| if off <= MET { off } else { off + 0.1 }).sum::<f64>()
    };
    let mut best = Trial { outcomes: search.outcomes(&search.values, &metrics)?, values: search.values.clone() };
    for _ in 0..ROUNDS {
        let before = search.values.clone();
        for (index, target) in targets.iter().enumerate() {
            let mut off = miss(target, &search.sketched(&search.values, target.metric)?);
            levers[index].retain(|&lever| {
                let owned = owners.iter().filter(|owner| **owner == Some(index)).count();
                let is_own = owners[lever.knob] == Some(index);
                if off.abs() <= CLOSE || !is_own && (owners[lever.knob].is_some() || owned >= EACH) {
                    return true;
                }
                let Some(left) = search.pull(lever, target, off) else { return is_own };
                off = left;
                owners[lever.knob] = Some(index);
                true
            });
        }
        if search.values == before {
            break;
        }
        let trial = Trial { outcomes: search.outcomes(&search.values, &metrics)?, values: search.values.clone() };
        if rank(&trial) < rank(&best) {
            best = trial;
        }
    }
    let (used, values) = knobs.iter().cloned().zip(best.values).filter(|(knob, value)| knob.value != *value).unzip();
    (!progress.cancelled.load(Ordering::Relaxed)).then_some((used, Trial { values, outcomes: best.outcomes }))
}
