//! The open vehicles and the presets.

use std::sync::Arc;

use egui::{Align, Key, Rect, Ui, vec2};

use super::thumbnails::{Subject, Thumbnails};
use crate::{
    editor::{
        canvas::Graphics,
        commands::{Command, Purpose, Spawn},
        focus::{self, Reach},
        garage::{Entry, Garage, Preset},
        theme::{self, ROW},
        view::View,
        widgets::{self, Icon},
    },
    engines::folder::Folder,
    model::Blueprint,
};

/// The list of open vehicles keeps this height however many there are, so that nothing below it moves.
const OPEN_ROWS: f32 = 3.0;
const OPEN_ROW: f32 = 24.0;
const CAPTION: f32 = 16.0;
/// A picture's height over its width.
const ASPECT: f32 = 0.56;

/// Paints a vehicle's picture.
type Portray<'a> = dyn FnMut(&Ui, Rect, Subject, &Arc<Blueprint>) + 'a;

fn listing(ui: &mut Ui, folder: &Folder, commands: &mut Vec<Command>) {
    ui.horizontal(|ui| {
        let name: String =
            folder.path.file_name().unwrap_or(folder.path.as_os_str()).to_string_lossy().chars().take(18).collect();
        widgets::caption(ui, &name);
        widgets::at_right(ui, |ui| {
            if widgets::icon_button(ui, Icon::X, "Stop listing this folder", theme::WEAK).clicked() {
                commands.push(Command::ListFolder(None));
            }
            if widgets::icon_button(ui, Icon::RefreshCw, "List this folder again", theme::WEAK).clicked() {
                commands.push(Command::ListFolder(Some(folder.path.clone())));
            }
        });
    });
    for (within, file) in &folder.vehicles {
        let row = widgets::list_row(ui, ui.available_width(), &format!("Open {within}"), false);
        if ui.is_rect_visible(row.rect) {
            let (name, room) =
                (file.file_name().unwrap_or_default().to_string_lossy(), widgets::inset(row.rect, 5.0, ROW));
            widgets::paint_text(ui, room, Align::Min, &name, theme::plain(12.0), theme::TEXT);
            if widgets::end_button(ui, row.rect, Icon::Target, &format!("Spawn {within}"), theme::WEAK) {
                commands.push(Command::Spawn(Spawn::File(file.clone())));
            }
        }
        if row.on_hover_text(within).clicked() {
            commands.push(Command::OpenFile(file.clone()));
        }
    }
    if folder.partial {
        widgets::hint(ui, "It is too large to search whole. Pick a folder within it.");
    } else if folder.vehicles.is_empty() {
        widgets::hint(ui, "It holds no vehicles.");
    }
}

pub fn show(ui: &mut Ui, view: &mut View, graphics: &mut Graphics, thumbnails: &mut Thumbnails) {
    let View { garage, settings, commands, .. } = view;
    thumbnails.forget_closed(garage);
    let portray: &mut Portray =
        &mut |ui, rect, subject, blueprint| thumbnails.paint(ui, graphics, rect, subject, blueprint);
    ui.spacing_mut().item_spacing = vec2(2.0, 1.0);
    let height = OPEN_ROWS * (OPEN_ROW + 1.0);
    egui::ScrollArea::vertical().id_salt("open").max_height(height).stick_to_bottom(true).auto_shrink(false).show(
        ui,
        |ui| {
            for entry in garage.entries() {
                open_vehicle(ui, garage, entry, settings.bindings.key_name(Key::G), commands, portray);
            }
        },
    );
    let offers = |ui: &mut Ui, reach| {
        if let Some(folder) = &garage.folder {
            listing(ui, folder, commands);
        }
        ui.horizontal(|ui| {
            widgets::caption(ui, "Presets");
            let pick =
                |ui: &mut Ui| widgets::icon_button(ui, Icon::FolderOpen, "List a folder of vehicles", theme::TEXT);
            if widgets::at_right(ui, pick).clicked() {
                commands.push(Command::Ask(Purpose::Folder));
            }
        });
        preset_grid(ui, garage, reach, commands, portray);
    };
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| focus::followed(ui, offers));
}

fn open_vehicle(
    ui: &mut Ui,
    garage: &Garage,
    entry: &Entry,
    pin_key: &str,
    commands: &mut Vec<Command>,
    portray: &mut Portray,
) {
    let (title, running, driven) = (entry.title(), garage.colour(entry.id), entry.id == garage.driven().id);
    let colour = running.unwrap_or(theme::WEAK);
    let row = widgets::tile(ui, vec2(ui.available_width(), OPEN_ROW), || format!("Drive {title}"), driven);
    let picture = Rect::from_min_size(row.rect.min + vec2(5.0, 1.0), vec2((OPEN_ROW - 2.0) / ASPECT, OPEN_ROW - 2.0));
    portray(ui, picture, Subject::Open(entry.id), entry.document.blueprint());
    running
        .into_iter()
        .for_each(|colour| _ = ui.painter().rect_filled(row.rect.with_max_x(row.rect.left() + 3.0), 1, colour));
    let (text, shade) = if entry.document.is_edited() {
        (format!("{title} •"), theme::CHANGED)
    } else {
        (title.clone(), theme::STRONG)
    };
    widgets::paint_text(
        ui,
        widgets::inset(row.rect, picture.width() + 10.0, 2.0 * ROW),
        Align::Min,
        &text,
        theme::plain(12.0),
        shade,
    );
    if widgets::end_button(ui, row.rect, Icon::X, &format!("Close {title}"), theme::WEAK) {
        commands.push(Command::CloseVehicle(entry.id));
    }
    let before_close = widgets::inset(row.rect, 0.0, ROW);
    if driven {
        if widgets::end_button(
            ui,
            before_close,
            Icon::Pin,
            &format!("Pin this tune as a ghost ({pin_key})"),
            theme::TEXT,
        ) {
            commands.push(Command::Pin);
        }
    } else {
        let verb = if running.is_some() { "Stop comparing with" } else { "Compare with" };
        if widgets::end_button(ui, before_close, Icon::Ghost, &format!("{verb} {title}"), colour) {
            commands.push(Command::Compare(entry.id));
        }
    }
    let whereabouts = entry.document.file().map_or("Not saved to a file".to_owned(), |file| file.display().to_string());
    if row.on_hover_text(whereabouts).clicked() {
        commands.push(Command::Drive(entry.id));
    }
}

fn preset_grid(ui: &mut Ui, garage: &Garage, reach: Reach, commands: &mut Vec<Command>, portray: &mut Portray) {
    let presets = &garage.presets;
    let columns = (ui.available_width() / 72.0).floor().max(1.0);
    let width = (ui.available_width() - 2.0 * (columns - 1.0)) / columns;
    let size = vec2(width, ASPECT * (width - 4.0) + CAPTION + 2.0);
    let is_read_aloud = focus::is_read_aloud(ui);
    for line in presets.chunks(columns as usize) {
        if !is_read_aloud && !reach.holds(Rect::from_min_size(ui.cursor().min, size)) {
            ui.allocate_space(size);
            continue;
        }
        ui.horizontal(|ui| {
            for Preset { name, title, about, blueprint, .. } in line {
                let row = widgets::tile(ui, size, || format!("Drive the {name} preset"), false);
                let (picture, caption) = row.rect.split_top_bottom_at_y(row.rect.bottom() - CAPTION);
                portray(
                    ui,
                    picture.shrink2(vec2(2.0, 0.0)).with_min_y(picture.top() + 2.0),
                    Subject::Preset(name),
                    blueprint,
                );
                widgets::paint_text(
                    ui,
                    widgets::inset(caption, 3.0, 0.0),
                    Align::Min,
                    title,
                    theme::plain(10.5),
                    theme::TEXT,
                );
                let compared = garage.running().skip(1).find(|entry| entry.preset == Some(*name));
                let resting = if row.contains_pointer() { theme::STRONG } else { egui::Color32::TRANSPARENT };
                if row.contains_pointer() || compared.is_some() {
                    ui.painter().circle_filled(picture.right_top() + vec2(-ROW, ROW) / 2.0, 9.0, theme::SMOKE);
                }
                let colour = compared.and_then(|entry| garage.colour(entry.id)).unwrap_or(resting);
                if widgets::end_button(
                    ui,
                    picture.with_max_y(picture.top() + ROW),
                    Icon::Ghost,
                    &format!("Compare with the {name} preset"),
                    colour,
                ) {
                    commands.push(Command::ComparePreset(name));
                }
                row.context_menu(|ui| {
                    if ui.button("Spawn into the sandbox").clicked() {
                        commands.push(Command::Spawn(Spawn::Preset(name)));
                    }
                });
                if row.on_hover_text(format!("{title}: {about}")).clicked() {
                    commands.push(Command::DrivePreset(name));
                }
            }
        });
    }
}
