//! A vehicle in another format than its own.

use std::path::{Path, PathBuf};

use super::{
    fit::{self, Fitted},
    json, playcanvas,
};
use crate::{
    Document, Error,
    document::{
        Text, relative_to,
        save::require_ending,
        storage::{self, Written},
    },
    formats,
    lab::study::Progress,
    model::Problem,
};

const LOADER: &str = include_str!("skidpad_vehicle.h");
/// Words that every release's loader has.
const LOADER_MARK: &str = "namespace skidpad";

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Destination {
    /// Skidpad's own file, which names the same laws and so drives the same
    Native,
    /// Jolt's settings as JSON
    Jolt,
    /// That JSON, and a header that loads it and adds the steering, drag and assists
    Cpp,
    /// A module of options for the PlayCanvas binding
    Playcanvas,
}

/// Files that are ready to be written.
pub(crate) struct Export {
    pub files: Vec<(PathBuf, String)>,
    /// `None` where nothing had to be fitted.
    pub fitted: Option<Fitted>,
    /// Why Skidpad could not open what it has made, if it could not.
    pub warnings: Vec<Problem>,
}

impl Destination {
    pub const ALL: [Self; 4] = [Self::Native, Self::Jolt, Self::Cpp, Self::Playcanvas];

    /// The usual one first.
    pub fn endings(self) -> &'static [&'static str] {
        match self {
            Self::Native => &["ron"],
            Self::Jolt => &["json"],
            Self::Cpp => &["h", "hpp", "cpp"],
            Self::Playcanvas => &["mjs", "js"],
        }
    }

    fn description(self) -> &'static str {
        match self {
            Self::Native => "this is a native file",
            Self::Jolt => "this is Jolt's JSON",
            Self::Cpp => "this is a C++ header",
            Self::Playcanvas => "this is a JavaScript module",
        }
    }

    pub fn of(file: &Path) -> Option<Self> {
        let ending = file.extension()?;
        Self::ALL.into_iter().find(|own| own.endings().iter().any(|known| ending.eq_ignore_ascii_case(known)))
    }
}

impl Export {
    /// `rate` is the game's, if it is not the vehicle's own. `Ok(None)` if it was called off.
    pub fn prepare(
        document: &Document,
        file: &Path,
        to: Destination,
        rate: Option<f32>,
        progress: &Progress,
    ) -> Result<Option<Self>, Error> {
        let mut vehicle = document.blueprint().vehicle().clone();
        vehicle.step_rate = rate.unwrap_or(vehicle.step_rate);
        vehicle.model.file =
            document.blueprint().model_file.as_ref().map(|model| relative_to(model, file)).unwrap_or_default();
        let data = file.with_extension("json");
        document.refuse_as_output(file)?;
        require_ending(file, to.endings(), to.description())?;
        if to == Destination::Cpp {
            document.refuse_as_output(&data)?;
            require_own_data(file, &data)?;
        } else if to == Destination::Native {
            let comment =
                format!("Converted from {}.", Path::new(document.label()).file_name().unwrap_or_default().display());
            let text = formats::write_native(&vehicle, &comment);
            let warnings = faults("ron", &text);
            return Ok(Some(Self { files: vec![(file.to_owned(), text)], fitted: None, warnings }));
        }
        let Some(mut fitted) = fit::to_jolt(document, vehicle.step_rate, to == Destination::Cpp, progress)? else {
            return Ok(None);
        };
        fitted.values["model"]["file"] = vehicle.model.file.into();
        if to == Destination::Playcanvas && fitted.values["transmission"]["mode"] == "manual" {
            fitted.lost.push("The manual gearbox, which is made automatic: the binding has no call to choose a gear");
        }
        let settings = json::pretty(&fitted.values);
        let warnings = faults("json", &settings);
        let files = match to {
            Destination::Cpp => vec![(file.to_owned(), LOADER.to_owned()), (data, settings)],
            Destination::Playcanvas => vec![(file.to_owned(), playcanvas::module(&fitted.values))],
            _ => vec![(file.to_owned(), settings)],
        };
        Ok(Some(Self { files, fitted: Some(fitted), warnings }))
    }

    /// Every file is written out in full before any is replaced.
    pub fn write(&self) -> Result<Vec<Written>, Error> {
        let files = self.files.iter().map(|(file, text)| (file.as_path(), text.clone().into_bytes()));
        storage::write_together(&self.files[0].0, &files.collect::<Vec<_>>())
    }
}

/// The user names only the header, so its data may replace nothing but the data of an earlier export.
fn require_own_data(header: &Path, data: &Path) -> Result<(), Error> {
    let holds = |file: &Path, words: &str| Text::read(file).is_ok_and(|read| read.text.contains(words));
    if !data.exists() || holds(header, LOADER_MARK) && holds(data, "\"controller\"") {
        return Ok(());
    }
    let why = format!("its data goes in {}, which is taken. Choose another name, or move that file", data.display());
    Err(Error::io(header, "export to it", why))
}

/// Warnings that say why a text of the format with this ending does not open.
fn faults(ending: &str, text: &str) -> Vec<Problem> {
    let errors =
        formats::from_text(&format!("export.{ending}"), text).err().into_iter().flat_map(|error| error.problems);
    errors
        .filter(Problem::is_error)
        .map(|error| Problem::warning(format!("Skidpad cannot open this: {error}")))
        .collect()
}
