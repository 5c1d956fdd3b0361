//! A table with a column for each running vehicle.

use egui::{Align, Rect, Ui, vec2};

use crate::editor::{
    garage::Entry,
    theme::{self, ROW},
    view::View,
    widgets,
};

/// A row of the table: the room for its name, and a cell for each vehicle.
pub fn row(ui: &mut Ui, vehicles: usize, striped: bool) -> (Rect, Vec<Rect>) {
    let rect = ui.allocate_space(vec2(ui.available_width(), ROW)).1;
    if striped {
        ui.painter().rect_filled(rect, 0, ui.visuals().faint_bg_color);
    }
    let name = rect.with_max_x(rect.left() + (0.36 * rect.width()).min(260.0));
    let width = (rect.right() - name.right()) / vehicles as f32;
    let cells = (0..vehicles)
        .map(|index| Rect::from_min_size(name.right_top() + vec2(width * index as f32, 0.0), vec2(width, ROW)));
    (widgets::inset(name, 6.0, 0.0), cells.collect())
}

/// The vehicles' names, and below them the rows, which scroll.
pub(super) fn table(ui: &mut Ui, view: &View, margin: f32, id: &str, rows: impl FnOnce(&mut Ui, &[&Entry])) {
    let entries: Vec<&Entry> = view.garage.running().collect();
    ui.spacing_mut().item_spacing.y = 0.0;
    let width = ui.available_width() - 10.0;
    ui.scope(|ui| {
        ui.set_max_width(width);
        for (entry, cell) in entries.iter().zip(row(ui, entries.len(), false).1) {
            let colour = view.garage.colour(entry.id).unwrap_or(theme::TEXT);
            widgets::paint_text(
                ui,
                widgets::inset(cell, 2.0, margin),
                Align::Max,
                &entry.title(),
                theme::bold(11.5),
                colour,
            );
        }
    });
    egui::ScrollArea::vertical().id_salt(id).auto_shrink(false).show(ui, |ui| {
        ui.set_max_width(width);
        rows(ui, &entries);
    });
}
