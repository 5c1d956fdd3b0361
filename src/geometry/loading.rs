//! Reading a model or a level, and noticing when its files change.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, Instant, SystemTime},
};

use super::scene::{MAX_BYTES, Scene, bounds};

/// So many are kept loaded.
const KEPT: usize = 12;
/// A picture looks at its files no more often than this.
const PATIENCE: Duration = Duration::from_millis(400);

/// A scene, or why there is none, as words that follow the file's name and a colon.
pub(crate) type Loaded = Result<Arc<Scene>, String>;

struct Entry {
    file: PathBuf,
    loaded: Loaded,
    stamps: Vec<Option<(SystemTime, u64)>>,
    checked: Instant,
}

static LOADED: Mutex<Vec<Entry>> = Mutex::new(Vec::new());

fn stamps(file: &Path, loaded: &Loaded) -> Vec<Option<(SystemTime, u64)>> {
    let files = [file].into_iter().chain(loaded.iter().flat_map(|scene| &scene.companions).map(PathBuf::as_path));
    files.map(|file| file.metadata().ok().and_then(|about| Some((about.modified().ok()?, about.len())))).collect()
}

/// The scene in this file as it now is. It is read again only if it has changed.
pub(crate) fn load(file: &Path) -> Loaded {
    fetch(file, Duration::ZERO)
}

/// Like [`load`], and cheap enough for every frame.
pub(crate) fn lately(file: &Path) -> Loaded {
    fetch(file, PATIENCE)
}

fn fetch(file: &Path, patience: Duration) -> Loaded {
    let mut all = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
    let known = all.iter().position(|entry| entry.file == file).map(|index| all.remove(index));
    let entry = match known {
        Some(entry) if entry.checked.elapsed() < patience => entry,
        Some(entry) if stamps(file, &entry.loaded) == entry.stamps => Entry { checked: Instant::now(), ..entry },
        _ => {
            let loaded = read(file).map(|mut scene| {
                let patches = scene.nodes.iter_mut().flat_map(|node| &mut node.patches);
                patches.for_each(|patch| patch.bounds = bounds(patch.positions.iter().copied()).unwrap_or_default());
                Arc::new(scene)
            });
            Entry { file: file.to_owned(), stamps: stamps(file, &loaded), loaded, checked: Instant::now() }
        }
    };
    all.truncate(KEPT - 1);
    all.insert_mut(0, entry).loaded.clone()
}

fn read(file: &Path) -> Result<Scene, String> {
    let plainly =
        |cause: std::io::Error| cause.to_string().split(" (os error").next().unwrap_or_default().to_lowercase();
    if file.metadata().map_err(plainly).is_ok_and(|about| !about.is_file() || about.len() > MAX_BYTES) {
        return Err("it is not a plain file of at most 1 GB".to_owned());
    }
    let bytes = std::fs::read(file).map_err(plainly)?;
    match file.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("md5mesh") => super::md5::read(&bytes),
        Some("psk" | "pskx") => super::psk::read(&bytes),
        _ => super::gltf::read(&bytes, file.parent().unwrap_or(Path::new(""))),
    }
}
