//! What accounts for the gap in a result between the driven vehicle and another.

use std::sync::Arc;

use egui::{Align, Ui};

use super::table::row;
use crate::{
    editor::{
        job::Job,
        panels::study::metric_menu,
        theme,
        view::View,
        widgets::{self, Icon},
    },
    lab::{
        bench::Metric,
        session::Id,
        study::{
            metrics_of,
            reasons::{self, Reasons, Shares},
        },
    },
    model::Blueprint,
};

#[derive(Default)]
pub struct Why {
    pub metric: Option<Metric>,
    pub other: Option<Id>,
    asked: Option<(Metric, [Arc<Blueprint>; 2])>,
    job: Option<Job<Reasons>>,
    found: Option<Reasons>,
}

pub fn show(ui: &mut Ui, view: &View, why: &mut Why) {
    let driven = view.garage.driven();
    let others: Vec<_> = view.garage.running().skip(1).collect();
    let Some(other) = others.iter().find(|entry| Some(entry.id) == why.other).or(others.first()) else { return };
    let metrics = metrics_of(driven.document.blueprint());
    let usual = metrics.iter().find(|metric| metric.id == "lap_s").or(metrics.first());
    let Some(metric) = why.metric.filter(|metric| metrics.contains(metric)).or(usual.copied()) else { return };
    ui.horizontal(|ui| {
        why.metric = metric_menu(ui, Icon::Gauge, metric.label, "Result to explain", &metrics).or(why.metric);
        ui.weak("against");
        widgets::menu(ui, Icon::Ghost, &other.title(), "Vehicle to explain against", |ui| {
            let chosen = others.iter().filter(|entry| widgets::option(ui, entry.id == other.id, &entry.title()));
            why.other = chosen.map(|entry| entry.id).last().or(why.other);
        });
    });
    let pair = [driven, other].map(|entry| entry.document.blueprint().clone());
    if why.asked.as_ref().is_none_or(|asked| *asked != (metric, pair.clone())) {
        why.asked = Some((metric, pair.clone()));
        why.found = None;
        why.job = Some(Job::start(move |progress| reasons::of(&pair, metric, progress)));
    }
    if let Some(found) = why.job.as_ref().and_then(Job::take) {
        why.found = Some(found);
        why.job = None;
    }
    ui.add_space(4.0);
    why.job.iter().for_each(|job| job.show(ui));
    let Some(Reasons { results, groups, phases }) = &why.found else { return };
    let [Ok(own), Ok(base)] = *results else {
        let missing = [driven, other]
            .into_iter()
            .zip(results)
            .filter_map(|(entry, result)| Some((entry, result.as_ref().err()?)));
        return missing
            .for_each(|(entry, why)| widgets::hint(ui, &format!("{} has no such result: {why}.", entry.title())));
    };
    let text = |value| amount(view, metric, value);
    let gap = format!(
        "{} has {} and {} has {}, a gap of {}",
        driven.title(),
        text(own),
        other.title(),
        text(base),
        signed(view, metric, own - base)
    );
    ui.add(egui::Label::new(egui::RichText::new(gap).font(theme::bold(12.5)).color(theme::STRONG)).wrap());
    egui::ScrollArea::vertical().id_salt("why").auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        bars(ui, view, metric, "Each group that differs, swapped alone", groups);
        bars(ui, view, metric, "Where on the lap", phases);
        if groups.is_empty() {
            ui.add_space(10.0);
            let is_same = own == base;
            widgets::hint(
                ui,
                if is_same {
                    "Nothing that differs acts on this result."
                } else {
                    "Groups can be swapped only between vehicles with the same axles."
                },
            );
        }
    });
}

fn amount(view: &View, metric: Metric, value: f32) -> String {
    let (factor, unit) = view.settings.units.convert(metric.unit);
    format!("{} {unit}", widgets::fixed(f64::from(value) * factor, metric.decimals)).trim_end().to_owned()
}

fn signed(view: &View, metric: Metric, value: f32) -> String {
    format!("{}{}", if value <= -0.5 * metric.resolution() { "−" } else { "+" }, amount(view, metric, value.abs()))
}

fn bars(ui: &mut Ui, view: &View, metric: Metric, title: &str, shares: &Shares) {
    let most = shares
        .iter()
        .filter_map(|share| share.1.as_ref().ok())
        .fold(metric.resolution(), |most, it| most.max(it.abs()));
    if !shares.is_empty() {
        ui.add_space(10.0);
        widgets::caption(ui, title);
        ui.add_space(3.0);
    }
    for (index, (name, outcome)) in shares.iter().enumerate() {
        let (label, cells) = row(ui, 1, index % 2 == 0);
        let text = outcome.as_ref().map_or_else(Clone::clone, |&value| signed(view, metric, value));
        widgets::announce(ui, label, &format!("{name}: {text}"));
        widgets::paint_text(ui, label, Align::Min, name, theme::plain(12.0), theme::TEXT);
        let Ok(value) = *outcome else {
            widgets::paint_text(ui, cells[0], Align::Min, &text, theme::plain(11.0), theme::WEAK);
            continue;
        };
        let colour = theme::change(metric.better, value > 0.0);
        let room = widgets::inset(cells[0], 4.0, 84.0).shrink2(egui::vec2(0.0, 4.0));
        let ends = [room.center().x, room.center().x + 0.5 * room.width() * value / most];
        let bar = egui::Rect::from_x_y_ranges(ends[0].min(ends[1])..=ends[0].max(ends[1]) + 1.0, room.y_range());
        ui.painter().rect_filled(bar, 2, colour);
        widgets::paint_text(ui, widgets::inset(cells[0], 0.0, 10.0), Align::Max, &text, theme::bold(11.5), colour);
    }
}
