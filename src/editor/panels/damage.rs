//! Trying damage and seats: a gun for the viewport, each zone's health, and the log of events.

use std::ops::Range;

use egui::{Align, RichText, ScrollArea, Sense, Ui, vec2};

use crate::{
    editor::{
        commands::{Command, Spawn},
        gun::Gun,
        theme,
        view::View,
        widgets::{self, Icon},
    },
    lab::run::Action,
    model::damage::types,
    sim::{Event, RunningVehicle, World, vehicle::HEALTH},
};

pub fn show(ui: &mut Ui, view: &mut View, gun: &mut Gun) {
    ui.horizontal_wrapped(|ui| tools(ui, view, gun));
    ui.add_space(2.0);
    let (world, mut commands) = (view.sandbox.shown().lead().shown(), Vec::new());
    column(ui, "Health", 0.0..0.33, ScrollArea::vertical(), |ui| {
        for (number, vehicle) in world.vehicles().enumerate() {
            health(ui, vehicle, number);
        }
    });
    column(ui, "Seats", 0.35..0.55, ScrollArea::vertical(), |ui| seats(ui, world, &mut commands));
    column(ui, "Events", 0.57..1.0, ScrollArea::vertical().stick_to_bottom(true), |ui| events(ui, world));
    view.commands.extend(commands);
}

/// A list between these shares of the panel's width.
fn column(ui: &mut Ui, title: &str, shares: Range<f32>, scroll: ScrollArea, contents: impl FnOnce(&mut Ui)) {
    let room = ui.available_rect_before_wrap();
    let rect = widgets::inset(room, shares.start * room.width(), (1.0 - shares.end) * room.width());
    let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(rect));
    widgets::caption(ui, title);
    scroll.id_salt(title).auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        contents(ui);
    });
}

fn tools(ui: &mut Ui, view: &mut View, gun: &mut Gun) {
    let View { sandbox, commands, garage, .. } = view;
    let world = sandbox.session.lead().run.world();
    let shoot = egui::Button::new((widgets::icon(Icon::Crosshair), "Shoot")).selected(gun.in_hand);
    gun.in_hand ^= ui
        .add(shoot)
        .accessible_name("Shoot")
        .on_hover_text("While this is on, a click in the viewport hits what it points at")
        .clicked();
    widgets::menu(ui, Icon::Flame, &gun.kind.clone(), "Damage type", |ui| {
        let mut kinds: Vec<&str> = Vec::new();
        for kind in
            world.vehicles().flat_map(|vehicle| vehicle.blueprint().vehicle().damage.types()).chain([types::REPAIR])
        {
            if !kinds.contains(&kind) {
                kinds.push(kind);
            }
        }
        for kind in kinds {
            if widgets::option(ui, kind == gun.kind, kind) {
                gun.kind = kind.to_owned();
                gun.radius = if kind == types::EXPLOSION { 4.0 } else { 0.0 };
                gun.in_hand = true;
            }
        }
    });
    ui.add(widgets::number(ui, &mut gun.damage).range(1.0..=1e6).speed(2.0).max_decimals(0).suffix(" hp"))
        .accessible_name("Strength")
        .on_hover_text("What each shot does");
    ui.add(
        widgets::number(ui, &mut gun.radius)
            .range(0.0..=50.0)
            .speed(0.05)
            .max_decimals(1)
            .prefix("blast ")
            .suffix(" m"),
    )
    .accessible_name("Blast radius");
    if widgets::button(ui, Icon::Wrench, "Repair").clicked() {
        commands.push(Command::Act(None, Action::Repair));
    }
    let mut spared = world.vehicle().state.condition.spared;
    if ui.checkbox(&mut spared, "Invulnerable").changed() {
        commands.push(Command::Act(None, Action::Spare(spared)));
    }
    widgets::menu(ui, Icon::Target, "Spawn", "Spawn", |ui| {
        let open = garage
            .entries()
            .iter()
            .filter(|entry| entry.preset.is_none() || entry.document.is_edited())
            .map(|entry| (entry.title(), Spawn::Open(entry.id)));
        for (title, spawn) in
            open.chain(garage.presets.iter().map(|preset| (preset.title.clone(), Spawn::Preset(preset.name))))
        {
            if widgets::option(ui, false, &title) {
                commands.push(Command::Spawn(spawn));
            }
        }
    });
    if !world.others().is_empty()
        && widgets::icon_button(ui, Icon::Trash2, "Remove the spawned vehicles", theme::TEXT).clicked()
    {
        commands.push(Command::Act(None, Action::RemoveOthers));
    }
}

/// `number` is 0 for the driven vehicle.
fn health(ui: &mut Ui, vehicle: &RunningVehicle, number: usize) {
    let blueprint = vehicle.blueprint();
    if number > 0 {
        ui.add_space(4.0);
        ui.label(RichText::new(format!("{} {number}", blueprint.vehicle().name)).font(theme::bold(11.0)));
    }
    if blueprint.zones.is_empty() {
        widgets::hint(ui, "It has no damage zones, so nothing can hurt it. A native file lists them under Damage.");
    }
    for (index, plan) in blueprint.zones.iter().enumerate() {
        let (full, left) =
            (blueprint.vehicle().damage.zones[plan.zone].health, 1.0 - vehicle.state.condition.ratio(blueprint, index));
        if full > 0.0 {
            let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width() - 8.0, 16.0), Sense::hover());
            let figures = format!("{:.0} / {full:.0}", left * full);
            let owner = if number > 0 { format!("{} {number} ", blueprint.vehicle().name) } else { String::new() };
            response.widget_info(|| {
                egui::WidgetInfo::labeled(egui::Role::Label, true, format!("Health of {owner}{}: {figures}", plan.name))
            });
            ui.painter().rect_filled(rect, 3, theme::WELL);
            let colour = theme::health(left);
            ui.painter().rect_filled(
                rect.with_max_x(rect.left() + left * rect.width()),
                3,
                colour.gamma_multiply(0.25),
            );
            let (name, amount) = (widgets::inset(rect, 5.0, 70.0), widgets::inset(rect, 0.0, 5.0));
            widgets::paint_text(ui, name, Align::Min, &plan.name, theme::plain(11.0), theme::TEXT);
            widgets::paint_text(ui, amount, Align::Max, &figures, theme::plain(10.5), colour);
        }
    }
}

fn seats(ui: &mut Ui, world: &World, commands: &mut Vec<Command>) {
    let vehicle = world.vehicle();
    let seats = &vehicle.blueprint().vehicle().seats;
    for (index, (seat, station)) in seats.iter().zip(&vehicle.state.crew.stations).enumerate() {
        let row = widgets::list_row(
            ui,
            ui.available_width() - 8.0,
            &format!("Sit in {}", seat.name),
            vehicle.seat() == Some(index),
        );
        widgets::paint_text(
            ui,
            widgets::inset(row.rect, 5.0, 30.0),
            Align::Min,
            &seat.name,
            theme::plain(12.0),
            theme::TEXT,
        );
        if vehicle.state.crew.occupies(index, seat) {
            let left = HEALTH - station.wounds;
            widgets::paint_text(
                ui,
                widgets::inset(row.rect, 0.0, 5.0),
                Align::Max,
                &format!("{left:.0}"),
                theme::plain(10.5),
                theme::health(left / HEALTH),
            );
        }
        if row.clicked() {
            commands.push(Command::Act(None, Action::Sit(index)));
        }
    }
    if seats.is_empty() {
        return widgets::hint(ui, "It has no seats.");
    }
    ui.add_space(4.0);
    let text = if world.walker().is_some() { "Get in" } else { "Get out" };
    if widgets::button(ui, Icon::DoorOpen, text).clicked() {
        commands.push(Command::GetInOrOut);
    }
}

fn events(ui: &mut Ui, world: &World) {
    let logs = world.vehicles().enumerate().flat_map(|(number, vehicle)| {
        let name =
            if number > 0 { format!("{} {number}: ", vehicle.blueprint().vehicle().name) } else { String::new() };
        vehicle
            .log()
            .events
            .entries
            .iter()
            .map(move |(age, event)| (world.time() - (vehicle.log().time - age), name.clone(), event))
    });
    let mut all: Vec<_> = logs.collect();
    // The vehicles' clocks agree only to within rounding.
    all.sort_by_key(|entry| (entry.0 * 20.0).round() as i64);
    if all.is_empty() {
        widgets::hint(ui, "Hits, crashes and what they trigger are listed here.");
    }
    for (time, name, event) in &all[all.len().saturating_sub(80)..] {
        let colour = match event {
            Event::Destroyed | Event::Wounded { .. } => theme::BAD,
            Event::Triggered { .. } | Event::Detached { .. } | Event::Signal { .. } => theme::CHANGED,
            Event::Repaired => theme::GOOD,
            _ => theme::TEXT,
        };
        let text = format!("{}  {name}{}", widgets::clock(time.max(0.0)), widgets::quoted(&event.to_string()));
        ui.add(egui::Label::new(RichText::new(text).size(11.0).color(colour)).wrap());
    }
}
