//! Every property of the selected component, made from the property tree.

mod controls;
mod curve;
mod evidence;
mod live;
mod rows;

use std::sync::Arc;

use egui::{RichText, Ui};

use self::rows::Rows;
use crate::{
    Document,
    editor::{
        commands::Command,
        focus, names,
        outline::{is_component, is_empty_list},
        theme,
        view::View,
        widgets::{self, Icon},
    },
    model::{Blueprint, Path, Step, schema::Kind},
};

/// A search shows no more than this many properties.
const MAX_FOUND: usize = 80;

#[derive(Default)]
pub struct Inspector {
    /// `None` until the user has chosen.
    selected: Option<Path>,
    search: String,
    pub focus_search: bool,
    /// Whether the viewport shows the selection's handles.
    pub shows_handles: bool,
    /// A property to scroll to.
    sought: Option<Path>,
    found: Option<Found>,
}

/// What a search has found, and in which tune.
struct Found {
    words: String,
    tune: Arc<Blueprint>,
    /// Each after the group that holds it.
    properties: Vec<(Path, Path)>,
}

/// Whether the document has a component at this path.
fn has_page(document: &Document, path: &Path) -> bool {
    document.root().find(document.values(), path).is_some_and(|(slot, _)| is_component(slot, path))
}

impl Inspector {
    /// The component to show. If this document lacks the one that was chosen, the nearest that it has.
    pub fn selection(&self, document: &Document) -> Path {
        let steps = self.selected.as_ref().map_or(&[][..], Path::steps);
        let chosen =
            (usize::from(!steps.is_empty())..=steps.len()).rev().map(|depth| Path::from_steps(&steps[..depth]));
        let usual = document
            .format()
            .about()
            .first_pages
            .iter()
            .copied()
            .flat_map(str::parse)
            .filter(|path: &Path| path.get(document.values()).is_some_and(|value| !is_empty_list(value)));
        chosen
            .filter(|_| self.selected.is_some())
            .chain(usual)
            .find(|path| has_page(document, path))
            .unwrap_or_default()
    }

    /// Selects the component that holds this property.
    pub fn reveal(&mut self, document: &Document, path: &Path) {
        let mut holders = (0..=path.steps().len()).rev().map(|depth| Path::from_steps(&path.steps()[..depth]));
        self.selected = holders.find(|path| has_page(document, path));
        self.sought = Some(path.clone());
        self.search.clear();
    }
}

pub fn show(ui: &mut Ui, view: &mut View, inspector: &mut Inspector) {
    let remarks = view.garage.driven().remarks();
    let View { garage, commands, sandbox, settings, .. } = view;
    let entry = garage.driven();
    let (document, selected) = (&entry.document, inspector.selection(&entry.document));
    ui.horizontal(|ui| {
        let width = ui.available_width();
        let title = ui.allocate_space(egui::vec2(0.5 * width, theme::ROW)).1;
        widgets::paint_text(
            ui,
            widgets::inset(title, 4.0, 0.0),
            egui::Align::Min,
            &entry.title(),
            theme::bold(13.0),
            theme::STRONG,
        );
        let field = egui::TextEdit::singleline(&mut inspector.search)
            .hint_text("Search")
            .prefix(widgets::icon(Icon::Search).size(11.0).weak());
        let field =
            ui.add(field.desired_width(ui.available_width() - theme::ROW - 14.0)).accessible_name("Search properties");
        let escaped = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Escape));
        if escaped
            || !inspector.search.is_empty()
                && widgets::icon_button(ui, Icon::X, "Clear the search", theme::TEXT).clicked()
        {
            inspector.search.clear();
        }
        if std::mem::take(&mut inspector.focus_search) {
            field.request_focus();
        }
    });
    if document.format().about().has_foreign_keys {
        let trust = RichText::new(document.format().about().trust).size(10.5).weak();
        egui::Frame::new().inner_margin(egui::Margin::symmetric(4, 0)).show(ui, |ui| ui.label(trust));
    }
    let played = sandbox
        .playback
        .as_ref()
        .filter(|playback| playback.vehicle == entry.id)
        .and_then(|playback| playback.session.as_ref());
    let vehicle = played.unwrap_or(&sandbox.session).lead().shown().vehicle();
    let sought = inspector.sought.take();
    let words = inspector.search.split_whitespace().map(in_our_words).collect::<Vec<_>>().join(" ");
    inspector.found.take_if(|found| found.words != words || !Arc::ptr_eq(&found.tune, document.blueprint()));
    egui::ScrollArea::vertical().id_salt((&selected, &words)).auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        focus::followed(ui, |ui, reach| {
            let mut rows =
                Rows { document, remarks: &remarks, commands, vehicle, units: settings.units, sought, reach };
            if words.is_empty() {
                rows.page(ui, &selected);
            } else {
                inspector.found.get_or_insert_with(|| Found::of(document, &words)).show(ui, &mut rows);
            }
        });
        ui.add_space(8.0);
    });
    commands.extend(controls::take_complaint(ui).map(Command::Object));
}

/// A word of a search, with other people's names for things turned into those used here.
fn in_our_words(word: &str) -> String {
    const SYNONYMS: [(&str, &str); 8] = [
        ("tire", "tyre"),
        ("sway", "anti"),
        ("stabilizer", "anti"),
        ("center", "centre"),
        ("color", "colour"),
        ("shock", "damp"),
        ("ebrake", "handbrake"),
        ("weight", "mass"),
    ];
    let word = word.to_lowercase();
    SYNONYMS
        .iter()
        .find(|(theirs, _)| word.trim_end_matches('s') == *theirs)
        .map_or(word.clone(), |(_, ours)| (*ours).to_owned())
}

impl Found {
    /// The properties whose names hold every word, then those whose help does.
    fn of(document: &Document, words: &str) -> Self {
        let (mut by_name, mut by_help) = (Vec::new(), Vec::new());
        document.root().walk(document.values(), &Path::ROOT, &mut |path, slot, _| {
            let Some((parent, Step::Key(key))) = path.split_last() else { return };
            let holder = document.root().find(document.values(), &parent).map(|found| found.0.kind);
            let is_tag = matches!(holder, Some(Kind::Choice { tag, .. }) if tag == key);
            if is_tag || matches!(slot.kind, Kind::Record(_)) || slot.kind.holds_groups() {
                return;
            }
            let name = format!("{} {path}", names::trail(document, path));
            if names::has_words(&name, words) {
                by_name.push((parent, path.clone()));
            } else if names::has_words(&format!("{name} {}", slot.help), words) {
                by_help.push((parent, path.clone()));
            }
        });
        by_name.append(&mut by_help);
        Self { words: words.to_owned(), tune: document.blueprint().clone(), properties: by_name }
    }

    fn show(&self, ui: &mut Ui, rows: &mut Rows) {
        let (shown, rest) = self.properties.split_at(self.properties.len().min(MAX_FOUND));
        if shown.is_empty() {
            widgets::hint(ui, "No property has these words in its name or its help.");
        }
        for (index, group) in shown.chunk_by(|a, b| a.0 == b.0).enumerate() {
            ui.add_space(5.0);
            let heading = RichText::new(names::trail(rows.document, &group[0].0));
            ui.add(egui::Label::new(heading.font(theme::bold(11.0)).color(theme::WEAK)).truncate());
            ui.push_id(index, |ui| group.iter().for_each(|(_, path)| rows.single(ui, path)));
        }
        if !rest.is_empty() {
            widgets::hint(ui, &format!("…and {} more. Add a word to narrow it.", rest.len()));
        }
    }
}
