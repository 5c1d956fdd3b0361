//! The simulation: a vehicle's running parts, the solver that they share, and the worlds that they run in.
//!
//! [`World`] is the simple way in. A game with a rapier world of its own uses [`RunningVehicle`].

mod aero;
mod assists;
pub(crate) mod channel;
mod chassis;
pub(crate) mod component;
mod controls;
pub(crate) mod corner;
mod deck;
pub(crate) mod drivetrain;
mod event;
pub(crate) mod extension;
pub(crate) mod gearbox;
pub(crate) mod ground;
pub(crate) mod hitch;
mod joints;
pub(crate) mod lake;
pub(crate) mod laws;
pub(crate) mod level;
mod measured;
pub(crate) mod native;
pub(crate) mod proving_ground;
pub(crate) mod row;
mod shafts;
pub(crate) mod small_angles;
pub(crate) mod solver;
mod steering;
mod surroundings;
mod suspension;
mod sweep;
pub(crate) mod telemetry;
pub(crate) mod terrain;
mod tracks;
pub(crate) mod tyre;
mod unsprung;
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
pub(crate) use self::{ground::Ground, row::toward, vehicle::VehicleState, world::WorldState};
