//! The user's own level, as ground to drive on.

use std::{collections::BTreeMap, sync::Arc};

use glam::{Vec2, Vec3, Vec3Swizzles};
use rapier3d::prelude::{Pose, Ray, SharedShape, TriMeshFlags};
use serde::{Deserialize, Serialize};

use super::ground::{Area, Ground, Lap, Level, Place};
use crate::{
    geometry::{
        Route,
        scene::{self, Scene, has_word},
    },
    model::{Surface, schema::intern},
};

/// What is named with one of these words is made of that. The rest is asphalt.
const SURFACES: [(&[&str], Surface); 5] = [
    (&["gravel", "dirt"], Surface::Gravel),
    (&["grass"], Surface::Grass),
    (&["sand"], Surface::Sand),
    (&["mud"], Surface::Mud),
    (&["ice", "snow"], Surface::Ice),
];
/// Metres between the points of a lap.
pub(crate) const LAP_SPACING: f32 = 2.0;

/// What the user has said about a level. Positions are in its own units, so they hold at any scale.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Notes {
    pub version: u32,
    /// Metres in one of its units.
    pub scale: f32,
    /// By the names of its materials.
    pub surfaces: BTreeMap<String, Surface>,
    pub start: Option<Spot>,
    pub places: Vec<Spot>,
    /// A closed line on the ground.
    pub lap: Vec<Vec3>,
}

impl Default for Notes {
    fn default() -> Self {
        Self { version: 1, scale: 1.0, surfaces: BTreeMap::new(), start: None, places: Vec::new(), lap: Vec::new() }
    }
}

impl Notes {
    /// In m.
    pub fn lap_length(&self) -> f32 {
        self.lap.iter().zip(self.lap.iter().cycle().skip(1)).map(|(from, to)| from.distance(*to) * self.scale).sum()
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Spot {
    pub name: String,
    pub position: Vec3,
    /// About +Y, from +Z.
    pub heading_deg: f32,
}

/// A level's triangles at one scale, ready to be collided with. They are the slow part to make.
pub(crate) struct Shapes {
    pub scene: Arc<Scene>,
    pub scale: f32,
    /// Each with its node and its patch.
    all: Vec<(SharedShape, usize, usize)>,
}

fn says(scene: &Scene, node: usize, words: &[&str]) -> bool {
    scene.ancestry(node).any(|node| scene.nodes[node].has_word(words))
}

/// `GrassMaterial` as `Grass Material`.
fn spaced(name: &str) -> String {
    let pairs = name.chars().zip(name.chars().skip(1).chain([' ']));
    pairs
        .flat_map(|(letter, next)| [Some(letter), (letter.is_lowercase() && next.is_uppercase()).then_some(' ')])
        .flatten()
        .collect()
}

/// The water's surface is drawn as water, and a collision shape not at all.
pub(crate) fn is_drawn(scene: &Scene, node: usize) -> bool {
    !scene.nodes[node].is_collider && !says(scene, node, &["water"])
}

impl Shapes {
    pub fn of(scene: Arc<Scene>, scale: f32) -> Self {
        // Not FIX_INTERNAL_EDGES, which would make a face that is wound the wrong way no ground at all.
        let flags = TriMeshFlags::MERGE_DUPLICATE_VERTICES | TriMeshFlags::DELETE_DEGENERATE_TRIANGLES;
        let mut all = Vec::new();
        for (index, node) in
            scene.nodes.iter().enumerate().filter(|(node, _)| !says(&scene, *node, &["water", "nocollide"]))
        {
            for (number, patch) in node.patches.iter().enumerate() {
                let points = patch.positions.iter().map(|point| *point * scale).collect();
                let shape = SharedShape::trimesh_with_flags(points, patch.triangles.clone(), flags);
                all.extend(shape.ok().map(|shape| (shape, index, number)));
            }
        }
        Self { scene, scale, all }
    }

    /// Each material that is driven on, and what the first piece of it is made of.
    pub fn materials(&self, notes: &Notes) -> BTreeMap<String, Surface> {
        let each = self.all.iter().rev().map(|&(_, node, patch)| {
            (self.scene.nodes[node].patches[patch].material.clone(), self.surface(node, patch, notes))
        });
        each.collect()
    }

    fn surface(&self, node: usize, patch: usize, notes: &Notes) -> Surface {
        let material = &self.scene.nodes[node].patches[patch].material;
        let named = SURFACES.iter().find(|known| says(&self.scene, node, known.0));
        let named = named.or_else(|| SURFACES.iter().find(|known| has_word(&spaced(material), known.0)));
        notes.surfaces.get(material).copied().or(named.map(|known| known.1)).unwrap_or_default()
    }

    /// +Y is up.
    pub fn ground(&self, notes: &Notes) -> Result<Ground, &'static str> {
        let Self { scene, scale, .. } = self;
        let mut ground = Ground::default();
        for &(ref shape, node, patch) in &self.all {
            ground.solid(shape.clone(), Pose::IDENTITY, self.surface(node, patch, notes), None);
        }
        let place = |spot: &Spot| Place {
            name: intern(&spot.name),
            position: spot.position * scale,
            heading: spot.heading_deg.to_radians(),
        };
        ground.places.extend(notes.start.as_ref().map(|start| Place { name: "Start", ..place(start) }));
        for (index, node) in scene.nodes.iter().enumerate() {
            match node.bounds() {
                None if says(scene, index, &["spawn", "start"]) => {
                    ground.places.push(Place {
                        name: intern(&node.name),
                        position: node.position * scale,
                        heading: node.heading,
                    });
                }
                Some((low, high)) if says(scene, index, &["water"]) => {
                    ground.water =
                        Some((Area::Rectangle { low: low.xz() * scale, high: high.xz() * scale }, high.y * scale));
                }
                _ => {}
            }
        }
        let bounds =
            scene::around(self.all.iter().map(|&(_, node, patch)| Some(scene.nodes[node].patches[patch].bounds)));
        let (low, high) = bounds.ok_or("it has no triangles to drive on")?;
        if ground.places.is_empty() {
            let position = level_spot(&ground, low * scale, high * scale)
                .ok_or("it has no level ground to start on: add an empty node named spawn")?;
            ground.places.push(Place { name: "Start", position, heading: 0.0 });
        }
        ground.places.extend(notes.places.iter().map(place));
        let lap = (notes.lap.len() > 2).then(|| {
            let points = notes.lap.iter().map(|point| *point * scale);
            let footing =
                |point: Vec3| (point.y, under(&ground, point + Vec3::Y).map_or(Surface::Asphalt, |hit| hit.2));
            let line: Vec<Vec2> = points.clone().map(Vec3Swizzles::xz).collect();
            Lap { route: Route::through(&line, true, LAP_SPACING), footing: points.map(footing).collect() }
        });
        Ok(Ground { level: Some(Level { scene: scene.clone(), scale: *scale, lap }), ..ground })
    }
}

/// The first ground below a point: where it is, the cosine of its slope, and what it is made of.
fn under(ground: &Ground, from: Vec3) -> Option<(Vec3, f32, Surface)> {
    let ray = Ray::new(from, Vec3::NEG_Y);
    let hits = ground.solids.iter().filter_map(|solid| {
        let hit = solid.shape.cast_local_ray_and_get_normal(&ray, f32::MAX, false)?;
        Some((ray.point_at(hit.time_of_impact), hit.normal.y.abs(), solid.surface))
    });
    hits.max_by(|a, b| a.0.y.total_cmp(&b.0.y))
}

/// On a spiral out from the middle, the first of the spots that are flattest for a car's length around.
fn level_spot(ground: &Ground, low: Vec3, high: Vec3) -> Option<Vec3> {
    let spiral = (0..400).map(|step| Vec2::from_angle(2.4 * step as f32) * (step as f32 / 1600.0).sqrt());
    let above = spiral.map(|spot| (low.midpoint(high) + (high - low) * spot.extend(0.0).xzy()).with_y(high.y + 1.0));
    let spots: Vec<_> = above.filter_map(|from| under(ground, from)).filter(|hit| hit.1 > 0.9).collect();
    let mut heights: Vec<f32> = spots.iter().map(|spot| spot.0.y).collect();
    heights.sort_by(f32::total_cmp);
    let usual_height = *heights.get(heights.len() / 2)?;
    let fault = |&(point, _, surface): &(Vec3, f32, Surface)| {
        let around = [[2.0, 3.0], [-2.0, 3.0], [2.0, -3.0], [-2.0, -3.0], [0.0, 8.0]];
        let step = |[x, z]: [f32; 2]| {
            under(ground, Vec3::new(point.x + x, high.y + 1.0, point.z + z))
                .map_or(10.0, |hit| (hit.0.y - point.y).abs())
        };
        let unevenness = around.map(step).into_iter().fold(0.0, f32::max);
        // A roof is flat too.
        (
            (unevenness / 0.3) as u32,
            point.y > usual_height + 2.0,
            surface != Surface::Asphalt,
            (unevenness / 0.1) as u32,
        )
    };
    spots.iter().min_by_key(|spot| fault(spot)).map(|spot| spot.0)
}
