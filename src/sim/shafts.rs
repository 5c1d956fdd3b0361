//! The wheels as the native drivetrain's rows see them.

use std::ops::Range;

use super::{Chassis, Wheel};
use crate::model::Blueprint;

pub(super) struct Shafts<'a> {
    pub blueprint: &'a Blueprint,
    pub wheels: &'a mut [Wheel],
    pub chassis: &'a mut Chassis,
    pub predicted: &'a mut [(f32, f32)],
    pub changed: f32,
}

impl Shafts<'_> {
    #[inline]
    pub fn twist(&mut self, index: usize, impulse: f32) {
        let plan = &self.blueprint.wheels[index];
        let (spin, response) = &mut self.predicted[index];
        self.wheels[index].twist(plan, self.chassis, impulse);
        *spin += *response * impulse;
        self.changed = self.changed.max((*response * impulse * plan.radius).abs());
    }

    /// Speed and response of the gearbox's output.
    pub fn output(&self) -> (f32, f32) {
        let shafts = self.predicted.iter().zip(&self.blueprint.wheels);
        shafts
            .fold((0.0, 0.0), |sum, (shaft, plan)| (sum.0 + plan.drive * shaft.0, sum.1 + plan.drive.powi(2) * shaft.1))
    }

    pub fn drive(&mut self, impulse: f32) {
        for (index, plan) in self.blueprint.wheels.iter().enumerate().filter(|(_, plan)| plan.drive > 0.0) {
            self.twist(index, plan.drive * impulse);
        }
    }

    /// Mean speed of a group, and its response.
    pub fn mean(&self, group: Range<usize>) -> (f32, f32) {
        let share = 1.0 / group.len() as f32;
        self.predicted[group]
            .iter()
            .fold((0.0, 0.0), |sum, shaft| (sum.0 + share * shaft.0, sum.1 + share * share * shaft.1))
    }

    pub fn couple(&mut self, sides: &[Range<usize>; 2], impulse: f32) {
        for (index, share) in shares(sides) {
            self.twist(index, share * impulse);
        }
    }
}

/// Each wheel of a coupling, with its signed share of the coupling's impulse.
pub(super) fn shares(sides: &[Range<usize>; 2]) -> impl Iterator<Item = (usize, f32)> {
    sides
        .iter()
        .zip([1.0, -1.0])
        .flat_map(|(side, sign)| side.clone().map(move |index| (index, sign / side.len() as f32)))
}
