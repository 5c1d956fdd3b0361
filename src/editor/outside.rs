//! Files that another program changes while they are open. Nobody's edit is lost unasked.

use std::path::PathBuf;

use egui::Ui;

use super::{
    State,
    changes::Changes,
    commands::After,
    garage::Entry,
    theme,
    widgets::{self, ask},
};
use crate::{
    document::{Encoding, diff::brief, merge::Collision, outside::OutsideChange, save::OnConflict},
    lab::session::Id,
};

const KEEP: &str = "Keep my edits";
const RELOAD: &str = "Reload";

/// Edits that cannot simply be merged with what is on the disk.
struct Conflict {
    id: Id,
    changes: Vec<OutsideChange>,
    /// Empty where the merged vehicle could not be simulated.
    collisions: Vec<Collision>,
}

/// A save that would replace what another program has written.
struct Overwrite {
    id: Id,
    files: String,
    after: After,
    difference: Changes,
}

impl Conflict {
    fn show(&self, ui: &mut Ui) {
        if self.collisions.is_empty() {
            ui.label("Its changes and your edits do not make a vehicle together.");
        } else {
            ui.label("You have edited the same properties. Its other changes are kept either way.");
            ui.add_space(6.0);
            widgets::dialog_scroll(260.0).show(ui, |ui| self.show_collisions(ui));
        }
        ui.add_space(6.0);
        ui.weak("After reloading, Undo brings your edits back.");
    }

    fn show_collisions(&self, ui: &mut Ui) {
        egui::Grid::new("collisions").striped(true).min_col_width(60.0).max_col_width(200.0).show(ui, |ui| {
            for heading in ["", "Was", "Yours", "On disk"] {
                ui.strong(heading);
            }
            ui.end_row();
            for Collision { path, was, here, there } in &self.collisions {
                ui.label(path.to_string());
                ui.weak(brief(Some(was)));
                ui.colored_label(theme::CHANGED, brief(Some(here)));
                ui.colored_label(theme::STRONG, there.as_ref().map_or("removed".to_owned(), |it| brief(Some(it))));
                ui.end_row();
            }
        });
    }
}

fn file_names(changes: &[OutsideChange]) -> String {
    let names = changes.iter().map(|change| change.0.file_name().unwrap_or_default().to_string_lossy());
    names.collect::<Vec<_>>().join(" and ")
}

impl State {
    /// Takes in what other programs have changed, and asks first where that collides with unsaved edits.
    pub(super) fn look_for_outside_changes(&mut self) {
        for id in self.garage.entries().iter().map(|entry| entry.id).collect::<Vec<_>>() {
            let Some(entry) = self.garage.get_mut(id).filter(|_| self.dialog.is_none()) else { continue };
            let changes = entry.document.outside_changes();
            if changes == entry.outside_changes {
                continue;
            }
            entry.outside_changes = changes;
            let file = entry.document.file().filter(|_| !entry.outside_changes.is_empty());
            let fault = file.and_then(|file| crate::open(file).err());
            if std::mem::replace(&mut entry.broken_on_disk, fault).is_some() {
                self.notices.clear_failure();
            }
            match &entry.broken_on_disk {
                Some(error) => self.notices.failure(error),
                None if entry.outside_changes.is_empty() => {}
                None if !entry.document.is_edited() => self.reload(id),
                None => match entry.document.merge_with_disk().map(|merge| merge.collisions) {
                    Ok(collisions) if collisions.is_empty() => self.merge(id),
                    found => self.open_conflict(id, found.unwrap_or_default()),
                },
            }
        }
    }

    /// Where they collide, the edits win. If they cannot be merged, saving asks again.
    fn merge(&mut self, id: Id) {
        let Some(entry) = self.garage.get_mut(id) else { return };
        if let Ok(merge) = entry.document.merge_with_disk() {
            entry.document.accept(merge);
            let files = file_names(&std::mem::take(&mut entry.outside_changes));
            self.notices.success(format!("Merged another program's changes to {files} with your edits"));
            self.sandbox.session.mark("Merged".to_owned());
        }
    }

    fn reload(&mut self, id: Id) {
        let Some(entry) = self.garage.get_mut(id) else { return };
        match entry.document.reload() {
            Ok(()) => {
                entry.outside_changes.clear();
                self.notices.success(format!("Reloaded {}", entry.title()));
                self.sandbox.session.mark("Reloaded".to_owned());
            }
            Err(error) => self.notices.failure(&error),
        }
    }

    fn open_conflict(&mut self, id: Id, collisions: Vec<Collision>) {
        let Some(entry) = self.garage.get_mut(id) else { return };
        // They count as seen only once it is answered, so a question that is pushed aside is asked again.
        entry.outside_changes.clear();
        let conflict = Conflict { id, changes: entry.document.outside_changes(), collisions };
        self.open_dialog(move |state| state.ask_about_conflict(&conflict));
    }

    /// Asks what must be settled before this vehicle is saved in place. Gives whether there was anything.
    pub(super) fn ask_before_saving(&mut self, id: Id, after: After) -> bool {
        let Some(Entry { document, .. }) = self.garage.get(id) else { return false };
        let changes = document.outside_changes();
        if changes.is_empty() {
            return false;
        }
        let files: Vec<PathBuf> = changes.iter().map(|change| change.0.clone()).collect();
        match document.merge_with_disk() {
            Ok(merge) if merge.collisions.is_empty() => return false,
            Ok(merge) => self.open_conflict(id, merge.collisions),
            Err(_) if !document.is_at_stake(&files) => return false,
            Err(_) => {
                let texts: Vec<_> =
                    changes.iter().map(|change| Encoding::decode(&change.1).map(|read| read.0)).collect();
                let pairs = files.iter().zip(&texts).filter_map(|(file, on_disk)| {
                    Some((file.as_path(), on_disk.as_deref().unwrap_or_default(), document.text_of(file)?))
                });
                let overwrite =
                    Overwrite { id, files: file_names(&changes), after, difference: Changes::between(pairs) };
                self.open_dialog(move |state| state.ask_to_overwrite(&overwrite));
            }
        }
        true
    }

    /// Gives whether it is done with.
    fn ask_about_conflict(&mut self, conflict: &Conflict) -> bool {
        let title = format!("{} was changed by another program", file_names(&conflict.changes));
        let answer = ask(&self.context, &title, &[RELOAD, KEEP], |ui| conflict.show(ui));
        // What has changed again since the question was put has not been seen, so it is asked afresh.
        let mut entry = answer.and_then(|_| self.garage.get_mut(conflict.id));
        entry.iter_mut().for_each(|entry| entry.outside_changes.clone_from(&conflict.changes));
        let now = entry.as_ref().and_then(|entry| entry.document.merge_with_disk().ok()).map(|merge| merge.collisions);
        match (answer, entry) {
            (Some(KEEP), Some(entry)) if now.is_some_and(|now| now != conflict.collisions) => {
                entry.outside_changes.clear()
            }
            (Some(KEEP), _) => self.merge(conflict.id),
            (Some(_), _) => self.reload(conflict.id),
            (None, _) => {}
        }
        answer.is_some()
    }

    /// Gives whether it is done with.
    fn ask_to_overwrite(&mut self, overwrite: &Overwrite) -> bool {
        let Overwrite { id, files, after, difference } = overwrite;
        let text = format!("{files} was changed by another program, and cannot be merged. Saving does this to it:");
        let answer = ask(&self.context, "Replace the file?", &["Replace", "Cancel"], |ui| {
            ui.label(text);
            difference.show(ui);
        });
        let file = self.garage.get(*id).and_then(|entry| entry.document.file()).map(PathBuf::from);
        if let Some(file) = file.filter(|_| answer == Some("Replace"))
            && let Err(error) = self.save_as(*id, &file, *after, OnConflict::Overwrite)
        {
            self.notices.failure(&error);
        }
        answer.is_some()
    }
}
