//! Results that are kept between runs of the program, so that only a vehicle that has changed is measured again.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, OnceLock, PoisonError, atomic::AtomicBool},
};

use super::{Manoeuvre, Outcome, Results};
use crate::{
    document::storage::{digest, write_atomically},
    model::{Blueprint, Vehicle},
};

/// With more than this, only those that were asked for this time are kept.
const MAX_KEPT: usize = 100_000;

/// What a vehicle's results depend on. Vehicles that differ only in name have the same.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Fingerprint(u64);

impl Fingerprint {
    pub fn of(blueprint: &Blueprint) -> Self {
        let nameless = Vehicle { name: String::new(), ..blueprint.vehicle().clone() };
        Self(digest(&serde_json::to_vec(&nameless).unwrap_or_default()))
    }
}

/// A second thread that wants the same result waits for the first. `None` if that was called off.
type Awaited = OnceLock<Option<Vec<Outcome>>>;
type Outcomes = HashMap<String, Vec<Outcome>>;

#[derive(serde::Serialize, serde::Deserialize)]
struct Stored {
    /// Which build of the program measured them.
    build: String,
    outcomes: Outcomes,
}

#[derive(Default)]
pub(crate) struct Kept {
    file: Option<PathBuf>,
    earlier: Outcomes,
    fresh: Mutex<HashMap<String, Arc<Awaited>>>,
}

fn build() -> Option<String> {
    let program = fs::metadata(std::env::current_exe().ok()?).ok()?;
    Some(format!("{} {:?}", program.len(), program.modified().ok()?))
}

fn key(vehicle: Fingerprint, manoeuvre: &Manoeuvre) -> String {
    format!("{:x} {}", vehicle.0, manoeuvre.name)
}

impl Kept {
    /// Those in the user's cache.
    pub fn usual() -> Self {
        let folders = directories::ProjectDirs::from("", "", "skidpad");
        folders.map_or_else(Self::default, |folders| Self::in_file(&folders.cache_dir().join("results.json")))
    }

    fn in_file(file: &Path) -> Self {
        let stored = fs::read(file).ok().and_then(|bytes| serde_json::from_slice::<Stored>(&bytes).ok());
        let earlier = stored.filter(|stored| Some(&stored.build) == build().as_ref()).map(|stored| stored.outcomes);
        Self { file: Some(file.to_owned()), earlier: earlier.unwrap_or_default(), fresh: Mutex::default() }
    }

    /// Its results if they are known, without measuring.
    pub fn get(&self, blueprint: &Blueprint, vehicle: Fingerprint, manoeuvre: &Manoeuvre) -> Option<Results> {
        let key = key(vehicle, manoeuvre);
        let fresh = || self.fresh.lock().unwrap_or_else(PoisonError::into_inner).get(&key)?.get()?.clone();
        Some(manoeuvre.metrics(blueprint).into_iter().zip(self.earlier.get(&key).cloned().or_else(fresh)?).collect())
    }

    /// Its results, measured now if need be, or `None` if `cancelled` was raised first.
    pub fn measure(
        &self,
        blueprint: &Arc<Blueprint>,
        vehicle: Fingerprint,
        manoeuvre: &Manoeuvre,
        cancelled: &AtomicBool,
    ) -> Option<Results> {
        let key = key(vehicle, manoeuvre);
        let fresh = || self.fresh.lock().unwrap_or_else(PoisonError::into_inner);
        loop {
            let place = fresh().entry(key.clone()).or_default().clone();
            let measure =
                || Some(manoeuvre.measure(blueprint, cancelled)?.into_iter().map(|result| result.1).collect());
            if let Some(outcomes) = place.get_or_init(|| self.earlier.get(&key).cloned().or_else(measure)) {
                return Some(manoeuvre.metrics(blueprint).into_iter().zip(outcomes.clone()).collect());
            }
            // Whoever began it was called off, which need not be this caller.
            fresh().remove(&key);
            if cancelled.load(std::sync::atomic::Ordering::Relaxed) {
                return None;
            }
        }
    }

    /// A cache that cannot be written costs only time, and so is no fault.
    pub fn store(&self) {
        let (Some(file), Some(build)) = (&self.file, build()) else { return };
        let fresh = self.fresh.lock().unwrap_or_else(PoisonError::into_inner);
        let mut outcomes: Outcomes =
            fresh.iter().filter_map(|(key, place)| Some((key.clone(), place.get()?.clone()?))).collect();
        drop(fresh);
        if outcomes.keys().all(|key| self.earlier.contains_key(key)) {
            return;
        } else if self.earlier.len() < MAX_KEPT {
            outcomes.extend(self.earlier.clone());
        }
        let bytes = serde_json::to_vec(&Stored { build, outcomes }).unwrap_or_default();
        _ = fs::create_dir_all(file.with_file_name("")).and_then(|()| write_atomically(file, &bytes));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_outlast_the_program_and_a_new_name_but_not_a_new_tune() {
        let folder = tempfile::tempdir().unwrap();
        let (file, brake) = (folder.path().join("results.json"), Manoeuvre::named("brake").unwrap());
        let sedan = |assignment: &str| {
            let mut document = crate::open("sedan").unwrap();
            document.assign(&[assignment]).unwrap();
            document.blueprint().clone()
        };
        let first = sedan("name=First");
        let kept = Kept::in_file(&file);
        assert_eq!(kept.measure(&first, Fingerprint::of(&first), brake, &AtomicBool::new(true)), None);
        let measured = kept.measure(&first, Fingerprint::of(&first), brake, &AtomicBool::new(false));
        assert_eq!(measured, brake.measure(&first, &AtomicBool::new(false)));
        kept.store();
        let known =
            |blueprint: Arc<Blueprint>| Kept::in_file(&file).get(&blueprint, Fingerprint::of(&blueprint), brake);
        assert_eq!(known(sedan("name=Second")), measured);
        assert_eq!(known(sedan("brakes.torque*=0.5")), None);
    }
}
