//! The address of a property, such as `axles[0].position[1]`.

use std::{borrow::Borrow, fmt, str::FromStr};

use compact_str::CompactString;
use serde_json::Value;

use super::Problem;

/// The address of a property or of a group of them, such as `suspensions[0].spring.frequency`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Path(Vec<Step>);

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Step {
    Key(CompactString),
    Index(usize),
}

impl Step {
    pub fn key(name: &str) -> Self {
        Self::Key(name.into())
    }

    pub fn is_key(&self) -> bool {
        matches!(self, Self::Key(_))
    }

    /// Every step that leads one level down from `value`.
    pub fn all_of(value: &Value) -> Vec<Self> {
        match value {
            Value::Object(fields) => fields.keys().map(|key| Self::key(key)).collect(),
            Value::Array(items) => (0..items.len()).map(Self::Index).collect(),
            _ => Vec::new(),
        }
    }

    pub fn of<'v>(&self, value: &'v Value) -> Option<&'v Value> {
        match self {
            Self::Key(key) => value.get(key.as_str()),
            Self::Index(index) => value.get(index),
        }
    }
}

impl Path {
    /// The whole vehicle.
    pub const ROOT: Self = Self(Vec::new());

    /// A path that the program spells itself, with keys joined by dots.
    pub(crate) fn of(keys: &str) -> Self {
        Self::ROOT.key(keys)
    }

    pub(crate) fn from_steps(steps: &[Step]) -> Self {
        Self(steps.to_vec())
    }

    pub(crate) fn key(&self, keys: &str) -> Self {
        let mut steps = Vec::with_capacity(self.0.len() + 1);
        steps.extend_from_slice(&self.0);
        steps.extend(keys.split('.').map(Step::key));
        Self(steps)
    }

    pub(crate) fn index(&self, index: usize) -> Self {
        self.then(Step::Index(index))
    }

    pub(crate) fn join(&self, rest: &Self) -> Self {
        Self([&self.0[..], &rest.0].concat())
    }

    /// What is left of it after `ancestor`.
    pub(crate) fn below(&self, ancestor: &Self) -> Self {
        Self::from_steps(self.0.strip_prefix(&ancestor.0[..]).unwrap_or(&self.0))
    }

    pub(crate) fn then(&self, step: Step) -> Self {
        Self(self.0.iter().cloned().chain([step]).collect())
    }

    pub(crate) fn push(&mut self, step: Step) {
        self.0.push(step);
    }

    pub(crate) fn pop(&mut self) {
        self.0.pop();
    }

    /// Its own steps, then those of each group around it, short of the root.
    pub(crate) fn ancestry(&self) -> impl Iterator<Item = &[Step]> {
        (1..=self.0.len()).rev().map(|depth| &self.0[..depth])
    }

    /// Spelt with `[*]` for each index.
    pub(crate) fn for_every_item(&self) -> String {
        let spelt =
            self.0.iter().map(|step| if let Step::Key(key) = step { format!(".{key}") } else { "[*]".to_owned() });
        spelt.collect::<String>().trim_start_matches('.').to_owned()
    }

    pub(crate) fn steps(&self) -> &[Step] {
        &self.0
    }

    pub(crate) fn split_last(&self) -> Option<(Self, &Step)> {
        self.0.split_last().map(|(last, parent)| (Self::from_steps(parent), last))
    }

    /// Whether this is `prefix` or lies below it.
    pub fn starts_with(&self, prefix: &Self) -> bool {
        self.0.starts_with(&prefix.0)
    }

    pub(crate) fn get<'v>(&self, root: &'v Value) -> Option<&'v Value> {
        self.0.iter().try_fold(root, |value, step| step.of(value))
    }

    pub(crate) fn get_mut<'v>(&self, root: &'v mut Value) -> Option<&'v mut Value> {
        self.0.iter().try_fold(root, |value, step| match step {
            Step::Key(key) => value.get_mut(key.as_str()),
            Step::Index(index) => value.get_mut(index),
        })
    }
}

impl Borrow<[Step]> for Path {
    fn borrow(&self) -> &[Step] {
        &self.0
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(position, step)| match step {
            Step::Key(key) if position == 0 => write!(f, "{key}"),
            Step::Key(key) => write!(f, ".{key}"),
            Step::Index(index) => write!(f, "[{index}]"),
        })
    }
}

impl FromStr for Path {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Self, Problem> {
        let malformed = || Problem::error(format!("`{text}` is not a property path like `axles[0].position[1]`"));
        let mut steps = Vec::new();
        for part in text.trim().split('.').filter(|_| !text.trim().is_empty()) {
            let mut pieces = part.split('[');
            let key = pieces.next().filter(|key| !key.is_empty() && !key.contains(']')).ok_or_else(malformed)?;
            steps.push(Step::key(key));
            for piece in pieces {
                let index = piece.strip_suffix(']').and_then(|digits| digits.parse().ok()).ok_or_else(malformed)?;
                steps.push(Step::Index(index));
            }
        }
        Ok(Self(steps))
    }
}
