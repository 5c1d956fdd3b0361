//! What an engine's folder gives the rest of Skidpad.

use super::export::Destination;
use crate::{document::Format, sim::laws::Laws};

/// Each folder has one, called `ENTRY`.
pub(super) struct Entry {
    pub formats: &'static [&'static dyn Format],
    pub laws: fn() -> Box<dyn Laws>,
    /// What a vehicle can be exported to it as.
    pub destinations: &'static [Destination],
}
