//! The bar along the top: menus, transport, driver, place, camera and overlays.

use egui::Ui;

use super::{
    State,
    commands::Command,
    dialogs::Purpose,
    layout::Pane,
    theme,
    units::Units,
    widgets::{self, Icon, menu, option},
};
use crate::{lab::session::Pilot, render::camera::Mode};

pub fn show(ui: &mut Ui, state: &mut State) {
    ui.horizontal_centered(|ui| {
        ui.scope(|ui| {
            egui::containers::menu::menu_style(ui.style_mut());
            ui.spacing_mut().button_padding.x = 6.0;
            ui.menu_button("File", |ui| file_menu(ui, state));
            ui.menu_button("Edit", |ui| edit_menu(ui, state));
            ui.menu_button("View", |ui| view_menu(ui, state));
            ui.menu_button("Help", |ui| help_menu(ui, state));
        });
        ui.separator();
        transport(ui, state);
        ui.separator();
        driver(ui, state);
        menu(ui, Icon::MapPin, "Go to", "Go to", |ui| {
            let places = state.session.lead().run.world().ground().places.iter().enumerate();
            state.commands.extend(
                places.filter(|(_, place)| option(ui, false, place.name)).map(|(index, _)| Command::JumpTo(index)),
            );
            ui.separator();
            state.commands.extend(option(ui, false, "Your own level…").then_some(Command::Ask(Purpose::OpenLevel)));
            if state.session.lead().run.world().ground().level.is_some() && option(ui, false, "The proving ground") {
                state.commands.push(Command::ProvingGround);
            }
        });
        let (rig, overlays) = (&mut state.settings.rig, &mut state.settings.overlays);
        menu(ui, Icon::Video, rig.mode.name(), "Camera", |ui| {
            rig.mode = Mode::ALL
                .into_iter()
                .filter(|&mode| option(ui, rig.mode == mode, mode.name()))
                .last()
                .unwrap_or(rig.mode);
        });
        menu(ui, Icon::Layers, "Overlays", "Overlays", |ui| {
            overlays.switches().into_iter().for_each(|(name, on)| _ = ui.checkbox(on, name))
        });
        widgets::at_right(ui, |ui| {
            let document = &state.garage.driven().document;
            let buttons = [
                (Command::Save, Icon::Save, true),
                (Command::Redo, Icon::Redo2, document.can_redo()),
                (Command::Undo, Icon::Undo2, document.can_undo()),
            ];
            let save_colour = if document.is_edited() { theme::CHANGED } else { theme::TEXT };
            for (command, icon, enabled) in buttons {
                let colour = if command == Command::Save { save_colour } else { theme::TEXT };
                ui.add_enabled_ui(enabled, |ui| tool(ui, state, command, icon, colour));
            }
            ui.separator();
            let (muted, heard) = (state.settings.muted, state.speaker.has_device());
            let mute = |ui: &mut Ui| {
                tool(
                    ui,
                    state,
                    Command::Mute,
                    if muted || !heard { Icon::VolumeX } else { Icon::Volume2 },
                    if heard { theme::TEXT } else { theme::WEAK },
                )
            };
            ui.scope(mute).response.on_hover_text(if heard { "Sound" } else { "There is no audio device" });
        });
    });
}

fn item(ui: &mut Ui, state: &mut State, command: Command, enabled: bool) {
    let (name, shortcut) = command.describe(ui.ctx(), &state.settings.bindings);
    if ui.add_enabled(enabled, egui::Button::new(name).shortcut_text(shortcut)).accessible_name(name).clicked() {
        state.commands.push(command);
        ui.close();
    }
}

fn tool(ui: &mut Ui, state: &mut State, command: Command, icon: Icon, colour: egui::Color32) {
    let (name, shortcut) = command.describe(ui.ctx(), &state.settings.bindings);
    if widgets::icon_button(ui, icon, &format!("{name} ({shortcut})"), colour).clicked() {
        state.commands.push(command);
    }
}

fn file_menu(ui: &mut Ui, state: &mut State) {
    ui.menu_button("New from preset", |ui| {
        state.commands.extend(
            state
                .presets
                .iter()
                .filter(|preset| ui.button(&preset.title).clicked())
                .map(|preset| Command::New(preset.name)),
        );
    });
    item(ui, state, Command::Open, true);
    item(ui, state, Command::OpenTyped, true);
    ui.add_enabled_ui(!state.settings.recent.is_empty(), |ui| {
        ui.menu_button("Open recent", |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            state.commands.extend(
                state
                    .settings
                    .recent
                    .iter()
                    .filter(|file| ui.button(file.display().to_string()).clicked())
                    .cloned()
                    .map(Command::OpenFile),
            );
        });
    });
    ui.separator();
    for (name, purpose) in [
        ("Import a model…", Purpose::ImportModel),
        ("Open a level…", Purpose::OpenLevel),
        ("List a folder…", Purpose::Folder),
    ] {
        state.commands.extend(ui.button(name).clicked().then_some(Command::Ask(purpose)));
    }
    for group in
        [&[Command::Save, Command::SaveAs, Command::ShowChanges, Command::Export][..], &[Command::Close, Command::Quit]]
    {
        ui.separator();
        group.iter().for_each(|command| item(ui, state, command.clone(), true));
    }
}

fn edit_menu(ui: &mut Ui, state: &mut State) {
    let document = &state.garage.driven().document;
    let (undo, redo, edited) = (document.can_undo(), document.can_redo(), document.is_edited());
    item(ui, state, Command::Undo, undo);
    item(ui, state, Command::Redo, redo);
    state
        .commands
        .extend(ui.add_enabled(edited, egui::Button::new("Revert to saved")).clicked().then_some(Command::RevertAll));
    ui.separator();
    item(ui, state, Command::Search, true);
    item(ui, state, Command::Pin, true);
    item(ui, state, Command::Swap, state.garage.is_comparing());
}

fn view_menu(ui: &mut Ui, state: &mut State) {
    ui.radio_value(&mut state.settings.units, Units::Metric, "Metric measurements");
    ui.radio_value(&mut state.settings.units, Units::Imperial, "Imperial measurements");
    ui.separator();
    ui.checkbox(&mut state.settings.split, "Split the viewport when comparing");
    ui.checkbox(&mut state.settings.show_times, "Show frame and step times");
    item(ui, state, Command::NextCamera, true);
    ui.menu_button("Interface size", |ui| {
        for percent in [80, 90, 100, 110, 125, 150, 175, 200] {
            if option(ui, (100.0 * ui.ctx().zoom_factor()).round() == percent as f32, &format!("{percent}%")) {
                ui.ctx().set_zoom_factor(percent as f32 / 100.0);
            }
        }
    });
    ui.separator();
    ui.menu_button("Panel", |ui| {
        state
            .commands
            .extend(Pane::ALL.into_iter().filter(|pane| ui.button(pane.title()).clicked()).map(Command::ShowPane))
    });
    state.commands.extend(ui.button("Reset the layout").clicked().then_some(Command::ResetLayout));
}

fn help_menu(ui: &mut Ui, state: &mut State) {
    item(ui, state, Command::ShowKeys, true);
    state.commands.extend(ui.button("Keys and gamepad…").clicked().then_some(Command::Rebind));
    item(ui, state, Command::Palette, true);
    ui.separator();
    ui.weak(concat!("Skidpad ", env!("CARGO_PKG_VERSION")));
}

fn transport(ui: &mut Ui, state: &mut State) {
    let lit = |on: bool, colour| if on { colour } else { theme::TEXT };
    tool(
        ui,
        state,
        Command::Pause,
        if state.paused { Icon::Play } else { Icon::Pause },
        lit(state.paused, theme::CHANGED),
    );
    tool(ui, state, Command::Step, Icon::StepForward, theme::TEXT);
    tool(ui, state, Command::SlowMotion, Icon::Snail, lit(state.speed < 1.0, theme::CHANGED));
    tool(ui, state, Command::Reset, Icon::RotateCcw, theme::TEXT);
    tool(ui, state, Command::SetUpright, Icon::ArrowUpFromLine, theme::TEXT);
    let recording = state.session.recorded().is_some();
    tool(
        ui,
        state,
        Command::Record,
        if recording { Icon::Square } else { Icon::CircleDot },
        lit(recording, theme::BAD),
    );
}

fn pilot_name(pilot: &Pilot) -> &'static str {
    match pilot {
        Pilot::You => "You drive",
        Pilot::Circle => "Autopilot: circle",
        Pilot::Circuit => "Autopilot: circuit",
        Pilot::Inputs(_) => "Replay: inputs",
        Pilot::Line(_) => "Replay: line and speed",
    }
}

fn driver(ui: &mut Ui, state: &mut State) {
    let present = state.session.pilot().clone();
    menu(ui, if present == Pilot::You { Icon::User } else { Icon::Bot }, pilot_name(&present), "Driver", |ui| {
        let recording = state.recording.clone();
        let replays =
            [recording.clone().filter(|recording| recording.has_line()).map(Pilot::Line), recording.map(Pilot::Inputs)];
        // The user's own level has no marked courses. A recorded line serves there.
        let courses = [Pilot::Circle, Pilot::Circuit]
            .into_iter()
            .filter(|_| state.session.lead().run.world().ground().level.is_none());
        let pilots = [Pilot::You].into_iter().chain(courses).chain(replays.into_iter().flatten());
        state
            .commands
            .extend(pilots.filter(|pilot| option(ui, *pilot == present, pilot_name(pilot))).map(Command::SetPilot));
        ui.separator();
        item(ui, state, Command::Record, state.session.recorded().is_none());
        state.commands.extend(option(ui, false, "Open a drive…").then_some(Command::Open));
        let save = ui.add_enabled_ui(state.recording.is_some(), |ui| option(ui, false, "Save the drive…")).inner;
        state.commands.extend(save.then_some(Command::Ask(Purpose::SaveDrive)));
    });
    if matches!(present, Pilot::Circle | Pilot::Circuit) {
        let mut pace = state.session.pace() * 100.0;
        let field = egui::DragValue::new(&mut pace)
            .range(10.0..=120.0)
            .speed(0.3)
            .max_decimals(0)
            .prefix("Pace ")
            .suffix("%")
            .update_while_editing(false);
        if ui
            .add(field)
            .accessible_name("Pace")
            .on_hover_text("The share of the vehicle's cornering limit that the autopilot uses")
            .changed()
        {
            state.session.set_pace(pace / 100.0);
        }
    }
}
