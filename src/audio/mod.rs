//! Synthesised sound: engine, rotors, tyres, horn and shots. Shift points and grip are tuned by ear too.

mod synth;

use std::{
    num::NonZero,
    sync::{Arc, Mutex, PoisonError},
};

use self::synth::{Mix, RATE, Synth};
use crate::sim::WorldState;

/// The samples between two looks at what the simulation is doing.
const BLOCK: usize = 256;

/// Without a device it is silent, and all else goes on.
#[derive(Default)]
pub(crate) struct Speaker {
    device: Option<rodio::MixerDeviceSink>,
    mix: Arc<Mutex<Mix>>,
    /// How many of the world's flashes have been heard.
    flashes: Option<usize>,
}

impl Speaker {
    pub fn open() -> Self {
        // Without a device ALSA prints eight lines of alarm, which this takes in.
        #[cfg(target_os = "linux")]
        let _ = alsa::Output::local_error_handler();
        let (mut device, mix) = (rodio::DeviceSinkBuilder::open_default_sink().ok(), Arc::<Mutex<Mix>>::default());
        if let Some(device) = &mut device {
            device.log_on_drop(false);
            device.mixer().add(Stream { synth: Synth::default(), shared: mix.clone(), played: 0 });
        }
        Self { device, mix, flashes: None }
    }

    pub fn has_device(&self) -> bool {
        self.device.is_some()
    }

    /// Sounds as this world now does, or with `None` falls silent.
    pub fn play(&mut self, world: Option<&WorldState>) {
        let mut new = world.map(|world| Mix::of(world.vehicle)).unwrap_or_default();
        let seen = std::mem::replace(&mut self.flashes, world.map(|world| world.flashes.count));
        let loudness = world
            .into_iter()
            .flat_map(|world| world.flashes.since(seen.unwrap_or(usize::MAX / 2)))
            .filter(|flash| flash.hit.kind != crate::model::damage::types::FIRE);
        let mut mix = self.mix.lock().unwrap_or_else(PoisonError::into_inner);
        new.bang = loudness.map(|flash| (0.3 + 0.15 * flash.hit.radius).min(1.0)).fold(mix.bang, f32::max);
        *mix = new;
    }
}

struct Stream {
    synth: Synth,
    shared: Arc<Mutex<Mix>>,
    played: usize,
}

impl Iterator for Stream {
    type Item = rodio::Sample;

    fn next(&mut self) -> Option<Self::Item> {
        // The device's thread must never wait. It looks again at the next block.
        if let Some(mut mix) = self.played.is_multiple_of(BLOCK).then(|| self.shared.try_lock().ok()).flatten() {
            self.synth.aim(*mix);
            mix.bang = 0.0;
        }
        self.played = self.played.wrapping_add(1);
        Some(self.synth.sample())
    }
}

impl rodio::Source for Stream {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> rodio::ChannelCount {
        NonZero::<u16>::MIN
    }

    fn sample_rate(&self) -> rodio::SampleRate {
        const { NonZero::new(RATE).unwrap() }
    }

    fn total_duration(&self) -> Option<std::time::Duration> {
        None
    }
}
