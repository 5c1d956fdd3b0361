//! Assignments that name a file: a measured tyre for an axle, or another vehicle for a trailer.

use serde_json::Value;

use super::tir::fitting::{self, Simplified};
use crate::{
    document::format::typed,
    engines::open::open,
    model::{Blueprint, Grip, Path, Problem, Step, Trailer, Tyre, Vehicle, schema::to_value, vehicle::SCHEMA},
};

type Changes = Vec<(Path, Value)>;

/// What `path=text` sets, if it is such an assignment.
pub(super) fn changes(values: &Value, path: &Path, text: &str) -> Option<Result<Changes, Problem>> {
    let text = text.trim().trim_matches('"');
    let is_name = !text.is_empty() && !text.starts_with(['[', '(']);
    let outcome = match path.steps() {
        [Step::Key(list)] if list == "trailers" && is_name => {
            trailers(text).map(|all| vec![(path.clone(), to_value(&all))])
        }
        [Step::Key(list), Step::Index(_)] if list == "trailers" && is_name => {
            trailers(text).map(|all| vec![(path.clone(), to_value(&all[0]))])
        }
        [owner @ .., Step::Key(list), Step::Index(index), Step::Key(key)] => {
            let is_of_axle = match (list.as_str(), key.as_str()) {
                ("axles", "tyre") => true,
                ("tyres", "grip") => false,
                _ => return None,
            };
            let (file, simplified) = tyre_file(text)?;
            tyre(values, &Path::from_steps(owner), (is_of_axle, *index), file, simplified)
        }
        _ => return None,
    };
    Some(outcome.map_err(|why| Problem::error(why).at(path.clone())))
}

/// `FILE.tir`, `MagicFormula(FILE.tir)` or `Curves(FILE.tir)`.
fn tyre_file(text: &str) -> Option<(&str, Simplified)> {
    let within =
        |law: &str| Some(text.strip_prefix(law)?.strip_prefix('(')?.strip_suffix(')')?.trim().trim_matches('"'));
    let (file, simplified) = match (within("MagicFormula"), within("Curves")) {
        (Some(file), _) => (file, Simplified::MagicFormula),
        (_, Some(file)) => (file, Simplified::Curves),
        _ => (text, Simplified::No),
    };
    file.to_lowercase().ends_with(".tir").then_some((file, simplified))
}

/// Those that the vehicle in this file tows, or else that vehicle.
fn trailers(file: &str) -> Result<Vec<Trailer>, String> {
    let document = open(file).map_err(|error| error.to_string())?;
    let source = document.blueprint();
    let train = source.train().skip(usize::from(!source.trailers.is_empty()));
    let trailer = |(_, blueprint): (Path, &Blueprint)| {
        let mut trailer = blueprint.vehicle().clone().into_trailer();
        trailer.model.file = blueprint.model_file.as_ref().map(|file| file.display().to_string()).unwrap_or_default();
        trailer
    };
    Ok(train.map(trailer).collect())
}

/// `item` is whether it is an axle and not a tyre, and its index in the vehicle or the trailer at `owner`.
fn tyre(
    values: &Value,
    owner: &Path,
    item: (bool, usize),
    file: &str,
    simplified: Simplified,
) -> Result<Changes, String> {
    let document = open(file).map_err(|error| error.to_string())?;
    let source = document.blueprint().vehicle();
    let Grip::Measured { law } = &source.tyres[0].grip else { return Err(format!("{file} holds no measured tyre")) };
    if let Some(gap) =
        document.problems().iter().find(|problem| problem.path.as_ref().is_some_and(|at| at.steps().len() == 1))
    {
        return Err(format!("{file} cannot carry a vehicle: {}", gap.message));
    }
    let whole = typed::<Vehicle>(&SCHEMA, values).and_then(Blueprint::in_range).map_err(|all| all[0].to_string())?;
    let (is_of_axle, index) = item;
    let blueprint = whole.train().find(|(path, _)| path == owner).map_or(&whole, |(_, blueprint)| blueprint);
    let vehicle = blueprint.vehicle();
    let own = if is_of_axle {
        vehicle.tyres.iter().position(|tyre| tyre.name == vehicle.axles[index].tyre)
    } else {
        Some(index)
    };
    let own = own.unwrap_or(0);
    let wheels =
        blueprint.wheels.iter().filter(|wheel| if is_of_axle { wheel.axle == index } else { wheel.tyre == own });
    let loads: Vec<f32> = wheels.map(|wheel| wheel.static_load).filter(|&load| load > 1.0).collect();
    let load = if loads.is_empty() { law.rated_load() } else { loads.iter().sum::<f32>() / loads.len() as f32 };
    let worn = fitting::worn(&vehicle.tyres[own], law, load, simplified);
    let is_shared = vehicle.axles.iter().filter(|axle| axle.tyre == worn.name).count() > 1;
    if !is_of_axle || !is_shared {
        return Ok(vec![(owner.key("tyres").index(own), to_value(&worn))]);
    }
    let stem = format!("{} {}", source.name, vehicle.axles[index].name);
    let mut names = [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem} {number}")));
    let name = names.find(|name| vehicle.tyres.iter().all(|tyre| tyre.name != *name)).unwrap_or(stem);
    let all = [&vehicle.tyres[..], &[Tyre { name: name.clone(), ..worn }]].concat();
    Ok(vec![(owner.key("tyres"), to_value(&all)), (owner.key("axles").index(index).key("tyre"), name.into())])
}
