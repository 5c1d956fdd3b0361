//! Waits for the system's gamepads and wheels, on a thread of its own, so that they can wake a paused editor.

use gilrs::{EventType, GilrsBuilder};

use super::signal::{Control, Signal, Socket, Source};

pub fn listen(socket: Socket) {
    std::thread::spawn(move || {
        // Without its filters, since the dead zone is the vehicle's to set.
        let Ok(mut devices) = GilrsBuilder::new().with_default_filters(false).with_force_feedback(false).build() else {
            return;
        };
        loop {
            let Some(event) = devices.next_event_blocking(None) else { continue };
            let moved = |control, value, code: gilrs::ev::Code| {
                let device = devices.gamepad(event.id).os_name().to_owned();
                Signal::Moved { source: Source { device, code: code.into_u32() }, control, value }
            };
            let signal = match event.event {
                EventType::AxisChanged(axis, value, code) => moved(Control::Axis(axis), value, code),
                EventType::ButtonChanged(button, value, code) => moved(Control::Button(button), value, code),
                EventType::Disconnected => Signal::Unplugged,
                _ => continue,
            };
            if !socket.send(event.id.into(), signal) {
                return;
            }
        }
    });
}
