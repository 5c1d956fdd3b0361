//! The vehicle scripts of Enemy Territory: Quake Wars.
//!
//! Texts become tokens (`lexer`), declarations (`library`, `template`) and groups of keys (`tree`), which `read` and
//! `patch` work on. All that follows works from the properties alone (`values`).

mod base;
mod body;
mod companions;
mod components;
mod crew;
mod doubts;
mod estimate;
mod inline;
mod keys;
mod laws;
mod layout;
mod lexer;
mod library;
mod limits;
mod looks;
mod overrides;
mod patch;
mod placing;
mod plain;
mod read;
mod remarks;
mod rename;
mod resize;
pub mod settings;
mod splice;
mod template;
mod translate;
mod tree;
mod usable;
mod values;
mod variant;
mod wheels;

use glam::Mat3;

use self::{library::Library, values::Block};
use super::entry::Entry;
use crate::{
    document::{
        Handle, Patch, Reading, Remark, Text,
        format::{About, Glance, Resize, Variant},
        game::{Adapted, Estimates, Files, Finder, Game, Layout, Request},
    },
    geometry::{loading, scene::Scene},
    model::{Ailment, Blueprint, Path, Problem, Vehicle},
};

pub(super) const ENTRY: Entry =
    Entry { formats: &[&Adapted(Etqw)], laws: || Box::<laws::State>::default(), destinations: &[] };

struct Etqw;

impl Game for Etqw {
    const ABOUT: About = About {
        name: "etqw",
        endings: &["vscript", "def", "template"],
        has_foreign_keys: true,
        is_sparse: true,
        trust: "It follows the formulas of the game's SDK, and has not been checked against the running game.",
        first_pages: &["wheel[0]", "entityDef"],
        recognises: |text| text.contains("vehicledef"),
        binary: None,
        add_on: None,
        remedies: |ailment| match ailment {
            Ailment::BumpStops => &["suspensionKCompress", "suspensionBase", "suspensionRange"],
            Ailment::Bouncy => &["suspensionDamping"],
            Ailment::Rollover => &["origin[2]", "contactFriction[1]"],
            Ailment::Grounded => &["collective_max"],
            Ailment::Sinks => &["buoyancy", "mass"],
            _ => &[],
        },
    };

    /// Whatever is not plainly a script of other declarations is listed, so that its fault is told.
    fn glance(main: &Text) -> Glance {
        let Ok(library) = Library::new(std::slice::from_ref(main)) else { return Glance::Vehicle };
        let is_meant =
            |kind: &str| strsim::damerau_levenshtein(&format!("{kind:.20}").to_lowercase(), "vehicledef") <= 2;
        let is_vehicle = library.tokens[0].is_empty() || library.declarations.iter().any(|own| is_meant(own.kind));
        if is_vehicle { Glance::Vehicle } else { Glance::Other }
    }

    fn companions(main: &Text, finder: &Finder) -> Vec<Text> {
        companions::gather(main, finder)
    }

    fn layout(request: &Request, estimates: &mut Estimates) -> Result<Layout, Problem> {
        layout::layout(request, estimates)
    }

    fn variant(request: &Request, estimates: &mut Estimates) -> Result<Variant<Vec<Text>>, Problem> {
        variant::texts(request, estimates).map(Variant::Files)
    }

    fn has_more(made: &Text, main: &std::path::Path, new: &[Text]) -> bool {
        layout::has_more(made, main, new)
    }

    fn read(files: Files) -> Result<Reading, Problem> {
        read::read(files.texts, files.variant)
    }

    fn patch(texts: &mut [Text], variant: &str, _: &Reading, path: &Path, patch: Patch) -> Result<(), Problem> {
        patch::patch(texts, variant, path, patch)
    }

    fn resize(texts: &mut [Text], variant: &str, reading: &Reading, list: &Path, how: Resize) -> Result<(), Problem> {
        resize::resize(texts, variant, reading, list, how)
    }

    /// A file with several vehicleDefs offers each.
    fn variants(texts: &[Text]) -> Vec<String> {
        if texts[0].text.to_ascii_lowercase().matches("vehicledef").nth(1).is_none() {
            return Vec::new();
        }
        let Ok(library) = Library::new(&texts[..1]) else { return Vec::new() };
        let names: Vec<_> = library.all("vehicleDef").map(|vehicle| vehicle.name.to_owned()).collect();
        if names.len() > 1 { names } else { Vec::new() }
    }

    fn estimate(files: Files, reading: &Reading, finder: &Finder) -> Estimates {
        let root = Block(&reading.values);
        let mesh = companions::mesh(root.text("mesh"), files.texts, finder.folders());
        estimate::estimate(root, mesh.and_then(|file| loading::lately(&file).ok()).as_deref())
    }

    fn body_from_skeleton(reading: &Reading, skeleton: &Scene) -> Mat3 {
        estimate::body_from_skeleton(Block(&reading.values), skeleton)
    }

    fn vehicle(
        files: Files,
        reading: &Reading,
        estimates: &Estimates,
    ) -> Result<(Vehicle, Vec<Problem>), Vec<Problem>> {
        let locate = |problems| read::locate(files.texts, files.variant, problems);
        let (values, mut odd) = usable::usable(&reading.values);
        odd.extend(doubts::of_keys(Block(&values)));
        odd.extend(limits::excesses(Block(&values)).into_iter().map(limits::Excess::warning));
        let (vehicle, mut warnings) = translate::vehicle(Block(&values), files.texts, estimates).map_err(locate)?;
        warnings.extend(doubts::of(Block(&values), &files.texts[0].file, &vehicle));
        if !odd.is_empty() {
            warnings.extend(locate(odd));
        }
        Ok((vehicle, warnings))
    }

    fn remarks(reading: &Reading, blueprint: &Blueprint) -> Vec<(Path, Remark)> {
        remarks::remarks(Block(&reading.values), blueprint)
    }

    fn handles(reading: &Reading, _: &Blueprint) -> Vec<Handle> {
        remarks::handles(Block(&reading.values), &Estimates::of(reading))
    }
}
