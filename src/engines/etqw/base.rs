//! The base games' files, whether the user has named the game's folder, its `base`, an SDK or a heap of unpacked files.

use std::path::{Path, PathBuf};

use crate::document::game::{Finder, bases::Bases};

/// Follows a message about something that was not found.
pub(super) const HINT: &str = "If it is the base game's, point at that with --base, or with Base games in the editor's \
                               File menu. Its .pk4 archives must be unpacked first";

pub(super) struct Base<'a> {
    bases: &'a Bases,
    /// In the order that they were named.
    roots: Vec<PathBuf>,
}

impl<'a> Base<'a> {
    pub fn new(bases: &'a Bases) -> Self {
        // The other folders beside a `base` are mods, which the game does not load along with this one.
        let root =
            |folder: &PathBuf| Finder::below(folder, "base").filter(|base| base.is_dir()).unwrap_or(folder.clone());
        Self { bases, roots: bases.folders().iter().map(root).collect() }
    }

    /// Which of the base games holds this file.
    pub fn rank(&self, file: &Path) -> Option<usize> {
        self.roots.iter().position(|root| file.starts_with(root))
    }

    /// The file at this path, or else the one of that name which was unpacked without its folders.
    pub fn find(&self, relative: &str) -> Option<PathBuf> {
        let is_loose = |file: &&Path| self.roots.iter().any(|root| file.parent() == Some(root));
        let at_path = self.bases.find(relative).filter(|file| self.rank(file).is_some());
        let loose = self.bases.find(relative.rsplit(['/', '\\']).next()?).filter(is_loose);
        at_path.chain(loose).next().map(Path::to_owned)
    }

    /// The files with these endings. Those whose names are part of `wanted` come first, since they mostly declare it.
    pub fn likely_for(&self, wanted: &str, endings: &[&str]) -> Vec<&'a PathBuf> {
        let wanted = wanted.to_lowercase();
        let is_hinted =
            |file: &Path| wanted.contains(&file.file_stem().unwrap_or_default().to_string_lossy().to_lowercase());
        let mut files: Vec<_> = endings.iter().flat_map(|ending| self.bases.ending_in(ending)).collect();
        files.retain(|file| self.rank(file).is_some());
        files.sort_by_cached_key(|file| (self.rank(file), !is_hinted(file)));
        files
    }
}
