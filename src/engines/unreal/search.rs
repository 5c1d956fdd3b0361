//! Finding classes and skeletons: around the vehicle, and then in the base games.

use std::{
    cell::OnceCell,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    listing::Listing,
    scripts,
    syntax::{self, Form},
};
use crate::document::{Text, game::Finder};

/// No more files than this are read for one vehicle.
const MOST_FILES: usize = 64;
/// A folder with more neighbours than this is not among a game's packages.
const MOST_PLAIN_PACKAGES: usize = 256;
const CLASSES: &str = "Classes";

pub(super) struct Search<'a> {
    finder: &'a Finder,
    /// For each of the vehicle's folders, the packages beside it. Most parents are found without them.
    homes: Vec<(&'a Path, OnceCell<Vec<Arc<Listing>>>)>,
}

fn holds_classes(folder: &Path) -> bool {
    folder.file_name().is_some_and(|name| name.eq_ignore_ascii_case(CLASSES))
}

/// The package whose `Classes` folder holds this file.
pub(super) fn package(file: &Path) -> Option<&str> {
    file.parent().filter(|folder| holds_classes(folder))?.parent()?.file_name()?.to_str()
}

/// The classes of the packages beside this one. Sources are kept as `Package/Classes/Name.uc` or `Package/Name.uc`.
fn neighbours(home: &Path) -> Vec<Arc<Listing>> {
    let is_plain = !holds_classes(home);
    let Some(root) = home.ancestors().nth(if is_plain { 1 } else { 2 }).map(Listing::of) else { return Vec::new() };
    if is_plain && root.folders.len() > MOST_PLAIN_PACKAGES {
        return Vec::new();
    }
    let classes_of = |package: &PathBuf| {
        let package = Listing::of(package);
        package.get(CLASSES).map(Listing::of).or(is_plain.then_some(package))
    };
    root.folders.iter().filter_map(classes_of).collect()
}

impl<'a> Search<'a> {
    pub fn new(finder: &'a Finder) -> Self {
        Self { finder, homes: finder.homes().map(|home| (home, OnceCell::new())).collect() }
    }

    pub fn class(&self, name: &str) -> Option<Text> {
        if name.is_empty() || !name.chars().all(|letter| letter.is_alphanumeric() || letter == '_') {
            return None;
        }
        let file = format!("{name}.uc");
        let within = |listing: &Listing| Finder::text(listing.get(&file)?);
        let around = self.homes.iter().find_map(|(home, packages)| {
            let beside = || packages.get_or_init(|| neighbours(home)).iter().find_map(|package| within(package));
            within(&Listing::of(home)).or_else(beside)
        });
        around.or_else(|| self.finder.bases().find(&file).find_map(Finder::text))
    }

    /// One that has any of these names.
    pub fn skeleton(&self, names: &[&str]) -> Option<PathBuf> {
        let home = Listing::of(self.homes.first()?.0);
        let named = names.iter().filter(|name| !name.is_empty());
        let files: Vec<_> =
            named.flat_map(|name| ["psk", "pskx", "glb", "gltf"].map(|ending| format!("{name}.{ending}"))).collect();
        let in_bases = || files.iter().find_map(|file| self.finder.bases().find(file).next());
        files.iter().find_map(|file| home.get(file)).or_else(in_bases).map(Path::to_owned)
    }

    /// The ancestors, and the classes that their wheels and Karma settings are borrowed from.
    pub fn companions(&self, main: &Text) -> Vec<Text> {
        let mut texts = vec![main.clone()];
        let mut seen = Vec::<String>::new();
        let mut next = 0;
        while let Some(text) = texts.get(next).cloned() {
            next += 1;
            let Ok(class) = scripts::parse(&text.text) else { continue };
            seen.push(class.name.to_lowercase());
            let can_borrow = |key: &str| ["Wheels", "KParams"].iter().any(|known| known.eq_ignore_ascii_case(key));
            let borrows = class.entries.iter().filter(|entry| can_borrow(entry.key));
            let references = borrows.flat_map(|entry| match &entry.node.form {
                Form::List(items) => items,
                _ => std::slice::from_ref(&entry.node),
            });
            let lenders =
                references.filter_map(|node| if let Form::Atom(atom) = node.form { syntax::owner(atom) } else { None });
            // What lies above the vehicles is the same for every actor, and holds nothing that moves one.
            let parent = Some(class.parent).filter(|parent| !parent.eq_ignore_ascii_case("Pawn"));
            for name in parent.into_iter().chain(lenders).map(str::to_lowercase) {
                if !seen.contains(&name) && seen.len() < 4 * MOST_FILES && texts.len() < MOST_FILES {
                    texts.extend(self.class(&name));
                    seen.push(name);
                }
            }
        }
        texts.split_off(1)
    }
}
