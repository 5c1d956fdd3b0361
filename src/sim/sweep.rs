//! Finds where a wheel first touches a collider as it moves along its suspension.
//!
//! A wheel is an ellipsoid: round from the side, with a crowned tread. Squeezing space turns it into a unit sphere,
//! and a sphere against a triangle has an exact answer. An iterative cast is a few tenths of a millimetre out, which a
//! damper would feel as a rough road.

use glam::{Quat, Vec3, Vec3A};
use rapier3d::{
    geometry::Collider,
    math::Pose,
    parry::{
        bounding_volume::{Aabb, BoundingVolume},
        query::{Ray, ShapeCastOptions, cast_shapes},
        shape::{Cylinder, RoundShape, Shape, TypedShape},
    },
};

use crate::model::wheel_plan::WheelPlan;

/// Ground steeper than 80° to the suspension is a wall, and left to the body's own collisions.
pub(super) const MIN_COSINE: f32 = 0.173_648;

#[derive(Debug, Clone, Copy)]
pub(super) enum Probe {
    Point,
    Ellipsoid {
        radius: f32,
        half_width: f32,
    },
    /// With sharp edges: measured, Jolt's bears on the very edge of its tread, whatever rounding it is given.
    Cylinder {
        radius: f32,
        half_width: f32,
    },
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Sweep {
    pub probe: Probe,
    pub start: Vec3A,
    pub direction: Vec3A,
    pub reach: f32,
    /// The axis that the probe is round about.
    pub axis: Vec3A,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Hit {
    pub distance: f32,
    /// From the sweep's start.
    pub point: Vec3A,
    pub normal: Vec3A,
}

impl Probe {
    pub fn tyre(plan: &WheelPlan) -> Self {
        Self::Ellipsoid { radius: plan.radius, half_width: (plan.width / 2.0).clamp(0.02 * plan.radius, plan.radius) }
    }
}

impl Sweep {
    /// The box around all that the probe passes through.
    fn bounds(&self) -> Aabb {
        let size = match self.probe {
            Probe::Point => Vec3A::splat(1e-3),
            Probe::Ellipsoid { radius, half_width } => {
                let squares = radius * radius + self.axis * self.axis * (half_width * half_width - radius * radius);
                squares.abs().sqrt() + 1e-3
            }
            Probe::Cylinder { radius, half_width } => Vec3A::splat(radius.hypot(half_width)),
        };
        let end = self.start + self.direction * self.reach;
        Aabb::new((self.start.min(end) - size).into(), (self.start.max(end) + size).into())
    }

    /// `bounds` are the collider's. It takes a copy, so that the sweep can stay in registers on the way to a plane.
    #[inline(never)]
    pub fn against_within(self, bounds: &Aabb, collider: &Collider) -> Option<Hit> {
        bounds.intersects(&self.bounds()).then(|| self.against(collider.shape(), collider.position()))?
    }

    fn against(&self, shape: &dyn Shape, pose: &Pose) -> Option<Hit> {
        let back = pose.rotation.inverse();
        let local = Self {
            start: back * (self.start - Vec3A::from(pose.translation)),
            direction: back * self.direction,
            axis: back * self.axis,
            ..*self
        };
        let hit = local.against_local(shape).filter(|hit| local.accepts(hit))?;
        Some(Hit { point: pose.rotation * hit.point, normal: pose.rotation * hit.normal, ..hit })
    }

    fn accepts(&self, hit: &Hit) -> bool {
        hit.distance <= self.reach && self.can_stand_on(hit.normal)
    }

    fn can_stand_on(&self, normal: Vec3A) -> bool {
        -normal.dot(self.direction) >= MIN_COSINE
    }

    fn against_local(&self, shape: &dyn Shape) -> Option<Hit> {
        match (self.probe, shape.as_typed_shape()) {
            (_, TypedShape::HalfSpace(plane)) => self.against_plane(Vec3A::ZERO, plane.normal.into()),
            (_, TypedShape::Compound(compound)) => {
                compound.shapes().iter().filter_map(|(pose, shape)| self.against(&**shape, pose)).min_by(nearer)
            }
            // Parry's ray can slip between two triangles, or take the wrong cell, exactly on their edge.
            (Probe::Point, TypedShape::HeightField(_) | TypedShape::TriMesh(_)) => {
                self.nearest_of_triangles(shape, |corners, _| self.ray_against_triangle(corners)).flatten()
            }
            (Probe::Point, _) => {
                let hit = shape.cast_local_ray_and_get_normal(
                    &Ray::new(self.start.into(), self.direction.into()),
                    self.reach,
                    true,
                )?;
                Some(Hit {
                    distance: hit.time_of_impact,
                    point: self.direction * hit.time_of_impact,
                    normal: hit.normal.into(),
                })
            }
            (Probe::Ellipsoid { radius, half_width }, _) => self
                .nearest_of_triangles(shape, |corners, reach| self.against_triangle(corners, reach, radius, half_width))
                .unwrap_or_else(|| self.against_curved(shape, radius, half_width, 0.9)),
            (Probe::Cylinder { radius, half_width }, _) => self.against_curved(shape, radius, half_width, 0.01),
        }
    }

    /// `None` for a shape that is not made of triangles. `against` is told the distance to beat.
    fn nearest_of_triangles(
        &self,
        shape: &dyn Shape,
        against: impl Fn([Vec3A; 3], f32) -> Option<Hit>,
    ) -> Option<Option<Hit>> {
        let mut nearest: Option<Hit> = None;
        let mut visit = |corners: [Vec3; 3]| {
            let reach = nearest.map_or(self.reach, |hit| hit.distance);
            nearest = against(corners.map(Vec3A::from), reach).filter(|hit| hit.distance <= reach).or(nearest);
        };
        for_triangles(shape, &self.bounds(), &mut visit).then_some(nearest)
    }

    fn ray_against_triangle(&self, corners: [Vec3A; 3]) -> Option<Hit> {
        /// Neighbouring triangles overlap by this much, in m.
        const SEAM: f32 = 1e-3;
        let wound = (corners[1] - corners[0]).cross(corners[2] - corners[0]).try_normalize()?;
        let hit = self.against_plane(corners[0], wound * -wound.dot(self.direction).signum())?;
        let is_inside = |index: usize| {
            let edge = corners[(index + 1) % 3] - corners[index];
            edge.cross(self.start - corners[index] + hit.point).dot(wound) >= -SEAM * edge.length()
        };
        (hit.distance >= 0.0 && (0..3).all(is_inside)).then_some(hit)
    }

    /// The plane passes through `point`.
    #[inline(always)]
    pub fn against_plane(&self, point: Vec3A, normal: Vec3A) -> Option<Hit> {
        let lean = self.axis.dot(normal);
        let across = normal - self.axis * lean;
        let lowest = match self.probe {
            Probe::Point => Vec3A::ZERO,
            Probe::Ellipsoid { radius, half_width } => {
                let stretched = across * radius.powi(2) + self.axis * (lean * half_width.powi(2));
                -stretched / stretched.dot(normal).sqrt()
            }
            Probe::Cylinder { radius, half_width } => {
                // Even dead level it is on one edge, so it rocks from step to step as Jolt's does.
                let edge = if lean < 0.0 { -1.0 } else { 1.0 };
                -(across.normalize_or_zero() * radius + self.axis * (edge * half_width))
            }
        };
        let distance = ((self.start - point).dot(normal) + lowest.dot(normal)) / -normal.dot(self.direction);
        Some(Hit { distance, point: self.direction * distance + lowest, normal }).filter(|hit| self.accepts(hit))
    }

    /// `rounding` is the share of the probe's smaller half size that its edges are rounded by.
    fn against_curved(&self, shape: &dyn Shape, radius: f32, half_width: f32, rounding: f32) -> Option<Hit> {
        let round = rounding * half_width.min(radius);
        let wheel = RoundShape { inner_shape: Cylinder::new(half_width - round, radius - round), border_radius: round };
        let pose = Pose::from_parts(self.start.into(), Quat::from_rotation_arc(Vec3::Y, self.axis.into()));
        let options = ShapeCastOptions::with_max_time_of_impact(self.reach);
        let hit =
            cast_shapes(&Pose::IDENTITY, Vec3::ZERO, shape, &pose, self.direction.into(), &wheel, options).ok()??;
        Some(Hit {
            distance: hit.time_of_impact,
            point: Vec3A::from(hit.witness1) - self.start,
            normal: hit.normal1.into(),
        })
    }

    fn against_triangle(&self, corners: [Vec3A; 3], reach: f32, radius: f32, half_width: f32) -> Option<Hit> {
        let face = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
        let facing = -face.dot(self.direction) * face.dot(self.start - corners[0]).signum();
        // A kerb's edge also belongs to its top, so faces too steep to stand on can be passed over whole.
        if facing <= MIN_COSINE * face.length() {
            return None;
        }
        let scale = |v: Vec3A, across: f32, along: f32| v * across + self.axis * (v.dot(self.axis) * (along - across));
        let squeeze = |v: Vec3A| scale(v, 1.0 / radius, 1.0 / half_width);
        let motion = squeeze(self.direction);
        let (distance, point) = unit_sphere_meets(corners.map(|corner| squeeze(corner - self.start)), motion, reach)?;
        let normal = squeeze(motion * distance - point).normalize();
        self.can_stand_on(normal).then(|| Hit { distance, point: scale(point, radius, half_width), normal })
    }
}

fn nearer(a: &Hit, b: &Hit) -> std::cmp::Ordering {
    a.distance.total_cmp(&b.distance)
}

/// When and where a unit sphere, moving from the origin at `motion`, first touches a triangle.
fn unit_sphere_meets(corners: [Vec3A; 3], motion: Vec3A, latest: f32) -> Option<(f32, Vec3A)> {
    let edges = [0, 1, 2].map(|index| (corners[index], corners[(index + 1) % 3] - corners[index]));
    let wound = edges[0].1.cross(edges[1].1);
    let side = -wound.dot(motion).signum();
    let passes_outside = |&(from, edge): &(Vec3A, Vec3A)| {
        let outward = motion.cross(edge) * side;
        from.dot(outward) < 0.0 && from.dot(outward).powi(2) > outward.length_squared()
    };
    if edges.iter().any(passes_outside) {
        return None;
    }
    let normal = wound.try_normalize()? * side;
    let time = (1.0 + normal.dot(corners[0])) / normal.dot(motion);
    if time > latest {
        return None;
    }
    let point = motion * time - normal;
    let is_beyond = |(from, edge): &(Vec3A, Vec3A)| edge.cross(point - *from).dot(wound) < 0.0;
    if !edges.iter().any(is_beyond) {
        return (time >= 0.0).then_some((time, point));
    }
    // When the centre first comes within 1 of `target`, with both seen along a direction, if that is not zero.
    let arrival = |target: Vec3A, along: Vec3A| {
        let [target, motion] = [target, motion].map(|whole| whole - along * whole.dot(along));
        let closest = target.dot(motion) / motion.length_squared();
        let spare = 1.0 - (target - motion * closest).length_squared();
        (spare >= 0.0).then(|| closest - (spare / motion.length_squared()).sqrt())
    };
    let on_edges = edges.iter().filter_map(|&(from, edge)| {
        let (along, length) = edge.normalize_and_length();
        let time = arrival(from, along)?;
        let reached = (motion * time - from).dot(along);
        (0.0..=length).contains(&reached).then_some((time, from + along * reached))
    });
    let on_corners = corners.iter().filter_map(|&corner| Some((arrival(corner, Vec3A::ZERO)?, corner)));
    on_edges.chain(on_corners).min_by(|a, b| a.0.total_cmp(&b.0)).filter(|first| first.0 >= 0.0)
}

/// Visits the shape's triangles that may lie within `bounds`. False if it is not made of triangles.
fn for_triangles(shape: &dyn Shape, bounds: &Aabb, visit: &mut impl FnMut([Vec3; 3])) -> bool {
    match shape.as_typed_shape() {
        TypedShape::Cuboid(cuboid) => {
            for (axis, side) in (0..3).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
                let [out, u, v] = [0, 1, 2].map(|turn| Vec3::AXES[(axis + turn) % 3] * cuboid.half_extents);
                let middle = out * side;
                let sign = Vec3::AXES[axis] * side;
                // Only those that the bounds reach, which under a wheel is the top alone.
                if middle.dot(sign) > bounds.mins.dot(sign).max(bounds.maxs.dot(sign)) {
                    continue;
                }
                visit([middle - u - v, middle + u - v, middle + u + v]);
                visit([middle - u - v, middle + u + v, middle - u + v]);
            }
        }
        TypedShape::ConvexPolyhedron(hull) => {
            for face in hull.faces() {
                let ring = &hull.vertices_adj_to_face()[face.first_vertex_or_edge as usize..]
                    [..face.num_vertices_or_edges as usize];
                for pair in ring[1..].windows(2) {
                    visit([ring[0], pair[0], pair[1]].map(|index| hull.points()[index as usize]));
                }
            }
        }
        TypedShape::TriMesh(mesh) => {
            mesh.bvh().intersect_aabb(bounds).for_each(|index| visit(*mesh.triangle(index).vertices()))
        }
        TypedShape::HeightField(field) => {
            field.map_elements_in_local_aabb(bounds, &mut |_, triangle| visit(*triangle.vertices()))
        }
        _ => return false,
    }
    true
}
