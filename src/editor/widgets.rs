//! Small widgets that every panel shares.

use egui::{
    Align, Align2, Color32, DragValue, FontId, Key, Layout, Rect, Response, RichText, Role, Sense, Ui, UiBuilder,
    WidgetInfo, emath::Numeric, vec2,
};

use super::theme::{self, ROW};
pub use lucide_icons::Icon;

pub fn icon(icon: Icon) -> RichText {
    RichText::new(icon.unicode()).font(theme::icons(13.0))
}

pub fn paint_icon(ui: &Ui, centre: egui::Pos2, icon: Icon, size: f32, colour: Color32) {
    ui.painter().text(centre, Align2::CENTER_CENTER, icon.unicode(), theme::icons(size), colour);
}

/// A square button with no frame until it is hovered. `name` is its tooltip, and what a screen reader says.
pub fn icon_button(ui: &mut Ui, icon: Icon, name: &str, colour: Color32) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ROW, ROW), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), name));
    if response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, 4, theme::HOVERED);
    }
    paint_icon(ui, rect.center(), icon, 13.0, if response.hovered() { theme::STRONG } else { colour });
    response.on_hover_text(name)
}

/// An icon's button at the right end of `row`. Gives whether it was clicked.
pub fn end_button(ui: &mut Ui, row: Rect, icon: Icon, name: &str, colour: Color32) -> bool {
    within(ui, right_end(row, ROW), |ui| icon_button(ui, icon, name, colour).clicked())
}

/// A button with an icon and a word.
pub fn button(ui: &mut Ui, symbol: Icon, text: &str) -> Response {
    ui.add(egui::Button::new((icon(symbol), text))).accessible_name(text)
}

/// A drop-down menu with an icon and a word.
pub fn menu(ui: &mut Ui, symbol: Icon, text: &str, name: &str, contents: impl FnOnce(&mut Ui)) {
    let response = ui
        .add(egui::Button::new((icon(symbol), text, icon(Icon::ChevronDown).size(10.0).weak())))
        .accessible_name(name);
    egui::Popup::menu(&response).close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        contents(ui);
    });
}

/// An entry of such a menu, which closes it when chosen.
pub fn option(ui: &mut Ui, selected: bool, text: &str) -> bool {
    let chosen = ui.selectable_label(selected, text).clicked();
    if chosen {
        ui.close();
    }
    chosen
}

/// Buttons side by side, of which one is chosen.
pub fn segments<T: PartialEq + Copy>(ui: &mut Ui, chosen: &mut T, options: &[(T, &str)]) -> bool {
    let before = *chosen;
    egui::Frame::new().fill(theme::WELL).corner_radius(4).show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        for &(value, text) in options {
            ui.selectable_value(chosen, value, text);
        }
    });
    *chosen != before
}

/// Lays `contents` out from left to right within `rect`, and takes no room in `ui`.
pub fn within<R>(ui: &mut Ui, rect: Rect, contents: impl FnOnce(&mut Ui) -> R) -> R {
    contents(&mut ui.new_child(UiBuilder::new().max_rect(rect).layout(Layout::left_to_right(Align::Center))))
}

/// Lays `contents` out from the right edge of the row.
pub fn at_right<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    ui.with_layout(Layout::right_to_left(Align::Center), contents).inner
}

/// One line of text in `rect`, cut short with an ellipsis if it must be. Gives whether it was.
pub fn paint_text(ui: &Ui, rect: Rect, align: Align, text: &str, font: FontId, colour: Color32) -> bool {
    if !ui.is_rect_visible(rect) {
        return false;
    }
    let mut job = egui::text::LayoutJob::simple_singleline(text.to_owned(), font, colour);
    job.wrap = egui::text::TextWrapping::truncate_at_width(rect.width().max(1.0));
    let galley = ui.painter().layout_job(job);
    let (place, cut) = (Align2([align, Align::Center]).align_size_within_rect(galley.size(), rect).min, galley.elided);
    ui.painter().galley(place, galley, colour);
    cut
}

/// A changing number that ends at `right`. Its digits are set one by one on a fixed pitch, so that it neither shivers nor
/// has to be laid out anew in each frame.
pub fn paint_reading(ui: &Ui, mut right: egui::Pos2, text: &str, font: &FontId, colour: Color32) {
    let lay_out = |text: &str| ui.painter().layout_no_wrap(text.to_owned(), font.clone(), Color32::PLACEHOLDER);
    let pitch = (0.62 * font.size * ui.pixels_per_point()).ceil() / ui.pixels_per_point();
    let is_digit = |letter: char| letter.is_ascii_digit();
    let mut rest = text;
    while !rest.is_empty() {
        let words = rest.trim_end_matches(|letter| !is_digit(letter)).len();
        let piece;
        (rest, piece) = rest.split_at(words.min(rest.len() - 1));
        let galley = lay_out(piece);
        let width = if piece.starts_with(is_digit) { pitch } else { galley.size().x.round() };
        ui.painter().galley(right - (galley.size() + vec2(width, 0.0)) / 2.0, galley, colour);
        right.x -= width;
    }
}

pub fn text_width(ui: &Ui, text: &str, font: FontId) -> f32 {
    ui.painter().layout_no_wrap(text.to_owned(), font, theme::TEXT).size().x
}

/// A row of a list that lights up when hovered or selected. The caller paints what is in it.
pub fn list_row(ui: &mut Ui, width: f32, name: &str, selected: bool) -> Response {
    tile(ui, vec2(width, ROW), || name.to_owned(), selected)
}

/// A [`list_row`] of any size. Its `name` is made only for a screen reader.
pub fn tile(ui: &mut Ui, size: egui::Vec2, name: impl Fn() -> String, selected: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, selected, name()));
    if selected || response.contains_pointer() || response.has_focus() {
        ui.painter().rect_filled(rect, 4, if selected { theme::SELECTED } else { theme::RAISED });
    }
    response
}

/// `rect` without this much of its left and its right.
pub fn inset(rect: Rect, left: f32, right: f32) -> Rect {
    Rect::from_x_y_ranges(rect.left() + left..=rect.right() - right, rect.y_range())
}

/// The rightmost `width` of `rect`.
pub fn right_end(rect: Rect, width: f32) -> Rect {
    rect.with_min_x(rect.right() - width)
}

pub fn caption(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text.to_uppercase()).font(theme::bold(9.5)).color(theme::WEAK).extra_letter_spacing(0.6));
}

/// A dot of colour and a name, as in a legend.
pub fn swatch(ui: &mut Ui, colour: Color32, text: &str) -> Response {
    let text = (RichText::new("●").size(9.0).color(colour), RichText::new(text).size(11.0));
    ui.add(egui::Button::new(text).frame(false))
}

/// A message with its backticks, which suit a terminal, turned into quotation marks.
pub fn quoted(message: &str) -> String {
    let mut marks = ['“', '”'].into_iter().cycle();
    message.chars().map(|c| if c == '`' { marks.next().unwrap_or(c) } else { c }).collect()
}

/// A message as a sentence of its own.
pub fn sentence(message: &str) -> String {
    let text = quoted(message);
    // A file's name or a key keeps its spelling.
    let is_word = text.split(' ').next().is_some_and(|word| word.chars().all(char::is_lowercase));
    let (first, rest) = text.split_at(if is_word { text.ceil_char_boundary(1) } else { 0 });
    format!("{}{rest}{}", first.to_uppercase(), if rest.ends_with(['.', '?']) { "" } else { "." })
}

pub fn hold_ride_height(ui: &mut Ui, holds: &mut bool) {
    ui.checkbox(holds, "Hold ride height")
        .on_hover_text("When a spring's rate changes, its mount moves to keep the body where it was");
}

/// A number to drag or type. What is typed is taken when the field is left, unless that is by Escape.
pub fn number<'a, N: Numeric>(ui: &Ui, value: &'a mut N) -> DragValue<'a> {
    let is_cancelled = follows_escape(ui);
    let access = move |new: Option<f64>| {
        if let Some(new) = new.filter(|_| !is_cancelled) {
            *value = N::from_f64(new);
        }
        value.to_f64()
    };
    DragValue::from_get_set(access).update_while_editing(false)
}

/// Whether Escape was pressed in the last frame. A `DragValue` takes in this one the text that it should have dropped.
pub fn follows_escape(ui: &Ui) -> bool {
    let key = egui::Id::unique("after escape");
    let now = ui.cumulative_pass_nr();
    if ui.input(|input| input.key_pressed(Key::Escape)) {
        ui.data_mut(|data| data.insert_temp(key, now + 1));
    }
    ui.data(|data| data.get_temp(key)) == Some(now)
}

/// Tells a screen reader what is painted in `rect`.
pub fn announce(ui: &Ui, rect: Rect, text: &str) {
    let id = ui.make_persistent_id(("announced", rect.min.x as i32, rect.min.y as i32));
    ui.interact(rect, id, Sense::hover()).widget_info(|| WidgetInfo::labeled(Role::Label, true, text));
}

/// What an empty panel says.
pub fn hint(ui: &mut Ui, text: &str) {
    ui.add(egui::Label::new(RichText::new(text).color(theme::WEAK)).wrap());
}

/// A number with about `figures` significant digits, and never an exponent or a negative zero.
pub fn figures(value: f64, figures: i32) -> String {
    let decimals = (figures - 1 - value.abs().max(0.1).log10().floor() as i32).max(0) as usize;
    fixed(value, decimals)
}

pub fn fixed(value: f64, decimals: usize) -> String {
    let text = if value.is_nan() { "–".to_owned() } else { format!("{value:.decimals$}") };
    if text.contains(|c: char| ('1'..='9').contains(&c)) { text } else { text.replace('-', "") }
}

/// A small window that does not stop the driving. It starts with its top right at `corner`.
pub fn floating(context: &egui::Context, name: &str, corner: egui::Pos2, contents: impl FnOnce(&mut Ui)) {
    let area = egui::Area::new(egui::Id::unique(name)).pivot(Align2::RIGHT_TOP).default_pos(corner);
    area.show(context, |ui| egui::Frame::window(ui.style()).show(ui, contents));
}

/// It grows with its contents up to `height`. A plain one would keep to the size of the dialog before it.
pub fn dialog_scroll(height: f32) -> egui::ScrollArea {
    egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height)
}

/// Shows a question, and gives the answer that was chosen. The first is the default, and Escape gives the last.
pub fn ask(
    context: &egui::Context,
    title: &str,
    answers: &[&'static str],
    body: impl FnOnce(&mut Ui),
) -> Option<&'static str> {
    dialog(context, title, answers, 440.0, body).or_else(|| keyed(context, answers))
}

/// Like [`ask`], for a form of many fields. Enter in one of them ends only that field.
pub fn form(
    context: &egui::Context,
    title: &str,
    answers: &[&'static str],
    width: f32,
    body: impl FnOnce(&mut Ui),
) -> Option<&'static str> {
    dialog(context, title, answers, width, body).or_else(|| keyed(context, answers).filter(|_| !was_typing(context)))
}

/// At the end of each frame. Escape takes the focus away before any widget of the next sees it.
pub fn remember_typing(context: &egui::Context) {
    let is_typing = context.text_edit_focused();
    context.data_mut(|data| data.insert_temp(egui::Id::unique("typing"), is_typing));
}

/// Whether a text field had the focus as the last frame ended.
pub fn was_typing(context: &egui::Context) -> bool {
    context.data(|data| data.get_temp(egui::Id::unique("typing"))).unwrap_or(false)
}

fn dialog(
    context: &egui::Context,
    title: &str,
    answers: &[&'static str],
    width: f32,
    body: impl FnOnce(&mut Ui),
) -> Option<&'static str> {
    let modal = egui::Modal::new(egui::Id::unique("dialog")).frame(egui::Frame::window(&context.global_style())).show(
        context,
        |ui| {
            ui.set_width(width);
            ui.label(RichText::new(title).font(theme::bold(14.0)).color(theme::STRONG));
            ui.add_space(6.0);
            body(ui);
            ui.add_space(12.0);
            let buttons = |ui: &mut Ui| {
                let mut clicked = None;
                for (index, &answer) in answers.iter().enumerate().rev() {
                    if ui.add(egui::Button::new(answer).selected(index == 0).min_size(egui::vec2(76.0, 24.0))).clicked()
                    {
                        clicked = Some(answer);
                    }
                }
                clicked
            };
            ui.horizontal(|ui| at_right(ui, buttons)).inner
        },
    );
    modal.inner
}

fn keyed(context: &egui::Context, answers: &[&'static str]) -> Option<&'static str> {
    let pressed = |key| context.input_mut(|input| input.consume_key(egui::Modifiers::NONE, key));
    answers.first().filter(|_| pressed(Key::Enter)).or(answers.last().filter(|_| pressed(Key::Escape))).copied()
}

pub fn clock(seconds: f64) -> String {
    let hundredths = (seconds.max(0.0) * 100.0) as u64;
    format!("{}:{:02}.{:02}", hundredths / 6000, hundredths / 100 % 60, hundredths % 100)
}
