//! The driven vehicle's warnings, each a link to its property.

use egui::{Label, RichText, Sense, Ui};

use super::names;
use crate::editor::{
    State,
    commands::Command,
    theme,
    widgets::{self, Icon},
};
use crate::model::Severity;

pub fn show(ui: &mut Ui, state: &mut State) {
    let document = &state.garage.driven().document;
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        if let Some(error) = &state.garage.driven().broken_on_disk {
            ui.horizontal(|ui| {
                (ui.label(widgets::icon(Icon::CircleX).color(theme::BAD)), ui.strong("The file on disk does not load"))
            });
            ui.add(Label::new(RichText::new(crate::editor::notices::summary(error)).size(11.0)).wrap());
        } else if document.problems().is_empty() {
            ui.horizontal(|ui| (ui.label(widgets::icon(Icon::Check).color(theme::GOOD)), ui.weak("No problems")));
        }
        for problem in document.problems() {
            let known = problem.path.as_ref().filter(|path| path.get(document.values()).is_some());
            let file = problem.companion.as_deref().and_then(|file| std::path::Path::new(file).file_name());
            let line = problem
                .line
                .map(|line| file.map_or(format!("Line {line}"), |file| format!("{}, line {line}", file.display())));
            let (icon, colour) = if problem.severity == Severity::Note {
                (Icon::Info, theme::ACCENT)
            } else {
                (Icon::TriangleAlert, theme::CHANGED)
            };
            let place = known.map(|path| names::trail(document, path)).or(line).unwrap_or_default();
            ui.horizontal(|ui| {
                (
                    ui.label(widgets::icon(icon).color(colour)),
                    ui.add(Label::new(RichText::new(place).color(theme::STRONG)).truncate()),
                )
            });
            let message = ui.add(
                Label::new(RichText::new(widgets::quoted(&problem.message)).size(11.0)).wrap().sense(Sense::click()),
            );
            if let Some(path) = known.filter(|_| message.on_hover_cursor(egui::CursorIcon::PointingHand).clicked()) {
                state.commands.push(Command::Inspect(path.clone()));
            }
        }
    });
}
