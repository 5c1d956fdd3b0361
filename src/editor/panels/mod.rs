//! One module for each panel. A panel is given what it shows, and answers with commands. None uses another.

pub mod analysis;
pub mod bench;
pub mod compare;
pub mod components;
pub mod curves;
pub mod damage;
pub mod fleet;
pub mod garage;
pub mod inspector;
pub mod laps;
pub mod log;
pub mod plots;
pub mod problems;
pub mod study;
pub mod thumbnails;
pub mod viewport;
