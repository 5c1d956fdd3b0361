//! What a vehicle takes from a model: its hull, and where its wheels are. And good guesses at how to read a model.

use glam::{Vec3, vec3};

use crate::{
    geometry::scene::{self, Scene},
    model::{Axis, Model},
};

/// Words in the name of a node that is a wheel, and in the name of one that only sounds like it.
const WHEEL: [&str; 7] = ["wheel", "tire", "tyre", "whl", "roue", "rueda", "koleso"];
const NO_WHEEL: [&str; 6] = ["steering", "spare", "arch", "well", "house", "flywheel"];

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

fn to_millimetres(point: Vec3) -> Vec3 {
    (point * 1e3).round() / 1e3 + 0.0
}

/// For each node, the box around it and all below it.
fn extents(scene: &Scene, place: impl Fn(Vec3) -> Vec3) -> Vec<Option<(Vec3, Vec3)>> {
    let own = |node: &scene::Node| {
        scene::bounds(node.patches.iter().flat_map(|patch| &patch.positions).map(|&point| place(point)))
    };
    let mut all: Vec<_> = scene.nodes.iter().map(own).collect();
    for (child, parent) in (0..all.len()).rev().filter_map(|node| Some((node, scene.nodes[node].parent?))) {
        all[parent] = scene::bounds([all[parent], all[child]].into_iter().flatten().flat_map(<[Vec3; 2]>::from));
    }
    all
}

/// For each node, whether it is one of `heads` or lies below one.
fn at_or_below(scene: &Scene, heads: &[usize]) -> Vec<bool> {
    let mut all = vec![false; scene.nodes.len()];
    heads.iter().for_each(|&head| all[head] = true);
    for (index, node) in scene.nodes.iter().enumerate() {
        all[index] |= node.parent.is_some_and(|parent| all[parent]);
    }
    all
}

impl Fit {
    /// `wheels` are nodes. The model's offset is worked out here.
    pub fn new(scene: &Scene, model: &Model, wheels: &[usize]) -> Result<Self, &'static str> {
        let turned = Model { offset: Vec3::ZERO, ..model.clone() }.body_from_model();
        let place = |point| turned.transform_point3(point);
        let (extents, in_wheel) = (extents(scene, place), at_or_below(scene, wheels));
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

        // The furthest point toward each face, edge and corner of the box around it, and between those.
        let ways = (0..125).map(|code| vec3((code % 5) as f32, (code / 5 % 5) as f32, (code / 25) as f32) - 2.0);
        let ways =
            ways.filter(|way| way.abs().max_element() == 2.0 && (way.abs().element_sum() % 2.0 == 0.0 || way.x == 0.0));
        let mut hull: Vec<Vec3> = Vec::new();
        for way in ways.map(|way| way / (high - low).max(Vec3::splat(1e-3))) {
            let furthest = body
                .iter()
                .max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)))
                .map(|point| to_millimetres(*point + offset));
            hull.extend(
                furthest.filter(|point| hull.iter().all(|other| other.distance(*point) > 0.01 * low.distance(high))),
            );
        }
        if hull.len() < 4 {
            return Err("its body is flat");
        }
        Ok(Self { model: Model { offset, ..model.clone() }, hull, axles })
    }

    pub fn bounds(&self) -> (Vec3, Vec3) {
        scene::bounds(self.hull.iter().copied()).unwrap_or_default()
    }
}

/// Its scale and axes, and which nodes are wheels, as far as names and shapes tell.
pub(crate) fn guess(scene: &Scene) -> (Model, Vec<usize>) {
    let (low, high) = scene::bounds(scene.points(|_| true)).unwrap_or((Vec3::ZERO, Vec3::ONE));
    let (size, extents) = (high - low, extents(scene, |point| point));
    // glTF says +Y is up, but a model that is longest that way was exported lying on its tail.
    let up = if size.y > 1.3 * size.x.max(size.z) { Axis::PlusZ } else { Axis::PlusY };
    let (height, along) = if up == Axis::PlusY { (1, if size.x > size.z { 0 } else { 2 }) } else { (2, 1) };
    let across = 3 - height - along;

    let says =
        |node: usize, words: &[&str]| words.iter().any(|word| scene.nodes[node].name.to_lowercase().contains(word));
    let is_round = |node: usize| {
        extents[node].is_some_and(|(from, to)| {
            let own = to - from;
            (own[height] / own[along] - 1.0).abs() < 0.12
                && own[across] < 1.5 * own[height]
                && own[along] < 0.5 * size[along]
        })
    };
    let on_ground =
        |node: usize| extents[node].is_some_and(|(from, to)| from[height] - low[height] < 0.15 * (to - from)[height]);
    let outermost = |test: &dyn Fn(usize) -> bool| {
        let mut passing: Vec<usize> = (0..scene.nodes.len().min(2000)).filter(|&node| test(node)).collect();
        let covered = at_or_below(scene, &passing);
        passing.retain(|&node| scene.nodes[node].parent.is_none_or(|parent| !covered[parent]));
        passing
    };
    let named = outermost(&|node| says(node, &WHEEL) && !says(node, &NO_WHEEL) && is_round(node));
    let wheels = if named.len() >= 2 { named } else { outermost(&|node| is_round(node) && on_ground(node)) };

    // Whatever is called front lies ahead. Failing that, glTF's own forward or the positive way is.
    let leaning = (0..scene.nodes.len().min(2000)).filter_map(|node| {
        let name = scene.nodes[node].name.to_lowercase();
        let has = |words: &[&str]| name.split(|c: char| !c.is_alphabetic()).any(|part| words.contains(&part));
        let ahead = says(node, &["front", "headl"]) || has(&["fl", "fr", "lf", "rf"]);
        let behind = says(node, &["rear", "back", "tail"]) || has(&["rl", "rr", "lr", "bl", "br"]);
        let (from, to) = extents[node].filter(|_| ahead != behind)?;
        Some((from.midpoint(to) - low.midpoint(high))[along] * if ahead { 1.0 } else { -1.0 })
    });
    let leaning: f32 = leaning.sum();
    let forward = Axis::ALL[2 * along + usize::from(leaning < 0.0 || leaning == 0.0 && up == Axis::PlusZ)];
    // Metres, centimetres, millimetres, inches, or an exporter's hundredth of a metre.
    let scale =
        [1.0, 0.01, 0.001, 0.0254, 100.0].into_iter().find(|scale| (1.2..16.0).contains(&(scale * size[along])));
    (Model { scale: scale.unwrap_or(4.4 / size[along].max(1e-6)), forward, up, ..Model::default() }, wheels)
}
