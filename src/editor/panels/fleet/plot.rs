//! One of the fleet's columns against another, with a dot for each row that is shown.

use egui::{Align2, Ui};

use super::Listing;
use crate::{
    editor::{
        chart::{self, Figure},
        fleet::Fleet,
        pen::tag,
        theme,
        units::Units,
        widgets::{self, Icon},
    },
    model::schema::intern,
};

/// A dot is pointed at from this far, in points.
const REACH: f32 = 12.0;
/// With no more dots than this, each is named.
const FEW: usize = 12;

pub fn show(ui: &mut Ui, fleet: &Fleet, listing: &mut Listing) {
    if fleet.columns.len() < 2 || fleet.vehicles.is_empty() {
        return widgets::hint(ui, "Any two of the fleet's columns can be plotted here, one against the other.");
    }
    listing.update(fleet);
    let usual = [0, fleet.columns.len() - 1];
    let chosen = |axis: usize| fleet.columns.iter().position(|column| Some(column) == listing.axes[axis].as_ref());
    let axes = [0, 1].map(|axis| chosen(axis).unwrap_or(usual[axis]));
    ui.horizontal_wrapped(|ui| {
        for (axis, icon, name) in [(1, Icon::ArrowUp, "Plot up"), (0, Icon::ArrowRight, "Plot across")] {
            widgets::menu(ui, icon, fleet.columns[axes[axis]].title().0, name, |ui| {
                for (index, column) in fleet.columns.iter().enumerate() {
                    if widgets::option(ui, index == axes[axis], column.title().0) {
                        listing.axes[axis] = Some(column.clone());
                    }
                }
            });
        }
    });
    let vehicles = listing.rows.iter().map(|&row| &fleet.vehicles[row]);
    let number = |vehicle: &crate::editor::fleet::Vehicle, axis: usize| vehicle.cells.get(axes[axis])?.number;
    let dots: Vec<_> = vehicles.filter_map(|it| Some((it, [number(it, 0)?, number(it, 1)?]))).collect();
    let [x, y] = axes.map(|axis| fleet.columns[axis].title());
    let mut figure = Figure::new(intern(y.0), y.1, (intern(x.0), x.1));
    // The dots are named here, in place of the usual readout.
    figure.holds_still = true;
    let is_selected = |file| listing.selected.as_ref() == Some(file);
    for (vehicle, point) in &dots {
        let colour = if vehicle.is_edited() { theme::CHANGED } else { theme::ACCENT };
        let dot = if is_selected(&vehicle.file) { (*point, theme::STRONG, 5.0) } else { (*point, colour, 3.2) };
        figure.dots.insert(if is_selected(&vehicle.file) { 0 } else { figure.dots.len() }, dot);
        // Dots that all have one value still get an axis with some span.
        figure.include.extend([0.99, 1.01].map(|share| point.map(|value| share * value)));
    }
    if dots.is_empty() {
        return widgets::hint(ui, "No row has a number in both of these columns yet.");
    }
    let Some(drawn) = chart::draw(ui, ui.available_rect_before_wrap(), figure, Units::Metric) else { return };
    let distance = |point| drawn.response.hover_pos().map_or(f32::MAX, |pointer| pointer.distance(drawn.place(point)));
    let nearest =
        dots.iter().min_by(|a, b| distance(a.1).total_cmp(&distance(b.1))).filter(|dot| distance(dot.1) < REACH);
    let painter = ui.painter_at(drawn.frame());
    let mut written: Vec<egui::Rect> = Vec::new();
    let selected = dots.iter().filter(|dot| is_selected(&dot.0.file));
    for (vehicle, point) in nearest.into_iter().chain(selected).chain(dots.iter().filter(|_| dots.len() <= FEW)) {
        let at = drawn.place(*point);
        let (align, side) =
            if at.x > drawn.frame().center().x { (Align2::RIGHT_CENTER, -8.0) } else { (Align2::LEFT_CENTER, 8.0) };
        let name = vehicle.title.rsplit_once('.').map_or("", |name| name.0);
        let size = egui::vec2(widgets::text_width(ui, name, theme::plain(11.0)), 14.0);
        let room = align.anchor_size(at + egui::vec2(side, 0.0), size);
        if written.iter().all(|other| !other.intersects(room)) {
            written.push(tag(&painter, at + egui::vec2(side, 0.0), align, name, theme::TEXT));
        }
    }
    if let Some((vehicle, _)) = nearest.filter(|_| drawn.response.clicked()) {
        listing.selected = Some(vehicle.file.clone());
        listing.scrolls_to_selected = true;
    }
}
