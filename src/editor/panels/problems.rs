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
    model::{Path, Problem, Severity, schema::to_value},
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
            commands.extend(problem(ui, document, &finding.problem, Some(names::of_ailment(finding.ailment))));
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
        commands.extend(document.problems().iter().filter_map(|own| problem(ui, document, own, None)));
    });
}

fn heading(ui: &mut Ui, icon: Icon, colour: Color32, text: RichText) {
    ui.horizontal(|ui| {
        ui.label(widgets::icon(icon).color(colour));
        ui.add(Label::new(text).truncate());
    });
}

/// Without a `title`, it is headed by the group that it is in.
fn problem(ui: &mut Ui, document: &Document, problem: &Problem, title: Option<&str>) -> Option<Command> {
    let known = problem.path.as_ref().filter(|path| path.get(document.values()).is_some());
    let file = problem.companion.as_deref().and_then(|file| std::path::Path::new(file).file_name());
    let line =
        problem.line.map(|line| file.map_or(format!("Line {line}"), |file| format!("{}, line {line}", file.display())));
    let group = known.and_then(|path| path.steps().get(..1)).map(|first| names::of(document, &Path::from_steps(first)));
    let place = title.map(str::to_owned).or(group).or(line).unwrap_or_else(|| "General".to_owned());
    let (icon, colour) = if problem.severity == Severity::Note {
        (Icon::Info, theme::ACCENT)
    } else {
        (Icon::TriangleAlert, theme::CHANGED)
    };
    heading(ui, icon, colour, RichText::new(place).color(theme::STRONG));
    let message =
        ui.add(Label::new(RichText::new(widgets::sentence(&problem.message)).size(11.0)).wrap().sense(Sense::click()));
    let path = known?;
    let message = message
        .on_hover_cursor(egui::CursorIcon::PointingHand)
        .on_hover_text(format!("Show {}", names::trail(document, path)));
    message.clicked().then(|| Command::Inspect(path.clone()))
}
