//! Carrying out the commands.

use egui::Key;

use super::{
    State,
    commands::{After, Command, Purpose},
    garage::Entry,
    pane::{Pane, Workspace},
    settings::CurveGroup,
};
use crate::{
    Error,
    document::{Edit, Origin},
    lab::{curves::upkeep, run::Action, session::Id, study::Knob},
    model::Path,
};

/// The speeds that slow motion goes through.
const SPEEDS: [f64; 3] = [1.0, 0.25, 0.05];

impl State {
    pub(super) fn run(&mut self, command: Command) {
        if let Err(error) = self.try_to_run(command) {
            self.notices.failure(&error);
        }
    }

    pub(super) fn try_to_run(&mut self, command: Command) -> Result<(), Error> {
        let driven = self.garage.driven().id;
        match command {
            Command::New(preset) => self.open_preset(preset, true),
            Command::Open => self.ask_for_path(Purpose::Open),
            Command::OpenTyped => self.ask_for_typed_path(Purpose::Open),
            Command::OpenFile(file) => self.open_file(&file)?,
            Command::Save => self.save(driven, After::Nothing),
            Command::SaveAs => self.ask_for_path(Purpose::Save(driven, After::Nothing)),
            Command::SaveVariant => self.ask_for_variant(),
            Command::ChooseBases => self.open_dialog(Self::choose_bases),
            Command::Fleet(action) => self.act_on_fleet(action),
            Command::DriveLike(other) => {
                let other = self.blueprint_of(other)?;
                self.panels.study.imitate(driven, &self.garage.driven().document, other);
                self.commands.push(Command::ShowPane(Pane::Study));
            }
            Command::ShowChanges => self.show_changes(),
            Command::Export => self.choose_export(),
            Command::Link => self.toggle_link()?,
            Command::Fix(ailment) => self.find_fix(ailment),
            Command::TryAsGhost(proposal) => self.try_as_ghost(&proposal),
            Command::Explain(metric) => {
                self.panels.study.explain(driven, metric);
                self.commands.push(Command::ShowPane(Pane::Study));
            }
            Command::Vary(path) => match Knob::below(&self.garage.driven().document, &path) {
                Ok(knobs) => {
                    knobs.into_iter().for_each(|knob| self.panels.study.vary(driven, knob));
                    self.commands.push(Command::ShowPane(Pane::Study));
                }
                Err(error) => self.notices.refusal(&error),
            },
            Command::Close => self.close(driven),
            Command::CloseVehicle(id) => self.close(id),
            Command::Quit => {
                self.settled.clear();
                self.quit();
            }
            Command::Undo if self.garage.driven_mut().document.undo() => self.sandbox.session.mark("Undo".to_owned()),
            Command::Redo if self.garage.driven_mut().document.redo() => self.sandbox.session.mark("Redo".to_owned()),
            Command::Undo | Command::Redo => {}
            Command::RevertAll => self.edit(&Path::ROOT, Edit::Revert),
            Command::Edit(path, edit) => self.edit(&path, edit),
            Command::Shape(name, path, edit) => _ = self.edit_as(name, &path, edit),
            Command::Inspect(path) => {
                self.panels.inspector.shows_handles = true;
                self.panels.inspector.reveal(&self.garage.driven().document, &path);
                self.commands.push(Command::ShowPane(Pane::Inspector));
            }
            Command::HideHandles => self.panels.inspector.shows_handles = false,
            Command::Object(text) => self.notices.object(&text),
            Command::Search => {
                self.panels.inspector.focus_search = true;
                self.commands.push(Command::ShowPane(Pane::Inspector));
            }
            Command::Drive(id) => self.garage.take_over(id),
            Command::DrivePreset(preset) => self.open_preset(preset, false),
            Command::Compare(id) => self.compare(id),
            Command::ComparePreset(preset) => self.compare_preset(preset),
            Command::Pin => self.pin(),
            Command::Swap if self.garage.is_comparing() => {
                self.garage.swap();
                self.sandbox.session.mark(format!("Swapped to {}", self.garage.driven().title()));
            }
            Command::Swap => {
                let pin = self.settings.bindings.key_name(Key::G);
                self.notices
                    .tell(format!("To swap tunes, first compare with another vehicle, or pin this tune with {pin}"));
            }
            Command::Pause => self.sandbox.paused = !self.sandbox.paused,
            Command::Step => self.sandbox.step_once(),
            Command::SlowMotion => {
                self.sandbox.speed = SPEEDS.into_iter().find(|&speed| speed < self.sandbox.speed).unwrap_or(SPEEDS[0])
            }
            Command::Reset => self.sandbox.live().restart(),
            Command::SetUpright => self.sandbox.live().set_upright(),
            Command::NextCamera => self.settings.rig.next(),
            Command::Act(index, action) => self.sandbox.live().act(index, &action),
            Command::Spawn(spawn) => self.spawn(spawn)?,
            Command::ListFolder(Some(folder)) => self.use_path(&Purpose::Folder, &folder)?,
            Command::ListFolder(None) => (self.garage.folder, self.settings.folder) = (None, None),
            Command::NextSeat => self.next_seat(),
            Command::GetInOrOut => self.get_in_or_out(),
            Command::CoupleOrUncouple => self.couple_or_uncouple(),
            Command::Mute => self.settings.muted = !self.settings.muted,
            Command::ProvingGround => {
                self.level = None;
                self.set_ground(crate::sim::proving_ground::build());
            }
            Command::SetUpLevel => self.level.iter_mut().for_each(|level| level.shows_window = true),
            Command::LookFrom(mode) => {
                self.settings.rig.mode = if self.settings.rig.mode == mode { Default::default() } else { mode }
            }
            Command::XRay => self.settings.overlays.x_ray ^= true,
            Command::Manual(page) => self.manual = Some(super::manual::Manual::at(page)),
            Command::Welcome => self.open_dialog(Self::welcome),
            Command::JumpTo(place) => {
                let place = self.sandbox.session.lead().run.world().ground().places[place].clone();
                self.sandbox.live().jump_to(place.position, place.heading);
            }
            Command::SetPilot(pilot) => self.sandbox.live().set_pilot(pilot),
            Command::SetPace(pace) => self.sandbox.session.set_pace(pace),
            Command::Record => self.toggle_recording(),
            Command::LookAt(time) => {
                self.sandbox.paused = time.is_some();
                self.sandbox.shown_mut().look_at(time);
            }
            Command::ResumeHere => {
                self.sandbox.session.resume_here();
                self.sandbox.paused = false;
            }
            Command::Play(id, manoeuvre) => self.play(id, manoeuvre),
            Command::ShowShaker => {
                self.settings.curves = CurveGroup::Suspension;
                self.panels.curves.show_shaker();
                self.commands.push(Command::GoTo(Workspace::Curves));
            }
            Command::StopPlaying => {
                self.panels.gun.in_hand = false;
                self.sandbox.stop_playing();
            }
            Command::Ask(purpose) => self.ask_for_path(purpose),
            Command::Photograph(rect) => self.camera.request(rect),
            Command::ShowKeys => self.settings.show_keys = !self.settings.show_keys,
            Command::Palette => self.open_palette(),
            Command::Rebind => {
                let mut dialog = super::input::rebinding::Rebinding::default();
                self.open_dialog(move |it| dialog.show(&it.context, &mut it.settings.bindings, &mut it.devices.pads));
            }
            Command::ShowTimes => self.settings.show_times = !self.settings.show_times,
            Command::ShowPane(_) | Command::GoTo(_) | Command::Fill(_) | Command::ResetLayout => {}
        }
        Ok(())
    }

    pub(super) fn edit(&mut self, path: &Path, edit: Edit) {
        let document = &self.garage.driven().document;
        let grown = match (&edit, path.split_last()) {
            (Edit::Duplicate, Some((list, _))) => Some(list),
            (Edit::Add(_), _) => Some(path.clone()),
            (Edit::Append, _) if document.resizable().contains(path) => Some(path.clone()),
            _ => None,
        };
        let items = |state: &Self, list: &Path| {
            list.get(state.garage.driven().document.values())
                .and_then(|items| items.as_array().cloned())
                .unwrap_or_default()
        };
        let before = grown.as_ref().map(|list| items(self, list)).unwrap_or_default();
        let name = if *path == Path::ROOT { "Whole vehicle".to_owned() } else { path.to_string() };
        if let (true, Some(list)) = (self.edit_as(&name, path, edit), grown) {
            // Each format has its own place for a new item.
            let kept = before.iter().zip(items(self, &list)).take_while(|(old, now)| *old == now).count();
            self.commands.push(Command::Inspect(list.index(kept)));
        }
    }

    /// `name` is what the time line calls it. Gives whether it changed anything.
    fn edit_as(&mut self, name: &str, path: &Path, edit: Edit) -> bool {
        let Entry { document, open_templates, .. } = self.garage.driven_mut();
        let lists = [Some(path.clone()), path.split_last().map(|(list, _)| list)];
        let is_resizing = lists.iter().flatten().any(|list| document.resizable().contains(list));
        let touched = match &edit {
            Edit::Inline | Edit::Revert => Vec::new(),
            // A format that adds or removes a block leaves its templates as they are.
            Edit::Append | Edit::Duplicate | Edit::Remove if is_resizing => Vec::new(),
            Edit::SetAll(values) => values.iter().map(|value| &value.0).collect(),
            _ => vec![path],
        };
        let mut sources = touched.into_iter().map(|path| (document.source(path), path.clone()));
        if let Some((source, path)) =
            sources.find(|(source, _)| source.origin == Origin::Template && !open_templates.contains(&source.name))
        {
            self.open_dialog(move |state| state.ask_about_template(&source.name, &path, &edit));
            return false;
        }
        let before = document.blueprint().clone();
        let changes_kind = matches!(edit, Edit::Choose(_));
        let is_revert = edit == Edit::Revert;
        match document.edit(path, edit) {
            Ok(()) if std::sync::Arc::ptr_eq(&before, document.blueprint()) => {}
            Ok(()) => {
                if changes_kind {
                    upkeep::carry_over(&before, document, path);
                } else if self.settings.holds_ride_height && !is_revert {
                    let held = Edit::SetAll(upkeep::hold_ride_height(&before, document));
                    document.edit(&Path::ROOT, held).unwrap_or_else(|error| self.notices.refusal(&error));
                }
                self.sandbox.session.mark(name.to_owned());
                return true;
            }
            Err(error) => self.notices.refusal(&error),
        }
        false
    }

    fn couple_or_uncouple(&mut self) {
        let session = self.sandbox.live();
        let was_towing = session.lead().run.world().is_towing();
        session.act(None, &Action::CoupleOrUncouple);
        self.notices.tell(match (was_towing, session.lead().run.world().is_towing()) {
            (true, _) => "Uncoupled",
            (false, true) => "Coupled",
            (false, false) => {
                "There is nothing to tow. Choose a trailer in the Edit menu, or back up to a spawned vehicle"
            }
        });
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
