//! The bar along the top: menus, transport, driver, place, camera and overlays.

use egui::Ui;

use super::{
    commands::{Command, Purpose},
    manual, names,
    pane::{Pane, Workspace},
    theme,
    units::Units,
    view::View,
    widgets::{self, Icon, menu, option},
};
use crate::{lab::session::Pilot, render::camera::Mode};

/// `heard` is whether there is an audio device.
pub fn show(ui: &mut Ui, view: &mut View, workspace: Workspace, heard: bool) {
    ui.horizontal_centered(|ui| {
        ui.scope(|ui| {
            egui::containers::menu::menu_style(ui.style_mut());
            ui.spacing_mut().button_padding.x = 6.0;
            ui.menu_button("File", |ui| file_menu(ui, view));
            ui.menu_button("Edit", |ui| edit_menu(ui, view));
            ui.menu_button("View", |ui| view_menu(ui, view));
            ui.menu_button("Help", |ui| help_menu(ui, view));
        });
        workspaces(ui, view, workspace);
        transport(ui, view);
        ui.separator();
        driver(ui, view);
        // In a narrow window these menus keep only their icons.
        let is_wide = ui.available_width() > 440.0;
        let word = |text| if is_wide { text } else { "" };
        menu(ui, Icon::MapPin, word("Go to"), "Go to", |ui| place_menu(ui, view));
        let (rig, overlays) = (&mut view.settings.rig, &mut view.settings.overlays);
        menu(ui, Icon::Video, word(rig.mode.name()), "Camera", |ui| {
            for mode in Mode::DRIVING.into_iter().chain(Mode::PLACING) {
                if option(ui, rig.mode == mode, mode.name()) {
                    rig.mode = mode;
                }
            }
        });
        menu(ui, Icon::Layers, word("Overlays"), "Overlays", |ui| {
            for (name, on) in overlays.switches() {
                ui.checkbox(on, name);
            }
        });
        widgets::at_right(ui, |ui| right_end(ui, view, heard));
    });
}

fn workspaces(ui: &mut Ui, view: &mut View, present: Workspace) {
    egui::Frame::new().fill(theme::PANEL).corner_radius(4).show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        for workspace in Workspace::ALL {
            let (name, key) = view.settings.bindings.describe(ui.ctx(), &Command::GoTo(workspace));
            let button = ui.selectable_label(workspace == present, workspace.title()).accessible_name(name);
            view.commands
                .extend(button.on_hover_text(format!("{name} ({key})")).clicked().then_some(Command::GoTo(workspace)));
        }
    });
}

fn place_menu(ui: &mut Ui, view: &mut View) {
    let ground = view.sandbox.session.lead().run.world().ground();
    for (index, place) in ground.places.iter().enumerate() {
        if option(ui, false, place.name) {
            view.commands.push(Command::JumpTo(index));
        }
    }
    ui.separator();
    if option(ui, false, "Your own level…") {
        view.commands.push(Command::Ask(Purpose::OpenLevel));
    }
    if ground.level.is_some() && option(ui, false, "Set up this level…") {
        view.commands.push(Command::SetUpLevel);
    }
    if ground.level.is_some() && option(ui, false, "The proving ground") {
        view.commands.push(Command::ProvingGround);
    }
}

/// From the right: save, redo, undo and sound.
fn right_end(ui: &mut Ui, view: &mut View, heard: bool) {
    let document = &view.garage.driven().document;
    let (undo, redo, edited) = (document.can_undo(), document.can_redo(), document.is_edited());
    tool(ui, view, Command::Save, Icon::Save, if edited { theme::CHANGED } else { theme::TEXT });
    ui.add_enabled_ui(redo, |ui| tool(ui, view, Command::Redo, Icon::Redo2, theme::TEXT));
    ui.add_enabled_ui(undo, |ui| tool(ui, view, Command::Undo, Icon::Undo2, theme::TEXT));
    ui.separator();
    let icon = if view.settings.muted || !heard { Icon::VolumeX } else { Icon::Volume2 };
    let (colour, about) = if heard { (theme::TEXT, "Sound") } else { (theme::WEAK, "There is no audio device") };
    ui.scope(|ui| tool(ui, view, Command::Mute, icon, colour)).response.on_hover_text(about);
}

fn item(ui: &mut Ui, view: &mut View, command: Command, enabled: bool) {
    let (name, shortcut) = view.settings.bindings.describe(ui.ctx(), &command);
    if ui.add_enabled(enabled, egui::Button::new(name).shortcut_text(shortcut)).accessible_name(name).clicked() {
        view.commands.push(command);
        ui.close();
    }
}

fn tool(ui: &mut Ui, view: &mut View, command: Command, icon: Icon, colour: egui::Color32) {
    let (name, shortcut) = view.settings.bindings.describe(ui.ctx(), &command);
    if widgets::icon_button(ui, icon, &format!("{name} ({shortcut})"), colour).clicked() {
        view.commands.push(command);
    }
}

fn file_menu(ui: &mut Ui, view: &mut View) {
    ui.menu_button("New from preset", |ui| {
        for preset in &view.garage.presets {
            if ui.button(&preset.title).clicked() {
                view.commands.push(Command::New(preset.name));
            }
        }
    });
    item(ui, view, Command::Open, true);
    item(ui, view, Command::OpenTyped, true);
    ui.add_enabled_ui(!view.settings.recent.is_empty(), |ui| {
        ui.menu_button("Open recent", |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            for file in &view.settings.recent {
                if ui.button(file.display().to_string()).clicked() {
                    view.commands.push(Command::OpenFile(file.clone()));
                }
            }
        });
    });
    ui.separator();
    for purpose in [Purpose::ImportModel, Purpose::OpenLevel, Purpose::OpenLog, Purpose::Folder] {
        item(ui, view, Command::Ask(purpose), true);
    }
    item(ui, view, Command::ChooseBases, true);
    ui.separator();
    for command in
        [Command::Save, Command::SaveAs, Command::SaveVariant, Command::ShowChanges, Command::Export, Command::Link]
    {
        item(ui, view, command, true);
    }
    ui.separator();
    item(ui, view, Command::Close, true);
    item(ui, view, Command::Quit, true);
}

fn edit_menu(ui: &mut Ui, view: &mut View) {
    let document = &view.garage.driven().document;
    let (undo, redo, edited) = (document.can_undo(), document.can_redo(), document.is_edited());
    item(ui, view, Command::Undo, undo);
    item(ui, view, Command::Redo, redo);
    item(ui, view, Command::RevertAll, edited);
    ui.separator();
    widgets::hold_ride_height(ui, &mut view.settings.holds_ride_height);
    item(ui, view, Command::Search, true);
    item(ui, view, Command::Ask(Purpose::DriveLike), true);
    item(ui, view, Command::Pin, true);
    item(ui, view, Command::Swap, view.garage.is_comparing());
    ui.separator();
    let can_keep = view.garage.driven().document.values().get("trailers").is_some();
    let menu = ui.add_enabled_ui(can_keep, |ui| ui.menu_button("Trailer", |ui| trailer_menu(ui, view))).inner;
    menu.response.on_disabled_hover_text("This format has no trailers. Spawn a vehicle, back up to it, and couple");
    item(ui, view, Command::CoupleOrUncouple, true);
}

fn trailer_menu(ui: &mut Ui, view: &mut View) {
    let presets = view.garage.presets.iter().filter(|preset| preset.as_trailer.is_some());
    let (trailers, vehicles): (Vec<_>, Vec<_>) =
        presets.partition(|preset| preset.as_trailer.as_ref() != Some(&preset.title));
    for (name, title) in
        trailers.iter().chain(&vehicles).filter_map(|preset| Some((preset.name, preset.as_trailer.as_ref()?)))
    {
        if ui.button(title).accessible_name(format!("Tow {title}")).clicked() {
            view.commands.push(Command::tow(name.to_owned()));
        }
    }
    ui.separator();
    if ui.button("From a file…").clicked() {
        view.commands.push(Command::Ask(Purpose::OpenTrailer));
    }
    if ui.button("No trailer").clicked() {
        view.commands.push(Command::tow("[]".to_owned()));
    }
}

fn view_menu(ui: &mut Ui, view: &mut View) {
    ui.radio_value(&mut view.settings.units, Units::Metric, "Metric measurements");
    ui.radio_value(&mut view.settings.units, Units::Imperial, "Imperial measurements");
    ui.separator();
    ui.checkbox(&mut view.settings.split, "Split the viewport when comparing");
    ui.checkbox(&mut view.settings.show_times, "Show frame and step times");
    for command in [Command::NextCamera, Command::XRay].into_iter().chain(Mode::PLACING.map(Command::LookFrom)) {
        item(ui, view, command, true);
    }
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
                view.commands.push(Command::ShowPane(pane));
            }
        }
    });
    item(ui, view, Command::Fill(None), true);
    item(ui, view, Command::ResetLayout, true);
}

fn help_menu(ui: &mut Ui, view: &mut View) {
    for command in [Command::Manual(manual::FRONT_PAGE), Command::Manual(manual::TUTORIAL), Command::Welcome] {
        item(ui, view, command, true);
    }
    ui.separator();
    item(ui, view, Command::ShowKeys, true);
    item(ui, view, Command::Rebind, true);
    item(ui, view, Command::Palette, true);
    ui.separator();
    ui.weak(concat!("Skidpad ", env!("CARGO_PKG_VERSION")));
}

fn transport(ui: &mut Ui, view: &mut View) {
    let lit = |on: bool, colour| if on { colour } else { theme::TEXT };
    let pause = if view.sandbox.paused { Icon::Play } else { Icon::Pause };
    tool(ui, view, Command::Pause, pause, lit(view.sandbox.paused, theme::CHANGED));
    tool(ui, view, Command::Step, Icon::StepForward, theme::TEXT);
    tool(ui, view, Command::SlowMotion, Icon::Snail, lit(view.sandbox.speed < 1.0, theme::CHANGED));
    tool(ui, view, Command::Reset, Icon::RotateCcw, theme::TEXT);
    tool(ui, view, Command::SetUpright, Icon::ArrowUpFromLine, theme::TEXT);
    let recording = view.sandbox.session.recorded().is_some();
    let record = if recording { Icon::Square } else { Icon::CircleDot };
    tool(ui, view, Command::Record, record, lit(recording, theme::BAD));
}

fn driver(ui: &mut Ui, view: &mut View) {
    let present = view.sandbox.session.pilot().clone();
    menu(ui, if present == Pilot::You { Icon::User } else { Icon::Bot }, names::of_pilot(&present), "Driver", |ui| {
        let mut pilots = view.sandbox.live_pilots();
        if let Some(recording) = &view.sandbox.recording {
            pilots.extend(recording.has_line().then(|| Pilot::Line(recording.clone())));
            pilots.push(Pilot::Inputs(recording.clone()));
        }
        for pilot in pilots {
            if option(ui, pilot == present, names::of_pilot(&pilot)) {
                view.commands.push(Command::SetPilot(pilot));
            }
        }
        ui.separator();
        item(ui, view, Command::Record, view.sandbox.session.recorded().is_none());
        if option(ui, false, "Open a drive…") {
            view.commands.push(Command::Open);
        }
        let save = ui.add_enabled_ui(view.sandbox.recording.is_some(), |ui| option(ui, false, "Save the drive…")).inner;
        if save {
            view.commands.push(Command::Ask(Purpose::SaveDrive));
        }
    });
    if matches!(present, Pilot::Circle | Pilot::Circuit) {
        let mut pace = view.sandbox.session.pace() * 100.0;
        let field =
            widgets::number(ui, &mut pace).range(10.0..=120.0).speed(0.3).max_decimals(0).prefix("Pace ").suffix("%");
        if ui
            .add(field)
            .accessible_name("Pace")
            .on_hover_text("The share of the vehicle's cornering limit that the autopilot uses")
            .changed()
        {
            view.commands.push(Command::SetPace(pace / 100.0));
        }
    }
}
