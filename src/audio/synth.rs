//! From what a vehicle is doing to samples.

use std::f32::consts::TAU;

use crate::{
    model::{Component, Surface, seat::SeatAction, units::RPM},
    sim::{VehicleState, terrain::scatter},
};

pub(super) const RATE: u32 = 44_100;
/// Every level glides to a new value in about this long, in s, so that frames are not heard as steps.
const GLIDE: f32 = 0.03;

/// A sound's pitch in Hz, and its loudness from 0 to 1.
type Voice = [f32; 2];

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Mix {
    engine: Voice,
    /// How hard the engine pulls, which roughens it.
    load: f32,
    /// The beat of blades, or at no pitch, the rush of a jet.
    rush: Voice,
    squeal: Voice,
    /// Tyres on loose ground, and water on a hull.
    rumble: f32,
    horn: Voice,
    /// A shot or a blast that has just begun.
    pub bang: f32,
}

impl Mix {
    pub fn of(vehicle: &VehicleState) -> Self {
        let (blueprint, mut mix) = (&vehicle.blueprint, Self::default());
        let (definition, running) = (blueprint.vehicle(), f32::from(!vehicle.condition.destroyed));
        let (sounds, mut rpm) = (&definition.sounds, vehicle.rpm());
        mix.load = (vehicle.drive.engine_torque / blueprint.peak_torque.max(1.0)).clamp(0.0, 1.0);
        for (plan, state) in blueprint.component_plans.iter().zip(&vehicle.components) {
            match blueprint.component(plan) {
                Component::Blades(blades) if blueprint.can.flies && mix.rush[0] == 0.0 => {
                    mix.rush[0] = (blades.speed_rpm * state.level / RPM / TAU * blades.count as f32).abs()
                }
                Component::Thruster(_) if blueprint.can.swims && definition.drivetrain.speed_range().is_none() => {
                    (rpm, mix.load) = (800.0 + 4200.0 * state.level.abs(), state.level.abs().min(1.0))
                }
                Component::Thruster(_)
                | Component::MainRotor(_)
                | Component::HoverDrive(_)
                | Component::HoverSpring(_) => {
                    mix.rush[1] = mix.rush[1].max(
                        (0.1 + 0.45 * state.level.abs()).min(1.0)
                            * sounds.engine_volume
                            * running
                            * f32::from(state.level != 0.0 || blueprint.can.flies),
                    )
                }
                _ => {}
            }
        }
        // A four-stroke cylinder fires once in two turns.
        mix.engine = [
            rpm / 120.0 * sounds.cylinders as f32,
            sounds.engine_volume * (0.45 + 0.55 * mix.load) * running * (rpm / 300.0).min(1.0),
        ];

        let moving = (vehicle.chassis.speed() / 20.0).min(1.0);
        for (wheel, plan) in vehicle.wheels.iter().zip(&blueprint.wheels) {
            let Some(contact) = wheel.contact.filter(|_| wheel.load > 0.0) else { continue };
            // It begins short of the limit, as a real tyre's does, and falls in pitch once it slides.
            let strain = ((wheel.grip_used - 0.75) / 0.35).clamp(0.0, 1.0)
                * (wheel.sliding(plan, &vehicle.chassis).length() / 0.8).min(1.0);
            if contact.surface != Surface::Asphalt {
                mix.rumble = mix.rumble.max((0.4 * moving + 0.5 * strain) * sounds.tyre_volume);
            } else if strain * sounds.tyre_volume > mix.squeal[1] {
                mix.squeal = [1050.0 - 130.0 * wheel.grip_used.min(3.0), strain * sounds.tyre_volume];
            }
        }
        mix.rumble = mix.rumble.max(0.5 * moving * f32::from(vehicle.situation.afloat));
        let sounding = definition.seats.iter().zip(&vehicle.crew.stations).filter(|(_, station)| station.horn);
        let horn = sounding
            .flat_map(|(seat, _)| &seat.actions)
            .find_map(|action| if let SeatAction::Sound(horn) = action { Some(horn) } else { None });
        Self { horn: horn.map_or([0.0; 2], |horn| [horn.pitch, horn.volume]), ..mix }
    }
}

#[derive(Default)]
pub(super) struct Synth {
    wanted: Mix,
    now: Mix,
    /// In turns: the engine's half order, the blades, the squeal, and the horn's two notes.
    phases: [f32; 5],
    /// Noise, filtered low and lower.
    noise: [f32; 2],
    count: u32,
}

impl Synth {
    pub fn aim(&mut self, mix: Mix) {
        self.now.bang = self.now.bang.max(mix.bang);
        // A note that stops keeps its pitch as it fades, and one that starts begins at its own.
        let notes = [
            (&mut self.wanted.horn, &mut self.now.horn, mix.horn),
            (&mut self.wanted.squeal, &mut self.now.squeal, mix.squeal),
        ];
        let [horn, squeal] = notes.map(|(wanted, now, new)| {
            now[0] = if now[1] < 0.01 && new[1] > 0.0 { new[0] } else { now[0] };
            [if new[1] > 0.0 { new[0] } else { wanted[0] }, new[1]]
        });
        self.wanted = Mix { horn, squeal, ..mix };
    }

    /// Between −1 and 1.
    pub fn sample(&mut self) -> f32 {
        let (now, wanted, dt) = (&mut self.now, self.wanted, 1.0 / RATE as f32);
        let glide = |now: &mut f32, wanted: f32| *now += (wanted - *now) * dt / GLIDE;
        for (now, wanted) in [
            (&mut now.engine, wanted.engine),
            (&mut now.rush, wanted.rush),
            (&mut now.squeal, wanted.squeal),
            (&mut now.horn, wanted.horn),
        ] {
            now.iter_mut().zip(wanted).for_each(|(now, wanted)| glide(now, wanted));
        }
        glide(&mut now.load, wanted.load);
        glide(&mut now.rumble, wanted.rumble);
        now.bang *= 1.0 - dt / (0.05 + 0.3 * now.bang);

        self.count = self.count.wrapping_add(1);
        let white = 2.0 * scatter(self.count, 5) - 1.0;
        self.noise = [self.noise[0] + 0.2 * (white - self.noise[0]), self.noise[1] + 0.02 * (white - self.noise[1])];
        let [hiss, roar] = [1.5 * self.noise[0], 5.0 * self.noise[1]];
        let pitches =
            [now.engine[0] / 2.0, now.rush[0], now.squeal[0] * (1.0 + 0.12 * roar), now.horn[0], 1.25 * now.horn[0]];
        self.phases.iter_mut().zip(pitches).for_each(|(phase, pitch)| *phase = (*phase + pitch * dt).fract());
        let wave = |voice: usize, multiple: f32| (TAU * self.phases[voice] * multiple).sin();

        let overtones = 0.5 * wave(0, 4.0) + (0.15 + 0.3 * now.load) * wave(0, 6.0) + 0.25 * now.load * wave(0, 8.0);
        let engine =
            (wave(0, 2.0) + 0.35 * wave(0, 1.0) + 0.2 * wave(0, 3.0) + overtones) * (1.0 + 0.5 * now.load * roar);
        let beat = if now.rush[0] > 1.0 { 0.3 + 2.0 * (1.0 - self.phases[1]).powi(5) } else { 0.8 };
        let horn = (3.0 * wave(3, 1.0)).tanh() + (3.0 * wave(4, 1.0)).tanh();
        let voices = [
            0.17 * engine * now.engine[1],
            0.45 * beat * (roar + 0.3 * hiss) * now.rush[1],
            0.14 * (wave(2, 1.0) + 0.3 * wave(2, 2.0)) * now.squeal[1],
            0.35 * (hiss + roar) * now.rumble,
            0.16 * horn * now.horn[1],
            1.6 * (roar + 0.5 * hiss) * now.bang,
        ];
        voices.iter().sum::<f32>().tanh()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::{Controls, World};

    /// Half a second of sound, after `controls` have been held for two.
    fn hear(preset: &str, speed: f32, controls: Controls) -> Vec<f32> {
        let mut world = World::flat(crate::open(preset).unwrap().blueprint().clone());
        world.place(world.origin(), glam::Quat::IDENTITY, glam::Vec3::Z * speed);
        (0..480).for_each(|_| world.step(controls));
        let mut synth = Synth::default();
        synth.aim(Mix::of(&world.vehicle().state));
        (0..RATE).map(|_| synth.sample()).skip(RATE as usize / 2).collect()
    }

    /// The strongest frequency within a band, to 1 Hz, and its amplitude.
    fn peak(sound: &[f32], band: std::ops::Range<u32>) -> (u32, f32) {
        let amplitude = |hertz: u32| {
            let turned = sound
                .iter()
                .zip(0u32..)
                .map(|(sample, at)| glam::Vec2::from_angle(TAU * (at * hertz % RATE) as f32 / RATE as f32) * *sample);
            2.0 * turned.sum::<glam::Vec2>().length() / sound.len() as f32
        };
        band.map(|hertz| (hertz, amplitude(hertz))).max_by(|a, b| a.1.total_cmp(&b.1)).unwrap()
    }

    #[test]
    fn an_idling_four_cylinder_engine_sounds_at_two_pulses_a_turn() {
        let idle = crate::open("sedan").unwrap().blueprint().vehicle().drivetrain.speed_range().unwrap().0 / TAU;
        assert_eq!(peak(&hear("sedan", 0.0, Controls::COASTING), 5..200).0, (2.0 * idle).round() as u32);
    }

    #[test]
    fn the_horn_sounds_at_its_pitch_only_while_it_is_held() {
        let (pitch, loudness) = peak(&hear("sedan", 0.0, Controls { horn: true, ..Controls::COASTING }), 300..480);
        assert_eq!(pitch, 420);
        assert!(peak(&hear("sedan", 0.0, Controls::COASTING), 419..422).1 < loudness / 50.0);
    }

    #[test]
    fn tyres_squeal_at_their_limit_and_not_when_rolling() {
        let squeal = |steer| peak(&hear("sedan", 25.0, Controls { steer, ..Controls::COASTING }), 640..1000).1;
        assert!(squeal(1.0) > 20.0 * squeal(0.0), "{} against {}", squeal(1.0), squeal(0.0));
    }
}
