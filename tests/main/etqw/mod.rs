//! ETQW's vehicle scripts.

mod base_game;
mod blocks;
mod driving;
mod editing;
mod faults;
mod laws;
mod samples;
mod variants;

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde_json::Value;
use skidpad::{Document, Origin};
use tempfile::TempDir;

use crate::support::edited;

const INCH: f32 = 0.0254;
/// The game's, in inches a second squared.
const GRAVITY: f32 = 1066.0;
const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/etqw/base");
const MULE: &str = include_str!("../../fixtures/etqw/base/vehicles/mule.vscript");

fn fixture(name: &str, edits: &[&str]) -> Document {
    edited(skidpad::open(format!("{FIXTURES}/vehicles/{name}.vscript")).unwrap(), edits)
}

/// A copy of the fixtures that can be written to.
struct Game(TempDir);

impl Game {
    fn new() -> Self {
        Self::rewritten(|name, text| (name.to_owned(), text.into()))
    }

    /// `change` gives each file its path and its bytes.
    fn rewritten(change: impl Fn(&str, &str) -> (String, Vec<u8>)) -> Self {
        let game = Self(tempfile::tempdir().unwrap());
        for folder in ["vehicles", "def/vehicles", "templates", "models"] {
            for file in fs::read_dir(Path::new(FIXTURES).join(folder)).unwrap().map(Result::unwrap) {
                let name = format!("{folder}/{}", file.file_name().display());
                let (name, bytes) = change(&name, &fs::read_to_string(file.path()).unwrap());
                game.write(&name, bytes);
            }
        }
        game
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn mule(&self) -> Document {
        skidpad::open(self.path("vehicles/mule.vscript")).unwrap()
    }

    /// Edits the mule, and saves it where it is.
    fn save(&self, edits: &[&str]) {
        edited(self.mule(), edits).save_as(&self.path("vehicles/mule.vscript")).unwrap();
    }
}

fn get(document: &Document, path: &str) -> (Value, Origin) {
    let property = document.properties(&path.parse().unwrap()).unwrap().remove(0);
    (property.value, property.origin)
}

/// Every warning and note, a line each.
fn told(document: &Document) -> String {
    document.problems().iter().map(|problem| problem.in_file("") + "\n").collect()
}
