//! Finding a game's files whatever their letter case, since they come from systems that ignore it.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::bases::{self, Bases};
use crate::document::Text;

/// How many folders above a vehicle's own are looked in.
const DEPTH: usize = 8;

/// Looks around the folders that a vehicle belongs to.
pub(crate) struct Finder {
    homes: Vec<PathBuf>,
    bases: Arc<Bases>,
}

impl Finder {
    /// Around these folders, which are given in full.
    pub fn at(homes: impl IntoIterator<Item = PathBuf>) -> Self {
        Self { homes: homes.into_iter().collect(), bases: Arc::default() }
    }

    /// And in the base games that the user has named.
    pub fn with_bases(self) -> Self {
        Self { bases: bases::current(), ..self }
    }

    /// Where to look for what is not around the vehicle.
    pub fn bases(&self) -> &Bases {
        &self.bases
    }

    pub fn homes(&self) -> impl Iterator<Item = &Path> {
        self.homes.iter().map(PathBuf::as_path)
    }

    /// The vehicle's folder and those above it, nearest first.
    pub fn folders(&self) -> impl Iterator<Item = &Path> {
        self.homes.iter().flat_map(|home| home.ancestors().take(DEPTH))
    }

    /// The nearest file at this path from any of [`Self::folders`].
    pub fn find(&self, relative: &str) -> Option<PathBuf> {
        self.folders().filter_map(|folder| Self::below(folder, relative)).find(|file| file.is_file())
    }

    /// What is at this path from `folder`. Either kind of slash parts it.
    pub fn below(folder: &Path, relative: &str) -> Option<PathBuf> {
        relative.split(['/', '\\']).filter(|name| !name.is_empty()).try_fold(folder.to_owned(), |folder, name| {
            let alike = |entry: &PathBuf| entry.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name));
            Some(folder.join(name))
                .filter(|exact| exact.exists())
                .or_else(|| Self::list(&folder).into_iter().find(alike))
        })
    }

    /// A folder's entries, in order of name.
    pub fn list(folder: &Path) -> Vec<PathBuf> {
        let mut entries: Vec<_> = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        entries.sort();
        entries
    }

    pub fn text(file: &Path) -> Option<Text> {
        Text::read(file).ok()
    }
}
