//! Plots: channels against time or distance, and the vehicle's curves with where it is on them.

mod craft;
pub mod curves;
mod figures;
mod kept;
mod strokes;
pub mod telemetry;

use egui::{Align, Rect, Ui, UiBuilder};
use egui_plot::{AxisHints, GridInput, GridMark, Plot};

pub use self::{curves::CurveGroup, figures::Figure};
use crate::{
    editor::{
        State, theme,
        widgets::{self, Icon},
    },
    sim::channel::Scope,
};

/// The room that a plot's title takes above it.
pub const TITLE: f32 = 16.0;
const LABELS_WIDTH: f32 = 34.0;

/// Grid lines at round numbers, at least `pixels` apart.
fn round_marks(pixels: f64) -> impl Fn(GridInput) -> Vec<GridMark> {
    move |input| {
        // The input's step is what one pixel spans, since `plot` asks for lines that close.
        let step = crate::report::axis::round_step(input.base_step_size * pixels);
        let (first, last) = ((input.bounds.0 / step).ceil() as i64, (input.bounds.1 / step).floor() as i64);
        (first..=last).take(100).map(|index| GridMark { value: index as f64 * step, step_size: step }).collect()
    }
}

/// A plot in the theme's manner, which the caller gives its bounds and does not let the user move.
pub fn plot<'a>(id: impl std::hash::Hash + std::fmt::Debug, size: egui::Vec2, x_labels: bool) -> Plot<'a> {
    let numbers = |mark: GridMark, _: &std::ops::RangeInclusive<f64>| match mark.value {
        large if mark.step_size >= 1e3 && large.abs() >= 1e3 => format!("{}k", large / 1e3),
        value => widgets::fixed(value, (-mark.step_size.log10()).ceil().max(0.0) as usize),
    };
    let axis = |hints: AxisHints<'a>| {
        vec![
            hints
                .formatter(numbers)
                .label_spacing(1.0..=2.0)
                .tick_label_font(theme::plain(9.5))
                .tick_label_color(theme::WEAK),
        ]
    };
    Plot::new(id)
        .width(size.x)
        .height(size.y)
        .min_size(egui::Vec2::splat(10.0))
        .custom_x_axes(axis(AxisHints::new_x()))
        .custom_y_axes(axis(AxisHints::new_y().min_thickness(LABELS_WIDTH)))
        .show_axes([x_labels, true])
        .grid_spacing(1.0..=2.0)
        .grid_color(theme::LINE)
        .x_grid_spacer(round_marks(38.0))
        .y_grid_spacer(round_marks(14.0))
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .allow_double_click_reset(false)
        .show_x(false)
        .show_y(false)
        .show_crosshair(false)
}

/// Writes a plot's title at the top of `cell`. Gives where the title ends, and a `Ui` for the plot below it.
pub fn titled(ui: &mut Ui, cell: Rect, title: &str, unit: &str) -> (f32, Ui) {
    let line = cell.with_max_y(cell.top() + TITLE - 2.0);
    let width = ui.painter().layout_no_wrap(title.to_owned(), theme::bold(10.5), theme::TEXT).size().x;
    widgets::paint_text(ui, line, Align::Min, title, theme::bold(10.5), theme::TEXT);
    widgets::paint_text(
        ui,
        widgets::inset(line, (width + 5.0).min(line.width()), 0.0),
        Align::Min,
        unit,
        theme::plain(10.0),
        theme::WEAK,
    );
    let end = line.left()
        + width
        + 5.0
        + ui.painter().layout_no_wrap(unit.to_owned(), theme::plain(10.0), theme::WEAK).size().x;
    let mut below = ui.new_child(UiBuilder::new().max_rect(cell.with_min_y(cell.top() + TITLE)));
    below.visuals_mut().widgets.noninteractive.bg_stroke = egui::Stroke::NONE;
    (end, below)
}

/// It fills what is left of a row, and scrolls if that is too little.
fn legend(ui: &mut Ui, state: &mut State, with_wheels: bool, with_components: bool) {
    let area =
        egui::ScrollArea::horizontal().scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysHidden);
    widgets::within(ui, ui.available_rect_before_wrap(), |ui| {
        ui.style_mut().always_scroll_the_only_direction = true;
        area.show(ui, |ui| {
            vehicle_swatches(ui, state, with_wheels);
            let blueprint = state.shown().lead().shown().vehicle().blueprint();
            for (index, name) in Scope::Component.items(blueprint).into_iter().enumerate().filter(|_| with_components) {
                widgets::swatch(ui, theme::wheel(index), name);
            }
        })
    });
}

/// The driven vehicle, or its wheels, which a click hides and shows. Then the other vehicles.
fn vehicle_swatches(ui: &mut Ui, state: &mut State, with_wheels: bool) {
    let entrants = state.shown().entrants();
    let plans = entrants[0].shown().vehicle().blueprint().clone();
    let others: Vec<_> = entrants
        .iter()
        .skip(usize::from(with_wheels))
        .map(|other| (state.name_of(other.id), state.garage.colour(other.id).unwrap_or(theme::TEXT)))
        .collect();
    ui.spacing_mut().item_spacing.x = 7.0;
    let labels = super::names::of_wheels(&plans.wheels);
    for (index, plan) in plans.wheels.iter().enumerate().filter(|_| with_wheels) {
        let hidden = &mut state.plots.hidden_wheels;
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

fn picture_button(ui: &mut Ui, state: &mut State, panel: Rect) {
    if widgets::icon_button(ui, Icon::Image, "Export as PNG", theme::TEXT).clicked() {
        state.camera.request(panel.expand(5.0));
    }
}
