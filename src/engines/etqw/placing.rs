//! Where a new wheel or track goes.
//!
//! The game stops at a joint that the model lacks. So the new one keeps a joint that is there, and is moved from it by
//! `base_org_offset`.

use glam::{Vec3, vec3};
use serde_json::Value;

use super::values::{Block, Mount, ORIGIN};
use crate::{document::game::Estimates, geometry::md5::INCH};

/// The least between two wheels' centres, in radii.
const SPACING: f32 = 2.2;

/// The wheels as they stand, in the body's axes and metres.
pub(super) struct Wheels<'a> {
    root: Block<'a>,
    estimates: &'a Estimates,
    /// The `wheel` blocks first, in their order.
    all: Vec<(Mount<'a>, Vec3)>,
}

fn radius(wheel: Block) -> f32 {
    wheel.si("radius").clamp(0.15, 20.0)
}

/// As the game's forward, left and up, to a tenth of an inch.
fn in_inches(offset: Vec3) -> Value {
    [offset.z, offset.x, offset.y]
        .map(|metres| (f64::from(metres / INCH) * 10.0).round() / 10.0 + 0.0)
        .as_slice()
        .into()
}

impl<'a> Wheels<'a> {
    pub fn new(root: Block<'a>, estimates: &'a Estimates) -> Self {
        let placed = |mount: Mount<'a>| {
            let position = estimates.point(&mount.joint).unwrap_or_default() + mount.block.place("base_org_offset");
            (mount, position)
        };
        Self { root, estimates, all: root.mounts().into_iter().map(placed).collect() }
    }

    /// The front left corner of the body.
    pub fn first_offset(&self) -> Value {
        let hulls = self.estimates.hulls.iter().map(|hull| hull.position + hull.size / 2.0);
        let corner = self.root.all("part").map(|part| part.corners().1).chain(hulls).fold(Vec3::ONE, Vec3::max);
        in_inches(vec3(corner.x, 24.0 * INCH, 0.7 * corner.z))
    }

    /// If the `last` wheel has none opposite, the place for that, and the wheel to make it from.
    pub fn opposite(&self, last: usize) -> Option<(usize, Vec3)> {
        let (own, position) = self.all.get(last)?;
        let place = position.with_x(-position.x);
        let unlike = |(other, at): &(Mount, Vec3)| {
            let keys = ["noPhysics", "turn", "inverseturn"].map(|key| other.block.flag(key) != own.block.flag(key));
            (keys, at.x * place.x < 0.0, (at.distance(place) * 1e3) as u32)
        };
        let model = (0..=last).min_by_key(|&index| unlike(&self.all[index]))?;
        self.all.iter().all(|other| other.1.distance(place) > radius(own.block)).then_some((model, place))
    }

    /// In line with this wheel: in the widest gap on its side, or else behind the others.
    pub fn beside(&self, model: usize) -> Option<Vec3> {
        let (own, position) = self.all.get(model)?;
        let room = SPACING * radius(own.block);
        let is_in_line = |at: &Vec3| at.x * position.x > 0.0 || (at.x - position.x).abs() < room;
        let mut row: Vec<f32> = self.all.iter().map(|other| other.1).filter(is_in_line).map(|at| at.z).collect();
        row.sort_by(f32::total_cmp);
        let widest = row.windows(2).max_by(|a, b| (a[1] - a[0]).total_cmp(&(b[1] - b[0])));
        let gap = widest.filter(|gap| gap[1] - gap[0] >= 2.0 * room).map(|gap| gap[0].midpoint(gap[1]));
        let rearmost = *row.first()?;
        Some(position.with_z(gap.unwrap_or((rearmost - room).min(-rearmost))))
    }

    /// The keys that put a copy of this wheel at `place`.
    pub fn moving(&self, model: usize, place: Vec3) -> Vec<(&'static str, Value)> {
        let (own, position) = &self.all[model];
        if own.block.text("joint").is_empty() {
            return vec![("joint", ORIGIN.into()), ("base_org_offset", in_inches(place))];
        }
        vec![("base_org_offset", in_inches(own.block.place("base_org_offset") + place - *position))]
    }

    /// The offset that puts a copy of this track outside all else on its side.
    pub fn outside(&self, track: Block) -> Option<Value> {
        let (_, position) = self.all.iter().find(|(mount, _)| std::ptr::eq(mount.block.0, track.0))?;
        let side = position.x.signum();
        let outermost = self.all.iter().map(|other| other.1.x * side).fold(0.0, f32::max);
        let shift = side * (outermost + track.si("footprint").max(radius(track))) - position.x;
        Some(in_inches(track.place("base_org_offset") + Vec3::X * shift))
    }
}
