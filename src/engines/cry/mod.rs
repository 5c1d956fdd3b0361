//! CryEngine's vehicle files.
//!
//! The XML becomes a property tree, and everything else reads that tree, so a chosen modification holds throughout.

mod body;
mod craft;
mod cursor;
mod damage;
mod definition;
mod estimate;
mod keys;
mod laws;
mod layout;
mod modifications;
mod movement;
mod outline;
mod patch;
mod place;
mod remarks;
mod seats;
pub mod settings;
mod tree;
mod wheels;
mod xml;

use std::collections::HashMap;

use glam::Mat3;

use self::{
    cursor::{Cursor, Log},
    outline::Outline,
    place::Place,
};
use super::entry::Entry;
use crate::{
    document::{
        Handle, Patch, Reading, Remark, Text,
        format::About,
        game::{Adapted, Estimates, Files, Finder, Game, Layout, MAX_WHEELS, Request, too_many_wheels},
    },
    geometry::scene::Scene,
    model::{Ailment, Blueprint, Brakes, CameraFeel, Drivetrain, Mass, Path, Problem, Vehicle, seat::Flipping},
};

pub(super) const ENTRY: Entry =
    Entry { formats: &[&Adapted(Cry)], laws: || Box::<laws::State>::default(), destinations: &[] };

struct Cry;

impl Game for Cry {
    const ABOUT: About = About {
        name: "cry",
        endings: &["xml"],
        has_foreign_keys: true,
        is_sparse: true,
        trust: "It follows the formulas of CryEngine's game code, and was not checked against the running game. \
        Wheel positions, tyre sizes and the hull are estimates, and flight and water are approximate.",
        first_pages: &["MovementParams"],
        recognises: |text| text.contains("<movementparams"),
        binary: Some((b"CryXmlB", "it is CryEngine's binary XML. Convert it to text first")),
        remedies: |ailment| match ailment {
            Ailment::BumpStops => &["stiffness", "lenMax"],
            Ailment::Bouncy => &["damping suspDampingMin suspDampingMax"],
            Ailment::Rollover => &["position[2]", "maxFriction"],
            Ailment::TopGear => &["engineShiftUpRPM"],
            Ailment::Hunting => &["engineShiftDownRPM"],
            Ailment::Wheelspin => &["enginePower"],
            Ailment::Sinks => &["waterDensity", "mass"],
            Ailment::Grounded => &["mass"],
            _ => &[],
        },
    };

    fn companions(_: &Text, finder: &Finder) -> Vec<Text> {
        layout::companions(finder)
    }

    fn layout(request: &Request, _: &mut Estimates) -> Result<Layout, Problem> {
        layout::layout(request)
    }

    fn read(files: Files) -> Result<Reading, Problem> {
        let tree = tree::read(files, None)?;
        let mut spans = HashMap::with_capacity(tree.places.len());
        spans.extend(tree.places.into_iter().filter_map(|(path, text, place)| match place {
            Place::Written { value: span, .. } | Place::Element(span) if text == 0 => Some((path, span)),
            _ => None,
        }));
        Ok(Reading { spans, ..tree.reading })
    }

    fn patch(texts: &mut [Text], variant: &str, _: &Reading, path: &Path, patch: Patch) -> Result<(), Problem> {
        patch::patch(texts, variant, path, patch)
    }

    fn variants(texts: &[Text]) -> Vec<String> {
        let Ok(document) = xml::parse(&texts[0].text) else { return Vec::new() };
        let names = modifications::all(document.root_element()).map(|modification| xml::text(modification, "name"));
        names.filter(|name| !name.is_empty() && !name.contains(',')).map(str::to_owned).collect()
    }

    fn estimate(_: Files, reading: &Reading, _: &Finder) -> Estimates {
        estimate::estimate(&Outline::of(Cursor::new(&reading.values, &Log::default())))
    }

    fn body_from_skeleton(reading: &Reading, skeleton: &Scene) -> Mat3 {
        estimate::body_from_skeleton(&Outline::of(Cursor::new(&reading.values, &Log::default())), skeleton)
    }

    fn vehicle(
        files: Files,
        reading: &Reading,
        estimates: &Estimates,
    ) -> Result<(Vehicle, Vec<Problem>), Vec<Problem>> {
        let log = Log::default();
        let outline = Outline::of(Cursor::new(&reading.values, &log));
        if outline.wheels.len() > MAX_WHEELS {
            return Err(vec![too_many_wheels(outline.wheels.len()).at(Path::of("Parts"))]);
        }
        let mut vehicle = translate(&outline, estimates);
        if vehicle.name.is_empty() {
            vehicle.name = files.texts[0].file.file_stem().unwrap_or_default().display().to_string();
        }
        if !files.variant.is_empty() {
            vehicle.name = format!("{} ({})", vehicle.name, files.variant);
        }
        Ok((vehicle, log.problems(&reading.values)))
    }

    fn remarks(reading: &Reading, blueprint: &Blueprint) -> Vec<(Path, Remark)> {
        remarks::remarks(reading, blueprint)
    }

    fn handles(reading: &Reading, _: &Blueprint) -> Vec<Handle> {
        remarks::handles(reading)
    }
}

/// Makes a native vehicle of what the file says and what was estimated for it.
struct Translator<'o, 'a> {
    outline: &'o Outline<'a>,
    estimates: &'o Estimates,
}

fn translate(outline: &Outline, estimates: &Estimates) -> Vehicle {
    let translator = Translator { outline, estimates };
    let body = translator.body();
    let size = translator.hull().1;
    let mass = Mass::without(&body, |_, _| false);
    let usual = Vehicle::default();
    let mut vehicle = Vehicle {
        name: outline.root.text("name").to_owned(),
        body,
        axles: Vec::new(),
        suspensions: Vec::new(),
        tyres: Vec::new(),
        drivetrain: Drivetrain::Unpowered {},
        brakes: Brakes { torque: 0.0, ..usual.brakes },
        components: translator.component_plans(mass.total),
        camera: CameraFeel {
            distance: (3.0 + 1.1 * size.z).min(40.0),
            height: (1.2 + 0.35 * size.z).min(12.0),
            ..usual.camera
        },
        seats: translator.seats(),
        flipping: Flipping { torque: mass.total * usual.gravity * size.x, ..usual.flipping },
        ..usual
    };
    translator.add_running_gear(&mut vehicle, &mass);
    translator.add_craft(&mut vehicle, &mass);
    vehicle.damage = translator.damage(&vehicle, mass.total);
    vehicle
}
