//! Skidpad's own format: a [`Vehicle`] in RON.

pub(crate) mod first_tune;
mod remarks;
mod shapes;
mod syntax;

use serde_json::Value;

use super::nested::{self, Dialect, Notation};
use crate::{
    document::{Format, Handle, Patch, Reading, Remark, Text, fit::Fit, lines::line_at},
    model::{
        Blueprint, Path, Problem, Step, Vehicle,
        blueprint::SCHEMA,
        schema::{Slot, to_value},
        vehicle::FORMAT_VERSION,
    },
};

pub(super) const RON: Notation = Notation { parse: syntax::parse, dialect: Dialect::Ron };

pub(crate) struct Native;

/// A native file for this vehicle, under a `comment`.
pub(crate) fn write(vehicle: &Vehicle, comment: &str) -> String {
    let comment: String = comment.lines().map(|line| format!("// {}\n", line.replace(char::is_control, " "))).collect();
    format!("{comment}{}", nested::write(Dialect::Ron, &SCHEMA, &to_value(vehicle)))
}

impl Format for Native {
    fn name(&self) -> &'static str {
        "native"
    }

    fn extension(&self) -> &'static str {
        "ron"
    }

    fn has_foreign_keys(&self) -> bool {
        false
    }

    fn telltales(&self) -> &'static [&'static str] {
        &["version", "axles", "body"]
    }

    fn trust(&self) -> &'static str {
        "Skidpad's own laws, which are tested against mechanics and a real car."
    }

    fn read(&self, texts: &[Text]) -> Result<Reading, Problem> {
        let text = &texts[0].text;
        let (reading, path) = (nested::read(&RON, &SCHEMA, text)?, Path::of("version"));
        match (reading.values["version"].as_i64(), reading.spans.get(&path)) {
            // Its unknown fields are then no mistakes, and listing them would only hide the cause.
            (Some(version), Some(span)) if version > FORMAT_VERSION.into() => {
                let message = format!(
                    "format version {version} needs a newer Skidpad: this one reads up to version {FORMAT_VERSION}"
                );
                Err(Problem::error(message).at(path).on_line(line_at(text, span.start)))
            }
            _ => Ok(reading),
        }
    }

    fn patch(&self, texts: &mut [Text], reading: &Reading, path: &Path, patch: Patch) -> Result<(), Problem> {
        nested::patch(&RON, reading, &texts[0].text, path, patch).map(|text| texts[0].text = text.into())
    }

    fn parse_value(&self, typed: &str, slot: Slot, path: &Path) -> Result<Value, Problem> {
        nested::parse_value(&RON, typed, slot, path)
    }

    fn build(&self, _: &[Text], reading: &Reading) -> Result<(Blueprint, Vec<Problem>), Vec<Problem>> {
        let blueprint = Blueprint::in_range(super::typed::<Vehicle>(&SCHEMA, &reading.values)?)?;
        let warnings = blueprint.warnings();
        Ok((blueprint, warnings))
    }

    fn remarks(&self, _: &Reading, blueprint: &Blueprint) -> Vec<(Path, Remark)> {
        remarks::of(blueprint)
    }

    fn handles(&self, _: &Reading, blueprint: &Blueprint) -> Vec<Handle> {
        shapes::handles(blueprint)
    }

    fn dress(&self, _: &Value, blueprint: &Blueprint, fit: &Fit) -> Result<Value, Problem> {
        Ok(to_value(&shapes::dressed(blueprint, fit)))
    }

    fn equivalents(&self, blueprint: &Blueprint, path: &Path) -> Vec<(&'static str, Value)> {
        let rounded = super::rounded;
        let mass = blueprint.mass();
        match path.steps() {
            [Step::Key(list), Step::Index(index), Step::Key(key)] if list == "suspensions" && key == "spring" => {
                let Some(wheel) = blueprint.wheels.iter().find(|wheel| wheel.suspension == *index) else {
                    return Vec::new();
                };
                let (frequency, ratio) = wheel.bounce();
                [
                    ("rate", wheel.rates.spring),
                    ("damping", wheel.rates.bump),
                    ("frequency", frequency),
                    ("damping_ratio", ratio),
                ]
                .map(|(key, value)| (key, rounded(value)))
                .into()
            }
            _ if *path == Path::of("body.centre_of_mass") => {
                vec![("position", to_value(&((mass.centre * 1e3).round() / 1e3)))]
            }
            _ if *path == Path::of("body.inertia") => [("pitch", 0), ("yaw", 1), ("roll", 2)]
                .map(|(key, axis)| (key, rounded(mass.inertia.col(axis)[axis])))
                .into(),
            _ => Vec::new(),
        }
    }
}
