//! What a file format must do for its files to be edited and driven.

use std::{collections::HashMap, ops::Range};

use serde_json::Value;

use crate::model::{
    Blueprint, Path, Problem,
    schema::{Kind, Slot},
};

/// A file's text as properties.
#[derive(Debug)]
pub(crate) struct Reading {
    /// Every property, with defaults for those left out.
    pub values: Value,
    /// Where in the text each property that is written there stands.
    pub spans: HashMap<Path, Range<usize>>,
    pub problems: Vec<Problem>,
}

/// The smallest changes that a format makes to its text.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Patch<'a> {
    Set(&'a Value),
    /// Puts an item into the list, before this index.
    Insert(usize, &'a Value),
    /// Takes out a list item, or a field so that its default applies.
    Remove,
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
    /// The engine's live state belongs with it.
    Engine,
}

pub(crate) trait Format: Sync {
    /// As `check` prints it.
    fn name(&self) -> &'static str;

    /// The usual ending of a file's name, without the dot.
    fn extension(&self) -> &'static str;

    /// Whether its keys are another program's, and so are shown exactly as they are spelt.
    fn has_foreign_keys(&self) -> bool;

    fn schema(&self) -> &'static Kind;

    /// Fails only where the text cannot be parsed. Faults in what it says are among the reading's problems.
    fn read(&self, text: &str) -> Result<Reading, Problem>;

    /// The text with one change, and everything else as it was.
    fn patch(&self, text: &str, path: &Path, patch: Patch) -> Result<String, Problem>;

    /// A list, vector or group as someone would type it in this format.
    fn parse_value(&self, typed: &str, slot: Slot, path: &Path) -> Result<Value, Problem>;

    /// The vehicle that the values describe, with warnings, or why there is none.
    fn build(&self, values: &Value) -> Result<(Blueprint, Vec<Problem>), Vec<Problem>>;

    fn remarks(&self, blueprint: &Blueprint) -> Vec<(Path, Remark)>;

    /// Values for the fields of another variant of the choice at `path` that keep the vehicle as it is.
    fn equivalents(&self, blueprint: &Blueprint, path: &Path) -> Vec<(&'static str, Value)>;
}

/// The line, counted from 1, on which this byte of the text lies.
pub(crate) fn line_at(text: &str, offset: usize) -> usize {
    let before = &text.as_bytes()[..offset.min(text.len())];
    let ends_line =
        |(at, &byte): (usize, &u8)| byte == b'\n' || byte == b'\r' && text.as_bytes().get(at + 1) != Some(&b'\n');
    1 + before.iter().enumerate().filter(|&item| ends_line(item)).count()
}
