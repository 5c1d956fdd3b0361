//! The keys that drive.

use std::collections::HashSet;

use egui::{Event, Key};

use super::bindings::Bindings;
use crate::lab::driver::{Axes, Input};

#[derive(Default)]
pub struct Keyboard {
    /// As the usual keys for what they do.
    held: HashSet<Key>,
}

impl Keyboard {
    pub fn read(&mut self, context: &egui::Context, typing: bool, bindings: &Bindings, driving: &mut Input) {
        // A key tapped within one frame still counts for that frame.
        let mut tapped = Vec::new();
        context.input(|input| {
            for event in &input.events {
                match *event {
                    Event::Key { key, physical_key, pressed: false, .. } => {
                        _ = self.held.remove(&bindings.meaning(physical_key.unwrap_or(key)))
                    }
                    Event::Key { key, physical_key, repeat, modifiers, .. }
                        if !typing && !modifiers.command && !modifiers.alt && !repeat =>
                    {
                        let key = bindings.meaning(physical_key.unwrap_or(key));
                        driving.count(key, [Key::E, Key::Q], [Key::B, Key::N]);
                        self.held.insert(key);
                        tapped.push(key);
                    }
                    Event::WindowFocused(false) => self.held.clear(),
                    _ => {}
                }
            }
        });
        if typing {
            self.held.clear();
        }
        let any = |keys: &[Key]| f32::from(keys.iter().any(|key| self.held.contains(key) || tapped.contains(key)));
        driving.keys = Axes {
            forward: any(&[Key::W, Key::ArrowUp]),
            back: any(&[Key::S, Key::ArrowDown]),
            steer: any(&[Key::D, Key::ArrowRight]) - any(&[Key::A, Key::ArrowLeft]),
            handbrake: any(&[Key::Space]),
            rise: any(&[Key::Space]) - any(&[Key::Z]),
            roll: any(&[Key::E]) - any(&[Key::Q]),
            stick_right: any(&[Key::L]) - any(&[Key::J]),
            stick_ahead: any(&[Key::I]) - any(&[Key::K]),
            boost: f32::from(!typing && context.input(|input| input.modifiers.shift_only())),
            fire: any(&[Key::V]),
            horn: any(&[Key::H]),
            flip: any(&[Key::O]),
        };
    }
}
