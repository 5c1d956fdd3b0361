//! The keyboard and the gamepad, as driving input.

use std::collections::HashSet;

use egui::{Event, Key};
use gilrs::{Axis, Button, EventType, Gilrs};

use super::{
    bindings::{Bindings, Control},
    commands::Command,
};
use crate::lab::driver::{Axes, Input};

pub struct Devices {
    /// By their place on the keyboard, so that WASD is the same four keys in every layout.
    held: HashSet<Key>,
    shifts: i32,
    /// Presses of the park and the lights switches.
    switches: [u32; 2],
    gamepads: Option<Gilrs>,
    unplugged: bool,
}

impl Devices {
    pub fn new(with_gamepads: bool) -> Self {
        // Without its filters, since the dead zone is the vehicle's to set.
        Self {
            held: HashSet::new(),
            shifts: 0,
            switches: [0; 2],
            unplugged: false,
            gamepads: with_gamepads
                .then(|| gilrs::GilrsBuilder::new().with_default_filters(false).build().ok())
                .flatten(),
        }
    }

    /// This frame's input. With `typing`, the keyboard belongs to a text field or a dialog.
    pub fn read(
        &mut self,
        context: &egui::Context,
        typing: bool,
        bindings: &Bindings,
        commands: &mut Vec<Command>,
    ) -> Input {
        Input {
            keys: self.read_keys(context, typing, bindings),
            pad: self.read_gamepads(bindings, commands),
            shifts: self.shifts,
            switches: self.switches,
        }
    }

    /// True once after a gamepad has gone. It gives no input from then on.
    pub fn take_unplugged(&mut self) -> bool {
        std::mem::take(&mut self.unplugged)
    }

    fn read_keys(&mut self, context: &egui::Context, typing: bool, bindings: &Bindings) -> Axes {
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
                        self.shifts += i32::from(key == Key::E) - i32::from(key == Key::Q);
                        self.switches
                            .iter_mut()
                            .zip([Key::B, Key::N])
                            .for_each(|(count, switch)| *count += u32::from(key == switch));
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
        let any =
            |keys: &[Key]| f32::from(u8::from(keys.iter().any(|key| self.held.contains(key) || tapped.contains(key))));
        Axes {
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
        }
    }

    fn read_gamepads(&mut self, bindings: &Bindings, commands: &mut Vec<Command>) -> Axes {
        let Some(gamepads) = &mut self.gamepads else { return Axes::default() };
        while let Some(event) = gamepads.next_event() {
            self.unplugged |= event.event == EventType::Disconnected;
            if let EventType::ButtonPressed(button, _) = event.event
                && let Some(button) = bindings.button_meaning(button)
            {
                self.shifts += i32::from(button == Button::RightTrigger) - i32::from(button == Button::LeftTrigger);
                self.switches
                    .iter_mut()
                    .zip([Button::DPadDown, Button::DPadUp])
                    .for_each(|(count, switch)| *count += u32::from(button == switch));
                commands.extend(command_of(button));
            }
        }
        let pads = gamepads.gamepads().map(|(_, pad)| {
            pad_axes(bindings, |control| match control {
                Control::Axis(axis) => pad.value(axis),
                Control::Button(button) => pad.button_data(button).map_or(0.0, gilrs::ev::state::ButtonData::value),
            })
        });
        let effort = |axes: &Axes| axes.all().map(f32::abs).sum::<f32>();
        pads.max_by(|a, b| effort(a).total_cmp(&effort(b))).unwrap_or_default()
    }
}

pub fn pad_axes(bindings: &Bindings, read: impl Fn(Control) -> f32) -> Axes {
    let (axis, button) = (
        |axis| bindings.pad_value(Control::Axis(axis), &read),
        |button| bindings.pad_value(Control::Button(button), &read),
    );
    Axes {
        forward: button(Button::RightTrigger2),
        back: button(Button::LeftTrigger2),
        steer: axis(Axis::LeftStickX),
        handbrake: button(Button::South),
        rise: axis(Axis::LeftStickY),
        roll: button(Button::RightTrigger) - button(Button::LeftTrigger),
        stick_right: axis(Axis::RightStickX),
        stick_ahead: axis(Axis::RightStickY),
        boost: button(Button::LeftThumb),
        fire: button(Button::RightThumb),
        horn: button(Button::DPadLeft),
        flip: button(Button::DPadRight),
    }
}

fn command_of(button: Button) -> Option<Command> {
    match button {
        Button::North => Some(Command::NextCamera),
        Button::West => Some(Command::SetUpright),
        Button::East => Some(Command::Swap),
        Button::Select => Some(Command::Reset),
        Button::Start => Some(Command::Pause),
        _ => None,
    }
}
