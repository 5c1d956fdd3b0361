//! What the curves mean together: a tyre that slips both ways, and a vehicle in a steady turn.

use glam::{Vec2, vec2};

use super::{
    Point, between,
    turn::{RADIUS, Turn},
};
use crate::{
    lab::specs,
    model::{Blueprint, Grip, law::Axis, units::STANDARD_GRAVITY},
};

/// Force over load, across against along, at one slip angle from a locked wheel to a spinning one.
pub(crate) fn combined_slip(blueprint: &Blueprint, wheel: usize, degrees: f32) -> Vec<Point> {
    let plan = &blueprint.wheels[wheel];
    let tyre = blueprint.tyre(plan);
    let friction = |axis, slip| tyre.friction(axis, slip, plan.static_load, tyre.surfaces.asphalt);
    let peak_slip = Vec2::from(plan.friction.peak_slip);
    let force = |ratio: f32| {
        if let Grip::Measured { law } = &tyre.grip {
            let loaded = law.under(plan.static_load, 0.0);
            return loaded.rolling(vec2(ratio, degrees.to_radians().tan()), peak_slip).0 / loaded.load
                * tyre.surfaces.asphalt;
        } else if !tyre.grip.combines_slips() {
            let along = friction(Axis::Longitudinal, ratio.abs()).copysign(ratio);
            return vec2(along, friction(Axis::Lateral, degrees.to_radians()));
        }
        let slip = vec2(ratio, degrees.to_radians().tan());
        let (way, combined) = (slip / peak_slip).normalize_and_length();
        let each = peak_slip * combined;
        let limits = vec2(friction(Axis::Longitudinal, each.x), friction(Axis::Lateral, each.y.atan()));
        way * limits
    };
    (-80..=80).map(|step| force((step as f32 / 80.0).powi(3)).as_dvec2().into()).collect()
}

/// A steady turn on a circle of [`RADIUS`], from the tyres' curves and the load that roll moves across each end.
pub(crate) struct Handling {
    /// Steering in degrees against lateral acceleration in g.
    pub steering: Vec<Point>,
    /// The most g that the front and the rear can each hold.
    pub limits: [f64; 2],
    /// The vehicle's own gravity, in g.
    gravity: f32,
}

impl Handling {
    pub fn of(blueprint: &Blueprint) -> Option<Self> {
        let per_steer = blueprint.curvature_per_steer();
        if !blueprint.steers_wheels() || blueprint.wheelbase() < 0.1 || per_steer <= 0.0 {
            return None;
        }
        let ends = specs::ends(blueprint);
        if ends.iter().any(Vec::is_empty) {
            return None;
        }
        let turn = Turn::new(blueprint, ends);
        let weight_in_g = blueprint.vehicle().gravity / STANDARD_GRAVITY;
        let curve = |end: usize, g: f64| turn.slips(end, g as f32);
        let limits = [0, 1]
            .map(|end| (0..12).fold(1.0, |g, _| f64::midpoint(g, curve(end, g).last().map_or(0.0, |point| point[0]))));
        let steer = |g: f64| {
            let understeer = between(&curve(0, g), g) - between(&curve(1, g), g);
            let geometric = f64::from((1.0 / (RADIUS * per_steer)).to_degrees());
            [g, geometric + understeer / f64::from(per_steer * blueprint.wheelbase())]
        };
        let most = 0.995 * limits[0].min(limits[1]);
        let steering = (0..=30).map(|step| steer(most * (1.0 - (1.0 - f64::from(step) / 30.0).powi(2)))).collect();
        Some(Self { steering, limits, gravity: weight_in_g })
    }

    pub fn verdict(&self) -> String {
        let verdict = match self.limits {
            [front, rear] if (front - rear).abs() < 0.005 => format!("Both ends give up together, at {front:.2} g"),
            [front, rear] if front < rear => format!("The front gives up first, at {front:.2} g: it runs wide"),
            [_, rear] => format!("The rear gives up first, at {rear:.2} g: it spins"),
        };
        if (self.gravity - 1.0).abs() < 0.05 {
            verdict
        } else {
            format!("{verdict}. Its gravity is {:.1} g", self.gravity)
        }
    }
}
