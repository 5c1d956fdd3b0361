//! The keys that the vehicle in hand answers.

use egui::{Align2, Rect, Sense, Ui, vec2};

use crate::{
    editor::{input::bindings::Bindings, theme},
    lab::driver::manual_gears,
    model::{abilities::Element, seat::SeatAction},
    sim::World,
};

const LINE: f32 = 15.0;

fn lines(world: &World) -> Vec<(&'static str, &'static str)> {
    let (vehicle, blueprint) = (world.vehicle(), world.vehicle().blueprint());
    let Some(index) = vehicle.seat() else {
        return vec![("W S", "Walk"), ("A D", "Turn"), ("U", "Get in"), ("F1", "Hide this")];
    };
    let (can, seats, drives) = (blueprint.can, &blueprint.vehicle().seats, index == blueprint.driver_seat());
    let has = |test: fn(&SeatAction) -> bool| seats.get(index).is_some_and(|seat| seat.actions.iter().any(test));
    let wheeled = can.drives_on_wheels();
    let driving = [
        (can.rises, "Space Z", "Rise, sink"),
        (wheeled, "W S", "Throttle, brake"),
        (!wheeled, "W S", if can.element() == Element::Water { "Ahead, astern" } else { "Forward, back" }),
        (true, "A D", if blueprint.steers_wheels() || !can.pivots { "Steer" } else { "Turn" }),
        (wheeled && !can.rises, "Space", "Handbrake"),
        (manual_gears(blueprint).is_some(), "E Q", "Gear up, down"),
        (can.strafes, "Q E", if can.flies { "Roll" } else { "Sideways" }),
        (can.pitches, "I K", "Pitch"),
        (can.boosts, "Shift", "Boost"),
        (can.parks, "B", "Park"),
    ];
    let others = [
        (has(|action| matches!(action, SeatAction::Turret(_))), "I J K L", "Aim"),
        (has(|action| matches!(action, SeatAction::Weapon(_))), "V", "Fire"),
        (has(|action| matches!(action, SeatAction::Sound(_))), "H", "Horn"),
        (has(|action| matches!(action, SeatAction::Lights(_))), "N", "Lights"),
        (seats.len() > 1, "Y U", "Seat, get out"),
        (seats.len() == 1, "U", "Get out"),
        (!blueprint.vehicle().trailers.is_empty(), ",", "Couple"),
        (true, "R C", "Reset, camera"),
        (true, "F7", "X-ray"),
        (true, "F1", "Hide this"),
    ];
    driving.into_iter().filter(|_| drives).chain(others).filter(|line| line.0).map(|line| (line.1, line.2)).collect()
}

pub(super) fn show(ui: &mut Ui, whole: Rect, world: &World, bindings: &Bindings) {
    let lines: Vec<_> = lines(world).into_iter().map(|(keys, action)| (bindings.spelt(keys), action)).collect();
    let (rect, painter) =
        (Rect::from_min_size(whole.min + vec2(8.0, 8.0), vec2(152.0, LINE * lines.len() as f32 + 10.0)), ui.painter());
    painter.rect_filled(rect, 6, theme::SMOKE);
    for (index, (key, action)) in lines.iter().enumerate() {
        let left = rect.min + vec2(8.0, 12.5 + LINE * index as f32);
        painter.text(left, Align2::LEFT_CENTER, key, theme::bold(11.0), theme::STRONG);
        painter.text(left + vec2(52.0, 0.0), Align2::LEFT_CENTER, action, theme::plain(11.0), theme::TEXT);
    }
    let spoken = || lines.iter().map(|(key, action)| format!("{key}: {action}")).collect::<Vec<_>>().join(". ");
    ui.interact(rect, ui.make_persistent_id("keys"), Sense::hover())
        .widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, spoken()));
}
