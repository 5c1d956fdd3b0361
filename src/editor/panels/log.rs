//! A game's log over Skidpad's own run.

use std::sync::Arc;

use egui::{Rect, Ui, vec2};

use crate::{
    Error,
    editor::{
        chart::{self, Figure},
        commands::{Command, Purpose},
        job::Job,
        theme,
        view::View,
        widgets::{self, Icon},
    },
    lab::{
        curves::Point,
        log::{Log, Meaning, apart, meanings},
        sheet::Sheet,
    },
    model::{Blueprint, Problem},
    sim::{channel::Channel, telemetry::Along},
};

const PLOTTED_POINTS: usize = 1500;

pub struct GameLog {
    label: String,
    sheet: Sheet,
    /// What the log was made with.
    matched: Vec<Meaning>,
    log: Result<Arc<Log>, Problem>,
    is_matching: bool,
    /// The tune that is being replayed, or was.
    tune: Option<Arc<Blueprint>>,
    job: Option<Job<Log>>,
    plotted: Vec<Plotted>,
}

/// One channel, thinned.
struct Plotted {
    channel: &'static Channel,
    logged: Vec<Point>,
    replayed: Vec<Point>,
    apart: Option<f64>,
}

/// Each stretch keeps its least and its most, so that no spike is lost.
fn thinned(points: &[Point]) -> Vec<Point> {
    let ends = |stretch: &[Point]| {
        let by_height = |a: &&Point, b: &&Point| a[1].total_cmp(&b[1]);
        let mut ends: Vec<Point> =
            stretch.iter().min_by(by_height).into_iter().chain(stretch.iter().max_by(by_height)).copied().collect();
        ends.sort_by(|a, b| a[0].total_cmp(&b[0]));
        ends
    };
    points.chunks(1 + 2 * points.len() / PLOTTED_POINTS).flat_map(ends).collect()
}

/// What a column's meaning is remembered under.
fn key(sheet: &Sheet, index: usize) -> String {
    Some(sheet.columns[index].title.clone())
        .filter(|title| !title.is_empty())
        .unwrap_or_else(|| format!("Column {}", index + 1))
}

impl GameLog {
    pub fn new(label: String, sheet: Sheet) -> Self {
        let log = Ok(Arc::default());
        Self { label, sheet, matched: Vec::new(), log, is_matching: false, tune: None, job: None, plotted: Vec::new() }
    }

    fn plot(&mut self, replay: &Log) {
        let traces = self.log.iter().flat_map(|log| &log.traces);
        let both =
            traces.filter_map(|(id, logged)| Some((Channel::named(id)?, logged, replay.trace(id).unwrap_or_default())));
        self.plotted = both
            .map(|(channel, logged, own)| Plotted {
                channel,
                logged: thinned(logged),
                replayed: thinned(own),
                apart: apart(logged, own),
            })
            .collect();
    }

    fn follow(&mut self, view: &View) {
        let known = |index: usize| view.settings.log_columns.get(&key(&self.sheet, index)).cloned();
        if self.matched.is_empty() {
            let columns = self.sheet.columns.iter().enumerate();
            self.matched =
                columns.map(|(index, column)| known(index).unwrap_or_else(|| Meaning::guess(column))).collect();
            self.log = Log::new(&self.sheet, &self.matched).map(Arc::new);
            self.tune = None;
            self.job = None;
            self.plot(&Log::default());
            self.is_matching |= self.plotted.is_empty();
        }
        let tune = view.garage.driven().document.blueprint();
        if let Some(log) = self.log.clone().ok().filter(|log| log.has_inputs() && self.tune.as_ref() != Some(tune)) {
            let tune = self.tune.insert(tune.clone()).clone();
            self.job = Some(Job::start(move |progress| log.replay(&tune, progress)));
        }
        if let Some(replay) = self.job.as_ref().and_then(Job::take) {
            self.plot(&replay);
            self.job = None;
        }
    }

    fn matching(&mut self, ui: &mut Ui, view: &mut View) {
        let mut changed = false;
        egui::Grid::new("columns").striped(true).show(ui, |ui| {
            for (index, (column, meaning)) in self.sheet.columns.iter().zip(&mut self.matched).enumerate() {
                let title = key(&self.sheet, index);
                let before = meaning.clone();
                let (_, label, unit) = meanings().find(|it| it.0 == meaning.id).unwrap_or(("", "Not used", ""));
                ui.label(title.chars().take(40).collect::<String>());
                widgets::menu(ui, Icon::ArrowRight, label, &format!("Meaning of {title}"), |ui| {
                    egui::ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
                        for (id, name, _) in [("", "Not used", "")].into_iter().chain(meanings()) {
                            if widgets::option(ui, name == label, name) {
                                *meaning = Meaning::of(column, id);
                            }
                        }
                    });
                });
                if !meaning.id.is_empty() {
                    let field = widgets::number(ui, &mut meaning.factor).range(-1e9..=1e9).speed(0.01).prefix("× ");
                    ui.add(field.max_decimals(5)).accessible_name(format!("Factor of {title}"));
                    match column.factor(unit) {
                        None if meaning.factor == 1.0 => {
                            ui.colored_label(theme::CHANGED, "Its unit does not suit this: type a factor")
                        }
                        _ => ui.weak(if unit.is_empty() { String::new() } else { format!("gives {unit}") }),
                    };
                }
                ui.end_row();
                if *meaning != before {
                    view.settings.log_columns.insert(title, meaning.clone());
                    changed = true;
                }
            }
        });
        if changed {
            self.matched.clear();
        }
    }

    fn plots(&self, ui: &mut Ui, view: &View, log: &Log) {
        let session = view.sandbox.shown();
        let since = session.together(Along::Time);
        let columns = if ui.available_width() > 620.0 && self.plotted.len() > 2 { 2 } else { 1 };
        let rows = self.plotted.len().div_ceil(columns).max(1);
        let size =
            vec2((ui.available_width() - 8.0) / columns as f32, (ui.available_height() / rows as f32 - 1.0).max(120.0));
        let top = ui.allocate_space(size * vec2(columns as f32, rows as f32)).1.min;
        for (index, Plotted { channel, logged, replayed, apart }) in self.plotted.iter().enumerate() {
            let cell = Rect::from_min_size(
                top + size * vec2((index % columns) as f32, (index / columns) as f32),
                size - vec2(8.0, 2.0),
            );
            let driven = || {
                let trace = session.lead().run.telemetry.trace(
                    channel.column(0),
                    Along::Time,
                    since..=since + log.duration,
                    500,
                );
                trace.into_iter().map(|[time, value]| [time - since, value]).collect()
            };
            let mut figure = Figure::new(channel.label, channel.unit, ("Time", "s"));
            let (factor, unit) = view.settings.units.convert(channel.unit);
            figure.note =
                apart.map(|apart| format!("{} {unit} apart", widgets::figures(apart * factor, 2))).unwrap_or_default();
            figure.line("Skidpad", if log.has_inputs() { replayed.clone() } else { driven() }, theme::ACCENT);
            figure.line("The log", logged.clone(), theme::CHANGED);
            figure.include.extend(logged.first().map(|first| [first[0], first[1] + f64::from(channel.least_span)]));
            if ui.is_rect_visible(cell) {
                chart::draw(ui, cell, figure, view.settings.units);
            }
        }
    }
}

pub fn show(ui: &mut Ui, view: &mut View, open: &mut Option<GameLog>) {
    open.iter_mut().for_each(|open| open.follow(view));
    ui.horizontal(|ui| {
        if widgets::button(ui, Icon::FolderOpen, "Open a log…").clicked() {
            view.commands.push(Command::Ask(Purpose::OpenLog));
        }
        let Some(open) = open else { return };
        widgets::segments(ui, &mut open.is_matching, &[(false, "Overlay"), (true, "Columns")]);
        widgets::swatch(ui, theme::CHANGED, &open.label.chars().take(32).collect::<String>());
        let has_inputs = open.log.as_ref().is_ok_and(|log| log.has_inputs());
        widgets::swatch(
            ui,
            theme::ACCENT,
            if has_inputs { "Skidpad, on its inputs" } else { "Skidpad, since the last reset" },
        );
        if open.job.is_some() {
            ui.ctx().request_repaint_after(std::time::Duration::from_millis(100));
            ui.weak("Replaying…");
        }
    });
    let Some(open) = open else {
        return widgets::hint(
            ui,
            "Open a CSV log from your game, with a column of time. If it has the pedals and the steering, Skidpad drives them again, so that you can see how near it comes.",
        );
    };
    if let Err(problem) = &open.log {
        ui.colored_label(theme::BAD, widgets::quoted(&Error::new(&open.label, problem.clone()).to_string()));
    }
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| match open.log.clone() {
        Ok(log) if !open.is_matching => open.plots(ui, view, &log),
        _ => open.matching(ui, view),
    });
}
