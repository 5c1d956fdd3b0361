//! What a study has found.

use egui::{Align, Rect, Sense, Ui, vec2};
use egui_plot::{Line, Points, VLine};

use super::Mode;
use crate::{
    Document,
    document::Edit,
    editor::{
        chart,
        commands::Command,
        names,
        proposal::{APPLY, AS_GHOST, Proposal},
        theme::{self, ROW},
        widgets::{self, Icon},
    },
    lab::{
        bench::{MANOEUVRES, Metric, Outcome},
        study::{
            Knob, changes,
            influence::{Influence, Influences},
            sweep::Point,
            tuner::{Bound, Target, Trial},
        },
    },
    model::{Blueprint, Path},
};

const MOST_INFLUENCES: usize = 30;

pub enum Found {
    Influence(Metric, Influences),
    Sweep { knobs: Vec<Knob>, steps: usize, metrics: Vec<Metric>, points: Vec<Point> },
    Tune(Vec<Knob>, Vec<Target>, Trial),
}

/// The metric, with all that its manoeuvre gives at no further cost.
pub fn measured_with(blueprint: &Blueprint, metric: Metric) -> Vec<Metric> {
    MANOEUVRES
        .iter()
        .map(|manoeuvre| manoeuvre.metrics(blueprint))
        .find(|all| all.contains(&metric))
        .unwrap_or_default()
}

/// A property's name with its unit.
pub fn axis(document: &Document, knob: &Knob) -> String {
    let others = if knob.followers() > 0 { format!(" and {} more", knob.followers()) } else { String::new() };
    let name = format!("{}{others}", names::brief_trail(document, &knob.path));
    if knob.unit.is_empty() { name } else { format!("{name} ({})", knob.unit) }
}

fn reading(metric: Metric, outcome: &Outcome) -> String {
    outcome.as_ref().map_or_else(Clone::clone, |&value| {
        format!("{} {}", widgets::fixed(value.into(), metric.decimals), metric.unit)
    })
}

impl Found {
    pub fn answers(&self, mode: Mode, metric: Metric) -> bool {
        match self {
            Self::Influence(own, _) => mode == Mode::Influence && *own == metric,
            Self::Sweep { metrics, .. } => mode == Mode::Sweep && metrics.contains(&metric),
            Self::Tune(..) => mode == Mode::Targets,
        }
    }

    /// `fresh` is whether it is of the present tune.
    pub fn show(&self, ui: &mut Ui, document: &Document, metric: Metric, fresh: bool, commands: &mut Vec<Command>) {
        match self {
            Self::Influence(_, found) => influences(ui, document, metric, found, fresh, commands),
            Self::Sweep { knobs, steps, metrics, points } => {
                let sweep = Sweep {
                    document,
                    knobs,
                    metric,
                    index: metrics.iter().position(|own| *own == metric).unwrap_or(0),
                    points,
                };
                let chosen = if knobs.len() == 1 { sweep.line(ui) } else { sweep.grid(ui, *steps) };
                let set = |point: &Point| {
                    let settings = knobs.iter().zip(&point.values).flat_map(|(knob, &value)| knob.settings(value));
                    settings.map(|(path, value)| (path, value.into())).collect()
                };
                commands.extend(chosen.map(|point| Command::Edit(Path::ROOT, Edit::SetAll(set(point)))));
            }
            Self::Tune(knobs, targets, trial) => {
                _ = egui::ScrollArea::both()
                    .auto_shrink(false)
                    .show(ui, |ui| tune(ui, document, knobs, targets, trial, commands));
            }
        }
    }
}

fn influences(
    ui: &mut Ui,
    document: &Document,
    metric: Metric,
    Influences { missing, all }: &Influences,
    fresh: bool,
    commands: &mut Vec<Command>,
) {
    if let Some(why) = missing {
        let cures = if all.is_empty() {
            "No one property brings one about."
        } else {
            "Each of these changes brings one about."
        };
        ui.colored_label(theme::CHANGED, format!("This has no result: {why}. {cures}"));
    }
    let Some(most) = all.iter().map(|influence| influence.change.abs().max(1e-9)).reduce(f32::max) else {
        return widgets::hint(
            ui,
            if missing.is_some() { "Try Meet targets with several." } else { "No small change moves this result." },
        );
    };
    ui.weak(if fresh {
        "Click a property to go to it. Its plus adds it to the sweep."
    } else {
        "These are of an earlier tune."
    });
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for Influence { knob, tried, change } in all.iter().take(MOST_INFLUENCES) {
            let (name, effect) = (
                names::trail(document, &knob.path),
                format!("{change:+.*} {}", metric.decimals, metric.unit)
                    .replace('-', "−")
                    .replace('+', if missing.is_some() { "" } else { "+" }),
            );
            let row = widgets::list_row(ui, ui.available_width() - 8.0, &format!("{name}: {effect}"), false);
            let column = |from: f32, to: f32| {
                Rect::from_x_y_ranges(
                    row.rect.lerp_inside(vec2(from, 0.0)).x..=row.rect.lerp_inside(vec2(to, 0.0)).x,
                    row.rect.y_range(),
                )
            };
            let step = format!("{} → {} {}", widgets::figures(knob.value, 4), widgets::figures(*tried, 4), knob.unit);
            widgets::paint_text(ui, column(0.01, 0.42), Align::Min, &name, theme::plain(11.5), theme::TEXT);
            widgets::paint_text(ui, column(0.43, 0.63), Align::Max, &step, theme::plain(10.5), theme::WEAK);
            let (bar, colour) =
                (0.74 + 0.09 * change / most, if *change > 0.0 { theme::CHANGED } else { theme::ACCENT });
            ui.painter().rect_filled(column(bar.min(0.74), bar.max(0.741)).shrink2(vec2(0.0, 5.0)), 1, colour);
            widgets::paint_text(
                ui,
                widgets::inset(column(0.83, 1.0), 0.0, ROW),
                Align::Max,
                &effect,
                theme::bold(11.5),
                colour,
            );
            if widgets::end_button(ui, row.rect, Icon::Plus, &format!("Vary {}", knob.path), theme::WEAK) {
                commands.push(Command::Vary(knob.path.clone()));
            }
            if row.clicked() {
                commands.push(Command::Inspect(knob.path.clone()));
            }
        }
    });
}

fn caption(ui: &mut Ui, text: String) {
    ui.add(egui::Label::new(egui::RichText::new(text).size(11.0).weak()).wrap());
}

struct Sweep<'a> {
    document: &'a Document,
    knobs: &'a [Knob],
    metric: Metric,
    /// Of the metric, among each point's outcomes.
    index: usize,
    points: &'a [Point],
}

impl<'a> Sweep<'a> {
    fn value(&self, point: &Point) -> Option<f64> {
        point.outcomes[self.index].as_ref().ok().map(|&value| value.into())
    }

    fn span(&self) -> (f64, f64) {
        let values = || self.points.iter().filter_map(|point| self.value(point));
        (values().reduce(f64::min).unwrap_or(0.0), values().reduce(f64::max).unwrap_or(1.0))
    }

    fn present(&self, knob: &Knob) -> Option<f64> {
        knob.path.get(self.document.values())?.as_f64()
    }

    /// Makes a point's place clickable, and gives whether it was clicked.
    fn button(&self, ui: &mut Ui, rect: Rect, point: &Point) -> bool {
        let values: Vec<String> = point.values.iter().map(f64::to_string).collect();
        let text = format!("Apply {}: {}", values.join(" and "), reading(self.metric, &point.outcomes[self.index]));
        let response = ui.interact(rect, ui.make_persistent_id(&values), Sense::click());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, &text));
        response.on_hover_cursor(egui::CursorIcon::PointingHand).on_hover_text(text).clicked()
    }

    fn line(&self, ui: &mut Ui) -> Option<&'a Point> {
        let (knob, (low, high)) = (&self.knobs[0], self.span());
        let Metric { label, unit, .. } = self.metric;
        caption(ui, format!("{label} ({unit}) against {}. Click a point to apply it", axis(self.document, knob)));
        let place = |point: &Point| Some([point.values[0], self.value(point)?]);
        let (margin, side) =
            ((0.08 * (high - low)).max(self.metric.resolution().into()), 0.04 * (knob.high - knob.low).abs());
        let shown = chart::plot("sweep", ui.available_size(), true).show(ui, |plot| {
            plot.set_plot_bounds_x(knob.low.min(knob.high) - side..=knob.low.max(knob.high) + side);
            plot.set_plot_bounds_y(low - margin..=high + margin);
            if let Some(now) = self.present(knob) {
                plot.vline(VLine::new("", now).color(theme::CHANGED));
            }
            for run in self.points.split(|point| self.value(point).is_none()) {
                let places: Vec<[f64; 2]> = run.iter().filter_map(place).collect();
                plot.line(Line::new("", places.clone()).color(theme::ACCENT).width(1.5));
                plot.points(Points::new("", places).color(theme::ACCENT).radius(3.5));
            }
        });
        let on_screen = |[x, y]: [f64; 2]| {
            Rect::from_center_size(
                shown.transform.position_from_point(&egui_plot::PlotPoint::new(x, y)),
                vec2(16.0, 24.0),
            )
        };
        let mut chosen = None;
        for point in self.points {
            if place(point).is_some_and(|at| self.button(ui, on_screen(at), point)) {
                chosen = Some(point);
            }
        }
        chosen
    }

    fn grid(&self, ui: &mut Ui, steps: usize) -> Option<&'a Point> {
        caption(
            ui,
            format!("Across: {}. Up: {}", axis(self.document, &self.knobs[0]), axis(self.document, &self.knobs[1])),
        );
        let (room, (low, high)) = (ui.available_rect_before_wrap(), self.span());
        let size = room.size() / (steps + 1) as f32;
        let cell = |column: usize, row: usize| {
            Rect::from_min_size(room.min + size * vec2(column as f32, (steps - row) as f32), size).shrink(1.0)
        };
        let mut chosen = None;
        for (index, point) in self.points.iter().enumerate() {
            let (column, row) = (index % steps + 1, index / steps + 1);
            let (rect, value) = (cell(column, row), self.value(point));
            let share = value.map_or(0.0, |value| ((value - low) / (high - low).max(1e-9)) as f32);
            ui.painter().rect_filled(rect, 2, theme::WELL.lerp_to_gamma(theme::ACCENT, 0.08 + 0.55 * share));
            let text = value.map_or("–".to_owned(), |value| widgets::fixed(value, self.metric.decimals));
            widgets::paint_text(ui, rect, Align::Center, &text, theme::plain(10.5), theme::STRONG);
            if self.knobs.iter().zip(&point.values).all(|(knob, &value)| self.present(knob) == Some(value)) {
                ui.painter().rect_stroke(rect, 2, (1.5, theme::CHANGED), egui::StrokeKind::Inside);
            }
            let label = |rect: Rect, value: f64| {
                widgets::paint_text(
                    ui,
                    rect,
                    Align::Center,
                    &widgets::figures(value, 3),
                    theme::plain(10.0),
                    theme::WEAK,
                );
            };
            if row == 1 {
                label(cell(column, 0), point.values[0]);
            }
            if column == 1 {
                label(cell(0, row), point.values[1]);
            }
            if self.button(ui, rect, point) {
                chosen = Some(point);
            }
        }
        chosen
    }
}

fn tune(
    ui: &mut Ui,
    document: &Document,
    knobs: &[Knob],
    targets: &[Target],
    trial: &Trial,
    commands: &mut Vec<Command>,
) {
    if targets.is_empty() {
        return widgets::hint(ui, "The two vehicles have no result in common.");
    }
    for (target, outcome) in targets.iter().zip(&trial.outcomes) {
        let (icon, colour, verdict) = match (target.is_met(outcome), outcome) {
            (true, _) => (Icon::Check, theme::GOOD, "met".to_owned()),
            (false, Ok(_)) if target.bound == Bound::Equal => {
                (Icon::X, theme::BAD, format!("missed by {:.0}%", 100.0 * target.error(outcome).abs()))
            }
            (false, _) => (Icon::X, theme::BAD, "missed".to_owned()),
        };
        ui.horizontal(|ui| {
            ui.label(widgets::icon(icon).color(colour));
            ui.label(format!("{} {verdict}: {}", target.metric.label, reading(target.metric, outcome)));
        });
    }
    let mut proposal = Proposal { name: "tuned", changes: changes(knobs, &trial.values) };
    proposal.changes.retain(|(path, value)| path.get(document.values()).and_then(|now| now.as_f64()) != value.as_f64());
    if proposal.changes.is_empty() {
        return widgets::hint(ui, "The vehicle has this tune.");
    }
    ui.horizontal(|ui| {
        if widgets::button(ui, Icon::Check, APPLY).clicked() {
            commands.push(Command::Edit(Path::ROOT, Edit::SetAll(proposal.changes.clone())));
        }
        if widgets::button(ui, Icon::Ghost, AS_GHOST).clicked() {
            commands.push(Command::TryAsGhost(proposal.clone()));
        }
    });
    proposal.show(ui, document);
}
