//! Plain shapes that fill the estimated hull and look like a vehicle of its kind. The first holds all the mass.

use glam::{Vec3, vec3};

use super::{family::Family, props::Defaults};
use crate::{
    document::game::Hull,
    model::{
        Component, Curve, Finish, Part, Shape, Vehicle,
        component::{Fan, TiltingEngine},
    },
};

pub(super) const HULL: &str = "hull";
pub(super) const TURRET: &str = "turret";
pub(super) const GUN: &str = "gun";

pub(super) fn is_tank(class: &Defaults) -> bool {
    class.family.has("tread") || class.flag("bSpecialTankTurning") || class.flag("bHasTreads")
}

/// A point of the hull, where each axis runs from −0.5 to 0.5 across it.
pub(super) fn on(hull: &Hull, share: [f32; 3]) -> Vec3 {
    hull.position + hull.size * Vec3::from_array(share)
}

/// Makes parts from shares of the hull.
struct Shop<'a>(&'a Hull);

impl Shop<'_> {
    fn solid(&self, name: &str, at: [f32; 3], size: [f32; 3], shape: impl Fn(Vec3) -> Shape) -> Part {
        let shape = shape((self.0.size * Vec3::from_array(size)).max(Vec3::splat(0.01)));
        Part { name: name.to_owned(), position: on(self.0, at), shape, mirror: at[0] != 0.0, ..Part::default() }
    }

    fn trim(&self, name: &str, at: [f32; 3], size: [f32; 3], shape: impl Fn(Vec3) -> Shape, finish: Finish) -> Part {
        Part { collides: false, finish, ..self.solid(name, at, size, shape) }
    }

    fn car(&self, is_open: bool) -> Vec<Part> {
        let profile = [(0.0, 0.85), (0.06, 1.0), (0.62, 1.0), (0.95, 0.8), (1.0, 0.6)];
        let body = self.solid(HULL, [0.0; 3], [1.0; 3], |size| Shape::Shell { size, profile: Curve::new(profile) });
        let cabin = |size| Shape::Cabin { size, front_slope: 0.25, rear_slope: 0.12 };
        if !is_open {
            return vec![body, self.solid("cabin", [0.0, 0.85, -0.08], [0.88, 0.7, 0.5], cabin)];
        }
        let hoop = self.solid("roll hoop", [0.3, 1.0, -0.16], [0.04, 1.1, 0.03], cuboid);
        vec![
            body,
            self.trim("windscreen", [0.0, 0.7, 0.17], [0.7, 0.45, 0.1], tapered(0.85, 0.15), Finish::Glass),
            Part { finish: Finish::Metal, ..hoop },
            self.trim("roll bar", [0.0, 1.55, -0.16], [0.64, 0.1, 0.03], cuboid, Finish::Metal),
        ]
    }

    fn bike(&self) -> Vec<Part> {
        vec![
            self.solid(HULL, [0.0, 0.1, 0.0], [1.0, 0.8, 0.6], tapered(0.8, 1.25)),
            self.trim("tank", [0.0, 0.55, 0.14], [1.1, 0.5, 0.36], ellipsoid, Finish::Paint),
            self.trim("saddle", [0.0, 0.52, -0.22], [0.8, 0.16, 0.42], ellipsoid, Finish::Trim),
            self.trim("frame", [0.45, -0.35, 0.0], [0.12, 0.12, 0.92], cuboid, Finish::Metal),
        ]
    }

    /// `skirt` is how far its tracks reach below the hull, where it has no wheels to show.
    fn tank(&self, skirt: Option<f32>) -> Vec<Part> {
        let barrel = |size: Vec3| Shape::Cylinder { radius: size.x, length: size.z, sides: 0 };
        let gun = self.trim(GUN, [0.0, 0.8, 0.4], [0.03, 1.0, 0.5], barrel, Finish::Metal);
        let track = skirt.map(|skirt| {
            let depth = skirt / self.0.size.y;
            let size = [0.2, 0.7 + depth, 0.82];
            self.trim("track", [0.44, -0.15 - depth / 2.0, 0.0], size, tapered(1.0, 1.25), Finish::Trim)
        });
        let guard = self.trim("track guard", [0.45, 0.1, 0.0], [0.22, 0.06, 1.0], cuboid, Finish::Trim);
        vec![
            self.solid(HULL, [0.0; 3], [0.82, 1.0, 1.0], tapered(0.92, 0.78)),
            self.solid(TURRET, [0.0, 0.8, 0.0], [0.58, 0.6, 0.36], tapered(0.75, 0.75)),
            Part { rotation_deg: Vec3::X * 90.0, ..gun },
            track.unwrap_or(guard),
        ]
    }

    fn hover(&self) -> Vec<Part> {
        vec![
            self.solid(HULL, [0.0, -0.25, 0.0], [0.55, 0.5, 0.6], tapered(1.0, 1.2)),
            self.trim("fuselage", [0.0; 3], [0.32, 1.0, 1.0], ellipsoid, Finish::Paint),
            self.trim("windscreen", [0.0, 0.45, 0.12], [0.16, 0.6, 0.25], ellipsoid, Finish::Glass),
            self.trim("fin", [0.0, 0.55, -0.4], [0.02, 0.8, 0.18], tapered(1.0, 0.4), Finish::Accent),
        ]
    }

    fn chopper(&self) -> Vec<Part> {
        let skid = self.solid("skid", [0.3, -0.52, 0.05], [0.05, 0.08, 0.55], cuboid);
        vec![
            self.solid(HULL, [0.0, 0.0, 0.12], [0.6, 1.0, 0.76], ellipsoid),
            self.trim("canopy", [0.0, 0.2, 0.28], [0.42, 0.62, 0.34], ellipsoid, Finish::Glass),
            self.solid("tail", [0.0, 0.15, -0.32], [0.2, 0.32, 0.55], ellipsoid),
            self.trim("fin", [0.0, 0.5, -0.52], [0.03, 0.65, 0.13], tapered(1.0, 0.5), Finish::Accent),
            self.trim("wing", [0.0, 0.1, 0.02], [1.1, 0.08, 0.18], tapered(0.95, 0.7), Finish::Paint),
            Part { finish: Finish::Metal, ..skid },
        ]
    }
}

fn cuboid(size: Vec3) -> Shape {
    Shape::Box { size }
}

fn ellipsoid(size: Vec3) -> Shape {
    Shape::Ellipsoid { size }
}

fn tapered(top_width: f32, top_length: f32) -> impl Fn(Vec3) -> Shape {
    move |size| Shape::Frustum { size, top_width, top_length, top_shift: 0.0 }
}

pub(super) fn dress(vehicle: &mut Vehicle, class: &Defaults, hull: &Hull, mass: f32) {
    let shop = Shop(hull);
    let size = hull.size;
    let (mut parts, colour) = match class.family {
        Family::Scripted => (shop.hover(), vec3(0.5, 0.5, 0.55)),
        family if family.has("hover") => {
            let position = on(hull, [0.38, -0.1, -0.1]);
            let radius = 0.17 * size.x;
            vehicle.components.push(Component::Fan(Fan { position, radius, axis: Vec3::Y, ..Fan::default() }));
            (shop.hover(), vec3(0.15, 0.5, 0.62))
        }
        family if family.has("chopper") || family == Family::Plane => {
            let position = on(hull, [0.62, 0.1, 0.02]);
            let radius = 0.13 * size.x;
            let length = 0.7 * size.y;
            let engine = TiltingEngine { position, radius, length, ..TiltingEngine::default() };
            vehicle.components.push(Component::TiltingEngine(engine));
            (shop.chopper(), vec3(0.55, 0.16, 0.14))
        }
        _ if is_tank(class) => {
            let lowest = class.places("ThrusterOffsets").map(|thruster| thruster.y).reduce(f32::min);
            let ground = lowest.map(|y| y - 0.86 * class.num("HoverCheckDist") * class.uu);
            let skirt = ground.map(|ground| (on(hull, [0.0, -0.5, 0.0]).y - ground).clamp(0.0, size.y));
            (shop.tank(skirt), vec3(0.3, 0.34, 0.2))
        }
        _ if vehicle.axles.len() == 2 && size.x < 0.3 * size.z => (shop.bike(), vec3(0.7, 0.14, 0.1)),
        family if family.has("ro") => (shop.car(false), vec3(0.3, 0.36, 0.24)),
        _ => (shop.car(class.flag("bDrawDriverInTP")), vec3(0.72, 0.42, 0.12)),
    };
    parts[0].mass = mass;
    vehicle.body.parts = parts;
    vehicle.body.colour = colour;
}
