//! What the driven vehicle tows.

use glam::{Quat, Vec3};

use super::World;
use crate::sim::{
    Controls, RunningVehicle,
    hitch::{self, Coupling},
};

/// A coupler that is within this distance of a hitch is drawn onto it, in m.
const REACH: f32 = 4.0;
/// And it is straightened to within this angle, in radians.
const STRAIGHT: f32 = 0.7;
/// A trailer that is pitched more than this sine may not stand on its wheels alone.
const STEEPEST: f32 = 0.06;

#[derive(Debug, Clone, Default)]
pub(super) struct Train {
    /// How many of the world's other vehicles, from the first, are the driven one's own trailers.
    pub own: usize,
    /// Which of the others are in tow, the nearest first and so in ascending order, and how each is coupled.
    pub towed: Vec<usize>,
    pub couplings: Vec<Coupling>,
    /// Which of the driven vehicle's hitches is in use.
    hitch: usize,
}

impl World {
    /// The trailers of the vehicle's definition, whether they are coupled or not.
    pub fn trailers(&self) -> &[RunningVehicle] {
        &self.others[..self.train.own]
    }

    /// Couples the nearest vehicle whose coupler is within 4 m of a hitch. If there is none, fetches the vehicle's own
    /// trailers. Gives whether it now tows anything.
    pub fn couple(&mut self) -> bool {
        if self.is_towing() {
            return true;
        }
        let nearest = self.nearest_coupler();
        self.train.hitch = nearest.map_or(0, |(_, hitch)| hitch);
        let towed = match nearest {
            Some((other, _)) if other >= self.train.own => vec![other],
            _ => (0..self.train.own).collect(),
        };
        let Some(&first) = towed.first() else { return false };
        let fold = nearest.map_or(0.0, |_| hitch::fold(self.vehicle.chassis(), self.others[first].chassis()));
        self.form_train(towed);
        self.line_up(fold.clamp(-STRAIGHT, STRAIGHT));
        true
    }

    /// Lets go of all that it tows, which then brakes.
    pub fn uncouple(&mut self) {
        self.form_train(Vec::new());
    }

    pub(crate) fn is_towing(&self) -> bool {
        !self.train.towed.is_empty()
    }

    /// Which of the others it is, and which hitch it is near.
    fn nearest_coupler(&self) -> Option<(usize, usize)> {
        let tower = &self.vehicle;
        let mut gaps = Vec::new();
        for (number, hitch) in tower.blueprint().towing_hitches().iter().enumerate() {
            for (index, other) in self.others.iter().enumerate() {
                let coupling = Coupling::new(hitch, tower.blueprint(), other.blueprint());
                gaps.push((
                    coupling.gap(tower.chassis(), other.chassis(), other.chassis().rotation).length(),
                    index,
                    number,
                ));
            }
        }
        gaps.into_iter().filter(|gap| gap.0 <= REACH).min_by(|a, b| a.0.total_cmp(&b.0)).map(|gap| (gap.1, gap.2))
    }

    fn form_train(&mut self, towed: Vec<usize>) {
        let before = std::mem::replace(&mut self.train.towed, towed);
        for &index in before.iter().chain(&self.train.towed) {
            self.others[index].set_in_train(&mut self.physics, self.train.towed.contains(&index));
        }
        if !before.is_empty() || self.is_towing() {
            self.vehicle.set_in_train(&mut self.physics, !self.train.towed.is_empty());
        }
        let mut tower = self.vehicle.blueprint();
        let old = std::mem::take(&mut self.train.couplings);
        for (place, &index) in self.train.towed.iter().enumerate() {
            let hitches = tower.towing_hitches();
            let hitch = hitches.get(self.train.hitch).filter(|_| place == 0).unwrap_or(&hitches[0]);
            let trailer = self.others[index].blueprint();
            let impulses = old.get(place).map_or([0.0; 6], |old| old.impulses);
            let coupling = self.train.couplings.push_mut(Coupling::new(hitch, tower, trailer));
            coupling.impulses = impulses;
            tower = trailer;
        }
        self.vehicle.state.tow = self.is_towing().then(|| self.vehicle.state.tow.unwrap_or_default());
        self.disturbed = true;
    }

    /// Stands what it tows behind it, moving as it does. The first is folded by this angle.
    pub(super) fn line_up(&mut self, mut fold: f32) {
        let mut tower = *self.vehicle.chassis();
        let mut height = self.vehicle.blueprint().resting_height();
        let level = tower.rotation;
        let mut heading = Quat::IDENTITY;
        let ground = tower.origin - tower.up() * height;
        let mut sunk = 0.0f32;
        for (&index, coupling) in self.train.towed.iter().zip(&mut self.train.couplings) {
            let trailer = &mut self.others[index];
            let [hitch, coupler] = coupling.points;
            let own_height = trailer.blueprint().resting_height();
            // It is pitched so that its wheels stay on the ground.
            let length = (coupler.z - trailer.blueprint().axle_span().0).max(0.1);
            let slope = (hitch.y + height - coupler.y - own_height) / length;
            let pitch = slope.clamp(-0.5, 0.5).asin();
            heading *= Quat::from_rotation_y(std::mem::take(&mut fold));
            let rotation = level * heading * Quat::from_rotation_x(-pitch);
            trailer.place(&mut self.physics, tower.point(hitch) - rotation * coupler, rotation, tower.velocity);
            coupling.impulses = [0.0; 6];
            tower = *trailer.chassis();
            height = own_height;
            if slope.abs() > STEEPEST {
                let (low, high) = trailer.blueprint().bounds();
                let ends = [low.z, high.z].map(|z| tower.point(Vec3::new(0.0, -own_height, z)));
                sunk = ends.map(|end| (ground - end).dot(level * Vec3::Y)).into_iter().fold(sunk, f32::max);
            }
        }
        // A coupler that is far from the hitch's height would have the trailer start in the ground. So all start above it.
        if sunk > 0.0 {
            self.place(self.origin + (level * Vec3::Y * sunk).as_dvec3(), level, self.vehicle.chassis().velocity);
        }
    }

    /// Moves what it tows as the vehicle has just been moved, from where it was `before`.
    pub(super) fn carry_train(&mut self, before: (Vec3, Quat)) {
        let now = *self.vehicle.chassis();
        let turn = now.rotation * before.1.inverse();
        for &index in &self.train.towed {
            let was = *self.others[index].chassis();
            let origin = now.origin + turn * (was.origin - before.0);
            self.others[index].place(&mut self.physics, origin, (turn * was.rotation).normalize(), now.velocity);
        }
    }

    /// Makes its own trailers those of its definition. They keep their motion, unless there are now more or fewer.
    pub(super) fn adopt_trailers(&mut self) {
        let blueprint = self.vehicle.blueprint().clone();
        if blueprint.trailers.len() == self.train.own {
            for (trailer, new) in self.others.iter_mut().zip(&blueprint.trailers) {
                trailer.retune(new.clone(), &mut self.physics);
            }
            return self.form_train(self.train.towed.clone());
        }
        self.uncouple();
        self.others.drain(..self.train.own).for_each(|old| old.remove(&mut self.physics));
        self.drivers.drain(..self.train.own);
        for (index, new) in blueprint.trailers.iter().enumerate() {
            let mut trailer = RunningVehicle::spawn(new.clone(), &mut self.physics, Vec3::ZERO, Quat::IDENTITY);
            trailer.abandon();
            self.others.insert(index, trailer);
            self.drivers.insert(index, None);
        }
        self.train.own = blueprint.trailers.len();
        self.fetch_trailers();
    }

    /// Couples its own trailers straight behind it, wherever they were.
    pub(super) fn fetch_trailers(&mut self) {
        self.train.hitch = 0;
        self.form_train((0..self.train.own).collect());
        self.line_up(0.0);
    }

    /// Gives the vehicle and all that it tows their impulses.
    pub(super) fn work_train(&mut self, controls: Controls) {
        let surface_at = |collider: &_, point| self.ground.surface_at(collider, point);
        let towed = self.others.iter_mut().enumerate().filter(|(index, _)| self.train.towed.contains(index));
        let mut train: Vec<_> = [&mut self.vehicle].into_iter().chain(towed.map(|(_, other)| other)).collect();
        RunningVehicle::advance_train(&mut train, &mut self.train.couplings, &mut self.physics, controls, &surface_at);
    }

    /// Puts each coupler back on its hitch, after a step.
    pub(super) fn close_couplings(&mut self) {
        for (place, (&index, coupling)) in self.train.towed.iter().zip(&self.train.couplings).enumerate() {
            let tower = place.checked_sub(1).map_or(&self.vehicle, |ahead| &self.others[self.train.towed[ahead]]);
            let trailer = *self.others[index].chassis();
            let rotation = coupling.seated(tower.chassis(), &trailer);
            let gap = coupling.gap(tower.chassis(), &trailer, rotation);
            // A trailer that is caught on something holds the vehicle back, and is not dragged through it.
            if place == 0 && self.others[index].is_scraping(&self.physics) && !tower.is_scraping(&self.physics) {
                let own_rotation = tower.chassis().rotation;
                self.origin -= gap.as_dvec3();
                self.vehicle.glide_to(&mut self.physics, self.origin.as_vec3(), own_rotation);
                self.others[index].glide_to(&mut self.physics, trailer.origin, rotation);
            } else {
                self.others[index].glide_to(&mut self.physics, trailer.origin + gap, rotation);
            }
        }
    }
}
