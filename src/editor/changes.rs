//! Questions about the text itself: what saving would change, what a fix would, and whether a template is to change for all its users.

use egui::{RichText, Ui};
use similar::{ChangeTag, TextDiff};

use super::{
    State,
    commands::Command,
    proposal::{APPLY, AS_GHOST, Proposal},
    theme,
    widgets::{self, ask},
};
use crate::{
    Document,
    document::Edit,
    lab::diagnosis,
    model::{Ailment, Path},
};

/// Lines that are shown around each change.
const CONTEXT: usize = 2;
const FOR_ALL: &str = "Change the template";
const FOR_THIS: &str = "Inline it here";

/// The lines of a diff, worked out once.
pub struct Changes(Vec<(Option<ChangeTag>, String)>);

impl Changes {
    /// What saving would change.
    pub fn of(document: &Document) -> Self {
        let mut changes = Self::between(document.changes());
        if let Some(name) = document.new_sidecar().and_then(|file| file.file_name()).filter(|_| !changes.0.is_empty()) {
            let note = format!("\nNew: {}, with Skidpad's estimates. The game does not read it.", name.display());
            changes.0.push((None, note));
        }
        changes
    }

    /// For each file, from its old text to its new.
    pub fn between<'a>(files: impl Iterator<Item = (&'a std::path::Path, &'a str, &'a str)>) -> Self {
        let mut lines = Vec::new();
        for (file, saved, now) in files {
            let diff = TextDiff::from_lines(saved, now);
            for group in diff.grouped_ops(CONTEXT) {
                let line = group[0].new_range().start + 1;
                lines.push((None, format!("{}, line {line}", file.file_name().unwrap_or_default().display())));
                lines.extend(group.iter().flat_map(|op| diff.iter_changes(op)).map(|change| {
                    (Some(change.tag()), format!("{} {}", change.tag(), change.value().trim_end().replace('\t', "  ")))
                }));
            }
        }
        Self(lines)
    }

    pub fn show(&self, ui: &mut Ui) {
        if self.0.is_empty() {
            return widgets::hint(ui, "Nothing has changed since it was opened or saved.");
        }
        ui.set_width(720.0);
        egui::Frame::new().fill(theme::WELL).corner_radius(4).inner_margin(8).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            widgets::dialog_scroll(380.0).auto_shrink([false, true]).show(ui, |ui| {
                for (tag, line) in &self.0 {
                    let colour = match tag {
                        None => theme::ACCENT,
                        Some(ChangeTag::Equal) => theme::WEAK,
                        Some(ChangeTag::Delete) => theme::BAD,
                        Some(ChangeTag::Insert) => theme::GOOD,
                    };
                    ui.add(egui::Label::new(RichText::new(line).monospace().size(11.0).color(colour)).wrap());
                }
            });
        });
    }
}

impl State {
    pub(super) fn show_changes(&mut self) {
        let title = format!("Changes to {}", self.garage.driven().title());
        let changes = Changes::of(&self.garage.driven().document);
        self.open_dialog(move |state| {
            let answer = ask(&state.context, &title, &["Save", "Close"], |ui| changes.show(ui));
            state.commands.extend((answer == Some("Save")).then_some(Command::Save));
            answer.is_some()
        });
    }

    /// Gives whether it is done with.
    pub(super) fn ask_about_template(&mut self, template: &str, path: &Path, edit: &Edit) -> bool {
        let text = format!(
            "{path} comes from the template {template}. Changing the template changes it for all that use it, in other \
             vehicles too. Inlining writes its text out here, and leaves the template as it is."
        );
        let answer =
            ask(&self.context, "This value is shared", &[FOR_THIS, FOR_ALL, "Cancel"], |ui| _ = ui.label(text));
        match answer {
            Some(FOR_ALL) => self.garage.driven_mut().open_templates.push(template.to_owned()),
            Some(FOR_THIS) => self.edit(path, Edit::Inline),
            _ => return answer.is_some(),
        }
        self.edit(path, edit.clone());
        true
    }

    pub(super) fn find_fix(&mut self, ailment: Ailment) {
        match diagnosis::fix(&self.garage.driven().document, ailment) {
            Some(changes) => {
                let fix = Proposal { name: "fixed", changes };
                self.open_dialog(move |state| state.ask_about_fix(&fix));
            }
            None => self.notices.tell("No one kind of property cures this. Try Sweep and tune"),
        }
    }

    /// Gives whether it is done with.
    fn ask_about_fix(&mut self, fix: &Proposal) -> bool {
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
