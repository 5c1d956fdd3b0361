//! Finding the files that declare what a vehicle names.

use std::path::{Path, PathBuf};

use super::{library::Library, tree::Tree};
use crate::document::{Text, game::Finder, storage};

/// Where the game keeps declarations, below its `base` or a mod's folder.
const FOLDERS: [&str; 4] = ["def/vehicles", "def", "templates", "vehicles"];
const MAX_COMPANIONS: usize = 32;
const MAX_CANDIDATES: usize = 2000;

pub(super) fn gather(main: &Text, finder: &Finder) -> Vec<Text> {
    let mut texts = vec![main.clone()];
    let candidates = candidates(main, finder);
    let mut wanted = wants(&texts);
    let mut sought = Vec::new();
    let mut taken = vec![main.file.canonicalize().ok()];
    while texts.len() <= MAX_COMPANIONS {
        let Some(want) = wanted.iter().find(|want| !sought.contains(*want)).cloned() else { break };
        let is_new = |file: &&PathBuf| !taken.contains(&file.canonicalize().ok());
        let found = match &want {
            Want::Include(from, name) => {
                let beside = from.parent().and_then(|folder| Finder::below(folder, name)).filter(|file| file.is_file());
                let file = beside.or_else(|| finder.find(name)).or_else(|| finder.find(&format!("def/{name}")));
                file.iter().filter(is_new).find_map(|file| Finder::text(file))
            }
            Want::Declaration(kind, name) => {
                let may_hold = |file: &&PathBuf| has_ending(file, endings(kind));
                let texts = candidates.iter().filter(may_hold).filter(is_new).filter_map(|file| Finder::text(file));
                texts.into_iter().find(|text| declares(text, kind, name))
            }
        };
        sought.push(want);
        if let Some(text) = found {
            taken.push(text.file.canonicalize().ok());
            texts.push(text);
            wanted = wants(&texts);
        }
    }
    texts.split_off(1)
}

#[derive(Clone, PartialEq)]
enum Want {
    /// The file that names it, and that name.
    Include(PathBuf, String),
    /// A type and a name. The type `vehicle` is the entityDef for the vehicleDef of that name.
    Declaration(&'static str, String),
}

fn wants(texts: &[Text]) -> Vec<Want> {
    let Ok(library) = Library::new(texts) else { return Vec::new() };
    let includes = library.tokens.iter().flatten().filter_map(|token| Some((token.at.file, token.included()?)));
    let includes = includes.filter(|include| library.included(include.1).is_none());
    let mut wants: Vec<_> =
        includes.map(|(file, name)| Want::Include(texts[file].file.clone(), name.to_owned())).collect();
    for vehicle in library.all("vehicleDef").filter(|vehicle| vehicle.at.file == 0).take(8) {
        wants.extend(
            library.entity_of(vehicle.name).is_none().then(|| Want::Declaration("vehicle", vehicle.name.to_owned())),
        );
        let missing = Tree::whole(&library, vehicle.name).into_iter().flat_map(|tree| tree.missing).flatten();
        wants.extend(missing.map(|missing| Want::Declaration(missing.kind, missing.name)));
    }
    // Each one that is looked for reads every candidate.
    wants.dedup();
    wants.truncate(MAX_COMPANIONS);
    wants
}

/// How many of the files and declarations that these texts name are not among them.
pub(super) fn count_missing(texts: &[Text]) -> usize {
    wants(texts).len()
}

fn endings(kind: &str) -> &'static [&'static str] {
    match kind {
        "template" => &["template", "vscript", "def"],
        "table" => &["vscript", "def"],
        _ => &["def"],
    }
}

fn has_ending(file: &Path, endings: &[&str]) -> bool {
    file.extension().is_some_and(|own| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending)))
}

/// Nearest first, and within a folder those named as the main file is. The game's own folders come before other files
/// beside the script, which the game does not load.
fn candidates(main: &Text, finder: &Finder) -> Vec<PathBuf> {
    let stem = storage::real(&main.file).file_stem().unwrap_or_default().to_owned();
    let is_namesake = |file: &PathBuf| file.file_stem().is_some_and(|own| own.eq_ignore_ascii_case(&stem));
    let files_in = |folder: &Path| {
        let mut files = Finder::list(folder);
        files.retain(|file| has_ending(file, endings("template")) && file.is_file());
        files.sort_by_key(|file| !is_namesake(file));
        files
    };
    let usual = |above: &Path| FOLDERS.iter().filter_map(|name| Finder::below(above, name)).collect::<Vec<_>>();
    let Some(home) = finder.folders().next() else { return Vec::new() };
    let is_in_mod = home.file_name().is_some_and(|name| name.eq_ignore_ascii_case("vehicles"));
    let beside = files_in(home).into_iter().filter(|file| !is_in_mod || is_namesake(file));
    let around = finder.folders().flat_map(usual).chain(finder.homes().map(Path::to_owned));
    beside.chain(around.flat_map(|folder| files_in(&folder))).take(MAX_CANDIDATES).collect()
}

fn declares(text: &Text, kind: &str, name: &str) -> bool {
    let lower = text.text.to_ascii_lowercase();
    let name = name.to_ascii_lowercase();
    if !lower.contains(&name) {
        return false;
    }
    match (Library::new(std::slice::from_ref(text)), kind) {
        (Ok(library), "vehicle") => library.entity_of(&name).is_some(),
        (Ok(library), _) => library.find(kind, &name).is_some(),
        // A broken file that seems to be the one is taken, so that its fault is told.
        (Err(_), _) => {
            let (kind, name) = if kind == "vehicle" { ("entitydef", format!("vehicle_{name}")) } else { (kind, name) };
            let words: Vec<_> = lower
                .split(|letter: char| letter.is_whitespace() || "\"{".contains(letter))
                .filter(|word| !word.is_empty())
                .collect();
            words.windows(2).any(|pair| pair[0].eq_ignore_ascii_case(kind) && pair[1] == name)
        }
    }
}

/// The `.md5mesh` at the path that the model names, from any of `folders`, or else the one named as the main file is.
pub(super) fn mesh<'a>(named: &str, texts: &'a [Text], folders: impl Iterator<Item = &'a Path>) -> Option<PathBuf> {
    let main = texts[0].file.canonicalize().ok();
    let homes = main.iter().chain(texts.iter().map(|text| &text.file).filter(|file| file.is_absolute()));
    let mut folders: Vec<&Path> = folders.collect();
    folders.splice(0..0, homes.flat_map(|file| file.ancestors().skip(1).take(4)));
    let at_path = folders.iter().filter(|_| !named.is_empty()).filter_map(|folder| Finder::below(folder, named));
    let names = [Path::new(named), &texts[0].file.with_extension("md5mesh")]
        .map(|file| file.file_name().map(ToOwned::to_owned));
    let beside = names.into_iter().flatten().filter_map(|name| Finder::below(main.as_ref()?.parent()?, name.to_str()?));
    at_path.chain(beside).find(|file| has_ending(file, &["md5mesh"]) && file.is_file())
}
