//! Channels on stacked plots that share an axis of time or distance, with two cursors.

use std::{cell::RefCell, ops::RangeInclusive};

use egui::{Color32, Rect, Response, Ui, pos2, vec2};
use egui_plot::PlotTransform;

use super::{
    WheelChoice,
    kept::{KeptTraces, Points},
};
use crate::{
    editor::{
        chart::{self, TITLE},
        commands::{Command, Purpose},
        settings::PLOT_LAYOUTS,
        theme,
        view::View,
        widgets::{self, Icon},
    },
    lab::session::Entrant,
    model::Blueprint,
    sim::{
        channel::{CHANNELS, Channel, Column, Scope},
        telemetry::{Along, Telemetry},
    },
};

const LEAST_HEIGHT: f32 = 62.0;
const AXIS_HEIGHT: f32 = 14.0;
/// In seconds and in metres.
const USUAL_WIDTHS: [f64; 2] = [10.0, 200.0];

pub struct Plots {
    /// How much is on show, in seconds and in metres.
    widths: [f64; 2],
    /// Where the view ends while the past is being looked at, and the cursor's position when that was set.
    end: Option<(f64, f64)>,
    /// The second cursor, as a time. The first is the time being looked at.
    pub second: Option<f64>,
    wheels: WheelChoice,
    kept: RefCell<KeptTraces>,
}

impl Plots {
    pub fn show_seconds(&mut self, seconds: f64) {
        self.widths[Along::Time as usize] = seconds;
    }
}

impl Default for Plots {
    fn default() -> Self {
        Self { widths: USUAL_WIDTHS, end: None, second: None, wheels: WheelChoice::default(), kept: RefCell::default() }
    }
}

/// What all the plots of one frame share.
struct Frame {
    along: Along,
    span: RangeInclusive<f64>,
    /// The cursors' positions along the axis.
    first: f64,
    second: Option<f64>,
}

fn convert(telemetry: &Telemetry, from: Along, to: Along, position: f64) -> f64 {
    if from == to { position } else { telemetry.sample(from, position).map_or(0.0, |sample| sample.at(to)) }
}

impl Frame {
    fn new(view: &mut View, plots: &mut Plots) -> Self {
        let (along, shown) = (view.settings.along, view.sandbox.shown());
        let telemetry = &shown.lead().run.telemetry;
        let (all, looking_back) = (telemetry.span(along).unwrap_or(0.0..=0.0), shown.is_looking_back());
        let first = convert(telemetry, Along::Time, along, shown.time());
        let second = plots
            .second
            .filter(|time| shown.span().contains(time))
            .map(|time| convert(telemetry, Along::Time, along, time));
        let width = plots.widths[along as usize];
        // The view stays where it was put, until the cursor moves out of it.
        let end = match plots.end.filter(|_| looking_back) {
            Some((end, then)) if then == first || (end - width..=end).contains(&first) => end,
            _ if looking_back => first + 0.5 * width,
            _ => first,
        };
        let end = end.min(*all.end()).max(all.start() + width);
        plots.end = looking_back.then_some((end, first));
        Self { along, span: end - width..=end, first, second }
    }
}

/// Those chosen, or those of the run being played, that any running vehicle has.
fn shown_channels(view: &View) -> Vec<&'static Channel> {
    let chosen = || view.settings.channels.iter().map(String::as_str).collect();
    let ids: Vec<&str> =
        view.sandbox.playback.as_ref().map_or_else(chosen, |playback| playback.manoeuvre.channels.to_vec());
    let exists = |channel: &&Channel| {
        view.sandbox
            .shown()
            .entrants()
            .iter()
            .any(|entrant| !channel.scope().items(entrant.shown().vehicle().blueprint()).is_empty())
    };
    ids.into_iter().filter_map(Channel::named).filter(exists).collect()
}

pub fn show(ui: &mut Ui, view: &mut View, plots: &mut Plots) {
    fit_to_playback(ui, view, plots);
    plots.kept.get_mut().next_frame();
    let (frame, panel) = (Frame::new(view, plots), ui.max_rect());
    ui.horizontal(|ui| header(ui, view, plots, &frame, panel));
    let channels = shown_channels(view);
    if channels.is_empty() {
        return widgets::hint(ui, "Choose what to plot under Channels.");
    }
    let room = ui.available_size() - vec2(0.0, AXIS_HEIGHT);
    let columns = if channels.len() as f32 * LEAST_HEIGHT > room.y && room.x > 520.0 { 2 } else { 1 };
    let rows = channels.len().div_ceil(columns);
    let area =
        egui::ScrollArea::vertical().auto_shrink(false).scroll_source(egui::scroll_area::ScrollSource::SCROLL_BAR);
    area.show(ui, |ui| {
        let size = vec2(
            (ui.available_width() + 8.0) / columns as f32,
            (room.y / rows as f32).max(LEAST_HEIGHT - 10.0).floor(),
        );
        let top = ui.allocate_space(vec2(ui.available_width(), size.y * rows as f32 + AXIS_HEIGHT - 1.0)).1.min;
        for (index, channel) in channels.iter().enumerate() {
            let last = index % rows == rows - 1 || index == channels.len() - 1;
            let cell = Rect::from_min_size(
                top + size * vec2((index / rows) as f32, (index % rows) as f32),
                size + vec2(-8.0, if last { AXIS_HEIGHT - 2.0 } else { -2.0 }),
            );
            if ui.is_rect_visible(cell) {
                plot(ui, view, plots, &frame, channel, cell, last);
            }
        }
    });
}

/// A run of the bench is first shown whole, and the sandbox's zoom comes back after it.
fn fit_to_playback(ui: &Ui, view: &mut View, plots: &mut Plots) {
    let id = ui.make_persistent_id("playing");
    let playing =
        view.sandbox.playback.as_ref().and_then(|playback| Some((playback.manoeuvre.name, playback.session.as_ref()?)));
    let before = ui.data(|data| data.get_temp::<Option<&str>>(id)).flatten();
    ui.data_mut(|data| data.insert_temp(id, playing.map(|playing| playing.0)));
    if before != playing.map(|playing| playing.0) {
        let whole =
            |along| playing?.1.lead().run.telemetry.span(along).map(|span| (span.end() - span.start()).max(0.1));
        let widths = [Along::Time, Along::Distance].map(|along| whole(along).unwrap_or(USUAL_WIDTHS[along as usize]));
        *plots = Plots { widths, wheels: std::mem::take(&mut plots.wheels), ..Plots::default() };
    }
}

fn header(ui: &mut Ui, view: &mut View, plots: &mut Plots, frame: &Frame, panel: Rect) {
    let running: Vec<&Blueprint> = view.garage.running().map(|entry| &**entry.document.blueprint()).collect();
    let offered = |channel: &Channel| running.iter().any(|blueprint| channel.suits(blueprint));
    let chosen = &mut view.settings.channels;
    let layout = PLOT_LAYOUTS.iter().find(|layout| chosen.iter().eq(layout.1)).map_or("Custom", |layout| layout.0);
    ui.add_enabled_ui(view.sandbox.playback.is_none(), |ui| {
        widgets::menu(
            ui,
            Icon::ChartLine,
            view.sandbox.playback.as_ref().map_or(layout, |playback| playback.manoeuvre.title),
            "Channels",
            |ui| {
                ui.horizontal_top(|ui| {
                    ui.vertical(|ui| {
                        widgets::caption(ui, "Layouts");
                        let suited = PLOT_LAYOUTS
                            .iter()
                            .filter(|(_, ids)| ids.iter().filter_map(|id| Channel::named(id)).take(2).all(offered));
                        for (_, ids) in suited.filter(|(name, _)| widgets::option(ui, *name == layout, name)) {
                            *chosen = ids.iter().map(|&id| id.to_owned()).collect();
                        }
                    });
                    for groups in
                        [&["Body", "Aero"][..], &["Controls", "Drivetrain"], &["Wheels"], &["Craft", "Components"]]
                    {
                        ui.add_space(8.0);
                        ui.vertical(|ui| groups.iter().for_each(|group| channel_switches(ui, group, chosen, offered)));
                    }
                });
            },
        );
    });
    let (factor, metres) = view.settings.units.convert("m");
    if widgets::segments(
        ui,
        &mut view.settings.along,
        &[(Along::Time, "Time, s"), (Along::Distance, &format!("Distance, {metres}"))],
    ) {
        plots.end = None;
    }
    widgets::at_right(ui, |ui| {
        super::picture_button(ui, view, panel);
        if widgets::icon_button(ui, Icon::Sheet, "Export as CSV", theme::TEXT)
            .on_hover_text("Every channel at every step of the span on show")
            .clicked()
        {
            let time = |position: &f64| {
                convert(&view.sandbox.shown().lead().run.telemetry, frame.along, Along::Time, *position)
            };
            view.commands.push(Command::Ask(Purpose::ExportTable(time(frame.span.start())..=time(frame.span.end()))));
        }
        ui.label(widgets::icon(Icon::Info).weak()).on_hover_text("Scroll to zoom. Click or drag to look at a moment. Right-click to set a second cursor, and read the difference. Drag with the middle button or Shift to pan.");
        if let Some(second) = frame.second {
            let apart = frame.first - second;
            let text = if frame.along == Along::Time {
                format!("Δ {apart:.3} s")
            } else {
                format!("Δ {:.1} {metres}", apart * factor)
            };
            if ui
                .add(egui::Button::new((text.as_str(), widgets::icon(Icon::X).size(10.0))))
                .accessible_name(&text)
                .on_hover_text("Remove the second cursor")
                .clicked()
            {
                plots.second = None;
            }
        }
        let has = |scope| shown_channels(view).iter().any(|channel| channel.scope() == scope);
        let (wheels, components) = (has(Scope::Wheel), has(Scope::Component));
        super::legend(ui, view, &mut plots.wheels, wheels, components);
    });
}

fn channel_switches(ui: &mut Ui, group: &str, chosen: &mut Vec<String>, offered: impl Fn(&Channel) -> bool) {
    for (index, channel) in CHANNELS.iter().filter(|channel| channel.group == group && offered(channel)).enumerate() {
        if index == 0 {
            widgets::caption(ui, group);
        }
        let mut on = chosen.iter().any(|id| id == channel.id);
        if ui.checkbox(&mut on, channel.label).changed() {
            chosen.retain(|id| id != channel.id);
            chosen.extend(on.then(|| channel.id.to_owned()));
        }
    }
}

/// One line of a plot.
struct Trace<'a> {
    telemetry: &'a Telemetry,
    column: Column,
    colour: Color32,
}

fn traces<'a>(view: &'a View, plots: &Plots, channel: &Channel) -> Vec<Trace<'a>> {
    let entrants = view.sandbox.shown().entrants();
    let lead = entrants[0].shown().vehicle().blueprint();
    if entrants.len() == 1 && channel.is_plural() {
        let items = 0..channel.scope().items(lead).len();
        let shown = items.filter(|item| channel.scope() != Scope::Wheel || !plots.wheels.hidden.contains(item));
        let telemetry = &entrants[0].run.telemetry;
        return shown
            .map(|item| Trace { telemetry, column: channel.column(item), colour: theme::wheel(item) })
            .collect();
    }
    let trace = |entrant: &'a Entrant| {
        let wheels = &entrant.shown().vehicle().blueprint().wheels;
        let item = if channel.scope() == Scope::Wheel { plots.wheels.counterpart(&lead.wheels, wheels) } else { 0 };
        let colour = view.garage.colour(entrant.id).unwrap_or(theme::TEXT);
        Trace { telemetry: &entrant.run.telemetry, column: channel.column(item), colour }
    };
    entrants.iter().map(trace).collect()
}

fn plot(ui: &mut Ui, view: &mut View, plots: &mut Plots, frame: &Frame, channel: &Channel, cell: Rect, x_labels: bool) {
    let (factor, unit) = view.settings.units.convert(channel.unit);
    let x_factor = if frame.along == Along::Distance { view.settings.units.convert("m").0 } else { 1.0 };
    let (title_end, mut below) = chart::titled(ui, cell, channel.label, unit);
    let traces = traces(view, plots, channel);
    let points = |trace: &Trace| {
        let buckets = (cell.width() / 1.5) as usize;
        plots.kept.borrow_mut().trace(trace.telemetry, trace.column, frame.along, frame.span.clone(), buckets)
    };
    let lines: Vec<_> = traces.iter().map(points).collect();
    let [low, high] = extent(&lines).map(|height| height * factor);
    let half = 0.58 * (high - low).max(f64::from(channel.least_span) * factor);
    // What is never negative gets no negative axis to sit in the middle of.
    let never_negative = low >= 0.0 && ["km/h", "%", "rpm", "mm"].contains(&channel.unit);
    let middle = if never_negative { low.midpoint(high).max(0.86 * half) } else { low.midpoint(high) };
    let plot = chart::plot(channel.id, below.available_size(), x_labels).sense(egui::Sense::click_and_drag()).show(
        &mut below,
        |plot| {
            plot.set_plot_bounds_x(frame.span.start() * x_factor..=frame.span.end() * x_factor);
            plot.set_plot_bounds_y(middle - half..=middle + half);
        },
    );
    let painter = ui.painter_at(*plot.transform.frame());
    let (origin, [across, up]) = (plot.transform.bounds().min(), plot.transform.dpos_dvalue());
    let corner = plot.transform.frame().left_bottom();
    let place = |[x, y]: [f64; 2]| {
        corner + vec2(((x * x_factor - origin[0]) * across) as f32, ((y * factor - origin[1]) * up) as f32)
    };
    let mut placed = Vec::new();
    for (trace, points) in traces.iter().zip(lines).rev() {
        placed.clear();
        placed.extend(points.iter().copied().map(place));
        placed.retain(|at| at.is_finite());
        painter.add(super::strokes::shape(&placed, (1.3, trace.colour).into()));
    }
    let spoken = readings(
        ui,
        frame,
        &traces,
        channel,
        factor,
        Rect::from_min_max(pos2(title_end + 4.0, cell.top()), pos2(cell.right(), cell.top() + TITLE - 2.0)),
    );
    plot.response.widget_info(|| {
        egui::WidgetInfo::labeled(egui::Role::Image, true, format!("{} plot: {spoken}", channel.label))
    });
    cursors_and_marks(ui, view, frame, &plot.response, &plot.transform, x_factor);
    steer(ui, view, plots, frame, &plot.response, &plot.transform, x_factor);
}

/// The least and the most height of any point.
fn extent(lines: &[Points]) -> [f64; 2] {
    let heights = lines.iter().flat_map(|line| line.iter()).map(|point| point[1]).filter(|height| height.is_finite());
    // `f64::min` takes longer, over what is not a number.
    let wider = |[low, high]: [f64; 2], at| [if at < low { at } else { low }, if at > high { at } else { high }];
    let [low, high] = heights.fold([f64::MAX, f64::MIN], wider);
    if low <= high { [low, high] } else { [0.0; 2] }
}

/// Writes each trace's value at the cursor, or its change between the two cursors. Gives them as text.
fn readings(ui: &Ui, frame: &Frame, traces: &[Trace], channel: &Channel, factor: f64, room: Rect) -> String {
    const WIDTH: f32 = 42.0;
    let decimals = (1.7 - (f64::from(channel.least_span) * factor).log10()).floor().clamp(0.0, 3.0) as usize;
    let decimals = if channel.id == "gear" { 0 } else { decimals };
    let reading = |trace: &Trace| {
        let at = |position| {
            trace
                .telemetry
                .sample(frame.along, position)
                .map_or(0.0, |sample| f64::from(sample.value(trace.column)) * factor)
        };
        let text = widgets::fixed(at(frame.first) - frame.second.map_or(0.0, at), decimals);
        (if frame.second.is_some() && !text.starts_with('-') { format!("+{text}") } else { text }, trace.colour)
    };
    let all: Vec<_> = traces.iter().map(reading).collect();
    let fit = (room.width() / WIDTH) as usize;
    let mut shown = all[..all.len().min(fit)].to_vec();
    if let Some(last) = shown.last_mut().filter(|_| all.len() > fit) {
        *last = (format!("{} more", all.len() + 1 - fit), theme::WEAK);
    }
    ui.interact(room, ui.make_persistent_id(("readings", channel.id)), egui::Sense::hover()).on_hover_ui(|ui| {
        ui.horizontal_wrapped(|ui| all.iter().for_each(|(text, colour)| _ = ui.colored_label(*colour, text)));
    });
    for (place, (text, colour)) in shown.iter().rev().enumerate() {
        widgets::paint_reading(
            ui,
            room.right_center() - vec2(WIDTH * place as f32, 0.0),
            text,
            &theme::plain(10.5),
            *colour,
        );
    }
    all.into_iter().map(|reading| reading.0).collect::<Vec<_>>().join(" ")
}

fn cursors_and_marks(
    ui: &Ui,
    view: &View,
    frame: &Frame,
    response: &Response,
    transform: &PlotTransform,
    x_factor: f64,
) {
    let (area, shown) = (*transform.frame(), view.sandbox.shown());
    let (painter, x) = (ui.painter_at(area), |position: f64| transform.position_from_point_x(position * x_factor));
    let marks = shown
        .marks()
        .iter()
        .map(|mark| (convert(&shown.lead().run.telemetry, Along::Time, frame.along, mark.time), mark));
    let mut pointed = None;
    for (position, mark) in marks.filter(|(position, _)| frame.span.contains(position)) {
        let top = pos2(x(position), area.top());
        painter.vline(top.x, area.y_range(), (1.0, theme::CHANGED.gamma_multiply(0.55)));
        painter.add(egui::Shape::convex_polygon(
            vec![top - vec2(3.5, 0.0), top + vec2(3.5, 0.0), top + vec2(0.0, 5.0)],
            theme::CHANGED,
            egui::Stroke::NONE,
        ));
        pointed =
            pointed.or(response.hover_pos().filter(|pointer| (pointer.x - top.x).abs() < 5.0).map(|_| &mark.label));
    }
    pointed.into_iter().for_each(|label| _ = response.clone().on_hover_text_at_pointer(label));
    if let Some(second) = frame.second {
        painter.rect_filled(
            Rect::from_two_pos(pos2(x(second), area.top()), pos2(x(frame.first), area.bottom())),
            0,
            theme::ACCENT.gamma_multiply(0.1),
        );
        painter.vline(x(second), area.y_range(), (1.0, theme::ACCENT));
    }
    if shown.is_looking_back() {
        painter.vline(x(frame.first), area.y_range(), (1.0, theme::STRONG));
    }
}

/// Zooming, panning and setting the cursors.
fn steer(
    ui: &Ui,
    view: &mut View,
    plots: &mut Plots,
    frame: &Frame,
    response: &Response,
    transform: &PlotTransform,
    x_factor: f64,
) {
    let Some(pointer) = response.interact_pointer_pos().or(response.hover_pos()) else { return };
    let position = (transform.value_from_position(pointer).x / x_factor).clamp(*frame.span.start(), *frame.span.end());
    let time = convert(&view.sandbox.shown().lead().run.telemetry, frame.along, Along::Time, position)
        .min(*view.sandbox.shown().span().end());
    let (scroll, pinch, shift) =
        ui.input(|input| (input.smooth_scroll_delta().y, input.zoom_delta(), input.modifiers.shift));
    let width = &mut plots.widths[frame.along as usize];
    let recorded = view.sandbox.shown().lead().run.telemetry.span(frame.along).map(|all| all.end() - all.start());
    let longest = recorded.unwrap_or(0.0).max(USUAL_WIDTHS[frame.along as usize]).max(*width);
    let before = std::mem::replace(width, (*width * f64::from((-0.004 * scroll).exp() / pinch)).clamp(0.05, longest));
    let panning = response.dragged_by(egui::PointerButton::Middle) || shift && response.dragged();
    if let Some((end, _)) = &mut plots.end {
        *end = position + (*end - position) * *width / before;
        *end -= if panning { f64::from(response.drag_delta().x / transform.frame().width()) * *width } else { 0.0 };
    }
    let by = |button| response.clicked_by(button) || response.dragged_by(button);
    if panning && plots.end.is_none() {
        view.commands.push(Command::LookAt(Some(view.sandbox.shown().time())));
    } else if by(egui::PointerButton::Secondary) {
        plots.second = Some(time);
    } else if by(egui::PointerButton::Primary) && !panning {
        plots.end.get_or_insert((*frame.span.end(), frame.first));
        view.commands.push(Command::LookAt(Some(time)));
    }
}
