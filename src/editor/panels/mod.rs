//! One module for each panel. A panel reads the state and asks for commands.

pub mod bench;
pub mod compare;
pub mod components;
pub mod damage;
pub mod garage;
pub mod inspector;
pub mod names;
pub mod plots;
pub mod problems;
pub mod study;
pub mod viewport;
