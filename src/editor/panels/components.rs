//! The tree of the driven vehicle's components, made from its properties.

use egui::{Align, Sense, Ui, vec2};
use serde_json::Value;

use crate::{
    Document,
    document::Edit,
    editor::{
        commands::Command,
        focus, names,
        outline::{is_component, is_empty_list, is_removable},
        theme,
        widgets::{self, Icon},
    },
    model::{Path, Step, schema::Slot},
};

/// The components directly below this one.
pub fn below<'a, 'v>(slot: Slot<'a>, value: &'v Value, path: &Path) -> Vec<(Slot<'a>, &'v Value, Path)> {
    let child = |step: Step| Some((slot.child(value, &step)?, step.of(value)?, path.then(step)));
    Step::all_of(value).into_iter().filter_map(child).filter(|(slot, _, path)| is_component(*slot, path)).collect()
}

pub fn show(ui: &mut Ui, document: &Document, selected: Path, commands: &mut Vec<Command>) {
    let mut tree = Tree { document, selected, commands };
    let contents = |ui: &mut Ui, _| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let top = below(document.root(), document.values(), &Path::ROOT);
        let mut general = Step::all_of(document.values())
            .into_iter()
            .map(|step| Path::ROOT.then(step))
            .filter(|path| top.iter().all(|(.., component)| component != path));
        let changed = general.any(|path| tree.is_changed(&path));
        tree.row(ui, &Path::ROOT, 0.0, changed);
        for (slot, value, path) in top {
            tree.branch(ui, slot, value, &path, 0.0);
        }
        if !document.resizable().is_empty() {
            ui.add_space(4.0);
            widgets::menu(ui, Icon::Plus, "Add", "Add a block", |ui| tree.add_menu(ui));
        }
    };
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| focus::followed(ui, contents));
}

struct Tree<'a> {
    document: &'a Document,
    selected: Path,
    commands: &'a mut Vec<Command>,
}

impl Tree<'_> {
    fn is_changed(&self, path: &Path) -> bool {
        let (now, saved) = (self.document.values(), self.document.saved_values());
        !std::ptr::eq(now, saved) && path.get(now) != path.get(saved)
    }

    /// It also offers the kinds of block that the file has none of, and so the tree does not show.
    fn add_menu(&mut self, ui: &mut Ui) {
        let lists = self.document.resizable().iter().filter(|list| list.steps().iter().all(Step::is_key));
        egui::ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
            for list in lists {
                if widgets::option(ui, false, &list.to_string()) {
                    self.commands.push(Command::Edit(list.clone(), Edit::Append));
                }
            }
        });
    }

    fn row(&mut self, ui: &mut Ui, path: &Path, depth: f32, changed: bool) -> egui::Rect {
        let selected = self.selected == *path;
        let size = vec2(ui.available_width(), theme::ROW);
        let row = widgets::tile(ui, size, || names::trail(self.document, path), selected);
        let text = widgets::inset(row.rect, 19.0 + 12.0 * depth, 14.0);
        let resting =
            if path.get(self.document.values()).is_some_and(is_empty_list) { theme::WEAK } else { theme::TEXT };
        let colour = if selected { theme::STRONG } else { resting };
        widgets::paint_text(ui, text, Align::Min, &names::of(self.document, path), theme::plain(12.0), colour);
        if changed {
            ui.painter().circle_filled(row.rect.right_center() - vec2(8.0, 0.0), 2.5, theme::CHANGED);
        }
        if is_removable(self.document, path) {
            row.context_menu(|ui| {
                for (name, edit) in [("Duplicate", Edit::Duplicate), ("Remove", Edit::Remove)] {
                    if ui.button(name).clicked() {
                        self.commands.push(Command::Edit(path.clone(), edit));
                    }
                }
            });
        }
        if row.clicked() {
            self.commands.push(Command::Inspect(path.clone()));
        }
        row.rect
    }

    /// A branch is open while the selection is in it, unless its arrow has said otherwise.
    fn branch(&mut self, ui: &mut Ui, slot: Slot, value: &Value, path: &Path, depth: f32) {
        let (rect, children) = (self.row(ui, path, depth, self.is_changed(path)), below(slot, value, path));
        if children.is_empty() {
            return;
        }
        let (id, holds_selection) = (ui.make_persistent_id(path), self.selected.starts_with(path));
        let arrow = egui::Rect::from_min_size(rect.min + vec2(12.0 * depth, 0.0), vec2(18.0, rect.height()));
        let toggle = ui.interact(arrow, id, Sense::click());
        let mut open = match ui.data(|data| data.get_temp::<(bool, bool)>(id)) {
            Some((open, held_selection)) if held_selection == holds_selection => open,
            _ => holds_selection,
        };
        toggle.widget_info(|| {
            egui::WidgetInfo::selected(egui::Role::DisclosureTriangle, true, open, format!("Expand {path}"))
        });
        open ^= toggle.clicked();
        ui.data_mut(|data| data.insert_temp(id, (open, holds_selection)));
        let icon = if open { Icon::ChevronDown } else { Icon::ChevronRight };
        widgets::paint_icon(ui, arrow.center(), icon, 11.0, theme::WEAK);
        if open {
            for (slot, value, path) in children {
                self.branch(ui, slot, value, &path, depth + 1.0);
            }
        }
    }
}
