//! What folders hold. Every class of a mod looks in the same large folders, so each is listed again only once it changes.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
    sync::{Arc, LazyLock, Mutex, PoisonError},
    time::{Duration, SystemTime},
};

/// The coarsest file systems keep times to 2 s, so a folder that changed more lately may change again unseen.
const SETTLED: Duration = Duration::from_secs(3);
const MOST_KEPT: usize = 4096;

/// When a folder last changed, and when it was made, which tells it from another that has taken its place.
type Stamp = (SystemTime, Option<SystemTime>);
type Kept = HashMap<PathBuf, (Stamp, Arc<Listing>)>;

static KEPT: LazyLock<Mutex<Kept>> = LazyLock::new(Mutex::default);

#[derive(Default)]
pub(super) struct Listing {
    /// By name, in lower case.
    entries: HashMap<String, PathBuf>,
    /// Those that are not hidden, in order of name.
    pub folders: Vec<PathBuf>,
}

impl Listing {
    pub fn of(folder: &Path) -> Arc<Self> {
        let kept = || KEPT.lock().unwrap_or_else(PoisonError::into_inner);
        let stamp = fs::metadata(folder).ok().and_then(|about| Some((about.modified().ok()?, about.created().ok())));
        let Some(stamp) = stamp.filter(|stamp| stamp.0.elapsed().is_ok_and(|age| age > SETTLED)) else {
            return Arc::new(Self::read(folder));
        };
        if let Some((_, listing)) = kept().get(folder).filter(|(then, _)| *then == stamp) {
            return listing.clone();
        }
        let listing = Arc::new(Self::read(folder));
        let mut kept = kept();
        if kept.len() >= MOST_KEPT {
            kept.clear();
        }
        // One that could not be read may be readable next time.
        if !listing.entries.is_empty() {
            kept.insert(folder.to_owned(), (stamp, listing.clone()));
        }
        listing
    }

    fn read(folder: &Path) -> Self {
        let mut entries: Vec<_> = folder.read_dir().into_iter().flatten().flatten().collect();
        entries.sort_by_cached_key(fs::DirEntry::file_name);
        let mut listing = Self::default();
        for entry in entries {
            let name = entry.file_name().to_string_lossy().to_lowercase();
            let path = entry.path();
            let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir() || kind.is_symlink() && path.is_dir());
            if is_folder && !name.starts_with('.') {
                listing.folders.push(path.clone());
            }
            listing.entries.entry(name).or_insert(path);
        }
        listing
    }

    /// The entry of this name, in any letter case.
    pub fn get(&self, name: &str) -> Option<&Path> {
        self.entries.get(&name.to_lowercase()).map(PathBuf::as_path)
    }
}
