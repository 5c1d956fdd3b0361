//! The keyboard's focus in a scroll area whose rows have widgets only near the view.

use egui::{Id, Key, Rangef, Rect, Ui, style::ScrollAnimation};

/// How far from the focus, or from a screen reader's view, rows keep their widgets.
const MARGIN: f32 = 200.0;

/// The heights on screen at which a row needs its widgets.
#[derive(Clone, Copy)]
pub struct Reach {
    view: Rangef,
    /// A field that is scrolled away keeps what is being typed, and Tab goes on from it.
    focus: Option<Rangef>,
}

impl Reach {
    pub fn holds(self, row: Rect) -> bool {
        self.focus.into_iter().chain([self.view]).any(|heights| heights.intersects(row.y_range()))
    }
}

/// The widget that had the focus, and its heights below the top of the contents.
#[derive(Clone, Copy)]
struct Focused(Id, Rangef);

/// Fills a scroll area, and scrolls to any widget in it that gains the focus.
pub fn followed(ui: &mut Ui, contents: impl FnOnce(&mut Ui, Reach)) {
    let key = ui.make_persistent_id("focused");
    let before = ui.data(|data| data.get_temp::<Option<Focused>>(key)).flatten();
    let top = ui.cursor().top();
    let is_tabbed = ui.input(|input| input.key_pressed(Key::Tab));
    // The next widget that can take the focus may be any way off. With Shift, it gets it a frame after the key.
    let around_focus = |Focused(id, heights)| match is_tabbed || ui.memory(|memory| !memory.has_focus(id)) {
        true => Rangef::EVERYTHING,
        false => shifted(heights, top).expand(MARGIN),
    };
    let reach = Reach {
        view: ui.clip_rect().y_range().expand(if is_read_aloud(ui) { MARGIN } else { 0.0 }),
        focus: before.map(around_focus),
    };
    let layer = ui.layer_id();
    let earlier = ui.viewport(|viewport| viewport.this_pass.widgets.get_layer(layer).count());
    contents(ui, reach);
    let own = |id: Id| {
        ui.viewport(|viewport| {
            viewport.this_pass.widgets.get_layer(layer).skip(earlier).find(|it| it.id == id).copied()
        })
    };
    let now = ui.memory(|memory| memory.focused()).and_then(own);
    // What a click has focused is in view, and must stay under the pointer.
    let is_clicked = ui.input(|input| input.pointer.any_down() || input.pointer.any_released());
    if let Some(widget) = now.filter(|widget| !is_clicked && before.is_none_or(|before| before.0 != widget.id)) {
        ui.scroll_to_rect_animation(widget.rect, None, ScrollAnimation::none());
    }
    let now = now.map(|widget| Focused(widget.id, shifted(widget.rect.y_range(), -top)));
    ui.data_mut(|data| data.insert_temp(key, now));
}

/// Whether a screen reader is at work, which also goes to what is out of view.
pub fn is_read_aloud(ui: &Ui) -> bool {
    ui.has_accesskit_node(egui::accesskit_root_id())
}

fn shifted(heights: Rangef, by: f32) -> Rangef {
    Rangef::new(heights.min + by, heights.max + by)
}
