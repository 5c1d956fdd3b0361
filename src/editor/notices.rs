//! Messages to the user. Every error ends up here.

use std::time::Duration;

use egui::{Align2, RichText};

use super::{
    theme,
    widgets::{self, Icon},
};
use crate::Error;

/// How long a passing message stays, in s.
const LINGER: f64 = 5.0;
const MAX_LINES: usize = 6;

#[derive(Default)]
pub struct Notices {
    /// A message that goes by itself, whether it is a refusal, and when it was first shown.
    passing: Option<(String, bool, Option<f64>)>,
    /// A failure with a file. It stays until it is dismissed or put right.
    failure: Option<Error>,
}

impl Notices {
    pub fn tell(&mut self, text: impl Into<String>) {
        self.passing = Some((text.into(), false, None));
    }

    /// An edit that was not made.
    pub fn refusal(&mut self, error: &Error) {
        error.problems.iter().take(1).for_each(|problem| self.object(&format!("Not changed. {problem}")));
    }

    pub fn object(&mut self, text: &str) {
        self.passing = Some((widgets::quoted(text), true, None));
    }

    pub fn is_showing(&self) -> bool {
        self.passing.is_some() || self.failure.is_some()
    }

    pub fn failure(&mut self, error: &Error) {
        self.failure = Some(error.clone());
    }

    pub fn clear_failure(&mut self) {
        self.failure = None;
    }

    /// A success, which ends any failure shown before it.
    pub fn success(&mut self, text: impl Into<String>) {
        self.clear_failure();
        self.tell(text);
    }

    /// Shows them at the top of `area`.
    pub fn show(&mut self, context: &egui::Context, area: egui::Rect) {
        let now = context.input(|input| input.time);
        self.passing.take_if(|(_, _, since)| now - *since.get_or_insert(now) > LINGER);
        if !self.is_showing() {
            return;
        }
        let card = |colour| {
            egui::Frame::popup(&context.global_style())
                .inner_margin(egui::Margin::symmetric(10, 7))
                .stroke((1.0, colour))
        };
        let place =
            egui::Area::new(egui::Id::unique("notices")).order(egui::Order::Foreground).pivot(Align2::CENTER_TOP);
        place.fixed_pos(area.center_top() + egui::vec2(0.0, 44.0)).interactable(self.failure.is_some()).show(
            context,
            |ui| {
                ui.set_max_width((area.width() - 60.0).clamp(240.0, 620.0));
                if let Some(error) = &self.failure {
                    let dismissed = card(theme::BAD).show(ui, |ui| {
                        ui.add(
                            egui::Label::new(RichText::new(summary(error)).color(theme::STRONG))
                                .wrap()
                                .selectable(true),
                        );
                        widgets::button(ui, Icon::X, "Dismiss").clicked()
                    });
                    self.failure.take_if(|_| dismissed.inner);
                }
                if let Some((text, refusal, _)) = &self.passing {
                    card(if *refusal { theme::CHANGED } else { theme::HOVERED })
                        .show(ui, |ui| ui.add(egui::Label::new(RichText::new(text).color(theme::STRONG)).wrap()));
                    context.request_repaint_after(Duration::from_secs(1));
                }
            },
        );
    }
}

/// The first few problems, each with its file and line.
pub fn summary(error: &Error) -> String {
    let mut lines: Vec<String> =
        error.problems.iter().take(MAX_LINES).map(|problem| problem.in_file(&error.file)).collect();
    lines.extend(error.problems.len().checked_sub(MAX_LINES + 1).map(|more| format!("…and {} more", more + 1)));
    widgets::quoted(&lines.join("\n"))
}
