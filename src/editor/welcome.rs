//! The first start: a window that fits the screen, and a page that offers ways to begin.

use egui::{Align, Sense, Ui, Vec2, ViewportCommand, vec2};

use super::{
    State,
    commands::{Command, Purpose},
    manual, theme,
    widgets::{self, Icon},
};

pub const WINDOW: Vec2 = vec2(1600.0, 900.0);
/// What a title bar and a task bar may take.
const MARGIN: Vec2 = vec2(40.0, 110.0);

/// Gives whether the screen's size was known yet.
pub fn fit_screen(context: &egui::Context) -> bool {
    let Some(screen) = context.input(|input| input.viewport().monitor_size) else { return false };
    let size = WINDOW.min(screen - MARGIN);
    if size != WINDOW && size.min_elem() > 200.0 {
        context.send_viewport_cmd(ViewportCommand::InnerSize(size));
        context.send_viewport_cmd(ViewportCommand::OuterPosition(((screen - size) / vec2(2.0, 3.0)).to_pos2()));
    }
    true
}

fn card(ui: &mut Ui, icon: Icon, title: &str, about: &str) -> bool {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 48.0), Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, title));
    ui.painter().rect_filled(
        rect,
        6,
        if response.hovered() || response.has_focus() { theme::HOVERED } else { theme::RAISED },
    );
    widgets::paint_icon(ui, rect.left_center() + vec2(24.0, 0.0), icon, 20.0, theme::ACCENT);
    let (upper, lower) = widgets::inset(rect, 48.0, 8.0).shrink2(vec2(0.0, 6.0)).split_top_bottom_at_fraction(0.5);
    widgets::paint_text(ui, upper, Align::Min, title, theme::bold(13.0), theme::STRONG);
    widgets::paint_text(ui, lower, Align::Min, about, theme::plain(11.5), theme::TEXT);
    response.clicked()
}

impl State {
    /// Gives whether it is done with.
    pub(super) fn welcome(&mut self) -> bool {
        let drive = format!("{} drive the car. Change any number as you go.", self.settings.bindings.spelt("W A S D"));
        let ways = [
            (Icon::CarFront, "Drive", &*drive, None),
            (
                Icon::FolderOpen,
                "Open a vehicle",
                "Skidpad's own, or one of Godot, Jolt, ETQW, Unreal 2 or CryEngine.",
                Some(Command::Open),
            ),
            (
                Icon::Box,
                "Import your own model",
                "A .glb or .gltf file becomes a vehicle that drives.",
                Some(Command::Ask(Purpose::ImportModel)),
            ),
            (
                Icon::BookOpen,
                "Follow the tutorial",
                "Find what is wrong with a tune, and mend it.",
                Some(Command::Manual(manual::TUTORIAL)),
            ),
        ];
        let mut chosen = None;
        let closed = widgets::ask(&self.context, "Welcome to Skidpad", &["Close"], |ui| {
            for (icon, title, about, command) in ways {
                if card(ui, icon, title, about) {
                    chosen = Some(command);
                }
            }
        });
        let is_done = chosen.is_some() || closed.is_some();
        self.commands.extend(chosen.flatten());
        is_done
    }
}
