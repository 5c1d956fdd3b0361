//! Telling a vehicle's class from the weapons, factories and effects around it.

use super::{family, syntax};
use crate::document::format::Glance;

/// Only a vehicle sets these. A gunner's seat has a name and a camera too.
const TELLTALES: [&str; 11] = [
    "Wheels",
    "VehicleMass",
    "ChassisMass",
    "GearRatios",
    "TransRatio",
    "TorqueCurve",
    "ThrusterOffsets",
    "MaxThrust",
    "MaxThrustForce",
    "MaxRiseForce",
    "PassengerWeapons",
];

/// For a text that cannot be parsed: whether any line begins as a telltale's would.
fn has_telltale_line(text: &str) -> bool {
    let mut keys = text.lines().filter_map(|line| line.split_once(['=', '(', '['])).map(|parts| parts.0.trim());
    keys.any(|key| TELLTALES.iter().any(|telltale| telltale.eq_ignore_ascii_case(key)))
}

pub(super) fn glance(text: &str) -> Glance {
    let Ok(declared) = syntax::declaration(text) else {
        return if has_telltale_line(text) { Glance::Vehicle } else { Glance::Other };
    };
    let has_telltale = || match syntax::parse(text) {
        Ok(class) => TELLTALES.iter().any(|key| class.sets(key)),
        Err(_) => has_telltale_line(text),
    };
    if family::is_gun(declared.name) || family::is_gun(declared.parent) {
        Glance::Other
    } else if family::is_known_vehicle(declared.parent) || has_telltale() {
        Glance::Vehicle
    } else if declared.parent.is_empty() {
        Glance::Other
    } else {
        Glance::Child(format!("{}.uc", declared.parent))
    }
}
