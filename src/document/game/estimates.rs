//! What a game keeps in its models and not in the vehicle's file. Skidpad keeps it in a file of its own, in SI.

use glam::{Vec3, vec3};
use serde::Deserialize;

use super::driver::{self, Driver};
use crate::{
    document::{Handle, Reading},
    geometry::scene::{self, Scene},
    model::{
        Ailment, Path, Problem,
        declare::record,
        schema::{Meta, PLAIN, Role, SIZE, num},
    },
};

/// Where the estimates stand in the property tree.
pub(super) const ROOT: &str = "estimates";
const FIXED: Meta = PLAIN.role(Role::Fixed);
const PLACE: Meta = num("m", (-4.0, 4.0), (-100.0, 100.0));
const VERSION: u32 = 1;

record! {
    /// What the game's file lacks. It is estimated once, stays put as the tune changes, and is saved beside that file.
    pub struct Estimates {
        /// The version of this file's format.
        version: u32 = VERSION => num("", (1.0, 1.0), (1.0, VERSION as f64)).role(Role::Fixed),
        /// The original's whole path, in a file that an earlier release wrote. It becomes one of `near`.
        made_for: String = String::new() => FIXED,
        /// For a copy, the folders around which it finds the game's files that were not copied with it.
        near: Vec<String> = Vec::new() => FIXED,
        /// The companions that Skidpad made for this vehicle, and so may replace along with it.
        made: Vec<String> = Vec::new() => FIXED,
        /// Which of the file's modifications, or of a scene's vehicles, is driven and edited. Empty is the usual one.
        modification: String = String::new(),
        /// Whether a value from a base or an instanced scene is changed there, for all its users, and not overridden here.
        change_bases: bool = false,
        /// What the game's scripts do.
        driver: Driver = Driver::default(),
        /// Skidpad's warnings that are not to be given, because the vehicle is meant to be so.
        dismissed: Vec<Ailment> = Vec::new(),
        /// A glTF or `.psk` file. Choosing one moves each point to the bone of its name.
        skeleton: String = String::new() => PLAIN.role(Role::File),
        /// Wheels and other places on the model.
        points: Vec<Point> = Vec::new() => PLAIN.items(0, 512),
        /// Boxes that stand in for the model's hull.
        hulls: Vec<Hull> = Vec::new() => PLAIN.items(0, 256),
    }
}

record! {
    /// A place on the model.
    pub struct Point {
        /// The bone, joint or part that it stands for.
        name: String = String::new() => FIXED,
        /// Whether it is a wheel's centre, which the track, wheelbase and height move.
        wheel: bool = false => FIXED,
        /// Left, up and forward of the model's origin.
        position: Vec3 = Vec3::ZERO => PLACE,
    }
}

record! {
    /// A box that stands in for a piece of the model.
    pub struct Hull {
        /// The piece that it stands for.
        name: String = String::new() => FIXED,
        /// Its centre: left, up and forward of the model's origin.
        position: Vec3 = Vec3::ZERO => PLACE,
        /// Width, height and length.
        size: Vec3 = Vec3::ONE => SIZE,
    }
}

record! {
    /// The estimated wheels as a whole.
    pub struct Stance {
        /// Between the outermost wheels' centres, left to right.
        track: f32 = 1.0 => num("m", (0.8, 4.0), (0.05, 50.0)),
        /// Between the first and the last wheel's centres.
        wheelbase: f32 = 1.0 => num("m", (1.5, 8.0), (0.05, 80.0)),
        /// Of the model's origin above the wheels' centres, on average. More raises the centre of mass.
        height: f32 = 0.0 => num("m", (-1.0, 1.5), (-20.0, 20.0)),
    }
}

impl Estimates {
    /// Those that it shows.
    pub(crate) fn of(reading: &Reading) -> Self {
        let driver = Driver::deserialize(&reading.values[driver::ROOT]).unwrap_or_default();
        Self { driver, ..Self::deserialize(&reading.values[ROOT]).unwrap_or_default() }
    }

    pub fn point(&self, name: &str) -> Option<Vec3> {
        self.points.iter().find(|point| point.name.eq_ignore_ascii_case(name)).map(|point| point.position)
    }

    pub fn hull(&self, name: &str) -> Option<&Hull> {
        self.hulls.iter().find(|hull| hull.name.eq_ignore_ascii_case(name))
    }

    /// Adds those of `fresh` that it lacks, and drops those that `fresh` no longer needs.
    pub(super) fn completed(&self, fresh: Self) -> Self {
        let point = |point: Point| Point { position: self.point(&point.name).unwrap_or(point.position), ..point };
        let points = fresh.points.into_iter().map(point).collect();
        let hulls = fresh.hulls.into_iter().map(|hull| self.hull(&hull.name).cloned().unwrap_or(hull)).collect();
        let driver = if self.driver.exists() { self.driver.clone() } else { fresh.driver };
        Self { points, hulls, driver, ..self.clone() }
    }

    /// To the millimetre, as a person would write them.
    pub(super) fn rounded(mut self) -> Self {
        let hulls = self.hulls.iter_mut().flat_map(|hull| [&mut hull.position, &mut hull.size]);
        for vector in self.points.iter_mut().map(|point| &mut point.position).chain(hulls) {
            *vector = if vector.is_finite() {
                (vector.clamp(Vec3::splat(-100.0), Vec3::splat(100.0)) * 1e3).round() / 1e3 + 0.0
            } else {
                Vec3::ZERO
            };
        }
        self.hulls.iter_mut().for_each(|hull| hull.size = hull.size.max(Vec3::splat(0.01)));
        self
    }

    fn wheels(&self) -> impl Iterator<Item = Vec3> {
        self.points.iter().filter(|point| point.wheel).map(|point| point.position)
    }

    pub(super) fn stance(&self) -> Option<Stance> {
        let (low, high) = scene::bounds(self.wheels())?;
        let height = -self.wheels().map(|wheel| wheel.y).sum::<f32>() / self.wheels().count() as f32;
        let [track, height, wheelbase] = (((high - low).with_y(height) * 1e3).round() / 1e3).to_array();
        Some(Stance { track, wheelbase, height })
    }

    /// Moves the wheels to this stance, about their middle.
    pub(super) fn take_stance(&mut self, new: &Stance) {
        let Some((old, (low, high))) = self.stance().zip(scene::bounds(self.wheels())) else { return };
        let ratio = |new: f32, old: f32| if old > 0.0 { new / old } else { 1.0 };
        let middle = (low + high) / 2.0;
        let stretch = vec3(ratio(new.track, old.track), 1.0, ratio(new.wheelbase, old.wheelbase));
        for point in self.points.iter_mut().filter(|point| point.wheel) {
            point.position = middle + (point.position - middle) * stretch - Vec3::Y * (new.height - old.height);
        }
    }

    /// Moves each point to the bone of its name.
    pub(super) fn take_bones(&mut self, skeleton: &Scene, body_from_skeleton: glam::Mat3) -> Result<(), Problem> {
        if self.points.iter().all(|point| skeleton.find(&point.name).is_none()) {
            let names: Vec<_> = self.points.iter().map(|point| point.name.as_str()).collect();
            return Err(Problem::error(format!(
                "it has none of the bones that the vehicle names: {}",
                names.join(", ")
            )));
        }
        for point in &mut self.points {
            point.position = skeleton
                .find(&point.name)
                .map_or(point.position, |bone| body_from_skeleton * skeleton.nodes[bone].position);
        }
        Ok(())
    }

    pub(super) fn handles(&self, root: &Path) -> Vec<Handle> {
        let points = self.points.iter().enumerate().map(|(index, point)| {
            Handle::new(
                root.key("points").index(index),
                point.position,
                Vec3::splat(if point.wheel { 0.25 } else { 0.12 }),
                false,
            )
        });
        let hulls = self.hulls.iter().enumerate().map(|(index, hull)| {
            Handle::new(root.key("hulls").index(index), hull.position, hull.size / 2.0, false).sized_by("size")
        });
        points.chain(hulls).collect()
    }
}
