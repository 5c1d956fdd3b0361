//! Gamepads and wheels, from their signals to driving input and commands.

use std::{
    collections::{BTreeMap, HashMap},
    sync::mpsc::{self, Receiver, Sender},
};

use gilrs::{Axis, Button};

use super::{
    bindings::Bindings,
    signal::{Control, PRESSED, Signal, Socket, Source},
    wheel::{Calibration, Job},
};
use crate::{
    editor::commands::Command,
    lab::driver::{Axes, Input},
};

pub struct Pads {
    sender: Sender<(usize, Signal)>,
    signals: Receiver<(usize, Signal)>,
    devices: BTreeMap<usize, Device>,
    /// While there is one, it has every signal to itself.
    pub(super) calibration: Option<Calibration>,
    unplugged: bool,
}

#[derive(Default)]
struct Device {
    /// By their places on a gamepad.
    controls: HashMap<Control, f32>,
    /// A pedal says nothing until it moves, and till then is taken to be at rest.
    sources: HashMap<Source, f32>,
}

impl Default for Pads {
    fn default() -> Self {
        let (sender, signals) = mpsc::channel();
        Self { sender, signals, devices: BTreeMap::new(), calibration: None, unplugged: false }
    }
}

impl Pads {
    pub fn socket(&self, context: &egui::Context) -> Socket {
        Socket { signals: self.sender.clone(), context: context.clone() }
    }

    /// True once after a device has gone. It gives no input from then on.
    pub fn take_unplugged(&mut self) -> bool {
        std::mem::take(&mut self.unplugged)
    }

    pub(super) fn read(&mut self, bindings: &Bindings, input: &mut Input, commands: &mut Vec<Command>) {
        while let Ok((number, signal)) = self.signals.try_recv() {
            let Signal::Moved { source, control, value } = signal else {
                self.devices.remove(&number);
                self.unplugged = true;
                continue;
            };
            let device = self.devices.entry(number).or_default();
            let before = device.sources.insert(source.clone(), value);
            if let Some(calibration) = &mut self.calibration {
                device.controls.clear();
                calibration.note(source, value);
                continue;
            }
            for (&job, range) in bindings.wheel.iter().filter(|(_, range)| range.source == source) {
                let is_down = |value| range.share(job, value) > PRESSED;
                if is_down(value) && !before.is_some_and(is_down) {
                    input.shifts += i32::from(job == Job::ChangeUp) - i32::from(job == Job::ChangeDown);
                }
            }
            for (control, value) in as_on_a_gamepad(bindings, &source, control, value) {
                let before = device.controls.insert(control, value).unwrap_or(0.0);
                if let Some(button) = bindings.button_meaning(control).filter(|_| before <= PRESSED && value > PRESSED)
                {
                    let shifts = [Button::RightTrigger, Button::LeftTrigger];
                    input.count(button, shifts, [Button::DPadDown, Button::DPadUp]);
                    commands.extend(command_of(button));
                }
            }
        }
        let effort = |axes: &Axes| axes.all().map(f32::abs).sum::<f32>();
        let pads = self.devices.values().map(|device| device.axes(bindings));
        input.pad = pads.max_by(|a, b| effort(a).total_cmp(&effort(b))).unwrap_or_default();
        input.wheel = self.share(bindings, Job::Steer);
        input.pad.forward = input.pad.forward.max(self.share(bindings, Job::Throttle));
        input.pad.back = input.pad.back.max(self.share(bindings, Job::Brake));
        input.pad.handbrake = input.pad.handbrake.max(self.share(bindings, Job::Handbrake));
    }

    /// How far the wheel's control for this job is applied.
    pub(super) fn share(&self, bindings: &Bindings, job: Job) -> f32 {
        let Some(range) = bindings.wheel.get(&job) else { return 0.0 };
        let value = self.devices.values().find_map(|device| device.sources.get(&range.source));
        value.map_or(0.0, |&value| range.share(job, value))
    }
}

/// What a gamepad's controls read after this signal.
fn as_on_a_gamepad(bindings: &Bindings, source: &Source, control: Control, value: f32) -> Vec<(Control, f32)> {
    let hat = |less, more| vec![(Control::Button(less), -value.min(0.0)), (Control::Button(more), value.max(0.0))];
    let mut assigned = bindings.wheel.values().map(|range| &range.source);
    match control {
        _ if assigned.clone().any(|own| own == source) => Vec::new(),
        Control::Axis(Axis::DPadX) => hat(Button::DPadLeft, Button::DPadRight),
        Control::Axis(Axis::DPadY) => hat(Button::DPadDown, Button::DPadUp),
        // A wheel's clutch pedal at rest would pass for a stick held right over.
        Control::Axis(_) | Control::Button(Button::LeftTrigger2 | Button::RightTrigger2)
            if assigned.any(|own| own.device == source.device) =>
        {
            Vec::new()
        }
        _ => vec![(control, value)],
    }
}

impl Device {
    fn axes(&self, bindings: &Bindings) -> Axes {
        let read = |control| self.controls.get(&control).copied().unwrap_or(0.0);
        let axis = |axis| bindings.pad_value(Control::Axis(axis), read);
        let button = |button| bindings.pad_value(Control::Button(button), read);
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
