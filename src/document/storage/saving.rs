//! Writing files so that whatever goes wrong, they are all as they were or all as they should be.
//!
//! Each is first written in full as a draft beside its place, and then renamed into it.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::{
    drafts::{Draft, Written, write_atomically},
    journal, real,
};
use crate::document::Error;

/// While this is held, no other Skidpad saves a vehicle in that folder. Not every system can lock a folder.
pub(crate) fn lock_folder_of(file: &Path) -> Option<fs::File> {
    fs::File::open(real(file).parent()?).ok().filter(|folder| folder.lock().is_ok())
}

/// Like [`write_atomically`], for files that belong together. `main` is the one that is opened.
pub(crate) fn write_together(main: &Path, files: &[(&Path, Vec<u8>)]) -> Result<Vec<Written>, Error> {
    let written = files.iter().map(|(file, _)| Written::of(file)).collect();
    let mut drafts = Vec::new();
    for (file, bytes) in files {
        let draft = Draft::write(file, bytes).map_err(|cause| Error::io(file, "save it", cause))?;
        drafts.extend(draft.map(|draft| (*file, draft)));
    }
    let journal = (drafts.len() > 1).then(|| journal::begin(main, files));
    let journal = journal.transpose().map_err(|cause| Error::io(main, "save it", cause))?;
    let mut replaced = Vec::new();
    for (file, draft) in drafts {
        let target = draft.target.clone();
        let old = journal.as_ref().and_then(|_| fs::read(&target).ok());
        if let Err(cause) = draft.commit() {
            put_back(replaced);
            return Err(Error::io(file, "save it", cause));
        }
        replaced.push((target, old));
    }
    Ok(written)
}

/// Gives each file its old bytes, or removes it if it had none. There is nothing more to try if this fails too.
fn put_back(files: Vec<(PathBuf, Option<Vec<u8>>)>) {
    for (file, old) in files {
        _ = old.map_or_else(|| fs::remove_file(&file), |old| write_atomically(&file, &old).map(drop));
    }
}
