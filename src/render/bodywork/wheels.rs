//! Wheels about +X. One mark on each side takes the wheel's own colour, and shows its spin.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Affine3A, Vec2, Vec3, vec2, vec3};

use crate::{
    geometry::mesh::{Look, Mesh},
    model::WheelLook,
    render::looks::{self, METAL, RUBBER, TRIM, UNDERSIDE, WHITE},
};

/// One side of a wheel of radius 1, whose tyre reaches out to 1.
struct Side<'a> {
    mesh: &'a mut Mesh,
    place: Affine3A,
    rim: f32,
}

impl Side<'_> {
    /// Points are (share of the rim's radius, how far out).
    fn turned(&mut self, profile: &[(f32, f32)], look: Look) {
        let profile: Vec<Vec2> = profile.iter().map(|&(radius, out)| vec2(radius * self.rim, out)).collect();
        self.mesh.turned(self.place, &profile, 24, look);
    }

    /// Flat pieces in a ring. Each end is (share of the rim's radius, half its angle).
    fn ring_of(&mut self, count: u32, [inner, outer]: [(f32, f32); 2], out: f32, look: Look) {
        for turn in (0..count).map(|piece| TAU * piece as f32 / count as f32) {
            let corners = [(inner, -1.0), (inner, 1.0), (outer, 1.0), (outer, -1.0)].map(|((radius, spread), side)| {
                let around = Vec2::from_angle(turn + side * spread) * radius * self.rim;
                self.place.transform_point3(vec3(around.x, out, around.y))
            });
            self.mesh.polygon(&corners, look);
        }
    }

    fn spoked(&mut self, count: u32, spreads: [f32; 2], look: Look) {
        self.turned(&[(1.03, 0.92), (0.94, 0.92), (0.89, 0.45)], look);
        self.turned(&[(0.28, 0.5), (0.26, 0.94), (0.0, 0.97)], look);
        self.ring_of(count, [(0.23, spreads[0]), (0.95, spreads[1])], 0.88, look);
    }

    fn dished(&mut self, depth: f32, holes: u32, look: Look) {
        self.turned(&[(1.03, 0.94), (0.94, 0.94), (0.86, depth), (0.0, depth)], look);
        self.ring_of(holes, [(0.62, 0.16), (0.78, 0.16)], depth + 0.02, UNDERSIDE);
    }

    fn build(&mut self, look: WheelLook, paint: Look) {
        match look {
            WheelLook::Alloy => self.spoked(5, [0.55, 0.13], METAL),
            WheelLook::Mesh => self.spoked(14, [0.2, 0.05], METAL),
            WheelLook::Racing => self.spoked(6, [0.42, 0.11], looks::BRONZE),
            WheelLook::Rally => self.spoked(10, [0.3, 0.19], looks::GOLD),
            WheelLook::Hubcap => {
                self.turned(&[(1.03, 0.9), (0.9, 0.99), (0.3, 1.02), (0.0, 1.08)], METAL);
                self.ring_of(8, [(0.66, 0.1), (0.88, 0.16)], 1.02, UNDERSIDE);
            }
            WheelLook::Steel | WheelLook::OffRoad => {
                self.dished(0.6, 8, if look == WheelLook::Steel { WHITE } else { TRIM });
                self.turned(
                    &[(0.3, 0.6), (0.26, 0.9), (0.0, 0.92)],
                    if look == WheelLook::Steel { TRIM } else { METAL },
                );
            }
            WheelLook::Lorry => {
                self.dished(0.62, 10, METAL);
                self.ring_of(10, [(0.44, 0.1), (0.52, 0.09)], 0.66, TRIM);
                self.turned(&[(0.36, 0.6), (0.32, 1.04), (0.0, 1.08)], TRIM);
            }
            WheelLook::Tractor => {
                self.dished(0.5, 0, paint);
                self.turned(&[(0.45, 0.5), (0.4, 0.85), (0.0, 0.87)], METAL);
            }
            WheelLook::Wire => {
                self.turned(&[(1.02, 0.7), (0.93, 0.5), (0.92, 0.0)], METAL);
                self.turned(&[(0.5, 0.6), (0.36, 0.6)], METAL);
                self.turned(&[(0.2, 0.0), (0.2, 0.7), (0.0, 0.7)], TRIM);
                self.ring_of(18, [(0.15, 0.06), (0.94, 0.011)], 0.2, METAL);
            }
        }
    }
}

/// Blocks of tread, which alternate between the two sides.
fn lugs(mesh: &mut Mesh, place: Affine3A, count: u32, depth: f32, slant: f32) {
    for lug in 0..2 * count {
        let side = if lug % 2 == 0 { 1.0 } else { -1.0 };
        let turn = TAU * lug as f32 / (2 * count) as f32;
        let row = |(across, reach): (f32, f32)| {
            let corner = |(spread, radius): (f32, f32)| {
                let around = Vec2::from_angle(turn + slant * across + spread * TAU / count as f32) * radius * reach;
                place.transform_point3(vec3(around.x, across * side, around.y))
            };
            [(-0.3, 1.0 - 1.6 * depth), (-0.2, 1.0), (0.2, 1.0), (0.3, 1.0 - 1.6 * depth)].map(corner)
        };
        let rows = [(0.03, 1.0), (0.8, 1.0), (1.0, 0.95)].map(row);
        mesh.polygon(&rows[2], RUBBER);
        for (pair, edge) in rows.windows(2).flat_map(|pair| (0..3).map(move |edge| (pair, edge))) {
            mesh.polygon(&[pair[0][edge], pair[0][edge + 1], pair[1][edge + 1], pair[1][edge]], RUBBER);
        }
    }
}

fn single(mesh: &mut Mesh, place: Affine3A, look: WheelLook, paint: Look) {
    // The rim's radius, and the depth of the tread.
    let (rim, tread) = match look {
        WheelLook::Alloy | WheelLook::Rally | WheelLook::Hubcap => (0.64, 0.0),
        WheelLook::Mesh | WheelLook::Steel | WheelLook::Lorry => (0.6, 0.0),
        WheelLook::Racing | WheelLook::Wire => (0.75, 0.0),
        WheelLook::OffRoad => (0.52, 0.05),
        WheelLook::Tractor => (0.42, 0.08),
    };
    let crown = 1.0 - tread;
    let shoulder = if look == WheelLook::Wire { 0.2 } else { 0.68 };
    let wall = [vec2(rim, 0.88), vec2(0.55 * rim + 0.45 * crown, 1.0), vec2(0.94 * crown, 0.94), vec2(crown, shoulder)];
    let tyre: Vec<Vec2> = wall.into_iter().chain(wall.iter().rev().map(|point| *point * vec2(1.0, -1.0))).collect();
    mesh.lathe(place, &tyre, 28, RUBBER);
    match look {
        WheelLook::OffRoad => lugs(mesh, place, 20, tread, 0.0),
        WheelLook::Tractor => lugs(mesh, place, 14, tread, 0.4),
        _ => {}
    }
    // Pale shoulders show a tyre against its own shadow.
    for side in [-1.0, 1.0].into_iter().filter(|_| tread == 0.0 && look != WheelLook::Wire) {
        mesh.turned(
            place,
            &[vec2(0.975, 0.82 * side), vec2(1.003, shoulder * side), vec2(1.003, 0.45 * side)],
            28,
            looks::matte(0xa8a8ac),
        );
    }
    if look != WheelLook::Wire {
        mesh.cylinder(place, rim, 0.45, 20, UNDERSIDE);
    }
    for out in [-1.0, 1.0] {
        let mut side = Side { mesh, place: place * Affine3A::from_scale(vec3(1.0, out, 1.0)), rim };
        side.build(look, paint);
        let mark = wall[1].x / rim;
        side.ring_of(1, [(mark - 0.07, 0.24), (mark + 0.07, 0.24)], 1.01, looks::TINTED);
    }
}

pub(in crate::render) fn wheel(radius: f32, width: f32, look: WheelLook, paint: Look) -> Mesh {
    let place = |shift: f32, half_width: f32| {
        let size = vec3(radius, half_width.max(0.1 * radius), radius);
        Affine3A::from_translation(Vec3::X * shift) * Affine3A::from_rotation_z(FRAC_PI_2) * Affine3A::from_scale(size)
    };
    let mut mesh = Mesh::default();
    if look == WheelLook::Lorry && width > radius {
        [-0.26, 0.26].into_iter().for_each(|shift| single(&mut mesh, place(shift * width, 0.24 * width), look, paint));
    } else {
        single(&mut mesh, place(0.0, width / 2.0), look, paint);
    }
    mesh
}

/// One that runs inside a track.
pub(in crate::render) fn road_wheel(radius: f32, width: f32, paint: Look) -> Mesh {
    let mut mesh = Mesh::default();
    let place =
        Affine3A::from_rotation_z(FRAC_PI_2) * Affine3A::from_scale(vec3(0.9 * radius, 0.42 * width, 0.9 * radius));
    mesh.cylinder(place, 1.0, 0.9, 20, RUBBER);
    mesh.cylinder(place, 0.84, 0.96, 20, paint);
    mesh.cylinder(place, 0.22, 1.15, 10, TRIM);
    for (bolt, look) in [looks::TINTED, TRIM, TRIM, TRIM, TRIM, TRIM].into_iter().enumerate() {
        let around = Vec2::from_angle(TAU * bolt as f32 / 6.0) * 0.55;
        mesh.cylinder(place * Affine3A::from_translation(vec3(around.x, 0.0, around.y)), 0.1, 1.0, 6, look);
    }
    mesh
}
