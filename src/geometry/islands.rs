//! The separate pieces of a model's meshes, and the wheels that can be cut from among them.

use std::{
    collections::HashMap,
    sync::{Arc, PoisonError},
};

use glam::{Quat, Vec3};

use super::scene::{Island, Node, Patch, Scene, bounds};
use crate::model::{CutOut, Model};

/// Words in the name of a node that is inside a wheel and does not turn with it.
const STANDS_STILL: [&str; 3] = ["caliper", "calliper", "brake"];
/// So many ways of wearing one model are kept.
const KEPT: usize = 4;

impl Island {
    pub fn points(&self, scene: &Scene) -> impl Iterator<Item = Vec3> {
        self.triangles.iter().flat_map(|&triangle| self.corners(scene, triangle))
    }

    fn corners(&self, scene: &Scene, (patch, triangle): (u32, u32)) -> [Vec3; 3] {
        let patch = &scene.nodes[self.node].patches[patch as usize];
        patch.triangles[triangle as usize].map(|corner| patch.positions[corner as usize])
    }

    pub fn stands_still(&self, scene: &Scene) -> bool {
        scene.nodes[self.node].is_called(&STANDS_STILL)
    }

    pub fn is_within(&self, scene: &Scene, wheel: &CutOut) -> bool {
        self.points(scene).all(|point| wheel.holds(point))
    }

    /// All of it if it lies within the wheel. If it is a whole axle, its end.
    fn share_of(&self, scene: &Scene, wheel: &CutOut) -> Vec<(u32, u32)> {
        let is_coaxial = self.points(scene).all(|point| wheel.measure(point).1 <= CutOut::SLACK * wheel.radius);
        let has_tread =
            || self.points(scene).any(|point| wheel.holds(point) && wheel.measure(point).1 > 0.9 * wheel.radius);
        if !is_coaxial || self.stands_still(scene) || !(self.is_within(scene, wheel) || has_tread()) {
            return Vec::new();
        }
        let inside = |triangle: &(u32, u32)| self.corners(scene, *triangle).into_iter().all(|point| wheel.holds(point));
        self.triangles.iter().copied().filter(inside).collect()
    }
}

/// Vertices are joined by their places, since exporters split them at every crease.
fn islands_of(node: &Node, index: usize) -> Vec<Island> {
    fn root(parents: &mut [u32], mut at: u32) -> u32 {
        while parents[at as usize] != at {
            parents[at as usize] = parents[parents[at as usize] as usize];
            at = parents[at as usize];
        }
        at
    }
    let mut places = HashMap::new();
    let mut weld = |point: &Vec3| {
        let next = places.len() as u32;
        *places.entry((*point + 0.0).to_array().map(f32::to_bits)).or_insert(next)
    };
    let welded: Vec<Vec<u32>> =
        node.patches.iter().map(|patch| patch.positions.iter().map(&mut weld).collect()).collect();
    let mut parents: Vec<u32> = (0..places.len() as u32).collect();
    for (patch, welded) in node.patches.iter().zip(&welded) {
        for triangle in &patch.triangles {
            let roots = triangle.map(|corner| root(&mut parents, welded[corner as usize]));
            roots.iter().for_each(|&other| parents[other as usize] = roots[0]);
        }
    }
    let mut numbers = HashMap::new();
    let mut all = Vec::new();
    for ((patch, welded), number) in node.patches.iter().zip(&welded).zip(0..) {
        for (triangle, at) in patch.triangles.iter().zip(0..) {
            let corners = triangle.map(|corner| patch.positions[corner as usize]);
            let own = *numbers.entry(root(&mut parents, welded[triangle[0] as usize])).or_insert_with(|| {
                all.push(Island { node: index, triangles: Vec::new(), bounds: (corners[0], corners[0]) });
                all.len() - 1
            });
            let island = &mut all[own];
            island.triangles.push((number, at));
            island.bounds = bounds(corners.into_iter().chain(<[Vec3; 2]>::from(island.bounds))).unwrap_or_default();
        }
    }
    all
}

impl Scene {
    pub fn islands(&self) -> &[Island] {
        let of_each = || self.nodes.iter().enumerate().flat_map(|(index, node)| islands_of(node, index)).collect();
        self.islands.get_or_init(of_each)
    }

    /// For each node, whether a vehicle that wears the scene in this way hides it.
    pub fn hidden_by(&self, model: &Model) -> Vec<bool> {
        self.at_or_below(model.hidden.iter().filter_map(|name| self.find(name)))
    }

    /// Without its hidden nodes' meshes, and with one more node for each cut-out. The other nodes keep their numbers.
    pub fn worn_as(self: &Arc<Self>, model: &Model) -> Arc<Self> {
        let turn = Model { turn_deg: model.turn_deg, ..Model::default() };
        let cuts = Model { hidden: model.hidden.clone(), cut_outs: model.cut_outs.clone(), ..Model::default() };
        self.derived(turn, Self::turned).derived(cuts, Self::cut)
    }

    fn derived(self: &Arc<Self>, change: Model, make: fn(&Self, &Model) -> Self) -> Arc<Self> {
        if change == Model::default() {
            return self.clone();
        }
        let mut kept = self.worn.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, scene)) = kept.iter().find(|(own, _)| *own == change) {
            return scene.clone();
        }
        let scene = Arc::new(make(self, &change));
        kept.truncate(KEPT - 1);
        kept.insert(0, (change, scene.clone()));
        scene
    }

    fn turned(&self, model: &Model) -> Self {
        let turn = Quat::from_rotation_y(model.turn_deg.to_radians());
        let node = |node: &Node| Node {
            name: node.name.clone(),
            position: turn * node.position,
            patches: node.patches.iter().map(|patch| turned_about(patch.clone(), Vec3::ZERO, turn)).collect(),
            ..*node
        };
        Self {
            nodes: self.nodes.iter().map(node).collect(),
            images: self.images.clone(),
            warnings: self.warnings.clone(),
            ..Self::default()
        }
    }

    fn cut(&self, model: &Model) -> Self {
        let hidden = self.hidden_by(model);
        // For each patch that loses triangles, the cut-out that each of them goes to.
        let mut owners = HashMap::<(usize, u32), Vec<Option<usize>>>::new();
        for (number, wheel) in model.cut_outs.iter().enumerate() {
            for island in self.islands() {
                for (patch, triangle) in island.share_of(self, wheel) {
                    let count = self.nodes[island.node].patches[patch as usize].triangles.len();
                    owners.entry((island.node, patch)).or_insert_with(|| vec![None; count])[triangle as usize] =
                        Some(number);
                }
            }
        }
        let bare = |node: &Node| Node { name: node.name.clone(), patches: Vec::new(), ..*node };
        let wheel = |wheel: &CutOut| Node { name: wheel.name.clone(), position: wheel.centre, ..Node::default() };
        let mut nodes: Vec<Node> = self.nodes.iter().map(bare).chain(model.cut_outs.iter().map(wheel)).collect();
        for (index, node) in self.nodes.iter().enumerate().filter(|(index, _)| !hidden[*index]) {
            for (patch, number) in node.patches.iter().zip(0..) {
                let Some(owners) = owners.get(&(index, number)) else {
                    nodes[index].patches.push(patch.clone());
                    continue;
                };
                let mut shares = std::collections::BTreeMap::<Option<usize>, Vec<[u32; 3]>>::new();
                owners
                    .iter()
                    .zip(&patch.triangles)
                    .for_each(|(owner, own)| shares.entry(*owner).or_default().push(*own));
                for (owner, triangles) in shares {
                    let mut part = patch.part(&triangles);
                    if let Some(wheel) = owner.map(|owner| &model.cut_outs[owner]) {
                        part = turned_about(part, wheel.centre, straightening(wheel.axis));
                    }
                    nodes[owner.map_or(index, |owner| self.nodes.len() + owner)].patches.push(part);
                }
            }
        }
        for cut_out in nodes[self.nodes.len()..].iter_mut().filter(|node| model.hidden.contains(&node.name)) {
            cut_out.patches.clear();
        }
        Self { nodes, images: self.images.clone(), warnings: self.warnings.clone(), ..Self::default() }
    }
}

fn turned_about(mut patch: Patch, centre: Vec3, turn: Quat) -> Patch {
    patch.positions.iter_mut().for_each(|point| *point = centre + turn * (*point - centre));
    patch.normals.iter_mut().for_each(|normal| *normal = turn * *normal);
    Patch { bounds: bounds(patch.positions.iter().copied()).unwrap_or_default(), ..patch }
}

/// Turns a wheel that was modelled steered or cambered on to the nearest of the model's axes.
fn straightening(axis: Vec3) -> Quat {
    let axis = axis.normalize_or(Vec3::X);
    let nearest = axis.abs().max_position();
    Quat::from_rotation_arc(axis, Vec3::AXES[nearest] * axis[nearest].signum())
}
