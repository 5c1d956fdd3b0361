//! The one kind of push that every law is built from: a direction, a target velocity, a softness and limits.

use glam::{Vec3, Vec3A};

use super::Chassis;

/// One way in which the body can be pushed, with the impulse given so far in this step.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Row {
    pub linear: Vec3A,
    pub angular: Vec3A,
    /// Change of the body's angular velocity for each unit of impulse.
    pub turn: Vec3A,
    /// Change of [`Self::velocity`] for each unit of impulse.
    pub response: f32,
    pub impulse: f32,
    /// The other side's velocity along the row, were the impulse zero.
    other_velocity: f32,
    /// How the other side yields to each unit of impulse.
    other_response: f32,
}

/// The ground at a wheel's contact.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct GroundMotion {
    pub velocity: Vec3,
    /// Inverse mass at the contact, in whichever direction it is least heavy. Zero if it cannot be pushed.
    pub response: f32,
}

impl Row {
    /// Points the row along `direction` through `arm`, and keeps the last step's impulse to start from.
    ///
    /// Ground that can move is taken to go on bearing that impulse, as a plank on the floor does, and to yield to any
    /// more. So light ground carries a vehicle without the solver knowing what holds it up.
    #[inline(always)]
    pub fn aim(&mut self, chassis: &Chassis, direction: impl Into<Vec3A>, arm: impl Into<Vec3A>, ground: GroundMotion) {
        let (direction, arm): (Vec3A, Vec3A) = (direction.into(), arm.into());
        let angular = arm.cross(direction);
        let turn = chassis.inverse_inertia * angular;
        let other_response = ground.response * direction.length_squared();
        *self = Self {
            linear: direction,
            angular,
            turn,
            response: chassis.inverse_mass * direction.length_squared() + angular.dot(turn) + other_response,
            impulse: self.impulse,
            other_velocity: direction.dot(ground.velocity.into()) + other_response * self.impulse,
            other_response,
        };
    }

    /// Points the row about `axis`.
    #[inline]
    pub fn aim_about(&mut self, chassis: &Chassis, axis: impl Into<Vec3A>) {
        let axis: Vec3A = axis.into();
        let turn = chassis.inverse_inertia * axis;
        *self = Self { angular: axis, turn, response: axis.dot(turn), impulse: self.impulse, ..Self::default() };
    }

    #[inline]
    pub fn velocity(&self, chassis: &Chassis) -> f32 {
        let own = (self.linear * Vec3A::from(chassis.velocity) + self.angular * Vec3A::from(chassis.angular_velocity))
            .element_sum();
        own + (self.other_response * self.impulse - self.other_velocity)
    }

    /// The velocity that the row would have without its own impulse.
    #[inline]
    pub fn free_velocity(&self, chassis: &Chassis) -> f32 {
        self.velocity(chassis) - self.response * self.impulse
    }

    /// What it has given the body's momentum in this step.
    pub fn given(&self) -> Vec3 {
        (self.linear * self.impulse).into()
    }

    /// Gives the body the impulse kept from the last step.
    #[inline]
    pub fn warm_start(&mut self, chassis: &mut Chassis) {
        let kept = std::mem::take(&mut self.impulse);
        self.set(chassis, kept);
    }

    /// Makes this step's total impulse `total`.
    #[inline]
    pub fn set(&mut self, chassis: &mut Chassis, total: f32) {
        let change = total - std::mem::replace(&mut self.impulse, total);
        chassis.velocity += Vec3::from(self.linear * chassis.inverse_mass * change);
        chassis.angular_velocity += Vec3::from(self.turn * change);
    }

    /// Pushes toward `velocity + softness·impulse = target`, within limits.
    #[inline]
    pub fn solve(&mut self, chassis: &mut Chassis, target: f32, softness: f32, (low, high): (f32, f32)) {
        let change = (target - softness * self.impulse - self.velocity(chassis)) * (self.response + softness).recip();
        self.set(chassis, (self.impulse + change).max(low).min(high));
    }
}

/// Limits for a row that can push and not pull.
pub(crate) const PUSH_ONLY: (f32, f32) = (0.0, f32::MAX);

/// `value` moved toward `target`, at a rate that covers 1 in `time`.
pub(crate) fn toward(value: f32, target: f32, time: f32, dt: f32) -> f32 {
    let reach = dt / time.max(1e-6);
    target.max(value - reach).min(value + reach)
}

/// A row between two bodies that are both being solved. They get equal and opposite impulses.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Link {
    pub ends: [Row; 2],
    pub limits: (f32, f32),
}

impl Link {
    /// Holds the two ends at one velocity, within its limits.
    pub fn solve(&mut self, [a, b]: [&mut Chassis; 2]) {
        let [on_a, on_b] = &mut self.ends;
        let total = on_a.impulse - (on_a.velocity(a) + on_b.velocity(b)) / (on_a.response + on_b.response);
        let total = total.max(self.limits.0).min(self.limits.1);
        on_a.set(a, total);
        on_b.set(b, total);
    }

    /// Along `direction`, between two points that are each in their own body's axes.
    pub fn along([a, b]: [&Chassis; 2], direction: Vec3, points: [Vec3; 2], impulse: f32) -> Self {
        let mut ends = [Row { impulse, ..Row::default() }; 2];
        ends[0].aim(a, direction, a.arm(points[0]), GroundMotion::default());
        ends[1].aim(b, -direction, b.arm(points[1]), GroundMotion::default());
        Self { ends, limits: (f32::MIN, f32::MAX) }
    }

    pub fn about([a, b]: [&Chassis; 2], axis: Vec3, impulse: f32) -> Self {
        let mut ends = [Row { impulse, ..Row::default() }; 2];
        ends[0].aim_about(a, axis);
        ends[1].aim_about(b, -axis);
        Self { ends, limits: (f32::MIN, f32::MAX) }
    }
}
