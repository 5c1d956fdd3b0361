//! Where a game engine's laws join the solver.
//!
//! The native code leaves alone each spring, tyre, drivetrain and component that names such a law. The engine's module
//! finds its own among them, and is called only for a vehicle that has any.

use super::{
    Wheel,
    component::{Step, Working},
    cry,
    drivetrain::Drive,
    etqw, unreal,
};
use crate::model::law::GameEngine;

/// The running parts, in the order of the blueprint's wheels and fittings.
pub(super) struct Parts<'a> {
    pub wheels: &'a mut [Wheel],
    pub drive: &'a mut Drive,
    pub workings: &'a mut [Working],
}

/// One engine's state, and its stages in the order that a step calls them. The number of wheels can change between steps.
pub(super) trait Laws {
    /// Before the steering moves. It may rewrite `step.controls`, and `steer_angle` there sets the steering outright.
    fn command(&mut self, step: &mut Step, parts: Parts);

    /// Once the wheels have found the ground and the native components have pushed, and before gravity. It pushes
    /// outright, and aims its rows.
    fn prepare(&mut self, step: &mut Step, parts: Parts);

    /// In each of the solver's passes, after the native springs. Pass 0 is the one to warm start in.
    fn solve(&mut self, step: &mut Step, parts: Parts, pass: usize);

    /// After each wheel's load and forces have been read from its rows. It sets compression, slips, spin, gear and
    /// engine speed.
    fn finish(&mut self, step: &mut Step, parts: Parts);
}

#[derive(Debug, Clone, Default)]
pub(super) struct Games {
    etqw: etqw::State,
    unreal: unreal::State,
    cry: cry::State,
}

impl Games {
    /// Calls `stage` for each engine that the vehicle names.
    pub fn each(&mut self, step: &mut Step, parts: Parts, stage: impl Fn(&mut dyn Laws, &mut Step, Parts)) {
        let Parts { wheels, drive, workings } = parts;
        for engine in &step.blueprint.engines {
            let laws: &mut dyn Laws = match engine {
                GameEngine::Etqw => &mut self.etqw,
                GameEngine::Unreal => &mut self.unreal,
                GameEngine::Cry => &mut self.cry,
            };
            stage(laws, step, Parts { wheels, drive, workings });
        }
    }
}
