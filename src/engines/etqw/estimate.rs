//! Joints and hulls: from the mesh where there is one, and else from the joints' names and the boxes that the script has.

use glam::{Mat3, Vec3, vec3};

use super::{
    keys::Controller,
    values::{Block, Mount, ORIGIN},
};
use crate::{
    document::game::{Estimates, Hull, MAX_WHEELS, Point},
    geometry::{
        md5::INCH,
        scene::{self, Scene},
    },
};

/// The hull of a vehicle that has no part.
pub(super) const BODY: &str = "body";

type Bounds = (Vec3, Vec3);

pub(super) fn estimate(root: Block, mesh: Option<&Scene>) -> Estimates {
    let hull = mesh.and_then(|mesh| hull_from(root, mesh)).unwrap_or_else(|| guessed_hull(root));
    let mut estimates = Estimates { hulls: hulls(root, hull), ..Estimates::default() };
    let frame = Frame::new(root, &estimates, hull);
    for (name, wheel, guess) in points(root, &frame) {
        if !name.is_empty() && estimates.point(&name).is_none() && estimates.points.len() < 512 {
            let is_origin = name.eq_ignore_ascii_case(ORIGIN);
            let found = mesh.and_then(|mesh| Some(mesh.nodes[mesh.find(&name)?].position));
            let position = found.unwrap_or(if is_origin { Vec3::ZERO } else { guess });
            estimates.points.push(Point { name, wheel: wheel && !is_origin, position });
        }
    }
    for (name, piece) in root.breakables() {
        let guess = || (frame.at(named_place(&name, 0.0).with_y(0.5)), Vec3::splat(0.3));
        let found = mesh.and_then(|mesh| surfaces(piece, mesh));
        let (position, size) = found.map_or_else(guess, |(low, high)| (low.midpoint(high), high - low));
        estimates.hulls.push(Hull { name, position, size });
    }
    estimates.hulls.truncate(256);
    estimates
}

/// A skeleton that was exported from the game's mesh may still be in inches and face +X. Its wheels tell: they spread
/// furthest along the body, and least upward.
pub(super) fn body_from_skeleton(root: Block, skeleton: &Scene) -> Mat3 {
    /// A wheelbase of more units than this is not in metres.
    const LONGEST: f32 = 25.0;
    let mounts = root.mounts();
    let wheels = mounts.iter().filter_map(|mount| Some(skeleton.nodes[skeleton.find(&mount.joint)?].position));
    let spread = scene::bounds(wheels).map_or(Vec3::ZERO, |(low, high)| high - low);
    let turn = match (spread.x > spread.y.max(spread.z), spread.y > spread.z) {
        (true, true) => Mat3::from_cols(Vec3::Z, Vec3::X, Vec3::Y),
        (true, false) => Mat3::from_cols(Vec3::Z, Vec3::Y, Vec3::NEG_X),
        (false, _) => Mat3::IDENTITY,
    };
    turn * if spread.max_element() > LONGEST { INCH } else { 1.0 }
}

fn around(boxes: impl Iterator<Item = Bounds>) -> Option<Bounds> {
    scene::bounds(boxes.flat_map(|(low, high)| [low, high]))
}

/// The box around the surfaces that a piece names.
fn surfaces(piece: Block, mesh: &Scene) -> Option<Bounds> {
    let names =
        piece.0.as_object()?.iter().filter(|(key, _)| key.starts_with("surface")).filter_map(|(_, name)| name.as_str());
    let nodes = names.flat_map(|name| mesh.nodes.iter().filter(move |node| node.name.eq_ignore_ascii_case(name)));
    around(nodes.flat_map(|node| &node.patches).map(|patch| patch.bounds))
}

/// The box around the largest surface, which leaves out wheels and guns.
fn hull_from(root: Block, mesh: &Scene) -> Option<Bounds> {
    let boxes = mesh.nodes.iter().flat_map(|node| &node.patches).map(|patch| patch.bounds);
    if root.is_massless() {
        return around(boxes);
    }
    let volume = |(low, high): &Bounds| (*high - *low).element_product();
    let (low, high) = boxes.max_by(|a, b| volume(a).total_cmp(&volume(b)))?;
    // What stands higher than this on a boat is superstructure.
    let top = if root.controller() == Controller::Boat { high.y.min(low.y + 0.4 * (high.x - low.x)) } else { high.y };
    Some((low, high.with_y(top)))
}

fn guessed_hull(root: Block) -> Bounds {
    if let Some((low, high)) = around(root.all("hurtZone").map(Block::corners)) {
        // A hurt zone fills the gap under the body, and overlaps its lower edge.
        let floor = low.y + 0.5 * (high.y - low.y);
        return (low.with_y(floor), high.with_y(floor + 0.7 * (high.x - low.x)));
    }
    // The game's vehicles are about 6 m long at 5 tonnes.
    let length = 6.0 * (root.mass() / 5000.0).clamp(0.03, 30.0).cbrt();
    let (size, floor) = match root.controller() {
        Controller::Boat => (vec3(0.6, 0.25, 1.5) * length, -0.04 * length),
        Controller::Wheels | Controller::Amphibian | Controller::Tracks => {
            (vec3(0.42, 0.27, 0.9) * length, 0.09 * length)
        }
        _ => (vec3(0.6, 0.25, 1.0) * length, 0.0),
    };
    let ballast = root.all("mass").next().map_or(0.0, |mass| mass.place("origin").z);
    let low = vec3(-size.x / 2.0, floor, ballast - size.z / 2.0);
    (low, low + size)
}

/// Several convex models share the hull's length, so that none of it floats twice.
fn hulls(root: Block, (low, high): Bounds) -> Vec<Hull> {
    let mut names: Vec<_> =
        root.all("part").map(|part| part.text("cm_model")).filter(|name| !name.is_empty()).collect();
    names.dedup();
    names.extend((!root.has("part")).then_some(BODY));
    let size = (high - low) * vec3(1.0, 1.0, 1.0 / names.len() as f32);
    let slice = |(index, name): (usize, &&str)| {
        let position = low.midpoint(high).with_z(high.z - size.z * (index as f32 + 0.5));
        Hull { name: (*name).to_owned(), position, size }
    };
    names.iter().enumerate().map(slice).collect()
}

/// The box around the body, and where along it the weight is.
struct Frame {
    low: Vec3,
    high: Vec3,
    balance: f32,
}

impl Frame {
    fn new(root: Block, estimates: &Estimates, hull: Bounds) -> Self {
        let bounds = |part: Block| match estimates.hull(part.text("cm_model")) {
            Some(hull) => (hull.position - hull.size / 2.0, hull.position + hull.size / 2.0),
            None => part.corners(),
        };
        let (low, high) = around(root.all("part").map(bounds)).unwrap_or(hull);
        let parts = root.all("part").map(|part| (part.number("mass"), bounds(part).0.midpoint(bounds(part).1)));
        let weights = parts.chain(root.all("mass").map(|mass| (mass.number("mass"), mass.place("origin"))));
        let (mass, moment) = weights.fold((0.0, 0.0), |sum, (mass, at)| (sum.0 + mass, sum.1 + mass * at.z));
        let middle = low.z.midpoint(high.z);
        Self { low, high, balance: if mass > 0.0 { middle.midpoint(moment / mass) } else { middle } }
    }

    /// `share` runs from −1 to 1 across and along, and from 0 to 1 up.
    fn at(&self, share: Vec3) -> Vec3 {
        let size = self.high - self.low;
        vec3(self.low.x.midpoint(self.high.x), self.low.y, self.balance) + share * size * vec3(0.5, 1.0, 0.5)
    }
}

/// The side and the end that a name tells of, each as −1, 0 or 1. `along` stands where it tells of no end.
fn named_place(name: &str, along: f32) -> Vec3 {
    let name = name.to_lowercase();
    let words: Vec<_> = name.split(|letter: char| !letter.is_alphabetic()).collect();
    let has = |long: &[&str], short: &[&str]| {
        long.iter().any(|word| name.contains(word)) || short.iter().any(|word| words.contains(word))
    };
    let side = f32::from(has(&["left"], &["l", "fl", "lf", "rl", "bl"]))
        - f32::from(has(&["right"], &["r", "fr", "rf", "rr", "br"]));
    let end = match () {
        () if has(&["mid", "cent"], &[]) => 0.0,
        () if has(&["front"], &["f", "fl", "fr", "lf", "rf"]) => 1.0,
        () if has(&["rear", "back", "tail"], &["rl", "rr", "bl", "br"]) => -1.0,
        () => along,
    };
    vec3(side, 0.0, end)
}

/// `sided` is whether any wheel's name tells its side.
fn wheel(root: Block, mounts: &[Mount], index: usize, sided: bool, frame: &Frame) -> Vec3 {
    let mount = &mounts[index];
    let block = mounts[index].block;
    // Where names tell nothing, wheels are taken to be listed in pairs from the front, left first.
    let rank = (index / 2) as f32;
    let pairs = root.all("wheel").count().div_ceil(2).max(2) as f32;
    let ends = |key| root.all("track").any(|track| track.text(key).eq_ignore_ascii_case(block.text("name")));
    let along = match mount.in_track {
        Some(back) => 0.85 - 1.7 * back,
        None if ends("start_wheel") => 1.25,
        None if ends("end_wheel") => -1.25,
        None => 1.0 - 2.0 * rank / (pairs - 1.0),
    };
    let mut place = named_place(&mount.joint, along);
    if !sided {
        let second = if mount.in_track.is_some() {
            mount.path != mounts[mounts.len() - 1].path
        } else {
            index.is_multiple_of(2)
        };
        place.x = if second { 1.0 } else { -1.0 };
    }
    place.z = if mount.in_track.is_some() { along } else { place.z };
    // The game's origin is about at ground level, with a quarter of the travel used.
    let height = block.si("suspensionDownTrace") - 0.25 * block.si("suspensionRange");
    let height = if block.flag("noPhysics") { frame.low.y.max(block.si("radius")) } else { height };
    frame.at(place * vec3(0.75, 0.0, 0.68)).with_y(height)
}

/// Each joint that the vehicle needs, whether it is a wheel's, and a guess at where it is.
fn points(root: Block, frame: &Frame) -> Vec<(String, bool, Vec3)> {
    let mounts = root.mounts();
    let sided = mounts.iter().any(|mount| named_place(&mount.joint, 0.0).x != 0.0);
    let mut all: Vec<_> = (0..mounts.len().min(MAX_WHEELS))
        .map(|index| (mounts[index].joint.clone(), true, wheel(root, &mounts, index, sided, frame)))
        .collect();
    let mut add = |name: &str, guess: Vec3| all.push((name.to_owned(), false, guess));
    let corner = |name: &str, height: f32| frame.at((named_place(name, 0.0) * vec3(0.85, 0.0, 0.6)).with_y(height));
    for leg in root.all("suspension") {
        add(leg.text("joint"), corner(leg.text("joint"), 0.0).with_y(frame.low.y.min(0.5) - 0.5));
        add(leg.text("startJoint"), corner(leg.text("joint"), 0.3));
    }
    for rotor in root.all("rotor") {
        let tail = frame.at(Vec3::Y * 0.6).with_z(frame.low.z);
        add(rotor.text("joint"), if rotor.is_tail() { tail } else { frame.at(Vec3::Y * 1.1) });
    }
    for (kind, height) in [("hover", 0.0), ("vtol", 0.8), ("antigrav", 0.7)] {
        root.all(kind).for_each(|show| add(show.text("joint"), corner(show.text("joint"), height)));
    }
    for (index, exit) in root.all("exitDef").enumerate() {
        let place = Some(named_place(exit.text("joint"), 0.0)).filter(|place| *place != Vec3::ZERO);
        let place = place.unwrap_or(Vec3::X * if index.is_multiple_of(2) { 1.0 } else { -1.0 });
        add(exit.text("joint"), (frame.at(place) + place).with_y(0.0));
    }
    for (index, seat) in root.all("positionDef").enumerate() {
        let (joint, at_eyes) = seat.seat_joint();
        let side = if frame.high.x - frame.low.x < 1.8 {
            0.0
        } else if index.is_multiple_of(2) {
            0.35
        } else {
            -0.35
        };
        let back = (index / 2) as f32;
        add(joint, frame.at(vec3(side, if at_eyes { 0.85 } else { 0.3 }, (0.1 - 0.3 * back).max(-0.8))));
        if let Some((_, gun)) = root.weapon_of(seat) {
            add(gun.text("muzzle"), frame.at(vec3(0.0, 1.05, 0.7)));
            add(gun.text("gunJointYaw"), frame.at(Vec3::Y));
        }
    }
    all
}
