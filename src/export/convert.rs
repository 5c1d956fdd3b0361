//! A vehicle in another format than its own.

use std::path::{Path, PathBuf};

use super::{
    fit::{self, Fitted},
    json, playcanvas,
};
use crate::{
    Document, Error,
    document::{relative_to, storage},
    formats,
    lab::study::Progress,
};

const LOADER: &str = include_str!("skidpad_vehicle.h");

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
        let is_source = |file: &Path| {
            file.canonicalize().is_ok_and(|file| document.file().and_then(|own| own.canonicalize().ok()) == Some(file))
        };
        if is_source(file) || to == Destination::Cpp && (data == file || is_source(&data)) {
            return Err(Error::io(
                file,
                "export to it",
                "that would write over the vehicle's own file, or its data. Choose another name",
            ));
        } else if to == Destination::Native {
            let comment =
                format!("Converted from {}.", Path::new(document.label()).file_name().unwrap_or_default().display());
            return Ok(Some(Self {
                files: vec![(file.to_owned(), formats::write_native(&vehicle, &comment))],
                fitted: None,
            }));
        }
        let Some(mut fitted) = fit::to_jolt(document, vehicle.step_rate, to == Destination::Cpp, progress)? else {
            return Ok(None);
        };
        fitted.values["model"]["file"] = vehicle.model.file.into();
        let files = match to {
            Destination::Cpp => vec![(file.to_owned(), LOADER.to_owned()), (data, json::pretty(&fitted.values))],
            Destination::Playcanvas => vec![(file.to_owned(), playcanvas::module(&fitted.values))],
            _ => vec![(file.to_owned(), json::pretty(&fitted.values))],
        };
        Ok(Some(Self { files, fitted: Some(fitted) }))
    }

    /// Every file is written out in full before any is replaced.
    pub fn write(&self) -> Result<(), Error> {
        let files = self.files.iter().map(|(file, text)| (file.as_path(), text.clone().into_bytes()));
        storage::write_together(&files.collect::<Vec<_>>())
    }
}
