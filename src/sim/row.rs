//! The one kind of push that every law is built from: a direction, a target velocity, a softness and limits.

use glam::Vec3;

use super::Chassis;

/// One way in which the body can be pushed, with the impulse given so far in this step.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Row {
    pub linear: Vec3,
    pub angular: Vec3,
    /// Change of the body's angular velocity for each unit of impulse.
    pub turn: Vec3,
    /// Change of [`Self::velocity`] for each unit of impulse.
    pub response: f32,
    pub impulse: f32,
    /// The other side's velocity along the row.
    other_velocity: f32,
    /// How the other side yields to impulse beyond what it bore in the last step.
    other_response: f32,
    borne: f32,
}

/// The ground at a wheel's contact.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Underfoot {
    pub velocity: Vec3,
    /// Inverse mass at the contact, in whichever direction it is least heavy. Zero if it cannot be pushed.
    pub response: f32,
}

impl Row {
    /// Points the row along `direction` through `arm`, and keeps the last step's impulse to start from.
    ///
    /// Ground that can move is taken to go on bearing that impulse, as a plank on the floor does, and to yield to any
    /// more. So light ground carries a vehicle without the solver knowing what holds it up.
    pub fn aim(&mut self, chassis: &Chassis, direction: Vec3, arm: Vec3, ground: Underfoot) {
        let angular = arm.cross(direction);
        let turn = chassis.inverse_inertia * angular;
        let other_response = ground.response * direction.length_squared();
        *self = Self {
            linear: direction,
            angular,
            turn,
            response: chassis.inverse_mass * direction.length_squared() + angular.dot(turn) + other_response,
            impulse: self.impulse,
            other_velocity: ground.velocity.dot(direction),
            other_response,
            borne: self.impulse,
        };
    }

    /// Points the row about `axis`.
    pub fn aim_about(&mut self, chassis: &Chassis, axis: Vec3) {
        let turn = chassis.inverse_inertia * axis;
        *self = Self { angular: axis, turn, response: axis.dot(turn), impulse: self.impulse, ..Self::default() };
    }

    pub fn velocity(&self, chassis: &Chassis) -> f32 {
        let own = self.linear.dot(chassis.velocity) + self.angular.dot(chassis.angular_velocity);
        own - self.other_velocity + self.other_response * (self.impulse - self.borne)
    }

    /// The velocity that the row would have without its own impulse.
    pub fn free_velocity(&self, chassis: &Chassis) -> f32 {
        self.velocity(chassis) - self.response * self.impulse
    }

    /// Gives the body the impulse kept from the last step.
    pub fn warm_start(&mut self, chassis: &mut Chassis) {
        let kept = std::mem::take(&mut self.impulse);
        self.set(chassis, kept);
    }

    /// Makes this step's total impulse `total`.
    pub fn set(&mut self, chassis: &mut Chassis, total: f32) {
        let change = total - std::mem::replace(&mut self.impulse, total);
        chassis.velocity += self.linear * (change * chassis.inverse_mass);
        chassis.angular_velocity += self.turn * change;
    }

    /// Pushes toward `velocity + softness·impulse = target`, within limits.
    pub fn solve(&mut self, chassis: &mut Chassis, target: f32, softness: f32, (low, high): (f32, f32)) {
        let change = (target - self.velocity(chassis) - softness * self.impulse) / (self.response + softness);
        self.set(chassis, (self.impulse + change).max(low).min(high));
    }
}

/// Limits for a row that can push and not pull.
pub(super) const PUSH_ONLY: (f32, f32) = (0.0, f32::MAX);

/// `value` moved toward `target`, at a rate that covers 1 in `time`.
pub(crate) fn toward(value: f32, target: f32, time: f32, dt: f32) -> f32 {
    let reach = dt / time.max(1e-6);
    target.max(value - reach).min(value + reach)
}
