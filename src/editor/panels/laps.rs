//! The lap timer: the running lap with its gap, the laps so far, and two of them overlaid.

use egui::{Align, Color32, Rect, Ui};

use crate::{
    editor::{
        chart::{self, Figure},
        commands::Command,
        theme::{self, ROW},
        view::View,
        widgets::{self, Icon},
    },
    lab::{
        laps::{KEPT, Lap, SECTORS, SPACING},
        session::Pilot,
    },
    sim::channel::Channel,
};

const COLOURS: [Color32; 2] = [theme::WHEELS[0], theme::WHEELS[1]];

#[derive(Default)]
pub struct Laps {
    /// By their places in the list, the last chosen first. Until two are, the latest and the best stand in.
    chosen: Vec<usize>,
    /// Among [`KEPT`].
    channel: usize,
}

pub fn show(ui: &mut Ui, view: &mut View, state: &mut Laps) {
    let session = &view.sandbox.session;
    let laps = session.laps();
    let running = session.lead().timer.running.as_ref();
    let best = session.best_lap(session.lead().id);
    ui.horizontal(|ui| {
        let clock = widgets::clock(running.map_or(0.0, |lap| lap.time));
        let (place, _) = ui.allocate_exact_size(egui::vec2(84.0, ROW + 4.0), egui::Sense::hover());
        widgets::paint_reading(ui, place.right_center(), &clock, &theme::bold(18.0), theme::STRONG);
        widgets::announce(ui, place, &format!("Lap timer: {clock}"));
        if let Some([_, gap]) = running.zip(best).and_then(|(lap, best)| lap.gaps(best).next_back()) {
            let text = egui::RichText::new(format!("{gap:+.2}").replace('-', "−")).font(theme::bold(15.0));
            ui.add_sized([56.0, ROW], egui::Label::new(text.color(if gap > 0.0 { theme::BAD } else { theme::GOOD })))
                .on_hover_text("The gap to this vehicle's best lap");
        }
        best.into_iter().for_each(|best| _ = ui.weak(format!("Best {}", widgets::clock(best.time))));
        let names = KEPT.map(|id| Channel::named(id).map_or(id, |channel| channel.label));
        widgets::at_right(ui, |ui| {
            widgets::menu(ui, Icon::ChartLine, names[state.channel], "Channel of the laps", |ui| {
                let chosen = (0..KEPT.len()).filter(|&index| widgets::option(ui, index == state.channel, names[index]));
                state.channel = chosen.last().unwrap_or(state.channel);
            });
        });
    });
    if laps.is_empty() {
        widgets::hint(ui, "The timer starts when you cross the circuit's start line. Finished laps are listed here.");
        let can_start = running.is_none() && view.sandbox.live_pilots().contains(&Pilot::Circuit);
        if can_start && widgets::button(ui, Icon::Bot, "Let the autopilot lap").clicked() {
            view.commands.push(Command::SetPilot(Pilot::Circuit));
        }
        return;
    }
    let quickest = (0..laps.len()).min_by(|&a, &b| laps[a].time.total_cmp(&laps[b].time));
    let mut overlaid: Vec<usize> = Vec::new();
    for index in state.chosen.iter().copied().chain([laps.len() - 1]).chain(quickest).chain(laps.len().checked_sub(2)) {
        overlaid.extend((index < laps.len() && overlaid.len() < 2 && !overlaid.contains(&index)).then_some(index));
    }
    let room = ui.available_rect_before_wrap();
    let (left, right) = room.split_left_right_at_x(room.left() + (0.45 * room.width()).min(400.0));
    if let Some(index) = list(&mut ui.new_child(egui::UiBuilder::new().max_rect(left)), view, &overlaid) {
        state.chosen =
            [index].into_iter().chain(overlaid.iter().copied().filter(|&other| other != index)).take(2).collect();
    }
    overlay(ui, widgets::inset(right, 10.0, 0.0), view, &overlaid, state.channel);
}

/// Gives the lap that was clicked.
fn list(ui: &mut Ui, view: &View, overlaid: &[usize]) -> Option<usize> {
    let laps = view.sandbox.session.laps();
    let times = |lap: &Lap| lap.sectors.iter().copied().chain([lap.time]).collect::<Vec<_>>();
    let cell = |row: Rect, column: usize| {
        widgets::inset(row, 0.0, 6.0 + 50.0 * (SECTORS - column) as f32 + 8.0 * f32::from(column < SECTORS))
    };
    let width = ui.available_width() - 8.0;
    let heading = ui.allocate_space(egui::vec2(width, 14.0)).1;
    widgets::paint_text(
        ui,
        widgets::inset(heading, 6.0, 0.0),
        Align::Min,
        "Click two to overlay",
        theme::plain(10.0),
        theme::WEAK,
    );
    for (column, title) in ["S1", "S2", "S3", "Lap"].into_iter().enumerate() {
        widgets::paint_text(ui, cell(heading, column), Align::Max, title, theme::plain(10.0), theme::WEAK);
    }
    let mut clicked = None;
    ui.spacing_mut().item_spacing.y = 0.0;
    egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW, laps.len(), |ui, rows| {
        for index in rows.map(|row| laps.len() - 1 - row) {
            let lap = &laps[index];
            let place = overlaid.iter().position(|&own| own == index);
            let row = widgets::list_row(ui, width, &format!("Lap {}: {}", index + 1, widgets::clock(lap.time)), false);
            let name = format!("{}  {}", index + 1, view.garage.title_of(lap.vehicle));
            let colour = place.map_or(theme::TEXT, |place| COLOURS[place]);
            widgets::paint_text(
                ui,
                widgets::inset(row.rect, 6.0, 212.0),
                Align::Min,
                &name,
                theme::plain(11.5),
                colour,
            );
            for (column, time) in times(lap).into_iter().enumerate() {
                let is_best = laps.iter().all(|other| other.vehicle != lap.vehicle || times(other)[column] >= time);
                let text = if column == SECTORS { widgets::clock(time) } else { format!("{time:.2}") };
                let colour = if is_best { theme::GOOD } else { theme::TEXT };
                widgets::paint_text(ui, cell(row.rect, column), Align::Max, &text, theme::plain(11.5), colour);
            }
            clicked = clicked.or(row.clicked().then_some(index));
        }
    });
    clicked
}

fn overlay(ui: &mut Ui, room: Rect, view: &View, overlaid: &[usize], kept: usize) {
    let Some(channel) = Channel::named(KEPT[kept]) else { return };
    let laps = view.sandbox.session.laps();
    let along = ("Distance into the lap", "m");
    let mut traces = Figure { is_large: true, ..Figure::new(channel.label, channel.unit, along) };
    for (&index, colour) in overlaid.iter().zip(COLOURS) {
        let points = laps[index]
            .passed
            .iter()
            .enumerate()
            .map(|(at, point)| [at as f32 * SPACING, point.1[kept]].map(f64::from));
        traces.line(format!("Lap {}", index + 1), points.collect(), colour).listed = true;
    }
    let &[first, second] = overlaid else {
        chart::draw(ui, room, traces, view.settings.units);
        return;
    };
    let mut gap = Figure::new("Time behind the other lap", "s", along);
    gap.line(format!("Lap {}", first + 1), laps[first].gaps(&laps[second]).collect(), COLOURS[0]);
    gap.include.extend([[0.0, -0.1], [0.0, 0.1]]);
    let (upper, lower) = room.split_top_bottom_at_fraction(0.58);
    chart::draw(ui, upper, traces, view.settings.units);
    chart::draw(ui, lower, gap, view.settings.units);
}
