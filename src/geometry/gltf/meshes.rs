//! A glTF's triangles, put where their nodes or their bones hold them.

use std::collections::{BTreeMap, HashMap};

use draco_gltf::JsonRef as Json;
use glam::{Mat3, Mat4, Quat, Vec2, Vec3};

use super::{
    Placed,
    data::{Arrays, Data, MAX_POINTS, MAX_TRIANGLES},
    index, list,
    materials::{Material, Materials},
    rotation,
};
use crate::geometry::scene::Patch;

const TRIANGLES: usize = 4;
const STRIP: usize = 5;
const FAN: usize = 6;

pub(super) struct Meshes<'a> {
    data: &'a Data<'a>,
    nodes: &'a [Placed<'a>],
    /// Where each of the file's nodes is in `nodes`.
    order: HashMap<usize, usize>,
    /// Counted before they are read, since a few bytes can use a large mesh many times.
    points: usize,
    corners: usize,
}

/// A bone: its node, and what takes the mesh to where that holds it.
type Bone = (usize, Mat4);

impl<'a> Meshes<'a> {
    pub fn new(data: &'a Data<'a>, nodes: &'a [Placed<'a>]) -> Self {
        let order = nodes.iter().enumerate().map(|(at, node)| (node.index, at)).collect();
        Self { data, nodes, order, points: 0, corners: 0 }
    }

    /// A node's mesh. Each patch comes with the node that it moves with, which in a skin is a bone.
    pub fn patches(&mut self, at: usize, materials: &mut Materials) -> Result<Vec<(usize, Patch)>, String> {
        let node = &self.nodes[at];
        let Some(mesh) = index(node.json.at("mesh")) else { return Ok(Vec::new()) };
        let copies = self.copies(node)?;
        let bones = self.bones(at)?;
        let mut all = Vec::new();
        for (number, primitive) in list(self.data.json().at("meshes").at(mesh).at("primitives")).enumerate() {
            let mode = index(primitive.at("mode")).unwrap_or(TRIANGLES);
            if !(TRIANGLES..=FAN).contains(&mode) {
                continue;
            }
            self.count(primitive, copies.len())?;
            let arrays = self.data.arrays(mesh, number)?;
            let Some(patch) = patch(&arrays, mode, materials.of(primitive))? else { continue };
            match weights(&arrays, patch.positions.len()).filter(|_| !bones.is_empty()) {
                Some(weights) => all.extend(skinned(patch, &weights, &bones)?),
                None => {
                    for &place in &copies {
                        all.push((at, placed(patch.clone(), |_| place)?));
                    }
                }
            }
        }
        // A mesh that one bone holds is known by its own name.
        if all.iter().all(|(owner, _)| *owner == all[0].0) {
            all.iter_mut().for_each(|(owner, _)| *owner = at);
        }
        Ok(all)
    }

    fn count(&mut self, primitive: Json, copies: usize) -> Result<(), String> {
        let add = |sum: usize, accessor| sum.saturating_add(self.data.count(accessor).max(1).saturating_mul(copies));
        let points = add(self.points, primitive.at("attributes").at("POSITION"));
        let corners = add(self.corners, primitive.at("indices"));
        if points > MAX_POINTS || corners > 3 * MAX_TRIANGLES {
            return Err(format!("it has more than {MAX_POINTS} vertices or {MAX_TRIANGLES} triangles"));
        }
        (self.points, self.corners) = (points, corners);
        Ok(())
    }

    /// Each place where the node's mesh is drawn.
    fn copies(&self, node: &Placed) -> Result<Vec<Mat4>, String> {
        let arrays = node.json.at("extensions").at("EXT_mesh_gpu_instancing").at("attributes");
        let array = |name| self.data.array(arrays.at(name));
        let moves: Vec<_> = array("TRANSLATION")?.iter().flat_map(|all| all.elements()).map(Vec3::from).collect();
        let turns: Vec<_> = array("ROTATION")?.iter().flat_map(|all| all.elements()).map(rotation).collect();
        let scales: Vec<_> = array("SCALE")?.iter().flat_map(|all| all.elements()).map(Vec3::from).collect();
        let copy = |number: usize| {
            Mat4::from_scale_rotation_translation(
                *scales.get(number).unwrap_or(&Vec3::ONE),
                *turns.get(number).unwrap_or(&Quat::IDENTITY),
                *moves.get(number).unwrap_or(&Vec3::ZERO),
            )
        };
        let count = moves.len().max(turns.len()).max(scales.len()).clamp(1, MAX_POINTS);
        Ok((0..count).map(|number| node.place * copy(number)).collect())
    }

    fn bones(&self, at: usize) -> Result<Vec<Bone>, String> {
        let skin = self.data.item("skins", self.nodes[at].json.at("skin"));
        let binds = self.data.array(skin.at("inverseBindMatrices"))?;
        let mut binds = binds.iter().flat_map(|binds| binds.elements()).map(|bind| Mat4::from_cols_array(&bind));
        let bone = |joint| {
            let bind = binds.next().unwrap_or(Mat4::IDENTITY);
            match index(joint).and_then(|joint| self.order.get(&joint)) {
                Some(&node) => (node, self.nodes[node].place * bind),
                None => (at, Mat4::IDENTITY),
            }
        };
        Ok(list(skin.at("joints")).map(bone).collect())
    }
}

/// In the mesh's own axes. `None` if it has no triangles.
fn patch(arrays: &Arrays, mode: usize, material: Material) -> Result<Option<Patch>, String> {
    let Some(positions) = arrays.attribute("POSITION")? else { return Ok(None) };
    let positions: Vec<Vec3> = positions.elements().map(Vec3::from).collect();
    let count = positions.len();
    let indices = arrays.indices()?.map_or_else(|| (0..count as u32).collect(), |indices| indices.indices());
    if indices.iter().any(|&index| index as usize >= count) {
        return Err("a mesh has a triangle whose vertex is missing".to_owned());
    }
    let triangles: Vec<[u32; 3]> = match mode {
        STRIP => indices.windows(3).zip(0..).map(|(three, at)| [three[at % 2], three[1 - at % 2], three[2]]).collect(),
        FAN => indices.windows(2).skip(1).map(|two| [indices[0], two[0], two[1]]).collect(),
        _ => indices.as_chunks().0.to_vec(),
    };
    let vectors = |name| arrays.optional(name, count).into_iter().flatten().map(Vec3::from).collect();
    let texture_points = arrays.optional(&format!("TEXCOORD_{}", material.set), count).unwrap_or(vec![[0.0; 2]; count]);
    Ok((!triangles.is_empty()).then(|| Patch {
        normals: vectors("NORMAL"),
        colours: vectors("COLOR_0"),
        texture_points: texture_points
            .into_iter()
            .map(|at| material.transform.transform_point2(Vec2::from(at)))
            .collect(),
        material: material.name,
        colour: material.colour,
        image: material.image,
        transparent: material.is_glass,
        positions,
        triangles,
        ..Patch::default()
    }))
}

/// `place` gives each vertex's transform.
fn moved(mut patch: Patch, place: impl Fn(usize) -> Mat4) -> Result<Patch, String> {
    for (vertex, position) in patch.positions.iter_mut().enumerate() {
        *position = place(vertex).transform_point3(*position);
    }
    for (vertex, normal) in patch.normals.iter_mut().enumerate() {
        *normal = (Mat3::from_mat4(place(vertex)).inverse().transpose() * *normal).normalize_or(Vec3::Y);
    }
    if place(0).determinant() < 0.0 {
        patch.triangles.iter_mut().for_each(|triangle| triangle.swap(0, 1));
    }
    match patch.positions.iter().all(|point| point.is_finite()) {
        true => Ok(patch),
        false => Err("a mesh has a vertex that is not a number".to_owned()),
    }
}

/// The format says that a mesh without normals is shaded flat.
fn shaded(mut patch: Patch) -> Patch {
    if patch.normals.is_empty() {
        patch.facet();
    }
    patch
}

fn placed(patch: Patch, place: impl Fn(usize) -> Mat4) -> Result<Patch, String> {
    moved(patch, place).map(shaded)
}

/// For each vertex, four bones and how much each holds it.
fn weights(arrays: &Arrays, count: usize) -> Option<Vec<[(usize, f32); 4]>> {
    let joints = arrays.optional::<4>("JOINTS_0", count)?;
    let weights = arrays.optional::<4>("WEIGHTS_0", count)?;
    let pairs = |(joints, weights): ([f32; 4], [f32; 4])| std::array::from_fn(|at| (joints[at] as usize, weights[at]));
    Some(joints.into_iter().zip(weights).map(pairs).collect())
}

/// In its rest pose, and shared out among the bones that hold it most.
fn skinned(patch: Patch, weights: &[[(usize, f32); 4]], bones: &[Bone]) -> Result<Vec<(usize, Patch)>, String> {
    let bone = |number: usize| bones.get(number).unwrap_or(&bones[0]);
    let patch = moved(patch, |vertex| {
        let total: f32 = weights[vertex].iter().map(|held| held.1).sum();
        let shares = weights[vertex].iter().map(|&(number, weight)| bone(number).1 * (weight / total));
        if total > 0.0 { shares.sum() } else { bones[0].1 }
    })?;
    let mut shares = BTreeMap::<usize, Vec<[u32; 3]>>::new();
    for &triangle in &patch.triangles {
        let most = weights[triangle[0] as usize].iter().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |held| held.0);
        shares.entry(bone(most).0).or_default().push(triangle);
    }
    Ok(shares.into_iter().map(|(node, triangles)| (node, shaded(patch.part(&triangles)))).collect())
}
