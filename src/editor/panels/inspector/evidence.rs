//! The mark beside a game's key that says how Skidpad knows what it does.

use egui::{Rect, Sense, Ui};

use crate::{
    editor::{
        theme,
        widgets::{self, Icon},
    },
    model::{Path, schema::Evidence},
};

pub(super) fn in_words(evidence: Evidence) -> Option<String> {
    match evidence {
        Evidence::None => None,
        Evidence::Source(file) => Some(format!("Its law was read in the engine's source, {file}.")),
        Evidence::Inferred => Some("Its law is inferred from documents and real files.".to_owned()),
    }
}

pub(super) fn mark(ui: &Ui, rect: Rect, path: &Path, evidence: Evidence) {
    let Some(words) = in_words(evidence) else { return };
    let (icon, colour) = if evidence == Evidence::Inferred {
        (Icon::CircleQuestionMark, theme::WEAK)
    } else {
        (Icon::BookCheck, theme::GOOD)
    };
    widgets::paint_icon(ui, rect.center(), icon, 10.0, colour.gamma_multiply(0.6));
    let response = ui.interact(rect, ui.make_persistent_id((path, "evidence")), Sense::hover());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, format!("Law of {path}: {words}")));
    response.on_hover_text(words);
}
