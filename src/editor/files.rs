//! Opening, saving, reloading and closing, in ways that lose nothing unasked.

use std::{
    io::Write,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    State,
    commands::{After, Command, Purpose, Spawn},
    garage::Entry,
    import::{self, Import},
    pane::Pane,
    panels::log::GameLog,
    widgets,
};
use crate::{
    Error,
    document::{
        Edit,
        save::{OnConflict, require_ending},
    },
    engines,
    engines::folder::Folder,
    lab::{
        recording::Recording,
        session::{Id, Pilot},
        sheet::Sheet,
    },
    report::csv,
};

impl State {
    pub(super) fn add_preset(&mut self, preset: &'static str) -> Option<Id> {
        let document = engines::preset(preset).map_err(|error| self.notices.failure(&error)).ok()?;
        Some(self.garage.add(document, Some(preset)))
    }

    /// Drives a preset: a `fresh` one, or else the one that is already open.
    pub(super) fn open_preset(&mut self, preset: &'static str, fresh: bool) {
        let open =
            self.garage.entries().iter().rfind(|entry| entry.preset == Some(preset) && !fresh).map(|entry| entry.id);
        if let Some(id) = open.or_else(|| self.add_preset(preset)) {
            self.garage.drive(id);
        }
    }

    /// Opens all that can be opened, and drives the first.
    pub(super) fn open_all(&mut self, files: &[PathBuf]) {
        let (mut first, mut failure) = (None, None::<Error>);
        for file in files {
            if let Err(error) = self.open_file(file) {
                _ = writeln!(std::io::stderr(), "{error}");
                failure.get_or_insert(error);
                continue;
            }
            // Naming a preset is asking for it to be open, so it is not put away when the next one is driven.
            self.garage.driven_mut().keep |= files.len() > 1;
            first.get_or_insert(self.garage.driven().id);
        }
        if let Some(id) = first {
            self.garage.drive(id);
        }
        if let Some(error) = failure {
            self.notices.failure(&error);
        }
    }

    /// Opens a vehicle and drives it, or opens a recorded drive and loops it.
    pub(super) fn open_file(&mut self, file: &Path) -> Result<(), Error> {
        let ends_in = |known: &str| file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(known));
        if ends_in(Recording::EXTENSION) {
            let recording = Arc::new(Recording::open(file)?);
            self.sandbox.recording = Some(recording.clone());
            self.commands.push(Command::SetPilot(if recording.has_line() {
                Pilot::Line(recording)
            } else {
                Pilot::Inputs(recording)
            }));
        } else if file.is_dir() {
            self.commands.push(Command::ShowPane(Pane::Fleet));
            return self.use_path(&Purpose::Folder, file);
        } else if ends_in("csv") {
            return self.use_path(&Purpose::OpenLog, file);
        } else if import::ENDINGS.into_iter().any(ends_in) {
            return self.use_path(&Purpose::ImportModel, file);
        } else if let Some(preset) = crate::preset_names().find(|name| file.as_os_str() == *name && !file.is_file()) {
            self.open_preset(preset, false);
            return Ok(());
        } else {
            let id = match self.garage.find_file(file) {
                Some(id) => id,
                None => self.garage.add(crate::open(file)?, None),
            };
            self.garage.drive(id);
        }
        self.settings.note_recent(file);
        self.notices.success(format!("Opened {}", file.file_name().unwrap_or_default().display()));
        Ok(())
    }

    pub(super) fn save(&mut self, id: Id, after: After) {
        let Some(entry) = self.garage.get(id) else { return };
        let Some(file) = entry.document.file().map(Path::to_owned) else {
            return self.ask_for_path(Purpose::Save(id, after));
        };
        if !self.ask_before_saving(id, after)
            && let Err(error) = self.save_as(id, &file, after, OnConflict::Refuse)
        {
            self.notices.failure(&error);
        }
    }

    pub(super) fn save_as(&mut self, id: Id, file: &Path, after: After, on_conflict: OnConflict) -> Result<(), Error> {
        if self.garage.find_file(file).is_some_and(|other| other != id) {
            return Err(Error::io(file, "save it", "that file is open as another vehicle. Close that one first"));
        }
        let Some(entry) = self.garage.get_mut(id) else { return Ok(()) };
        let saved = entry.document.save(file, on_conflict)?;
        entry.preset = None;
        entry.outside_changes.clear();
        entry.broken_on_disk = None;
        self.settings.note_recent(file);
        let others = saved.written.iter().filter(|written| written.file != file).map(ToString::to_string);
        let remarks = saved.remarks.iter().map(|remark| format!("Note: {remark}."));
        let lines: Vec<_> = [format!("Saved {}", file.display())].into_iter().chain(others).chain(remarks).collect();
        self.notices.success(widgets::quoted(&lines.join("\n")));
        self.go_on(id, after);
        Ok(())
    }

    /// Goes on with closing or quitting, once this vehicle's edits are saved or given up.
    pub(super) fn go_on(&mut self, id: Id, after: After) {
        match after {
            After::Nothing => {}
            After::Close => self.put_away(id),
            After::Quit => {
                self.settled.push(id);
                self.quit();
            }
        }
    }

    fn put_away(&mut self, id: Id) {
        if self.garage.entries().len() == 1 {
            self.add_preset(super::FIRST_PRESET);
        }
        self.garage.close(id);
    }

    pub(super) fn close(&mut self, id: Id) {
        if self.garage.get(id).is_some_and(|entry| entry.document.is_edited()) {
            self.open_dialog(move |state| state.ask_to_save(id, After::Close));
        } else {
            self.go_on(id, After::Close);
        }
    }

    pub(super) fn quit(&mut self) {
        self.dialog = None;
        match self.garage.entries().iter().find(|entry| entry.document.is_edited() && !self.settled.contains(&entry.id))
        {
            Some(&Entry { id, .. }) => self.open_dialog(move |state| state.ask_to_save(id, After::Quit)),
            None if self.fleet.is_edited() => self.review_fleet(After::Quit),
            None => {
                self.quitting = Some(self.desk());
                // Edits that were given up must not be offered for recovery.
                std::mem::take(&mut self.settled).into_iter().for_each(|id| self.put_away(id));
            }
        }
    }

    /// Where a dialog for this purpose starts.
    pub(super) fn suggested_path(&self, purpose: &Purpose) -> PathBuf {
        let saved = if let Purpose::Save(id, _) = purpose { self.garage.get(*id) } else { None };
        let entry = saved.unwrap_or(self.garage.driven());
        let near = entry
            .document
            .file()
            .or(self.settings.recent.first().map(PathBuf::as_path))
            .and_then(|file| std::path::absolute(file).ok());
        let folder = near
            .and_then(|file| Some(file.parent()?.to_owned()))
            .or_else(|| std::env::current_dir().ok())
            .unwrap_or_default();
        let name =
            entry.document.blueprint().vehicle().name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "-");
        let stem =
            entry.document.file().and_then(Path::file_stem).map_or(name, |stem| stem.to_string_lossy().into_owned());
        folder.join(self.ending(purpose).map(|ending| format!("{stem}.{ending}")).unwrap_or_default())
    }

    /// The usual ending of the file that is to be written.
    pub(super) fn ending(&self, purpose: &Purpose) -> Option<&'static str> {
        match purpose {
            Purpose::Open
            | Purpose::ImportModel
            | Purpose::OpenLevel
            | Purpose::OpenPoints
            | Purpose::OpenTyre(..)
            | Purpose::OpenTrailer
            | Purpose::OpenLog
            | Purpose::DriveLike
            | Purpose::Base
            | Purpose::Folder => None,
            Purpose::Save(id, _) => self.garage.get(*id).map(|entry| entry.document.format().about().endings[0]),
            Purpose::Export(to, _) => Some(to.endings[0]),
            Purpose::SaveDrive => Some(Recording::EXTENSION),
            Purpose::ExportTable(_) | Purpose::ExportFleet(_) => Some("csv"),
            Purpose::ExportPicture(_) => Some("png"),
        }
    }

    /// Does what a path was asked for.
    pub(super) fn use_path(&mut self, purpose: &Purpose, file: &Path) -> Result<(), Error> {
        if let Some(ending) = self.ending(purpose).filter(|_| !matches!(purpose, Purpose::Save(..))) {
            require_ending(file, &[ending], "this is of another kind")?;
            self.garage.entries().iter().try_for_each(|entry| entry.document.refuse_as_output(file))?;
        }
        match purpose {
            Purpose::Open => return self.open_file(file),
            Purpose::OpenLevel => return self.open_level(file),
            Purpose::OpenPoints => {
                self.panels.curves.fit_to(file.display().to_string(), Sheet::open(file)?);
                return Ok(());
            }
            Purpose::OpenTyre(axles, law) => {
                require_ending(file, &["tir"], "this is no tyre file")?;
                crate::open(file)?;
                let typed = law.map_or_else(|| file.display().to_string(), |law| format!("{law}({})", file.display()));
                self.commands.extend(axles.iter().map(|axle| Command::Edit(axle.clone(), Edit::Typed(typed.clone()))));
                return Ok(());
            }
            Purpose::OpenTrailer => {
                crate::open(file)?;
                self.commands.push(Command::tow(file.display().to_string()));
                return Ok(());
            }
            Purpose::OpenLog => {
                let name = file.file_name().unwrap_or_default().display().to_string();
                self.panels.log = Some(GameLog::new(name, Sheet::open(file)?));
                self.commands.push(Command::ShowPane(Pane::Log));
                return Ok(());
            }
            Purpose::ImportModel => {
                let mut import = Import::of(file)?;
                self.open_dialog(move |state| state.import(&mut import));
                return Ok(());
            }
            Purpose::Base => return self.add_base(file),
            Purpose::DriveLike => return self.try_to_run(Command::DriveLike(Spawn::File(file.to_owned()))),
            Purpose::ExportFleet(rows) => self.fleet.export(rows, file)?,
            Purpose::Folder if self.fleet.is_edited() => {
                return Err(Error::io(file, "list it", "the fleet has changes. Save or discard those first"));
            }
            Purpose::Folder => {
                self.garage.folder = Some(Folder::list(file)?);
                self.settings.folder = std::path::absolute(file).ok().filter(|folder| folder.to_str().is_some());
                return Ok(());
            }
            &Purpose::Save(id, after) => {
                let own = self.garage.find_file(file) == Some(id);
                if !own {
                    return self.save_as(id, file, after, OnConflict::Refuse);
                }
                self.save(id, after);
                return Ok(());
            }
            &Purpose::Export(to, rate) => {
                self.begin_export(file, to, rate);
                return Ok(());
            }
            Purpose::SaveDrive => self.sandbox.recording.iter().try_for_each(|recording| recording.save(file))?,
            Purpose::ExportTable(time) => {
                let entrants = self.sandbox.shown().entrants();
                let names: Vec<String> = entrants.iter().map(|entrant| self.garage.title_of(entrant.id)).collect();
                let sources = entrants.iter().zip(&names).map(|(entrant, name)| csv::Source {
                    name,
                    blueprint: entrant.run.world().vehicle().blueprint(),
                    telemetry: &entrant.run.telemetry,
                });
                csv::write(file, &sources.collect::<Vec<_>>(), time.clone())?;
            }
            Purpose::ExportPicture(picture) => super::picture::write(file, picture)?,
        }
        self.notices.success(format!("Saved {}", file.display()));
        Ok(())
    }
}
