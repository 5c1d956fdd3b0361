//! A file as a tree of properties. The text is the only truth: every edit patches it and reads it again.

pub(crate) mod diff;
pub(crate) mod draft;
mod error;
pub(crate) mod format;
mod history;
pub(crate) mod storage;

use std::{
    path::{Path as FilePath, PathBuf},
    sync::Arc,
};

use serde_json::Value;

pub use self::error::Error;
use self::history::History;
pub(crate) use self::{
    draft::Draft,
    format::{Format, Patch, Reading, Remark},
    storage::Encoding,
};
use crate::model::{
    Blueprint, Path, Problem,
    schema::{Kind, Slot},
};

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
}

/// A change to the property at some path.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Edit {
    Set(Value),
    /// Gives a choice the variant of this name.
    Choose(&'static str),
    /// Adds an item to a list, like its last.
    Append,
    Remove,
    /// Back to what the saved file has.
    Revert,
}

impl Revision {
    fn new(draft: Draft) -> Result<Arc<Self>, Vec<Problem>> {
        let mut problems = draft.reading.problems.clone();
        let mut blueprint = None;
        if !problems.iter().any(Problem::is_error) {
            let (built, found) = match draft.format.build(&draft.reading.values) {
                Ok((built, warnings)) => (Some(built), warnings),
                Err(errors) => (None, errors),
            };
            blueprint = built;
            problems.extend(found.into_iter().map(|problem| draft.locate(problem)));
        }
        problems.sort_by_key(|problem| (problem.severity, problem.line));
        match blueprint {
            Some(blueprint) => Ok(Arc::new(Self { draft, blueprint: Arc::new(blueprint), problems })),
            None => Err(problems),
        }
    }
}

impl Document {
    pub(crate) fn new(label: String, file: Option<PathBuf>, draft: Draft) -> Result<Self, Error> {
        let present = Revision::new(draft).map_err(|problems| Error { file: label.clone(), problems })?;
        Ok(Self { label, file, saved: present.clone(), present, history: History::new() })
    }

    /// The vehicle that the file describes.
    pub fn blueprint(&self) -> &Arc<Blueprint> {
        &self.present.blueprint
    }

    /// The file's text, with any edits.
    pub fn text(&self) -> &str {
        &self.present.draft.text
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
        self.text() != self.saved.draft.text
    }

    /// Every single value at or below `prefix`.
    ///
    /// # Errors
    /// If there is no property at `prefix`.
    pub fn properties(&self, prefix: &Path) -> Result<Vec<Property>, Error> {
        let draft = &self.present.draft;
        let (slot, value) = draft.find(prefix).map_err(|problem| Error::new(&self.label, problem))?;
        let mut leaves = Vec::new();
        slot.walk(value, prefix, &mut |path, slot, value| {
            if !value.is_array() && !value.is_object() {
                let origin = if draft.reading.spans.contains_key(path) { Origin::File } else { Origin::Default };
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
        self.change(|draft| assignments.iter().try_for_each(|assignment| draft.assign(assignment.as_ref())))?;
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
        if ending != own && (ending == "ron" || ending == "json") && self.file() != Some(file) {
            return Err(Error::io(
                file,
                "save it",
                format!("this vehicle is in the {} format, so its name ends in .{own}", draft.format.name()),
            ));
        }
        let bytes = draft
            .encoding
            .encode(&draft.text)
            .ok_or_else(|| Error::io(file, "save it", "its encoding lacks a character"))?;
        storage::write_atomically(file, &bytes).map_err(|cause| Error::io(file, "save it", cause))?;
        (self.label, self.file, self.saved) = (file.display().to_string(), Some(file.to_owned()), self.present.clone());
        Ok(())
    }

    fn change(&mut self, change: impl FnOnce(&mut Draft) -> Result<(), Problem>) -> Result<(), Error> {
        let Draft { format, encoding, text, .. } = &self.present.draft;
        let changed =
            Draft::new(*format, *encoding, text.clone()).and_then(|mut draft| change(&mut draft).map(|()| draft));
        let draft = changed.map_err(|problem| Error::new(&self.label, problem))?;
        if draft.text != *text {
            let revision = Revision::new(draft).map_err(|problems| Error { file: self.label.clone(), problems })?;
            self.history.record(std::mem::replace(&mut self.present, revision));
        }
        Ok(())
    }
}

/// What the editor needs beyond the public interface.
impl Document {
    pub(crate) fn label(&self) -> &str {
        &self.label
    }

    pub(crate) fn format(&self) -> &'static dyn Format {
        self.present.draft.format
    }

    pub(crate) fn root(&self) -> Slot<'static> {
        self.present.draft.root()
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

    pub(crate) fn is_written(&self, path: &Path) -> bool {
        self.present.draft.reading.spans.contains_key(path)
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
                Edit::Append => {
                    let (slot, list) = present.draft.find(path)?;
                    let items = list.as_array().map_or(&[][..], Vec::as_slice);
                    draft.patch(path, Patch::Insert(items.len(), &next_item(slot, items, &draft.reading.values)))?;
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
            if draft.reading.values == saved.draft.reading.values {
                *draft = Draft::new(draft.format, draft.encoding, saved.draft.text.clone())?;
            } else {
                draft.respell(path, &saved.draft);
            }
            Ok(())
        })
    }

    pub(crate) fn end_gesture(&mut self) {
        self.history.end_gesture(|before| before.draft.text == self.present.draft.text);
    }

    /// The file as it now is on disk, if that is not what was last read or written.
    pub(crate) fn changed_on_disk(&self) -> Option<Vec<u8>> {
        let bytes = storage::read(self.file.as_ref()?, storage::MAX_VEHICLE_BYTES).ok()?;
        (Some(&bytes) != self.saved.draft.encoding.encode(&self.saved.draft.text).as_ref()).then_some(bytes)
    }

    /// Takes the text of the file opened afresh, as a step that can be undone.
    pub(crate) fn reload(&mut self, fresh: &Self) {
        self.end_gesture();
        self.history.record(std::mem::replace(&mut self.present, fresh.present.clone()));
        self.end_gesture();
        self.saved = fresh.present.clone();
    }

    /// A copy of the present tune that belongs to no file. Edits that were not saved still count as such.
    pub(crate) fn snapshot(&self, label: String) -> Self {
        Self { label, file: None, present: self.present.clone(), saved: self.saved.clone(), history: History::new() }
    }
}

/// An item to follow these: like the last, under a name of its own, and using only names that exist.
fn next_item(list: Slot, items: &[Value], root: &Value) -> Value {
    let Kind::List(kind) = list.kind else { return Value::Null };
    if let Some(last) = items.last().and_then(Value::as_f64) {
        // Lists of numbers are gears, and the next gear is a taller one.
        return ((last * 85.0).round() / 100.0).into();
    }
    let mut item = items.last().cloned().unwrap_or_else(|| kind.blank());
    for field in kind.fields(&item) {
        if let crate::model::schema::Role::NameIn(among) = field.meta.role
            && let Some(named) = root[among].as_array()
            && let Some(first) = named.first().filter(|_| named.iter().all(|other| other["name"] != item[field.name]))
        {
            item[field.name] = first["name"].clone();
        }
    }
    if let Some(stem) = item.get("name").and_then(Value::as_str).filter(|_| !items.is_empty()) {
        let stem = stem.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ');
        let mut names = (2..).map(|number| format!("{stem} {number}"));
        item["name"] = names.find(|name| items.iter().all(|other| other["name"] != **name)).into();
    }
    item
}
