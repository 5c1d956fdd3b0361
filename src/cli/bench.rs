//! `test` and `compare`.

use std::{
    io::IsTerminal,
    path::{Path, PathBuf},
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use serde_json::{Map, Value, json};

use super::{Failure, files::warn, print, print_json, table, tell};
use crate::{
    Document, Error,
    document::{diff::differences, save::require_ending, storage},
    engines,
    lab::{
        bench::{MANOEUVRES, Manoeuvre, Metric, Outcome},
        specs::SPECS,
    },
    model::{Blueprint, schema::to_value},
    report::{
        csv,
        page::{self, Entry, Performance},
    },
};

pub(super) fn progress_bar(total: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {msg}");
    ProgressBar::new(total as u64).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

/// For each vehicle, each manoeuvre, on every core.
fn perform(blueprints: &[Arc<Blueprint>], manoeuvres: &[&'static Manoeuvre], record: bool) -> Vec<Vec<Performance>> {
    let total = blueprints.len() * manoeuvres.len();
    let (progress, never) = (progress_bar(total), AtomicBool::new(false));
    let one = |blueprint: &Arc<Blueprint>, manoeuvre: &'static Manoeuvre| {
        progress.set_message(manoeuvre.name);
        let done = if record {
            manoeuvre.record(blueprint, &never)
        } else {
            manoeuvre.measure(blueprint, &never).map(|results| (results, None))
        };
        let (results, run) = done.unwrap_or_default();
        progress.inc(1);
        // A log gets no bar, but one vehicle's long run should still show that it is alive.
        if blueprints.len() == 1 && !std::io::stderr().is_terminal() && progress.elapsed() > Duration::from_secs(2) {
            tell(format!("{}/{total} {}", progress.position(), manoeuvre.name));
        }
        Performance { manoeuvre, results, telemetry: run.map(|run| run.telemetry) }
    };
    let all = blueprints
        .par_iter()
        .map(|blueprint| manoeuvres.par_iter().with_max_len(1).map(|manoeuvre| one(blueprint, manoeuvre)).collect())
        .collect();
    progress.finish_and_clear();
    all
}

/// Each metric's value or null, and the reasons for those that are null.
pub(super) fn metrics_as_json<'a>(
    results: impl Iterator<Item = (&'a Metric, &'a Outcome)>,
) -> (Map<String, Value>, Map<String, Value>) {
    let (mut metrics, mut reasons) = (Map::new(), Map::new());
    for (metric, outcome) in results {
        metrics.insert(metric.id.to_owned(), to_value(&outcome.as_ref().ok()));
        if let Err(why) = outcome {
            reasons.insert(metric.id.to_owned(), why.as_str().into());
        }
    }
    (metrics, reasons)
}

fn as_json(entry: &Entry, blueprint: &Blueprint) -> Value {
    let (metrics, reasons) = metrics_as_json(entry.results().map(|(metric, outcome)| (metric, outcome)));
    let vehicle = blueprint.vehicle();
    let rate =
        if vehicle.step_rate.fract() == 0.0 { json!(vehicle.step_rate as u32) } else { to_value(&vehicle.step_rate) };
    json!({"vehicle": vehicle.name, "rate_hz": rate, "metrics": metrics, "reasons": reasons})
}

pub(super) fn cell(metric: &Metric, outcome: &Outcome) -> String {
    outcome.as_ref().map_or_else(|_| "–".to_owned(), |value| metric.spell(*value))
}

pub(super) fn chosen(only: &[&'static Manoeuvre]) -> Vec<&'static Manoeuvre> {
    MANOEUVRES.iter().filter(|it| only.is_empty() || only.iter().any(|wanted| wanted.name == it.name)).collect()
}

fn table_of(manoeuvre: &Manoeuvre, folder: &Path) -> PathBuf {
    folder.join(format!("{}.csv", manoeuvre.name))
}

pub(super) fn test(
    file: &Path,
    only: &[&'static Manoeuvre],
    assignments: &[String],
    rate: Option<f32>,
    json: bool,
    csv_folder: Option<&Path>,
) -> Result<(), Failure> {
    let document = engines::open_with(file, assignments)?;
    warn(&document);
    let mut vehicle = document.blueprint().vehicle().clone();
    vehicle.step_rate = rate.unwrap_or(vehicle.step_rate);
    let blueprint = Arc::new(
        Blueprint::in_range(vehicle).map_err(|problems| Error { file: document.label().to_owned(), problems })?,
    );
    let chosen = chosen(only);
    if let Some(folder) = csv_folder {
        let mut files = chosen.iter().map(|manoeuvre| table_of(manoeuvre, folder));
        if let Some(taken) = files.find(|file| file.exists() && !csv::is_own(file)) {
            let why = "it is not one of Skidpad's tables. Choose another folder, or move that file";
            return Err(Error::io(&taken, "replace it", why).into());
        }
        std::fs::create_dir_all(folder).map_err(|cause| Error::io(folder, "make this folder", cause))?;
    }
    let performances =
        perform(std::slice::from_ref(&blueprint), &chosen, csv_folder.is_some()).into_iter().flatten().collect();
    let entry = Entry { name: blueprint.vehicle().name.clone(), document: &document, performances };
    for Performance { manoeuvre, telemetry, .. } in &entry.performances {
        if let Some((folder, telemetry)) = csv_folder.zip(telemetry.as_ref()) {
            let source = csv::Source { name: &entry.name, blueprint: &blueprint, telemetry };
            tell(csv::write(&table_of(manoeuvre, folder), &[source], 0.0..=f64::MAX)?);
        }
    }
    if json {
        return print_json(&as_json(&entry, &blueprint));
    }
    // A manoeuvre that does not apply is listed only if it was asked for by name.
    let listed =
        entry.performances.iter().filter(|performance| !only.is_empty() || performance.manoeuvre.applies(&blueprint));
    let rows = listed.flat_map(|performance| &performance.results).map(|(metric, outcome)| {
        let unit = if outcome.is_ok() { metric.unit } else { "" };
        [metric.label, &cell(metric, outcome), unit, metric.id, outcome.as_ref().err().map_or("", String::as_str)]
            .map(str::to_owned)
            .to_vec()
    });
    let title = table(&[vec![format!("{} at {} Hz", entry.name, blueprint.vehicle().step_rate)]], 0..0);
    print(&format!("{title}\n{}", table(&rows.collect::<Vec<_>>(), 1..2)))
}

pub(super) fn compare(
    files: &[PathBuf],
    only: &[&'static Manoeuvre],
    json: bool,
    html: Option<&Path>,
) -> Result<(), Failure> {
    let documents = files.iter().map(crate::open).collect::<Result<Vec<Document>, Error>>()?;
    if let Some(page) = html {
        documents.iter().try_for_each(|document| document.refuse_as_output(page))?;
        require_ending(page, &["html"], "this is a web page")?;
    }
    documents.iter().for_each(warn);
    let blueprints: Vec<_> = documents.iter().map(|document| document.blueprint().clone()).collect();
    let all = perform(&blueprints, &chosen(only), html.is_some());
    // Two tunes of one car have one name, and are told apart by their files.
    let name = |document: &Document| {
        let own = &document.blueprint().vehicle().name;
        let shared = blueprints.iter().filter(|other| other.vehicle().name == *own).count() > 1;
        if shared { document.label().to_owned() } else { own.clone() }
    };
    let entries: Vec<Entry> = documents
        .iter()
        .zip(all)
        .map(|(document, performances)| Entry { name: name(document), document, performances })
        .collect();
    if let Some(page) = html {
        let written = storage::write_atomically(page, page::html(&entries).as_bytes());
        tell(written.map_err(|cause| Error::io(page, "write it", cause))?);
    }
    if json {
        let vehicles = entries.iter().map(|entry| {
            let mut results = as_json(entry, entry.document.blueprint());
            results["file"] = entry.document.label().into();
            let specs = SPECS.iter().map(|spec| (spec.id, to_value(&spec.of(entry.document.blueprint()))));
            results["specs"] = specs.collect();
            results
        });
        let differences = differences(&documents.iter().collect::<Vec<_>>());
        let differences =
            differences.iter().map(|row| json!({"path": row.path.to_string(), "unit": row.unit, "values": row.values}));
        return print_json(
            &json!({"vehicles": vehicles.collect::<Value>(), "differences": differences.collect::<Value>()}),
        );
    }
    print(&side_by_side(&entries))
}

/// A column for each vehicle, and below them why any result is missing.
fn side_by_side(entries: &[Entry]) -> String {
    let row = |label: &str, unit: &str, cells: Vec<String>| [vec![label.to_owned(), unit.to_owned()], cells].concat();
    let mut rows = vec![row("", "", entries.iter().map(|entry| entry.name.clone()).collect())];
    rows.extend(page::spec_rows(entries).map(|(spec, cells)| row(spec.label, spec.unit, cells)));
    rows.push(Vec::new());
    let mut notes = Vec::new();
    for (metric, outcomes) in page::rows(entries) {
        rows.push(row(metric.label, metric.unit, outcomes.iter().map(|outcome| cell(&metric, outcome)).collect()));
        for (entry, outcome) in entries.iter().zip(outcomes) {
            let Err(why) = outcome else { continue };
            let note = vec![format!("{}: {why}.", entry.name)];
            if !notes.contains(&note) {
                notes.push(note);
            }
        }
    }
    format!("{}\n{}", table(&rows, 2..usize::MAX), table(&notes, 0..0))
}
