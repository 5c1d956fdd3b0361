//! What a vehicle is: plain data, with each property's unit, range, default and help declared beside its field.

mod aero;
pub(crate) mod axle;
pub(crate) mod blueprint;
pub(crate) mod body;
mod curve;
pub(crate) mod declare;
mod drivetrain;
mod feel;
pub(crate) mod friction;
pub mod jolt;
mod mass;
mod path;
pub(crate) mod problem;
pub(crate) mod schema;
mod steering;
pub(crate) mod suspension;
pub(crate) mod tyre;
pub(crate) mod units;
pub(crate) mod validate;
pub(crate) mod vehicle;

pub(crate) use self::path::Step;
pub use self::{
    aero::Aero,
    axle::{Axle, ForcePoint},
    blueprint::Blueprint,
    body::{Body, CentreOfMass, Finish, Inertia, Part, Shape},
    curve::Curve,
    drivetrain::{Differential, Drivetrain, Engine, Gearbox},
    feel::{Assists, CameraFeel, Eye, InputFeel},
    mass::Mass,
    path::Path,
    problem::{Problem, Severity},
    steering::{Brakes, Steering},
    suspension::{AntiRollBar, Contact, Spring, Suspension},
    tyre::{Grip, MagicFormula, Surface, SurfaceGrip, Tyre},
    vehicle::Vehicle,
};
