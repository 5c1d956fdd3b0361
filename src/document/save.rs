//! Saving a document: in place, or as a copy that is independent of its original.

use std::{
    fs,
    path::{Path as FilePath, PathBuf},
    sync::Arc,
};

use serde_json::Value;

use super::{
    Document, Draft, Error, Revision, Text,
    diff::{brief, differences},
    format::Replica,
    merge::{self, Collision, Templates},
    storage::{self, Effect, Written, journal},
};
use crate::model::{Problem, Severity, law::GameEngine};

/// What a save did.
#[derive(Debug, Default)]
pub(crate) struct Saved {
    pub written: Vec<Written>,
    /// Notes and warnings about the save itself.
    pub remarks: Vec<Problem>,
}

impl Saved {
    /// Has it say of the files that it replaced that they were the vehicle's own.
    pub(super) fn count_as_own(&mut self) {
        let own = self.written.iter_mut().filter(|written| written.effect == Effect::Replaced);
        own.for_each(|written| written.effect = Effect::Updated);
    }
}

/// What to do about another program's change that cannot be merged.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum OnConflict {
    Refuse,
    /// The user has seen the difference, and agreed.
    Overwrite,
}

/// Refuses a name that would make a file with the `own` ending pass for a part of some other format's vehicle.
pub(crate) fn require_ending(file: &FilePath, own: &[&str], what: &str) -> Result<(), Error> {
    let ends_in = |ending: &&str| file.extension().is_some_and(|its| its.eq_ignore_ascii_case(ending));
    let mut taken = GameEngine::formats().flat_map(|format| format.about().endings).chain([&storage::SIDECAR]);
    if !own.iter().any(ends_in) && taken.any(ends_in) {
        return Err(Error::io(file, "save it", format!("{what}, so its name ends in .{}", own[0])));
    }
    Ok(())
}

fn encoded<'a>(file: &'a FilePath, text: &Text) -> Result<(&'a FilePath, Vec<u8>), Error> {
    let bytes = text.encoding.encode(&text.text);
    let bytes = bytes.ok_or_else(|| Error::io(file, "save it", "its encoding lacks a character"))?;
    if bytes.len() as u64 > storage::MAX_VEHICLE_BYTES {
        let why = format!("it would be larger than the {} MB that can be opened", storage::MAX_VEHICLE_BYTES >> 20);
        return Err(Error::io(file, "save it", why));
    }
    Ok((file, bytes))
}

impl Collision {
    fn as_problem(&self) -> Problem {
        let there = self.there.as_ref().map_or("removed it".to_owned(), |it| format!("made it {}", brief(Some(it))));
        let [was, here] = [&self.was, &self.here].map(|value| brief(Some(value)));
        Problem::error(format!("it was {was} and is {here} here, but another program has {there}"))
            .at(self.path.clone())
    }
}

impl Document {
    /// Writes it to `file`, which is then its own. A failure leaves any old file whole.
    ///
    /// Another program's changes to its own files are kept. A game's vehicle that is saved elsewhere becomes a copy
    /// with companions of its own, and is renamed after `file`.
    ///
    /// # Errors
    /// If the file cannot be written, its name is that of another format, another program has changed a property that
    /// was edited here too, or a file would be replaced that is neither named nor Skidpad's.
    pub fn save_as(&mut self, file: &FilePath) -> Result<(), Error> {
        self.save(file, OnConflict::Refuse).map(drop)
    }

    pub(crate) fn save(&mut self, file: &FilePath, on_conflict: OnConflict) -> Result<Saved, Error> {
        let _lock = storage::lock_folder_of(file);
        let saved = match self.file.clone().filter(|own| storage::same_file(own, file)) {
            Some(own) => self.save_in_place(&own, on_conflict)?,
            None => {
                self.refuse_as_output(file)?;
                let format = self.format();
                let what = format!("this vehicle is in the {} format", format.about().name);
                require_ending(file, &[format.about().endings[0]], &what)?;
                self.save_copy(file)?
            }
        };
        self.label = file.display().to_string();
        self.is_new = false;
        Ok(saved)
    }

    /// Refuses `file` if the vehicle is read from it.
    pub(crate) fn refuse_as_output(&self, file: &FilePath) -> Result<(), Error> {
        let models = self.blueprint().train().filter_map(|(_, blueprint)| blueprint.model_file.as_deref());
        let mut inputs = self.files().into_iter().chain(models);
        if inputs.any(|input| storage::same_file(input, file)) {
            let why = format!("that would write over a file that {} is read from. Choose another name", self.label);
            return Err(Error::io(file, "use it", why));
        }
        Ok(())
    }

    /// Warns of a save that was killed halfway.
    pub(super) fn interrupted_save(file: &FilePath, draft: &Draft) -> Option<Problem> {
        let companions = draft.texts[1..].iter().map(|text| &*text.file);
        let unfinished = journal::unfinished(file, &[file].into_iter().chain(companions).collect::<Vec<_>>());
        let names: Vec<_> =
            unfinished.iter().map(|(file, _)| file.file_name().unwrap_or_default().display().to_string()).collect();
        let message =
            format!("a save was interrupted before it wrote {}. Saving again finishes it", names.join(" and "));
        (!names.is_empty()).then(|| Problem::warning(message))
    }

    fn save_in_place(&mut self, file: &FilePath, on_conflict: OnConflict) -> Result<Saved, Error> {
        let note = |message: String| Problem::new(Severity::Note, message);
        let mut saved = Saved { written: journal::finish(file, &self.files())?, remarks: Vec::new() };
        if !saved.written.is_empty() {
            saved.remarks.push(note("an interrupted save has been finished".to_owned()));
            // What it brings is older than these edits, so they win.
            self.merge_with_disk().into_iter().for_each(|merge| self.accept(merge));
        }
        let outside: Vec<PathBuf> = self.outside_changes().into_iter().map(|change| change.0).collect();
        if !outside.is_empty() && on_conflict == OnConflict::Refuse {
            match self.merge_with_disk() {
                Ok(merge) if merge.collisions.is_empty() => {
                    self.accept(merge);
                    let kept =
                        |file: &PathBuf| note(format!("another program's changes to {} are kept", file.display()));
                    saved.remarks.extend(outside.iter().map(kept));
                }
                Ok(merge) => return Err(self.conflict(merge.collisions.iter().map(Collision::as_problem).collect())),
                Err(fault) if self.is_at_stake(&outside) => return Err(self.conflict(fault.problems)),
                Err(_) => {}
            }
        }
        let due = self.due(on_conflict);
        let texts = &self.present.draft.texts;
        if due.iter().any(|&index| self.format().is_borrowed(texts, index)) {
            let copied = self.save_copy(file)?;
            saved.written.extend(copied.written);
            saved.remarks.extend(copied.remarks);
        } else {
            saved.written.extend(self.write_in_place(file, &due)?);
        }
        saved.count_as_own();
        Ok(saved)
    }

    fn conflict(&self, causes: Vec<Problem>) -> Error {
        let refusal = Problem::error("nothing was saved: another program has changed the vehicle since it was read");
        Error::of(&self.label, [refusal].into_iter().chain(causes).collect())
    }

    /// Whether saving would write one of these files.
    pub(crate) fn is_at_stake(&self, files: &[PathBuf]) -> bool {
        let texts = &self.present.draft.texts;
        self.due(OnConflict::Refuse)
            .into_iter()
            .any(|index| files.iter().any(|file| file == self.home(index, &texts[index])))
    }

    /// Which texts a save in place writes.
    fn due(&self, on_conflict: OnConflict) -> Vec<usize> {
        let texts = &self.present.draft.texts;
        let known = |index: usize| self.on_disk.counterpart(index, &texts[index]);
        let is_edited = |index: usize| known(index).is_some_and(|known| *known != texts[index]);
        let any_edited = (0..texts.len()).any(is_edited);
        let is_due = |&index: &usize| match known(index) {
            _ if is_edited(index) => true,
            _ if index == 0 => !any_edited || on_conflict == OnConflict::Overwrite || !self.home(0, &texts[0]).exists(),
            // Estimates are made from the tune, so they are written down when the tune first changes.
            Some(known) => !known.stored && any_edited,
            None => false,
        };
        (0..texts.len()).filter(is_due).collect()
    }

    /// The files that its edits change, with their new bytes.
    pub(super) fn due_files(&self) -> Result<Vec<(&FilePath, Vec<u8>)>, Error> {
        let texts = &self.present.draft.texts;
        let due = if self.changes().next().is_some() { self.due(OnConflict::Refuse) } else { Vec::new() };
        due.into_iter().map(|index| encoded(self.home(index, &texts[index]), &texts[index])).collect()
    }

    fn write_in_place(&mut self, file: &FilePath, due: &[usize]) -> Result<Vec<Written>, Error> {
        let mut draft = self.present.draft.clone();
        let files = due.iter().map(|&index| encoded(self.home(index, &draft.texts[index]), &draft.texts[index]));
        let written = storage::write_together(file, &files.collect::<Result<Vec<_>, _>>()?)?;
        for (index, text) in draft.texts.iter_mut().enumerate() {
            text.stored =
                due.contains(&index) || self.on_disk.counterpart(index, text).is_none_or(|known| known.stored);
        }
        self.on_disk = draft;
        self.saved = self.present.clone();
        Ok(written)
    }

    fn save_copy(&mut self, file: &FilePath) -> Result<Saved, Error> {
        let draft = self.relinked(file)?;
        let copy = self.format().copy(&draft.texts, &draft.reading, file)?;
        let planned = self.with_shared_edits(&draft, &copy, file)?;
        self.become_copy(copy, planned, file)
    }

    /// Writes a copy whose texts are those of `planned`, and goes on as that copy.
    pub(super) fn become_copy(
        &mut self,
        mut copy: Replica,
        planned: Arc<Revision>,
        file: &FilePath,
    ) -> Result<Saved, Error> {
        copy.texts = planned.draft.texts.clone();
        let written = self.write_copy(&copy)?;
        // A device takes the bytes, and cannot give them back.
        let opened = if file.is_file() { self.read_again(file) } else { Ok(planned.clone()) };
        let mut remarks: Vec<Problem> = copy.warnings.into_iter().map(Problem::warning).collect();
        let opened = opened.unwrap_or_else(|fault| {
            let told = |problem: &Problem| Problem::warning(format!("it does not open here: {problem}"));
            remarks.extend(fault.problems.iter().filter(|problem| problem.is_error()).map(told));
            planned
        });
        remarks.extend(self.present.draft.doubts.iter().cloned());
        let before = self.clone();
        if opened.draft.texts.len() > 1 || opened.draft.texts != self.present.draft.texts {
            self.begin_era(&opened);
        }
        self.file = Some(file.to_owned());
        self.on_disk = opened.draft.clone();
        self.saved = self.present.clone();
        remarks.extend(before.numbers_changed_in(self));
        Ok(Saved { written, remarks })
    }

    /// The present text, with its model named as seen from `file`, so that the two can be moved together.
    fn relinked(&self, file: &FilePath) -> Result<Draft, Error> {
        let mut draft = self.present.draft.clone();
        // One that the user gave in full stays so, as does one that still leads there.
        let stays = |named: &FilePath| {
            if named.is_absolute() { self.file.is_some() } else { file.with_file_name("").join(named).is_file() }
        };
        for (owner, blueprint) in self.blueprint().train() {
            let path = owner.key("model.file");
            let named = path.get(self.values()).and_then(Value::as_str).map(FilePath::new);
            let model = blueprint.model_file.as_ref().filter(|model| model.is_file());
            if let Some(model) = model.filter(|_| named.is_some_and(|named| !stays(named))) {
                let link = storage::relative_to(model, file).into();
                draft.set(&path, &link).map_err(|problem| Error::new(&self.label, problem))?;
            }
        }
        Ok(draft)
    }

    /// The copy, with the edits that were made to files which it shares with other vehicles written into its own.
    fn with_shared_edits(&self, edited: &Draft, copy: &Replica, file: &FilePath) -> Result<Arc<Revision>, Error> {
        let fault = |problem| Error::new(file.display(), problem);
        let mut planned = Draft::new(edited.format, copy.texts.clone()).map_err(fault)?;
        let mut unedited = edited.texts.clone();
        for (index, text) in unedited.iter_mut().enumerate().filter(|(index, _)| copy.shared.contains(index)) {
            *text = self.on_disk.counterpart(index, text).unwrap_or(text).clone();
        }
        if let Some((shared, _)) = unedited.iter().zip(&edited.texts).find(|(unedited, edited)| unedited != edited) {
            let name = shared.file.display().to_string();
            let base = Draft::new(edited.format, unedited).map_err(fault)?;
            let carried = |templates| {
                let mut draft = planned.clone();
                merge::carry(&base, edited, &mut draft, templates).ok()?;
                draft.texts.iter().zip(&copy.texts).all(|(now, was)| !was.stored || now == was).then_some(draft)
            };
            planned = carried(Templates::AsEdited).or_else(|| carried(Templates::Inlined)).ok_or_else(|| {
                let why = format!(
                    "an edit is in {name}, which other vehicles share. Make it in the original, or take it back"
                );
                Error::io(file, "save it", why)
            })?;
        }
        Revision::new(planned, Some(file), self.present.era).map_err(|problems| Error::of(file.display(), problems))
    }

    fn write_copy(&self, copy: &Replica) -> Result<Vec<Written>, Error> {
        let main = &copy.texts[0].file;
        let mut files = Vec::new();
        // The main file goes last, so that a kill leaves no vehicle without its companions.
        for (index, text) in copy.texts.iter().enumerate().rev().filter(|(_, text)| !text.stored) {
            let (file, bytes) = encoded(&text.file, text)?;
            let is_replaceable = copy.replaceable.iter().any(|made| storage::same_file(made, file));
            if index > 0 && !is_replaceable && self.refuse_as_output(file).is_err() {
                let why = format!("the game would take it for the original, whose {} it would share", file.display());
                return Err(Error::io(main, "save it", why + ". Choose another name"));
            }
            let is_there = || storage::read(file, storage::MAX_VEHICLE_BYTES).is_ok_and(|there| there == bytes);
            // An untouched copy of one of the original's files holds nothing to lose.
            let is_spare = || Text::read(file).is_ok_and(|there| self.on_disk.texts[1..].contains(&there));
            if index == 0 || !file.exists() || (is_replaceable || is_spare()) && !is_there() {
                files.push((file, bytes));
            } else if !is_there() {
                let why =
                    format!("it needs {}, which is taken. Choose another name, or move that file", file.display());
                return Err(Error::io(main, "save it", why));
            }
        }
        if !storage::real(main).parent().is_some_and(FilePath::is_dir) && files.len() > 1 {
            return Err(Error::io(main, "save it", "its folder does not exist"));
        }
        for folder in files.iter().filter(|(file, _)| file != main).filter_map(|(file, _)| file.parent()) {
            fs::create_dir_all(folder).map_err(|cause| Error::io(folder, "make this folder", cause))?;
        }
        let mut written = storage::write_together(main, &files)?;
        written.reverse();
        Ok(written)
    }

    /// Warns of the first few numbers that `copy` reads otherwise, from the files that it has found in its new place.
    fn numbers_changed_in(&self, copy: &Self) -> Vec<Problem> {
        let changed = differences(&[self, copy]).into_iter().filter_map(|difference| match &difference.values[..] {
            [Some(old @ Value::Number(_)), Some(new)] => {
                Some(Problem::warning(format!("this was {old}, and the files here make it {new}")).at(difference.path))
            }
            _ => None,
        });
        changed.take(5).collect()
    }
}
