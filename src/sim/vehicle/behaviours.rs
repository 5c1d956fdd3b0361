//! What damage makes happen: at once, after a delay, or for as long as it lasts.

use glam::Vec3;
use rapier3d::prelude::PhysicsWorld;

use super::RunningVehicle;
use crate::{
    model::{
        Blueprint,
        body::on_side,
        damage::{Behaviour, types},
        schema::{Family, to_value},
    },
    sim::{Event, Hit, extension::Hook, terrain::scatter},
};

/// Groups within groups go no deeper than this, and no more behaviours than this wait or run at once. A group that
/// names itself, or a script that hurts its own zone, so comes to an end.
const MAX_DEPTH: usize = 8;
const MAX_BEHAVIOURS: usize = 512;

/// Which zone began a behaviour, and by which of its triggers. A script has none.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Origin {
    pub zone: usize,
    pub trigger: Option<usize>,
}

#[derive(Debug, Clone)]
pub(crate) struct ActiveBehaviour {
    pub origin: Origin,
    pub behaviour: Behaviour,
    /// Until it is due, or next acts, in s.
    wait: f32,
}

impl ActiveBehaviour {
    /// A point given from its zone's centre, in the body's axes.
    pub fn point(&self, blueprint: &Blueprint, offset: Vec3) -> Vec3 {
        let zone = &blueprint.zones[self.origin.zone];
        zone.centre + on_side(offset, zone.side.unwrap_or(1.0))
    }
}

impl RunningVehicle {
    pub(super) fn begin(&mut self, origin: Origin, behaviour: &Behaviour, delay: f32) {
        let blueprint = self.state.blueprint.clone();
        let mut open = vec![(behaviour, delay, 0)];
        while let Some((behaviour, wait, depth)) =
            open.pop().filter(|_| self.state.condition.waiting.len() < MAX_BEHAVIOURS)
        {
            self.state.condition.waiting.push(ActiveBehaviour { origin, behaviour: behaviour.clone(), wait });
            let Behaviour::Group(named) = behaviour else { continue };
            let groups =
                blueprint.vehicle().damage.groups.iter().filter(|group| group.name == named.group && depth < MAX_DEPTH);
            let steps = groups.take(1).flat_map(|group| group.steps.iter().rev());
            open.extend(steps.map(|step| (&step.behaviour, wait + step.delay, depth + 1)));
        }
    }

    /// Lets `dt` pass for the behaviours that wait and that last.
    pub(super) fn behave(&mut self, physics: &mut PhysicsWorld, dt: f32) {
        self.state.condition.waiting.iter_mut().for_each(|begun| begun.wait -= dt);
        let mut burns = Vec::new();
        for begun in &mut self.state.condition.lasting {
            begun.wait -= dt;
            match &begun.behaviour {
                Behaviour::Sink(sink) => {
                    self.state.condition.flooded = (self.state.condition.flooded + dt / sink.time.max(1e-6)).min(1.0)
                }
                Behaviour::Burn(burn) if begun.wait <= 0.0 => {
                    begun.wait += burn.interval;
                    burns.push((burn.clone(), begun.point(&self.state.blueprint, Vec3::ZERO)));
                }
                _ => {}
            }
        }
        for (burn, at) in burns.into_iter().filter(|_| !self.state.condition.destroyed).collect::<Vec<_>>() {
            self.hurt_whole(types::FIRE, burn.self_damage);
            self.blast(Hit { radius: burn.radius, ..Hit::new(types::FIRE, burn.damage, self.state.chassis.point(at)) });
        }
        for _ in 0..MAX_BEHAVIOURS {
            let Some(due) = self.state.condition.waiting.iter().position(|begun| begun.wait <= 1e-6) else { break };
            let begun = self.state.condition.waiting.remove(due);
            self.perform(physics, begun);
        }
    }

    fn blast(&mut self, hit: Hit) {
        if hit.radius > 0.0 && hit.damage + hit.impulse > 0.0 {
            self.wound_passengers(&hit);
            self.tell(Event::Blast(hit));
        }
    }

    fn perform(&mut self, physics: &mut PhysicsWorld, mut begun: ActiveBehaviour) {
        let blueprint = self.state.blueprint.clone();
        let zone = &blueprint.zones[begun.origin.zone];
        let described = to_value(&begun.behaviour);
        let words = ["kind", "type", "group", "look"].iter().filter_map(|key| described[key].as_str());
        self.tell(Event::Triggered { zone: zone.name.clone(), behaviour: words.collect::<Vec<_>>().join(" ") });
        let before = (self.state.chassis.velocity, self.state.chassis.angular_velocity);
        match &begun.behaviour {
            Behaviour::Destroy(_) if !self.state.condition.destroyed => {
                self.state.condition.destroyed = true;
                self.tell(Event::Destroyed);
            }
            Behaviour::DetachPart(detach) => self.detach(physics, zone.side, &|name, _| name == detach.part),
            Behaviour::SpawnDebris(_) => self.detach(physics, None, &|_, debris| debris.loose),
            Behaviour::BlowTire(blow) => {
                for (wheel, plan) in self.state.wheels.iter_mut().zip(&blueprint.wheels) {
                    wheel.flat |= blueprint.vehicle().axles[plan.axle].name == blow.axle
                        && zone.side.is_none_or(|side| side * plan.hub.x >= 0.0);
                }
            }
            Behaviour::Explosion(explosion) => {
                let hit = Hit::new(
                    types::EXPLOSION,
                    explosion.damage,
                    self.state.chassis.point(begun.point(&blueprint, explosion.offset)),
                );
                self.blast(Hit { radius: explosion.radius, impulse: explosion.impulse, ..hit });
            }
            Behaviour::Impulse(kick) => {
                let size = kick.min + (kick.max - kick.min) * scatter(self.log.events.count as u32, 77);
                let direction =
                    self.state.chassis.rotation * on_side(kick.direction, zone.side.unwrap_or(1.0)).normalize();
                self.state.chassis.push(direction * size, self.state.chassis.arm(begun.point(&blueprint, kick.offset)));
            }
            Behaviour::AISignal(signal) => self.tell(Event::Signal { signal: signal.signal }),
            Behaviour::Custom(custom) => {
                let mut events = Vec::new();
                let dt = physics.integration_parameters.dt;
                Hook::new(custom, &mut self.state.chassis, self.state.controls, &mut [0.0; 4], &mut events, dt)
                    .run(Family::Behaviour);
                events.into_iter().for_each(|event| self.tell(event));
            }
            Behaviour::Destroy(_) | Behaviour::Group(_) => {}
            Behaviour::Effect(_)
            | Behaviour::Indicator(_)
            | Behaviour::MovementNotification(_)
            | Behaviour::Sink(_)
            | Behaviour::Burn(_) => {
                begun.wait = if let Behaviour::Burn(burn) = &begun.behaviour { burn.interval } else { 0.0 };
                let room = self.state.condition.lasting.len() < MAX_BEHAVIOURS;
                self.state.condition.lasting.extend(room.then_some(begun));
            }
        }
        if before != (self.state.chassis.velocity, self.state.chassis.angular_velocity) {
            self.state.chassis.limit_speeds();
            physics.bodies[self.body.handle].set_linvel(self.state.chassis.velocity, true);
            physics.bodies[self.body.handle].set_angvel(self.state.chassis.angular_velocity, true);
            self.forget_motion();
        }
    }

    /// The shares that damage has left it of its power and of its steering.
    pub(crate) fn fitness(&self) -> (f32, f32) {
        let mut power = 1.0f32;
        let mut steering = 1.0f32;
        for begun in &self.state.condition.lasting {
            if let Behaviour::MovementNotification(notice) = &begun.behaviour {
                let share = if notice.steering { &mut steering } else { &mut power };
                *share =
                    share.min(1.0 - notice.loss * self.state.condition.ratio(&self.state.blueprint, begun.origin.zone));
            }
        }
        (power, steering)
    }
}
