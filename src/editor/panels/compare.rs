//! The running vehicles side by side: their results, where their properties differ, and time gained and lost.

use std::sync::Arc;

use egui::{Align, Key, Rect, Ui, vec2};

use crate::{
    Document,
    document::{
        Edit,
        diff::{Difference, brief, differences, share_a_format},
    },
    editor::{
        chart,
        commands::Command,
        garage::Entry,
        names,
        results::Line,
        theme::{self, ROW},
        view::View,
        widgets::{self, Icon},
    },
    model::{
        Blueprint, Path, Step,
        schema::{Kind, Role, Slot},
    },
    sim::telemetry::Along,
};

#[derive(Clone, Copy, Default, PartialEq)]
enum Page {
    #[default]
    Results,
    Properties,
    Time,
}

#[derive(Default)]
pub struct Comparison {
    page: Page,
    differences: Vec<Difference>,
    /// The tunes that they were found between.
    tunes: Vec<Arc<Blueprint>>,
}

pub fn show(ui: &mut Ui, view: &mut View, comparison: &mut Comparison) {
    if !view.garage.is_comparing() {
        ui.add_space(6.0);
        widgets::hint(
            ui,
            "Compare up to four vehicles on the same inputs. Click the ghost beside a preset or a file in the garage, or pin the present tune and then change it.",
        );
        ui.add_space(4.0);
        if widgets::button(ui, Icon::Pin, "Pin this tune").clicked() {
            view.commands.push(Command::Pin);
        }
        return;
    }
    ui.horizontal(|ui| {
        widgets::segments(
            ui,
            &mut comparison.page,
            &[(Page::Results, "Results"), (Page::Properties, "Properties"), (Page::Time, "Time gap")],
        );
        widgets::at_right(ui, |ui| {
            let [swap_key, reset_key] = [Key::X, Key::R].map(|key| view.settings.bindings.key_name(key));
            let swap = widgets::button(ui, Icon::ArrowLeftRight, "Swap")
                .on_hover_text(format!("Puts the next tune under the driver, without stopping ({swap_key})"));
            if swap.clicked() {
                view.commands.push(Command::Swap);
            }
            let line_up = widgets::button(ui, Icon::Flag, "Line up")
                .on_hover_text(format!("Starts them all again side by side ({reset_key})"));
            if line_up.clicked() {
                view.commands.push(Command::Reset);
            }
            widgets::segments(ui, &mut view.settings.split, &[(true, "Split view"), (false, "Ghosts")]);
        });
    });
    match comparison.page {
        Page::Results => results(ui, view),
        Page::Properties => properties(ui, view, comparison),
        Page::Time => time_gap(ui, view),
    }
}

/// A row of the table: the room for its name, and a cell for each vehicle.
fn row(ui: &mut Ui, vehicles: usize, striped: bool) -> (Rect, Vec<Rect>) {
    let rect = ui.allocate_space(vec2(ui.available_width(), ROW)).1;
    if striped {
        ui.painter().rect_filled(rect, 0, ui.visuals().faint_bg_color);
    }
    let name = rect.with_max_x(rect.left() + (0.3 * rect.width()).min(260.0));
    let width = (rect.right() - name.right()) / vehicles as f32;
    let cells = (0..vehicles)
        .map(|index| Rect::from_min_size(name.right_top() + vec2(width * index as f32, 0.0), vec2(width, ROW)));
    (widgets::inset(name, 6.0, 0.0), cells.collect())
}

/// The vehicles' names, and below them the rows, which scroll.
fn table(ui: &mut Ui, view: &View, margin: f32, id: &str, rows: impl FnOnce(&mut Ui, &[&Entry])) {
    let entries: Vec<&Entry> = view.garage.running().collect();
    ui.spacing_mut().item_spacing.y = 0.0;
    let width = ui.available_width() - 10.0;
    ui.scope(|ui| {
        ui.set_max_width(width);
        for (entry, cell) in entries.iter().zip(row(ui, entries.len(), false).1) {
            let colour = view.garage.colour(entry.id).unwrap_or(theme::TEXT);
            widgets::paint_text(
                ui,
                widgets::inset(cell, 2.0, margin),
                Align::Max,
                &entry.title(),
                theme::bold(11.5),
                colour,
            );
        }
    });
    egui::ScrollArea::vertical().id_salt(id).auto_shrink(false).show(ui, |ui| {
        ui.set_max_width(width);
        rows(ui, &entries);
    });
}

fn results(ui: &mut Ui, view: &mut View) {
    const CHANGE: f32 = 52.0;
    let mut commands = Vec::new();
    table(ui, view, CHANGE, "results", |ui, entries| {
        for line in Line::all(entries) {
            let ((name, cells), metric) = (row(ui, entries.len(), line.manoeuvre % 2 == 0), line.metric);
            let unit = view.settings.units.convert(metric.unit).1;
            let title = if unit.is_empty() { metric.label.to_owned() } else { format!("{}, {unit}", metric.label) };
            widgets::paint_text(ui, name, Align::Min, &title, theme::plain(12.0), theme::TEXT);
            let base = line.read(view, entries[0]).value;
            for (entry, cell) in entries.iter().zip(cells) {
                let reading = line.read(view, entry);
                let spoken = format!("{} of {}", metric.label, entry.title());
                commands.extend(line.button(ui, cell, entry, &reading, &spoken));
                let room = widgets::inset(cell, 0.0, CHANGE);
                widgets::paint_text(ui, room, Align::Max, &reading.text, theme::plain(12.0), reading.colour());
                if let Some((text, colour)) =
                    reading.value.zip(base).and_then(|(value, base)| line.change(view, value, base))
                {
                    let room = widgets::right_end(cell, CHANGE - 6.0);
                    widgets::paint_text(ui, room, Align::Min, &text, theme::plain(10.5), colour);
                }
            }
        }
    });
    view.commands.extend(commands);
}

/// The edit that gives `to` what `from` has at `path`. Where one of them lacks it, the group around it is copied.
fn copy(from: &Document, to: &Document, path: &Path) -> Option<Command> {
    let same_kind = |path: &Path| {
        let Some((parent, Step::Key(key))) = path.split_last() else { return true };
        let holder = to.root().find(to.values(), &parent).map(|found| found.0.kind);
        !matches!(holder, Some(Kind::Choice { tag, .. }) if tag == key || parent.key(tag).get(to.values()) != parent.key(tag).get(from.values()))
    };
    let steps = path.steps();
    let mut paths = (1..=steps.len()).rev().map(|depth| Path::from_steps(&steps[..depth]));
    let path = paths.find(|path| path.get(from.values()).and(path.get(to.values())).is_some() && same_kind(path))?;
    let mut value = path.get(from.values())?.clone();
    keep_names(to.root().find(to.values(), &path)?, &mut value);
    (Some(&value) != path.get(to.values())).then_some(Command::Edit(path, Edit::Set(value)))
}

/// A group brings its settings and not its names, which the rest of the vehicle depends on.
fn keep_names((slot, old): (Slot, &serde_json::Value), new: &mut serde_json::Value) {
    if old.is_string() {
        return;
    }
    slot.walk(old, &Path::ROOT, &mut |inner, slot, name| {
        let is_name =
            matches!(inner.steps(), [.., Step::Key(key)] if key == "name") || matches!(slot.meta.role, Role::NameIn(_));
        if let Some(copied) = inner.get_mut(new).filter(|_| is_name) {
            *copied = name.clone();
        }
    });
}

/// A difference belongs to the list item or else the top-level component that holds it.
fn group(difference: &Difference) -> Path {
    let steps = difference.path.steps();
    let item = steps.iter().position(|step| matches!(step, Step::Index(_))).map_or(1, |index| index + 1);
    Path::from_steps(&steps[..item.min(steps.len().saturating_sub(1))])
}

/// Each vehicle's value. One that is the driven vehicle's too is dimmed.
fn values(ui: &Ui, difference: &Difference, cells: &[Rect]) {
    for (slot, (value, &cell)) in difference.values.iter().zip(cells).enumerate() {
        let text = format!("{} {}", brief(value.as_ref()), if value.is_some() { difference.unit } else { "" });
        let colour = if slot > 0 && *value == difference.values[0] { theme::WEAK } else { theme::STRONG };
        let room = widgets::inset(cell, 6.0, ROW + 2.0);
        if widgets::paint_text(ui, room, Align::Max, text.trim_end(), theme::plain(11.5), colour) {
            let id = ui.make_persistent_id((&difference.path, slot));
            ui.interact(widgets::inset(cell, 0.0, ROW), id, egui::Sense::hover()).on_hover_text(text);
        }
    }
}

fn properties(ui: &mut Ui, view: &mut View, comparison: &mut Comparison) {
    let documents: Vec<&Document> = view.garage.running().map(|entry| &entry.document).collect();
    let Comparison { differences: known, tunes, .. } = comparison;
    if !tunes.iter().map(Arc::as_ptr).eq(documents.iter().map(|document| Arc::as_ptr(document.blueprint()))) {
        *tunes = documents.iter().map(|document| document.blueprint().clone()).collect();
        *known = differences(&documents);
    }
    let (found, alike, mut commands) = (&comparison.differences, share_a_format(&documents), Vec::new());
    if !alike {
        widgets::hint(
            ui,
            "These are in different formats, so they are compared as native vehicles, and values cannot be copied across.",
        );
    }

    let named = |path: &Path| {
        let owner = documents.iter().find(|document| alike && path.get(document.values()).is_some());
        owner.map_or_else(|| path.to_string(), |owner| names::trail(owner, path))
    };
    table(ui, view, ROW + 2.0, "properties", |ui, entries| {
        let mut copy_buttons = |ui: &mut Ui, cells: &[Rect], path: &Path| {
            for (entry, &cell) in entries.iter().zip(cells).skip(1) {
                if alike
                    && ui.is_rect_visible(cell)
                    && let Some(command) = copy(&entry.document, documents[0], path)
                {
                    let name = format!("Copy {path} from {}", entry.title());
                    if widgets::end_button(ui, cell, Icon::ArrowLeftToLine, &name, theme::WEAK) {
                        commands.push(command);
                    }
                }
            }
        };
        if found.is_empty() {
            widgets::hint(ui, "They are the same in every property.");
        }
        for members in found.chunk_by(|a, b| group(a) == group(b)) {
            let (holder, (name, cells)) = (group(&members[0]), row(ui, entries.len(), true));
            let title = if holder == Path::ROOT { "General".to_owned() } else { named(&holder) };
            widgets::paint_text(ui, name.union(cells[0]), Align::Min, &title, theme::bold(11.5), theme::STRONG);
            copy_buttons(ui, &cells, &holder);
            for difference in members {
                let (name, cells) = row(ui, entries.len(), false);
                if !ui.is_rect_visible(name) {
                    continue;
                }
                let whole = named(&difference.path);
                let own = whole.strip_prefix(&title).unwrap_or(&whole).trim_start_matches([' ', '›', '.']);
                let name = widgets::inset(name, 8.0, 0.0);
                widgets::paint_text(ui, name, Align::Min, own, theme::plain(12.0), theme::TEXT);
                values(ui, difference, &cells);
                copy_buttons(ui, &cells, &difference.path);
            }
        }
    });
    view.commands.extend(commands);
}

/// How much later than the driven vehicle each of the others passed each point, since they last stood side by side.
fn time_gap(ui: &mut Ui, view: &mut View) {
    let session = &view.sandbox.session;
    let (lead, start) = (&session.lead().run.telemetry, session.together(Along::Distance));
    let mut figure = chart::Figure::new("Time behind the driven vehicle", "s", ("Distance since they lined up", "m"));
    figure
        .line(
            view.garage.title_of(session.lead().id),
            vec![[0.0, 0.0], [(lead.distance() - start).max(50.0), 0.0]],
            theme::VEHICLES[0],
        )
        .width = 1.0;
    figure.include.extend([[0.0, -0.2], [0.0, 0.2]]);
    for other in &session.entrants()[1..] {
        let gaps = crate::lab::session::time_gaps(lead, &other.run.telemetry, start);
        let colour = view.garage.colour(other.id).unwrap_or(theme::TEXT);
        figure.dots.extend(gaps.last().map(|&last| (last, colour, 3.0)));
        figure.line(view.garage.title_of(other.id), gaps, colour);
    }
    chart::draw(ui, ui.available_rect_before_wrap(), figure, view.settings.units);
}
