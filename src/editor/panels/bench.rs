//! The test bench's results for the driven vehicle, each with its change from the saved file.

use egui::{Align, Color32, Rect, Ui, vec2};

use crate::{
    editor::{
        State,
        commands::Command,
        garage::Entry,
        theme::{self, ROW},
        widgets,
    },
    lab::bench::{Better, MANOEUVRES, Metric, is_unbeaten},
};

/// One metric of the manoeuvre at an index.
#[derive(Clone, Copy)]
pub struct Line {
    pub manoeuvre: usize,
    pub metric: Metric,
}

/// What a cell of results says.
pub struct Reading {
    pub value: Option<f32>,
    pub text: String,
    /// Whether it belongs to the present tune, and not to an earlier one.
    pub fresh: bool,
    pub why_not: Option<String>,
}

impl Line {
    /// Those that apply to any of these vehicles.
    pub fn all(entries: &[&Entry]) -> Vec<Self> {
        let mut lines: Vec<Self> = Vec::new();
        for (index, manoeuvre) in MANOEUVRES.iter().enumerate() {
            let blueprints =
                entries.iter().map(|entry| entry.document.blueprint()).filter(|blueprint| manoeuvre.applies(blueprint));
            for metric in blueprints.flat_map(|blueprint| manoeuvre.metrics(blueprint)) {
                if lines.iter().all(|line| line.metric.id != metric.id) {
                    lines.push(Self { manoeuvre: index, metric });
                }
            }
        }
        lines
    }

    pub fn read(self, state: &State, entry: &Entry) -> Reading {
        let fresh = state.bench.result(entry.document.blueprint(), self.manoeuvre);
        let outcome = fresh.or(state.bench.latest(entry.id, self.manoeuvre)).map(|results| self.metric.among(results));
        let outcome = outcome.as_ref();
        let value = outcome.and_then(|outcome| outcome.as_ref().ok().copied());
        let text = match outcome {
            Some(Ok(value)) => self.shown(state, *value),
            Some(Err(why)) if is_unbeaten(why) => "never".to_owned(),
            Some(Err(_)) => "–".to_owned(),
            None => "…".to_owned(),
        };
        Reading { value, text, fresh: fresh.is_some(), why_not: outcome.and_then(|outcome| outcome.clone().err()) }
    }

    fn shown(self, state: &State, value: f32) -> String {
        widgets::fixed(f64::from(value) * state.settings.units.convert(self.metric.unit).0, self.metric.decimals)
    }

    /// How `value` differs from `base`, coloured by whether that is better. `None` if it does not show.
    pub fn change(self, state: &State, value: f32, base: f32) -> Option<(String, Color32)> {
        let size = Some(self.shown(state, (value - base).abs()))
            .filter(|size| size.contains(|c: char| ('1'..='9').contains(&c)))?;
        let colour = match (self.metric.better, value > base) {
            (Better::Neither, _) => theme::CHANGED,
            (Better::Higher, true) | (Better::Lower, false) => theme::GOOD,
            _ => theme::BAD,
        };
        Some((format!("{}{size}", if value > base { "+" } else { "−" }), colour))
    }

    /// A cell that plays the run when it is clicked.
    pub fn button(self, ui: &mut Ui, rect: Rect, entry: &Entry, reading: &Reading, name: &str) -> Option<Command> {
        let manoeuvre = &MANOEUVRES[self.manoeuvre];
        let spoken = format!("{name}: {}{}", reading.text, if reading.fresh { "" } else { ", updating" });
        let row =
            widgets::within(ui, rect, |ui| widgets::list_row(ui, rect.width(), &spoken, false)).on_hover_ui(|ui| {
                ui.strong(self.metric.label);
                ui.label(manoeuvre.about);
                if let Some(why) = &reading.why_not {
                    ui.colored_label(theme::CHANGED, format!("No result: {why}."));
                }
                ui.weak("Click to play this run. Right-click for what moves it.");
            });
        let explain = row.secondary_clicked().then_some(Command::Explain(self.metric));
        row.clicked().then_some(Command::Play(entry.id, self.manoeuvre)).or(explain)
    }
}

impl Reading {
    fn is_unbeaten(&self) -> bool {
        self.why_not.as_deref().is_some_and(is_unbeaten)
    }

    pub fn colour(&self) -> Color32 {
        if self.fresh && (self.value.is_some() || self.is_unbeaten()) { theme::STRONG } else { theme::WEAK }
    }
}

pub fn show(ui: &mut Ui, state: &mut State) {
    let (entry, lines, mut commands) = (state.garage.driven(), Line::all(&[state.garage.driven()]), Vec::new());
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let columns = (ui.available_width() / 300.0).floor().clamp(1.0, 3.0);
        let rows = (lines.len() + 1).div_ceil(columns as usize);
        let size = vec2(
            (ui.available_width() + 10.0) / columns,
            (ui.available_height() / rows as f32).floor().clamp(17.0, ROW + 2.0),
        );
        let top = ui.allocate_space(vec2(ui.available_width(), size.y * rows as f32)).1.min;
        let cell = |index: usize| {
            Rect::from_min_size(top + size * vec2((index / rows) as f32, (index % rows) as f32), size - vec2(10.0, 0.0))
        };
        for (index, &line) in lines.iter().enumerate() {
            commands.extend(result(ui, cell(index), state, line));
        }
        let waiting = (0..MANOEUVRES.len())
            .filter(|&manoeuvre| state.bench.result(entry.document.blueprint(), manoeuvre).is_none())
            .count();
        let note = if waiting > 0 {
            format!("Running, {waiting} to go…")
        } else {
            "Click to play a result, right-click for what moves it.".to_owned()
        };
        let room = widgets::inset(cell(lines.len()), 6.0, 0.0);
        widgets::paint_text(ui, room, Align::Min, &note, theme::plain(10.5), theme::WEAK);
    });
    state.commands.extend(commands);
}

/// One of the driven vehicle's results: its name, value, unit and change.
fn result(ui: &mut Ui, rect: Rect, state: &State, line: Line) -> Option<Command> {
    let (entry, metric) = (state.garage.driven(), line.metric);
    let reading = line.read(state, entry);
    if line.manoeuvre.is_multiple_of(2) {
        ui.painter().rect_filled(rect, 0, ui.visuals().faint_bg_color);
    }
    let saved = state.bench.result(entry.document.saved_blueprint(), line.manoeuvre);
    let change = match (reading.value, saved.map(|results| metric.among(results))) {
        (Some(value), Some(Ok(saved))) => line.change(state, value, saved),
        (Some(_), Some(Err(why))) if reading.fresh && is_unbeaten(&why) => Some(("new".to_owned(), theme::BAD)),
        (None, Some(Ok(_))) if reading.fresh && reading.is_unbeaten() => Some(("cured".to_owned(), theme::GOOD)),
        (Some(_), Some(Err(_))) if reading.fresh => Some(("new".to_owned(), theme::CHANGED)),
        (None, Some(Ok(_))) if reading.fresh => Some(("lost".to_owned(), theme::CHANGED)),
        _ => None,
    };
    let name = change.as_ref().map_or(metric.label.to_owned(), |(text, _)| format!("{} {text}", metric.label));
    let command = line.button(ui, rect, entry, &reading, &name);
    let (label, value) = (widgets::inset(rect, 6.0, 146.0), widgets::inset(rect, 0.0, 92.0));
    widgets::paint_text(ui, label, Align::Min, metric.label, theme::plain(12.0), theme::TEXT);
    widgets::paint_text(ui, value, Align::Max, &reading.text, theme::bold(12.0), reading.colour());
    let unit = if reading.value.is_some() { state.settings.units.convert(metric.unit).1 } else { "" };
    widgets::paint_text(ui, widgets::right_end(rect, 88.0), Align::Min, unit, theme::plain(10.5), theme::WEAK);
    if let Some((text, colour)) = change {
        let colour = colour.gamma_multiply(if reading.fresh { 1.0 } else { 0.5 });
        widgets::paint_text(ui, widgets::inset(rect, 0.0, 6.0), Align::Max, &text, theme::plain(12.0), colour);
    }
    command
}
