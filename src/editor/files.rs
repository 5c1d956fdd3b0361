//! Opening, saving, reloading and closing, in ways that lose nothing unasked.

use std::{
    io::Write,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    State,
    commands::Command,
    dialogs::{Dialog, Purpose},
    folder::Folder,
    import::{self, Import},
};
use crate::{
    Error,
    export::csv,
    formats,
    lab::{
        recording::Recording,
        session::{Id, Pilot},
    },
};

/// What a save was on the way to.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum After {
    Nothing,
    Close,
    Quit,
}

impl State {
    pub(super) fn add_preset(&mut self, preset: &'static str) -> Option<Id> {
        let document = formats::preset(preset).map_err(|error| self.notices.failure(&error)).ok()?;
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
            self.recording = Some(recording.clone());
            self.commands.push(Command::SetPilot(if recording.has_line() {
                Pilot::Line(recording)
            } else {
                Pilot::Inputs(recording)
            }));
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
        let may_replace = |bytes: Vec<u8>| entry.outside_change == Some((bytes, true));
        if !entry.document.changed_on_disk().is_none_or(may_replace) {
            self.dialog = Some(Dialog::Replace { purpose: Purpose::Save(id, after), file, changed_outside: true });
        } else if let Err(error) = self.save_as(id, &file, after) {
            self.notices.failure(&error);
        }
    }

    fn save_as(&mut self, id: Id, file: &Path, after: After) -> Result<(), Error> {
        if self.garage.find_file(file).is_some_and(|other| other != id) {
            return Err(Error::io(file, "save it", "that file is open as another vehicle. Close that one first"));
        }
        let Some(entry) = self.garage.get_mut(id) else { return Ok(()) };
        entry.document.save_as(file)?;
        (entry.preset, entry.outside_change, entry.broken_on_disk) = (None, None, None);
        self.settings.note_recent(file);
        self.notices.success(format!("Saved {}", file.display()));
        self.go_on(id, after);
        Ok(())
    }

    /// Goes on with closing or quitting, once this vehicle's edits are saved or given up.
    pub(super) fn go_on(&mut self, id: Id, after: After) {
        if after == After::Nothing {
            return;
        }
        if self.garage.entries().len() == 1 {
            self.add_preset(super::FIRST_PRESET);
        }
        self.garage.close(id);
        if after == After::Quit {
            self.quit();
        }
    }

    pub(super) fn close(&mut self, id: Id) {
        if self.garage.get(id).is_some_and(|entry| entry.document.is_edited()) {
            self.dialog = Some(Dialog::Unsaved(id, After::Close));
        } else {
            self.go_on(id, After::Close);
        }
    }

    pub(super) fn quit(&mut self) {
        // A question that this one pushes aside is asked again if the user stays.
        if let Some(Dialog::ChangedOutside(id)) = self.dialog.take()
            && let Some(entry) = self.garage.get_mut(id)
        {
            entry.outside_change = None;
        }
        match self.garage.entries().iter().find(|entry| entry.document.is_edited()) {
            Some(entry) => self.dialog = Some(Dialog::Unsaved(entry.id, After::Quit)),
            None => self.quitting = true,
        }
    }

    /// Reloads files that another program has changed, and asks first where that would replace unsaved edits.
    pub(super) fn look_for_outside_changes(&mut self) {
        for id in self.garage.entries().iter().map(|entry| entry.id).collect::<Vec<_>>() {
            let Some(entry) = self.garage.get_mut(id).filter(|_| self.dialog.is_none()) else { continue };
            let on_disk = entry.document.changed_on_disk();
            if on_disk.as_ref() == entry.outside_change.as_ref().map(|known| &known.0) {
                continue;
            }
            entry.outside_change = on_disk.map(|bytes| (bytes, false));
            let fault = entry
                .document
                .file()
                .filter(|_| entry.outside_change.is_some())
                .and_then(|file| crate::open(file).err());
            if std::mem::replace(&mut entry.broken_on_disk, fault).is_some() {
                self.notices.clear_failure();
            }
            match (&entry.broken_on_disk, &entry.outside_change) {
                (Some(error), _) => self.notices.failure(error),
                (None, Some(_)) if entry.document.is_edited() => self.dialog = Some(Dialog::ChangedOutside(id)),
                (None, Some(_)) => self.reload(id),
                (None, None) => {}
            }
        }
    }

    pub(super) fn reload(&mut self, id: Id) {
        let Some(entry) = self.garage.get_mut(id) else { return };
        match entry.document.file().map(crate::open) {
            Some(Ok(fresh)) => {
                entry.document.reload(&fresh);
                entry.outside_change = None;
                self.notices.success(format!("Reloaded {}", entry.title()));
                self.session.mark("Reloaded".to_owned());
            }
            Some(Err(error)) => self.notices.failure(&error),
            None => {}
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
            Purpose::Open | Purpose::ImportModel | Purpose::OpenLevel | Purpose::Folder => None,
            Purpose::Save(id, _) => self.garage.get(*id).map(|entry| entry.document.format().extension()),
            Purpose::Export(to, _) => Some(to.endings()[0]),
            Purpose::SaveDrive => Some(Recording::EXTENSION),
            Purpose::ExportTable(_) => Some("csv"),
            Purpose::ExportPicture(_) => Some("png"),
        }
    }

    /// Does what a path was asked for.
    pub(super) fn use_path(&mut self, purpose: &Purpose, file: &Path) -> Result<(), Error> {
        match purpose {
            Purpose::Open => return self.open_file(file),
            Purpose::OpenLevel => return self.open_level(file),
            Purpose::ImportModel => {
                self.dialog = Some(Dialog::Import(Box::new(Import::of(file)?)));
                return Ok(());
            }
            Purpose::Folder => {
                self.folder = Some(Folder::list(file)?);
                self.settings.folder = std::path::absolute(file).ok().filter(|folder| folder.to_str().is_some());
                return Ok(());
            }
            &Purpose::Save(id, after) => return self.save_as(id, file, after),
            &Purpose::Export(to, rate) => {
                self.begin_export(file, to, rate);
                return Ok(());
            }
            Purpose::SaveDrive => self.recording.iter().try_for_each(|recording| recording.save(file))?,
            Purpose::ExportTable(time) => {
                let entrants = self.shown().entrants();
                let names: Vec<String> = entrants.iter().map(|entrant| self.name_of(entrant.id)).collect();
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
