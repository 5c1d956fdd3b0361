//! Unreal Engine 2's files and laws.

mod files;
mod laws;
mod samples;

use std::path::{Path, PathBuf};

use serde_json::Value;
use skidpad::{Document, Origin};

use crate::support::edited;

/// Metres in UT2004's unit, and in Karma's.
const UU: f32 = 0.01875;
const K: f32 = 50.0 * UU;
/// Newtons in Karma's unit of force.
const FORCE: f32 = 400.0 * K;
const BUGGY: &str = include_str!("../fixtures/unreal/Garage/Classes/Buggy.uc");

fn fixture_file(class: &str) -> PathBuf {
    let package = if class == "Racer" { "Tuning" } else { "Garage" };
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/fixtures/unreal/{package}/Classes/{class}.uc"))
}

fn fixture(class: &str, edits: &[&str]) -> Document {
    edited(skidpad::open(fixture_file(class)).unwrap(), edits)
}

fn property(document: &Document, path: &str) -> (Value, Origin) {
    let found = document.properties(&path.parse().unwrap()).unwrap().remove(0);
    (found.value, found.origin)
}

fn says(document: &Document, words: &str) -> bool {
    document.problems().iter().any(|problem| problem.message.contains(words))
}
