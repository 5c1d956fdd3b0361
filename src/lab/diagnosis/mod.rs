//! What is wrong with a tune, in plain words, and the least change that cures it.
//!
//! Signs are read from the vehicle, whatever its format. A fix is searched for among the document's own properties, so
//! it changes only keys that its game reads.

mod checks;
#[cfg(test)]
mod tests;

use std::{cell::LazyCell, collections::VecDeque};

use serde_json::Value;

use self::checks::{AILMENTS, signs, steepest_climb};
use super::study::Knob;
use crate::{
    Document, Origin,
    model::{Ailment, Blueprint, Path, Problem},
};

/// A fix goes no further than so many halves of a knob's modest step, which is some 45 times its value.
const MOST_HALF_STEPS: u32 = 80;
/// Each try builds the whole vehicle, so trying every part of a large one alone would take the square of its size.
const MOST_TRIES: usize = 48;
/// The share of its steepest climb that a fix must leave a vehicle.
const CLIMB_KEPT: f32 = 0.85;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Finding {
    pub ailment: Ailment,
    /// Its path is the property most to do with it.
    pub problem: Problem,
}

/// How far a vehicle is from being cured with a margin.
fn excess(ailment: Ailment, blueprint: &Blueprint) -> f32 {
    let aim = AILMENTS.iter().find(|known| known.0 == ailment).map_or(1.0, |known| known.1);
    signs(ailment, blueprint).iter().map(|sign| (sign.severity - aim).max(0.0)).sum()
}

/// The numbers that a fix may change: those that the document's game reads.
fn adjustable(document: &Document) -> Vec<Knob> {
    let mut knobs = Knob::all(document);
    knobs.retain(|knob| document.source(&knob.path).origin != Origin::Estimated);
    knobs
}

/// Knobs that are turned together, each with the way to turn it.
type Remedy = Vec<(Knob, f64)>;

fn turned(remedy: &[(Knob, f64)], steps: f64) -> Vec<(Path, Value)> {
    let values = remedy.iter().map(|(knob, way)| (knob, knob.nudged(way * steps)));
    values.filter(|(knob, value)| knob.value != *value).map(|(knob, value)| (knob.path.clone(), value.into())).collect()
}

/// Those of the `knobs` that help, each with the way to turn it.
///
/// Like knobs are tried together, and a set that helps is halved until its helpers are known or the tries are used up.
fn helping<'a>(knobs: impl Iterator<Item = &'a Knob>, mut helps: impl FnMut(&Remedy) -> bool) -> Remedy {
    let kind = |knob: &Knob| (knob.path.steps().last().cloned(), knob.value < 0.0);
    let mut sets: VecDeque<Vec<(usize, &Knob)>> = VecDeque::new();
    for (place, knob) in knobs.enumerate() {
        match sets.iter_mut().find(|set| kind(set[0].1) == kind(knob)) {
            Some(set) => set.push((place, knob)),
            None => sets.push_back(vec![(place, knob)]),
        }
    }
    let mut found = Vec::new();
    let mut tries = 0;
    while let Some(mut set) = sets.pop_front() {
        tries += 1;
        let turned = |way: f64| set.iter().map(|&(_, knob)| (knob.clone(), way)).collect();
        match [1.0, -1.0].into_iter().find(|&way| helps(&turned(way))) {
            Some(_) if set.len() > 1 && tries + sets.len() < MOST_TRIES => {
                let second = set.split_off(set.len() / 2);
                sets.extend([set, second]);
            }
            Some(way) => found.extend(set.into_iter().map(|(place, knob)| (place, (knob.clone(), way)))),
            None => {}
        }
    }
    found.sort_by_key(|found| found.0);
    found.into_iter().map(|found| found.1).collect()
}

/// Whether a remedy's keys include this one.
fn names(keys: &str, path: &Path) -> bool {
    let path = format!(".{path}").to_lowercase();
    keys.to_lowercase().split(' ').any(|ending| path.ends_with(&format!(".{ending}")))
}

/// Each remedy in turn, with those of its `knobs` that help.
fn remedies(document: &Document, knobs: &[Knob], ailment: Ailment) -> impl Iterator<Item = Remedy> {
    let before = excess(ailment, document.blueprint());
    let mut probe = document.probe();
    let remedy = move |keys: &&str| {
        let named = knobs.iter().filter(|knob| names(keys, &knob.path));
        helping(named, |remedy| {
            probe(&turned(remedy, 1.0)).is_some_and(|after| excess(ailment, &after) < before - 1e-4)
        })
    };
    (document.format().about().remedies)(ailment).iter().map(remedy).filter(|remedy| !remedy.is_empty())
}

/// Those that the file has not dismissed.
pub(crate) fn findings(document: &Document) -> Vec<Finding> {
    let blueprint = document.blueprint();
    // Most tunes have no finding, and need no walk of the tree.
    let knobs = LazyCell::new(|| adjustable(document));
    let finding = |(ailment, _): (Ailment, f32)| {
        let worst = signs(ailment, blueprint)
            .into_iter()
            .reduce(|worst, sign| if sign.severity > worst.severity { sign } else { worst });
        let sign = worst.filter(|sign| sign.severity >= 1.0 && !blueprint.vehicle().dismissed.contains(&ailment))?;
        let path = remedies(document, &knobs, ailment).next().map(|remedy| remedy[0].0.path.clone());
        Some(Finding { ailment, problem: document.locate(Problem::warning(sign.words).at(path.unwrap_or_default())) })
    };
    AILMENTS.into_iter().filter_map(finding).collect()
}

/// Whether a change brings on another ailment, or takes much of the vehicle's power to climb.
fn does_harm(before: &Blueprint, after: &Blueprint) -> bool {
    let has = |ailment, blueprint| signs(ailment, blueprint).iter().any(|sign| sign.severity >= 1.0);
    AILMENTS.iter().any(|&(ailment, _)| has(ailment, after) && !has(ailment, before))
        || steepest_climb(after) < CLIMB_KEPT * steepest_climb(before)
}

/// The fewest half steps of a remedy that are `enough`, if they do no harm.
fn least(document: &Document, remedy: &Remedy, enough: impl Fn(&Blueprint) -> bool) -> Option<Vec<(Path, Value)>> {
    let mut probe = document.probe();
    let changes = |halves: u32| turned(remedy, f64::from(halves) / 2.0);
    // Going too far to be simulated also ends the search.
    let mut falls_short = |halves: u32| probe(&changes(halves)).is_some_and(|after| !enough(&after));
    let mut short = 0;
    let mut far = (0..).map(|doublings| (1 << doublings).min(MOST_HALF_STEPS)).find_map(|halves| {
        if !falls_short(halves) {
            return Some(Some(halves));
        }
        short = halves;
        (halves == MOST_HALF_STEPS).then_some(None)
    })??;
    while far - short > 1 {
        let middle = short.midpoint(far);
        if falls_short(middle) { short = middle } else { far = middle }
    }
    let changes = changes(far);
    let is_shared = changes.iter().any(|(path, _)| document.source(path).origin == Origin::Template);
    let after =
        if is_shared { document.with(changes.clone()).ok()?.blueprint().clone() } else { probe(&changes)?.into() };
    (enough(&after) && !does_harm(document.blueprint(), &after)).then_some(changes)
}

/// The least change of the first remedy that cures it with a margin, or failing that, of the first that cures it.
pub(crate) fn fix(document: &Document, ailment: Ailment) -> Option<Vec<(Path, Value)>> {
    let knobs = adjustable(document);
    let mut tried = Vec::new();
    let with_margin = remedies(document, &knobs, ailment).find_map(|remedy| {
        tried.push(remedy);
        least(document, tried.last()?, |after| excess(ailment, after) == 0.0)
    });
    let is_cured = |after: &Blueprint| signs(ailment, after).iter().all(|sign| sign.severity < 0.97);
    with_margin.or_else(|| tried.iter().find_map(|remedy| least(document, remedy, is_cured)))
}

/// The list in this document that dismisses warnings.
pub(crate) fn dismissals(document: &Document) -> Path {
    let own = Path::of("dismissed");
    if own.get(document.values()).is_some() { own } else { Path::of("estimates.dismissed") }
}
