//! The questions that go with working on a mod: its base games, a variant, and saving the fleet.

use std::path::{Path, PathBuf};

use super::{
    State,
    changes::Changes,
    commands::{After, Command, FleetAction, Purpose},
    notices, theme,
    widgets::{self, Icon, ask},
};
use crate::{
    Error,
    document::{batch, game::bases},
};

const ADD: &str = "Add a folder…";
const SAVE_ALL: &str = "Save all";
const DISCARD: &str = "Don't save";

impl State {
    /// Those that the command line named come before those that are remembered.
    pub(super) fn use_bases(&mut self) {
        let (there, gone): (Vec<_>, Vec<_>) = self.settings.bases.iter().cloned().partition(|folder| folder.is_dir());
        if let Some(folder) = gone.first() {
            self.notices.object(&format!("The base game's folder {} is not there", folder.display()));
        }
        if let Err(error) = bases::set(&[self.given_bases.clone(), there].concat()) {
            self.notices.failure(&error);
        }
    }

    pub(super) fn add_base(&mut self, folder: &Path) -> Result<(), Error> {
        let unusable = |cause| Error::io(folder, "use it as a base game's folder", cause);
        let folder = folder.read_dir().and_then(|_| std::path::absolute(folder)).map_err(unusable)?;
        // Settings are saved as text, and one name that is not would lose them all.
        if folder.to_str().is_none() {
            self.given_bases.push(folder);
        } else if !self.settings.bases.contains(&folder) {
            self.settings.bases.push(folder);
        }
        self.bases_have_changed();
        self.commands.push(Command::ChooseBases);
        Ok(())
    }

    fn bases_have_changed(&mut self) {
        self.use_bases();
        let ids: Vec<_> = self.garage.entries().iter().map(|entry| entry.id).collect();
        for id in ids {
            if let Some(Err(error)) = self.garage.get_mut(id).map(|entry| entry.document.find_companions_again()) {
                self.notices.failure(&error);
            }
        }
        self.fleet.list(self.fleet.folder.clone().as_deref());
        if self.fleet.is_edited() {
            self.notices.tell("The fleet will be read again once its changes are saved or discarded");
        }
    }

    /// Gives whether it is done with.
    pub(super) fn choose_bases(&mut self) -> bool {
        let mut dropped: Option<PathBuf> = None;
        let answer = ask(&self.context, "Base games", &[ADD, "Close"], |ui| {
            ui.label(
                "Parents, templates, definitions and meshes that a mod lacks are looked for in these folders, from the \
                 first down. Unpack the game's archives first. An edit of what they give lands in the mod.",
            );
            ui.add_space(6.0);
            for folder in self.given_bases.iter().chain(&self.settings.bases) {
                let row = ui.allocate_space(egui::vec2(ui.available_width(), theme::ROW + 2.0)).1;
                let name = folder.display().to_string();
                ui.painter().rect_filled(row, 4, theme::WELL);
                let room = widgets::inset(row, 6.0, theme::ROW);
                widgets::paint_text(ui, room, egui::Align::Min, &name, theme::plain(12.0), theme::STRONG);
                if widgets::end_button(ui, row, Icon::X, &format!("Stop looking in {name}"), theme::WEAK) {
                    dropped = Some(folder.clone());
                }
            }
        });
        if let Some(folder) = dropped {
            self.given_bases.retain(|other| *other != folder);
            self.settings.bases.retain(|other| *other != folder);
            self.bases_have_changed();
        }
        self.commands.extend((answer == Some(ADD)).then_some(Command::Ask(Purpose::Base)));
        answer.is_some()
    }

    pub(super) fn ask_for_variant(&mut self) {
        let (mut name, mut fault) = (String::new(), None::<String>);
        self.open_dialog(move |state| {
            let answer = ask(&state.context, "Save as a variant", &["Save", "Cancel"], |ui| {
                ui.label(
                    "Your unsaved edits become a subclass, a modification or a derived vehicle that holds only what \
                     differs. The original drives as it did. Give a name, or a path to keep it in another folder.",
                );
                let field = ui.add(egui::TextEdit::singleline(&mut name).desired_width(f32::INFINITY).margin(6));
                if ui.memory(|memory| memory.focused().is_none()) && !field.lost_focus() {
                    field.request_focus();
                }
                field.accessible_name("Name of the variant");
                fault.iter().for_each(|fault| _ = ui.colored_label(theme::BAD, fault));
            });
            if answer != Some("Save") {
                return answer.is_some();
            }
            let saved = state.garage.driven_mut().document.save_variant(Path::new(name.trim()));
            fault = saved.as_ref().err().map(notices::summary);
            if let Ok(saved) = saved {
                state.notices.success(saved.written.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"));
            }
            fault.is_none()
        });
    }

    pub(super) fn act_on_fleet(&mut self, action: FleetAction) {
        match action {
            FleetAction::Change(chosen, changes) => self.fleet.change(chosen, changes),
            FleetAction::Undo => self.fleet.undo(),
            FleetAction::Review => self.review_fleet(After::Nothing),
            FleetAction::Refresh if self.fleet.is_edited() => self.review_fleet(After::Nothing),
            FleetAction::Refresh => self.fleet.list(self.settings.folder.as_deref()),
        }
    }

    /// Shows what saving the fleet would change, and asks.
    pub(super) fn review_fleet(&mut self, after: After) {
        let edited: Vec<_> = self.fleet.edited().collect();
        let differences = batch::differences(&edited);
        let title = format!("Save the changes to {}?", crate::model::problem::counted(differences.len(), "file"));
        let changes = Changes::between(differences.into_iter());
        self.open_dialog(move |state| {
            let answer = ask(&state.context, &title, &[SAVE_ALL, DISCARD, "Cancel"], |ui| changes.show(ui));
            match answer {
                Some(SAVE_ALL) => match state.fleet.save() {
                    Ok(count) => {
                        state.notices.success(format!("Saved {}", crate::model::problem::counted(count, "file")))
                    }
                    Err(error) => state.notices.failure(&error),
                },
                Some(DISCARD) => state.fleet.discard(),
                _ => {}
            }
            let goes_on = answer.is_some() && after == After::Quit && !state.fleet.is_edited();
            if goes_on {
                state.quit();
            }
            answer.is_some()
        });
    }
}
