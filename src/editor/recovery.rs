//! Unsaved edits, kept on disk so that a crash or a kill does not lose them.
//!
//! Each running editor has a folder of its own, and holds a lock in it. A folder whose lock is free was left behind.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{State, commands::Command, fleet::Fleet, garage::Garage, pane::Workspace, widgets::ask};
use crate::{
    Document, Error,
    document::{outside::UnsavedText, storage},
    engines,
    model::Blueprint,
};

const EDITS: &str = "edits.json";
const LOCK: &str = "lock";
const MOST_LISTED: usize = 8;

/// One vehicle's edits.
#[derive(serde::Serialize, serde::Deserialize)]
struct Unsaved {
    title: String,
    file: Option<PathBuf>,
    /// Each of its texts that differs from what was saved, with its name. The main one is always there, and first.
    texts: Vec<(PathBuf, String)>,
    /// For each of those, the text that the edits were made to.
    #[serde(default)]
    bases: Vec<Option<String>>,
    /// The fleet's folder, if the edits were made in its table.
    #[serde(default)]
    fleet: Option<PathBuf>,
}

/// What editors that did not end properly left behind, and the folders that it is in.
pub struct Lost(Vec<Unsaved>, Vec<PathBuf>);

pub struct Recovery {
    folder: PathBuf,
    _lock: File,
    /// The tunes that are on the disk.
    kept: Vec<Arc<Blueprint>>,
}

impl Recovery {
    /// `None` if nothing can be written there.
    pub fn begin(home: &Path) -> Option<(Self, Option<Lost>)> {
        let mut lost = Lost(Vec::new(), Vec::new());
        for folder in home.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()) {
            if File::open(folder.join(LOCK)).is_ok_and(|lock| lock.try_lock().is_ok()) {
                match fs::read(folder.join(EDITS)).ok().map(|bytes| serde_json::from_slice::<Vec<Unsaved>>(&bytes)) {
                    Some(Ok(edits)) if !edits.is_empty() => (lost.0.extend(edits), lost.1.push(folder)).0,
                    // Edits that this version cannot read may still be of use to someone.
                    Some(Err(_)) => {}
                    _ => _ = fs::remove_dir_all(folder),
                }
            }
        }
        fs::create_dir_all(home).ok()?;
        let folder = tempfile::Builder::new().prefix("editor-").tempdir_in(home).ok()?.keep();
        let lock = File::create(folder.join(LOCK)).ok().filter(|lock| lock.try_lock().is_ok())?;
        Some((Self { folder, _lock: lock, kept: Vec::new() }, Some(lost).filter(|lost| !lost.0.is_empty())))
    }

    /// Writes only when something has changed.
    fn keep(&mut self, garage: &Garage, fleet: &Fleet) -> Result<(), Error> {
        let open = || garage.entries().iter().filter(|entry| entry.document.is_edited());
        let tunes = || open().map(|entry| &entry.document).chain(fleet.unsaved()).map(Document::blueprint);
        if tunes().map(Arc::as_ptr).eq(self.kept.iter().map(Arc::as_ptr)) {
            return Ok(());
        }
        self.kept = tunes().cloned().collect();
        let listed = fleet.unsaved().map(|document| Unsaved::of(document, document.label(), fleet.folder.as_deref()));
        let unsaved = open().map(|entry| Unsaved::of(&entry.document, &entry.title(), None)).chain(listed);
        let (file, bytes) =
            (self.folder.join(EDITS), serde_json::to_vec(&unsaved.collect::<Vec<_>>()).unwrap_or_default());
        storage::write_atomically(&file, &bytes)
            .map(drop)
            .map_err(|cause| Error::io(&file, "keep a copy of your edits in it", cause))
    }
}

impl Drop for Recovery {
    fn drop(&mut self) {
        if self.kept.is_empty() {
            _ = fs::remove_dir_all(&self.folder);
        }
    }
}

impl Unsaved {
    fn of(document: &Document, title: &str, fleet: Option<&Path>) -> Self {
        let in_full = |file: &Path| PathBuf::from(&*std::path::absolute(file).unwrap_or_default().to_string_lossy());
        let (texts, bases) =
            document.unsaved_texts().into_iter().map(|kept| ((kept.name, kept.text), kept.base)).unzip();
        Self { title: title.to_owned(), file: document.file().map(in_full), texts, bases, fleet: fleet.map(in_full) }
    }

    /// On top of its file if that still opens, so that the edits show as such and can be undone.
    fn restore(&self) -> Result<Document, Error> {
        let bases = self.bases.iter().cloned().chain(std::iter::repeat(None));
        let texts = self.texts.iter().cloned().zip(bases).map(|((name, text), base)| UnsavedText { name, text, base });
        let texts: Vec<_> = texts.collect();
        let on_file = self
            .file
            .as_ref()
            .and_then(|file| crate::open(file).ok())
            .and_then(|document| document.with_texts(&texts).ok());
        let alone = || {
            let (name, text) = self.texts.first().cloned().unwrap_or_default();
            Ok(engines::from_text(&name.to_string_lossy(), &text)?.snapshot(self.title.clone()).unsaved())
        };
        on_file.map_or_else(alone, Ok)
    }
}

impl State {
    /// Gives whether the unsaved edits are safe on the disk.
    pub(super) fn keep_edits(&mut self) -> bool {
        let kept = self.recovery.as_mut().map(|recovery| recovery.keep(&self.garage, &self.fleet));
        kept.is_some_and(|kept| kept.inspect_err(|error| self.notices.failure(error)).is_ok())
    }

    /// Gives whether it is done with.
    pub(super) fn offer_recovery(&mut self, Lost(edits, folders): &Lost) -> bool {
        let answer = ask(&self.context, "Restore unsaved edits?", &["Restore", "Discard", "Not now"], |ui| {
            ui.label("Skidpad ended before these were saved:");
            edits.iter().take(MOST_LISTED).for_each(|unsaved| _ = ui.strong(&unsaved.title));
            if edits.len() > MOST_LISTED {
                ui.label(format!("and {} more", edits.len() - MOST_LISTED));
            }
        });
        let mut done_with = answer.is_some_and(|answer| answer != "Not now");
        let fleet = edits.iter().find_map(|unsaved| unsaved.fleet.as_ref()).filter(|folder| folder.is_dir());
        if let Some(folder) = fleet.filter(|_| answer == Some("Restore")) {
            self.run(Command::ListFolder(Some(folder.clone())));
            self.fleet.list(self.settings.folder.as_deref());
            self.commands.push(Command::GoTo(Workspace::Fleet));
        }
        for unsaved in edits.iter().filter(|_| answer == Some("Restore")) {
            match unsaved.restore() {
                Ok(document) if fleet.is_some() && unsaved.fleet.as_ref() == fleet && document.file().is_some() => {
                    self.fleet.recovered.push(document);
                }
                Ok(document) => {
                    let untouched = |id: &_| self.garage.get(*id).is_some_and(|entry| !entry.document.is_edited());
                    let (open, id) = (
                        document.file().and_then(|file| self.garage.find_file(file)).filter(untouched),
                        self.garage.add(document, None),
                    );
                    self.garage.drive(id);
                    open.into_iter().for_each(|open| self.garage.close(open));
                }
                Err(error) => {
                    self.notices.failure(&error);
                    done_with = false;
                }
            }
        }
        // The old copy goes only once there is a new one.
        if done_with && self.keep_edits() {
            folders.iter().for_each(|folder| _ = fs::remove_dir_all(folder));
        }
        answer.is_some()
    }
}
