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
        menu(ui, Icon::MapPin, "Go to", "Go to", |ui| place_menu(ui, state));
        let (rig, overlays) = (&mut state.settings.rig, &mut state.settings.overlays);
        menu(ui, Icon::Video, rig.mode.name(), "Camera", |ui| {
            for mode in Mode::ALL {
                if option(ui, rig.mode == mode, mode.name()) {
                    rig.mode = mode;
                }
            }
        });
        menu(ui, Icon::Layers, "Overlays", "Overlays", |ui| {
            for (name, on) in overlays.switches() {
                ui.checkbox(on, name);
            }
        });
        widgets::at_right(ui, |ui| right_end(ui, state));
    });
}

fn place_menu(ui: &mut Ui, state: &mut State) {
    let ground = state.session.lead().run.world().ground();
    for (index, place) in ground.places.iter().enumerate() {
        if option(ui, false, place.name) {
            state.commands.push(Command::JumpTo(index));
        }
    }
    ui.separator();
    if option(ui, false, "Your own level…") {
        state.commands.push(Command::Ask(Purpose::OpenLevel));
    }
    if ground.level.is_some() && option(ui, false, "The proving ground") {
        state.commands.push(Command::ProvingGround);
    }
}

/// From the right: save, redo, undo and sound.
fn right_end(ui: &mut Ui, state: &mut State) {
    let document = &state.garage.driven().document;
    let (undo, redo, edited) = (document.can_undo(), document.can_redo(), document.is_edited());
    tool(ui, state, Command::Save, Icon::Save, if edited { theme::CHANGED } else { theme::TEXT });
    ui.add_enabled_ui(redo, |ui| tool(ui, state, Command::Redo, Icon::Redo2, theme::TEXT));
    ui.add_enabled_ui(undo, |ui| tool(ui, state, Command::Undo, Icon::Undo2, theme::TEXT));
    ui.separator();
    let heard = state.speaker.has_device();
    let icon = if state.settings.muted || !heard { Icon::VolumeX } else { Icon::Volume2 };
    let (colour, about) = if heard { (theme::TEXT, "Sound") } else { (theme::WEAK, "There is no audio device") };
    ui.scope(|ui| tool(ui, state, Command::Mute, icon, colour)).response.on_hover_text(about);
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
        for preset in &state.presets {
            if ui.button(&preset.title).clicked() {
                state.commands.push(Command::New(preset.name));
            }
        }
    });
    item(ui, state, Command::Open, true);
    item(ui, state, Command::OpenTyped, true);
    ui.add_enabled_ui(!state.settings.recent.is_empty(), |ui| {
        ui.menu_button("Open recent", |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            for file in &state.settings.recent {
                if ui.button(file.display().to_string()).clicked() {
                    state.commands.push(Command::OpenFile(file.clone()));
                }
            }
        });
    });
    ui.separator();
    for purpose in [Purpose::ImportModel, Purpose::OpenLevel, Purpose::Folder] {
        item(ui, state, Command::Ask(purpose), true);
    }
    ui.separator();
    for command in [Command::Save, Command::SaveAs, Command::ShowChanges, Command::Export] {
        item(ui, state, command, true);
    }
    ui.separator();
    item(ui, state, Command::Close, true);
    item(ui, state, Command::Quit, true);
}

fn edit_menu(ui: &mut Ui, state: &mut State) {
    let document = &state.garage.driven().document;
    let (undo, redo, edited) = (document.can_undo(), document.can_redo(), document.is_edited());
    item(ui, state, Command::Undo, undo);
    item(ui, state, Command::Redo, redo);
    item(ui, state, Command::RevertAll, edited);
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
        for pane in Pane::ALL {
            if ui.button(pane.title()).clicked() {
                state.commands.push(Command::ShowPane(pane));
            }
        }
    });
    item(ui, state, Command::ResetLayout, true);
}

fn help_menu(ui: &mut Ui, state: &mut State) {
    item(ui, state, Command::ShowKeys, true);
    item(ui, state, Command::Rebind, true);
    item(ui, state, Command::Palette, true);
    ui.separator();
    ui.weak(concat!("Skidpad ", env!("CARGO_PKG_VERSION")));
}

fn transport(ui: &mut Ui, state: &mut State) {
    let lit = |on: bool, colour| if on { colour } else { theme::TEXT };
    let pause = if state.paused { Icon::Play } else { Icon::Pause };
    tool(ui, state, Command::Pause, pause, lit(state.paused, theme::CHANGED));
    tool(ui, state, Command::Step, Icon::StepForward, theme::TEXT);
    tool(ui, state, Command::SlowMotion, Icon::Snail, lit(state.speed < 1.0, theme::CHANGED));
    tool(ui, state, Command::Reset, Icon::RotateCcw, theme::TEXT);
    tool(ui, state, Command::SetUpright, Icon::ArrowUpFromLine, theme::TEXT);
    let recording = state.session.recorded().is_some();
    let record = if recording { Icon::Square } else { Icon::CircleDot };
    tool(ui, state, Command::Record, record, lit(recording, theme::BAD));
}

pub(super) fn pilot_name(pilot: &Pilot) -> &'static str {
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
        let mut pilots = state.live_pilots();
        if let Some(recording) = &state.recording {
            pilots.extend(recording.has_line().then(|| Pilot::Line(recording.clone())));
            pilots.push(Pilot::Inputs(recording.clone()));
        }
        for pilot in pilots {
            if option(ui, pilot == present, pilot_name(&pilot)) {
                state.commands.push(Command::SetPilot(pilot));
            }
        }
        ui.separator();
        item(ui, state, Command::Record, state.session.recorded().is_none());
        if option(ui, false, "Open a drive…") {
            state.commands.push(Command::Open);
        }
        let save = ui.add_enabled_ui(state.recording.is_some(), |ui| option(ui, false, "Save the drive…")).inner;
        if save {
            state.commands.push(Command::Ask(Purpose::SaveDrive));
        }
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
