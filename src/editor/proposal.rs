//! Changes that Skidpad has worked out, shown before they are made.

use egui::Ui;
use serde_json::Value;

use super::{names, theme};
use crate::{Document, document::diff::brief, model::Path};

pub const APPLY: &str = "Apply";
pub const AS_GHOST: &str = "Try as a ghost";

#[derive(Debug, Clone, PartialEq)]
pub struct Proposal {
    /// What its ghost is called after.
    pub name: &'static str,
    pub changes: Vec<(Path, Value)>,
}

impl Proposal {
    /// Each property, as it is and as it would be.
    pub fn show(&self, ui: &mut Ui, document: &Document) {
        egui::Grid::new("proposal").striped(true).min_row_height(17.0).show(ui, |ui| {
            for (path, value) in &self.changes {
                let (unit, now) =
                    document.find(path).map_or(("", None), |(_, slot, now)| (slot.meta.scale.unit, Some(now)));
                ui.label(names::trail(document, path));
                ui.weak(brief(now));
                ui.colored_label(theme::CHANGED, format!("→ {} {unit}", brief(Some(value))));
                ui.end_row();
            }
        });
    }
}
