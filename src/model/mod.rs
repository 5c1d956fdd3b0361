//! What a vehicle is: plain data, with each property's unit, range, default and help declared beside its field.

pub(crate) mod abilities;
mod aero;
mod ailment;
pub(crate) mod axle;
pub(crate) mod blueprint;
pub(crate) mod body;
pub mod component;
pub mod cry;
mod curve;
pub(crate) mod custom;
pub mod damage;
pub(crate) mod declare;
pub(crate) mod doubts;
mod drivetrain;
pub mod etqw;
mod feel;
pub(crate) mod friction;
pub mod jolt;
pub(crate) mod law;
pub(crate) mod layout;
mod mass;
mod path;
pub(crate) mod problem;
pub(crate) mod quantity;
#[cfg(test)]
mod reference;
pub(crate) mod schema;
pub(crate) mod script;
pub mod seat;
pub(crate) mod shape;
mod skin;
mod steering;
pub(crate) mod suspension;
pub(crate) mod tyre;
pub(crate) mod units;
pub mod unreal;
pub(crate) mod validate;
pub(crate) mod vehicle;

pub(crate) use self::path::Step;
pub use self::{
    aero::Aero,
    ailment::Ailment,
    axle::{Axle, ForcePoint},
    blueprint::Blueprint,
    body::{Body, CentreOfMass, Debris, Finish, InWater, Inertia, Part},
    component::Component,
    curve::Curve,
    custom::Custom,
    drivetrain::{Differential, Drivetrain, Engine, Gearbox},
    feel::{Assists, CameraFeel, InputFeel},
    mass::Mass,
    path::Path,
    problem::{Problem, Severity},
    shape::Shape,
    skin::{Axis, Model},
    steering::{Brakes, Steering},
    suspension::{AntiRollBar, Contact, Spring, Suspension},
    tyre::{Grip, MagicFormula, Surface, SurfaceGrip, Tyre},
    vehicle::Vehicle,
};
