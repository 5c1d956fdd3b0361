//! The driven vehicle's warnings, each a link to its property, and the fixes for those of its tune.

use egui::{Label, RichText, Sense, Ui};

use super::names;
use crate::{
    Document,
    document::Edit,
    editor::{
        State,
        commands::Command,
        notices, theme,
        widgets::{self, Icon},
    },
    lab::diagnosis,
    model::{Problem, Severity, schema::to_value},
};

pub fn show(ui: &mut Ui, state: &mut State) {
    let (entry, commands) = (state.garage.driven(), &mut state.commands);
    let document = &entry.document;
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        if let Some(error) = &entry.broken_on_disk {
            ui.horizontal(|ui| {
                (ui.label(widgets::icon(Icon::CircleX).color(theme::BAD)), ui.strong("The file on disk does not load"))
            });
            ui.add(Label::new(RichText::new(notices::summary(error)).size(11.0)).wrap());
        } else if document.problems().is_empty() && entry.findings.is_empty() {
            ui.horizontal(|ui| (ui.label(widgets::icon(Icon::Check).color(theme::GOOD)), ui.weak("No problems")));
        }
        for finding in &entry.findings {
            commands.extend(problem(ui, document, &finding.problem));
            ui.horizontal(|ui| {
                let button = |ui: &mut Ui, text: &str| {
                    ui.small_button(text).accessible_name(format!("{text} {:?}", finding.ailment))
                };
                commands.extend(button(ui, "Fix…").clicked().then_some(Command::Fix(finding.ailment)));
                let dismiss =
                    button(ui, "Dismiss").on_hover_text("Notes in the file that the vehicle is meant to be so");
                let all = [&document.blueprint().vehicle().dismissed[..], &[finding.ailment]].concat();
                commands.extend(
                    dismiss
                        .clicked()
                        .then(|| Command::Edit(diagnosis::dismissals(document), Edit::Set(to_value(&all)))),
                );
            });
        }
        commands.extend(document.problems().iter().filter_map(|own| problem(ui, document, own)));
    });
}

fn problem(ui: &mut Ui, document: &Document, problem: &Problem) -> Option<Command> {
    let known = problem.path.as_ref().filter(|path| path.get(document.values()).is_some());
    let file = problem.companion.as_deref().and_then(|file| std::path::Path::new(file).file_name());
    let line =
        problem.line.map(|line| file.map_or(format!("Line {line}"), |file| format!("{}, line {line}", file.display())));
    let place = known.map(|path| names::brief_trail(document, path)).or(line).unwrap_or_else(|| "General".to_owned());
    let (icon, colour) = if problem.severity == Severity::Note {
        (Icon::Info, theme::ACCENT)
    } else {
        (Icon::TriangleAlert, theme::CHANGED)
    };
    ui.horizontal(|ui| {
        (
            ui.label(widgets::icon(icon).color(colour)),
            ui.add(Label::new(RichText::new(place).color(theme::STRONG)).truncate()),
        )
    });
    let message =
        ui.add(Label::new(RichText::new(widgets::quoted(&problem.message)).size(11.0)).wrap().sense(Sense::click()));
    known.filter(|_| message.on_hover_cursor(egui::CursorIcon::PointingHand).clicked()).cloned().map(Command::Inspect)
}
