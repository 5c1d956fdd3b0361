//! The vehicle's rigid body, as the row solver moves it.

use glam::{Mat3A, Quat, Vec3, Vec3A};
use rapier3d::dynamics::RigidBody;

use super::{deck::Motion, small_angles};
use crate::model::{Body, Mass};

const MAX_SPEED: f32 = 400.0;
const MAX_TURN_RATE: f32 = 15.0 * std::f32::consts::PI;

/// Where a vehicle's body is and how it moves, in world axes.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Chassis {
    /// The body's origin, in m.
    pub origin: Vec3,
    /// Takes the body's axes to the world's.
    pub rotation: Quat,
    /// Of the centre of mass, in m/s.
    pub velocity: Vec3,
    /// In rad/s.
    pub angular_velocity: Vec3,
    /// The centre of mass in the body's axes.
    pub(crate) local_centre: Vec3,
    pub(crate) inverse_mass: f32,
    pub(crate) inverse_inertia: Mat3A,
    /// The rotation again, in the form that is quicker to apply.
    pub(crate) axes: Mat3A,
    /// That of a deck under its centre of mass, during a step.
    pub(crate) deck: Motion,
}

impl Chassis {
    /// Upright at the origin.
    pub(crate) fn at_rest(mass: &Mass) -> Self {
        Self::read(&RigidBody::default(), mass, mass.inverse_inertia().into())
    }

    #[inline]
    pub(crate) fn read(body: &RigidBody, mass: &Mass, local_inverse_inertia: Mat3A) -> Self {
        let axes = Mat3A::from_quat(*body.rotation());
        Self {
            origin: body.translation(),
            rotation: *body.rotation(),
            velocity: body.linvel(),
            angular_velocity: body.angvel(),
            local_centre: mass.centre,
            inverse_mass: 1.0 / mass.total,
            inverse_inertia: axes * local_inverse_inertia * axes.transpose(),
            axes,
            deck: Motion::default(),
        }
    }

    /// The centre of mass, in m.
    pub fn centre(&self) -> Vec3 {
        self.origin + self.rotation * self.local_centre
    }

    /// The body's +X.
    pub fn left(&self) -> Vec3 {
        self.rotation * Vec3::X
    }

    /// The body's +Y.
    pub fn up(&self) -> Vec3 {
        self.rotation * Vec3::Y
    }

    /// The body's +Z.
    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::Z
    }

    /// Horizontal speed, in m/s.
    pub fn speed(&self) -> f32 {
        self.velocity.with_y(0.0).length()
    }

    /// Lean to the right, in radians.
    pub fn roll(&self) -> f32 {
        self.left().y.clamp(-1.0, 1.0).asin()
    }

    /// Nose up, in radians.
    pub fn pitch(&self) -> f32 {
        self.forward().y.clamp(-1.0, 1.0).asin()
    }

    /// How far the nose points to the right of the way it travels, in radians. Zero at a crawl.
    pub fn slide(&self) -> f32 {
        if self.speed() < 1.0 { 0.0 } else { self.velocity.dot(self.left()).atan2(self.velocity.dot(self.forward())) }
    }

    /// Over the deck, if it is on one.
    pub(crate) fn forward_speed(&self) -> f32 {
        (self.velocity - self.deck.linear).dot(self.axes.z_axis.into())
    }

    /// Whether it leans so far that it may meet the ground otherwise than along its suspension.
    pub(crate) fn is_overturned(&self) -> bool {
        self.axes.y_axis.y < 0.7
    }

    /// The turn about +Y that takes +Z to where the nose points.
    pub(crate) fn heading(&self) -> f32 {
        let forward = self.forward();
        forward.x.atan2(forward.z)
    }

    /// From the centre of mass to a point given in the body's axes. Arms are never found by subtracting world
    /// positions, which lose their millimetres far from the origin.
    #[inline]
    pub(crate) fn arm(&self, local: Vec3) -> Vec3 {
        self.axes * (local - self.local_centre)
    }

    #[inline]
    pub(crate) fn velocity_at(&self, arm: Vec3) -> Vec3 {
        self.velocity + self.angular_velocity.cross(arm)
    }

    pub(crate) fn push(&mut self, impulse: Vec3, arm: Vec3) {
        self.velocity += impulse * self.inverse_mass;
        self.angular_velocity += self.inverse_inertia * arm.cross(impulse);
    }

    pub(crate) fn twist(&mut self, impulse: Vec3) {
        self.angular_velocity += self.inverse_inertia * impulse;
    }

    /// Applies a drag as if it were in proportion to the motion that it opposes, so that however large it is, it cannot
    /// reverse that motion. Gives the share of it that was applied.
    pub(crate) fn resist(&mut self, force: Vec3, torque: Vec3, dt: f32) -> f32 {
        let loss = -(force.dot(self.velocity) + torque.dot(self.angular_velocity));
        let response = force.length_squared() * self.inverse_mass + torque.dot(self.inverse_inertia * torque);
        let share = if loss > 0.0 && response.is_finite() { loss / (loss + response * dt) } else { 0.0 };
        self.velocity += force * (share * dt * self.inverse_mass);
        self.twist(torque * (share * dt));
        share
    }

    /// A point given in the body's axes, in the world's.
    pub fn point(&self, local: Vec3) -> Vec3 {
        self.origin + self.rotation * local
    }

    /// Forward and left, turned with the heading and kept level.
    pub(crate) fn level_axes(&self) -> (Vec3, Vec3) {
        let forward = self.forward().with_y(0.0).normalize_or(Vec3::Z);
        (forward, Vec3::Y.cross(forward))
    }

    /// How far the origin moves, and the rotation it ends with, when the centre of mass shifts and the body turns.
    #[inline]
    pub(crate) fn displaced(&self, shift: Vec3, turn: Vec3) -> (Vec3, Quat) {
        let rotation = (small_angles::rotation(turn.into()) * self.rotation).normalize();
        let centre = Vec3A::from(self.local_centre);
        (shift + Vec3::from(self.rotation * centre - rotation * centre), rotation)
    }

    /// Like [`Self::displaced`], for moving freely for `dt`.
    #[inline]
    pub(crate) fn after(&self, dt: f32) -> (Vec3, Quat) {
        self.displaced(self.velocity * dt, self.angular_velocity * dt)
    }

    pub(crate) fn displace(&mut self, shift: Vec3, turn: Vec3) {
        let (moved, rotation) = self.displaced(shift, turn);
        (self.origin, self.rotation, self.axes) = (self.origin + moved, rotation, Mat3A::from_quat(rotation));
    }

    /// Gravity, damping and the wobble of a tumbling body.
    #[inline]
    pub(crate) fn fall(&mut self, body: &Body, mass: &Mass, gravity: f32, dt: f32) {
        self.velocity.y -= gravity * dt;
        self.velocity *= (1.0 - body.linear_damping * dt).max(0.0);
        self.angular_velocity *= (1.0 - body.angular_damping * dt).max(0.0);
        if body.gyroscopic {
            // The momentum stands still while the body turns under it. A plain step of that gains energy, so the
            // result is scaled to the energy it began with.
            let momentum = self.axes * (mass.inertia * (self.axes.transpose() * self.angular_velocity));
            let turned = momentum - (self.angular_velocity * dt).cross(momentum);
            let rate = self.inverse_inertia * turned;
            let before = momentum.dot(self.angular_velocity);
            let after = turned.dot(rate);
            if before > 1e-12 && after > 1e-12 {
                self.angular_velocity = rate * (before / after).sqrt();
            }
        }
    }

    pub(crate) fn limit_speeds(&mut self) {
        self.velocity = self.velocity.clamp_length_max(MAX_SPEED);
        self.angular_velocity = self.angular_velocity.clamp_length_max(MAX_TURN_RATE);
    }
}
