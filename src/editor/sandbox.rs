//! The running vehicles, and which moment of them is on show.

use std::sync::Arc;

use crate::{
    lab::{
        bench::Manoeuvre,
        driver::Input,
        recording::Recording,
        session::{Id, Pilot, Session},
    },
    model::Blueprint,
};

pub struct Sandbox {
    pub session: Session,
    pub playback: Option<Playback>,
    /// The drive last recorded or opened.
    pub recording: Option<Arc<Recording>>,
    pub input: Input,
    pub paused: bool,
    /// Simulated seconds in a real one.
    pub speed: f64,
}

/// A run of the test bench, shown in place of the sandbox.
pub struct Playback {
    pub vehicle: Id,
    pub manoeuvre: &'static Manoeuvre,
    /// Empty until the run has been simulated.
    pub session: Option<Session>,
    /// The tune that was last asked for.
    pub tune: Option<Arc<Blueprint>>,
}

impl Sandbox {
    pub fn new(session: Session) -> Self {
        Self { session, playback: None, recording: None, input: Input::default(), paused: false, speed: 1.0 }
    }

    /// What the viewport and the plots show.
    pub fn shown(&self) -> &Session {
        self.playback.as_ref().and_then(|playback| playback.session.as_ref()).unwrap_or(&self.session)
    }

    pub fn shown_mut(&mut self) -> &mut Session {
        self.playback.as_mut().and_then(|playback| playback.session.as_mut()).unwrap_or(&mut self.session)
    }

    /// The sandbox, back in view and at the present, for a command that acts on it.
    pub fn live(&mut self) -> &mut Session {
        self.playback = None;
        self.session.look_at(None);
        &mut self.session
    }

    /// Those that need no recording. The user's own level has only the lap that they drove.
    pub fn live_pilots(&self) -> Vec<Pilot> {
        match &self.session.lead().run.world().ground().level {
            Some(level) if level.lap.is_some() => vec![Pilot::You, Pilot::Circuit],
            Some(_) => vec![Pilot::You],
            None => vec![Pilot::You, Pilot::Circle, Pilot::Circuit],
        }
    }

    pub fn advance(&mut self, seconds: f64, input: Input) {
        let playing = self.playback.is_some();
        let shown = self.shown_mut();
        let next = shown.time() + seconds;
        match (playing, shown.is_looking_back(), next < *shown.span().end()) {
            _ if seconds == 0.0 => {}
            (_, true, true) => shown.look_at(Some(next)),
            (true, true, false) => shown.look_at(Some(0.0)),
            (false, true, false) => shown.look_at(None),
            (false, false, _) => shown.advance(seconds, input),
            (true, false, _) => {}
        }
    }

    pub fn step_once(&mut self) {
        self.paused = true;
        match self.shown().is_looking_back() {
            true => self.advance(self.shown().lead().shown().dt().into(), self.input),
            false => self.session.step_once(self.input),
        }
    }

    pub fn stop_playing(&mut self) {
        if self.playback.take().is_some() {
            self.paused = self.session.is_looking_back();
        }
    }
}
