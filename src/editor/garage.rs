//! The open vehicles: which is driven, and which it is compared with.

use std::{
    cell::{Ref, RefCell},
    path::Path,
    sync::Arc,
};

use egui::Color32;

use super::theme;
use crate::engines::folder::Folder;
use crate::{
    Document,
    document::{Handle, Remark, outside::OutsideChange},
    engines,
    lab::{
        diagnosis::{self, Finding},
        session::Id,
    },
    model::{self, Blueprint},
};

/// The most vehicles that run at once.
pub const MAX_RUNNING: usize = theme::VEHICLES.len();

pub struct Entry {
    pub id: Id,
    pub document: Document,
    /// The preset that it is, until it is saved as a file.
    pub preset: Option<&'static str>,
    /// Whether it stays open even as an untouched preset.
    pub keep: bool,
    /// The changes to its files that have been seen, and are not in the document.
    pub outside_changes: Vec<OutsideChange>,
    /// Why its files cannot be loaded with those changes, if they cannot.
    pub broken_on_disk: Option<crate::Error>,
    /// The templates that the user has agreed to change for all their users.
    pub open_templates: Vec<String>,
    /// What is wrong with its tune, and the tune that this was last worked out for.
    pub findings: Vec<Finding>,
    diagnosed: Option<Arc<Blueprint>>,
    notes: RefCell<Notes>,
}

/// What is worked out from a document for the panels, and the tune that it was worked out for.
struct Notes {
    tune: Arc<Blueprint>,
    remarks: Arc<[(model::Path, Remark)]>,
    handles: Arc<[Handle]>,
}

impl Entry {
    pub fn title(&self) -> String {
        match (self.document.file().and_then(Path::file_name), self.preset) {
            (Some(name), _) => name.to_string_lossy().into_owned(),
            (None, Some(_)) => self.document.blueprint().vehicle().name.clone(),
            (None, None) => self.document.label().to_owned(),
        }
    }

    fn notes(&self) -> Ref<'_, Notes> {
        if !Arc::ptr_eq(&self.notes.borrow().tune, self.document.blueprint()) {
            self.notes.replace(Notes::of(&self.document));
        }
        self.notes.borrow()
    }

    /// Finding the property that an ailment has most to do with tries several tunes, so it is not done during a drag.
    pub fn diagnose(&mut self) {
        if self.diagnosed.as_ref().is_none_or(|tune| !Arc::ptr_eq(tune, self.document.blueprint())) {
            (self.findings, self.diagnosed) =
                (diagnosis::findings(&self.document), Some(self.document.blueprint().clone()));
        }
    }

    pub fn remarks(&self) -> Arc<[(model::Path, Remark)]> {
        self.notes().remarks.clone()
    }

    pub fn handles(&self) -> Arc<[Handle]> {
        self.notes().handles.clone()
    }
}

impl Notes {
    fn of(document: &Document) -> Self {
        Self {
            tune: document.blueprint().clone(),
            remarks: document.remarks().into(),
            handles: document.handles().into(),
        }
    }
}

pub struct Preset {
    pub name: &'static str,
    pub title: String,
    pub about: String,
    pub blueprint: Arc<Blueprint>,
    /// What it is called in tow, if it can be towed: its own trailer, or else itself.
    pub as_trailer: Option<String>,
}

impl Preset {
    pub fn all() -> Vec<Self> {
        let describe = |name| {
            let document = engines::preset(name).ok()?;
            let vehicle = document.blueprint().vehicle();
            let can = document.blueprint().can;
            let stands = can.drives_on_wheels() && !can.leans && !can.tracked;
            let as_trailer =
                stands.then(|| vehicle.trailers.first().map_or(&vehicle.name, |trailer| &trailer.name).clone());
            Some(Self {
                name,
                title: vehicle.name.clone(),
                about: vehicle.description.clone(),
                blueprint: document.blueprint().clone(),
                as_trailer,
            })
        };
        crate::preset_names().filter_map(describe).collect()
    }
}

pub struct Garage {
    pub presets: Vec<Preset>,
    /// The folder whose vehicles it lists.
    pub folder: Option<Folder>,
    entries: Vec<Entry>,
    /// The driven vehicle, then those that it is compared with. Never empty.
    running: Vec<Id>,
    next_id: Id,
}

impl Garage {
    pub fn with(document: Document, preset: Option<&'static str>) -> Self {
        let mut garage =
            Self { presets: Preset::all(), folder: None, entries: Vec::new(), running: Vec::new(), next_id: 0 };
        let id = garage.add(document, preset);
        garage.running.push(id);
        garage
    }

    pub fn add(&mut self, document: Document, preset: Option<&'static str>) -> Id {
        self.next_id += 1;
        self.entries.push(Entry {
            id: self.next_id,
            notes: Notes::of(&document).into(),
            document,
            preset,
            keep: false,
            outside_changes: Vec::new(),
            broken_on_disk: None,
            open_templates: Vec::new(),
            findings: Vec::new(),
            diagnosed: None,
        });
        self.next_id
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn get(&self, id: Id) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.id == id)
    }

    pub fn get_mut(&mut self, id: Id) -> Option<&mut Entry> {
        self.entries.iter_mut().find(|entry| entry.id == id)
    }

    pub fn title_of(&self, id: Id) -> String {
        self.get(id).map(Entry::title).unwrap_or_default()
    }

    fn driven_index(&self) -> usize {
        self.entries.iter().position(|entry| entry.id == self.running[0]).unwrap_or(0)
    }

    pub fn driven(&self) -> &Entry {
        &self.entries[self.driven_index()]
    }

    pub fn driven_mut(&mut self) -> &mut Entry {
        let index = self.driven_index();
        &mut self.entries[index]
    }

    /// The driven vehicle first.
    pub fn running(&self) -> impl Iterator<Item = &Entry> {
        self.running.iter().filter_map(|&id| self.get(id))
    }

    /// Its colour in every view, if it is running.
    pub fn colour(&self, id: Id) -> Option<Color32> {
        self.running.iter().position(|&other| other == id).map(|slot| theme::VEHICLES[slot])
    }

    pub fn is_comparing(&self) -> bool {
        self.running.len() > 1
    }

    pub fn find_file(&self, file: &Path) -> Option<Id> {
        let real = |file: &Path| dunce::canonicalize(file).ok();
        let wanted = real(file)?;
        self.entries
            .iter()
            .find(|entry| entry.document.file().and_then(real).as_ref() == Some(&wanted))
            .map(|entry| entry.id)
    }

    pub fn drive(&mut self, id: Id) {
        self.take_over(id);
        self.put_away_presets();
    }

    /// Drives it, and leaves the list as it is. If it was being compared, it changes places with the driven vehicle.
    pub fn take_over(&mut self, id: Id) {
        match self.running.iter().position(|&other| other == id) {
            Some(slot) => self.running.swap(0, slot),
            None => self.running[0] = id,
        }
    }

    /// Starts or stops comparing with it. False if there is no room.
    pub fn toggle_compared(&mut self, id: Id) -> bool {
        let slot = self.running.iter().position(|&other| other == id);
        let has_room = slot.is_some() || self.running.len() < MAX_RUNNING;
        match slot {
            Some(1..) => self.running.retain(|&other| other != id),
            None if has_room => self.running.push(id),
            _ => {}
        }
        self.put_away_presets();
        has_room
    }

    /// Puts the next compared vehicle under the driver.
    pub fn swap(&mut self) {
        self.running.rotate_left(1);
    }

    /// The last vehicle cannot be closed, since something must be driven.
    pub fn close(&mut self, id: Id) {
        if self.entries.len() > 1 {
            self.entries.retain(|entry| entry.id != id);
            self.running.retain(|&other| other != id);
            self.running.extend(self.entries.last().filter(|_| self.running.is_empty()).map(|entry| entry.id));
        }
    }

    /// A preset that was only tried out holds nothing to keep, so trying many does not fill the list.
    fn put_away_presets(&mut self) {
        let untouched = |entry: &Entry| {
            entry.preset.is_some() && !entry.keep && !entry.document.can_undo() && !entry.document.can_redo()
        };
        self.entries.retain(|entry| self.running.contains(&entry.id) || !untouched(entry));
    }

    pub fn end_gestures(&mut self) {
        self.entries.iter_mut().for_each(|entry| entry.document.end_gesture());
    }
}
