//! The simulation: a vehicle's running parts, the solver that they share, and the worlds that they run in.
//!
//! [`World`] is the simple way in. A game with a rapier world of its own uses [`RunningVehicle`].

mod aero;
mod assists;
pub(crate) mod channel;
mod chassis;
mod controls;
mod drivetrain;
mod gearbox;
pub(crate) mod ground;
mod jolt;
pub(crate) mod proving_ground;
mod row;
mod solver;
mod steering;
mod suspension;
mod sweep;
pub(crate) mod telemetry;
pub(crate) mod terrain;
mod tyre;
mod vehicle;
mod wheel;
mod world;

pub(crate) use self::ground::Ground;
pub use self::{
    chassis::Chassis,
    controls::{Controls, Lever},
    vehicle::RunningVehicle,
    wheel::Wheel,
    world::World,
};
