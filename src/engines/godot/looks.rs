//! A body's parts: its shapes, its primitive meshes, and a glTF that it instances.

use glam::{Affine3A, EulerRot, Mat3, Quat, Vec3, vec3};

use super::{
    companions,
    mass::{Form, Solid},
    rig::Rig,
    scene::Scene,
    syntax,
};
use crate::{
    document::{fit::hull_of, game::Finder, storage},
    model::{Axis, Finish, Model, Part, Shape},
};

const MAX_MESHES: usize = 60;

pub(super) fn part(name: &str, position: Vec3, rotation: Quat, shape: Shape) -> Part {
    let (y, x, z) = rotation.to_euler(EulerRot::YXZ);
    Part { name: name.to_owned(), position, rotation_deg: vec3(x, y, z).map(f32::to_degrees), shape, ..Part::default() }
}

fn shape_of(solid: &Solid) -> Shape {
    let size = solid.size * solid.scale;
    match &solid.form {
        Form::Box => Shape::Box { size },
        Form::Sphere => Shape::Sphere { radius: size.x / 2.0 },
        Form::Cylinder => Shape::Cylinder { radius: size.x / 2.0, length: size.y, sides: 0 },
        Form::Capsule => {
            let radius = size.x / 2.0;
            let ways = (0..27).map(|code| {
                (vec3((code % 3) as f32, (code / 3 % 3) as f32, (code / 9) as f32) - 1.0).normalize_or_zero()
            });
            let cap =
                |way: Vec3| [1.0, -1.0].map(|end| way * radius + Vec3::Y * end * (size.y / 2.0 - radius).max(0.0));
            Shape::Convex { scale: Vec3::ONE, points: ways.flat_map(cap).collect() }
        }
        Form::Hull(points) | Form::Triangles(points) => {
            match if points.len() > 256 { hull_of(points) } else { points.clone() } {
                points if points.len() > 3 && size.min_element() > 0.005 => {
                    Shape::Convex { scale: solid.scale, points }
                }
                _ => Shape::Box { size },
            }
        }
    }
}

impl Scene<'_> {
    /// The nodes that are drawn with the body, and where. What is in a wheel turns with that.
    fn drawn(&self, rig: &Rig, turn: Mat3) -> Vec<(usize, Affine3A)> {
        let mut all = vec![(rig.body, Affine3A::from_mat3(turn))];
        let mut next = 0;
        while let Some(&(parent, outer)) = all.get(next) {
            next += 1;
            let is_shown = |&&child: &&usize| {
                let node = &self.nodes[child];
                node.class != "VehicleWheel"
                    && self.pair(&node.layers, "visible").is_none_or(|(_, pair)| pair.value != "false")
            };
            let children = self.nodes[parent].children.iter().filter(is_shown);
            all.extend(children.filter_map(|&child| Some((child, outer * self.transform(child).ok()?))));
        }
        all
    }

    fn primitive(&self, node: usize, place: Affine3A) -> Option<Part> {
        let (class, layer) = self.resource(node, "mesh").filter(|_| self.nodes[node].class == "MeshInstance")?;
        let section = self.section(layer?);
        let unit = if self.is_old(0) { 2.0 } else { 1.0 };
        let number = |key, usual: f32| section.pair(key).and_then(|pair| syntax::number(pair.value)).unwrap_or(usual);
        let numbers = section.pair("size").and_then(|pair| syntax::numbers(pair.value)).filter(|all| all.len() == 3);
        let (scale, rotation, position) = place.to_scale_rotation_translation();
        let size = scale.abs() * numbers.map_or(Vec3::splat(unit), |all| Vec3::from_slice(&all));
        let round = |radius: f32, height: f32| scale.abs() * vec3(2.0 * radius, height, 2.0 * radius);
        let shape = match class {
            "BoxMesh" | "CubeMesh" => Shape::Box { size },
            "PrismMesh" => Shape::Frustum { size, top_width: 0.0, top_length: 1.0, top_shift: 0.0 },
            "SphereMesh" => Shape::Ellipsoid { size: round(number("radius", unit / 2.0), number("height", unit)) },
            "CapsuleMesh" => Shape::Ellipsoid { size: round(number("radius", unit / 2.0), number("height", 2.0)) },
            "CylinderMesh" => {
                let size = round(
                    number("top_radius", unit / 2.0).midpoint(number("bottom_radius", unit / 2.0)),
                    number("height", 2.0),
                );
                Shape::Cylinder { radius: size.x / 2.0, length: size.y, sides: 0 }
            }
            _ => return None,
        };
        rotation
            .is_finite()
            .then(|| Part { collides: false, ..part(self.nodes[node].name, position, rotation.normalize(), shape) })
    }

    /// `turn` takes the scene's axes to ours. Shapes are drawn only where there is no mesh to draw.
    pub fn parts(&self, rig: &Rig, turn: Mat3) -> Vec<Part> {
        let meshes = self.drawn(rig, turn).into_iter().filter_map(|(node, place)| self.primitive(node, place));
        let meshes: Vec<Part> = meshes.take(MAX_MESHES).collect();
        let solids = self.solids(rig);
        let largest = |sizes: &mut dyn Iterator<Item = Vec3>| sizes.map(Vec3::length).fold(0.0, f32::max);
        let is_covered = largest(&mut meshes.iter().map(|mesh| mesh.shape.size()))
            > 0.6 * largest(&mut solids.iter().map(|solid| solid.size * solid.scale));
        let solid = |solid: &Solid| Part {
            finish: if is_covered { Finish::Hidden } else { Finish::Paint },
            ..part(
                self.nodes[solid.node].name,
                turn * solid.position,
                Quat::from_mat3(&turn) * solid.rotation,
                shape_of(solid),
            )
        };
        solids.iter().map(solid).chain(meshes).collect()
    }

    /// The first glTF under the body that is there, and stands square to it.
    pub fn model(&self, rig: &Rig, turn: Mat3) -> Option<Model> {
        self.drawn(rig, turn).into_iter().find_map(|(node, place)| {
            let (path, text) =
                self.nodes[node].unread.filter(|(path, _)| path.ends_with(".glb") || path.ends_with(".gltf"))?;
            let user = storage::real(&self.texts[text].file);
            let home = self.project().map_or(user.clone(), |project| self.texts[project].file.clone());
            let file = companions::follow(path, &user, &Finder::at([home.with_file_name("")]))?;
            let along = |ours: Vec3| {
                Axis::ALL.into_iter().find(|axis| (place.matrix3 * axis.vector()).normalize_or_zero().dot(ours) > 0.99)
            };
            Some(Model {
                file: file.display().to_string(),
                scale: place.x_axis.length(),
                forward: along(Vec3::Z)?,
                up: along(Vec3::Y)?,
                offset: place.translation.into(),
                ..Model::default()
            })
        })
    }
}
