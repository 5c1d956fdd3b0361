//! Reads glTF, as text or binary: its nodes, their meshes in the rest pose, and base colours.

mod data;
mod materials;
mod meshes;

use std::{collections::HashSet, path::Path};

use draco_gltf::JsonRef as Json;
use glam::{Mat4, Quat, Vec3};

use self::{data::Data, materials::Materials, meshes::Meshes};
use super::scene::{Node, Scene, has_word};

/// Words that engines and exporters put in the name of a shape that is only collided with.
const COLLIDER: [&str; 8] = ["collision", "collider", "colonly", "convcolonly", "ucx", "ubx", "ucp", "usp"];

/// `folder` is where the files that it names are.
pub(super) fn read(bytes: &[u8], folder: &Path) -> Result<Scene, String> {
    let bytes = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes);
    // The decoders trust some of the offsets and counts that they are given.
    std::panic::catch_unwind(|| scene(&Data::read(bytes, folder)?))
        .unwrap_or_else(|_| Err("its data is damaged".to_owned()))
}

/// A node of the file, in the order of the scene's nodes.
struct Placed<'a> {
    index: usize,
    json: Json<'a>,
    parent: Option<usize>,
    place: Mat4,
}

fn scene(data: &Data) -> Result<Scene, String> {
    let placed = walk(data.json())?;
    let mut scene = Scene { companions: data.companions(), ..Scene::default() };
    let mut names = HashSet::new();
    for node in &placed {
        let mesh = data.item("meshes", node.json.at("mesh"));
        let name = [node.json, mesh].iter().find_map(|own| own.at("name").as_str().filter(|name| !name.is_empty()));
        let name = name.map_or_else(|| format!("node {}", node.index), str::to_owned);
        // Wheels are often all called the same, and each must be told apart.
        let name = if names.contains(&name) { format!("{name} {}", node.index) } else { name };
        names.insert(name.clone());
        let inherited = node.parent.is_some_and(|parent| scene.nodes[parent].is_collider);
        scene.nodes.push(Node {
            is_collider: inherited || is_collider(&name, node.json.at("extras")),
            name,
            parent: node.parent,
            position: node.place.w_axis.truncate(),
            heading: node.place.z_axis.x.atan2(node.place.z_axis.z),
            patches: Vec::new(),
        });
    }
    let mut materials = Materials::new(data);
    let mut meshes = Meshes::new(data, &placed);
    for index in 0..placed.len() {
        for (owner, patch) in meshes.patches(index, &mut materials)? {
            scene.nodes[owner].patches.push(patch);
        }
    }
    // A file of nothing but collision shapes is its own picture.
    if scene.nodes.iter().all(|node| node.is_collider || node.patches.is_empty()) {
        scene.nodes.iter_mut().for_each(|node| node.is_collider = false);
    }
    (scene.images, scene.warnings) = materials.finish();
    Ok(scene)
}

/// Parents come before their children.
fn walk(json: Json) -> Result<Vec<Placed>, String> {
    let chosen = json.at("scenes").at(index(json.at("scene")).unwrap_or(0));
    if chosen.is_null() {
        return Err("it has no scene".to_owned());
    }
    let mut seen = vec![false; list(json.at("nodes")).count()];
    let mut open: Vec<_> = list(chosen.at("nodes")).map(|node| (node, None)).collect();
    open.reverse();
    let mut all: Vec<Placed> = Vec::new();
    while let Some((reference, parent)) = open.pop() {
        let index = index(reference).filter(|&index| index < seen.len()).ok_or("it names a node that it lacks")?;
        if std::mem::replace(&mut seen[index], true) {
            return Err(format!("its node {index} is reached twice"));
        }
        let node = json.at("nodes").at(index);
        let place = parent.map_or(Mat4::IDENTITY, |parent: usize| all[parent].place) * transform(node);
        if !place.is_finite() {
            return Err(format!("the position of its node {index} is not a number"));
        }
        let children: Vec<_> = list(node.at("children")).map(|child| (child, Some(all.len()))).collect();
        open.extend(children.into_iter().rev());
        all.push(Placed { index, json: node, parent, place });
    }
    Ok(all)
}

fn transform(node: Json) -> Mat4 {
    numbers(node.at("matrix")).map_or_else(
        || {
            Mat4::from_scale_rotation_translation(
                numbers(node.at("scale")).map_or(Vec3::ONE, Vec3::from),
                numbers(node.at("rotation")).map_or(Quat::IDENTITY, rotation),
                numbers(node.at("translation")).map_or(Vec3::ZERO, Vec3::from),
            )
        },
        |matrix| Mat4::from_cols_array(&matrix),
    )
}

fn rotation(numbers: [f32; 4]) -> Quat {
    Quat::from_vec4(glam::Vec4::from(numbers).normalize_or(glam::Vec4::W))
}

fn is_collider(name: &str, extras: Json) -> bool {
    let mut notes =
        extras.as_object().into_iter().flat_map(|extras| extras.iter()).filter_map(|(_, note)| note.as_str());
    has_word(name, &COLLIDER) || notes.any(|note| has_word(note, &["collision", "physics"]))
}

fn index(json: Json) -> Option<usize> {
    json.as_u64().and_then(|index| usize::try_from(index).ok())
}

fn list(json: Json) -> impl Iterator<Item = Json> {
    json.as_array().into_iter().flat_map(|items| items.iter())
}

fn numbers<const N: usize>(json: Json) -> Option<[f32; N]> {
    let all: Option<Vec<f32>> = list(json).map(|number| number.as_f64().map(|number| number as f32)).collect();
    all?.try_into().ok()
}
