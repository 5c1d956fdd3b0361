//! Making one vehicle drive like another: the other's results become targets, and the numbers that move them are found.

use std::sync::Arc;

use rayon::prelude::*;

use super::{
    Knob, Progress,
    influence::essentials,
    metrics_of, tuned,
    tuner::{NO_RESULT, Target},
};
use crate::{
    Document, Origin,
    lab::bench::{Metric, Outcome},
    model::{Blueprint, Path, Step, schema::Kind, units::four_figures},
};

/// What a player notices. Of each set, the first that the other vehicle has is taken.
const CHARACTER: [&[&str]; 9] = [
    &["time_to_60_kmh_s", "speed_at_20_s_kmh"],
    &["top_speed_kmh"],
    &["brake_80_kmh_m"],
    &["turning_circle_m"],
    &["max_lateral_g"],
    &["roll_deg"],
    &["pivot_rate_deg_s"],
    &["water_speed_kmh"],
    &["climb_rate_m_s"],
];
/// How many numbers are chosen for each target.
const EACH: usize = 2;
/// How many modest changes each number is tried at, up and down.
const PROBE: f64 = 3.0;
/// How many times smaller or larger a chosen number may get.
const REACH: f64 = 5.0;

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

/// A path without the indices of its lists, which all wheels' or all gears' numbers of one kind share.
fn kind_of(document: &Document, path: &Path) -> Vec<Option<Step>> {
    let step = |depth: usize| {
        let parent = document.root().find(document.values(), &Path::from_steps(&path.steps()[..depth]));
        let is_list =
            parent.is_some_and(|(slot, _)| matches!(slot.kind, Kind::List(_) | Kind::Series(_) | Kind::Curve));
        (!is_list).then(|| path.steps()[depth].clone())
    };
    (0..path.steps().len()).map(step).collect()
}

/// Every kind of number that a file gives, as one knob, so that no change is lopsided. Positions are left alone.
fn candidates(document: &Document) -> Vec<Knob> {
    let mut kinds: Vec<(Vec<Option<Step>>, Vec<Knob>)> = Vec::new();
    let is_free = |knob: &Knob| knob.span.is_none() && document.source(&knob.path).origin != Origin::Estimated;
    for knob in Knob::all(document).into_iter().filter(is_free) {
        let kind = kind_of(document, &knob.path);
        match kinds.iter_mut().find(|known| known.0 == kind) {
            Some(known) => known.1.push(knob),
            None => kinds.push((kind, vec![knob])),
        }
    }
    kinds.into_iter().filter_map(|kind| Knob::ganged(kind.1)).collect()
}

/// Whether it is still the same body in the same world.
fn is_same_body(one: &Blueprint, other: &Blueprint) -> bool {
    let world = |it: &Blueprint| (it.vehicle().gravity, it.vehicle().step_rate, it.mass().total, it.bounds());
    let radii = |it: &Blueprint| it.wheels.iter().map(|wheel| wheel.radius).collect::<Vec<_>>();
    world(one) == world(other) && radii(one) == radii(other)
}

/// For each target, the kinds of number that move it most and the others least. `None` if it was called off.
pub(crate) fn knobs(document: &Document, targets: &[Target], progress: &Progress) -> Option<Vec<Knob>> {
    let metrics: Vec<_> = targets.iter().map(|target| target.metric).collect();
    let Some(&any) = metrics.first() else { return Some(Vec::new()) };
    let errors = |outcomes: Vec<Outcome>| -> Vec<f64> {
        targets.iter().zip(&outcomes).map(|(target, outcome)| target.error(outcome)).collect()
    };
    let before = errors(progress.measure(document.blueprint(), &metrics)?);
    let unchanged = essentials(document.blueprint(), any);
    let candidates = candidates(document);
    let tries: Vec<_> = (0..candidates.len()).flat_map(|index| [(index, PROBE), (index, -PROBE)]).collect();
    let scores = |&(index, steps): &(usize, f64)| {
        let knob = &candidates[index];
        let value = knob.nudged(steps).max(knob.low).min(knob.high);
        let tune = tuned(document, std::slice::from_ref(knob), &[value]).ok();
        let tune = tune.filter(|tune| is_same_body(tune, document.blueprint()) && essentials(tune, any) != unchanged);
        let outcomes = progress.measure(&tune?, &metrics)?;
        // A result that is lost would look like a great change.
        let is_lost = |(outcome, error): (&Outcome, &f64)| outcome.is_err() && error.abs() < NO_RESULT;
        let keeps_results = !outcomes.iter().zip(&before).any(is_lost);
        let moves: Vec<_> = errors(outcomes).iter().zip(&before).map(|(after, before)| after - before).collect();
        let all: f64 = moves.iter().map(|moved| moved.abs()).sum();
        // A target that is met already may need holding either way.
        let helps = |moved: f64, error: f64| moved * error < 0.0 || error.abs() < 0.1;
        let score =
            |(&moved, &error): (&f64, &f64)| if helps(moved, error) { moved * moved / all.max(1e-9) } else { 0.0 };
        keeps_results.then(|| (index, moves.iter().zip(&before).map(score).collect::<Vec<_>>()))
    };
    let mut scored: Vec<_> = tries.par_iter().with_max_len(1).filter_map(scores).collect();
    let mut chosen = Vec::new();
    for target in 0..targets.len() {
        scored.sort_by(|a, b| b.1[target].total_cmp(&a.1[target]));
        let useful = scored.iter().filter(|tried| tried.1[target] > 0.002).map(|tried| tried.0);
        let mut best: Vec<_> = useful.take(2 * EACH).collect();
        best.dedup();
        chosen.extend(best.into_iter().take(EACH));
    }
    chosen.sort_unstable();
    chosen.dedup();
    let chosen = chosen.into_iter().map(|index| candidates[index].clone().reaching(REACH, document));
    (!progress.cancelled.load(std::sync::atomic::Ordering::Relaxed)).then(|| chosen.collect())
}
