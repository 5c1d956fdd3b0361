//! The properties as the rest needs them: in metres and the body's axes, and block by block.

use std::collections::HashSet;

use glam::Vec3;
use serde_json::Value;

use super::keys::{Controller, TRACK_JOINTS};
use crate::{
    geometry::md5::{INCH, turned},
    model::Path,
};

/// The joint that every model has, at its origin.
pub(super) const ORIGIN: &str = "origin";

/// A group of properties. What it lacks reads as nothing.
#[derive(Clone, Copy)]
pub(super) struct Block<'a>(pub &'a Value);

/// A wheel, whether it is a block of its own or one of a track's.
pub(super) struct Mount<'a> {
    pub block: Block<'a>,
    pub path: Path,
    pub joint: String,
    /// Whether the joint is the origin or an earlier wheel's, so that `base_org_offset` is what places it.
    pub shares_joint: bool,
    /// In a track, how far back it is, from 0 for the first to 1 for the last.
    pub in_track: Option<f32>,
}

impl<'a> Block<'a> {
    pub fn get(self, key: &str) -> Self {
        Self(&self.0[key])
    }

    pub fn all(self, kind: &str) -> impl Iterator<Item = Self> + Clone + use<'a> {
        self.0[kind].as_array().into_iter().flatten().map(Self)
    }

    pub fn has(self, key: &str) -> bool {
        !self.0[key].is_null()
    }

    pub fn number(self, key: &str) -> f32 {
        self.0[key].as_f64().unwrap_or(0.0) as f32
    }

    /// A length, a speed, an acceleration or a force, in SI. Each has one inch in its unit.
    pub fn si(self, key: &str) -> f32 {
        self.number(key) * INCH
    }

    pub fn flag(self, key: &str) -> bool {
        self.0[key] == true
    }

    pub fn text(self, key: &str) -> &'a str {
        self.0[key].as_str().unwrap_or_default()
    }

    /// In the game's order: forward, left, up.
    pub fn vector(self, key: &str) -> Vec3 {
        Vec3::from_array([0, 1, 2].map(|axis| self.0[key][axis].as_f64().unwrap_or(0.0) as f32))
    }

    pub fn direction(self, key: &str) -> Vec3 {
        turned(self.vector(key))
    }

    pub fn place(self, key: &str) -> Vec3 {
        self.direction(key) * INCH
    }

    /// The lowest and the highest corner of a part or a hurt zone.
    pub fn corners(self) -> (Vec3, Vec3) {
        let a = self.place("mins") + self.place("offset");
        let b = self.place("maxs") + self.place("offset");
        (a.min(b), a.max(b))
    }

    /// The mean of its friction along and across.
    pub fn friction(self) -> f32 {
        self.vector("contactFriction").x.midpoint(self.vector("contactFriction").y).max(0.0)
    }

    /// Its name, or else what it is.
    pub fn label(self, kind: &str, index: usize) -> String {
        if self.text("name").is_empty() { format!("{kind} {index}") } else { self.text("name").to_owned() }
    }

    /// The block of this kind that is declared under this name.
    pub fn declared(self, kind: &str, name: &str) -> Option<Self> {
        self.all(kind).find(|block| block.text("declaration").eq_ignore_ascii_case(name))
    }

    /// Whether a rotor is a tail rotor.
    pub fn is_tail(self) -> bool {
        self.text("rotortype").eq_ignore_ascii_case("tail")
    }

    /// The joint that places a seat, and whether that is at its eyes.
    pub fn seat_joint(self) -> (&'a str, bool) {
        let eyes = self.all("view").next().map_or("", |view| view.text("eyeJoint"));
        if eyes.is_empty() { (self.get("data").text("joint_attach"), false) } else { (eyes, true) }
    }
}

/// What only the whole vehicle is asked.
impl<'a> Block<'a> {
    pub fn entity(self) -> Self {
        self.get("entityDef")
    }

    pub fn controller(self) -> Controller {
        let entity = self.entity();
        let controller = Controller::of(entity.text("vehicle_control"), entity.text("spawnclass"));
        if self.is_massless() { Controller::None } else { controller }
    }

    /// Whether boosting multiplies its gears by `overdrive_factor`.
    pub fn boosts_gears(self) -> bool {
        self.controller().has_gears() && self.entity().text("vehicle_control") != "mcp"
    }

    /// Of its parts and masses, in kg.
    pub fn mass(self) -> f32 {
        self.all("part").chain(self.all("mass")).map(|block| block.number("mass")).sum()
    }

    /// Whether it lacks the components that give a body its mass.
    pub fn is_massless(self) -> bool {
        !self.has("part") && !self.has("mass")
    }

    /// The numbers of the table that this key of the entityDef names.
    pub fn table(self, key: &str) -> Vec<f32> {
        let entries = self.declared("table", self.entity().text(key)).into_iter().flat_map(|table| table.all("values"));
        entries.map(|entry| entry.0.as_f64().unwrap_or(0.0) as f32).collect()
    }

    pub fn mounts(self) -> Vec<Mount<'a>> {
        let named = |joint: &str, place: String| if joint.is_empty() { place } else { joint.to_owned() };
        let wheels = self.all("wheel").enumerate().map(|(index, block)| {
            let joint = named(block.text("joint"), block.label("wheel", index));
            Mount { block, path: Path::of("wheel").index(index), joint, shares_joint: false, in_track: None }
        });
        let tracks = self.all("track").enumerate().flat_map(|(index, block)| {
            let count = block.number("num_true_wheels").clamp(0.0, TRACK_JOINTS.len() as f32) as usize;
            (0..count).map(move |wheel| Mount {
                block,
                path: Path::of("track").index(index),
                joint: named(block.text(TRACK_JOINTS[wheel]), format!("track {index} wheel {wheel}")),
                shares_joint: false,
                in_track: Some(if count > 1 { wheel as f32 / (count - 1) as f32 } else { 0.5 }),
            })
        });
        let mut seen = HashSet::from([ORIGIN.to_owned()]);
        let marked = |mount: Mount<'a>| Mount { shares_joint: !seen.insert(mount.joint.to_lowercase()), ..mount };
        wheels.chain(tracks).map(marked).collect()
    }

    /// The pieces that can be shot off, each with its name.
    pub fn breakables(self) -> impl Iterator<Item = (String, Self)> {
        let of = move |kind| self.all(kind).enumerate().map(move |(index, block)| (block.label(kind, index), block));
        of("simplePart").chain(of("scriptedPart")).filter(|piece| piece.1.number("health") > 0.0).take(32)
    }

    /// A seat's first weapon, and the stringMap that describes it.
    pub fn weapon_of(self, seat: Self) -> Option<(Self, Self)> {
        seat.all("weapon").find_map(|weapon| Some((weapon, self.declared("stringMap", weapon.text("weapon"))?)))
    }
}
