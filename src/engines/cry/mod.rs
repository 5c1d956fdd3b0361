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
mod names;
mod new_wheels;
mod outline;
mod overriding;
mod patch;
mod place;
mod remarks;
mod resize;
mod seats;
pub mod settings;
mod splice;
mod tree;
mod wheel_order;
mod wheels;
mod xml;

use glam::Mat3;

use self::{
    cursor::{Cursor, Log},
    outline::Outline,
};
use super::entry::Entry;
use crate::{
    document::{
        Handle, Patch, Reading, Remark, Resize, Text,
        format::{About, Glance, Variant},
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
        add_on: None,
        remedies: |ailment| match ailment {
            Ailment::BumpStops => &["stiffness", "suspLength", "lenMax"],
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

    fn glance(main: &Text) -> Glance {
        layout::glance(main)
    }

    fn companions(_: &Text, finder: &Finder) -> Vec<Text> {
        layout::companions(finder)
    }

    fn layout(request: &Request, _: &mut Estimates) -> Result<Layout, Problem> {
        layout::layout(request)
    }

    fn variant(request: &Request, _: &mut Estimates) -> Result<Variant<Vec<Text>>, Problem> {
        let Files { texts, variant } = request.files;
        let mut texts = texts.to_vec();
        texts[0].text =
            overriding::add_modification(&texts[0].text, request.new_name.unwrap_or_default(), variant)?.into();
        Ok(Variant::Modification(texts))
    }

    fn read(files: Files) -> Result<Reading, Problem> {
        tree::read(files)
    }

    fn patch(texts: &mut [Text], variant: &str, reading: &Reading, path: &Path, patch: Patch) -> Result<(), Problem> {
        if let (Patch::Set(new), "") = (patch, variant)
            && let Some(text) = patch::renumbered(&texts[0].text, reading, path, new)
        {
            texts[0].text = text.into();
            return Ok(());
        }
        patch::patch(texts, variant, path, patch)
    }

    fn resize(texts: &mut [Text], variant: &str, reading: &Reading, list: &Path, how: Resize) -> Result<(), Problem> {
        texts[0].text = resize::resize(Files { texts, variant }, reading, list, how)?.into();
        Ok(())
    }

    fn variants(texts: &[Text]) -> Vec<String> {
        modifications::names(&texts[0].text)
    }

    fn estimate(_: Files, reading: &Reading, _: &Finder) -> Estimates {
        estimate::estimate(&Outline::of(Cursor::new(&reading.values, &Log::default())))
    }

    fn fit_estimates(reading: &Reading, kept: &Estimates, fresh: Estimates) -> Estimates {
        if fresh.points.iter().all(|point| !point.wheel || kept.point(&point.name).is_some()) {
            return fresh;
        }
        new_wheels::fit(&Outline::of(Cursor::new(&reading.values, &Log::default())), kept, fresh)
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
        let most = wheel_order::most_wheels(outline.movement.arcade);
        if outline.wheels.len() > most {
            outline.root.get("Parts").warn(format!("the game drives no more than {most} wheels with this movement"));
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
