//! The row above the large curve: which axle is shaped, and the ways to shape it without dragging.

use egui::{DragValue, Rect, Ui};

use super::shaping::Shaping;
use crate::{
    Error,
    editor::{
        chart::Figure,
        commands::{Command, Purpose},
        theme,
        view::View,
        widgets::{self, Icon},
    },
    lab::{
        curves::{Plot, Point, axle_name, starts::STARTS},
        sheet::Sheet,
    },
    model::Path,
};

const PASTED: &str = "The pasted table";

#[derive(Default)]
pub struct Tools {
    /// A table to fit to, with what it is called.
    pub waiting: Option<(String, Sheet)>,
    typed: String,
    /// The points that a curve was last fitted to.
    fitted: Option<(Plot, Vec<Point>)>,
    /// Torque and power, while their menu is open.
    rating: Option<[f64; 2]>,
}

impl Tools {
    pub fn overlay(&self, figure: &mut Figure, plot: Option<Plot>) {
        if let Some((_, points)) = self.fitted.as_ref().filter(|fitted| Some(fitted.0) == plot) {
            let thinned = points.iter().step_by(points.len().div_ceil(200));
            figure.marks.extend(thinned.map(|&point| (point, theme::GOOD)));
        }
    }

    /// `plot_area` is where the pointer must be for a paste to be meant for the curve.
    pub fn show(&mut self, ui: &mut Ui, view: &mut View, plot: Plot, shaping: &mut Shaping, plot_area: Rect) {
        if plot.is_of_wheels() {
            choose_axle(ui, view, shaping);
        }
        if plot.slip_axis().is_some() {
            widgets::menu(ui, Icon::Spline, "Start from", "Start from", |ui| {
                starts(ui, view, shaping);
                tyre_files(ui, view, shaping);
            });
        }
        if matches!(plot, Plot::Torque | Plot::Power) {
            let mut rating = self.rating.take();
            widgets::menu(ui, Icon::Gauge, "Scale to", "Scale to", |ui| {
                self.rating = Some(rate(ui, view, shaping, rating.take()))
            });
        }
        if plot != Plot::Gears {
            widgets::menu(ui, Icon::Sheet, "Fit", "Fit to points", |ui| self.fit_menu(ui, view, plot));
            let is_meant = ui.rect_contains_pointer(plot_area) && !ui.ctx().text_edit_focused();
            let pasted =
                |event: &egui::Event| if let egui::Event::Paste(text) = event { Some(text.clone()) } else { None };
            if let Some(text) = ui.input(|input| input.events.iter().find_map(pasted)).filter(|_| is_meant) {
                self.take_text(&text, view);
            }
            self.fit(view, plot, shaping);
        }
        if plot == Plot::Spring {
            widgets::hold_ride_height(ui, &mut view.settings.holds_ride_height);
        }
        if let Some(mut smooth) = shaping.first().and_then(|shaper| shaper.is_smooth())
            && ui
                .checkbox(&mut smooth, "Smooth")
                .on_hover_text("The file gets short straight pieces, which any game can read")
                .changed()
        {
            shaping.apply(view, &[plot], |shaper| shaper.set_smooth(smooth));
        }
        let points = if shaping.first().is_some_and(|it| it.is_table()) {
            " Double-click to add a point, and right-click one to delete it."
        } else {
            ""
        };
        ui.label(widgets::icon(Icon::Info).weak())
            .on_hover_text(format!("Drag a handle.{points} Scroll to zoom, and drag the plot to pan."));
    }

    fn fit_menu(&mut self, ui: &mut Ui, view: &mut View, plot: Plot) {
        let about = plot.about();
        let named = |name: &str, unit: &str| {
            if unit.is_empty() { name.to_lowercase() } else { format!("{} in {unit}", name.to_lowercase()) }
        };
        ui.set_width(260.0);
        widgets::hint(
            ui,
            &format!("Paste two columns: {}, and {}.", named(about.x.0, about.x.1), named(about.title, about.y_unit)),
        );
        egui::ScrollArea::vertical().max_height(160.0).show(ui, |ui| {
            ui.add(egui::TextEdit::multiline(&mut self.typed).desired_rows(6).code_editor()).accessible_name("Points");
        });
        ui.horizontal(|ui| {
            if widgets::button(ui, Icon::Check, "Fit to these").clicked() {
                self.take_text(&self.typed.clone(), view);
                ui.close();
            }
            if widgets::button(ui, Icon::FolderOpen, "Open a table…").clicked() {
                view.commands.push(Command::Ask(Purpose::OpenPoints));
                ui.close();
            }
        });
        if self.fitted.is_some() && widgets::option(ui, false, "Hide the last points") {
            self.fitted = None;
        }
    }

    fn take_text(&mut self, text: &str, view: &mut View) {
        match Sheet::parse(text) {
            Ok(sheet) => self.waiting = Some((PASTED.to_owned(), sheet)),
            Err(problem) => view.commands.push(Command::Object(Error::new(PASTED, problem).to_string())),
        }
    }

    fn fit(&mut self, view: &mut View, plot: Plot, shaping: &Shaping) {
        let Some((label, sheet)) = self.waiting.take() else { return };
        match sheet.points([plot.about().x.1, plot.about().y_unit]) {
            Ok(mut points) => {
                // A tyre's data often has both signs of slip, and its law only one.
                points.retain(|point| point[0] >= 0.0 || plot == Plot::Damper);
                let Some(_) = points.get(1) else {
                    return view
                        .commands
                        .push(Command::Object(format!("{label} has fewer than two points above zero")));
                };
                shaping.apply(view, &[plot], |shaper| shaper.fit(&points));
                self.fitted = Some((plot, points));
            }
            Err(problem) => view.commands.push(Command::Object(Error::new(label, problem).to_string())),
        }
    }
}

pub fn choose_axle(ui: &mut Ui, view: &View, shaping: &mut Shaping) {
    let blueprint = view.garage.driven().document.blueprint();
    let count = blueprint.rows().len();
    if count < 2 || blueprint.is_tyre_rig {
        return;
    }
    let names: Vec<String> =
        (0..count).map(|axle| if count > 2 { (axle + 1).to_string() } else { axle_name(axle, count) }).collect();
    let axles = names.iter().enumerate().map(|(axle, name)| (Some(axle), name.as_str()));
    let all = (None, if count == 2 { "Both" } else { "All axles" });
    widgets::segments(ui, &mut shaping.axle, &[all].into_iter().chain(axles).collect::<Vec<_>>());
}

fn starts(ui: &mut Ui, view: &mut View, shaping: &Shaping) {
    for start in &STARTS {
        if ui.button(start.name).on_hover_text(start.about).clicked() {
            shaping.apply(view, &[Plot::LongitudinalFriction, Plot::LateralFriction], |shaper| {
                shaper.fit(&start.points(shaper.line()))
            });
            ui.close();
        }
    }
}

fn tyre_files(ui: &mut Ui, view: &mut View, shaping: &Shaping) {
    let document = &view.garage.driven().document;
    let blueprint = document.blueprint();
    let wheels = shaping.axle.and_then(|axle| blueprint.rows().get(axle).cloned()).unwrap_or(blueprint.rows().concat());
    let mut axles: Vec<Path> =
        wheels.iter().map(|&wheel| Path::of("axles").index(blueprint.wheels[wheel].axle).key("tyre")).collect();
    axles.dedup();
    if axles.iter().any(|axle| document.find(axle).is_err()) {
        return;
    }
    ui.separator();
    for (name, law) in [
        ("A tyre file, as measured…", None),
        ("A tyre file, as a Magic Formula…", Some("MagicFormula")),
        ("A tyre file, as drawn curves…", Some("Curves")),
    ] {
        if ui
            .button(name)
            .on_hover_text("A .tir file of PAC2002 or Magic Formula 5.2. The wheel keeps its size")
            .clicked()
        {
            view.commands.push(Command::Ask(Purpose::OpenTyre(axles.clone(), law)));
            ui.close();
        }
    }
}

/// Gives the torque and the power as they are typed so far.
fn rate(ui: &mut Ui, view: &mut View, shaping: &Shaping, typed: Option<[f64; 2]>) -> [f64; 2] {
    let document = &view.garage.driven().document;
    let mut rating =
        typed.unwrap_or([document.blueprint().peak_torque, document.blueprint().peak_power / 1e3].map(f64::from));
    for (value, (name, unit)) in rating.iter_mut().zip([("Peak torque", "N·m"), ("Peak power", "kW")]) {
        ui.horizontal(|ui| {
            let field = DragValue::new(value).range(0.1..=1e6).max_decimals(0).suffix(format!(" {unit}"));
            let field = field.custom_parser(move |text| crate::model::quantity::parse(text, unit));
            ui.add_sized([84.0, theme::ROW], field).accessible_name(format!("{name} wanted"));
            ui.label(name);
        });
    }
    if widgets::button(ui, Icon::Check, "Scale the engine").clicked() {
        let refusal = std::cell::Cell::new(None);
        let rated = |shaper: &crate::lab::curves::shaping::Shaper| shaper.rate_engine(rating[0], rating[1]);
        shaping.apply(view, &[Plot::Torque], |shaper| {
            rated(shaper).map_err(|why| refusal.set(Some(why))).unwrap_or_default()
        });
        match refusal.take() {
            Some(why) => view.commands.push(Command::Object(why)),
            None => ui.close(),
        }
    }
    rating
}
