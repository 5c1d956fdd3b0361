//! The file formats, and opening a file in whichever it is in.

mod cry;
mod derived;
mod etqw;
#[cfg(test)]
mod fuzz;
mod game;
pub(crate) mod jolt;
mod native;
mod nested;
mod presets;
pub(crate) mod remedies;
mod unreal;

use std::{marker::PhantomData, path::Path};

use serde::de::DeserializeOwned;
use serde_json::Value;

use self::game::Adapted;
pub(crate) use self::native::{first_tune, write as write_native};
pub use self::presets::preset_names;
use crate::{
    document::{Document, Draft, Encoding, Error, Format, Text, storage},
    model::{
        Problem,
        problem::suggestion,
        schema::{Kind, Slot},
    },
};

pub(crate) const FORMATS: [&dyn Format; 5] = [
    &native::Native,
    &jolt::Jolt,
    &Adapted::<etqw::Etqw>(PhantomData),
    &Adapted::<unreal::Unreal>(PhantomData),
    &Adapted::<cry::Cry>(PhantomData),
];

/// Opens a file, or the preset of that name if there is no such file.
///
/// # Errors
/// If it cannot be read or simulated. Each problem has its line, path and cause.
pub fn open(file_or_preset: impl AsRef<Path>) -> Result<Document, Error> {
    open_with(file_or_preset.as_ref(), &[], false)
}

/// Reads text that belongs to no file. `name` chooses the format by its ending, and stands in messages.
///
/// # Errors
/// If it cannot be read or simulated.
pub fn from_text(name: &str, text: &str) -> Result<Document, Error> {
    let draft = draft(name, Text::new(name, Encoding::PLAIN, text))?;
    Document::new(name.to_owned(), None, draft.clone(), draft)
}

/// Opens it with `PATH=VALUE` assignments made first, so that they can mend a value that is at fault.
pub(crate) fn open_with(file: &Path, assignments: &[String], inline: bool) -> Result<Document, Error> {
    let label = file.display().to_string();
    let (main, home) = match presets::find(&label).filter(|_| !file.is_file()) {
        Some((name, text)) => (Text::new(name, Encoding::PLAIN, text), None),
        None => (read(file)?, Some(file.to_owned())),
    };
    let on_disk = draft(&label, main)?;
    let mut assigned = on_disk.clone();
    for assignment in assignments {
        assigned.assign(assignment, inline).map_err(|problem| Error::new(&label, problem))?;
    }
    Document::new(label, home, on_disk, assigned)
}

/// The preset of this name, even if a file has it too.
pub(crate) fn preset(name: &str) -> Result<Document, Error> {
    let (file, text) =
        presets::find(name).ok_or_else(|| Error::new(name, Problem::error("there is no such preset")))?;
    Ok(from_text(file, text)?.snapshot(name.to_owned()))
}

fn draft(label: &str, main: Text) -> Result<Draft, Error> {
    let format = format_of(&main);
    Draft::new(format, format.gather(main)?).map_err(|problem| Error::new(label, problem))
}

fn read(file: &Path) -> Result<Text, Error> {
    match file.to_str().filter(|name| !name.contains(['.', '/', '\\']) && !file.exists()) {
        Some(name) => {
            let message = format!("there is no such file or preset.{}", suggestion(name, preset_names()));
            Err(Error::new(name, Problem::error(message)))
        }
        None => Text::read(file),
    }
}

/// The format that the file's name gives, if it gives one.
pub(crate) fn format_named(file: &Path) -> Option<&'static dyn Format> {
    FORMATS
        .into_iter()
        .find(|format| file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(format.extension())))
}

/// A quick guess for listing a folder, which holds other files with the same endings. It may still fail to open.
pub(crate) fn looks_like_a_vehicle(file: &Path) -> bool {
    let Some(format) = format_named(file).filter(|_| file.is_file()) else { return false };
    read(file).is_ok_and(|main| {
        let text = main.text.to_lowercase();
        format.telltales().iter().any(|word| text.contains(word))
    })
}

/// By its ending, that of the file which it links to, or else by what it holds.
fn format_of(main: &Text) -> &'static dyn Format {
    let (nested, games) = FORMATS.split_at(2);
    let parses = |format: &&dyn Format| format.read(std::slice::from_ref(main)).is_ok_and(|read| read.spans.len() > 1);
    let by_content = || {
        let text = main.text.to_lowercase();
        let tells = |format: &&dyn Format| format.telltales().iter().any(|word| text.contains(word));
        // Unreal's words are the commonest.
        let games = [games[0], games[2], games[1]];
        nested
            .iter()
            .copied()
            .find(parses)
            .or_else(|| games.into_iter().find(tells).filter(|_| !text.trim_start().starts_with(['(', '{'])))
    };
    let looks_like_json = main.text.trim_start().starts_with('{');
    format_named(&main.file)
        .or_else(|| format_named(&storage::real(&main.file)))
        .or_else(by_content)
        .unwrap_or(FORMATS[usize::from(looks_like_json)])
}

/// Values as a type, once each is within its declared range.
fn typed<T: DeserializeOwned>(schema: &Kind, values: &Value) -> Result<T, Vec<Problem>> {
    let problems = Slot::root(schema).check(values);
    if !problems.is_empty() {
        return Err(problems);
    }
    T::deserialize(values).map_err(|cause| vec![Problem::error(cause.to_string())])
}

/// A computed number as a person would write it, to four figures.
fn rounded(number: f32) -> Value {
    crate::model::units::four_figures(number.into()).into()
}
