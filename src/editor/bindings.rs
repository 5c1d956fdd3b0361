//! Which key and which gamepad control does what.
//!
//! The rest of the editor names each action by its usual key or control. Rebinding swaps two of them, so that no action is
//! ever left without one, and none has two.

use std::collections::BTreeMap;

use egui::{Key, KeyboardShortcut, Ui};
use gilrs::{Axis, Button};

use super::{
    commands::{Command, SHORTCUTS, UNBOUND},
    theme, widgets,
};

const DRIVING: [(&str, Key); 17] = [
    ("Throttle", Key::W),
    ("Brake, then reverse", Key::S),
    ("Steer left", Key::A),
    ("Steer right", Key::D),
    ("Handbrake, or rise", Key::Space),
    ("Sink", Key::Z),
    ("Change up, or roll right", Key::E),
    ("Change down, or roll left", Key::Q),
    ("Aim up, or pitch down", Key::I),
    ("Aim down, or pitch up", Key::K),
    ("Aim left", Key::J),
    ("Aim right", Key::L),
    ("Fire", Key::V),
    ("Park", Key::B),
    ("Lights", Key::N),
    ("Horn", Key::H),
    ("Roll back over", Key::O),
];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Control {
    Axis(Axis),
    Button(Button),
}

/// Each control with its name, and what it usually does.
const PAD: [(Control, &str, &str); 23] = [
    (Control::Button(Button::RightTrigger2), "Right trigger", "Throttle"),
    (Control::Button(Button::LeftTrigger2), "Left trigger", "Brake, then reverse"),
    (Control::Axis(Axis::LeftStickX), "Left stick across", "Steer"),
    (Control::Axis(Axis::LeftStickY), "Left stick up", "Rise and sink"),
    (Control::Axis(Axis::RightStickX), "Right stick across", "Aim across, or roll"),
    (Control::Axis(Axis::RightStickY), "Right stick up", "Aim up, or pitch"),
    (Control::Button(Button::South), "A", "Handbrake"),
    (Control::Button(Button::RightTrigger), "Right bumper", "Change up, or roll right"),
    (Control::Button(Button::LeftTrigger), "Left bumper", "Change down, or roll left"),
    (Control::Button(Button::LeftThumb), "Left stick click", "Boost"),
    (Control::Button(Button::RightThumb), "Right stick click", "Fire"),
    (Control::Button(Button::DPadDown), "Pad down", "Park"),
    (Control::Button(Button::DPadUp), "Pad up", "Lights"),
    (Control::Button(Button::DPadLeft), "Pad left", "Horn"),
    (Control::Button(Button::DPadRight), "Pad right", "Roll back over"),
    (Control::Button(Button::North), "Y", "Next camera"),
    (Control::Button(Button::West), "X", "Set upright"),
    (Control::Button(Button::East), "B", "Swap tunes"),
    (Control::Button(Button::Select), "Back", "Reset"),
    (Control::Button(Button::Start), "Start", "Pause or play"),
    (Control::Axis(Axis::LeftZ), "Left Z axis", ""),
    (Control::Axis(Axis::RightZ), "Right Z axis", ""),
    (Control::Button(Button::Mode), "Guide", ""),
];

/// From each usual one to the one that has its job, where they differ.
#[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
struct Swaps<T: Ord>(BTreeMap<T, T>);

impl<T: Ord> Default for Swaps<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T: Ord + Copy> Swaps<T> {
    fn bound(&self, usual: T) -> T {
        self.0.get(&usual).copied().unwrap_or(usual)
    }

    fn usual(&self, bound: T) -> T {
        self.0.iter().find(|swap| *swap.1 == bound).map_or(bound, |swap| *swap.0)
    }

    fn bind(&mut self, usual: T, to: T) {
        self.0.extend([(self.usual(to), self.bound(usual)), (usual, to)]);
    }
}

#[derive(Debug, Clone, Default, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub struct Bindings {
    keys: Swaps<Key>,
    /// By their places in the list of controls.
    pad: Swaps<usize>,
    inverted: Vec<usize>,
    /// The action that is waiting for its new key.
    #[serde(skip)]
    waiting: Option<Key>,
}

fn place_of(control: Control) -> Option<usize> {
    PAD.iter().position(|known| known.0 == control)
}

/// Only those without a modifier can be rebound.
fn bound(usual: KeyboardShortcut, bindings: &Bindings) -> KeyboardShortcut {
    if usual.modifiers.is_none() {
        KeyboardShortcut { logical_key: bindings.key(usual.logical_key), ..usual }
    } else {
        usual
    }
}

impl Bindings {
    /// A command's name and its shortcut, as a menu shows them.
    pub fn describe(&self, context: &egui::Context, wanted: &Command) -> (&'static str, String) {
        if let Some((_, name, shortcut)) = SHORTCUTS.iter().find(|(command, ..)| command == wanted) {
            return (*name, context.format_shortcut(&bound(*shortcut, self)).replace("Period", "."));
        }
        (UNBOUND.iter().find(|(command, _)| command == wanted).map_or("", |(_, name)| *name), String::new())
    }

    /// The commands whose shortcuts were pressed. While `typing`, a text field keeps plain keys and its own undo.
    pub fn pressed(&self, context: &egui::Context, typing: bool) -> Vec<Command> {
        let mut pressed = Vec::new();
        for (command, _, shortcut) in SHORTCUTS {
            let usable = match command {
                Command::Undo | Command::Redo => !typing,
                Command::StopPlaying => !typing && !egui::Popup::is_any_open(context),
                _ => !typing || shortcut.modifiers.command,
            };
            if usable {
                let KeyboardShortcut { modifiers, logical_key } = bound(shortcut, self);
                let count = context.input_mut(|input| input.count_and_consume_key(modifiers, logical_key));
                pressed.extend(std::iter::repeat_n(command, count));
            }
        }
        pressed
    }

    /// The key that now does what `usual` usually does.
    pub fn key(&self, usual: Key) -> Key {
        self.keys.bound(usual)
    }

    /// What that key is called, for a message or a tooltip.
    pub fn key_name(&self, usual: Key) -> &'static str {
        self.key(usual).name()
    }

    /// The usual key for what this key now does.
    pub fn meaning(&self, pressed: Key) -> Key {
        self.keys.usual(pressed)
    }

    /// Names of usual keys parted by spaces, as they are now bound.
    pub fn spelt(&self, usual: &str) -> String {
        let name = |name| Key::from_name(name).map_or(name, |key| self.key_name(key));
        usual.split(' ').map(name).collect::<Vec<_>>().join(" ")
    }

    /// How far the control that has this one's job is moved.
    pub fn pad_value(&self, usual: Control, read: impl Fn(Control) -> f32) -> f32 {
        let Some(place) = place_of(usual) else { return 0.0 };
        let value = PAD.get(self.pad.bound(place)).map_or(0.0, |bound| read(bound.0))
            * if self.inverted.contains(&place) { -1.0 } else { 1.0 };
        if let Control::Button(_) = usual { value.max(0.0) } else { value }
    }

    pub fn button_meaning(&self, pressed: Button) -> Option<Button> {
        let usual = PAD.get(self.pad.usual(place_of(Control::Button(pressed))?))?.0;
        if let Control::Button(button) = usual { Some(button) } else { None }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        if let Some(usual) = self.waiting
            && let Some(key) = ui.input_mut(take_a_key)
        {
            if key != Key::Escape {
                self.keys.bind(usual, key);
            }
            self.waiting = None;
        }
        ui.set_width(700.0);
        widgets::dialog_scroll(ui.ctx().content_rect().height() - 190.0).show(ui, |ui| {
            ui.columns_const(|[keys, pad]| {
                self.key_rows(keys);
                self.pad_rows(pad);
            });
        });
        ui.horizontal(|ui| {
            if ui.button("Restore the usual ones").clicked() {
                *self = Self::default();
            }
            ui.weak("Click a key, then press its new one. If that is taken, the two swap. The arrows drive too, and Shift boosts.");
        });
    }

    fn key_rows(&mut self, ui: &mut Ui) {
        widgets::caption(ui, "Keyboard");
        egui::Grid::new("keys").striped(true).min_col_width(120.0).show(ui, |ui| {
            let (plain, fixed): (Vec<_>, Vec<_>) = SHORTCUTS
                .iter()
                .partition(|(.., shortcut)| shortcut.modifiers.is_none() && shortcut.logical_key != Key::Escape);
            let commands = plain.iter().map(|(_, action, shortcut)| (*action, shortcut.logical_key));
            for (action, usual) in DRIVING.into_iter().chain(commands) {
                ui.label(action);
                let text = if self.waiting == Some(usual) { "Press a key…" } else { self.key_name(usual) };
                let button =
                    egui::Button::new(text).selected(self.waiting == Some(usual)).min_size(egui::vec2(96.0, 0.0));
                if ui.add(button).accessible_name(format!("Key for {action}")).clicked() {
                    self.waiting = Some(usual);
                }
                ui.end_row();
            }
            for (_, action, shortcut) in fixed {
                ui.label(*action);
                ui.colored_label(theme::STRONG, ui.ctx().format_shortcut(shortcut));
                ui.end_row();
            }
        });
    }

    fn pad_rows(&mut self, ui: &mut Ui) {
        widgets::caption(ui, "Gamepad");
        egui::Grid::new("pad").striped(true).show(ui, |ui| {
            for (place, (_, _, action)) in PAD.iter().enumerate().filter(|(_, known)| !known.2.is_empty()) {
                ui.label(*action);
                let (bound, bound_name, _) = *PAD.get(self.pad.bound(place)).unwrap_or(&PAD[place]);
                let list =
                    egui::ComboBox::from_id_salt(place).width(124.0).selected_text(bound_name).show_ui(ui, |ui| {
                        for (other, (_, name, _)) in PAD.into_iter().enumerate() {
                            if ui.selectable_label(name == bound_name, name).clicked() {
                                self.pad.bind(place, other);
                            }
                        }
                    });
                list.response.accessible_name(format!("Control for {action}"));
                let mut inverted = self.inverted.contains(&place);
                if matches!(bound, Control::Axis(_))
                    && ui.checkbox(&mut inverted, "Invert").accessible_name(format!("Invert {action}")).changed()
                {
                    self.inverted.retain(|other| *other != place);
                    self.inverted.extend(inverted.then_some(place));
                }
                ui.end_row();
            }
        });
    }
}

/// Takes it out of the frame's input, so that Enter or Escape does not also answer the dialog.
fn take_a_key(input: &mut egui::InputState) -> Option<Key> {
    let pressed = |event: &egui::Event| match *event {
        egui::Event::Key { key, physical_key, pressed: true, .. } => Some(physical_key.unwrap_or(key)),
        _ => None,
    };
    let key = input.events.iter().find_map(pressed);
    input.events.retain(|event| pressed(event).is_none());
    key
}
