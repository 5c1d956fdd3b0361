//! The curve editor: drag a point, double-click to add one, right-click to delete one.

use egui::{Align2, Id, Pos2, Rect, Role, Sense, Shape, Ui, WidgetInfo, emath::RectTransform, pos2, vec2};
use serde_json::Value;

use super::controls::{field, rounded};
use crate::{
    editor::{
        theme,
        widgets::{self, Icon},
    },
    model::schema::{Meta, Scale},
};

type Point = [f64; 2];

fn points_of(value: &Value) -> Vec<Point> {
    serde::Deserialize::deserialize(value).unwrap_or_default()
}

/// The span of values on show, with a margin that lets points be dragged outward.
fn extent(points: &[Point], meta: Meta) -> Rect {
    let span = |axis: usize, scale: Scale| {
        // A game may end a curve with a point at a billion, only so that it goes on for ever.
        let highest = points.iter().map(|point| point[axis]).filter(|&value| value < 1e8).fold(f64::MIN, f64::max);
        scale.usual.0.min(points.iter().map(|point| point[axis]).fold(f64::MAX, f64::min)) as f32
            ..=scale.usual.1.max(1.06 * highest).min(scale.valid.1) as f32
    };
    Rect::from_x_y_ranges(span(0, meta.x), span(1, meta.scale))
}

/// Gives the new points, if the user changed them.
pub(super) fn editor(ui: &mut Ui, meta: Meta, value: &Value, saved: Option<&Value>, name: &str) -> Option<Value> {
    let (before, id) = (points_of(value), ui.make_persistent_id("curve"));
    let mut points = before.clone();
    let (outer, background) = ui.allocate_exact_size(vec2(ui.available_width(), 124.0), Sense::click());
    background.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
    let frame = widgets::inset(outer, 6.0, 4.0);
    let area = Rect::from_min_max(frame.min + vec2(30.0, 9.0), frame.max - vec2(10.0, 19.0));
    // The scales hold still during a drag, or the point would run away from the pointer.
    let held = ui.data(|data| data.get_temp::<Rect>(id)).filter(|_| ui.input(|input| input.pointer.any_down()));
    let shown = held.unwrap_or_else(|| extent(&points, meta));
    let mut chosen = ui.data(|data| data.get_temp::<usize>(id)).unwrap_or(1);
    let screen = RectTransform::from_to(shown, Rect::from_x_y_ranges(area.x_range(), area.bottom()..=area.top()));
    let place = |point: &Point| screen.transform_pos(pos2(point[0] as f32, point[1] as f32));
    let under = |pointer: Pos2| {
        let at = screen.inverse().transform_pos(pointer);
        [(at.x, shown.width(), meta.x), (at.y, shown.height(), meta.scale)].map(|(value, span, scale)| {
            let step = 10f64.powf(f64::from(span / 100.0).log10().floor());
            rounded((f64::from(value) / step).round() * step).clamp(scale.valid.0, scale.valid.1)
        })
    };

    let mut lit = None;
    for (index, point) in before.iter().enumerate() {
        let handle = ui.interact(
            Rect::from_center_size(place(point), vec2(14.0, 14.0)),
            id.with(index),
            Sense::click_and_drag(),
        );
        handle.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{name} point {index}")));
        lit = lit.or((handle.hovered() || handle.dragged()).then_some(index));
        if handle.is_pointer_button_down_on() || handle.clicked() {
            chosen = index;
        }
        if let Some(pointer) = handle.interact_pointer_pos().filter(|_| handle.dragged_by(egui::PointerButton::Primary))
        {
            let [x, y] = under(pointer);
            let fits = index.checked_sub(1).is_none_or(|left| before[left][0] < x)
                && before.get(index + 1).is_none_or(|right| x < right[0]);
            points[index] = [if fits { x } else { point[0] }, y];
        } else if handle.secondary_clicked() && points.len() > 1 {
            points.remove(index);
            break;
        }
    }
    if let Some(new) = background
        .interact_pointer_pos()
        .filter(|_| background.double_clicked())
        .map(under)
        .filter(|new| points.iter().all(|point| point[0] != new[0]))
    {
        chosen = points.partition_point(|point| point[0] < new[0]);
        points.insert(chosen, new);
    }
    background.on_hover_text("Drag a point. Double-click to add one, and right-click one to delete it.");

    paint_axes(ui, frame, area, shown, meta.x.unit);
    let line = |points: &[Point]| {
        let (Some(first), Some(last)) = (points.first(), points.last()) else { return Vec::new() };
        let (left, right) = (pos2(area.left(), place(first).y), pos2(area.right(), place(last).y));
        [left].into_iter().chain(points.iter().map(place)).chain([right]).collect::<Vec<_>>()
    };
    let painter = ui.painter_at(frame);
    if let Some(saved) = saved.filter(|saved| *saved != value) {
        painter.extend(Shape::dashed_line(&line(&points_of(saved)), (1.0, theme::WEAK), 3.0, 3.0));
    }
    painter.line(line(&points), (1.6, theme::ACCENT));
    chosen = chosen.min(points.len().saturating_sub(1));
    for (index, point) in points.iter().enumerate() {
        painter.circle(
            place(point),
            if lit == Some(index) { 5.0 } else { 3.6 },
            if index == chosen { theme::STRONG } else { theme::WELL },
            (1.4, theme::ACCENT),
        );
    }
    ui.horizontal(|ui| point_fields(ui, &mut points, &mut chosen, meta, name));
    remember(ui, id, shown, chosen);
    (points != before).then(|| points.iter().map(|point| point.to_vec()).collect())
}

fn remember(ui: &Ui, id: Id, shown: Rect, chosen: usize) {
    ui.data_mut(|data| {
        data.insert_temp(id, shown);
        data.insert_temp(id, chosen);
    });
}

fn paint_axes(ui: &Ui, frame: Rect, area: Rect, shown: Rect, x_unit: &str) {
    let painter = ui.painter();
    painter.rect_filled(frame, 4, theme::WELL);
    let label = |at: Pos2, anchor, text: String| painter.text(at, anchor, text, theme::plain(9.5), theme::WEAK);
    let ticks = |range: egui::Rangef| {
        let (ticks, decimals) = crate::report::axis::ticks(range.min.into(), range.max.into());
        let inside = ticks
            .into_iter()
            .map(move |tick| ((tick as f32 - range.min) / range.span(), widgets::fixed(tick, decimals)));
        inside.filter(|tick| (-1e-3..=1.001).contains(&tick.0))
    };
    let unit = label(pos2(frame.right() - 4.0, area.bottom() + 4.0), Align2::RIGHT_TOP, x_unit.to_owned());
    for (share, text) in ticks(shown.x_range()) {
        let x = area.left() + share * area.width();
        painter.vline(x, area.y_range(), (1.0, theme::LINE));
        if x + 14.0 < unit.left() || x_unit.is_empty() {
            label(pos2(x, area.bottom() + 4.0), Align2::CENTER_TOP, text);
        }
    }
    for (share, text) in ticks(shown.y_range()) {
        let y = area.bottom() - share * area.height();
        painter.hline(area.x_range(), y, (1.0, theme::LINE));
        label(pos2(area.left() - 6.0, y), Align2::RIGHT_CENTER, text);
    }
}

/// The chosen point's numbers, and buttons that do what the clicks do.
fn point_fields(ui: &mut Ui, points: &mut Vec<Point>, chosen: &mut usize, meta: Meta, name: &str) {
    let Some(&point) = points.get(*chosen) else { return };
    ui.add_space(6.0);
    ui.weak(format!("Point {}", *chosen + 1));
    widgets::at_right(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let delete =
            widgets::icon_button(ui, Icon::Trash2, &format!("Delete this point of {name}"), theme::WEAK).clicked();
        let add = widgets::icon_button(ui, Icon::Plus, &format!("Add a point to {name}"), theme::TEXT).clicked();
        for (axis, scale) in [(1, meta.scale), (0, meta.x)] {
            points[*chosen][axis] =
                field(ui, point[axis], scale, 76.0, &format!("{name}[{chosen}][{axis}]"), false).unwrap_or(point[axis]);
        }
        if delete && points.len() > 1 {
            points.remove(*chosen);
        } else if add {
            let beyond = [(point[0] + (meta.x.usual.1 - meta.x.usual.0) / 5.0).min(meta.x.valid.1), point[1]];
            let next = points.get(*chosen + 1).unwrap_or(&beyond);
            *chosen += 1;
            points.insert(*chosen, [0, 1].map(|axis| rounded(point[axis].midpoint(next[axis]))));
        }
    });
}
