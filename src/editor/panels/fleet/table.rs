//! The fleet's rows. Only those in sight are laid out.

use egui::{Align, Rect, Response, Sense, Ui, WidgetInfo, vec2};

use super::{
    Listing, bar,
    listing::{Key, name},
};
use crate::{
    document::batch::Changes,
    editor::{
        commands::{Command, FleetAction, Spawn},
        fleet::{
            Fleet, Vehicle,
            columns::{Cell, Column},
        },
        theme::{self, ROW},
        view::View,
        widgets::{self, Icon},
    },
    report::fleet::fault,
};

const HEADER: f32 = 32.0;
/// The room for the mark of a fault, before the file's name.
const MARK: f32 = 20.0;
/// The least and the most room for the file's name and the vehicle's.
const NAMES: (f32, f32) = (300.0, 520.0);

struct Table<'a, 'v> {
    view: &'a mut View<'v>,
    fleet: &'a Fleet,
    listing: &'a mut Listing,
    /// The file's, the name's, and then each column's.
    widths: Vec<f32>,
}

pub(super) fn show(ui: &mut Ui, view: &mut View, fleet: &Fleet, listing: &mut Listing) {
    if fleet.vehicles.is_empty() && !fleet.is_busy() {
        return widgets::hint(ui, "No vehicle was found in this folder, or below it.");
    } else if listing.rows.is_empty() && !fleet.vehicles.is_empty() {
        return widgets::hint(ui, "No vehicle passes the filter.");
    }
    let width =
        |column: &Column| (widgets::text_width(ui, column.title().0, theme::bold(11.0)) + 28.0).clamp(76.0, 190.0);
    let mut widths: Vec<f32> = fleet.columns.iter().map(width).collect();
    let names = (ui.available_width() - 12.0 - widths.iter().sum::<f32>()).clamp(NAMES.0, NAMES.1);
    widths.splice(0..0, [0.55 * names, 0.45 * names]);
    let mut table = Table { view, fleet, listing, widths };
    ui.spacing_mut().item_spacing.y = 0.0;
    egui::ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
        table.header(ui);
        let rows = table.listing.rows.clone();
        let mut area = egui::ScrollArea::vertical().id_salt("rows").auto_shrink(false);
        let sought = rows.iter().position(|&row| Some(&fleet.vehicles[row].file) == table.listing.selected.as_ref());
        if let Some(place) = sought.filter(|_| std::mem::take(&mut table.listing.scrolls_to_selected)) {
            area = area.vertical_scroll_offset((place as f32 * ROW - ui.available_height() / 2.0).max(0.0));
        }
        area.show_rows(ui, ROW, rows.len(), |ui, in_sight| {
            in_sight.for_each(|place| table.row(ui, rows[place], place % 2 == 1));
        });
    });
}

impl Table<'_, '_> {
    fn cells(&self, ui: &mut Ui, height: f32) -> (Rect, Vec<Rect>) {
        let row = ui.allocate_space(vec2(self.widths.iter().sum(), height)).1;
        let mut left = row.left();
        let cell = |width: &f32| {
            left += width;
            Rect::from_x_y_ranges(left - width..=left, row.y_range())
        };
        (row, self.widths.iter().map(cell).collect())
    }

    fn header(&mut self, ui: &mut Ui) {
        let (row, cells) = self.cells(ui, HEADER);
        ui.painter().rect_filled(row, 3, theme::WELL);
        let keys = [Key::File, Key::Name].into_iter().chain(self.fleet.columns.iter().cloned().map(Key::Column));
        for (index, (key, cell)) in keys.zip(cells).enumerate() {
            let (title, unit) = match &key {
                Key::File => ("File", ""),
                Key::Name => ("Name", ""),
                Key::Column(column) => (column.title().0, self.unit(column)),
            };
            let response = ui.interact(cell, ui.make_persistent_id(("heading", index)), Sense::click());
            response.widget_info(|| WidgetInfo::labeled(egui::Role::Button, true, format!("Sort by {title}")));
            let is_key = self.listing.query.key == key;
            let colour = if is_key || response.hovered() { theme::STRONG } else { theme::TEXT };
            let align = if index < 2 { Align::Min } else { Align::Max };
            let room = widgets::inset(cell, if index == 0 { MARK } else { 6.0 }, 6.0).shrink2(vec2(0.0, 2.0));
            let (upper, lower) = room.split_top_bottom_at_fraction(0.55);
            widgets::paint_text(ui, upper, align, title, theme::bold(11.0), colour);
            let arrow = [["", ""], ["↑ ", "↓ "]][usize::from(is_key)][usize::from(self.listing.query.is_descending)];
            let colour = if is_key { theme::ACCENT } else { theme::WEAK };
            widgets::paint_text(ui, lower, align, format!("{arrow}{unit}").trim_end(), theme::plain(10.0), colour);
            if let Key::Column(column) = &key {
                response.context_menu(|ui| self.column_menu(ui, column));
            }
            if response.on_hover_text(format!("{title}. Click to sort, and right-click for more")).clicked() {
                self.listing.sort_by(key);
            }
        }
    }

    /// A property's is that of the first vehicle which has it.
    fn unit(&self, column: &Column) -> &'static str {
        let Column::Property(pattern) = column else { return column.title().1 };
        let documents = self.listing.rows.iter().filter_map(|&row| self.fleet.vehicles[row].document());
        let unit = |document: &crate::Document| {
            Some(document.find(document.matches(pattern).ok()?.first()?).ok()?.1.meta.scale.unit)
        };
        documents.take(20).find_map(unit).unwrap_or_default()
    }

    fn column_menu(&mut self, ui: &mut Ui, column: &Column) {
        for (axis, text) in ["Plot it across", "Plot it up"].into_iter().enumerate() {
            if ui.button(text).clicked() {
                self.listing.axes[axis] = Some(column.clone());
            }
        }
        if let Column::Property(path) = column
            && ui.button("Change it for all shown…").clicked()
        {
            self.listing.assignment = format!("{path}*=1");
            ui.memory_mut(|memory| memory.request_focus(bar::assignment_field()));
        }
        if ui.button("Hide this column").clicked() {
            self.view.settings.fleet_columns.retain(|other| other != column);
        }
    }

    fn row(&mut self, ui: &mut Ui, index: usize, is_striped: bool) {
        let vehicle = &self.fleet.vehicles[index];
        let (row, cells) = self.cells(ui, ROW);
        let response = ui.interact(row, ui.make_persistent_id(("row", index)), Sense::click());
        let is_selected = self.listing.selected.as_ref() == Some(&vehicle.file);
        response.widget_info(|| WidgetInfo::selected(egui::Role::Button, true, is_selected, &vehicle.within));
        let fills = [
            (is_selected, theme::SELECTED),
            (response.contains_pointer(), theme::RAISED),
            (is_striped, ui.visuals().faint_bg_color),
        ];
        if let Some((_, fill)) = fills.into_iter().find(|fill| fill.0) {
            ui.painter().rect_filled(row, 0, fill);
        }
        let colour = if vehicle.is_edited() { theme::CHANGED } else { theme::STRONG };
        widgets::paint_text(
            ui,
            widgets::inset(cells[0], MARK, 4.0),
            Align::Min,
            &vehicle.title,
            theme::plain(12.0),
            colour,
        );
        mark(ui, cells[0].with_max_x(row.left() + MARK), vehicle);
        if response.clicked() || response.secondary_clicked() {
            self.listing.selected = Some(vehicle.file.clone());
        }
        if let Err(error) = &vehicle.saved {
            let (room, why) = (widgets::inset(row.with_min_x(cells[1].left()), 6.0, 4.0), fault(error));
            let why = widgets::quoted(why.strip_prefix(&error.file).unwrap_or(&why).trim_start_matches([':', ' ']));
            widgets::paint_text(ui, room, Align::Min, &why, theme::plain(11.5), theme::BAD);
            return;
        }
        widgets::paint_text(
            ui,
            widgets::inset(cells[1], 6.0, ROW),
            Align::Min,
            name(vehicle),
            theme::plain(12.0),
            theme::TEXT,
        );
        let drive = format!("Drive {}", vehicle.title);
        let is_asked = (is_selected || response.contains_pointer())
            && widgets::end_button(ui, cells[1], Icon::Play, &drive, theme::ACCENT);
        if is_asked || response.double_clicked() {
            self.view.commands.push(Command::OpenFile(vehicle.file.clone()));
        }
        response.context_menu(|ui| self.row_menu(ui, vehicle));
        for ((column, cell), rect) in self.fleet.columns.iter().zip(&vehicle.cells).zip(&cells[2..]) {
            self.cell(ui, *rect, index, column, cell);
        }
    }

    fn row_menu(&mut self, ui: &mut Ui, vehicle: &Vehicle) {
        let driven = self.view.garage.driven().title();
        for (text, command) in [
            ("Drive it".to_owned(), Command::OpenFile(vehicle.file.clone())),
            (format!("Make {driven} drive like it"), Command::DriveLike(Spawn::File(vehicle.file.clone()))),
        ] {
            self.view.commands.extend(ui.button(text).clicked().then_some(command));
        }
    }

    fn cell(&mut self, ui: &mut Ui, rect: Rect, index: usize, column: &Column, cell: &Cell) {
        let vehicle = &self.fleet.vehicles[index];
        let label = format!("{} of {}", column.title().0, vehicle.title);
        let id = ui.make_persistent_id(("cell", index, column.title().0));
        if self.listing.typing.as_ref().is_some_and(|typing| typing.0 == vehicle.file && typing.1 == *column) {
            return self.type_in(ui, rect, id.with("field"), index, &label);
        }
        let is_editable = matches!(column, Column::Property(_)) && !cell.text.is_empty();
        let text =
            [(cell.is_awaited, "…"), (cell.text.is_empty(), "–")].iter().find(|it| it.0).map_or(&*cell.text, |it| it.1);
        let response = ui.interact(rect, id, if is_editable { Sense::click() } else { Sense::hover() });
        response.widget_info(|| WidgetInfo::labeled(egui::Role::Label, true, format!("{label}: {text}")));
        if is_editable {
            let fill = if response.hovered() { theme::HOVERED } else { theme::WELL.gamma_multiply(0.7) };
            ui.painter().rect_filled(rect.shrink2(vec2(2.0, 1.5)), 3, fill);
        }
        let colour = match cell {
            Cell { was: Some(_), .. } => theme::CHANGED,
            _ if cell.text.is_empty() => theme::WEAK,
            _ => theme::TEXT,
        };
        let is_cut =
            widgets::paint_text(ui, widgets::inset(rect, 6.0, 6.0), Align::Max, text, theme::plain(12.0), colour);
        let notes = [
            is_cut.then(|| text.to_owned()),
            cell.why_not.as_deref().map(widgets::sentence),
            cell.was.as_ref().map(|was| format!("Saved as {was}")),
        ];
        if hinted(response, notes.into_iter().flatten().collect()).clicked() {
            self.listing.selected = Some(vehicle.file.clone());
            self.listing.typing = Some((vehicle.file.clone(), column.clone(), cell.text.clone()));
            let mut state = egui::text_edit::TextEditState::default();
            let ends = [0, cell.text.chars().count()].map(egui::text::CCursor::new);
            state.cursor.set_char_range(Some(egui::text::CCursorRange::two(ends[0], ends[1])));
            state.store(ui.ctx(), id.with("field"));
            ui.memory_mut(|memory| memory.request_focus(id.with("field")));
        }
    }

    fn type_in(&mut self, ui: &mut Ui, rect: Rect, id: egui::Id, index: usize, label: &str) {
        let Some((_, column, text)) = &mut self.listing.typing else { return };
        let field =
            egui::TextEdit::singleline(text).id(id).align(egui::Align2::RIGHT_CENTER).desired_width(rect.width() - 8.0);
        let field = widgets::within(ui, rect, |ui| ui.add(field.margin(vec2(4.0, 1.0)))).accessible_name(label);
        if field.has_focus() {
            return;
        }
        let place = self.fleet.columns.iter().position(|other| other == column);
        let is_new =
            place.and_then(|place| self.fleet.vehicles[index].cells.get(place)).is_some_and(|cell| cell.text != *text);
        if is_new && !ui.input(|input| input.key_pressed(egui::Key::Escape)) {
            let sign = if ["*=", "/=", "+=", "-="].iter().any(|sign| text.starts_with(sign)) { "" } else { "=" };
            let assignment = format!("{}{sign}{text}", column.title().0);
            let changes = Changes { inline: !self.listing.changes_templates, ..Changes::assigning(&[assignment]) };
            self.view.commands.push(Command::Fleet(FleetAction::Change(vec![index], changes)));
        }
        self.listing.typing = None;
    }
}

fn hinted(response: Response, lines: Vec<String>) -> Response {
    if lines.is_empty() { response } else { response.on_hover_text(lines.join("\n")) }
}

/// A sign for a file that does not open or that has warnings, with them as its tooltip.
fn mark(ui: &Ui, rect: Rect, vehicle: &Vehicle) {
    let warnings = vehicle.tune().into_iter().flat_map(|tune| &tune.warnings);
    let (icon, colour, lines): (_, _, Vec<_>) = match &vehicle.saved {
        Err(error) => (Icon::CircleAlert, theme::BAD, vec![widgets::quoted(&fault(error))]),
        Ok(_) => (
            Icon::TriangleAlert,
            theme::CHANGED,
            warnings.take(6).map(|it| widgets::sentence(&it.to_string())).collect(),
        ),
    };
    if let Some(first) = lines.first() {
        widgets::paint_icon(ui, rect.center(), icon, 11.0, colour);
        let response = ui.interact(rect, ui.make_persistent_id(("mark", &vehicle.file)), Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(egui::Role::Label, true, first));
        hinted(response, lines);
    }
}
