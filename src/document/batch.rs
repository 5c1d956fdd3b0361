//! Changing several vehicles as one: they may share files, and are saved all or none.

use std::{
    collections::HashMap,
    path::{Path as FilePath, PathBuf},
};

use rayon::prelude::*;

use super::{Document, Draft, Error, Resize, Text, assignment, save::Saved, storage};
use crate::model::{Path, Problem, Step};

/// A vehicle that is to be changed. It may be one that cannot be simulated until it is.
#[derive(Clone)]
pub(crate) struct Subject {
    pub label: String,
    pub file: Option<PathBuf>,
    pub on_disk: Draft,
    /// With any earlier changes.
    pub draft: Draft,
}

/// What is to be done to one vehicle. Items are added first and removed last, so that indices mean what `get` shows.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Changes {
    /// Lists to add an item to, and items to copy.
    pub add: Vec<String>,
    pub assignments: Vec<String>,
    pub remove: Vec<String>,
    /// Whether a template is left as it is, and written out for this vehicle.
    pub inline: bool,
}

/// The companions and main files that earlier vehicles of a batch have changed.
#[derive(Default)]
struct Changed(HashMap<PathBuf, Text>);

impl Changed {
    fn laid_over(&self, draft: &Draft) -> Result<Draft, Problem> {
        let newest = |text: &Text| {
            // Most files are nobody else's, and finding a real path costs a call to the system.
            let name = text.file.file_name();
            let is_possible = text.file.is_symlink() || self.0.keys().any(|file| file.file_name() == name);
            let changed = is_possible.then(|| self.0.get(&storage::real(&text.file))).flatten();
            Text { text: changed.unwrap_or(text).text.clone(), ..text.clone() }
        };
        let texts: Vec<_> = draft.texts.iter().map(newest).collect();
        if texts == draft.texts {
            return Ok(draft.clone());
        }
        Ok(Draft { doubts: draft.doubts.clone(), ..Draft::new(draft.format, texts)? })
    }

    fn note(&mut self, before: &Draft, after: &Draft) {
        let changed = after.texts.iter().zip(&before.texts).filter(|(after, before)| after != before);
        self.0.extend(changed.map(|(after, _)| (storage::real(&after.file), after.clone())));
    }
}

impl Changes {
    pub fn assigning(assignments: &[String]) -> Self {
        Self { assignments: assignments.to_vec(), ..Self::default() }
    }

    /// Only those of them whose paths the vehicle has. What is assigned may be an item that is added.
    pub fn that_suit(&self, Subject { draft, .. }: &Subject) -> Self {
        let is_listed =
            |path: &str| draft.reading.resizable.iter().any(|list| list.to_string().eq_ignore_ascii_case(path));
        let add: Vec<_> =
            self.add.iter().filter(|path| is_listed(path) || draft.matches(path).is_ok()).cloned().collect();
        let mut grown = draft.clone();
        let mut own = Self { add, inline: self.inline, ..Self::default() };
        // A fault here is met again, and told, when the changes are made.
        _ = own.add_to(&mut grown);
        let has = |path: &str| grown.matches(path).is_ok();
        let is_had = |assignment: &&String| assignment::split(assignment).is_ok_and(|(path, ..)| has(path));
        own.assignments = self.assignments.iter().filter(is_had).cloned().collect();
        own.remove = self.remove.iter().filter(|path| has(path)).cloned().collect();
        own
    }

    pub fn each(&self) -> impl Iterator<Item = &String> {
        self.add.iter().chain(&self.assignments).chain(&self.remove)
    }

    fn add_to(&self, draft: &mut Draft) -> Result<(), Problem> {
        for pattern in &self.add {
            let is_it = |list: &&Path| list.to_string().eq_ignore_ascii_case(pattern.trim());
            let paths = match draft.reading.resizable.iter().find(is_it) {
                Some(list) => vec![list.clone()],
                None => draft.matches(pattern)?,
            };
            for path in paths.iter().rev() {
                let is_list = path.get(&draft.reading.values).is_none_or(|it| it.as_array().is_some());
                match path.split_last() {
                    Some((list, &Step::Index(index))) if !is_list || draft.reading.resizable.contains(&list) => {
                        draft.resize(&list, Resize::Duplicate(index), None)?;
                    }
                    _ => draft.resize(path, Resize::Add, None)?,
                }
            }
        }
        Ok(())
    }

    fn remove_from(&self, draft: &mut Draft) -> Result<(), Problem> {
        let mut paths =
            self.remove.iter().map(|pattern| draft.matches(pattern)).collect::<Result<Vec<_>, _>>()?.concat();
        // The last go first, so that none moves another.
        let indices = |path: &Path| -> Vec<usize> {
            path.steps()
                .iter()
                .filter_map(|step| if let Step::Index(index) = step { Some(*index) } else { None })
                .collect()
        };
        paths.sort_by_key(|path| std::cmp::Reverse((indices(path), path.to_string())));
        paths.dedup();
        paths.iter().try_for_each(|path| draft.remove(path))
    }

    /// `alone` has none of the other vehicles' changes, so that `*=` of a shared value counts once. `draft` has them.
    fn make(&self, alone: &Draft, draft: &Draft, inline: bool) -> Result<Draft, Problem> {
        let mut alone = (alone.texts != draft.texts).then(|| alone.clone());
        let mut draft = draft.clone();
        for draft in alone.iter_mut().chain([&mut draft]) {
            self.add_to(draft)?;
        }
        for assignment in &self.assignments {
            let Some(alone) = &mut alone else {
                draft.assign(assignment, inline)?;
                continue;
            };
            for plain in alone.spelt_out(assignment)? {
                alone.assign(&plain, inline)?;
                let mut assigned = draft.clone();
                assigned.assign(&plain, inline)?;
                // A class that now inherits the value need not repeat it.
                if assigned.reading.values != draft.reading.values {
                    draft = assigned;
                }
            }
        }
        self.remove_from(&mut draft)?;
        Ok(draft)
    }
}

impl Document {
    pub(crate) fn subject(&self) -> Subject {
        let Self { label, file, on_disk, .. } = self.clone();
        Subject { label, file, on_disk, draft: self.present.draft.clone() }
    }
}

impl Subject {
    /// The vehicle with these changes, which are not yet saved.
    pub fn changed(self, changes: &Changes) -> Result<Document, Error> {
        let draft = changes.make(&self.draft, &self.draft, changes.inline);
        let draft = draft.map_err(|problem| Error::new(&self.label, problem))?;
        Document::new(self.label, self.file, self.on_disk, draft)
    }
}

/// The texts that have changed and are not the vehicle's to change, such as a base game's template.
fn borrowed_changes<'a>(before: &Draft, after: &'a Draft) -> Vec<&'a FilePath> {
    let is_changed = |&index: &usize| before.texts[index] != after.texts[index];
    let changed = (0..after.texts.len()).filter(is_changed);
    changed
        .filter(|&index| after.format.is_borrowed(&after.texts, index))
        .map(|index| &*after.texts[index].file)
        .collect()
}

/// Where the vehicle's mod would keep its own version of a borrowed `file`, if its game then loads that instead.
fn own_version(draft: &Draft, file: &FilePath) -> Option<PathBuf> {
    let edited = draft.texts.iter().find(|text| text.file == file)?;
    let copy = draft.format.copy(&draft.texts, &draft.reading, &draft.texts[0].file).ok()?;
    let is_it = |text: &Text| !text.stored && text == edited && !text.file.exists();
    copy.texts.into_iter().skip(1).find(is_it).map(|text| text.file)
}

/// The draft with each of the `moved` files bound for its new place.
fn rebound(mut draft: Draft, moved: &HashMap<PathBuf, PathBuf>) -> Draft {
    for text in &mut draft.texts {
        if let Some(home) = moved.get(&text.file) {
            *text = text.bound_for(home);
        }
    }
    draft
}

/// Each vehicle with its own changes, and with those of the others to the files that they share. `None` for one
/// that stays as it was.
pub(crate) fn change(vehicles: &[(&Subject, &Changes)]) -> Vec<Option<Result<Document, Error>>> {
    let mut changed = Changed::default();
    let mut moved = HashMap::new();
    let mut drafts: Vec<_> = vehicles.iter().map(|(vehicle, _)| Ok(vehicle.draft.clone())).collect();
    // A parent is spread over fewer files than its children, and goes before them.
    let mut order: Vec<usize> = (0..vehicles.len()).filter(|&index| *vehicles[index].1 != Changes::default()).collect();
    order.sort_by_key(|&index| vehicles[index].0.draft.texts.len());
    for index in order {
        let (Subject { draft: alone, .. }, changes) = vehicles[index];
        drafts[index] = changed.laid_over(alone).and_then(|before| {
            let mut after = changes.make(alone, &before, changes.inline)?;
            if !borrowed_changes(&before, &after).is_empty() {
                let inlined = changes.make(alone, &before, true)?;
                if borrowed_changes(&before, &inlined).len() < borrowed_changes(&before, &after).len() {
                    after = inlined;
                }
            }
            for file in borrowed_changes(&before, &after) {
                let home = own_version(&after, file);
                if home.is_none_or(|home| *moved.entry(file.to_owned()).or_insert(home.clone()) != home) {
                    let file = file.display();
                    let why =
                        format!("this would change {file}, which is not in its mod. Change this vehicle by itself");
                    return Err(Problem::error(why));
                }
            }
            changed.note(&before, &after);
            Ok(after)
        });
    }
    let finish = |(draft, (vehicle, _)): (Result<Draft, Problem>, &(&Subject, &Changes))| match draft
        .and_then(|draft| changed.laid_over(&draft))
    {
        Ok(draft) if draft.texts == vehicle.draft.texts => None,
        Ok(draft) => {
            let [on_disk, draft] = [vehicle.on_disk.clone(), draft].map(|draft| rebound(draft, &moved));
            Some(Document::new(vehicle.label.clone(), vehicle.file.clone(), on_disk, draft))
        }
        Err(problem) => Some(Err(Error::new(&vehicle.label, problem))),
    };
    drafts.into_par_iter().zip(vehicles).map(finish).collect()
}

/// Each file that saving them would change, once, with its text as saved and as it now is.
pub(crate) fn differences<'a>(documents: &[&'a Document]) -> Vec<(&'a FilePath, &'a str, &'a str)> {
    let mut seen = std::collections::HashSet::new();
    documents
        .iter()
        .flat_map(|document| document.changes())
        .filter(|change| seen.insert(storage::real(change.0)))
        .collect()
}

/// Writes what has changed in every one of them, or nothing.
pub(crate) fn save(documents: &[&Document]) -> Result<Saved, Error> {
    let mut seen = std::collections::HashSet::new();
    let mut files = Vec::new();
    for document in documents {
        let due = document.due_files()?;
        let mut changed_outside = if due.is_empty() { Vec::new() } else { document.outside_changes() }.into_iter();
        if let Some((file, _)) = changed_outside.find(|(file, _)| due.iter().any(|due| due.0 == file)) {
            return Err(Error::io(&file, "save anything", "another program has changed this file since it was read"));
        }
        files.extend(due.into_iter().filter(|(file, _)| seen.insert(storage::real(file))));
    }
    let Some(&(first, _)) = files.first() else { return Ok(Saved::default()) };
    for folder in files.iter().filter_map(|(file, _)| file.parent()) {
        std::fs::create_dir_all(folder).map_err(|cause| Error::io(folder, "make this folder", cause))?;
    }
    let _lock = storage::lock_folder_of(first);
    let mut saved = Saved { written: storage::write_together(first, &files)?, remarks: Vec::new() };
    saved.count_as_own();
    Ok(saved)
}
