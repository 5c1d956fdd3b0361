//! The running vehicles side by side: their specs and results, why they differ, and time gained and lost.

mod specs;
pub mod table;
mod why;

use egui::{Align, Key, Ui};

use self::table::{row, table};
use crate::{
    editor::{
        chart,
        commands::Command,
        results::Line,
        theme,
        view::View,
        widgets::{self, Icon},
    },
    sim::telemetry::Along,
};

#[derive(Clone, Copy, Default, PartialEq)]
enum Page {
    #[default]
    Specs,
    Results,
    Why,
    Time,
}

#[derive(Default)]
pub struct Comparison {
    page: Page,
    specs: specs::Specs,
    why: why::Why,
}

pub fn show(ui: &mut Ui, view: &mut View, comparison: &mut Comparison) {
    if !view.garage.is_comparing() {
        ui.add_space(6.0);
        widgets::hint(
            ui,
            "Compare up to four vehicles on the same inputs. Click the ghost beside a preset or a file in the garage, or pin the present tune and then change it.",
        );
        ui.add_space(4.0);
        if widgets::button(ui, Icon::Pin, "Pin this tune").clicked() {
            view.commands.push(Command::Pin);
        }
        return;
    }
    ui.horizontal(|ui| {
        widgets::segments(
            ui,
            &mut comparison.page,
            &[(Page::Specs, "Specs"), (Page::Results, "Results"), (Page::Why, "Why"), (Page::Time, "Time gap")],
        );
        widgets::at_right(ui, |ui| {
            let [swap_key, reset_key] = [Key::X, Key::R].map(|key| view.settings.bindings.key_name(key));
            let swap = widgets::button(ui, Icon::ArrowLeftRight, "Swap")
                .on_hover_text(format!("Puts the next tune under the driver, without stopping ({swap_key})"));
            if swap.clicked() {
                view.commands.push(Command::Swap);
            }
            let line_up = widgets::button(ui, Icon::Flag, "Line up")
                .on_hover_text(format!("Starts them all again side by side ({reset_key})"));
            if line_up.clicked() {
                view.commands.push(Command::Reset);
            }
            widgets::segments(ui, &mut view.settings.split, &[(true, "Split view"), (false, "Ghosts")]);
        });
    });
    match comparison.page {
        Page::Results => results(ui, view, comparison),
        Page::Specs => specs::show(ui, view, &mut comparison.specs),
        Page::Why => why::show(ui, view, &mut comparison.why),
        Page::Time => time_gap(ui, view),
    }
}

fn results(ui: &mut Ui, view: &mut View, comparison: &mut Comparison) {
    const CHANGE: f32 = 52.0;
    let mut commands = Vec::new();
    table(ui, view, CHANGE, "results", |ui, entries| {
        for line in Line::all(entries) {
            let ((name, cells), metric) = (row(ui, entries.len(), line.manoeuvre % 2 == 0), line.metric);
            let unit = view.settings.units.convert(metric.unit).1;
            let title = if unit.is_empty() { metric.label.to_owned() } else { format!("{}, {unit}", metric.label) };
            let ask = widgets::within(ui, name, |ui| {
                widgets::list_row(ui, name.width(), &format!("Explain {}", metric.id), false)
            });
            if ask.on_hover_text("Click to see why they differ").clicked() {
                comparison.why.metric = Some(metric);
                comparison.page = Page::Why;
            }
            widgets::paint_text(ui, name, Align::Min, &title, theme::plain(12.0), theme::TEXT);
            let base = line.read(view, entries[0]).value;
            for (entry, cell) in entries.iter().zip(cells) {
                let reading = line.read(view, entry);
                let spoken = format!("{} of {}", metric.label, entry.title());
                commands.extend(line.button(ui, cell, entry, &reading, &spoken));
                let room = widgets::inset(cell, 0.0, CHANGE);
                widgets::paint_text(ui, room, Align::Max, &reading.text, theme::plain(12.0), reading.colour());
                if let Some((text, colour)) =
                    reading.value.zip(base).and_then(|(value, base)| line.change(view, value, base))
                {
                    let room = widgets::right_end(cell, CHANGE - 6.0);
                    widgets::paint_text(ui, room, Align::Min, &text, theme::plain(10.5), colour);
                }
            }
        }
    });
    view.commands.extend(commands);
}

/// How much later than the driven vehicle each of the others passed each point, since they last stood side by side.
fn time_gap(ui: &mut Ui, view: &mut View) {
    let session = &view.sandbox.session;
    let (lead, start) = (&session.lead().run.telemetry, session.together(Along::Distance));
    let mut figure = chart::Figure::new("Time behind the driven vehicle", "s", ("Distance since they lined up", "m"));
    figure
        .line(
            view.garage.title_of(session.lead().id),
            vec![[0.0, 0.0], [(lead.distance() - start).max(50.0), 0.0]],
            theme::VEHICLES[0],
        )
        .width = 1.0;
    figure.include.extend([[0.0, -0.2], [0.0, 0.2]]);
    for other in &session.entrants()[1..] {
        let gaps = crate::lab::session::time_gaps(lead, &other.run.telemetry, start);
        let colour = view.garage.colour(other.id).unwrap_or(theme::TEXT);
        figure.dots.extend(gaps.last().map(|&last| (last, colour, 3.0)));
        figure.line(view.garage.title_of(other.id), gaps, colour);
    }
    chart::draw(ui, ui.available_rect_before_wrap(), figure, view.settings.units);
}
