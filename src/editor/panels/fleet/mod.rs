//! A folder's vehicles in one table, and one of its columns plotted against another.

mod bar;
mod listing;
pub mod plot;
mod table;

use egui::Ui;

pub use self::listing::Listing;
use crate::editor::{
    commands::{Command, Purpose},
    fleet::Fleet,
    view::View,
    widgets::{self, Icon},
};

pub fn show(ui: &mut Ui, view: &mut View, fleet: &Fleet, listing: &mut Listing) {
    if fleet.folder.is_none() {
        ui.add_space(0.3 * ui.available_height());
        ui.vertical_centered(|ui| {
            widgets::hint(
                ui,
                "Choose a mod's folder to see all its vehicles side by side, and to change many at once.",
            );
            ui.add_space(6.0);
            for (icon, text, command) in [
                (Icon::FolderOpen, "Choose a folder…", Command::Ask(Purpose::Folder)),
                (Icon::Library, "Base games…", Command::ChooseBases),
            ] {
                view.commands.extend(widgets::button(ui, icon, text).clicked().then_some(command));
            }
        });
        return;
    }
    listing.update(fleet);
    bar::show(ui, view, fleet, listing);
    listing.update(fleet);
    table::show(ui, view, fleet, listing);
}
