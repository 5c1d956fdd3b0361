//! The keyboard, gamepads and steering wheels, as driving input and commands.

pub mod bindings;
pub mod key_names;
mod keyboard;
mod listener;
pub mod pads;
pub mod rebinding;
pub mod signal;
mod wheel;

use self::{bindings::Bindings, keyboard::Keyboard, pads::Pads};
use super::commands::Command;
use crate::lab::driver::Input;

#[derive(Default)]
pub struct Devices {
    keyboard: Keyboard,
    pub pads: Pads,
    /// Its counts of presses go on from frame to frame.
    input: Input,
}

impl Devices {
    /// With those that are plugged in.
    pub fn of_the_system(context: &egui::Context) -> Self {
        let devices = Self::default();
        listener::listen(devices.pads.socket(context));
        devices
    }

    /// This frame's input. With `typing`, the keyboard belongs to a text field or a dialog.
    pub fn read(
        &mut self,
        context: &egui::Context,
        typing: bool,
        bindings: &mut Bindings,
        commands: &mut Vec<Command>,
    ) -> Input {
        context.input(|input| bindings.names.learn(&input.events));
        self.keyboard.read(context, typing, bindings, &mut self.input);
        self.pads.read(bindings, &mut self.input, commands);
        self.input
    }
}
