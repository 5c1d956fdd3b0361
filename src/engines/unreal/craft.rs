//! What moves hover craft, choppers and the tanks that hover.

use super::{
    props::{CORRECTION_RATE, Defaults, KG, LEAST_SOFTNESS},
    settings::{Action, Push, Turn, UnrealLaw},
};
use crate::model::{Component, Vehicle};

fn push(class: &Defaults, force: &str, damping: &str) -> Push {
    Push { force: class.num(force) * class.force, damping: class.drag(damping) }
}

fn turn(class: &Defaults, torque: &str, damping: &str) -> Turn {
    Turn { torque: class.num(torque) * class.torque, damping: class.num(damping) * class.torque, ..Turn::default() }
}

fn craft(class: &Defaults) -> Action {
    let limited =
        |torque, limit, damping| Turn { limit: class.num(limit) * class.torque, ..turn(class, torque, damping) };
    let flies = class.family.has("chopper");
    Action::Craft {
        thrust: push(class, "MaxThrustForce", "LongDamping"),
        strafe: push(class, "MaxStrafeForce", "LatDamping"),
        rise: if flies { push(class, "MaxRiseForce", "UpDamping") } else { Push::default() },
        buffet: if flies { class.num("MaxRandForce") * class.force } else { 0.0 },
        buffet_time: class.num("RandForceInterval"),
        heading_rate: class.num("MaxYawRate"),
        yaw: limited("TurnTorqueFactor", "TurnTorqueMax", "TurnDamping"),
        pitch: limited("PitchTorqueFactor", "PitchTorqueMax", "PitchDamping"),
        roll: limited("RollTorqueTurnFactor", "RollTorqueMax", "RollDamping"),
        strafe_roll: class.num("RollTorqueStrafeFactor") * class.torque,
    }
}

fn treads(class: &Defaults) -> Action {
    Action::Treads {
        thrust: push(class, "MaxThrust", "ForwardDampFactor"),
        turning_damping: class.drag("TurnDampFactor"),
        side_damping: class.drag("LateralDampFactor"),
        parking_damping: class.drag("ParkingDampFactor"),
        invert_below: class.num("InvertSteeringThrottleThreshold"),
        yaw: turn(class, "MaxSteerTorque", "SteerDampFactor"),
        pitch: turn(class, "PitchTorqueFactor", "PitchDampFactor"),
        roll: turn(class, "BankTorqueFactor", "BankDampFactor"),
    }
}

pub(super) fn fit(vehicle: &mut Vehicle, class: &Defaults) {
    vehicle.components.push(match class.family.has("tread") {
        true => law("treads", treads(class)),
        false => law("thrust", craft(class)),
    });
    for (index, position) in class.places("ThrusterOffsets").filter(|_| class.family.has("lift")).enumerate() {
        let repulsor = Action::Repulsor {
            position,
            reach: class.num("HoverCheckDist") * class.uu,
            softness: (class.num("HoverSoftness") + LEAST_SOFTNESS) / KG,
            correction_rate: CORRECTION_RATE * class.num("HoverPenScale"),
            needs_driver: class.family.has("hover"),
            over_water: class.family.has("hover"),
        };
        vehicle.components.push(law(format!("thruster {index}"), repulsor));
    }
}

pub(super) fn law(name: impl Into<String>, action: Action) -> Component {
    Component::UnrealLaw(UnrealLaw { name: name.into(), action })
}
