//! The inspector's rows: a name, a control, a mark for what has changed, and what follows from the value.

use egui::{Align, Color32, Rect, Sense, Ui, vec2};
use serde_json::Value;

use super::{controls, curve, evidence, live};
use crate::{
    Document, Origin,
    document::{Edit, Remark, Source, diff::brief},
    editor::{
        commands::Command,
        focus::Reach,
        names,
        outline::{is_component, is_removable, is_resizable},
        theme::{self, ROW},
        units::Units,
        widgets::{self, Icon},
    },
    model::{
        Path, Step,
        schema::{Kind, Role, Slot},
    },
    sim::RunningVehicle,
};

const INDENT: f32 = 9.0;
/// The room for the mark of a value's origin.
const MARK: f32 = 12.0;
/// The height of a name that stands above its control.
const NAME_LINE: f32 = 15.0;

pub(super) struct Rows<'a> {
    pub document: &'a Document,
    pub remarks: &'a [(Path, Remark)],
    pub commands: &'a mut Vec<Command>,
    pub vehicle: &'a RunningVehicle,
    pub units: Units,
    pub sought: Option<Path>,
    pub reach: Reach,
}

/// Widgets in it keep their identity whatever comes and goes around them, as marks and remarks do during a drag.
fn steady(path: &Path) -> egui::UiBuilder {
    egui::UiBuilder::new().scope_id(egui::Id::unique(("property", path)))
}

fn origin_in_words(source: &Source) -> String {
    match source.origin {
        Origin::File => String::new(),
        Origin::Default => " (default: not in the file)".to_owned(),
        Origin::Inherited => format!(" (inherited from {})", source.name),
        Origin::Template => format!(" (from the template {})", source.name),
        Origin::Companion => format!(" (in {})", source.name),
        Origin::Estimated => " (estimated: the format lacks it)".to_owned(),
    }
}

fn origin_mark(origin: Origin) -> Option<Icon> {
    match origin {
        Origin::File | Origin::Default => None,
        Origin::Inherited => Some(Icon::CornerLeftUp),
        Origin::Template => Some(Icon::Layers),
        Origin::Companion => Some(Icon::FileText),
        Origin::Estimated => Some(Icon::EqualApproximately),
    }
}

/// A property on its way to being shown.
#[derive(Clone)]
struct Item<'a> {
    slot: Slot<'a>,
    value: &'a Value,
    path: Path,
    depth: f32,
}

impl<'a> Item<'a> {
    fn child(&self, step: Step, depth: f32) -> Option<Self> {
        Some(Self {
            slot: self.slot.child(self.value, &step)?,
            value: step.of(self.value)?,
            path: self.path.then(step),
            depth,
        })
    }

    fn fields(&self, depth: f32) -> impl Iterator<Item = Self> {
        self.slot.kind.fields(self.value).iter().filter_map(move |field| self.child(Step::key(field.name), depth))
    }

    fn control<'c>(&'c self, document: &'c Document) -> controls::Control<'c> {
        controls::Control { document, slot: self.slot, value: self.value, path: &self.path }
    }

    /// Whether anything stands beside its name. What belongs to a group, a curve or a script is below it.
    fn has_control(&self) -> bool {
        match self.slot.kind {
            Kind::Record(_) => self.slot.meta.role == Role::Folded,
            Kind::Curve | Kind::List(_) | Kind::Series(_) => false,
            _ => self.slot.meta.role != Role::Script,
        }
    }

    fn members(&self, depth: f32) -> impl Iterator<Item = Self> {
        Step::all_of(self.value).into_iter().filter_map(move |step| self.child(step, depth))
    }
}

impl<'a> Rows<'a> {
    fn item(&self, path: &Path) -> Option<Item<'a>> {
        self.document.root().find(self.document.values(), path).map(|(slot, value)| Item {
            slot,
            value,
            path: path.clone(),
            depth: 0.0,
        })
    }

    fn edit(&mut self, path: &Path, edit: Edit) {
        self.commands.push(Command::Edit(path.clone(), edit));
    }

    /// A component, with all that is in it. The root's page holds only what belongs to no component.
    pub fn page(&mut self, ui: &mut Ui, path: &Path) {
        let Some(item) = self.item(path) else { return };
        if *path == Path::ROOT {
            self.sections(ui, item.fields(0.0).filter(|field| !is_component(field.slot, &field.path)).collect());
        } else {
            self.component(ui, &item);
        }
    }

    /// One property, without the fields of its own that a choice has.
    pub fn single(&mut self, ui: &mut Ui, path: &Path) {
        match self.item(path) {
            Some(item) if item.slot.kind.has_fields() => self.control_row(ui, &item, &names::of(self.document, path)),
            Some(item) => self.property(ui, &item),
            None => {}
        }
    }

    fn component(&mut self, ui: &mut Ui, item: &Item<'a>) {
        if item.slot.kind.holds_groups() {
            item.members(0.0).for_each(|member| self.component(ui, &member));
            if is_resizable(self.document, &item.path) {
                ui.add_space(6.0);
                ui.push_id(&item.path, |ui| self.add_button(ui, item));
            }
            return;
        }
        if !self.header(ui, item) {
            return;
        }
        self.remarks_on(ui, item, Align::Min);
        if let Kind::Choice { .. } = item.slot.kind {
            self.control_row(ui, item, "Kind");
        }
        let (inner, own): (Vec<_>, Vec<_>) = item.fields(0.0).partition(|field| is_component(field.slot, &field.path));
        self.sections(ui, own);
        inner.iter().for_each(|field| self.component(ui, field));
    }

    /// A group's properties, under the headings that its format gives them.
    fn sections(&mut self, ui: &mut Ui, mut fields: Vec<Item<'a>>) {
        while let Some(first) = fields.first() {
            let (section, id) = (first.slot.meta.section, ui.make_persistent_id((&first.path, "unset")));
            let own: Vec<_> = fields.extract_if(.., |field| field.slot.meta.section == section).collect();
            if !section.is_empty() {
                ui.add_space(5.0);
                ui.horizontal(|ui| {
                    ui.add_space(6.0);
                    widgets::caption(ui, section);
                });
            }
            let is_unset = |field: &Item| self.document.format().about().is_sparse && self.is_unset(field);
            let unset: Vec<bool> = own.iter().map(is_unset).collect();

            let mut open = ui.data(|data| data.get_temp(id)).unwrap_or(false)
                || own.iter().zip(&unset).any(|(field, &unset)| unset && self.holds_sought(field));
            // Each keeps its place when it is set, so that a slider does not jump from under the hand.
            for (field, &unset) in own.iter().zip(&unset) {
                if open || !unset {
                    self.property(ui, field);
                }
            }
            let count = unset.iter().filter(|unset| **unset).count();
            if count > 0 {
                let (icon, verb) = if open { (Icon::ChevronUp, "Hide") } else { (Icon::Plus, "Show") };
                let text = egui::RichText::new(format!("{verb} {count} not set")).size(11.0).weak();
                let button =
                    egui::Button::new((widgets::icon(icon).size(10.0).weak(), text)).frame_when_inactive(false);
                open ^= ui.add(button).accessible_name(format!("{verb} unset keys {section}").trim_end()).clicked();
            }
            ui.data_mut(|data| data.insert_temp(id, open));
        }
    }

    /// Whether no file says anything of it, or of anything in it.
    fn is_unset(&self, item: &Item) -> bool {
        self.document.source(&item.path).origin == Origin::Default
            && item.members(0.0).all(|member| self.is_unset(&member))
    }

    /// Where there are many kinds to choose from, it asks which.
    fn add_button(&mut self, ui: &mut Ui, list: &Item) {
        let kind = if let Kind::List(kind) = list.slot.kind { kind } else { list.slot.kind };
        let text = format!("Add to {}", names::of(self.document, &list.path));
        let button = widgets::button(ui, Icon::Plus, &text).on_hover_text(list.slot.help);
        let Some((tag, variants)) =
            kind.variants().filter(|(_, variants)| variants.iter().any(|variant| variant.family.is_some()))
        else {
            if button.clicked() {
                self.edit(&list.path, Edit::Append);
            }
            return;
        };
        egui::Popup::menu(&button).show(|ui| {
            for (name, help, item) in variants.iter().flat_map(|variant| variant.offers(tag)) {
                if ui.button(names::of_variant(name)).on_hover_text(help).clicked() {
                    self.edit(&list.path, Edit::Add(item));
                }
            }
        });
    }

    /// A bar that folds its component away. Gives whether it is open.
    fn header(&mut self, ui: &mut Ui, item: &Item) -> bool {
        ui.add_space(5.0);
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW + 3.0), Sense::click());
        let (id, title) = (ui.make_persistent_id(&item.path), names::trail(self.document, &item.path));

        let open = self.holds_sought(item) || ui.data(|data| data.get_temp(id)).unwrap_or(true) != response.clicked();
        ui.data_mut(|data| data.insert_temp(id, open));
        response.widget_info(|| {
            egui::WidgetInfo::selected(egui::Role::DisclosureTriangle, true, open, format!("Fold {}", item.path))
        });
        let is_lit = response.hovered() || response.has_focus();
        ui.painter().rect_filled(rect, 4, if is_lit { theme::HOVERED } else { theme::RAISED });
        widgets::paint_icon(
            ui,
            rect.left_center() + vec2(10.0, 0.0),
            if open { Icon::ChevronDown } else { Icon::ChevronRight },
            11.0,
            theme::WEAK,
        );
        widgets::paint_text(
            ui,
            widgets::inset(rect, 20.0, 3.0 * ROW),
            Align::Min,
            &title,
            theme::bold(12.0),
            theme::STRONG,
        );
        self.revert_button(ui, rect, &item.path);
        if is_removable(self.document, &item.path) {
            self.remove_button(ui, widgets::inset(rect, 0.0, ROW), &item.path);
            let name = format!("Duplicate {}", item.path);
            if widgets::end_button(ui, widgets::inset(rect, 0.0, 2.0 * ROW), Icon::Copy, &name, theme::WEAK) {
                self.edit(&item.path, Edit::Duplicate);
            }
        }
        response.on_hover_text(item.slot.help);
        open
    }

    /// Whether the property that is to be scrolled to is this one, or in it.
    fn holds_sought(&self, item: &Item) -> bool {
        self.sought.as_ref().is_some_and(|sought| sought.starts_with(&item.path))
    }

    /// The row of a group that starts folded away. Gives whether it is open.
    fn fold(&mut self, ui: &mut Ui, item: &Item, name: &str) -> bool {
        let (room, id) = (self.row(ui, item, name), ui.make_persistent_id((&item.path, "open")));

        // It starts open where the file has something to say.
        let mut open = self.holds_sought(item)
            || ui
                .data(|data| data.get_temp(id))
                .unwrap_or_else(|| self.document.source(&item.path).origin != Origin::Default);
        let arrow = if open { Icon::ChevronDown } else { Icon::ChevronRight };
        open ^= widgets::within(ui, room, |ui| {
            widgets::icon_button(ui, arrow, &format!("Show or hide {}", item.path), theme::WEAK)
        })
        .clicked();
        ui.data_mut(|data| data.insert_temp(id, open));
        open
    }

    /// A hull's points are seldom wanted one by one, and start as a count.
    fn unfolds_list(&self, ui: &mut Ui, item: &Item, room: Rect) -> bool {
        let count = item.value.as_array().map_or(0, Vec::len);
        let noun = match item.slot.kind {
            Kind::List(kind) if matches!(**kind, Kind::Vector) && count > 3 => "points",
            _ if item.slot.meta.role == Role::Folded && count > 1 => "items",
            _ => return true,
        };
        let id = ui.make_persistent_id((&item.path, "open"));
        let mut open = self.holds_sought(item) || ui.data(|data| data.get_temp(id)).unwrap_or(false);
        let arrow = widgets::icon(if open { Icon::ChevronDown } else { Icon::ChevronRight });
        let button = egui::Button::new((arrow, format!("{count} {noun}"))).frame(false);
        open ^= widgets::within(ui, room, |ui| ui.add(button).accessible_name(format!("Show or hide {}", item.path)))
            .clicked();
        ui.data_mut(|data| data.insert_temp(id, open));
        open
    }

    fn property(&mut self, ui: &mut Ui, item: &Item<'a>) {
        let name = names::of(self.document, &item.path);
        match item.slot.kind {
            Kind::Record(_) if item.slot.meta.role == Role::Folded => {
                if !self.fold(ui, item, &name) {
                    return;
                }
            }
            Kind::Text if item.slot.meta.role == Role::Script => {
                self.row(ui, item, &name);
                let control = item.control(self.document);
                if let Some(text) = ui.scope_builder(steady(&item.path), |ui| control.script(ui)).inner {
                    self.edit(&item.path, Edit::Set(text.into()));
                }
            }
            Kind::Record(_) => _ = self.row(ui, item, &name),
            Kind::Curve => {
                self.row(ui, item, &name);
                let saved = item.path.get(self.document.saved_values());
                let shown = ui.scope_builder(steady(&item.path), |ui| {
                    curve::editor(ui, item.slot.meta, item.value, saved, &item.path.to_string())
                });
                if let Some(points) = shown.inner {
                    self.edit(&item.path, Edit::Set(points));
                }
            }
            Kind::List(_) | Kind::Series(_) => {
                let add = self.row(ui, item, &name);
                if !self.unfolds_list(ui, item, add) {
                    return;
                }
                if is_resizable(self.document, &item.path)
                    && widgets::end_button(ui, add, Icon::Plus, &format!("Add to {}", item.path), theme::TEXT)
                {
                    self.edit(&item.path, Edit::Append);
                }
                // People count gears and exits from one. A game counts as its files do.
                let first = usize::from(!self.document.format().about().is_sparse);
                for (member, number) in item.members(item.depth + 1.0).zip(first..) {
                    match member.slot.kind {
                        Kind::Record(_) | Kind::Series(_) | Kind::List(_) | Kind::Curve => self.property(ui, &member),
                        _ => self.control_row(ui, &member, &number.to_string()),
                    }
                }
            }
            _ => self.control_row(ui, item, &name),
        }
        if matches!(item.slot.kind, Kind::Record(_) | Kind::Curve) {
            self.remarks_on(ui, item, Align::Max);
        }
        item.fields(item.depth + 1.0).for_each(|field| self.property(ui, &field));
    }

    fn control_row(&mut self, ui: &mut Ui, item: &Item, name: &str) {
        let mut room = self.row(ui, item, name);
        if !item.slot.kind.has_fields() && is_removable(self.document, &item.path) {
            self.remove_button(ui, Rect::from_min_size(room.min - vec2(ROW + 4.0, 0.0), vec2(ROW, ROW)), &item.path);
        }
        room.max.x -= 1.0;
        if self.reach.holds(room) {
            let idle = self.why_idle(&item.path).is_some();
            let builder = steady(&item.path).max_rect(room).layout(egui::Layout::left_to_right(Align::Center));
            let mut ui = ui.new_child(if item.slot.meta.role == Role::Fixed { builder.disabled() } else { builder });
            ui.set_opacity(if idle { 0.45 } else { ui.opacity() });
            if let Some((path, edit)) = item.control(self.document).show(&mut ui) {
                self.edit(&path, edit);
            }
        } else {
            ui.skip_ahead_auto_ids(1);
        }
        if !is_component(item.slot, &item.path) {
            self.remarks_on(ui, item, Align::Max);
        }
    }

    /// Draws a row's name and its marks, and gives the room for its control.
    fn row(&mut self, ui: &mut Ui, item: &Item, name: &str) -> Rect {
        let (share, mark) = if self.document.format().about().has_foreign_keys { (0.47, MARK) } else { (0.37, 0.0) };
        let (column, indent) = ((ui.available_width() * share).min(200.0), 6.0 + INDENT * item.depth);
        // A name that is too long for its column takes the whole width, and its control goes below it.
        let fits = indent + widgets::text_width(ui, name, theme::plain(12.0)) + mark + 4.0 <= column;
        let above = if !fits && item.has_control() { NAME_LINE } else { 0.0 };
        let rect = ui.allocate_space(vec2(ui.available_width(), above + ROW)).1;
        let line = rect.with_min_y(rect.top() + above);
        if self.sought.as_ref() == Some(&item.path) {
            ui.scroll_to_rect(rect.expand(40.0), None);
        }
        let next_id = ui.next_auto_id();
        if self.reach.holds(rect) {
            let label = if fits {
                widgets::inset(line.with_max_x(line.left() + column), indent, 4.0)
            } else if item.has_control() {
                widgets::inset(rect.with_max_y(line.top()), indent, ROW)
            } else {
                widgets::inset(line, indent, 2.0 * ROW)
            };
            let changed = self.is_changed(item);
            self.label(ui, label, item, name, changed);
            if changed {
                ui.painter().rect_filled(rect.with_max_x(rect.left() + 2.0).shrink2(vec2(0.0, 3.0)), 1, theme::CHANGED);
            }
            if changed && !is_component(item.slot, &item.path) {
                self.revert_button(ui, line, &item.path);
            } else if item.has_control() && self.why_idle(&item.path).is_none() {
                evidence::mark(ui, widgets::right_end(line, ROW), &item.path, item.slot.meta.evidence);
            }
        }
        // With or without its button, a row leaves the later ones their ids, and so the focus.
        ui.skip_ahead_auto_ids(usize::from(ui.next_auto_id() == next_id));
        widgets::inset(line, column, ROW)
    }

    /// A group is changed whenever one of its fields is, and only the field need say so.
    fn is_changed(&self, item: &Item) -> bool {
        let saved = item.path.get(self.document.saved_values());
        match item.slot.kind {
            Kind::Choice { tag, .. } => saved.map(|saved| &saved[tag]) != Some(&item.value[tag]),
            kind => !kind.has_fields() && saved != Some(item.value),
        }
    }

    /// A name, with the mark of its origin, its tooltip and its menu.
    fn label(&mut self, ui: &mut Ui, rect: Rect, item: &Item, name: &str, changed: bool) {
        let colour = if changed {
            theme::CHANGED
        } else if self.why_idle(&item.path).is_some() || self.document.format().about().is_sparse && self.is_unset(item)
        {
            theme::WEAK.gamma_multiply(0.8)
        } else {
            theme::TEXT
        };
        let source = self.document.source(&item.path);
        // A key could do nothing with it, so Tab passes it.
        let response = ui.interact(rect, ui.make_persistent_id((&item.path, "name")), Sense::CLICK);
        let mut text = rect;
        if let Some(mark) = origin_mark(source.origin).filter(|_| !item.slot.kind.has_fields()) {
            widgets::paint_icon(ui, rect.right_center() - vec2(5.0, 0.0), mark, 10.0, theme::DERIVED);
            let spoken = || format!("Origin of {}{}", item.path, origin_in_words(&source));
            response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, spoken()));
            text.max.x -= MARK;
        }
        widgets::paint_text(ui, text, Align::Min, name, theme::plain(12.0), colour);
        let edit = match source.origin {
            Origin::File => Some(("Remove from the file", Edit::Remove)),
            Origin::Template => Some(("Inline the template here", Edit::Inline)),
            _ => None,
        };
        let can_vary = matches!(item.slot.kind, Kind::Number | Kind::Vector);
        if edit.is_some() || can_vary {
            response.context_menu(|ui| {
                if let Some((text, edit)) = edit
                    && ui.button(text).clicked()
                {
                    self.edit(&item.path, edit);
                }
                if can_vary && ui.button("Sweep or tune it").clicked() {
                    self.commands.push(Command::Vary(item.path.clone()));
                }
            });
        }
        let saved = item.path.get(self.document.saved_values()).filter(|_| changed);
        response.on_hover_ui(|ui| self.tooltip(ui, item, name, saved));
    }

    fn tooltip(&self, ui: &mut Ui, item: &Item, name: &str, saved: Option<&Value>) {
        let scale = item.slot.meta.scale;
        ui.label(egui::RichText::new(name).font(theme::bold(12.0)).color(theme::STRONG));
        ui.label(item.slot.help);
        if let Some(why) = self.why_idle(&item.path) {
            ui.colored_label(theme::CHANGED, format!("No effect here: {why}."));
        }
        if let Some(words) = evidence::in_words(item.slot.meta.evidence) {
            ui.weak(words);
        }
        if matches!(item.slot.kind, Kind::Number) {
            ui.weak(format!("Usually {} to {} {}", scale.usual.0, scale.usual.1, scale.unit));
        }
        if saved.is_some() {
            ui.weak(format!("Saved as {}", brief(saved)));
        }
        let origin = origin_in_words(&self.document.source(&item.path));
        ui.label(egui::RichText::new(format!("{}{origin}", item.path)).small().weak());
    }

    fn why_idle(&self, path: &Path) -> Option<&'static str> {
        self.remarks.iter().find_map(|(about, remark)| {
            if let Remark::NoEffect(why) = remark { path.starts_with(about).then_some(*why) } else { None }
        })
    }

    fn revert_button(&mut self, ui: &mut Ui, row: Rect, path: &Path) {
        let differs =
            path.get(self.document.saved_values()).is_some_and(|saved| Some(saved) != path.get(self.document.values()));
        if differs && widgets::end_button(ui, row, Icon::Undo2, &format!("Revert {path}"), theme::CHANGED) {
            self.edit(path, Edit::Revert);
        }
    }

    fn remove_button(&mut self, ui: &mut Ui, row: Rect, path: &Path) {
        if widgets::end_button(ui, row, Icon::Trash2, &format!("Remove {path}"), theme::WEAK) {
            self.edit(path, Edit::Remove);
        }
    }

    fn remarks_on(&self, ui: &mut Ui, item: &Item, align: Align) {
        let note = |ui: &mut Ui, text: String, colour: Color32| {
            let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 14.0), Sense::hover());
            response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, &text));

            if widgets::paint_text(ui, widgets::inset(rect, 6.0, ROW + 2.0), align, &text, theme::plain(10.5), colour) {
                response.on_hover_text(text);
            }
        };
        for (_, remark) in self.remarks.iter().filter(|(about, _)| *about == item.path) {
            match remark {
                Remark::Derived(text) => note(ui, format!("= {text}"), theme::DERIVED),
                Remark::NoEffect(why) => note(ui, format!("No effect: {why}"), theme::WEAK),
                Remark::Wheels(wheels) => live::wheels(ui, self.vehicle, wheels, self.units),
                Remark::Components(component_plans) => {
                    live::component_plans(ui, self.vehicle, component_plans, self.units)
                }
                Remark::Engine => live::engine(ui, self.vehicle, self.units),
            }
        }
    }
}
