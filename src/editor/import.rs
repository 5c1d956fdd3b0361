//! Importing a model: asking how to read it, then making a new vehicle of it or dressing the driven one.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use egui::{ComboBox, DragValue, Sense, Ui, pos2, vec2};
use glam::Vec3;

use super::{
    State, theme,
    widgets::{self, ask},
};
use crate::{
    Error,
    document::{
        fit::{self, Fit},
        relative_to,
    },
    engines::{
        self,
        first_tune::{self, Figures},
    },
    geometry::{loading, scene::Scene},
    model::{self, Axis, Model},
};

pub const ENDINGS: [&str; 2] = ["gltf", "glb"];
const NEW: &str = "Make a new vehicle";
const DRESS: &str = "Dress the driven one";

pub struct Import {
    file: PathBuf,
    scene: Arc<Scene>,
    model: Model,
    wheels: Vec<usize>,
    figures: Figures,
    /// What the choices above give. `None` until it has been worked out for them.
    fit: Option<Result<Fit, &'static str>>,
    fault: Option<String>,
}

impl Import {
    pub fn of(file: &Path) -> Result<Self, Error> {
        let scene = loading::load(file).map_err(|why| Error::io(file, "read it", why))?;
        let (model, wheels) = fit::guess(&scene);
        let file = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
        let figures = Figures { mass_kg: 1300.0, power_kw: 110.0, top_speed_kmh: 200.0 };
        Ok(Self { file, scene, model, wheels, figures, fit: None, fault: None })
    }

    fn form(&mut self, ui: &mut Ui) {
        let before = (self.model.clone(), self.wheels.clone());
        self.numbers(ui);
        ui.add_space(4.0);
        self.node_list(ui);
        if self.model != before.0 || self.wheels != before.1 {
            (self.fit, self.fault) = (None, None);
        }
        ui.add_space(4.0);
        match self.fit.get_or_insert_with(|| Fit::new(&self.scene, &self.model, &self.wheels)) {
            Ok(fit) => preview(ui, fit),
            Err(why) => _ = ui.colored_label(theme::BAD, format!("This cannot be used: {why}.")),
        }
        if let Some(fault) = &self.fault {
            ui.colored_label(theme::BAD, fault);
        }
    }

    fn numbers(&mut self, ui: &mut Ui) {
        let number = |value, range| DragValue::new(value).range(range).update_while_editing(false);
        egui::Grid::new("import").min_col_width(92.0).show(ui, |ui| {
            ui.label("Scale");
            ui.horizontal(|ui| {
                let speed = self.model.scale / 200.0;
                ui.add(number(&mut self.model.scale, 1e-6..=1e6).speed(speed).max_decimals(6)).accessible_name("Scale");
                for (name, axis) in [("Forward", &mut self.model.forward), ("Up", &mut self.model.up)] {
                    let spelt = |axis: Axis| ["+X", "−X", "+Y", "−Y", "+Z", "−Z"][axis as usize];
                    ui.label(name);
                    let list = ComboBox::from_id_salt(name).width(46.0).selected_text(spelt(*axis));
                    let list = list.show_ui(ui, |ui| {
                        for other in Axis::ALL {
                            ui.selectable_value(axis, other, spelt(other));
                        }
                    });
                    list.response.accessible_name(format!("{name} axis"));
                }
            });
            ui.end_row();
            ui.label("For a new one");
            ui.horizontal(|ui| {
                ui.add(number(&mut self.figures.mass_kg, 20.0..=2e5).speed(5.0).suffix(" kg")).accessible_name("Mass");
                ui.add(number(&mut self.figures.power_kw, 1.0..=1e4).suffix(" kW")).accessible_name("Power");
                ui.add(number(&mut self.figures.top_speed_kmh, 15.0..=600.0).suffix(" km/h"))
                    .accessible_name("Top speed");
            });
            ui.end_row();
        });
    }

    fn node_list(&mut self, ui: &mut Ui) {
        widgets::caption(ui, "Nodes that are wheels");
        egui::ScrollArea::vertical().max_height(110.0).auto_shrink([false, true]).show_rows(
            ui,
            theme::ROW,
            self.scene.nodes.len(),
            |ui, rows| {
                for index in rows {
                    let mut is_wheel = self.wheels.contains(&index);
                    ui.horizontal(|ui| {
                        ui.add_space(10.0 * self.scene.ancestry(index).skip(1).take(12).count() as f32);
                        if ui.checkbox(&mut is_wheel, &self.scene.nodes[index].name).changed() {
                            self.wheels.retain(|other| *other != index);
                            self.wheels.extend(is_wheel.then_some(index));
                        }
                    });
                }
            },
        );
    }
}

/// The hull and the wheels from the side, so that a wrong axis shows at once.
fn preview(ui: &mut Ui, fit: &Fit) {
    let ((low, high), wheels) = (fit.bounds(), fit.axles.concat());
    let rect = ui.allocate_exact_size(vec2(ui.available_width(), 104.0), Sense::hover()).0;
    let scale = ((rect.width() - 120.0) / (high.z - low.z)).min((rect.height() - 16.0) / high.y.max(0.01));
    let place = |point: Vec3| {
        pos2(rect.center().x + (point.z - low.z.midpoint(high.z)) * scale, rect.bottom() - 8.0 - point.y * scale)
    };
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, 4, theme::WELL);
    let outline = (0..72).filter_map(|step| {
        let way = glam::Vec2::from_angle(std::f32::consts::TAU * step as f32 / 72.0);
        fit.hull
            .iter()
            .max_by(|a, b| (a.z * way.x + a.y * way.y).total_cmp(&(b.z * way.x + b.y * way.y)))
            .map(|point| place(*point))
    });
    let mut outline: Vec<_> = outline.collect();
    outline.dedup();
    for (from, to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
        painter.line_segment([*from, *to], (1.5, theme::ACCENT));
    }
    for wheel in &wheels {
        painter.circle_stroke(place(wheel.centre), wheel.radius * scale, (1.5, theme::STRONG));
    }
    painter.text(
        rect.right_center() - vec2(8.0, 0.0),
        egui::Align2::RIGHT_CENTER,
        "front →",
        theme::plain(10.5),
        theme::WEAK,
    );
    let radius = wheels.first().map(|wheel| format!(" of radius {:.2} m", wheel.radius)).unwrap_or_default();
    ui.weak(format!(
        "{:.2} m long, {:.2} m wide and {:.2} m high, with {} wheels{radius}",
        high.z - low.z,
        high.x - low.x,
        high.y,
        wheels.len()
    ));
}

impl State {
    /// Gives whether it is done with.
    pub(super) fn import(&mut self, import: &mut Import) -> bool {
        let title = format!("Import {}", import.file.file_name().unwrap_or_default().display());
        let answer = ask(&self.context.clone(), &title, &[NEW, DRESS, "Cancel"], |ui| import.form(ui));
        let (Some(answer @ (NEW | DRESS)), Some(Ok(fit))) = (answer, &import.fit) else {
            return answer == Some("Cancel");
        };
        let mut fit = fit.clone();
        let home = self.garage.driven().document.file().filter(|_| answer == DRESS);
        fit.model.file = home.map_or(import.file.display().to_string(), |home| relative_to(&import.file, home));
        let done = if answer == NEW { self.make_vehicle(&import.file, &fit, import.figures) } else { self.dress(&fit) };
        import.fault = done.err().map(|error| super::notices::summary(&error));
        import.fault.is_none()
    }

    fn make_vehicle(&mut self, file: &Path, fit: &Fit, figures: Figures) -> Result<(), Error> {
        let name = file.file_stem().unwrap_or_default().to_string_lossy();
        let vehicle =
            first_tune::generate(&name, fit, figures).map_err(|problems| Error { file: name.to_string(), problems })?;
        let Figures { mass_kg, power_kw, top_speed_kmh } = figures;
        let text = engines::write_native(
            &vehicle,
            &format!("A first tune for {mass_kg} kg, {power_kw} kW and {top_speed_kmh} km/h."),
        );
        let id = self.garage.add(engines::from_text(&format!("{name}.ron"), &text)?.unsaved(), None);
        self.garage.drive(id);
        Ok(())
    }

    fn dress(&mut self, fit: &Fit) -> Result<(), Error> {
        let document = &mut self.garage.driven_mut().document;
        let edit = document.dressing(fit)?;
        document.edit(&model::Path::ROOT, edit)?;
        self.commands.push(super::commands::Command::SetUpright);
        Ok(())
    }
}
