//! The control for each kind of single value.

use egui::{ComboBox, Response, Slider, SliderClamping, Ui, vec2};
use serde_json::Value;

use crate::{
    Document,
    document::Edit,
    editor::{
        names,
        theme::{self, ROW},
        widgets,
    },
    model::{
        Path, quantity,
        schema::{Kind, Role, Scale, Slot, names_in},
        units::four_figures,
    },
};

const FIELD_WIDTH: f32 = 96.0;
const GAP: f32 = 4.0;

pub(super) struct Control<'a> {
    pub document: &'a Document,
    pub slot: Slot<'a>,
    pub value: &'a Value,
    pub path: &'a Path,
}

impl Control<'_> {
    /// Fills the width of `ui`, and gives the edit that the user made.
    pub fn show(&self, ui: &mut Ui) -> Option<(Path, Edit)> {
        ui.spacing_mut().item_spacing.x = GAP;
        let (name, meta) = (self.path.to_string(), self.slot.meta);
        let new: Value = match (self.slot.kind, meta.role) {
            (Kind::Number, _) => self.number(ui)?.into(),
            (Kind::Integer, _) => {
                (field(ui, self.value.as_f64()?, meta.scale, ui.available_width(), &name, true)?.round() as i64).into()
            }
            (Kind::Bool, _) => {
                let mut on = self.value.as_bool()?;
                ui.checkbox(&mut on, "").accessible_name(name).changed().then_some(on)?.into()
            }
            (Kind::Optional(_), _) => self.optional(ui)?,
            (Kind::Vector, Role::Colour) => self.colour(ui)?,
            (Kind::Vector, _) => return self.vector(ui),

            (Kind::Text, Role::NameIn(lists)) => {
                let named = names_in(lists, self.document.values(), self.path);
                self.pick(ui, self.value.as_str()?, named.map(|name| (name, "")), str::to_owned)?.into()
            }
            (Kind::Text, Role::Among(names)) => {
                let shown = |name: &str| if name.is_empty() { "(none)" } else { name }.to_owned();
                self.pick(ui, self.value.as_str()?, names.split(',').map(|name| (name, "")), shown)?.into()
            }
            (Kind::Text, _) => self.text(ui)?.into(),
            (Kind::Word(words), _) => self
                .pick(
                    ui,
                    self.value.as_str()?,
                    words.iter().map(|(word, help)| (*word, help.as_str())),
                    names::of_variant,
                )?
                .into(),
            (Kind::Choice { tag, variants }, _) => {
                let offers: Vec<_> = variants.iter().flat_map(|variant| variant.offers(tag)).collect();
                let present = self.value.get("type").unwrap_or(&self.value[tag]).as_str()?;
                let chosen =
                    self.pick(ui, present, offers.iter().map(|offer| (offer.0, offer.1)), names::of_variant)?;
                let (name, _, value) = offers.iter().find(|offer| offer.0 == chosen && chosen != present)?;
                return Some((
                    self.path.clone(),
                    if value.get("type").is_some() { Edit::Set(value.clone()) } else { Edit::Choose(name) },
                ));
            }
            _ => return None,
        };
        Some((self.path.clone(), Edit::Set(new)))
    }

    fn number(&self, ui: &mut Ui) -> Option<f64> {
        let (scale, value) = (self.slot.meta.scale, self.value.as_f64()?);
        // The slider always reaches the saved value. A kart's numbers, far below a car's, get a range of their own.
        let saved = self
            .path
            .get(self.document.saved_values())
            .and_then(Value::as_f64)
            .filter(|saved| saved.abs() < 1e9)
            .unwrap_or(scale.usual.1);
        let high = if saved > 0.0 && saved < scale.usual.1 / 25.0 && !scale.unit.is_empty() && scale.usual.0 >= 0.0 {
            5.0 * saved
        } else {
            scale.usual.1
        };
        let range = scale.usual.0.min(saved - saved.abs() / 2.0).max(scale.valid.0)
            ..=high.max(saved + saved.abs() / 2.0).min(scale.valid.1);
        let width = FIELD_WIDTH.min(ui.available_width() * 0.62);
        ui.spacing_mut().slider_width = ui.available_width() - width - GAP;
        let mut slid = value;
        // A thinner control gets a smaller handle.
        let usual_height = std::mem::replace(&mut ui.spacing_mut().interact_size.y, 14.0);
        let wide = *range.start() > 0.0 && range.end() / range.start() >= 8.0;
        let slider = Slider::new(&mut slid, range.clone()).show_value(false).logarithmic(wide);
        let slider = ui.add(slider.clamping(SliderClamping::Never)).accessible_name(format!("{} slider", self.path));
        ui.spacing_mut().interact_size.y = usual_height;
        let typed =
            field(ui, value, Scale { usual: range.into_inner(), ..scale }, width, &self.path.to_string(), false);
        typed.or((slider.changed() && slid != value).then(|| rounded(slid)))
    }

    fn optional(&self, ui: &mut Ui) -> Option<Value> {
        let (mut on, usual) = (!self.value.is_null(), self.slot.meta.scale.usual);
        if ui
            .checkbox(&mut on, if self.value.is_null() { "none" } else { "" })
            .accessible_name(format!("{} is set", self.path))
            .changed()
        {
            let saved = self.path.get(self.document.saved_values()).and_then(Value::as_f64);
            return Some(on.then(|| saved.unwrap_or(rounded(usual.0 + (usual.1 - usual.0) / 10.0))).into());
        }
        self.number(ui).map(Value::from)
    }

    fn vector(&self, ui: &mut Ui) -> Option<(Path, Edit)> {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().button_padding.x = 2.0;
        let (width, scale) = ((ui.available_width() - 4.0) / 3.0, self.slot.meta.scale);
        let mut edit = None;
        for (axis, value) in self.value.as_array()?.iter().enumerate() {
            let path = self.path.index(axis);
            let corner = ui.cursor().left_top();
            if let Some(new) = value.as_f64().and_then(|value| field(ui, value, scale, width, &path.to_string(), false))
            {
                edit = Some((path, Edit::Set(new.into())));
            }
            let (letter, colour) = theme::AXES[axis % 3];
            // Where a long number leaves no room for the letter, its colour is left.
            let number = format!("{} {}", four_figures(value.as_f64().unwrap_or(0.0)), scale.unit);
            if widgets::text_width(ui, &number, theme::plain(12.0)) + 16.0 < width {
                ui.painter().text(corner + vec2(2.0, 1.0), egui::Align2::LEFT_TOP, letter, theme::bold(8.0), colour);
            } else {
                ui.painter().hline(corner.x + 3.0..=corner.x + 12.0, corner.y + 1.0, (1.5, colour));
            }
        }
        edit
    }

    fn colour(&self, ui: &mut Ui) -> Option<Value> {
        let mut rgb = [0, 1, 2].map(|part| (self.value[part].as_f64().unwrap_or(0.0) * 255.0).round() as u8);
        ui.spacing_mut().interact_size.x = ui.available_width();
        let changed = ui.color_edit_button_srgb(&mut rgb).accessible_name(self.path.to_string()).changed();
        changed.then(|| rgb.map(|part| (f64::from(part) / 0.255).round() / 1e3).to_vec().into())
    }

    /// Text is taken when the field is left, since half a name may be nobody's.
    fn text(&self, ui: &mut Ui) -> Option<String> {
        let (id, present) = (ui.make_persistent_id("text"), self.value.as_str()?);
        let mut text = ui.data(|data| data.get_temp::<String>(id)).unwrap_or_else(|| present.to_owned());
        let field = ui
            .add(egui::TextEdit::singleline(&mut text).id(id).desired_width(f32::INFINITY))
            .accessible_name(self.path.to_string());
        let typing = field.has_focus();
        ui.data_mut(|data| if typing { _ = data.insert_temp(id, text.clone()) } else { data.remove::<String>(id) });
        (field.lost_focus() && !ui.input(|input| input.key_pressed(egui::Key::Escape)) && text != present)
            .then_some(text)
    }

    /// Taken when the field is left. A script that was refused stays in the field, to be put right.
    pub fn script(&self, ui: &mut Ui) -> Option<String> {
        let (id, present) = (ui.make_persistent_id("script"), self.value.as_str()?);
        let draft = ui.data(|data| data.get_temp::<(String, String)>(id)).filter(|(base, _)| base == present);
        let mut text = draft.map_or_else(|| present.to_owned(), |draft| draft.1);
        let field = egui::TextEdit::multiline(&mut text)
            .id(id)
            .code_editor()
            .font(egui::FontId::monospace(10.5))
            .desired_rows(2);
        let field = ui
            .add(field.desired_width(f32::INFINITY).hint_text("fn on_killed() { destroy(); }"))
            .accessible_name(self.path.to_string());
        ui.data_mut(|data| data.insert_temp(id, (present.to_owned(), text.clone())));
        if text != present {
            ui.colored_label(
                crate::editor::theme::CHANGED,
                if field.has_focus() { "Click elsewhere to apply it" } else { "This has not been applied" },
            );
        }
        (field.lost_focus() && text != present).then_some(text)
    }

    fn pick<'o>(
        &self,
        ui: &mut Ui,
        present: &str,
        options: impl Iterator<Item = (&'o str, &'o str)>,
        shown: fn(&str) -> String,
    ) -> Option<&'o str> {
        let list = |ui: &mut Ui| {
            let mut chosen = None;
            for (name, help) in options {
                let entry = ui.selectable_label(name == present, shown(name));
                if entry.clicked() {
                    chosen = Some(name);
                }
                if !help.is_empty() {
                    entry.on_hover_text(help);
                }
            }
            chosen
        };
        let combo = ComboBox::from_id_salt("choice")
            .width(ui.available_width())
            .truncate()
            .selected_text(shown(present))
            .show_ui(ui, list);
        combo.response.accessible_name(self.path.to_string());
        combo.inner.flatten()
    }
}

/// To what a hand on a mouse can mean: four figures, and nothing finer than a millionth.
pub(super) fn rounded(value: f64) -> f64 {
    (four_figures(value) * 1e6).round() / 1e6
}

/// A number as typed, with or without a unit. Spaces may part its digits. A lone comma is a decimal mark, unless it
/// could as well be parting thousands.
fn parse(text: &str, unit: &str) -> Option<f64> {
    let text = text.replace('−', "-");
    let in_number = |letter: char| letter.is_ascii_digit() || letter.is_whitespace() || "+-.,".contains(letter);
    let (digits, rest) = text.split_at(text.find(|letter| !in_number(letter)).unwrap_or(text.len()));
    let digits = digits.replace(char::is_whitespace, "");
    let ambiguous = digits
        .split_once(',')
        .is_some_and(|(whole, rest)| rest.len() == 3 && !whole.trim_start_matches(['-', '0']).is_empty());
    quantity::parse(&(digits.replacen(',', ".", 1) + rest), unit).filter(|_| !ambiguous)
}

/// Why what was last typed into a number was not taken, once.
pub(super) fn take_complaint(ui: &Ui) -> Option<String> {
    ui.data_mut(|data| data.remove_temp(egui::Id::unique("complaint")))
}

/// A number that can be dragged or typed. Dragging stops at the valid range. Typing does not, so that the document
/// can say why a value is refused.
pub(super) fn field(ui: &mut Ui, value: f64, scale: Scale, width: f32, name: &str, whole: bool) -> Option<f64> {
    let shown = |value: f64| {
        if value.abs() < 1e9 { ((value * 1e5).round() / 1e5 + 0.0).to_string() } else { format!("{value:.3e}") }
    };
    let suffix = match scale.unit {
        unit if unit.is_empty()
            || unit.len() > 9
            || width < 62.0 && unit.chars().count() > 1
            || shown(value).len() > 5 && width < 62.0 =>
        {
            String::new()
        }
        unit @ ("°" | "×" | ":1" | "°/s") => unit.to_owned(),
        unit => format!(" {}", unit.trim_start_matches('1')),
    };
    let speed = if whole { 0.05 } else { (scale.usual.1 - scale.usual.0) / 500.0 };
    let (mut new, unreadable) = (value, std::cell::Cell::new(None));
    let read = |text: &str| {
        let number = parse(text, scale.unit);
        unreadable.set(number.is_none().then(|| text.to_owned()));
        number
    };
    let field = widgets::number(ui, &mut new)
        .speed(speed)
        .suffix(suffix)
        .custom_formatter(|value, _| shown(value))
        .custom_parser(read);
    let field = if whole { field.max_decimals(0) } else { field };
    ui.spacing_mut().button_padding.x = 3.0;
    ui.spacing_mut().interact_size.x = width;
    let response: Response = ui.add_sized(vec2(width, ROW), field.clip_text(true)).accessible_name(name);
    if let Some(text) = unreadable.take().filter(|_| !widgets::follows_escape(ui)) {
        let complaint = format!(
            "Not changed. `{text}` is not a number like {}",
            format!("{} {}", shown(value), scale.unit).trim_end()
        );
        ui.data_mut(|data| data.insert_temp(egui::Id::unique("complaint"), complaint));
    }
    let new = if response.dragged() { rounded(new).clamp(scale.valid.0, scale.valid.1) } else { new };
    // Entering the field and leaving it again must not round the value to what was shown.
    (response.changed() && new != value && Some(new) != parse(&shown(value), "")).then_some(new)
}
