//! The test bench's results for the driven vehicle, each with its change from the saved file.

use egui::{Align, Rect, Ui, vec2};

use crate::{
    editor::{
        commands::Command,
        results::Line,
        theme::{self, ROW},
        view::View,
        widgets::{self, Icon},
    },
    lab::bench::{GROUPS, MANOEUVRES, is_unbeaten, usual::Class},
};

const PIN: f32 = 20.0;
const USUAL: f32 = 62.0;

enum Row {
    Heading(&'static str),
    Result(Line),
}

fn is_pinned(view: &View, line: &Line) -> bool {
    view.settings.pinned.iter().any(|id| id == line.metric.id)
}

pub fn show(ui: &mut Ui, view: &mut View) {
    let blueprint = view.garage.driven().document.blueprint();
    let class = Class::of(blueprint);
    let lines = Line::all(&[view.garage.driven()]);
    let group_of =
        |line: &Line| if is_pinned(view, line) { "Pinned" } else { GROUPS[MANOEUVRES[line.manoeuvre].group()] };
    let groups = ["Pinned"].into_iter().chain(GROUPS).filter_map(|group| {
        let members: Vec<Row> =
            lines.iter().filter(|line| group_of(line) == group).map(|&line| Row::Result(line)).collect();
        (!members.is_empty()).then(|| [Row::Heading(group)].into_iter().chain(members).collect::<Vec<_>>())
    });
    let groups: Vec<Vec<Row>> = groups.collect();
    let waiting = (0..MANOEUVRES.len()).filter(|&manoeuvre| view.bench.result(blueprint, manoeuvre).is_none()).count();
    let note = match (waiting, class) {
        (1.., _) => format!("Running, {waiting} to go…"),
        (_, Some(class)) => {
            format!("Ranges are usual for {}. Click to play, right-click for what moves it.", class.name())
        }
        (_, None) => "Click to play a result, right-click for what moves it.".to_owned(),
    };
    let (header, _) = ui.allocate_exact_size(vec2(ui.available_width(), 14.0), egui::Sense::hover());
    widgets::paint_text(ui, widgets::inset(header, 6.0, 0.0), Align::Min, &note, theme::plain(10.5), theme::WEAK);
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let columns = (ui.available_width() / 335.0).floor().clamp(1.0, 4.0);
        let size = vec2((ui.available_width() + 2.0) / columns, ROW - 1.0);
        // Each group goes whole into the column that is shortest so far.
        let mut filled = vec![0.0f32; columns as usize];
        let top = ui.cursor().min;
        for group in groups {
            let column = (0..filled.len()).min_by(|&a, &b| filled[a].total_cmp(&filled[b])).unwrap_or(0);
            for row in group {
                let cell =
                    Rect::from_min_size(top + size * vec2(column as f32, filled[column]), size - vec2(10.0, 0.0));
                filled[column] += 1.0;
                match row {
                    Row::Heading(name) => {
                        ui.painter().rect_filled(cell, 3, ui.visuals().faint_bg_color);
                        widgets::paint_text(
                            ui,
                            widgets::inset(cell, 6.0, 0.0),
                            Align::Min,
                            name,
                            theme::bold(11.0),
                            theme::WEAK,
                        );
                    }
                    Row::Result(line) => full_row(ui, cell, view, line, class),
                }
            }
        }
        ui.allocate_space(vec2(ui.available_width(), size.y * filled.into_iter().fold(0.0, f32::max)));
    });
}

/// A result with its pin, and what is usual.
fn full_row(ui: &mut Ui, cell: Rect, view: &mut View, line: Line, class: Option<Class>) {
    let metric = line.metric;
    let command = result(ui, widgets::inset(cell, PIN - 6.0, USUAL), view, line);
    view.commands.extend(command);
    if let Some((class, (low, high))) = class.and_then(|class| Some((class, class.usual(metric)?))) {
        let is_unusual =
            line.read(view, view.garage.driven()).value.is_some_and(|value| !(low..=high).contains(&value));
        let factor = view.settings.units.convert(metric.unit).0;
        let short = |end: f32| widgets::figures(f64::from(end) * factor, 3).parse::<f64>().unwrap_or_default();
        let text = format!("{}–{}", short(low), short(high));
        let room = widgets::right_end(cell, USUAL - 4.0);
        widgets::paint_text(
            ui,
            room,
            Align::Max,
            &text,
            theme::plain(10.5),
            if is_unusual { theme::CHANGED } else { theme::WEAK },
        );
        widgets::announce(ui, room, &format!("Usual for {}, {}: {text}", class.name(), metric.id));
    }
    if MANOEUVRES[line.manoeuvre].name == "shaker" {
        let name = format!("Plot against frequency: {}", metric.label);
        let is_clicked = widgets::end_button(ui, widgets::right_end(cell, PIN), Icon::Spline, &name, theme::WEAK);
        view.commands.extend(is_clicked.then_some(Command::ShowShaker));
    }
    let pinned = is_pinned(view, &line);
    let colour = if ui.rect_contains_pointer(cell) {
        theme::TEXT
    } else if pinned {
        theme::WEAK
    } else {
        theme::LINE
    };
    let name = format!("{} {}", if pinned { "Unpin" } else { "Pin" }, metric.id);
    if widgets::end_button(ui, cell.with_max_x(cell.left() + PIN - 2.0), Icon::Pin, &name, colour) {
        view.settings.pinned.retain(|id| id != metric.id);
        view.settings.pinned.extend((!pinned).then(|| metric.id.to_owned()));
    }
}

/// The pinned results in two rows, as many as fit.
pub fn headlines(ui: &mut Ui, room: Rect, view: &mut View) {
    let lines: Vec<Line> =
        Line::all(&[view.garage.driven()]).into_iter().filter(|line| is_pinned(view, line)).collect();
    let columns = ((room.width() / 270.0) as usize).min(lines.len().div_ceil(2).max(3)).max(1);
    let size = vec2(room.width() / columns as f32, ROW);
    ui.painter().rect_filled(room, 4, theme::WELL);
    for (index, &line) in lines.iter().take(2 * columns).enumerate() {
        let cell = Rect::from_min_size(room.min + size * vec2((index / 2) as f32, (index % 2) as f32), size);
        let command = result(ui, cell, view, line);
        view.commands.extend(command);
    }
}

/// One of the driven vehicle's results: its name, value, unit and change.
fn result(ui: &mut Ui, rect: Rect, view: &View, line: Line) -> Option<Command> {
    let (entry, metric) = (view.garage.driven(), line.metric);
    let reading = line.read(view, entry);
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
    let (label, value) = (widgets::inset(rect, 6.0, 116.0), widgets::inset(rect, 0.0, 78.0));
    widgets::paint_text(ui, label, Align::Min, metric.label, theme::plain(12.0), theme::TEXT);
    widgets::paint_text(ui, value, Align::Max, &reading.text, theme::bold(12.0), reading.colour());
    let unit = if reading.value.is_some() { view.settings.units.convert(metric.unit).1 } else { "" };
    widgets::paint_text(ui, widgets::right_end(rect, 75.0), Align::Min, unit, theme::plain(10.5), theme::WEAK);
    if let Some((text, colour)) = change {
        let colour = colour.gamma_multiply(if reading.fresh { 1.0 } else { 0.5 });
        widgets::paint_text(ui, widgets::inset(rect, 0.0, 4.0), Align::Max, &text, theme::plain(11.5), colour);
    }
    command
}
