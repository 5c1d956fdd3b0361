//! Uneven ground, the same on every run.

use std::f32::consts::TAU;

use glam::{Vec3, vec2, vec3};
use rapier3d::prelude::{SharedShape, TriMeshFlags};

/// Roughness as ISO 8608 gives it: the spectrum of height at 0.1 cycles a metre, in m³.
pub(crate) const ROAD_CLASS_C: f32 = 256e-6;
pub(crate) const ROAD_CLASS_D: f32 = 1024e-6;

/// A number from 0 to 1 that looks random, for each index and seed.
pub(crate) fn scatter(index: u32, seed: u32) -> f32 {
    let mut bits = index.wrapping_mul(0x9E37_79B1) ^ seed.wrapping_mul(0x85EB_CA77);
    for shift in [15, 13, 16] {
        bits = (bits ^ (bits >> shift)).wrapping_mul(0x2C1B_3C6D);
    }
    (bits >> 8) as f32 / (1 << 24) as f32
}

fn ease(share: f32) -> f32 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// A sheet of `columns` by `rows` points, with columns along +X and rows along +Z.
pub(super) fn sheet(columns: u32, rows: u32, point: impl Fn(u32, u32) -> Vec3) -> SharedShape {
    let points = (0..columns * rows).map(|index| point(index % columns, index / columns)).collect();
    let cells = (0..rows - 1).flat_map(|row| (0..columns - 1).map(move |column| row * columns + column));
    let triangles =
        cells.flat_map(|at| [[at, at + columns, at + 1], [at + 1, at + columns, at + columns + 1]]).collect();
    SharedShape::trimesh_with_flags(points, triangles, TriMeshFlags::FIX_INTERNAL_EDGES).expect("a sheet has triangles")
}

/// A road along +Z from the origin, 8 m wide, with waves from 0.6 to 20 m long. It rises from the floor at both ends.
///
/// The long waves are the same under both wheels, and those under 4 m differ.
pub(crate) fn rough_road(length: f32, roughness: f32) -> SharedShape {
    const WAVES: u32 = 48;
    const SPACING: f32 = 0.15;
    let band = (20.0f32 / 0.6).powf(1.0 / WAVES as f32);
    let height = |z: f32, side: u32| -> f32 {
        let wave = |index: u32| {
            let cycles = 0.05 * band.powf(index as f32 + 0.5);
            let amplitude = (2.0 * roughness * (0.1 / cycles).powi(2) * cycles * band.ln()).sqrt();
            amplitude * (TAU * (cycles * z + scatter(index, if cycles > 0.25 { 10 + side } else { 9 }))).sin()
        };
        (0..WAVES).map(wave).sum()
    };
    // Three standard deviations keep the troughs above the floor.
    let lift = 3.0 * (roughness * 0.01 / 0.05).sqrt();
    let rows = (length / SPACING) as u32 + 1;
    let tracks: Vec<[f32; 2]> = (0..rows).map(|row| [0, 1].map(|side| height(row as f32 * SPACING, side))).collect();
    sheet(6, rows, |column, row| {
        let z = row as f32 * SPACING;
        let raised = if column % 5 == 0 { 0.0 } else { ease(z / 10.0) * ease((length - z) / 10.0) };
        let x = [-4.0, -3.0, -0.3, 0.3, 3.0, 4.0][column as usize];
        vec3(x, raised * (lift + tracks[row as usize][column as usize / 3]) - 0.002, z)
    })
}

/// Rolling hills in a square about the origin, which sink into the floor at its edge.
pub(crate) fn hills(half: f32) -> SharedShape {
    const CELLS: u32 = 112;
    sheet(CELLS + 1, CELLS + 1, |column, row| {
        let at = (vec2(column as f32, row as f32) / CELLS as f32 * 2.0 - 1.0) * half;
        let rolling = 5.5
            + 3.6 * (at.x / 19.0).sin() * (at.y / 23.0 + 1.0).sin()
            + 1.3 * ((at.x + at.y) / 13.0).sin()
            + 0.35 * (at.x / 4.3 - at.y / 5.9).sin();
        vec3(at.x, rolling * ease((half - at.x.abs()) / 45.0) * ease((half - at.y.abs()) / 45.0) - 0.03, at.y)
    })
}
