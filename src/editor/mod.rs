//! The editor: panels that are given what they show and answer with commands, and a frame that carries those out.

mod actions;
mod bench_runner;
pub mod benchmark;
mod canvas;
mod changes;
mod chart;
mod commands;
mod desk;
mod dialogs;
mod exporting;
mod files;
mod fleet;
mod focus;
mod garage;
mod gun;
mod import;
mod input;
mod job;
mod layout;
mod level;
mod linking;
mod manual;
mod modding;
mod names;
mod notices;
mod outline;
mod outside;
mod palette;
mod pane;
mod panels;
mod pen;
mod picture;
mod proposal;
mod recovery;
mod results;
mod sandbox;
mod settings;
mod staging;
#[cfg(test)]
mod tests;
mod theme;
mod timeline;
mod times;
mod toolbar;
mod transport;
mod type_ahead;
mod units;
mod view;
mod watcher;
mod welcome;
mod widgets;
mod window;
mod workspace;

use std::{path::PathBuf, sync::Arc};

use egui::{Frame, Margin, Panel, ViewportCommand};

use self::{
    bench_runner::BenchRunner,
    commands::{Command, FleetAction, Purpose},
    dialogs::Dialog,
    garage::Garage,
    layout::Panels,
    pane::{Pane, Workspace},
    sandbox::Sandbox,
    settings::Settings,
    view::View,
    workspace::{Bookmark, Workspaces},
};
use crate::{
    audio::Speaker,
    document::game::bases,
    engines,
    lab::{bench::kept::Kept, session::Session},
    sim::proving_ground,
};

const FIRST_PRESET: &str = "sedan";

/// Opens the window, and returns when it is closed. An error is a whole message.
pub(crate) fn run(files: Vec<PathBuf>) -> Result<(), String> {
    let lacks_console = window::leave_console();
    let outcome = window::open("skidpad", |creation, loss| {
        let mut editor = Editor::new(creation, creation.storage, files, true)?;
        editor.loss = loss;
        if let Some(folder) = eframe::storage_dir("skidpad") {
            editor.keep_edits_in(&folder.join("recovery"));
        }
        Ok(editor)
    });
    outcome.inspect_err(|message| _ = lacks_console.then(|| window::alert(message)))
}

struct Editor {
    workspaces: Workspaces,
    /// What was in front when a run of the bench began to play.
    before_playing: Option<Bookmark>,
    /// Whether the viewport was split before the Compare workspace split it.
    split_before: Option<bool>,
    state: State,
    loss: window::Loss,
    type_ahead: type_ahead::TypeAhead,
    watcher: watcher::Watcher,
    /// When the last frame was, if time was passing then.
    last_frame: Option<f64>,
    title: String,
    /// Whether the window has yet to be fitted to the screen, as at the first start.
    needs_fitting: bool,
    /// Whether the fleet was being looked at in the last frame.
    watched_fleet: bool,
}

struct State {
    context: egui::Context,
    settings: Settings,
    garage: Garage,
    sandbox: Sandbox,
    bench: BenchRunner,
    fleet: fleet::Fleet,
    /// The base games that are not remembered, as those from the command line.
    given_bases: Vec<PathBuf>,
    panels: Panels,
    devices: input::Devices,
    speaker: Speaker,
    times: times::Times,
    recovery: Option<recovery::Recovery>,
    /// Those of the driven vehicle, when the plots were last suited to it.
    abilities: Option<crate::model::abilities::Abilities>,
    camera: picture::Camera,
    notices: notices::Notices,
    dialog: Option<Dialog>,
    level: Option<level::OpenLevel>,
    linked: Option<linking::Linked>,
    manual: Option<manual::Manual>,
    /// The vehicles whose edits were saved or given up on the way to quitting.
    settled: Vec<crate::lab::session::Id>,
    /// What each of the system's file dialogs starts from: it has the window as its parent.
    system_dialog: Option<rfd::AsyncFileDialog>,
    /// What was asked for during this frame.
    commands: Vec<Command>,
    /// What was open when it was decided.
    quitting: Option<desk::Desk>,
}

impl Editor {
    /// Off the `desktop`, as in a test, it leaves the system's dialogs and gamepads alone.
    fn new(
        creation: &eframe::CreationContext,
        stored: Option<&dyn eframe::Storage>,
        files: Vec<PathBuf>,
        desktop: bool,
    ) -> Result<Self, crate::Error> {
        let context = creation.egui_ctx.clone();
        theme::install(&context);
        let garage = Garage::with(engines::preset(FIRST_PRESET)?, Some(FIRST_PRESET));
        let session = Session::new(
            Arc::new(proving_ground::build()),
            garage.driven().id,
            garage.driven().document.blueprint().clone(),
        );
        let mut state = State {
            settings: stored
                .and_then(|stored| eframe::get_value(stored, "settings"))
                .filter(Settings::is_usable)
                .unwrap_or_default(),
            garage,
            sandbox: Sandbox::new(session),
            bench: BenchRunner::new(context.clone()),
            fleet: fleet::Fleet::keeping(if desktop { Kept::usual() } else { Kept::default() }),
            given_bases: if desktop { bases::current().folders().to_vec() } else { Vec::new() },
            panels: Panels::new(creation.wgpu_render_state.clone()),
            devices: if desktop { input::Devices::of_the_system(&context) } else { Default::default() },
            speaker: if desktop { Speaker::open() } else { Speaker::default() },
            abilities: None,
            times: Default::default(),
            recovery: None,
            camera: picture::Camera::default(),
            notices: notices::Notices::default(),
            dialog: None,
            level: None,
            linked: None,
            manual: None,
            settled: Vec::new(),
            system_dialog: desktop.then(|| rfd::AsyncFileDialog::new().set_parent(creation)),
            commands: Vec::new(),
            quitting: None,
            context: context.clone(),
        };
        if desktop {
            state.settings.bindings.names.ask_the_system();
        }
        if !state.settings.bases.is_empty() {
            state.use_bases();
        }
        state.garage.folder =
            state.settings.folder.as_ref().and_then(|folder| engines::folder::Folder::list(folder).ok());
        context.set_zoom_factor(state.settings.scale.clamp(0.5, 3.0));
        let desk: desk::Desk = stored.and_then(|stored| eframe::get_value(stored, "desk")).unwrap_or_default();
        let is_first_start = stored.is_some_and(|stored| stored.get_string("settings").is_none());
        let mut workspaces = Workspaces::new(stored);
        if files.is_empty() {
            state.restore_vehicles(&desk);
            desk.workspace.into_iter().for_each(|workspace| workspaces.go_to(workspace));
            state.commands.extend(is_first_start.then_some(Command::Welcome));
        }
        state.open_all(&files);
        state.restore_level(&desk);
        Ok(Self {
            workspaces,
            needs_fitting: is_first_start,
            watched_fleet: false,
            before_playing: None,
            split_before: None,
            state,
            loss: window::Loss::default(),
            type_ahead: Default::default(),
            watcher: watcher::Watcher::new(context),
            last_frame: None,
            title: String::new(),
        })
    }

    /// Keeps unsaved edits in this folder, and offers any that were left there.
    fn keep_edits_in(&mut self, folder: &std::path::Path) {
        let (recovery, lost) = recovery::Recovery::begin(folder).unzip();
        self.state.recovery = recovery;
        if let Some(lost) = lost.flatten() {
            self.state.open_dialog(move |state| state.offer_recovery(&lost));
        }
    }

    fn read_input(&mut self, context: &egui::Context) {
        let state = &mut self.state;
        // Escape has taken the focus already, and the field must still see it to drop what was typed.
        let is_escaping = widgets::was_typing(context) && context.input(|input| input.key_pressed(egui::Key::Escape));
        let typing = context.text_edit_focused() || is_escaping || state.dialog.is_some();
        state.sandbox.input = state.devices.read(context, typing, &mut state.settings.bindings, &mut state.commands);
        if state.devices.pads.take_unplugged() {
            state.notices.tell("A gamepad or a wheel was unplugged");
        }
        if let Some(fault) = state.panels.graphics.take_fault() {
            state.notices.object(&format!("The graphics device could not draw something: {fault}"));
        }
        if state.dialog.is_none() {
            let pressed = state.settings.bindings.pressed(context, typing);
            if !pressed.is_empty() {
                // Leaving a field enters its value.
                context.memory_mut(egui::Memory::stop_text_input);
            }
            state.commands.extend(pressed);
        }
        state.open_all(
            &context
                .input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect::<Vec<_>>()),
        );
        self.watcher.watch(state.garage.entries().iter().flat_map(|entry| entry.document.files()));
        if self.watcher.is_due(context) {
            state.look_for_outside_changes();
        }
        state.commands.extend(state.camera.poll(context).map(|picture| Command::Ask(Purpose::ExportPicture(picture))));
    }

    fn carry_out_commands(&mut self, context: &egui::Context) {
        while !self.state.commands.is_empty() {
            context.request_repaint();
            // An edit comes first: saving while a field is being typed in must save what was typed.
            let mut commands = std::mem::take(&mut self.state.commands);
            commands.sort_by_key(|command| !matches!(command, Command::Edit(..) | Command::Shape(..)));
            for command in commands {
                let is_for_fleet = self.workspaces.present == Workspace::Fleet && self.state.fleet.is_edited();
                match command {
                    Command::ShowPane(pane) => self.workspaces.bring_forward(pane),
                    Command::ResetLayout => self.workspaces.reset(),
                    Command::GoTo(workspace) => {
                        self.before_playing = None;
                        self.workspaces.go_to(workspace);
                    }
                    Command::Fill(pane) => {
                        let pane = pane.or(self.workspaces.pointed_at(context.pointer_hover_pos()));
                        self.workspaces.filling = pane.filter(|_| self.workspaces.filling.is_none());
                    }
                    command @ Command::Play(..) => {
                        self.before_playing.get_or_insert_with(|| self.workspaces.bookmark());
                        self.state.run(command);
                    }
                    Command::Save | Command::ShowChanges if is_for_fleet => {
                        self.state.act_on_fleet(FleetAction::Review)
                    }
                    Command::Undo if is_for_fleet => self.state.act_on_fleet(FleetAction::Undo),
                    command => self.state.run(command),
                }
            }
        }
        if !context.input(|input| input.pointer.any_down()) {
            self.state.garage.end_gestures();
            self.state.garage.driven_mut().diagnose();
            self.state.keep_edits();
        }
        self.state.apply_edits();
        self.state.bench.update(&self.state.garage);
        let split = &mut self.state.settings.split;
        match (self.workspaces.present == Workspace::Compare, self.split_before) {
            (true, None) => self.split_before = Some(std::mem::replace(split, true)),
            (false, Some(_)) => *split = self.split_before.take().unwrap_or_default(),
            _ => {}
        }
        if let Some(bookmark) = self.before_playing.take_if(|_| self.state.sandbox.playback.is_none()) {
            self.workspaces.return_to(bookmark);
        }
    }

    /// Its folder is read again whenever the user comes back to it, since they may have changed the files meanwhile.
    fn attend_to_fleet(&mut self, context: &egui::Context) {
        let State { fleet, settings, notices, .. } = &mut self.state;
        let is_shown = self.workspaces.present == Workspace::Fleet;
        let is_watched = is_shown && context.input(|input| input.viewport().focused != Some(false));
        if is_watched && !self.watched_fleet || is_shown && fleet.folder != settings.folder {
            fleet.list(settings.folder.as_deref());
        }
        self.watched_fleet = is_watched;
        if is_shown || fleet.is_busy() {
            fleet.update(&settings.fleet_columns).unwrap_or_else(|error| notices.failure(&error));
        }
        if fleet.is_busy() || is_shown && fleet.unmeasured() > 0 {
            context.request_repaint_after(std::time::Duration::from_millis(150));
        }
    }

    fn update_window(&mut self, context: &egui::Context) {
        self.needs_fitting = self.needs_fitting && !welcome::fit_screen(context);
        let driven = self.state.garage.driven();
        let title = format!("{}{} – Skidpad", if driven.document.is_edited() { "• " } else { "" }, driven.title());
        if title != self.title {
            context.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
        if self.state.quitting.is_some() {
            context.send_viewport_cmd(ViewportCommand::Close);
        } else if !self.state.sandbox.paused {
            context.request_repaint();
        }
    }
}

impl Drop for Editor {
    /// After a panic or the loss of the graphics device, this keeps even the drag that was under way.
    fn drop(&mut self) {
        self.state.keep_edits();
    }
}

impl eframe::App for Editor {
    fn raw_input_hook(&mut self, context: &egui::Context, input: &mut egui::RawInput) {
        if self.type_ahead.filter(input) {
            context.request_repaint();
        }
    }

    /// While the window is minimised, this is all that runs.
    fn logic(&mut self, context: &egui::Context, _: &mut eframe::Frame) {
        let (hidden, closing) =
            context.input(|input| (input.viewport().visible() == Some(false), input.viewport().close_requested()));
        if hidden {
            self.last_frame = None;
            self.state.speaker.play(None);
        }
        if self.loss.has_happened() {
            // No question could be seen.
            context.send_viewport_cmd(ViewportCommand::Close);
        } else if closing && self.state.quitting.is_none() {
            self.state.run(Command::Quit);
            if self.state.quitting.is_none() {
                // There is a question to answer first, which must be seen.
                context.send_viewport_cmd(ViewportCommand::CancelClose);
                context.send_viewport_cmd(ViewportCommand::Minimized(false));
                context.send_viewport_cmd(ViewportCommand::Focus);
            }
        }
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        let (context, started) = (&ui.ctx().clone(), std::time::Instant::now());
        self.read_input(context);
        let now = context.input(|input| input.time);
        self.state.apply_edits();
        self.state.pass_time(self.last_frame.map_or(0.0, |last| now - last), self.state.sandbox.input);
        self.last_frame = (!self.state.sandbox.paused).then_some(now);

        let bar = Frame::new().fill(theme::BACKDROP).inner_margin(Margin::symmetric(8, 0));
        let State { garage, sandbox, bench, settings, commands, speaker, .. } = &mut self.state;
        Panel::top("toolbar").frame(bar).exact_size(32.0).show_separator_line(false).show(ui, |ui| {
            toolbar::show(
                ui,
                &mut View { garage, sandbox, bench, settings, commands },
                self.workspaces.present,
                speaker.has_device(),
            )
        });
        Panel::bottom("timeline").frame(bar).exact_size(26.0).show_separator_line(false).show(ui, |ui| {
            ui.take_available_space();
            timeline::show(ui, sandbox, commands);
        });
        egui::CentralPanel::no_frame().show(ui, |ui| match self.workspaces.filling {
            Some(pane) => self.state.show_alone(ui, pane),
            None => self.workspaces.tree().ui(&mut self.state, ui),
        });
        let viewport = self.workspaces.place_of(Pane::Viewport).filter(|place| place.width() > 480.0);
        self.state.notices.show(context, viewport.unwrap_or(ui.max_rect().shrink2(egui::vec2(0.0, 56.0))));
        let corner = viewport.unwrap_or(ui.max_rect()).right_top() + egui::vec2(-8.0, 8.0);
        self.state.attend_to_level(corner);
        self.state.manual.take_if(|manual| !manual.show(context));
        self.state.show_dialog();
        self.carry_out_commands(context);
        self.state.attend_to_link(corner + egui::vec2(0.0, 44.0));
        self.attend_to_fleet(context);
        self.update_window(context);
        self.state.settings.scale = context.zoom_factor();
        widgets::remember_typing(context);
        self.state.panels.graphics.finish();
        self.state.times.frame(started.elapsed(), context.input(|input| input.unstable_dt));
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        // The split that the Compare workspace brings is not the user's own choice.
        let split = self.state.settings.split;
        self.state.settings.split = self.split_before.unwrap_or(split);
        eframe::set_value(storage, "settings", &self.state.settings);
        self.state.settings.split = split;
        self.workspaces.save(storage);
        let mut desk = self.state.quitting.clone().unwrap_or_else(|| self.state.desk());
        desk.workspace = Some(self.workspaces.present);
        eframe::set_value(storage, "desk", &desk);
    }

    fn persist_egui_memory(&self) -> bool {
        false
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        theme::BACKDROP.to_normalized_gamma_f32()
    }
}
