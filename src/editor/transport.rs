//! The passing of time: driving, pausing, looking back, recording, and playing a run of the test bench.

use std::{sync::Arc, time::Instant};

use super::{State, commands::Command, pane::Pane, sandbox::Playback};
use crate::lab::{
    bench::MANOEUVRES,
    driver::Input,
    session::{Id, Session},
};

/// After a longer stall than this, in s, the simulation skips what it missed.
const LONGEST_FRAME: f64 = 0.5;
/// A slow frame is simulated in slices this long, so that cameras and skid marks follow as they do in a quick one.
const SLICE: f64 = 1.0 / 50.0;

/// In m.
const LONGEST_FALL: f64 = 1000.0;

impl State {
    /// Brings the running vehicles up to date with their documents.
    pub(super) fn apply_edits(&mut self) {
        let can = self.garage.driven().document.blueprint().can;
        self.settings.suit(self.abilities.replace(can), can);
        self.sandbox
            .session
            .enter(&self.garage.running().map(|entry| (entry.id, entry.document.blueprint())).collect::<Vec<_>>());
        let Some(playback) = &mut self.sandbox.playback else { return };
        let Some(tune) = self.garage.get(playback.vehicle).map(|entry| entry.document.blueprint()) else {
            return self.sandbox.stop_playing();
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
                self.sandbox.playback = None;
            }
            None => {}
        }
    }

    pub(super) fn pass_time(&mut self, seconds: f64, input: Input) {
        let follows_a_game = self.linked.as_ref().is_some_and(super::linking::Linked::is_live)
            && self.sandbox.playback.is_none()
            && !self.sandbox.session.is_looking_back();
        let seconds =
            if self.sandbox.paused || follows_a_game { 0.0 } else { seconds.min(LONGEST_FRAME) * self.sandbox.speed };
        let slices = (seconds / SLICE).ceil().max(1.0);
        for _ in 0..slices as usize {
            let (started, before) = (Instant::now(), self.sandbox.session.time());
            self.sandbox.advance(seconds / slices, input);
            let rates: f64 =
                self.sandbox.session.entrants().iter().map(|entrant| f64::from(1.0 / entrant.run.world().dt())).sum();
            self.times.steps(started.elapsed(), (self.sandbox.session.time() - before) * rates);
            if self.sandbox.session.restore_if_diverged() {
                let edit = self
                    .sandbox
                    .session
                    .marks()
                    .back()
                    .map(|mark| format!(" The last edit was {}: try undoing it.", mark.label));
                self.notices.object(&format!(
                    "The simulation diverged, so it was stopped and taken back.{}",
                    edit.unwrap_or_default()
                ));
                self.sandbox.paused = true;
                break;
            }
            let shown = self.sandbox.shown();
            self.panels.viewports.follow(shown);
        }
        let shown = self.sandbox.shown();
        let heard = (!self.sandbox.paused && !self.settings.muted).then(|| shown.lead().shown().state_at(shown.time()));
        self.speaker.play(heard.as_ref());
        if self.sandbox.session.lead().run.world().origin().y < -LONGEST_FALL && !self.sandbox.session.is_looking_back()
        {
            self.notices.tell("It fell out of the level, and starts again");
            self.sandbox.session.restart();
        }
    }

    pub(super) fn toggle_recording(&mut self) {
        if self.sandbox.session.recorded().is_none() {
            self.sandbox.live().start_recording();
            self.sandbox.paused = false;
        } else if let Some(recording) = self.sandbox.session.stop_recording() {
            self.notices.tell(format!("Recorded {:.0} s. Loop it or save it from the driver menu", recording.duration));
            self.sandbox.recording = Some(Arc::new(recording));
        }
    }

    pub(super) fn play(&mut self, vehicle: Id, manoeuvre: usize) {
        self.sandbox.playback =
            Some(Playback { vehicle, manoeuvre: &MANOEUVRES[manoeuvre], session: None, tune: None });
        self.sandbox.paused = false;
        self.commands.push(Command::ShowPane(Pane::Telemetry));
    }
}
