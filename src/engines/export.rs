//! A vehicle in another format than its own.

use std::path::{Path, PathBuf};

use super::open::from_text;
use crate::{
    document::{
        Document, Error, relative_to,
        save::require_ending,
        storage::{self, Written},
    },
    lab::{
        bench::{Metric, Outcome},
        study::Progress,
    },
    model::{Problem, Vehicle, law::GameEngine},
};

/// Something that a vehicle can be exported as.
#[derive(Debug)]
pub(crate) struct Destination {
    /// As `--to` takes it.
    pub id: &'static str,
    pub label: &'static str,
    pub about: &'static str,
    /// The usual one first.
    pub endings: &'static [&'static str],
    /// Begins the sentence that refuses another format's ending.
    pub description: &'static str,
    /// `Ok(None)` if it was called off.
    pub prepare: fn(&Request) -> Result<Option<Export>, Error>,
}

impl PartialEq for Destination {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

pub(crate) struct Request<'a> {
    pub document: &'a Document,
    /// The document's, at the game's step rate and with its model named as `file` must name it.
    pub vehicle: Vehicle,
    pub file: &'a Path,
    pub progress: &'a Progress,
}

/// How a vehicle came through being fitted to another engine's laws.
pub(crate) struct Fitted {
    pub engine: &'static str,
    /// What the fit holds for, to follow "fitted to".
    pub conditions: String,
    /// Each metric's outcome in the source, and under that engine's laws.
    pub results: Vec<(Metric, [Outcome; 2])>,
    /// What the engine has no way to do.
    pub lost: Vec<&'static str>,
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
    pub fn of(file: &Path) -> Option<&'static Self> {
        let ending = file.extension()?;
        // Several write JavaScript, and that ending alone has always meant the last of them, PlayCanvas.
        GameEngine::destinations()
            .filter(|own| own.endings.iter().any(|known| ending.eq_ignore_ascii_case(known)))
            .last()
    }
}

impl Export {
    /// `rate` is the game's, if it is not the vehicle's own. `Ok(None)` if it was called off.
    pub fn prepare(
        document: &Document,
        file: &Path,
        to: &Destination,
        rate: Option<f32>,
        progress: &Progress,
    ) -> Result<Option<Self>, Error> {
        let mut vehicle = document.blueprint().vehicle().clone();
        vehicle.step_rate = rate.unwrap_or(vehicle.step_rate);
        let models =
            [&mut vehicle.model].into_iter().chain(vehicle.trailers.iter_mut().map(|trailer| &mut trailer.model));
        for (model, (_, blueprint)) in models.zip(document.blueprint().train()) {
            model.file = blueprint.model_file.as_ref().map(|found| relative_to(found, file)).unwrap_or_default();
        }
        document.refuse_as_output(file)?;
        require_ending(file, to.endings, to.description)?;
        (to.prepare)(&Request { document, vehicle, file, progress })
    }

    /// Every file is written out in full before any is replaced.
    pub fn write(&self) -> Result<Vec<Written>, Error> {
        let files = self.files.iter().map(|(file, text)| (file.as_path(), text.clone().into_bytes()));
        storage::write_together(&self.files[0].0, &files.collect::<Vec<_>>())
    }
}

/// Warnings that say why a text of the format with this ending does not open.
pub(super) fn faults(ending: &str, text: &str) -> Vec<Problem> {
    let errors = from_text(&format!("export.{ending}"), text).err().into_iter().flat_map(|error| error.problems);
    errors
        .filter(Problem::is_error)
        .map(|error| Problem::warning(format!("Skidpad cannot open this: {error}")))
        .collect()
}
