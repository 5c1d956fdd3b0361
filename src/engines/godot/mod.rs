//! Godot's scenes, `.tscn`.
//!
//! [`syntax`] parses each text, [`scene`] resolves instances, [`rig`] finds the vehicle, and [`tree`] shows its [`keys`].
//! [`translate`] makes a vehicle of it, and [`patch`] edits the text.

mod companions;
mod export;
mod from_vehicle;
mod keys;
mod laws;
mod link;
mod looks;
mod mass;
mod patch;
mod ray_cast;
mod remarks;
mod rig;
mod scene;
mod script;
pub mod settings;
mod syntax;
mod translate;
mod tree;

use std::path::PathBuf;

use self::scene::Scene;
use super::entry::Entry;
use crate::{
    document::{
        Handle, Patch, Reading, Remark, Text,
        format::About,
        game::{Adapted, Estimates, Files, Finder, Game, Layout, Request},
        link::Link,
    },
    model::{Ailment, Blueprint, Path, Problem, Vehicle, schema::Slot},
};

pub(super) const ENTRY: Entry =
    Entry { formats: &[&Adapted(Godot)], laws: || Box::<laws::State>::default(), destinations: export::DESTINATIONS };

struct Godot;

impl Game for Godot {
    const ABOUT: About = About {
        name: "godot",
        endings: &["tscn"],
        has_foreign_keys: true,
        is_sparse: false,
        trust: "It follows the wheel code that Godot 3 and 4 share, measured in 4.6. The driver is a guess until you give your script's figures.",
        first_pages: &["wheels"],
        recognises: |text| {
            let is_a_wheel = text.split("[node ").nth(1).is_some_and(|root| root.contains("type=\"vehiclewheel"));
            text.contains("[gd_scene")
                && !is_a_wheel
                && (text.contains("vehiclebody") || text.contains("\nwheel_") || text.contains("\nmass = "))
        },
        binary: Some((b"RSRC", "this is one of Godot's binary scenes. In Godot, save it as .tscn")),
        add_on: Some(
            "This adds the folder addons/skidpad to the project, and one autoload to project.godot. The add-on listens \
             only on this machine, only in debug builds, and sets only a vehicle's own properties.\n\n\
             If Godot is open and asks about the change, choose Reload.",
        ),
        remedies: |ailment| match ailment {
            Ailment::BumpStops => &["suspension_stiffness", "suspension_travel"],
            Ailment::Bouncy => &["damping_compression damping_relaxation"],
            Ailment::Rollover => &["wheel_friction_slip", "center_of_mass[1]"],
            _ => &[],
        },
    };

    const CAN_CHANGE_BASES: bool = true;

    fn companions(main: &Text, finder: &Finder) -> Vec<Text> {
        companions::gather(main, finder)
    }

    /// Two scenes must not share an identity. Godot gives the copy one when it saves it.
    fn layout(request: &Request, _: &mut Estimates) -> Result<Layout, Problem> {
        let mut layout = Layout::bare(request.files);
        if let Some(uid) = companions::uid(&layout.main) {
            layout.main = layout.main.replacen(&format!(" uid=\"{uid}\""), "", 1);
        }
        Ok(layout)
    }

    fn read(files: Files) -> Result<Reading, Problem> {
        let scene = Scene::new(files.texts)?;
        tree::read(&scene, &scene.chosen(files.variant)?)
    }

    fn patch(texts: &mut [Text], vehicle: &str, reading: &Reading, path: &Path, patch: Patch) -> Result<(), Problem> {
        patch::patch(texts, vehicle, reading, path, patch)
    }

    fn variants(texts: &[Text]) -> Vec<String> {
        let titles = |scene: Scene| scene.vehicles().into_iter().take(64).map(|body| scene.title(body)).collect();
        Scene::new(texts).map(titles).ok().filter(|all: &Vec<_>| all.len() > 1).unwrap_or_default()
    }

    fn usual_variant(texts: &[Text]) -> Option<String> {
        let scene = Scene::new(texts).ok()?;
        Some(scene.title(scene.chosen("").ok()?.body))
    }

    fn estimate(files: Files, _: &Reading, _: &Finder) -> Estimates {
        let driver = Scene::new(files.texts).and_then(|scene| Ok(scene.guess_driver(&scene.chosen(files.variant)?)));
        Estimates { driver: driver.unwrap_or_default(), ..Estimates::default() }
    }

    fn vehicle(
        files: Files,
        reading: &Reading,
        estimates: &Estimates,
    ) -> Result<(Vehicle, Vec<Problem>), Vec<Problem>> {
        let faults = Slot::root(&reading.schema).check(&reading.values);
        if !faults.is_empty() {
            return Err(faults);
        }
        let scene = Scene::new(files.texts).map_err(|problem| vec![problem])?;
        let rig = scene.chosen(files.variant).map_err(|problem| vec![problem])?;
        let vehicle = scene.vehicle(&rig, &estimates.driver);
        let mut doubts = remarks::doubts(&scene, &rig, &estimates.driver);
        doubts.extend(remarks::grounding(&vehicle).into_iter().chain(remarks::undrawn(&scene, &rig, &vehicle)));
        Ok((vehicle, doubts))
    }

    fn link(files: Files, reading: &Reading) -> Result<Link, Problem> {
        link::link(files, reading)
    }

    fn link_add_on(files: Files) -> Result<Vec<(PathBuf, String)>, Problem> {
        link::add_on(files)
    }

    fn remarks(reading: &Reading, blueprint: &Blueprint) -> Vec<(Path, Remark)> {
        remarks::remarks(reading, blueprint)
    }

    fn handles(reading: &Reading, blueprint: &Blueprint) -> Vec<Handle> {
        remarks::handles(reading, blueprint)
    }
}
