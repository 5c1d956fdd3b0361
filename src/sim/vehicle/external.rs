//! What rapier adds to a vehicle's motion after its tyres are solved: the caller's forces and joints.
//!
//! Tyres that did not see it would let a parked car creep by that much in every step. How much a joint will give cannot
//! be known, nor when in rapier's substeps. So each step measures how far the body really went against how far it was
//! solved to go, and the next allows for that. This integrates the error in position, which therefore stays bounded.

use glam::Vec3;
use rapier3d::prelude::{PhysicsWorld, Pose, RigidBodyHandle};

use crate::sim::{Chassis, Wheel, deck::Motion};

/// The share of each step's error that is learnt. Less passes on less of the rounding far from the origin.
const GAIN: f32 = 0.25;
/// Beyond the caller's own force, more than this is a collision and will not come again, in m/s² and rad/s².
const MOST: f32 = 30.0;

#[derive(Debug, Clone, Default)]
pub(super) struct External {
    /// By how much the mean velocity over rapier's step exceeds the one handed over.
    pub lead: Motion,
    /// By how much the velocity at its end exceeds that mean.
    pub excess: Motion,
    /// The last step, if it was of a kind to learn from.
    last: Option<Plan>,
}

#[derive(Debug, Clone)]
struct Plan {
    pose: Pose,
    solved: Motion,
    /// The deck that it stood on, where that was, and how that was taken to move.
    deck: Option<(RigidBodyHandle, Pose, Motion)>,
}

impl Motion {
    fn learn(&mut self, linear: Vec3, angular: Vec3, most: f32) {
        self.linear = (self.linear + GAIN * linear.clamp_length_max(most)).clamp_length_max(most);
        self.angular = (self.angular + GAIN * angular.clamp_length_max(most)).clamp_length_max(most);
    }

    /// Adds it to the body's motion, or with a `sign` of −1 takes it off.
    pub fn apply(self, chassis: &mut Chassis, sign: f32) {
        chassis.velocity += self.linear * sign;
        chassis.angular_velocity += self.angular * sign;
    }
}

impl External {
    pub fn is_active(&self) -> bool {
        self.last.is_some()
    }

    /// Learns from rapier's step, and gives the chassis the velocity with which it really moved.
    pub fn observe(&mut self, physics: &PhysicsWorld, body: RigidBodyHandle, chassis: &mut Chassis) {
        let Some(Plan { pose, solved, deck }) = &self.last else { return };
        let dt = physics.integration_parameters.dt;
        let body = &physics.bodies[body];
        let pulled = body.user_force() * chassis.inverse_mass;
        let most = (MOST + pulled.length().max((chassis.inverse_inertia * body.user_torque()).length())) * dt;
        let mut went = Motion::between(pose, body.position(), chassis.local_centre, dt);
        // A deck that is told its next place only after the vehicle has stepped goes otherwise than was thought.
        if let Some((now, (_, then, expected))) =
            deck.as_ref().and_then(|deck| Some((physics.bodies.get(deck.0)?, deck)))
        {
            let under = then.inverse_transform_point(pose.transform_point(chassis.local_centre));
            let carried = Motion::between(then, now.position(), under, dt);
            went.linear -= carried.linear - expected.linear;
            went.angular -= carried.angular - expected.angular;
        }
        self.lead.learn(went.linear - solved.linear, went.angular - solved.angular, most);
        let linear = chassis.velocity - solved.linear - self.excess.linear;
        self.excess.learn(linear, chassis.angular_velocity - solved.angular - self.excess.angular, most);
        self.excess.apply(chassis, -1.0);
    }

    /// Takes off the solved motion what rapier will add to it.
    pub fn hand_over(
        &mut self,
        physics: &PhysicsWorld,
        handle: RigidBodyHandle,
        chassis: &mut Chassis,
        wheels: &[Wheel],
    ) {
        let body = &physics.bodies[handle];
        let deck = wheels.iter().find_map(|wheel| wheel.contact?.deck);
        let is_pulled = body.user_force() != Vec3::ZERO
            || body.user_torque() != Vec3::ZERO
            || body.gravity_scale() != 0.0
            || physics.impulse_joints.attached_joints(handle).next().is_some()
            || physics.multibody_joints.rigid_body_link(handle).is_some();
        if !is_pulled && deck.is_none() && !self.is_active() {
            return;
        }
        let solved = Motion { linear: chassis.velocity, angular: chassis.angular_velocity };
        self.lead.apply(chassis, -1.0);
        let deck = deck.map(|handle| {
            let deck = &physics.bodies[handle];
            (handle, *deck.position(), Motion::of_deck(deck, chassis.centre(), physics.integration_parameters.dt))
        });
        match is_pulled || deck.is_some() {
            true => self.last = Some(Plan { pose: *body.position(), solved, deck }),
            false => *self = Self::default(),
        }
    }
}
