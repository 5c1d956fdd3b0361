//! A component's live state, read-only.

use egui::{Align, Color32, Rect, Sense, Ui, vec2};

use crate::{
    editor::{names, theme, units::Units, widgets},
    sim::{
        RunningVehicle,
        channel::{self, Channel},
    },
};

const LINE: f32 = 15.0;

/// A small table. Each row has a name in its colour, then its cells.
fn table(ui: &mut Ui, headings: &[String], rows: &[(String, Color32, Vec<String>)]) {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), LINE * (rows.len() + 1) as f32 + 6.0), Sense::hover());
    let spoken =
        || rows.iter().map(|(name, _, cells)| format!("{name} {}", cells.join(" "))).collect::<Vec<_>>().join(", ");
    response.widget_info(|| {
        egui::WidgetInfo::labeled(egui::Role::Label, true, format!("Live {}: {}", headings.join(", "), spoken()))
    });
    if !ui.is_rect_visible(rect) {
        return;
    }
    ui.painter().rect_filled(rect, 4, theme::WELL);
    let (width, font) = ((rect.width() - 42.0) / headings.len() as f32, theme::plain(10.5));
    let place = |line: usize, left: f32, width: f32| {
        Rect::from_min_size(rect.min + vec2(6.0 + left, 3.0 + LINE * line as f32), vec2(width, LINE))
    };
    let cell = |line: usize, column: usize| place(line, 30.0 + width * column as f32, width);
    let title = |line, name, colour| {
        widgets::paint_text(ui, place(line, 0.0, 30.0), Align::Min, name, theme::bold(10.0), colour)
    };
    title(0, "LIVE", theme::WEAK);
    for (column, heading) in headings.iter().enumerate() {
        widgets::paint_text(ui, cell(0, column), Align::Max, heading, font.clone(), theme::WEAK);
    }
    for ((name, colour, cells), line) in rows.iter().zip(1..) {
        title(line, name, *colour);
        for (column, text) in cells.iter().enumerate() {
            widgets::paint_reading(ui, cell(line, column).right_center(), text, &font, theme::TEXT);
        }
    }
}

fn measured(value: f32, unit: &'static str, units: Units) -> String {
    let (factor, shown) = units.convert(unit);
    let decimals = usize::from(matches!(shown, "°" | "in"));
    format!("{}{}{shown}", widgets::fixed(f64::from(value) * factor, decimals), if shown == "°" { "" } else { " " })
}

pub(super) fn wheels(ui: &mut Ui, vehicle: &RunningVehicle, indices: &[usize], units: Units) {
    let labels = names::of_wheels(&vehicle.blueprint().wheels);
    let row = |&index: &usize| {
        let (wheel, label) = vehicle.wheels().get(index).zip(labels.get(index))?;
        let cells = [
            (wheel.load, "N"),
            (wheel.compression * 1e3, "mm"),
            (wheel.steer.to_degrees(), "°"),
            (wheel.longitudinal_force, "N"),
        ];
        Some((label.clone(), theme::wheel(index), cells.map(|(value, unit)| measured(value, unit, units)).to_vec()))
    };
    table(
        ui,
        &["load", "compression", "steer", "drive force"].map(str::to_owned),
        &indices.iter().filter_map(row).collect::<Vec<_>>(),
    );
}

pub(super) fn engine(ui: &mut Ui, vehicle: &RunningVehicle, units: Units) {
    let channels = ["rpm", "engine_torque", "engine_power", "gear"].into_iter().filter_map(Channel::named);
    let cells = channels.map(|channel| measured(channel.read(&vehicle.state, 0), channel.unit, units));
    table(
        ui,
        &["speed", "torque", "power", "gear"].map(str::to_owned),
        &[(String::new(), theme::TEXT, cells.collect())],
    );
}

pub(super) fn component_plans(ui: &mut Ui, vehicle: &RunningVehicle, indices: &[usize], units: Units) {
    let ids = ["force", "torque", "effort"];
    let recorded = channel::recorded(vehicle.blueprint()).enumerate().filter(|(_, index)| indices.contains(index));
    let rows = recorded.map(|(number, index)| {
        let cells = ids
            .into_iter()
            .filter_map(Channel::named)
            .map(|channel| measured(channel.read(&vehicle.state, index), channel.unit, units));
        let side = if vehicle.blueprint().component_plans[index].position.x < 0.0 { "R" } else { "L" };
        (if indices.len() > 1 { side } else { "●" }.to_owned(), theme::wheel(number), cells.collect())
    });
    table(ui, &ids.map(str::to_owned), &rows.collect::<Vec<_>>());
}
