//! The simulation: a vehicle's running parts, the solver that they share, and the worlds that they run in.
//!
//! [`World`] is the simple way in. A game with a rapier world of its own uses [`RunningVehicle`].

mod aero;
mod assists;
pub(crate) mod channel;
mod chassis;
pub(crate) mod component;
mod controls;
mod cry;
mod drivetrain;
mod etqw;
mod event;
pub(crate) mod extension;
mod games;
mod gearbox;
pub(crate) mod ground;
mod jolt;
pub(crate) mod lake;
pub(crate) mod level;
pub(crate) mod proving_ground;
mod quad;
mod row;
mod small_angles;
mod solver;
mod steering;
mod surroundings;
mod suspension;
mod sweep;
pub(crate) mod telemetry;
pub(crate) mod terrain;
mod tracks;
mod tyre;
mod unreal;
pub(crate) mod vehicle;
pub(crate) mod water;
pub(crate) mod wheel;
pub(crate) mod world;

pub use self::{
    chassis::Chassis,
    controls::{Controls, Lever},
    event::{Event, Hit},
    vehicle::RunningVehicle,
    wheel::Wheel,
    world::World,
};
pub(crate) use self::{ground::Ground, row::toward};
