//! Skidpad tunes a vehicle while you drive it. This library is the part without a window: the files, the vehicle model
//! and the simulation, which a game can step in its own rapier world.
//!
//! ```
//! use skidpad::sim::{Controls, World};
//!
//! let mut sedan = skidpad::open("sedan")?;
//! sedan.assign(&["suspensions[0].spring.rate=20000"])?;
//!
//! let mut world = World::flat(sedan.blueprint().clone());
//! let mut controls = Controls::default();
//! controls.throttle = 1.0;
//! while world.time() < 3.0 {
//!     world.step(controls);
//! }
//! assert!(world.vehicle().chassis().speed() > 5.0);
//! # Ok::<(), skidpad::Error>(())
//! ```

// Two calls to Windows are the only exceptions.
#![deny(unsafe_code)]
#![warn(missing_docs)]
// Much of the crate's inside is there for the editor.
#![cfg_attr(not(feature = "editor"), allow(dead_code, unused_imports))]

#[cfg(feature = "editor")]
mod audio;
mod cli;
mod document;
#[cfg(feature = "editor")]
mod editor;
mod engines;
pub mod extend;
mod geometry;
mod lab;
pub mod model;
#[cfg(feature = "editor")]
mod render;
mod report;
pub mod sim;

#[cfg(feature = "editor")]
#[doc(hidden)]
pub use editor::benchmark;
#[cfg(fuzzing)]
#[doc(hidden)]
pub use engines::fuzz::guided as fuzz;
pub use glam;
pub use rapier3d;

pub use self::{
    cli::main,
    document::{Document, Error, Origin, Property},
    engines::{from_text, open, preset_names},
};
