//! Notices when an open file may have been changed by another program.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, Instant},
};

use notify::{RecommendedWatcher, RecursiveMode, Watcher as _};

/// A text editor may save in several steps, so a file is read only once its folder has been quiet this long.
const QUIET: Duration = Duration::from_millis(120);

pub struct Watcher {
    system: Option<RecommendedWatcher>,
    folders: HashSet<PathBuf>,
    shared: Arc<Mutex<Shared>>,
    /// The files as they were named, to tell when the set changes.
    named: Vec<PathBuf>,
}

#[derive(Default)]
struct Shared {
    files: HashSet<PathBuf>,
    last_event: Option<Instant>,
}

impl Watcher {
    pub fn new(context: egui::Context) -> Self {
        let shared = Arc::<Mutex<Shared>>::default();
        let seen = shared.clone();
        let system = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let mut seen = seen.lock().unwrap_or_else(PoisonError::into_inner);
            if event
                .is_ok_and(|event| !event.kind.is_access() && event.paths.iter().any(|path| seen.files.contains(path)))
            {
                seen.last_event = Some(Instant::now());
                context.request_repaint();
            }
        });
        Self { system: system.ok(), folders: HashSet::new(), shared, named: Vec::new() }
    }

    /// Watches the files' folders, since a file that is saved by renaming is a new file.
    pub fn watch<'a>(&mut self, files: impl Iterator<Item = &'a Path>) {
        let named: Vec<PathBuf> = files.map(Path::to_owned).collect();
        let Some(system) = self.system.as_mut().filter(|_| named != self.named) else { return };
        let files: HashSet<PathBuf> = named.iter().map(|file| crate::document::storage::real(file)).collect();
        let folders: HashSet<PathBuf> = files.iter().filter_map(|file| Some(file.parent()?.to_owned())).collect();
        // A folder that cannot be watched is still looked at when the window regains focus, and before saving.
        self.folders.difference(&folders).for_each(|folder| _ = system.unwatch(folder));
        folders.difference(&self.folders).for_each(|folder| _ = system.watch(folder, RecursiveMode::NonRecursive));
        self.shared.lock().unwrap_or_else(PoisonError::into_inner).files = files;
        (self.named, self.folders) = (named, folders);
    }

    /// True once after each burst of changes.
    pub fn is_due(&mut self, context: &egui::Context) -> bool {
        let refocused = context.input(|input| input.events.contains(&egui::Event::WindowFocused(true)));
        let last_event = &mut self.shared.lock().unwrap_or_else(PoisonError::into_inner).last_event;
        if last_event.is_some() {
            context.request_repaint_after(QUIET);
        }
        last_event.take_if(|at| at.elapsed() >= QUIET).is_some() || refocused
    }
}
