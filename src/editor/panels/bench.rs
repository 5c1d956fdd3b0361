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
    lab::bench::{Better, MANOEUVRES, Metric, Outcome, Results},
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

    fn among(self, results: &Results) -> Outcome {
        let found = results.iter().find(|result| result.0.id == self.metric.id);
        found.map_or_else(|| Err("its file does not name this type of damage".to_owned()), |result| result.1.clone())
    }

    pub fn read(self, state: &State, entry: &Entry) -> Reading {
        let fresh = state.bench.result(entry.document.blueprint(), self.manoeuvre);
        let outcome = fresh.or(state.bench.latest(entry.id, self.manoeuvre)).map(|results| self.among(results));
        let outcome = outcome.as_ref();
        let value = outcome.and_then(|outcome| outcome.as_ref().ok().copied());
        let text =
            value.map_or(if outcome.is_some() { "–" } else { "…" }.to_owned(), |value| self.shown(state, value));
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
                reading
                    .why_not
                    .iter()
                    .for_each(|why| _ = ui.colored_label(theme::CHANGED, format!("No result: {why}.")));
                ui.weak("Click to play this run. Right-click for what moves it.");
            });
        let explain = row.secondary_clicked().then_some(Command::Explain(self.metric));
        row.clicked().then_some(Command::Play(entry.id, self.manoeuvre)).or(explain)
    }
}

impl Reading {
    pub fn colour(&self) -> Color32 {
        if self.fresh && self.value.is_some() { theme::STRONG } else { theme::WEAK }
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
            let (rect, metric, reading) = (cell(index), line.metric, line.read(state, entry));
            if line.manoeuvre % 2 == 0 {
                ui.painter().rect_filled(rect, 0, ui.visuals().faint_bg_color);
            }
            let saved = state
                .bench
                .result(entry.document.saved_blueprint(), line.manoeuvre)
                .map(|results| line.among(results).ok());
            let change = match (reading.value, saved) {
                (Some(value), Some(Some(saved))) => line.change(state, value, saved),
                (Some(_), Some(None)) if reading.fresh => Some(("new".to_owned(), theme::CHANGED)),
                (None, Some(Some(_))) if reading.fresh => Some(("lost".to_owned(), theme::CHANGED)),
                _ => None,
            };
            let name =
                change.as_ref().map_or(metric.label.to_owned(), |change| format!("{} {}", metric.label, change.0));
            commands.extend(line.button(ui, rect, entry, &reading, &name));
            let (font, unit) = (theme::plain(12.0), state.settings.units.convert(metric.unit).1);
            widgets::paint_text(
                ui,
                widgets::inset(rect, 6.0, 146.0),
                Align::Min,
                metric.label,
                font.clone(),
                theme::TEXT,
            );
            widgets::paint_text(
                ui,
                widgets::inset(rect, 0.0, 92.0),
                Align::Max,
                &reading.text,
                theme::bold(12.0),
                reading.colour(),
            );
            widgets::paint_text(ui, widgets::right_end(rect, 88.0), Align::Min, unit, theme::plain(10.5), theme::WEAK);
            if let Some((text, colour)) = change {
                widgets::paint_text(
                    ui,
                    widgets::inset(rect, 0.0, 6.0),
                    Align::Max,
                    &text,
                    font,
                    colour.gamma_multiply(if reading.fresh { 1.0 } else { 0.5 }),
                );
            }
        }
        let waiting = (0..MANOEUVRES.len())
            .filter(|&manoeuvre| state.bench.result(entry.document.blueprint(), manoeuvre).is_none())
            .count();
        let note = if waiting > 0 {
            format!("Running, {waiting} to go…")
        } else {
            "Click to play a result, right-click for what moves it.".to_owned()
        };
        widgets::paint_text(
            ui,
            widgets::inset(cell(lines.len()), 6.0, 0.0),
            Align::Min,
            &note,
            theme::plain(10.5),
            theme::WEAK,
        );
    });
    state.commands.extend(commands);
}
