//! What is wrong with a tune, in plain words, and the least change that cures it.
//!
//! Signs are read from the vehicle, whatever its format. A fix is searched for among the document's own properties, so
//! it changes only keys that its game reads.

mod checks;
#[cfg(test)]
mod tests;

use std::cell::LazyCell;

use serde_json::Value;

use self::checks::{AILMENTS, signs};
use super::study::{Knob, changes, tuned};
use crate::{
    Document, Origin,
    formats::remedies,
    model::{Ailment, Blueprint, Path, Problem},
};

/// A fix goes no further than so many of a knob's modest steps, which is some 45 times its value.
const MOST_STEPS: f64 = 40.0;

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

/// For each remedy in turn, those of `knobs` that belong to it and help, each with the way to turn it.
fn helpful(document: &Document, knobs: &[Knob], ailment: Ailment) -> impl Iterator<Item = (Vec<Knob>, Vec<f64>)> {
    let before = excess(ailment, document.blueprint());
    let way = move |knob: &Knob| {
        let after = |way: f64| tuned(document, std::slice::from_ref(knob), &[knob.nudged(way)]);
        [1.0, -1.0].into_iter().find(|&way| after(way).is_ok_and(|after| excess(ailment, &after) < before - 1e-4))
    };
    let remedy = move |keys: &&str| {
        let named = knobs.iter().filter(|knob| remedies::names(keys, &knob.path));
        named.filter_map(|knob| Some((knob.clone(), way(knob)?))).unzip()
    };
    remedies::of(document.format().name(), ailment)
        .iter()
        .map(remedy)
        .filter(|remedy: &(Vec<_>, _)| !remedy.0.is_empty())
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
        let path = helpful(document, &knobs, ailment).next().map(|(helping, _)| helping[0].path.clone());
        Some(Finding { ailment, problem: document.locate(Problem::warning(sign.words).at(path.unwrap_or_default())) })
    };
    AILMENTS.into_iter().filter_map(finding).collect()
}

/// The least change of the first remedy that cures it with a margin, or failing that, of the first that cures it.
pub(crate) fn fix(document: &Document, ailment: Ailment) -> Option<Vec<(Path, Value)>> {
    let mut barely = None;
    for (knobs, ways) in helpful(document, &adjustable(document), ailment) {
        let values =
            |steps: f64| knobs.iter().zip(&ways).map(|(knob, way)| knob.nudged(way * steps)).collect::<Vec<_>>();
        for steps in (1..).map(|step| f64::from(step) / 2.0).take_while(|&steps| steps <= MOST_STEPS) {
            let Ok(after) = tuned(document, &knobs, &values(steps)) else { break };
            if excess(ailment, &after) == 0.0 {
                return Some(changes(&knobs, &values(steps)));
            } else if signs(ailment, &after).iter().all(|sign| sign.severity < 0.97) {
                barely.get_or_insert_with(|| changes(&knobs, &values(steps)));
            }
        }
    }
    barely
}

/// The list in this document that dismisses warnings.
pub(crate) fn dismissals(document: &Document) -> Path {
    let own = Path::of("dismissed");
    if own.get(document.values()).is_some() { own } else { Path::of("estimates.dismissed") }
}
