//! Which of the engine's vehicle classes a class comes from, and so which keys and laws are its own.

use Family::{Chopper, Hover, KCar, Plane, RedOrchestra, SCar, SHalfTrack, SVehicle, Tread, Wheeled};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Family {
    KCar,
    /// Wheels that keep their own settings, because no class sets them all.
    SVehicle,
    SCar,
    SHalfTrack,
    #[serde(rename = "ONSWheeledCraft")]
    Wheeled,
    #[serde(rename = "ROWheeledVehicle")]
    RedOrchestra,
    #[serde(rename = "ONSHoverCraft")]
    Hover,
    #[serde(rename = "ONSChopperCraft")]
    Chopper,
    #[serde(rename = "ONSTreadCraft")]
    Tread,
    #[serde(rename = "ONSPlaneCraft")]
    Plane,
}

/// The classes whose defaults the table of keys holds, so that little is lost without their files.
const BASES: [(&str, Option<Family>); 18] = [
    ("KCar", Some(KCar)),
    ("SCar", Some(SCar)),
    ("SHalfTrack", Some(SHalfTrack)),
    ("ONSWheeledCraft", Some(Wheeled)),
    ("ROWheeledVehicle", Some(RedOrchestra)),
    ("SHover", Some(Hover)),
    ("ONSHoverCraft", Some(Hover)),
    ("SCopter", Some(Chopper)),
    ("ONSChopperCraft", Some(Chopper)),
    ("ONSTreadCraft", Some(Tread)),
    ("ONSPlaneCraft", Some(Plane)),
    ("KVehicle", None),
    ("SVehicle", None),
    ("ONSVehicle", None),
    ("ROVehicle", None),
    ("Vehicle", None),
    ("Pawn", None),
    ("", None),
];

/// The games' own vehicles that mods often extend.
const STOCK: [(&str, Family); 11] = [
    ("Bulldog", KCar),
    ("ONSRV", Wheeled),
    ("ONSPRV", Wheeled),
    ("ONSHoverBike", Hover),
    ("ONSAttackCraft", Chopper),
    ("ONSDualAttackCraft", Chopper),
    ("ONSBomber", Plane),
    ("ONSHoverTank", Tread),
    ("ROTreadCraft", RedOrchestra),
    ("DHVehicle", RedOrchestra),
    ("DHArmoredVehicle", RedOrchestra),
];

pub(super) fn is_base(class: &str) -> bool {
    BASES.iter().any(|base| base.0.eq_ignore_ascii_case(class))
}

impl Family {
    /// From the names of a class and its ancestors, or failing that from the keys that it `has`.
    pub fn of(names: &[&str], has: impl Fn(&str) -> bool) -> Option<Self> {
        let known = || BASES.iter().filter_map(|(name, family)| Some((*name, (*family)?))).chain(STOCK);
        let named = names.iter().find_map(|name| known().find(|known| known.0.eq_ignore_ascii_case(name)));
        let any = |keys: &[&str]| keys.iter().any(|key| has(key));
        let root = names.last().copied().unwrap_or_default();
        let eastern_front = any(&["VehHitpoints", "DriverPositions", "EngineHealth"])
            || ["DH_", "ROVehicle"]
                .iter()
                .any(|prefix| root.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix)));
        let on_bare_svehicle = is_base(root) && !root.is_empty() && !has("WheelSoftness");
        Some(match named {
            Some((_, family)) => family,
            None if any(&["WheelFrontAlong", "ChassisMass", "SuspStiffness"]) => KCar,
            None if has("MaxRiseForce") => Chopper,
            None if has("MaxThrust") => Tread,
            None if any(&["ThrusterOffsets", "MaxThrustForce", "HoverCheckDist"]) => Hover,
            None if on_bare_svehicle && !root.eq_ignore_ascii_case("Pawn") => SVehicle,
            None if eastern_front => RedOrchestra,
            None if has("MaxSteerAngle") => SCar,
            None if any(&["Wheels", "GearRatios", "TransRatio", "TorqueCurve"]) => Wheeled,
            None if any(&["VehicleMass", "VehicleNameString", "DriverWeapons", "PassengerWeapons"]) => Wheeled,
            None => return None,
        })
    }

    /// The scopes of the table of keys that apply to it.
    pub fn scopes(self) -> &'static [&'static str] {
        match self {
            KCar => &["all", "kcar"],
            SVehicle => &["all", "svehicle", "wheels", "early"],
            SCar => &["all", "svehicle", "wheels", "car", "early"],
            SHalfTrack => &["all", "svehicle", "wheels", "car", "early", "halftrack"],
            Wheeled => &["all", "svehicle", "wheels", "car", "onslaught"],
            RedOrchestra => &["all", "svehicle", "wheels", "car", "onslaught", "ro"],
            Hover => &["all", "svehicle", "upright", "lift", "craft"],
            Chopper => &["all", "svehicle", "upright", "craft", "chopper"],
            Tread => &["all", "svehicle", "upright", "lift", "tread"],
            Plane => &["all", "svehicle"],
        }
    }

    pub fn has(self, scope: &str) -> bool {
        self.scopes().contains(&scope)
    }

    /// Plausible values of Skidpad's own, as a class, to stand in for a parent that is missing.
    pub fn stand_in(self) -> &'static str {
        match self {
            KCar | Plane => "class StandIn;",
            Hover | Chopper | Tread => include_str!("stand_in_craft.uc"),
            SVehicle | SCar | SHalfTrack | Wheeled | RedOrchestra => include_str!("stand_in_car.uc"),
        }
    }
}
