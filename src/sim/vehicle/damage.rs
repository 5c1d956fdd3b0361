//! Hits, and the health that they take from zones. The rules are CryEngine's.

use glam::Vec3;
use rapier3d::prelude::PhysicsWorld;

use super::{
    RunningVehicle,
    behaviours::{ActiveBehaviour, Origin},
    debris::Piece,
};
use crate::{
    model::{
        Blueprint,
        damage::{Behaviour, types},
        layout::{Wetted, ZonePlan, counterparts},
    },
    sim::{Event, Hit},
};

/// A point this near a zone's box is in it, in m. Hits land on surfaces, and boxes are drawn by eye.
const SLACK: f32 = 0.08;
/// Contacts are soft, so a crash is all that happens to the velocity in this long, in s.
const CRASH_TIME: f32 = 0.12;
/// Water damage is dealt this often, in s, so that it does not flood the log.
const SOAKING: f32 = 0.5;

/// What damage has done to a vehicle.
#[derive(Debug, Clone, Default)]
pub(crate) struct Condition {
    /// One for each of the blueprint's zones.
    pub zones: Vec<ZoneState>,
    pub destroyed: bool,
    /// Whether the sandbox spares it, whatever its file says.
    pub spared: bool,
    /// Behaviours that are waiting for their time, and those that go on.
    pub(super) waiting: Vec<ActiveBehaviour>,
    pub lasting: Vec<ActiveBehaviour>,
    /// Each as its part, and which of the twins it is.
    pub lost_parts: Vec<(usize, usize)>,
    pub debris: Vec<Piece>,
    /// The share of its buoyancy that it has lost.
    pub flooded: f32,
    /// The velocity that it was handed to rapier with.
    pub(super) released: Option<Vec3>,
    crash: Option<Crash>,
    soaked: f32,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct ZoneState {
    pub damage: f32,
    /// The triggers that have fired and not been undone.
    fired: Vec<usize>,
    /// What its script keeps in `this`.
    pub(super) memory: rhai::Map,
}

#[derive(Debug, Clone, Copy)]
struct Crash {
    change: Vec3,
    /// In the body's axes.
    at: Vec3,
    time: f32,
}

impl Condition {
    pub(super) fn retune(&mut self, old: &Blueprint, new: &Blueprint) {
        let was: Vec<_> = counterparts(&old.zones, &new.zones, |zone| &zone.name).collect();
        self.zones =
            was.iter().map(|was| was.and_then(|was| self.zones.get(was).cloned()).unwrap_or_default()).collect();
        let moved = |was: &[Option<usize>], index: &mut usize| {
            was.iter().position(|was| *was == Some(*index)).map(|now| *index = now).is_some()
        };
        self.waiting.retain_mut(|begun| moved(&was, &mut begun.origin.zone));
        self.lasting.retain_mut(|begun| moved(&was, &mut begun.origin.zone));
        let was: Vec<_> =
            counterparts(&old.vehicle().body.parts, &new.vehicle().body.parts, |part| &part.name).collect();
        self.lost_parts.retain_mut(|(part, _)| moved(&was, part));
    }

    pub fn has_lost(&self, part: usize, twin: usize) -> bool {
        self.lost_parts.contains(&(part, twin))
    }

    /// The share of its buoyancy that a part has, if it is still there.
    pub(super) fn soundness(&self, part: &Wetted) -> Option<f32> {
        (!self.lost_parts.contains(&part.piece)).then_some(1.0 - self.flooded)
    }

    /// Whether it is destroyed, or will be once a delay has passed.
    pub fn is_doomed(&self) -> bool {
        self.destroyed || self.waiting.iter().any(|begun| matches!(begun.behaviour, Behaviour::Destroy(_)))
    }

    /// As [`RunningVehicle::health`].
    pub fn health(&self, blueprint: &Blueprint) -> f32 {
        let zones = &blueprint.vehicle().damage.zones;
        let has_hull = zones.iter().any(|zone| zone.hull && zone.health > 0.0);
        let counted = blueprint
            .zones
            .iter()
            .map(|plan| &zones[plan.zone])
            .zip(&self.zones)
            .filter(|(zone, _)| zone.hull || !has_hull);
        let (full, lost) =
            counted.fold((0.0, 0.0), |sum, (zone, state)| (sum.0 + zone.health, sum.1 + state.damage.min(zone.health)));
        if self.destroyed { 0.0 } else { 1.0 - lost / f32::max(full, 1e-6) }
    }

    /// The share of its health that a zone has lost.
    pub fn ratio(&self, blueprint: &Blueprint, zone: usize) -> f32 {
        (self.zones[zone].damage / blueprint.vehicle().damage.zones[blueprint.zones[zone].zone].health.max(1e-6))
            .min(1.0)
    }
}

impl ZonePlan {
    fn gap(&self, point: Vec3) -> f32 {
        ((point - self.centre).abs() - self.half).max(Vec3::ZERO).length()
    }
}

impl RunningVehicle {
    /// From 1 when whole to 0: that of its hull, or without one, of all its zones together.
    pub fn health(&self) -> f32 {
        self.state.health()
    }

    /// Whether a Destroy behaviour has run.
    pub fn is_destroyed(&self) -> bool {
        self.state.condition.destroyed
    }

    /// Deals a hit to every zone and passenger that it reaches, and runs what that triggers. It does not push the body.
    pub fn hit(&mut self, physics: &mut PhysicsWorld, hit: &Hit) {
        self.take(hit);
        self.wound_passengers(hit);
        self.behave(physics, 0.0);
    }

    /// Without a hull, its first zone takes the hit.
    pub(crate) fn hit_hull(&mut self, physics: &mut PhysicsWorld, hit: &Hit) {
        let blueprint = self.state.blueprint.clone();
        let damage = &blueprint.vehicle().damage;
        let zones = blueprint.zones.iter().map(|plan| &damage.zones[plan.zone]).enumerate();
        if let Some((index, zone)) = zones.min_by_key(|(_, zone)| (zone.health <= 0.0, !zone.hull)) {
            self.hurt(index, &hit.kind, hit.damage * damage.multiplier(zone, &hit.kind, false));
            self.behave(physics, 0.0);
        }
    }

    /// Makes it whole again, and clears its debris away.
    pub fn repair(&mut self, physics: &mut PhysicsWorld) {
        let fresh = Condition {
            zones: vec![ZoneState::default(); self.state.blueprint.zones.len()],
            spared: self.state.condition.spared,
            ..Condition::default()
        };
        let old = std::mem::replace(&mut self.state.condition, fresh);
        old.debris.iter().for_each(|piece| _ = physics.remove_body(piece.body));
        self.state.wheels.iter_mut().for_each(|wheel| (wheel.lost, wheel.flat) = (false, false));
        self.state.crew.heal();
        if !old.lost_parts.is_empty() {
            self.rebuild_colliders(physics);
            self.weigh(physics);
        }
        if old.zones.iter().any(|zone| zone.damage > 0.0) {
            self.tell(Event::Repaired);
        }
    }

    pub(crate) fn spare(&mut self, spared: bool) {
        self.state.condition.spared = spared;
    }

    pub(super) fn is_invulnerable(&self) -> bool {
        self.state.condition.spared || self.state.blueprint.vehicle().damage.invulnerable
    }

    pub(super) fn take(&mut self, hit: &Hit) {
        let blueprint = self.state.blueprint.clone();
        let point = self.state.chassis.rotation.inverse() * (hit.position - self.state.chassis.origin);
        let damage = &blueprint.vehicle().damage;
        let zones = || {
            blueprint
                .zones
                .iter()
                .enumerate()
                .map(|(index, plan)| (index, plan, &damage.zones[plan.zone]))
                .filter(|item| item.2.health > 0.0)
        };
        let struck = || zones().filter(|(_, plan, zone)| !zone.hull && plan.gap(point) <= SLACK);
        let hull_share = struck()
            .map(|item| item.2.hull_share)
            .reduce(|a, b| a + b)
            .map_or(1.0, |sum| sum / struck().count() as f32);
        for (index, plan, zone) in zones().filter(|(_, plan, _)| plan.gap(point) <= hit.radius.max(SLACK)) {
            let splash = plan.gap(point) > SLACK;
            let share = match splash {
                true => hit.falloff(point.distance(plan.centre)),
                false if zone.hull => hull_share,
                false => 1.0,
            };
            self.hurt(index, &hit.kind, hit.damage * share * damage.multiplier(zone, &hit.kind, splash));
        }
    }

    /// Takes health from one zone, or for a repair gives it back.
    pub(super) fn hurt(&mut self, index: usize, kind: &str, amount: f32) {
        let blueprint = self.state.blueprint.clone();
        let mends = kind.eq_ignore_ascii_case(types::REPAIR);
        let zone = &blueprint.vehicle().damage.zones[blueprint.zones[index].zone];
        let before = self.state.condition.zones[index].damage.min(zone.health);
        let after = (before + if mends { -amount } else { amount }).clamp(0.0, zone.health);
        if amount.is_nan()
            || amount <= 0.0
            || after == before
            || if mends { self.state.condition.destroyed } else { self.is_invulnerable() }
        {
            return;
        }
        self.state.condition.zones[index].damage = after;
        let name = blueprint.zones[index].name.clone();
        self.tell(Event::Damaged {
            zone: name,
            kind: kind.to_owned(),
            damage: after - before,
            health: zone.health - after,
        });

        let ratio = if zone.in_quarters { (4.0 * after / zone.health).floor() / 4.0 } else { after / zone.health };
        for (number, trigger) in zone.triggers.iter().enumerate() {
            let due = ratio >= trigger.from && after > 0.0 && (trigger.until == 0.0 || ratio < trigger.until);
            let fired = &mut self.state.condition.zones[index].fired;
            let origin = Origin { zone: index, trigger: Some(number) };
            if due && !mends && !fired.contains(&number) {
                fired.push(number);
                self.begin(origin, &trigger.behaviour, 0.0);
            } else if !due && fired.contains(&number) {
                fired.retain(|other| *other != number);
                self.state.condition.lasting.retain(|begun| begun.origin != origin);
            }
        }
        if !mends {
            self.run_script(index, kind, zone.health - before, zone.health - after);
        }
    }

    /// What time, crashes and water do in one step.
    pub(super) fn suffer(&mut self, physics: &mut PhysicsWorld, dt: f32) {
        if self.state.blueprint.zones.is_empty() && self.state.condition.debris.is_empty() {
            return;
        }
        self.crash(physics, dt);
        let damage = self.state.blueprint.vehicle().damage.water_damage;
        let under = self.state.situation.water_level.is_some_and(|level| self.state.chassis.centre().y < level);
        self.state.condition.soaked = if under && damage > 0.0 { self.state.condition.soaked + dt } else { 0.0 };
        if self.state.condition.soaked >= SOAKING {
            let soaked = std::mem::take(&mut self.state.condition.soaked);
            self.hurt_whole(types::WATER, damage * soaked);
        }
        self.behave(physics, dt);
        self.age_debris(physics, dt);
    }

    /// Damage that has no place: it goes to the hull, or without one to every zone.
    pub(super) fn hurt_whole(&mut self, kind: &str, amount: f32) {
        let blueprint = self.state.blueprint.clone();
        let damage = &blueprint.vehicle().damage;
        let has_hull = damage.zones.iter().any(|zone| zone.hull);
        for (index, zone) in blueprint.zones.iter().map(|plan| &damage.zones[plan.zone]).enumerate() {
            if zone.hull || !has_hull {
                self.hurt(index, kind, amount * damage.multiplier(zone, kind, false));
            }
        }
    }

    fn crash(&mut self, physics: &PhysicsWorld, dt: f32) {
        let change =
            self.state.condition.released.map_or(Vec3::ZERO, |released| self.state.chassis.velocity - released);
        if self.state.condition.crash.is_none() && change.length() > 0.3 {
            let (sum, count) = self.scrapes(physics).fold((Vec3::ZERO, 0.0), |(sum, count), point| {
                (sum + (point - self.state.chassis.origin), count + 1.0)
            });
            let at = self.state.chassis.rotation.inverse() * (sum / count);
            self.state.condition.crash = (count > 0.0).then_some(Crash { change: Vec3::ZERO, at, time: 0.0 });
        }
        let Some(crash) = &mut self.state.condition.crash else { return };
        crash.change += change;
        crash.time += dt;
        let Some(Crash { change, at, .. }) = self.state.condition.crash.take_if(|crash| crash.time >= CRASH_TIME)
        else {
            return;
        };
        let damage = &self.state.blueprint.vehicle().damage;
        let (low, high) = self.state.blueprint.bounds();
        let span = (damage.collision_max_speed - damage.collision_min_speed).max(1e-3);
        let share = ((change.length() - damage.collision_min_speed) / span).clamp(0.0, 1.0);
        self.take(&Hit::new(
            types::COLLISION,
            share * damage.collision_damage,
            self.state.chassis.point(at.clamp(low, high)),
        ));
    }
}
