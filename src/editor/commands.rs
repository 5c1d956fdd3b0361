//! The one list of commands behind menus, buttons and shortcuts.

use std::path::PathBuf;

use egui::{Key, KeyboardShortcut, Modifiers};

use super::{
    State,
    bindings::Bindings,
    changes::Changes,
    dialogs::{Dialog, Purpose},
    exporting::Exporting,
    files::After,
    garage::Entry,
    layout::Pane,
    proposal::Proposal,
};
use crate::{
    Error,
    document::{Edit, Origin},
    lab::{
        bench::Metric,
        run::Action,
        session::{Id, Pilot},
        study::Knob,
    },
    model::{Ailment, Path, Step, law::GameEngine},
};

#[derive(Debug, Clone, PartialEq)]
pub enum Command {
    New(&'static str),
    Open,
    OpenTyped,
    OpenFile(PathBuf),
    Save,
    SaveAs,
    ShowChanges,
    Export,
    /// Looks for a cure, and shows it.
    Fix(Ailment),
    TryAsGhost(Proposal),
    /// Finds what moves this result.
    Explain(Metric),
    /// Adds this number to those that a sweep or the tuner may change.
    Vary(Path),
    Close,
    CloseVehicle(Id),
    Quit,
    Undo,
    Redo,
    RevertAll,
    /// Of the driven vehicle.
    Edit(Path, Edit),
    /// Shows this property in the inspector.
    Inspect(Path),
    Search,
    Drive(Id),
    DrivePreset(&'static str),
    Compare(Id),
    ComparePreset(&'static str),
    Pin,
    Swap,
    Pause,
    Step,
    SlowMotion,
    Reset,
    SetUpright,
    NextCamera,
    JumpTo(usize),
    SetPilot(Pilot),
    Record,
    /// Looks at a time of the past, or at the present.
    LookAt(Option<f64>),
    ResumeHere,
    /// Plays a vehicle's run of the manoeuvre with this index.
    Play(Id, usize),
    StopPlaying,
    Ask(Purpose),
    /// In the world of the running vehicle at this index, or of them all.
    Act(Option<usize>, Action),
    Spawn(Spawn),
    ListFolder(Option<PathBuf>),
    NextSeat,
    GetInOrOut,
    Mute,
    /// Back from the user's level.
    ProvingGround,
    ShowKeys,
    Palette,
    Rebind,
    ShowTimes,
    ShowPane(Pane),
    ResetLayout,
}

/// A vehicle to stand in the sandbox beside the driven one.
#[derive(Debug, Clone, PartialEq)]
pub enum Spawn {
    Preset(&'static str),
    Open(Id),
    File(PathBuf),
}

const fn key(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::NONE, key)
}

const fn with(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND, key)
}

const fn shifted(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), key)
}

/// Those with more modifiers come first, since a shortcut also matches when Shift is added to it.
pub const SHORTCUTS: [(Command, &str, KeyboardShortcut); 27] = [
    (Command::SaveAs, "Save as…", shifted(Key::S)),
    (Command::OpenTyped, "Open by path…", shifted(Key::O)),
    (Command::Redo, "Redo", shifted(Key::Z)),
    (Command::Redo, "Redo", with(Key::Y)),
    (Command::Open, "Open…", with(Key::O)),
    (Command::Save, "Save", with(Key::S)),
    (Command::ShowChanges, "Show the changes…", with(Key::D)),
    (Command::Export, "Export to a game…", with(Key::E)),
    (Command::Palette, "Find a command…", with(Key::K)),
    (Command::Close, "Close", with(Key::W)),
    (Command::Quit, "Quit", with(Key::Q)),
    (Command::Undo, "Undo", with(Key::Z)),
    (Command::Search, "Find a property", with(Key::F)),
    (Command::Pause, "Pause or play", key(Key::P)),
    (Command::Step, "Single step", key(Key::Period)),
    (Command::SlowMotion, "Slow motion", key(Key::T)),
    (Command::Reset, "Reset", key(Key::R)),
    (Command::SetUpright, "Set upright", key(Key::F)),
    (Command::NextCamera, "Next camera", key(Key::C)),
    (Command::Pin, "Pin this tune as a ghost", key(Key::G)),
    (Command::Swap, "Swap tunes", key(Key::X)),
    (Command::NextSeat, "Next seat", key(Key::Y)),
    (Command::GetInOrOut, "Get out or in", key(Key::U)),
    (Command::Mute, "Mute or unmute", key(Key::M)),
    (Command::Record, "Record a drive", key(Key::F9)),
    (Command::StopPlaying, "Back to driving", key(Key::Escape)),
    (Command::ShowKeys, "Show the keys", key(Key::F1)),
];

/// Those that a menu and the palette both offer, and that have no shortcut.
pub const UNBOUND: [(Command, &str); 7] = [
    (Command::Ask(Purpose::ImportModel), "Import a model…"),
    (Command::Ask(Purpose::OpenLevel), "Open a level…"),
    (Command::Ask(Purpose::Folder), "List a folder…"),
    (Command::RevertAll, "Revert to saved"),
    (Command::Rebind, "Keys and gamepad…"),
    (Command::ShowTimes, "Show frame and step times"),
    (Command::ResetLayout, "Reset the layout"),
];

/// Only those without a modifier can be rebound.
fn bound(usual: KeyboardShortcut, bindings: &Bindings) -> KeyboardShortcut {
    if usual.modifiers.is_none() { key(bindings.key(usual.logical_key)) } else { usual }
}

/// The speeds that slow motion goes through.
const SPEEDS: [f64; 3] = [1.0, 0.25, 0.05];

impl Command {
    /// Its name and its shortcut, as a menu shows them.
    pub fn describe(&self, context: &egui::Context, bindings: &Bindings) -> (&'static str, String) {
        if let Some((_, name, shortcut)) = SHORTCUTS.iter().find(|(command, ..)| command == self) {
            return (*name, context.format_shortcut(&bound(*shortcut, bindings)).replace("Period", "."));
        }
        (UNBOUND.iter().find(|(command, _)| command == self).map_or("", |(_, name)| *name), String::new())
    }

    /// The commands whose shortcuts were pressed. While `typing`, a text field keeps plain keys and its own undo.
    pub fn pressed(context: &egui::Context, typing: bool, bindings: &Bindings) -> Vec<Self> {
        let mut pressed = Vec::new();
        for (command, _, shortcut) in SHORTCUTS {
            let usable = match command {
                Self::Undo | Self::Redo => !typing,
                Self::StopPlaying => !typing && !egui::Popup::is_any_open(context),
                _ => !typing || shortcut.modifiers.command,
            };
            if usable {
                let KeyboardShortcut { modifiers, logical_key } = bound(shortcut, bindings);
                let count = context.input_mut(|input| input.count_and_consume_key(modifiers, logical_key));
                pressed.extend(std::iter::repeat_n(command, count));
            }
        }
        pressed
    }
}

impl State {
    pub(super) fn run(&mut self, command: Command) {
        if let Err(error) = self.try_to_run(command) {
            self.notices.failure(&error);
        }
    }

    fn try_to_run(&mut self, command: Command) -> Result<(), Error> {
        let driven = self.garage.driven().id;
        match command {
            Command::New(preset) => self.open_preset(preset, true),
            Command::Open => self.ask_for_path(Purpose::Open),
            Command::OpenTyped => self.dialog = Some(Dialog::typed(Purpose::Open, self.suggested_path(&Purpose::Open))),
            Command::OpenFile(file) => self.open_file(&file)?,
            Command::Save => self.save(driven, After::Nothing),
            Command::SaveAs => self.ask_for_path(Purpose::Save(driven, After::Nothing)),
            Command::ShowChanges => self.dialog = Some(Dialog::Changes(Changes::of(&self.garage.driven().document))),
            Command::Export => {
                let rate = self.garage.driven().document.blueprint().vehicle().step_rate;
                // Most exports are for another engine than Skidpad's.
                let first = GameEngine::destinations().find(|to| to.id != "native");
                self.dialog = first.map(|to| Dialog::Export(Exporting::Choosing(to, rate)));
            }
            Command::Fix(ailment) => self.find_fix(ailment),
            Command::TryAsGhost(proposal) => self.try_as_ghost(&proposal),
            Command::Explain(metric) => {
                self.study.explain(driven, metric);
                self.commands.push(Command::ShowPane(Pane::Study));
            }
            Command::Vary(path) => match Knob::below(&self.garage.driven().document, &path) {
                Ok(knobs) => {
                    knobs.into_iter().for_each(|knob| self.study.vary(driven, knob));
                    self.commands.push(Command::ShowPane(Pane::Study));
                }
                Err(error) => self.notices.refusal(&error),
            },
            Command::Close => self.close(driven),
            Command::CloseVehicle(id) => self.close(id),
            Command::Quit => self.quit(),
            Command::Undo if self.garage.driven_mut().document.undo() => self.session.mark("Undo".to_owned()),
            Command::Redo if self.garage.driven_mut().document.redo() => self.session.mark("Redo".to_owned()),
            Command::Undo | Command::Redo => {}
            Command::RevertAll => self.edit(&Path::ROOT, Edit::Revert),
            Command::Edit(path, edit) => self.edit(&path, edit),
            Command::Inspect(path) => {
                self.inspector.shows_handles = true;
                self.inspector.reveal(&self.garage.driven().document, &path);
                self.commands.push(Command::ShowPane(Pane::Inspector));
            }
            Command::Search => {
                self.inspector.focus_search = true;
                self.commands.push(Command::ShowPane(Pane::Inspector));
            }
            Command::Drive(id) => self.garage.drive(id),
            Command::DrivePreset(preset) => self.open_preset(preset, false),
            Command::Compare(id) => self.compare(id),
            Command::ComparePreset(preset) => self.compare_preset(preset),
            Command::Pin => self.pin(),
            Command::Swap if self.garage.is_comparing() => {
                self.garage.swap();
                self.session.mark(format!("Swapped to {}", self.garage.driven().title()));
            }
            Command::Swap => {
                let pin = self.settings.bindings.key_name(Key::G);
                self.notices
                    .tell(format!("To swap tunes, first compare with another vehicle, or pin this tune with {pin}"));
            }
            Command::Pause => self.paused = !self.paused,
            Command::Step => self.step_once(),
            Command::SlowMotion => {
                self.speed = SPEEDS.into_iter().find(|&speed| speed < self.speed).unwrap_or(SPEEDS[0])
            }
            Command::Reset => self.live().restart(),
            Command::SetUpright => self.live().set_upright(),
            Command::NextCamera => self.settings.rig.next(),
            Command::Act(index, action) => self.live().act(index, &action),
            Command::Spawn(spawn) => self.spawn(spawn)?,
            Command::ListFolder(Some(folder)) => self.use_path(&Purpose::Folder, &folder)?,
            Command::ListFolder(None) => (self.folder, self.settings.folder) = (None, None),
            Command::NextSeat => self.next_seat(),
            Command::GetInOrOut => self.get_in_or_out(),
            Command::Mute => self.settings.muted = !self.settings.muted,
            Command::ProvingGround => self.set_ground(crate::sim::proving_ground::build()),
            Command::JumpTo(place) => {
                let place = self.session.lead().run.world().ground().places[place].clone();
                self.live().jump_to(place.position, place.heading);
            }
            Command::SetPilot(pilot) => self.live().set_pilot(pilot),
            Command::Record => self.toggle_recording(),
            Command::LookAt(time) => {
                self.paused = time.is_some();
                self.shown_mut().look_at(time);
            }
            Command::ResumeHere => {
                self.session.resume_here();
                self.paused = false;
            }
            Command::Play(id, manoeuvre) => self.play(id, manoeuvre),
            Command::StopPlaying => {
                self.gun.in_hand = false;
                self.stop_playing();
            }
            Command::Ask(purpose) => self.ask_for_path(purpose),
            Command::ShowKeys => self.settings.show_keys = !self.settings.show_keys,
            Command::Palette => self.dialog = Some(Dialog::Palette(Default::default())),
            Command::Rebind => self.dialog = Some(Dialog::Shortcuts),
            Command::ShowTimes => self.settings.show_times = !self.settings.show_times,
            Command::ShowPane(_) | Command::ResetLayout => {}
        }
        Ok(())
    }

    pub(super) fn edit(&mut self, path: &Path, edit: Edit) {
        let Entry { document, open_templates, .. } = self.garage.driven_mut();
        let touched = match &edit {
            Edit::Inline | Edit::Revert => Vec::new(),
            Edit::SetAll(values) => values.iter().map(|value| &value.0).collect(),
            _ => vec![path],
        };
        let mut sources = touched.into_iter().map(|path| (document.source(path), path.clone()));
        if let Some((source, path)) =
            sources.find(|(source, _)| source.origin == Origin::Template && !open_templates.contains(&source.name))
        {
            self.dialog = Some(Dialog::Template(source.name, path, edit));
            return;
        }
        let added = match (&edit, path.split_last()) {
            (Edit::Duplicate, Some((list, &Step::Index(index)))) => Some(list.index(index + 1)),
            (Edit::Add(_), _) => {
                path.get(document.values()).and_then(|list| list.as_array()).map(|list| path.index(list.len()))
            }
            _ => None,
        };
        let before = document.blueprint().clone();
        match document.edit(path, edit) {
            Ok(()) if std::sync::Arc::ptr_eq(&before, document.blueprint()) => {}
            Ok(()) => {
                self.session.mark(if *path == Path::ROOT { "Whole vehicle".to_owned() } else { path.to_string() });
                self.commands.extend(added.map(Command::Inspect));
            }
            Err(error) => self.notices.refusal(&error),
        }
    }

    pub(super) fn compare(&mut self, id: Id) {
        if !self.garage.toggle_compared(id) {
            self.notices.tell(format!(
                "Up to {} vehicles run at once. Stop comparing with one first",
                super::garage::MAX_RUNNING
            ));
        }
    }

    /// The driven vehicle may itself be this preset, edited. Then it is compared with a fresh one.
    fn compare_preset(&mut self, preset: &'static str) {
        let compared = self.garage.running().skip(1).find(|entry| entry.preset == Some(preset)).map(|entry| entry.id);
        if let Some(id) = compared.or_else(|| self.add_preset(preset)) {
            self.compare(id);
        }
    }

    fn pin(&mut self) {
        let driven = self.garage.driven();
        let name = |number: usize| format!("{} · pin {number}", driven.document.blueprint().vehicle().name);
        let unused = (1..).map(name).find(|name| self.garage.entries().iter().all(|entry| entry.title() != *name));
        let id = self.garage.add(driven.document.snapshot(unused.unwrap_or_default()), None);
        self.compare(id);
    }
}
