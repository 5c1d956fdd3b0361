//! A stretch of the record seen whole: on the map, one channel against another, as a histogram, and in figures.

use std::ops::RangeInclusive;

use egui::{Align, Ui};

use super::{compare::table::row, curves::track_outline};
use crate::{
    editor::{
        chart::{self, Figure},
        names, theme,
        view::View,
        widgets::{self, Icon},
    },
    lab::session::Entrant,
    sim::{
        channel::{CHANNELS, Channel, Column, Scope},
        telemetry::Sample,
    },
};

/// Without a second cursor it looks this far back, in s.
const RECENT: f64 = 60.0;
const BINS: usize = 30;

#[derive(Clone, Copy, Default, PartialEq)]
enum Page {
    #[default]
    Map,
    Scatter,
    Histogram,
    Figures,
}

/// A channel, and which wheel or component.
#[derive(Clone, Copy)]
struct Choice(&'static Channel, usize);

pub struct Analysis {
    page: Page,
    shown: Choice,
    against: Choice,
}

impl Default for Analysis {
    fn default() -> Self {
        Self { page: Page::default(), shown: Choice(&CHANNELS[0], 0), against: Choice(&CHANNELS[1], 0) }
    }
}

impl Choice {
    fn of(self, sample: Sample) -> f64 {
        sample.value(self.0.column(self.1)).into()
    }

    fn items(channel: &Channel, view: &View) -> Vec<String> {
        let blueprint = view.sandbox.shown().lead().shown().vehicle().blueprint();
        match channel.scope() {
            Scope::Wheel => names::of_wheels(&blueprint.wheels),
            scope => scope.items(blueprint).into_iter().map(str::to_owned).collect(),
        }
    }

    fn menus(&mut self, ui: &mut Ui, view: &View, name: &str) {
        let blueprint = view.sandbox.shown().lead().shown().vehicle().blueprint();
        if !self.0.suits(blueprint) {
            *self = Analysis::default().shown;
        }
        widgets::menu(ui, Icon::ChartLine, self.0.label, name, |ui| {
            egui::ScrollArea::vertical().max_height(340.0).show(ui, |ui| {
                let all = CHANNELS.iter().filter(|channel| channel.suits(blueprint));
                self.0 = all
                    .filter(|channel| widgets::option(ui, channel.id == self.0.id, channel.label))
                    .last()
                    .unwrap_or(self.0);
            });
        });
        let items = Self::items(self.0, view);
        self.1 = if self.1 < items.len() { self.1 } else { 0 };
        if items.len() > 1 {
            widgets::menu(ui, Icon::CircleDot, &items[self.1], &format!("{name}, of which"), |ui| {
                self.1 = (0..items.len())
                    .filter(|&item| widgets::option(ui, item == self.1, &items[item]))
                    .last()
                    .unwrap_or(self.1);
            });
        }
    }
}

/// `second` is the time of the telemetry's second cursor.
pub fn show(ui: &mut Ui, view: &mut View, analysis: &mut Analysis, second: Option<f64>) {
    let now = view.sandbox.shown().time();
    let second = second.filter(|time| view.sandbox.shown().span().contains(time));
    let span = second.map_or(now - RECENT..=now, |second| second.min(now)..=second.max(now));
    ui.horizontal(|ui| {
        let pages = [
            (Page::Map, "Map"),
            (Page::Scatter, "Scatter"),
            (Page::Histogram, "Histogram"),
            (Page::Figures, "Figures"),
        ];
        widgets::segments(ui, &mut analysis.page, &pages);
        ui.weak(if second.is_some() { "Between the cursors" } else { "The last minute" })
            .on_hover_text("Click and right-click in Telemetry to choose another stretch");
    });
    if analysis.page == Page::Figures {
        return figures(ui, view, &span);
    }
    ui.horizontal_wrapped(|ui| {
        analysis.shown.menus(ui, view, "Channel to analyse");
        if analysis.page == Page::Scatter {
            ui.weak("against");
            analysis.against.menus(ui, view, "Channel across");
        }
    });
    let mut figure = match analysis.page {
        Page::Map => map(view, analysis.shown, &span),
        Page::Scatter => scatter(view, analysis.shown, analysis.against, &span),
        _ => histogram(view, analysis.shown, &span),
    };
    figure.is_large = true;
    chart::draw(ui, ui.available_rect_before_wrap(), figure, view.settings.units);
}

fn vehicles<'a>(view: &'a View) -> impl Iterator<Item = (&'a Entrant, egui::Color32)> {
    view.sandbox
        .shown()
        .entrants()
        .iter()
        .map(|entrant| (entrant, view.garage.colour(entrant.id).unwrap_or(theme::TEXT)))
}

/// The least and the most, at least a channel's least span apart.
fn extent(values: impl Iterator<Item = f64>, channel: &Channel) -> [f64; 2] {
    let ends = values
        .filter(|value| value.is_finite())
        .map(|value| [value; 2])
        .reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
    let [low, high] = ends.unwrap_or_default();
    [low, high.max(low + f64::from(channel.least_span))]
}

fn map(view: &View, shown: Choice, span: &RangeInclusive<f64>) -> Figure {
    let mut figure = Figure { square: true, ..Figure::new("Track map", "m", ("Seen from above", "m")) };
    let lead = view.sandbox.shown().lead();
    let [x, z] = ["x", "z"].map(|id| Column::of(id, 0));
    let samples = lead.run.telemetry.samples(span.clone(), 1500);
    let path: Vec<_> =
        samples.map(|sample| ([-sample.value(x), sample.value(z)].map(f64::from), shown.of(sample))).collect();
    let [low, high] = extent(path.iter().map(|point| point.1), shown.0);
    figure.include.extend(path.iter().flat_map(|&([x, y], _)| [-15.0, 15.0].map(|off| [x + off, y + off])));
    figure.marks =
        path.into_iter().map(|(at, value)| (at, theme::heat(((value - low) / (high - low)) as f32))).collect();
    figure.key = Some((shown.0.unit, [low, high]));
    let centre = lead.shown().vehicle().chassis().centre();
    figure.dots.push(([-centre.x, centre.z].map(f64::from), theme::STRONG, 3.4));
    track_outline(&mut figure, lead.shown());
    figure
}

fn scatter(view: &View, shown: Choice, against: Choice, span: &RangeInclusive<f64>) -> Figure {
    let mut figure = Figure::new(shown.0.label, shown.0.unit, (against.0.label, against.0.unit));
    for (entrant, colour) in vehicles(view) {
        let points =
            entrant.run.telemetry.samples(span.clone(), 2000).map(|sample| [against.of(sample), shown.of(sample)]);
        figure.clouds.push((points.filter(|[x, y]| (x + y).is_finite()).collect(), colour.gamma_multiply(0.6)));
    }
    let [x, y] = [(0, against), (1, shown)]
        .map(|(axis, choice)| extent(figure.clouds.iter().flat_map(|it| &it.0).map(|at| at[axis]), choice.0));
    figure.include.extend([[x[0], y[0]], [x[1], y[1]]]);
    figure
}

fn histogram(view: &View, shown: Choice, span: &RangeInclusive<f64>) -> Figure {
    let mut figure = Figure::new("Share of the time", "%", (shown.0.label, shown.0.unit));
    let values = |entrant: &Entrant| {
        let all = entrant.run.telemetry.samples(span.clone(), 8000).map(|sample| shown.of(sample));
        all.filter(|value| value.is_finite()).collect::<Vec<_>>()
    };
    let all: Vec<Vec<f64>> = vehicles(view).map(|(entrant, _)| values(entrant)).collect();
    let ends = extent(all.iter().flatten().copied(), shown.0);
    for (values, (entrant, colour)) in all.into_iter().zip(vehicles(view)) {
        figure.line(view.garage.title_of(entrant.id), chart::histogram::<BINS>(values, ends), colour).listed = true;
    }
    figure
}

/// The least, the most and the mean of each channel that Telemetry shows.
fn figures(ui: &mut Ui, view: &View, span: &RangeInclusive<f64>) {
    let record = &view.sandbox.shown().lead().run.telemetry;
    ui.spacing_mut().item_spacing.y = 0.0;
    for (cell, title) in row(ui, 3, false).1.into_iter().zip(["Least", "Most", "Mean"]) {
        widgets::paint_text(ui, widgets::inset(cell, 0.0, 12.0), Align::Max, title, theme::bold(11.5), theme::TEXT);
    }
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for (index, channel) in view.settings.channels.iter().filter_map(|id| Channel::named(id)).enumerate() {
            let (factor, unit) = view.settings.units.convert(channel.unit);
            for (item, name) in Choice::items(channel, view).into_iter().enumerate() {
                let (label, cells) = row(ui, 3, index % 2 == 0);
                let Some(found) =
                    ui.is_rect_visible(label).then(|| record.summary(channel.column(item), span.clone())).flatten()
                else {
                    continue;
                };
                let texts = found.map(|value| widgets::figures(value * factor, 4));
                let title = [&name, channel.label, unit]
                    .into_iter()
                    .filter(|word| !word.is_empty())
                    .collect::<Vec<_>>()
                    .join(" ");
                let room = label.union(widgets::inset(cells[0], 0.0, 60.0));
                widgets::announce(ui, label, &format!("{title}: {}", texts.join(" ")));
                widgets::paint_text(ui, room, Align::Min, &title, theme::plain(11.5), theme::TEXT);
                for (cell, text) in cells.into_iter().zip(texts) {
                    widgets::paint_text(
                        ui,
                        widgets::inset(cell, 0.0, 6.0),
                        Align::Max,
                        &text,
                        theme::plain(11.5),
                        theme::STRONG,
                    );
                }
            }
        }
    });
}
