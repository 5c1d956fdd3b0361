//! Unreal Engine 2's files and laws.

mod base_game;
mod files;
mod laws;
mod lists;
mod red_orchestra;
mod samples;
mod variants;

use std::path::{Path, PathBuf};

use serde_json::Value;
use skidpad::{Document, Origin, glam::Vec3};

use crate::support::{Drive, edited};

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

/// The buggy as a class that extends `parent`.
fn reparented(parent: &str, edits: &[&str]) -> Document {
    edited(skidpad::from_text("Buggy.uc", &BUGGY.replace("ONSWheeledCraft", parent)).unwrap(), edits)
}

/// A class's text, with these lines for its defaults.
fn class(name: &str, parent: &str, defaults: &[&str]) -> String {
    let lines: String = defaults.iter().map(|line| format!("    {line}\n")).collect();
    format!("class {name} extends {parent};\n\ndefaultproperties\n{{\n{lines}}}\n")
}

fn hubs(document: &Document) -> Vec<Vec3> {
    document.blueprint().vehicle().axles.iter().map(|axle| axle.position).collect()
}

fn after(mut drive: Drive, seconds: f32) -> Drive {
    drive.run(seconds);
    drive
}

fn property(document: &Document, path: &str) -> (Value, Origin) {
    let found = document.properties(&path.parse().unwrap()).unwrap().remove(0);
    (found.value, found.origin)
}

fn says(document: &Document, words: &str) -> bool {
    document.problems().iter().any(|problem| problem.message.contains(words))
}
