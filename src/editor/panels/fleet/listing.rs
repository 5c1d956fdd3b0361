//! Which of the fleet's rows are shown, and in what order.

use std::{cmp::Ordering, path::PathBuf};

use crate::editor::fleet::{Fleet, Vehicle, columns::Column};

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) enum Key {
    #[default]
    File,
    Name,
    Column(Column),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Query {
    /// Words that a row's file, name or format holds, and limits like `speed>50`.
    pub filter: String,
    pub key: Key,
    pub is_descending: bool,
}

#[derive(Default)]
pub struct Listing {
    pub(super) query: Query,
    /// Indices into the fleet.
    pub(super) rows: Vec<usize>,
    /// What the rows were worked out for.
    made_for: Option<(Query, u64)>,
    pub(super) selected: Option<PathBuf>,
    pub(super) scrolls_to_selected: bool,
    /// The cell that is being typed in, and its text.
    pub(super) typing: Option<(PathBuf, Column, String)>,
    /// An assignment for every row that is shown.
    pub(super) assignment: String,
    pub(super) changes_templates: bool,
    pub(super) search: String,
    /// The plot's columns, across and up.
    pub(super) axes: [Option<Column>; 2],
}

pub(super) fn name(vehicle: &Vehicle) -> &str {
    vehicle.document().map_or("", |document| &document.blueprint().vehicle().name)
}

/// `word` is in lower case.
fn passes(vehicle: &Vehicle, columns: &[Column], word: &str) -> bool {
    if let Some(unwanted) = word.strip_prefix('-').filter(|rest| !rest.is_empty() && !rest.starts_with('-')) {
        return !passes(vehicle, columns, unwanted);
    }
    let Some((title, limit)) = word.split_once(['<', '>']) else {
        let format = vehicle.document().map_or("error", |document| document.format().about().name);
        return [&vehicle.within, name(vehicle), format].iter().any(|text| text.to_lowercase().contains(word));
    };
    // A limit that is half typed hides nothing.
    let Ok(limit) = limit.trim_start_matches('=').parse::<f64>() else { return true };
    let column = columns.iter().position(|column| column.title().0.to_lowercase().replace('–', "-").contains(title));
    let order = column.and_then(|column| vehicle.cells.get(column)?.number?.partial_cmp(&limit));
    order == Some(if word.contains('<') { Ordering::Less } else { Ordering::Greater })
        || order == Some(Ordering::Equal) && word.contains('=')
}

impl Listing {
    pub(super) fn update(&mut self, fleet: &Fleet) {
        let wanted = Some((self.query.clone(), fleet.version));
        // Rows hold still under a cell that is being typed in.
        let holds = self.typing.is_some() && self.rows.iter().all(|&row| row < fleet.vehicles.len());
        if self.made_for == wanted || holds {
            return;
        }
        self.made_for = wanted;
        let filter = self.query.filter.to_lowercase();
        let is_shown = |vehicle: &Vehicle| filter.split_whitespace().all(|word| passes(vehicle, &fleet.columns, word));
        self.rows = (0..fleet.vehicles.len()).filter(|&index| is_shown(&fleet.vehicles[index])).collect();
        let column =
            fleet.columns.iter().position(|column| matches!(&self.query.key, Key::Column(key) if key == column));
        let value = |vehicle: &Vehicle| match (&self.query.key, column.and_then(|column| vehicle.cells.get(column))) {
            (Key::Name, _) => (0.0, name(vehicle).to_lowercase()),
            (_, Some(cell)) => (cell.number.unwrap_or(0.0), cell.text.to_lowercase()),
            _ => (0.0, vehicle.file.file_name().unwrap_or_default().to_string_lossy().to_lowercase()),
        };
        let values: Vec<_> = fleet.vehicles.iter().map(value).collect();
        self.rows.sort_by(|&a, &b| {
            let (a, b) = (&values[a], &values[b]);
            let order = a.0.total_cmp(&b.0).then_with(|| a.1.cmp(&b.1));
            // Rows that have nothing there come last either way.
            a.1.is_empty().cmp(&b.1.is_empty()).then(if self.query.is_descending { order.reverse() } else { order })
        });
    }

    pub(super) fn sort_by(&mut self, key: Key) {
        self.query.is_descending = self.query.key == key && !self.query.is_descending;
        self.query.key = key;
    }
}
