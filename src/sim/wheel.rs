//! A wheel in motion, and how it finds the ground.

use glam::{Quat, Vec2, Vec3, Vec3A};
use rapier3d::{dynamics::RigidBodyHandle, pipeline::PhysicsWorld};

use super::{
    Chassis,
    corner::{Strut, Tread},
    row::{GroundMotion, Row},
    surroundings::Surroundings,
    sweep::{Probe, Sweep},
};
use crate::model::{Blueprint, Contact, Surface, wheel_plan::WheelPlan};

/// What a flat tyre loses of its radius, what its grip is multiplied by, and what its rolling resistance gains.
pub(crate) const FLAT_SINKS: f32 = 0.22;
const FLAT_GRIP: f32 = 0.5;
pub(crate) const FLAT_DRAG: f32 = 0.2;

/// A wheel, as of the last step.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Wheel {
    /// How far the suspension has risen from full extension, in m.
    pub compression: f32,
    /// Forward, in rad/s.
    pub spin: f32,
    /// To the right, in radians.
    pub steer: f32,
    /// The ground's push along its normal, in N.
    pub load: f32,
    /// The tyre's force forward, in N.
    pub longitudinal_force: f32,
    /// The tyre's force to the left, in N.
    pub lateral_force: f32,
    /// The tyre's torque about the ground's normal, to the left, in N·m.
    pub aligning_torque: f32,
    /// Positive when driving, and −1 when locked.
    pub slip_ratio: f32,
    /// Positive when the tyre pushes to the left, in radians.
    pub slip_angle: f32,
    /// The share of its grip in use. Above 1 it is past its peak, and sliding.
    pub grip_used: f32,
    /// The hub, in the body's axes.
    pub hub: Vec3,
    /// Takes a wheel whose axle lies along +X to where this one points, spin included, in the body's axes.
    pub rotation: Quat,
    /// Whether damage has taken it off.
    pub lost: bool,
    /// Whether its tyre is flat.
    pub flat: bool,
    /// How fast the suspension is compressing, in m/s.
    pub(crate) compression_speed: f32,
    /// From the drivetrain, in N·m.
    pub(crate) drive_torque: f32,
    /// Of the brakes, against the spin, in N·m.
    pub(crate) brake_torque: f32,
    /// What anti-roll bars add to the spring's force, in N.
    pub(crate) bar_force: f32,
    pub(crate) contact: Option<GroundContact>,
    /// The part of `steer` that comes from the linkage and not from the steering, and the part of that which is give.
    pub(crate) passive_steer: f32,
    pub(crate) yielded: f32,
    /// How far it has rolled, in radians.
    pub(crate) turned: f32,
    /// Points left, in the body's axes.
    pub(crate) spin_axis: Vec3,
    /// The body's turning about the wheel's axle, which brakes and drive push against.
    pub(crate) mount: Row,
    pub(crate) strut: Strut,
    pub(crate) tread: Tread,
}

/// Where a wheel meets the ground, or is about to. All in world axes.
#[derive(Debug, Clone, Copy)]
pub(crate) struct GroundContact {
    /// From the centre of mass.
    pub arm: Vec3,
    pub normal: Vec3,
    pub forward: Vec3,
    pub left: Vec3,
    pub surface: Surface,
    /// What the tyre's friction is multiplied by here.
    pub grip: f32,
    /// How far the wheel at full extension would reach into the ground. Negative is a gap.
    pub(crate) overlap: f32,
    /// Of the angle between the normal and the suspension.
    pub(crate) cosine: f32,
    pub(crate) ground: GroundMotion,
    /// The body underneath, if it can be pushed.
    pub(crate) body: Option<RigidBodyHandle>,
    /// The body underneath, if the caller moves it.
    pub(crate) deck: Option<RigidBodyHandle>,
}

impl GroundContact {
    /// Whether the ground here stays where it is.
    pub fn is_still(&self) -> bool {
        self.body.is_none() && self.ground.velocity == Vec3::ZERO
    }
}

impl Wheel {
    /// Fully extended, and turning to match a speed in m/s.
    pub(crate) fn rolling(plan: &WheelPlan, speed: f32) -> Self {
        let mut wheel = Self { spin: speed / plan.radius, spin_axis: plan.spin_axis, ..Self::default() };
        wheel.strut.is_fresh = true;
        wheel.pose(plan);
        wheel
    }

    /// How fast the wheel turns against the body, in rad/s.
    pub(crate) fn spin_against(&self, chassis: &Chassis) -> f32 {
        self.spin - self.mount.velocity(chassis)
    }

    /// An angular impulse on the wheel, and its reaction on the body.
    #[inline]
    pub(crate) fn twist(&mut self, plan: &WheelPlan, chassis: &mut Chassis, impulse: f32) {
        self.spin += impulse / plan.inertia;
        chassis.angular_velocity -= Vec3::from(self.mount.turn * impulse);
    }

    /// The impulse along the ground's normal so far in this step.
    #[inline]
    pub(crate) fn normal_impulse(&self) -> f32 {
        let sprung = self.strut.normal_impulse();
        // Unbounded, grip would raise the load that gives the grip.
        if self.tread.lift == Vec2::ZERO { sprung } else { (sprung + self.tread.jacking()).min(4.0 * sprung).max(0.0) }
    }

    /// What the tyre turns the wheel to the right with, about its steering axis, in N·m.
    pub(crate) fn steering_torque(&self, plan: &WheelPlan) -> f32 {
        self.lateral_force * plan.caster_trail - self.aligning_torque
    }

    /// To the right of the ground's normal, or of the body's upright in the air, in radians.
    pub(crate) fn lean(&self) -> f32 {
        let sine = self.contact.map_or(self.spin_axis.y, |contact| self.mount.angular.dot(contact.normal.into()));
        sine.clamp(-1.0, 1.0).asin()
    }

    pub(crate) fn find_ground(
        &mut self,
        blueprint: &Blueprint,
        plan: &WheelPlan,
        chassis: &Chassis,
        around: &Surroundings,
        dt: f32,
    ) {
        let axis = chassis.axes * Vec3A::from(self.spin_axis);
        self.mount.aim_about(chassis, axis);
        let (probe, below_hub) = probe(blueprint, plan);
        // A strut that is placed by its top is cast from there, and no further than the wheel reaches. Others also look
        // as far ahead as this step can go, so that a landing is met when it happens and not a step late.
        let (head_room, look_ahead) = match plan.min_length {
            Some(min_length) => (min_length, 0.0),
            None => (plan.radius, 0.01 + 2.0 * dt * chassis.velocity_at(chassis.arm(plan.hub)).length()),
        };
        let direction = chassis.axes * Vec3A::from(plan.direction);
        let hub = plan.hub.with_x(plan.hub.x + plan.scrub(self.compression));
        let start = chassis.axes * Vec3A::from(hub) - direction * (plan.rates.travel + head_room);
        let extended = head_room + plan.rates.travel + below_hub - f32::from(self.flat) * FLAT_SINKS * plan.radius;
        let sweep =
            Sweep { probe, start: Vec3A::from(chassis.origin) + start, direction, reach: extended + look_ahead, axis };
        let centre = chassis.origin + chassis.axes * chassis.local_centre;
        self.contact = around.meet(&sweep).filter(|_| !self.lost).map(|(collider, hit)| {
            let point = Vec3::from(sweep.start + hit.point);
            let surface = (around.surface_at)(collider, point);
            let forward = axis.cross(hit.normal).try_normalize().unwrap_or_else(|| hit.normal.any_orthonormal_vector());
            let mut support = around.support(collider, point, centre, blueprint.wheels.len());
            if let Some((_, turning)) = support.deck {
                // A leaning wheel that only turns with the deck has a little spin about its axle, which is no slip.
                let lean = hit.normal.cross(forward) - axis;
                support.motion.velocity += Vec3::from(forward * (plan.radius * lean.dot(turning.into())));
            }
            GroundContact {
                arm: (start - chassis.axes * Vec3A::from(chassis.local_centre) + hit.point).into(),
                normal: hit.normal.into(),
                forward: forward.into(),
                left: hit.normal.cross(forward).into(),
                surface,
                grip: support.friction * plan.grip_on[surface as usize] * if self.flat { FLAT_GRIP } else { 1.0 },
                overlap: extended - hit.distance,
                cosine: -hit.normal.dot(direction),
                ground: support.motion,
                body: support.pushed,
                deck: support.deck.map(|(body, _)| body),
            }
        });
    }

    /// Gives what it stands on the opposite of what the body was given. True if there was something to push.
    #[inline]
    pub(crate) fn push_back(&self, chassis: &Chassis, physics: &mut PhysicsWorld) -> bool {
        let Some((contact, body)) =
            self.contact.and_then(|contact| Some((contact, physics.bodies.get_mut(contact.body?)?)))
        else {
            return false;
        };
        let rows = [&self.strut.spring, &self.strut.stop, &self.tread.longitudinal, &self.tread.lateral];
        let impulse: Vec3 = rows.iter().map(|row| row.given()).sum();
        body.apply_impulse_at_point(-impulse, chassis.centre() + contact.arm, true);
        true
    }

    /// How fast the tread slides over the ground, along it and across it, in m/s.
    pub(crate) fn sliding(&self, plan: &WheelPlan, chassis: &Chassis) -> Vec2 {
        let Some(contact) = self.contact.filter(|_| self.load > 0.0) else { return Vec2::ZERO };
        let velocity = chassis.velocity_at(contact.arm) - contact.ground.velocity;
        glam::vec2(self.spin * plan.radius - velocity.dot(contact.forward), velocity.dot(contact.left))
    }

    /// Sets where it is drawn.
    #[inline]
    pub(crate) fn pose(&mut self, plan: &WheelPlan) {
        self.hub = plan.hub_at(self.compression) + Vec3::X * plan.scrub(self.compression);
        let Vec3 { x, y, z } = self.spin_axis;
        // The shortest arc from +X, by a short formula that fails only for an axle that points the other way.
        let steered = if x > -0.999 {
            Quat::from_xyzw(0.0, -z, y, 1.0 + x) * (2.0 + 2.0 * x).sqrt().recip()
        } else {
            Quat::from_rotation_arc(Vec3::X, self.spin_axis)
        };
        self.rotation = steered * Quat::from_rotation_x(self.turned);
    }
}

/// What is swept, and how far below the hub its centre lies.
fn probe(blueprint: &Blueprint, plan: &WheelPlan) -> (Probe, f32) {
    let radius = plan.radius;
    let half_width = (plan.width / 2.0).max(0.02 * plan.radius);
    match plan.contact {
        Contact::Wheel => (Probe::tyre(plan), 0.0),
        Contact::Ray => (Probe::Point, radius),
        Contact::Sphere => {
            let ball = (blueprint.wheels[0].width / 2.0).max(1e-3);
            (Probe::Ellipsoid { radius: ball, half_width: ball }, radius - ball)
        }
        Contact::Cylinder => (Probe::Cylinder { radius, half_width }, 0.0),
    }
}
