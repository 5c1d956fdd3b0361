//! A file as a tree of properties. The text is the only truth: every edit patches it and reads it again.

mod assignment;
pub(crate) mod batch;
pub(crate) mod derived;
pub(crate) mod diff;
pub(crate) mod draft;
mod error;
pub(crate) mod fit;
pub(crate) mod format;
pub(crate) mod game;
mod handle;
mod history;
mod items;
pub(crate) mod lines;
pub(crate) mod link;
pub(crate) mod merge;
pub(crate) mod nested;
pub(crate) mod outside;
pub(crate) mod save;
pub(crate) mod storage;
mod variant;

use std::{
    path::{Path as FilePath, PathBuf},
    sync::Arc,
};

use serde_json::Value;

pub use self::error::Error;
pub(crate) use self::{
    draft::Draft,
    format::{Format, Patch, Reading, Remark, Resize, Source, Text},
    handle::Handle,
    storage::{Encoding, relative_to},
};
use self::{history::History, merge::Templates};
use crate::{
    geometry::loading,
    model::{
        Blueprint, Path, Problem, Step,
        blueprint::trailer_path,
        schema::{Evidence, Slot},
    },
};

/// A vehicle's file. It always holds a vehicle that can be simulated: an edit that would break it is refused.
#[derive(Clone)]
pub struct Document {
    /// What messages call the file.
    label: String,
    file: Option<PathBuf>,
    present: Arc<Revision>,
    /// What edits are shown against.
    saved: Arc<Revision>,
    /// The texts as last read or written. They differ from `saved` where it was opened with assignments.
    on_disk: Draft,
    history: History<Arc<Revision>>,
    /// Whether it was made here and exists nowhere else, so that closing it would lose it.
    is_new: bool,
}

#[derive(Clone)]
struct Revision {
    draft: Draft,
    blueprint: Arc<Blueprint>,
    problems: Vec<Problem>,
    /// How often the texts had been replaced under the user's edits, by a merge or by saving as a copy.
    era: u32,
    /// The revision of an earlier era that has the same edits.
    twin: Option<Arc<Self>>,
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
    /// Sets it as the command line would from this text.
    Typed(String),
    /// Writes out what a template gives, for this user alone.
    Inline,
    Remove,
    /// Back to what the saved file has.
    Revert,
}

impl Revision {
    /// `file` is where the document now lives, which its model is found from.
    fn new(draft: Draft, file: Option<&FilePath>, era: u32) -> Result<Arc<Self>, Vec<Problem>> {
        let mut problems = draft.reading.problems.clone();
        problems.extend(draft.doubts.iter().cloned().map(draft.locator()));
        problems.extend(file.and_then(|file| Document::interrupted_save(file, &draft)));
        let mut blueprint = None;
        if !problems.iter().any(Problem::is_error) {
            let (built, found) = match draft.format.build(&draft.texts, &draft.reading) {
                Ok((built, warnings)) => (Some(built), warnings),
                Err(errors) => (None, errors),
            };
            blueprint = built;
            let found =
                found.into_iter().chain(blueprint.iter_mut().flat_map(|blueprint| find_models(blueprint, file)));
            problems.extend(found.map(draft.locator()));
            // A game's own model was not fitted here, so there is nothing to doubt.
            let wears_a_model = draft.reading.values["model"]["file"].as_str().is_some_and(|file| !file.is_empty());
            problems.extend(blueprint.iter().filter(|_| wears_a_model).flat_map(fit::doubts).map(draft.locator()));
        }
        problems.sort_by_key(|problem| (problem.severity, problem.line));
        match blueprint {
            Some(blueprint) => Ok(Arc::new(Self { draft, blueprint: Arc::new(blueprint), problems, era, twin: None })),
            None => Err(problems),
        }
    }
}

fn find_models(blueprint: &mut Blueprint, file: Option<&FilePath>) -> Vec<Problem> {
    let mut problems = find_model(blueprint, file);
    for (index, trailer) in blueprint.trailers.iter_mut().enumerate() {
        let found = find_model(Arc::make_mut(trailer), file);
        problems.extend(found.into_iter().map(|problem| problem.within(&trailer_path(index))));
    }
    problems
}

/// Tells the blueprint where its model is, and warns of what cannot be drawn.
fn find_model(blueprint: &mut Blueprint, file: Option<&FilePath>) -> Vec<Problem> {
    let Some(named) = blueprint.model_file.take() else { return Vec::new() };
    let found = file.and_then(FilePath::parent).unwrap_or(FilePath::new("")).join(&named);
    let faults: Vec<String> = match loading::load(&found) {
        Ok(scene) => {
            let scene = scene.worn_as(&blueprint.vehicle().model);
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
    let warning = |fault| Problem::warning(format!("{}: {fault}", named.display())).at(Path::of("model.file"));
    faults.iter().map(warning).collect()
}

impl Document {
    /// `draft` is `on_disk` after any assignments, which may have mended it.
    pub(crate) fn new(label: String, file: Option<PathBuf>, on_disk: Draft, draft: Draft) -> Result<Self, Error> {
        let present = Revision::new(draft, file.as_deref(), 0).map_err(|problems| Error::of(&label, problems))?;
        Ok(Self { label, file, saved: present.clone(), present, on_disk, history: History::new(), is_new: false })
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
        self.travel(History::undo)
    }

    /// Makes the last step that was taken back again, if there is one.
    pub fn redo(&mut self) -> bool {
        self.travel(History::redo)
    }

    /// A step from an earlier era is taken as its edits alone, since its texts are those of other files.
    fn travel(&mut self, step: fn(&mut History<Arc<Revision>>, &mut Arc<Revision>) -> bool) -> bool {
        let from = self.present.clone();
        if !step(&mut self.history, &mut self.present) {
            return false;
        }
        let to = self.present.clone();
        if to.era != from.era {
            let mut twins = std::iter::successors(from.twin.as_ref(), |twin| twin.twin.as_ref());
            let mut draft = from.draft.clone();
            let carried = twins
                .find(|twin| twin.era == to.era)
                .and_then(|base| merge::carry(&base.draft, &to.draft, &mut draft, Templates::AsEdited).ok())
                .and_then(|_| self.revision(draft).ok());
            // A step that the new texts cannot take is passed over.
            let reached = carried.as_ref().unwrap_or(&from);
            self.present = Arc::new(Revision { era: from.era, twin: Some(to), ..Revision::clone(reached) });
        }
        true
    }

    /// Goes on from other texts, which have the same edits as the present ones.
    fn begin_era(&mut self, first: &Revision) {
        self.end_gesture();
        let twin = self.present.clone();
        self.present = Arc::new(Revision { era: twin.era + 1, twin: Some(twin), ..first.clone() });
    }

    fn revision(&self, draft: Draft) -> Result<Arc<Revision>, Error> {
        Revision::new(draft, self.file(), self.present.era).map_err(|problems| Error::of(&self.label, problems))
    }

    fn change(&mut self, change: impl FnOnce(&mut Draft) -> Result<(), Problem>) -> Result<(), Error> {
        let mut draft = self.present.draft.clone();
        change(&mut draft).map_err(|problem| Error::new(&self.label, problem))?;
        if draft.texts != self.present.draft.texts {
            let revision = self.revision(draft)?;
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

    /// The properties that a path stands for, in which `[*]` is every item of a list.
    pub(crate) fn matches(&self, pattern: &str) -> Result<Vec<Path>, Error> {
        self.present.draft.matches(pattern).map_err(|problem| Error::new(&self.label, problem))
    }

    /// A copy with these values set.
    pub(crate) fn with(&self, values: Vec<(Path, Value)>) -> Result<Self, Error> {
        let mut copy = Self { file: self.file.clone(), ..self.snapshot(self.label.clone()) };
        copy.edit(&Path::ROOT, Edit::SetAll(values)).map(|()| copy)
    }

    /// A way to try numbers without editing the text, at a cost that does not grow with how many are changed. It knows
    /// nothing of templates, which give one number to several properties.
    pub(crate) fn probe(&self) -> impl FnMut(&[(Path, Value)]) -> Option<Blueprint> {
        let draft = &self.present.draft;
        let mut reading = Reading::clone(&draft.reading);
        move |changes| {
            let put = |values: &mut Value, path: &Path, new: Option<&Value>| {
                path.get_mut(values).into_iter().zip(new).for_each(|(value, new)| *value = new.clone());
            };
            changes.iter().for_each(|(path, new)| put(&mut reading.values, path, Some(new)));
            let built = draft.format.build(&draft.texts, &reading).ok();
            changes.iter().for_each(|(path, _)| put(&mut reading.values, path, path.get(&draft.reading.values)));
            built.map(|built| built.0)
        }
    }

    pub(crate) fn values(&self) -> &Value {
        &self.present.draft.reading.values
    }

    /// How it is known what this key does. A vector's or a curve's holds for its numbers.
    pub(crate) fn evidence(&self, path: &Path) -> Evidence {
        self.root().find(self.values(), path).map_or(Evidence::None, |(slot, _)| slot.meta.evidence)
    }

    /// The series that items can be added to and removed from, with those that have none yet.
    pub(crate) fn resizable(&self) -> &[Path] {
        &self.present.draft.reading.resizable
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
        self.on_disk.texts[1..].iter().find(|text| !text.stored).map(|text| &*text.file)
    }

    /// Each file that saving would change, with its text as saved and as it now is.
    pub(crate) fn changes(&self) -> impl Iterator<Item = (&FilePath, &str, &str)> {
        self.present.draft.texts.iter().enumerate().filter_map(|(index, now)| {
            let saved = self.on_disk.counterpart(index, now).filter(|saved| *saved != now)?;
            Some((self.home(index, now), &*saved.text, &*now.text))
        })
    }

    /// The edit that makes the vehicle wear a model.
    pub(crate) fn dressing(&self, fit: &fit::Fit, how: fit::Dressing) -> Result<Edit, Error> {
        self.format()
            .dress(self.values(), self.blueprint(), fit, how)
            .map(Edit::Set)
            .map_err(|problem| Error::new(&self.label, problem))
    }

    pub(crate) fn link(&self) -> Result<link::Link, Error> {
        self.format()
            .link(self.texts(), &self.present.draft.reading)
            .map_err(|problem| Error::new(&self.label, problem))
    }

    /// What a game that has loaded the file has.
    pub(crate) fn saved_link(&self) -> Option<link::Link> {
        self.format().link(&self.saved.draft.texts, &self.saved.draft.reading).ok()
    }

    /// Puts the live link's add-on into the vehicle's game.
    pub(crate) fn install_link(&self) -> Result<(), Error> {
        let files = self.format().link_add_on(self.texts()).map_err(|problem| Error::new(&self.label, problem))?;
        // The first file is what loads the rest, so it comes last.
        files.iter().rev().try_for_each(|(file, text)| {
            let write = std::fs::create_dir_all(file.with_file_name(""))
                .and_then(|()| storage::write_atomically(file, text.as_bytes()));
            write.map(drop).map_err(|cause| Error::io(file, "write it", cause))
        })
    }

    /// The main text, then the others that it is spread over.
    pub(crate) fn texts(&self) -> &[Text] {
        &self.present.draft.texts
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
                Edit::Typed(text) => draft.assign(&format!("{path}={text}"), false)?,
                Edit::Inline => return draft.patch(path, Patch::Inline),
                Edit::Append => draft.resize(path, Resize::Add, None)?,
                Edit::Add(item) => draft.resize(path, Resize::Add, Some(item))?,
                Edit::Duplicate => match path.split_last() {
                    Some((list, &Step::Index(index))) => draft.resize(&list, Resize::Duplicate(index), None)?,
                    _ => draft.resize(path, Resize::Add, None)?,
                },
                Edit::Remove => draft.remove(path)?,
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

    /// A copy of the present tune that belongs to no file. Edits that were not saved still count as such.
    pub(crate) fn snapshot(&self, label: String) -> Self {
        Self {
            label,
            file: None,
            present: self.present.clone(),
            saved: self.saved.clone(),
            on_disk: self.on_disk.clone(),
            history: History::new(),
            is_new: false,
        }
    }
}
