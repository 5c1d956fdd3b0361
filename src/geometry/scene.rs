//! The user's own models and levels, whatever file they came from.

use std::path::PathBuf;

use glam::{Vec2, Vec3};

/// Far above any game's model, and low enough to refuse a wrong file quickly.
pub(super) const MAX_BYTES: u64 = 1 << 30;

/// Each node's transform is already applied. A glTF is in its own axes and units. A game's mesh is turned into the
/// body's axes and metres.
#[derive(Debug, Default)]
pub(crate) struct Scene {
    /// Parents come before their children.
    pub nodes: Vec<Node>,
    pub images: Vec<Image>,
    /// The other files that it was read from.
    pub companions: Vec<PathBuf>,
    /// What could not be read, and was done without.
    pub warnings: Vec<String>,
}

/// A mesh, a bone, or a group of others.
#[derive(Debug, Default)]
pub(crate) struct Node {
    pub name: String,
    pub parent: Option<usize>,
    pub position: Vec3,
    pub patches: Vec<Patch>,
}

/// Triangles of one material. Every index is in range, and there is a normal and a texture point for each position.
#[derive(Debug, Default)]
pub(crate) struct Patch {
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

    /// Gives each triangle corners of its own, with its own normal.
    pub fn facet(&mut self) {
        fn at_corners<T: Copy>(values: &[T], triangles: &[[u32; 3]]) -> Vec<T> {
            triangles.iter().flatten().filter_map(|&corner| values.get(corner as usize).copied()).collect()
        }
        self.positions = at_corners(&self.positions, &self.triangles);
        self.texture_points = at_corners(&self.texture_points, &self.triangles);
        self.colours = at_corners(&self.colours, &self.triangles);
        self.triangles =
            (0..self.triangles.len() as u32).map(|triangle| [0, 1, 2].map(|corner| 3 * triangle + corner)).collect();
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
