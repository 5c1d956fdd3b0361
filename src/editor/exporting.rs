//! Exporting the driven vehicle to a game: what as, at what step rate, and what came of the fit.

use std::path::Path;

use egui::{RichText, Ui};

use super::{
    State,
    commands::Purpose,
    job::Job,
    notices, theme,
    widgets::{self, ask},
};
use crate::{
    Error,
    document::storage::Written,
    engines::export::{Destination, Export},
    model::{Vehicle, law::GameEngine, vehicle::STEP_RATE},
};

/// What game engines step at until they are told otherwise, in Hz.
const USUAL_RATE: f32 = 60.0;

enum Exporting {
    Choosing(&'static Destination, f32),
    Fitting(Job<Result<Export, Error>>),
    Done(Result<(Export, Vec<Written>), Error>),
}

fn report(ui: &mut Ui, export: &Export, written: &[Written]) {
    written.iter().for_each(|file| _ = ui.label(file.to_string()));
    export.warnings.iter().for_each(|warning| _ = ui.colored_label(theme::CHANGED, warning.to_string()));
    let Some(fitted) = &export.fitted else { return };
    ui.weak(format!("Fitted to {}.", fitted.conditions));
    ui.add_space(6.0);
    egui::Grid::new("fit").striped(true).min_col_width(70.0).min_row_height(16.0).show(ui, |ui| {
        for heading in ["", "Here", &format!("In {}", fitted.engine)] {
            ui.strong(heading);
        }
        ui.end_row();
        for (metric, outcomes) in &fitted.results {
            ui.label(metric.label);
            for outcome in outcomes {
                ui.label(
                    outcome.as_ref().map_or("–".to_owned(), |&value| widgets::fixed(value.into(), metric.decimals)),
                );
            }
            ui.weak(metric.unit);
            ui.end_row();
        }
    });
    if !fitted.lost.is_empty() {
        ui.add_space(6.0);
        widgets::caption(ui, "What is lost");
        for lost in &fitted.lost {
            ui.label(RichText::new(format!("• {lost}")).size(11.0));
        }
    }
}

impl State {
    pub(super) fn choose_export(&mut self) {
        // Most exports are for another engine than Skidpad's.
        let Some(to) = GameEngine::destinations().find(|to| to.id != "native") else { return };
        // Skidpad's own rate says nothing of the game's.
        let own = self.garage.driven().document.blueprint().vehicle().step_rate;
        let mut stage = Exporting::Choosing(to, if own == Vehicle::default().step_rate { USUAL_RATE } else { own });
        self.open_dialog(move |state| state.export(&mut stage));
    }

    pub(super) fn begin_export(&mut self, file: &Path, to: &'static Destination, rate: f32) {
        let (document, file) = (self.garage.driven().document.clone(), file.to_owned());
        let job = Job::start(move |progress| Export::prepare(&document, &file, to, Some(rate), progress).transpose());
        let mut stage = Exporting::Fitting(job);
        self.open_dialog(move |state| state.export(&mut stage));
    }

    /// Gives whether it is done with.
    fn export(&mut self, stage: &mut Exporting) -> bool {
        let (context, title) = (&self.context.clone(), format!("Export {}", self.garage.driven().title()));
        match stage {
            Exporting::Choosing(to, rate) => {
                let answer = ask(context, &title, &["Export…", "Cancel"], |ui| {
                    let kinds: Vec<_> = GameEngine::destinations().map(|kind| (kind, kind.label)).collect();
                    kinds.chunks(5).for_each(|row| _ = ui.horizontal(|ui| widgets::segments(ui, to, row)));
                    ui.weak(format!("{}.", to.about));
                    ui.add_space(6.0);
                    ui.horizontal(|ui| {
                        let (low, high) = STEP_RATE.scale.valid;
                        ui.label("Your game's physics steps at");
                        ui.add(egui::DragValue::new(rate).range(low..=high).max_decimals(0).suffix(" Hz"))
                            .accessible_name("Step rate");
                    });
                });
                if answer == Some("Export…") {
                    self.ask_for_path(Purpose::Export(to, *rate));
                }
                answer.is_some()
            }
            Exporting::Fitting(job) => {
                let cancelled = ask(context, &title, &["Cancel"], |ui| _ = ui.horizontal(|ui| job.show(ui))).is_some();
                if let Some(export) = job.take().filter(|_| !cancelled) {
                    *stage = Exporting::Done(export.and_then(|export| export.write().map(|written| (export, written))));
                }
                cancelled
            }
            Exporting::Done(done) => {
                let body = |ui: &mut Ui| match done {
                    Ok((export, written)) => report(ui, export, written),
                    Err(error) => _ = ui.colored_label(theme::BAD, notices::summary(error)),
                };
                ask(context, &title, &["Close"], |ui| _ = widgets::dialog_scroll(470.0).show(ui, body)).is_some()
            }
        }
    }
}
