//! A convex hull that remembers its mass.
//!
//! Rapier asks a fast body's shapes for their centres in every step, and a hull works that out from its faces each time.
//! At road speeds that would cost as much as the rest of the step.

use glam::Vec3;
use rapier3d::{
    parry::{
        bounding_volume::{Aabb, BoundingSphere},
        query::{PointProjection, PointQuery, Ray, RayCast, RayIntersection},
        shape::{
            ConvexPolyhedron, FeatureId, PolygonalFeatureMap, Shape, ShapeType, SubShapeId, SupportMap, TypedShape,
        },
    },
    prelude::{MassProperties, Pose, SharedShape},
};

#[derive(Clone)]
struct Hull {
    shape: ConvexPolyhedron,
    /// At a density of 1.
    mass: MassProperties,
}

/// The same shape, and if it is a hull, one that is quicker to ask.
pub(super) fn weighed(shape: SharedShape) -> SharedShape {
    let hull = |hull: &ConvexPolyhedron| Hull { shape: hull.clone(), mass: hull.mass_properties(1.0) };
    shape.as_convex_polyhedron().map(hull).map_or(shape, SharedShape::new)
}

/// Methods that the shape itself answers.
macro_rules! forward {
    ($(fn $name:ident($($argument:ident: $kind:ty),*) -> $answer:ty;)*) => {$(
        fn $name(&self, $($argument: $kind),*) -> $answer {
            self.shape.$name($($argument),*)
        }
    )*};
}

impl Shape for Hull {
    fn mass_properties(&self, density: f32) -> MassProperties {
        if density == 1.0 { self.mass } else { self.shape.mass_properties(density) }
    }

    forward! {
        fn compute_local_aabb() -> Aabb;
        fn compute_local_bounding_sphere() -> BoundingSphere;
        fn compute_aabb(position: &Pose) -> Aabb;
        fn clone_dyn() -> Box<dyn Shape>;
        fn scale_dyn(scale: Vec3, subdivisions: u32) -> Option<Box<dyn Shape>>;
        fn shape_type() -> ShapeType;
        fn as_typed_shape() -> TypedShape<'_>;
        fn ccd_thickness() -> f32;
        fn ccd_angular_thickness() -> f32;
        fn is_convex() -> bool;
        fn as_support_map() -> Option<&dyn SupportMap>;
        fn as_polygonal_feature_map() -> Option<(&dyn PolygonalFeatureMap, f32)>;
        fn feature_normal_at_point(part: SubShapeId, feature: FeatureId, point: Vec3) -> Option<Vec3>;
    }
}

impl RayCast for Hull {
    forward! {
        fn cast_local_ray_and_get_normal(ray: &Ray, reach: f32, solid: bool) -> Option<RayIntersection>;
    }
}

impl PointQuery for Hull {
    forward! {
        fn project_local_point(point: Vec3, solid: bool) -> PointProjection;
        fn project_local_point_and_get_feature(point: Vec3) -> (PointProjection, FeatureId);
    }
}
