//! All that Skidpad knows of each engine, a folder for each, and what is asked of them all.

pub(crate) mod cry;
mod entry;
pub(crate) mod etqw;
pub(crate) mod export;
mod fitting;
pub(crate) mod folder;
#[cfg(any(test, fuzzing))]
pub(crate) mod fuzz;
pub(crate) mod godot;
pub(crate) mod jolt;
pub(crate) mod list;
mod native;
mod open;
mod presets;
#[cfg(test)]
mod tests;
pub(crate) mod unreal;

use self::{entry::Entry, export::Destination, list::with_engines};
pub(crate) use self::{
    native::{first_tune, write as write_native},
    open::{formats_named, open_with, preset, unedited},
};
pub use self::{
    open::{from_text, open},
    presets::preset_names,
};
use crate::{document::Format, model::law::GameEngine, sim::laws::Laws};

macro_rules! entries {
    ([$($engine:ident $label:literal $name:ident $entry:path;)*] {}) => {
        /// In the order of [`GameEngine`].
        const ENTRIES: &[Entry] = &[$($entry),*];
    };
}
with_engines!(all, entries {});

/// The folders above ask these, and so need not know what engines there are.
impl GameEngine {
    /// Its laws, before their first step.
    pub(crate) fn laws(self) -> Box<dyn Laws> {
        (ENTRIES[self as usize].laws)()
    }

    fn own_formats(self) -> &'static [&'static dyn Format] {
        ENTRIES[self as usize].formats
    }

    pub(crate) fn formats() -> impl Iterator<Item = &'static dyn Format> {
        ENTRIES.iter().flat_map(|entry| entry.formats).copied()
    }

    pub(crate) fn destinations() -> impl Iterator<Item = &'static Destination> {
        ENTRIES.iter().flat_map(|entry| entry.destinations)
    }
}
