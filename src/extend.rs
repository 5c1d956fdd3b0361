//! Your own force components, damage behaviours and seat actions.
//!
//! Register one by name before opening any file. A file then uses it as `Custom(type: "wing", area: 2.0)`, and its
//! properties show in the inspector, in `get` and `set`, and in sweeps like any others.
//!
//! ```
//! use skidpad::extend::{self, Setting};
//!
//! extend::component("balloon", "Lifts the body.", [Setting::number("lift", 500.0, "N", 0.0..=5000.0, "Upward.")], |hook| {
//!     hook.push(skidpad::glam::Vec3::Y * hook.number("lift"), hook.centre_of_mass());
//! });
//! let car = skidpad::from_text("car.ron", r#"(components: [Custom(type: "balloon", lift: 900.0)])"#)?;
//! assert!(car.problems().is_empty());
//! # Ok::<(), skidpad::Error>(())
//! ```
//!
//! Replays, comparisons and the test bench run a vehicle many times over, on several threads. So keep any state in
//! [`Hook::memory`], which is part of every snapshot, and not in the function.

pub use crate::sim::extension::{Hook, Setting, behaviour, component, seat_action};
