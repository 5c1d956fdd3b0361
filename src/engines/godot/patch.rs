//! Changes one value as Godot's editor would write it, and nothing else.

use std::ops::Range;

use serde_json::Value;

use super::{
    keys::{Form, Key, Object, shown_name},
    scene::{Layer, Scene},
    syntax::{self, Section},
    tree,
};
use crate::{
    document::{Patch, Reading, Text},
    model::{Path, Problem, Step},
};

/// Keys that Godot writes after all those of a vehicle.
const LAST: [&str; 2] = ["script", "metadata/"];

/// A change to one of the texts.
struct Splice {
    text: usize,
    range: Range<usize>,
    new: String,
}

pub(super) fn patch(
    texts: &mut [Text],
    vehicle: &str,
    reading: &Reading,
    path: &Path,
    patch: Patch,
) -> Result<(), Problem> {
    let old = path.get(&reading.values).unwrap_or(&Value::Null);
    let editor = Editor { vehicle, changes_bases: reading.values["estimates"]["change_bases"] == true };
    match (patch, path.split_last()) {
        (Patch::Set(value), _) if value == old => Ok(()),
        (Patch::Set(value), Some((vector, &Step::Index(axis)))) if old.is_number() => {
            let mut whole = vector.get(&reading.values).cloned().unwrap_or_default();
            whole[axis] = value.clone();
            editor.set(texts, &vector, Some(&whole))
        }
        (Patch::Set(value), _) if old.is_object() || old.get(0).is_some_and(Value::is_object) => {
            let steps = Step::all_of(old)
                .into_iter()
                .filter(|step| !matches!(step, Step::Key(key) if key == "driver" || key == "estimates"));
            let mut members = steps.filter_map(|step| Some((step.of(value)?, path.then(step))));
            members.try_for_each(|(value, path)| self::patch(texts, vehicle, reading, &path, Patch::Set(value)))
        }
        (Patch::Set(value), _) => editor.set(texts, path, Some(value)),
        (Patch::Remove, _) => editor.set(texts, path, None),
        _ => Err(refusal(path)),
    }
}

fn refusal(path: &Path) -> Problem {
    Problem::error("wheels and shapes are nodes. Add and remove them in Godot's editor").at(path.clone())
}

struct Editor<'a> {
    vehicle: &'a str,
    changes_bases: bool,
}

impl Editor<'_> {
    /// `None` takes the key out.
    fn set(&self, texts: &mut [Text], path: &Path, value: Option<&Value>) -> Result<(), Problem> {
        let Some((group, Step::Key(name))) = path.split_last() else { return Err(refusal(path)) };
        match (name.as_str(), value) {
            ("center_of_mass", Some(_)) => self.set(texts, &group.key("center_of_mass_mode"), Some(&1.into()))?,
            ("center_of_mass_mode", value) if value.is_none_or(|mode| *mode == 0) => {
                self.set(texts, &group.key("center_of_mass"), None)?
            }
            _ => {}
        }
        // A section may have to be made first, and then it is read again.
        for _ in 0..4 {
            let scene = Scene::new(texts)?;
            let objects = tree::objects_at(&scene, &scene.chosen(self.vehicle)?, group.steps());
            let known = |object: &'_ Object<'_>| scene.keys(object.class).find(|(key, _)| shown_name(key) == name);
            let (object, (key, default)) =
                objects.iter().find_map(|object| Some((object, known(object)?))).ok_or_else(|| refusal(path))?;
            let home = self.home(&scene, object, key);
            let splices = match home {
                Some(home) => {
                    write(&scene, object, home, (key, default), value).map_err(|problem| problem.at(path.clone()))?
                }
                None if value.is_none() => Vec::new(),
                None => make_home(&scene, object).ok_or_else(|| {
                    Problem::error("there is no project.godot above the scene to keep this in").at(path.clone())
                })?,
            };
            apply(texts, splices);
            if home.is_some() || value.is_none() {
                return Ok(());
            }
        }
        Err(Problem::error("an override cannot reach this node, since another has its name. Rename one")
            .at(path.clone()))
    }

    /// The section that takes the change, if there is one yet.
    fn home(&self, scene: &Scene, object: &Object, key: &Key) -> Option<Layer> {
        let written = scene.pair(&object.layers, written_as(scene, object, key)).map(|(layer, _)| layer);
        let is_own = |layer: &Layer| {
            layer.0 == 0 || scene.section(*layer).tag != "node" && scene.section(*layer).tag != "sub_resource"
        };
        match self.changes_bases {
            true => written.or(object.layers.first().copied()),
            false => object.layers.last().copied().filter(is_own),
        }
    }
}

fn written_as(scene: &Scene, object: &Object, key: &Key) -> &'static str {
    if key.form == Form::Position && scene.pair(&object.layers, "position").is_none() { "transform" } else { key.name }
}

fn apply(texts: &mut [Text], mut splices: Vec<Splice>) {
    splices.sort_by_key(|splice| splice.range.start);
    for Splice { text, range, new } in splices.into_iter().rev() {
        let mut whole = texts[text].text.to_string();
        let new = if whole.contains("\r\n") { new.replace("\r\n", "\n").replace('\n', "\r\n") } else { new };
        whole.replace_range(range, &new);
        texts[text].text = whole.into();
    }
}

/// At the end of the line that `offset` is in, after any comment there.
fn after(scene: &Scene, text: usize, offset: usize, new: String) -> Splice {
    let whole = &scene.texts[text].text;
    let end = whole[offset..].find(['\r', '\n']).map_or(whole.len(), |more| offset + more);
    match whole[offset..end].trim_start().chars().next() {
        None | Some(';') => Splice { text, range: end..end, new },
        // What shares the line may be another section.
        Some(_) => Splice { text, range: offset..offset, new: new + "\n" },
    }
}

fn call(scene: &Scene, text: usize, name: &str, arguments: &[String]) -> String {
    let space = if scene.is_old(text) { " " } else { "" };
    format!("{name}({space}{}{space})", arguments.join(", "))
}

/// `old` is how it is written now, whose numbers keep their spelling where they do not change.
fn spelling(scene: &Scene, text: usize, key: &str, form: Form, value: &Value, old: Option<&str>) -> Option<String> {
    let number = |value: &Value| value.as_f64().map(|number| number as f32).filter(|number| number.is_finite());
    Some(match form {
        Form::Float => syntax::spelt_alone(number(value)?),
        Form::Int => (number(value)?.round() as i64).to_string(),
        Form::Bool => value.as_bool()?.to_string(),
        Form::Text => Value::from(value.as_str()?).to_string(),
        Form::Vector | Form::Position => {
            let (name, blank) = match (key, scene.is_old(text)) {
                ("transform", is_old) => {
                    (if is_old { "Transform" } else { "Transform3D" }, "(1,0,0,0,1,0,0,0,1,0,0,0)")
                }
                _ => ("Vector3", "(0,0,0)"),
            };
            let mut all: Vec<String> = syntax::call(old.unwrap_or(blank))?.1.map(str::to_owned).collect();
            for (spelt, new) in
                all.last_chunk_mut::<3>()?.iter_mut().zip(value.as_array().filter(|all| all.len() == 3)?)
            {
                if syntax::number(spelt) != number(new) {
                    *spelt = syntax::spelt(number(new)?);
                }
            }
            call(scene, text, name, &all)
        }
    })
}

fn write(
    scene: &Scene,
    object: &Object,
    home: Layer,
    (key, default): (&Key, &str),
    value: Option<&Value>,
) -> Result<Vec<Splice>, Problem> {
    let name = written_as(scene, object, key);
    let section = scene.section(home);
    let below: Vec<Layer> = object.layers.iter().copied().take_while(|layer| *layer != home).collect();
    let base = scene.pair(&below, name).map(|(_, pair)| pair.value);
    let old = section.pair(name).map(|pair| pair.value).or(base);
    let new = value.map(|value| {
        spelling(scene, home.0, name, key.form, value, old)
            .ok_or_else(|| Problem::error("this is not a value that Godot can hold"))
    });
    let is_needless = |new: &String| match name {
        "transform" => base.is_some_and(|base| syntax::numbers(base) == syntax::numbers(new)),
        _ => key.form.parse(new) == key.form.parse(base.unwrap_or(default)),
    };
    Ok(match (new.transpose()?.filter(|new| !is_needless(new)), section.pair(name)) {
        (Some(new), Some(pair)) => vec![Splice { text: home.0, range: pair.span.clone(), new }],
        (Some(new), None) => vec![insertion(scene, object, home, name, &new)],
        (None, _) => removals(scene, home, name),
    })
}

/// In the class's order.
fn insertion(scene: &Scene, object: &Object, home: Layer, name: &str, value: &str) -> Splice {
    let section = scene.section(home);
    let order: Vec<&str> = scene.keys(object.class).map(|(key, _)| key.name).collect();
    let rank = |key: &str| order.iter().position(|known| *known == key);
    let is_later =
        |key: &str| name == "transform" || rank(key) > rank(name) || LAST.iter().any(|last| key.starts_with(last));
    let before = section.pairs.iter().take_while(|pair| !is_later(pair.key)).last();
    let equals = if object.node.is_none() { "=" } else { " = " };
    let gap = if object.node.is_none() && before.is_none() && section.pairs.is_empty() { "\n" } else { "" };
    after(
        scene,
        home.0,
        before.map_or(section.header.end, |pair| pair.span.end),
        format!("{gap}\n{name}{equals}{value}"),
    )
}

/// An override that is left with nothing to say goes too.
fn removals(scene: &Scene, home: Layer, name: &str) -> Vec<Splice> {
    let section = scene.section(home);
    let whole = &scene.texts[home.0].text;
    let is_bare_override =
        section.tag == "node" && section.attributes.len() == 2 && section.attribute("parent").is_some();
    if is_bare_override && section.pairs.iter().all(|pair| pair.key == name) {
        let start = whole[..section.header.start].trim_end().len();
        return vec![Splice { text: home.0, range: start..section.end(), new: String::new() }];
    }
    let line = |pair: &syntax::Pair| {
        let before = whole[..pair.start].trim_end_matches([' ', '\t']);
        let start = before.strip_suffix('\n').map(|rest| rest.trim_end_matches('\r').len());
        let has_comment = whole[pair.span.end..].trim_start_matches([' ', '\t']).starts_with(';');
        Splice {
            text: home.0,
            range: start.filter(|_| !has_comment).unwrap_or(pair.start)..pair.span.end,
            new: String::new(),
        }
    };
    section.pairs.iter().filter(|pair| pair.key == name).map(line).collect()
}

/// One step toward a section of the main scene, or of the project, that can hold the object's values.
fn make_home(scene: &Scene, object: &Object) -> Option<Vec<Splice>> {
    let Some(node) = object.node else {
        let project = scene.project()?;
        let end = scene.texts[project].text.trim_end().len();
        return Some(vec![after(scene, project, end, "\n\n[physics]".to_owned())]);
    };
    let own = scene.nodes[node].layers.last().copied().filter(|layer| layer.0 == 0);
    Some(own.map_or_else(|| override_of(scene, node), |own| own_shape(scene, object, own)))
}

fn last_end(sections: &[Section], is_wanted: impl Fn(&Section) -> bool) -> usize {
    sections.iter().rfind(|section| is_wanted(section)).map_or(0, Section::end)
}

/// Without `editable`, Godot's editor would drop an override inside an instance at its next save.
fn override_of(scene: &Scene, node: usize) -> Vec<Splice> {
    let sections = &scene.files[0];
    let parent = scene.path(scene.nodes[node].parent.unwrap_or(0));
    let header = format!("\n\n[node name=\"{}\" parent=\"{parent}\"]", scene.nodes[node].name);
    let is_editable = |path: &String| {
        sections.iter().any(|section| section.tag == "editable" && section.attribute("path") == Some(path))
    };
    let instances = scene.ancestry(node).filter(|&above| above > 0 && scene.nodes[above].brought.contains(&node));
    let locked: Vec<String> =
        instances.map(|instance| scene.path(instance)).filter(|path| !is_editable(path)).collect();
    let gap = if locked.is_empty() || sections.last().is_some_and(|last| last.tag == "editable") { "" } else { "\n" };
    let unlocking: String = locked.iter().rev().map(|path| format!("\n[editable path=\"{path}\"]")).collect();
    vec![
        after(scene, 0, last_end(sections, |section| section.tag == "node"), header),
        after(scene, 0, last_end(sections, |_| true), format!("{gap}{unlocking}")),
    ]
}

/// An override cannot reach inside a base's resource, so the node gets a copy of its own.
fn own_shape(scene: &Scene, shape: &Object, node: Layer) -> Vec<Splice> {
    let sections = &scene.files[0];
    let original = scene.section(shape.layers[0]);
    let class = original.attribute("type").unwrap_or_default();
    let spelt =
        |number: usize| if scene.is_old(0) { number.to_string() } else { format!("\"{class}_own{number:02}\"") };
    let is_free = |id: &String| sections.iter().all(|section| section.attribute("id") != Some(syntax::unquoted(id)));
    let id = (1..).map(spelt).find(is_free).unwrap_or_default();
    let pairs: String = original.pairs.iter().map(|pair| format!("\n{} = {}", pair.key, pair.value)).collect();
    let resources_end =
        last_end(sections, |section| ["gd_scene", "ext_resource", "sub_resource"].contains(&section.tag));
    let own = scene.section(node);
    let place = own.pair("transform").map_or(own.header.end, |pair| pair.span.end);
    vec![
        after(scene, 0, resources_end, format!("\n\n[sub_resource type=\"{class}\" id={id}]{pairs}")),
        after(scene, 0, place, format!("\nshape = {}", call(scene, 0, "SubResource", &[id]))),
    ]
}
