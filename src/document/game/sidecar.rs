//! The file of estimates beside a game's own. Every path in it is relative, so it can move with its vehicle.

use std::{
    path::{Path as FilePath, PathBuf},
    sync::LazyLock,
};

use super::{Estimates, Finder, Game};
use crate::{
    document::{
        Error, Text,
        format::typed,
        lines::line_at,
        nested::{self, Dialect, RON},
        relative_to, storage,
    },
    model::{
        Problem,
        schema::{Described, Kind, to_value},
    },
};

const HEADING: &str = "// Skidpad's estimates for the file of the same name, in metres. The game does not read this.\n";
pub(super) static SCHEMA: LazyLock<Kind> = LazyLock::new(Estimates::kind);

/// The sidecar of `main`, if it has one. One that cannot be read is an error, since saving would replace it.
pub(super) fn find(main: &FilePath) -> Result<Option<Text>, Error> {
    // Earlier releases kept it beside a link to the vehicle.
    let places = [storage::sidecar_of(main), main.with_added_extension(storage::SIDECAR)];
    let Some(file) = places.iter().find(|file| file.exists()) else { return Ok(None) };
    Text::read(file).map(Some).map_err(|mut fault| {
        let cause = fault.problems.remove(0);
        let message = format!("{cause}. It holds this vehicle's estimates: mend it, or delete it to estimate afresh");
        Error::new(main.display(), Problem { message, companion: Some(fault.file), ..cause })
    })
}

pub(super) fn parse(sidecar: &Text) -> Result<Estimates, Problem> {
    let read = || {
        let reading = nested::read(&RON, &SCHEMA, &sidecar.text)?;
        reading.problems.iter().find(|problem| problem.is_error()).cloned().map_or(Ok(()), Err)?;
        typed(&SCHEMA, &reading.values).map_err(|mut problems| {
            let line = reading.offset_of(&problems[0]).map(|offset| line_at(&sidecar.text, offset));
            Problem { line, ..problems.swap_remove(0) }
        })
    };
    read().map_err(|problem| Problem { companion: Some(sidecar.file.display().to_string()), ..problem })
}

/// The text of the sidecar of `main`.
pub(crate) fn write(mut estimates: Estimates, main: &FilePath) -> String {
    if FilePath::new(&estimates.skeleton).is_absolute() {
        estimates.skeleton = link(estimates.skeleton.as_ref(), main);
    }
    let first_home = Some(std::mem::take(&mut estimates.made_for)).filter(|file| !file.is_empty());
    estimates.near.extend(first_home.and_then(|file| Some(link(FilePath::new(&file).parent()?, main))));
    estimates.near.retain(|folder| !folder.is_empty() && FilePath::new(folder).is_relative());
    format!("{HEADING}{}", nested::write(Dialect::Ron, &SCHEMA, &to_value(&estimates.rounded())))
}

/// How the sidecar of `main` names `target`.
pub(super) fn link(target: &FilePath, main: &FilePath) -> String {
    relative_to(target, &storage::real(main))
}

/// Where a path in the sidecar of `main` leads.
pub(crate) fn follow(link: &str, main: &FilePath) -> PathBuf {
    storage::real(&storage::real(main).with_file_name("").join(link))
}

/// The vehicle's own folder, then those of the vehicles that it is a copy of.
pub(super) fn homes(estimates: &Estimates, main: &FilePath) -> Vec<PathBuf> {
    let first_home = FilePath::new(&estimates.made_for).parent().map(FilePath::to_owned);
    let links = [""].into_iter().chain(estimates.near.iter().map(String::as_str));
    links.map(|link| follow(link, main)).chain(first_home).collect()
}

/// Those of the `companions` that would not be found around `main` itself.
pub(super) fn borrowed<'a, G: Game>(main: &Text, companions: impl IntoIterator<Item = &'a Text>) -> Vec<&'a FilePath> {
    let own = G::companions(main, &Finder::at([follow("", &main.file)]));
    let is_own = |file: &FilePath| own.iter().any(|own| storage::same_file(&own.file, file));
    companions.into_iter().map(|text| &*text.file).filter(|file| !is_own(file)).collect()
}
