//! The driven vehicle's warnings, each a link to its property, and the fixes for those of its tune.

use egui::{Color32, Label, RichText, Sense, Ui};

use crate::{
    Document,
    document::Edit,
    editor::{
        commands::Command,
        garage::Entry,
        names, notices, theme,
        widgets::{self, Icon},
    },
    lab::diagnosis,
    model::{Problem, Severity, schema::to_value},
};

pub fn show(ui: &mut Ui, entry: &Entry, commands: &mut Vec<Command>) {
    let document = &entry.document;
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        if let Some(error) = &entry.broken_on_disk {
            heading(ui, Icon::CircleX, theme::BAD, RichText::new("The file on disk does not load").strong());
            ui.add(Label::new(RichText::new(notices::summary(error)).size(11.0)).wrap());
        } else if document.problems().is_empty() && entry.findings.is_empty() {
            heading(ui, Icon::Check, theme::GOOD, RichText::new("No problems").weak());
        }
        for finding in &entry.findings {
            commands.extend(problem(ui, document, &finding.problem));
            ui.horizontal(|ui| {
                let button = |ui: &mut Ui, text: &str| {
                    ui.small_button(text).accessible_name(format!("{text} {:?}", finding.ailment))
                };
                if button(ui, "Fix…").clicked() {
                    commands.push(Command::Fix(finding.ailment));
                }
                let dismiss =
                    button(ui, "Dismiss").on_hover_text("Notes in the file that the vehicle is meant to be so");
                if dismiss.clicked() {
                    let all = [&document.blueprint().vehicle().dismissed[..], &[finding.ailment]].concat();
                    commands.push(Command::Edit(diagnosis::dismissals(document), Edit::Set(to_value(&all))));
                }
            });
        }
        commands.extend(document.problems().iter().filter_map(|own| problem(ui, document, own)));
    });
}

fn heading(ui: &mut Ui, icon: Icon, colour: Color32, text: RichText) {
    ui.horizontal(|ui| {
        ui.label(widgets::icon(icon).color(colour));
        ui.add(Label::new(text).truncate());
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
    heading(ui, icon, colour, RichText::new(place).color(theme::STRONG));
    let message =
        ui.add(Label::new(RichText::new(widgets::quoted(&problem.message)).size(11.0)).wrap().sense(Sense::click()));
    known.filter(|_| message.on_hover_cursor(egui::CursorIcon::PointingHand).clicked()).cloned().map(Command::Inspect)
}
