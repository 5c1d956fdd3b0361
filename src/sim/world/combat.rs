//! Carries shots and blasts to whatever they reach.

use glam::Vec3;
use rapier3d::prelude::{QueryFilter, Ray, RigidBodyHandle};

use super::{World, state::Flash};
use crate::sim::{Event, Hit};

/// No blast changes a body's speed by more than this, in m/s, or a cone would leave like a bullet.
const HARDEST_THROW: f32 = 25.0;

impl World {
    /// Deals a hit to every vehicle and person that it reaches. A blast also throws whatever is loose.
    pub fn hit(&mut self, hit: &Hit) {
        self.land(hit, None, None, None);
        self.pass_on_hits();
    }

    /// Deals a hit to the driven vehicle's hull alone.
    pub(crate) fn hit_hull(&mut self, hit: &Hit) {
        self.flashes.add(Flash { from: None, hit: hit.clone(), landed: true });
        self.vehicle.hit_hull(&mut self.physics, hit);
        self.disturbed = true;
        self.pass_on_hits();
    }

    /// Follows a shot from `hit.position` along `hit.direction`, and deals it where it first meets something.
    pub fn shoot(&mut self, hit: &Hit, range: f32) {
        self.follow(hit, range, None, false);
        self.pass_on_hits();
    }

    /// Makes every vehicle whole again.
    pub fn repair(&mut self) {
        [&mut self.vehicle].into_iter().chain(&mut self.others).for_each(|vehicle| vehicle.repair(&mut self.physics));
        self.walker.iter_mut().for_each(|walker| walker.wounds = 0.0);
        self.disturbed = true;
    }

    /// Makes every vehicle invulnerable, or no longer.
    pub(crate) fn spare(&mut self, spared: bool) {
        [&mut self.vehicle].into_iter().chain(&mut self.others).for_each(|vehicle| vehicle.spare(spared));
    }

    pub(super) fn pass_on_hits(&mut self) {
        for index in 0..=self.others.len() {
            let vehicle = if index == 0 { &mut self.vehicle } else { &mut self.others[index - 1] };
            let body = vehicle.body();
            for event in vehicle.take_outgoing() {
                match event {
                    Event::Fired { hit, range, .. } => self.follow(&hit, range, Some(body), true),
                    Event::Blast(hit) => self.land(&hit, None, None, Some(body)),
                    _ => {}
                }
            }
        }
    }

    /// How far along a ray the first thing is, other than the body `past`, and its body if it has one.
    pub(crate) fn trace(
        &self,
        ray: &Ray,
        range: f32,
        past: Option<RigidBodyHandle>,
    ) -> Option<(f32, Option<RigidBodyHandle>)> {
        let is_scenery = |_, collider: &rapier3d::prelude::Collider| {
            self.vehicles().all(|vehicle| collider.parent() != Some(vehicle.body()))
        };
        let scenery =
            self.physics.cast_ray(ray, range, true, QueryFilter::new().exclude_sensors().predicate(&is_scenery));
        let vehicles = self.vehicles().filter(|vehicle| Some(vehicle.body()) != past);
        let vehicles =
            vehicles.filter_map(|vehicle| Some((vehicle.trace(&self.physics, ray, range)?, Some(vehicle.body()))));
        let scenery = scenery.map(|(collider, distance)| (distance, self.physics.colliders[collider].parent()));
        vehicles.chain(scenery).min_by(|a, b| a.0.total_cmp(&b.0))
    }

    fn follow(&mut self, shot: &Hit, range: f32, shooter: Option<RigidBodyHandle>, seen_leaving: bool) {
        let ray = Ray::new(shot.position, shot.direction.normalize_or(Vec3::Z));
        let from = seen_leaving.then_some(shot.position);
        match self.trace(&ray, range, shooter) {
            Some((distance, body)) => self.land(
                &Hit { position: ray.point_at(distance), direction: ray.dir, ..shot.clone() },
                from,
                body,
                None,
            ),
            None => self.flashes.add(Flash {
                from,
                hit: Hit { position: ray.point_at(range), ..shot.clone() },
                landed: false,
            }),
        }
    }

    /// `struck` is the body that it landed on, and `source` the vehicle whose own blast it is.
    fn land(
        &mut self,
        hit: &Hit,
        from: Option<Vec3>,
        struck: Option<RigidBodyHandle>,
        source: Option<RigidBodyHandle>,
    ) {
        self.flashes.add(Flash { from, hit: hit.clone(), landed: true });
        for (handle, body) in
            self.physics.bodies.iter_mut().filter(|(handle, body)| body.is_dynamic() && Some(*handle) != source)
        {
            let (away, distance) = (body.center_of_mass() - hit.position).normalize_and_length();
            let (impulse, at) = match struck == Some(handle) {
                true => (hit.direction * hit.impulse, hit.position),
                false => (away * hit.impulse * hit.falloff(distance), body.center_of_mass()),
            };
            if impulse.length() > 0.0 {
                body.apply_impulse_at_point(impulse.clamp_length_max(HARDEST_THROW * body.mass()), at, true);
            }
        }
        for vehicle in
            [&mut self.vehicle].into_iter().chain(&mut self.others).filter(|vehicle| Some(vehicle.body()) != source)
        {
            if vehicle.chassis().velocity != self.physics.bodies[vehicle.body()].linvel() {
                vehicle.read(&self.physics);
                vehicle.forget_motion();
            }
            vehicle.hit(&mut self.physics, hit);
        }
        self.wound_walker(hit);
        self.disturbed = true;
    }
}
