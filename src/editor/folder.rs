//! The vehicles in a folder that the user has picked.

use std::{
    collections::VecDeque,
    path::{Path, PathBuf},
};

use crate::{Error, engines};

/// A search stops after looking at this many files and folders, so that picking a whole disk does not hang.
const MAX_ENTRIES: usize = 50_000;

pub struct Folder {
    pub path: PathBuf,
    /// Each with its path within the folder, in the order of their names.
    pub vehicles: Vec<(String, PathBuf)>,
    /// Whether the search stopped short.
    pub partial: bool,
}

impl Folder {
    /// Looks in its subfolders too, but not in hidden ones or through links to others.
    pub fn list(path: &Path) -> Result<Self, Error> {
        let mut open = VecDeque::from([path
            .read_dir()
            .map_err(|cause| Error::io(path, "list it", cause))?
            .flatten()
            .collect::<Vec<_>>()]);
        let (mut vehicles, mut seen) = (Vec::new(), 0);
        while let Some(entries) = open.pop_front().filter(|_| seen < MAX_ENTRIES) {
            seen += entries.len();
            for entry in entries.iter().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")) {
                let file = entry.path();
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    open.extend(file.read_dir().ok().map(|entries| entries.flatten().collect()));
                } else if engines::looks_like_a_vehicle(&file) {
                    vehicles.push((file.strip_prefix(path).unwrap_or(&file).display().to_string(), file));
                }
            }
        }
        vehicles.sort_by_key(|(_, file)| file.file_name().map(std::ffi::OsStr::to_ascii_lowercase));
        Ok(Self { path: path.to_owned(), vehicles, partial: seen >= MAX_ENTRIES })
    }
}
