//! The user's own level, as ground to drive on.

use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};
use rapier3d::prelude::{Pose, Ray, SharedShape, TriMeshFlags};

use super::ground::{Area, Ground, Place};
use crate::{
    geometry::scene::{self, Scene},
    model::{Surface, schema::intern},
};

/// A node whose name, or whose parent's, holds one of these words is made of that. The rest is asphalt.
const SURFACES: [(&str, Surface); 7] = [
    ("gravel", Surface::Gravel),
    ("dirt", Surface::Gravel),
    ("grass", Surface::Grass),
    ("sand", Surface::Sand),
    ("mud", Surface::Mud),
    ("ice", Surface::Ice),
    ("snow", Surface::Ice),
];

fn says(scene: &Scene, node: usize, word: &str) -> bool {
    scene.ancestry(node).any(|node| {
        scene.nodes[node].name.split(|c: char| !c.is_alphabetic()).any(|part| part.eq_ignore_ascii_case(word))
    })
}

/// Whether a node gives the water's surface, and so is not drawn as it is.
pub(crate) fn is_water(scene: &Scene, node: usize) -> bool {
    says(scene, node, "water")
}

/// It is taken to be in metres, with +Y up.
pub(crate) fn build(scene: Arc<Scene>) -> Result<Ground, &'static str> {
    let mut ground = Ground::default();
    for (index, node) in scene.nodes.iter().enumerate() {
        let says = |word: &str| says(&scene, index, word);
        if says("spawn") || says("start") {
            ground.places.extend(node.patches.is_empty().then(|| Place {
                name: intern(&node.name),
                position: node.position,
                heading: 0.0,
            }));
        }
        if is_water(&scene, index)
            && let Some((low, high)) = scene::bounds(scene.points(|other| other == index))
        {
            ground.water = Some((Area::Rectangle { low: low.xz(), high: high.xz() }, high.y));
            continue;
        }
        let surface = SURFACES.iter().find(|known| says(known.0)).map_or(Surface::Asphalt, |known| known.1);
        // Not FIX_INTERNAL_EDGES, which would make a face that is wound the wrong way no ground at all.
        let flags = TriMeshFlags::MERGE_DUPLICATE_VERTICES | TriMeshFlags::DELETE_DEGENERATE_TRIANGLES;
        let meshes = node.patches.iter().filter(|_| !says("nocollide"));
        for shape in meshes.filter_map(|patch| {
            SharedShape::trimesh_with_flags(patch.positions.clone(), patch.triangles.clone(), flags).ok()
        }) {
            ground.solid(shape, Pose::IDENTITY, surface, None);
        }
    }
    let (low, high) = scene::bounds(scene.points(|_| true))
        .filter(|_| !ground.solids.is_empty())
        .ok_or("it has no triangles to drive on")?;
    if ground.places.is_empty() {
        // The first level spot on a spiral out from the middle.
        let spots = (0..400).map(|step| glam::Vec2::from_angle(2.4 * step as f32) * (step as f32 / 1600.0).sqrt());
        let position =
            spots.map(|spot| low.midpoint(high) + (high - low) * Vec3::new(spot.x, 0.51, spot.y)).find_map(|from| {
                let ray = Ray::new(from + Vec3::Y, Vec3::NEG_Y);
                let hits = ground
                    .solids
                    .iter()
                    .filter_map(|solid| solid.shape.cast_local_ray_and_get_normal(&ray, f32::MAX, false));
                let first = hits.min_by(|a, b| a.time_of_impact.total_cmp(&b.time_of_impact))?;
                (first.normal.y.abs() > 0.95).then(|| ray.point_at(first.time_of_impact))
            });
        ground.places.push(Place {
            name: "Start",
            position: position.ok_or("it has no level ground to start on: add an empty node named spawn")?,
            heading: 0.0,
        });
    }
    Ok(Ground { level: Some(scene), ..ground })
}
