//! Setting a level up while driving on it.

use egui::{Align, ComboBox, Ui};

use super::{OpenLevel, SCALE};
use crate::{
    editor::{
        theme,
        widgets::{self, Icon},
    },
    geometry::scene::{self, Node},
    lab::trail::Trail,
    model::Surface,
    sim::level::{Notes, Spot},
};

const WIDTH: f32 = 236.0;

/// `here` is where the driven vehicle is. Changes are made to `notes`.
pub(super) fn show(context: &egui::Context, corner: egui::Pos2, level: &mut OpenLevel, notes: &mut Notes, here: &Spot) {
    widgets::floating(context, "level", corner, |ui| {
        ui.set_width(WIDTH);
        ui.horizontal(|ui| {
            let title = ui.allocate_space(egui::vec2(WIDTH, theme::ROW)).1;
            let name = level.file.file_name().unwrap_or_default().to_string_lossy();
            widgets::paint_text(
                ui,
                widgets::inset(title, 0.0, theme::ROW),
                Align::Min,
                &name,
                theme::bold(13.0),
                theme::STRONG,
            );
            level.shows_window = !widgets::end_button(ui, title, Icon::X, "Close the level's window", theme::TEXT);
        });
        scale(ui, level, notes);
        places(ui, notes, here);
        lap(ui, level, notes);
        surfaces(ui, level, notes);
    });
}

fn scale(ui: &mut Ui, level: &OpenLevel, notes: &mut Notes) {
    ui.horizontal(|ui| {
        ui.label("Scale");
        // Each change builds the level again, so it is typed and not dragged.
        let field =
            widgets::number(ui, &mut notes.scale).range(SCALE.0..=SCALE.1).speed(0.0).max_decimals(4).min_decimals(0);
        ui.add(field).accessible_name("Level scale").on_hover_text("Metres in one of its units");
        let (low, high) = scene::around(level.shapes.scene.nodes.iter().map(Node::bounds)).unwrap_or_default();
        let size = (high - low) * notes.scale;
        ui.weak(format!("{:.0} by {:.0} m", size.x, size.z));
    });
}

fn places(ui: &mut Ui, notes: &mut Notes, here: &Spot) {
    widgets::caption(ui, "Places");
    ui.horizontal(|ui| {
        if widgets::button(ui, Icon::Flag, "Start here").on_hover_text("Where a reset puts the vehicle").clicked() {
            notes.start = Some(here.clone());
        }
        if widgets::button(ui, Icon::MapPin, "Add a place").on_hover_text("For the Go to menu").clicked() {
            let is_free = |name: &String| notes.places.iter().all(|place| place.name != *name);
            let name = (1..).map(|number| format!("Place {number}")).find(is_free).unwrap_or_default();
            notes.places.push(Spot { name, ..here.clone() });
        }
    });
    let mut removed = None;
    egui::ScrollArea::vertical().id_salt("places").max_height(76.0).show(ui, |ui| {
        for (index, place) in notes.places.iter_mut().enumerate() {
            ui.horizontal(|ui| {
                let id = ui.make_persistent_id(("typed name", index));
                let mut name = ui.data_mut(|data| data.remove_temp(id)).unwrap_or_else(|| place.name.clone());
                let field = egui::TextEdit::singleline(&mut name).desired_width(WIDTH - 48.0).char_limit(60);
                let field = ui.add(field).accessible_name(format!("Name of place {}", index + 1));
                if field.has_focus() {
                    ui.data_mut(|data| _ = data.insert_temp(id, name));
                } else if !name.trim().is_empty() {
                    place.name = name;
                }
                if widgets::icon_button(ui, Icon::Trash2, &format!("Remove {}", place.name), theme::WEAK).clicked() {
                    removed = Some(index);
                }
            });
        }
    });
    removed.into_iter().for_each(|index| _ = notes.places.remove(index));
}

fn lap(ui: &mut Ui, level: &mut OpenLevel, notes: &mut Notes) {
    widgets::caption(ui, "Lap");
    if let Some(trail) = &level.trail {
        ui.colored_label(
            theme::CHANGED,
            format!("Drive round until you meet your own line. {:.0} m so far.", trail.length()),
        );
        level.trail.take_if(|_| ui.button("Stop").clicked());
        return;
    }
    ui.horizontal(|ui| {
        if widgets::button(ui, Icon::Route, "Drive a lap")
            .on_hover_text("It becomes the route for the timer and the autopilot")
            .clicked()
        {
            level.trail = Some(Trail::default());
        }
        if !notes.lap.is_empty() {
            ui.weak(format!("{:.0} m", notes.lap_length()));
            if widgets::icon_button(ui, Icon::Trash2, "Forget the lap", theme::WEAK).clicked() {
                notes.lap.clear();
            }
        }
    });
}

fn surfaces(ui: &mut Ui, level: &OpenLevel, notes: &mut Notes) {
    widgets::caption(ui, "Surfaces");
    egui::ScrollArea::vertical().id_salt("surfaces").max_height(104.0).show_rows(
        ui,
        theme::ROW,
        level.materials.len(),
        |ui, rows| {
            for (material, &surface) in level.materials.iter().skip(rows.start).take(rows.len()) {
                ui.horizontal(|ui| {
                    let name = if material.is_empty() { "No name" } else { material };
                    let room = ui.allocate_space(egui::vec2(WIDTH - 104.0, theme::ROW)).1;
                    widgets::paint_text(ui, room, Align::Min, name, theme::plain(12.0), theme::TEXT);
                    let list = ComboBox::from_id_salt(material)
                        .width(84.0)
                        .selected_text(format!("{surface:?}"))
                        .show_ui(ui, |ui| {
                            for other in Surface::ALL {
                                if ui.selectable_label(other == surface, format!("{other:?}")).clicked() {
                                    notes.surfaces.insert(material.clone(), other);
                                }
                            }
                        });
                    list.response.accessible_name(format!("Surface of {name}"));
                });
            }
        },
    );
}
