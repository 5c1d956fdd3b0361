//! Which kinds of number move each result, and little else.

use std::sync::Arc;

use rayon::prelude::*;
use serde_json::Value;

use crate::{
    Document, Origin,
    lab::{
        bench::{Metric, Outcome},
        study::{Knob, Progress, changes, influence::essentials, metric_named},
    },
    model::{
        Blueprint, Path, Step,
        schema::{Kind, to_value},
        units::four_figures,
    },
};

/// Each number is tried at this share of itself. Lower, since more of a limit that is not reached does nothing.
const PROBE: f64 = 0.75;
/// How many times smaller or larger a number may get.
const REACH: f64 = 8.0;
/// The most levers that are offered for one result.
const MOST: usize = 6;

#[derive(Debug, Clone, Copy)]
pub(super) struct Lever {
    /// An index into the knobs.
    pub knob: usize,
    /// The change in the result's logarithm over that in the knob's.
    pub slope: f64,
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

/// The key that a number stands under: its own, or that of its list or curve.
fn key_of(path: &Path) -> &[Step] {
    &path.steps()[..path.steps().iter().rposition(Step::is_key).map_or(0, |last| last + 1)]
}

/// Every kind of number that a file gives, as one knob, so that no change is lopsided. Positions are left alone.
pub(super) fn knobs(document: &Document) -> Vec<Knob> {
    let mut gangs: Vec<(Vec<Option<Step>>, Vec<Knob>)> = Vec::new();
    let is_free = |knob: &Knob| knob.span.is_none() && document.source(&knob.path).origin != Origin::Estimated;
    for knob in Knob::all(document).into_iter().filter(is_free) {
        let kind = kind_of(document, &knob.path);
        let under_key = |knob: &Knob| Path::from_steps(key_of(&knob.path)).get(document.values());
        // Two tables are different things, unless they hold the same.
        let is_in_table = kind.last() == Some(&None)
            || kind.iter().rev().nth(1) == Some(&None) && !knob.path.steps().last().is_some_and(Step::is_key);
        let belongs = |other: &Knob| !is_in_table || under_key(other) == under_key(&knob);
        match gangs.iter_mut().rfind(|gang| gang.0 == kind && gang.1.iter().any(belongs)) {
            Some(gang) => gang.1.push(knob),
            None => gangs.push((kind, vec![knob])),
        }
    }
    gangs.into_iter().filter_map(|gang| Some(Knob::ganged(gang.1)?.reaching(REACH, document))).collect()
}

/// The vehicle with these values, worked out without editing its text, which is slow for many numbers.
pub(super) fn sketch(document: &Document, knobs: &[Knob], values: &[f64]) -> Option<Arc<Blueprint>> {
    document.probe()(&changes(knobs, values)).map(Arc::new)
}

/// Whether it is still the same body in the same world. Grip on the bench's asphalt alone would fool the bench.
fn is_same_body(one: &Blueprint, other: &Blueprint) -> bool {
    let world = |it: &Blueprint| (it.vehicle().gravity, it.vehicle().step_rate, it.bounds());
    let mass = |it: &Blueprint| (it.mass().total, it.mass().centre, it.mass().inertia);
    let radii = |it: &Blueprint| it.wheels.iter().map(|wheel| wheel.radius).collect::<Vec<_>>();
    let grips = |it: &Blueprint| grips_on_asphalt(&to_value(&it.vehicle().tyres));
    world(one) == world(other) && mass(one) == mass(other) && radii(one) == radii(other) && grips(one) == grips(other)
}

/// Those of the tyres themselves, and of any game's law within them.
fn grips_on_asphalt(value: &Value) -> Vec<f64> {
    let below = Step::all_of(value).into_iter().filter_map(|step| step.of(value)).flat_map(grips_on_asphalt);
    value["asphalt"].as_f64().into_iter().chain(below).collect()
}

/// For each metric, its levers with the best first. `None` if it was called off.
pub(super) fn find(
    document: &Document,
    knobs: &[Knob],
    metrics: &[Metric],
    progress: &Progress,
) -> Option<Vec<Vec<Lever>>> {
    let Some(&any) = metrics.first() else { return Some(Vec::new()) };
    // A vehicle that never reaches 60 km/h is quickened by whatever raises its speed.
    let speed = metric_named(document.blueprint(), "speed_at_20_s_kmh").ok();
    let all: Vec<_> = metrics.iter().copied().chain(speed).collect();
    let before = progress.measure(document.blueprint(), &all)?;
    let unchanged = essentials(document.blueprint(), any);
    let slopes = |(index, knob): (usize, &Knob)| {
        let tune = sketch(document, std::slice::from_ref(knob), &[four_figures(knob.value * PROBE)])?;
        (is_same_body(&tune, document.blueprint()) && essentials(&tune, any) != unchanged).then_some(())?;
        let slope = |(after, before): (&Outcome, &Outcome)| match (after, before) {
            (Ok(after), Ok(before)) if after * before > 0.0 => f64::from(after / before).ln() / PROBE.ln(),
            _ => 0.0,
        };
        let mut slopes: Vec<_> = progress.measure(&tune, &all)?.iter().zip(&before).map(slope).collect();
        let of_speed = slopes.split_off(metrics.len()).first().copied().unwrap_or(0.0);
        let unreached = |place: &usize| before[*place].is_err() && metrics[*place].id.starts_with("time_to");
        (0..metrics.len()).filter(unreached).for_each(|place| slopes[place] = -of_speed);
        Some((index, slopes))
    };
    let probed: Vec<_> = knobs.par_iter().enumerate().with_max_len(1).filter_map(slopes).collect();
    let best = |metric: usize| {
        // Of two that act alike, the plainer is the one that a person would change.
        let score = |(knob, slopes): &(usize, Vec<f64>)| {
            let others: f64 = slopes.iter().map(|slope| slope.abs()).sum();
            slopes[metric].powi(2) / others * 0.9f64.powi(knobs[*knob].path.steps().len() as i32)
        };
        let mut useful: Vec<_> = probed.iter().filter(|probe| probe.1[metric].abs() > 0.03).collect();
        useful.sort_by(|a, b| score(b).total_cmp(&score(a)));
        useful.into_iter().take(MOST).map(|(knob, slopes)| Lever { knob: *knob, slope: slopes[metric] }).collect()
    };
    Some((0..metrics.len()).map(best).collect())
}
