//! Driving and measuring: autopilots, recordings, and the test bench.

pub(crate) mod autopilot;
pub(crate) mod bench;
pub(crate) mod driver;
pub(crate) mod recording;
pub(crate) mod run;
pub(crate) mod session;
#[cfg(test)]
mod tests;
