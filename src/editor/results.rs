//! The test bench's results as cells of a table.

use egui::{Color32, Rect, Ui};

use super::{commands::Command, garage::Entry, theme, view::View, widgets};
use crate::lab::bench::{MANOEUVRES, Metric, is_unbeaten};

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

    pub fn read(self, view: &View, entry: &Entry) -> Reading {
        let fresh = view.bench.result(entry.document.blueprint(), self.manoeuvre);
        let outcome = fresh.or(view.bench.latest(entry.id, self.manoeuvre)).map(|results| self.metric.among(results));
        let outcome = outcome.as_ref();
        let value = outcome.and_then(|outcome| outcome.as_ref().ok().copied());
        let text = match outcome {
            Some(Ok(value)) => self.shown(view, *value),
            Some(Err(why)) if is_unbeaten(why) => "never".to_owned(),
            Some(Err(_)) => "–".to_owned(),
            None => "…".to_owned(),
        };
        Reading { value, text, fresh: fresh.is_some(), why_not: outcome.and_then(|outcome| outcome.clone().err()) }
    }

    fn shown(self, view: &View, value: f32) -> String {
        widgets::fixed(f64::from(value) * view.settings.units.convert(self.metric.unit).0, self.metric.decimals)
    }

    /// How `value` differs from `base`, coloured by whether that is better. `None` if it does not show.
    pub fn change(self, view: &View, value: f32, base: f32) -> Option<(String, Color32)> {
        let size = Some(self.shown(view, (value - base).abs()))
            .filter(|size| size.contains(|c: char| ('1'..='9').contains(&c)))?;
        let colour = theme::change(self.metric.better, value > base);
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
    pub fn is_unbeaten(&self) -> bool {
        self.why_not.as_deref().is_some_and(is_unbeaten)
    }

    pub fn colour(&self) -> Color32 {
        if self.fresh && (self.value.is_some() || self.is_unbeaten()) { theme::STRONG } else { theme::WEAK }
    }
}
