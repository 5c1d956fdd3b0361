//! Which key and which control of a gamepad or a wheel does what.
//!
//! The rest of the editor names each action by its usual key or control. Rebinding swaps two of them, so that no action is
//! ever left without one, and none has two. A plain key goes by its place, so that the same holds in every layout. One with
//! Ctrl goes by its letter, as in other programs.

use std::collections::BTreeMap;

use egui::{Event, Key, KeyboardShortcut};
use gilrs::{Axis, Button};

use super::{key_names::KeyNames, signal::Control, wheel::Wheel};
use crate::editor::commands::{Command, SHORTCUTS, UNBOUND};

pub(super) const DRIVING: [(&str, Key); 17] = [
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

/// Each control with its name, and what it usually does.
pub(super) const PAD: [(Control, &str, &str); 23] = [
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
pub(super) struct Swaps<T: Ord>(BTreeMap<T, T>);

impl<T: Ord> Default for Swaps<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T: Ord + Copy> Swaps<T> {
    pub fn bound(&self, usual: T) -> T {
        self.0.get(&usual).copied().unwrap_or(usual)
    }

    fn usual(&self, bound: T) -> T {
        self.0.iter().find(|swap| *swap.1 == bound).map_or(bound, |swap| *swap.0)
    }

    pub fn bind(&mut self, usual: T, to: T) {
        self.0.extend([(self.usual(to), self.bound(usual)), (usual, to)]);
    }
}

#[derive(Debug, Clone, Default, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub struct Bindings {
    pub(super) keys: Swaps<Key>,
    pub names: KeyNames,
    /// By their places in the list of controls.
    pub(super) pad: Swaps<usize>,
    pub(super) inverted: Vec<usize>,
    pub(super) wheel: Wheel,
}

fn place_of(control: Control) -> Option<usize> {
    PAD.iter().position(|known| known.0 == control)
}

/// How often the key at this place was pressed without Ctrl or Alt. Nothing else then sees those presses.
fn take_presses(input: &mut egui::InputState, place: Key) -> usize {
    let is_it = |event: &mut Event| {
        matches!(*event, Event::Key { key, physical_key, pressed: true, modifiers, .. }
            if physical_key.unwrap_or(key) == place && !(modifiers.command || modifiers.ctrl || modifiers.alt))
    };
    input.events.extract_if(.., is_it).count()
}

impl Bindings {
    /// Only those can be rebound.
    pub(super) fn goes_by_place(shortcut: KeyboardShortcut) -> bool {
        shortcut.modifiers.is_none() && shortcut.logical_key != Key::Escape
    }

    pub(super) fn restore(&mut self) {
        *self =
            Self { names: std::mem::take(&mut self.names), wheel: std::mem::take(&mut self.wheel), ..Self::default() };
    }

    /// A command's name and its shortcut, as a menu shows them.
    pub fn describe(&self, context: &egui::Context, wanted: &Command) -> (&'static str, String) {
        match SHORTCUTS.iter().find(|(command, ..)| command == wanted) {
            Some(&(_, name, usual)) if Self::goes_by_place(usual) => {
                (name, self.key_name(usual.logical_key).to_owned())
            }
            Some((_, name, shortcut)) => (name, context.format_shortcut(shortcut)),
            None => (UNBOUND.iter().find(|(command, _)| command == wanted).map_or("", |(_, name)| name), String::new()),
        }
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
                let count = context.input_mut(|input| match Self::goes_by_place(shortcut) {
                    true => take_presses(input, self.keys.bound(shortcut.logical_key)),
                    false => input.count_and_consume_key(shortcut.modifiers, shortcut.logical_key),
                });
                pressed.extend(std::iter::repeat_n(command, count));
            }
        }
        pressed
    }

    /// What is printed on the key that now does what `usual` usually does.
    pub fn key_name(&self, usual: Key) -> &str {
        self.names.of(self.keys.bound(usual))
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

    pub fn button_meaning(&self, pressed: Control) -> Option<Button> {
        let usual = PAD.get(self.pad.usual(place_of(pressed)?))?.0;
        if let Control::Button(button) = usual { Some(button) } else { None }
    }
}
