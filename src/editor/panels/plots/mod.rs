//! Plots: channels against time or distance, and the vehicle's curves with where it is on them.

mod craft;
pub mod curves;
mod figures;
mod kept;
mod strokes;
pub mod telemetry;

use std::collections::HashSet;

use egui::{Rect, Ui};

use crate::{
    editor::{
        commands::Command,
        names, theme,
        view::View,
        widgets::{self, Icon},
    },
    sim::channel::Scope,
};

/// It fills what is left of a row, and scrolls if that is too little.
fn legend(ui: &mut Ui, view: &View, hidden: &mut HashSet<usize>, with_wheels: bool, with_components: bool) {
    let area =
        egui::ScrollArea::horizontal().scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysHidden);
    widgets::within(ui, ui.available_rect_before_wrap(), |ui| {
        ui.style_mut().always_scroll_the_only_direction = true;
        area.show(ui, |ui| {
            vehicle_swatches(ui, view, hidden, with_wheels);
            let blueprint = view.sandbox.shown().lead().shown().vehicle().blueprint();
            for (index, name) in Scope::Component.items(blueprint).into_iter().enumerate().filter(|_| with_components) {
                widgets::swatch(ui, theme::wheel(index), name);
            }
        })
    });
}

/// The driven vehicle, or its wheels, which a click hides and shows. Then the other vehicles.
fn vehicle_swatches(ui: &mut Ui, view: &View, hidden: &mut HashSet<usize>, with_wheels: bool) {
    let entrants = view.sandbox.shown().entrants();
    let plans = entrants[0].shown().vehicle().blueprint().clone();
    let others: Vec<_> = entrants
        .iter()
        .skip(usize::from(with_wheels))
        .map(|other| (view.garage.title_of(other.id), view.garage.colour(other.id).unwrap_or(theme::TEXT)))
        .collect();
    ui.spacing_mut().item_spacing.x = 7.0;
    let labels = names::of_wheels(&plans.wheels);
    for (index, plan) in plans.wheels.iter().enumerate().filter(|_| with_wheels) {
        let colour = if hidden.contains(&index) { theme::HOVERED } else { theme::wheel(index) };
        let swatch = widgets::swatch(ui, colour, &labels[index]);
        if swatch.on_hover_text(format!("Show or hide {}", plan.name)).clicked() && !hidden.remove(&index) {
            hidden.insert(index);
        }
    }
    for (name, colour) in others {
        widgets::swatch(ui, colour, &name.chars().take(16).collect::<String>())
            .accessible_name(format!("{name} in the plots"))
            .on_hover_text(name);
    }
}

fn picture_button(ui: &mut Ui, view: &mut View, panel: Rect) {
    if widgets::icon_button(ui, Icon::Image, "Export as PNG", theme::TEXT).clicked() {
        view.commands.push(Command::Photograph(panel.expand(5.0)));
    }
}
