//! The wheel that some points make, if they are round.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use crate::model::CutOut;

/// Its narrowest radius over its widest. A hexagon passes, and a square does not.
const ROUND: f32 = 0.86;
/// The axis is looked for among so many of the points.
const SAMPLE: usize = 3000;

/// The cylinder around the points whose axis is near `across`, and whether they fill its circle.
pub(super) fn cylinder(points: &[Vec3], across: Vec3) -> (CutOut, bool) {
    let axis = axis(points, across);
    let (first, second) = pair(axis, across);
    let middle = |way: Vec3| {
        let (low, high) = span(points.iter(), way);
        way * low.midpoint(high)
    };
    let centre = middle(axis) + middle(first) + middle(second);
    let reaches = (0..16).map(|step| {
        let way = Vec2::from_angle(TAU * step as f32 / 16.0);
        let way = first * way.x + second * way.y;
        span(points.iter(), way).1 - centre.dot(way)
    });
    let (least, radius) = reaches.fold((f32::MAX, 0.0f32), |(least, most), reach| (least.min(reach), most.max(reach)));
    let (low, high) = span(points.iter(), axis);
    (CutOut { name: String::new(), centre, axis, radius, width: high - low }, least > ROUND * radius)
}

/// The two wheels at the ends of a whole axle.
pub(super) fn ends(points: &[Vec3], axle: &CutOut) -> Option<[CutOut; 2]> {
    let end = |side: f32| {
        let tread = points.iter().filter(|point| {
            let (along, out) = axle.measure(**point);
            along * side > 0.0 && out > 0.8 * axle.radius
        });
        let (low, high) = span(tread, axle.axis);
        let centre = axle.centre + axle.axis * (low.midpoint(high) - axle.centre.dot(axle.axis));
        let is_wheel = (0.1 * axle.radius..0.42 * axle.width).contains(&(high - low));
        is_wheel.then(|| CutOut { centre, width: high - low, ..axle.clone() })
    };
    Some([end(1.0)?, end(-1.0)?])
}

fn span<'a>(points: impl Iterator<Item = &'a Vec3>, way: Vec3) -> (f32, f32) {
    points.map(|point| point.dot(way)).fold((f32::MAX, f32::MIN), |(low, high), at| (low.min(at), high.max(at)))
}

/// Two directions square to `axis`, as near as can be to the model's other axes.
fn pair(axis: Vec3, across: Vec3) -> (Vec3, Vec3) {
    let first = Vec3::new(across.y, across.z, across.x).reject_from(axis).normalize_or(Vec3::Y);
    (first, axis.cross(first))
}

/// A wheel is thinnest along its axis.
fn axis(points: &[Vec3], across: Vec3) -> Vec3 {
    let sample: Vec<Vec3> = points.iter().copied().step_by(points.len() / SAMPLE + 1).collect();
    let width = |axis: Vec3| {
        let (low, high) = span(sample.iter(), axis);
        high - low
    };
    let mut best = (across, width(across));
    let mut step = 0.1;
    while step > 2e-4 {
        let (first, second) = pair(best.0, across);
        let ways = (0..12).map(|way| Vec2::from_angle(TAU * way as f32 / 12.0) * step);
        let trials = ways.map(|way| (best.0 + first * way.x + second * way.y).normalize());
        let trials = trials.filter(|axis| axis.dot(across) > 0.72).map(|axis| (axis, width(axis)));
        match trials.min_by(|a, b| a.1.total_cmp(&b.1)).filter(|trial| trial.1 < 0.9999 * best.1) {
            Some(thinner) => best = thinner,
            None => step /= 2.0,
        }
    }
    // Anything long looks a little thinner from aslant.
    let narrowing = 1.0 - best.1 / width(across);
    if narrowing > 2.0 * (1.0 - best.0.dot(across)) + 0.02 { best.0 } else { across }
}
