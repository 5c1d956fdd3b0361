//! Lines in three dimensions, drawn over the picture.

use std::{f32::consts::TAU, sync::Arc};

use egui::{Align2, Color32, Galley, Painter, Pos2, Rect, Stroke, Vec2, vec2};
use glam::{Mat4, Quat, Vec3, Vec4};
use rapier3d::{
    parry::shape::{Shape, TypedShape},
    prelude::Ray,
};

use super::theme;

/// Draws in the vehicle's own axes.
#[derive(Clone, Copy)]
pub struct Pen<'a> {
    pub painter: &'a Painter,
    pub rect: Rect,
    pub clip_from_body: Mat4,
}

impl Pen<'_> {
    pub fn on_screen(&self, clip: Vec4) -> Pos2 {
        self.rect.center() + vec2(clip.x, -clip.y) / clip.w * self.rect.size() / 2.0
    }

    pub fn point(&self, at: Vec3) -> Option<Pos2> {
        Some(self.clip_from_body * at.extend(1.0)).filter(|clip| clip.z > 0.0).map(|clip| self.on_screen(clip))
    }

    /// What of the line lies in front of the camera.
    pub fn segment(&self, from: Vec3, to: Vec3) -> Option<[Pos2; 2]> {
        let [a, b] = [from, to].map(|end| self.clip_from_body * end.extend(1.0));
        let cut = |end: Vec4, other: Vec4| {
            self.on_screen(if end.z < 0.0 { end.lerp(other, end.z / (end.z - other.z)) } else { end })
        };
        (a.z > 0.0 || b.z > 0.0).then(|| [cut(a, b), cut(b, a)])
    }

    pub fn line(&self, from: Vec3, to: Vec3, width: f32, colour: Color32) {
        if let Some(ends) = self.segment(from, to) {
            self.painter.line_segment(ends, (width, colour));
        }
    }

    pub fn arrow(&self, from: Vec3, along: Vec3, colour: Color32) {
        let Some([tail, tip]) = self.segment(from, from + along).filter(|ends| ends[0].distance(ends[1]) > 3.0) else {
            return;
        };
        let back = (tail - tip).normalized() * 8f32.min(tail.distance(tip));
        self.painter.line_segment([tail, tip + back / 2.0], (2.2, colour));
        self.painter.add(egui::Shape::convex_polygon(
            vec![tip, tip + back + back.rot90() / 2.0, tip + back - back.rot90() / 2.0],
            colour,
            Stroke::NONE,
        ));
    }

    pub fn circle(&self, centre: Vec3, [u, v]: [Vec3; 2], colour: Color32) {
        let around = |step: u32| centre + u * (TAU * step as f32 / 28.0).cos() + v * (TAU * step as f32 / 28.0).sin();
        (0..28).for_each(|step| self.line(around(step), around(step + 1), 1.0, colour));
    }

    /// The same pen, drawing in axes that are placed so within its own.
    pub fn placed(self, centre: Vec3, rotation: Quat) -> Self {
        Self { clip_from_body: self.clip_from_body * Mat4::from_rotation_translation(rotation, centre), ..self }
    }

    /// The edges of a box about the origin.
    pub fn cuboid(&self, half: Vec3, width: f32, colour: Color32) {
        for (axis, u, v) in
            (0..3).flat_map(|axis| [(axis, -1.0, -1.0), (axis, -1.0, 1.0), (axis, 1.0, -1.0), (axis, 1.0, 1.0)])
        {
            let [along, a, b] = [0, 1, 2].map(|turn| Vec3::AXES[(axis + turn) % 3] * half);
            self.line(a * u + b * v - along, a * u + b * v + along, width, colour);
        }
    }

    pub fn outline(&self, shape: &dyn Shape, colour: Color32) {
        let (points, edges) = match shape.as_typed_shape() {
            TypedShape::Cuboid(cuboid) => cuboid.to_outline(),
            TypedShape::Cylinder(cylinder) => cylinder.to_outline(20),
            TypedShape::Ball(ball) => ball.to_outline(20),
            TypedShape::ConvexPolyhedron(hull) => {
                let rings = hull.faces().iter().map(|face| {
                    &hull.vertices_adj_to_face()[face.first_vertex_or_edge as usize..]
                        [..face.num_vertices_or_edges as usize]
                });
                let edges = rings.flat_map(|ring| {
                    ring.iter().zip(ring.iter().cycle().skip(1)).filter(|(a, b)| a < b).map(|(&a, &b)| [a, b])
                });
                (hull.points().to_vec(), edges.collect())
            }
            _ => return,
        };
        edges.iter().for_each(|&[a, b]| self.line(points[a as usize], points[b as usize], 1.0, colour));
    }

    pub fn label(&self, at: Vec3, text: &str, colour: Color32) {
        if let Some(point) = self.point(at) {
            tag(self.painter, point, Align2::CENTER_CENTER, text, colour);
        }
    }

    /// The ray under a point of the screen, as its start and its direction.
    pub fn ray(&self, pointer: Pos2) -> Ray {
        let clip = (pointer - self.rect.center()) / self.rect.size() * vec2(2.0, -2.0);
        let from_clip = self.clip_from_body.as_dmat4().inverse();
        let [near, far] =
            [0.0, 0.999].map(|depth| from_clip.project_point3(glam::vec3(clip.x, clip.y, depth).as_dvec3()).as_vec3());
        Ray::new(near, (far - near).normalize())
    }
}

const TAG_MARGIN: Vec2 = vec2(8.0, 4.0);

fn tag_text(painter: &Painter, text: &str) -> Arc<Galley> {
    painter.layout_no_wrap(text.to_owned(), theme::bold(11.0), Color32::PLACEHOLDER)
}

pub fn tag_size(painter: &Painter, text: &str) -> Vec2 {
    tag_text(painter, text).size() + 2.0 * TAG_MARGIN
}

/// A few words on a dark ground.
pub fn tag(painter: &Painter, at: Pos2, anchor: Align2, text: &str, colour: Color32) -> Rect {
    let galley = tag_text(painter, text);
    let rect = anchor.anchor_size(at, galley.size() + 2.0 * TAG_MARGIN);
    painter.rect_filled(rect, 5, theme::SMOKE);
    painter.galley(rect.min + TAG_MARGIN, galley, colour);
    rect
}
