//! Any command, found by typing part of its name.

use egui::{Align, Key, Modifiers};

use super::{
    State,
    commands::{Command, SHORTCUTS, Spawn, UNBOUND},
    names,
    pane::Pane,
    theme,
    widgets::{self, ask},
};

const SHOWN: usize = 12;

#[derive(Default)]
struct Palette {
    typed: String,
    chosen: usize,
}

impl State {
    fn all_commands(&self) -> Vec<(String, Command)> {
        let ground = self.sandbox.session.lead().run.world().ground();
        let pilots =
            self.sandbox.live_pilots().into_iter().map(|pilot| (names::of_pilot(&pilot), Command::SetPilot(pilot)));
        let named = SHORTCUTS.into_iter().map(|(command, name, _)| (command, name)).chain(UNBOUND);
        let mut all: Vec<_> = named
            .filter(|(command, _)| *command != Command::Palette)
            .map(|(command, name)| (name, command))
            .chain(pilots)
            .map(|(name, command)| (name.to_owned(), command))
            .collect();
        all.sort_by(|a, b| a.0.cmp(&b.0));
        all.dedup();
        all.extend(Pane::ALL.map(|pane| (format!("Show the panel {}", pane.title()), Command::ShowPane(pane))));
        for (index, place) in ground.places.iter().enumerate() {
            all.push((format!("Go to {}", place.name), Command::JumpTo(index)));
        }
        for preset in &self.garage.presets {
            all.extend([
                (format!("Drive {}", preset.title), Command::DrivePreset(preset.name)),
                (format!("Compare with {}", preset.title), Command::ComparePreset(preset.name)),
                (format!("Spawn {}", preset.title), Command::Spawn(Spawn::Preset(preset.name))),
            ]);
        }
        all
    }

    fn commands_named(&self, typed: &str) -> Vec<(String, Command)> {
        let (typed, mut found) = (typed.to_lowercase(), self.all_commands());
        found.retain(|(name, _)| names::has_words(name, &typed));
        found.sort_by_key(|(name, _)| !name.to_lowercase().starts_with(&typed));
        found.truncate(SHOWN);
        found
    }

    pub(super) fn open_palette(&mut self) {
        let mut palette = Palette::default();
        self.open_dialog(move |state| state.show_palette(&mut palette));
    }

    /// Gives whether it is done with.
    fn show_palette(&mut self, palette: &mut Palette) -> bool {
        let mut found = Vec::new();
        let [up, down] = [Key::ArrowUp, Key::ArrowDown]
            .map(|key| self.context.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)));
        let mut clicked = false;
        let answer = ask(&self.context, "Find a command", &["Run", "Cancel"], |ui| {
            let field = egui::TextEdit::singleline(&mut palette.typed).desired_width(f32::INFINITY).margin(6);
            let field = ui.add(field).accessible_name("Command");
            field.request_focus();
            if field.changed() {
                palette.chosen = 0;
            }
            found = self.commands_named(&palette.typed);
            palette.chosen = (palette.chosen + down).saturating_sub(up).min(found.len().saturating_sub(1));
            ui.spacing_mut().item_spacing.y = 0.0;
            for (index, (name, command)) in found.iter().enumerate() {
                let row = widgets::list_row(ui, ui.available_width(), name, index == palette.chosen);
                let (text, shortcut) =
                    (widgets::inset(row.rect, 6.0, 6.0), self.settings.bindings.describe(ui.ctx(), command).1);
                widgets::paint_text(ui, text, Align::Min, name, theme::plain(12.0), theme::STRONG);
                widgets::paint_text(ui, text, Align::Max, &shortcut, theme::plain(11.0), theme::WEAK);
                if row.clicked() {
                    (palette.chosen, clicked) = (index, true);
                }
            }
            // It keeps its height, so that the field does not jump as the list shortens.
            let rest = ui.allocate_space(egui::vec2(ui.available_width(), theme::ROW * (SHOWN - found.len()) as f32)).1;
            if found.is_empty() {
                let key = self.settings.bindings.describe(ui.ctx(), &Command::Search).1;
                let text = &format!("No command has these words. {key} finds a property.");
                widgets::paint_text(ui, rest, Align::Center, text, theme::plain(12.0), theme::WEAK);
            }
        });
        if clicked || answer == Some("Run") {
            self.commands.extend(found.into_iter().nth(palette.chosen).map(|(_, command)| command));
        }
        clicked || answer.is_some()
    }
}
