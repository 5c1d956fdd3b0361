//! The arrays that can grow and shrink: how far, and what sets a new item apart from the one that it copies.

use glam::{Vec3, vec3};
use serde_json::Value;

use super::{
    family::Family,
    props::{Defaults, Props},
    writing::unlike,
};
use crate::{
    document::game::{Estimates, MAX_WHEELS},
    model::Path,
};

/// Darkest Hour takes each rider's class from a table of this many, by its place among all the passengers.
const PASSENGER_CLASSES: usize = 11;
/// Between a new seat, thruster or other point and the nearest, in UU.
const GAP: f32 = 40.0;
/// Between a new wheel and the nearest, in radii.
const WHEEL_GAP: f32 = 2.1;

#[derive(Clone, Copy)]
enum Apart {
    Wheel,
    /// This member names a bone, which is all the place that it has.
    Bone(&'static str),
    /// This member is its offset.
    Offset(&'static str),
    /// It is itself a position.
    Point,
}

pub(super) struct List {
    pub key: &'static str,
    /// The families whose classes are sure to declare it.
    scope: &'static str,
    /// What an empty one gets.
    pub first: &'static str,
    apart: Apart,
}

const fn list(key: &'static str, scope: &'static str, first: &'static str, apart: Apart) -> List {
    List { key, scope, first, apart }
}

static LISTS: [List; 9] = [
    list("Wheels", "wheels", "Wheel", Apart::Wheel),
    list("ThrusterOffsets", "lift", "(X=0)", Apart::Point),
    list("DriverWeapons", "combat", r#"(WeaponClass=None,WeaponBone="Gun")"#, Apart::Bone("WeaponBone")),
    list("PassengerWeapons", "combat", r#"(WeaponPawnClass=None,WeaponBone="Gunner")"#, Apart::Bone("WeaponBone")),
    list("PassengerPawns", "dh", r#"(AttachBone="body",DrivePos=(Z=60))"#, Apart::Offset("DrivePos")),
    list("VehHitpoints", "ro", r#"(PointRadius=20,PointBone="body",DamageMultiplier=1)"#, Apart::Offset("PointOffset")),
    list("ExitPositions", "all", "(Y=-200,Z=100)", Apart::Point),
    list("EntryPositions", "", "(X=0)", Apart::Point),
    list("HeadlightCoronaOffset", "combat", "(X=100,Y=30)", Apart::Point),
];

pub(super) fn named(key: &str) -> Option<&'static List> {
    LISTS.iter().find(|list| list.key == key)
}

/// For an array of a fixed size.
pub(super) fn no_room(key: &str, room: usize) -> String {
    format!("the engine has room for {room}, from {key}(0) to {key}({})", room - 1)
}

fn vector(props: Props) -> Vec3 {
    vec3(props.num("X"), props.num("Y"), props.num("Z"))
}

/// The nearest place ahead of `model` or behind it that is `gap` from all those `taken`, toward their middle if it can.
fn free_place(model: Vec3, taken: &[Vec3], gap: f32) -> Vec3 {
    let middle = taken.iter().map(|place| place.x).sum::<f32>() / taken.len() as f32;
    let step = Vec3::X * gap.ceil().copysign(middle - model.x);
    // Each one that is taken rules out two steps at most.
    let mut places = (1..=taken.len() + 1).flat_map(|steps| [1.0, -1.0].map(|way| model + step * way * steps as f32));
    places.find(|place| taken.iter().all(|other| other.distance(*place) >= gap)).unwrap_or(model)
}

/// The edits that take the vector at `path` from `old` to `new`.
fn moves(path: &Path, old: Vec3, new: Vec3) -> Vec<(Path, Value)> {
    let moved = (0..3).filter(|&axis| (new[axis] - old[axis]).abs() > 0.01);
    moved
        .map(|axis| (path.key(["X", "Y", "Z"][axis]), ((f64::from(new[axis]) * 100.0).round() / 100.0).into()))
        .collect()
}

/// A wheel needs a bone that the mesh has, so a new one stays on its model's and moves by its `BoneOffset`.
fn wheel_moves(class: &Defaults, estimates: &Estimates, model: usize, new: &Path) -> Vec<(Path, Value)> {
    let wheels = class.wheels();
    let bone = |index: usize| {
        let point = estimates.point(&wheels[index].point).unwrap_or_default();
        vec3(point.z, -point.x, point.y) / class.uu
    };
    let offset = |index: usize| vector(wheels[index].props.get("BoneOffset"));
    let Some(host) =
        wheels.get(model).and_then(|model| wheels.iter().position(|wheel| wheel.is_on_bone_of(model.props)))
    else {
        return Vec::new();
    };
    let hubs: Vec<_> = (0..wheels.len()).map(|index| bone(index) + offset(index)).collect();
    let radius = wheels.iter().map(|wheel| wheel.props.num("WheelRadius")).fold(1.0, f32::max);
    moves(&new.key("BoneOffset"), offset(model), free_place(hubs[model], &hubs, WHEEL_GAP * radius) - bone(host))
}

impl List {
    /// Whether a class of this family, which has this many items, can have more.
    pub fn is_in(&self, family: Family, count: usize) -> bool {
        count > 0 || family.has(self.scope)
    }

    pub fn holds_objects(&self) -> bool {
        matches!(self.apart, Apart::Wheel)
    }

    /// Why it cannot have one more item, if so.
    pub fn why_full(&self, class: &Defaults) -> Option<String> {
        let count = |key: &str| class.items(key).count();
        let has_riders = self.key == "PassengerPawns" || self.key == "PassengerWeapons" && count("PassengerPawns") > 0;
        if has_riders && count("PassengerWeapons") + count("PassengerPawns") >= PASSENGER_CLASSES {
            return Some(format!("Darkest Hour has room for {PASSENGER_CLASSES} passengers, gunners included"));
        }
        (count(self.key) >= MAX_WHEELS).then(|| format!("at most {MAX_WHEELS} of these can be simulated"))
    }

    /// The edits that set a copy of the item at `model` apart, once it has been added at the end.
    pub fn distinctions(&self, class: &Defaults, estimates: &Estimates, model: usize) -> Vec<(Path, Value)> {
        let items: Vec<_> = class.items(self.key).collect();
        let new = Path::of(self.key).index(items.len());
        let moved = |path: &Path, all: Vec<Vec3>| moves(path, all[model], free_place(all[model], &all, GAP));
        match self.apart {
            Apart::Wheel => wheel_moves(class, estimates, model, &new),
            Apart::Bone(key) => {
                let bones: Vec<_> = items.iter().map(|item| item.text(key)).collect();
                let wanted = Some(bones[model]).filter(|bone| !bone.is_empty()).unwrap_or("Gun");
                vec![(new.key(key), unlike(wanted, &bones).into())]
            }
            Apart::Offset(key) => moved(&new.key(key), items.iter().map(|item| vector(item.get(key))).collect()),
            Apart::Point => moved(&new, items.into_iter().map(vector).collect()),
        }
    }
}
