//! Dust, spray, smoke, fire and the trace of shots. They are only seen: the simulation knows nothing of them.

use glam::{Vec2, Vec3, vec3};

use super::{camera::View, looks, people};
use crate::{
    geometry::mesh::{Mesh, Vertex},
    model::{
        Component, Surface,
        component::ThrustControl,
        damage::{self, Behaviour},
    },
    sim::{VehicleState, WorldState, terrain::scatter, world::Flash},
};

const CAPACITY: usize = 900;

/// A kind of particle: its sRGB colour and opacity, life in s, size at birth and at death, and upward acceleration.
#[derive(Clone, Copy)]
struct Style([u8; 4], f32, [f32; 2], f32);

const STEAM: Style = Style([230, 232, 236, 110], 1.2, [0.15, 0.7], 1.5);
const SMOKE: Style = Style([34, 33, 34, 150], 2.2, [0.25, 1.3], 1.2);
const FIRE: Style = Style([255, 150, 40, 230], 0.55, [0.45, 0.15], 5.0);
const SPARK: Style = Style([255, 225, 140, 255], 0.4, [0.07, 0.03], -9.0);
const SPRAY: Style = Style([240, 246, 250, 130], 0.7, [0.15, 0.55], -7.0);
const FOAM: Style = Style([236, 244, 248, 85], 2.5, [0.4, 1.3], 0.0);

struct Particle {
    style: Style,
    position: Vec3,
    velocity: Vec3,
    age: f32,
    /// Foam lies on the water. The rest face the camera.
    flat: bool,
}

#[derive(Default)]
pub(crate) struct Particles {
    all: Vec<Particle>,
    /// Counts up, to draw different chances from.
    draws: u32,
    /// How many of the world's flashes have been seen.
    flashes: Option<usize>,
    dt: f32,
}

impl Particles {
    pub fn clear(&mut self) {
        *self = Self::default();
    }

    fn chance(&mut self) -> f32 {
        self.draws = self.draws.wrapping_add(1);
        scatter(self.draws, 41)
    }

    /// `spread` is a random speed that each gets besides.
    fn burst(&mut self, count: f32, style: Style, position: Vec3, velocity: Vec3, spread: f32) {
        for _ in 0..(count + self.chance()).min(60.0) as usize {
            let random = vec3(self.chance(), self.chance(), self.chance()) * 2.0 - 1.0;
            let flat = style.3 == 0.0;
            let velocity = velocity + if flat { random.with_y(0.0) } else { random } * spread;
            let age = self.chance() * self.dt;
            self.all.push(Particle { style, position: position + velocity * age, velocity, age, flat });
        }
    }

    /// `rate` is how many in a second.
    fn stream(&mut self, rate: f32, style: Style, position: Vec3, velocity: Vec3, spread: f32) {
        self.burst(rate * self.dt, style, position, velocity, spread);
    }

    pub fn follow(&mut self, world: &WorldState, dt: f32) {
        self.dt = dt;
        self.all.retain_mut(|particle| {
            particle.velocity = particle.velocity / (1.0 + 1.5 * dt) + Vec3::Y * particle.style.3 * dt;
            particle.position += particle.velocity * dt;
            particle.age += dt;
            particle.age < particle.style.1
        });
        for vehicle in world.vehicles() {
            self.dust(vehicle);
            self.wake(vehicle);
            self.damage(vehicle);
        }
        let flashes = world.flashes.since(self.flashes.unwrap_or(usize::MAX / 2));
        flashes.for_each(|flash| self.flash(flash));
        self.flashes = Some(world.flashes.count);
        self.all.drain(..self.all.len().saturating_sub(CAPACITY));
    }

    fn dust(&mut self, vehicle: &VehicleState) {
        let (blueprint, chassis) = (&vehicle.blueprint, vehicle.chassis);
        let share = (4.0 / blueprint.wheels.len() as f32).min(1.0);
        for (wheel, plan) in vehicle.wheels.iter().zip(&blueprint.wheels).filter(|(wheel, _)| wheel.load > 0.0) {
            let Some(contact) = wheel.contact.filter(|_| !vehicle.situation.afloat) else { continue };
            let (tyre, sliding) = (blueprint.tyre(plan), wheel.sliding(plan, &chassis));
            let slipping = sliding.x.abs() > tyre.spin_threshold || sliding.y.abs() > tyre.skid_threshold;
            let loose = matches!(contact.surface, Surface::Gravel | Surface::Sand | Surface::Mud);
            let rate = if slipping { 26.0 } else { f32::from(loose) * (chassis.speed() - 3.0).clamp(0.0, 14.0) };
            let [red, green, blue] = looks::dust(contact.surface);
            let style = Style([red, green, blue, 70], 1.1, [0.5 * plan.radius, 2.6 * plan.radius], 0.5);
            let thrown = 0.4 * chassis.velocity - contact.forward * sliding.x.clamp(-8.0, 8.0) * 0.3 + Vec3::Y * 0.5;
            self.stream(rate * share, style, chassis.centre() + contact.arm + Vec3::Y * 0.3 * plan.radius, thrown, 0.6);
        }
        for (plan, state) in blueprint.component_plans.iter().zip(&vehicle.components) {
            let burns = matches!(blueprint.component(plan), Component::Thruster(jet) if jet.control != ThrustControl::Throttle && state.level > 0.1);
            let exhaust = chassis.velocity - state.force.normalize_or_zero() * 9.0;
            self.stream(
                f32::from(burns) * 70.0,
                Style([255, 170, 70, 200], 0.16, [0.32, 0.1], 0.1),
                chassis.point(plan.position),
                exhaust,
                0.4,
            );
        }
    }

    fn wake(&mut self, vehicle: &VehicleState) {
        let (chassis, situation, (low, high)) = (vehicle.chassis, vehicle.situation, vehicle.blueprint.bounds());
        let skims =
            vehicle.blueprint.can.hovers && situation.water_level.is_some_and(|level| chassis.origin.y < level + 2.0);
        let Some(level) = situation.water_level.filter(|_| situation.afloat || skims) else { return };
        let speed = chassis.velocity.length();
        for side in [-1.0, 1.0] {
            let at = |z: f32, across: f32| chassis.point(vec3(side * high.x * across, 0.0, z)).with_y(level + 0.03);
            let outward = chassis.level_axes().1 * side;
            self.stream(
                (3.0 * (speed - 0.7)).clamp(0.0, 36.0),
                FOAM,
                at(0.9 * low.z, 0.5),
                outward * 0.12 * speed,
                0.5,
            );
            self.stream(
                (5.0 * (speed - 3.0)).clamp(0.0, 50.0),
                SPRAY,
                at(0.2 * low.z, 0.85),
                0.55 * chassis.velocity + (outward * 0.22 + Vec3::Y * 0.13) * speed.min(18.0),
                0.6,
            );
        }
    }

    fn damage(&mut self, vehicle: &VehicleState) {
        let (chassis, blueprint) = (vehicle.chassis, &vehicle.blueprint);
        for begun in vehicle.condition.lasting.iter().take(16) {
            let (look, offset) = match &begun.behaviour {
                Behaviour::Effect(effect) => (effect.look, effect.offset),
                Behaviour::Burn(_) => (damage::Particles::Fire, Vec3::ZERO),
                _ => continue,
            };
            let half = blueprint.zones[begun.origin.zone].half;
            let (at, drift, size) = (
                chassis.point(begun.point(blueprint, offset)),
                0.7 * chassis.velocity + Vec3::Y,
                half.min_element().clamp(0.5, 1.5),
            );
            let sized = |style: Style| Style(style.0, style.1, style.2.map(|own| own * (0.5 + size)), style.3);
            match look {
                damage::Particles::Steam => self.stream(16.0, STEAM, at, drift, 0.4),
                damage::Particles::Smoke => self.stream(16.0, sized(SMOKE), at, drift, 0.5),
                damage::Particles::Sparks => self.stream(50.0, SPARK, at, drift + Vec3::Y * 4.0, 3.0),
                damage::Particles::Fire => {
                    self.stream(40.0, sized(FIRE), at + Vec3::Y * 0.5 * half.y, drift, 1.6 * size);
                    self.stream(10.0, sized(SMOKE), at + Vec3::Y * (half.y + 0.5), drift, 0.6);
                }
            }
        }
    }

    fn flash(&mut self, Flash { from, hit, landed }: &Flash) {
        if let Some(from) = *from {
            let (way, length) = (hit.position - from).normalize_and_length();
            self.burst(
                2.0 + hit.radius,
                Style([255, 210, 120, 240], 0.12, [0.2 + 0.15 * hit.radius; 2], 0.1),
                from,
                way * 6.0,
                1.0,
            );
            for step in 0..(length.min(60.0) / 1.2) as u32 {
                self.burst(
                    1.0,
                    Style([255, 235, 170, 200], 0.14, [0.09, 0.05], 0.1),
                    from + way * 1.2 * step as f32,
                    way * 8.0,
                    0.0,
                );
            }
        }
        if *landed && hit.kind != damage::types::FIRE {
            let (size, back) = (hit.radius.min(12.0), -hit.direction * 3.0);
            self.burst(10.0 + 3.0 * size, SPARK, hit.position, back + Vec3::Y * size, 3.0 + 2.0 * size);
            self.burst(
                3.0 * size,
                Style(SMOKE.0, 2.0, [0.2 * size, 0.5 * size], 1.5),
                hit.position,
                Vec3::Y,
                0.8 * size,
            );
            self.burst(
                6.0 * size,
                Style(FIRE.0, 0.6, [0.3 * size, 0.15 * size], 4.0),
                hit.position,
                Vec3::ZERO,
                1.3 * size,
            );
        }
    }

    /// Furthest first, so that they blend rightly.
    pub(super) fn build(&self, mesh: &mut Mesh, view: &View, world: &WorldState) {
        let right = view.forward.cross(Vec3::Y).normalize_or(Vec3::X);
        let facing = [right, right.cross(view.forward)];
        let mut quad = |centre: Vec3, [u, v]: [Vec3; 2], look| {
            let first = mesh.vertices.len() as u32;
            let corners = [Vec2::NEG_ONE, Vec2::new(1.0, -1.0), Vec2::ONE, Vec2::new(-1.0, 1.0)];
            mesh.vertices.extend(corners.map(|corner| Vertex {
                texture_point: corner,
                ..Vertex::new(centre + u * corner.x + v * corner.y, Vec3::Y, look)
            }));
            mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
        };
        for (vehicle, (lamp, reach)) in
            world.vehicles().flat_map(|vehicle| people::lamps(vehicle).map(move |lamp| (vehicle, lamp)))
        {
            let (lamp, (forward, left)) = (vehicle.chassis.point(lamp + Vec3::Z * 0.12), vehicle.chassis.level_axes());
            quad(lamp, facing.map(|axis| axis * 0.3), [255, 250, 225, 255]);
            if let Some((drop, _)) = world.scenery.cast(lamp + forward * 0.5 * reach + Vec3::Y, Vec3::NEG_Y, reach) {
                quad(
                    lamp + forward * 0.5 * reach + Vec3::Y * (1.03 - drop),
                    [left * 0.17 * reach, forward * 0.5 * reach],
                    [255, 246, 210, 90],
                );
            }
        }
        let mut order: Vec<&Particle> = self.all.iter().collect();
        order.sort_by(|a, b| b.position.dot(view.forward).total_cmp(&a.position.dot(view.forward)));
        for Particle { style: Style([red, green, blue, opacity], life, sizes, _), position, age, flat, .. } in order {
            let (spent, axes) = (age / life, if *flat { [Vec3::X, Vec3::Z] } else { facing });
            let size = sizes[0] + (sizes[1] - sizes[0]) * spent.sqrt();
            // It fades as it passes through the camera.
            let near = (position.distance(view.eye) / (3.0 * size) - 0.5).clamp(0.0, 1.0);
            // In steps of 8, since the shader reads one low value as a material.
            let opacity = (f32::from(*opacity) * (1.0 - spent * spent) * near) as u8 & !7;
            quad(*position, axes.map(|axis| axis * size), [*red, *green, *blue, opacity]);
        }
    }
}
