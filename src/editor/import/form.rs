//! The import's fields, and its list of pieces.

use egui::{Align, ComboBox, Ui};

use super::Import;
use crate::{
    editor::{
        garage::Preset,
        theme,
        widgets::{self, Icon},
    },
    engines::first_tune::{Drive, LENGTH, MASS},
    geometry::scene::Scene,
    model::{Axis, quantity},
};

const OWN_TUNE: &str = "A tune of its own";

#[derive(Clone, Copy, PartialEq)]
enum Use {
    Wheel,
    Body,
    Hidden,
}

/// A row with a number. Gives it if it was changed.
fn number(ui: &mut Ui, name: &str, mut value: f32, unit: &'static str, (low, high): (f32, f32)) -> Option<f32> {
    ui.label(name);
    let speed = value / 200.0;
    let field = widgets::number(ui, &mut value)
        .range(low..=high)
        .clamp_existing_to_range(false)
        .speed(speed)
        .suffix(format!(" {unit}"));
    let field = field.fixed_decimals(if unit == "m" { 2 } else { 0 }).custom_parser(|text| quantity::parse(text, unit));
    let changed = ui.add(field).accessible_name(name).changed();
    ui.end_row();
    changed.then_some(value)
}

fn axis(ui: &mut Ui, name: &str, axis: &mut Axis) {
    let spelt = |axis: Axis| ["+X", "−X", "+Y", "−Y", "+Z", "−Z"][axis as usize];
    let list = ComboBox::from_id_salt(name).width(46.0).selected_text(spelt(*axis)).show_ui(ui, |ui| {
        for other in Axis::ALL {
            ui.selectable_value(axis, other, spelt(other));
        }
    });
    list.response.accessible_name(format!("{name} axis"));
}

impl Import {
    pub(super) fn fields(&mut self, ui: &mut Ui, presets: &[Preset]) {
        egui::Grid::new("import").min_col_width(72.0).show(ui, |ui| {
            let outcome = self.outcome.as_ref().and_then(|outcome| outcome.as_ref().ok());
            let made = outcome.map(|outcome| (outcome.figures, outcome.document.blueprint().clone()));
            if let Some(length) = number(ui, "Length", self.survey.length(), "m", LENGTH) {
                self.survey.set_length(length);
                self.wishes.has_given_length = true;
            }
            self.axes(ui);
            let wishes = &mut self.wishes;
            ui.label("Start from");
            let title =
                presets.iter().find(|preset| Some(preset.name) == wishes.like).map_or(OWN_TUNE, |preset| &preset.title);
            let list = ComboBox::from_id_salt("like").width(150.0).selected_text(title).show_ui(ui, |ui| {
                ui.selectable_value(&mut wishes.like, None, OWN_TUNE);
                presets
                    .iter()
                    .for_each(|preset| _ = ui.selectable_value(&mut wishes.like, Some(preset.name), &preset.title));
            });
            list.response.accessible_name("Start from");
            ui.end_row();
            let mass = wishes.mass_kg.or(made.as_ref().map(|(_, blueprint)| blueprint.mass().total)).unwrap_or(MASS.0);
            wishes.mass_kg = number(ui, "Mass", mass, "kg", MASS).or(wishes.mass_kg);
            let Some((figures, blueprint)) = made else { return };
            ui.label("Driven axles");
            let mut drive = Drive::of(blueprint.vehicle());
            let options = [(Drive::Front, "Front"), (Drive::Rear, "Rear"), (Drive::All, "All")];
            if widgets::segments(ui, &mut drive, &options) {
                wishes.drive = Some(drive);
            }
            ui.end_row();
            if wishes.like.is_none() {
                wishes.power_kw = number(ui, "Power", figures.power_kw, "kW", (0.1, 1e4)).or(wishes.power_kw);
                let top_speed = number(ui, "Top speed", figures.top_speed_kmh, "km/h", (15.0, 600.0));
                wishes.top_speed_kmh = top_speed.or(wishes.top_speed_kmh);
            }
        });
    }

    fn axes(&mut self, ui: &mut Ui) {
        let model = &mut self.survey.model;
        let lines = |forward: Axis, up: Axis| (forward.vector().abs(), up);
        let before = lines(model.forward, model.up);
        ui.label("Forward");
        ui.horizontal(|ui| {
            axis(ui, "Forward", &mut model.forward);
            ui.label("Up");
            axis(ui, "Up", &mut model.up);
            if widgets::icon_button(ui, Icon::ArrowLeftRight, "Swap front and back", theme::TEXT).clicked() {
                model.forward = Axis::ALL[model.forward as usize ^ 1];
            }
        });
        ui.end_row();
        if before != lines(model.forward, model.up) {
            self.survey.find_wheels();
        }
    }

    fn use_of(&self, scene: &Scene, node: usize) -> Use {
        match self.survey.wheel_of(node) {
            _ if scene.ancestry(node).any(|above| self.survey.model.hidden.contains(&scene.nodes[above].name)) => {
                Use::Hidden
            }
            Some(_) => Use::Wheel,
            None => Use::Body,
        }
    }

    /// The buttons under the picture.
    pub(super) fn chosen_piece(&mut self, ui: &mut Ui) {
        let scene = self.survey.worn();
        ui.horizontal(|ui| {
            ui.set_min_height(theme::ROW + 2.0);
            let chosen = self.chosen.as_ref().and_then(|(name, point)| Some((scene.find(name)?, *point)));
            let Some((node, point)) = chosen else {
                ui.weak("Click a piece to make it a wheel or body, or to hide it. Drag to look around.");
                return;
            };
            let mut wanted = self.use_of(&scene, node);
            if widgets::segments(
                ui,
                &mut wanted,
                &[(Use::Wheel, "Wheel"), (Use::Body, "Body"), (Use::Hidden, "Hidden")],
            ) {
                match wanted {
                    Use::Wheel => self.survey.make_wheel(node, point),
                    Use::Body => self.survey.make_body(node),
                    Use::Hidden => self.survey.hide(node),
                }
                // The piece may now be another node, or none.
                self.chosen = None;
            }
            ui.add(egui::Label::new(egui::RichText::new(&scene.nodes[node].name).color(theme::STRONG)).truncate());
        });
    }

    pub(super) fn piece_list(&mut self, ui: &mut Ui) {
        widgets::caption(ui, "Pieces");
        let scene = self.survey.worn();
        let list = widgets::dialog_scroll(200.0).id_salt("pieces").auto_shrink(false);
        ui.spacing_mut().item_spacing.y = 0.0;
        list.show_rows(ui, theme::ROW, scene.nodes.len(), |ui, rows| {
            for node in rows {
                let name = &scene.nodes[node].name;
                let is_chosen = self.chosen.as_ref().is_some_and(|chosen| chosen.0 == *name);
                let row = widgets::list_row(ui, ui.available_width(), &format!("Piece {name}"), is_chosen);
                let (word, colour) = match self.use_of(&scene, node) {
                    Use::Wheel => ("wheel", theme::ACCENT),
                    Use::Body => ("", theme::TEXT),
                    Use::Hidden => ("hidden", theme::WEAK),
                };
                let indent = 5.0 + 8.0 * scene.ancestry(node).skip(1).take(10).count() as f32;
                widgets::paint_text(
                    ui,
                    widgets::inset(row.rect, indent, 56.0),
                    Align::Min,
                    name,
                    theme::plain(12.0),
                    colour,
                );
                widgets::paint_text(
                    ui,
                    widgets::inset(row.rect, 0.0, 12.0),
                    Align::Max,
                    word,
                    theme::plain(11.0),
                    colour,
                );
                if row.clicked() {
                    self.chosen = Some((name.clone(), None));
                }
            }
        });
    }
}
