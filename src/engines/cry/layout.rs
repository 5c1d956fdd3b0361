//! Where a vehicle's companions are, and where those of a copy go.

use std::path::{Path as FilePath, PathBuf};

use super::{definition, patch, xml};
use crate::{
    document::{
        Origin, Patch, Text,
        game::{Finder, Layout, Placement, Request},
    },
    model::{Path, Problem},
};

/// Where a game keeps its vehicles' companions, from its own folder.
const HOME: &str = "Scripts/Entities/Vehicles";
const TEMPLATES: &str = "DamagesTemplates";
const MAX_TEMPLATE_FILES: usize = 32;

fn nearest(finder: &Finder, name: &str) -> Option<PathBuf> {
    let places = [name.to_owned(), format!("{HOME}/{name}")];
    finder.folders().find_map(|folder| places.iter().find_map(|place| Finder::below(folder, place)))
}

pub(super) fn companions(finder: &Finder) -> Vec<Text> {
    let templates = nearest(finder, TEMPLATES).map(|folder| Finder::list(&folder)).unwrap_or_default();
    let templates =
        templates.into_iter().filter(|file| file.extension().is_some_and(|end| end.eq_ignore_ascii_case("xml")));
    let files = nearest(finder, definition::FILE).into_iter().chain(templates.take(MAX_TEMPLATE_FILES));
    files.filter_map(|file| Finder::text(&file)).collect()
}

/// The folder of damage templates that a vehicle in `folder` takes its own from, whether or not it exists yet.
fn templates_for(folder: &FilePath) -> PathBuf {
    let is_usual = FilePath::new(&folder.as_os_str().to_ascii_lowercase()).ends_with("implementations/xml");
    match folder.ancestors().nth(2).filter(|_| is_usual) {
        Some(home) => Finder::below(home, TEMPLATES).unwrap_or_else(|| home.join(TEMPLATES)),
        None => nearest(&Finder::at([folder.to_owned()]), TEMPLATES).unwrap_or_else(|| folder.join(TEMPLATES)),
    }
}

pub(super) fn layout(request: &Request) -> Result<Layout, Problem> {
    let Request { files, reading, file, .. } = *request;
    let mut layout = Layout::bare(files);
    let folder = templates_for(file.parent().unwrap_or(file));
    for (text, placement) in files.texts[1..].iter().zip(&mut layout.companions) {
        let name = text.file.file_name().unwrap_or_default();
        let mut sources = reading.sources.values();
        if sources.any(|source| source.origin == Origin::Companion && name == source.name.as_str()) {
            *placement = Placement::Shared(folder.join(name));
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
