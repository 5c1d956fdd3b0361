//! What the inspector says beside the keys: which do nothing here, and what follows from the rest.

use serde_json::Value;

use super::{
    damage,
    family::Family,
    keys::CLASS,
    keys::{self, Key, OVERWRITTEN},
    props::Defaults,
    translate::has_own_upright,
    wheeled,
};
use crate::{
    document::{Remark, derived},
    model::{Blueprint, Path, units::KMH},
};

type Remarks = Vec<(Path, Remark)>;

/// Marks the members of `group` that are not among the `known`, or that never do anything.
fn inert(group: &Value, known: &[&Key], family: Family, path: &Path, all: &mut Remarks) {
    if let Value::Array(items) = group {
        return items.iter().enumerate().for_each(|(index, item)| inert(item, known, family, &path.index(index), all));
    }
    let members = group.as_object().into_iter().flatten();
    for (name, value) in
        members.filter(|(name, _)| *path != Path::ROOT || ![CLASS, "estimates"].contains(&name.as_str()))
    {
        let why = match known.iter().find(|key| key.name == name) {
            None => "Skidpad does not simulate this key, and keeps it as it is",
            Some(key) if key.meta.section == OVERWRITTEN && family != Family::SVehicle => {
                "the class sets this in all its wheels"
            }
            Some(Key { idle: Some(why), .. }) => why,
            Some(key) => {
                inert(value, &keys::within(key.form).collect::<Vec<_>>(), family, &path.key(name), all);
                continue;
            }
        };
        all.push((path.key(name), Remark::NoEffect(why)));
    }
}

/// Those that do nothing because of another.
fn idle(class: &Defaults) -> Remarks {
    const AIR: &[&str] =
        &["AirTurnTorque", "AirPitchTorque", "AirRollTorque", "AirRollDamping", "MinAirControlDamping"];
    const STAY: &[&str] = &["KParams.StayUprightStiffness", "KParams.StayUprightDamping"];
    let held = class.karma().flag("bKStayUpright");
    let own = has_own_upright(class);
    let rules: [(bool, &[&str], &str); 8] = [
        (!class.flag("bAllowAirControl"), AIR, "bAllowAirControl is off"),
        (!held && !own, &["UprightStiffness", "UprightDamping"], "KParams.bKStayUpright is off"),
        (!held, &["KParams.bKAllowRotate"], "bKStayUpright is off"),
        (!held, STAY, "bKStayUpright is off"),
        (held && own, STAY, "the class's UprightStiffness and UprightDamping replace it"),
        (class.family.has("svehicle") && !class.flag("bCanFlip"), &["FlipTorque", "FlipTime"], "bCanFlip is off"),
        (wheeled::is_half_track(class), &["bSpecialTankTurning"], "a half-track steers only by its wheels here"),
        (!class.flag("bRelativeExitPos"), &["ExitPositions"], "bRelativeExitPos is off"),
    ];
    let keyed = rules
        .into_iter()
        .filter(|rule| rule.0)
        .flat_map(|(_, keys, why)| keys.iter().map(move |key| (Path::of(key), why)));
    let products = [1, 2, 4]
        .map(|index| (Path::of("KParams.KInertiaTensor").index(index), "products of inertia are not simulated"));
    let gears = wheeled::forward_gears(class).len() + 1..class.items("GearRatios").count();
    let unused = gears.map(|index| {
        (Path::of("GearRatios").index(index), "it is beyond NumForwardGears, or no lower gear leads to it")
    });
    let spots = damage::weak_spots(class).enumerate().filter(|(_, spot)| !damage::heeds_multiplier(class, *spot));
    let unheeded = spots.map(|(index, _)| {
        (Path::of("VehHitpoints").index(index).key("DamageMultiplier"), "this class ignores it for this kind of spot")
    });
    keyed.chain(products).chain(unused).chain(unheeded).map(|(path, why)| (path, Remark::NoEffect(why))).collect()
}

fn figures(class: &Defaults, blueprint: &Blueprint) -> Remarks {
    let speed = |units: f32| Remark::Derived(format!("{:.0} km/h", units * class.uu * KMH));
    let scale = format!("1 m is {:.1} UU, and gravity is {:.1} m/s²", 1.0 / class.uu, blueprint.vehicle().gravity);
    let mut named = vec![
        ("class.family", Remark::Derived(scale)),
        (if class.family == Family::KCar { "ChassisMass" } else { "VehicleMass" }, derived::weight(blueprint)),
        ("TireMass", Remark::Derived("approximation: lumped into the chassis".to_owned())),
        ("KParams.KInertiaTensor", derived::inertia(blueprint)),
        ("KParams.KMaxSpeed", speed(class.karma().num("KMaxSpeed"))),
        ("StopThreshold", speed(class.num("StopThreshold"))),
    ];
    if class.family.has("tread") && class.num("ForwardDampFactor") > 0.0 {
        named.push(("MaxThrust", speed(class.num("MaxThrust") / class.num("ForwardDampFactor"))));
    }
    if let Some(wheel) = blueprint.wheels.first() {
        let [spring, damper, travel] = match class.family {
            Family::KCar => ["SuspStiffness", "SuspDamping", "SuspHighLimit"],
            _ => ["WheelPenScale", "WheelSoftness", "WheelSuspensionTravel"],
        };
        named.extend([
            (spring, derived::spring(wheel)),
            (damper, derived::damper(wheel)),
            (travel, derived::travel(wheel)),
        ]);
        named.extend([("TorqueCurve", derived::power(blueprint)), ("TorqueCurve", Remark::Engine)]);
    }
    let gears = wheeled::forward_gears(class).into_iter().enumerate();
    let gears = gears.filter_map(|(gear, ratio)| {
        Some((Path::of("GearRatios").index(gear + 1), derived::gear(blueprint, 1.0 / ratio)?))
    });
    let wheels = (0..class.wheels().len()).map(|index| (Path::of("Wheels").index(index), Remark::Wheels(vec![index])));
    named.into_iter().map(|(key, remark)| (Path::of(key), remark)).chain(gears).chain(wheels).collect()
}

pub(super) fn remarks(class: &Defaults, blueprint: &Blueprint) -> Remarks {
    let mut all = Vec::new();
    inert(class.0, &keys::of_family(class.family).collect::<Vec<_>>(), class.family, &Path::ROOT, &mut all);
    all.extend(
        idle(class).into_iter().chain(figures(class, blueprint)).filter(|(path, _)| path.get(class.0).is_some()),
    );
    all
}
