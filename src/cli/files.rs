//! `check` and `get`, and what the subcommands share in reading and saving.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use serde_json::{Value, json};

use super::{Failure, print, print_json, table, tell};
use crate::{
    Document, Error, Origin,
    document::{
        diff::brief,
        save::{OnConflict, Saved},
        storage,
    },
    engines::{self, folder::Folder},
    lab::diagnosis,
    model::{
        Problem,
        problem::{counted, printable},
        schema::{Evidence, to_value},
    },
};

/// A problem, with the assignments that would cure it if any are known.
struct Listed {
    problem: Problem,
    fix: Vec<String>,
}

impl Listed {
    fn without_fix(problem: &Problem) -> Self {
        Self { problem: problem.clone(), fix: Vec::new() }
    }

    /// Those of the file, then those of its tune.
    fn all(document: &Document) -> Vec<Self> {
        let of_tune = diagnosis::findings(document).into_iter().map(|finding| {
            let fix = diagnosis::fix(document, finding.ailment).unwrap_or_default();
            Self { problem: finding.problem, fix: fix.iter().map(|(path, value)| format!("{path}={value}")).collect() }
        });
        document.problems().iter().map(Self::without_fix).chain(of_tune).collect()
    }

    fn as_json(&self) -> Value {
        let Self { problem, fix } = self;
        json!({
            "severity": problem.severity,
            "message": problem.message,
            "path": problem.path.as_ref().map(ToString::to_string),
            "line": problem.line,
            "file": problem.companion,
            "fix": fix,
        })
    }
}

pub(super) fn check(file: &Path, as_json: bool) -> Result<(), Failure> {
    let opened = crate::open(file);
    if !as_json {
        return print(&summary(&opened?));
    }
    let (document, problems) = match &opened {
        Ok(document) => (Some(document), Listed::all(document)),
        Err(error) => (None, error.problems.iter().map(Listed::without_fix).collect()),
    };
    let blueprint = document.map(Document::blueprint);
    print_json(&json!({
        "name": blueprint.map(|blueprint| &blueprint.vehicle().name),
        "format": document.map(Document::format).or(engines::formats_named(file).first().copied()).map(|format| format.about().name),
        "mass_kg": to_value(&blueprint.map(|blueprint| blueprint.mass().total)),
        "wheels": blueprint.map(|blueprint| blueprint.wheel_count()),
        "seats": blueprint.map(|blueprint| blueprint.vehicle().seats.len()),
        "problems": problems.iter().map(Listed::as_json).collect::<Value>(),
    }))?;
    opened?;
    Ok(())
}

pub(super) fn summary(document: &Document) -> String {
    let (blueprint, format, problems) = (document.blueprint(), document.format(), Listed::all(document));
    let mut lines = vec![format!(
        "{}: {} format, {:.1} kg, {}, {}",
        printable(&blueprint.vehicle().name),
        format.about().name,
        blueprint.mass().total,
        counted(blueprint.wheel_count(), "wheel"),
        counted(blueprint.vehicle().seats.len(), "seat")
    )];
    if format.about().has_foreign_keys {
        lines.push(format.about().trust.to_owned());
    }
    for Listed { problem, fix } in &problems {
        lines.push(problem.in_file(document.label()));
        if !fix.is_empty() {
            let quoted = fix.iter().map(|assignment| format!("'{}'", printable(assignment).replace('\'', r"'\''")));
            lines.push(format!("  To fix it, set {}", quoted.collect::<Vec<_>>().join(" ")));
        }
    }
    if problems.is_empty() {
        lines.push("No problems.".to_owned());
    }
    lines.join("\n")
}

pub(super) fn get(file: &Path, path: &str, as_json: bool) -> Result<(), Failure> {
    let document = crate::open(file)?;
    let properties =
        document.matches(path)?.iter().map(|path| document.properties(path)).collect::<Result<Vec<_>, _>>()?.concat();
    if as_json {
        let rows = properties.iter().map(|row| {
            let mut cells =
                json!({"path": row.path.to_string(), "value": row.value, "unit": row.unit, "origin": row.origin});
            match document.evidence(&row.path) {
                Evidence::None => {}
                Evidence::Source(file) => (cells["law"], cells["law_source"]) = ("source".into(), file.into()),
                Evidence::Inferred => cells["law"] = "inferred".into(),
            }
            cells
        });
        return print_json(&rows.collect::<Value>());
    }
    let rows = properties.iter().map(|row| {
        let value = format!("{} {}", brief(Some(&row.value)), row.unit);
        vec![
            row.path.to_string(),
            value,
            if row.origin == Origin::File {
                String::new()
            } else {
                format!("({})", to_value(&row.origin).as_str().unwrap_or_default())
            },
            match document.evidence(&row.path) {
                Evidence::None => String::new(),
                Evidence::Source(file) => format!("law read in {file}"),
                Evidence::Inferred => "law inferred".to_owned(),
            },
        ]
    });
    print(&table(&rows.collect::<Vec<_>>(), 0..0))
}

/// The files, with each folder's vehicles in its place. One that is named twice counts once.
pub(super) fn vehicles_among(named: &[PathBuf]) -> Result<Vec<PathBuf>, Error> {
    let mut files = Vec::new();
    for path in named {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let folder = Folder::list(path)?;
        if folder.partial {
            tell(format!("{}: there are too many files here, and the deepest were not looked at", path.display()));
        } else if folder.vehicles.is_empty() {
            tell(format!("{}: no vehicle was found here", path.display()));
        }
        files.extend(folder.vehicles.into_iter().map(|vehicle| vehicle.1));
    }
    let mut seen = HashSet::new();
    files.retain(|file| seen.insert(storage::real(file)));
    Ok(files)
}

pub(super) fn save(document: &mut Document, file: &Path) -> Result<(), Error> {
    report(&document.save(file, OnConflict::Refuse)?, document);
    Ok(())
}

/// Lists what was written on standard error.
pub(super) fn report(saved: &Saved, document: &Document) {
    saved.written.iter().for_each(tell);
    saved.remarks.iter().for_each(|remark| tell(remark.in_file(document.label())));
}

pub(super) fn warn(document: &Document) {
    document.problems().iter().for_each(|problem| tell(problem.in_file(document.label())));
}
