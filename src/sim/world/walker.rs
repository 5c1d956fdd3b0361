//! You on foot: getting out, walking about, and getting in again.

use glam::{Quat, Vec3};
use rapier3d::{
    parry::shape::Capsule,
    prelude::{Collider, Pose, QueryFilter},
};

use super::{Scenery, World, state::Walker};
use crate::{
    model::damage::types,
    sim::{Controls, Event, Hit, vehicle::HEALTH},
};

/// In m/s and rad/s.
const PACE: f32 = 2.6;
const TURNING: f32 = 2.6;
/// What a person steps over, how tall they are, and half how wide, in m.
const STEP: f32 = 0.35;
const HEIGHT: f32 = 1.8;
const GIRTH: f32 = 0.25;

impl World {
    /// Where your feet are, while you are on foot.
    pub fn on_foot(&self) -> Option<Vec3> {
        self.walker.map(|walker| walker.position)
    }

    pub(crate) fn walker(&self) -> Option<&Walker> {
        self.walker.as_ref()
    }

    /// Gets out at the first of the seat's exits that is clear, or on foot, gets into the nearest seat whose entry is
    /// within reach. Gives whether it could. On foot, the pedals and the steering walk.
    pub fn get_in_or_out(&mut self) -> bool {
        let refusal = match (self.walker, self.vehicle.seat()) {
            (Some(_), _) => match self.seat_within_reach() {
                Some(seat) => {
                    self.walker = None;
                    self.vehicle.sit(Some(seat));
                    return true;
                }
                None => "No seat's entry is within reach",
            },
            (None, seat) => match self.exits(seat.unwrap_or(0)).into_iter().find(|exit| exit.1) {
                Some((position, _)) => {
                    self.walker =
                        Some(Walker { position, heading: self.vehicle.chassis().heading(), walked: 0.0, wounds: 0.0 });
                    self.vehicle.sit(None);
                    return true;
                }
                None => "This seat has no exit that is clear",
            },
        };
        self.vehicle.tell(Event::Note(refusal.to_owned()));
        false
    }

    pub(super) fn take_the_wheel(&mut self) {
        self.walker = None;
        self.vehicle.take_the_wheel();
    }

    pub(crate) fn seat_within_reach(&self) -> Option<usize> {
        let waist = self.walker?.position + Vec3::Y * HEIGHT / 2.0;
        let seats = self.vehicle.blueprint().vehicle().seats.iter().enumerate();
        let gaps = seats
            .map(|(index, seat)| (index, self.vehicle.chassis().point(seat.entry).distance(waist), seat.entry_radius));
        gaps.filter(|(_, gap, radius)| gap <= radius).min_by(|a, b| a.1.total_cmp(&b.1)).map(|nearest| nearest.0)
    }

    /// Where each of a seat's exits would stand its occupant, and whether it is clear.
    pub(crate) fn exits(&self, seat: usize) -> Vec<(Vec3, bool)> {
        let (chassis, Some(seat)) = (self.vehicle.chassis(), self.vehicle.blueprint().vehicle().seats.get(seat)) else {
            return Vec::new();
        };
        let exit = |exit: &Vec3| {
            let inside = chassis.point(seat.position + Vec3::Y * STEP);
            let outside = chassis.point(*exit);
            let (toward, distance) = (outside - inside).normalize_and_length();
            let feet = self.footing(outside + Vec3::Y * STEP, 2.0 * HEIGHT).unwrap_or(outside);
            (feet, !self.is_blocked(feet) && (distance < 0.01 || self.cast(inside, toward, distance).is_none()))
        };
        seat.exits.iter().map(exit).collect()
    }

    /// The ground under a point. In water a person floats with their shoulders out.
    fn footing(&self, from: Vec3, reach: f32) -> Option<Vec3> {
        let ground = self.cast(from, Vec3::NEG_Y, reach).map(|(distance, _)| from.y - distance);
        let swimming = self.water_at(from).map(|level| level - 0.75 * HEIGHT).filter(|&height| from.y - height < reach);
        Some(from.with_y(ground.into_iter().chain(swimming).reduce(f32::max)?))
    }

    fn is_blocked(&self, feet: Vec3) -> bool {
        let figure = Capsule::new_y((HEIGHT - STEP) / 2.0 - GIRTH, GIRTH);
        let pose = Pose::from_translation(feet + Vec3::Y * (HEIGHT + STEP) / 2.0);
        let is_scenery =
            |_, collider: &Collider| self.vehicles().all(|vehicle| collider.parent() != Some(vehicle.body()));
        let filter = QueryFilter::new().exclude_sensors().predicate(&is_scenery);
        self.physics.intersect_shape(pose, &figure, filter).next().is_some()
            || self.vehicles().any(|vehicle| vehicle.blocks(&self.physics, &pose, &figure))
    }

    pub(super) fn walk(&mut self, controls: Controls) {
        let (dt, Some(mut walker)) = (self.dt(), self.walker) else { return };
        walker.heading -= controls.steer * TURNING * dt;
        let stride = Quat::from_rotation_y(walker.heading)
            * Vec3::Z
            * (controls.push() * PACE * dt * if controls.boost { 2.0 } else { 1.0 });
        // Someone that a vehicle has rolled onto must be able to walk out. Against a wall they slide along it.
        let free = |step: &Vec3| !self.is_blocked(walker.position + *step) || self.is_blocked(walker.position);
        let step = [stride, stride.with_x(0.0), stride.with_z(0.0)]
            .into_iter()
            .filter(|step| *step != Vec3::ZERO)
            .find(free)
            .unwrap_or_default();
        let moved = walker.position + step;
        let fall = 8.0 * dt;
        walker.position = self.footing(moved + Vec3::Y * STEP, STEP + fall).unwrap_or(moved - Vec3::Y * fall);
        walker.walked += step.length();
        self.walker = Some(walker);
    }

    pub(super) fn wound_walker(&mut self, hit: &Hit) {
        let Some(walker) =
            self.walker.as_mut().filter(|_| hit.kind != types::REPAIR && !self.vehicle.state.condition.spared)
        else {
            return;
        };
        let damage =
            (hit.damage * hit.falloff(hit.position.distance(walker.position + Vec3::Y))).min(HEALTH - walker.wounds);
        if damage > 0.0 {
            walker.wounds += damage;
            self.vehicle.tell(Event::Wounded { seat: None, damage, health: HEALTH - walker.wounds });
        }
    }
}
