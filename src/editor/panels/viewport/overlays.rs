//! What the physics sees, drawn over the picture.

use std::f32::consts::TAU;

use egui::{Align2, Color32, Painter, Pos2, Rect, Stroke, vec2};
use glam::{Mat4, Vec3, Vec4};
use rapier3d::parry::shape::{Shape, TypedShape};

use crate::{
    editor::theme,
    render::{self, camera::View},
    sim::World,
};

#[derive(Debug, Clone, Copy, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub struct Overlays {
    centre_of_mass: bool,
    collision_shapes: bool,
    contacts: bool,
    suspension: bool,
    tyre_forces: bool,
}

impl Overlays {
    pub fn switches(&mut self) -> [(&'static str, &mut bool); 5] {
        [
            ("Centre of mass", &mut self.centre_of_mass),
            ("Collision shapes", &mut self.collision_shapes),
            ("Contacts", &mut self.contacts),
            ("Suspension travel", &mut self.suspension),
            ("Tyre forces", &mut self.tyre_forces),
        ]
    }
}

/// Draws in the vehicle's own axes.
struct Pen<'a> {
    painter: &'a Painter,
    rect: Rect,
    clip_from_body: Mat4,
}

impl Pen<'_> {
    fn on_screen(&self, clip: Vec4) -> Pos2 {
        self.rect.center() + vec2(clip.x, -clip.y) / clip.w * self.rect.size() / 2.0
    }

    fn point(&self, at: Vec3) -> Option<Pos2> {
        Some(self.clip_from_body * at.extend(1.0)).filter(|clip| clip.z > 0.0).map(|clip| self.on_screen(clip))
    }

    /// What of the line lies in front of the camera.
    fn segment(&self, from: Vec3, to: Vec3) -> Option<[Pos2; 2]> {
        let [a, b] = [from, to].map(|end| self.clip_from_body * end.extend(1.0));
        let cut = |end: Vec4, other: Vec4| {
            self.on_screen(if end.z < 0.0 { end.lerp(other, end.z / (end.z - other.z)) } else { end })
        };
        (a.z > 0.0 || b.z > 0.0).then(|| [cut(a, b), cut(b, a)])
    }

    fn line(&self, from: Vec3, to: Vec3, width: f32, colour: Color32) {
        self.segment(from, to).into_iter().for_each(|ends| _ = self.painter.line_segment(ends, (width, colour)));
    }

    fn arrow(&self, from: Vec3, along: Vec3, colour: Color32) {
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

    fn circle(&self, centre: Vec3, [u, v]: [Vec3; 2], colour: Color32) {
        let around = |step: u32| centre + u * (TAU * step as f32 / 28.0).cos() + v * (TAU * step as f32 / 28.0).sin();
        (0..28).for_each(|step| self.line(around(step), around(step + 1), 1.0, colour));
    }
}

pub(super) fn draw(painter: &Painter, rect: Rect, view: &View, world: &World, time: f64, shown: Overlays) {
    let pen =
        Pen { painter, rect, clip_from_body: view.clip_from_world(rect.aspect_ratio()) * render::placed(world, time) };
    let (vehicle, blueprint) = (world.vehicle(), world.vehicle().blueprint());
    let (chassis, mass) = (vehicle.chassis(), blueprint.mass());
    let body_from_world = chassis.rotation.inverse();
    if shown.collision_shapes {
        for part in blueprint.vehicle().body.parts.iter().filter(|part| part.collides) {
            let solid = part.shape.solid();
            for (position, rotation) in part.placements() {
                outline(
                    &Pen {
                        clip_from_body: pen.clip_from_body * Mat4::from_rotation_translation(rotation, position),
                        ..pen
                    },
                    &*solid,
                );
            }
        }
    }
    // A wheel's share of the weight is drawn this long, in m.
    let scale = 0.3 * blueprint.wheelbase().max(1.0) * blueprint.wheels.len() as f32
        / (mass.total * blueprint.vehicle().gravity.max(1.0));
    for (index, (wheel, plan)) in vehicle.wheels().iter().zip(&blueprint.wheels).enumerate() {
        let colour = theme::wheel(index);
        if shown.collision_shapes {
            pen.circle(wheel.hub, [Vec3::Y, Vec3::Z].map(|axis| wheel.rotation * axis * plan.radius), colour);
        }
        if shown.suspension {
            let outside = Vec3::X * (plan.width / 2.0 + 0.06).copysign(plan.hub.x);
            let on_stop = plan.rates.travel - wheel.compression < 1e-3;
            pen.line(plan.hub + outside, plan.hub_at(plan.rates.travel) + outside, 7.0, theme::SMOKE);
            pen.line(plan.hub + outside, wheel.hub + outside, 4.0, if on_stop { theme::BAD } else { colour });
            if let Some(top) = pen.point(plan.hub_at(plan.rates.travel) + outside) {
                let share = 100.0 * wheel.compression / plan.rates.travel.max(1e-6);
                super::tag(painter, top - vec2(0.0, 3.0), Align2::CENTER_BOTTOM, &format!("{share:.0}%"), colour);
            }
        }
        let Some(touch) = wheel.touch.filter(|_| wheel.load > 0.0) else { continue };
        let point = mass.centre + body_from_world * touch.arm;
        if shown.contacts {
            pen.circle(
                point,
                [touch.forward, touch.left].map(|axis| body_from_world * axis * 0.3 * plan.radius),
                colour,
            );
            pen.arrow(point, body_from_world * touch.normal * plan.radius, theme::STRONG);
        }
        if shown.tyre_forces {
            pen.arrow(point, body_from_world * touch.normal * wheel.load * scale, colour.gamma_multiply(0.65));
            pen.arrow(
                point,
                body_from_world * (touch.forward * wheel.longitudinal_force + touch.left * wheel.lateral_force) * scale,
                colour,
            );
        }
    }
    for point in vehicle
        .scrapes(world.physics())
        .filter(|_| shown.contacts)
        .filter_map(|point| pen.point(body_from_world * (point - chassis.origin)))
    {
        painter.circle(point, 4.0, theme::BAD, (1.0, theme::STRONG));
    }
    if let Some(centre) = pen.point(mass.centre).filter(|_| shown.centre_of_mass) {
        let drop = world.cast(chassis.centre(), Vec3::NEG_Y, 5.0).map_or(0.0, |hit| hit.0);
        pen.line(mass.centre, mass.centre + body_from_world * Vec3::NEG_Y * drop, 1.5, theme::CHANGED);
        painter.circle(centre, 7.0, Color32::BLACK, (1.5, theme::CHANGED));
        for first in [0, 8] {
            let rim = (first..=first + 4).map(|step| centre + egui::Vec2::angled(TAU * step as f32 / 16.0) * 7.0);
            painter.add(egui::Shape::convex_polygon(
                [centre].into_iter().chain(rim).collect(),
                theme::CHANGED,
                Stroke::NONE,
            ));
        }
    }
}

fn outline(pen: &Pen, shape: &dyn Shape) {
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
    edges.iter().for_each(|&[a, b]| pen.line(points[a as usize], points[b as usize], 1.0, theme::GOOD));
}
