//! Changes that another program makes to a document's files while it is open.

use std::{
    path::{Path as FilePath, PathBuf},
    sync::Arc,
};

use super::{
    Document, Draft, Error, Revision, Text,
    merge::{self, Collision},
    storage,
};

/// A file that is not as it was last read or written, and its bytes now.
pub(crate) type OutsideChange = (PathBuf, Vec<u8>);

/// The files as they now are, with a document's edits. Where the two collide, the edits have won.
pub(crate) struct Merge {
    on_disk: Arc<Revision>,
    merged: Arc<Revision>,
    pub collisions: Vec<Collision>,
}

/// One of a document's texts that has edits, for keeping them through a crash.
pub(crate) struct UnsavedText {
    /// The file's name, without its folder.
    pub name: PathBuf,
    pub text: String,
    /// What the edits were made to, if that is known.
    pub base: Option<String>,
}

impl Document {
    /// Where the text at `index` is kept. A single text does not follow its document to another file.
    pub(super) fn home<'a>(&'a self, index: usize, text: &'a Text) -> &'a FilePath {
        self.file().filter(|_| index == 0).unwrap_or(&text.file)
    }

    /// The main file, its companions and its sidecar. The last need not exist.
    pub(crate) fn files(&self) -> Vec<&FilePath> {
        let texts = self.on_disk.texts.iter().enumerate().filter(|(index, _)| *index > 0 || self.file.is_some());
        texts.map(|(index, text)| self.home(index, text)).collect()
    }

    /// A file that has been deleted is not among them, since saving it loses nothing.
    pub(crate) fn outside_changes(&self) -> Vec<OutsideChange> {
        let changed = |(index, known): (usize, &Text)| {
            let file = Some(self.home(index, known)).filter(|file| file.is_file())?;
            let bytes = storage::read(file, storage::MAX_VEHICLE_BYTES).unwrap_or_default();
            let is_known = known.stored
                && storage::Encoding::decode(&bytes).is_ok_and(|(text, encoding)| {
                    encoding == known.encoding && text == *known.text
                        || known.encoding.encode(&known.text).as_ref() == Some(&bytes)
                });
            (!is_known).then(|| (file.to_owned(), bytes))
        };
        self.on_disk.texts.iter().enumerate().filter(|_| self.file.is_some()).filter_map(changed).collect()
    }

    /// Its text for one of its [files](Self::files), with any edits.
    pub(crate) fn text_of(&self, file: &FilePath) -> Option<&str> {
        let mut texts = self.present.draft.texts.iter().enumerate();
        texts.find(|(index, text)| self.home(*index, text) == file).map(|(_, text)| &*text.text)
    }

    /// What opening `file` in this document's format gives.
    pub(super) fn read_again(&self, file: &FilePath) -> Result<Arc<Revision>, Error> {
        let texts = self.format().gather(Text::read(file)?)?;
        let draft = Draft::new(self.format(), texts).map_err(|problem| Error::new(file.display(), problem))?;
        Revision::new(draft, Some(file), self.present.era).map_err(|problems| Error::of(file.display(), problems))
    }

    /// Fails if the files on the disk do not load, or cannot take the edits.
    pub(crate) fn merge_with_disk(&self) -> Result<Merge, Error> {
        let on_disk = self.read_again(self.home(0, &self.on_disk.texts[0]))?;
        let (draft, collisions) = merge::merge(&self.on_disk, &self.present.draft, &on_disk.draft)
            .map_err(|problem| Error::new(&self.label, problem))?;
        let merged = self.revision(draft)?;
        Ok(Merge { on_disk, merged, collisions })
    }

    /// Undo then takes back this document's own edits, and leaves the other program's.
    pub(crate) fn accept(&mut self, merge: Merge) {
        self.begin_era(&merge.merged);
        self.on_disk = merge.on_disk.draft.clone();
        self.saved = merge.on_disk;
    }

    /// Takes the files as they are on the disk, as a step that can be undone.
    pub(crate) fn reload(&mut self) -> Result<(), Error> {
        if let Some(merge) = self.is_edited().then(|| self.merge_with_disk().ok()).flatten() {
            self.accept(merge);
        }
        let fresh = self.read_again(self.home(0, &self.on_disk.texts[0]))?;
        self.end_gesture();
        self.history.record(std::mem::replace(&mut self.present, fresh.clone()));
        self.end_gesture();
        self.on_disk = fresh.draft.clone();
        self.saved = fresh;
        Ok(())
    }

    /// Reads it again, with any edits, if other files are now found for it.
    pub(crate) fn find_companions_again(&mut self) -> Result<(), Error> {
        let Some(file) = self.file().filter(|file| file.is_file()) else { return Ok(()) };
        let found = self.format().gather(Text::read(file)?)?;
        if found[1..].iter().map(|text| &text.file).eq(self.on_disk.texts[1..].iter().map(|text| &text.file)) {
            return Ok(());
        }
        if self.is_edited() { self.merge_with_disk().map(|merge| self.accept(merge)) } else { self.reload() }
    }

    /// The main text, and any other that is not as it was saved.
    pub(crate) fn unsaved_texts(&self) -> Vec<UnsavedText> {
        let unsaved = |(index, text): (usize, &Text)| {
            let base = self.on_disk.counterpart(index, text);
            (index == 0 || base != Some(text)).then(|| UnsavedText {
                name: text.file.file_name().unwrap_or_default().to_string_lossy().into_owned().into(),
                text: text.text.to_string(),
                base: base.filter(|base| base.stored).map(|base| base.text.to_string()),
            })
        };
        self.present.draft.texts.iter().enumerate().filter_map(unsaved).collect()
    }

    /// Takes on what [`Self::unsaved_texts`] gave, as one step of undo. If the files have changed since those edits
    /// were made, that shows as an outside change.
    pub(crate) fn with_texts(mut self, unsaved: &[UnsavedText]) -> Result<Self, Error> {
        let with = |chosen: fn(&UnsavedText) -> Option<&String>| {
            let mut texts = self.present.draft.texts.clone();
            for (index, kept) in unsaved.iter().enumerate() {
                let is_sidecar = kept.name.extension().is_some_and(|ending| ending == storage::SIDECAR);
                let is_it = |own: &&mut Text| own.file.ends_with(&kept.name) || is_sidecar && own.is_sidecar();
                if let Some((own, text)) = texts.iter_mut().find(|own| index == 0 || is_it(own)).zip(chosen(kept)) {
                    own.text = text.as_str().into();
                }
            }
            Draft::new(self.format(), texts).map_err(|problem| Error::new(&self.label, problem))
        };
        let base = self.revision(with(|kept| kept.base.as_ref())?)?;
        let edited = with(|kept| Some(&kept.text))?;
        self.on_disk = base.draft.clone();
        self.saved = base.clone();
        self.present = base;
        self.change(|draft| {
            *draft = edited;
            Ok(())
        })?;
        self.end_gesture();
        Ok(self)
    }
}
