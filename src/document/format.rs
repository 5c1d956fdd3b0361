//! What a file format must do for its files to be edited and driven.

use std::{
    borrow::Cow,
    collections::HashMap,
    ops::Range,
    path::{Path as FilePath, PathBuf},
    sync::Arc,
};

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{
    Encoding, Error, Handle, Origin,
    fit::{Dressing, Fit},
    link::Link,
    storage,
};
use crate::model::{
    Ailment, Blueprint, Path, Problem,
    law::GameEngine,
    schema::{Kind, Slot},
};

/// One of a document's files.
#[derive(Debug, Clone)]
pub(crate) struct Text {
    /// Where it was read from, or for a preset its name.
    pub file: PathBuf,
    pub encoding: Encoding,
    pub text: Arc<str>,
    /// False for a file that Skidpad makes, and has not yet written.
    pub stored: bool,
}

impl Text {
    pub fn new(file: impl Into<PathBuf>, encoding: Encoding, text: &str) -> Self {
        Self { file: file.into(), encoding, text: text.into(), stored: true }
    }

    pub fn read(file: &FilePath) -> Result<Self, Error> {
        let bytes =
            storage::read(file, storage::MAX_VEHICLE_BYTES).map_err(|cause| Error::io(file, "read it", cause))?;
        let mut binaries = GameEngine::formats().filter_map(|format| format.about().binary);
        if let Some((_, why)) = binaries.find(|(mark, _)| bytes.starts_with(mark)) {
            return Err(Error::io(file, "read it", why));
        }
        let (text, encoding) = Encoding::decode(&bytes).map_err(|cause| Error::io(file, "read it", cause))?;
        Ok(Self::new(file, encoding, &text))
    }

    /// The same text, to be written to `file`.
    pub fn bound_for(&self, file: impl Into<PathBuf>) -> Self {
        Self { file: file.into(), stored: false, ..self.clone() }
    }

    pub fn is_sidecar(&self) -> bool {
        self.file.extension().is_some_and(|ending| ending == storage::SIDECAR)
    }
}

/// A vehicle's texts as they are to be in another place.
#[derive(Default)]
pub(crate) struct Replica {
    /// In the order that opening gives. Those that are `stored` belong to other vehicles too, and stay as they are.
    pub texts: Vec<Text>,
    /// Which of the original's texts were not copied, so that edits to them are not among `texts`.
    pub shared: Vec<usize>,
    /// The files that Skidpad wrote for a vehicle that this one replaces.
    pub replaceable: Vec<PathBuf>,
    /// Why the game may not load it.
    pub warnings: Vec<String>,
}

/// Texts are the same if they say the same.
impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

/// Thousands of paths are hashed in each edit.
pub(crate) type ByPath<T> = HashMap<Path, T, foldhash::fast::RandomState>;

/// A document's texts as properties.
#[derive(Debug, Clone)]
pub(crate) struct Reading {
    pub schema: Cow<'static, Kind>,
    /// Every property, with defaults for those left out.
    pub values: Value,
    /// Where in the main text each property that is written there stands.
    pub spans: ByPath<Range<usize>>,
    /// Where properties come from, where the spans do not tell. An entry also holds for all below it.
    pub sources: ByPath<Source>,
    pub problems: Vec<Problem>,
    /// The series that its format can [resize](Format::resize), with those that have no item yet and so are not shown.
    pub resizable: Vec<Path>,
    /// A parent that was not found, so that what the files do not set is not known.
    pub missing: Option<String>,
}

impl Reading {
    /// Where in the main text the problem's property stands, or the nearest group around it that is written.
    pub fn offset_of(&self, problem: &Problem) -> Option<usize> {
        problem.path.as_ref()?.ancestry().find_map(|steps| self.spans.get(steps)).map(|span| span.start)
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Source {
    pub origin: Origin,
    /// The parent class, the template or the file.
    pub name: String,
}

/// The smallest changes that a format makes to its text.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Patch<'a> {
    Set(&'a Value),
    /// Puts an item into the list, before this index.
    Insert(usize, &'a Value),
    /// Takes out a list item, or a field so that its default applies.
    Remove,
    /// Writes out here what a template gives, so that the property can be changed without its other users.
    Inline,
}

/// A change to how many wheels, seats, parts or blocks a game's file has.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Resize {
    /// At the end: one like the last, or a plain one if it is the first.
    Add,
    /// A copy of the item at this index, with a name and a place of its own.
    Duplicate(usize),
    Remove(usize),
}

/// A vehicle that as yet differs in nothing from the one that it derives from.
pub(crate) enum Variant<T> {
    /// It has files of its own.
    Files(T),
    /// It lives in the original's files, which then have these texts.
    Modification(Vec<Text>),
}

/// What a text with a format's ending seems to be, without reading the files around it.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Glance {
    /// A vehicle, or what is left of one.
    Vehicle,
    /// A vehicle if the file of this name is one.
    Child(String),
    Other,
}

/// Something the inspector shows beside a property.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Remark {
    /// What follows from it.
    Derived(String),
    /// Why it changes nothing here.
    NoEffect(&'static str),
    /// The wheels whose live state belongs with it.
    Wheels(Vec<usize>),
    /// The components whose live state belongs with it.
    Components(Vec<usize>),
    /// The engine's live state belongs with it.
    Engine,
}

/// What is so of every file of a format.
pub(crate) struct About {
    /// As `check` prints it.
    pub name: &'static str,
    /// Of a vehicle's own file, then of its companions, without the dot.
    pub endings: &'static [&'static str],
    /// Whether its keys are another program's, and so are shown exactly as they are spelt.
    pub has_foreign_keys: bool,
    /// Whether its files set only a few of the keys on offer, so that the inspector tucks the others away.
    pub is_sparse: bool,
    /// How far its simulation can be trusted, in a sentence.
    pub trust: &'static str,
    /// The components that most people come to tune. The inspector starts at the first that a vehicle has.
    pub first_pages: &'static [&'static str],
    /// Whether a text, here in lower case, seems at a glance to define a vehicle in this format.
    pub recognises: fn(&str) -> bool,
    /// How a binary form of it begins, and what to do about one.
    pub binary: Option<(&'static [u8], &'static str)>,
    /// If it has a live link: what installing that does to a game, for whoever must agree to it.
    pub add_on: Option<&'static str>,
    /// What is worth changing for an ailment, the most usual first. Each remedy lists the endings of its keys' paths,
    /// parted by spaces.
    pub remedies: fn(Ailment) -> &'static [&'static str],
}

impl About {
    pub fn is_ending_of(&self, file: &FilePath) -> bool {
        file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(self.endings[0]))
    }
}

pub(crate) trait Format: Sync {
    fn about(&self) -> &'static About;

    /// How many of its properties a text sets, which tells apart formats that look alike.
    fn known_keys(&self, main: &Text) -> usize {
        self.read(std::slice::from_ref(main)).map_or(0, |reading| reading.spans.len().saturating_sub(1))
    }

    /// For listing a folder. A text that cannot be parsed counts as a vehicle, so that its fault is told.
    fn glance(&self, main: &Text) -> Glance {
        let is_vehicle = (self.about().recognises)(&main.text.to_lowercase());
        if is_vehicle || self.read(std::slice::from_ref(main)).is_err() { Glance::Vehicle } else { Glance::Other }
    }

    /// The main text, then any others that the vehicle is spread over. They are read once, when it is opened.
    fn gather(&self, main: Text) -> Result<Vec<Text>, Error> {
        Ok(vec![main])
    }

    /// The texts of a copy whose main file is `file`.
    fn copy(&self, texts: &[Text], _reading: &Reading, file: &FilePath) -> Result<Replica, Error> {
        Ok(Replica { texts: vec![texts[0].bound_for(file)], ..Replica::default() })
    }

    /// A variant that is named after `file`, and is kept there if it has a file of its own.
    fn variant(&self, _texts: &[Text], _reading: &Reading, file: &FilePath) -> Result<Variant<Replica>, Error> {
        Err(Error::new(file.display(), lacks_variants(self.about())))
    }

    /// Whether the text at `index` belongs to the vehicle that this one is a copy of, and so must not be written.
    fn is_borrowed(&self, _texts: &[Text], _index: usize) -> bool {
        false
    }

    /// Fails only where a text cannot be parsed. Faults in what they say are among the reading's problems.
    fn read(&self, texts: &[Text]) -> Result<Reading, Problem>;

    /// Makes one change, and leaves everything else as it was. `reading` is that of the texts before it.
    fn patch(&self, texts: &mut [Text], reading: &Reading, path: &Path, patch: Patch) -> Result<(), Problem>;

    /// Changes a `list` that the reading calls resizable, in the file's own style.
    fn resize(&self, _texts: &mut [Text], _reading: &Reading, list: &Path, _how: Resize) -> Result<(), Problem> {
        Err(fixed_list(list))
    }

    /// A list, vector or group as someone would type it in this format.
    fn parse_value(&self, typed: &str, slot: Slot, path: &Path) -> Result<Value, Problem>;

    /// What an assignment sets, if its value names another file to take them from.
    fn borrowed(&self, _reading: &Reading, _path: &Path, _typed: &str) -> Option<Result<Vec<(Path, Value)>, Problem>> {
        None
    }

    /// The vehicle that the values describe, with warnings, or why there is none.
    fn build(&self, texts: &[Text], reading: &Reading) -> Result<(Blueprint, Vec<Problem>), Vec<Problem>>;

    fn remarks(&self, reading: &Reading, blueprint: &Blueprint) -> Vec<(Path, Remark)>;

    /// What can be picked, moved and sized in the viewport.
    fn handles(&self, reading: &Reading, blueprint: &Blueprint) -> Vec<Handle>;

    /// Values for the fields of another variant of the choice at `path` that keep the vehicle as it is.
    fn equivalents(&self, _blueprint: &Blueprint, _path: &Path) -> Vec<(&'static str, Value)> {
        Vec::new()
    }

    /// How a running game is told of this tune.
    fn link(&self, _texts: &[Text], _reading: &Reading) -> Result<Link, Problem> {
        Err(lacks_link(self.about()))
    }

    /// The files that let the vehicle's game be told.
    fn link_add_on(&self, _texts: &[Text]) -> Result<Vec<(PathBuf, String)>, Problem> {
        Err(lacks_link(self.about()))
    }

    /// All its values as they are once the vehicle wears a model, or why it cannot.
    fn dress(&self, _values: &Value, _blueprint: &Blueprint, _fit: &Fit, _how: Dressing) -> Result<Value, Problem> {
        Err(Problem::error(format!(
            "a vehicle in the {} format is drawn as its game has it, and cannot wear a model",
            self.about().name
        )))
    }
}

pub(super) fn lacks_variants(format: &About) -> Problem {
    Problem::error(format!("Skidpad makes no variants in the {} format. Save a copy instead", format.name))
}

pub(super) fn lacks_link(format: &About) -> Problem {
    let linked = GameEngine::formats().map(|other| other.about()).filter(|other| other.add_on.is_some());
    let names = linked.map(|other| other.name).collect::<Vec<_>>().join(" or ");
    Problem::error(format!(
        "the live link is for the {names} format, and this vehicle is in the {} format. Export it first",
        format.name
    ))
}

pub(super) fn fixed_list(list: &Path) -> Problem {
    Problem::error("items cannot be added to this, or removed from it").at(list.clone())
}

/// Values as a type, once each is within its declared range.
pub(crate) fn typed<T: DeserializeOwned>(schema: &Kind, values: &Value) -> Result<T, Vec<Problem>> {
    let problems = Slot::root(schema).check(values);
    if !problems.is_empty() {
        return Err(problems);
    }
    T::deserialize(values).map_err(|cause| vec![Problem::error(cause.to_string())])
}

/// A computed number as a person would write it, to four figures.
pub(crate) fn rounded(number: f32) -> Value {
    crate::model::units::four_figures(number.into()).into()
}
