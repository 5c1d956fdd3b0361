//! Runs the test bench in the background, and drops work that an edit has made stale.

use std::{
    collections::HashMap,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering},
    },
};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::garage::Garage;
use crate::{
    lab::{
        bench::{MANOEUVRES, Manoeuvre, Metric, Results},
        run::Run,
        session::Id,
    },
    model::Blueprint,
};

/// So many manoeuvres keep up with a slider. The rest start once these are done.
pub const QUICK: usize = 7;

/// The results for one tune, as they come in. Dropping it calls off the work.
struct Sheet {
    blueprint: Arc<Blueprint>,
    shared: Arc<Shared>,
    started: usize,
}

#[derive(Default)]
struct Shared {
    cancelled: AtomicBool,
    results: [OnceLock<Results>; MANOEUVRES.len()],
}

impl Drop for Sheet {
    fn drop(&mut self) {
        self.shared.cancelled.store(true, Ordering::Relaxed);
    }
}

type Recorded = std::sync::mpsc::Receiver<Result<Run, String>>;

pub struct BenchRunner {
    /// Slow manoeuvres have threads of their own, so that they never hold up the quick ones.
    pools: [Option<ThreadPool>; 2],
    context: egui::Context,
    sheets: Vec<Sheet>,
    /// Each vehicle's latest results, of whichever tune, to show while newer ones are on their way.
    latest: HashMap<(Id, usize), Results>,
    recording: Option<(Sheet, Recorded)>,
}

impl BenchRunner {
    pub fn new(context: egui::Context) -> Self {
        let cores = std::thread::available_parallelism().map_or(2, usize::from);
        let pool = |threads: usize| {
            ThreadPoolBuilder::new().num_threads(threads).thread_name(|_| "bench".to_owned()).build().ok()
        };
        let pools = [pool((cores - 1).clamp(2, QUICK)), pool((cores / 2).clamp(1, 4))];
        Self { pools, context, sheets: Vec::new(), latest: HashMap::new(), recording: None }
    }

    fn spawn(&self, slow: bool, work: impl FnOnce() + Send + 'static) {
        let context = self.context.clone();
        if let Some(pool) = &self.pools[usize::from(slow)] {
            pool.spawn_fifo(move || {
                work();
                context.request_repaint();
            });
        }
    }

    /// Starts whatever the running vehicles, and the driven one as it was saved, still lack.
    pub fn update(&mut self, garage: &Garage) {
        let wanted: Vec<_> = garage
            .running()
            .map(|entry| entry.document.blueprint())
            .chain([garage.driven().document.saved_blueprint()])
            .collect();
        let mut old = std::mem::take(&mut self.sheets);
        for blueprint in wanted {
            if self.sheet(blueprint).is_some() {
                continue;
            }
            let found = old.iter().position(|sheet| sheet.is_of(blueprint)).map(|index| old.swap_remove(index));
            let mut sheet = found.unwrap_or_else(|| Sheet::new(blueprint));
            let quick_done = sheet.shared.results[..QUICK].iter().all(|result| result.get().is_some());
            let due = if quick_done { MANOEUVRES.len() } else { QUICK };
            for (index, manoeuvre) in
                MANOEUVRES[..due].iter().enumerate().skip(std::mem::replace(&mut sheet.started, due))
            {
                let (blueprint, shared) = (sheet.blueprint.clone(), sheet.shared.clone());
                self.spawn(index >= QUICK, move || {
                    _ = manoeuvre
                        .measure(&blueprint, &shared.cancelled)
                        .map(|outcomes| shared.results[index].set(outcomes))
                });
            }
            self.sheets.push(sheet);
        }
        self.latest.retain(|(id, _), _| garage.get(*id).is_some());
        for (entry, index) in garage.running().flat_map(|entry| (0..MANOEUVRES.len()).map(move |index| (entry, index)))
        {
            if let Some(outcomes) = self
                .result(entry.document.blueprint(), index)
                .filter(|&new| self.latest.get(&(entry.id, index)) != Some(new))
            {
                self.latest.insert((entry.id, index), outcomes.clone());
            }
        }
    }

    /// Whether every result is in.
    pub fn is_idle(&self) -> bool {
        self.sheets.iter().flat_map(|sheet| &sheet.shared.results).all(|result| result.get().is_some())
    }

    fn sheet(&self, blueprint: &Arc<Blueprint>) -> Option<&Sheet> {
        self.sheets.iter().find(|sheet| sheet.is_of(blueprint))
    }

    /// The outcomes of one manoeuvre for this very tune, once they are in.
    pub fn result(&self, blueprint: &Arc<Blueprint>, manoeuvre: usize) -> Option<&Results> {
        self.sheet(blueprint)?.shared.results[manoeuvre].get()
    }

    pub fn value(&self, blueprint: &Arc<Blueprint>, metric: Metric) -> Option<f32> {
        let mut results = self.sheet(blueprint)?.shared.results.iter().filter_map(OnceLock::get).flatten();
        results.find(|result| result.0 == metric)?.1.clone().ok()
    }

    /// The vehicle's last outcomes, which may be those of an earlier tune.
    pub fn latest(&self, vehicle: Id, manoeuvre: usize) -> Option<&Results> {
        self.latest.get(&(vehicle, manoeuvre))
    }

    /// Starts simulating a manoeuvre to be played, in place of any other.
    pub fn request_run(&mut self, blueprint: &Arc<Blueprint>, manoeuvre: &'static Manoeuvre) {
        let (sheet, (sender, receiver)) = (Sheet::new(blueprint), std::sync::mpsc::channel());
        let (blueprint, shared) = (blueprint.clone(), sheet.shared.clone());
        self.spawn(false, move || {
            if let Some((outcomes, run)) = manoeuvre.record(&blueprint, &shared.cancelled) {
                // Nobody is listening if another run was asked for meanwhile.
                _ = sender.send(
                    run.ok_or_else(|| outcomes.into_iter().find_map(|result| result.1.err()).unwrap_or_default()),
                );
            }
        });
        self.recording = Some((sheet, receiver));
    }

    /// The run that was asked for, once, when it is ready. Or why there is none.
    pub fn take_run(&mut self) -> Option<Result<Run, String>> {
        self.recording.as_ref()?.1.try_recv().ok()
    }
}

impl Sheet {
    fn new(blueprint: &Arc<Blueprint>) -> Self {
        Self { blueprint: blueprint.clone(), shared: Arc::default(), started: 0 }
    }

    /// An edit that was undone, or a pinned copy, is the same tune and needs no second run.
    fn is_of(&self, blueprint: &Arc<Blueprint>) -> bool {
        Arc::ptr_eq(&self.blueprint, blueprint) || self.blueprint.vehicle() == blueprint.vehicle()
    }
}
