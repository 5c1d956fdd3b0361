//! The add-on that links a running game to Skidpad, and what it is told.

use std::{
    hash::{BuildHasher, RandomState},
    path::{Path, PathBuf},
};

use serde_json::{Value, json};

use super::{scene::Scene, syntax};
use crate::{
    document::{
        Reading, Text,
        game::Files,
        link::{Door, Link},
        storage,
    },
    model::{Problem, schema::to_value},
};

const SCRIPT: &str = "addons/skidpad/link.gd";
const SETTINGS: &str = "addons/skidpad/link.cfg";
const AUTOLOAD: &str = "SkidpadLink";

fn project_of<'a>(scene: &Scene<'a>) -> Result<&'a Text, Problem> {
    if scene.is_old(0) {
        return Err(Problem::error("the live link needs Godot 4, and this scene is Godot 3's"));
    }
    let project = scene.project().map(|project| &scene.texts[project]);
    project.ok_or_else(|| {
        Problem::error("the live link needs the scene to be in a project, and there is no project.godot above it")
    })
}

fn door(project: &Path) -> Option<Door> {
    let is_loaded = Text::read(project).ok()?.text.contains(AUTOLOAD) && project.with_file_name(SCRIPT).is_file();
    let settings = Text::read(&project.with_file_name(SETTINGS)).ok().filter(|_| is_loaded)?;
    let sections = syntax::parse(&settings.text).ok()?;
    let value = |key| Some(syntax::unquoted(sections.last()?.pair(key)?.value));
    Some(Door { port: value("port")?.parse().ok()?, token: value("token")?.to_owned() })
}

pub(super) fn link(files: Files, reading: &Reading) -> Result<Link, Problem> {
    let scene = Scene::new(files.texts)?;
    let rig = scene.chosen(files.variant)?;
    let project = storage::real(&project_of(&scene)?.file);
    let mut body = reading.values.as_object().cloned().unwrap_or_default();
    let has_own_centre = body.get("center_of_mass_mode").is_some_and(|mode| *mode == 1);
    body.retain(|key, _| {
        scene.keys("VehicleBody").any(|(own, _)| own.name == key) && (has_own_centre || key != "center_of_mass")
    });
    let wheel = |(index, &node): (usize, &usize)| {
        let mut values = reading.values["wheels"][index].clone();
        values["transform"] = to_value(&scene.transform(node).unwrap_or_default().to_cols_array());
        values
    };
    let facing = reading.values["driver"]["facing"].as_f64().unwrap_or(1.0) as f32;
    Ok(Link {
        door: door(&project),
        tune: json!({
            "scene": format!("res://{}", storage::relative_to(&storage::real(&files.texts[0].file), &project)),
            "node": scene.path(rig.body),
            "body": body,
            "wheels": rig.wheels.iter().enumerate().map(wheel).collect::<Value>(),
        }),
        ours_from_game: glam::Quat::from_mat3(&scene.ours_from_scene(&rig, facing)),
        forward_sign: scene.pushes(&rig, facing).iter().sum::<f32>().signum(),
    })
}

/// The project's file comes from the disk, so that no unsaved edit goes with it.
pub(super) fn add_on(files: Files) -> Result<Vec<(PathBuf, String)>, Problem> {
    let file = &project_of(&Scene::new(files.texts)?)?.file;
    let project = Text::read(file).map_err(|mut error| error.problems.remove(0))?;
    let mut text = project.text.to_string();
    let sections =
        syntax::parse(&project.text).map_err(|(_, why)| Problem::error(format!("{}: {why}", file.display())))?;
    let ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let line = format!("{AUTOLOAD}=\"*res://{SCRIPT}\"");
    match sections.iter().rfind(|section| section.tag == "autoload") {
        Some(section) if section.pair(AUTOLOAD).is_some() => {}
        Some(section) => text.insert_str(section.end(), &format!("{ending}{line}")),
        None => text = format!("{}{ending}{ending}[autoload]{ending}{ending}{line}{ending}", text.trim_end()),
    }
    // The standard library seeds each of these from the system's randomness.
    let [first, second, port] = [1, 2, 3].map(|salt| RandomState::new().hash_one(salt));
    let settings = format!("[link]\n\nport={}\ntoken=\"{first:016x}{second:016x}\"\n", 20_000 + port % 10_000);
    Ok(vec![
        (file.clone(), text),
        (file.with_file_name(SCRIPT), include_str!("link.gd").to_owned()),
        (file.with_file_name(SETTINGS), settings),
    ])
}
