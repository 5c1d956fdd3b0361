//! A game's vehicle, followed tick by tick on level ground, where its own laws give the loads and slips that it does not tell.

use std::sync::Arc;

use glam::{Quat, Vec3};

use super::{Frame, WheelReport};
use crate::{
    document::link::Link,
    model::{Blueprint, law::DriveLaw, wheel_plan::WheelPlan},
    sim::{Controls, Lever, World, world::Motion},
};

/// How far ahead Skidpad foresees the vehicle from the game's inputs alone, in s.
const FORESIGHT: f64 = 2.0;

/// The most that the game's script has commanded, in its own units.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Commands {
    pub engine_force: f32,
    pub brake: f32,
    pub max_steer: f32,
}

pub(crate) struct Mirror {
    /// A point of the ground that the wheels last touched, and its normal.
    ground: (Vec3, Vec3),
    pub most: Commands,
    /// A world that is given only the inputs, and the tick that it has reached.
    forecast: Option<(World, u64)>,
    /// How far the last forecast ended from the game, and how far the game went in that time. In m.
    pub miss: Option<(f32, f32)>,
    travelled: f32,
}

impl Default for Mirror {
    fn default() -> Self {
        Self { ground: (Vec3::ZERO, Vec3::Y), most: Commands::default(), forecast: None, miss: None, travelled: 0.0 }
    }
}

impl Mirror {
    /// How the vehicle moves as the tick begins, and the controls that do what the game commands in it.
    pub fn follow(&mut self, frame: &Frame, link: &Link, blueprint: &Arc<Blueprint>) -> (Motion, Controls) {
        let motion = self.motion(frame, link);
        let controls = self.controls(frame, link, blueprint, motion);
        let is_current =
            |(world, tick): &(World, u64)| *tick == frame.tick && Arc::ptr_eq(world.vehicle().blueprint(), blueprint);
        let mut forecast = self.forecast.take().filter(is_current).map(|(world, _)| world);
        if let Some(ended) = forecast.take_if(|world| world.time() >= FORESIGHT) {
            self.miss = Some(((ended.origin() - motion.origin).with_y(0.0).length() as f32, self.travelled));
        }
        let mut world = forecast.unwrap_or_else(|| {
            let mut world = World::flat(blueprint.clone());
            world.mirror(motion);
            self.travelled = 0.0;
            world
        });
        world.step(controls);
        self.travelled += frame.velocity.length() * frame.dt;
        self.forecast = Some((world, frame.tick.wrapping_add(1)));
        (motion, controls)
    }

    /// With the ground under its wheels laid level.
    fn motion(&mut self, frame: &Frame, link: &Link) -> Motion {
        let contacts = frame.wheels.iter().filter_map(|wheel| wheel.contact);
        let count = contacts.clone().count() as f32;
        if let Some(normal) = contacts.clone().map(|contact| contact.normal).sum::<Vec3>().try_normalize() {
            self.ground = (contacts.map(|contact| contact.point).sum::<Vec3>() / count, normal);
        }
        let (point, normal) = self.ground;
        let levelling = Quat::from_rotation_arc(normal, Vec3::Y);
        Motion {
            origin: frame.origin.with_y(normal.dot(frame.origin - point).clamp(-2.0, 100.0)).as_dvec3(),
            rotation: (levelling * frame.rotation * link.ours_from_game.inverse()).normalize(),
            velocity: levelling * frame.velocity,
            angular_velocity: levelling * frame.angular_velocity,
        }
    }

    fn controls(&mut self, frame: &Frame, link: &Link, blueprint: &Blueprint, motion: Motion) -> Controls {
        let largest = |of: fn(&WheelReport) -> f32| {
            frame.wheels.iter().map(of).max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(0.0)
        };
        let steering = largest(|wheel| wheel.steering);
        let force = largest(|wheel| wheel.engine_force) * link.forward_sign;
        // A handbrake leaves the steered wheels alone.
        let steered = frame.wheels.iter().zip(&blueprint.wheels).filter(|(_, plan)| plan.steer != 0.0);
        let (pedal, full_pedal) = steered
            .map(|(wheel, plan)| (wheel.brake, plan.brake_torque / plan.radius * frame.dt))
            .next()
            .unwrap_or_default();
        self.most = Commands {
            engine_force: self.most.engine_force.abs().max(force) * link.forward_sign,
            brake: self.most.brake.max(pedal),
            max_steer: self.most.max_steer.max(steering.abs()),
        };

        let speed = motion.velocity.dot(motion.rotation * Vec3::Z).abs();
        let pull = |law: &dyn DriveLaw| {
            let gearing = law.forward_ratios().first().unwrap_or(&0.0) * blueprint.gearing();
            law.torque(speed * gearing) * gearing
        };
        let full_force = blueprint.vehicle().drivetrain.ask(pull).unwrap_or(0.0);
        let all_force = frame.wheels.iter().map(|wheel| wheel.engine_force).sum::<f32>().abs();
        let all_brakes = |torque: fn(&WheelPlan) -> f32| {
            blueprint.wheels.iter().map(|wheel| torque(wheel) / wheel.radius).sum::<f32>() * frame.dt
        };
        let share = |asked: f32, full: f32| (asked / full.max(1e-9)).min(1.0);
        let brake = share(pedal, full_pedal);
        let beyond =
            frame.wheels.iter().map(|wheel| wheel.brake).sum::<f32>() - brake * all_brakes(|wheel| wheel.brake_torque);
        Controls {
            throttle: share(all_force, full_force),
            lever: if force < 0.0 { Lever::Reverse } else { Lever::Drive },
            brake,
            handbrake: share(beyond.max(0.0), all_brakes(|wheel| wheel.handbrake_torque)),
            steer_angle: Some(-steering),
            ..Controls::default()
        }
    }
}
