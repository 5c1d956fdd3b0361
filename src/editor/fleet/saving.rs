//! Writing the fleet: its changes, all or none, and its table.

use std::path::Path;

use super::{Fleet, columns::Column};
use crate::{
    Error,
    document::{batch, storage},
    report::fleet::{self, Layout, Row},
};

impl Fleet {
    /// Gives how many files were written.
    pub fn save(&mut self) -> Result<usize, Error> {
        let saved = batch::save(&self.edited().collect::<Vec<_>>())?;
        // The rows keep their new values until the folder has been read again.
        for vehicle in &mut self.vehicles {
            vehicle.edited.take().into_iter().for_each(|tune| vehicle.saved = Ok(tune));
        }
        self.discard();
        self.list(self.folder.clone().as_deref());
        Ok(saved.written.len())
    }

    /// The rows at these indices, in that order.
    pub fn export(&self, rows: &[usize], file: &Path) -> Result<(), Error> {
        let rows = rows.iter().filter_map(|&index| self.vehicles.get(index)).map(|vehicle| {
            let document = vehicle.saved.as_ref().map(|saved| vehicle.document().unwrap_or(&saved.document));
            Row { file: &vehicle.within, document, results: self.results(vehicle) }
        });
        let property = |column: &Column| if let Column::Property(path) = column { Some(path.clone()) } else { None };
        let layout = Layout {
            specs: self.columns.iter().filter_map(Column::spec).collect(),
            properties: self.columns.iter().filter_map(property).collect(),
            metrics: self.columns.iter().filter_map(|column| Some(column.metric()?.1)).collect(),
        };
        let bytes = fleet::as_csv(&rows.collect::<Vec<_>>(), &layout);
        let written = bytes.and_then(|bytes| storage::write_atomically(file, &bytes));
        written.map(drop).map_err(|cause| Error::io(file, "write it", cause))
    }
}
