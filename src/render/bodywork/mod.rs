//! Meshes for a vehicle, shaped from its parts and wheels.

mod faces;
mod wheels;

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Affine3A, FloatExt, Vec2, Vec3, vec2, vec3};

use self::faces::End;
pub(super) use self::wheels::{road_wheel, wheel};
use super::looks::{self, TRIM, UNDERSIDE};
use crate::{
    geometry::mesh::{Look, Mesh},
    model::{Blueprint, Curve, Face, Finish, Part, Shape, shape::ROOF_WIDTH},
};

/// One part about its own centre, and apart from it its glass, which the cockpit camera leaves out. `place` is where
/// it stands in the body.
pub(super) fn part(blueprint: &Blueprint, part: &Part, place: Affine3A) -> [Mesh; 2] {
    let [mut mesh, mut glass] = [Mesh::default(), Mesh::default()];
    // A hidden part that comes loose is seen as it flies.
    let finish = if part.finish == Finish::Hidden && part.debris.loose { Finish::Paint } else { part.finish };
    let Some(look) = looks::finish(finish, blueprint.vehicle().body.colour) else { return [mesh, glass] };
    let half = part.shape.size() / 2.0;
    match part.shape {
        Shape::Box { .. } => mesh.cuboid(Vec3::ZERO, half, look),
        Shape::Cylinder { sides: 0..3, .. } => mesh.cylinder(Affine3A::IDENTITY, half.x, half.y, 24, look),
        Shape::Sphere { .. } | Shape::Ellipsoid { .. } => {
            // Turned about its length, so that its nose is smooth.
            mesh.at(Affine3A::from_rotation_x(FRAC_PI_2), |mesh| {
                mesh.ellipsoid(Vec3::ZERO, vec3(half.x, half.z, half.y), 32, look)
            })
        }
        Shape::Cabin { front_slope, rear_slope, .. } => {
            cabin(&mut mesh, &mut glass, half, [rear_slope, front_slope], look)
        }
        Shape::Shell { ref profile, .. } => {
            let face = blueprint.vehicle().body.face;
            let face = Some(face).filter(|_| face != Face::Plain || half.z > half.x);
            let half = half.with_x(drawn_half_width(blueprint, half.x));
            Shell { half, profile, face, arches: arches(blueprint, place, half) }.build(&mut mesh, look)
        }
        Shape::Hull { deadrise, bow, .. } => hull(&mut mesh, half, deadrise, bow, look),
        Shape::Cylinder { .. } | Shape::Frustum { .. } | Shape::Convex { .. } => {
            part.shape.faces().iter().for_each(|face| mesh.polygon(face, look))
        }
        Shape::Point {} => {}
    }
    if part.finish == Finish::Glass { [glass, mesh] } else { [mesh, glass] }
}

fn hull(mesh: &mut Mesh, half: Vec3, deadrise: f32, bow: f32, paint: Look) {
    let stations: Vec<f32> =
        [-1.0].into_iter().chain((0..=14).map(|step| 1.0 - 2.0 * bow * (1.0 - step as f32 / 14.0))).collect();
    let section = |along: f32| {
        let [keel, chine, gunwale] = Shape::hull_section(deadrise, bow, along);
        [keel, chine, chine.lerp(gunwale, 0.8), gunwale, vec2(0.0, 1.0)].map(|point| point.extend(along) * half)
    };
    for side in [1.0, -1.0] {
        for (strake, look) in [looks::WHITE, paint, looks::WHITE, paint].into_iter().enumerate() {
            let row = |&along: &f32| {
                section(along)[strake..strake + 2].iter().map(|point| point.with_x(point.x * side)).collect()
            };
            mesh.skin(&stations.iter().map(row).collect::<Vec<_>>(), false, look);
        }
        for end in [-1.0, 1.0] {
            mesh.polygon(&section(end).map(|point| point.with_x(point.x * side)), paint);
        }
    }
}

/// A little narrower than it is, if that lets the tyres be seen from behind.
fn drawn_half_width(blueprint: &Blueprint, half_width: f32) -> f32 {
    let treads = blueprint.wheels.iter().map(|wheel| wheel.hub.x.abs() + 0.1 * wheel.width);
    treads.reduce(f32::max).map_or(half_width, |tread| tread.clamp(0.92 * half_width, half_width))
}

/// Room for a wheel, in a shell's own axes.
struct Arch {
    hub: Vec3,
    radius: f32,
    /// How near to the middle the well reaches.
    inner: f32,
}

fn arches(blueprint: &Blueprint, place: Affine3A, half: Vec3) -> Vec<Arch> {
    // Cut for the middle of the travel, so that the body is seen to sink and rise over wheels as its springs change.
    let arches = blueprint.wheels.iter().map(|wheel| {
        let hub = place.inverse().transform_point3(wheel.hub_at(0.5 * wheel.rates.travel));
        Arch {
            hub,
            radius: 1.16 * wheel.radius,
            inner: (hub.x.abs() - wheel.width / 2.0 - 0.4 * wheel.radius).max(0.0),
        }
    });
    arches.filter(|arch| arch.inner < half.x && arch.hub.z.abs() < half.z).collect()
}

struct Shell<'a> {
    half: Vec3,
    profile: &'a Curve,
    face: Option<Face>,
    arches: Vec<Arch>,
}

impl Shell<'_> {
    /// Half of the section at `z`, as (x, y), from the middle of the floor round to the middle of the top.
    fn section(&self, z: f32) -> [Vec2; 11] {
        let (half, corner) = (self.half, self.corner());
        let into_end = ((z.abs() - (half.z - corner)) / corner).clamp(0.0, 1.0);
        let width = half.x * (0.8 + 0.2 * (1.0 - into_end.powf(2.4)).max(0.0).sqrt());
        // A little averaging rounds the profile's corners.
        let share =
            [-0.02, 0.0, 0.02].map(|ahead| self.profile.at(0.5 + z / half.z / 2.0 + ahead)).iter().sum::<f32>() / 3.0;
        let top = half.y * (2.0 * share - 1.0);
        // Behind the last wheel it sweeps up, clear of the view of the tyres.
        let last = self.arches.iter().map(|arch| arch.hub.z - 0.5 * arch.radius).fold(half.z, f32::min);
        let overhang = if last < 0.0 { ((last - z) / (last + half.z).max(corner)).max(0.0) } else { 0.0 };
        let floor = -half.y + (top + half.y) * (0.14 * into_end * into_end).max(0.42 * overhang.sqrt());
        let over = |arch: &Arch| {
            Some(arch.radius.powi(2) - (z - arch.hub.z).powi(2))
                .filter(|&rise| rise >= 0.0)
                .map(|rise| arch.hub.y + rise.sqrt())
        };
        let lip = self.arches.iter().filter_map(over).fold(floor, f32::max).min(floor.lerp(top, 0.86));
        let inner = self.arches.iter().map(|arch| arch.inner).fold(0.7 * width, f32::min);
        let flank = |height: f32| {
            let y = floor.lerp(top, height).max(lip);
            let from_waist = (y - floor) / (top - floor) - 0.55;
            vec2(width * (1.0 - if from_waist < 0.0 { 0.13 } else { 0.3 } * from_waist * from_waist), y)
        };
        let deck = |across: f32, height: f32| vec2(width * across, floor.lerp(top, height));
        [
            vec2(0.0, floor),
            vec2(inner, floor),
            vec2(inner, lip),
            flank(0.0),
            flank(0.13),
            flank(0.4),
            flank(0.65),
            flank(0.86),
            deck(0.915, 0.955),
            deck(0.7, 0.99),
            deck(0.0, 1.015),
        ]
    }

    /// How far from each end the sides begin to draw in.
    fn corner(&self) -> f32 {
        (0.55 * self.half.x).min(0.9 * self.half.z)
    }

    fn stations(&self) -> Vec<f32> {
        let length = self.half.z;
        let even = (0..=24).map(|step| length * (step as f32 / 12.0 - 1.0));
        let ends = [0.01, 0.06, 0.16, 0.32, 0.55]
            .into_iter()
            .flat_map(|inset| [-1.0, 1.0].map(|end| end * (length - inset * self.corner())));
        let around = |arch: &Arch| {
            let (z, radius) = (arch.hub.z, arch.radius);
            (0..=14)
                .map(move |step| z + 0.999 * radius * (TAU * step as f32 / 28.0).cos())
                .chain([z - 1.01 * radius, z + 1.01 * radius])
        };
        let mut stations: Vec<f32> =
            even.chain(ends).chain(self.arches.iter().flat_map(around)).filter(|z| z.abs() <= length).collect();
        stations.sort_by(f32::total_cmp);
        stations.dedup_by(|a, b| *a - *b < 1e-4 * length);
        stations
    }

    fn build(&self, mesh: &mut Mesh, paint: Look) {
        let sections: Vec<(f32, [Vec2; 11])> = self.stations().into_iter().map(|z| (z, self.section(z))).collect();
        let rows = |pick: &dyn Fn(&[Vec2; 11]) -> Vec<Vec2>| -> Vec<Vec<Vec3>> {
            sections
                .iter()
                .map(|(z, section)| pick(section).into_iter().map(|point| point.extend(*z)).collect())
                .collect()
        };
        let mirrored = |points: &[Vec2]| points.iter().map(|point| *point * vec2(-1.0, 1.0)).rev().collect::<Vec<_>>();
        for (range, look) in [(0..2, UNDERSIDE), (1..3, UNDERSIDE), (2..4, UNDERSIDE), (3..5, TRIM)] {
            mesh.skin(&rows(&|section| section[range.clone()].to_vec()), false, look);
            mesh.skin(&rows(&|section| mirrored(&section[range.clone()])), false, look);
        }
        mesh.skin(&rows(&|section| [&section[4..], &mirrored(&section[4..10])].concat()), false, paint);
        for (z, section) in [&sections[0], &sections[sections.len() - 1]] {
            let outline = [&section[3..], &mirrored(&section[3..10])].concat();
            mesh.polygon(&outline.iter().map(|point| point.extend(*z)).collect::<Vec<_>>(), paint);
            let floor = section[0].y;
            let mut end =
                End { mesh, half_width: section[6].x, floor, height: section[10].y - floor, z: *z, layer: 0.0 };
            self.face.into_iter().for_each(|face| if *z > 0.0 { end.nose(face) } else { end.tail(face) });
        }
    }
}

/// `slopes` are those of the rear window and the windscreen.
fn cabin(mesh: &mut Mesh, glass: &mut Mesh, half: Vec3, slopes: [f32; 2], paint: Look) {
    let base = [(1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0)].map(|(x, z)| vec3(x, -1.0, z));
    let eaves = base
        .map(|corner| vec3(corner.x * ROOF_WIDTH, 0.86, corner.z * (1.0 - 2.0 * slopes[usize::from(corner.z > 0.0)])));
    for wall in 0..4 {
        let next = (wall + 1) % 4;
        let point = |u: f32, v: f32| base[wall].lerp(base[next], u).lerp(eaves[wall].lerp(eaves[next], u), v) * half;
        // Pillars and panes take turns along each wall. The sides run from the rear to the front, and back.
        let cuts: &[f32] = match wall {
            0 => &[0.0, 0.09, 0.47, 0.5, 0.96, 1.0],
            2 => &[0.0, 0.04, 0.5, 0.53, 0.91, 1.0],
            _ => &[0.0, 0.045, 0.955, 1.0],
        };
        let patch =
            |u: [f32; 2], v: [f32; 2]| [point(u[0], v[0]), point(u[1], v[0]), point(u[1], v[1]), point(u[0], v[1])];
        for (index, pair) in cuts.windows(2).enumerate() {
            let pane = patch([pair[0], pair[1]], [0.13, 0.93]);
            if index % 2 == 1 {
                glass.polygon(&pane, looks::GLASS)
            } else {
                mesh.polygon(&pane, if index == 2 && wall % 2 == 0 { TRIM } else { paint })
            }
        }
        mesh.polygon(&patch([0.0, 1.0], [0.0, 0.13]), paint);
        mesh.polygon(&patch([0.0, 1.0], [0.93, 1.0]), paint);
    }
    let middle = eaves.iter().sum::<Vec3>() / 4.0;
    let crown = |corner: Vec3| {
        [(1.0, 0.86), (0.92, 0.96), (0.6, 1.0), (0.0, 1.02)]
            .map(|(out, y)| middle.lerp(corner, out).with_y(y) * half)
            .to_vec()
    };
    mesh.skin(&eaves.map(crown), true, paint);
    mesh.polygon(&base.map(|corner| corner.with_y(-0.84) * half * 0.95), TRIM);
    for side in [-1.0, 1.0] {
        let mirror = vec3(side * (half.x + 0.06 * half.x), -0.62 * half.y, half.z * (1.0 - 1.3 * slopes[1]));
        mesh.ellipsoid(mirror, vec3(0.13, 0.07, 0.06) * half.x, 8, paint);
    }
}
