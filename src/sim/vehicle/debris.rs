//! Parts and wheels that come off, and fly on as bodies of their own.

use std::{f32::consts::FRAC_PI_2, sync::Arc};

use glam::{Vec3, vec3};
use rapier3d::prelude::{
    ColliderBuilder, Group, InteractionGroups, PhysicsWorld, Pose, RigidBodyBuilder, RigidBodyHandle,
};

use super::RunningVehicle;
use crate::{
    model::{Blueprint, Debris},
    sim::{Event, terrain::scatter},
};

/// Debris is in the last collision group alone. Vehicles pass through it, since it begins inside them.
const GROUP: Group = Group::GROUP_32;
/// How long a piece lies about, in s.
const LIFE: f32 = 30.0;

pub(super) fn ignoring(groups: InteractionGroups) -> InteractionGroups {
    groups.with_filter(groups.filter.difference(GROUP))
}

#[derive(Debug, Clone)]
pub(crate) struct Piece {
    pub(super) body: RigidBodyHandle,
    pub pose: Pose,
    /// The tune that it came off, which its source is counted in.
    pub blueprint: Arc<Blueprint>,
    pub source: Source,
    priority: u32,
    age: f32,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Source {
    /// A part, and which of its twins.
    Part(usize, usize),
    Wheel(usize),
}

/// Something about to come off.
struct Leaving<'a> {
    source: Source,
    name: &'a str,
    settings: &'a Debris,
    /// In the body's axes.
    pose: Pose,
    collider: ColliderBuilder,
}

impl RunningVehicle {
    /// Takes off the parts and the wheels that are `chosen` by their names and settings, on one `side` or both.
    pub(super) fn detach(
        &mut self,
        physics: &mut PhysicsWorld,
        side: Option<f32>,
        chosen: &dyn Fn(&str, &Debris) -> bool,
    ) {
        let blueprint = self.state.blueprint.clone();
        let vehicle = blueprint.vehicle();
        let mut leaving = Vec::new();
        let on_side = |mirror: bool, x: f32| !mirror || side.is_none_or(|side| side * x >= 0.0);
        for (index, part) in vehicle.body.parts.iter().enumerate().filter(|(_, part)| chosen(&part.name, &part.debris))
        {
            for (twin, (position, rotation)) in part.placements().enumerate() {
                if on_side(part.mirror, position.x) && !self.state.condition.has_lost(index, twin) {
                    self.state.condition.lost_parts.push((index, twin));
                    let collider = ColliderBuilder::new(part.shape.solid()).mass(part.mass.max(5.0));
                    let source = Source::Part(index, twin);
                    let pose = Pose::from_parts(position, rotation);
                    leaving.push(Leaving { source, name: &part.name, settings: &part.debris, pose, collider });
                }
            }
        }
        for (index, (wheel, plan)) in self.state.wheels.iter_mut().zip(&blueprint.wheels).enumerate() {
            let axle = &vehicle.axles[plan.axle];
            if chosen(&axle.name, &axle.debris)
                && on_side(axle.mirror, plan.hub.x)
                && !std::mem::replace(&mut wheel.lost, true)
            {
                let disc = ColliderBuilder::cylinder((plan.width / 2.0).max(0.1 * plan.radius), plan.radius)
                    .rotation(Vec3::Z * FRAC_PI_2);
                let collider = disc.mass((2.0 * plan.inertia / plan.radius.powi(2)).max(1.0));
                let pose = Pose::from_parts(wheel.hub, wheel.rotation);
                leaving.push(Leaving {
                    source: Source::Wheel(index),
                    name: &plan.name,
                    settings: &axle.debris,
                    pose,
                    collider,
                });
            }
        }
        if !leaving.is_empty() {
            self.throw(physics, leaving);
            self.rebuild_colliders(physics);
            self.weigh(physics);
        }
    }

    /// Each piece flies up and away from the flip master, or else from the centre of mass. A master goes straight up,
    /// and the rest share its flight.
    fn throw(&mut self, physics: &mut PhysicsWorld, leaving: Vec<Leaving>) {
        let chassis = self.state.chassis;
        let master = leaving.iter().find(|piece| piece.settings.flip_master);
        let shared = Vec3::Y * master.map_or(0.0, |master| master.settings.flip_power);
        let from = master.map_or(self.body.mass.centre, |master| master.pose.translation);
        for Leaving { source, name, settings, pose, collider } in leaving {
            let away = chassis.rotation * (pose.translation - from).normalize_or_zero();
            let thrown = if settings.flip_master {
                Vec3::ZERO
            } else {
                (away + Vec3::Y).normalize_or(Vec3::Y) * settings.flip_power
            };
            let tumble = vec3(
                scatter(self.log.events.count as u32, 1),
                scatter(self.log.events.count as u32, 2),
                scatter(self.log.events.count as u32, 3),
            ) - 0.5;
            let body = RigidBodyBuilder::dynamic()
                .pose(Pose::from_parts(chassis.origin, chassis.rotation) * pose)
                .linvel(chassis.velocity_at(chassis.arm(pose.translation)) + shared + thrown)
                .angvel(chassis.angular_velocity + tumble.normalize_or_zero() * settings.flip_power)
                .linear_damping(0.1)
                .angular_damping(0.6);
            let groups = self.body.own(physics).collides.with_memberships(GROUP);
            let body = physics.insert(body, collider.friction(0.6).collision_groups(groups)).0;
            self.state.condition.debris.push(Piece {
                body,
                pose: *physics.bodies[body].position(),
                blueprint: self.state.blueprint.clone(),
                source,
                priority: settings.priority,
                age: 0.0,
            });
            self.tell(Event::Detached { part: name.to_owned() });
        }
        self.age_debris(physics, 0.0);
    }

    /// Clears away what is too old, and what the budget has no room for.
    pub(super) fn age_debris(&mut self, physics: &mut PhysicsWorld, dt: f32) {
        let debris = &mut self.state.condition.debris;
        let budget = self.state.blueprint.vehicle().damage.debris_budget as usize;
        debris.iter_mut().for_each(|piece| piece.age += dt);
        loop {
            let least = (0..debris.len()).min_by_key(|&index| debris[index].priority).filter(|_| debris.len() > budget);
            let Some(index) = least.or_else(|| debris.iter().position(|piece| piece.age > LIFE)) else { return };
            physics.remove_body(debris.remove(index).body);
        }
    }
}
