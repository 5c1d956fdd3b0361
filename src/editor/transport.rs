//! The passing of time: driving, pausing, looking back, recording, and playing a run of the test bench.

use std::{sync::Arc, time::Instant};

use super::{State, commands::Command, layout::Pane};
use crate::{
    lab::{
        bench::{MANOEUVRES, Manoeuvre},
        driver::Input,
        session::{Id, Session},
    },
    model::Blueprint,
};

/// After a longer stall than this, in s, the simulation skips what it missed.
const LONGEST_FRAME: f64 = 0.5;
/// A slow frame is simulated in slices this long, so that cameras and skid marks follow as they do in a quick one.
const SLICE: f64 = 1.0 / 50.0;

/// In m.
const LONGEST_FALL: f64 = 1000.0;

/// A run of the test bench, shown in place of the sandbox.
pub struct Playback {
    pub vehicle: Id,
    pub manoeuvre: &'static Manoeuvre,
    /// Empty until the run has been simulated.
    pub session: Option<Session>,
    /// The tune that was last asked for.
    tune: Option<Arc<Blueprint>>,
}

impl State {
    /// What the viewport and the plots show.
    pub(super) fn shown(&self) -> &Session {
        self.playback.as_ref().and_then(|playback| playback.session.as_ref()).unwrap_or(&self.session)
    }

    pub(super) fn shown_mut(&mut self) -> &mut Session {
        self.playback.as_mut().and_then(|playback| playback.session.as_mut()).unwrap_or(&mut self.session)
    }

    /// The sandbox, back in view and at the present, for a command that acts on it.
    pub(super) fn live(&mut self) -> &mut Session {
        self.playback = None;
        self.session.look_at(None);
        &mut self.session
    }

    /// Brings the running vehicles up to date with their documents.
    pub(super) fn apply_edits(&mut self) {
        let can = self.garage.driven().document.blueprint().can;
        self.settings.suit(self.abilities.replace(can), can);
        self.session
            .enter(&self.garage.running().map(|entry| (entry.id, entry.document.blueprint())).collect::<Vec<_>>());
        let Some(playback) = &mut self.playback else { return };
        let Some(tune) = self.garage.get(playback.vehicle).map(|entry| entry.document.blueprint()) else {
            return self.stop_playing();
        };
        if playback.tune.replace(tune.clone()).is_none_or(|asked| !Arc::ptr_eq(&asked, tune)) {
            self.bench.request_run(tune, playback.manoeuvre);
        }
        match self.bench.take_run() {
            Some(Ok(run)) => {
                let mut session = Session::of(playback.vehicle, run);
                session.look_at(Some(playback.session.as_ref().map_or(0.0, Session::time)));
                playback.session = Some(session);
            }
            Some(Err(why)) => {
                self.notices.tell(format!("There is no run to play: {why}"));
                self.playback = None;
            }
            None => {}
        }
    }

    pub(super) fn pass_time(&mut self, seconds: f64, input: Input) {
        let seconds = if self.paused { 0.0 } else { seconds.min(LONGEST_FRAME) * self.speed };
        let slices = (seconds / SLICE).ceil().max(1.0);
        for _ in 0..slices as usize {
            let (started, before) = (Instant::now(), self.session.time());
            self.advance(seconds / slices, input);
            let rates: f64 =
                self.session.entrants().iter().map(|entrant| f64::from(1.0 / entrant.run.world().dt())).sum();
            self.times.steps(started.elapsed(), (self.session.time() - before) * rates);
            if self.session.restore_if_diverged() {
                let edit = self
                    .session
                    .marks()
                    .back()
                    .map(|mark| format!(" The last edit was {}: try undoing it.", mark.label));
                self.notices.object(&format!(
                    "The simulation diverged, so it was stopped and taken back.{}",
                    edit.unwrap_or_default()
                ));
                self.paused = true;
                break;
            }
            let shown = self.playback.as_ref().and_then(|playback| playback.session.as_ref()).unwrap_or(&self.session);
            self.viewports.follow(shown);
        }
        let shown = self.playback.as_ref().and_then(|playback| playback.session.as_ref()).unwrap_or(&self.session);
        let heard = (!self.paused && !self.settings.muted).then(|| shown.lead().shown().state_at(shown.time()));
        self.speaker.play(heard.as_ref());
        if self.session.lead().run.world().origin().y < -LONGEST_FALL && !self.session.is_looking_back() {
            self.notices.tell("It fell out of the level, and starts again");
            self.session.restart();
        }
    }

    fn advance(&mut self, seconds: f64, input: Input) {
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

    pub(super) fn step_once(&mut self) {
        self.paused = true;
        match self.shown().is_looking_back() {
            true => self.advance(self.shown().lead().shown().dt().into(), self.input),
            false => self.session.step_once(self.input),
        }
    }

    pub(super) fn toggle_recording(&mut self) {
        if self.session.recorded().is_none() {
            self.live().start_recording();
            self.paused = false;
        } else if let Some(recording) = self.session.stop_recording() {
            self.notices.tell(format!("Recorded {:.0} s. Loop it or save it from the driver menu", recording.duration));
            self.recording = Some(Arc::new(recording));
        }
    }

    pub(super) fn play(&mut self, vehicle: Id, manoeuvre: usize) {
        self.playback = Some(Playback { vehicle, manoeuvre: &MANOEUVRES[manoeuvre], session: None, tune: None });
        self.paused = false;
        self.commands.push(Command::ShowPane(Pane::Telemetry));
    }

    pub(super) fn stop_playing(&mut self) {
        if self.playback.take().is_some() {
            self.paused = self.session.is_looking_back();
        }
    }
}
