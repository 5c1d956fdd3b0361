//! Magic Formula tyre files. One opens as the tyre alone, on a plain car that loads it as it is rated.

pub(super) mod fitting;
mod syntax;

use std::{borrow::Cow, collections::HashMap, sync::LazyLock};

use glam::{Vec3, vec3};
use serde_json::Value;

use self::syntax::Entry;
use super::first_tune::{self, Figures};
use crate::{
    document::{
        Format, Handle, Patch, Reading, Remark, Text,
        fit::{Fit, FittedWheel},
        format::{About, Glance, typed},
        lines::{Lines, line_at, line_end, spliced},
        nested::{self, RON},
    },
    model::{
        Blueprint, CentreOfMass, Grip, Model, Path, Problem, Step, Vehicle,
        pacejka::Pacejka,
        schema::{Described, Field, Kind, Role, Slot, num},
    },
};

pub(super) struct Tir;

const READS: &str = "Skidpad reads PAC2002 and Magic Formula 5.2";

/// The law's coefficients, after the keys that only its car uses.
static SCHEMA: LazyLock<Kind> = LazyLock::new(|| {
    let measured = |unit, usual| num(unit, usual, (0.0, 1e9)).role(Role::Measured);
    let mut fields = vec![
        Field::new("WIDTH", &["Across the tread."], 0f32, measured("m", (0.1, 0.5))),
        Field::new("VERTICAL_STIFFNESS", &["The tyre's own spring."], 0f32, measured("N/m", (0.0, 1e6))),
        Field::new(
            "QSY1",
            &["Rolling resistance, as a share of the load."],
            0f32,
            num("", (0.0, 0.05), (-1.0, 1.0)).role(Role::Measured),
        ),
    ];
    for mut field in Pacejka::kind().fields(&Value::Null).iter().cloned() {
        match field.kind {
            // What a file leaves out is 0, or for a scaling factor 1.
            Kind::Record(_) => field.default = field.kind.blank(),
            Kind::Bool => field.meta.role = Role::Fixed,
            _ => {}
        }
        fields.push(field);
    }
    Kind::Record(fields)
});

/// Each key's property, with its unit.
static KEYS: LazyLock<HashMap<String, (Path, &'static str)>> = LazyLock::new(|| {
    let mut all = HashMap::new();
    Slot::root(&SCHEMA).walk(&SCHEMA.blank(), &Path::ROOT, &mut |path, slot, _| {
        if let (Kind::Number, Some(Step::Key(key))) = (slot.kind, path.steps().last()) {
            all.insert(key.to_string(), (path.clone(), slot.meta.scale.unit));
        }
    });
    all
});

/// The file's units of length and force, in m and N.
#[derive(Clone, Copy)]
struct Units([f64; 2]);

impl Units {
    fn of(text: &str, entries: &[Entry]) -> Result<Self, Problem> {
        const LENGTHS: &[(&str, f64)] = &[
            ("m meter metre", 1.0),
            ("mm millimeter millimetre", 1e-3),
            ("cm centimeter centimetre", 1e-2),
            ("in inch inche", 0.0254),
            ("ft foot feet", 0.3048),
        ];
        const FORCES: &[(&str, f64)] = &[
            ("n newton", 1.0),
            ("kn knewton kilonewton", 1e3),
            ("lbf pound_force", 4.448_222),
            ("kg_force", 9.806_65),
        ];
        let unit = |key: &str, known: &[(&str, f64)]| {
            let given = entries.iter().rfind(|entry| entry.is(key) && entry.section.eq_ignore_ascii_case("UNITS"));
            let Some(entry) = given else { return Ok(1.0) };
            let name = entry.value.to_lowercase();
            let found = known.iter().find(|unit| unit.0.split(' ').any(|word| word == name.trim_end_matches('s')));
            let message = || format!("`{}` is not a unit of {} that Skidpad knows", entry.value, key.to_lowercase());
            found.map(|unit| unit.1).ok_or_else(|| Problem::error(message()).on_line(line_at(text, entry.span.start)))
        };
        Ok(Self([unit("LENGTH", LENGTHS)?, unit("FORCE", FORCES)?]))
    }

    /// What takes a number of the file to this unit.
    fn factor(self, unit: &str) -> f64 {
        let [length, force] = self.0;
        match unit {
            "m" => length,
            "N" => force,
            "N/m" => force / length,
            _ => 1.0,
        }
    }
}

/// The later versions share most keys with this one, and give them other meanings.
fn require_version(text: &str, entries: &[Entry]) -> Result<(), Problem> {
    let find = |key| entries.iter().rfind(|entry| entry.is(key));
    let refuse = |entry: &Entry, what: String| {
        let message = format!("this is {what}, and {READS}. Export the tyre as one of those");
        Err(Problem::error(message).on_line(line_at(text, entry.span.start)))
    };
    let is_known =
        |name: &str| ["PAC2002", "MF_05", "MF_52", "MF-TYRE", "USER"].iter().any(|own| own.eq_ignore_ascii_case(name));
    match (find("FITTYP"), find("PROPERTY_FILE_FORMAT")) {
        (Some(entry), _) if let Some(version @ 60.0..=79.0) = entry.number() => {
            refuse(entry, format!("Magic Formula {:.1}", version / 10.0))
        }
        (Some(entry), _) if !matches!(entry.number(), Some(5.0 | 6.0 | 21.0 | 52.0)) => {
            refuse(entry, format!("a tyre of FITTYP {}", entry.value))
        }
        (_, Some(entry)) if !is_known(entry.value) => refuse(entry, format!("a {} tyre", entry.value)),
        (None, _) if let Some(entry) = find("PKY4") => refuse(entry, "Magic Formula 6, as its PKY4 shows".to_owned()),
        _ => Ok(()),
    }
}

impl Format for Tir {
    fn about(&self) -> &'static About {
        &About {
            name: "tir",
            endings: &["tir"],
            has_foreign_keys: true,
            is_sparse: false,
            trust: "A measured tyre, whose forces are tested against another evaluator. The car is only there to roll it on.",
            first_pages: &["scaling"],
            recognises: |text| text.contains("fnomin"),
            binary: None,
            add_on: None,
            remedies: |_| &[],
        }
    }

    /// A tyre is no vehicle.
    fn glance(&self, _: &Text) -> Glance {
        Glance::Other
    }

    fn read(&self, texts: &[Text]) -> Result<Reading, Problem> {
        let text = &*texts[0].text;
        let entries = syntax::entries(text);
        require_version(text, &entries)?;
        let units = Units::of(text, &entries)?;
        let lines = Lines::of(text);
        let mut values = SCHEMA.blank();
        let mut spans = HashMap::default();
        let mut problems = Vec::new();
        for entry in &entries {
            if entry.is("TYRESIDE") {
                values["is_right"] = entry.value.eq_ignore_ascii_case("RIGHT").into();
            }
            let Some((path, unit)) = KEYS.get(&entry.key.to_uppercase()) else { continue };
            let here = |problem: Problem| problem.at(path.clone()).on_line(lines.at(entry.span.start));
            let Some((number, value)) = entry.number().zip(path.get_mut(&mut values)) else {
                let hint =
                    if entry.value.contains(',') { ". This looks like a decimal comma: write a point" } else { "" };
                problems.push(here(Problem::error(format!("`{}` is not a number{hint}", entry.value))));
                continue;
            };
            let number = Value::from(number * units.factor(unit));
            if spans.insert(path.clone(), entry.span.clone()).is_some() && *value != number {
                problems.push(here(Problem::warning("this is given twice, and the last counts")));
            }
            *value = number;
        }
        let is_missing = |key: &&str| !entries.iter().any(|entry| entry.is(key));
        if let Some(key) = ["FNOMIN", "UNLOADED_RADIUS"].into_iter().find(is_missing) {
            return Err(
                Problem::error(format!("it has no {key}, which every Magic Formula tyre has. {READS}")).on_line(1)
            );
        }
        Ok(Reading { schema: Cow::Borrowed(&SCHEMA), values, spans, problems, ..Reading::empty() })
    }

    fn patch(&self, texts: &mut [Text], reading: &Reading, path: &Path, patch: Patch) -> Result<(), Problem> {
        let refusal = || Problem::error("a tyre file holds only its coefficients, which are numbers").at(path.clone());
        let value = match patch {
            Patch::Set(Value::Object(fields)) => {
                let set = |(key, value)| self.patch(texts, reading, &path.key(key), Patch::Set(value));
                return fields.iter().map(|(key, value)| (key.as_str(), value)).try_for_each(set);
            }
            Patch::Set(value) if path.get(&reading.values) == Some(value) => return Ok(()),
            Patch::Set(value) => Some(value.as_f64().ok_or_else(refusal)?),
            Patch::Remove => None,
            _ => return Err(refusal()),
        };
        let (key, (_, unit)) = KEYS.iter().find(|(_, own)| own.0 == *path).ok_or_else(refusal)?;
        let text = &*texts[0].text;
        let entries = syntax::entries(text);
        let factor = Units::of(text, &entries)?.factor(unit);
        let end = line_end(text).unwrap_or("\n");
        let change = match (entries.iter().rfind(|entry| entry.is(key)), value.map(|value| (value / factor) as f32)) {
            (Some(entry), Some(number)) => (entry.span.clone(), number.to_string()),
            (Some(entry), None) => (entry.line.start.saturating_sub(end.len())..entry.line.end, String::new()),
            (None, Some(number)) => added(&entries, text.len(), path, &format!("{key:<24} = {number}"), end),
            (None, None) => return Ok(()),
        };
        texts[0].text = spliced(text, [change]).into();
        Ok(())
    }

    fn parse_value(&self, typed: &str, slot: Slot, path: &Path) -> Result<Value, Problem> {
        nested::parse_value(&RON, typed, slot, path)
    }

    fn build(&self, texts: &[Text], reading: &Reading) -> Result<(Blueprint, Vec<Problem>), Vec<Problem>> {
        let law: Pacejka = typed(&SCHEMA, &reading.values)?;
        let warnings = gaps(&law);
        let name = texts[0].file.file_stem().unwrap_or_default().display().to_string();
        let mut blueprint = Blueprint::in_range(car(&name, law, &reading.values)?)?;
        blueprint.is_tyre_rig = true;
        Ok((blueprint, warnings))
    }

    fn remarks(&self, _: &Reading, blueprint: &Blueprint) -> Vec<(Path, Remark)> {
        let Grip::Measured { law } = &blueprint.vehicle().tyres[0].grip else { return Vec::new() };
        fitting::remarks(law, law.rated_load(), &Path::ROOT)
    }

    fn handles(&self, _: &Reading, _: &Blueprint) -> Vec<Handle> {
        Vec::new()
    }
}

/// Where a new line goes, and its text: after the last of its section, or in a new section at the file's end.
fn added(entries: &[Entry], length: usize, path: &Path, line: &str, end: &str) -> (std::ops::Range<usize>, String) {
    let section = match path.steps() {
        [Step::Key(set), _] => format!("{}_COEFFICIENTS", set.to_uppercase()),
        [Step::Key(key)] if key == "QSY1" => "ROLLING_COEFFICIENTS".to_owned(),
        [Step::Key(key)] if key == "WIDTH" => "DIMENSION".to_owned(),
        _ => "VERTICAL".to_owned(),
    };
    match entries.iter().rfind(|entry| entry.section.eq_ignore_ascii_case(&section)) {
        Some(last) => (last.line.end..last.line.end, format!("{end}{line}")),
        None => (length..length, format!("{end}[{section}]{end}{line}{end}")),
    }
}

/// Warnings about the sets of coefficients that it lacks.
fn gaps(law: &Pacejka) -> Vec<Problem> {
    let rated = law.under(law.rated_load(), 0.0);
    let gives = (rated.stiffness() * rated.peak()).cmpgt(glam::Vec2::ZERO);
    let all = [
        (!gives.test(0), "longitudinal", "it lacks PCX1, PDX1 or PKX1, so it can neither drive nor brake"),
        (!gives.test(1), "lateral", "it lacks PCY1, PDY1, PKY1 or PKY2, so it gives no side force"),
    ];
    let lacking = all.into_iter().filter(|gap| gap.0);
    lacking.map(|(_, set, message)| Problem::warning(message).at(Path::of(set))).collect()
}

/// A car that stands on four of them at their rated load.
fn car(name: &str, law: Pacejka, values: &Value) -> Result<Vehicle, Vec<Problem>> {
    let number = |key: &str| values[key].as_f64().unwrap_or(0.0) as f32;
    let radius = law.UNLOADED_RADIUS;
    let width = Some(number("WIDTH")).filter(|&width| width > 0.0).unwrap_or(0.6 * radius).min(2.0 * radius);
    let wheel = |x: f32, z: f32| FittedWheel { node: String::new(), centre: vec3(x, 1.0, z) * radius, radius, width };
    let corners = [(1.0, 6.0, 0.7), (1.0, 6.0, 2.2), (0.85, 2.0, 3.4)].into_iter().flat_map(|(x, z, y)| {
        [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)].map(|sign| vec3(2.0 * x * sign.0, y, z * sign.1) * radius)
    });
    let axles = [4.0, -4.0].map(|z| vec![wheel(2.4, z), wheel(-2.4, z)]).into();
    let fit = Fit { model: Model::default(), hull: corners.collect(), axles };
    let mass_kg = 4.0 * law.rated_load() / Vehicle::default().gravity;
    let mut vehicle = first_tune::generate(
        &fit,
        Figures { mass_kg, power_kw: 0.08 * mass_kg, top_speed_kmh: 180.0 },
        first_tune::Drive::Rear,
    )?;
    vehicle.body.centre_of_mass = CentreOfMass::Given { position: Vec3::Y * 1.4 * radius };
    vehicle.name = name.to_owned();
    vehicle.tyres.truncate(1);
    vehicle.axles.iter_mut().for_each(|axle| axle.tyre = name.to_owned());
    for tyre in &mut vehicle.tyres {
        tyre.name = name.to_owned();
        tyre.vertical_rate = number("VERTICAL_STIFFNESS");
        tyre.rolling_resistance = number("QSY1").abs();
        tyre.grip = Grip::Measured { law: law.clone().into() };
    }
    Ok(vehicle)
}
