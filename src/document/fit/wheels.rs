//! Finds a model's wheels by their shape, their symmetry and their names.

use glam::Vec3;

use super::round;
use crate::{
    geometry::scene::{self, Island, Scene},
    model::CutOut,
};

/// Words in the name of a node that is a wheel, and in the name of one that only sounds like it.
const WHEEL: [&str; 7] = ["wheel", "tire", "tyre", "whl", "roue", "rueda", "koleso"];
const NO_WHEEL: [&str; 6] = ["steering", "spare", "arch", "well", "house", "flywheel"];
/// Only so many of the largest pieces near the ground are measured.
const CANDIDATES: usize = 200;

/// A model, seen with one of its axes up and another across.
pub(super) struct Search<'a> {
    scene: &'a Scene,
    shown: Vec<&'a Island>,
    up: Vec3,
    across: Vec3,
    bounds: (Vec3, Vec3),
}

struct Found {
    wheel: CutOut,
    is_named: bool,
}

/// A node with all below it, or one island.
#[derive(Clone, Copy)]
enum Piece<'a> {
    Node(usize),
    Island(&'a Island),
}

impl<'a> Search<'a> {
    pub fn new(scene: &'a Scene, hidden: &[bool], up: Vec3, across: Vec3) -> Self {
        let shown: Vec<_> = scene.islands().iter().filter(|island| !hidden[island.node]).collect();
        let bounds = scene::bounds(shown.iter().flat_map(|island| <[Vec3; 2]>::from(island.bounds)));
        Self { scene, shown, up, across: across.abs(), bounds: bounds.unwrap_or_default() }
    }

    /// Everything round that stands on the ground, in the middle or opposite another.
    pub fn wheels(&self) -> Vec<CutOut> {
        let mut found: Vec<Found> = Vec::new();
        let mut all: Vec<Found> = self.candidates().into_iter().flat_map(|piece| self.measure(piece)).collect();
        all.sort_by(|a, b| b.wheel.radius.total_cmp(&a.wheel.radius));
        for next in all {
            match found.iter_mut().find(|known| touch(&known.wheel, &next.wheel)) {
                Some(known) => known.take_in(&next),
                None => found.push(next),
            }
        }
        let mut wheels = Vec::new();
        for Found { wheel, is_named } in &found {
            let mirrored = self.mirrored(wheel);
            let is_paired = found.iter().any(|other| touch(&other.wheel, &mirrored));
            let opposite = if is_paired { None } else { self.opposite(wheel) };
            if is_paired || *is_named || opposite.is_some() {
                wheels.push(wheel.clone());
                wheels.extend(opposite);
            }
        }
        wheels
    }

    /// The wheels that a click on `point` of a node asks for: the largest round piece there, or else the node.
    pub fn wheels_at(&self, node: usize, point: Vec3) -> Vec<CutOut> {
        let reach = 0.02 * (self.bounds.1 - self.bounds.0).max_element();
        let is_near = |island: &&&Island| point.clamp(island.bounds.0, island.bounds.1).distance(point) < reach;
        let pieces = self.shown.iter().filter(is_near).take(CANDIDATES).map(|island| Piece::Island(island));
        let round = pieces.chain([Piece::Node(node)]).flat_map(|piece| self.measure(piece)).map(|found| found.wheel);
        let wheel = round.filter(|wheel| wheel.holds(point)).max_by(|a, b| a.radius.total_cmp(&b.radius));
        wheel.into_iter().flat_map(|wheel| [self.opposite(&wheel), Some(wheel)]).flatten().collect()
    }

    /// The node that is just this wheel, and is modelled straight.
    pub fn node_of(&self, wheel: &CutOut) -> Option<usize> {
        let scene = self.scene;
        let turning = || self.shown.iter().filter(|island| !island.stands_still(scene));
        let mut inside = turning().filter(|island| island.is_within(scene, wheel)).map(|island| island.node);
        let first = inside.next().filter(|_| wheel.axis == self.across)?;
        let common = inside.try_fold(first, |common, node| {
            scene.ancestry(common).find(|&above| scene.ancestry(node).any(|other| other == above))
        })?;
        let below = scene.at_or_below([common]);
        turning().filter(|island| below[island.node]).all(|island| island.is_within(scene, wheel)).then_some(common)
    }

    fn is_named(&self, piece: Piece) -> bool {
        let node = &self.scene.nodes[match piece {
            Piece::Node(node) => node,
            Piece::Island(island) => island.node,
        }];
        node.is_called(&WHEEL) && !node.is_called(&NO_WHEEL)
    }

    fn candidates(&self) -> Vec<Piece<'a>> {
        let lowest = |(low, high): (Vec3, Vec3)| low.dot(self.up).min(high.dot(self.up));
        let height = |(low, high): (Vec3, Vec3)| (high - low).dot(self.up).abs();
        let length = |(low, high): (Vec3, Vec3)| (high - low).dot(self.up.cross(self.across)).abs();
        let mut own = vec![None; self.scene.nodes.len()];
        for island in &self.shown {
            own[island.node] = scene::around([own[island.node], Some(island.bounds)]);
        }
        let nodes = self.scene.with_all_below(own).into_iter().enumerate();
        let nodes = nodes.filter_map(|(node, bounds)| Some((Piece::Node(node), bounds?)));
        let mut all: Vec<_> =
            nodes.chain(self.shown.iter().map(|island| (Piece::Island(island), island.bounds))).collect();
        all.retain(|&(piece, bounds)| {
            let lift = (lowest(bounds) - lowest(self.bounds)) / height(bounds);
            (0.035..0.6).contains(&(height(bounds) / length(self.bounds)))
                && (0.7..1.3).contains(&(length(bounds) / height(bounds)))
                && lift < if self.is_named(piece) && matches!(piece, Piece::Node(_)) { 0.6 } else { 0.2 }
        });
        all.sort_by(|a, b| height(b.1).total_cmp(&height(a.1)));
        all.into_iter().take(CANDIDATES).map(|(piece, _)| piece).collect()
    }

    /// One wheel, the two of an axle, or none.
    fn measure(&self, piece: Piece) -> Vec<Found> {
        let points: Vec<Vec3> = match piece {
            Piece::Island(island) => island.points(self.scene).collect(),
            Piece::Node(node) => {
                let below = self.scene.at_or_below([node]);
                self.points(|island| below[island.node] && !island.stands_still(self.scene))
            }
        };
        let (whole, is_round) = round::cylinder(&points, self.across);
        let is_wide = whole.width > 2.0 * whole.radius;
        let wheels = match round::ends(&points, &whole).filter(|_| is_wide && self.is_central(&whole)) {
            _ if !is_round => Vec::new(),
            Some(ends) => ends.into(),
            None if whole.width > 3.0 * whole.radius => Vec::new(),
            None => vec![whole],
        };
        wheels.into_iter().map(|wheel| Found { wheel, is_named: self.is_named(piece) }).collect()
    }

    fn points(&self, wanted: impl Fn(&Island) -> bool) -> Vec<Vec3> {
        self.shown.iter().filter(|island| wanted(island)).flat_map(|island| island.points(self.scene)).collect()
    }

    /// How far a wheel is from the middle of the model, sideways.
    fn offset(&self, wheel: &CutOut) -> f32 {
        (wheel.centre - self.bounds.0.midpoint(self.bounds.1)).dot(self.across)
    }

    fn is_central(&self, wheel: &CutOut) -> bool {
        self.offset(wheel).abs() < 0.15 * (self.bounds.1 - self.bounds.0).dot(self.across)
    }

    fn mirrored(&self, wheel: &CutOut) -> CutOut {
        let offset = if self.is_central(wheel) { 0.0 } else { self.offset(wheel) };
        CutOut { centre: wheel.centre - 2.0 * offset * self.across, ..wheel.clone() }
    }

    /// Whatever fills the place opposite a wheel, round or not.
    fn opposite(&self, wheel: &CutOut) -> Option<CutOut> {
        let place = CutOut { width: wheel.width + wheel.radius, ..self.mirrored(wheel) };
        let points = self.points(|island| island.is_within(self.scene, &place));
        let other = round::cylinder(&points, self.across).0;
        (!self.is_central(wheel) && !points.is_empty() && other.radius > 0.8 * wheel.radius).then_some(other)
    }
}

/// Whether they share an axis, with little or no room between them.
fn touch(first: &CutOut, second: &CutOut) -> bool {
    let (along, out) = first.measure(second.centre);
    out < 0.4 * first.radius && along.abs() < first.width.midpoint(second.width) + 0.3 * first.radius
}

impl Found {
    /// A twin tyre widens it. A rim is inside it already.
    fn take_in(&mut self, other: &Self) {
        self.is_named |= other.is_named;
        let wheel = &mut self.wheel;
        if other.wheel.radius > 0.9 * wheel.radius {
            let along = wheel.measure(other.wheel.centre).0;
            let low = (along - other.wheel.width / 2.0).min(-wheel.width / 2.0);
            let high = (along + other.wheel.width / 2.0).max(wheel.width / 2.0);
            wheel.centre += wheel.axis * low.midpoint(high);
            wheel.width = high - low;
        }
    }
}
