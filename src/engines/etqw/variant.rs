//! A vehicle that derives from another.
//!
//! Its entityDef inherits the original's. A vehicleDef cannot inherit, so that one declaration is repeated, and goes on
//! using the original's templates, tables, weapons and debris.

use super::{base::HINT, companions::Search, layout, library::Library, splice::relined};
use crate::{
    document::{
        Text,
        game::{Estimates, Finder, Request},
        storage,
    },
    model::Problem,
};

/// Its script and its `.def`, then the original's texts.
pub(super) fn texts(request: &Request, estimates: &mut Estimates) -> Result<Vec<Text>, Problem> {
    let Request { files, file, .. } = *request;
    let name = request.new_name.unwrap_or_default();
    let library = Library::new(files.texts)?;
    let vehicle = library.vehicle(files.variant)?;
    let parent = library.entity_of(vehicle.name).ok_or_else(|| {
        Problem::error(format!("a variant inherits this vehicle's entityDef, and that was not found. {HINT}"))
    })?;
    let original = Text { file: storage::real(&files.texts[0].file), ..files.texts[0].clone() };
    refuse_if_declared(&library, name, [file, &original.file])?;
    let written = |like: &Text, home, text: String| Text { text: relined(&text, like).into(), ..like.bound_for(home) };
    let script = written(&original, file.to_owned(), library.excerpt(vehicle, name) + "\n");
    let keys = format!("\t\"inherit\"\t\"{}\"\n\t\"vs_vehicleScript\"\t\"{name}\"\n", parent.name);
    let entity = format!("entityDef vehicle_{name} {{\n{keys}}}\n");
    let definition = written(&files.texts[parent.at.file], layout::definition_of(file, name), entity);
    estimates.modification.clear();
    layout::keep_mesh(request, estimates);
    Ok([&[script, definition, original], &files.texts[1..]].concat())
}

/// Looks around both `scripts`, the variant's first, and in the base games.
fn refuse_if_declared(library: &Library, name: &str, scripts: [&std::path::Path; 2]) -> Result<(), Problem> {
    let finder = Finder::at(scripts.iter().filter_map(|script| Some(script.parent()?.to_owned()))).with_bases();
    let mut search = Search::new(scripts[0], &finder);
    for (kind, name) in [("vehicleDef", name.to_owned()), ("entityDef", format!("vehicle_{name}"))] {
        let known = library.find(kind, &name).map(|declaration| library.texts[declaration.at.file].clone());
        if let Some(text) = known.or_else(|| search.declaring(kind, &name)) {
            let file = text.file.display();
            return Err(Problem::error(format!("{file} declares the {kind} `{name}` already. Choose another name")));
        }
    }
    Ok(())
}
