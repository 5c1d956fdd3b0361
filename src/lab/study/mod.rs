//! Running the bench on many tunes: which properties matter, what lies between two values, and what meets a target.

pub(crate) mod imitation;
pub(crate) mod influence;
pub(crate) mod reasons;
pub(crate) mod sweep;
#[cfg(test)]
mod tests;
pub(crate) mod tuner;

use std::{
    collections::HashSet,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    },
};

use rayon::prelude::*;
use serde_json::Value;

use super::bench::{MANOEUVRES, Metric, Outcome};
use crate::{
    Document, Error,
    document::Remark,
    model::{
        Blueprint, Path, Problem, Step,
        problem::suggestion,
        quantity,
        schema::{Kind, Scale},
        units::four_figures,
    },
};

/// How far a study has got, and the way to call it off.
#[derive(Debug, Default)]
pub(crate) struct Progress {
    pub cancelled: AtomicBool,
    done: AtomicUsize,
    /// Zero where it is not known.
    total: AtomicUsize,
}

impl Progress {
    /// How many tunes have been tried, and of how many.
    pub fn tried(&self) -> (usize, Option<usize>) {
        (self.done.load(Relaxed), Some(self.total.load(Relaxed)).filter(|&total| total > 0))
    }

    fn expect(&self, total: usize) {
        self.total.store(total, Relaxed);
    }

    /// Runs only the manoeuvres that give these metrics. `None` if it was called off.
    pub fn measure(&self, blueprint: &Arc<Blueprint>, metrics: &[Metric]) -> Option<Vec<Outcome>> {
        let needed = MANOEUVRES
            .par_iter()
            .with_max_len(1)
            .filter(|manoeuvre| manoeuvre.metrics(blueprint).iter().any(|own| metrics.contains(own)));
        let results =
            needed.map(|manoeuvre| manoeuvre.measure(blueprint, &self.cancelled)).collect::<Option<Vec<_>>>()?.concat();
        self.done.fetch_add(1, Relaxed);
        let outcome =
            |metric: &Metric| results.iter().find(|result| result.0 == *metric).map(|result| result.1.clone());
        Some(
            metrics
                .iter()
                .map(|metric| outcome(metric).unwrap_or_else(|| Err("it does not apply".to_owned())))
                .collect(),
        )
    }

    /// Like [`Self::measure`], for a tune that may have been refused.
    fn attempt(&self, tune: Result<Arc<Blueprint>, Error>, metrics: &[Metric]) -> Option<Vec<Outcome>> {
        match tune {
            Ok(blueprint) => self.measure(&blueprint, metrics),
            Err(error) => {
                self.done.fetch_add(1, Relaxed);
                Some(vec![Err(error.problems[0].to_string()); metrics.len()])
            }
        }
    }
}

/// The metrics of the manoeuvres that apply to a vehicle.
pub(crate) fn metrics_of(blueprint: &Blueprint) -> Vec<Metric> {
    let applying = MANOEUVRES.iter().filter(|manoeuvre| manoeuvre.applies(blueprint));
    applying.flat_map(|manoeuvre| manoeuvre.metrics(blueprint)).collect()
}

pub(crate) fn metric_named(blueprint: &Blueprint, id: &str) -> Result<Metric, Problem> {
    let all = metrics_of(blueprint);
    all.iter().find(|metric| metric.id == id).copied().ok_or_else(|| {
        let hint = suggestion(id, all.iter().map(|metric| metric.id));
        Problem::error(format!("the bench has no `{id}` for this vehicle.{hint}"))
    })
}

/// A number that a study may change, and between what.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Knob {
    pub path: Path,
    pub value: f64,
    pub low: f64,
    pub high: f64,
    pub unit: &'static str,
    /// For a position, or a value that is zero, which a share of itself says nothing about: its usual range's width.
    span: Option<f64>,
    /// The numbers that move with it, each with its ratio to this one.
    twins: Vec<(Path, f64)>,
}

impl Knob {
    /// How many times smaller or larger a value may get, unless it is given bounds.
    const REACH: f64 = 2.5;
    /// No angle is worth raising beyond this, in degrees.
    const WIDEST: f64 = 60.0;

    fn new(path: Path, value: f64, Scale { unit, usual, valid }: Scale) -> Self {
        let span = (value == 0.0 || usual.0 < 0.0 && usual.1 > 0.0).then_some(usual.1 - usual.0);
        let (a, b) = match span {
            Some(span) if usual.0 < 0.0 => (value - span / 10.0, value + span / 10.0),
            Some(span) => (0.0, span),
            None => (value / Self::REACH, value * Self::REACH),
        };
        Self {
            path,
            value,
            low: four_figures(a.min(b)).max(valid.0),
            high: four_figures(a.max(b)).min(valid.1),
            unit,
            span,
            twins: Vec::new(),
        }
    }

    /// One knob that moves all these in proportion, or alike where the first is zero.
    fn ganged(mut knobs: Vec<Self>) -> Option<Self> {
        let lead = knobs.iter().position(|knob| knob.value != 0.0).unwrap_or(0);
        let first = (lead < knobs.len()).then(|| knobs.remove(lead))?;
        let ratio = |other: &Self| if first.value == 0.0 { 1.0 } else { other.value / first.value };
        Some(Self { twins: knobs.iter().map(|other| (other.path.clone(), ratio(other))).collect(), ..first })
    }

    /// With bounds that are so many times smaller and larger, as far as every one of its numbers is valid.
    fn reaching(self, times: f64, document: &Document) -> Self {
        let mut scales = (times.recip(), times);
        for (path, value) in self.settings(self.value).filter(|(_, value)| *value != 0.0) {
            let Ok((_, slot, _)) = document.find(&path) else { continue };
            let ends = [slot.meta.scale.valid.0, slot.meta.scale.valid.1].map(|end| end / value);
            scales = (scales.0.max(ends[0].min(ends[1]) * 1.001), scales.1.min(ends[0].max(ends[1]) * 0.999));
        }
        if self.unit == "°" {
            scales.1 = scales.1.min(Self::WIDEST / self.value.abs());
        }
        let [a, b] = [scales.0.min(1.0), scales.1.max(1.0)].map(|scale| four_figures(self.value * scale));
        Self { low: a.min(b), high: a.max(b), ..self }
    }

    /// Its own number at this value, and then those that move with it.
    pub fn settings(&self, value: f64) -> impl Iterator<Item = (Path, f64)> {
        let twins = self.twins.iter().map(move |(path, ratio)| (path.clone(), four_figures(value * ratio)));
        [(self.path.clone(), value)].into_iter().chain(twins)
    }

    /// How many other numbers move with it.
    pub fn followers(&self) -> usize {
        self.twins.len()
    }

    /// Every number of the document that has an effect. It walks the whole tree, so keep what it gives.
    pub fn all(document: &Document) -> Vec<Self> {
        Self::below(document, &Path::ROOT).unwrap_or_default()
    }

    /// Every number at or below `prefix` that has an effect.
    pub fn below(document: &Document, prefix: &Path) -> Result<Vec<Self>, Error> {
        let (prefix, slot, value) = document.find(prefix)?;
        let remarks = document.remarks();
        let marked = remarks.iter().filter(|(_, remark)| matches!(remark, Remark::NoEffect(_)));
        let marked: HashSet<&[Step]> = marked.map(|(about, _)| about.steps()).collect();
        let idle = |path: &Path| path.ancestry().any(|steps| marked.contains(steps));
        let (mut knobs, mut abscissa) = (Vec::new(), None);
        slot.walk(value, &prefix, &mut |path, slot, value| match (slot.kind, value.as_f64()) {
            // A curve's points move only up and down.
            (Kind::Point, _) => abscissa = Some(path.index(0)),
            (Kind::Number | Kind::Optional(_), Some(value))
                if slot.meta.role.is_tunable() && abscissa.as_ref() != Some(path) && !idle(path) =>
            {
                knobs.push(Self::new(path.clone(), value, slot.meta.scale));
            }
            _ => {}
        });
        if knobs.is_empty() {
            return Err(Error::new(
                document.label(),
                Problem::error("there is no number here that has an effect").at(prefix),
            ));
        }
        Ok(knobs)
    }

    /// `PATH`, which may be a group, or `PATH=LOW..HIGH`. The numbers that a `[*]` stands for move together.
    pub fn parse(document: &Document, typed: &str) -> Result<Vec<Self>, Error> {
        let fault = |problem| Error::new(document.label(), problem);
        let (path, range) = typed.split_once('=').map_or((typed, None), |(path, range)| (path, Some(range)));
        let found: Vec<_> = document.matches(path)?.iter().map(|path| Self::below(document, path)).collect();
        let mut knobs: Vec<_> = found.iter().flatten().flatten().cloned().collect();
        if knobs.is_empty() {
            return found.into_iter().next().unwrap_or(Ok(knobs));
        } else if path.contains("[*]") {
            let mut kinds: Vec<Vec<Self>> = Vec::new();
            // What follows the last `[*]` tells the kinds apart.
            let depth = path.rsplit_once("[*]").map_or(0, |(head, _)| head.matches(['.', '[']).count() + 2);
            for knob in knobs {
                match kinds.iter_mut().find(|kind| kind[0].path.steps().get(depth..) == knob.path.steps().get(depth..))
                {
                    Some(kind) => kind.push(knob),
                    None => kinds.push(vec![knob]),
                }
            }
            knobs = kinds.into_iter().filter_map(Self::ganged).collect();
        }
        let Some(range) = range else { return Ok(knobs) };
        // In `1...5` the third point could be either number's.
        let ends = range.split_once("..").filter(|(_, high)| !high.starts_with('.'));
        let bounded = |knob: Self| {
            let bounds =
                ends.and_then(|(low, high)| quantity::parse(low, knob.unit).zip(quantity::parse(high, knob.unit)));
            let why = || format!("`{range}` is not two different numbers, like 0.1..0.3");
            let (low, high) = bounds.filter(|(low, high)| low != high).ok_or_else(|| fault(Problem::error(why())))?;
            Ok(Self { low, high, ..knob })
        };
        knobs.into_iter().map(bounded).collect()
    }

    /// Puts it last among `knobs`, in place of any for the same property.
    pub fn add_to(self, knobs: &mut Vec<Self>) {
        knobs.retain(|other| other.path != self.path);
        knobs.push(self);
    }

    /// Leaves one of each set of knobs that are the same number in the file, as a template's users are.
    pub fn drop_aliases(knobs: &mut Vec<Self>, document: &Document) {
        let mut index = 0;
        while let Some(knob) = knobs.get(index).cloned() {
            index += 1;
            let is_twin = |other: &Self| other.value == knob.value && other.path != knob.path;
            let probe = || document.with(vec![(knob.path.clone(), knob.nudged(1.0).into())]).ok();
            if let Some(probe) = knobs[index..].iter().any(is_twin).then(probe).flatten() {
                let follows = |other: &Self| other.path.get(probe.values()) != other.path.get(document.values());
                knobs.retain(|other| !(is_twin(other) && follows(other)));
            }
        }
    }

    /// Its value after `steps` modest changes: a tenth of itself each, or a fiftieth of its usual range.
    pub fn nudged(&self, steps: f64) -> f64 {
        four_figures(self.span.map_or(self.value * 1.1f64.powf(steps), |span| self.value + steps * span / 50.0))
    }
}

/// What setting the knobs to these values changes.
pub(crate) fn changes(knobs: &[Knob], values: &[f64]) -> Vec<(Path, Value)> {
    let changed = knobs.iter().zip(values).filter(|(knob, value)| knob.value != **value);
    changed.flat_map(|(knob, &value)| knob.settings(value)).map(|(path, value)| (path, value.into())).collect()
}

pub(crate) fn tuned(document: &Document, knobs: &[Knob], values: &[f64]) -> Result<Arc<Blueprint>, Error> {
    document.with(changes(knobs, values)).map(|document| document.blueprint().clone())
}
