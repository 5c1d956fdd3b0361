//! From a class's properties to a vehicle in SI: the rigid body here, and each family's running gear in its own file.

use super::{
    craft::{self, law},
    crew, damage,
    family::Family,
    kcar,
    keys::CLASS,
    looks,
    props::Defaults,
    settings::Action,
    tree::{self, LOST},
    weight::{Weight, weight},
    wheeled,
};
use crate::{
    document::game::{Estimates, Hull},
    model::{Body, CentreOfMass, InWater, Inertia, Path, Problem, Severity, Vehicle},
};

/// Below this share of gravity, the body is made light and the world keeps its own, for debris and the autopilot.
const LEAST_GRAVITY: f32 = 0.1;
/// Emplaced guns have more, only so as not to slide. This holds on a slope of 84°.
const MOST_FRICTION: f32 = 10.0;

/// Whether the class's own stiffness and damping hold it upright, and not those of its KParams.
pub(super) fn has_own_upright(class: &Defaults) -> bool {
    let by_script = class.family.has("onslaught") && class.wheels().len() == 2;
    let held = class.karma().flag("bKStayUpright");
    class.family.has("upright") && held || class.num("UprightStiffness") > 0.0 && (held || by_script)
}

fn karma(class: &Defaults, weightless: f32) -> Action {
    let karma = class.karma();
    let held = class.karma().flag("bKStayUpright");
    let [upright_stiffness, upright_damping] = match has_own_upright(class) {
        true => ["UprightStiffness", "UprightDamping"].map(|key| class.num(key) * class.torque),
        false => {
            ["StayUprightStiffness", "StayUprightDamping"].map(|key| karma.num(key) * class.torque * f32::from(held))
        }
    };
    Action::Karma {
        max_speed: (karma.num("KMaxSpeed") * class.uu).min(1000.0),
        max_turn_rate: karma.num("KMaxAngularSpeed").min(1e4),
        weightless,
        upright_stiffness,
        upright_damping,
        yaws: !held || karma.flag("bKAllowRotate"),
    }
}

/// The game's water neither lifts nor slows a boat. Its map has a floor under the surface, and its wheels roll on that.
fn make_boat(vehicle: &mut Vehicle, hull: &Hull) {
    let unfelt = InWater { drag: 0.0, skin_friction: 0.0, damping_ratio: 0.0, ..InWater::default() };
    vehicle.body.parts.iter_mut().for_each(|part| part.in_water = unfelt.clone());
    vehicle.components.push(law("boat", Action::Boat { waterline: looks::on(hull, [0.0, -0.2, 0.0]).y }));
}

/// Why it can only stand there, if so.
fn immobility(class: &Defaults) -> Option<Problem> {
    let lost = ["Wheels", "TorqueCurve", "WheelLongFrictionFunc", "ThrusterOffsets"]
        .into_iter()
        .find(|key| class.text(key) == LOST);
    let lacks = |what: &str| match class.get(CLASS).flag("abstract") {
        true => format!(
            "it is an abstract parent class, which leaves its {what} to the classes that extend it. Open one of those"
        ),
        false => format!("it has no {what}"),
    };
    let (key, why) = match (lost, class.family) {
        (Some(key), _) => (
            key,
            format!(
                "a decompiler wrote this file and dropped its arrays, `{key}` among them. Export it with `ucc batchexport`"
            ),
        ),
        (_, Family::Plane) => {
            (CLASS, "planes are not simulated, as their flight formulas are not published".to_owned())
        }
        (_, Family::Scripted) => (CLASS, "its family is not simulated: only its own script moves it".to_owned()),
        (_, family) if family.has("wheels") && class.wheels().is_empty() => {
            let reference = class.items("Wheels").find_map(|wheel| wheel.0.as_str());
            (
                "Wheels",
                reference.map_or_else(
                    || lacks("wheels"),
                    |reference| format!("its wheels are missing: {}", tree::missing_object(reference)),
                ),
            )
        }
        (_, family) if family.has("lift") && class.items("ThrusterOffsets").count() == 0 => {
            ("ThrusterOffsets", lacks("thrusters"))
        }
        (_, family) if family.has("chopper") && class.num("MaxRiseForce") <= 0.0 => ("MaxRiseForce", lacks("lift")),
        (_, family) if (family.has("wheels") || family.has("kcar")) && !class.has_curve("TorqueCurve") => {
            ("TorqueCurve", lacks("engine torque"))
        }
        _ => return None,
    };
    Some(Problem::warning(format!("it cannot be driven: {why}")).at(Path::of(key)))
}

pub(super) fn vehicle(class: &Defaults, estimates: &Estimates) -> (Vehicle, Vec<Problem>) {
    let declared = class.get(CLASS);
    let scale = class.karma().num("KActorGravScale");
    let (gravity_scale, weightless) = if scale < LEAST_GRAVITY { (1.0, 1.0 - scale) } else { (scale, 0.0) };
    let title = Some(class.text("VehicleNameString")).filter(|title| !title.is_empty());
    let mut vehicle = Vehicle {
        name: declared.text("name").to_owned(),
        description: format!(
            "{}, which extends {}.",
            title.unwrap_or("An Unreal Engine 2 class"),
            declared.text("extends")
        ),
        gravity: class.gravity() * gravity_scale,
        axles: Vec::new(),
        suspensions: Vec::new(),
        tyres: Vec::new(),
        ..Vehicle::default()
    };
    let mut weight = weight(class);
    let mut problems = Vec::from_iter(immobility(class));
    if declared.flag("abstract") && problems.is_empty() {
        problems
            .push(Problem::new(Severity::Note, "it is an abstract parent class, which the game never spawns itself"));
    }
    match class.family {
        Family::KCar => problems.push(kcar::fit(&mut vehicle, &mut weight, class, estimates)),
        family if family.has("upright") => craft::fit(&mut vehicle, class),
        _ => problems.extend(wheeled::fit(&mut vehicle, &weight, class, estimates)),
    }
    vehicle.components.push(law("Karma", karma(class, weightless)));
    let Weight { mass, centre, moments } = weight;
    vehicle.body = Body {
        centre_of_mass: CentreOfMass::Given { position: centre },
        inertia: Inertia::Given { roll: moments.z, pitch: moments.x, yaw: moments.y },
        friction: class.karma().num("KFriction").min(MOST_FRICTION),
        linear_damping: class.karma().num("KLinearDamping"),
        angular_damping: class.karma().num("KAngularDamping"),
        gyroscopic: false,
        ..Body::default()
    };
    let hull = estimates.hull(looks::HULL).cloned().unwrap_or_default();
    looks::dress(&mut vehicle, class, &hull, mass);
    crew::fit(&mut vehicle, class, estimates, &hull);
    vehicle.damage = damage::damage(class, estimates, &hull);
    if class.family.has("dh") && class.flag("bCanSwim") && !vehicle.axles.is_empty() {
        make_boat(&mut vehicle, &hull);
    }
    (vehicle, problems)
}
