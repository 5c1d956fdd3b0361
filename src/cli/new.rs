//! `new`.

use std::path::{Path, PathBuf};

use super::{Failure, files, print};
use crate::{
    Error,
    document::{
        fit::{Fit, Survey},
        save::require_ending,
    },
    engines::{
        self,
        first_tune::{self, Drive, Figures, LENGTH, MASS, Recipe},
    },
    geometry::loading,
    model::quantity,
};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The .ron file to write. It must not exist yet
    #[arg(value_name = "OUT")]
    output: PathBuf,
    /// A path or a preset's name, whose tune is scaled to the new size and mass. Without a model, the sedan
    #[arg(long, value_name = "FILE")]
    like: Option<PathBuf>,
    /// A .glb or .gltf file, which gives the hull and the wheels
    #[arg(long, value_name = "MODEL")]
    model: Option<PathBuf>,
    /// From nose to tail
    #[arg(long, value_name = "M", value_parser = |text: &str| within(text, "m", LENGTH))]
    length: Option<f32>,
    /// By default that of --like, or else what is usual for its size
    #[arg(long, value_name = "KG", value_parser = |text: &str| within(text, "kg", MASS))]
    mass: Option<f32>,
    /// The driven axles. By default those of --like, or else the rear
    #[arg(long)]
    drive: Option<Drive>,
}

fn within(text: &str, unit: &'static str, (low, high): (f32, f32)) -> Result<f32, String> {
    let number = quantity::parse(text, unit).map(|number| number as f32);
    number.filter(|number| (low..=high).contains(number)).ok_or_else(|| format!("expected from {low} to {high} {unit}"))
}

pub(super) fn new(Arguments { output, like, model, length, mass, drive }: &Arguments) -> Result<(), Failure> {
    require_ending(output, &["ron"], "a new vehicle is a native file, which `convert` takes to a game")?;
    if output.symlink_metadata().is_ok() {
        return Err(Error::io(output, "make it", "it exists already. Choose another name").into());
    }
    let fit = model.as_deref().map(|model| measure(model, *length)).transpose()?;
    let original = crate::open(like.as_deref().unwrap_or(Path::new("sedan")))?;
    let recipe = match (&fit, like) {
        (Some(fit), None) => Recipe::Fresh(fit, Figures::usual(fit, *mass)),
        _ => Recipe::Like { original: original.blueprint(), fit: fit.as_ref(), length_m: *length, mass_kg: *mass },
    };
    let name = output.file_stem().unwrap_or_default().to_string_lossy();
    let mut document = engines::from_text(&format!("{name}.ron"), &first_tune::write(&name, &recipe, *drive)?)?;
    files::save(&mut document, output)?;
    let blueprint = document.blueprint();
    let size = blueprint.bounds().1 - blueprint.bounds().0;
    let wheels = blueprint.wheels.first().map(|wheel| {
        format!(", on wheels of radius {:.2} m with a wheelbase of {:.2} m", wheel.radius, blueprint.wheelbase())
    });
    print(&format!("{:.2} m long and {:.2} m wide{}", size.z, size.x, wheels.unwrap_or_default()))?;
    print(&files::summary(&document))
}

fn measure(model: &Path, length: Option<f32>) -> Result<Fit, Error> {
    let mut survey = Survey::guess(loading::load(model).map_err(|why| Error::io(model, "read it", why))?);
    length.into_iter().for_each(|length| survey.set_length(length));
    let mut fit = survey.fit().map_err(|why| Error::io(model, "make a vehicle of it", why))?;
    fit.remarks().into_iter().for_each(|remark| super::tell(format!("{}: {remark}", model.display())));
    fit.model.file = std::path::absolute(model).unwrap_or_else(|_| model.to_owned()).display().to_string();
    Ok(fit)
}
