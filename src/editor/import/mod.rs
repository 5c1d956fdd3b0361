//! Importing a model: showing how it is read, then making a new vehicle of it or dressing the driven one.

mod form;
mod preview;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use egui::{Ui, vec2};

use self::preview::Preview;
use super::{State, canvas::Graphics, commands::Command, garage::Preset, notices, theme, widgets};
use crate::{
    Document, Error,
    document::{
        fit::{Dressing, Fit, Survey},
        relative_to,
    },
    engines::{
        self,
        first_tune::{self, Drive, Figures, Recipe},
    },
    geometry::loading,
    model::{self, Blueprint},
};

pub const ENDINGS: [&str; 2] = ["gltf", "glb"];
const NEW: &str = "Make a new vehicle";
const DRESS: &str = "Dress the driven one";
const LOOKS: &str = "Looks only";
const PICTURE: egui::Vec2 = vec2(500.0, 300.0);

/// What the user has said. What they have not is what is usual.
#[derive(Clone, PartialEq, Default)]
struct Wishes {
    like: Option<&'static str>,
    has_given_length: bool,
    mass_kg: Option<f32>,
    power_kw: Option<f32>,
    top_speed_kmh: Option<f32>,
    drive: Option<Drive>,
}

/// The vehicle that the choices give.
struct Outcome {
    fit: Fit,
    figures: Figures,
    document: Document,
}

pub struct Import {
    file: PathBuf,
    survey: Survey,
    wishes: Wishes,
    /// `None` until it has been worked out for the choices as they are.
    outcome: Option<Result<Outcome, String>>,
    preview: Preview,
    /// The name of the piece that was clicked, and where.
    chosen: Option<(String, Option<glam::Vec3>)>,
    fault: Option<String>,
}

impl Import {
    pub fn of(file: &Path) -> Result<Self, Error> {
        let mut survey = Survey::guess(loading::load(file).map_err(|why| Error::io(file, "read it", why))?);
        let file = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
        survey.model.file = file.display().to_string();
        Ok(Self {
            file,
            survey,
            wishes: Wishes::default(),
            outcome: None,
            preview: Preview::default(),
            chosen: None,
            fault: None,
        })
    }

    fn work_out(&self) -> Result<Outcome, String> {
        let fit = self.survey.fit().map_err(|why| format!("This cannot be used: {why}."))?;
        let Wishes { like, mass_kg, power_kw, top_speed_kmh, drive, .. } = self.wishes;
        let usual = Figures::usual(&fit, mass_kg);
        let figures = Figures {
            power_kw: power_kw.unwrap_or(usual.power_kw),
            top_speed_kmh: top_speed_kmh.unwrap_or(usual.top_speed_kmh),
            ..usual
        };
        let name = self.file.file_stem().unwrap_or_default().to_string_lossy();
        let make = || {
            let original: Option<Arc<Blueprint>> =
                like.map(engines::preset).transpose()?.map(|like| like.blueprint().clone());
            let recipe = match &original {
                Some(original) => Recipe::Like { original, fit: Some(&fit), length_m: None, mass_kg },
                None => Recipe::Fresh(&fit, figures),
            };
            engines::from_text(&format!("{name}.ron"), &first_tune::write(&name, &recipe, drive)?)
        };
        let document = make().map_err(|error| notices::summary(&error))?.unsaved();
        Ok(Outcome { fit, figures, document })
    }

    /// Unless a length was given, the model's wheels are put where the vehicle's are.
    fn sized_for(&self, blueprint: &Blueprint, fit: &Fit) -> Fit {
        let length = |(low, high): (glam::Vec3, glam::Vec3)| high.z - low.z;
        let by_wheels = Some(blueprint.wheelbase() / fit.wheelbase()).filter(|ratio| ratio.is_normal());
        let mut survey = self.survey.clone();
        survey.set_length(survey.length() * by_wheels.unwrap_or(length(blueprint.bounds()) / length(fit.bounds())));
        survey.fit().ok().filter(|_| !self.wishes.has_given_length).unwrap_or(fit.clone())
    }

    fn refresh(&mut self) {
        if self.outcome.is_none() {
            let outcome = self.work_out();
            self.preview.set(outcome.as_ref().ok().map(|outcome| outcome.document.blueprint()));
            self.outcome = Some(outcome);
        }
    }

    fn show(&mut self, ui: &mut Ui, graphics: &mut Graphics, presets: &[Preset]) {
        self.refresh();
        let before = (self.survey.model.clone(), self.survey.wheels.clone(), self.wishes.clone());
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| {
                ui.set_width(PICTURE.x);
                let chosen = self.chosen.as_ref().map(|chosen| &*chosen.0);
                if let Some(clicked) = self.preview.show(ui, PICTURE, graphics, &self.survey, chosen) {
                    self.chosen = clicked.map(|(name, point)| (name, Some(point)));
                }
                self.chosen_piece(ui);
                self.verdict(ui);
            });
            ui.add_space(6.0);
            ui.vertical(|ui| {
                self.fields(ui, presets);
                ui.add_space(4.0);
                self.piece_list(ui);
            });
        });
        if before != (self.survey.model.clone(), self.survey.wheels.clone(), self.wishes.clone()) {
            self.outcome = None;
            self.fault = None;
            self.refresh();
        }
    }

    /// What was found, and what is doubtful about it.
    fn verdict(&self, ui: &mut Ui) {
        let height = 76.0;
        egui::ScrollArea::vertical()
            .id_salt("verdict")
            .max_height(height)
            .min_scrolled_height(height)
            .auto_shrink(false)
            .show(ui, |ui| {
                self.fault.iter().for_each(|fault| _ = ui.colored_label(theme::BAD, fault));
                let Outcome { fit, document, .. } = match &self.outcome {
                    Some(Ok(outcome)) => outcome,
                    Some(Err(why)) => {
                        ui.colored_label(theme::BAD, why);
                        return;
                    }
                    None => return,
                };
                let (low, high) = fit.bounds();
                let wheels = fit.axles.concat();
                let radius =
                    wheels.first().map(|wheel| format!(" of radius {:.2} m", wheel.radius)).unwrap_or_default();
                let size = high - low;
                ui.label(format!(
                    "{:.2} m long, {:.2} m wide and {:.2} m high, with {} wheel{}{radius}",
                    size.z,
                    size.x,
                    high.y,
                    wheels.len(),
                    if wheels.len() == 1 { "" } else { "s" }
                ));
                let doubts = document.problems().iter().map(|problem| widgets::sentence(&problem.message));
                doubts.chain(fit.remarks()).for_each(|doubt| _ = ui.colored_label(theme::CHANGED, doubt));
            });
    }
}

impl State {
    /// Gives whether it is done with.
    pub(super) fn import(&mut self, import: &mut Import) -> bool {
        let title = format!("Import {}", import.file.file_name().unwrap_or_default().display());
        let show = |ui: &mut Ui| import.show(ui, &mut self.panels.graphics, &self.garage.presets);
        let answer = widgets::form(&self.context, &title, &[NEW, DRESS, LOOKS, "Cancel"], 840.0, show);
        let done = match (answer, &import.outcome) {
            (Some(NEW), Some(Ok(outcome))) => {
                let id = self.garage.add(outcome.document.clone(), None);
                self.garage.drive(id);
                Ok(())
            }
            (Some(DRESS), Some(Ok(outcome))) => self.dress(&import.file, &outcome.fit, Dressing::Shape),
            (Some(LOOKS), Some(Ok(outcome))) => {
                let fit = import.sized_for(self.garage.driven().document.blueprint(), &outcome.fit);
                self.dress(&import.file, &fit, Dressing::LooksOnly)
            }
            _ => return answer == Some("Cancel"),
        };
        self.commands.extend(done.is_ok().then_some(Command::SetUpright));
        import.fault = done.err().map(|error| notices::summary(&error));
        import.fault.is_none()
    }

    fn dress(&mut self, file: &Path, fit: &Fit, how: Dressing) -> Result<(), Error> {
        let document = &mut self.garage.driven_mut().document;
        let mut fit = fit.clone();
        if let Some(home) = document.file() {
            fit.model.file = relative_to(file, home);
        }
        let edit = document.dressing(&fit, how)?;
        document.edit(&model::Path::ROOT, edit)
    }
}
