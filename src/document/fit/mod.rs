//! What a vehicle takes from a model: its hull, and where its wheels are.

mod doubts;
mod round;
mod survey;
#[cfg(test)]
mod tests;
mod wheels;

use glam::{Vec3, vec3};

pub(crate) use self::{doubts::doubts, survey::Survey};
use crate::{
    geometry::scene::{self, Scene},
    model::{Blueprint, Model, wheel_plan::axles_of},
};

/// In m. Few cars on the road are shorter.
const SHORT_CAR: f32 = 3.0;

/// In the body's axes. The origin is on the ground, midway between the wheels.
#[derive(Debug, Clone)]
pub(crate) struct Fit {
    pub model: Model,
    /// Points of the convex hull of all that is not a wheel.
    pub hull: Vec<Vec3>,
    /// From the front. A pair has its left wheel first.
    pub axles: Vec<Vec<FittedWheel>>,
}

#[derive(Debug, Clone)]
pub(crate) struct FittedWheel {
    pub node: String,
    pub centre: Vec3,
    pub radius: f32,
    pub width: f32,
}

/// How much of a vehicle a model changes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dressing {
    /// Its hull and its wheels become the model's, and its tune stays.
    Shape,
    LooksOnly,
}

pub(crate) fn to_millimetres(point: Vec3) -> Vec3 {
    (point * 1e3).round() / 1e3 + 0.0
}

/// A few dozen of the points: the furthest toward each face, edge and corner of the box around them, and between those.
pub(crate) fn hull_of(points: &[Vec3]) -> Vec<Vec3> {
    let (low, high) = scene::bounds(points.iter().copied()).unwrap_or_default();
    let ways = (0..125).map(|code| vec3((code % 5) as f32, (code / 5 % 5) as f32, (code / 25) as f32) - 2.0);
    let ways =
        ways.filter(|way| way.abs().max_element() == 2.0 && (way.abs().element_sum() % 2.0 == 0.0 || way.x == 0.0));
    let mut hull: Vec<Vec3> = Vec::new();
    for way in ways.map(|way| way / (high - low).max(Vec3::splat(1e-3))) {
        let furthest = points.iter().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)));
        let is_new = |point: &&Vec3| hull.iter().all(|other| other.distance(**point) > 0.01 * low.distance(high));
        hull.extend(furthest.filter(is_new));
    }
    hull
}

impl Fit {
    /// `wheels` are nodes. The model's offset is worked out here.
    fn new(scene: &Scene, model: &Model, wheels: &[usize]) -> Result<Self, &'static str> {
        let turned = Model { offset: Vec3::ZERO, ..model.clone() }.body_from_model();
        let place = |point| turned.transform_point3(point);
        let own = |node: &scene::Node| scene::bounds(<[Vec3; 2]>::from(node.bounds()?).into_iter().map(place));
        let extents = scene.with_all_below(scene.nodes.iter().map(own).collect());
        let in_wheel = scene.at_or_below(wheels.iter().copied());
        let body: Vec<Vec3> = scene.points(|node| !in_wheel[node]).map(place).collect();
        let (low, high) = scene::bounds(body.iter().copied()).ok_or("it has no mesh but its wheels")?;
        let boxes: Vec<_> = wheels.iter().filter_map(|&node| Some((node, extents[node]?))).collect();
        let (near, far) = scene::bounds(boxes.iter().flat_map(|(_, (low, high))| [*low, *high])).unwrap_or((low, high));
        let offset = to_millimetres(-near.midpoint(far).with_y(near.y));
        if !(0.05..150.0).contains(&(high - low).max_element()) {
            return Err("at this scale it is not the size of a vehicle");
        }

        let wheel = |&(node, (low, high)): &(usize, (Vec3, Vec3))| {
            let size = to_millimetres((high - low) * vec3(1.0, 0.5, 0.5));
            FittedWheel {
                node: scene.nodes[node].name.clone(),
                centre: to_millimetres(low.midpoint(high) + offset),
                radius: size.y.max(0.01),
                width: size.x,
            }
        };
        let mut left_over: Vec<FittedWheel> = boxes.iter().map(wheel).collect();
        left_over.sort_by(|a, b| b.centre.z.total_cmp(&a.centre.z));
        let mut axles = Vec::new();
        while !left_over.is_empty() {
            let mut axle = vec![left_over.remove(0)];
            let (own, radius) = (axle[0].centre, axle[0].radius);
            let opposite = left_over.iter().position(|other| {
                other.centre.x * own.x < 0.0 && other.centre.distance(own.with_x(-own.x)) < 0.3 * radius
            });
            axle.extend(opposite.map(|index| left_over.remove(index)));
            axle.sort_by(|a, b| b.centre.x.total_cmp(&a.centre.x));
            axles.push(axle);
        }

        let hull: Vec<Vec3> = hull_of(&body).into_iter().map(|point| to_millimetres(point + offset)).collect();
        if hull.len() < 4 {
            return Err("its body is flat");
        }
        Ok(Self { model: Model { offset, ..model.clone() }, hull, axles })
    }

    /// How it sits on a vehicle that is not to change: on the same ground, with its wheels centred on the vehicle's.
    /// Gives the model, and the wheel that is drawn for each of the vehicle's, if there is one.
    pub fn placed_on(&self, blueprint: &Blueprint) -> (Model, Vec<Option<FittedWheel>>) {
        let hubs = scene::bounds(blueprint.wheels.iter().map(|wheel| wheel.hub));
        let (low, high) = hubs.unwrap_or(blueprint.bounds());
        let shift = to_millimetres(low.midpoint(high).with_y(-blueprint.resting_height()));
        let axles = axles_of(&blueprint.wheels);
        let last = axles.iter().copied().max().unwrap_or(0);
        let mut used = Vec::new();
        let wheels = blueprint.wheels.iter().zip(axles).map(|(plan, axle)| {
            // The ends go with the ends, and the rest by their count from the front.
            let own = if axle == last && last > 0 { self.axles.last() } else { self.axles.split_last()?.1.get(axle) }?;
            let wheel = own.iter().max_by(|a, b| (a.centre.x * plan.hub.x).total_cmp(&(b.centre.x * plan.hub.x)))?;
            (!used.contains(&wheel.node)).then(|| {
                used.push(wheel.node.clone());
                FittedWheel { centre: wheel.centre + shift, ..wheel.clone() }
            })
        });
        (Model { offset: to_millimetres(self.model.offset + shift), ..self.model.clone() }, wheels.collect())
    }

    /// What a person would want to check before going on.
    pub fn remarks(&self) -> Vec<String> {
        let (low, high) = self.bounds();
        let length = high.z - low.z;
        let is_car = self.axles.iter().any(|axle| axle.len() == 2);
        let remarks = [
            (self.axles.len() < 2)
                .then(|| "Fewer than two axles were found, so it is raised on to four plain wheels.".to_owned()),
            (is_car && length < SHORT_CAR).then(|| {
                format!("{length:.2} m is short for a car. If it is not a kart or a toy, give its real length.")
            }),
        ];
        remarks.into_iter().flatten().collect()
    }

    pub fn wheelbase(&self) -> f32 {
        self.axles.first().zip(self.axles.last()).map_or(0.0, |(front, rear)| front[0].centre.z - rear[0].centre.z)
    }

    pub fn is_single_track(&self) -> bool {
        self.axles.iter().all(|axle| axle.len() == 1)
    }

    pub fn bounds(&self) -> (Vec3, Vec3) {
        scene::bounds(self.hull.iter().copied()).unwrap_or_default()
    }
}
