//! The user's own models and levels, whatever file they came from.

use std::{
    collections::HashMap,
    path::PathBuf,
    sync::{Arc, Mutex, OnceLock},
};

use glam::{Vec2, Vec3};

use crate::model::Model;

/// Far above any game's model, and low enough to refuse a wrong file quickly.
pub(super) const MAX_BYTES: u64 = 1 << 30;

/// Each node's transform is already applied. A glTF is in its own axes and units. A game's mesh is turned into the
/// body's axes and metres.
#[derive(Debug, Default)]
pub(crate) struct Scene {
    /// Parents come before their children.
    pub nodes: Vec<Node>,
    pub images: Vec<Arc<Image>>,
    /// The other files that it was read from.
    pub companions: Vec<PathBuf>,
    /// What could not be read, and was done without.
    pub warnings: Vec<String>,
    pub(super) islands: OnceLock<Vec<Island>>,
    /// The last few ways in which it was worn.
    pub(super) worn: Mutex<Vec<(Model, Arc<Scene>)>>,
}

/// Triangles of one node that touch each other.
#[derive(Debug)]
pub(crate) struct Island {
    pub node: usize,
    /// Each is a patch of the node, and a triangle of that.
    pub(super) triangles: Vec<(u32, u32)>,
    pub bounds: (Vec3, Vec3),
}

/// A mesh, a bone, or a group of others.
#[derive(Debug, Default)]
pub(crate) struct Node {
    pub name: String,
    pub parent: Option<usize>,
    pub position: Vec3,
    /// Where its +Z points, in radians about +Y.
    pub heading: f32,
    /// Whether it is a shape that a game collides with and does not draw.
    pub is_collider: bool,
    pub patches: Vec<Patch>,
}

/// Triangles of one material. Every index is in range, and there is a normal and a texture point for each position.
#[derive(Debug, Default, Clone)]
pub(crate) struct Patch {
    pub material: String,
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub texture_points: Vec<Vec2>,
    /// Linear, for each position. Empty if it has none.
    pub colours: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    /// The corners of the box around it, which loading fills in.
    pub bounds: (Vec3, Vec3),
    /// Linear. It multiplies the image.
    pub colour: Vec3,
    pub image: Option<usize>,
    /// Whether it is glass, which the cockpit camera sees through.
    pub transparent: bool,
}

#[derive(Debug)]
pub(crate) struct Image {
    pub size: [u32; 2],
    /// sRGB with alpha, row after row.
    pub pixels: Vec<[u8; 4]>,
}

impl Node {
    /// Whether its name holds one of these, which are in lower case.
    pub fn is_called(&self, parts: &[&str]) -> bool {
        let name = self.name.to_lowercase();
        parts.iter().any(|part| name.contains(part))
    }

    pub fn has_word(&self, words: &[&str]) -> bool {
        has_word(&self.name, words)
    }

    /// Of its own meshes.
    pub fn bounds(&self) -> Option<(Vec3, Vec3)> {
        around(self.patches.iter().map(|patch| Some(patch.bounds)))
    }
}

impl Patch {
    /// Gives it normals that smooth over its triangles.
    pub fn smooth(&mut self) {
        self.normals = vec![Vec3::ZERO; self.positions.len()];
        for triangle in &self.triangles {
            let [a, b, c] = triangle.map(|index| self.positions[index as usize]);
            triangle.iter().for_each(|&index| self.normals[index as usize] += (b - a).cross(c - a));
        }
        self.normals.iter_mut().for_each(|normal| *normal = normal.normalize_or(Vec3::Y));
    }

    /// Some of its triangles, with only the vertices that they use.
    pub fn part(&self, triangles: &[[u32; 3]]) -> Self {
        let mut used = Vec::new();
        let mut numbers = HashMap::new();
        let mut renumber = |corner: u32| {
            *numbers.entry(corner).or_insert_with(|| {
                used.push(corner);
                used.len() as u32 - 1
            })
        };
        let triangles = triangles.iter().map(|triangle| triangle.map(&mut renumber)).collect();
        Self { triangles, ..self.with_vertices(&used) }
    }

    /// It has no triangles yet.
    fn with_vertices(&self, used: &[u32]) -> Self {
        fn pick<T: Copy>(values: &[T], used: &[u32]) -> Vec<T> {
            used.iter().filter_map(|&corner| values.get(corner as usize).copied()).collect()
        }
        let positions = pick(&self.positions, used);
        Self {
            material: self.material.clone(),
            bounds: bounds(positions.iter().copied()).unwrap_or_default(),
            positions,
            normals: pick(&self.normals, used),
            texture_points: pick(&self.texture_points, used),
            colours: pick(&self.colours, used),
            triangles: Vec::new(),
            ..*self
        }
    }

    /// Gives each triangle corners of its own, with its own normal.
    pub fn facet(&mut self) {
        let corners = |triangle: u32| [0, 1, 2].map(|corner| 3 * triangle + corner);
        let triangles = (0..self.triangles.len() as u32).map(corners).collect();
        *self = Self { triangles, ..self.with_vertices(self.triangles.as_flattened()) };
        self.smooth();
    }
}

impl Scene {
    pub fn find(&self, name: &str) -> Option<usize> {
        let exact = self.nodes.iter().position(|node| node.name == name);
        exact
            .or_else(|| self.nodes.iter().position(|node| node.name.eq_ignore_ascii_case(name)))
            .filter(|_| !name.is_empty())
    }

    /// The node, its parent, and so on up.
    pub fn ancestry(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| self.nodes[node].parent)
    }

    /// For each node, whether it is one of `heads` or lies below one.
    pub fn at_or_below(&self, heads: impl IntoIterator<Item = usize>) -> Vec<bool> {
        let mut all = vec![false; self.nodes.len()];
        heads.into_iter().for_each(|head| all[head] = true);
        for (index, node) in self.nodes.iter().enumerate() {
            all[index] |= node.parent.is_some_and(|parent| all[parent]);
        }
        all
    }

    /// Grows each node's box to hold those of all below it.
    pub fn with_all_below(&self, mut boxes: Vec<Option<(Vec3, Vec3)>>) -> Vec<Option<(Vec3, Vec3)>> {
        for (child, parent) in (0..boxes.len()).rev().filter_map(|node| Some((node, self.nodes[node].parent?))) {
            boxes[parent] = around([boxes[parent], boxes[child]]);
        }
        boxes
    }

    /// The node that a ray meets first, and where.
    #[cfg(feature = "editor")]
    pub fn hit(&self, from: Vec3, way: Vec3) -> Option<(usize, Vec3)> {
        use rapier3d::parry::{
            query::{Ray, RayCast},
            shape::Triangle,
        };
        let ray = Ray::new(from, way);
        let patches = self
            .nodes
            .iter()
            .enumerate()
            .flat_map(|(index, node)| node.patches.iter().map(move |patch| (index, patch)));
        let hits = patches.flat_map(|(index, patch)| {
            patch.triangles.iter().filter_map(move |triangle| {
                let [a, b, c] = triangle.map(|corner| patch.positions[corner as usize]);
                Some((index, Triangle::new(a, b, c).cast_local_ray(&ray, f32::MAX, false)?))
            })
        });
        hits.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(node, distance)| (node, ray.point_at(distance)))
    }

    /// Every point of the nodes that are `wanted`.
    pub fn points(&self, wanted: impl Fn(usize) -> bool) -> impl Iterator<Item = Vec3> {
        let nodes = self.nodes.iter().enumerate().filter(move |(index, _)| wanted(*index));
        nodes.flat_map(|(_, node)| &node.patches).flat_map(|patch| patch.positions.iter().copied())
    }
}

/// The corners of the box around some points.
pub(crate) fn bounds(points: impl Iterator<Item = Vec3>) -> Option<(Vec3, Vec3)> {
    points.map(|point| (point, point)).reduce(|(low, high), (point, _)| (low.min(point), high.max(point)))
}

/// The box around some boxes.
pub(crate) fn around(boxes: impl IntoIterator<Item = Option<(Vec3, Vec3)>>) -> Option<(Vec3, Vec3)> {
    bounds(boxes.into_iter().flatten().flat_map(<[Vec3; 2]>::from))
}

/// Whether one of `words` stands by itself in a name.
pub(crate) fn has_word(name: &str, words: &[&str]) -> bool {
    name.split(|c: char| !c.is_alphabetic()).any(|own| words.iter().any(|word| own.eq_ignore_ascii_case(word)))
}
