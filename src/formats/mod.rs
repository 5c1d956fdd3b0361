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

use std::{io::ErrorKind, marker::PhantomData, path::Path};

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
    let draft = draft(Text::new(name, Encoding::PLAIN, text));
    Document::new(name.to_owned(), None, draft.map_err(|problem| Error::new(name, problem))?)
}

/// Opens it with `PATH=VALUE` assignments made first, so that they can mend a value that is at fault.
pub(crate) fn open_with(file: &Path, assignments: &[String], inline: bool) -> Result<Document, Error> {
    let label = file.display().to_string();
    let (draft, home) = match presets::find(&label).filter(|_| !file.is_file()) {
        Some((name, text)) => (draft(Text::new(name, Encoding::PLAIN, text)), None),
        None => {
            storage::finish_interrupted_save(file);
            (draft(read(file)?), Some(file.to_owned()))
        }
    };
    let assigned =
        draft.and_then(|mut draft| assignments.iter().try_for_each(|item| draft.assign(item, inline)).map(|()| draft));
    Document::new(label.clone(), home, assigned.map_err(|problem| Error::new(label, problem))?)
}

/// The preset of this name, even if a file has it too.
pub(crate) fn preset(name: &str) -> Result<Document, Error> {
    let (file, text) =
        presets::find(name).ok_or_else(|| Error::new(name, Problem::error("there is no such preset")))?;
    Ok(from_text(file, text)?.snapshot(name.to_owned()))
}

fn draft(main: Text) -> Result<Draft, Problem> {
    let format = format_of(&main);
    Draft::new(format, format.gather(main))
}

fn read(file: &Path) -> Result<Text, Error> {
    let bytes = storage::read(file, storage::MAX_VEHICLE_BYTES).map_err(|cause| {
        match file.to_str().filter(|name| !name.contains(['.', '/', '\\'])) {
            Some(name) if cause.kind() == ErrorKind::NotFound => Error::new(
                name,
                Problem::error(format!("there is no such file or preset.{}", suggestion(name, preset_names()))),
            ),
            _ => Error::io(file, "read it", cause),
        }
    })?;
    if bytes.starts_with(b"CryXmlB") {
        return Err(Error::io(file, "read it", "it is CryEngine's binary XML. Convert it to text first"));
    }
    let (text, encoding) = Encoding::decode(&bytes).map_err(|cause| Error::io(file, "read it", cause))?;
    Ok(Text::new(file, encoding, &text))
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

fn format_of(main: &Text) -> &'static dyn Format {
    let parses = || {
        FORMATS
            .into_iter()
            .take(2)
            .find(|format| format.read(std::slice::from_ref(main)).is_ok_and(|reading| reading.spans.len() > 1))
    };
    let looks_like_json = main.text.trim_start().starts_with('{');
    format_named(&main.file).or_else(parses).unwrap_or(FORMATS[usize::from(looks_like_json)])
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
