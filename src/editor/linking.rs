//! Tuning the vehicle in a running game, and watching it there.

use std::sync::Arc;

use egui::Ui;
use serde_json::Value;

use super::{
    State,
    commands::Command,
    theme,
    widgets::{self, ask},
};
use crate::{
    Error,
    document::{Edit, format::rounded, link::Link},
    lab::{
        link::{Connection, Mirror, Status, tunes},
        session::Id,
    },
    model::{Blueprint, Path},
    sim::Ground,
};

const INSTALL: &str = "Install";

pub struct Linked {
    vehicle: Id,
    connection: Connection,
    /// What the game is told, and the tune that this was worked out for.
    link: Link,
    tune: Arc<Blueprint>,
    /// The tune in the file when the link was made, and the edits to it that the game is sent.
    saved: Value,
    edits: Value,
    /// The keys that the game's level or scripts have given other values.
    differences: Vec<(String, f64)>,
    mirror: Mirror,
    status: Status,
    /// Why the game's vehicle is not quite the one that is open.
    mismatch: Option<String>,
    has_taken_the_tune: bool,
}

impl Linked {
    pub fn is_live(&self) -> bool {
        self.status == Status::Live
    }

    /// The script's figures, where it has commanded any.
    fn lesson(&self) -> Vec<(Path, Value)> {
        let most = self.mirror.most;
        let all = [("engine_force", most.engine_force), ("brake", most.brake), ("max_steer", most.max_steer.min(1.57))];
        all.into_iter()
            .filter(|own| own.1 != 0.0)
            .map(|(key, value)| (Path::of("driver").key(key), rounded(value)))
            .collect()
    }

    fn show(&self, ui: &mut Ui, commands: &mut Vec<Command>) {
        let (colour, words) = match self.status {
            Status::NoGame => (theme::CHANGED, "Waiting for the game. Run it from its editor"),
            Status::NoVehicle => (theme::CHANGED, "The game runs, and has not loaded this vehicle"),
            Status::Live if self.has_taken_the_tune => (theme::GOOD, "Live: the game has your edits"),
            Status::Live => (theme::GOOD, "Live: sending your edits"),
        };
        ui.colored_label(colour, words);
        self.mismatch.iter().for_each(|why| _ = ui.colored_label(theme::CHANGED, why));
        if !self.differences.is_empty() {
            let keys: Vec<_> =
                self.differences.iter().map(|(key, value)| format!("{key} {}", widgets::figures(*value, 3))).collect();
            ui.colored_label(theme::CHANGED, format!("Its level or scripts set other values: {}", keys.join(", ")));
        }
        if self.connection.rubbish > 0 {
            ui.weak(format!("Messages that made no sense: {}", self.connection.rubbish));
        }
        if let Some((miss, travelled)) = self.mirror.miss {
            let about =
                "Skidpad drives the game's inputs by itself, on level ground, and then looks where the game went";
            ui.label(format!("A 2 s forecast was {miss:.2} m off, in {travelled:.0} m")).on_hover_text(about);
        }
        let most = self.mirror.most;
        ui.weak(format!(
            "Seen so far: force {:.0} N, brake {:.2}, lock {:.2} rad",
            most.engine_force + 0.0,
            most.brake,
            most.max_steer
        ));
        ui.horizontal(|ui| {
            let learn = ui.add_enabled(!self.lesson().is_empty(), egui::Button::new("Learn the driver"));
            if learn.on_hover_text("Sets the driver's figures to the most that the game has commanded").clicked() {
                commands.push(Command::Edit(Path::ROOT, Edit::SetAll(self.lesson())));
            }
            commands.extend(ui.button("Unlink").clicked().then_some(Command::Link));
        });
    }
}

impl State {
    pub(super) fn toggle_link(&mut self) -> Result<(), Error> {
        if self.linked.take().is_some() {
            self.commands.push(Command::ProvingGround);
            return Ok(());
        }
        let driven = self.garage.driven();
        let link = driven.document.link()?;
        let Some(door) = &link.door else {
            self.open_dialog(Self::offer_add_on);
            return Ok(());
        };
        let connection = Connection::open(door)
            .map_err(|cause| Error::io(driven.document.label().as_ref(), "link to its game", cause))?;
        let saved = driven.document.saved_link().map(|saved| saved.tune).unwrap_or_default();
        self.linked = Some(Linked {
            edits: tunes::edits(&link.tune, &saved, &Value::Null),
            saved,
            differences: Vec::new(),
            vehicle: driven.id,
            tune: driven.document.blueprint().clone(),
            connection,
            link,
            mirror: Mirror::default(),
            status: Status::NoGame,
            mismatch: None,
            has_taken_the_tune: false,
        });
        self.level = None;
        self.set_ground(Ground::flat());
        self.sandbox.paused = false;
        Ok(())
    }

    /// Gives whether it is done with.
    fn offer_add_on(&mut self) -> bool {
        let text = self.garage.driven().document.format().about().add_on.unwrap_or_default();
        let answer = ask(&self.context, "Install the live link?", &[INSTALL, "Cancel"], |ui| _ = ui.label(text));
        if answer == Some(INSTALL) {
            match self.garage.driven().document.install_link() {
                Ok(()) => self.commands.push(Command::Link),
                Err(error) => self.notices.failure(&error),
            }
        }
        answer.is_some()
    }

    /// Sends the tune, follows the game, and shows how that goes.
    pub(super) fn attend_to_link(&mut self, corner: egui::Pos2) {
        let Some(linked) = &mut self.linked else { return };
        let driven = self.garage.driven();
        if driven.id != linked.vehicle {
            self.notices.tell("Unlinked, since another vehicle is driven");
            return self.commands.push(Command::Link);
        }
        let blueprint = driven.document.blueprint();
        if !Arc::ptr_eq(&std::mem::replace(&mut linked.tune, blueprint.clone()), blueprint) {
            driven.document.link().into_iter().for_each(|link| linked.link = link);
            linked.edits = tunes::edits(&linked.link.tune, &linked.saved, &linked.edits);
        }
        let now = self.context.input(|input| input.time);
        linked.connection.offer(&linked.edits, now);
        let is_watching = !self.sandbox.paused && !self.sandbox.session.is_looking_back();
        for frame in linked.connection.receive(now) {
            linked.has_taken_the_tune = frame.serial == Some(linked.connection.serial.into());
            if let Some(values) = frame.values.as_ref().filter(|_| linked.has_taken_the_tune) {
                linked.differences = tunes::differences(&linked.link.tune, values);
            }
            linked.mismatch = match (frame.wheels.len(), frame.dt.recip().round()) {
                (wheels, _) if wheels != blueprint.wheel_count() => {
                    Some(format!("The game's vehicle has {wheels} wheels"))
                }
                (_, rate) if rate != blueprint.vehicle().step_rate => {
                    Some(format!("The game ticks at {rate} Hz, and this vehicle does not"))
                }
                _ => None,
            };
            let (motion, controls) = linked.mirror.follow(&frame, &linked.link, blueprint);
            if is_watching {
                self.sandbox.session.mirror(motion, controls);
                self.panels.viewports.follow(self.sandbox.shown());
            }
        }
        let was = std::mem::replace(&mut linked.status, linked.connection.status(now));
        if was == Status::Live && linked.status == Status::NoGame {
            self.notices.tell("The game has stopped. It gets the tune again when it runs");
        }
        self.context.request_repaint();
        widgets::floating(&self.context, "link", corner, |ui| {
            ui.set_width(270.0);
            linked.show(ui, &mut self.commands);
        });
    }
}
