//! What follows from a wheel's mass, its linkage and its tyre's finer settings.

use std::f32::consts::TAU;

use super::tir::fitting;
use crate::{
    document::Remark::{self, Derived, NoEffect},
    lab::specs::{self, height_of_mass},
    model::{
        Blueprint, Grip, Path,
        law::{GameEngine, Setting},
        wheel_plan::WheelPlan,
    },
};

type Remarks = Vec<(Path, Remark)>;

fn at(path: &Path, all: impl IntoIterator<Item = (&'static str, Option<Remark>)>) -> Remarks {
    all.into_iter().filter_map(|(key, remark)| Some((path.key(key), remark?))).collect()
}

/// A figure for a setting that is in use.
fn when(value: f32, text: impl FnOnce() -> String) -> Option<Remark> {
    (value != 0.0).then(|| Derived(text()))
}

/// `wheel` is the first of the axle at `path`.
pub(super) fn of_axle(blueprint: &Blueprint, wheel: &WheelPlan, path: &Path) -> Remarks {
    let hop = when(wheel.unsprung_mass, || match wheel.compliance {
        0.0 => "it cannot hop, as its tyre is rigid".to_owned(),
        compliance => {
            format!("hops at {:.1} Hz", ((wheel.rates.spring + 1.0 / compliance) / wheel.unsprung_mass).sqrt() / TAU)
        }
    });
    let mut all = at(path, [("unsprung_mass", hop)]);
    let trail = blueprint.tyre(wheel).small_slip(wheel.static_load).trail + wheel.caster_trail;
    let is_measured = matches!(blueprint.tyre(wheel).grip, Grip::Measured { .. });
    if trail == 0.0 && !is_measured && wheel.tyre_law == GameEngine::Native {
        all.push((
            path.key("linkage.compliance_deg_n_m"),
            NoEffect("with no trail or caster, nothing twists the wheel"),
        ));
    }
    if wheel.hub.x.abs() < crate::model::linkage::CENTRED {
        let keys = ["roll_centre", "camber_gain_deg_m", "bump_steer_deg_m"];
        all.extend(at(&path.key("linkage"), keys.map(|key| (key, Some(NoEffect("this wheel is on the centre line"))))));
    }
    let Some(linkage) = wheel.linkage else { return all };
    let height = height_of_mass(blueprint).max(1e-3);
    let index = blueprint.axles[wheel.axle].start;
    let end = specs::ends(blueprint).into_iter().find(|end| end.contains(&index)).unwrap_or_default();
    let toward = if specs::ends(blueprint)[0] == end { 1.0 } else { -1.0 };
    // The share of the load that moves which the links bear, and the springs do not.
    let resisted = |slope: f32, force: fn(&WheelPlan) -> f32| {
        let own: f32 = end.iter().map(|&wheel| force(&blueprint.wheels[wheel])).sum();
        let share = own / blueprint.wheels.iter().map(force).sum::<f32>().max(1e-6);
        when(slope, || format!("{:.0}%", -toward * 100.0 * slope * share * blueprint.wheelbase() / height + 0.0))
    };
    let way = |understeer: f32| if understeer > 0.0 { "understeer" } else { "oversteer" };
    let roll_steer = -toward * linkage.steer * wheel.hub.x;
    let given = toward * (linkage.compliance * trail * wheel.static_load).to_degrees();
    let figures = [
        (
            "roll_centre",
            when(linkage.sideways, || {
                format!("{:.0}% of the centre of mass's height", 100.0 * wheel.roll_centre() / height)
            }),
        ),
        ("anti_dive_deg", resisted(linkage.braking, |wheel| wheel.brake_torque / wheel.radius)),
        ("anti_squat_deg", resisted(linkage.driving, |wheel| wheel.drive / wheel.radius)),
        (
            "camber_gain_deg_m",
            when(linkage.lean, || format!("takes back {:.0}% of the roll", 100.0 * linkage.lean * wheel.hub.x)),
        ),
        (
            "bump_steer_deg_m",
            when(roll_steer, || format!("{:.0}% of the roll, as {}", 100.0 * roll_steer.abs(), way(roll_steer))),
        ),
        ("compliance_deg_n_m", when(given, || format!("{:.2}°/g of {}", given.abs(), way(given)))),
    ];
    all.extend(at(&path.key("linkage"), figures));
    all
}

pub(super) fn of_damper(blueprint: &Blueprint, wheel: &WheelPlan, path: &Path) -> Remarks {
    if !blueprint.vehicle().suspensions[wheel.suspension].spring.reads(Setting::DamperKnee) {
        return Vec::new();
    }
    let keys = [("bump_knee", "fast_bump"), ("rebound_knee", "fast_rebound")];
    let figures = keys.into_iter().zip(wheel.rates.knees).flat_map(|((speed, share), knee)| {
        let force = knee.map(|knee| Derived(format!("at {:.0} N", wheel.rates.damper_force(knee.speed).abs())));
        [
            (speed, force.or(Some(NoEffect("its rate is the same above it")))),
            (share, knee.map(|knee| Derived(format!("{:.0} N·s/m", knee.rate)))),
        ]
    });
    at(path, figures)
}

pub(super) fn of_tyre(blueprint: &Blueprint, wheel: &WheelPlan, path: &Path) -> Remarks {
    let tyre = blueprint.tyre(wheel);
    let load = wheel.static_load.max(1.0);
    match &tyre.grip {
        Grip::Measured { law } => return fitting::remarks(law, load, &path.key("grip.law")),
        grip if !grip.reads(Setting::Carcass) => return Vec::new(),
        _ => {}
    }
    let stiffness = |share: f32| tyre.cornering_stiffness(share * load).to_radians();
    let outward = 100.0 * (tyre.camber_factors(-3f32.to_radians()).y - 1.0);
    let is_indifferent = tyre.load_sensitivity == 0.0 && tyre.stiffness_sensitivity.unwrap_or(0.0) == 0.0;
    let figures = [
        (
            "stiffness_sensitivity",
            when(1.0, || format!("{:.0} N/° at rest, {:.0} at twice the load", stiffness(1.0), stiffness(2.0))),
        ),
        ("rated_load", is_indifferent.then_some(NoEffect("load sensitivity is 0"))),
        ("camber_grip", when(tyre.camber_grip, || format!("{outward:+.0}% when leaning 3° out"))),
        ("best_camber_deg", (tyre.camber_grip == 0.0).then_some(NoEffect("camber grip is 0"))),
        (
            "pneumatic_trail",
            when(tyre.pneumatic_trail, || format!("{:.0} N·m at 0.3 g", 0.3 * load * tyre.pneumatic_trail)),
        ),
        (
            "relaxation_length",
            when(tyre.relaxation_length, || format!("{:.0} ms at 50 km/h", 72.0 * tyre.relaxation_length)),
        ),
    ];
    at(path, figures)
}

pub(super) fn tongue_load(trailer: &Blueprint) -> Remark {
    let load = trailer.tongue_load();
    Derived(format!("{load:.0} N on the hitch, {:.0}% of its weight", 100.0 * load / trailer.weight().max(1e-3)))
}
