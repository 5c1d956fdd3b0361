//! Channels against time or distance.

mod kept;
mod strokes;
pub mod telemetry;

use std::collections::HashSet;

use egui::{Rect, Ui};
use glam::{Vec2, Vec3Swizzles};

use crate::{
    editor::{
        commands::Command,
        names, theme,
        view::View,
        widgets::{self, Icon},
    },
    geometry::scene,
    model::wheel_plan::WheelPlan,
    sim::channel::Scope,
};

/// Which wheels have traces.
#[derive(Default)]
pub struct WheelChoice {
    hidden: HashSet<usize>,
    /// While vehicles are compared, each shows only this one.
    compared: usize,
}

impl WheelChoice {
    /// The one of `wheels` that stands as the compared one does among those of `lead`. Files list them in any order.
    fn counterpart(&self, lead: &[WheelPlan], wheels: &[WheelPlan]) -> usize {
        let Some(chosen) = corners(lead).nth(self.compared) else { return 0 };
        let distances = corners(wheels).map(|corner| corner.distance(chosen)).enumerate();
        distances.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |nearest| nearest.0)
    }
}

/// Each wheel's place from the middle of them all, as a share of the track and of the wheelbase.
fn corners(wheels: &[WheelPlan]) -> impl Iterator<Item = Vec2> {
    let hubs = wheels.iter().map(|wheel| wheel.hub);
    let (low, high) = scene::bounds(hubs.clone()).unwrap_or_default();
    hubs.map(move |hub| (hub - low.midpoint(high)).xz() / (high - low).xz().max(Vec2::splat(0.1)))
}

/// It fills what is left of a row, and scrolls if that is too little.
fn legend(ui: &mut Ui, view: &View, wheels: &mut WheelChoice, with_wheels: bool, with_components: bool) {
    let area =
        egui::ScrollArea::horizontal().scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysHidden);
    let entrants = view.sandbox.shown().entrants();
    let blueprint = entrants[0].shown().vehicle().blueprint();
    let labels = if with_wheels { names::of_wheels(&blueprint.wheels) } else { Vec::new() };
    let alone = |ui: &mut Ui, hidden: &mut HashSet<usize>| {
        for (index, (label, plan)) in labels.iter().zip(&blueprint.wheels).enumerate() {
            let colour = if hidden.contains(&index) { theme::HOVERED } else { theme::wheel(index) };
            let swatch = widgets::swatch(ui, colour, label).on_hover_text(format!("Show or hide {}", plan.name));
            if swatch.clicked() && !hidden.remove(&index) {
                hidden.insert(index);
            }
        }
        for (index, name) in Scope::Component.items(blueprint).into_iter().enumerate().filter(|_| with_components) {
            widgets::swatch(ui, theme::wheel(index), name);
        }
    };
    let together = |ui: &mut Ui, chosen: &mut usize| {
        *chosen = if *chosen < blueprint.wheels.len() { *chosen } else { 0 };
        if let Some(label) = labels.get(*chosen) {
            widgets::menu(ui, Icon::CircleDot, label, "Wheel to compare", |ui| {
                *chosen = (0..labels.len())
                    .filter(|&at| widgets::option(ui, at == *chosen, &labels[at]))
                    .last()
                    .unwrap_or(*chosen);
            });
        }
        for entrant in entrants {
            let name = view.garage.title_of(entrant.id);
            widgets::swatch(
                ui,
                view.garage.colour(entrant.id).unwrap_or(theme::TEXT),
                &name.chars().take(16).collect::<String>(),
            )
            .accessible_name(format!("{name} in the plots"))
            .on_hover_text(name);
        }
    };
    widgets::within(ui, ui.available_rect_before_wrap(), |ui| {
        ui.style_mut().always_scroll_the_only_direction = true;
        ui.spacing_mut().item_spacing.x = 7.0;
        area.show(ui, |ui| {
            if entrants.len() > 1 { together(ui, &mut wheels.compared) } else { alone(ui, &mut wheels.hidden) }
        })
    });
}

pub fn picture_button(ui: &mut Ui, view: &mut View, panel: Rect) {
    if widgets::icon_button(ui, Icon::Image, "Export as PNG", theme::TEXT).clicked() {
        view.commands.push(Command::Photograph(panel.expand(5.0)));
    }
}

#[test]
fn a_short_vehicle_s_front_wheel_is_compared_with_the_foremost_of_a_long_one() {
    let [bike, tank] = ["motorcycle", "tank"].map(|name| crate::open(name).unwrap().blueprint().wheels.clone());
    let foremost = tank.iter().map(|wheel| wheel.hub.z).fold(f32::MIN, f32::max);
    assert!(bike[0].hub.z > bike[1].hub.z);
    assert_eq!(tank[WheelChoice::default().counterpart(&bike, &tank)].hub.z, foremost);
}
