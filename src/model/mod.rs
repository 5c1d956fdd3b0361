//! What a vehicle is: plain data, with each property's unit, range, default and help declared beside its field.

pub(crate) mod abilities;
mod aero;
mod ailment;
pub(crate) mod axle;
pub(crate) mod blueprint;
pub(crate) mod body;
pub mod component;
mod curve;
pub(crate) mod custom;
pub mod damage;
pub(crate) mod declare;
pub(crate) mod doubts;
mod drivetrain;
mod feel;
pub(crate) mod friction;
pub(crate) mod law;
pub(crate) mod layout;
pub(crate) mod linkage;
pub(crate) mod mass;
pub(crate) mod pacejka;
mod path;
pub(crate) mod problem;
pub(crate) mod quantity;
#[cfg(test)]
mod reference;
pub(crate) mod scales;
pub(crate) mod schema;
pub(crate) mod script;
pub mod seat;
pub(crate) mod shape;
pub(crate) mod skin;
mod steering;
mod surface;
pub(crate) mod suspension;
mod towing;
pub(crate) mod trigonometry;
pub(crate) mod tyre;
pub(crate) mod units;
mod unsprung;
pub(crate) mod validate;
pub(crate) mod vehicle;
mod warnings;
pub(crate) mod wheel_plan;

pub(crate) use self::path::Step;
pub use self::{
    aero::Aero,
    ailment::Ailment,
    axle::{Axle, ForcePoint},
    blueprint::Blueprint,
    body::{Body, CentreOfMass, Debris, Face, Finish, InWater, Inertia, Part},
    component::Component,
    curve::Curve,
    custom::Custom,
    drivetrain::{Differential, Drivetrain, Engine, Gearbox},
    feel::{Assists, CameraFeel, InputFeel},
    linkage::Linkage,
    mass::Mass,
    path::Path,
    problem::{Problem, Severity},
    shape::Shape,
    skin::{Axis, CutOut, Model},
    steering::{Brakes, Steering},
    surface::{Surface, SurfaceGrip},
    suspension::{AntiRollBar, Contact, Spring, Suspension},
    towing::{Hitch, Trailer},
    tyre::{Grip, MagicFormula, Tyre, WheelLook},
    vehicle::Vehicle,
};
pub use crate::engines::{
    cry::settings as cry, etqw::settings as etqw, godot::settings as godot, jolt::settings as jolt,
    unreal::settings as unreal,
};
