//! Files that another program changes while they are open. Nobody's edit is lost unasked.

use std::path::PathBuf;

use egui::Ui;

use super::{
    State,
    changes::Changes,
    dialogs::{Dialog, ask},
    files::After,
    theme, widgets,
};
use crate::document::{Encoding, diff::brief, merge::Collision, save::OnConflict};
use crate::lab::session::Id;

const KEEP: &str = "Keep my edits";
const RELOAD: &str = "Reload";

/// Edits that cannot simply be merged with what is on the disk.
pub struct Conflict {
    pub id: Id,
    /// Empty where the merged vehicle could not be simulated.
    collisions: Vec<Collision>,
}

/// A save that would replace what another program has written.
pub struct Overwrite {
    id: Id,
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
                    found => {
                        self.dialog = Some(Dialog::Conflict(Conflict { id, collisions: found.unwrap_or_default() }))
                    }
                },
            }
        }
    }

    /// Where they collide, the edits win. If they cannot be merged, saving asks again.
    fn merge(&mut self, id: Id) {
        let Some(entry) = self.garage.get_mut(id) else { return };
        if let Ok(merge) = entry.document.merge_with_disk() {
            entry.document.accept(merge);
            entry.outside_changes.clear();
            self.notices.success(format!("Merged another program's changes to {} with your edits", entry.title()));
            self.session.mark("Merged".to_owned());
        }
    }

    fn reload(&mut self, id: Id) {
        let Some(entry) = self.garage.get_mut(id) else { return };
        match entry.document.reload() {
            Ok(()) => {
                entry.outside_changes.clear();
                self.notices.success(format!("Reloaded {}", entry.title()));
                self.session.mark("Reloaded".to_owned());
            }
            Err(error) => self.notices.failure(&error),
        }
    }

    /// What must be settled before this vehicle is saved in place.
    pub(super) fn question_before_saving(&self, id: Id, after: After) -> Option<Dialog> {
        let document = &self.garage.get(id)?.document;
        let changes = Some(document.outside_changes()).filter(|changes| !changes.is_empty())?;
        let files: Vec<PathBuf> = changes.iter().map(|change| change.0.clone()).collect();
        match document.merge_with_disk() {
            Ok(merge) if merge.collisions.is_empty() => None,
            Ok(merge) => Some(Dialog::Conflict(Conflict { id, collisions: merge.collisions })),
            Err(_) if !document.is_at_stake(&files) => None,
            Err(_) => {
                let texts: Vec<_> =
                    changes.iter().map(|change| Encoding::decode(&change.1).map(|read| read.0)).collect();
                let pairs = files.iter().zip(&texts).filter_map(|(file, on_disk)| {
                    Some((file.as_path(), on_disk.as_deref().unwrap_or_default(), document.text_of(file)?))
                });
                Some(Dialog::Overwrite(Overwrite { id, after, difference: Changes::between(pairs) }))
            }
        }
    }

    /// Gives whether it is done with.
    pub(super) fn ask_about_conflict(&mut self, conflict: &Conflict) -> bool {
        let title = format!("{} was changed by another program", self.name_of(conflict.id));
        let answer = ask(&self.context, &title, &[RELOAD, KEEP], |ui| conflict.show(ui));
        // What has changed again since the question was put has not been seen, so it is asked afresh.
        let entry = answer.and_then(|_| self.garage.get_mut(conflict.id));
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
    pub(super) fn ask_to_overwrite(&mut self, overwrite: &Overwrite) -> bool {
        let Overwrite { id, after, difference } = overwrite;
        let text = format!(
            "{} was changed by another program, and cannot be merged. Saving does this to it:",
            self.name_of(*id)
        );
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
