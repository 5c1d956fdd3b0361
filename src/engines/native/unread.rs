//! Marks for the properties that a vehicle's laws say they do not read.

use crate::{
    document::Remark,
    model::{
        Blueprint, Component, Grip, Path,
        law::{GameEngine, Law, Setting},
        schema::intern,
        wheel_plan::WheelPlan,
    },
};

/// What a setting is a property of.
#[derive(Clone, Copy)]
enum Holder {
    Suspension,
    Tyre,
    Axle,
    Vehicle,
    Boost,
}

/// Whose law may read it.
#[derive(Clone, Copy)]
enum Reader {
    Spring,
    Tyre,
    SpringOrTyre,
    SpringAndTyre,
    Drivetrain,
}

const SETTINGS: [(Setting, Holder, &str, Reader); 24] = [
    (Setting::DamperKnee, Holder::Suspension, "bump_knee fast_bump rebound_knee fast_rebound", Reader::Spring),
    (Setting::UnsprungMass, Holder::Axle, "unsprung_mass", Reader::Spring),
    (Setting::Linkage, Holder::Axle, "linkage", Reader::SpringAndTyre),
    (Setting::Carcass, Holder::Tyre, "camber_grip best_camber_deg pneumatic_trail relaxation_length", Reader::Tyre),
    (Setting::Rebound, Holder::Suspension, "rebound", Reader::Spring),
    (Setting::Preload, Holder::Suspension, "preload", Reader::Spring),
    (Setting::Progression, Holder::Suspension, "progression", Reader::Spring),
    (Setting::BumpStop, Holder::Suspension, "bump_stop bump_stop_rate", Reader::Spring),
    (Setting::VerticalRate, Holder::Tyre, "vertical_rate", Reader::Spring),
    (Setting::LoadSensitivity, Holder::Tyre, "load_sensitivity stiffness_sensitivity rated_load", Reader::Tyre),
    (Setting::RollingResistance, Holder::Tyre, "rolling_resistance", Reader::Tyre),
    (Setting::CamberThrust, Holder::Tyre, "camber_thrust", Reader::Tyre),
    (Setting::HandbrakeGrip, Holder::Tyre, "handbrake_friction handbrake_slip", Reader::Tyre),
    (Setting::WheelInertia, Holder::Tyre, "inertia", Reader::Tyre),
    (Setting::Abs, Holder::Vehicle, "brakes.abs brakes.abs_slip", Reader::Tyre),
    (Setting::ForcePoint, Holder::Axle, "force_point", Reader::SpringOrTyre),
    (Setting::RestCompression, Holder::Suspension, "spring.law.rest", Reader::Tyre),
    (Setting::DriveInertia, Holder::Vehicle, "drivetrain.law.inertia", Reader::Tyre),
    (Setting::AxleDrive, Holder::Axle, "drive", Reader::Drivetrain),
    (Setting::AxleDifferential, Holder::Axle, "differential", Reader::Drivetrain),
    (Setting::SteeringRate, Holder::Vehicle, "steering.rate_deg_s", Reader::Drivetrain),
    (Setting::LockAtSpeed, Holder::Vehicle, "steering.lock_at_speed", Reader::Drivetrain),
    (Setting::Countersteer, Holder::Vehicle, "assists.countersteer", Reader::Drivetrain),
    (Setting::EngineBoost, Holder::Boost, "engine_scale", Reader::Drivetrain),
];

/// Why this wheel's law does not read the setting, if it does not.
fn why_unread(blueprint: &Blueprint, wheel: &WheelPlan, setting: Setting, reader: Reader) -> Option<&'static str> {
    let vehicle = blueprint.vehicle();
    let lacks = |engine: GameEngine, part: &str| intern(&format!("{}'s {part} does not read this", engine.label()));
    let spring =
        || (!vehicle.suspensions[wheel.suspension].spring.reads(setting)).then(|| lacks(wheel.spring_law, "spring"));
    let tyre = || match &blueprint.tyre(wheel).grip {
        grip if grip.reads(setting) => None,
        Grip::Measured { .. } => Some("a measured tyre has its own"),
        _ => Some(lacks(wheel.tyre_law, "tyre")),
    };
    match (reader, vehicle.drivetrain.engine()) {
        (Reader::Spring, _) => spring(),
        (Reader::Tyre, _) => tyre(),
        (Reader::SpringOrTyre, _) => spring().and(tyre()),
        (Reader::SpringAndTyre, _) => spring().or(tyre()),
        (Reader::Drivetrain, Some(engine)) => {
            (!vehicle.drivetrain.ask(|law| law.reads().contains(&setting))?).then(|| lacks(engine, "drivetrain"))
        }
        (Reader::Drivetrain, None) => {
            matches!(setting, Setting::AxleDrive | Setting::AxleDifferential).then_some("there is no drivetrain")
        }
    }
}

pub(super) fn marks(blueprint: &Blueprint) -> Vec<(Path, Remark)> {
    let vehicle = blueprint.vehicle();
    let mut all = Vec::new();
    let mut mark = |holder: &Path, keys: &str, why| {
        let below = keys.split(' ').flat_map(str::parse::<Path>);
        all.extend(below.map(|key| (Path::from_steps(&[holder.steps(), key.steps()].concat()), Remark::NoEffect(why))));
    };
    for (setting, holder, keys, reader) in SETTINGS {
        let holders = |wheel: &WheelPlan| match holder {
            Holder::Suspension => vec![Path::of("suspensions").index(wheel.suspension)],
            Holder::Tyre => vec![Path::of("tyres").index(wheel.tyre)],
            Holder::Axle => vec![Path::of("axles").index(wheel.axle)],
            Holder::Vehicle => vec![Path::ROOT],
            Holder::Boost => {
                let boosts = vehicle.components.iter().enumerate().filter(|(_, it)| matches!(it, Component::Boost(_)));
                boosts.map(|(index, _)| Path::of("components").index(index)).collect()
            }
        };
        // It is marked only if none of the wheels that share it reads it.
        let mut verdicts = std::collections::HashMap::new();
        for wheel in &blueprint.wheels {
            let why = why_unread(blueprint, wheel, setting, reader);
            for path in holders(wheel) {
                verdicts.entry(path).and_modify(|known: &mut Option<_>| *known = known.and(why)).or_insert(why);
            }
        }
        verdicts.iter().for_each(|(path, why)| why.iter().for_each(|why| mark(path, keys, why)));
    }
    let mut own = |path: Path, law: &dyn Law| {
        law.idle_keys(blueprint.can)
            .into_iter()
            .filter(|idle| idle.0)
            .for_each(|(_, keys, why)| mark(&path.key("law"), keys, why));
    };
    for (index, suspension) in vehicle.suspensions.iter().enumerate() {
        let path = Path::of("suspensions").index(index).key("spring");
        suspension.spring.game_law().into_iter().for_each(|(_, law)| own(path.clone(), law));
    }
    for (index, tyre) in vehicle.tyres.iter().enumerate() {
        tyre.grip.game_law().into_iter().for_each(|(_, law)| own(Path::of("tyres").index(index).key("grip"), law));
    }
    vehicle.drivetrain.ask(|law| own(Path::of("drivetrain"), law));
    all
}
