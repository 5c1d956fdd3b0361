//! Still water: buoyancy from the volume that each part displaces, and drag and lift on the faces that are wet.

use glam::Vec3;

use super::Chassis;
use crate::model::{Blueprint, layout::Wetted, units::WATER_DENSITY};

/// What the water did in the last step. Points and forces are in the body's axes.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Afloat {
    /// Of the lowest part below the surface, in m. Zero when it is dry.
    pub draught: f32,
    /// In m³.
    pub displaced: f32,
    /// The centre of buoyancy.
    pub centre: Vec3,
    /// Upward, from moving through the water, in N.
    pub lift: f32,
    /// Against the motion, in N.
    pub drag: f32,
}

/// The surface, in the body's axes: what has `up·point < level` is under it.
#[derive(Clone, Copy)]
pub(crate) struct Waterline {
    pub up: Vec3,
    pub level: f32,
}

impl Waterline {
    /// Visits the triangles that make up what of `part` is wet.
    fn wet(self, part: &Wetted, mut visit: impl FnMut([Vec3; 3])) {
        for face in &part.faces {
            let depths = face.map(|corner| self.level - self.up.dot(corner));
            let mut kept = [Vec3::ZERO; 4];
            let mut count = 0;
            for (from, to) in [(0, 1), (1, 2), (2, 0)] {
                let crossing = || face[from].lerp(face[to], depths[from] / (depths[from] - depths[to]));
                let crosses = (depths[from] > 0.0) != (depths[to] > 0.0);
                for point in (depths[from] > 0.0).then_some(face[from]).into_iter().chain(crosses.then(crossing)) {
                    kept[count] = point;
                    count += 1;
                }
            }
            (2..count).for_each(|corner| visit([kept[0], kept[corner - 1], kept[corner]]));
        }
    }

    /// The volume of `part` below it, and that volume times its centre. The apex of every tetrahedron lies in the
    /// surface, so the cut face adds nothing and need not be built.
    pub fn below(self, part: &Wetted) -> (f32, Vec3) {
        let apex = self.up * self.level;
        let mut volume = 0.0;
        let mut moment = Vec3::ZERO;
        self.wet(part, |[a, b, c]| {
            let piece = (a - apex).dot((b - apex).cross(c - apex)) / 6.0;
            volume += piece;
            moment += (a + b + c + apex) * (piece / 4.0);
        });
        (volume, moment)
    }
}

/// A force with its torque about the centre of mass.
#[derive(Clone, Copy, Default)]
struct Wrench(Vec3, Vec3);

impl Wrench {
    fn add(&mut self, force: Vec3, arm: Vec3) {
        *self = Self(self.0 + force, self.1 + arm.cross(force));
    }
}

/// `sound` tells what share of its buoyancy a part still has, and is `None` for one that is gone.
pub(super) fn apply(
    blueprint: &Blueprint,
    chassis: &mut Chassis,
    level: f32,
    sound: impl Fn(&Wetted) -> Option<f32>,
    dt: f32,
) -> Afloat {
    let to_body = chassis.rotation.inverse();
    let line = Waterline { up: to_body * Vec3::Y, level: level - chassis.origin.y };
    let velocity = to_body * chassis.velocity;
    let turning = to_body * chassis.angular_velocity;
    let mut afloat = Afloat::default();
    let mut flow = Wrench::default();
    let mut bobbing = Wrench::default();
    let mut underside = 0.0;
    let mut waterplane = 0.0;
    for (part, sound) in blueprint.wetted().iter().filter_map(|part| Some((part, sound(part)?))) {
        let settings = &part.settings;
        let (volume, moment) = line.below(part);
        afloat.displaced += volume * settings.buoyancy * sound;
        afloat.centre += moment * (settings.buoyancy * sound);
        line.wet(part, |[a, b, c]| {
            let (normal, doubled) = (b - a).cross(c - a).normalize_and_length();
            let area = doubled / 2.0;
            let facing_down = -normal.dot(line.up);
            afloat.draught = [a, b, c].iter().fold(afloat.draught, |most, at| most.max(line.level - line.up.dot(*at)));
            if area < 1e-7 {
                return;
            }
            underside += area * facing_down.max(0.0);
            waterplane += area * facing_down * settings.buoyancy * sound;
            // The middles of the edges sum a quadratic exactly, so a face's two halves act as the whole face would.
            for arm in [a + b, b + c, c + a].map(|sum| sum / 2.0 - chassis.local_centre) {
                let moving = velocity + turning.cross(arm);
                let into = moving.dot(normal).max(0.0);
                let along = moving.reject_from_normalized(normal);
                let skimming = along.length();
                let pressure = into * (settings.drag * into + settings.planing * skimming * facing_down.max(0.0));

                flow.add(
                    (normal * pressure + along * (settings.skin_friction * skimming)) * (-WATER_DENSITY * area / 6.0),
                    arm,
                );
                let calming = settings.damping_ratio * facing_down.max(0.0) * area / 3.0;
                bobbing.add(line.up * (-calming * moving.dot(line.up)), arm);
            }
        });
    }
    if afloat.draught == 0.0 {
        return Afloat::default();
    }
    let weight_of_water = WATER_DENSITY * blueprint.vehicle().gravity;
    // The waves that bobbing makes, as a damper that is critical at a ratio of 1, spread over the underside.
    let critical = 2.0 * (weight_of_water * waterplane.max(0.0) / chassis.inverse_mass).sqrt() / underside.max(1e-6);
    let rotation = chassis.rotation;
    let force = rotation * flow.0 * chassis.resist(rotation * flow.0, rotation * flow.1, dt);
    chassis.resist(rotation * bobbing.0 * critical, rotation * bobbing.1 * critical, dt);
    afloat.centre /= afloat.displaced.max(1e-9);
    chassis.push(Vec3::Y * (weight_of_water * afloat.displaced * dt), chassis.arm(afloat.centre));
    Afloat { lift: force.y, drag: -force.dot(chassis.velocity.normalize_or_zero()), ..afloat }
}

/// How far above the surface the origin floats when the body is level, if it floats at all.
pub(crate) fn floating_height(blueprint: &Blueprint) -> Option<f32> {
    if !blueprint.can.floats {
        return None;
    }
    let mut components = blueprint.vehicle().components.iter();
    if let Some(height) = components.find_map(|component| component.game_law()?.1.floating_height()) {
        return Some(height);
    }
    let needed = blueprint.mass().total / WATER_DENSITY;
    let (low, high) = blueprint.bounds();
    let mut shallow = low.y;
    let mut deep = high.y;
    for _ in 0..20 {
        let line = Waterline { up: Vec3::Y, level: shallow.midpoint(deep) };
        let displaced: f32 = blueprint.wetted().iter().map(|part| line.below(part).0 * part.settings.buoyancy).sum();
        *(if displaced < needed { &mut shallow } else { &mut deep }) = line.level;
    }
    (blueprint.displacement() > needed).then_some(-deep)
}
