//! Plausible values of Skidpad's own, as a class, for a parent that is missing. A later block overrides an earlier one.

use super::family::{Family, is_called};

const NOTHING: &str = "class StandIn;";
const CAR: &str = include_str!("car.uc");
const BIKE: &str = concat!(include_str!("car.uc"), include_str!("bike.uc"));
const TANK: &str = concat!(include_str!("car.uc"), include_str!("tank.uc"));
const BOAT: &str = concat!(include_str!("car.uc"), include_str!("boat.uc"));
const CRAFT: &str = include_str!("craft.uc");
const CHOPPER: &str = concat!(include_str!("craft.uc"), include_str!("chopper.uc"));

pub(super) fn text(family: Family, missing: &str) -> &'static str {
    let called = |nouns: &[&str]| is_called(missing, nouns);
    match () {
        _ if family.has("chopper") => CHOPPER,
        _ if family.has("lift") => CRAFT,
        _ if !family.has("wheels") => NOTHING,
        _ if family.is_armoured() || family.has("ro") && called(&["carriertransport"]) => TANK,
        _ if family.has("dh") && called(&["gun", "mortarvehicle"]) => NOTHING,
        _ if family.has("dh") && called(&["boat", "boatvehicle"]) => BOAT,
        _ if family.has("onslaught") && called(&["bike", "cycle"]) => BIKE,
        _ => CAR,
    }
}
