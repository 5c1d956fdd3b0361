//! The handles on the large curve.

use std::sync::Arc;

use egui::{Align2, Color32, CursorIcon, PointerButton, Pos2, Rect, Role, Sense, Shape, Ui, WidgetInfo, vec2};

use super::laws::scale;
use crate::{
    Document,
    document::Edit,
    editor::{chart::Drawn, commands::Command, garage::Entry, theme, view::View},
    lab::{
        curves::{Plot, Point, axle_name, handles::Handle, keys::Changes, shaping::Shaper, upkeep::unshare},
        session::Id,
    },
    model::{Blueprint, Path},
};

#[derive(Default)]
pub struct Shaping {
    /// The axle that is shaped, or all.
    pub axle: Option<usize>,
    /// What the rest was worked out for.
    of: Option<(Choice, Arc<Blueprint>)>,
    curves: Vec<Curve>,
    grab: Option<Grab>,
}

/// A vehicle, its plot and its axle.
type Choice = (Id, Option<Plot>, Option<usize>);

/// A line with handles. Axles that follow one law have one between them.
struct Curve {
    axle: Option<usize>,
    shaper: Shaper,
    handles: Vec<Handle>,
}

/// A drag works from the tune with which it began, so that coming back undoes it.
struct Grab {
    shaper: Shaper,
    /// From the pointer to the handle.
    offset: egui::Vec2,
    last: Option<Point>,
}

fn share_a_law(blueprint: &Blueprint, plot: Plot) -> bool {
    let suspensions = &blueprint.vehicle().suspensions;
    blueprint.wheels.windows(2).all(|pair| match plot {
        Plot::Spring | Plot::Damper => suspensions[pair[0].suspension].spring == suspensions[pair[1].suspension].spring,
        _ => !plot.is_of_wheels() || blueprint.tyre(&pair[0]).grip == blueprint.tyre(&pair[1]).grip,
    })
}

/// A shaper for one axle alone, which is first given its own tyre or suspension if it needs that.
fn set_apart(document: &mut Document, plot: Plot, axle: Option<usize>, commands: &mut Vec<Command>) -> Option<Shaper> {
    for (path, edit) in axle.into_iter().flat_map(|axle| unshare(document, plot, axle)).collect::<Vec<_>>() {
        document.edit(&path, edit.clone()).ok()?;
        commands.push(Command::Shape(plot.about().title, path, edit));
    }
    Shaper::new(document, plot, axle)
}

fn command(plot: Plot, changes: Changes) -> Command {
    match changes.is_empty() {
        true => Command::Object("Nothing in this vehicle's file takes the curve that way".to_owned()),
        false => Command::Shape(plot.about().title, Path::ROOT, Edit::SetAll(changes)),
    }
}

impl Shaping {
    pub fn follow(&mut self, entry: &Entry, plot: Option<Plot>) {
        let blueprint = entry.document.blueprint();
        self.axle = self.axle.filter(|&axle| axle < blueprint.rows().len());
        let choice = (entry.id, plot, self.axle);
        let known = self.of.as_ref().filter(|of| of.0 == choice).map(|of| &of.1);
        if known.is_some_and(|known| Arc::ptr_eq(known, blueprint)) {
            return;
        }
        self.grab = self.grab.take().filter(|_| known.is_some());
        self.of = Some((choice, blueprint.clone()));
        let axles: Vec<Option<usize>> = match plot {
            _ if self.grab.is_some() => self.curves.iter().map(|curve| curve.axle).collect(),
            Some(plot) if !plot.is_of_wheels() => vec![None],
            Some(plot) if self.axle.is_none() && !share_a_law(blueprint, plot) => {
                (0..blueprint.rows().len()).map(Some).collect()
            }
            _ => vec![self.axle],
        };
        let curve = |axle| {
            let shaper = Shaper::new(&entry.document, plot?, axle)?;
            Some(Curve { axle, handles: shaper.handles(), shaper })
        };
        self.curves = axles.into_iter().filter_map(curve).collect();
    }

    pub fn is_possible(&self) -> bool {
        !self.curves.is_empty()
    }

    pub fn is_dragging(&self) -> bool {
        self.grab.is_some()
    }

    pub fn first(&self) -> Option<&Shaper> {
        self.curves.first().map(|curve| &curve.shaper)
    }

    /// Does something to these plots' curves, for each line that has handles, as one step of undo.
    pub fn apply(&self, view: &mut View, plots: &[Plot], shape: impl Fn(&Shaper) -> Changes) {
        let mut document = view.garage.driven().document.clone();
        for (curve, &plot) in self.curves.iter().flat_map(|curve| plots.iter().map(move |plot| (curve, plot))) {
            let changes =
                set_apart(&mut document, plot, curve.axle, view.commands).map(|it| shape(&it)).unwrap_or_default();
            // The command says why, if it is refused.
            _ = document.edit(&Path::ROOT, Edit::SetAll(changes.clone()));
            view.commands.push(command(plot, changes));
        }
    }

    pub fn handles(&mut self, ui: &mut Ui, view: &mut View, drawn: &Drawn, force: bool) {
        let held = self.grab.is_some();
        let mut is_still_held = false;
        for curve in &self.curves {
            let line = curve.shaper.line();
            let plot = line.plot;
            let up = scale(line, force);
            let value = |at: Pos2| [drawn.value(at)[0], drawn.value(at)[1] / up];
            let owner = curve.axle.map(|axle| format!("{} ", axle_name(axle, line.blueprint.rows().len())));
            let colour = curve.axle.map_or(theme::STRONG, theme::axle);
            let alone = |view: &mut View| {
                set_apart(&mut view.garage.driven().document.clone(), plot, curve.axle, view.commands)
            };
            for (index, handle) in curve.handles.iter().enumerate() {
                let place = drawn.place([handle.at[0], handle.at[1] * up]);
                if handle.moves == [false; 2] || !drawn.frame().expand(6.0).contains(place) && !held {
                    continue;
                }
                let name = format!("{}{}", owner.as_deref().unwrap_or_default(), handle.name);
                let id = ui.make_persistent_id(("handle", curve.axle, index));
                let response =
                    ui.interact(Rect::from_center_size(place, vec2(18.0, 18.0)), id, Sense::click_and_drag());
                response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Handle: {name}")));
                if response.drag_started_by(PointerButton::Primary) {
                    let offset =
                        ui.input(|input| input.pointer.press_origin()).map_or(egui::Vec2::ZERO, |at| place - at);
                    self.grab = alone(view).map(|shaper| Grab { shaper, offset, last: None });
                }
                if let Some((grab, pointer)) = self
                    .grab
                    .as_mut()
                    .zip(response.interact_pointer_pos())
                    .filter(|_| response.dragged() || response.drag_stopped())
                {
                    is_still_held = response.dragged();
                    let to = value(released_at(ui).unwrap_or(pointer) + grab.offset);
                    if grab.last.replace(to) != Some(to) {
                        view.commands.push(command(plot, grab.shaper.drag(index, to)));
                    }
                } else if response.secondary_clicked() && curve.shaper.is_table() {
                    let changes = alone(view).map(|shaper| shaper.remove_point(index));
                    view.commands.extend(changes.map(|changes| command(plot, changes)));
                }
                let is_lit = response.hovered() || response.dragged();
                let is_named =
                    is_lit || curve.axle == self.curves[0].axle && handle.moves != [true; 2] && plot != Plot::Gears;
                paint(ui, drawn, place, handle.moves, colour, is_lit, is_named.then_some(&handle.name));
                response.on_hover_and_drag_cursor(match handle.moves {
                    [true, true] => CursorIcon::Move,
                    [true, false] => CursorIcon::ResizeHorizontal,
                    _ => CursorIcon::ResizeVertical,
                });
            }
        }
        self.grab = self.grab.take().filter(|_| is_still_held);
        self.add_point(view, drawn, force);
    }

    /// A double click adds one to the nearest table.
    fn add_point(&self, view: &mut View, drawn: &Drawn, force: bool) {
        let Some(pointer) = drawn.response.interact_pointer_pos().filter(|_| drawn.response.double_clicked()) else {
            return;
        };
        let [x, y] = drawn.value(pointer);
        let height = |curve: &Curve| y / scale(curve.shaper.line(), force);
        let off = |curve: &Curve| (curve.shaper.line().at(x) - height(curve)).abs();
        let tables = self.curves.iter().filter(|curve| curve.shaper.is_table());
        let Some(curve) = tables.min_by(|a, b| off(a).total_cmp(&off(b))) else { return };
        let plot = curve.shaper.line().plot;
        let shaper = set_apart(&mut view.garage.driven().document.clone(), plot, curve.axle, view.commands);
        view.commands.extend(shaper.map(|shaper| command(plot, shaper.add_point([x.max(0.0), height(curve)]))));
    }
}

/// In a slow frame the pointer may have gone on since.
fn released_at(ui: &Ui) -> Option<Pos2> {
    let release = |event: &egui::Event| match *event {
        egui::Event::PointerButton { pos, pressed: false, .. } => Some(pos),
        _ => None,
    };
    ui.input(|input| input.events.iter().find_map(release))
}

/// A ring moves freely, and a diamond one way.
fn paint(ui: &Ui, drawn: &Drawn, at: Pos2, moves: [bool; 2], colour: Color32, is_lit: bool, name: Option<&String>) {
    let painter = ui.painter_at(drawn.frame().expand(8.0));
    let (size, fill) = if is_lit { (6.5, colour) } else { (5.0, theme::WELL) };
    if moves == [true; 2] {
        painter.circle(at, size, fill, (1.8, colour));
    } else {
        let corners = [vec2(0.0, -1.25), vec2(1.25, 0.0), vec2(0.0, 1.25), vec2(-1.25, 0.0)];
        painter.add(Shape::convex_polygon(corners.map(|corner| at + corner * size).into(), fill, (1.8, colour)));
    }
    let is_at_right = at.x > drawn.frame().right() - 120.0;
    let (anchor, shift) = if is_at_right { (Align2::RIGHT_TOP, -6.0) } else { (Align2::LEFT_TOP, 9.0) };
    if let Some(name) = name {
        painter.text(
            at + vec2(shift, 7.0),
            anchor,
            name,
            theme::plain(10.5),
            if is_lit { theme::STRONG } else { theme::TEXT },
        );
    }
}
