//! `curves`.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{Failure, files::warn, print, print_json, table, tell};
use crate::{
    Document, Error,
    document::storage,
    lab::curves::{Plot, Series},
    model::{schema::to_value, units::four_figures},
    report::{csv, drawing::Drawing},
};

/// It tells a drawing that may be replaced from one of the user's own.
const SIGNATURE: &str = "<!-- A Skidpad curve -->\n";

fn labelled(name: &str, unit: &str) -> String {
    if unit.is_empty() { name.to_owned() } else { format!("{name} ({unit})") }
}

pub(super) fn curves(
    files: &[PathBuf],
    only: &[Plot],
    load: Option<f32>,
    json: bool,
    [csv_folder, svg_folder]: [Option<&Path>; 2],
) -> Result<(), Failure> {
    let documents = files.iter().map(crate::open).collect::<Result<Vec<Document>, Error>>()?;
    documents.iter().for_each(warn);
    let series_of = |plot: Plot, document: &Document| {
        let mut all = plot.series(document.blueprint(), load);
        for series in all.iter_mut().filter(|_| documents.len() > 1) {
            series.name = format!("{}: {}", document.label(), series.name);
        }
        all
    };
    let chosen = Plot::ALL.into_iter().filter(|plot| only.is_empty() || only.contains(plot));
    let mut curves: Vec<(Plot, Vec<Series>)> =
        chosen.map(|plot| (plot, documents.iter().flat_map(|document| series_of(plot, document)).collect())).collect();
    curves.retain(|(_, series)| !series.is_empty() || !only.is_empty());

    let mut outputs = Vec::new();
    for (plot, series) in curves.iter().filter(|curve| !curve.1.is_empty()) {
        let about = plot.about();
        let axes = [labelled(about.x.0, about.x.1), labelled(about.title, about.y_unit)];
        let lines: Vec<_> = series.iter().map(|series| (&*series.name, &*series.points)).collect();
        if let Some(file) = csv_folder.map(|folder| folder.join(about.id).with_extension("csv")) {
            let bytes = csv::of_curves(&axes, &lines).map_err(|cause| Error::io(&file, "write it", cause))?;
            let heading = bytes.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default().to_vec();
            outputs.push((file, heading, bytes));
        }
        if let Some(file) = svg_folder.map(|folder| folder.join(about.id).with_extension("svg")) {
            let [x_label, title] = axes;
            let text = format!("{SIGNATURE}{}", Drawing { title, x_label, lines, least_span: 1e-3 }.alone());
            outputs.push((file, SIGNATURE.into(), text.into()));
        }
    }
    if let Some((taken, ..)) = outputs.iter().find(|(file, start, _)| file.exists() && !csv::starts_with(file, start)) {
        let why = "it is not one of Skidpad's curves. Choose another folder, or move that file";
        return Err(Error::io(taken, "replace it", why).into());
    }
    for folder in [csv_folder, svg_folder].into_iter().flatten() {
        std::fs::create_dir_all(folder).map_err(|cause| Error::io(folder, "make this folder", cause))?;
    }
    for (file, _, bytes) in outputs {
        tell(storage::write_atomically(&file, &bytes).map_err(|cause| Error::io(&file, "write it", cause))?);
    }
    if json { print_json(&as_json(&curves)) } else { print(&as_table(&curves)) }
}

fn as_json(curves: &[(Plot, Vec<Series>)]) -> Value {
    let short = |point: &[f64; 2]| to_value(&point.map(|part| part as f32));
    let one = |series: &Series| {
        let points: Value = series.points.iter().map(short).collect();
        json!({"name": series.name, "points": points, "peak": series.peak.as_ref().map(short)})
    };
    let curves = curves.iter().map(|(plot, series)| {
        let about = plot.about();
        json!({"id": about.id, "x_unit": about.x.1, "y_unit": about.y_unit, "series": series.iter().map(one).collect::<Value>()})
    });
    json!({"curves": curves.collect::<Value>()})
}

fn as_table(curves: &[(Plot, Vec<Series>)]) -> String {
    if curves.is_empty() {
        return "It has no wheels or engine, and so none of these curves.".to_owned();
    }
    let short = |value: f64| four_figures((value * 1e3).round() / 1e3) + 0.0;
    let mut rows = vec![["", "", "Start", "Peak", "End"].map(str::to_owned).to_vec()];
    for (plot, all) in curves {
        let about = plot.about();
        let cell = |point: Option<&[f64; 2]>| {
            let text = point.map(|&[x, y]| format!("{} {} at {} {}", short(y), about.y_unit, short(x), about.x.1));
            text.unwrap_or_default().replace("  ", " ").replace(" °", "°")
        };
        for series in all {
            let points = [series.points.first(), series.peak.as_ref(), series.points.last()].map(cell);
            rows.push([about.id.to_owned(), series.name.clone()].into_iter().chain(points).collect());
        }
        rows.extend(all.is_empty().then(|| vec![about.id.to_owned(), "it has no such curve".to_owned()]));
    }
    table(&rows, 0..0)
}
