//! Changes that Skidpad has worked out, shown before they are made.

use egui::Ui;
use serde_json::Value;

use super::{State, dialogs::ask, panels::names, theme, widgets};
use crate::{
    Document,
    document::{Edit, diff::brief},
    lab::diagnosis,
    model::{Ailment, Path},
};

pub const APPLY: &str = "Apply";
pub const AS_GHOST: &str = "Try as a ghost";

#[derive(Debug, Clone, PartialEq)]
pub struct Proposal {
    /// What its ghost is called after.
    pub name: &'static str,
    pub changes: Vec<(Path, Value)>,
}

impl Proposal {
    /// Each property, as it is and as it would be.
    pub fn show(&self, ui: &mut Ui, document: &Document) {
        egui::Grid::new("proposal").striped(true).min_row_height(17.0).show(ui, |ui| {
            for (path, value) in &self.changes {
                let (unit, now) =
                    document.find(path).map_or(("", None), |(_, slot, now)| (slot.meta.scale.unit, Some(now)));
                ui.label(names::trail(document, path));
                ui.weak(brief(now));
                ui.colored_label(theme::CHANGED, format!("→ {} {unit}", brief(Some(value))));
                ui.end_row();
            }
        });
    }
}

impl State {
    pub(super) fn find_fix(&mut self, ailment: Ailment) {
        match diagnosis::fix(&self.garage.driven().document, ailment) {
            Some(changes) => self.dialog = Some(super::Dialog::Fix(Proposal { name: "fixed", changes })),
            None => self.notices.tell("No one kind of property cures this. Try Sweep and tune"),
        }
    }

    /// Gives whether it is done with.
    pub(super) fn ask_about_fix(&mut self, fix: &Proposal) -> bool {
        let answer = ask(&self.context, "The least change that cures it", &[APPLY, AS_GHOST, "Cancel"], |ui| {
            widgets::dialog_scroll(300.0).hscroll(true).show(ui, |ui| fix.show(ui, &self.garage.driven().document));
        });
        match answer {
            Some(APPLY) => self.edit(&Path::ROOT, Edit::SetAll(fix.changes.clone())),
            Some(AS_GHOST) => self.try_as_ghost(fix),
            _ => {}
        }
        answer.is_some()
    }

    pub(super) fn try_as_ghost(&mut self, proposal: &Proposal) {
        let document = &self.garage.driven().document;
        let name = format!("{} · {}", document.blueprint().vehicle().name, proposal.name);
        match document.with(proposal.changes.clone()) {
            Ok(changed) => {
                let id = self.garage.add(changed.snapshot(name), None);
                self.compare(id);
            }
            Err(error) => self.notices.refusal(&error),
        }
    }
}
