//! What a panel is given.

use super::{bench_runner::BenchRunner, commands::Command, garage::Garage, sandbox::Sandbox, settings::Settings};

/// A panel can change the settings, which only say how things are shown. For all else it answers with commands.
pub struct View<'a> {
    pub garage: &'a Garage,
    pub sandbox: &'a Sandbox,
    pub bench: &'a BenchRunner,
    pub settings: &'a mut Settings,
    pub commands: &'a mut Vec<Command>,
}
