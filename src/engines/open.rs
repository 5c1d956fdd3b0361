//! Opening a file in whichever format it is in.

use std::path::Path;

use super::presets::{self, preset_names};
use crate::{
    document::{
        Document, Draft, Encoding, Error, Format, Text,
        batch::{Changes, Subject},
        storage,
    },
    model::{Problem, law::GameEngine, problem::suggestion},
};

/// Opens a file, or the preset of that name if there is no such file.
///
/// # Errors
/// If it cannot be read or simulated. Each problem has its line, path and cause.
pub fn open(file_or_preset: impl AsRef<Path>) -> Result<Document, Error> {
    open_with(file_or_preset.as_ref(), &[])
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
pub(crate) fn open_with(file: &Path, assignments: &[String]) -> Result<Document, Error> {
    unedited(file)?.changed(&Changes::assigning(assignments))
}

/// Reads a file or a preset, which need not be one that can be simulated.
pub(crate) fn unedited(file: &Path) -> Result<Subject, Error> {
    let label = file.display().to_string();
    let (main, file) = match presets::find(&label).filter(|_| !file.is_file()) {
        Some((name, text)) => (Text::new(name, Encoding::PLAIN, text), None),
        None => (read(file)?, Some(file.to_owned())),
    };
    let draft = draft(&label, main)?;
    Ok(Subject { label, file, on_disk: draft.clone(), draft })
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

pub(super) fn read(file: &Path) -> Result<Text, Error> {
    match file.to_str().filter(|name| !name.contains(['.', '/', '\\']) && !file.exists()) {
        Some(name) => {
            let message = format!("there is no such file or preset.{}", suggestion(name, preset_names()));
            Err(Error::new(name, Problem::error(message)))
        }
        None => Text::read(file),
    }
}

/// The formats whose files end as this one does.
pub(crate) fn formats_named(file: &Path) -> Vec<&'static dyn Format> {
    GameEngine::formats().filter(|format| format.about().is_ending_of(file)).collect()
}

/// Among those with its ending, or that of the file which it links to, or else among them all.
fn format_of(main: &Text) -> &'static dyn Format {
    let mut named = [main.file.clone(), storage::real(&main.file)].into_iter().map(|file| formats_named(&file));
    match named.find(|formats| !formats.is_empty()).as_deref() {
        Some(&[only]) => only,
        Some(several) => likeliest(several, main).unwrap_or(several[0]),
        None => {
            likeliest(&GameEngine::formats().collect::<Vec<_>>(), main).unwrap_or(GameEngine::Native.own_formats()[0])
        }
    }
}

/// The one that makes the most of the text, if any makes anything of it.
fn likeliest(formats: &[&'static dyn Format], main: &Text) -> Option<&'static dyn Format> {
    let text = main.text.to_lowercase();
    let claims = formats.iter().map(|&format| ((format.known_keys(main), (format.about().recognises)(&text)), format));
    claims.rev().filter(|(claim, _)| *claim > (0, false)).max_by_key(|(claim, _)| *claim).map(|(_, format)| format)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formats_that_share_an_ending_are_told_apart_by_what_a_file_holds() {
        let formats: Vec<_> = GameEngine::formats().collect();
        for (file, name) in [
            ("presets/sedan.ron", "native"),
            ("presets/jolt.json", "jolt"),
            ("tests/fixtures/etqw/base/vehicles/mule.vscript", "etqw"),
            ("tests/fixtures/unreal/Garage/Classes/Buggy.uc", "unreal"),
            ("tests/fixtures/cry/Scripts/Entities/Vehicles/Implementations/Xml/Jeep.xml", "cry"),
        ] {
            let main = Text::read(Path::new(file)).unwrap().bound_for("car.txt");
            assert_eq!(likeliest(&formats, &main).map(|format| format.about().name), Some(name));
        }
        assert!(likeliest(&formats, &Text::new("package.json", Encoding::PLAIN, r#"{"private": true}"#)).is_none());
    }
}
