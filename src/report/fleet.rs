//! Many vehicles as the rows of one table.

use serde_json::Value;

use super::csv;
use crate::{
    document::{Document, Error, diff::brief},
    lab::{
        bench::{Metric, Results},
        diagnosis,
        specs::Spec,
    },
    model::{Path, Problem, Severity},
};

/// The manoeuvres that a table starts with, which are quick and mean something for any vehicle.
pub(crate) const USUAL_MANOEUVRES: [&str; 2] = ["launch", "top_speed"];

pub(crate) struct Row<'a> {
    pub file: &'a str,
    pub document: Result<&'a Document, &'a Error>,
    pub results: Results,
}

/// A table's columns, after the file, the name and the format.
pub(crate) struct Layout {
    pub specs: Vec<&'static Spec>,
    pub properties: Vec<String>,
    pub metrics: Vec<Metric>,
}

/// The properties that a column's path stands for in one vehicle. One that lacks them has none.
pub(crate) fn values<'a>(document: &'a Document, pattern: &str) -> Vec<(Path, &'a Value)> {
    let paths = document.matches(pattern).unwrap_or_default().into_iter();
    paths.filter_map(|path| Some((path.clone(), path.get(document.values())?))).collect()
}

/// What a column shows for one vehicle: a value that all its matches share only once.
pub(crate) fn cell(values: &[(Path, &Value)]) -> String {
    let shown = if values.iter().all(|value| value.1 == values[0].1) { &values[..values.len().min(1)] } else { values };
    shown.iter().map(|value| brief(Some(value.1))).collect::<Vec<_>>().join("; ")
}

/// Those of the file, then those of its tune.
pub(crate) fn warnings(document: &Document) -> Vec<Problem> {
    let of_file = document.problems().iter().filter(|problem| problem.severity == Severity::Warning).cloned();
    of_file.chain(diagnosis::findings(document).into_iter().map(|finding| finding.problem)).collect()
}

/// The first thing that is wrong, with its line.
pub(crate) fn fault(error: &Error) -> String {
    let first = error.problems.iter().find(|problem| problem.is_error()).or(error.problems.first());
    first.map(|problem| problem.in_file(&error.file)).unwrap_or_default()
}

/// Every metric that some row has, in the order first met.
pub(crate) fn metrics(rows: &[Row]) -> Vec<Metric> {
    let mut all: Vec<Metric> = Vec::new();
    for (metric, _) in rows.iter().flat_map(|row| &row.results) {
        if all.iter().all(|known| known.id != metric.id) {
            all.push(*metric);
        }
    }
    all
}

pub(crate) fn as_csv(rows: &[Row], Layout { specs, properties: shown, metrics }: &Layout) -> std::io::Result<Vec<u8>> {
    let titles = specs
        .iter()
        .map(|spec| spec.id)
        .chain(shown.iter().map(String::as_str))
        .chain(metrics.iter().map(|metric| metric.id));
    let heading = ["file", "name", "format"].into_iter().chain(titles).chain(["error"]).map(csv::as_text).collect();
    let line = |row: &Row| {
        let document = row.document.ok();
        let about = [
            row.file,
            document.map_or("", |document| &document.blueprint().vehicle().name),
            document.map_or("", |document| document.format().about().name),
        ];
        let spec = |spec: &&Spec| document.and_then(|document| spec.of(document.blueprint()));
        let specs = specs.iter().map(|it| csv::as_number(spec(it).unwrap_or(f32::NAN)));
        let properties = shown.iter().map(|pattern| {
            let text = document.map(|document| cell(&values(document, pattern))).unwrap_or_default();
            if text.parse::<f64>().is_ok() { text } else { csv::as_text(&text) }
        });
        let results = metrics.iter().map(|metric| csv::as_number(metric.among(&row.results).unwrap_or(f32::NAN)));
        let error = csv::as_text(&row.document.err().map(fault).unwrap_or_default());
        about.map(csv::as_text).into_iter().chain(specs).chain(properties).chain(results).chain([error]).collect()
    };
    csv::of_rows([heading].into_iter().chain(rows.iter().map(line)))
}
