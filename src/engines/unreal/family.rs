//! Which of the engine's vehicle classes a class comes from, and so which keys and laws are its own.

use Family::{
    Chopper, DarkestHour, DarkestHourTank, Hover, KCar, Plane, RedOrchestra, RedOrchestraChopper, RedOrchestraHover,
    RedOrchestraTank, RedOrchestraTread, SCar, SHalfTrack, SVehicle, Scripted, Tread, Wheeled,
};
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
    #[serde(rename = "ONSHoverCraft")]
    Hover,
    #[serde(rename = "ONSChopperCraft")]
    Chopper,
    #[serde(rename = "ONSTreadCraft")]
    Tread,
    #[serde(rename = "ONSPlaneCraft")]
    Plane,
    #[serde(rename = "ROWheeledVehicle")]
    RedOrchestra,
    #[serde(rename = "ROTreadCraft")]
    RedOrchestraTank,
    #[serde(rename = "ROHoverCraft")]
    RedOrchestraHover,
    #[serde(rename = "ROChopperCraft")]
    RedOrchestraChopper,
    #[serde(rename = "ROHoverTreadCraft")]
    RedOrchestraTread,
    #[serde(rename = "DHVehicle")]
    DarkestHour,
    #[serde(rename = "DHArmoredVehicle")]
    DarkestHourTank,
    /// Its own script moves it, if anything does.
    #[serde(rename = "Vehicle")]
    Scripted,
}

/// The classes whose defaults the table of keys holds, so that little is lost without their files.
const BASES: [(&str, Option<Family>); 22] = [
    ("KCar", Some(KCar)),
    ("SCar", Some(SCar)),
    ("SHalfTrack", Some(SHalfTrack)),
    ("ONSWheeledCraft", Some(Wheeled)),
    ("SHover", Some(Hover)),
    ("ONSHoverCraft", Some(Hover)),
    ("SCopter", Some(Chopper)),
    ("ONSChopperCraft", Some(Chopper)),
    ("ONSTreadCraft", Some(Tread)),
    ("ONSPlaneCraft", Some(Plane)),
    ("ROWheeledVehicle", Some(RedOrchestra)),
    ("ROHoverCraft", Some(RedOrchestraHover)),
    ("ROChopperCraft", Some(RedOrchestraChopper)),
    ("ROHoverTreadCraft", Some(RedOrchestraTread)),
    ("ROPlaneCraft", Some(Plane)),
    ("KVehicle", None),
    ("SVehicle", None),
    ("ONSVehicle", None),
    ("ROVehicle", None),
    ("Vehicle", None),
    ("Pawn", None),
    ("", None),
];

/// The games' own vehicles that mods often extend. Each also stands for those that add `_` and more to its name.
const STOCK: [(Family, &[&str]); 11] = [
    (KCar, &["Bulldog"]),
    (Wheeled, &["ONSRV", "ONSPRV", "ONSGenericSD", "ONSMobileAssaultStation", "ONSArtillery", "ONSShockTank"]),
    (Hover, &["ONSHoverBike"]),
    (Chopper, &["ONSAttackCraft", "ONSDualAttackCraft"]),
    (Plane, &["ONSBomber"]),
    (Tread, &["ONSHoverTank"]),
    (RedOrchestra, &["ROWheeledCraft", "BA64ArmoredCar", "Sdkfz251Transport", "UniCarrierTransport"]),
    (
        RedOrchestraTank,
        &[
            "ROTreadCraft",
            "IS2Tank",
            "KV1Tank",
            "PantherTank",
            "PanzerIIITank",
            "PanzerIVF1Tank",
            "PanzerIVF2Tank",
            "PanzerIVGTank",
            "PanzerIVHTank",
            "SU76Destroyer",
            "Stug3Destroyer",
            "T3476Tank",
            "T3485Tank",
            "T60Tank",
            "TigerTank",
        ],
    ),
    (DarkestHour, &["DHVehicle", "DHBoatVehicle", "DHATGun", "DHMortarVehicle"]),
    (DarkestHourTank, &["DHArmoredVehicle"]),
    (Scripted, &["ASVehicle"]),
];

/// The stock classes whose scripts make a family of their own.
const BRANCHES: [&str; 3] = ["ROTreadCraft", "DHVehicle", "DHArmoredVehicle"];
/// The engine counts these among its vehicles, because a player sits in them.
const GUNS: [&str; 5] = ["ONSWeaponPawn", "VehicleWeaponPawn", "ROVehicleWeaponPawn", "ASTurret", "ASVehicle_Sentinel"];
/// Those that move as a Karma body on rays.
const RAY_BASES: [&str; 3] = ["SVehicle", "ONSVehicle", "ROVehicle"];

fn starts_with(name: &str, start: &str) -> bool {
    name.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start))
}

/// Whether `name` is `stem`, alone or followed by `_` and more.
fn derives_from(name: &str, stem: &str) -> bool {
    starts_with(name, stem) && matches!(name.as_bytes().get(stem.len()), None | Some(b'_'))
}

/// Whether a part of the name ends in one of these nouns, which are in lower case. `DH_ShermanTank_Snow` is a tank,
/// and `ONSTankFactory` is not.
pub(super) fn is_called(name: &str, nouns: &[&str]) -> bool {
    name.to_lowercase().split('_').any(|part| nouns.iter().any(|noun| part.ends_with(noun)))
}

pub(super) fn is_base(class: &str) -> bool {
    BASES.iter().any(|base| base.0.eq_ignore_ascii_case(class))
}

/// Whether one of the games has a vehicle of just this name.
pub(super) fn is_stock(class: &str) -> bool {
    is_base(class) || STOCK.iter().flat_map(|stock| stock.1).any(|name| name.eq_ignore_ascii_case(class))
}

pub(super) fn is_gun(class: &str) -> bool {
    GUNS.iter().any(|gun| derives_from(class, gun))
}

/// Whether all that extends a class of this name is a vehicle, wherever its file is.
pub(super) fn is_known_vehicle(class: &str) -> bool {
    let is_root = RAY_BASES.iter().chain(&["KVehicle"]).any(|root| root.eq_ignore_ascii_case(class));
    !is_gun(class) && (is_root || Family::named(class).is_some())
}

impl Family {
    pub const COUNT: usize = Scripted as usize + 1;

    fn named(class: &str) -> Option<Self> {
        let base = BASES.iter().find(|base| base.0.eq_ignore_ascii_case(class)).and_then(|base| base.1);
        let stock = || STOCK.iter().find(|stock| stock.1.iter().any(|stem| derives_from(class, stem)));
        base.or_else(|| stock().map(|stock| stock.0)).or(is_gun(class).then_some(Scripted))
    }

    /// From the names of a class and its ancestors, or failing that from the keys that it `has`.
    pub fn of(names: &[&str], has: impl Fn(&str) -> bool) -> Option<Self> {
        // A stock name only hints at the family, and so yields to the engine's class that the vehicle really extends.
        let ancestors = names.iter().skip(1);
        let branches = ancestors.clone().filter(|name| BRANCHES.iter().any(|own| own.eq_ignore_ascii_case(name)));
        let mut telling = branches.chain(names.iter().filter(|name| is_base(name))).chain(ancestors);
        match telling.find_map(|name| Self::named(name)).or_else(|| Self::guessed(names, &has))? {
            // Only `ROTreadCraft` and copies of it declare this.
            RedOrchestra if has("AddedLatFriction") => Some(RedOrchestraTank),
            family => Some(family),
        }
    }

    fn guessed(names: &[&str], has: impl Fn(&str) -> bool) -> Option<Self> {
        let any = |keys: &[&str]| keys.iter().any(|key| has(key));
        let extends =
            |classes: &[&str]| names.iter().any(|name| classes.iter().any(|it| it.eq_ignore_ascii_case(name)));
        let missing = names.last().copied().unwrap_or_default();
        let is_tank = is_called(missing, &["tank", "destroyer"]);
        let rolls = any(&["Wheels", "GearRatios", "TransRatio", "TorqueCurve"]);
        let is_ostfront = any(&["VehHitpoints", "DriverPositions", "EngineHealth"]) || extends(&["ROVehicle"]);
        Some(match () {
            _ if any(&["WheelFrontAlong", "ChassisMass", "SuspStiffness"]) => KCar,
            _ if has("MaxRiseForce") => Chopper,
            _ if has("MaxThrust") => Tread,
            _ if any(&["ThrusterOffsets", "MaxThrustForce", "HoverCheckDist"]) => Hover,
            _ if extends(&RAY_BASES) && !has("WheelSoftness") => SVehicle,
            _ if extends(&["Vehicle", "KVehicle"]) && !extends(&RAY_BASES) && !rolls => Scripted,
            _ if starts_with(missing, "DH_") && is_tank => DarkestHourTank,
            _ if starts_with(missing, "DH_") => DarkestHour,
            _ if is_ostfront && is_tank => RedOrchestraTank,
            _ if is_ostfront => RedOrchestra,
            _ if has("MaxSteerAngle") => SCar,
            _ if rolls => Wheeled,
            _ if is_called(missing, &["copter", "chopper"]) => Chopper,
            _ if is_called(missing, &["hovercraft", "hoverbike"]) => Hover,
            _ if is_called(missing, &["plane", "bomber", "fighter"]) => Plane,
            _ if is_tank => Tread,
            _ if is_called(missing, &["bike", "cycle"]) => Wheeled,
            _ if any(&["VehicleMass", "VehicleNameString", "DriverWeapons", "PassengerWeapons"]) => Wheeled,
            _ => return None,
        })
    }

    /// The scopes of the table of keys that apply to it, besides `all`.
    fn scopes(self) -> &'static [&'static str] {
        match self {
            KCar => &["kcar"],
            SVehicle => &["svehicle", "wheels", "early"],
            SCar => &["svehicle", "wheels", "car", "early"],
            SHalfTrack => &["svehicle", "wheels", "car", "early", "halftrack"],
            Wheeled => &["svehicle", "combat", "wheels", "car", "onslaught"],
            Hover => &["svehicle", "combat", "upright", "lift", "craft", "hover"],
            Chopper => &["svehicle", "combat", "upright", "craft", "chopper"],
            Tread => &["svehicle", "combat", "upright", "lift", "tread"],
            Plane => &["svehicle", "combat"],
            RedOrchestra => &["svehicle", "combat", "ostfront", "wheels", "car", "onslaught", "ro"],
            RedOrchestraTank => &["svehicle", "combat", "ostfront", "wheels", "car", "onslaught", "ro", "rotank"],
            RedOrchestraHover => &["svehicle", "combat", "ostfront", "upright", "lift", "craft", "hover"],
            RedOrchestraChopper => &["svehicle", "combat", "ostfront", "upright", "craft", "chopper"],
            RedOrchestraTread => &["svehicle", "combat", "ostfront", "upright", "lift", "tread"],
            DarkestHour | DarkestHourTank => {
                &["svehicle", "combat", "ostfront", "wheels", "car", "onslaught", "ro", "dh"]
            }
            Scripted => &[],
        }
    }

    pub fn has(self, scope: &str) -> bool {
        scope == "all" || self.scopes().contains(&scope)
    }

    pub fn is_armoured(self) -> bool {
        matches!(self, RedOrchestraTank | DarkestHourTank)
    }
}
