//! Telemetry and curves as CSV.

use std::{fs::File, io::Read, ops::RangeInclusive, path::Path};

use crate::{
    document::{Error, storage},
    model::Blueprint,
    sim::{
        channel::CHANNELS,
        telemetry::{Along, Telemetry},
    },
};

/// It tells a spreadsheet that the units' signs are UTF-8.
const MARK: &str = "\u{feff}";
/// The columns before the channels.
const STAMPS: [&str; 3] = ["vehicle", "time (s)", "distance (m)"];

/// One vehicle's record.
pub(crate) struct Source<'a> {
    pub name: &'a str,
    pub blueprint: &'a Blueprint,
    pub telemetry: &'a Telemetry,
}

/// A spreadsheet runs a cell that starts like a formula. An apostrophe makes it text.
pub(super) fn as_text(cell: &str) -> String {
    let runs = cell.trim_start().starts_with(['=', '+', '-', '@']) || cell.starts_with(['\t', '\r']);
    format!("{}{cell}", if runs { "'" } else { "" })
}

/// To five decimals, and never a negative zero. A value that is missing leaves its cell empty.
pub(super) fn as_number(value: f32) -> String {
    if value.is_finite() { ((f64::from(value) * 1e5).round() / 1e5 + 0.0).to_string() } else { String::new() }
}

/// Writes every channel at every step within `time`, one vehicle's rows after another's.
pub(crate) fn write(file: &Path, sources: &[Source], time: RangeInclusive<f64>) -> Result<storage::Written, Error> {
    let table = table(sources, time).map_err(|cause| Error::io(file, "write it", cause))?;
    storage::write_atomically(file, &table).map_err(|cause| Error::io(file, "write it", cause))
}

/// Whether this file is a table that [`write`] wrote.
pub(crate) fn is_own(file: &Path) -> bool {
    starts_with(file, format!("{MARK}{},", STAMPS.join(",")).as_bytes())
}

pub(crate) fn starts_with(file: &Path, heading: &[u8]) -> bool {
    let mut start = vec![0; heading.len()];
    File::open(file).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == heading
}

/// A row for each point of each named line.
pub(crate) fn of_curves([x, y]: &[String; 2], lines: &[(&str, &[[f64; 2]])]) -> std::io::Result<Vec<u8>> {
    let points = lines.iter().flat_map(|(name, points)| {
        points.iter().map(|point| vec![as_number(point[0] as f32), as_number(point[1] as f32), as_text(name)])
    });
    of_rows([vec![x.clone(), y.clone(), "series".to_owned()]].into_iter().chain(points))
}

pub(super) fn of_rows(rows: impl Iterator<Item = Vec<String>>) -> std::io::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(MARK.as_bytes().to_vec());
    for row in rows {
        writer.write_record(row)?;
    }
    writer.into_inner().map_err(|failure| failure.into_error())
}

fn table(sources: &[Source], time: RangeInclusive<f64>) -> std::io::Result<Vec<u8>> {
    let mut columns = Vec::new();
    for channel in &CHANNELS {
        let title =
            if channel.unit.is_empty() { channel.id.to_owned() } else { format!("{} ({})", channel.id, channel.unit) };
        let items = sources.iter().map(|source| channel.scope().items(source.blueprint)).rev().max_by_key(Vec::len);
        let named = items
            .into_iter()
            .flatten()
            .map(|item| if channel.is_plural() { as_text(&format!("{item} {title}")) } else { title.clone() });
        columns.extend(named.enumerate().map(|(item, title)| (channel.column(item), title)));
    }
    let mut writer = csv::Writer::from_writer(MARK.as_bytes().to_vec());
    writer.write_record(STAMPS.into_iter().chain(columns.iter().map(|column| column.1.as_str())))?;
    for source in sources {
        for sample in source.telemetry.samples(time.clone(), usize::MAX) {
            let stamps = [
                as_text(source.name),
                format!("{:.5}", sample.at(Along::Time)),
                format!("{:.3}", sample.at(Along::Distance)),
            ];
            writer.write_record(
                stamps.into_iter().chain(columns.iter().map(|(column, _)| as_number(sample.value(*column)))),
            )?;
        }
    }
    writer.into_inner().map_err(|failure| failure.into_error())
}
