//! From the properties to a vehicle in SI.

use std::borrow::Cow;

use serde_json::Value;

use super::{body, companions, components, crew, keys::Controller, looks, values::Block, wheels};
use crate::{
    document::{
        Text,
        game::{Estimates, MAX_WHEELS, sidecar, too_many_wheels},
    },
    geometry::loading,
    model::{Model, Path, Problem, Severity, Vehicle},
};

/// Keys that the game needs above 0, each with what stands in for a value that is not.
const POSITIVE: [(&str, &str, f64); 5] = [
    ("part", "mass", 1.0),
    ("mass", "mass", 1.0),
    ("wheel", "footprint", 8.0),
    ("track", "footprint", 8.0),
    ("entityDef", "gravity", 1066.0),
];

/// The values with a stand-in for each that must be above 0 and is not, and a warning for each of those.
pub(super) fn usable(values: &Value) -> (Cow<'_, Value>, Vec<Problem>) {
    let mut usable = Cow::Borrowed(values);
    let mut warnings = Vec::new();
    for (kind, key, stand_in) in POSITIVE {
        let blocks = match values[kind].as_array() {
            Some(all) => (0..all.len()).map(|index| Path::of(kind).index(index)).collect(),
            None => vec![Path::of(kind)],
        };
        for path in blocks.iter().map(|block| block.key(key)) {
            if path.get(values).and_then(Value::as_f64).is_some_and(|number| number <= 0.0) {
                path.get_mut(usable.to_mut()).into_iter().for_each(|value| *value = stand_in.into());
                warnings.push(
                    Problem::warning(format!("the game needs this to be above 0, so {stand_in} is used here")).at(path),
                );
            }
        }
    }
    (usable, warnings)
}

pub(super) fn vehicle(
    root: Block,
    texts: &[Text],
    estimates: &Estimates,
) -> Result<(Vehicle, Vec<Problem>), Vec<Problem>> {
    let mounts = root.mounts();
    if let Some(first) = mounts.get(MAX_WHEELS) {
        return Err(vec![too_many_wheels(mounts.len()).at(first.path.clone())]);
    }
    let mut problems = Vec::new();
    let mut vehicle = Vehicle {
        name: root.text("name").to_owned(),
        description: "A vehicle of Enemy Territory: Quake Wars.".to_owned(),
        gravity: root.entity().si("gravity"),
        body: body::body(root, estimates),
        components: components::components(root, estimates),
        model: Model { file: mesh(root, texts, estimates, &mut problems), ..Model::default() },
        ..Vehicle::default()
    };
    wheels::fit(&mut vehicle, root, estimates, &mut problems);
    crew::fit(&mut vehicle, root, estimates);
    looks::fit(&mut vehicle, root, estimates);
    problems.extend(warnings(root));
    Ok((vehicle, problems))
}

fn warnings(root: Block) -> Vec<Problem> {
    let mut problems = Vec::new();
    if root.is_massless() || root.controller() == Controller::None {
        let class = Some(root.entity().text("spawnclass")).filter(|class| !class.is_empty());
        let mover = class.map_or("other code".to_owned(), |class| format!("its own code, `{class}`"));
        let lacks = if root.is_massless() { "part or mass" } else { "wheel, track, rotor, thruster or pseudoHover" };
        problems.push(Problem::warning(format!(
            "this vehicle cannot be driven: it has no {lacks} component, and the game moves it with {mover}. Its keys \
             can still be edited"
        )));
    }
    for (index, part) in root.all("part").enumerate().filter(|(_, part)| !part.text("cm_model").is_empty()) {
        let message = format!("Skidpad does not read `{}`, so this hull is estimated", part.text("cm_model"));
        problems.push(Problem::new(Severity::Note, message).at(Path::of("part").index(index).key("cm_model")));
    }
    for (index, _) in
        root.all("thruster").enumerate().filter(|(_, thruster)| components::thruster_side(*thruster).is_none())
    {
        let message = "controllers work only `left_thruster` and `right_thruster`, so this one stays off";
        problems.push(Problem::warning(message).at(Path::of("thruster").index(index).key("name")));
    }
    problems
}

/// The file that is drawn as the body, or nothing.
fn mesh(root: Block, texts: &[Text], estimates: &Estimates, problems: &mut Vec<Problem>) -> String {
    let chosen = Some(sidecar::follow(&estimates.skeleton, &texts[0].file))
        .filter(|file| file.extension().is_some_and(|own| own.eq_ignore_ascii_case("md5mesh")) && file.is_file());
    let Some(file) = chosen.or_else(|| companions::mesh(root.text("mesh"), texts, std::iter::empty())) else {
        if estimates.skeleton.is_empty() {
            let named = Some(root.text("mesh")).filter(|name| !name.is_empty());
            let what = named.map_or("the vehicle's .md5mesh".to_owned(), |name| format!("`{name}`"));
            problems.push(Problem::warning(format!(
                "{what} was not found, so the joints and the body's shape are estimated"
            )));
        }
        return String::new();
    };
    match loading::lately(&file) {
        Ok(scene) => {
            let absent = estimates.points.iter().filter(|point| point.wheel && scene.find(&point.name).is_none());
            problems.extend(absent.map(|point| {
                Problem::warning(format!("the mesh has no joint `{}`, so its place is a guess", point.name))
            }));
            file.display().to_string()
        }
        Err(why) => {
            problems.push(Problem::warning(format!(
                "{}: {why}. The joints and the body's shape are estimated",
                file.display()
            )));
            String::new()
        }
    }
}
