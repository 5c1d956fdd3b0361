//! Speed, revs, gear, pedals and each tyre's use of its grip.

use egui::{Align2, Color32, Painter, Rect, Sense, Ui, Vec2, pos2, vec2};

use crate::{
    editor::{theme, units::Units, widgets},
    model::{
        Component,
        damage::Behaviour,
        units::{KMH, RPM},
        wheel_plan::axles_of,
    },
    sim::RunningVehicle,
};

const SIZE: Vec2 = vec2(184.0, 78.0);
const RING: f32 = 14.0;
const TRACK: Color32 = Color32::from_rgba_premultiplied(40, 40, 40, 40);

pub(super) fn show(ui: &mut Ui, view: Rect, vehicle: &RunningVehicle, units: Units) {
    let (painter, rect) = (&ui.painter_at(view), Align2::LEFT_BOTTOM.align_size_within_rect(SIZE, view.shrink(8.0)));
    let (factor, unit) = units.convert("km/h");
    let speed = widgets::fixed(f64::from(vehicle.chassis().speed() * KMH) * factor, 0);
    let gear = match vehicle.gear() {
        0 => "N".to_owned(),
        ..0 => "R".to_owned(),
        gear => gear.to_string(),
    };
    let Gauge { headline, share, caption } = Gauge::of(vehicle, units, &gear);
    let slide = vehicle.chassis().slide().to_degrees().abs();
    let slide =
        (vehicle.chassis().speed() > 2.0 && (0.5..170.0).contains(&slide)).then(|| format!("slide {slide:.0}°"));
    let describe = |rect: Rect| {
        let spoken = || format!("Dashboard: {speed} {unit}, gear {gear}, {caption}");
        ui.interact(rect, ui.make_persistent_id(("dashboard", rect.min.x as i32, rect.min.y as i32)), Sense::hover())
            .on_hover_text("Speed and gear, revs and steering, and the handbrake, brake and throttle")
            .widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, spoken()));
    };
    // In a small view the whole dashboard would hide the vehicle.
    if view.width() < 2.6 * SIZE.x && view.height() < 3.6 * SIZE.y {
        let text =
            format!("{speed} {unit} · {gear}{}", slide.as_ref().map(|slide| format!(" · {slide}")).unwrap_or_default());
        return describe(super::tag(painter, rect.left_bottom(), Align2::LEFT_BOTTOM, &text, theme::STRONG));
    }
    painter.rect_filled(rect, 6, theme::SMOKE);
    describe(rect);
    let at = |x: f32, y: f32| rect.min + vec2(x, y);
    painter.text(at(66.0, 40.0), Align2::RIGHT_BOTTOM, &speed, theme::bold(28.0), theme::STRONG);
    painter.text(at(70.0, 35.0), Align2::LEFT_BOTTOM, unit, theme::plain(10.5), theme::WEAK);
    let is_short = headline.chars().count() <= 2;
    let (baseline, size) = if is_short { (40.0, 28.0) } else { (36.0, 11.5) };
    painter.text(at(132.0, baseline), Align2::RIGHT_BOTTOM, headline, theme::bold(size), theme::ACCENT);
    let colour = if share > 0.92 && is_short { theme::BAD } else { theme::TEXT };
    bar(painter, Rect::from_min_max(at(10.0, 44.0), at(132.0, 50.0)), share, colour);
    painter.text(at(10.0, 63.0), Align2::LEFT_CENTER, &caption, theme::plain(10.5), theme::TEXT);
    if let Some(slide) = &slide {
        painter.text(at(70.0, 21.0), Align2::LEFT_BOTTOM, slide, theme::plain(9.5), theme::CHANGED);
        widgets::announce(ui, Rect::from_min_size(at(70.0, 9.0), vec2(40.0, 12.0)), slide);
    }
    warnings(ui, painter, rect, vehicle);
    controls(painter, rect, vehicle);
    if view.width() > SIZE.x + 100.0 {
        grip_rings(ui, painter, view, vehicle);
    }
}

/// The steering and the pedals.
fn controls(painter: &Painter, dashboard: Rect, vehicle: &RunningVehicle) {
    let at = |x: f32, y: f32| dashboard.min + vec2(x, y);

    let steering = Rect::from_min_max(at(78.0, 61.0), at(132.0, 65.0));
    let lock = vehicle.blueprint().vehicle().steering.max_angle_deg.max(1.0).to_radians();
    let turned = if vehicle.blueprint().steers_wheels() {
        vehicle.state.steering_angle / lock
    } else {
        vehicle.state.controls.steer
    };
    painter.rect_filled(steering, 2, TRACK);
    painter.circle_filled(
        steering.center() + vec2(turned.clamp(-1.0, 1.0) * steering.width() / 2.0, 0.0),
        3.5,
        theme::TEXT,
    );

    let controls = vehicle.state.controls;
    let pedals = [
        if vehicle.blueprint().can.rises {
            ("R", (1.0 + controls.rise) / 2.0, theme::ACCENT)
        } else {
            ("H", controls.handbrake, theme::CHANGED)
        },
        ("B", controls.brake, theme::BAD),
        ("T", controls.throttle, theme::GOOD),
    ];
    for (index, (letter, pressed, colour)) in pedals.into_iter().enumerate() {
        let bar = Rect::from_min_size(at(143.0 + 12.0 * index as f32, 10.0), vec2(7.0, 47.0));
        painter.rect_filled(bar, 2, TRACK);
        painter.rect_filled(
            bar.with_min_y(bar.bottom() - pressed * bar.height()),
            2,
            if pressed > 0.0 { colour } else { Color32::TRANSPARENT },
        );
        painter.text(
            bar.center_bottom() + vec2(0.0, 8.0),
            Align2::CENTER_CENTER,
            letter,
            theme::plain(9.0),
            theme::WEAK,
        );
    }
}

fn bar(painter: &Painter, rect: Rect, share: f32, colour: Color32) {
    painter.rect_filled(rect, 2, TRACK);
    painter.rect_filled(rect.with_max_x(rect.left() + share.clamp(0.0, 1.0) * rect.width()), 2, colour);
}

/// Gear and revs where there is an engine, and otherwise what matters to the craft.
struct Gauge {
    /// What stands beside the speed.
    headline: String,
    /// How full the bar is.
    share: f32,
    /// What is written under it.
    caption: String,
}

impl Gauge {
    fn of(vehicle: &RunningVehicle, units: Units, gear: &str) -> Self {
        let (drivetrain, can) = (&vehicle.blueprint().vehicle().drivetrain, vehicle.blueprint().can);
        if let Some((_, redline)) = drivetrain.speed_range().filter(|_| can.drives_on_wheels()) {
            let caption = format!("{:.0} rpm", (vehicle.rpm() / 10.0).round() * 10.0);
            return Self { headline: gear.to_owned(), share: vehicle.rpm() / (redline * RPM), caption };
        }
        let measured = |value: f32, unit: &'static str, decimals| {
            let (factor, unit) = units.convert(unit);
            format!("{} {unit}", widgets::fixed(f64::from(value) * factor, decimals))
        };
        let (altitude, effort) = (vehicle.state.situation.altitude, vehicle.state.controls.push().abs());
        if can.flies {
            return Self {
                headline: measured(altitude, "m", 0),
                share: vehicle.state.components.first().map_or(effort, |lift| lift.level / 2.0),
                caption: format!("↑ {}", measured(vehicle.chassis().velocity.y, "m/s", 1)),
            };
        }
        let caption = if can.hovers {
            format!("gap {}", measured(altitude, "m", 1))
        } else {
            format!("↓ {}", measured(vehicle.state.afloat.draught, "m", 2))
        };
        Self { headline: String::new(), share: effort, caption }
    }
}

/// Above the dashboard: health once it is hurt, boost, and warning lights.
fn warnings(ui: &Ui, painter: &Painter, dashboard: Rect, vehicle: &RunningVehicle) {
    let (blueprint, mut corner) = (vehicle.blueprint(), dashboard.left_top() - vec2(0.0, 3.0));
    let boosts = blueprint
        .component_plans
        .iter()
        .zip(&vehicle.state.components)
        .filter(|(plan, _)| matches!(blueprint.component(plan), Component::Boost(_)));
    let boost = boosts.map(|(_, state)| ("Boost", state.charge(), theme::ACCENT)).take(1);
    for (name, share, colour) in
        boost.chain([("Health", vehicle.health(), theme::health(vehicle.health()))]).filter(|gauge| gauge.1 < 1.0)
    {
        let rect = Align2::LEFT_BOTTOM.anchor_size(corner, vec2(SIZE.x, 18.0));
        painter.rect_filled(rect, 5, theme::SMOKE);
        painter.text(rect.left_center() + vec2(10.0, 0.0), Align2::LEFT_CENTER, name, theme::plain(10.5), theme::TEXT);
        bar(painter, widgets::inset(rect, 52.0, 10.0).shrink2(vec2(0.0, 6.0)), share, colour);
        corner.y = rect.top() - 3.0;
    }
    let lights = vehicle.state.condition.lasting.iter().filter_map(|begun| match &begun.behaviour {
        Behaviour::Indicator(light) if light.text.is_empty() => {
            Some(format!("Check {}", blueprint.zones[begun.origin.zone].name))
        }
        Behaviour::Indicator(light) => Some(light.text.clone()),
        _ => None,
    });
    let parked = (vehicle.state.controls.park && blueprint.can.parks).then(|| "Parked".to_owned());
    for (index, text) in lights.chain(parked).take(4).enumerate() {
        let rect = super::tag(painter, corner, Align2::LEFT_BOTTOM, &text, theme::CHANGED);
        ui.interact(
            rect,
            ui.make_persistent_id(("warning", index, dashboard.min.x as i32, dashboard.min.y as i32)),
            Sense::hover(),
        )
        .widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, &text));
        corner.y = rect.top() - 3.0;
    }
}

/// The tyres as seen from above. Each ring is its limit, and the dot is the force that it gives.
fn grip_rings(ui: &Ui, painter: &Painter, view: Rect, vehicle: &RunningVehicle) {
    const PITCH: f32 = 2.0 * RING + 6.0;
    let plans = &vehicle.blueprint().wheels;
    let axles = axles_of(plans);
    let rows = axles.iter().max().map_or(0.0, |last| (last + 1) as f32);
    if axles.is_empty() || rows * PITCH > 0.6 * view.height() {
        return;
    }
    let rect =
        Align2::RIGHT_BOTTOM.align_size_within_rect(vec2(2.0, rows) * PITCH + Vec2::splat(10.0), view.shrink(8.0));
    painter.rect_filled(rect, 6, theme::SMOKE);
    for (index, (wheel, plan)) in vehicle.wheels().iter().zip(plans).enumerate() {
        let centre = pos2(
            rect.center().x - (plan.hub.x * 20.0).clamp(-1.0, 1.0) * PITCH / 2.0,
            rect.top() + 5.0 + PITCH * (axles[index] as f32 + 0.5),
        );
        let (used, colour) = (wheel.grip_used.min(1.0), theme::wheel(index));
        let fill = if wheel.grip_used > 1.0 { theme::BAD.gamma_multiply(0.7) } else { colour.gamma_multiply(0.3) };
        painter.circle_filled(centre, RING * used, fill);
        painter.circle_stroke(centre, RING, (1.5, if wheel.load > 0.0 { colour } else { colour.gamma_multiply(0.25) }));
        painter.circle_filled(
            centre - vec2(wheel.lateral_force, wheel.longitudinal_force).normalized() * RING * used,
            2.5,
            theme::STRONG,
        );
    }
    ui.interact(rect, ui.make_persistent_id(("rings", rect.min.x as i32, rect.min.y as i32)), Sense::hover())
        .on_hover_text("Each tyre's use of its grip. The dot is its force and the ring its limit. Red is sliding.");
}
