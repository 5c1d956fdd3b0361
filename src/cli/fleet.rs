//! `table`.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::atomic::AtomicBool,
};

use rayon::prelude::*;
use serde_json::{Map, Value, json};

use super::{
    Failure,
    bench::{cell, chosen, metrics_as_json, progress_bar},
    files::vehicles_among,
    manoeuvre, print, print_json, tell,
};
use crate::{
    Document, Error,
    document::{save::require_ending, storage},
    engines,
    lab::bench::{
        Manoeuvre, Results,
        kept::{Fingerprint, Kept},
    },
    model::problem::counted,
    report::fleet::{self, Layout, Row},
};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Vehicles, presets' names, and folders to look for vehicles in
    #[arg(value_name = "FILE_OR_FOLDER", required = true)]
    files: Vec<PathBuf>,
    /// Run these manoeuvres, and not launch and top_speed. `none` only lists the vehicles
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', value_parser = manoeuvre_or_none)]
    only: Vec<Option<&'static Manoeuvre>>,
    /// A property to give a column, like VehicleMass or wheel[*].radius. It repeats
    #[arg(long, value_name = "PATH")]
    show: Vec<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Write the table for a spreadsheet
    #[arg(long, value_name = "OUT")]
    csv: Option<PathBuf>,
}

fn manoeuvre_or_none(name: &str) -> Result<Option<&'static Manoeuvre>, String> {
    if name == "none" { Ok(None) } else { manoeuvre(name).map(Some) }
}

pub(super) fn table(arguments: &Arguments) -> Result<(), Failure> {
    let files = vehicles_among(&arguments.files)?;
    let documents: Vec<_> = files.par_iter().map(crate::open).collect();
    let opened = || documents.iter().flatten();
    if let Some(out) = &arguments.csv {
        opened().try_for_each(|document| document.refuse_as_output(out))?;
        require_ending(out, &["csv"], "this is a table")?;
    }
    for pattern in &arguments.show {
        // Vehicles of other formats may lack it, but a path that none has is mistyped.
        let mut found = opened().map(|document| document.matches(pattern));
        if let Some(Err(fault)) = found.next().filter(|_| !found.any(|paths| paths.is_ok())) {
            return Err(fault.into());
        }
    }
    let labels: Vec<_> = files.iter().map(|file| file.display().to_string()).collect();
    let all = labels.iter().zip(&documents).zip(measure(&documents, &arguments.only));
    let rows: Vec<_> =
        all.map(|((file, document), results)| Row { file, document: document.as_ref(), results }).collect();
    if let Some(out) = &arguments.csv {
        let layout = Layout { specs: Vec::new(), properties: arguments.show.clone(), metrics: fleet::metrics(&rows) };
        let bytes = fleet::as_csv(&rows, &layout);
        let written = bytes.and_then(|bytes| storage::write_atomically(out, &bytes));
        tell(written.map_err(|cause| Error::io(out, "write it", cause))?);
    }
    if arguments.json {
        let vehicles = rows.par_iter().map(|row| as_json(row, &arguments.show));
        return print_json(&json!({"vehicles": vehicles.collect::<Vec<_>>()}));
    }
    print(&as_text(&rows, &arguments.show))
}

fn measure(documents: &[Result<Document, Error>], only: &[Option<&'static Manoeuvre>]) -> Vec<Results> {
    let named: Vec<_> = match only {
        [] => fleet::USUAL_MANOEUVRES.into_iter().filter_map(Manoeuvre::named).collect(),
        only => only.iter().flatten().copied().collect(),
    };
    if named.is_empty() {
        return vec![Results::new(); documents.len()];
    }
    let (manoeuvres, kept, never) = (chosen(&named), Kept::usual(), AtomicBool::new(false));
    let progress = progress_bar(documents.len());
    let one = |document: &Result<Document, Error>| {
        let results = document.iter().flat_map(|document| {
            let vehicle = Fingerprint::of(document.blueprint());
            let measure = |manoeuvre: &&Manoeuvre| kept.measure(document.blueprint(), vehicle, manoeuvre, &never);
            manoeuvres.par_iter().with_max_len(1).filter_map(measure).flatten().collect::<Vec<_>>()
        });
        let results = results.collect();
        progress.inc(1);
        results
    };
    let all = documents.par_iter().with_max_len(1).map(one).collect();
    progress.finish_and_clear();
    kept.store();
    all
}

fn as_json(row: &Row, shown: &[String]) -> Value {
    let document = row.document.ok();
    let mut values = Map::new();
    for pattern in shown {
        let found = document.map(|document| fleet::values(document, pattern)).unwrap_or_default();
        let value = match &found[..] {
            [] => Value::Null,
            [only] if !pattern.contains("[*]") => only.1.clone(),
            all => all.iter().map(|one| one.1.clone()).collect(),
        };
        values.insert(pattern.clone(), value);
    }
    let (metrics, reasons) = metrics_as_json(row.results.iter().map(|(metric, outcome)| (metric, outcome)));
    let named = || engines::formats_named(Path::new(row.file)).first().copied();
    json!({
        "file": row.file,
        "name": document.map(|document| &document.blueprint().vehicle().name),
        "format": document.map(Document::format).or_else(named).map(|format| format.about().name),
        "values": values,
        "metrics": metrics,
        "reasons": reasons,
        "warnings": document.into_iter().flat_map(fleet::warnings).map(|it| it.in_file(row.file)).collect::<Vec<_>>(),
        "error": row.document.err().map(Error::to_string),
    })
}

fn as_text(rows: &[Row], shown: &[String]) -> String {
    let metrics = fleet::metrics(rows);
    let titles = shown.iter().map(String::as_str).chain(metrics.iter().map(|metric| metric.id));
    let heading = ["file", "name"].into_iter().chain(titles).map(str::to_owned).collect();
    // A file's folder is shown only where its name does not tell it apart.
    let name = |row: &Row| Path::new(row.file).file_name().unwrap_or_default().display().to_string();
    let mut names = HashMap::<String, usize>::new();
    rows.iter().for_each(|row| *names.entry(name(row)).or_default() += 1);
    let line = |row: &Row| {
        let mut cells = vec![if names[&name(row)] > 1 { row.file.to_owned() } else { name(row) }];
        let document = match row.document {
            Ok(document) => document,
            Err(error) => {
                cells.resize(2 + shown.len() + metrics.len(), "–".to_owned());
                cells.push(fleet::fault(error));
                return cells;
            }
        };
        cells.push(document.blueprint().vehicle().name.clone());
        let properties = shown.iter().map(|pattern| fleet::cell(&fleet::values(document, pattern)));
        cells.extend(properties.map(|text| if text.is_empty() { "–".to_owned() } else { text }));
        cells.extend(metrics.iter().map(|metric| cell(metric, &metric.among(&row.results))));
        let has_none = row.results.iter().all(|result| result.1.is_err());
        let why = row.results.iter().find_map(|result| result.1.clone().err()).filter(|_| has_none);
        let count = fleet::warnings(document).len();
        let doubt = (count > 0).then(|| counted(count, "warning"));
        cells.push(why.into_iter().chain(doubt).collect::<Vec<_>>().join("; "));
        cells
    };
    let lines: Vec<_> = [heading].into_iter().chain(rows.par_iter().map(line).collect::<Vec<_>>()).collect();
    super::table(&lines, 2..2 + shown.len() + metrics.len())
}
