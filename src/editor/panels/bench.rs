//! The test bench's results for the driven vehicle, each with its change from the saved file.

use egui::{Align, Rect, Ui, vec2};

use crate::{
    editor::{
        commands::Command,
        results::Line,
        theme::{self, ROW},
        view::View,
        widgets,
    },
    lab::bench::{MANOEUVRES, is_unbeaten},
};

pub fn show(ui: &mut Ui, view: &mut View) {
    let (entry, lines, mut commands) = (view.garage.driven(), Line::all(&[view.garage.driven()]), Vec::new());
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let columns = (ui.available_width() / 300.0).floor().clamp(1.0, 3.0);
        let rows = (lines.len() + 1).div_ceil(columns as usize);
        let size = vec2(
            (ui.available_width() + 10.0) / columns,
            (ui.available_height() / rows as f32).floor().clamp(17.0, ROW + 2.0),
        );
        let top = ui.allocate_space(vec2(ui.available_width(), size.y * rows as f32)).1.min;
        let cell = |index: usize| {
            Rect::from_min_size(top + size * vec2((index / rows) as f32, (index % rows) as f32), size - vec2(10.0, 0.0))
        };
        for (index, &line) in lines.iter().enumerate() {
            commands.extend(result(ui, cell(index), view, line));
        }
        let waiting = (0..MANOEUVRES.len())
            .filter(|&manoeuvre| view.bench.result(entry.document.blueprint(), manoeuvre).is_none())
            .count();
        let note = if waiting > 0 {
            format!("Running, {waiting} to go…")
        } else {
            "Click to play a result, right-click for what moves it.".to_owned()
        };
        let room = widgets::inset(cell(lines.len()), 6.0, 0.0);
        widgets::paint_text(ui, room, Align::Min, &note, theme::plain(10.5), theme::WEAK);
    });
    view.commands.extend(commands);
}

/// One of the driven vehicle's results: its name, value, unit and change.
fn result(ui: &mut Ui, rect: Rect, view: &View, line: Line) -> Option<Command> {
    let (entry, metric) = (view.garage.driven(), line.metric);
    let reading = line.read(view, entry);
    if line.manoeuvre.is_multiple_of(2) {
        ui.painter().rect_filled(rect, 0, ui.visuals().faint_bg_color);
    }
    let saved = view.bench.result(entry.document.saved_blueprint(), line.manoeuvre);
    let change = match (reading.value, saved.map(|results| metric.among(results))) {
        (Some(value), Some(Ok(saved))) => line.change(view, value, saved),
        (Some(_), Some(Err(why))) if reading.fresh && is_unbeaten(&why) => Some(("new".to_owned(), theme::BAD)),
        (None, Some(Ok(_))) if reading.fresh && reading.is_unbeaten() => Some(("cured".to_owned(), theme::GOOD)),
        (Some(_), Some(Err(_))) if reading.fresh => Some(("new".to_owned(), theme::CHANGED)),
        (None, Some(Ok(_))) if reading.fresh => Some(("lost".to_owned(), theme::CHANGED)),
        _ => None,
    };
    let name = change.as_ref().map_or(metric.label.to_owned(), |(text, _)| format!("{} {text}", metric.label));
    let command = line.button(ui, rect, entry, &reading, &name);
    let (label, value) = (widgets::inset(rect, 6.0, 146.0), widgets::inset(rect, 0.0, 92.0));
    widgets::paint_text(ui, label, Align::Min, metric.label, theme::plain(12.0), theme::TEXT);
    widgets::paint_text(ui, value, Align::Max, &reading.text, theme::bold(12.0), reading.colour());
    let unit = if reading.value.is_some() { view.settings.units.convert(metric.unit).1 } else { "" };
    widgets::paint_text(ui, widgets::right_end(rect, 88.0), Align::Min, unit, theme::plain(10.5), theme::WEAK);
    if let Some((text, colour)) = change {
        let colour = colour.gamma_multiply(if reading.fresh { 1.0 } else { 0.5 });
        widgets::paint_text(ui, widgets::inset(rect, 0.0, 6.0), Align::Max, &text, theme::plain(12.0), colour);
    }
    command
}
