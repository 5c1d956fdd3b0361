//! The panel of curves: one large, which can be shaped, and the rest of its group beside it.

mod craft;
mod figures;
mod laws;
mod linkage;
mod shaker;
mod shaping;
mod tools;
mod tyres;

use egui::{Rect, Sense, Ui, vec2};

pub use self::figures::track_outline;
use self::{
    figures::{Maker, Subject},
    shaping::Shaping,
    tools::Tools,
};
use crate::{
    editor::{chart, settings::CurveGroup, theme, view::View, widgets},
    lab::{curves::Plot, sheet::Sheet},
    sim::telemetry::Along,
};

/// In a lower panel the small plots stand side by side, and the results are left out.
const TALL: f32 = 330.0;
const RESULTS_HEIGHT: f32 = 2.0 * theme::ROW + 4.0;

#[derive(Default)]
pub struct Curves {
    /// For each group, which of its figures is the large one.
    large: [usize; 6],
    /// Whether tyres show force, and not friction.
    force: bool,
    shaping: Shaping,
    tools: Tools,
    shaker: shaker::Shaker,
}

impl Curves {
    /// Makes the body's answer to the shaker the large figure of the suspension's.
    pub fn show_shaker(&mut self) {
        self.large[CurveGroup::Suspension as usize] = 3;
    }

    /// Has the large curve fitted to a table, which is called `label` in a message.
    pub fn fit_to(&mut self, label: String, sheet: Sheet) {
        self.tools.waiting = Some((label, sheet));
    }
}

#[derive(Clone, Copy)]
enum Shown {
    Law(Plot),
    Other(Maker),
}

impl Shown {
    fn figure(self, subjects: &[Subject]) -> chart::Figure {
        match self {
            Self::Law(plot) => laws::figure(plot, subjects),
            Self::Other(make) => make(subjects),
        }
    }
}

fn group(view: &View) -> Vec<Shown> {
    use Shown::{Law, Other};
    match view.settings.curves {
        CurveGroup::Tyres => vec![
            Law(Plot::LateralFriction),
            Law(Plot::LongitudinalFriction),
            Other(figures::combined_slip),
            Other(figures::handling),
            Other(tyres::against_load),
            Other(tyres::aligning_torque),
            Other(tyres::against_lean),
        ],
        CurveGroup::Suspension => vec![
            Law(Plot::Spring),
            Law(Plot::Damper),
            Other(figures::travel_histogram),
            Other(shaker::body),
            Other(shaker::loads),
        ],
        CurveGroup::Linkage => vec![
            Other(linkage::from_behind),
            Other(linkage::from_the_side),
            Other(linkage::camber),
            Other(linkage::toe),
        ],
        CurveGroup::Drivetrain => vec![Law(Plot::Torque), Law(Plot::Power), Law(Plot::Gears)],
        CurveGroup::Handling => {
            vec![Other(figures::handling), Law(Plot::SteeringLock), Other(figures::g_g), Other(figures::track_map)]
        }
        CurveGroup::Craft => craft::most_telling(view.garage.driven().document.blueprint()).map(Other).into(),
    }
}

fn make_figures(view: &View, group: &[Shown], curves: &Curves) -> Vec<chart::Figure> {
    let shown = view.sandbox.shown();
    let subjects = shown.entrants().iter().enumerate().map(|(slot, entrant)| Subject {
        world: entrant.shown(),
        telemetry: &entrant.run.telemetry,
        name: (shown.entrants().len() > 1).then(|| view.garage.title_of(entrant.id)),
        saved: view.garage.get(entrant.id).map(|entry| &**entry.document.saved_blueprint()).filter(|_| slot == 0),
        colour: view.garage.colour(entrant.id).unwrap_or(theme::TEXT),
        driven: slot == 0,
        axle: curves.shaping.axle,
        force: curves.force,
        shaken: curves.shaker.of(entrant.id),
        since: shown.together(Along::Time),
    });
    let subjects: Vec<Subject> = subjects.collect();
    group.iter().map(|shown| shown.figure(&subjects)).collect()
}

pub fn show(ui: &mut Ui, view: &mut View, curves: &mut Curves) {
    use CurveGroup::{Craft, Drivetrain, Handling, Linkage, Suspension, Tyres};
    let panel = ui.max_rect();
    let group = group(view);
    let slot = view.settings.curves as usize;
    let large = curves.large[slot].min(group.len() - 1);
    let plot = if let Shown::Law(plot) = group[large] { Some(plot) } else { None };
    curves.shaping.follow(view.garage.driven(), plot);
    if view.settings.curves == Suspension {
        curves.shaker.follow(ui.ctx(), view.sandbox.shown());
    }
    ui.horizontal(|ui| {
        let groups = [
            (Tyres, "Tyres"),
            (Suspension, "Suspension"),
            (Linkage, "Linkage"),
            (Drivetrain, "Drivetrain"),
            (Handling, "Handling"),
            (Craft, "Craft"),
        ];
        widgets::segments(ui, &mut view.settings.curves, &groups);
        widgets::at_right(ui, |ui| {
            super::plots::picture_button(ui, view, panel);
            if slot == Tyres as usize {
                widgets::segments(ui, &mut curves.force, &[(true, "Force"), (false, "Friction")]);
            }
        });
    });
    let mut room = ui.available_rect_before_wrap();
    let is_tall = room.height() > TALL;
    if is_tall {
        room.max.y -= RESULTS_HEIGHT;
        super::bench::headlines(ui, panel.with_min_y(room.bottom() + 4.0), view);
    }
    let small = group.len() - 1;
    let columns = match (is_tall, small > 4) {
        (true, false) => 1,
        (false, true) => 3,
        _ => 2,
    };
    let (mut main, side) =
        room.split_left_right_at_fraction([0.72, if is_tall { 0.62 } else { 0.56 }, 0.46][columns - 1]);
    if let Some(plot) = plot.filter(|_| curves.shaping.is_possible()) {
        let row = main.with_max_y(main.top() + theme::ROW);
        widgets::within(ui, row, |ui| curves.tools.show(ui, view, plot, &mut curves.shaping, main));
        main.min.y = row.bottom() + 4.0;
    } else if plot.is_none() && [Tyres, Linkage].contains(&view.settings.curves) {
        let row = main.with_max_y(main.top() + theme::ROW);
        widgets::within(ui, row, |ui| tools::choose_axle(ui, view, &mut curves.shaping));
        main.min.y = row.bottom() + 4.0;
    }

    let mut figures: Vec<_> = make_figures(view, &group, curves).into_iter().enumerate().collect();
    let (_, mut figure) = figures.remove(large);
    figure.is_large = true;
    figure.holds_still = curves.shaping.is_dragging();
    curves.tools.overlay(&mut figure, plot.filter(|_| !curves.force || slot != Tyres as usize));
    if let Some(drawn) = chart::draw(ui, main, figure, view.settings.units) {
        curves.shaping.handles(ui, view, &drawn, curves.force);
    }
    let cells = vec2(columns as f32, small.div_ceil(columns) as f32);
    let size = side.size() / cells;
    for (place, (index, figure)) in figures.into_iter().enumerate() {
        let at = vec2(place as f32 % cells.x, (place as f32 / cells.x).floor());
        let cell = widgets::inset(Rect::from_min_size(side.min + size * at, size - vec2(0.0, 2.0)), 10.0, 0.0);
        let name = format!("Enlarge {}", figure.title);
        chart::draw(ui, cell, figure, view.settings.units);
        let button = ui.interact(cell, ui.make_persistent_id(("small", index)), Sense::click());
        button.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, &name));
        if button.hovered() {
            ui.painter().rect_stroke(cell.expand(2.0), 4, (1.0, theme::HOVERED), egui::StrokeKind::Outside);
        }
        if button.on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
            curves.large[slot] = index;
        }
    }
}
