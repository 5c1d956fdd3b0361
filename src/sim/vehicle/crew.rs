//! The people in a vehicle, and what the one that you are works from a seat.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Quat, Vec2, Vec3, vec2};

use super::RunningVehicle;
use crate::{
    model::{
        Blueprint,
        damage::types,
        schema::Family,
        seat::{Seat, SeatAction, Turret},
    },
    sim::{Controls, Event, Hit, extension::Hook},
};

/// What a person can take.
pub(crate) const HEALTH: f32 = 100.0;
/// A direct hit this near the chest strikes the person, in m.
const GIRTH: f32 = 0.45;
/// Leaning further than this cosine, a vehicle can be flipped.
const OVERTURNED: f32 = 0.5;
/// Flipping turns it no faster than this, in rad/s.
const FLIP_RATE: f32 = 2.5;

#[derive(Debug, Clone, Default)]
pub(crate) struct Crew {
    /// Where you sit. `None` while you are not aboard.
    pub seat: Option<usize>,
    /// One for each seat.
    pub stations: Vec<Station>,
    /// How long the present flip has left, in s, and which way round the forward axis it goes. 0 once it has righted.
    flip: (f32, f32),
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Station {
    /// What its occupant has lost of their health.
    pub wounds: f32,
    pub lights: bool,
    pub horn: bool,
    /// For each action. A turret keeps its yaw to the right and its pitch up, then their rates. A weapon keeps its wait.
    memories: Vec<[f32; 4]>,
}

impl Crew {
    pub(super) fn retune(&mut self, blueprint: &Blueprint) {
        let seats = &blueprint.vehicle().seats;
        self.stations.resize_with(seats.len(), Station::default);
        self.stations
            .iter_mut()
            .zip(seats)
            .for_each(|(station, seat)| station.memories.resize(seat.actions.len(), [0.0; 4]));
        self.seat = self.seat.map(|seat| if seat < seats.len() { seat } else { blueprint.driver_seat() });
    }

    pub(super) fn heal(&mut self) {
        self.stations.iter_mut().for_each(|station| station.wounds = 0.0);
    }

    /// Whether anyone is in this seat.
    pub fn occupies(&self, index: usize, seat: &Seat) -> bool {
        seat.occupied || self.seat == Some(index)
    }

    /// Each turret of a seat, with its yaw to the right and its pitch up.
    pub fn turrets<'a>(&'a self, index: usize, seat: &'a Seat) -> impl Iterator<Item = (&'a Turret, Vec2)> {
        seat.actions.iter().zip(&self.stations[index].memories).filter_map(|(action, memory)| match action {
            SeatAction::Turret(turret) => Some((turret, vec2(memory[0], memory[1]))),
            _ => None,
        })
    }

    /// How the turrets have moved the part of this name, in the body's axes.
    pub fn mount(&self, blueprint: &Blueprint, part: &String) -> Affine3A {
        let turrets = blueprint.vehicle().seats.iter().enumerate().flat_map(|(index, seat)| self.turrets(index, seat));
        let moved = turrets.filter_map(|(turret, aim)| match turret.gun_parts.contains(part) {
            true => Some(turret.moved(aim)),
            false => turret.parts.contains(part).then(|| turret.moved(aim.with_y(0.0))),
        });
        moved.fold(Affine3A::IDENTITY, |outer, inner| outer * inner)
    }

    /// Where a seat's gun points from and which way, given where its muzzle is at rest. In the body's axes.
    pub fn muzzle(&self, index: usize, seat: &Seat, at_rest: Vec3) -> (Vec3, Vec3) {
        match self.turrets(index, seat).next().map(|(turret, aim)| turret.moved(aim)) {
            Some(moved) => (moved.transform_point3(at_rest), moved.transform_vector3(Vec3::Z)),
            None => (at_rest, Quat::from_rotation_y(seat.heading_deg.to_radians()) * Vec3::Z),
        }
    }
}

impl Turret {
    pub(crate) fn moved(&self, aim: Vec2) -> Affine3A {
        let about = |pivot: Vec3, turn: Quat| Affine3A::from_rotation_translation(turn, pivot - turn * pivot);
        about(self.position, Quat::from_rotation_y(-aim.x))
            * about(self.position + self.gun_pivot, Quat::from_rotation_x(-aim.y))
    }

    fn traverse(&self, memory: &mut [f32; 4], input: Vec2, dt: f32) {
        let axes = [
            (self.yaw_rate_deg_s, self.min_yaw_deg, self.max_yaw_deg),
            (self.pitch_rate_deg_s, self.min_pitch_deg, self.max_pitch_deg),
        ];
        for (axis, (rate, least, most)) in axes.into_iter().enumerate() {
            memory[axis + 2] = crate::sim::toward(memory[axis + 2], input[axis], self.ramp_time, dt);
            let angle = memory[axis] + memory[axis + 2] * rate.to_radians() * dt;
            let endless = axis == 0 && (least == most && most == 0.0 || most - least >= 360.0);
            memory[axis] = if endless {
                (angle + PI).rem_euclid(TAU) - PI
            } else {
                angle.max(least.to_radians()).min(most.to_radians())
            };
        }
    }
}

impl RunningVehicle {
    /// Which seat the controls come from, if any. It starts as the driver's, and only from there is the vehicle driven.
    pub fn seat(&self) -> Option<usize> {
        self.state.crew.seat
    }

    /// Moves to another seat, or with `None` out of the vehicle. A seat that does not exist is ignored.
    pub fn sit(&mut self, seat: Option<usize>) {
        let seats = &self.state.blueprint.vehicle().seats;
        if seat != self.state.crew.seat && seat.is_none_or(|seat| seat < seats.len().max(1)) {
            self.state.crew.seat = seat;
            self.tell(Event::Seated {
                seat: seat.map(|seat| seats.get(seat).map_or("the wheel".to_owned(), |seat| seat.name.clone())),
            });
        }
    }

    pub(crate) fn take_the_wheel(&mut self) {
        self.state.crew.seat = Some(self.state.blueprint.driver_seat());
    }

    pub(crate) fn abandon(&mut self) {
        self.state.crew.seat = None;
    }

    /// Works the seat's actions, and gives the controls that reach the vehicle itself.
    pub(super) fn attend(&mut self, controls: Controls, dt: f32) -> Controls {
        self.state.crew.stations.iter_mut().for_each(|station| station.horn = false);
        let seat = self.state.crew.seat.filter(|_| !self.state.condition.destroyed);
        seat.into_iter().for_each(|seat| self.work_seat(seat, controls, dt));
        self.flip(controls.flip && !self.state.condition.destroyed, dt);
        let driven = seat == Some(self.state.blueprint.driver_seat());
        let (power, steering) = self.fitness();
        self.state.situation.power = if driven { power } else { 0.0 };
        match driven {
            true => Controls { steer: controls.steer * steering, ..controls },
            false => Controls { park: !self.state.condition.destroyed, ..Controls::PARKED },
        }
    }

    fn work_seat(&mut self, index: usize, controls: Controls, dt: f32) {
        let Some(seat) = self.state.blueprint.vehicle().seats.get(index) else { return };
        let mut events = Vec::new();
        for (number, action) in seat.actions.iter().enumerate() {
            let station = &mut self.state.crew.stations[index];
            let memory = &mut station.memories[number];
            match action {
                SeatAction::Lights(_) => station.lights = controls.lights,
                SeatAction::Sound(_) => station.horn = controls.horn,
                SeatAction::Turret(turret) => turret.traverse(memory, controls.aim, dt),
                SeatAction::Weapon(weapon) if controls.fire && memory[0] <= 0.0 => {
                    memory[0] = weapon.interval - dt;
                    let (muzzle, along) = self.state.crew.muzzle(index, seat, weapon.position);
                    let direction = self.state.chassis.rotation * along;
                    self.state.chassis.push(direction * -weapon.recoil, self.state.chassis.arm(muzzle));
                    let hit = Hit::new(&weapon.damage_type, weapon.damage, self.state.chassis.point(muzzle));
                    let hit = Hit { radius: weapon.radius, impulse: weapon.impulse, direction, ..hit };
                    events.push(Event::Fired { weapon: weapon.name.clone(), hit, range: weapon.range });
                }
                SeatAction::Weapon(_) => memory[0] = (memory[0] - dt).max(0.0),
                SeatAction::Custom(custom) => {
                    _ = Hook::new(custom, &mut self.state.chassis, controls, memory, &mut events, dt)
                        .run(Family::SeatAction)
                }
                SeatAction::SteeringWheel(_) | SeatAction::PassengerIK(_) => {}
            }
        }
        events.into_iter().for_each(|event| self.tell(event));
    }

    pub(crate) fn can_flip(&self) -> bool {
        self.state.blueprint.vehicle().flipping.torque > 0.0
            && self.state.chassis.up().y < OVERTURNED
            && self.state.crew.flip.0 <= 0.0
    }

    fn flip(&mut self, asked: bool, dt: f32) {
        let flipping = &self.state.blueprint.vehicle().flipping;
        if asked && self.can_flip() {
            self.state.crew.flip = (flipping.time, -self.state.chassis.left().y.signum());
        }
        let (left, way) = &mut self.state.crew.flip;
        *left = (*left - dt).max(0.0);
        if *left == 0.0 || self.state.chassis.up().y > 0.8 {
            *way = 0.0;
            return;
        }
        let axis = self.state.chassis.forward() * *way;
        let short = (FLIP_RATE * way.abs() - self.state.chassis.angular_velocity.dot(axis))
            / axis.dot(self.state.chassis.inverse_inertia * axis).max(1e-12);
        self.state.chassis.twist(axis * short.clamp(0.0, flipping.torque * dt));
    }

    pub(super) fn wound_passengers(&mut self, hit: &Hit) {
        let blueprint = self.state.blueprint.clone();
        let spreads = hit.radius > 0.0 || hit.kind.eq_ignore_ascii_case(types::FIRE);
        for (index, seat) in blueprint.vehicle().seats.iter().enumerate() {
            let distance = self.state.chassis.point(seat.position + Vec3::Y * 0.35).distance(hit.position);
            let damage = hit.damage * if distance < GIRTH { 1.0 } else { hit.falloff(distance) };
            let damage = damage.min(HEALTH - self.state.crew.stations[index].wounds);
            if damage <= 0.0
                || !self.state.crew.occupies(index, seat)
                || self.is_invulnerable()
                || hit.kind == types::REPAIR
            {
                continue;
            } else if seat.shielded && spreads && !self.state.condition.destroyed {
                self.tell(Event::Shielded { seat: seat.name.clone() });
                continue;
            }
            self.state.crew.stations[index].wounds += damage;
            self.tell(Event::Wounded {
                seat: Some(seat.name.clone()),
                damage,
                health: HEALTH - self.state.crew.stations[index].wounds,
            });
        }
    }
}
