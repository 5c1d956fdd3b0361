//! The open vehicles and the presets.

use egui::{Align, Color32, Key, Rect, Response, Ui, vec2};

use crate::{
    editor::{
        State,
        commands::{Command, Spawn},
        dialogs::Purpose,
        folder::Folder,
        theme::{self, ROW},
        widgets::{self, Icon},
    },
    formats,
};

pub struct Preset {
    pub name: &'static str,
    pub title: String,
    about: String,
}

impl Preset {
    pub fn all() -> Vec<Self> {
        let describe = |name| {
            let document = formats::preset(name).ok()?;
            let vehicle = document.blueprint().vehicle();
            Some(Self { name, title: vehicle.name.clone(), about: vehicle.description.clone() })
        };
        crate::preset_names().filter_map(describe).collect()
    }
}

/// A button in the row, counted from its right end.
fn row_button(ui: &mut Ui, row: &Response, place: f32, icon: Icon, name: &str, colour: Color32) -> bool {
    let rect = Rect::from_min_size(row.rect.right_top() - vec2(ROW * place, 0.0), vec2(ROW, ROW));
    widgets::within(ui, rect, |ui| widgets::icon_button(ui, icon, name, colour).clicked())
}

fn listing(ui: &mut Ui, folder: &Folder, commands: &mut Vec<Command>) {
    ui.horizontal(|ui| {
        let name: String =
            folder.path.file_name().unwrap_or(folder.path.as_os_str()).to_string_lossy().chars().take(18).collect();
        widgets::caption(ui, &name);
        widgets::at_right(ui, |ui| {
            commands.extend(
                widgets::icon_button(ui, Icon::X, "Stop listing this folder", theme::WEAK)
                    .clicked()
                    .then_some(Command::ListFolder(None)),
            );
            let again = widgets::icon_button(ui, Icon::RefreshCw, "List this folder again", theme::WEAK);
            commands.extend(again.clicked().then(|| Command::ListFolder(Some(folder.path.clone()))));
        });
    });
    for (within, file) in &folder.vehicles {
        let row = widgets::list_row(ui, ui.available_width(), &format!("Open {within}"), false);
        if ui.is_rect_visible(row.rect) {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            widgets::paint_text(
                ui,
                widgets::inset(row.rect, 5.0, ROW),
                Align::Min,
                &name,
                theme::plain(12.0),
                theme::TEXT,
            );
            let spawn = row_button(ui, &row, 1.0, Icon::Target, &format!("Spawn {within}"), theme::WEAK);
            commands.extend(spawn.then(|| Command::Spawn(Spawn::File(file.clone()))));
        }
        commands.extend(row.on_hover_text(within).clicked().then(|| Command::OpenFile(file.clone())));
    }
    if folder.vehicles.is_empty() || folder.partial {
        widgets::hint(
            ui,
            if folder.partial {
                "It is too large to search whole. Pick a folder within it."
            } else {
                "It holds no vehicles."
            },
        );
    }
}

pub fn show(ui: &mut Ui, state: &mut State) {
    let State { garage, presets, commands, folder, settings, .. } = state;
    let pin = format!("Pin this tune as a ghost ({})", settings.bindings.key_name(Key::G));
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing = vec2(2.0, 1.0);
        for entry in garage.entries() {
            let (title, colour, driven) = (entry.title(), garage.colour(entry.id), entry.id == garage.driven().id);
            let row = widgets::list_row(ui, ui.available_width(), &format!("Drive {title}"), driven);
            widgets::paint_icon(
                ui,
                row.rect.left_center() + vec2(12.0, 0.0),
                Icon::CarFront,
                13.0,
                colour.unwrap_or(theme::WEAK),
            );
            let (text, shade) = if entry.document.is_edited() {
                (format!("{title} •"), theme::CHANGED)
            } else {
                (title.clone(), theme::STRONG)
            };
            widgets::paint_text(
                ui,
                widgets::inset(row.rect, 24.0, 2.0 * ROW),
                Align::Min,
                &text,
                theme::plain(12.0),
                shade,
            );
            if row_button(ui, &row, 1.0, Icon::X, &format!("Close {title}"), theme::WEAK) {
                commands.push(Command::CloseVehicle(entry.id));
            }
            let compare = if colour.is_some() { "Stop comparing with" } else { "Compare with" };
            if driven {
                commands.extend(row_button(ui, &row, 2.0, Icon::Pin, &pin, theme::TEXT).then_some(Command::Pin));
            } else if row_button(
                ui,
                &row,
                2.0,
                Icon::Ghost,
                &format!("{compare} {title}"),
                colour.unwrap_or(theme::WEAK),
            ) {
                commands.push(Command::Compare(entry.id));
            }
            let whereabouts =
                entry.document.file().map_or("Not saved to a file".to_owned(), |file| file.display().to_string());
            commands.extend(row.on_hover_text(whereabouts).clicked().then_some(Command::Drive(entry.id)));
        }
        folder.iter().for_each(|folder| listing(ui, folder, commands));
        ui.horizontal(|ui| {
            widgets::caption(ui, "Presets");
            let pick = widgets::at_right(ui, |ui| {
                widgets::icon_button(ui, Icon::FolderOpen, "List a folder of vehicles", theme::TEXT)
            });
            commands.extend(pick.clicked().then_some(Command::Ask(Purpose::Folder)));
        });
        let columns = (ui.available_width() / 92.0).floor().max(1.0);
        let width = (ui.available_width() - 2.0 * (columns - 1.0)) / columns;
        for line in presets.chunks(columns as usize) {
            ui.horizontal(|ui| {
                for preset in line {
                    let row = widgets::list_row(ui, width, &format!("Drive the {} preset", preset.name), false);
                    widgets::paint_text(
                        ui,
                        widgets::inset(row.rect, 5.0, ROW),
                        Align::Min,
                        &preset.title,
                        theme::plain(12.0),
                        theme::TEXT,
                    );
                    let compared = garage
                        .running()
                        .skip(1)
                        .find(|entry| entry.preset == Some(preset.name))
                        .and_then(|entry| garage.colour(entry.id));
                    let resting = if row.contains_pointer() { theme::TEXT } else { theme::WEAK.gamma_multiply(0.55) };
                    if row_button(
                        ui,
                        &row,
                        1.0,
                        Icon::Ghost,
                        &format!("Compare with the {} preset", preset.name),
                        compared.unwrap_or(resting),
                    ) {
                        commands.push(Command::ComparePreset(preset.name));
                    }
                    row.context_menu(|ui| {
                        commands.extend(
                            ui.button("Spawn into the sandbox")
                                .clicked()
                                .then_some(Command::Spawn(Spawn::Preset(preset.name))),
                        )
                    });
                    commands.extend(
                        row.on_hover_text(&preset.about).clicked().then_some(Command::DrivePreset(preset.name)),
                    );
                }
            });
        }
    });
}
