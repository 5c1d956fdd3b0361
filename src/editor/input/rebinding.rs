//! The dialog in which keys, a gamepad's controls and a wheel's are chosen.

use egui::{Key, Ui};

use super::{
    bindings::{Bindings, DRIVING, PAD},
    pads::Pads,
    signal::Control,
    wheel::{Calibration, Job},
};
use crate::editor::{
    commands::SHORTCUTS,
    theme,
    widgets::{self, Icon},
};

#[derive(Default)]
pub struct Rebinding {
    page: Page,
    /// The action that is waiting for its new key.
    waiting: Option<Key>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Page {
    #[default]
    Keyboard,
    Gamepad,
    Wheel,
}

impl Rebinding {
    /// Gives whether it is done with.
    pub fn show(&mut self, context: &egui::Context, bindings: &mut Bindings, pads: &mut Pads) -> bool {
        let answer = widgets::ask(context, "Keys, gamepad and wheel", &["Close"], |ui| self.pages(ui, bindings, pads));
        pads.calibration.take_if(|_| answer.is_some() || self.page != Page::Wheel);
        answer.is_some()
    }

    fn pages(&mut self, ui: &mut Ui, bindings: &mut Bindings, pads: &mut Pads) {
        if let Some(usual) = self.waiting
            && let Some(key) = ui.input_mut(take_a_key)
        {
            if key != Key::Escape {
                bindings.keys.bind(usual, key);
            }
            self.waiting = None;
        }
        ui.set_width(640.0);
        ui.horizontal(|ui| {
            let pages = [(Page::Keyboard, "Keyboard"), (Page::Gamepad, "Gamepad"), (Page::Wheel, "Wheel and pedals")];
            widgets::segments(ui, &mut self.page, &pages);
            widgets::at_right(ui, |ui| {
                if ui.button("Restore the usual ones").clicked() {
                    bindings.restore();
                }
            });
        });
        ui.weak(match (self.page, pads.calibration.as_ref().map(|calibration| calibration.job)) {
            (Page::Keyboard, _) => {
                "Click a key, then press its new one. If that is taken, the two swap. The arrows drive too, and Shift boosts."
            }
            (Page::Gamepad, _) => "If the control that you choose is taken, the two swap.",
            (Page::Wheel, None) => "Click Set, then work that control. Its range can be typed afterwards.",
            (Page::Wheel, Some(Job::Steer)) => "Turn right as far as full lock should be, turn back, and click Done.",
            (Page::Wheel, Some(_)) => "Press it all the way, let go, and click Done.",
        });
        let height = (ui.ctx().content_rect().height() - 230.0).min(480.0);
        widgets::dialog_scroll(height).min_scrolled_height(height).auto_shrink(false).show(ui, |ui| match self.page {
            Page::Keyboard => self.key_rows(ui, bindings),
            Page::Gamepad => pad_rows(ui, bindings),
            Page::Wheel => wheel_rows(ui, bindings, pads),
        });
    }

    fn key_rows(&mut self, ui: &mut Ui, bindings: &Bindings) {
        let (plain, mut fixed): (Vec<_>, Vec<_>) = SHORTCUTS.iter().partition(|it| Bindings::goes_by_place(it.2));
        fixed.sort_by_key(|(_, action, _)| action.trim_end_matches('…'));
        let mut row = |ui: &mut Ui, (action, usual): (&str, Key)| {
            ui.label(action);
            let is_waiting = self.waiting == Some(usual);
            let text = if is_waiting { "Press a key…" } else { bindings.key_name(usual) };
            let button = egui::Button::new(text).selected(is_waiting).min_size(egui::vec2(96.0, 0.0));
            if ui.add(button).accessible_name(format!("Key for {action}")).clicked() {
                self.waiting = Some(usual);
            }
            ui.end_row();
        };
        let grid = |id| egui::Grid::new(id).striped(true).min_col_width(96.0);
        ui.columns_const(|[left, right]| {
            grid("driving").show(left, |ui| {
                DRIVING.into_iter().for_each(|binding| row(ui, binding));
                for (_, action, shortcut) in fixed {
                    ui.label(*action);
                    ui.colored_label(theme::STRONG, ui.ctx().format_shortcut(shortcut));
                    ui.end_row();
                }
            });
            grid("commands").show(right, |ui| {
                plain.iter().for_each(|(_, action, shortcut)| row(ui, (action, shortcut.logical_key)));
            });
        });
    }
}

fn pad_rows(ui: &mut Ui, bindings: &mut Bindings) {
    egui::Grid::new("pad").striped(true).min_col_width(190.0).show(ui, |ui| {
        for (place, (_, _, action)) in PAD.iter().enumerate().filter(|(_, known)| !known.2.is_empty()) {
            ui.label(*action);
            let (bound, bound_name, _) = *PAD.get(bindings.pad.bound(place)).unwrap_or(&PAD[place]);
            let list = egui::ComboBox::from_id_salt(place).width(160.0).selected_text(bound_name).show_ui(ui, |ui| {
                for (other, (_, name, _)) in PAD.into_iter().enumerate() {
                    if ui.selectable_label(name == bound_name, name).clicked() {
                        bindings.pad.bind(place, other);
                    }
                }
            });
            list.response.accessible_name(format!("Control for {action}"));
            let mut inverted = bindings.inverted.contains(&place);
            if matches!(bound, Control::Axis(_))
                && ui.checkbox(&mut inverted, "Invert").accessible_name(format!("Invert {action}")).changed()
            {
                bindings.inverted.retain(|other| *other != place);
                bindings.inverted.extend(inverted.then_some(place));
            }
            ui.end_row();
        }
    });
}

fn wheel_rows(ui: &mut Ui, bindings: &mut Bindings, pads: &mut Pads) {
    // The bars follow the controls, even while the editor is paused.
    ui.ctx().request_repaint();
    egui::Grid::new("wheel").striped(true).show(ui, |ui| {
        for (job, name) in Job::ALL {
            ui.label(name);
            let calibration = pads.calibration.as_ref().filter(|calibration| calibration.job == job);
            let found = calibration.and_then(Calibration::range);
            let is_listening = calibration.is_some();
            let button = egui::Button::new(if is_listening { "Done" } else { "Set" }).selected(is_listening);
            if ui.add(button.min_size(egui::vec2(48.0, 0.0))).accessible_name(format!("Set {name}")).clicked() {
                bindings.wheel.extend(found.clone().map(|range| (job, range)));
                pads.calibration = (!is_listening).then(|| Calibration::of(job));
            }
            let share = pads.share(bindings, job);
            match bindings.wheel.get_mut(&job) {
                _ if is_listening => _ = ui.weak(found.map_or("Nothing has moved".into(), |range| range.source.device)),
                None => _ = ui.weak("None"),
                Some(range) => {
                    let filled = if job == Job::Steer { share.midpoint(1.0) } else { share };
                    ui.add(egui::ProgressBar::new(filled).desired_width(140.0).desired_height(8.0))
                        .on_hover_text(&range.source.device);
                    for (end, value) in [("Rest", &mut range.rest), ("Full", &mut range.full)] {
                        ui.weak(end);
                        ui.add(egui::DragValue::new(value).range(-1.0..=1.0).speed(0.005).fixed_decimals(2))
                            .accessible_name(format!("{end} of {name}"));
                    }
                    if ui.button("Invert").accessible_name(format!("Invert {name}")).clicked() {
                        range.invert(job);
                    }
                    if widgets::icon_button(ui, Icon::X, &format!("Forget {name}"), theme::WEAK).clicked() {
                        bindings.wheel.remove(&job);
                    }
                }
            }
            ui.end_row();
        }
    });
}

/// Takes it out of the frame's input, so that Enter or Escape does not also answer the dialog.
fn take_a_key(input: &mut egui::InputState) -> Option<Key> {
    let pressed = |event: &egui::Event| match *event {
        egui::Event::Key { key, physical_key, pressed: true, .. } => Some(physical_key.unwrap_or(key)),
        _ => None,
    };
    let key = input.events.iter().find_map(pressed);
    input.events.retain(|event| pressed(event).is_none());
    key
}
