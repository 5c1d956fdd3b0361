//! The property tree as numbers, and the game's units in SI.

use std::{f32::consts::TAU, ops::Deref};

use glam::{Vec3, vec3};
use serde::Deserialize;
use serde_json::Value;

use super::{family::Family, keys::CLASS};
use crate::{
    document::Reading,
    geometry::psk::METRES_PER_UNIT,
    model::{
        Curve, Path,
        schema::{Kind, Slot},
    },
};

/// Kilograms in a unit of mass. The engine gives it no size, and motion does not depend on the choice.
pub(super) const KG: f32 = 400.0;
/// Unreal units in Karma's unit of length.
pub(super) const UU_PER_K: f32 = 50.0;
/// Radians in a rotator's unit.
pub(super) const ROTATOR: f32 = TAU / 65536.0;
/// Karma pushes out this share of a contact's depth each second.
pub(super) const CORRECTION_RATE: f32 = 6.0;
/// Karma adds this to every contact's softness.
pub(super) const LEAST_SOFTNESS: f32 = 0.001;
/// In UU/s².
const GRAVITY: f32 = 950.0;
const RED_ORCHESTRA_UU_PER_METRE: f32 = 60.352;

/// A group of properties. Whatever it lacks is zero, as in the engine.
#[derive(Clone, Copy)]
pub(super) struct Props<'a>(pub &'a Value);

impl<'a> Props<'a> {
    pub fn get(self, key: &str) -> Self {
        Self(&self.0[key])
    }

    pub fn amount(self) -> f32 {
        self.0.as_f64().unwrap_or(0.0) as f32
    }

    pub fn num(self, key: &str) -> f32 {
        self.get(key).amount()
    }

    pub fn flag(self, key: &str) -> bool {
        self.0[key] == true
    }

    /// Empty for `none`.
    pub fn text(self, key: &str) -> &'a str {
        self.0[key].as_str().filter(|text| !text.eq_ignore_ascii_case("none")).unwrap_or_default()
    }

    pub fn items(self, key: &str) -> impl Iterator<Item = Self> + Clone + use<'a> {
        self.0[key].as_array().into_iter().flatten().map(Self)
    }

    pub fn has_curve(self, key: &str) -> bool {
        self.items(key).count() > 1
    }

    /// The curve from x = 0 to `last`, after scaling. The engine's is zero outside its points, where Skidpad's is flat.
    pub fn curve(self, key: &str, (x_scale, y_scale): (f32, f32), last: f32) -> Curve {
        let given = self
            .items(key)
            .take(250)
            .map(|point| (Self(&point.0[0]).amount() * x_scale, Self(&point.0[1]).amount() * y_scale));
        let mut points: Vec<_> = given.collect();
        let &[first, .., end] = &points[..] else { return Curve::new([(0.0, 0.0)]) };
        points.splice(0..0, (first.0 > 0.0 && first.1 != 0.0).then_some((first.0, 0.0)));
        points.extend((end.1 != 0.0).then_some((end.0, 0.0)));
        for index in 1..points.len() {
            let before = points[index - 1].0;
            points[index].0 = points[index].0.max(before + (1e-5 * before.abs()).max(1e-4));
        }
        let whole = Curve::new(points);
        let within = whole.points().iter().copied().filter(|point| point.0 > 0.0 && point.0 < last);
        let cut = whole.points().iter().any(|point| point.0 >= last).then(|| (last, whole.at(last)));
        Curve::new([(0.0, whole.at(0.0))].into_iter().chain(within).chain(cut).collect::<Vec<_>>())
    }
}

/// A class's properties, with the scale of its game.
pub(super) struct Defaults<'a> {
    props: Props<'a>,
    schema: &'a Kind,
    pub family: Family,
    /// Metres in an Unreal unit, and in Karma's.
    pub uu: f32,
    pub k: f32,
    /// Newtons and newton metres in Karma's units. The second is also its inertia in kg·m².
    pub force: f32,
    pub torque: f32,
}

impl<'a> Deref for Defaults<'a> {
    type Target = Props<'a>;

    fn deref(&self) -> &Props<'a> {
        &self.props
    }
}

impl<'a> Defaults<'a> {
    pub fn new(reading: &'a Reading) -> Self {
        let family = Family::deserialize(&reading.values[CLASS]["family"]).unwrap_or(Family::Wheeled);
        let uu = if family.has("ostfront") { 1.0 / RED_ORCHESTRA_UU_PER_METRE } else { METRES_PER_UNIT };
        let k = UU_PER_K * uu;
        Self {
            props: Props(&reading.values),
            schema: &reading.schema,
            family,
            uu,
            k,
            force: KG * k,
            torque: KG * k * k,
        }
    }

    pub fn karma(&self) -> Props<'a> {
        self.get("KParams")
    }

    /// At a KActorGravScale of 1.
    pub fn gravity(&self) -> f32 {
        GRAVITY * self.uu
    }

    /// A vector in Unreal units, in metres and the body's axes.
    pub fn place(&self, vector: Props) -> Vec3 {
        let facing = if self.family == Family::KCar { -1.0 } else { 1.0 };
        vec3(-vector.num("Y") * facing, vector.num("Z"), vector.num("X") * facing) * self.uu + 0.0
    }

    pub fn at(&self, key: &str) -> Vec3 {
        self.place(self.get(key))
    }

    pub fn places(&self, key: &str) -> impl Iterator<Item = Vec3> {
        self.items(key).map(|item| self.place(item))
    }

    pub fn centre_of_mass(&self) -> Vec3 {
        self.place(self.karma().get("KCOMOffset")) * UU_PER_K * self.num("DrawScale")
    }

    /// A force for each UU/s, in N·s/m.
    pub fn drag(&self, key: &str) -> f32 {
        self.num(key) * self.force / self.uu
    }

    /// The wheels, if every one of their objects was found.
    pub fn wheels(&self) -> Vec<WheelObject<'a>> {
        let found =
            Slot::root(self.schema).find(self.props.0, &Path::of("Wheels")).filter(|_| self.family.has("wheels"));
        let Some((Slot { kind: Kind::Series(objects), .. }, _)) = found else { return Vec::new() };
        let mut wheels: Vec<WheelObject> = Vec::new();
        for (object, props) in objects.iter().zip(self.items("Wheels")) {
            let free =
                |name: &&str| !name.is_empty() && wheels.iter().all(|other| !other.point.eq_ignore_ascii_case(name));
            let point = [props.text("BoneName"), object.name].into_iter().find(free);
            let point = point.map_or_else(|| format!("wheel {}", wheels.len()), str::to_owned);
            // Wheels that only name the same bone by a slip of copying still need places of their own.
            let is_apart = |host: &&WheelObject| {
                let [own, hosts] = [props, host.props].map(|wheel| self.place(wheel.get("BoneOffset")));
                own.distance(hosts) > props.num("WheelRadius") * self.uu
            };
            let host = wheels.iter().find(|other| other.is_on_bone_of(props)).filter(is_apart);
            let has_own_point = host.is_none();
            let point = host.map_or(point, |host| host.point.clone());
            wheels.push(WheelObject { name: object.name, point, has_own_point, props });
        }
        wheels
    }

    /// From a wheel's bone to its centre with the suspension extended.
    pub fn hub_offset(&self, wheel: &WheelObject) -> Vec3 {
        let raised = self.shared(wheel, "WheelSuspensionOffset", "SuspensionOffset");
        self.place(wheel.props.get("BoneOffset")) + Vec3::Y * raised * self.uu
    }

    /// A setting that most classes overwrite in all their wheels.
    pub fn shared(&self, wheel: &WheelObject, of_class: &str, own: &str) -> f32 {
        if self.family == Family::SVehicle { wheel.props.num(own) } else { self.num(of_class) }
    }
}

pub(super) struct WheelObject<'a> {
    pub name: &'a str,
    /// What its estimated place is called: its bone, where that tells it from the others.
    pub point: String,
    /// False if its `BoneOffset` places it from the bone of an earlier wheel.
    pub has_own_point: bool,
    pub props: Props<'a>,
}

impl WheelObject<'_> {
    pub fn is_on_bone_of(&self, other: Props) -> bool {
        self.props.text("BoneName").eq_ignore_ascii_case(other.text("BoneName"))
    }

    /// Its share of the steering.
    pub fn steer(&self) -> f32 {
        match self.props.text("SteerType") {
            "VST_Steered" => 1.0,
            "VST_Inverted" => -1.0,
            _ => 0.0,
        }
    }
}
