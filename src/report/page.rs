//! A comparison as one HTML page that needs nothing else: results, plots and the properties that differ.

use std::fmt::Write;

use super::drawing::{COLOURS, Drawing, escaped};
use crate::{
    document::{
        Document,
        diff::{brief, differences},
    },
    lab::bench::{Better, Manoeuvre, Metric, Outcome, Results},
    lab::specs::{SPECS, Spec},
    sim::{
        channel::Channel,
        telemetry::{Along, Telemetry},
    },
};

const STYLE: &str = "body{font:15px/1.45 system-ui,sans-serif;max-width:1100px;margin:2em auto;padding:0 1em;color:#1d2330}\
table{border-collapse:collapse;margin:1em 0}th,td{padding:.3em .9em;border-bottom:1px solid #e2e5ea;text-align:right;\
font-variant-numeric:tabular-nums;max-width:20em;overflow-wrap:anywhere}th:first-child,td:first-child{text-align:left}\
.best{font-weight:700}.none,small{color:#737b89}h3{margin-bottom:0}.plots{display:flex;flex-wrap:wrap;gap:1em}\
svg{width:530px;max-width:100%}";

/// What one vehicle did in one manoeuvre.
pub(crate) struct Performance {
    pub manoeuvre: &'static Manoeuvre,
    pub results: Results,
    pub telemetry: Option<Telemetry>,
}

/// A vehicle with its performances. All entries of a report have the same manoeuvres, in the same order.
pub(crate) struct Entry<'a> {
    pub name: String,
    pub document: &'a Document,
    pub performances: Vec<Performance>,
}

impl Entry<'_> {
    /// Those of manoeuvres that do not apply are among them, each with that as its reason.
    pub fn results(&self) -> impl Iterator<Item = &(Metric, Outcome)> {
        self.performances.iter().flat_map(|performance| &performance.results)
    }
}

/// The manoeuvres that apply to any of them, each with its index among an entry's performances.
fn applying(entries: &[Entry]) -> impl Iterator<Item = (usize, &'static Manoeuvre)> {
    let all = entries.iter().take(1).flat_map(|entry| &entry.performances).map(|performance| performance.manoeuvre);
    all.enumerate().filter(|(_, manoeuvre)| entries.iter().any(|entry| manoeuvre.applies(entry.document.blueprint())))
}

/// Each metric that applies to any entry, with every entry's outcome.
pub(crate) fn rows(entries: &[Entry]) -> Vec<(Metric, Vec<Outcome>)> {
    let mut rows: Vec<(Metric, Vec<Outcome>)> = Vec::new();
    for (index, _) in applying(entries) {
        for &(metric, _) in entries.iter().flat_map(|entry| &entry.performances[index].results) {
            if rows.iter().all(|row| row.0.id != metric.id) {
                rows.push((metric, entries.iter().map(|entry| metric.among(entry.results())).collect()));
            }
        }
    }
    rows
}

/// Each spec that any entry has, with every entry's as text.
pub(crate) fn spec_rows(entries: &[Entry]) -> impl Iterator<Item = (&'static Spec, Vec<String>)> {
    SPECS.iter().filter_map(|spec| {
        let values = || entries.iter().map(|entry| spec.of(entry.document.blueprint()));
        let text = |value: Option<f32>| value.map_or("–".to_owned(), |value| format!("{value:.*}", spec.decimals));
        values().any(|value| value.is_some()).then(|| (spec, values().map(text).collect()))
    })
}

/// The best of these values, if the metric has a better direction and they are not all alike.
fn best(metric: &Metric, values: impl Iterator<Item = f32> + Clone) -> Option<f32> {
    let low = values.clone().reduce(f32::min)?;
    let high = values.reduce(f32::max)?;
    match metric.better {
        Better::Higher if high > low => Some(high),
        Better::Lower if high > low => Some(low),
        _ => None,
    }
}

pub(crate) fn html(entries: &[Entry]) -> String {
    let mut page = String::new();
    // Writing to a string cannot fail.
    let _ = write_page(&mut page, entries);
    page
}

fn write_page(page: &mut String, entries: &[Entry]) -> std::fmt::Result {
    let title = escaped(&entries.iter().map(|entry| entry.name.as_str()).collect::<Vec<_>>().join(" · "));
    let names = entries.iter().zip(COLOURS.iter().cycle()).map(|(entry, colour)| (colour, escaped(&entry.name)));
    let heading: String =
        names.clone().map(|(colour, name)| format!("<th style=\"color:{colour}\">{name}</th>")).collect();
    let legend: String = names.map(|(colour, name)| format!(" <b style=\"color:{colour}\">━ {name}</b>")).collect();
    writeln!(
        page,
        "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width\">"
    )?;
    writeln!(page, "<title>{title}</title><style>{STYLE}</style>\n<h1>{title}</h1>")?;
    writeln!(page, "<h2>Specs</h2>\n<table><tr><th></th>{heading}</tr>")?;
    for (spec, cells) in spec_rows(entries) {
        let cells: String = cells.iter().map(|cell| format!("<td>{cell}</td>")).collect();
        writeln!(page, "<tr><td>{} <small>{}</small></td>{cells}</tr>", spec.label, spec.unit)?;
    }
    writeln!(page, "</table>\n<h2>Results</h2>\n<table><tr><th></th>{heading}</tr>")?;
    for (metric, outcomes) in rows(entries) {
        let best = best(&metric, outcomes.iter().filter_map(|outcome| outcome.as_ref().ok().copied()));
        write!(page, "<tr><td>{} <small>{}</small></td>", escaped(metric.label), metric.unit)?;
        for outcome in &outcomes {
            match outcome {
                Ok(value) => write!(
                    page,
                    "<td{}>{value:.*}</td>",
                    if Some(*value) == best { " class=\"best\"" } else { "" },
                    metric.decimals
                )?,
                Err(why) => write!(page, "<td class=\"none\">{}</td>", escaped(why))?,
            }
        }
        writeln!(page, "</tr>")?;
    }
    writeln!(page, "</table>\n<h2>Plots</h2>")?;
    for (index, manoeuvre) in applying(entries) {
        writeln!(
            page,
            "<h3>{}</h3><p><small>{}{legend}</small></p><div class=\"plots\">",
            manoeuvre.title, manoeuvre.about
        )?;
        let records: Vec<Option<&Telemetry>> =
            entries.iter().map(|entry| entry.performances[index].telemetry.as_ref()).collect();
        let along =
            if ["lap", "lane_change", "ride"].contains(&manoeuvre.name) { Along::Distance } else { Along::Time };
        for channel in manoeuvre.channels.iter().take(2).filter_map(|id| Channel::named(id)) {
            write_plot(page, channel, along, &records)?;
        }
        writeln!(page, "</div>")?;
    }
    writeln!(page, "<h2>Properties that differ</h2>\n<table><tr><th></th>{heading}</tr>")?;
    for difference in differences(&entries.iter().map(|entry| entry.document).collect::<Vec<_>>()) {
        let cells: String =
            difference.values.iter().map(|value| format!("<td>{}</td>", escaped(&brief(value.as_ref())))).collect();
        writeln!(
            page,
            "<tr><td>{} <small>{}</small></td>{cells}</tr>",
            escaped(&difference.path.to_string()),
            difference.unit
        )?;
    }
    writeln!(page, "</table></html>")
}

fn write_plot(page: &mut String, channel: &Channel, along: Along, records: &[Option<&Telemetry>]) -> std::fmt::Result {
    let trace = |record: &Option<&Telemetry>| {
        record.and_then(|record| Some(record.trace(channel.column(0), along, record.span(along)?, 400)))
    };
    let traces: Vec<Vec<[f64; 2]>> = records.iter().map(|record| trace(record).unwrap_or_default()).collect();
    let wheel = if channel.is_plural() { ", the first" } else { "" };
    let unit = if channel.unit.is_empty() { String::new() } else { format!(" ({})", channel.unit) };
    let drawing = Drawing {
        title: format!("{}{wheel}{unit}", channel.label),
        x_label: if along == Along::Time { "Time (s)" } else { "Distance (m)" }.to_owned(),
        lines: traces.iter().map(|trace| ("", trace.as_slice())).collect(),
        least_span: channel.least_span.into(),
    };
    drawing.write(page)
}
