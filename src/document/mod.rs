//! A file as a tree of properties. The text is the only truth: every edit patches it and reads it again.

pub(crate) mod diff;
pub(crate) mod draft;
mod error;
pub(crate) mod fit;
pub(crate) mod format;
mod handle;
mod history;
mod items;
pub(crate) mod lines;
pub(crate) mod shelf;
pub(crate) mod storage;

use std::{
    path::{Path as FilePath, PathBuf},
    sync::Arc,
};

use serde_json::Value;

pub use self::error::Error;
pub(crate) use self::{
    draft::Draft,
    format::{Format, Patch, Reading, Remark, Source, Text},
    handle::Handle,
    storage::{Encoding, relative_to},
};
use self::{history::History, shelf::Shelf};
use crate::{
    geometry::scene,
    model::{Blueprint, Path, Problem, Step, schema::Slot},
};

/// The endings of the formats' files. Saving under another format's would make a file that does not open.
const ENDINGS: [&str; 5] = ["ron", "json", "vscript", "uc", "xml"];

/// A vehicle's file. It always holds a vehicle that can be simulated: an edit that would break it is refused.
#[derive(Clone)]
pub struct Document {
    /// What messages call the file.
    label: String,
    file: Option<PathBuf>,
    present: Arc<Revision>,
    /// As last read or written.
    saved: Arc<Revision>,
    history: History<Arc<Revision>>,
    shelf: Shelf,
    /// Whether it was made here and exists nowhere else, so that closing it would lose it.
    is_new: bool,
}

struct Revision {
    draft: Draft,
    blueprint: Arc<Blueprint>,
    problems: Vec<Problem>,
}

/// One value of a [`Document`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Property {
    /// Its address.
    pub path: Path,
    /// In the file's own units.
    pub value: Value,
    /// Empty for a plain number.
    pub unit: &'static str,
    /// Where the value comes from.
    pub origin: Origin,
}

/// Where a property's value comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Origin {
    /// It is written in the file.
    File,
    /// The file leaves it out.
    Default,
    /// A parent class gives it.
    Inherited,
    /// A template gives it, perhaps to others too.
    Template,
    /// It is written in another of the vehicle's files.
    Companion,
    /// The format lacks it, so Skidpad has estimated it, and keeps it in a file beside the original.
    Estimated,
}

/// A change to the property at some path.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Edit {
    Set(Value),
    /// Gives a choice the variant of this name.
    Choose(&'static str),
    /// Adds an item to a list, like its last.
    Append,
    /// Adds this item to a list.
    Add(Value),
    /// Adds a copy of a list's item after it.
    Duplicate,
    /// Sets several properties at once, wherever they are.
    SetAll(Vec<(Path, Value)>),
    /// Writes out what a template gives, for this user alone.
    Inline,
    Remove,
    /// Back to what the saved file has.
    Revert,
}

impl Revision {
    /// `file` is where the document now lives, which its model is found from.
    fn new(draft: Draft, file: Option<&FilePath>) -> Result<Arc<Self>, Vec<Problem>> {
        let mut problems = draft.reading.problems.clone();
        let mut blueprint = None;
        if !problems.iter().any(Problem::is_error) {
            let (built, found) = match draft.format.build(&draft.texts, &draft.reading) {
                Ok((built, warnings)) => (Some(built), warnings),
                Err(errors) => (None, errors),
            };
            blueprint = built;
            let found = found.into_iter().chain(blueprint.iter_mut().flat_map(|blueprint| find_model(blueprint, file)));
            problems.extend(found.map(draft.locator()));
        }
        problems.sort_by_key(|problem| (problem.severity, problem.line));
        match blueprint {
            Some(blueprint) => Ok(Arc::new(Self { draft, blueprint: Arc::new(blueprint), problems })),
            None => Err(problems),
        }
    }
}

/// Tells the blueprint where its model is, and warns of what cannot be drawn.
fn find_model(blueprint: &mut Blueprint, file: Option<&FilePath>) -> Vec<Problem> {
    let Some(named) = blueprint.model_file.take() else { return Vec::new() };
    let found = file.and_then(FilePath::parent).unwrap_or(FilePath::new("")).join(&named);
    let faults = match scene::load(&found) {
        Ok(scene) => {
            let nodes = blueprint.vehicle().axles.iter().flat_map(|axle| [&axle.node, &axle.mirror_node]);
            let missing = nodes.filter(|node| !node.is_empty() && scene.find(node).is_none());
            missing
                .map(|node| format!("it has no node `{node}`, so a plain wheel is drawn"))
                .chain(scene.warnings.clone())
                .collect()
        }
        Err(why) => vec![format!("{why}. The plain shapes are drawn")],
    };
    blueprint.model_file = Some(std::path::absolute(&found).unwrap_or(found));
    faults
        .iter()
        .map(|fault| Problem::warning(format!("{}: {fault}", named.display())).at(Path::of("model.file")))
        .collect()
}

impl Document {
    pub(crate) fn new(label: String, file: Option<PathBuf>, draft: Draft) -> Result<Self, Error> {
        let present =
            Revision::new(draft, file.as_deref()).map_err(|problems| Error { file: label.clone(), problems })?;
        Ok(Self {
            label,
            file,
            saved: present.clone(),
            present,
            history: History::new(),
            shelf: Shelf::default(),
            is_new: false,
        })
    }

    /// The vehicle that the file describes.
    pub fn blueprint(&self) -> &Arc<Blueprint> {
        &self.present.blueprint
    }

    /// The file's text, with any edits.
    pub fn text(&self) -> &str {
        self.present.draft.text()
    }

    /// Where it is saved. A preset is saved nowhere.
    pub fn file(&self) -> Option<&FilePath> {
        self.file.as_deref()
    }

    /// Warnings and notes.
    pub fn problems(&self) -> &[Problem] {
        &self.present.problems
    }

    /// Whether it differs from what was last read or written.
    pub fn is_edited(&self) -> bool {
        self.is_new || self.present.draft.texts != self.saved.draft.texts
    }

    /// Every single value at or below `prefix`.
    ///
    /// # Errors
    /// If there is no property at `prefix`.
    pub fn properties(&self, prefix: &Path) -> Result<Vec<Property>, Error> {
        let (draft, (prefix, slot, value)) = (&self.present.draft, self.find(prefix)?);
        let mut leaves = Vec::new();
        slot.walk(value, &prefix, &mut |path, slot, value| {
            if !value.is_array() && !value.is_object() {
                let origin = draft.source(path).origin;
                let unit = if value.is_string() { "" } else { slot.meta.scale.unit };
                leaves.push(Property { path: path.clone(), value: value.clone(), unit, origin });
            }
        });
        Ok(leaves)
    }

    /// Applies assignments like `suspensions[0].travel=0.25` as one step of undo. Only the last state has to be valid.
    ///
    /// # Errors
    /// If a path or a value is at fault. The document is then as it was.
    pub fn assign(&mut self, assignments: &[impl AsRef<str>]) -> Result<(), Error> {
        self.change(|draft| assignments.iter().try_for_each(|assignment| draft.assign(assignment.as_ref(), false)))?;
        self.end_gesture();
        Ok(())
    }

    /// Takes back the last step, if there is one.
    pub fn undo(&mut self) -> bool {
        self.history.undo(&mut self.present)
    }

    /// Makes the last step that was taken back again, if there is one.
    pub fn redo(&mut self) -> bool {
        self.history.redo(&mut self.present)
    }

    /// Writes it to `file`, which is then its own. A failure leaves any old file whole.
    ///
    /// # Errors
    /// If the file cannot be written, or its name is that of another format.
    pub fn save_as(&mut self, file: &FilePath) -> Result<(), Error> {
        let draft = &self.present.draft;
        let (own, ending) = (draft.format.extension(), file.extension().unwrap_or_default().to_ascii_lowercase());
        if ending != own && ENDINGS.iter().any(|known| ending == *known) && self.file() != Some(file) {
            return Err(Error::io(
                file,
                "save it",
                format!("this vehicle is in the {} format, so its name ends in .{own}", draft.format.name()),
            ));
        }
        let relinked = self.relinked(file)?;
        self.shelf.save(&relinked.draft.texts, self.file.as_deref(), file)?;
        (self.present, self.is_new) = (relinked, false);
        (self.label, self.file, self.saved) = (file.display().to_string(), Some(file.to_owned()), self.present.clone());
        Ok(())
    }

    /// The present text, with its model named as seen from `file`, so that the two can be moved together.
    fn relinked(&self, file: &FilePath) -> Result<Arc<Revision>, Error> {
        let (path, mut draft) = (Path::of("model.file"), self.present.draft.clone());
        let named = path.get(self.values()).and_then(Value::as_str).map(FilePath::new);
        let model = self.blueprint().model_file.as_ref().filter(|model| model.is_file() && self.file() != Some(file));
        // One that the user gave in full stays so, as does one that still leads there.
        let stays = |named: &FilePath| {
            if named.is_absolute() { self.file.is_some() } else { file.with_file_name("").join(named).is_file() }
        };
        let Some(model) = model.filter(|_| named.is_some_and(|named| !stays(named))) else {
            return Ok(self.present.clone());
        };
        draft.set(&path, &relative_to(model, file).into()).map_err(|problem| Error::new(&self.label, problem))?;
        Revision::new(draft, Some(file)).map_err(|problems| Error { file: self.label.clone(), problems })
    }

    fn change(&mut self, change: impl FnOnce(&mut Draft) -> Result<(), Problem>) -> Result<(), Error> {
        let mut draft = self.present.draft.clone();
        change(&mut draft).map_err(|problem| Error::new(&self.label, problem))?;
        if draft.texts != self.present.draft.texts {
            let revision = Revision::new(draft, self.file.as_deref())
                .map_err(|problems| Error { file: self.label.clone(), problems })?;
            self.history.record(std::mem::replace(&mut self.present, revision));
        }
        Ok(())
    }
}

/// What the editor needs beyond the public interface.
impl Document {
    pub(crate) fn unsaved(self) -> Self {
        Self { is_new: true, ..self }
    }

    pub(crate) fn label(&self) -> &str {
        &self.label
    }

    pub(crate) fn format(&self) -> &'static dyn Format {
        self.present.draft.format
    }

    pub(crate) fn root(&self) -> Slot<'_> {
        self.present.draft.root()
    }

    /// The property at `path`, with that path as the tree spells it.
    pub(crate) fn find(&self, path: &Path) -> Result<(Path, Slot<'_>, &Value), Error> {
        let path = self.present.draft.as_spelt(path);
        let (slot, value) = self.present.draft.find(&path).map_err(|problem| Error::new(&self.label, problem))?;
        Ok((path, slot, value))
    }

    /// A copy with these values set.
    pub(crate) fn with(&self, values: Vec<(Path, Value)>) -> Result<Self, Error> {
        let mut copy = Self { file: self.file.clone(), ..self.snapshot(self.label.clone()) };
        copy.edit(&Path::ROOT, Edit::SetAll(values)).map(|()| copy)
    }

    pub(crate) fn values(&self) -> &Value {
        &self.present.draft.reading.values
    }

    pub(crate) fn saved_values(&self) -> &Value {
        &self.saved.draft.reading.values
    }

    pub(crate) fn saved_blueprint(&self) -> &Arc<Blueprint> {
        &self.saved.blueprint
    }

    pub(crate) fn source(&self, path: &Path) -> Source {
        self.present.draft.source(path)
    }

    /// Gives a problem the line of its property.
    pub(crate) fn locate(&self, problem: Problem) -> Problem {
        self.present.draft.locator()(problem)
    }

    pub(crate) fn remarks(&self) -> Vec<(Path, Remark)> {
        self.format().remarks(&self.present.draft.reading, self.blueprint())
    }

    pub(crate) fn handles(&self) -> Vec<Handle> {
        self.format().handles(&self.present.draft.reading, self.blueprint())
    }

    /// The file of estimates that saving an edit would make beside a game's own.
    pub(crate) fn new_sidecar(&self) -> Option<&FilePath> {
        self.shelf.unwritten_sidecar(&self.present.draft.texts).map(|text| &*text.file)
    }

    /// Each file that saving would change, with its text as saved and as it now is.
    pub(crate) fn changes(&self) -> impl Iterator<Item = (&FilePath, &str, &str)> {
        let pairs = self.saved.draft.texts.iter().zip(&self.present.draft.texts).filter(|(saved, now)| saved != now);
        pairs.map(|(saved, now)| (self.shelf.home(now), &*saved.text, &*now.text))
    }

    /// The main text, and any other that is not as it was saved, each with its file's name.
    pub(crate) fn unsaved_texts(&self) -> impl Iterator<Item = (&std::ffi::OsStr, &str)> {
        let pairs = self.present.draft.texts.iter().zip(&self.saved.draft.texts).enumerate();
        let unsaved = pairs.filter(|(index, (now, saved))| *index == 0 || now != saved);
        unsaved.map(|(_, (now, _))| (now.file.file_name().unwrap_or_default(), &*now.text))
    }

    /// Takes on what [`Self::unsaved_texts`] gave, as one step of undo.
    pub(crate) fn with_texts(mut self, unsaved: &[(PathBuf, String)]) -> Result<Self, Error> {
        self.change(|draft| {
            let mut texts = draft.texts.clone();
            for (index, (name, text)) in unsaved.iter().enumerate() {
                // The estimates' file is last, and follows the main one when that is saved under another name.
                let last = texts.len() - 1;
                let place = if index == 0 { Some(0) } else { texts.iter().position(|own| own.file.ends_with(name)) };
                if let Some(place) =
                    place.or(name.extension().is_some_and(|ending| ending == "skidpad").then_some(last))
                {
                    (texts[place].text, texts[place].adjusted) = (text.as_str().into(), true);
                }
            }
            Draft::new(draft.format, texts).map(|restored| *draft = restored)
        })?;
        self.end_gesture();
        Ok(self)
    }

    /// The edit that makes the vehicle wear a model.
    pub(crate) fn dressing(&self, fit: &fit::Fit) -> Result<Edit, Error> {
        self.format()
            .dress(self.values(), self.blueprint(), fit)
            .map(Edit::Set)
            .map_err(|problem| Error::new(&self.label, problem))
    }

    pub(crate) fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    pub(crate) fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    /// Edits run together into one step of undo until [`Self::end_gesture`].
    pub(crate) fn edit(&mut self, path: &Path, edit: Edit) -> Result<(), Error> {
        let (present, saved) = (self.present.clone(), self.saved.clone());
        self.change(|draft| {
            match edit {
                Edit::Set(value) => draft.set(path, &value)?,
                Edit::Choose(name) => draft.choose(path, name, &draft.format.equivalents(&present.blueprint, path))?,
                Edit::SetAll(values) => values.iter().try_for_each(|(path, value)| draft.set(path, value))?,
                Edit::Inline => return draft.patch(path, Patch::Inline),
                Edit::Append | Edit::Add(_) | Edit::Duplicate => {
                    let (list, after) = match (path.split_last(), &edit) {
                        (Some((list, &Step::Index(index))), Edit::Duplicate) => (list, Some(index)),
                        _ => (path.clone(), None),
                    };
                    let ((slot, items), root) = (present.draft.find(&list)?, &present.draft.reading.values);
                    let items = items.as_array().map_or(&[][..], Vec::as_slice);
                    let given = if let Edit::Add(item) = edit {
                        Some(item)
                    } else {
                        after.and_then(|index| items.get(index).cloned())
                    };
                    let item = given
                        .map_or_else(|| items::next(slot, items, root), |item| items::fitted(slot, items, item, root));
                    draft.patch(&list, Patch::Insert(after.map_or(items.len(), |index| index + 1), &item))?;
                }
                Edit::Remove => {
                    if let Some(user) = draft.users_of(path).first() {
                        let message =
                            format!("this is in use by `{user}`. Choose another there, or remove that, first");
                        return Err(Problem::error(message).at(path.clone()));
                    }
                    draft.patch(path, Patch::Remove)?;
                }
                Edit::Revert => match path.get(&saved.draft.reading.values) {
                    Some(value) => draft.set(path, value)?,
                    None => draft.patch(path, Patch::Remove)?,
                },
            }
            if draft.reading.problems.iter().any(Problem::is_error) {
                // A value that does not fit reads as its default, and must not pass for one that was put back.
                return Ok(());
            } else if draft.reading.values == saved.draft.reading.values {
                *draft = saved.draft.clone();
            } else {
                draft.respell(path, &saved.draft);
            }
            Ok(())
        })
    }

    pub(crate) fn end_gesture(&mut self) {
        self.history.end_gesture(|before| before.draft.texts == self.present.draft.texts);
    }

    /// The file as it now is on disk, if that is not what was last read or written.
    pub(crate) fn changed_on_disk(&self) -> Option<Vec<u8>> {
        let bytes = storage::read(self.file.as_ref()?, storage::MAX_VEHICLE_BYTES).ok()?;
        (Some(&bytes) != self.saved.draft.texts[0].encoding.encode(self.saved.draft.text()).as_ref()).then_some(bytes)
    }

    /// Takes the text of the file opened afresh, as a step that can be undone.
    pub(crate) fn reload(&mut self, fresh: &Self) {
        self.end_gesture();
        self.history.record(std::mem::replace(&mut self.present, fresh.present.clone()));
        self.end_gesture();
        (self.saved, self.shelf) = (fresh.present.clone(), fresh.shelf.clone());
    }

    /// A copy of the present tune that belongs to no file. Edits that were not saved still count as such.
    pub(crate) fn snapshot(&self, label: String) -> Self {
        Self {
            label,
            file: None,
            present: self.present.clone(),
            saved: self.saved.clone(),
            history: History::new(),
            shelf: Shelf::default(),
            is_new: false,
        }
    }
}
