//! A vehicle as Jolt's JSON, for C++ and for PlayCanvas.

use std::path::Path;

use super::{fit, json, playcanvas};
use crate::{
    document::{Error, Text},
    engines::export::{Destination, Export, Request, faults},
};

const LOADER: &str = include_str!("skidpad_vehicle.h");
/// Words that every release's loader has.
const LOADER_MARK: &str = "namespace skidpad";

pub(super) const DESTINATIONS: &[Destination] = &[
    Destination {
        id: "jolt",
        label: "Jolt JSON",
        about: "Jolt's settings as JSON, fitted to the vehicle's bench results",
        endings: &["json"],
        description: "this is Jolt's JSON",
        prepare: |request| export(request, Form::Json),
    },
    Destination {
        id: "cpp",
        label: "C++",
        about: "That JSON, and a header that loads it and adds the steering, drag and assists that Jolt lacks",
        endings: &["h", "hpp", "cpp"],
        description: "this is a C++ header",
        prepare: |request| export(request, Form::Cpp),
    },
    Destination {
        id: "playcanvas",
        label: "PlayCanvas",
        about: "A module of options for the PlayCanvas binding of Jolt",
        endings: &["mjs", "js"],
        description: "this is a JavaScript module",
        prepare: |request| export(request, Form::PlayCanvas),
    },
];

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Json,
    Cpp,
    PlayCanvas,
}

fn export(request: &Request, form: Form) -> Result<Option<Export>, Error> {
    let &Request { document, ref vehicle, file, progress } = request;
    let data = file.with_extension("json");
    if form == Form::Cpp {
        document.refuse_as_output(&data)?;
        require_own_data(file, &data)?;
    }
    let Some((mut values, mut fitted)) = fit::to_jolt(document, vehicle.step_rate, form == Form::Cpp, progress)? else {
        return Ok(None);
    };
    values["model"]["file"] = vehicle.model.file.as_str().into();
    if form == Form::PlayCanvas && values["transmission"]["mode"] == "manual" {
        fitted.lost.push("The manual gearbox, which is made automatic: the binding has no call to choose a gear");
    }
    let settings = json::pretty(&values);
    let warnings = faults("json", &settings);
    let files = match form {
        Form::Json => vec![(file.to_owned(), settings)],
        Form::Cpp => vec![(file.to_owned(), LOADER.to_owned()), (data, settings)],
        Form::PlayCanvas => vec![(file.to_owned(), playcanvas::module(&values))],
    };
    Ok(Some(Export { files, fitted: Some(fitted), warnings }))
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
