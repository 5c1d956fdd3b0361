//! What a gamepad, a wheel or a set of pedals says.

use std::sync::mpsc::Sender;

use gilrs::{Axis, Button};

/// Beyond this a button is down.
pub const PRESSED: f32 = 0.5;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Control {
    Axis(Axis),
    Button(Button),
}

/// One axis or button, named so that it is found again at the next start. A wheel's have no place in a gamepad's layout.
#[derive(Debug, Clone, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Source {
    pub device: String,
    pub code: u32,
}

#[derive(Debug, Clone)]
pub enum Signal {
    Moved { source: Source, control: Control, value: f32 },
    Unplugged,
}

/// Where signals go in, each with its device's number.
pub struct Socket {
    pub(super) signals: Sender<(usize, Signal)>,
    pub(super) context: egui::Context,
}

impl Socket {
    /// Gives whether anybody is still listening.
    pub fn send(&self, device: usize, signal: Signal) -> bool {
        // A paused editor draws no frames, and a stick that trembles is no reason for one.
        let trembles =
            matches!(signal, Signal::Moved { control: Control::Axis(_), value, .. } if value.abs() < PRESSED);
        let is_heard = self.signals.send((device, signal)).is_ok();
        if !trembles {
            self.context.request_repaint();
        }
        is_heard
    }
}
