//! A game's folders: which files are vehicles, where their companions are, and where those of a copy go.

use std::{
    collections::HashSet,
    path::{Path as FilePath, PathBuf},
};

use super::{definition, patch, xml};
use crate::{
    document::{
        Origin, Patch, Text,
        format::Glance,
        game::{
            Finder, Layout, Placement, Request,
            bases::{self, Bases},
        },
    },
    model::{Path, Problem},
};

/// Where a game keeps its vehicles' companions, from its own folder.
const HOME: &str = "Scripts/Entities/Vehicles";
const TEMPLATES: &str = "DamagesTemplates";
const MAX_TEMPLATE_FILES: usize = 32;
/// What the game's own editor gives a new vehicle. It has a vehicle's form, and the game never loads it as one.
const EDITOR_DEFAULTS: &str = "veed_defaults.xml";

fn has_name(file: &FilePath, name: &str) -> bool {
    file.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name))
}

/// Whether it is a folder that the game loads its vehicles from.
fn holds_vehicles(folder: &FilePath) -> bool {
    FilePath::new(&folder.as_os_str().to_ascii_lowercase()).ends_with("implementations/xml")
}

/// One that is cut short before its root has a name is known by its folder.
pub(super) fn glance(main: &Text) -> Glance {
    let root = xml::root_name(&main.text).to_lowercase();
    let is_at_home = || std::path::absolute(&main.file).is_ok_and(|file| file.parent().is_some_and(holds_vehicles));
    let is_vehicle = root == "vehicle" || "vehicle".starts_with(&root) && is_at_home();
    if is_vehicle && !has_name(&main.file, EDITOR_DEFAULTS) { Glance::Vehicle } else { Glance::Other }
}

/// What has this name in each of the finder's folders, or in the vehicles' home below it, nearest first.
fn around<'f>(finder: &'f Finder, name: &str) -> impl Iterator<Item = PathBuf> + use<'f> {
    let places = [name.to_owned(), format!("{HOME}/{name}")];
    finder.folders().filter_map(move |folder| places.iter().find_map(|place| Finder::below(folder, place)))
}

/// The folder of templates of each base game, whether the user has named a folder above it or one beside it.
fn base_templates(bases: &Bases) -> Vec<PathBuf> {
    let of_base = |base: &PathBuf| {
        let mut folders = bases.ending_in("xml").iter().filter_map(|file| file.parent());
        let below = folders.find(|folder| has_name(folder, TEMPLATES) && folder.starts_with(base));
        below.map(FilePath::to_owned).or_else(|| around(&Finder::at([base.clone()]), TEMPLATES).next())
    };
    bases.folders().iter().filter_map(of_base).collect()
}

/// The mod's own folder of templates. A mod often lies inside its game's folder, whose templates are not its own.
fn own_templates(finder: &Finder) -> Option<PathBuf> {
    let of_bases = base_templates(&bases::current());
    let is_at_home = |folder: &FilePath| finder.homes().any(|home| home.starts_with(folder.with_file_name("")));
    around(finder, TEMPLATES).find(|folder| !of_bases.contains(folder) || is_at_home(folder))
}

fn definition_file(finder: &Finder) -> Option<PathBuf> {
    let bases = finder.bases();
    let beside_a_base = || around(&Finder::at(bases.folders().to_vec()), definition::FILE).next();
    let in_a_base = || bases.find(definition::FILE).next().map(FilePath::to_owned);
    around(finder, definition::FILE).next().or_else(in_a_base).or_else(beside_a_base)
}

/// The definition, then the templates. As in the game, a mod's file hides the base game's of the same name.
pub(super) fn companions(finder: &Finder) -> Vec<Text> {
    let folders = own_templates(finder).into_iter().chain(base_templates(finder.bases()));
    let mut names = HashSet::new();
    let templates = folders.flat_map(|folder| Finder::list(&folder)).filter(|file| {
        let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        name.ends_with(".xml") && !name.starts_with("def_") && names.insert(name)
    });
    let files = definition_file(finder).into_iter().chain(templates.take(MAX_TEMPLATE_FILES));
    files.filter_map(|file| Finder::text(&file)).collect()
}

/// The folder of damage templates that a vehicle in `folder` takes its own from, whether or not it exists yet.
fn templates_for(folder: &FilePath) -> PathBuf {
    match folder.ancestors().nth(2).filter(|_| holds_vehicles(folder)) {
        Some(home) => Finder::below(home, TEMPLATES).unwrap_or_else(|| home.join(TEMPLATES)),
        None => own_templates(&Finder::at([folder.to_owned()])).unwrap_or_else(|| folder.join(TEMPLATES)),
    }
}

pub(super) fn layout(request: &Request) -> Result<Layout, Problem> {
    let Request { files, reading, file, .. } = *request;
    let mut layout = Layout::bare(files);
    let folder = templates_for(file.parent().unwrap_or(file));
    let of_bases = base_templates(&bases::current());
    let is_as_in_its_base = |text: &Text| {
        of_bases.iter().any(|base| text.file.starts_with(base)) && Finder::text(&text.file).as_ref() == Some(text)
    };
    for (text, placement) in files.texts[1..].iter().zip(&mut layout.companions) {
        let name = text.file.file_name().unwrap_or_default();
        let mut sources = reading.sources.values();
        if sources.any(|source| source.origin == Origin::Companion && name == source.name.as_str()) {
            *placement = if is_as_in_its_base(text) { Placement::Left } else { Placement::Shared(folder.join(name)) };
        } else if !name.eq_ignore_ascii_case(definition::FILE) {
            *placement = Placement::Needless;
        }
    }
    // The game registers a class under the root's `name`, and loads it from the file of that name.
    let Some(name) = request.new_name else { return Ok(layout) };
    let name_in = |text: &Text| Some(xml::text(xml::parse(&text.text).ok()?.root_element(), "name").to_owned());
    let own = name_in(&files.texts[0]);
    if Finder::text(&files.texts[0].file).is_none_or(|saved| name_in(&saved) == own) {
        let mut keys = reading.values.as_object().into_iter().flat_map(|root| root.keys());
        let key = keys.find(|key| key.eq_ignore_ascii_case("name")).map_or("name", String::as_str);
        let mut main = [files.texts[0].clone()];
        patch::patch(&mut main, "", &Path::of(key), Patch::Set(&name.into()))?;
        layout.main = main[0].text.to_string();
    } else if let Some(edited) = own.filter(|own| !own.eq_ignore_ascii_case(name)) {
        layout.warnings.push(format!("the game loads a vehicle named `{edited}` only from a file of that name"));
    }
    Ok(layout)
}
