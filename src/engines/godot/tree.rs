//! A vehicle's nodes as properties, under Godot's own names.

use super::{
    keys::{Form, Object, shown_name},
    rig::Rig,
    scene::Scene,
};
use crate::{
    document::{
        Origin, Reading, Source,
        game::tree::{Property, property, record, series},
    },
    model::{
        Path, Problem, Step,
        schema::{Meta, PLAIN, Role, clipped, intern, to_value},
    },
};

const BACK_ENDS: &str = "DEFAULT,GodotPhysics3D,Jolt Physics";
const OLD_BACK_ENDS: &str = "DEFAULT,Bullet,GodotPhysics";

struct Reader<'a> {
    scene: &'a Scene<'a>,
    reading: Reading,
}

pub(super) fn read(scene: &Scene, rig: &Rig) -> Result<Reading, Problem> {
    let mut reader = Reader { scene, reading: Reading::empty() };
    let mut all = reader.rig(rig, &Path::ROOT)?;
    if let Some((trailer, _)) = scene.trailer(rig) {
        let help = "The vehicle that a joint holds to this one.";
        all.push(property("trailer", help, PLAIN, record(reader.rig(&trailer, &Path::of("trailer"))?)));
    }
    let help = match scene.project() {
        Some(_) => "The physics settings in project.godot, which every scene shares.",
        None => "Godot's defaults, since no project.godot was found above the scene.",
    };
    all.push(property("project", help, PLAIN, record(reader.properties(&scene.physics(), &Path::of("project"))?)));
    Ok(reader.reading.with_root(record(all)))
}

/// The objects whose keys the group at `path` shows.
pub(super) fn objects_at<'a>(scene: &Scene<'a>, rig: &Rig, path: &[Step]) -> Vec<Object<'a>> {
    match path {
        [] => vec![scene.object(rig.body)],
        [Step::Key(group)] if group == "project" => vec![scene.physics()],
        [Step::Key(group), rest @ ..] if group == "trailer" => {
            scene.trailer(rig).map_or(Vec::new(), |(trailer, _)| objects_at(scene, &trailer, rest))
        }
        [Step::Key(group), Step::Index(index)] => {
            let node = if group == "wheels" { &rig.wheels } else { &rig.shapes }.get(*index).copied();
            node.map(|node| scene.object(node)).into_iter().chain(node.and_then(|node| scene.shape(node))).collect()
        }
        _ => Vec::new(),
    }
}

impl<'a> Reader<'a> {
    fn rig(&mut self, rig: &Rig, path: &Path) -> Result<Vec<Property>, Problem> {
        let scene = self.scene;
        let mut all = self.properties(&scene.object(rig.body), path)?;
        for (name, help, nodes) in [
            ("wheels", "Its VehicleWheel3D children.", &rig.wheels),
            ("shapes", "Its CollisionShape3D children.", &rig.shapes),
        ] {
            let mut items = Vec::new();
            for (index, &node) in nodes.iter().enumerate() {
                let item = path.key(name).index(index);
                let mut own = self.properties(&scene.object(node), &item)?;
                if let Some(shape) = scene.shape(node) {
                    own.extend(self.properties(&shape, &item)?);
                }
                items.push(property(intern(clipped(scene.nodes[node].name)), "", PLAIN, record(own)));
            }
            all.extend((!items.is_empty()).then(|| property(name, help, PLAIN, series(items))));
        }
        // Where the shapes give the centre, it is shown there, so that a change starts from it.
        if let Some((_, centre)) = all.iter_mut().find(|(field, _)| field.name == "center_of_mass") {
            *centre = match scene.number(&scene.object(rig.body), "center_of_mass_mode") {
                1.0 => centre.clone(),
                _ => to_value(&((scene.mass(rig).centre * 1e4).round() / 1e4 + 0.0)),
            };
        }
        Ok(all)
    }

    fn properties(&mut self, object: &Object<'a>, group: &Path) -> Result<Vec<Property>, Problem> {
        let scene = self.scene;
        let mut all = Vec::new();
        for (key, _) in scene.keys(object.class) {
            let path = group.key(shown_name(key));
            let written = scene.pair(&object.layers, key.name);
            match written.or_else(|| scene.pair(&object.layers, "transform").filter(|_| key.form == Form::Position)) {
                Some(((0, _), pair)) => {
                    // A vector's numbers have no spans of their own.
                    self.reading.sources.insert(path.clone(), Source { origin: Origin::File, name: String::new() });
                    self.reading.spans.insert(path, pair.span.clone());
                }
                Some(((text, _), _)) => {
                    let is_scene = scene.files[text].get(1).is_some_and(|first| first.tag == "gd_scene");
                    let name = scene.texts[text].file.file_name().unwrap_or_default().display().to_string();
                    self.reading.sources.insert(
                        path,
                        Source { origin: if is_scene { Origin::Inherited } else { Origin::Companion }, name },
                    );
                }
                None => {}
            }
            let role = match key.form {
                _ if object.node.is_none() && scene.project().is_none() => Role::Fixed,
                Form::Text => Role::Among(if scene.is_old(0) { OLD_BACK_ENDS } else { BACK_ENDS }),
                _ => Role::Plain,
            };
            let mut meta = Meta { role, ..key.meta };
            if key.name.ends_with("_mode") {
                meta.scale.valid.1 = 1.0;
            }
            all.push(property(shown_name(key), key.help, meta, (key.form.kind(), scene.value(object, key.name)?)));
        }
        Ok(all)
    }
}
