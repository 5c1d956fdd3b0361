//! A component's live state, read-only.

use egui::{Align, Color32, Rect, Sense, Ui, vec2};

use crate::{
    editor::{panels::names, theme, units::Units, widgets},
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
    ui.painter().rect_filled(rect, 4, theme::WELL);
    let width = (rect.width() - 42.0) / headings.len() as f32;
    let line = |index: usize, name: &str, colour: Color32, cells: &[String], shade: Color32| {
        let top = rect.min + vec2(6.0, 3.0 + LINE * index as f32);
        widgets::paint_text(
            ui,
            Rect::from_min_size(top, vec2(30.0, LINE)),
            Align::Min,
            name,
            theme::bold(10.0),
            colour,
        );
        for (column, cell) in cells.iter().enumerate() {
            widgets::paint_text(
                ui,
                Rect::from_min_size(top + vec2(30.0 + width * column as f32, 0.0), vec2(width, LINE)),
                Align::Max,
                cell,
                theme::plain(10.5),
                shade,
            );
        }
    };
    line(0, "LIVE", theme::WEAK, headings, theme::WEAK);
    rows.iter().zip(1..).for_each(|((name, colour, cells), index)| line(index, name, *colour, cells, theme::TEXT));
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
    let cells = channels.map(|channel| measured(channel.read(vehicle, 0), channel.unit, units));
    table(
        ui,
        &["speed", "torque", "power", "gear"].map(str::to_owned),
        &[(String::new(), theme::TEXT, cells.collect())],
    );
}

pub(super) fn fittings(ui: &mut Ui, vehicle: &RunningVehicle, indices: &[usize], units: Units) {
    let ids = ["force", "torque", "effort"];
    let recorded = channel::recorded(vehicle.blueprint()).enumerate().filter(|(_, index)| indices.contains(index));
    let rows = recorded.map(|(number, index)| {
        let cells = ids
            .into_iter()
            .filter_map(Channel::named)
            .map(|channel| measured(channel.read(vehicle, index), channel.unit, units));
        let side = if vehicle.blueprint().fittings[index].position.x < 0.0 { "R" } else { "L" };
        (if indices.len() > 1 { side } else { "●" }.to_owned(), theme::wheel(number), cells.collect())
    });
    table(ui, &ids.map(str::to_owned), &rows.collect::<Vec<_>>());
}
