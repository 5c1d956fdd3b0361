//! The bar along the bottom, for scrubbing through the past.

use egui::{Rect, Role, Sense, Ui, WidgetInfo, pos2, vec2};

use super::{
    commands::Command,
    sandbox::Sandbox,
    theme,
    widgets::{self, Icon},
};

pub fn show(ui: &mut Ui, sandbox: &Sandbox, commands: &mut Vec<Command>) {
    let (whole, shown) = (ui.max_rect(), sandbox.shown());
    let (span, time) = (shown.span(), shown.time());
    widgets::paint_reading(
        ui,
        whole.left_center() + vec2(52.0, 0.0),
        &widgets::clock(time),
        &theme::plain(12.0),
        theme::TEXT,
    );
    // The buttons' room is always kept, so that the bar does not change length under the pointer.
    let bar = widgets::inset(whole, 66.0, 232.0);
    let response = ui.interact(bar, ui.make_persistent_id("timeline"), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(Role::Slider, true, "Timeline"));
    let x = |time: f64| {
        bar.left()
            + bar.width() * ((time - span.start()) / (span.end() - span.start()).max(1e-9)).clamp(0.0, 1.0) as f32
    };
    let rail = Rect::from_center_size(bar.center(), vec2(bar.width(), 4.0));
    ui.painter().rect_filled(rail, 2, theme::RAISED);
    ui.painter().rect_filled(
        rail.with_max_x(x(time)),
        2,
        if shown.is_looking_back() { theme::ACCENT } else { theme::SELECTED },
    );
    for mark in shown.marks() {
        ui.painter().vline(x(mark.time), rail.expand(3.0).y_range(), (1.5, theme::CHANGED));
    }
    ui.painter().circle_filled(
        pos2(x(time), bar.center().y),
        5.0,
        if response.hovered() { theme::STRONG } else { theme::TEXT },
    );
    let looking_back = shown.is_looking_back();
    if let Some(pointer) = response.interact_pointer_pos() {
        let share = f64::from((pointer.x - bar.left()) / bar.width());
        commands.push(Command::LookAt(Some(span.start() + (span.end() - span.start()) * share)));
    }
    widgets::within(ui, widgets::right_end(whole, 220.0), |ui| {
        widgets::at_right(ui, |ui| {
            if sandbox.playback.is_some() {
                if widgets::button(ui, Icon::ArrowLeft, "Back to driving").clicked() {
                    commands.push(Command::StopPlaying);
                }
            } else if looking_back {
                if widgets::button(ui, Icon::SkipForward, "Present").clicked() {
                    commands.push(Command::LookAt(None));
                }
                let resume = widgets::button(ui, Icon::Play, "Drive from here")
                    .on_hover_text("Forgets what came after, and keeps the present tune");
                if resume.clicked() {
                    commands.push(Command::ResumeHere);
                }
            } else {
                ui.weak("Drag to look back, up to ten minutes");
            }
        });
    });
}
