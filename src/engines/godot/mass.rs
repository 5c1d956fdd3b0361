//! The centre of mass and the inertia that each of Godot's back ends takes from a body's shapes.

use glam::{Mat3, Quat, Vec3, vec3};
use rapier3d::prelude::SharedShape;

use super::{rig::Rig, scene::Scene, syntax};
use crate::{geometry::scene::bounds, model::Mass};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum BackEnd {
    Godot,
    Jolt,
    /// Godot 3's default.
    Bullet,
}

#[derive(Debug, Clone)]
pub(super) enum Form {
    Box,
    Sphere,
    Cylinder,
    Capsule,
    Hull(Vec<Vec3>),
    Triangles(Vec<Vec3>),
}

/// A shape in its body, in the scene's axes.
#[derive(Debug, Clone)]
pub(super) struct Solid {
    pub node: usize,
    pub form: Form,
    /// Of the box around it, before its node's scale. A round one stands along y.
    pub size: Vec3,
    pub scale: Vec3,
    pub rotation: Quat,
    pub position: Vec3,
}

fn box_inertia(size: Vec3) -> Mat3 {
    Mat3::from_diagonal((size.length_squared() - size * size) / 12.0)
}

impl Solid {
    fn exact(&self) -> Option<SharedShape> {
        let half = self.size * self.scale / 2.0;
        Some(match &self.form {
            Form::Box => SharedShape::cuboid(half.x, half.y, half.z),
            Form::Sphere => SharedShape::ball(half.x),
            Form::Cylinder => SharedShape::cylinder(half.y, half.x),
            Form::Capsule => SharedShape::capsule_y((half.y - half.x).max(0.0), half.x),
            Form::Hull(points) => {
                SharedShape::convex_hull(&points.iter().map(|point| *point * self.scale).collect::<Vec<_>>())?
            }
            Form::Triangles(_) => return None,
        })
    }

    /// Its volume, and its centre and its inertia for each kilogram in its own axes.
    fn weighed(&self, back_end: BackEnd) -> (f32, Vec3, Mat3) {
        let boxed = (self.size * self.scale).element_product();
        let exact = self.exact().map(|shape| shape.mass_properties(1.0)).filter(|exact| exact.mass() > 0.0);
        match (back_end, &self.form, exact) {
            (BackEnd::Jolt, _, Some(exact)) => {
                (exact.mass(), exact.local_com, exact.reconstruct_inertia_matrix() / exact.mass())
            }
            (BackEnd::Jolt, _, None) => (boxed, Vec3::ZERO, Mat3::from_diagonal(Vec3::splat(0.4))),
            (_, Form::Sphere, Some(exact)) => {
                (exact.mass(), Vec3::ZERO, Mat3::from_diagonal(0.1 * self.size * self.size))
            }
            (_, Form::Cylinder | Form::Capsule, Some(exact)) => (exact.mass(), Vec3::ZERO, box_inertia(self.size)),
            _ => (boxed, Vec3::ZERO, box_inertia(self.size)),
        }
    }
}

impl Scene<'_> {
    pub fn back_end(&self) -> BackEnd {
        let name = self.value(&self.physics(), "3d/physics_engine").unwrap_or_default();
        match name.as_str().unwrap_or_default() {
            name if name.starts_with("Jolt") => BackEnd::Jolt,
            "DEFAULT" | "Bullet" if self.is_old(0) => BackEnd::Bullet,
            _ => BackEnd::Godot,
        }
    }

    /// `None` if the node has no shape of a kind that is known.
    pub fn solid(&self, node: usize) -> Option<Solid> {
        let shape = self.shape(node)?;
        let (scale, mut rotation, position) = self.transform(node).ok()?.to_scale_rotation_translation();
        let width = 2.0 * self.number(&shape, "radius");
        let round = vec3(width, self.number(&shape, "height"), width);
        let points = |key| {
            let numbers = syntax::numbers(self.pair(&shape.layers, key)?.1.value)?;
            let points: Vec<Vec3> = numbers.as_chunks().0.iter().map(|&point| Vec3::from(point)).collect();
            let (low, high) =
                bounds(points.iter().copied()).filter(|(low, high)| low.abs().max(high.abs()).max_element() < 1e3)?;
            Some((points, high - low))
        };
        let (form, size) = match shape.class {
            "BoxShape" => (Form::Box, self.vector(&shape, "size") + 2.0 * self.vector(&shape, "extents")),
            "SphereShape" => (Form::Sphere, Vec3::splat(width)),
            "CylinderShape" => (Form::Cylinder, round),
            "CapsuleShape" if self.is_old(0) => {
                rotation *= Quat::from_rotation_x(std::f32::consts::FRAC_PI_2);
                (Form::Capsule, round + Vec3::Y * width)
            }
            "CapsuleShape" => (Form::Capsule, round),
            "ConvexPolygonShape" => points("points").map(|(points, size)| (Form::Hull(points), size))?,
            "ConcavePolygonShape" => points("data").map(|(points, size)| (Form::Triangles(points), size))?,
            _ => return None,
        };
        rotation.is_finite().then(|| Solid {
            node,
            form,
            size,
            scale: scale.abs(),
            rotation: rotation.normalize(),
            position,
        })
    }

    pub fn solids(&self, rig: &Rig) -> Vec<Solid> {
        rig.shapes
            .iter()
            .filter(|&&node| !self.is_on(&self.object(node), "disabled"))
            .filter_map(|&node| self.solid(node))
            .collect()
    }

    /// Godot refuses a centre that is written before its mode.
    pub fn centre_is_refused(&self, rig: &Rig) -> bool {
        let layers = &self.nodes[rig.body].layers;
        let written = self.pair(layers, "center_of_mass").zip(self.pair(layers, "center_of_mass_mode"));
        written.is_some_and(|(centre, mode)| centre.0 == mode.0 && centre.1.start < mode.1.start)
    }

    /// In the scene's axes.
    pub fn mass(&self, rig: &Rig) -> Mass {
        let body = self.object(rig.body);
        let back_end = self.back_end();
        let total = self.number(&body, "mass");
        let solids = self.solids(rig);
        let weighed: Vec<_> = solids.iter().map(|solid| (solid, solid.weighed(back_end))).collect();
        let volume: f32 = weighed.iter().map(|(_, own)| own.0).sum();
        let pieces = weighed.iter().filter(|_| volume > 0.0).map(|(solid, (own, centre, inertia))| {
            let turn = Mat3::from_quat(solid.rotation);
            (total * own / volume, solid.position + turn * *centre, turn * *inertia * turn.transpose())
        });
        let centre = match self.number(&body, "center_of_mass_mode") == 1.0 {
            true if !self.centre_is_refused(rig) => self.vector(&body, "center_of_mass"),
            false if back_end != BackEnd::Bullet => pieces.clone().map(|(mass, at, _)| at * (mass / total)).sum(),
            _ => Vec3::ZERO,
        };
        let mut inertia = match back_end {
            BackEnd::Bullet if volume > 0.0 => {
                let corners = solids.iter().flat_map(|solid| {
                    let half = Mat3::from_quat(solid.rotation).abs() * (solid.size * solid.scale / 2.0);
                    [solid.position - half, solid.position + half]
                });
                box_inertia(bounds(corners).map_or(Vec3::ONE, |(low, high)| high - low)) * total
            }
            _ if volume > 0.0 => {
                pieces.map(|(mass, at, own)| (own + crate::model::mass::offset_inertia(at - centre)) * mass).sum()
            }
            BackEnd::Jolt => Mat3::IDENTITY * total,
            _ => Mat3::IDENTITY,
        };
        let given = self.vector(&body, "inertia");
        for axis in (0..3).filter(|&axis| given[axis] > 0.0) {
            for other in (0..3).filter(|_| back_end == BackEnd::Jolt || given.min_element() > 0.0) {
                inertia.col_mut(axis)[other] = 0.0;
                inertia.col_mut(other)[axis] = 0.0;
            }
            inertia.col_mut(axis)[axis] = given[axis];
        }
        Mass { total, centre, inertia }
    }
}
