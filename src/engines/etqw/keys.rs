//! What is known about each block and key. The keys themselves are listed in `keys.txt`.

use std::{collections::HashMap, sync::LazyLock};

use crate::{
    document::game::keys,
    model::schema::{Kind, PLAIN, Role, num},
};

/// The kinds of component, each with what it is.
pub(super) const COMPONENTS: [(&str, &str); 19] = [
    ("part", "A solid piece of the body, with mass and a collision shape."),
    ("mass", "Ballast that collides with nothing."),
    ("hurtZone", "A box that only stops people. It weighs 1 kg."),
    ("wheel", "A wheel with its suspension, grip, motor and brake."),
    ("track", "A row of wheels that share their settings."),
    ("suspension", "A sprung landing leg."),
    ("rotor", "A main or a tail rotor."),
    ("thruster", "A jet or a propeller."),
    ("airBrake", "Takes off forward speed while the brake is held."),
    ("pseudoHover", "Holds the body above the ground, and drives it."),
    ("dragPlane", "A plate that pushes back as the body moves into it."),
    ("rudder", "Steers by dragging on the inside of the turn."),
    ("antiRoll", "Damps rolling as the body leans."),
    ("antiPitch", "Damps pitching as the body tips."),
    ("simplePart", "A piece of the model that can be shot off. It has no mass."),
    ("scriptedPart", "A piece of the model with a script that hears of its damage."),
    ("hover", "A hover pad. It is only for show."),
    ("vtol", "An engine that swings. It is only for show."),
    ("antigrav", "A fan with a vane. It is only for show."),
];

/// The blocks of a vehicleDef that are not components.
pub(super) const OTHER_BLOCKS: [(&str, &str); 5] = [
    ("positionDef", "A seat, with its views and weapons. The first is the driver's."),
    ("exitDef", "A place to get out."),
    ("cockpit", "What the game draws around a seat."),
    ("engineSoundDef", "A sound that the game plays over a range of speeds."),
    ("lightDef", "A light that the game draws."),
];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Type {
    Number,
    Integer,
    Flag,
    Vector,
    Text,
}

pub(super) type Key = keys::Key<Type>;

/// For each block, its keys in the order that they are shown and matched.
static KEYS: LazyLock<HashMap<&str, Vec<Key>>> = LazyLock::new(|| {
    let mut all = HashMap::<_, Vec<Key>>::new();
    for key in keys::parse(include_str!("keys.txt"), num("", PLAIN.scale.usual, (-1e12, 1e12)), |word| word) {
        let (form, role) = match key.form {
            "number" => (Type::Number, Role::Plain),
            "integer" => (Type::Integer, Role::Plain),
            "flag" => (Type::Flag, Role::Plain),
            "vector" => (Type::Vector, Role::Plain),
            "text" => (Type::Text, Role::Plain),
            words => (Type::Text, Role::Among(words)),
        };
        let keys::Key { scope, name, array, default, meta, help, idle, .. } = key;
        for block in if scope == "component" { COMPONENTS.map(|kind| kind.0).into() } else { vec![scope] } {
            let keys = all.entry(block).or_default();
            if keys.iter().all(|key| key.name != name) {
                keys.push(Key { scope, name, array, form, default, meta: meta.role(role), help, idle });
            }
        }
    }
    all
});

pub(super) fn of(block: &str) -> &'static [Key] {
    KEYS.get(block).map_or(&[], Vec::as_slice)
}

/// Which of the block's keys this is.
pub(super) fn position(keys: &[Key], name: &str) -> Option<usize> {
    let same = |part: Option<&str>, known: &str| part.is_some_and(|part| part.eq_ignore_ascii_case(known));
    let fits = |key: &Key| {
        // Most keys of an entityDef are unknown, and their first letter rules out most patterns.
        let first = key.name.get(..1).unwrap_or_default();
        let may_fit = first == "*" || same(name.get(..1), first);
        may_fit
            && key.name.split_once('*').is_some_and(|(start, end)| {
                same(name.get(..start.len()), start) && same(name.get(name.len().saturating_sub(end.len())..), end)
            })
    };
    keys.iter().position(|key| key.name.eq_ignore_ascii_case(name)).or_else(|| keys.iter().position(fits))
}

impl Type {
    pub fn kind(self) -> Kind {
        match self {
            Self::Number => Kind::Number,
            Self::Integer => Kind::Integer,
            Self::Flag => Kind::Bool,
            Self::Vector => Kind::Vector,
            Self::Text => Kind::Text,
        }
    }
}

/// The surfaces whose `traction_` keys count, in the order of Skidpad's own.
pub(super) const TRACTION: [&str; 6] =
    ["traction_pavement", "traction_gravel", "traction_grass", "traction_sand", "traction_mud", "traction_ice"];

/// The joints of the six wheels that a track can have.
pub(super) const TRACK_JOINTS: [&str; 6] =
    ["wheel_joint_2", "wheel_joint_3", "wheel_joint_4", "wheel_joint_5", "wheel_joint_6", "wheel_joint_7"];

/// How the driver's input becomes forces.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Controller {
    Wheels,
    Amphibian,
    Tracks,
    Boat,
    Hover,
    Aircraft,
    /// Other code than these components moves it.
    None,
}

impl Controller {
    pub const NAMES: [(&str, Self); 13] = [
        ("wheeled", Self::Wheels),
        ("husky", Self::Wheels),
        ("hog", Self::Wheels),
        ("trojan", Self::Amphibian),
        ("titan", Self::Tracks),
        ("mcp", Self::Tracks),
        ("platypus", Self::Boat),
        ("desecrator", Self::Hover),
        ("anansi", Self::Aircraft),
        ("hornet", Self::Aircraft),
        ("hovercopter", Self::Aircraft),
        ("script", Self::None),
        ("walker", Self::None),
    ];

    /// The game minds the letter case of this one name.
    pub fn named(name: &str) -> Option<Self> {
        Self::NAMES.iter().find(|known| known.0 == name).map(|known| known.1)
    }

    /// For an entityDef with this `vehicle_control` and `spawnclass`.
    pub fn of(control: &str, class: &str) -> Self {
        Self::named(control).filter(|_| !moves_itself(class)).unwrap_or(Self::None)
    }

    /// The one that suits a vehicle, which `has` some kinds of component.
    pub fn guess(has: impl Fn(&str) -> bool) -> Self {
        match () {
            () if has("rotor") => Self::Aircraft,
            () if has("pseudoHover") => Self::Hover,
            () if has("track") => Self::Tracks,
            () if has("wheel") && has("thruster") => Self::Amphibian,
            () if has("wheel") => Self::Wheels,
            () if has("thruster") => Self::Boat,
            () => Self::None,
        }
    }

    pub fn has_gears(self) -> bool {
        matches!(self, Self::Wheels | Self::Amphibian | Self::Tracks)
    }

    /// What stands in for a key that an entityDef which was not found may give.
    pub fn typical(self, key: &str) -> Option<&'static str> {
        Some(match (key, self) {
            ("vehicle_control", _) => Self::NAMES.iter().find(|known| known.1 == self)?.0,
            ("linear_friction" | "angular_friction", Self::Aircraft) => "0.95",
            ("linear_friction", Self::Hover) => "0.6",
            ("linear_friction", _) => "0.1",
            ("angular_friction", _) => "0.5",
            ("linear_friction_water" | "angular_friction_water", _) => "0.99",
            ("steering_angle", _) => "40",
            ("collective_min", _) => "-0.3",
            ("collective_max", _) => "0.3",
            ("overdrive_factor", Self::Aircraft) => "10",
            ("overdrive_factor" | "thrust_scale", _) => "1.5",
            ("collective_rate", _) | ("amphibious", Self::Boat | Self::Amphibian) => "1",
            ("health", _) => "1000",
            ("damage_smoke", _) => "70",
            ("damage_level1", _) => "50",
            _ => return None,
        })
    }
}

/// Whether this `spawnclass` is no rigid body, and so takes no forces from components.
pub(super) fn moves_itself(class: &str) -> bool {
    ["sdWalker", "sdJetPack"].iter().any(|own| own.eq_ignore_ascii_case(class))
}
