//! The panel of curves, three at a time.

use egui::{Align, Rect, Ui, vec2};
use egui_plot::{HoverPosition, Line, LineStyle, Points};

use super::{
    craft,
    figures::{self, Figure, Subject},
};
use crate::editor::{State, theme, units::Units, widgets};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum CurveGroup {
    #[default]
    Tyres,
    Suspension,
    Drivetrain,
    Handling,
    Craft,
}

pub fn show(ui: &mut Ui, state: &mut State) {
    use CurveGroup::{Craft, Drivetrain, Handling, Suspension, Tyres};
    let panel = ui.max_rect();
    ui.horizontal(|ui| {
        widgets::segments(
            ui,
            &mut state.settings.curves,
            &[
                (Tyres, "Tyres"),
                (Suspension, "Suspension"),
                (Drivetrain, "Drivetrain"),
                (Handling, "Handling"),
                (Craft, "Craft"),
            ],
        );
        widgets::at_right(ui, |ui| {
            super::picture_button(ui, state, panel);
            super::legend(ui, state, matches!(state.settings.curves, Tyres | Suspension), false);
        });
    });
    let shown = state.shown();
    let subjects = shown.entrants().iter().enumerate().map(|(slot, entrant)| Subject {
        world: entrant.shown(),
        telemetry: &entrant.run.telemetry,
        colour: state.garage.colour(entrant.id).unwrap_or(theme::TEXT),
        driven: slot == 0,
        hidden_wheels: &state.plots.hidden_wheels,
        since: shown.together(crate::sim::telemetry::Along::Time),
    });
    let subjects: Vec<Subject> = subjects.collect();
    let makers: [craft::Maker; 3] = match state.settings.curves {
        Tyres => [figures::longitudinal_friction, figures::lateral_friction, figures::friction_ellipse],
        Suspension => [figures::spring, figures::damper, figures::travel_histogram],
        Drivetrain => [figures::torque, figures::power, figures::gears],
        Handling => [figures::steering_lock, figures::g_g, figures::track_map],
        Craft => craft::most_telling(subjects[0].blueprint()),
    };
    let room = ui.available_rect_before_wrap();
    let across = room.width() > room.height();
    let step = if across { vec2((room.width() + 8.0) / 3.0, 0.0) } else { vec2(0.0, room.height() / 3.0) };
    for (index, make) in makers.into_iter().enumerate() {
        let size = if across { vec2(step.x - 8.0, room.height()) } else { vec2(room.width(), step.y - 4.0) };
        draw(ui, Rect::from_min_size(room.min + step * index as f32, size), make(&subjects), state.settings.units);
    }
}

pub(in crate::editor) fn draw(ui: &mut Ui, cell: Rect, figure: Figure, units: Units) {
    let ((x_factor, x_unit), (y_factor, y_unit)) = (units.convert(figure.x.1), units.convert(figure.y_unit));
    let footer = cell.with_min_y(cell.bottom() - 13.0);
    let (_, mut below) = super::titled(ui, cell.with_max_y(footer.top()), figure.title, y_unit);
    if figure.lines.is_empty() && figure.clouds.is_empty() && figure.dots.is_empty() {
        return widgets::hint(&mut below, "This vehicle has nothing to draw here.");
    }
    let x_label = if x_unit.is_empty() { figure.x.0.to_owned() } else { format!("{}, {x_unit}", figure.x.0) };
    widgets::paint_text(
        ui,
        widgets::inset(footer, super::LABELS_WIDTH, 0.0),
        Align::Center,
        &x_label,
        theme::plain(10.0),
        theme::WEAK,
    );
    let size = below.available_size();
    let [x, y] = figure.bounds(f64::from((size.x - super::LABELS_WIDTH) / (size.y - 14.0).max(1.0)));
    let converted =
        |points: Vec<[f64; 2]>| points.into_iter().map(|[x, y]| [x * x_factor, y * y_factor]).collect::<Vec<_>>();
    let spoken: Vec<String> = figure.dots.iter().map(|([x, y], ..)| format!("{x:.2} {y:.2}")).collect();
    let readout = move |at: &HoverPosition| {
        let (name, position) = match at {
            HoverPosition::NearDataPoint { plot_name, position, .. } => (&**plot_name, position),
            HoverPosition::Elsewhere { position } => ("", position),
        };
        let [x, y] = [position.x, position.y].map(|value| widgets::figures(value, 3));
        Some(format!("{name}\n{y} {y_unit} at {x} {x_unit}").trim().to_owned())
    };
    let plot = super::plot(figure.title, size, true).show_x(true).show_y(true).label_formatter(readout).show(
        &mut below,
        |plot| {
            plot.set_plot_bounds_x(x[0] * x_factor..=x[1] * x_factor);
            plot.set_plot_bounds_y(y[0] * y_factor..=y[1] * y_factor);
            for mut stroke in figure.lines.into_iter().rev() {
                // Points that all but coincide give a line's joins no direction, and it is drawn with spikes.
                stroke.points.dedup_by(|a, b| {
                    (a[0] - b[0]).abs() < 0.004 * (x[1] - x[0]) && (a[1] - b[1]).abs() < 0.004 * (y[1] - y[0])
                });
                if let Some(&[right, height]) = stroke.points.last().filter(|_| stroke.labelled) {
                    let place = [right * x_factor, height.min(y[1] - 0.1 * (y[1] - y[0])) * y_factor];
                    let label = egui::RichText::new(&stroke.name).size(9.5).color(theme::WEAK);
                    let anchor =
                        if stroke.name.len() > 2 { egui::Align2::RIGHT_BOTTOM } else { egui::Align2::LEFT_BOTTOM };
                    plot.text(egui_plot::Text::new("", place.into(), label).anchor(anchor));
                }
                let style = if stroke.dashed { LineStyle::Dashed { length: 4.0 } } else { LineStyle::Solid };
                plot.line(
                    Line::new(stroke.name, converted(stroke.points))
                        .color(stroke.colour)
                        .width(stroke.width)
                        // A band would fill the area under a line that turns straight down.
                        .allow_band(false)
                        .style(style),
                );
            }
            for (points, colour) in figure.clouds.into_iter().rev() {
                plot.points(Points::new("", converted(points)).color(colour).radius(1.1).allow_hover(false));
            }
            for (point, colour, radius) in figure.dots.into_iter().rev() {
                plot.points(Points::new("", converted(vec![point])).color(theme::WELL).radius(radius + 1.2));
                plot.points(Points::new("", converted(vec![point])).color(colour).radius(radius));
            }
        },
    );
    plot.response.widget_info(|| {
        egui::WidgetInfo::labeled(egui::Role::Image, true, format!("{} curve: {}", figure.title, spoken.join(", ")))
    });
}
