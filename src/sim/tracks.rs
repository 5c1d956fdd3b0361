//! Tracks: the wheels of each side are held at one rim speed, and steering holds the two sides apart.

use super::{Controls, shafts::Shafts};
use crate::model::{Blueprint, component::of_kind, units::KMH};

#[derive(Debug, Clone, Default)]
pub(super) struct Belts {
    /// What the belt has given each wheel so far, as an angular impulse.
    pub impulses: Vec<f32>,
    /// What steering has given the left track and taken from the right, and the most that it can.
    steering: f32,
    limit: f32,
    /// How much faster the left track is to run, in m/s.
    difference: f32,
}

impl Belts {
    pub fn retune(&mut self, blueprint: &Blueprint) {
        *self = Self {
            impulses: vec![0.0; if blueprint.can.tracked { blueprint.wheels.len() } else { 0 }],
            ..Self::default()
        };
    }

    /// `power` is the share of its own that the engine has.
    pub fn prepare(&mut self, blueprint: &Blueprint, controls: Controls, speed: f32, power: f32, dt: f32) {
        let Some(tracks) = of_kind!(blueprint.vehicle(), Tracks).next() else { return };
        self.difference = controls.turn(speed) * tracks.speed_difference.at(speed.abs() * KMH);
        self.limit = tracks.steering_force.min(power * blueprint.peak_power / self.difference.abs().max(0.1)) * dt;
    }

    /// Solves every wheel of both tracks at once, as two masses that slide along them.
    pub fn solve(&mut self, shafts: &mut Shafts) {
        let plans = &shafts.blueprint.wheels;
        let members = || plans.iter().enumerate().filter(|(_, plan)| plan.in_track);
        let side = |index: usize| usize::from(plans[index].hub.x < 0.0);
        let rim = |shafts: &Shafts, index: usize| {
            let (spin, response) = shafts.predicted[index];
            let radius = plans[index].radius;
            (spin * radius, 1.0 / (response * radius * radius))
        };
        let mut masses = [0.0; 2];
        let mut speeds = [0.0; 2];
        for (index, _) in members() {
            let (speed, mass) = rim(shafts, index);
            masses[side(index)] += mass;
            speeds[side(index)] += mass * speed;
        }
        let mut speeds = [0, 1].map(|side| speeds[side] / masses[side]);
        if !masses.contains(&0.0) {
            let needed = (self.difference - speeds[0] + speeds[1]) / (1.0 / masses[0] + 1.0 / masses[1]);
            let total = (self.steering + needed).clamp(-self.limit, self.limit);
            let change = total - std::mem::replace(&mut self.steering, total);
            speeds = [speeds[0] + change / masses[0], speeds[1] - change / masses[1]];
        }
        for (index, plan) in members() {
            let (speed, mass) = rim(shafts, index);
            let impulse = (speeds[side(index)] - speed) * mass * plan.radius;
            self.impulses[index] += impulse;
            shafts.twist(index, impulse);
        }
    }
}
