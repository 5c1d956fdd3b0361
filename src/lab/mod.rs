//! Driving and measuring: autopilots, recordings, the test bench, and what is learnt from it.

pub(crate) mod autopilot;
pub(crate) mod bench;
pub(crate) mod curves;
pub(crate) mod diagnosis;
pub(crate) mod driver;
mod entrant;
pub(crate) mod laps;
#[cfg(any(feature = "editor", test, fuzzing))]
pub(crate) mod link;
pub(crate) mod log;
pub(crate) mod recording;
pub(crate) mod run;
pub(crate) mod session;
pub(crate) mod sheet;
pub(crate) mod specs;
pub(crate) mod study;
#[cfg(test)]
mod tests;
#[cfg(feature = "editor")]
pub(crate) mod trail;
