//! Keyboards of other layouts, gamepads and wheels. The signals of those are fed in where gilrs gives them.

use egui::{Event, Key, Modifiers};
use gilrs::{Axis, Button};

use super::User;
use crate::{
    editor::input::signal::{Control, Signal, Source},
    lab::driver::Input,
    sim::Controls,
};

const DIALOG: &str = "Keys, gamepad and wheel…";

impl User {
    /// The key at this place of an American keyboard, which on this one types `letter`.
    fn works_key(&mut self, place: Key, letter: &str, pressed: bool) {
        let key = Key::from_name(letter).unwrap_or(place);
        let event = Event::Key { key, physical_key: Some(place), pressed, repeat: false, modifiers: Modifiers::NONE };
        let text = pressed.then(|| Event::Text(letter.to_owned()));
        self.harness.input_mut().events.extend([event].into_iter().chain(text));
        self.waits(0.15);
    }

    fn signals(&mut self, device: &str, signal: Signal) {
        self.state().devices.pads.socket(&self.harness.ctx).send(device.len(), signal);
    }

    fn moves(&mut self, device: &str, code: u32, control: Control, values: &[f32]) {
        for &value in values {
            self.signals(device, Signal::Moved { source: Source { device: device.to_owned(), code }, control, value });
        }
        self.waits(0.15);
    }

    fn input(&self) -> Input {
        self.state().sandbox.input
    }

    fn controls(&self) -> Controls {
        self.state().sandbox.session.lead().shown().vehicle().state.controls
    }
}

#[test]
fn on_a_german_keyboard_sinking_keeps_the_pilot_in_the_seat_and_the_hints_name_its_keys() {
    let mut user = User::opens(tempfile::tempdir().unwrap(), vec!["helicopter".into()]);
    let seat = |user: &User| user.state().sandbox.session.lead().shown().vehicle().seat();
    user.works_key(Key::Z, "y", true);
    assert_eq!((user.input().keys.rise, seat(&user)), (-1.0, Some(0)));
    assert!(user.sees("Space Y: Rise, sink"));
    user.works_key(Key::Z, "y", false);
    user.works_key(Key::Y, "z", true);
    assert_eq!((user.input().keys.rise, seat(&user)), (0.0, Some(1)));
    user.works_key(Key::Y, "z", false);
    // The notice of the new seat lies over the hints at first.
    user.waits(10.0);
    assert!(user.sees("Z U: Seat, get out"));
}

#[test]
fn on_colemak_braking_does_not_reset_and_a_russian_keyboard_keeps_its_latin_names() {
    let mut user = User::starts();
    let start = user.chassis().origin;
    user.works_key(Key::W, "ц", true);
    user.waits(2.0);
    user.works_key(Key::W, "ц", false);
    user.works_key(Key::S, "r", true);
    assert!(user.input().keys.back == 1.0 && user.chassis().origin.distance(start) > 2.0);
    user.works_key(Key::R, "p", true);
    assert!(user.chassis().origin.distance(start) < 0.5 && !user.sees("Paused"));
    assert!(user.sees("W R: Throttle, brake") && user.sees("Reset (P)"));
}

#[test]
fn rebinding_swaps_two_keys_and_moves_an_axis() {
    let mut user = User::starts();
    user.picks("Help", DIALOG);
    user.clicks("Key for Throttle");
    user.presses(Modifiers::NONE, Key::P);
    user.clicks("Gamepad");
    user.picks("Control for Steer", "Right stick across");
    user.clicks("Invert Steer");
    user.presses(Modifiers::NONE, Key::Escape);
    user.harness.key_down(Key::P);
    user.waits(2.0);
    assert!(user.chassis().speed() > 3.0 && user.sees("P S: Throttle, brake"));
    user.presses(Modifiers::NONE, Key::W);
    assert!(user.sees("Paused"));
    user.moves("Pad", 3, Control::Axis(Axis::RightStickX), &[0.5]);
    assert_eq!(user.input().pad.steer, -0.5);
}

#[test]
fn a_gamepad_drives_until_it_is_unplugged() {
    let mut user = User::starts();
    user.moves("Pad", 0, Control::Axis(Axis::LeftStickX), &[-0.5]);
    user.moves("Pad", 5, Control::Button(Button::RightTrigger2), &[0.7]);
    let pad = user.input().pad;
    assert_eq!((pad.forward, pad.back, pad.steer, pad.handbrake), (0.7, 0.0, -0.5, 0.0));
    user.signals("Pad", Signal::Unplugged);
    user.waits(0.15);
    assert!(user.input().pad == Default::default() && user.sees("was unplugged"));
}

#[test]
fn a_hat_is_the_four_buttons_of_the_pad_and_counts_once_beside_them() {
    let mut user = User::starts();
    user.moves("Pad", 16, Control::Axis(Axis::DPadX), &[-1.0]);
    assert_eq!((user.input().pad.horn, user.input().pad.flip), (1.0, 0.0));
    user.moves("Pad", 16, Control::Axis(Axis::DPadX), &[1.0]);
    assert_eq!((user.input().pad.horn, user.input().pad.flip), (0.0, 1.0));
    user.moves("Pad", 17, Control::Axis(Axis::DPadY), &[-1.0, 0.0, 1.0, 0.0, 1.0]);
    user.moves("Pad", 544, Control::Button(Button::DPadUp), &[1.0]);
    assert_eq!(user.input().switches, [1, 2]);
}

#[test]
fn start_wakes_a_paused_editor_and_a_trembling_stick_does_not() {
    let mut user = User::starts();
    let moved = |control, value| Signal::Moved { source: Source { device: "Pad".into(), code: 0 }, control, value };
    user.moves("Pad", 315, Control::Button(Button::Start), &[1.0, 0.0]);
    assert!(user.sees("Paused"));
    user.waits_until(|user| !user.harness.ctx.has_requested_repaint());
    user.signals("Pad", moved(Control::Axis(Axis::LeftStickX), 0.02));
    assert!(!user.harness.ctx.has_requested_repaint());
    user.signals("Pad", moved(Control::Button(Button::Start), 1.0));
    assert!(user.harness.ctx.has_requested_repaint());
    user.waits(0.15);
    assert!(!user.sees("Paused"));
}

#[test]
fn a_wheel_and_separate_pedals_that_rest_at_one_end_are_shown_once_and_remembered() {
    let [wheel, pedal, clutch] = [Axis::LeftStickX, Axis::Unknown, Axis::LeftStickY].map(Control::Axis);
    let paddle = Control::Button(Button::Start);
    let mut user = User::starts();
    user.picks("Help", DIALOG);
    user.clicks("Wheel and pedals");
    let lessons: [(_, _, _, _, &[f32]); 4] = [
        ("Set Steering wheel", "Wheel", 0, wheel, &[0.01, 0.4, 0.02]),
        ("Set Throttle pedal", "Pedals", 2, pedal, &[0.9, -1.0, 1.0]),
        ("Set Brake pedal", "Pedals", 5, pedal, &[-0.9, 0.6, -1.0]),
        ("Set Paddle up", "Wheel", 292, paddle, &[1.0, 0.0]),
    ];
    for (button, device, code, control, values) in lessons {
        user.clicks(button);
        user.moves("Wheel", 0, wheel, &[0.0, 0.01]);
        user.moves(device, code, control, values);
        user.clicks(button);
    }
    user.clicks("Invert Steering wheel");

    let mut user = User::comes_back_to(&user.quits());
    assert_eq!(user.input(), Input::default(), "a pedal that has not spoken is at rest");
    user.moves("Pedals", 1, clutch, &[1.0]);
    user.moves("Pedals", 2, pedal, &[0.5]);
    user.moves("Wheel", 0, wheel, &[0.01]);
    user.moves("Wheel", 292, paddle, &[1.0, 0.0]);
    let Controls { throttle, brake, steer, rise, .. } = user.controls();
    assert_eq!((throttle, brake, rise, user.input().shifts), (0.25, 0.0, 0.0, 1));
    assert!((steer + 0.025).abs() < 1e-6, "{steer}: a wheel has no dead zone");
    user.moves("Pedals", 5, pedal, &[0.9]);
    assert!(user.controls().brake == 1.0 && !user.sees("Paused"));
}
