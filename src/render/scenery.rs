//! Meshes for a ground: its floor, its solids, its ornaments and its props.

use std::{collections::BTreeMap, f32::consts::TAU};

use glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};
use rapier3d::parry::shape::TypedShape;

use super::looks::{self, matte};
use crate::{
    geometry::mesh::{Look, Mesh},
    sim::{
        Ground,
        ground::{Area, OrnamentKind, PropKind, Solid},
    },
};

/// Ornaments are gathered in squares this wide, so that those out of sight can be skipped together.
const CHUNK: f32 = 120.0;

fn on_floor(point: Vec2) -> Vec3 {
    vec3(point.x, 0.0, point.y)
}

/// Rings about a centre. Small triangles near the camera keep the ground's grain from swimming.
fn disc(mesh: &mut Mesh, centre: Vec2, radii: &[f32], look: Look) {
    mesh.lathe(
        Affine3A::from_translation(on_floor(centre)),
        &radii.iter().map(|&radius| vec2(radius, 0.0)).collect::<Vec<_>>(),
        72,
        look,
    );
}

/// The endless floor, to be drawn centred under the camera.
pub(super) fn floor(ground: &Ground) -> Mesh {
    let mut mesh = Mesh::default();
    if let Some(surface) = ground.floor {
        disc(&mut mesh, Vec2::ZERO, &[0.0, 40.0, 400.0, 5000.0], looks::surface(surface));
    }
    mesh
}

/// A sheet at height 0. Water without end is to be drawn centred under the camera.
pub(super) fn water(ground: &Ground) -> Mesh {
    let mut mesh = Mesh::default();
    match ground.water {
        Some((Area::Disc { centre, radius }, _)) => {
            disc(&mut mesh, centre, &[0.0, 0.01, 0.1, 1.0].map(|share| share * radius.min(5000.0)), looks::WHITE)
        }
        Some((Area::Rectangle { low, high }, _)) => {
            mesh.polygon(&[low, vec2(low.x, high.y), high, vec2(high.x, low.y)].map(on_floor), looks::WHITE)
        }
        _ => {}
    }
    mesh
}

/// What lies flat on the floor, topmost first.
pub(super) fn layers(ground: &Ground) -> Mesh {
    let patches = ground.patches.iter().map(|(area, surface)| (area, looks::surface(*surface)));
    let mut mesh = Mesh::default();
    for (area, look) in patches.chain(ground.markings.iter().map(|(area, paint)| (area, looks::paint(*paint)))).rev() {
        let mut quad = |[a, b, c, d]: [Vec2; 4]| {
            let pieces = (a.distance(b) / 100.0).ceil().max(1.0);
            let row = |piece: u32| {
                [a.lerp(b, piece as f32 / pieces), d.lerp(c, piece as f32 / pieces)].map(on_floor).to_vec()
            };
            mesh.skin(&(0..=pieces as u32).map(row).collect::<Vec<_>>(), false, look);
        };
        match area {
            &Area::Quad(corners) => quad(corners),
            &Area::Rectangle { low, high } => quad([low, vec2(low.x, high.y), high, vec2(high.x, low.y)]),
            &Area::Disc { centre, radius } => disc(&mut mesh, centre, &[0.0, radius], look),
            Area::Band { route, from, to } => {
                let row = |index: usize| {
                    [from, to].map(|&offset| on_floor(route.beside(index as f32 * route.spacing(), offset))).to_vec()
                };
                mesh.skin(&(0..route.points().len()).map(row).collect::<Vec<_>>(), route.is_closed(), look);
            }
        }
    }
    mesh
}

pub(super) fn solid(solid: &Solid) -> Mesh {
    let look = solid.paint.map_or(looks::surface(solid.surface), looks::paint);
    let mut shape = Mesh::default();
    match solid.shape.as_typed_shape() {
        TypedShape::Cuboid(cuboid) => shape.cuboid(Vec3::ZERO, cuboid.half_extents, look),
        TypedShape::TriMesh(sheet) => shape.smooth(sheet.vertices(), sheet.indices().iter().copied(), look),
        TypedShape::ConvexPolyhedron(hull) => {
            let (points, triangles) = hull.to_trimesh();
            triangles.iter().for_each(|triangle| shape.polygon(&triangle.map(|index| points[index as usize]), look));
        }
        _ => {}
    }
    let mut placed = Mesh::default();
    placed.append(&shape, Affine3A::from_rotation_translation(solid.pose.rotation, solid.pose.translation));
    placed
}

pub(super) fn ornaments(ground: &Ground) -> impl Iterator<Item = Mesh> {
    let mut chunks: BTreeMap<[i32; 3], Mesh> = BTreeMap::new();
    for ornament in &ground.ornaments {
        let mut mesh = Mesh::default();
        match &ornament.kind {
            OrnamentKind::Tree { height } => tree(&mut mesh, *height, ornament.heading / TAU),
            OrnamentKind::Figure => figure(&mut mesh),
            OrnamentKind::Board(text) => board(&mut mesh, text),
            OrnamentKind::Cone => {
                mesh.append(&prop(PropKind::Cone), Affine3A::from_translation(Vec3::Y * PropKind::Cone.half_size().y))
            }
            OrnamentKind::Buoy => {
                mesh.ellipsoid(Vec3::Y * 0.15, vec3(0.5, 0.45, 0.5), 10, matte(0xf2600c));
                mesh.bar(Vec3::ZERO, Vec3::Y * 1.3, 0.04, looks::WHITE);
            }
            OrnamentKind::Windsock => {
                mesh.bar(Vec3::ZERO, Vec3::Y * 5.0, 0.05, looks::METAL);
                let flying = Affine3A::from_rotation_translation(Quat::from_rotation_x(1.8), Vec3::Y * 4.8);
                for (stripe, look) in [matte(0xf2600c), looks::WHITE].into_iter().cycle().take(5).enumerate() {
                    mesh.lathe(
                        flying,
                        &[0.0, 1.0].map(|end| stripe as f32 + end).map(|at| vec2(0.32 - 0.04 * at, 0.4 * at)),
                        10,
                        look,
                    );
                }
            }
            OrnamentKind::Gantry { span } => gantry(&mut mesh, *span),
        }
        let place = Affine3A::from_rotation_translation(Quat::from_rotation_y(ornament.heading), ornament.position);
        chunks.entry((ornament.position / CHUNK).floor().as_ivec3().to_array()).or_default().append(&mesh, place);
    }
    chunks.into_values()
}

/// `variety`, from 0 to 1, picks its kind and its green.
fn tree(mesh: &mut Mesh, height: f32, variety: f32) {
    let size = Affine3A::from_scale(Vec3::splat(height));
    mesh.lathe(size, &[vec2(0.028, 0.0), vec2(0.018, 0.45)], 5, matte(0x4e3d2c));
    let shade = (variety * 37.0).fract();
    if variety < 0.55 {
        let green = matte(0x24452a + 0x020301 * (shade * 6.0) as u32);
        for (radius, base, tip) in [(0.25, 0.14, 0.58), (0.2, 0.38, 0.8), (0.13, 0.62, 1.0)] {
            mesh.turned(size, &[vec2(0.0, base + 0.04), vec2(radius, base), vec2(0.0, tip)], 7, green);
        }
    } else {
        let green = matte(0x3b5a26 + 0x030200 * (shade * 8.0) as u32);
        for (centre, radius) in
            [(vec3(0.0, 0.62, 0.0), 0.25), (vec3(0.15, 0.46, 0.06), 0.18), (vec3(-0.12, 0.48, -0.1), 0.19)]
        {
            mesh.ellipsoid(centre * height, Vec3::splat(radius * height), 7, green);
        }
    }
}

fn figure(mesh: &mut Mesh) {
    let (skin, vest, cloth) = (matte(0xc9976f), matte(0xf07818), matte(0x27334a));
    for side in [-1.0, 1.0] {
        mesh.cuboid(vec3(0.11 * side, 0.04, 0.04), vec3(0.05, 0.04, 0.13), looks::TRIM);
        mesh.bar(vec3(0.11 * side, 0.06, 0.0), vec3(0.09 * side, 0.95, 0.0), 0.068, cloth);
        mesh.bar(vec3(0.235 * side, 1.46, 0.0), vec3(0.29 * side, 0.92, 0.03), 0.043, cloth);
        mesh.ellipsoid(vec3(0.295 * side, 0.86, 0.035), vec3(0.04, 0.065, 0.045), 6, skin);
    }
    let torso = [(0.0, 0.9), (0.175, 0.9), (0.17, 1.12), (0.215, 1.42), (0.17, 1.51), (0.05, 1.54)];
    mesh.lathe(Affine3A::from_scale(vec3(1.0, 1.0, 0.62)), &torso.map(Vec2::from), 10, vest);
    mesh.bar(Vec3::Y * 1.5, Vec3::Y * 1.6, 0.04, skin);
    mesh.ellipsoid(Vec3::Y * 1.675, vec3(0.088, 0.115, 0.1), 10, skin);
    mesh.ellipsoid(Vec3::Y * 1.74, vec3(0.1, 0.06, 0.115), 10, looks::WHITE);
}

/// A character's stroke, through points of a grid 2 wide and 4 tall, each written as two digits.
fn stroke(character: char) -> &'static [u8] {
    match character {
        '0' => &[0, 4, 24, 20, 0],
        '1' => &[3, 14, 10],
        '2' => &[4, 24, 22, 2, 0, 20],
        '3' => &[4, 24, 22, 2, 22, 20, 0],
        '4' => &[4, 2, 22, 24, 20],
        '5' => &[24, 4, 2, 22, 20, 0],
        '6' => &[24, 4, 0, 20, 22, 2],
        '7' => &[4, 24, 10],
        '8' => &[2, 4, 24, 20, 0, 2, 22],
        '9' => &[0, 20, 24, 4, 2, 22],
        '°' => &[3, 4, 14, 13, 3],
        _ => &[],
    }
}

fn board(mesh: &mut Mesh, text: &str) {
    const UNIT: f32 = 0.19;
    const PITCH: f32 = 3.3 * UNIT;
    let half_width = PITCH * text.chars().count() as f32 / 2.0 + 0.2;
    mesh.cuboid(Vec3::Y * 1.75, vec3(half_width, 0.65, 0.03), [0xf4, 0xf4, 0xf0, looks::HEADLAMP[3]]);
    for x in [-0.7 * half_width, 0.7 * half_width] {
        mesh.bar(vec3(x, 0.0, 0.07), vec3(x, 2.0, 0.07), 0.04, looks::METAL);
    }
    for (index, character) in text.chars().enumerate() {
        // Seen by someone who looks along +Z, +X is to the left.
        let corner = vec3(half_width - 0.2 - 0.65 * UNIT - PITCH * index as f32, 1.75 - 2.0 * UNIT, -0.03);
        let point = |code: u8| corner + vec3(-f32::from(code / 10), f32::from(code % 10), 0.0) * UNIT;
        for pair in stroke(character).windows(2) {
            let overshoot = (point(pair[1]) - point(pair[0])).normalize() * 0.05;
            mesh.bar(point(pair[0]) - overshoot, point(pair[1]) + overshoot, 0.05, looks::UNDERSIDE);
        }
    }
}

fn gantry(mesh: &mut Mesh, span: f32) {
    const SQUARE: f32 = 0.45;
    for x in [-span / 2.0, span / 2.0] {
        mesh.bar(vec3(x, 0.0, 0.0), vec3(x, 6.5, 0.0), 0.18, matte(0x8d939b));
    }
    let columns = (span / SQUARE) as u32;
    for (column, row) in (0..columns).flat_map(|column| (0..2).map(move |row| (column, row))) {
        let centre = vec3((column as f32 - (columns - 1) as f32 / 2.0) * SQUARE, 5.7 + SQUARE * row as f32, 0.0);
        mesh.cuboid(
            centre,
            vec3(SQUARE / 2.0, SQUARE / 2.0, 0.1),
            if (column + row) % 2 == 0 { looks::WHITE } else { looks::TRIM },
        );
    }
}

pub(super) fn prop(kind: PropKind) -> Mesh {
    let (mut mesh, half, whole) = (Mesh::default(), kind.half_size(), Affine3A::IDENTITY);
    match kind {
        PropKind::Cone => {
            let (orange, ring) =
                (matte(0xf2600c), |share: f32| vec2(half.x * (0.78 - 0.66 * share), half.y * (2.0 * share - 1.0)));
            mesh.cuboid(Vec3::Y * (0.015 - half.y), half.with_y(0.015), orange);
            for (from, to, look) in [(0.0, 0.45, orange), (0.45, 0.7, looks::WHITE), (0.7, 1.0, orange)] {
                mesh.lathe(whole, &[ring(from), ring(to)], 12, look);
            }
        }
        PropKind::Crate => {
            mesh.cuboid(Vec3::ZERO, half - 0.02, matte(0xb08a55));
            for (axis, u, v) in
                (0..3).flat_map(|axis| [(axis, -1.0, -1.0), (axis, -1.0, 1.0), (axis, 1.0, -1.0), (axis, 1.0, 1.0)])
            {
                let [along, a, b] = [0, 1, 2].map(|turn| Vec3::AXES[(axis + turn) % 3]);
                mesh.cuboid((a * u + b * v) * (half - 0.04), along * (half - 0.001) + (a + b) * 0.04, matte(0x846238));
            }
        }
        PropKind::Barrel => {
            mesh.cylinder(whole, half.x - 0.01, half.y, 16, matte(0x2860b0));
            for height in [-0.35, 0.35] {
                mesh.cylinder(Affine3A::from_translation(Vec3::Y * height * half.y), half.x, 0.02, 16, looks::WHITE);
            }
        }
        PropKind::Plank => mesh.cuboid(Vec3::ZERO, half, matte(0xa9834f)),
        PropKind::TiltTable | PropKind::Shaker => mesh.cuboid(Vec3::ZERO, half, matte(0x8d939b)),
    }
    mesh
}
