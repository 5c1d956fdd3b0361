//! Skidpad's own format: a [`Vehicle`] in RON.

mod borrowing;
mod figures;
pub(crate) mod first_tune;
mod likeness;
mod remarks;
mod shapes;
mod tidying;
mod tir;
mod unread;

use serde_json::Value;

use super::{
    entry::Entry,
    export::{Destination, Export, Request, faults},
};
use crate::{
    document::{
        Error, Format, Handle, Patch, Reading, Remark, Text,
        fit::{Dressing, Fit},
        format::{About, rounded, typed},
        lines::line_at,
        nested::{self, Dialect, RON},
    },
    model::{
        Ailment, Blueprint, Path, Problem, Step, Vehicle,
        schema::{Slot, to_value},
        vehicle::{FORMAT_VERSION, SCHEMA},
    },
    sim::native::NativeLaws,
};

pub(super) const ENTRY: Entry = Entry {
    formats: &[&Native, &tir::Tir],
    laws: || Box::<NativeLaws>::default(),
    destinations: &[Destination {
        id: "native",
        label: "Native",
        about: "Skidpad's own file, which names the same laws and so drives the same",
        endings: &["ron"],
        description: "this is a native file",
        prepare: export,
    }],
};

pub(super) struct Native;

fn export(request: &Request) -> Result<Option<Export>, Error> {
    let source = std::path::Path::new(request.document.label()).file_name().unwrap_or_default();
    let text = write(&request.vehicle, &format!("Converted from {}.", source.display()));
    let warnings = faults("ron", &text);
    Ok(Some(Export { files: vec![(request.file.to_owned(), text)], fitted: None, warnings }))
}

/// A native file for this vehicle, under a `comment`.
pub(crate) fn write(vehicle: &Vehicle, comment: &str) -> String {
    let comment: String = comment.lines().map(|line| format!("// {}\n", line.replace(char::is_control, " "))).collect();
    format!("{comment}{}", nested::write(Dialect::Ron, &SCHEMA, &to_value(vehicle)))
}

impl Format for Native {
    fn about(&self) -> &'static About {
        &About {
            name: "native",
            endings: &["ron"],
            has_foreign_keys: false,
            is_sparse: false,
            trust: "Skidpad's own laws, which are tested against mechanics and a real car.",
            first_pages: &["suspensions", "components"],
            recognises: |text| {
                !text.trim_start().starts_with('{')
                    && ["version", "axles", "body"].iter().any(|word| text.contains(word))
            },
            binary: None,
            add_on: None,
            remedies: |ailment| match ailment {
                Ailment::BumpStops => &["spring.frequency spring.rate", "travel"],
                Ailment::Bouncy => &["spring.damping_ratio spring.damping"],
                Ailment::Rollover => &["centre_of_mass.position[1]", "position[1]", "position[0]"],
                Ailment::RearLock => &["front_bias", "brakes.torque"],
                Ailment::TopGear => &["final_drive differentialRatio", "shift_up_rpm shiftUpRPM"],
                Ailment::Hunting => &["shiftDownRPM shift_down_rpm", "shiftUpRPM"],
                Ailment::Wheelspin => &["max_torque maxTorque"],
                Ailment::Sinks => &["buoyancy", "mass"],
                Ailment::Grounded => &["max_thrust", "climb", "mass"],
            },
        }
    }

    fn read(&self, texts: &[Text]) -> Result<Reading, Problem> {
        let text = &texts[0].text;
        let reading = nested::read(&RON, &SCHEMA, text)?;
        let path = Path::of("version");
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

    fn borrowed(&self, reading: &Reading, path: &Path, typed: &str) -> Option<Result<Vec<(Path, Value)>, Problem>> {
        borrowing::changes(&reading.values, path, typed)
    }

    fn build(&self, _: &[Text], reading: &Reading) -> Result<(Blueprint, Vec<Problem>), Vec<Problem>> {
        let blueprint = Blueprint::in_range(typed::<Vehicle>(&SCHEMA, &reading.values)?)?;
        let warnings = blueprint.warnings();
        Ok((blueprint, warnings))
    }

    fn remarks(&self, _: &Reading, blueprint: &Blueprint) -> Vec<(Path, Remark)> {
        let mut all = remarks::of(blueprint);
        for (path, trailer) in blueprint.train().skip(1) {
            // The live readings are the towing vehicle's.
            let own = remarks::of(trailer)
                .into_iter()
                .filter(|(_, it)| matches!(it, Remark::Derived(_) | Remark::NoEffect(_)));
            all.push((path.clone(), figures::tongue_load(trailer)));
            all.push((path.key("body.centre_of_mass"), figures::tongue_load(trailer)));
            all.extend(own.map(|(below, remark)| (path.join(&below), remark)));
        }
        all
    }

    fn handles(&self, _: &Reading, blueprint: &Blueprint) -> Vec<Handle> {
        shapes::handles(blueprint)
    }

    fn dress(&self, _: &Value, blueprint: &Blueprint, fit: &Fit, how: Dressing) -> Result<Value, Problem> {
        Ok(to_value(&match how {
            Dressing::Shape => shapes::dressed(blueprint, fit),
            Dressing::LooksOnly => shapes::in_looks_of(blueprint, fit),
        }))
    }

    fn equivalents(&self, blueprint: &Blueprint, path: &Path) -> Vec<(&'static str, Value)> {
        if let Some((owner, trailer)) = blueprint.train().skip(1).find(|(owner, _)| path.starts_with(owner)) {
            return self.equivalents(trailer, &path.below(&owner));
        }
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
