//! Keeps what is typed straight after a shortcut that opens a text field, until the field can take it.

use egui::{Event, Key, RawInput};

/// With Ctrl: the palette, the search and the typed path.
const OPENERS: [Key; 3] = [Key::K, Key::F, Key::O];
/// After the frame that opens it, a dialog is measured in one and takes the keyboard in the next.
const FRAMES: u8 = 3;

#[derive(Default)]
pub struct TypeAhead {
    held: Vec<Event>,
    frames_left: u8,
}

impl TypeAhead {
    /// Gives whether there is another frame to wait for.
    pub fn filter(&mut self, input: &mut RawInput) -> bool {
        self.frames_left = self.frames_left.saturating_sub(1);
        let events = [std::mem::take(&mut self.held), std::mem::take(&mut input.events)].concat();
        for event in events {
            if self.frames_left > 0 && matches!(event, Event::Key { .. } | Event::Text(_) | Event::Paste(_)) {
                self.held.push(event);
                continue;
            }
            if matches!(&event, Event::Key { key, pressed: true, modifiers, .. } if modifiers.command && OPENERS.contains(key))
            {
                self.frames_left = FRAMES;
            }
            input.events.push(event);
        }
        self.frames_left > 0
    }
}
