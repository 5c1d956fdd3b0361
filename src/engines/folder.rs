//! Telling at a glance which files of a folder are vehicles, among others with the same endings.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use rayon::prelude::*;

use super::formats_named;
use crate::document::{
    Encoding, Error, Text,
    format::Glance,
    game::bases::{self, MAX_ENTRIES},
};

/// The most parents that are followed up from one file.
const MAX_ANCESTORS: usize = 64;

pub(crate) struct Folder {
    pub path: PathBuf,
    /// Each with its path within the folder, in the order of their names. They may still fail to open.
    pub vehicles: Vec<(String, PathBuf)>,
    /// Whether the search stopped short.
    pub partial: bool,
}

fn glance(file: &Path) -> Glance {
    let formats = formats_named(file);
    if formats.is_empty() || !file.is_file() {
        return Glance::Other;
    }
    // One that cannot be read is listed, so that its fault is told. A game has much other XML that is binary or huge,
    // so there the file's place decides.
    let is_xml = file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("xml"));
    let blank = || is_xml.then(|| Text::new(file, Encoding::PLAIN, ""));
    let Some(text) = Text::read(file).ok().or_else(blank) else { return Glance::Vehicle };
    formats.iter().map(|format| format.glance(&text)).find(|seen| *seen != Glance::Other).unwrap_or(Glance::Other)
}

fn name_of(file: &Path) -> String {
    file.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

impl Folder {
    /// Looks in its subfolders too, but not in hidden ones.
    pub fn list(path: &Path) -> Result<Self, Error> {
        path.read_dir().map_err(|cause| Error::io(path, "list it", cause))?;
        let files = bases::files_below(path);
        let glances: Vec<_> = files.par_iter().map(|file| glance(file)).collect();
        let mut by_name: HashMap<_, _> =
            files.iter().map(|file| name_of(file)).zip(glances.iter().cloned()).rev().collect();
        // The other packages of its mod are only listed if a parent is not in this one.
        let mut beside: Option<HashMap<String, PathBuf>> = None;
        let mut outside = |name: &str| {
            let beside = beside.get_or_insert_with(|| files_beside(path));
            beside.get(name).cloned().or_else(|| bases::current().find(name).next().map(Path::to_owned))
        };
        let mut is_vehicle = |first: &Glance| {
            let mut seen = first.clone();
            for _ in 0..MAX_ANCESTORS {
                let Glance::Child(parent) = seen else { break };
                let look = |name: &String| outside(name).map_or(Glance::Other, |file| glance(&file));
                seen = by_name.entry(parent.to_lowercase()).or_insert_with_key(look).clone();
            }
            seen == Glance::Vehicle
        };
        let found = files.iter().zip(&glances).filter(|(_, seen)| is_vehicle(seen));
        let within = |file: &PathBuf| file.strip_prefix(path).unwrap_or(file).display().to_string();
        let mut vehicles: Vec<_> = found.map(|(file, _)| (within(file), file.clone())).collect();
        vehicles.sort_by_cached_key(|(_, file)| name_of(file));
        Ok(Self { path: path.to_owned(), vehicles, partial: files.len() >= MAX_ENTRIES })
    }
}

/// The files of the folders like this one in its neighbours: from `A/Classes` or `A`, those in `B/Classes`, then in `B`.
fn files_beside(folder: &Path) -> HashMap<String, PathBuf> {
    use crate::document::game::Finder;
    let Ok(folder) = dunce::canonicalize(folder) else { return HashMap::new() };
    let inner = Finder::list(&folder).into_iter().filter(|entry| entry.is_dir()).take(4);
    let alike = |own: PathBuf| {
        let neighbours = own.ancestors().nth(2).map(Finder::list).unwrap_or_default().into_iter().take(1000);
        let name = own.file_name().unwrap_or_default().to_owned();
        neighbours.flat_map(move |neighbour| Finder::list(&neighbour.join(&name)))
    };
    let siblings = folder.parent().map(Finder::list).filter(|all| all.len() <= 256).unwrap_or_default();
    let plain = siblings.into_iter().flat_map(|sibling| Finder::list(&sibling));
    let alike = [folder.clone()].into_iter().chain(inner).flat_map(alike);
    plain.chain(alike).map(|file| (name_of(&file), file)).collect()
}
