//! `check`, `get` and `set`.

use std::path::Path;

use serde_json::{Value, json};

use super::{Failure, print, print_json, table};
use crate::{
    Document, Error, Origin,
    document::diff::brief,
    export::convert,
    formats,
    model::{Problem, schema::to_value},
};

pub(super) fn check(file: &Path, as_json: bool) -> Result<(), Failure> {
    let opened = crate::open(file);
    let problems = opened.as_ref().map_or_else(|error| &error.problems[..], Document::problems);
    let blueprint = opened.as_ref().ok().map(Document::blueprint);
    let format = opened.as_ref().ok().map(Document::format).or(formats::format_named(file)).map(|format| format.name());
    if as_json {
        let problem = |problem: &Problem| {
            let path = problem.path.as_ref().map(ToString::to_string);
            json!({"severity": problem.severity, "message": problem.message, "path": path, "line": problem.line, "file": problem.companion})
        };
        print_json(&json!({
            "name": blueprint.map(|blueprint| &blueprint.vehicle().name),
            "format": format,
            "mass_kg": to_value(&blueprint.map(|blueprint| blueprint.mass().total)),
            "wheels": blueprint.map(|blueprint| blueprint.wheel_count()),
            "seats": blueprint.map(|blueprint| blueprint.vehicle().seats.len()),
            "problems": problems.iter().map(problem).collect::<Vec<_>>(),
        }))?;
        return opened.map(drop).map_err(|error| Failure::Fault(error.to_string()));
    }
    let document = opened.as_ref().map_err(Clone::clone)?;
    let (blueprint, label) = (document.blueprint(), document.label());
    let (name, mass, wheels) =
        (blueprint.vehicle().name.replace(char::is_control, " "), blueprint.mass().total, blueprint.wheel_count());
    let mut lines = vec![format!(
        "{name}: {} format, {mass:.1} kg, {}, {}",
        document.format().name(),
        counted(wheels, "wheel"),
        counted(blueprint.vehicle().seats.len(), "seat")
    )];
    lines.extend(document.format().has_foreign_keys().then(|| document.format().trust().to_owned()));
    lines.extend(problems.iter().map(|problem| problem.in_file(label)));
    lines.extend(problems.is_empty().then(|| "No problems.".to_owned()));
    print(&lines.join("\n"))
}

pub(super) fn get(file: &Path, path: &str, as_json: bool) -> Result<(), Failure> {
    let document = crate::open(file)?;
    let properties = document.properties(&path.parse().map_err(|problem| Error::new(document.label(), problem))?)?;
    if as_json {
        let rows = properties.iter().map(
            |row| json!({"path": row.path.to_string(), "value": row.value, "unit": row.unit, "origin": row.origin}),
        );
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
        ]
    });
    print(&table(&rows.collect::<Vec<_>>(), 0..0))
}

pub(super) fn set(file: &Path, assignments: &[String], output: Option<&Path>, inline: bool) -> Result<(), Failure> {
    let mut document = formats::open_with(file, assignments, inline)?;
    let Some(target) = output.or(document.file()).map(Path::to_owned) else {
        return Err(Failure::Usage(format!("`{}` is a preset, so say where to save it with -o OUT", file.display())));
    };
    document.save_as(&target)?;
    warn(&document);
    Ok(())
}

pub(super) fn convert(file: &Path, output: &Path) -> Result<(), Failure> {
    let document = crate::open(file)?;
    warn(&document);
    Ok(convert::native(&document, output)?.save_as(output)?)
}

/// "1 seat", "2 seats".
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub(super) fn warn(document: &Document) {
    document.problems().iter().for_each(|problem| eprintln!("{}", problem.in_file(document.label())));
}
