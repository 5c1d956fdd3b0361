//! A folder's vehicles as the Fleet workspace has them: read and measured in the background, and changed together.

pub mod columns;
mod saving;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use rayon::prelude::*;

use self::columns::{Cell, Column};
use super::job::Job;
use crate::{
    Document, Error,
    document::{
        batch::{self, Changes},
        storage::same_file,
    },
    engines::folder::Folder,
    lab::bench::{
        Manoeuvre, Results,
        kept::{Fingerprint, Kept},
    },
    model::Problem,
    report::fleet::warnings,
};

#[derive(Clone)]
pub struct Tune {
    pub document: Arc<Document>,
    fingerprint: Fingerprint,
    pub warnings: Vec<Problem>,
}

impl Tune {
    fn of(document: Document) -> Self {
        Self {
            fingerprint: Fingerprint::of(document.blueprint()),
            warnings: warnings(&document),
            document: Arc::new(document),
        }
    }
}

pub struct Vehicle {
    pub file: PathBuf,
    /// Its path within the folder.
    pub within: String,
    /// Its file's name, or its path within the folder where another has that name too.
    pub title: String,
    pub saved: Result<Tune, Error>,
    edited: Option<Tune>,
    /// One for each column.
    pub cells: Vec<Cell>,
}

impl Vehicle {
    pub fn tune(&self) -> Option<&Tune> {
        self.edited.as_ref().or(self.saved.as_ref().ok())
    }

    pub fn document(&self) -> Option<&Document> {
        self.tune().map(|tune| &*tune.document)
    }

    pub fn is_edited(&self) -> bool {
        self.edited.as_ref().is_some_and(|tune| tune.document.changes().next().is_some())
    }
}

/// What one change gives each vehicle that it touches, by index.
type Step = Vec<(usize, Option<Tune>)>;

enum Done {
    Read(Result<Vec<Vehicle>, Error>),
    Changed(Result<Step, Error>),
}

#[derive(Default)]
pub struct Fleet {
    pub folder: Option<PathBuf>,
    pub vehicles: Vec<Vehicle>,
    /// Those that the cells are for.
    pub columns: Vec<Column>,
    /// Counts up whenever a cell may have changed.
    pub version: u64,
    /// Edits from before a crash, which wait for their rows.
    pub recovered: Vec<Document>,
    kept: Arc<Kept>,
    work: Option<Job<Done>>,
    /// Changes that wait for the work before them.
    waiting: Vec<(Vec<usize>, Changes)>,
    measuring: Option<Job<()>>,
    undo: Vec<Step>,
    /// Whether the folder is to be read again as soon as no edit stands in the way.
    is_stale: bool,
}

fn read(folder: &Path) -> Result<Vec<Vehicle>, Error> {
    let listed = Folder::list(folder)?.vehicles;
    let vehicle = |(index, (within, file)): (usize, &(String, PathBuf))| {
        // They are in order of name.
        let mut neighbours = [index.wrapping_sub(1), index + 1].into_iter().filter_map(|other| listed.get(other));
        let is_shared = neighbours.any(|other| other.1.file_name() == file.file_name());
        let title = if is_shared { within.clone() } else { file.file_name().unwrap_or_default().display().to_string() };
        let saved = crate::open(file).map(Tune::of);
        Vehicle { file: file.clone(), within: within.clone(), title, saved, edited: None, cells: Vec::new() }
    };
    Ok(listed.par_iter().enumerate().map(vehicle).collect())
}

/// All of `tunes` are given, since a change to one may reach the others through a parent or a template.
fn change(tunes: &[(usize, Tune)], chosen: &[usize], changes: &Changes) -> Result<Step, Error> {
    let (subjects, nothing): (Vec<_>, _) =
        (tunes.iter().map(|(_, tune)| tune.document.subject()).collect(), Changes::default());
    let own = |index: &usize| if chosen.contains(index) { changes } else { &nothing };
    let asked: Vec<_> = subjects.iter().zip(tunes).map(|(subject, (index, _))| (subject, own(index))).collect();
    let changed = batch::change(&asked).into_iter().zip(tunes);
    let changed = changed.filter_map(|(document, (index, _))| Some(document?.map(|it| (*index, Some(Tune::of(it))))));
    changed.collect()
}

impl Fleet {
    pub fn keeping(kept: Kept) -> Self {
        Self { kept: Arc::new(kept), ..Self::default() }
    }

    pub fn is_busy(&self) -> bool {
        self.work.is_some()
    }

    pub fn edited(&self) -> impl Iterator<Item = &Document> {
        self.vehicles.iter().filter(|vehicle| vehicle.is_edited()).filter_map(Vehicle::document)
    }

    pub fn unsaved(&self) -> impl Iterator<Item = &Document> {
        self.edited().chain(&self.recovered)
    }

    pub fn is_edited(&self) -> bool {
        self.edited().next().is_some()
    }

    /// Reads the folder again, unless that would lose an edit. The rows stay meanwhile, if it is the same one.
    pub fn list(&mut self, folder: Option<&Path>) {
        let is_same = self.folder.as_deref() == folder;
        self.is_stale = self.is_edited() || is_same && self.is_busy();
        if self.is_stale {
            return;
        } else if !is_same {
            self.vehicles.clear();
            self.waiting.clear();
            self.version += 1;
        }
        self.folder = folder.map(Path::to_owned);
        self.measuring = None;
        self.work = self.folder.clone().map(|folder| Job::start(move |_| Some(Done::Read(read(&folder)))));
    }

    /// Changes the vehicles at these indices, all or none.
    pub fn change(&mut self, chosen: Vec<usize>, changes: Changes) {
        self.waiting.push((chosen, changes));
    }

    pub fn undo(&mut self) {
        if let Some(step) = self.undo.pop_if(|_| self.work.is_none()) {
            self.take(step);
        }
    }

    pub fn discard(&mut self) {
        self.undo.clear();
        self.waiting.clear();
        self.work = None;
        self.take((0..self.vehicles.len()).map(|index| (index, None)).collect());
    }

    /// Gives the step that takes it back.
    fn take(&mut self, mut step: Step) -> Step {
        for (index, tune) in &mut step {
            std::mem::swap(&mut self.vehicles[*index].edited, tune);
            self.vehicles[*index].cells.clear();
        }
        self.measuring = None;
        step
    }

    /// Takes in what the background has done, and starts what is due. Gives a fault, if there was one.
    pub fn update(&mut self, columns: &[Column]) -> Result<(), Error> {
        let done = self.work.as_ref().and_then(Job::take);
        self.work.take_if(|_| done.is_some());
        let outcome = match done {
            Some(Done::Read(vehicles)) => vehicles.map(|vehicles| self.replace(vehicles)),
            Some(Done::Changed(step)) => step.map(|step| {
                let back = self.take(step);
                self.undo.extend((!back.is_empty()).then_some(back));
            }),
            None => Ok(()),
        };
        if self.work.is_none() && !self.waiting.is_empty() {
            let (chosen, changes) = self.waiting.remove(0);
            let tunes = self.vehicles.iter().enumerate().filter_map(|(index, it)| Some((index, it.tune()?.clone())));
            let tunes: Vec<_> = tunes.collect();
            self.measuring = None;
            self.work = Some(Job::start(move |_| Some(Done::Changed(change(&tunes, &chosen, &changes)))));
        }
        if self.is_stale {
            self.list(self.folder.clone().as_deref());
        }
        if self.columns != columns {
            self.columns = columns.to_vec();
            self.vehicles.iter_mut().for_each(|vehicle| vehicle.cells.clear());
            self.measuring = None;
        }
        self.fill();
        if self.work.is_none() && self.measuring.is_none() && self.unmeasured() > 0 {
            self.measure();
        }
        outcome
    }

    fn replace(&mut self, vehicles: Vec<Vehicle>) {
        // Changes that were asked for meanwhile follow their files.
        for (chosen, _) in &mut self.waiting {
            let moved = |index: &usize| vehicles.iter().position(|new| new.file == self.vehicles[*index].file);
            *chosen = chosen.iter().filter_map(moved).collect();
        }
        self.vehicles = vehicles;
        self.undo.clear();
        self.version += 1;
        for document in std::mem::take(&mut self.recovered) {
            // Names are compared first, since telling whether two paths are one file asks the disk.
            let is_at = |own: &Path| {
                document.file().is_some_and(|file| file.file_name() == own.file_name() && same_file(file, own))
            };
            match self.vehicles.iter_mut().find(|vehicle| is_at(&vehicle.file)) {
                Some(vehicle) => vehicle.edited = Some(Tune::of(document)),
                None => self.recovered.push(document),
            }
        }
    }

    fn fill(&mut self) {
        let is_due = |vehicle: &&mut Vehicle| {
            vehicle.cells.len() != self.columns.len() || vehicle.cells.iter().any(|cell| cell.is_awaited)
        };
        for vehicle in self.vehicles.iter_mut().filter(is_due) {
            let cells: Vec<_> = self.columns.iter().map(|column| column.cell(vehicle, &self.kept)).collect();
            self.version += u64::from(cells != vehicle.cells);
            vehicle.cells = cells;
        }
    }

    /// How many vehicles still lack a result.
    pub fn unmeasured(&self) -> usize {
        self.vehicles.iter().filter(|vehicle| vehicle.cells.iter().any(|cell| cell.is_awaited)).count()
    }

    fn manoeuvres(&self) -> Vec<&'static Manoeuvre> {
        let mut all: Vec<_> = self.columns.iter().filter_map(Column::metric).map(|found| found.0).collect();
        all.sort_by_key(|manoeuvre| manoeuvre.name);
        all.dedup_by_key(|manoeuvre| manoeuvre.name);
        all
    }

    fn measure(&mut self) {
        let mut vehicles: Vec<_> = self.vehicles.iter().collect();
        vehicles.sort_by_key(|vehicle| vehicle.edited.is_none());
        let tunes: Vec<_> = vehicles.into_iter().filter_map(Vehicle::tune).cloned().collect();
        let (manoeuvres, kept) = (self.manoeuvres(), self.kept.clone());
        self.measuring = Some(Job::start(move |progress| {
            // One at a time from the front, so that the table fills from its top.
            tunes.iter().par_bridge().for_each(|tune| {
                for manoeuvre in &manoeuvres {
                    kept.measure(tune.document.blueprint(), tune.fingerprint, manoeuvre, &progress.cancelled);
                }
            });
            kept.store();
            None
        }));
    }

    /// Those that are in.
    pub fn results(&self, vehicle: &Vehicle) -> Results {
        let known = |manoeuvre| {
            vehicle.tune().and_then(|tune| self.kept.get(tune.document.blueprint(), tune.fingerprint, manoeuvre))
        };
        self.manoeuvres().into_iter().filter_map(known).flatten().collect()
    }
}
