//! The words on a plot: its legend, its lines' names, its peaks and what it comes to.

use egui::{Align, Align2, Rect, Shape, Ui, vec2};

use super::figure::{Drawn, Figure};
use crate::editor::{theme, units::Units, widgets};

const LINE: f32 = 15.0;

pub(super) fn write(ui: &Ui, figure: &Figure, drawn: &Drawn, beside_title: Rect, units: Units) {
    let frame = drawn.frame();
    let painter = ui.painter_at(frame);
    if !figure.note.is_empty() {
        let fits = widgets::text_width(ui, &figure.note, theme::plain(11.0)) < beside_title.width();
        if fits {
            widgets::paint_text(ui, beside_title, Align::Max, &figure.note, theme::plain(11.0), theme::CHANGED);
        } else {
            let text = painter.layout(figure.note.clone(), theme::plain(10.0), theme::CHANGED, frame.width() - 10.0);
            painter.rect_filled(Rect::from_min_size(frame.min, text.size() + vec2(10.0, 6.0)), 3, theme::SMOKE);
            painter.galley(frame.min + vec2(5.0, 3.0), text, theme::CHANGED);
        }
        widgets::announce(ui, beside_title, &figure.note);
    }
    if !figure.is_large {
        return;
    }
    for stroke in figure.lines.iter().filter(|stroke| stroke.labelled) {
        let Some(last) = stroke.points.last().map(|&end| drawn.place(end)) else { continue };
        // A name stands short of the line's end, where a handle may be.
        let mut places = stroke.points.iter().rev().map(|&point| drawn.place(point));
        let short =
            places.find(|place| place.x < last.x - 84.0).filter(|_| stroke.name.len() > 2 && stroke.points.len() > 2);
        let end = short.unwrap_or(last);
        let (anchor, shift) =
            if stroke.name.len() > 2 { (Align2::RIGHT_BOTTOM, -2.0) } else { (Align2::LEFT_BOTTOM, 7.0) };
        painter.text(end + vec2(shift, -3.0), anchor, &stroke.name, theme::plain(10.0), theme::WEAK);
    }
    peaks(ui, figure, drawn, units);
    legend(ui, figure, drawn);
    if let Some((unit, ends)) = figure.key {
        let (factor, unit) = units.convert(unit);
        let bar = Rect::from_min_size(frame.left_bottom() + vec2(10.0, -28.0), vec2(120.0, 7.0));
        painter.rect_filled(bar.expand(6.0).with_max_y(frame.bottom() - 3.0), 4, theme::SMOKE);
        for step in 0..30 {
            let piece = Rect::from_min_size(bar.min + vec2(4.0 * step as f32, 0.0), vec2(4.5, 7.0));
            painter.rect_filled(piece, 0, theme::heat(step as f32 / 29.0));
        }
        let [low, high] =
            ends.map(|end| widgets::fixed(end * factor, if (ends[1] - ends[0]) * factor < 10.0 { 2 } else { 0 }));
        painter.text(bar.left_bottom(), Align2::LEFT_TOP, low, theme::plain(10.0), theme::TEXT);
        painter.text(bar.right_bottom(), Align2::RIGHT_TOP, format!("{high} {unit}"), theme::plain(10.0), theme::TEXT);
    }
}

/// Each label goes above its peak, or below where a higher curve runs there, and further where a label is in the way.
fn peaks(ui: &Ui, figure: &Figure, drawn: &Drawn, units: Units) {
    let painter = ui.painter_at(drawn.frame());
    let [(x_factor, x_unit), (y_factor, y_unit)] = [figure.x.1, figure.y_unit].map(|unit| units.convert(unit));
    let mut peaks = figure.peaks.clone();
    peaks.sort_by(|a, b| b.0[1].total_cmp(&a.0[1]));
    let mut taken: Vec<(Rect, String)> = Vec::new();
    for ([x, y], colour) in peaks {
        let at = drawn.place([x, y]);
        let text =
            format!("{} {y_unit} at {} {x_unit}", widgets::figures(y * y_factor, 3), widgets::figures(x * x_factor, 3));
        let text = text.trim_end().replace("  ", " ").replace(" °", "°");
        if !drawn.frame().contains(at) || taken.iter().any(|other| other.1 == text) {
            continue;
        }
        let size = vec2(widgets::text_width(ui, &text, theme::bold(11.0)) + 6.0, LINE);
        let mut room = Align2::CENTER_BOTTOM.anchor_size(at - vec2(0.0, 9.0), size);
        room = room.translate(vec2(
            (drawn.frame().right() - room.right()).min(0.0) + (drawn.frame().left() - room.left()).max(0.0),
            0.0,
        ));
        let is_covered = taken.iter().any(|other| other.0.translate(vec2(0.0, 9.0)).expand(4.0).intersects(room));
        room = room.translate(vec2(0.0, if is_covered { 18.0 + LINE } else { 0.0 }));
        while taken.iter().any(|other| other.0.intersects(room)) {
            room = room.translate(vec2(0.0, if is_covered { 2.0 } else { -2.0 }));
        }
        painter.vline(at.x, at.y - 5.0..=at.y + 5.0, (1.5, colour));
        painter.rect_filled(room, 3, theme::SMOKE);
        painter.text(room.center(), Align2::CENTER_CENTER, &text, theme::bold(11.0), colour);
        widgets::announce(ui, room, &format!("Peak {text}"));
        taken.push((room, text));
    }
}

/// In whichever corner hides the fewest points.
fn legend(ui: &Ui, figure: &Figure, drawn: &Drawn) {
    let frame = drawn.frame().shrink(8.0);
    let listed: Vec<_> =
        figure.lines.iter().filter(|stroke| stroke.listed).take((0.5 * frame.height() / LINE) as usize).collect();
    let widths = listed.iter().map(|stroke| widgets::text_width(ui, &stroke.name, theme::plain(11.0)));
    let Some(width) = widths.reduce(f32::max) else { return };
    let size = vec2((width + 40.0).min(frame.width()), LINE * listed.len() as f32 + 8.0);
    let corners = [Align2::RIGHT_BOTTOM, Align2::LEFT_TOP, Align2::RIGHT_TOP, Align2::LEFT_BOTTOM];
    let points = || figure.lines.iter().filter(|stroke| stroke.frames).flat_map(|stroke| &stroke.points);
    let hidden = |room: &Rect| points().filter(|&&point| room.expand(10.0).contains(drawn.place(point))).count();
    let room = corners
        .map(|corner| corner.align_size_within_rect(size, frame))
        .into_iter()
        .min_by_key(hidden)
        .unwrap_or(frame);
    let painter = ui.painter_at(room);
    painter.rect_filled(room, 4, theme::SMOKE);
    for (index, stroke) in listed.into_iter().enumerate() {
        let row = Rect::from_min_size(room.min + vec2(8.0, 4.0 + LINE * index as f32), vec2(size.x - 12.0, LINE));
        let sample = [row.left_center(), row.left_center() + vec2(18.0, 0.0)];
        let gap = if stroke.dashed { 3.0 } else { 0.0 };
        painter.extend(Shape::dashed_line(&sample, (stroke.width.max(1.4), stroke.colour), 4.0, gap));
        widgets::paint_text(
            ui,
            widgets::inset(row, 24.0, 0.0),
            Align::Min,
            &stroke.name,
            theme::plain(11.0),
            theme::TEXT,
        );
        widgets::announce(ui, row, &stroke.name);
    }
}
