//! From the properties to a vehicle in SI.

use super::{base::HINT, body, companions, components, crew, looks, values::Block, wheels};
use crate::{
    document::{
        Text,
        game::{Estimates, MAX_WHEELS, sidecar, too_many_wheels},
    },
    geometry::loading,
    model::{Model, Path, Problem, Severity, Vehicle},
};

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
    problems.extend(estimated_hulls(root));
    Ok((vehicle, problems))
}

fn estimated_hulls(root: Block) -> impl Iterator<Item = Problem> {
    root.all("part").enumerate().filter(|(_, part)| !part.text("cm_model").is_empty()).map(|(index, part)| {
        let message = format!("Skidpad does not read `{}`, so this hull is estimated", part.text("cm_model"));
        Problem::new(Severity::Note, message).at(Path::of("part").index(index).key("cm_model"))
    })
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
                "{what} was not found, so the joints and the body's shape are estimated. {HINT}"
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
