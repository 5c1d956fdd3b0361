//! Where an engine's laws join the solver.
//!
//! Each engine finds its own springs, tyres, drivetrain and components in the blueprint, and leaves the others alone. It
//! is called only for a vehicle that has any.

use std::fmt::Debug;

use glam::Vec3;

use super::{
    Chassis, Wheel,
    component::{ComponentState, Step},
    drivetrain::Drive,
    row::Row,
};

/// The running parts, in the order of the blueprint's wheels and components.
pub(crate) struct Parts<'a> {
    pub wheels: &'a mut [Wheel],
    pub drive: &'a mut Drive,
    pub components: &'a mut [ComponentState],
}

/// One engine's state, and its stages in the order that a step calls them. The number of wheels can change between steps.
pub(crate) trait Laws:
    Duplicate + Debug + Send + Sync + std::panic::RefUnwindSafe + std::panic::UnwindSafe
{
    /// Before the steering moves. It may rewrite `step.controls`, and `steer_angle` there sets the steering outright.
    fn command(&mut self, _step: &mut Step) {}

    /// Once the wheels have found the ground, and before anything has pushed the body.
    fn prepare_wheels(&mut self, _step: &mut Step, _parts: &mut Parts) {}

    /// Once every engine has prepared its wheels.
    fn prepare_drive(&mut self, _step: &mut Step, _parts: &mut Parts) {}

    /// After the native components have pushed, and before gravity. It pushes outright, and may aim its rows.
    fn push(&mut self, _step: &mut Step, _parts: &mut Parts) {}

    /// Offered when it has the body to itself. True if it has a quicker way, and has done all the passes by it.
    fn solve_alone(&mut self, _step: &mut Step, _parts: &mut Parts) -> bool {
        false
    }

    /// Gives the body the last step's impulses. A law may instead do so in pass 0.
    fn warm_start(&mut self, _step: &mut Step, _parts: &mut Parts) {}

    /// The same for its drivetrain, after the components.
    fn warm_start_drive(&mut self, _step: &mut Step, _parts: &mut Parts) {}

    fn solve_springs(&mut self, step: &mut Step, parts: &mut Parts, pass: usize);

    /// Solves its drivetrain and its tyres. Gives the most that this changed the speed of a rim, in m/s, or `None` if
    /// it needs every pass.
    fn solve_tyres(&mut self, step: &mut Step, parts: &mut Parts, pass: usize) -> Option<f32>;

    /// A pass that changes no speed by more than this, in m/s, is as good as one that changes none.
    fn negligible(&self, _step: &Step) -> f32 {
        0.0
    }

    /// After each wheel's load and forces have been read from its rows. It sets compression, slips, spin, gear and
    /// engine speed.
    fn finish(&mut self, step: &mut Step, parts: &mut Parts);

    /// Whether the step may end with a wheel past a rigid stop, as the body turns by `swing`. It may err toward yes.
    fn nears_stop(&self, _step: &Step, _wheels: &[Wheel], _swing: f32) -> bool {
        false
    }

    /// The row that would push the body off the stop of the wheel at `index`, once it has turned to `moved` and gone
    /// by `shift`, and how far past the stop it is.
    fn past_stop(
        &self,
        _step: &Step,
        _wheel: &Wheel,
        _index: usize,
        _moved: &Chassis,
        _shift: Vec3,
    ) -> Option<(Row, f32)> {
        None
    }
}

/// Lets a snapshot of a vehicle hold its laws' state.
pub(crate) trait Duplicate {
    fn duplicate(&self) -> Box<dyn Laws>;
}

impl<T: Laws + Clone + 'static> Duplicate for T {
    fn duplicate(&self) -> Box<dyn Laws> {
        Box::new(self.clone())
    }
}

impl Clone for Box<dyn Laws> {
    fn clone(&self) -> Self {
        (**self).duplicate()
    }
}
