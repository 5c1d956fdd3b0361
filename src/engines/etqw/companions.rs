//! Finding the files that declare what a vehicle names.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use super::{base::Base, library::Library, tree::Tree};
use crate::document::{
    Text,
    game::{Finder, bases},
    storage,
};

/// Where the game keeps declarations, below its `base` or a mod's folder.
const FOLDERS: [&str; 4] = ["def/vehicles", "def", "templates", "vehicles"];
const MAX_COMPANIONS: usize = 32;
const MAX_CANDIDATES: usize = 2000;

pub(super) fn gather(main: &Text, finder: &Finder) -> Vec<Text> {
    let mut texts = vec![main.clone()];
    let mut search = Search::new(&main.file, finder);
    let mut wanted = wants(&texts);
    let mut sought = Vec::new();
    while texts.len() <= MAX_COMPANIONS {
        let Some(want) = wanted.iter().find(|want| !sought.contains(*want)).cloned() else { break };
        let found = match &want {
            Want::Include(from, name) => search.included(from, name),
            Want::Declaration(kind, name) => search.declaring(kind, name),
        };
        sought.push(want);
        if let Some(text) = found {
            search.taken.push(storage::real(&text.file));
            texts.push(text);
            wanted = wants(&texts);
        }
    }
    texts.split_off(1)
}

/// Looks around a script, and then in the base games.
pub(super) struct Search<'a> {
    finder: &'a Finder,
    base: Base<'a>,
    around: Vec<PathBuf>,
    /// The files that are not to be found again, in full.
    taken: Vec<PathBuf>,
    /// Each file that has been tried, with its text in lower case.
    read: HashMap<PathBuf, Option<(Text, String)>>,
}

impl<'a> Search<'a> {
    pub fn new(script: &Path, finder: &'a Finder) -> Self {
        Self {
            finder,
            base: Base::new(finder.bases()),
            around: candidates(script, finder),
            taken: vec![storage::real(script)],
            read: HashMap::new(),
        }
    }

    fn included(&self, from: &Path, name: &str) -> Option<Text> {
        let beside = from.parent().and_then(|folder| Finder::below(folder, name)).filter(|file| file.is_file());
        let around = beside.or_else(|| self.finder.find(name)).or_else(|| self.finder.find(&format!("def/{name}")));
        let file = around.or_else(|| self.base.find(name))?;
        Finder::text(&file).filter(|_| !self.taken.contains(&storage::real(&file)))
    }

    /// The type `vehicle` is the entityDef for the vehicleDef of that name.
    pub fn declaring(&mut self, kind: &str, name: &str) -> Option<Text> {
        let name = name.to_ascii_lowercase();
        let mut holds_it = |file: &PathBuf| {
            let read = || Finder::text(file).map(|text| (text.clone(), text.text.to_ascii_lowercase()));
            let (text, lower) = self.read.entry(file.clone()).or_insert_with(read).as_ref()?;
            let is_it = lower.contains(&name) && !self.taken.contains(&storage::real(file));
            (is_it && declares(text, lower, kind, &name)).then(|| text.clone())
        };
        let around = self.around.iter().filter(|file| has_ending(file, endings(kind))).find_map(&mut holds_it);
        around.or_else(|| {
            let is_loaded = |file: &&PathBuf| !self.around.iter().any(|own| hides(own, file));
            self.base.likely_for(&name, endings(kind)).into_iter().filter(is_loaded).find_map(holds_it)
        })
    }
}

/// The game loads a mod's file in place of the base game's at the same path.
fn hides(own: &Path, other: &Path) -> bool {
    own.iter().rev().zip(other.iter().rev()).take(2).all(|(own, other)| own.eq_ignore_ascii_case(other))
}

/// Whether the file lies where the script's own mod keeps its declarations. `script` is given in full.
pub(super) fn is_around(script: &Path, file: &Path) -> bool {
    let folder = file.parent().unwrap_or(file);
    let is_usual = |below: &Path| {
        FOLDERS.iter().any(|usual| Path::new(&below.as_os_str().to_ascii_lowercase()) == Path::new(usual))
    };
    script.parent() == Some(folder) || script.ancestors().any(|above| folder.strip_prefix(above).is_ok_and(is_usual))
}

#[derive(Clone, PartialEq)]
enum Want {
    /// The file that names it, and that name.
    Include(PathBuf, String),
    /// A type and a name.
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
        "table" | "stringMap" | "vehicleDef" => &["vscript", "def"],
        "entityDef" => &["def", "vscript"],
        _ => &["def"],
    }
}

fn has_ending(file: &Path, endings: &[&str]) -> bool {
    file.extension().is_some_and(|own| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending)))
}

/// Nearest first, and within a folder those named as the main file is. The game's own folders come before other files
/// beside the script, which the game does not load.
fn candidates(script: &Path, finder: &Finder) -> Vec<PathBuf> {
    let stem = storage::real(script).file_stem().unwrap_or_default().to_owned();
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

/// `lower` is the text in lower case, as `name` is.
fn declares(text: &Text, lower: &str, kind: &str, name: &str) -> bool {
    match (Library::new(std::slice::from_ref(text)), kind) {
        (Ok(library), "vehicle") => library.entity_of(name).is_some(),
        (Ok(library), _) => library.find(kind, name).is_some(),
        // A broken file that seems to be the one is taken, so that its fault is told.
        (Err(_), _) => {
            let (kind, name) =
                if kind == "vehicle" { ("entitydef", format!("vehicle_{name}")) } else { (kind, name.to_owned()) };
            let words: Vec<_> = lower
                .split(|letter: char| letter.is_whitespace() || "\"{".contains(letter))
                .filter(|word| !word.is_empty())
                .collect();
            words.windows(2).any(|pair| pair[0].eq_ignore_ascii_case(kind) && pair[1] == name)
        }
    }
}

/// The `.md5mesh` at the path that the model names, from any of `folders`, or else one beside the script, or else the base
/// game's.
pub(super) fn mesh<'a>(named: &str, texts: &'a [Text], folders: impl Iterator<Item = &'a Path>) -> Option<PathBuf> {
    let main = dunce::canonicalize(&texts[0].file).ok();
    let homes = main.iter().chain(texts.iter().map(|text| &text.file).filter(|file| file.is_absolute()));
    let mut folders: Vec<&Path> = folders.collect();
    folders.splice(0..0, homes.flat_map(|file| file.ancestors().skip(1).take(4)));
    let at_path = folders.iter().filter(|_| !named.is_empty()).filter_map(|folder| Finder::below(folder, named));
    let names = [Path::new(named), &texts[0].file.with_extension("md5mesh")]
        .map(|file| file.file_name().map(ToOwned::to_owned));
    let beside = names.into_iter().flatten().filter_map(|name| Finder::below(main.as_ref()?.parent()?, name.to_str()?));
    let in_base = std::iter::once_with(|| Base::new(&bases::current()).find(named)).flatten();
    at_path.chain(beside).chain(in_base).find(|file| has_ending(file, &["md5mesh"]) && file.is_file())
}
