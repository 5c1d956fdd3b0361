//! What was open when the editor ended, to bring back at the next start.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{State, garage::Entry, pane::Workspace};
use crate::lab::session::Id;

#[derive(Clone, Serialize, Deserialize)]
enum Vehicle {
    File(PathBuf),
    Preset(String),
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Desk {
    vehicles: Vec<Vehicle>,
    /// Of those, the driven one and then the ones that it is compared with.
    running: Vec<usize>,
    level: Option<PathBuf>,
    pub workspace: Option<Workspace>,
}

/// It is saved as text, and one name that is not would lose it all.
fn in_full(file: &std::path::Path) -> Option<PathBuf> {
    std::path::absolute(file).ok().filter(|file| file.to_str().is_some())
}

impl State {
    /// A vehicle that was never saved is left to the recovery copies.
    pub(super) fn desk(&self) -> Desk {
        let vehicle = |entry: &Entry| {
            let file = entry.document.file().and_then(in_full).map(Vehicle::File);
            Some((entry.id, file.or(entry.preset.map(|name| Vehicle::Preset(name.to_owned())))?))
        };
        let (ids, vehicles): (Vec<Id>, _) = self.garage.entries().iter().filter_map(vehicle).unzip();
        Desk {
            vehicles,
            running: self.garage.running().filter_map(|entry| ids.iter().position(|id| *id == entry.id)).collect(),
            level: self.level.as_ref().and_then(|level| in_full(&level.file)),
            workspace: None,
        }
    }

    pub(super) fn restore_vehicles(&mut self, desk: &Desk) {
        let first = self.garage.driven().id;
        let ids: Vec<Option<Id>> = desk.vehicles.iter().map(|vehicle| self.reopen(vehicle)).collect();
        let mut running = desk.running.iter().filter_map(|&index| *ids.get(index)?);
        let Some(driven) = running.next().or(ids.iter().find_map(|id| *id)) else { return };
        self.garage.take_over(driven);
        self.garage.close(first);
        running.for_each(|id| self.compare(id));
    }

    pub(super) fn restore_level(&mut self, desk: &Desk) {
        if let Some(Err(error)) = desk.level.as_ref().map(|file| self.open_level(file)) {
            self.notices.failure(&error);
        }
        self.level.iter_mut().for_each(|level| level.shows_window = false);
    }

    fn reopen(&mut self, vehicle: &Vehicle) -> Option<Id> {
        match vehicle {
            Vehicle::File(file) => {
                let document = crate::open(file).map_err(|error| self.notices.failure(&error)).ok()?;
                Some(self.garage.add(document, None))
            }
            Vehicle::Preset(name) => {
                let id = self.add_preset(crate::preset_names().find(|known| known == name)?)?;
                self.garage.get_mut(id)?.keep = true;
                Some(id)
            }
        }
    }
}
