//! Plots in the theme's manner, and figures of lines and dots to draw on them.

use egui::{Align, Color32, Rect, Ui, UiBuilder};
use egui_plot::{AxisHints, GridInput, GridMark, HoverPosition, Line, LineStyle, Plot, Points};

use super::{theme, units::Units, widgets};

/// The room that a plot's title takes above it.
pub const TITLE: f32 = 16.0;
const LABELS_WIDTH: f32 = 34.0;

/// Grid lines at round numbers, at least `pixels` apart.
fn round_marks(pixels: f64) -> impl Fn(GridInput) -> Vec<GridMark> {
    move |input| {
        // The input's step is what one pixel spans, since `plot` asks for lines that close.
        let step = crate::report::axis::round_step(input.base_step_size * pixels);
        let first = (input.bounds.0 / step).ceil() as i64;
        let last = (input.bounds.1 / step).floor() as i64;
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

pub struct Stroke {
    pub name: String,
    pub points: Vec<[f64; 2]>,
    pub colour: Color32,
    pub width: f32,
    pub dashed: bool,
    /// Whether its name is written at its end.
    pub labelled: bool,
    /// Whether the plot is sized to show all of it.
    pub frames: bool,
}

/// In metric units. What comes first is drawn on top.
#[derive(Default)]
pub struct Figure {
    pub title: &'static str,
    pub y_unit: &'static str,
    /// The horizontal axis's name and unit.
    pub x: (&'static str, &'static str),
    pub lines: Vec<Stroke>,
    pub clouds: Vec<(Vec<[f64; 2]>, Color32)>,
    pub dots: Vec<([f64; 2], Color32, f32)>,
    /// Points that the plot is sized to show, although nothing is drawn there.
    pub include: Vec<[f64; 2]>,
    /// Whether both axes have one scale.
    pub square: bool,
}

impl Figure {
    pub fn new(title: &'static str, y_unit: &'static str, x: (&'static str, &'static str)) -> Self {
        Self { title, y_unit, x, ..Self::default() }
    }

    pub fn line(&mut self, name: impl Into<String>, points: Vec<[f64; 2]>, colour: Color32) -> &mut Stroke {
        self.lines.push_mut(Stroke {
            name: name.into(),
            points,
            colour,
            width: 1.4,
            dashed: false,
            labelled: false,
            frames: true,
        })
    }

    /// The span of each axis, for a plot of this width to height.
    pub fn bounds(&self, aspect: f64) -> [[f64; 2]; 2] {
        let [x, y] = [0, 1].map(|axis| {
            let all = || {
                self.lines
                    .iter()
                    .filter(|line| line.frames)
                    .flat_map(|line| &line.points)
                    .chain(&self.include)
                    .map(|point| point[axis])
                    .filter(|part| part.is_finite())
            };
            let low = all().reduce(f64::min).unwrap_or(0.0);
            let high = all().reduce(f64::max).unwrap_or(1.0);
            (low.midpoint(high), (0.54 * (high - low)).max(1e-3))
        });
        let halves = if self.square { [x.1.max(y.1 * aspect), y.1.max(x.1 / aspect)] } else { [x.1, y.1] };
        [[x.0 - halves[0], x.0 + halves[0]], [y.0 - halves[1], y.0 + halves[1]]]
    }
}

pub fn draw(ui: &mut Ui, cell: Rect, figure: Figure, units: Units) {
    let (x_factor, x_unit) = units.convert(figure.x.1);
    let (y_factor, y_unit) = units.convert(figure.y_unit);
    let footer = cell.with_min_y(cell.bottom() - 13.0);
    let (_, mut below) = titled(ui, cell.with_max_y(footer.top()), figure.title, y_unit);
    if figure.lines.is_empty() && figure.clouds.is_empty() && figure.dots.is_empty() {
        return widgets::hint(&mut below, "This vehicle has nothing to draw here.");
    }
    let x_label = if x_unit.is_empty() { figure.x.0.to_owned() } else { format!("{}, {x_unit}", figure.x.0) };
    widgets::paint_text(
        ui,
        widgets::inset(footer, LABELS_WIDTH, 0.0),
        Align::Center,
        &x_label,
        theme::plain(10.0),
        theme::WEAK,
    );
    let size = below.available_size();
    let [x, y] = figure.bounds(f64::from((size.x - LABELS_WIDTH) / (size.y - 14.0).max(1.0)));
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
    let plot =
        plot(figure.title, size, true).show_x(true).show_y(true).label_formatter(readout).show(&mut below, |plot| {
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
        });
    plot.response.widget_info(|| {
        egui::WidgetInfo::labeled(egui::Role::Image, true, format!("{} curve: {}", figure.title, spoken.join(", ")))
    });
}
