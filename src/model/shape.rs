//! The forms that a part can have.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec3};
use rapier3d::{geometry::SharedShape, parry::shape::TypedShape};

use super::{
    Curve,
    declare::choice,
    schema::{FRACTION, Meta, POSITION, SIZE, num},
};

/// How wide a cabin's roof is, as a share of its base.
pub(crate) const ROOF_WIDTH: f32 = 0.8;
const TAPER: Meta = num("×", (0.1, 1.5), (0.0, 100.0));

choice! {
    /// The form of a part.
    pub enum Shape by "kind" {
        /// A box.
        Box {
            /// Width, height and length.
            size: Vec3 = vec3(1.6, 0.5, 4.0) => SIZE,
        }
        /// Bodywork with a side profile, rounded shoulders, lamps and wheel arches.
        Shell {
            /// Width, height and length.
            size: Vec3 = vec3(1.7, 0.65, 4.4) => SIZE,
            /// Height as a share of the whole, from the tail (0) to the nose (1).
            profile: Curve = Curve::new([(0.0, 0.8), (0.05, 0.97), (0.65, 1.0), (0.95, 0.82), (1.0, 0.65)])
                => num("", (0.0, 1.0), (0.05, 1.0)).against(FRACTION),
        }
        /// Windows, pillars and a roof. The cockpit camera sits in it.
        Cabin {
            /// Width, height and length at the base of the windows.
            size: Vec3 = vec3(1.5, 0.48, 2.4) => SIZE,
            /// Share of the length that the windscreen covers.
            front_slope: f32 = 0.27 => num("", (0.0, 0.6), (0.0, 0.6)),
            /// Share of the length that the rear window covers.
            rear_slope: f32 = 0.2 => num("", (0.0, 0.39), (0.0, 0.39)),
        }
        /// An upright cylinder, or a prism.
        Cylinder {
            /// From the axis to the side, or to a prism's edges.
            radius: f32 = 0.3 => SIZE,
            /// Along the axis.
            length: f32 = 0.5 => SIZE,
            /// From 3 up it is a prism with this many faces. Fewer is round.
            sides: u32 = 0 => num("", (0.0, 12.0), (0.0, 64.0)),
        }
        /// A ball.
        Sphere {
            /// From the centre to the surface.
            radius: f32 = 0.2 => SIZE,
        }
        /// A stretched ball, for fuselages, canopies and tanks.
        Ellipsoid {
            /// Width, height and length.
            size: Vec3 = vec3(1.0, 1.0, 2.0) => SIZE,
        }
        /// A box whose top is larger or smaller than its base.
        Frustum {
            /// Width and length of the base, with the height between them.
            size: Vec3 = vec3(1.6, 0.5, 3.0) => SIZE,
            /// The top's width, as a multiple of the base's.
            top_width: f32 = 0.8 => TAPER,
            /// The top's length, as a multiple of the base's.
            top_length: f32 = 0.8 => TAPER,
            /// How far forward of the base the top lies.
            top_shift: f32 = 0.0 => POSITION,
        }
        /// A boat's hull, with a V-shaped bottom and a bow that rises to a point.
        Hull {
            /// Beam, depth and length.
            size: Vec3 = vec3(2.2, 1.0, 6.0) => SIZE,
            /// Share of the depth that the V takes. Deeper carves turns and rides softly. Flatter planes sooner.
            deadrise: f32 = 0.3 => num("", (0.0, 0.7), (0.0, 0.9)),
            /// Share of the length over which it narrows to the bow.
            bow: f32 = 0.45 => num("", (0.1, 0.8), (0.02, 0.95)),
        }
        /// The convex hull of some points. Importing a model takes them from its mesh.
        Convex {
            /// Stretches it along the left, up and forward axes.
            scale: Vec3 = Vec3::ONE => num("×", (0.5, 2.0), (0.001, 1000.0)),
            /// Each left, up and forward of the part's centre.
            points: Vec<Vec3> = vec![vec3(0.5, -0.3, -0.5), vec3(-0.5, -0.3, -0.5), vec3(0.0, -0.3, 0.6), Vec3::Y / 2.0]
                => POSITION.items(4, 256),
        }
        /// A point mass: ballast that moves the centre of mass, and is neither drawn nor hit.
        Point {}
    }
}

impl Shape {
    /// Width, height and length of the box around it that is centred where it is.
    pub(crate) fn size(&self) -> Vec3 {
        match *self {
            Self::Box { size }
            | Self::Shell { size, .. }
            | Self::Cabin { size, .. }
            | Self::Ellipsoid { size }
            | Self::Hull { size, .. } => size,
            Self::Cylinder { radius, length, .. } => vec3(2.0 * radius, length, 2.0 * radius),
            Self::Sphere { radius } => Vec3::splat(2.0 * radius),
            Self::Frustum { .. } | Self::Convex { .. } => {
                2.0 * self.corners().iter().fold(Vec3::splat(5e-4), |half, corner| half.max(corner.abs()))
            }
            Self::Point {} => Vec3::splat(0.01),
        }
    }

    /// Half of a hull's section at `along`, from −1 at the stern to 1 at the bow: keel, chine and gunwale, as (x, y)
    /// in a box from −1 to 1.
    pub(crate) fn hull_section(deadrise: f32, bow: f32, along: f32) -> [Vec2; 3] {
        let into_bow = ((along - (1.0 - 2.0 * bow)) / (2.0 * bow)).max(0.0);
        let (width, keel) = (1.0 - 0.97 * into_bow.powf(2.2), -1.0 + 1.9 * into_bow.powi(3));
        let chine = keel + deadrise * (1.0 - keel);
        [Vec2::new(0.0, keel), Vec2::new(0.86 * width * (1.0 - 0.3 * into_bow.powi(2)), chine), Vec2::new(width, 1.0)]
    }

    /// Points whose convex hull it is. Curved shapes are given in facets.
    fn corners(&self) -> Vec<Vec3> {
        // One side, in a box from −1 to 1.
        let both = |size: Vec3, side: Vec<Vec3>| -> Vec<Vec3> {
            side.iter().flat_map(|&point| [point, point.with_x(-point.x)]).map(|point| point * size / 2.0).collect()
        };
        let sill = [vec3(1.0, -1.0, -1.0), vec3(1.0, -1.0, 1.0)];
        let ring = |count: u32, radius: f32, y: f32| {
            let around = move |step: u32| Vec2::from_angle(TAU * step as f32 / count as f32) * radius;
            (0..count).map(around).map(move |point| vec3(point.y, y, point.x))
        };
        match *self {
            Self::Box { .. } | Self::Point {} => both(self.size(), [sill, sill.map(|low| low.with_y(1.0))].concat()),
            Self::Shell { size, ref profile } => {
                let stations = profile.points().iter().map(|point| point.0).chain([0.0, 1.0]);
                both(size, stations.map(|s| vec3(1.0, 2.0 * profile.at(s) - 1.0, 2.0 * s - 1.0)).chain(sill).collect())
            }
            Self::Cabin { size, front_slope, rear_slope } => {
                let roof = [1.0 - 2.0 * front_slope, 2.0 * rear_slope - 1.0].map(|z| vec3(ROOF_WIDTH, 1.0, z));
                both(size, [roof, sill].concat())
            }
            Self::Cylinder { radius, length, sides } => [-0.5, 0.5]
                .iter()
                .flat_map(|end| ring(if sides < 3 { 16 } else { sides }, radius, end * length))
                .collect(),
            Self::Sphere { .. } | Self::Ellipsoid { .. } => {
                let levels = (0..=6).map(|level| Vec2::from_angle(PI * (level as f32 / 6.0 - 0.5)));
                let rings = levels.flat_map(|level| ring(if level.x < 0.01 { 1 } else { 12 }, level.x, level.y));
                rings.map(|point| point * self.size() / 2.0).collect()
            }
            Self::Frustum { size, top_width, top_length, top_shift } => {
                let top = [-1.0, 1.0].map(|end| vec3(top_width, 1.0, end * top_length + 2.0 * top_shift / size.z));
                both(size, [sill, top].concat())
            }
            Self::Hull { size, deadrise, bow } => {
                let stations = [1.0, 0.7, 0.4, 0.18, 0.0].map(|left| 1.0 - 2.0 * bow * left).into_iter().chain([-1.0]);
                let section = |along| Self::hull_section(deadrise, bow, along).map(|point| point.extend(along));
                both(size, stations.flat_map(section).collect())
            }
            Self::Convex { scale, ref points } => points.iter().map(|point| *point * scale).collect(),
        }
    }

    fn convex(&self) -> SharedShape {
        let half = self.size() / 2.0;
        // Points in one plane have no hull, and the box around them stands in.
        SharedShape::convex_hull(&self.corners())
            .filter(|hull| hull.mass_properties(1.0).mass() > 1e-4 * half.element_product())
            .unwrap_or_else(|| SharedShape::cuboid(half.x, half.y, half.z))
    }

    /// The solid that collides and holds the mass.
    pub(crate) fn solid(&self) -> SharedShape {
        let half = self.size() / 2.0;
        match *self {
            Self::Box { .. } | Self::Point {} => SharedShape::cuboid(half.x, half.y, half.z),
            Self::Cylinder { radius, sides: 0..3, .. } => SharedShape::cylinder(half.y, radius),
            Self::Sphere { radius } => SharedShape::ball(radius),
            _ => self.convex(),
        }
    }

    /// Triangles that face outward and hold the same volume as [`Self::solid`].
    pub(crate) fn faces(&self) -> Vec<[Vec3; 3]> {
        let (points, triangles) = match self.convex().as_typed_shape() {
            TypedShape::ConvexPolyhedron(hull) => hull.to_trimesh(),
            _ => rapier3d::parry::shape::Cuboid::new(self.size() / 2.0).to_trimesh(),
        };
        let faces = triangles.iter().map(|triangle| triangle.map(|index| points[index as usize]));
        let volume: f32 = faces.clone().map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum();
        let ratio = self.solid().mass_properties(1.0).mass() / volume;
        let stretch = match self {
            Self::Cylinder { .. } => Vec3::splat(ratio.sqrt()).with_y(1.0),
            _ => Vec3::splat(ratio.cbrt()),
        };
        faces.map(|face| face.map(|corner| corner * stretch)).collect()
    }
}
