//! Choosing a component by clicking it, and dragging its handles to move and size it.

use egui::{Align2, Color32, CursorIcon, Pos2, Rect, Sense, Ui, Vec2, WidgetInfo};
use glam::{Quat, Vec3};
use rapier3d::{
    parry::{
        query::RayCast,
        shape::{ConvexPolyhedron, Cuboid},
    },
    prelude::{Pose, Ray},
};
use serde_json::Value;

use crate::{
    Document,
    document::{Edit, Handle},
    editor::{
        pen::{Pen, tag, tag_size},
        theme, widgets,
    },
    model::{Path, Step},
    sim::RunningVehicle,
};

/// How long an arrow is on screen, at its longest.
const ARROW: f32 = 64.0;
/// The width of a spot that can be dragged.
const GRIP: f32 = 18.0;
const AXES: [&str; 3] = ["sideways", "up", "forward"];
/// Along each of the body's axes, and against it.
const WAYS: [[&str; 2]; 3] = [["left", "right"], ["up", "down"], ["forward", "back"]];

/// A drag, as it began. Working from there keeps rounding from adding up, and holds while the vehicle drives on.
pub struct Drag {
    handle: Handle,
    values: Value,
    start: Pos2,
    /// How far one metre along the axis goes on screen.
    metre: Vec2,
}

/// Where a handle's box is now, for itself and then for its twin.
fn places(handle: &Handle, vehicle: &RunningVehicle) -> impl Iterator<Item = (Vec3, Quat)> {
    let centre = handle.wheel.and_then(|wheel| vehicle.wheels().get(wheel)).map_or(handle.centre, |wheel| wheel.hub);
    let [x, y, z, w] = handle.rotation.to_array();
    [(centre, handle.rotation)]
        .into_iter()
        .chain(handle.mirrored.then(|| (centre.with_x(-centre.x), Quat::from_xyzw(x, -y, -z, w))))
}

/// What a ray in the body's axes points at. Something small wins over what it is in or just behind.
pub(super) fn pick(handles: &[Handle], vehicle: &RunningVehicle, ray: &Ray) -> Option<Path> {
    let struck = handles.iter().filter(|handle| handle.pickable).filter_map(|handle| {
        let distances = places(handle, vehicle).filter_map(|(centre, rotation)| {
            Cuboid::new(handle.half).cast_ray(&Pose::from_parts(centre, rotation), ray, 1e4, false)
        });
        Some((distances.reduce(f32::min)? + 0.25 * handle.half.length(), &handle.item))
    });
    struck.min_by(|a, b| a.0.total_cmp(&b.0)).map(|nearest| nearest.1.clone())
}

fn of_selection<'a>(handles: &'a [Handle], selected: &Path) -> Option<&'a Handle> {
    let holders = handles.iter().filter(|handle| selected.starts_with(&handle.item));
    let handle = holders.max_by_key(|handle| handle.item.steps().len())?;
    // A group's page, such as that of a seat's action, is about the group unless it has a handle of its own.
    selected.steps()[handle.item.steps().len()..].iter().all(Step::is_key).then_some(handle)
}

/// One of the body's axes as a handle's numbers have it. A game's file may have other axes than the body's.
struct FileAxis {
    letter: &'static str,
    colour: Color32,
    is_reversed: bool,
}

impl FileAxis {
    fn of(handle: Option<&Handle>, axis: usize) -> Self {
        let turn = handle.and_then(|handle| handle.position.as_ref());
        let way = turn.map_or(Vec3::AXES[axis], |(_, turn)| turn.col(axis));
        let in_file = way.abs().max_position();
        let (letter, colour) = theme::AXES[in_file];
        Self { letter, colour, is_reversed: way[in_file] < 0.0 }
    }
}

/// Draws the handles of what is `selected`, and gives the edit that dragging one makes.
pub(super) fn show(
    ui: &Ui,
    pen: Pen,
    handles: &[Handle],
    (document, selected): (&Document, &Path),
    vehicle: &RunningVehicle,
    drag: &mut Option<Drag>,
) -> Option<Edit> {
    let handle = of_selection(handles, selected)?;
    let hull = (handle.hull.len() > 3).then(|| ConvexPolyhedron::from_convex_hull(&handle.hull)).flatten();
    let twin = handles.iter().filter(|other| Some(&other.item) == handle.twin.as_ref());
    for (index, (centre, rotation)) in
        places(handle, vehicle).chain(twin.flat_map(|twin| places(twin, vehicle))).enumerate()
    {
        let colour = theme::CHANGED.gamma_multiply(if index == 0 { 1.0 } else { 0.45 });
        match &hull {
            Some(hull) => pen.placed(centre, rotation).outline(hull, colour),
            None => pen.placed(centre, rotation).cuboid(handle.half, 1.3, colour),
        }
    }
    let (centre, rotation) = places(handle, vehicle).next()?;
    let middle = pen.point(centre)?;
    let metre = |at: Vec3, way: Vec3| Some((pen.point(at + way * 0.05)? - pen.point(at)?) / 0.05);
    let longest = Vec3::AXES.iter().filter_map(|way| metre(centre, *way)).map(Vec2::length).fold(1e-3, f32::max);
    // An axis that points at the camera cannot be dragged along.
    let usable = |metre: &Vec2| metre.length() > 0.15 * longest;
    let mut edit = None;
    let mut taken = Vec::new();
    for (axis, name) in AXES.into_iter().enumerate() {
        let FileAxis { letter, colour, .. } = FileAxis::of(Some(handle), axis);
        if let Some(metre) = metre(centre, Vec3::AXES[axis]).filter(usable).filter(|_| handle.position.is_some()) {
            let tip = middle + metre * (ARROW / longest);
            taken.push(tip);
            pen.painter.line_segment([middle, tip], (4.5, theme::SMOKE));
            pen.painter.line_segment([middle, tip], (2.0, colour));
            let (radius, moved) = grip(ui, pen, (tip, metre), &format!("Move {name}"), (handle, document), drag);
            pen.painter.circle(tip, radius + 2.5, colour, (1.0, theme::WELL));
            pen.painter.text(tip, Align2::CENTER_CENTER, letter, theme::bold(10.0), theme::WELL);
            edit = edit.or(moved.map(|(drag, metres)| drag.handle.moved(&drag.values, Vec3::AXES[axis] * metres)));
        }
    }
    for (axis, name) in AXES.into_iter().enumerate() {
        let colour = FileAxis::of(Some(handle), axis).colour;
        let outward = rotation * -Vec3::AXES[axis];
        let face = centre + outward * handle.half[axis];
        if let Some(metre) = metre(face, outward).filter(usable).filter(|_| handle.sizes[axis].is_some()) {
            // It stands further out if it would hide another.
            let on_face = pen.point(face)?;
            let mut places = (0..8).map(|step| on_face + metre.normalized() * (10.0 + 6.0 * step as f32));
            let is_free = |place: &Pos2| taken.iter().all(|other| (*other - *place).abs().max_elem() >= GRIP);
            let knob = places.find(is_free).unwrap_or(on_face);
            taken.push(knob);
            let (radius, moved) = grip(ui, pen, (knob, metre), &format!("Size {name}"), (handle, document), drag);
            pen.painter.rect(
                Rect::from_center_size(knob, Vec2::splat(1.8 * radius)),
                1,
                colour,
                (1.0, theme::WELL),
                egui::StrokeKind::Outside,
            );
            edit = edit.or(moved
                .map(|(drag, metres)| drag.handle.resized(&drag.values, axis, 1.0 + metres / drag.handle.half[axis])));
        }
    }
    edit.map(Edit::SetAll)
}

/// The axes of what is `selected`, or else those of the file, at the right and below the height `top`.
pub(super) fn compass(ui: &Ui, pen: Pen, handles: &[Handle], selected: Option<&Path>, top: f32) {
    // A game's own handles come after those of its estimates.
    let handle = selected.and_then(|selected| of_selection(handles, selected)).or(handles.last());
    let middle = Pos2::new(pen.rect.right() - 96.0, top + 76.0);
    let mut taken: Vec<Rect> = Vec::new();
    let ways = Vec3::AXES
        .map(|way| pen.point(way * 0.05).zip(pen.point(Vec3::ZERO)).map_or(Vec2::ZERO, |(tip, root)| tip - root));
    let longest = ways.iter().map(|way| way.length()).fold(1e-6, f32::max);
    for (axis, way) in ways.into_iter().enumerate() {
        let FileAxis { letter, colour, is_reversed } = FileAxis::of(handle, axis);
        let name = &format!("{letter} {}", WAYS[axis][usize::from(is_reversed)]);
        let way = if is_reversed { -way } else { way };
        if way.length() > 0.15 * longest {
            let tip = middle + way * (26.0 / longest);
            pen.painter.line_segment([middle, tip], (2.0, colour));
            let size = tag_size(pen.painter, name);
            let mut room = Rect::from_center_size(tip + way.normalized() * Vec2::new(32.0, 13.0), size);
            // Two axes can point the same way on the screen.
            while taken.iter().any(|other| other.intersects(room)) {
                room = room.translate(way.normalized());
            }
            taken.push(room);
            widgets::announce(ui, tag(pen.painter, room.center(), Align2::CENTER_CENTER, name, colour), name);
        }
    }
}

/// A spot that can be dragged. Gives the radius to draw it at, and while it is dragged, how many metres it has gone.
fn grip<'a>(
    ui: &Ui,
    pen: Pen,
    (at, metre): (Pos2, Vec2),
    name: &str,
    (handle, document): (&Handle, &Document),
    drag: &'a mut Option<Drag>,
) -> (f32, Option<(&'a Drag, f32)>) {
    let response = ui.interact(
        Rect::from_center_size(at, Vec2::splat(GRIP)).intersect(pen.rect),
        ui.make_persistent_id(name),
        Sense::drag(),
    );
    response.widget_info(|| WidgetInfo::labeled(egui::Role::Button, true, name));
    let response = response.on_hover_cursor(CursorIcon::Grab).on_hover_text(name);
    if response.drag_started() {
        let start = ui.input(|input| input.pointer.press_origin()).unwrap_or(at);
        *drag = Some(Drag { handle: handle.clone(), values: document.values().clone(), start, metre });
    }
    let pointer = response.interact_pointer_pos().filter(|_| response.dragged());
    let moved = drag
        .as_ref()
        .zip(pointer)
        .map(|(drag, pointer)| (drag, (pointer - drag.start).dot(drag.metre) / drag.metre.length_sq()));
    (if response.hovered() || response.dragged() { 7.0 } else { 5.0 }, moved)
}
