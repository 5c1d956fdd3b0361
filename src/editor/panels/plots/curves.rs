//! The panel of curves, three at a time.

use std::collections::HashSet;

use egui::{Rect, Ui, vec2};

use super::{
    craft,
    figures::{self, Subject},
};
use crate::editor::{chart::draw, settings::CurveGroup, theme, view::View, widgets};

pub fn show(ui: &mut Ui, view: &mut View, hidden_wheels: &mut HashSet<usize>) {
    use CurveGroup::{Craft, Drivetrain, Handling, Suspension, Tyres};
    let panel = ui.max_rect();
    ui.horizontal(|ui| {
        widgets::segments(
            ui,
            &mut view.settings.curves,
            &[
                (Tyres, "Tyres"),
                (Suspension, "Suspension"),
                (Drivetrain, "Drivetrain"),
                (Handling, "Handling"),
                (Craft, "Craft"),
            ],
        );
        widgets::at_right(ui, |ui| {
            super::picture_button(ui, view, panel);
            super::legend(ui, view, hidden_wheels, matches!(view.settings.curves, Tyres | Suspension), false);
        });
    });
    let shown = view.sandbox.shown();
    let subjects = shown.entrants().iter().enumerate().map(|(slot, entrant)| Subject {
        world: entrant.shown(),
        telemetry: &entrant.run.telemetry,
        colour: view.garage.colour(entrant.id).unwrap_or(theme::TEXT),
        driven: slot == 0,
        hidden_wheels,
        since: shown.together(crate::sim::telemetry::Along::Time),
    });
    let subjects: Vec<Subject> = subjects.collect();
    let makers: [craft::Maker; 3] = match view.settings.curves {
        Tyres => [figures::longitudinal_friction, figures::lateral_friction, figures::friction_ellipse],
        Suspension => [figures::spring, figures::damper, figures::travel_histogram],
        Drivetrain => [figures::torque, figures::power, figures::gears],
        Handling => [figures::steering_lock, figures::g_g, figures::track_map],
        Craft => craft::most_telling(subjects[0].blueprint()),
    };
    let room = ui.available_rect_before_wrap();
    let across = room.width() > room.height();
    let step = if across { vec2((room.width() + 8.0) / 3.0, 0.0) } else { vec2(0.0, room.height() / 3.0) };
    for (index, make) in makers.into_iter().enumerate() {
        let size = if across { vec2(step.x - 8.0, room.height()) } else { vec2(room.width(), step.y - 4.0) };
        draw(ui, Rect::from_min_size(room.min + step * index as f32, size), make(&subjects), view.settings.units);
    }
}
