//! A vehicle in another format than its own.

use std::path::Path;

use crate::{Document, Error, document::relative_to, formats};

/// A native file that names the same laws, and so drives the same. `file` is where it is going.
pub(crate) fn native(document: &Document, file: &Path) -> Result<Document, Error> {
    let blueprint = document.blueprint();
    let mut vehicle = blueprint.vehicle().clone();
    if let Some(model) = &blueprint.model_file {
        vehicle.model.file = relative_to(model, file);
    }
    let source = Path::new(document.label()).file_name().unwrap_or_default().display();
    formats::from_text("converted.ron", &formats::write_native(&vehicle, &format!("Converted from {source}.")))
}
