//! The spec sheet, and the properties that differ.

use std::sync::Arc;

use egui::{Align, Rect, Ui};
use serde_json::Value;

use super::table::{row, table};
use crate::{
    Document,
    document::{
        Edit,
        diff::{Difference, brief, differences, share_a_format},
    },
    editor::{
        commands::Command,
        garage::Entry,
        names,
        theme::{self, ROW},
        view::View,
        widgets::{self, Icon},
    },
    engines,
    lab::specs::SPECS,
    model::{
        Blueprint, Path, Step,
        schema::{Kind, Role, Slot},
    },
};

#[derive(Default)]
pub struct Specs {
    differences: Vec<Named>,
    /// The tunes that they were found between.
    tunes: Vec<Arc<Blueprint>>,
    search: String,
}

struct Named {
    group: String,
    name: String,
    difference: Difference,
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
fn keep_names((slot, old): (Slot, &Value), new: &mut Value) {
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
        let text = format!(
            "{} {}",
            in_words(&difference.path, value.as_ref()),
            if value.is_some() { difference.unit } else { "" }
        );
        let colour = if slot > 0 && *value == difference.values[0] { theme::WEAK } else { theme::STRONG };
        let room = widgets::inset(cell, 6.0, ROW + 2.0);
        if widgets::paint_text(ui, room, Align::Max, text.trim_end(), theme::plain(11.5), colour) {
            let id = ui.make_persistent_id((&difference.path, slot));
            ui.interact(widgets::inset(cell, 0.0, ROW), id, egui::Sense::hover()).on_hover_text(text);
        }
    }
}

pub fn show(ui: &mut Ui, view: &mut View, specs: &mut Specs) {
    let documents: Vec<&Document> = view.garage.running().map(|entry| &entry.document).collect();
    let Specs { differences: known, tunes, search } = specs;
    if !tunes.iter().map(Arc::as_ptr).eq(documents.iter().map(|document| Arc::as_ptr(document.blueprint()))) {
        *tunes = documents.iter().map(|document| document.blueprint().clone()).collect();
        *known = named_differences(&documents);
    }
    let (alike, mut commands) = (share_a_format(&documents), Vec::new());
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
        sheet(ui, view, entries);
        ui.add_space(10.0);
        ui.horizontal(|ui| {
            widgets::caption(ui, "Properties that differ");
            widgets::at_right(ui, |ui| {
                ui.add(egui::TextEdit::singleline(search).hint_text("Search").desired_width(150.0))
                    .accessible_name("Search the differences")
            });
        });
        if !alike {
            widgets::hint(
                ui,
                "These are in different formats, so they are compared as native vehicles, and values cannot be copied across.",
            );
        }
        if known.is_empty() {
            widgets::hint(ui, "They are the same in every property.");
        }
        let search = search.to_lowercase();
        let found: Vec<&Named> =
            known.iter().filter(|it| names::has_words(&format!("{} {}", it.group, it.name), &search)).collect();
        for members in found.chunk_by(|a, b| a.group == b.group) {
            let (name, cells) = row(ui, entries.len(), true);
            widgets::paint_text(
                ui,
                name.union(cells[0]),
                Align::Min,
                &members[0].group,
                theme::bold(11.5),
                theme::STRONG,
            );
            copy_buttons(ui, &cells, &group(&members[0].difference));
            for member in members {
                let (name, cells) = row(ui, entries.len(), false);
                if ui.is_rect_visible(name) {
                    widgets::paint_text(
                        ui,
                        widgets::inset(name, 8.0, 0.0),
                        Align::Min,
                        &member.name,
                        theme::plain(12.0),
                        theme::TEXT,
                    );
                    values(ui, &member.difference, &cells);
                    copy_buttons(ui, &cells, &member.difference.path);
                }
            }
        }
    });
    view.commands.extend(commands);
}

/// As the inspector would say it.
fn in_words(path: &Path, value: Option<&Value>) -> String {
    let is_kind = matches!(path.steps(), [.., Step::Key(key)] if key == "kind");
    match value {
        Some(Value::String(kind)) if is_kind => names::of_variant(kind),
        Some(Value::Bool(on)) => if *on { "On" } else { "Off" }.to_owned(),
        Some(Value::Object(fields)) if !fields.contains_key("name") => names::of_variant(&brief(value)),
        Some(Value::Array(items)) if items.is_empty() => "None".to_owned(),
        Some(Value::Array(items)) if items.iter().all(|item| item.is_object() || item.is_string()) => {
            items.iter().map(|item| names::of_variant(&brief(Some(item)))).collect::<Vec<_>>().join(", ")
        }
        _ => brief(value),
    }
}

/// What changes the driving comes first.
fn named_differences(documents: &[&Document]) -> Vec<Named> {
    const FIRST: [&str; 10] = [
        "tyres",
        "suspensions",
        "wheels",
        "anti_roll_bars",
        "drivetrain",
        "brakes",
        "steering",
        "aero",
        "axles",
        "body",
    ];
    let natives: Vec<Document> = documents
        .iter()
        .filter(|_| !share_a_format(documents))
        .filter_map(|it| engines::from_text("native.ron", &engines::write_native(it.blueprint().vehicle(), "")).ok())
        .collect();
    let owners: Vec<&Document> = if natives.is_empty() { documents.to_vec() } else { natives.iter().collect() };
    let trail = |path: &Path| {
        let owner = owners.iter().find(|document| path.get(document.values()).is_some());
        owner.map_or_else(|| path.to_string(), |owner| names::trail(owner, path))
    };
    let mut all = differences(documents);
    all.sort_by_key(|difference| match group(difference).steps().first() {
        Some(Step::Key(key)) => FIRST.iter().position(|first| first == key).unwrap_or(FIRST.len()),
        _ => usize::MAX,
    });
    let named = |difference: Difference| {
        let (group, whole) = (trail(&group(&difference)), trail(&difference.path));
        let name = whole.strip_prefix(&group).unwrap_or(&whole).trim_start_matches([' ', '›', '.']).to_owned();
        Named { group, name, difference }
    };
    all.into_iter().map(named).collect()
}

fn sheet(ui: &mut Ui, view: &View, entries: &[&Entry]) {
    let any = SPECS.iter().filter(|spec| entries.iter().any(|entry| spec.of(entry.document.blueprint()).is_some()));
    for (index, spec) in any.enumerate() {
        let (name, cells) = row(ui, entries.len(), index % 2 == 0);
        let (factor, unit) = view.settings.units.convert(spec.unit);
        let text = |entry: &&Entry| {
            let value = spec.of(entry.document.blueprint());
            value.map_or("–".to_owned(), |value| {
                format!("{} {unit}", widgets::fixed(f64::from(value) * factor, spec.decimals))
            })
        };
        let texts: Vec<String> = entries.iter().map(text).collect();
        widgets::paint_text(ui, name, Align::Min, spec.label, theme::plain(12.0), theme::TEXT);
        widgets::announce(ui, name, &format!("Spec {}: {}", spec.id, texts.join(", ")));
        let differs = texts.iter().any(|text| *text != texts[0]);
        let (font, colour) =
            if differs { (theme::bold(12.0), theme::STRONG) } else { (theme::plain(12.0), theme::WEAK) };
        for (text, cell) in texts.iter().zip(cells) {
            widgets::paint_text(
                ui,
                widgets::inset(cell, 0.0, ROW + 2.0),
                Align::Max,
                text.trim_end(),
                font.clone(),
                colour,
            );
        }
    }
}
