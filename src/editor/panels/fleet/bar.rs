//! What stands above the fleet's table: its folder, filter and columns, and the changes to many rows.

use egui::{TextEdit, Ui};

use super::Listing;
use crate::{
    document::batch::Changes,
    editor::{
        commands::{Command, FleetAction, Purpose},
        fleet::{Fleet, columns::Column},
        names, theme,
        view::View,
        widgets::{self, Icon},
    },
    lab::{bench::Manoeuvre, specs::SPECS},
    model::{Path, Step, problem::counted},
};

/// The menu of columns lists no more properties than this, and takes them from no more vehicles.
const MAX_OFFERED: usize = 30;
const MAX_SAMPLED: usize = 4;

pub(super) fn show(ui: &mut Ui, view: &mut View, fleet: &Fleet, listing: &mut Listing) {
    ui.horizontal(|ui| {
        let folder = fleet.folder.as_deref().unwrap_or("".as_ref());
        let name: String =
            folder.file_name().unwrap_or(folder.as_os_str()).to_string_lossy().chars().take(22).collect();
        let button = widgets::button(ui, Icon::FolderOpen, &name).accessible_name("Choose a folder…");
        let chooses = button.on_hover_text(folder.display().to_string()).clicked();
        view.commands.extend(chooses.then_some(Command::Ask(Purpose::Folder)));
        for (icon, name, command) in [
            (Icon::RefreshCw, "Read the folder again", Command::Fleet(FleetAction::Refresh)),
            (Icon::Library, "Base games…", Command::ChooseBases),
        ] {
            view.commands.extend(widgets::icon_button(ui, icon, name, theme::TEXT).clicked().then_some(command));
        }
        let filter = TextEdit::singleline(&mut listing.query.filter).hint_text("Filter, like  tank speed>40");
        ui.add(filter.desired_width(180.0)).accessible_name("Filter the fleet");
        widgets::menu(ui, Icon::Columns3, "Columns", "Choose columns", |ui| {
            column_menu(ui, &mut view.settings.fleet_columns, fleet, listing);
        });
        let export = ui.add_enabled_ui(fleet.unmeasured() == 0, |ui| widgets::button(ui, Icon::Download, "CSV…")).inner;
        let exports = export.on_disabled_hover_text("Its results are still coming in").clicked();
        view.commands.extend(exports.then(|| Command::Ask(Purpose::ExportFleet(listing.rows.clone()))));
        widgets::at_right(ui, |ui| {
            ui.add(egui::Label::new(egui::RichText::new(status(fleet, listing)).weak()).truncate())
        });
    });
    ui.horizontal(|ui| changing(ui, view, fleet, listing));
}

fn status(fleet: &Fleet, listing: &Listing) -> String {
    let all = counted(fleet.vehicles.len(), "vehicle");
    let shown =
        if listing.rows.len() == fleet.vehicles.len() { all } else { format!("{} of {all}", listing.rows.len()) };
    match fleet.unmeasured() {
        _ if fleet.is_busy() => format!("Reading… {shown}"),
        0 => shown,
        left => format!("{left} to measure · {shown}"),
    }
}

fn changing(ui: &mut Ui, view: &mut View, fleet: &Fleet, listing: &mut Listing) {
    ui.label("Change all shown");
    let field = TextEdit::singleline(&mut listing.assignment).hint_text("Key=20, Key*=1.1 or Key+=5");
    let field = ui.add(field.id(assignment_field()).desired_width(250.0)).accessible_name("Change all shown");
    if field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter)) && !listing.assignment.is_empty() {
        view.commands.push(change_all(fleet, listing));
    }
    ui.checkbox(&mut listing.changes_templates, "In templates").on_hover_text(
        "A value that a template gives is changed there, for all its users. Otherwise it is written out for each vehicle",
    );
    let edited = fleet.edited().count();
    if edited > 0 {
        widgets::at_right(ui, |ui| {
            let review = ui.add(egui::Button::new("Review and save…").selected(true));
            view.commands.extend(review.clicked().then_some(Command::Fleet(FleetAction::Review)));
            let undo = widgets::icon_button(ui, Icon::Undo2, "Undo the fleet's last change", theme::CHANGED);
            view.commands.extend(undo.clicked().then_some(Command::Fleet(FleetAction::Undo)));
            ui.colored_label(theme::CHANGED, format!("{edited} changed"));
        });
    }
}

pub(super) fn assignment_field() -> egui::Id {
    egui::Id::unique("fleet's assignment")
}

/// Rows that lack the property are passed over. If they all do, the first one says why.
fn change_all(fleet: &Fleet, listing: &Listing) -> Command {
    let opened = || listing.rows.iter().filter_map(|&row| Some((row, fleet.vehicles[row].document()?)));
    let path = listing.assignment.split('=').next().unwrap_or_default().trim_end_matches(['*', '/', '+', '-']).trim();
    let mut chosen: Vec<_> = opened().filter(|(_, document)| document.matches(path).is_ok()).map(|it| it.0).collect();
    if chosen.is_empty() {
        chosen.extend(opened().next().map(|first| first.0));
    }
    let changes =
        Changes { inline: !listing.changes_templates, ..Changes::assigning(std::slice::from_ref(&listing.assignment)) };
    Command::Fleet(FleetAction::Change(chosen, changes))
}

fn column_menu(ui: &mut Ui, columns: &mut Vec<Column>, fleet: &Fleet, listing: &mut Listing) {
    let field = ui.add(TextEdit::singleline(&mut listing.search).hint_text("Search results and properties"));
    if ui.memory(|memory| memory.focused().is_none()) {
        field.request_focus();
    }
    field.accessible_name("Search for a column");
    let search = listing.search.to_lowercase();
    let shown = columns.iter().filter(|column| matches!(column, Column::Property(_))).cloned();
    let mut properties: Vec<_> = shown.collect();
    let offered = offered_properties(fleet, listing, &search).into_iter().map(Column::Property);
    let offered: Vec<_> = offered.filter(|column| !properties.contains(column)).collect();
    properties.extend(offered);
    let results = Manoeuvre::common_metrics().map(|(_, metric)| Column::Result(metric.id.to_owned())).collect();
    let specs = SPECS.iter().map(|spec| Column::Spec(spec.id.to_owned())).collect();
    egui::ScrollArea::vertical().max_height(380.0).min_scrolled_height(380.0).show(ui, |ui| {
        for (heading, mut group) in [("Properties", properties), ("Results", results), ("Specs", specs)] {
            group.retain(|column: &Column| names::has_words(column.title().0, &search));
            if !group.is_empty() {
                widgets::caption(ui, heading);
            }
            for column in group {
                let mut is_shown = columns.contains(&column);
                if ui.checkbox(&mut is_shown, column.title().0).changed() {
                    columns.retain(|other| *other != column);
                    columns.extend(is_shown.then_some(column));
                }
            }
        }
    });
}

/// Those of the selected row and of a few others that match, with `[*]` for a list of wheels or parts.
fn offered_properties(fleet: &Fleet, listing: &Listing, search: &str) -> Vec<String> {
    if search.trim().is_empty() {
        return Vec::new();
    }
    let selected = fleet.vehicles.iter().filter(|vehicle| Some(&vehicle.file) == listing.selected.as_ref());
    let spread =
        listing.rows.iter().step_by(listing.rows.len().div_ceil(MAX_SAMPLED).max(1)).map(|&row| &fleet.vehicles[row]);
    let mut found = Vec::new();
    for document in selected.chain(spread).filter_map(|vehicle| vehicle.document()) {
        // What is typed in full is offered as it is.
        found.extend(document.matches(listing.search.trim()).ok().map(|_| listing.search.trim().to_owned()));
        document.root().walk(document.values(), &Path::ROOT, &mut |path, slot, _| {
            let is_value = matches!(path.steps().last(), Some(Step::Key(_)))
                && !slot.kind.has_fields()
                && !slot.kind.holds_groups();
            if is_value && found.len() < MAX_OFFERED {
                let pattern = path.for_every_item();
                let is_new = names::has_words(&pattern, search) && !found.contains(&pattern);
                found.extend(is_new.then_some(pattern));
            }
        });
    }
    let mut seen = std::collections::HashSet::new();
    found.retain(|pattern| seen.insert(pattern.to_lowercase()));
    found
}
