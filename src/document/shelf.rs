//! Where each of a document's files is kept, and saving them together.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{Error, Text, storage};

/// The ending that is added to a game's file for the file beside it, which holds what Skidpad has estimated.
const SIDECAR: &str = ".skidpad";

pub(crate) fn sidecar_of(file: &Path) -> PathBuf {
    let mut name = file.as_os_str().to_owned();
    name.push(SIDECAR);
    name.into()
}

/// For each text that has been saved, by where it was first read from: where it went, and what was written.
#[derive(Debug, Clone, Default)]
pub(super) struct Shelf(HashMap<PathBuf, (PathBuf, Arc<str>)>);

impl Shelf {
    pub fn home<'a>(&'a self, text: &'a Text) -> &'a Path {
        self.0.get(&text.file).map_or(&text.file, |kept| &kept.0)
    }

    fn on_disk<'a>(&'a self, text: &'a Text) -> Option<&'a Arc<str>> {
        self.0.get(&text.file).map(|kept| &kept.1).or(text.original.as_ref())
    }

    /// The sidecar of these texts, if they have one that has never been written.
    pub fn unwritten_sidecar<'a>(&self, texts: &'a [Text]) -> Option<&'a Text> {
        texts.iter().find(|text| text.file == sidecar_of(&texts[0].file) && self.on_disk(text).is_none())
    }

    /// Writes the main text to `file`, and those others that need it. Saving under a new name leaves every old file
    /// alone: a companion that was edited goes beside the new one, under its name.
    pub fn save(&mut self, texts: &[Text], old: Option<&Path>, file: &Path) -> Result<(), Error> {
        let moved = old.is_none_or(|old| {
            old != file && old.canonicalize().ok().is_none_or(|old| Some(old) != file.canonicalize().ok())
        });
        let is_sidecar = |text: &Text| text.file == sidecar_of(&texts[0].file);
        let edited = |text: &Text| text.original.as_ref().is_some_and(|original| *original != text.text);
        let mut due = vec![(&texts[0], file.to_owned())];
        for text in &texts[1..] {
            let stale = self
                .on_disk(text)
                .is_some_and(|on_disk| *on_disk != text.text || moved && (is_sidecar(text) || edited(text)));
            // Estimates are made from the tune, so they are written down before the tune changes.
            if is_sidecar(text)
                && (stale || self.on_disk(text).is_none() && (texts.iter().any(edited) || text.adjusted))
            {
                due.push((text, sidecar_of(file)));
            } else if stale && moved {
                let beside = file.with_extension(text.file.extension().unwrap_or_default());
                if due.iter().any(|other| other.1 == beside) {
                    return Err(Error::io(
                        file,
                        "save it",
                        format!("the changes to {} can only be saved in place", text.file.display()),
                    ));
                }
                due.push((text, beside));
            } else if stale {
                let (home, known) = (self.home(text), self.on_disk(text).and_then(|known| text.encoding.encode(known)));
                if storage::read(home, storage::MAX_VEHICLE_BYTES).is_ok_and(|bytes| Some(bytes) != known)
                    && !is_sidecar(text)
                {
                    return Err(Error::io(home, "save it", "another program has changed it since it was opened"));
                }
                due.push((text, home.to_owned()));
            }
        }
        let mut files = Vec::new();
        for (text, target) in &due {
            let bytes = text.encoding.encode(&text.text);
            files.push((
                target.as_path(),
                bytes.ok_or_else(|| Error::io(target, "save it", "its encoding lacks a character"))?,
            ));
        }
        storage::write_together(&files)?;
        self.0.extend(due.into_iter().map(|(text, target)| (text.file.clone(), (target, text.text.clone()))));
        Ok(())
    }
}
