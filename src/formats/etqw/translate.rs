//! From the properties to a vehicle in SI.

use super::{body, companions, components, crew, keys::Controller, looks, values::Block, wheels};
use crate::{
    document::Text,
    formats::game::{Estimates, MAX_WHEELS, too_many_wheels},
    geometry::scene,
    model::{Model, Path, Problem, Severity, Vehicle},
};

/// Keys that the game needs above 0.
const POSITIVE: [(&str, &str); 4] =
    [("part", "mass"), ("mass", "mass"), ("wheel", "footprint"), ("track", "footprint")];

pub(super) fn vehicle(
    root: Block,
    texts: &[Text],
    estimates: &Estimates,
) -> Result<(Vehicle, Vec<Problem>), Vec<Problem>> {
    let errors = errors(root);
    if !errors.is_empty() {
        return Err(errors);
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

fn errors(root: Block) -> Vec<Problem> {
    let each = POSITIVE.iter().flat_map(|&(kind, key)| {
        let faulty = root.all(kind).enumerate().filter(move |(_, block)| block.number(key) <= 0.0);
        faulty.map(move |(index, _)| {
            Problem::error("the game needs this to be above 0").at(Path::of(kind).index(index).key(key))
        })
    });
    let gravity = (root.entity().number("gravity") <= 0.0).then(|| {
        Problem::error("this must be above 0, or nothing holds the vehicle down").at(Path::of("entityDef.gravity"))
    });
    let mounts = root.mounts();
    let surplus = mounts.get(MAX_WHEELS).map(|first| too_many_wheels(mounts.len()).at(first.path.clone()));
    surplus.into_iter().chain(gravity).chain(each).collect()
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
    let chosen = texts[0].file.with_file_name("").join(&estimates.skeleton);
    let chosen = chosen
        .canonicalize()
        .ok()
        .filter(|file| file.extension().is_some_and(|own| own.eq_ignore_ascii_case("md5mesh")));
    let first_home = std::path::Path::new(&estimates.made_for).ancestors().skip(1).take(4);
    let Some(file) = chosen.or_else(|| companions::mesh(root.text("mesh"), texts, first_home)) else {
        if estimates.skeleton.is_empty() {
            let named = Some(root.text("mesh")).filter(|name| !name.is_empty());
            let what = named.map_or("the vehicle's .md5mesh".to_owned(), |name| format!("`{name}`"));
            problems.push(Problem::warning(format!(
                "{what} was not found, so the joints and the body's shape are estimated"
            )));
        }
        return String::new();
    };
    match scene::lately(&file) {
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
