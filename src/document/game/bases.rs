//! The base games, in which a mod's parents, templates, definitions and meshes are found, however they are laid out.

use std::{
    collections::{HashMap, VecDeque},
    path::{Path, PathBuf},
    sync::{Arc, LazyLock, OnceLock, PoisonError, RwLock},
};

use crate::document::Error;

/// The most files and folders that are looked at below one folder, so that picking a whole disk does not hang.
pub(crate) const MAX_ENTRIES: usize = 200_000;

static CURRENT: LazyLock<RwLock<Arc<Bases>>> = LazyLock::new(RwLock::default);

/// Folders, and every file below them. They are listed when something is first looked for.
#[derive(Default)]
pub(crate) struct Bases {
    folders: Vec<PathBuf>,
    index: OnceLock<Index>,
}

/// Both in order: the first folder's files first, and of those the shallowest.
#[derive(Default)]
struct Index {
    by_name: HashMap<String, Vec<PathBuf>>,
    by_ending: HashMap<String, Vec<PathBuf>>,
}

/// Has every vehicle that is opened from now on look in these folders.
pub(crate) fn set(folders: &[PathBuf]) -> Result<(), Error> {
    let bases = Arc::new(Bases::new(folders)?);
    *CURRENT.write().unwrap_or_else(PoisonError::into_inner) = bases;
    Ok(())
}

pub(crate) fn current() -> Arc<Bases> {
    CURRENT.read().unwrap_or_else(PoisonError::into_inner).clone()
}

/// The files below a folder, the shallowest first and then by name. Hidden folders are passed over.
pub(crate) fn files_below(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    let mut waiting = VecDeque::from([folder.to_owned()]);
    let mut entered = std::collections::HashSet::new();
    while let Some(folder) = waiting.pop_front().filter(|_| files.len().max(entered.len()) < MAX_ENTRIES) {
        // A link may lead back up.
        if !dunce::canonicalize(&folder).is_ok_and(|real| entered.insert(real)) {
            continue;
        }
        let mut entries: Vec<_> = folder.read_dir().into_iter().flatten().flatten().collect();
        entries.sort_by_cached_key(std::fs::DirEntry::file_name);
        for entry in entries.iter().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")) {
            let is_folder =
                entry.file_type().is_ok_and(|kind| kind.is_dir() || kind.is_symlink() && entry.path().is_dir());
            if is_folder { waiting.push_back(entry.path()) } else { files.push(entry.path()) }
        }
    }
    files
}

fn lower(name: Option<&std::ffi::OsStr>) -> String {
    name.unwrap_or_default().to_string_lossy().to_lowercase()
}

impl Bases {
    fn new(folders: &[PathBuf]) -> Result<Self, Error> {
        let checked = |folder: &PathBuf| {
            let real = folder.read_dir().and_then(|_| dunce::canonicalize(folder));
            real.map_err(|cause| Error::io(folder, "use it as a base game's folder", cause))
        };
        Ok(Self { folders: folders.iter().map(checked).collect::<Result<_, _>>()?, index: OnceLock::new() })
    }

    pub fn folders(&self) -> &[PathBuf] {
        &self.folders
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let mut index = Index::default();
            for file in self.folders.iter().flat_map(|folder| files_below(folder)) {
                index.by_name.entry(lower(file.file_name())).or_default().push(file.clone());
                index.by_ending.entry(lower(file.extension())).or_default().push(file);
            }
            index
        })
    }

    /// The files whose paths end as `relative` does, in any letter case. Either kind of slash parts it.
    pub fn find(&self, relative: &str) -> impl Iterator<Item = &Path> {
        let tail: Vec<_> =
            relative.rsplit(['/', '\\']).filter(|name| !name.is_empty()).map(str::to_lowercase).collect();
        let namesakes = tail.first().and_then(|name| self.index().by_name.get(name)).into_iter().flatten();
        namesakes.map(PathBuf::as_path).filter(move |file| {
            file.iter().rev().map(|name| lower(Some(name))).take(tail.len()).eq(tail.iter().cloned())
        })
    }

    /// The files with this ending, which is in lower case and has no dot.
    pub fn ending_in(&self, ending: &str) -> &[PathBuf] {
        self.index().by_ending.get(ending).map_or(&[], Vec::as_slice)
    }
}
