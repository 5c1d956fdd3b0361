//! Unreal Engine 2's vehicle classes, `.uc`.
//!
//! [`search`] finds the classes, [`syntax`] parses each, [`lineage`] orders them, [`merge`] lays their defaults over each
//! other, and [`tree`] shows the result beside the known [`keys`]. [`translate`] makes a vehicle of that tree, and
//! [`patch`] and [`resize`] edit the text.

mod craft;
mod crew;
mod damage;
mod estimate;
mod family;
mod glance;
mod kcar;
mod keys;
mod laws;
mod lineage;
mod listing;
mod lists;
mod looks;
mod merge;
mod patch;
mod props;
mod remarks;
mod rename;
mod resize;
mod scripts;
mod search;
pub mod settings;
mod spelling;
mod stand_in;
mod subclass;
mod syntax;
#[cfg(test)]
mod tests;
mod translate;
mod tree;
mod weight;
mod wheeled;
mod writing;

use glam::Mat3;

use self::{lineage::Lineage, props::Defaults, search::Search};
use super::entry::Entry;
use crate::{
    document::{
        Patch, Reading, Remark, Resize, Text,
        format::{About, Glance, Variant},
        game::{Adapted, Estimates, Files, Finder, Game, Layout, MAX_WHEELS, Request, too_many_wheels},
    },
    geometry::scene::Scene,
    model::{Ailment, Blueprint, Path, Problem, Vehicle},
};

pub(super) const ENTRY: Entry =
    Entry { formats: &[&Adapted(Unreal)], laws: || Box::<laws::State>::default(), destinations: &[] };

struct Unreal;

impl Game for Unreal {
    const ABOUT: About = About {
        name: "unreal",
        endings: &["uc"],
        has_foreign_keys: true,
        is_sparse: true,
        trust: "It follows Unreal Engine 2's documented formulas, and has not been measured against the game.",
        first_pages: &[],
        recognises: |text| {
            let telltales = [
                "svehiclewheel",
                "vehiclemass",
                "chassismass",
                "vehiclenamestring",
                "thrusteroffsets",
                "gearratios",
                "torquecurve",
                "maxthrust",
            ];
            !text.trim_start().starts_with(['<', '(', '{']) && telltales.iter().any(|word| text.contains(word))
        },
        binary: None,
        add_on: None,
        remedies: |ailment| match ailment {
            Ailment::BumpStops => &["WheelPenScale SuspStiffness", "WheelSuspensionTravel"],
            Ailment::Bouncy => &["SuspDamping WheelSoftness"],
            Ailment::Rollover => &["KCOMOffset.Z", "WheelLatFrictionScale TireLateralFriction"],
            Ailment::TopGear => &["ChangeUpPoint", "TransRatio"],
            Ailment::Hunting => &["ChangeDownPoint"],
            _ => &[],
        },
    };

    fn glance(main: &Text) -> Glance {
        glance::glance(&main.text)
    }

    fn companions(main: &Text, finder: &Finder) -> Vec<Text> {
        Search::new(finder).companions(main)
    }

    fn layout(request: &Request, _: &mut Estimates) -> Result<Layout, Problem> {
        Ok(rename::layout(request))
    }

    fn variant(request: &Request, _: &mut Estimates) -> Result<Variant<Vec<Text>>, Problem> {
        subclass::texts(request).map(Variant::Files)
    }

    fn read(files: Files) -> Result<Reading, Problem> {
        let lineage = Lineage::new(files.texts)?;
        Ok(tree::read(&lineage, &merge::merge(&lineage)?))
    }

    fn patch(texts: &mut [Text], _: &str, reading: &Reading, path: &Path, patch: Patch) -> Result<(), Problem> {
        patch::patch(texts, Some(reading), path, patch)
    }

    fn resize(texts: &mut [Text], _: &str, reading: &Reading, list: &Path, how: Resize) -> Result<(), Problem> {
        patch::resize_list(texts, reading, list, how)
    }

    fn estimate(_: Files, reading: &Reading, finder: &Finder) -> Estimates {
        estimate::estimate(&Defaults::new(reading), &Search::new(finder))
    }

    fn body_from_skeleton(reading: &Reading, skeleton: &Scene) -> Mat3 {
        estimate::body_from_skeleton(&Defaults::new(reading), skeleton)
    }

    fn vehicle(_: Files, reading: &Reading, estimates: &Estimates) -> Result<(Vehicle, Vec<Problem>), Vec<Problem>> {
        let usable = tree::usable(reading);
        let class = Defaults::new(usable.as_ref().unwrap_or(reading));
        match class.wheels().len() {
            count if count > MAX_WHEELS => Err(vec![too_many_wheels(count).at(Path::of("Wheels").index(MAX_WHEELS))]),
            _ => Ok(translate::vehicle(&class, estimates)),
        }
    }

    fn remarks(reading: &Reading, blueprint: &Blueprint) -> Vec<(Path, Remark)> {
        remarks::remarks(&Defaults::new(reading), blueprint)
    }
}
