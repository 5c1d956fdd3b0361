//! A trailer on a hitch.
//!
//! Rows hold the two points at one velocity. What they drift apart in a step is closed by moving the trailer, which adds no
//! speed, and does not turn the rounding of positions far from the origin into a force.

use glam::{Quat, Vec3};

use super::{
    Chassis,
    row::{Link, PUSH_ONLY},
};
use crate::model::{Blueprint, Hitch};

/// How far a trailer can fold before it meets the vehicle, on a ball and on a fifth wheel, and how far it can tilt against it.
const FOLD: [f32; 2] = [75f32.to_radians(), 100f32.to_radians()];
const TILT: f32 = 35f32.to_radians();

#[derive(Debug, Clone)]
pub(crate) struct Coupling {
    /// The hitch and the coupler, each in its own body's axes.
    pub points: [Vec3; 2],
    is_fifth_wheel: bool,
    /// The last step's, on the towing vehicle: along its own axes, then against roll, folding and tilt.
    pub impulses: [f32; 6],
}

/// What a towing vehicle knows of the trailer behind it.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Tow {
    /// How far the vehicle points to the right of its trailer, in radians.
    pub angle: f32,
    /// Down on the hitch, in N.
    pub load: f32,
}

/// How far `tower` points to the right of `trailer`, in radians.
pub(crate) fn fold(tower: &Chassis, trailer: &Chassis) -> f32 {
    trailer.forward().dot(tower.left()).atan2(trailer.forward().dot(tower.forward()))
}

impl Coupling {
    pub fn new(hitch: &Hitch, tower: &Blueprint, trailer: &Blueprint) -> Self {
        let height = hitch.position().y + tower.resting_height();
        Self {
            points: [hitch.position(), trailer.coupler(height)],
            is_fifth_wheel: matches!(hitch, Hitch::FifthWheel { .. }),
            impulses: [0.0; 6],
        }
    }

    pub fn links(&self, ends @ [tower, trailer]: [&Chassis; 2]) -> [Option<Link>; 6] {
        let along =
            |axis: usize| Some(Link::along(ends, tower.axes.col(axis).into(), self.points, self.impulses[axis]));
        let about = |axis: Vec3, index: usize| Link::about(ends, axis.normalize_or(Vec3::Y), self.impulses[index]);
        let stop = |axis, index| Link { limits: PUSH_ONLY, ..about(axis, index) };
        let fold = fold(tower, trailer);
        [
            along(0),
            along(1),
            along(2),
            // A fifth wheel is a universal joint: its plate pitches on the vehicle, and the trailer turns on the plate.
            self.is_fifth_wheel.then(|| about(tower.left().cross(trailer.up()), 3)),
            (fold.abs() > FOLD[usize::from(self.is_fifth_wheel)]).then(|| stop(tower.up() * fold, 4)),
            (tower.up().dot(trailer.up()) < TILT.cos()).then(|| stop(tower.up().cross(trailer.up()), 5)),
        ]
    }

    /// From the coupler to the hitch, were the trailer turned to `rotation`.
    pub fn gap(&self, tower: &Chassis, trailer: &Chassis, rotation: Quat) -> Vec3 {
        (tower.origin - trailer.origin) + (tower.rotation * self.points[0] - rotation * self.points[1])
    }

    /// The trailer's rotation, with any roll against a fifth wheel taken out.
    pub fn seated(&self, tower: &Chassis, trailer: &Chassis) -> Quat {
        if !self.is_fifth_wheel {
            return trailer.rotation;
        }
        let turn = tower.left().cross(trailer.up()) * tower.left().dot(trailer.up());
        (Quat::from_scaled_axis(turn) * trailer.rotation).normalize()
    }
}
