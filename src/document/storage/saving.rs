//! Writing files so that whatever goes wrong, they are all as they were or all as they should be.
//!
//! Each is first written in full as a draft beside its place, and then renamed into it.

use std::{
    fmt, fs, io,
    path::{Path, PathBuf},
};

use super::{drafts::Draft, journal, real};
use crate::document::Error;

/// A file that has been written. It prints as a line for the user.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Written {
    pub file: PathBuf,
    pub effect: Effect,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Effect {
    Created,
    /// Something else was there.
    Replaced,
    /// It is the file that was read, with its edits.
    Updated,
}

impl Written {
    /// Made before `file` is written.
    fn of(file: &Path) -> Self {
        Self { file: file.to_owned(), effect: if file.is_file() { Effect::Replaced } else { Effect::Created } }
    }
}

impl fmt::Display for Written {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = match self.effect {
            Effect::Created => "Wrote",
            Effect::Replaced => "Replaced",
            Effect::Updated => "Updated",
        };
        write!(f, "{verb} {}", self.file.display())
    }
}

/// While this is held, no other Skidpad saves a vehicle in that folder. Not every system can lock a folder.
pub(crate) fn lock_folder_of(file: &Path) -> Option<fs::File> {
    fs::File::open(real(file).parent()?).ok().filter(|folder| folder.lock().is_ok())
}

/// Follows a symbolic link, and keeps the file's permissions.
pub(crate) fn write_atomically(file: &Path, bytes: &[u8]) -> io::Result<Written> {
    let written = Written::of(file);
    Draft::write(file, bytes)?.map_or(Ok(()), Draft::commit)?;
    Ok(written)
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
