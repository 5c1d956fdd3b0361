//! A vehicle as Jolt's JSON, for C++ and for PlayCanvas.

use std::path::Path;

use super::{fit, json, playcanvas};
use crate::{
    document::{Error, Text, storage},
    engines::export::{Destination, Export, Request, faults},
};

const LOADER: &str = include_str!("skidpad_vehicle.h");
/// Words that every release's loader has.
const LOADER_MARK: &str = "namespace skidpad";
const SEAL: &str = "// Exported with the data ";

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
        Form::Cpp => vec![(file.to_owned(), format!("{LOADER}{}", seal(&settings))), (data, settings)],
        Form::PlayCanvas => vec![(file.to_owned(), playcanvas::module(&values))],
    };
    Ok(Some(Export { files, fitted: Some(fitted), warnings }))
}

/// The header's last line, by which its data is known to be as it was exported.
fn seal(data: &str) -> String {
    format!("{SEAL}{:016x}\n", storage::digest(data.as_bytes()))
}

/// The user names only the header, so its data may replace nothing but the untouched data of an earlier export.
fn require_own_data(header: &Path, data: &Path) -> Result<(), Error> {
    let is_own = || {
        let [header, data] = [header, data].map(|file| Text::read(file).map(|read| read.text).unwrap_or_default());
        // The first release left no seal.
        let is_unsealed = !header.contains(SEAL) && header.contains(LOADER_MARK) && data.contains("\"controller\"");
        is_unsealed || header.contains(&seal(&data))
    };
    if !data.exists() || is_own() {
        return Ok(());
    }
    let why = format!(
        "its data goes in {}, which is taken or has been edited. Choose another name, or move that file",
        data.display()
    );
    Err(Error::io(header, "export to it", why))
}
