//! `sweep`, `tune` and `convert`.

use std::{
    io::IsTerminal,
    path::Path,
    sync::mpsc::{self, RecvTimeoutError},
    time::Duration,
};

use indicatif::ProgressBar;
use serde_json::{Map, Value, json};

use super::{
    Failure,
    bench::{cell, metrics_as_json},
    files::{save, warn},
    print, print_json, table, tell,
};
use crate::{
    Document, Error,
    engines::export::{Destination, Export},
    lab::{
        bench::{Manoeuvre, Outcome},
        study::{
            self, Knob, Progress, imitation, sweep,
            tuner::{self, Bound, Target, Trial},
        },
    },
    model::{Problem, quantity, schema::to_value},
};

/// More take minutes for each step of the search.
const MAX_KNOBS: usize = 32;

/// Does the work, and meanwhile says on standard error how far it has got.
fn watched<T>(work: impl FnOnce(&Progress) -> Option<T>) -> Result<T, Failure> {
    let (progress, (finished, waiting)) = (&Progress::default(), mpsc::channel::<()>());
    let result = std::thread::scope(|scope| {
        scope.spawn(move || {
            let (spinner, on_terminal) = (ProgressBar::new_spinner(), std::io::stderr().is_terminal());
            let pause = Duration::from_millis(if on_terminal { 100 } else { 3000 });
            while waiting.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                let (done, total) = progress.tried();
                let message =
                    format!("{done}{} tunes tried", total.map(|total| format!(" of {total}")).unwrap_or_default());
                if on_terminal { spinner.set_message(message) } else { tell(message) }
            }
            spinner.finish_and_clear();
        });
        let _finished = finished;
        work(progress)
    });
    result.ok_or_else(|| Failure::Fault("it was called off".to_owned()))
}

fn knobs(document: &Document, typed: &[String]) -> Result<Vec<Knob>, Error> {
    let mut all: Vec<Knob> = Vec::new();
    for typed in typed {
        for knob in Knob::parse(document, typed)? {
            knob.add_to(&mut all);
        }
    }
    Knob::drop_aliases(&mut all, document);
    Ok(all)
}

pub(super) fn sweep(
    file: &Path,
    vary: &[String],
    steps: usize,
    only: &[&'static Manoeuvre],
    json: bool,
) -> Result<(), Failure> {
    let document = crate::open(file)?;
    let (knobs, blueprint) = (knobs(&document, vary)?, document.blueprint());
    if knobs.len() > 2 {
        return Err(Failure::Usage(format!("a sweep varies one or two numbers, and these are {}", knobs.len())));
    }
    warn(&document);
    let chosen = only.iter().flat_map(|manoeuvre| manoeuvre.metrics(blueprint)).collect();
    let metrics = if only.is_empty() { study::metrics_of(blueprint) } else { chosen };
    let points = watched(|progress| sweep::run(&document, &knobs, steps, &metrics, progress))?;
    if json {
        let point = |point: &sweep::Point| {
            let values: Map<_, _> =
                knobs.iter().zip(&point.values).map(|(knob, &value)| (knob.path.to_string(), value.into())).collect();
            let (metrics, reasons) = metrics_as_json(metrics.iter().zip(&point.outcomes));
            json!({"values": values, "metrics": metrics, "reasons": reasons})
        };
        return print_json(
            &json!({"vehicle": blueprint.vehicle().name, "points": points.iter().map(point).collect::<Value>()}),
        );
    }
    // One block for each value of the second knob, with the first across it.
    let block = |points: &[sweep::Point]| {
        let row = |name: String, unit: &str, of: &dyn Fn(&sweep::Point) -> String| {
            [name, unit.to_owned()].into_iter().chain(points.iter().map(of)).collect()
        };
        let values = knobs
            .iter()
            .enumerate()
            .map(|(index, knob)| row(knob.path.to_string(), knob.unit, &|point| point.values[index].to_string()));
        let results = metrics.iter().enumerate().map(|(index, metric)| {
            row(metric.label.to_owned(), metric.unit, &|point| cell(metric, &point.outcomes[index]))
        });
        table(&values.chain(results).collect::<Vec<_>>(), 2..usize::MAX)
    };
    print(&points.chunks(steps).map(block).collect::<Vec<_>>().join("\n"))
}

pub(super) fn tune(
    file: &Path,
    targets: &[(String, Bound, String)],
    like: Option<(&Path, &[&'static Manoeuvre])>,
    vary: &[String],
    output: Option<&Path>,
    json: bool,
) -> Result<(), Failure> {
    let document = crate::open(file)?;
    let knobs = knobs(&document, vary)?;
    let fault = |problem| Error::new(document.label(), problem);
    if knobs.len() > MAX_KNOBS {
        let why = format!("up to {MAX_KNOBS} numbers can be varied, and these are {}", knobs.len());
        return Err(fault(Problem::error(why)).into());
    }
    let target = |(id, bound, typed): &(String, Bound, String)| {
        let metric = study::metric_named(document.blueprint(), id)?;
        if !Bound::for_metric(metric).contains(bound) {
            return Err(Problem::error(format!("`{id}` always has a value, so it cannot be `never`")));
        }
        let value = quantity::parse(typed, metric.unit).map(|value| value as f32).filter(|value| value.is_finite());
        let why = || Problem::error(format!("`{typed}` is not a number that `{id}` can be, in {}", metric.unit));
        Ok(Target { metric, bound: *bound, value: value.ok_or_else(why)? })
    };
    let mut targets = targets.iter().map(target).collect::<Result<Vec<_>, _>>().map_err(fault)?;
    warn(&document);
    if let Some((other, only)) = like {
        let (own, other) = (document.blueprint(), crate::open(other)?);
        let only: Vec<_> = only.iter().flat_map(|manoeuvre| manoeuvre.metrics(own)).collect();
        let mut taken = watched(|progress| imitation::targets(own, other.blueprint(), &only, progress))?;
        taken.retain(|taken| targets.iter().all(|given| given.metric != taken.metric));
        targets.extend(taken);
        if targets.is_empty() {
            return Err(fault(Problem::error(format!("it has no result in common with {}", other.label()))).into());
        }
    }
    let metrics: Vec<_> = targets.iter().map(|target| target.metric).collect();
    let (before, (knobs, found)) = watched(|progress| {
        let found = match &knobs[..] {
            [] => imitation::tune(&document, &targets, progress),
            given => tuner::tune(&document, given, &targets, progress).map(|found| (knobs.clone(), found)),
        };
        progress.measure(document.blueprint(), &metrics).zip(found)
    })?;
    if let Some(output) = output {
        save(&mut document.with(study::changes(&knobs, &found.values))?, output)?;
    }
    let tuning = Tuning { knobs: &knobs, targets: &targets, before: &before, found: &found };
    if json {
        print_json(&tuning.as_json())?;
    } else {
        print(&tuning.as_table())?;
    }
    let missed = tuning.missed();
    if output.is_none() {
        tell("Nothing was saved. Say where with -o OUT.");
    }
    if missed.is_empty() {
        Ok(())
    } else {
        Err(Failure::Fault(format!("No tune within these bounds was found to meet {}.", missed.join(" and "))))
    }
}

/// What the tuner was asked for, and what it found.
struct Tuning<'a> {
    knobs: &'a [Knob],
    targets: &'a [Target],
    before: &'a [Outcome],
    found: &'a Trial,
}

impl Tuning<'_> {
    /// Each target, with its outcome before and after.
    fn results(&self) -> impl Iterator<Item = (&Target, (&Outcome, &Outcome))> {
        self.targets.iter().zip(self.before.iter().zip(&self.found.outcomes))
    }

    /// Each knob that has moved, with its new value.
    fn changes(&self) -> impl Iterator<Item = (&Knob, &f64)> {
        self.knobs.iter().zip(&self.found.values).filter(|(knob, value)| knob.value != **value)
    }

    fn missed(&self) -> Vec<&'static str> {
        self.results()
            .filter(|(target, (_, after))| !target.is_met(after))
            .map(|(target, _)| target.metric.id)
            .collect()
    }

    fn as_json(&self) -> Value {
        let results = self.results().map(|(target, (before, after))| {
            json!({
                "metric": target.metric.id,
                "target": to_value(&(target.bound != Bound::Never).then_some(target.value)),
                "bound": target.bound.sign(),
                "before": to_value(&before.as_ref().ok()),
                "value": to_value(&after.as_ref().ok()),
                "met": target.is_met(after),
                "reason": after.as_ref().err(),
            })
        });
        let changes = self.changes().flat_map(|(knob, &value)| {
            let both = knob.settings(knob.value).zip(knob.settings(value));
            both.map(
                |((path, from), (_, to))| json!({"path": path.to_string(), "from": from, "to": to, "unit": knob.unit}),
            )
        });
        json!({
            "met": self.missed().is_empty(),
            "targets": results.collect::<Value>(),
            "changes": changes.collect::<Value>(),
        })
    }

    fn as_table(&self) -> String {
        let row = |name: &str, from: &str, to: &str, unit: &str, note: &str| {
            [name, from, "→", to, unit, note].map(str::to_owned).to_vec()
        };
        let mut rows = Vec::new();
        for (target, (before, after)) in self.results() {
            let verdict = format!("{} {}", if target.is_met(after) { "meets" } else { "misses" }, target.wanted());
            let (metric, note) =
                (&target.metric, after.as_ref().err().filter(|_| !target.is_met(after)).unwrap_or(&verdict));
            rows.push(row(metric.id, &cell(metric, before), &cell(metric, after), metric.unit, note));
        }
        rows.push(Vec::new());
        for (knob, value) in self.changes() {
            let is_near = |bound: f64| (bound - value).abs() <= 0.005 * (knob.high - knob.low).abs();
            let note = if is_near(knob.low) || is_near(knob.high) { "at its bound" } else { "" };
            for ((path, from), (_, to)) in knob.settings(knob.value).zip(knob.settings(*value)) {
                rows.push(row(&path.to_string(), &from.to_string(), &to.to_string(), knob.unit, note));
            }
        }
        table(&rows, 1..4)
    }
}

pub(super) fn convert(file: &Path, output: &Path, to: Option<&Destination>, rate: Option<f32>) -> Result<(), Failure> {
    let unknown =
        || Failure::Usage(format!("the ending of `{}` names no format: give one with --to", output.display()));
    let (to, document) = (to.or(Destination::of(output)).ok_or_else(unknown)?, crate::open(file)?);
    warn(&document);
    let export = watched(|progress| Export::prepare(&document, output, to, rate, progress).transpose())??;
    export.write()?.iter().for_each(tell);
    export.warnings.iter().for_each(|warning| tell(warning.in_file(&output.display().to_string())));
    let mut lines = Vec::new();
    if let Some(fitted) = &export.fitted {
        lines.push(format!("It is fitted to {}.\n", fitted.conditions));
        let rows = fitted.results.iter().map(|(metric, [source, got])| {
            vec![metric.label.to_owned(), metric.unit.to_owned(), cell(metric, source), cell(metric, got)]
        });
        let heading = ["", "", "Source", fitted.engine].map(str::to_owned).to_vec();
        lines.push(table(&[heading].into_iter().chain(rows).collect::<Vec<_>>(), 2..4));
        lines.extend(fitted.lost.iter().map(|lost| format!("Lost: {lost}.")));
    }
    if lines.is_empty() { Ok(()) } else { print(&lines.join("\n")) }
}
