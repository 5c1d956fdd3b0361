//! Reading the property tree as the game reads its XML, and keeping note of what was read.
//!
//! A key is simulated exactly if translating the vehicle reads it, so the marks on the others cannot go out of date.

use std::{
    cell::RefCell,
    collections::{HashMap, HashSet},
};

use glam::{Mat3, Vec3, vec3};
use serde_json::Value;

use crate::model::{Path, Problem, Severity, Step};

/// Takes the body's left, up and forward to the game's right, forward and up, and back again.
pub(super) const FILE_FROM_BODY: Mat3 = Mat3::from_cols(Vec3::NEG_X, Vec3::Z, Vec3::Y);

/// Values are told apart by where they lie in memory, which spares making a path for each.
pub(super) fn address(value: &Value) -> usize {
    std::ptr::from_ref(value).addr()
}

#[derive(Default)]
pub(super) struct Log {
    read: RefCell<HashSet<usize>>,
    problems: RefCell<Vec<(usize, Problem)>>,
}

impl Log {
    pub fn was_read(&self, value: &Value) -> bool {
        self.read.borrow().contains(&address(value))
    }

    /// What was found wrong, each with its path.
    pub fn problems(&self, root: &Value) -> Vec<Problem> {
        let problems = self.problems.take();
        let paths = paths(root, problems.iter().map(|problem| problem.0));
        let mut placed: Vec<_> = problems
            .into_iter()
            .map(|(about, problem)| problem.at(paths.get(&about).cloned().unwrap_or_default()))
            .collect();
        placed.dedup();
        placed
    }
}

/// The path of the value at each of these addresses.
pub(super) fn paths(root: &Value, addresses: impl Iterator<Item = usize>) -> HashMap<usize, Path> {
    /// The trail holds keys and indices, which become steps only for a value that is wanted.
    fn search<'a>(value: &'a Value, trail: &mut Vec<(Option<&'a String>, usize)>, found: &mut HashMap<usize, Path>) {
        if let Some(path) = found.get_mut(&address(value)) {
            trail.iter().for_each(|&(key, index)| path.push(key.map_or(Step::Index(index), |key| Step::key(key))));
        }
        let members = value.as_object().into_iter().flatten().map(|(key, member)| (Some(key), member));
        let items = value.as_array().into_iter().flatten().map(|item| (None, item));
        for (index, (key, child)) in members.chain(items).enumerate() {
            trail.push((key, index));
            search(child, trail, found);
            trail.pop();
        }
    }
    let mut found: HashMap<_, _> = addresses.map(|address| (address, Path::ROOT)).collect();
    if !found.is_empty() {
        search(root, &mut Vec::new(), &mut found);
    }
    found
}

/// A place in the tree. One that the tree lacks reads as zero or as empty.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    pub value: &'a Value,
    log: &'a Log,
    /// The `Tweak` elements that change the numbers read from here down.
    tweaks: &'a [Cursor<'a>],
}

impl<'a> Cursor<'a> {
    pub fn new(value: &'a Value, log: &'a Log) -> Self {
        Self { value, log, tweaks: &[] }
    }

    pub fn tweaked(self, tweaks: &'a [Self]) -> Self {
        Self { tweaks, ..self }
    }

    /// The attribute or the first child of this name, in any letter case.
    pub fn get(self, key: &str) -> Self {
        self.fields()
            .find(|(name, _)| name.eq_ignore_ascii_case(key))
            .map_or(Self { value: &Value::Null, ..self }, |found| found.1)
    }

    pub fn fields(self) -> impl Iterator<Item = (&'a str, Self)> {
        self.value.as_object().into_iter().flatten().map(move |(key, value)| (key.as_str(), Self { value, ..self }))
    }

    pub fn entries(self) -> impl Iterator<Item = Self> {
        self.value.as_array().into_iter().flatten().map(move |value| Self { value, ..self })
    }

    pub fn exists(self) -> bool {
        !self.value.is_null()
    }

    /// The items of the list of this name.
    pub fn items(self, key: &str) -> impl Iterator<Item = Self> + use<'a> {
        let list = self.get(key);
        list.entries().chain(list.fields().map(|field| field.1).filter(|child| child.value.is_object()))
    }

    /// The `value` of each item of a list.
    pub fn values(self, key: &str) -> impl Iterator<Item = Self> + use<'a> {
        self.items(key).map(|item| if item.value.is_object() { item.get("value") } else { item })
    }

    /// The child that this element's `class` names.
    pub fn of_class(self) -> (&'a str, Self) {
        let class = self.text("class");
        (class, self.get(class))
    }

    fn read(self) -> &'a Value {
        self.log.read.borrow_mut().insert(address(self.value));
        self.value
    }

    pub fn as_number(self) -> f32 {
        self.read().as_f64().unwrap_or(0.0).clamp(-1e9, 1e9) as f32
    }

    pub fn as_text(self) -> &'a str {
        self.read().as_str().unwrap_or_default()
    }

    pub fn number(self, key: &str) -> f32 {
        let mut changed = None;
        for tweak in self.tweaks.iter().filter(|tweak| tweak.says("name", key)) {
            let old =
                if tweak.number("op") == 1.0 { changed.unwrap_or_else(|| self.get(key).as_number()) } else { 1.0 };
            changed = Some((old * tweak.number("value")).clamp(-1e9, 1e9));
        }
        changed.unwrap_or_else(|| self.get(key).as_number())
    }

    /// Whether an attribute is this word, in any letter case. It counts as read only if it is.
    pub fn says(self, key: &str, word: &str) -> bool {
        let at = self.get(key);
        let does = at.value.as_str().is_some_and(|own| own.eq_ignore_ascii_case(word));
        if does {
            at.read();
        }
        does
    }

    pub fn flag(self, key: &str) -> bool {
        self.get(key).read().as_bool().unwrap_or(false)
    }

    pub fn text(self, key: &str) -> &'a str {
        self.get(key).as_text()
    }

    /// The game's right, forward and up, as sizes along the body's left, up and forward axes.
    pub fn extents(self, key: &str) -> Vec3 {
        let parts = self.get(key).read();
        let [x, y, z] = [0, 1, 2].map(|axis| parts[axis].as_f64().unwrap_or(0.0).clamp(-1e6, 1e6) as f32);
        vec3(x, z, y)
    }

    /// A point or a direction, in the body's axes.
    pub fn point(self, key: &str) -> Vec3 {
        self.extents(key) * vec3(-1.0, 1.0, 1.0) + Vec3::ZERO
    }

    pub fn report(self, severity: Severity, message: impl Into<String>) {
        self.log.problems.borrow_mut().push((address(self.value), Problem::new(severity, message)));
    }

    pub fn warn(self, message: impl Into<String>) {
        self.report(Severity::Warning, message);
    }
}
