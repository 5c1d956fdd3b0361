//! Places for wheels that were added after the others were estimated, and perhaps moved.

use glam::{Vec3, vec3};

use super::{
    estimate::tyres_of,
    outline::{Outline, Wheel},
};
use crate::document::game::Estimates;

/// A wheel nearer to the middle than this has no side, in m.
const MIDDLE: f32 = 0.1;
/// From one axle to the next at the least, in tyres' diameters.
const PITCH: f32 = 1.05;

/// Moves those wheels of `fresh` that `kept` lacks: across from a wheel on their axle, or else to an axle of their own.
pub(super) fn fit(outline: &Outline, kept: &Estimates, mut fresh: Estimates) -> Estimates {
    let name = |wheel: &Wheel| outline.parts[wheel.part].name.as_str();
    let mut placed: Vec<(i32, Vec3)> =
        outline.wheels.iter().filter_map(|wheel| Some((wheel.axle, kept.point(name(wheel))?))).collect();
    let Some(&(model, lowest)) = placed.iter().min_by(|a, b| a.1.y.total_cmp(&b.1.y)) else { return fresh };
    let Some(tyre) = kept.hull(&tyres_of(model)).or(fresh.hull(&tyres_of(model))).map(|hull| hull.size) else {
        return fresh;
    };
    let ground = fresh.points.iter().filter(|point| point.wheel).map(|point| point.position.y).fold(f32::MAX, f32::min);
    let mut new: Vec<&Wheel> = outline.wheels.iter().filter(|wheel| kept.point(name(wheel)).is_none()).collect();
    // Later ones have higher axles or higher numbers in their names, and so leave the earlier where they are.
    new.sort_by_key(|&wheel| (wheel.axle, name(wheel).len(), name(wheel)));
    for wheel in new {
        let Some(point) = fresh.points.iter_mut().find(|point| point.name == name(wheel)) else { continue };
        let mates: Vec<Vec3> = placed.iter().filter(|other| other.0 == wheel.axle).map(|other| other.1).collect();
        point.position = match mates[..] {
            [mate] if mate.x.abs() > MIDDLE => mate.with_x(-mate.x),
            _ => {
                let outermost = placed.iter().map(|other| other.1.x.abs()).fold(0.0, f32::max);
                vec3(outermost, lowest.y + point.position.y - ground, free_station(&placed, PITCH * tyre.y))
            }
        };
        placed.push((wheel.axle, point.position));
        if let Some(hull) = fresh.hulls.iter_mut().find(|hull| hull.name == tyres_of(wheel.axle)) {
            hull.position = point.position.with_x(0.0);
            hull.size = tyre;
        }
    }
    fresh
}

/// How far forward an axle has `room` on both sides: in the widest gap, or else behind the last.
fn free_station(placed: &[(i32, Vec3)], room: f32) -> f32 {
    let mut stations: Vec<f32> = placed.iter().map(|other| other.1.z).collect();
    stations.sort_by(f32::total_cmp);
    let widest = stations.windows(2).max_by(|a, b| (a[1] - a[0]).total_cmp(&(b[1] - b[0])));
    widest.filter(|gap| gap[1] - gap[0] >= 2.0 * room).map_or(stations[0] - room, |gap| gap[0].midpoint(gap[1]))
}
