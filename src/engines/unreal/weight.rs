//! A class's mass and inertia.

use glam::Vec3;

use super::{
    family::Family,
    props::{Defaults, KG},
};

/// Mass, centre of mass, and moments of inertia about the left, up and forward axes.
pub(super) struct Weight {
    pub mass: f32,
    pub centre: Vec3,
    pub moments: Vec3,
}

pub(super) fn weight(class: &Defaults) -> Weight {
    let mass = match class.family {
        Family::KCar => class.num("ChassisMass") * KG,
        Family::Scripted => KG,
        _ => class.num("VehicleMass") * KG,
    };
    let tensor = |index| class.karma().items("KInertiaTensor").nth(index).map_or(0.4, |element| element.amount());
    let given = Vec3::from_array([3, 5, 0].map(tensor));
    let shaped =
        if class.karma().flag("bKNonSphericalInertia") { given } else { Vec3::splat(given.element_sum() / 3.0) };
    // Nothing can be simulated with next to no inertia about an axis.
    let usable = (shaped * (class.k * class.num("DrawScale")).powi(2)).max(Vec3::splat(1e-3));
    Weight { mass, centre: class.centre_of_mass(), moments: usable.max(Vec3::splat(usable.max_element() / 1e3)) * mass }
}
