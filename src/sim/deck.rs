//! How a body that the caller moves carries what stands on it.
//!
//! Rapier moves a centre of mass along a straight line in each step. So to stay on a turning deck, a vehicle must have
//! the velocity of the chord that the deck's point under its centre takes, and not of the tangent.

use glam::{Quat, Vec3};
use rapier3d::prelude::{Pose, RigidBody};

/// The velocity of a point, and the rate of turning about it.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Motion {
    pub linear: Vec3,
    pub angular: Vec3,
}

impl Motion {
    /// That of the point `local` of a body which goes from one pose to another in `dt`.
    pub fn between(from: &Pose, to: &Pose, local: Vec3, dt: f32) -> Self {
        // Differences come first, since whole positions lose their millimetres far from the origin.
        let swing = to.rotation * local - from.rotation * local;
        let turn: Quat = to.rotation * from.rotation.inverse();
        Self {
            linear: (to.translation - from.translation + swing) / dt,
            angular: turn.xyz() * (2.0 / dt).copysign(turn.w),
        }
    }

    /// That of a kinematic body's point at `centre` in the coming step.
    pub fn of_deck(deck: &RigidBody, centre: Vec3, dt: f32) -> Self {
        if deck.next_position() != deck.position() {
            return Self::between(
                deck.position(),
                deck.next_position(),
                deck.position().inverse_transform_point(centre),
                dt,
            );
        }
        let angular = deck.angvel();
        let inward = angular.cross(angular.cross(centre - deck.center_of_mass()));
        Self { linear: deck.velocity_at_point(centre) + inward * (dt / 2.0), angular }
    }
}
