//! Triangle meshes, and the few ways of building them that the scenery and the vehicles need.

use std::f32::consts::{FRAC_1_SQRT_2, TAU};

use glam::{Affine3A, Vec2, Vec3, vec3};

/// A colour in sRGB, then a byte that tells the shader what the surface is made of.
pub(crate) type Look = [u8; 4];

#[derive(Debug, Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub look: Look,
    pub texture_point: Vec2,
}

impl Vertex {
    pub fn new(position: Vec3, normal: Vec3, look: Look) -> Self {
        Self { position, normal, look, texture_point: Vec2::ZERO }
    }
}

/// Normals follow the winding, whichever way that goes, so a shader can light either side.
#[derive(Debug, Clone, Default)]
pub(crate) struct Mesh {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
}

impl Mesh {
    /// A flat convex face.
    pub fn polygon(&mut self, corners: &[Vec3], look: Look) {
        let first = self.vertices.len() as u32;
        let normal =
            corners[1..].windows(2).map(|pair| (pair[0] - corners[0]).cross(pair[1] - corners[0])).sum::<Vec3>();
        self.vertices.extend(corners.iter().map(|&position| Vertex::new(position, normal.normalize_or(Vec3::Y), look)));
        self.indices.extend((2..corners.len() as u32).flat_map(|index| [first, first + index - 1, first + index]));
    }

    /// Triangles that are shaded as one smooth surface.
    pub fn smooth(&mut self, points: &[Vec3], triangles: impl IntoIterator<Item = [u32; 3]>, look: Look) {
        let first = self.vertices.len();
        self.vertices.extend(points.iter().map(|&position| Vertex::new(position, Vec3::ZERO, look)));
        for triangle in triangles {
            let [a, b, c] = triangle.map(|index| points[index as usize]);
            for index in triangle {
                self.vertices[first + index as usize].normal += (b - a).cross(c - a);
                self.indices.push(first as u32 + index);
            }
        }
        self.vertices[first..].iter_mut().for_each(|vertex| vertex.normal = vertex.normal.normalize_or(Vec3::Y));
    }

    /// A smooth skin over rows of equally many points. With `wraps`, the last row joins the first.
    pub fn skin(&mut self, rows: &[Vec<Vec3>], wraps: bool, look: Look) {
        self.grid(&rows.concat(), rows[0].len() as u32, wraps, look);
    }

    /// The same, with the rows end to end.
    pub fn grid(&mut self, points: &[Vec3], width: u32, wraps: bool, look: Look) {
        let count = points.len() as u32 / width;
        let cells = (0..count - u32::from(!wraps)).flat_map(|row| {
            (0..width - 1).map(move |column| (row * width + column, (row + 1) % count * width + column))
        });
        self.smooth(points, cells.flat_map(|(a, b)| [[a, b, a + 1], [a + 1, b, b + 1]]), look);
    }

    /// A profile of (radius, height) turned about +Y, then placed.
    pub fn lathe(&mut self, place: Affine3A, profile: &[Vec2], sides: u32, look: Look) {
        let mut points = Vec::with_capacity(profile.len() * sides as usize);
        for around in (0..sides).map(|side| Vec2::from_angle(TAU * side as f32 / sides as f32)) {
            let turned = profile.iter().map(|point| vec3(point.x * around.x, point.y, point.x * around.y));
            points.extend(turned.map(|point| place.transform_point3(point)));
        }
        self.grid(&points, profile.len() as u32, true, look);
    }

    /// The same, with a crease at every point of the profile.
    pub fn turned(&mut self, place: Affine3A, profile: &[Vec2], sides: u32, look: Look) {
        profile.windows(2).for_each(|pair| self.lathe(place, pair, sides, look));
    }

    pub fn cylinder(&mut self, place: Affine3A, radius: f32, half_length: f32, sides: u32, look: Look) {
        let profile = [(0.0, -half_length), (radius, -half_length), (radius, half_length), (0.0, half_length)];
        self.turned(place, &profile.map(Vec2::from), sides, look);
    }

    pub fn ellipsoid(&mut self, centre: Vec3, half: Vec3, sides: u32, look: Look) {
        let rings = sides / 2 + 1;
        let profile: Vec<Vec2> =
            (0..=rings).map(|ring| Vec2::from_angle(TAU * (ring as f32 / rings as f32 - 0.5) / 2.0)).collect();
        self.lathe(Affine3A::from_translation(centre) * Affine3A::from_scale(half), &profile, sides, look);
    }

    pub fn cuboid(&mut self, centre: Vec3, half: Vec3, look: Look) {
        for (axis, side) in (0..3).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
            let [out, u, v] = [0, 1, 2].map(|turn| Vec3::AXES[(axis + turn) % 3] * half);
            self.polygon(&[-u - v, u - v, u + v, v - u].map(|corner| centre + out * side + corner), look);
        }
    }

    /// A square bar between two points.
    pub fn bar(&mut self, from: Vec3, to: Vec3, half_thickness: f32, look: Look) {
        let (along, length) = (to - from).normalize_and_length();
        let place =
            Affine3A::from_rotation_translation(glam::Quat::from_rotation_arc(Vec3::Y, along), from.midpoint(to));
        self.at(place, |bar| bar.cuboid(Vec3::ZERO, vec3(half_thickness, length / 2.0, half_thickness), look));
    }

    /// A round bar between two points. Limbs and linkages are made of these anew in every frame.
    pub fn rod(&mut self, from: Vec3, to: Vec3, radius: f32, look: Look) {
        let (u, v) = (to - from).normalize_or(Vec3::Y).any_orthonormal_pair();
        let (between, beyond) = (FRAC_1_SQRT_2 * (u + v), FRAC_1_SQRT_2 * (v - u));
        let outs = [u, between, v, beyond, -u, -between, -v, -beyond];
        let first = self.vertices.len() as u32;
        for (out, side) in outs.into_iter().zip((0..).step_by(2)) {
            self.vertices.extend([from, to].map(|end| Vertex::new(end + radius * out, out, look)));
            self.indices.extend([0, 2, 1, 1, 2, 3].map(|corner| first + (side + corner) % 16));
        }
        [from, to].into_iter().for_each(|end| self.polygon(&outs.map(|out| end + radius * out), look));
    }

    /// Builds something about the origin, and adds it at `place`, turned and moved but not scaled.
    pub fn at(&mut self, place: Affine3A, build: impl FnOnce(&mut Self)) {
        let first = self.vertices.len();
        build(self);
        for vertex in &mut self.vertices[first..] {
            vertex.position = place.transform_point3(vertex.position);
            vertex.normal = place.transform_vector3(vertex.normal);
        }
    }

    /// Adds another mesh, turned and moved but not scaled.
    pub fn append(&mut self, other: &Self, place: Affine3A) {
        let first = self.vertices.len() as u32;
        self.at(place, |mesh| mesh.vertices.extend_from_slice(&other.vertices));
        self.indices.extend(other.indices.iter().map(|index| first + index));
    }
}
