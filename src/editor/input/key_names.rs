//! What is printed on the user's keys.
//!
//! A plain key acts by its place, which egui names as on an American keyboard. Windows and X11 tell what is at each
//! place. Elsewhere, and after a change of layout, that is learnt as the keys are pressed.

use std::collections::BTreeMap;

use egui::{Event, Key};

/// The rows of letters, each with the PC scan code of its first key.
const ROWS: [(u8, &str); 3] = [(0x10, "QWERTYUIOP[]"), (0x1E, "ASDFGHJKL;'`"), (0x2B, "\\ZXCVBNM,./")];

#[derive(Debug, Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct KeyNames(BTreeMap<Key, String>);

fn places() -> impl Iterator<Item = (u8, Key)> {
    let row = |(first, keys): (u8, &'static str)| (first..).zip(keys.matches(|_| true).filter_map(Key::from_name));
    ROWS.into_iter().flat_map(row)
}

impl KeyNames {
    pub fn of(&self, place: Key) -> &str {
        match place {
            _ if let Some(name) = self.0.get(&place) => name,
            Key::Comma => ",",
            Key::Period => ".",
            _ => place.name(),
        }
    }

    pub fn ask_the_system(&mut self) {
        let Some(typed_by) = system::layout() else { return };
        for (code, place) in places() {
            typed_by(code).into_iter().for_each(|typed| self.note(place, typed));
        }
    }

    pub fn learn(&mut self, events: &[Event]) {
        for pair in events.windows(2) {
            if let [Event::Key { physical_key: Some(place), pressed: true, modifiers, .. }, Event::Text(text)] = pair
                && modifiers.is_none()
                && places().any(|(_, known)| known == *place)
                && let Ok(typed) = text.parse()
            {
                self.note(*place, typed);
            }
        }
    }

    fn note(&mut self, place: Key, typed: char) {
        // A keyboard for another script has the American letters on it too.
        if ('!'..'\u{250}').contains(&typed) {
            self.0.insert(place, if typed == 'ß' { typed.into() } else { typed.to_uppercase().collect() });
        } else {
            self.0.remove(&place);
        }
    }
}

#[cfg(target_os = "linux")]
mod system {
    use x11rb::protocol::xproto::ConnectionExt;

    /// X11's key codes are the scan codes plus this, and its symbols for Latin-1 are that code's own.
    const OFFSET: u8 = 8;

    pub fn layout() -> Option<impl Fn(u8) -> Option<char>> {
        let (display, _) = x11rb::connect(None).ok()?;
        let map = display.get_keyboard_mapping(OFFSET, 0x40).ok()?.reply().ok()?;
        Some(move |code| {
            let symbol = map.keysyms.get(usize::from(code) * usize::from(map.keysyms_per_keycode))?;
            u8::try_from(*symbol).ok().map(char::from)
        })
    }
}

#[cfg(windows)]
mod system {
    use windows_sys::Win32::UI::Input::KeyboardAndMouse::{MAPVK_VK_TO_CHAR, MAPVK_VSC_TO_VK, MapVirtualKeyW};

    #[expect(unsafe_code)]
    pub fn layout() -> Option<impl Fn(u8) -> Option<char>> {
        // SAFETY: it takes and gives only numbers.
        let map = |code, how| unsafe { MapVirtualKeyW(code, how) };
        Some(move |code: u8| char::from_u32(map(map(code.into(), MAPVK_VSC_TO_VK), MAPVK_VK_TO_CHAR) & 0xFFFF))
    }
}

#[cfg(not(any(target_os = "linux", windows)))]
mod system {
    pub fn layout() -> Option<fn(u8) -> Option<char>> {
        None
    }
}
