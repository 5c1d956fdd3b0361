//! Plots in the theme's manner, and figures of lines and dots to draw on them.

mod figure;
mod notes;

use egui::{Align, Rect, Ui, UiBuilder};
use egui_plot::{AxisHints, GridInput, GridMark, HoverPosition, Line, LineStyle, Plot, Points};

pub use self::figure::{Drawn, Figure, Stroke, histogram};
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

/// The bounds of a large figure, from frame to frame.
#[derive(Clone, Copy)]
struct Window {
    bounds: [[f64; 2]; 2],
    /// Whether the user has zoomed or panned it.
    is_moved: bool,
}

impl Window {
    /// `whole` are the bounds that show everything.
    fn steered(mut self, ui: &Ui, drawn: &Drawn, whole: [[f64; 2]; 2]) -> Self {
        let Some(pointer) = drawn.response.hover_pos().or(drawn.response.interact_pointer_pos()) else { return self };
        let zoom = f64::from(ui.input(|input| (-0.003 * input.smooth_scroll_delta().y).exp() / input.zoom_delta()));
        let share = zoom * (self.bounds[0][1] - self.bounds[0][0]) / (whole[0][1] - whole[0][0]);
        let zoom = if (share > 0.02 || zoom > 1.0) && (share < 5.0 || zoom < 1.0) { zoom } else { 1.0 };
        let [at, was] = [pointer, pointer - drawn.response.drag_delta()].map(|place| drawn.value(place));
        self.is_moved |= zoom != 1.0 || at != was;
        self.bounds = [0, 1].map(|axis| self.bounds[axis].map(|end| was[axis] + (end - at[axis]) * zoom));
        self
    }
}

/// `None` if there is nothing to draw.
pub fn draw(ui: &mut Ui, cell: Rect, figure: Figure, units: Units) -> Option<Drawn> {
    let footer = cell.with_min_y(cell.bottom() - 13.0);
    let (title_end, mut below) =
        titled(ui, cell.with_max_y(footer.top()), figure.title, units.convert(figure.y_unit).1);
    if figure.lines.is_empty() && figure.clouds.is_empty() && figure.dots.is_empty() {
        widgets::hint(&mut below, "This vehicle has nothing to draw here.");
        return None;
    }
    let x_unit = units.convert(figure.x.1).1;
    let x_label = if x_unit.is_empty() { figure.x.0.to_owned() } else { format!("{}, {x_unit}", figure.x.0) };
    let x_room = widgets::inset(footer, LABELS_WIDTH, 0.0);
    widgets::paint_text(ui, x_room, Align::Center, &x_label, theme::plain(10.0), theme::WEAK);
    let size = below.available_size();
    let whole = figure.bounds(f64::from((size.x - LABELS_WIDTH) / (size.y - 14.0).max(1.0)));
    let id = ui.make_persistent_id(("window", figure.title, figure.x.0));
    let kept = ui
        .data(|data| data.get_temp::<Window>(id))
        .filter(|kept| figure.is_large && (kept.is_moved || figure.holds_still));
    let mut window = kept.unwrap_or(Window { bounds: whole, is_moved: false });
    let drawn = plotted(&mut below, &figure, window.bounds, units);
    let beside_title =
        Rect::from_min_max(egui::pos2(title_end + 8.0, cell.top()), egui::pos2(cell.right(), cell.top() + TITLE - 2.0));
    notes::write(ui, &figure, &drawn, beside_title, units);
    if figure.is_large {
        window = window.steered(ui, &drawn, whole);
        let corner = drawn.frame().shrink(4.0).with_max_y(drawn.frame().top() + 4.0 + theme::ROW);
        window.is_moved =
            window.is_moved && !widgets::end_button(ui, corner, widgets::Icon::Scan, "Show all of it", theme::ACCENT);
        ui.data_mut(|data| data.insert_temp(id, window));
    }
    Some(drawn)
}

fn plotted(ui: &mut Ui, figure: &Figure, [x, y]: [[f64; 2]; 2], units: Units) -> Drawn {
    let (x_factor, x_unit) = units.convert(figure.x.1);
    let (y_factor, y_unit) = units.convert(figure.y_unit);
    let converted = |points: &[[f64; 2]]| points.iter().map(|[x, y]| [x * x_factor, y * y_factor]).collect::<Vec<_>>();
    let readout = move |at: &HoverPosition| {
        let (name, position) = match at {
            HoverPosition::NearDataPoint { plot_name, position, .. } => (&**plot_name, position),
            HoverPosition::Elsewhere { position } => ("", position),
        };
        let [x, y] = [position.x, position.y].map(|value| widgets::figures(value, 3));
        Some(format!("{name}\n{y} {y_unit} at {x} {x_unit}").trim().to_owned())
    };
    let plot = plot(figure.title, ui.available_size(), true).sense(egui::Sense::click_and_drag());
    let plot =
        if figure.is_large { plot.x_grid_spacer(round_marks(52.0)).y_grid_spacer(round_marks(28.0)) } else { plot };
    let plot = plot.show_x(!figure.holds_still).show_y(!figure.holds_still).label_formatter(readout).show(ui, |plot| {
        plot.set_plot_bounds_x(x[0] * x_factor..=x[1] * x_factor);
        plot.set_plot_bounds_y(y[0] * y_factor..=y[1] * y_factor);
        for stroke in figure.lines.iter().rev() {
            // Points that all but coincide give a line's joins no direction, and it is drawn with spikes.
            let mut points = stroke.points.clone();
            points.dedup_by(|a, b| {
                (a[0] - b[0]).abs() < 0.004 * (x[1] - x[0]) && (a[1] - b[1]).abs() < 0.004 * (y[1] - y[0])
            });
            let style = if stroke.dashed { LineStyle::Dashed { length: 4.0 } } else { LineStyle::Solid };
            let line = Line::new(stroke.name.clone(), converted(&points)).color(stroke.colour).width(stroke.width);
            // A band would fill the area under a line that turns straight down.
            plot.line(line.allow_band(false).style(style));
        }
        for (points, colour) in figure.clouds.iter().rev() {
            plot.points(Points::new("", converted(points)).color(*colour).radius(1.1).allow_hover(false));
        }
    });
    let drawn = Drawn { response: plot.response, transform: plot.transform, factors: [x_factor, y_factor] };
    let painter = ui.painter_at(drawn.frame());
    figure.marks.iter().for_each(|&(point, colour)| _ = painter.circle_filled(drawn.place(point), 2.2, colour));
    for &(point, colour, radius) in figure.dots.iter().rev() {
        painter.circle(drawn.place(point), radius, colour, (1.2, theme::WELL));
    }
    let spoken = || figure.dots.iter().map(|([x, y], ..)| format!("{x:.2} {y:.2}")).collect::<Vec<_>>().join(", ");
    drawn.response.widget_info(|| {
        egui::WidgetInfo::labeled(egui::Role::Image, true, format!("{} curve: {}", figure.title, spoken()))
    });
    drawn
}
