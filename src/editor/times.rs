//! What a frame and a step cost, smoothed so that they can be read.

use std::{fmt, time::Duration};

/// In seconds.
#[derive(Default)]
pub struct Times {
    frame: f64,
    between_frames: f64,
    step: f64,
}

fn follow(mean: &mut f64, sample: f64) {
    *mean += (sample - *mean) * if *mean == 0.0 { 1.0 } else { 0.05 };
}

impl Times {
    /// `work` is the simulation, the interface and the preparation of the picture.
    pub fn frame(&mut self, work: Duration, since_the_last: f32) {
        follow(&mut self.frame, work.as_secs_f64());
        follow(&mut self.between_frames, since_the_last.into());
    }

    pub fn steps(&mut self, work: Duration, count: f64) {
        if count >= 1.0 {
            follow(&mut self.step, work.as_secs_f64() / count);
        }
    }
}

impl fmt::Display for Times {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rate = 1.0 / self.between_frames.max(1e-4);
        write!(f, "{rate:.0} frames/s · {:.1} ms of CPU a frame · {:.1} µs a step", self.frame * 1e3, self.step * 1e6)
    }
}
