//! Any command, found by typing part of its name.

use egui::{Align, Key, Modifiers};

use super::{
    State,
    commands::{Command, SHORTCUTS, Spawn},
    dialogs::{Purpose, ask},
    layout::Pane,
    panels::names,
    theme, widgets,
};
use crate::lab::session::Pilot;

const SHOWN: usize = 12;

#[derive(Default)]
pub struct Palette {
    typed: String,
    chosen: usize,
}

impl State {
    fn all_commands(&self) -> Vec<(String, Command)> {
        let others = [
            ("Import a model…", Command::Ask(Purpose::ImportModel)),
            ("Open a level…", Command::Ask(Purpose::OpenLevel)),
            ("List a folder…", Command::Ask(Purpose::Folder)),
            ("Revert to saved", Command::RevertAll),
            ("Keys and gamepad…", Command::Rebind),
            ("Show frame and step times", Command::ShowTimes),
            ("Reset the layout", Command::ResetLayout),
            ("You drive", Command::SetPilot(Pilot::You)),
        ];
        let ground = self.session.lead().run.world().ground();
        let courses = [("Autopilot: circle", Pilot::Circle), ("Autopilot: circuit", Pilot::Circuit)];
        let courses = courses
            .into_iter()
            .filter(|_| ground.level.is_none())
            .map(|(name, pilot)| (name, Command::SetPilot(pilot)));
        let shortcuts =
            SHORTCUTS.iter().filter(|entry| entry.0 != Command::Palette).map(|entry| (entry.1, entry.0.clone()));
        let mut all: Vec<_> =
            shortcuts.chain(others).chain(courses).map(|(name, command)| (name.to_owned(), command)).collect();
        all.sort_by(|a, b| a.0.cmp(&b.0));
        all.dedup();
        all.extend(Pane::ALL.map(|pane| (format!("Show the panel {}", pane.title()), Command::ShowPane(pane))));
        all.extend(
            ground
                .places
                .iter()
                .enumerate()
                .map(|(index, place)| (format!("Go to {}", place.name), Command::JumpTo(index))),
        );
        for preset in &self.presets {
            all.extend([
                (format!("Drive {}", preset.title), Command::DrivePreset(preset.name)),
                (format!("Compare with {}", preset.title), Command::ComparePreset(preset.name)),
                (format!("Spawn {}", preset.title), Command::Spawn(Spawn::Preset(preset.name))),
            ]);
        }
        all
    }

    /// Gives whether it is done with.
    pub(super) fn show_palette(&mut self, palette: &mut Palette) -> bool {
        let (typed, mut found) = (palette.typed.to_lowercase(), self.all_commands());
        found.retain(|(name, _)| names::has_words(name, &typed));
        found.sort_by_key(|(name, _)| !name.to_lowercase().starts_with(&typed));
        found.truncate(SHOWN);
        let [up, down] = [Key::ArrowUp, Key::ArrowDown]
            .map(|key| self.context.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)));
        palette.chosen = (palette.chosen + down).saturating_sub(up).min(found.len().saturating_sub(1));
        let mut clicked = false;
        let answer = ask(&self.context, "Find a command", &["Run", "Cancel"], |ui| {
            let field = egui::TextEdit::singleline(&mut palette.typed).desired_width(f32::INFINITY).margin(6);
            let field = ui.add(field).accessible_name("Command");
            field.request_focus();
            palette.chosen *= usize::from(!field.changed());
            ui.spacing_mut().item_spacing.y = 0.0;
            for (index, (name, command)) in found.iter().enumerate() {
                let row = widgets::list_row(ui, ui.available_width(), name, index == palette.chosen);
                let (text, shortcut) =
                    (widgets::inset(row.rect, 6.0, 6.0), command.describe(ui.ctx(), &self.settings.bindings).1);
                widgets::paint_text(ui, text, Align::Min, name, theme::plain(12.0), theme::STRONG);
                widgets::paint_text(ui, text, Align::Max, &shortcut, theme::plain(11.0), theme::WEAK);
                if row.clicked() {
                    (palette.chosen, clicked) = (index, true);
                }
            }
            // It keeps its height, so that the field does not jump as the list shortens.
            ui.add_space(theme::ROW * (SHOWN - found.len()) as f32);
        });
        self.commands.extend(
            found.into_iter().nth(palette.chosen).filter(|_| clicked || answer == Some("Run")).map(|found| found.1),
        );
        clicked || answer.is_some()
    }
}
