//! Finishing a save that was killed between two renames.
//!
//! While several drafts are renamed, a journal beside the vehicle holds the digest of each file's old and new bytes. It
//! names no file, so it survives a move, and one that came with somebody else's mod can lead nowhere.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use tempfile::TempPath;

use super::{
    MAX_VEHICLE_BYTES,
    drafts::{Effect, Written, digest, left_beside, write_atomically},
    read, real,
};
use crate::document::Error;

#[derive(PartialEq, serde::Serialize, serde::Deserialize)]
struct Replacement {
    /// `None` where there was no file.
    old: Option<u64>,
    new: u64,
}

impl Replacement {
    fn of(file: &Path, new: &[u8]) -> Self {
        Self { old: read(file, MAX_VEHICLE_BYTES).ok().map(|old| digest(&old)), new: digest(new) }
    }
}

fn journal_of(main: &Path) -> PathBuf {
    let main = real(main);
    let mut name = std::ffi::OsString::from(".");
    name.push(main.file_name().unwrap_or_default());
    name.push(".skidpad-saving");
    main.with_file_name(name)
}

/// The journal is removed when what this gives is dropped.
pub(super) fn begin(main: &Path, files: &[(&Path, Vec<u8>)]) -> io::Result<TempPath> {
    let journal = journal_of(main);
    let replacements: Vec<_> = files.iter().map(|(file, new)| Replacement::of(file, new)).collect();
    write_atomically(&journal, &serde_json::to_vec(&replacements)?)?;
    TempPath::try_from_path(journal)
}

/// Those of the vehicle's `own` files that an interrupted save did not reach and nobody has changed since, each with
/// the bytes that it was to get.
pub(crate) fn unfinished<'a>(main: &Path, own: &[&'a Path]) -> Vec<(&'a Path, Vec<u8>)> {
    let bytes = Some(journal_of(main)).filter(|file| file.is_file()).and_then(|file| read(&file, 1 << 20).ok());
    let Some(journal) = bytes.and_then(|bytes| serde_json::from_slice::<Vec<Replacement>>(&bytes).ok()) else {
        return Vec::new();
    };
    let due = |file: &&'a Path| {
        let mut drafts = left_beside(&real(file)).into_iter().filter_map(|draft| read(&draft, MAX_VEHICLE_BYTES).ok());
        Some((*file, drafts.find(|new| journal.contains(&Replacement::of(file, new)))?))
    };
    own.iter().filter_map(due).collect()
}

/// Writes what is [`unfinished`], and removes the journal and every draft of those files.
pub(crate) fn finish(main: &Path, own: &[&Path]) -> Result<Vec<Written>, Error> {
    let mut written = Vec::new();
    for (file, bytes) in unfinished(main, own) {
        write_atomically(file, &bytes).map_err(|cause| Error::io(file, "finish an interrupted save of it", cause))?;
        written.push(Written { file: file.to_owned(), effect: Effect::Updated });
    }
    let journal = journal_of(main);
    let drafts = own.iter().copied().chain([&*journal]).flat_map(|file| left_beside(&real(file)));
    drafts.chain([journal.clone()]).for_each(|file| _ = fs::remove_file(file));
    Ok(written)
}

#[cfg(test)]
mod tests {
    use super::{super::drafts::Draft, *};

    /// Two files, as a kill leaves them when only the first has been renamed.
    fn kill_halfway(folder: &Path) {
        let files = ["car.vscript", "car.def"].map(|name| folder.join(name));
        files.iter().for_each(|file| fs::write(file, "old").unwrap());
        let [first, second] = files.each_ref().map(|file| Draft::write(file, b"new").unwrap().unwrap());
        begin(&files[0], &files.each_ref().map(|file| (&**file, b"new".to_vec()))).unwrap().keep().unwrap();
        first.commit().unwrap();
        second.path.keep().unwrap();
    }

    /// The text of every file in the folder, in order of name, after finishing with these as the vehicle's own.
    fn finished(folder: &Path, own: &[&str]) -> Vec<String> {
        let own: Vec<_> = own.iter().map(|name| folder.join(name)).collect();
        finish(&own[0], &own.iter().map(PathBuf::as_path).collect::<Vec<_>>()).unwrap();
        let mut files: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
        files.sort();
        files.iter().map(|file| fs::read_to_string(file).unwrap()).collect()
    }

    #[test]
    fn a_killed_save_is_finished_in_a_folder_that_has_moved_and_leaves_nothing_behind() {
        let folder = tempfile::tempdir().unwrap();
        let [before, after] = ["before", "after"].map(|name| folder.path().join(name));
        fs::create_dir(&before).unwrap();
        kill_halfway(&before);
        fs::rename(before, &after).unwrap();
        assert_eq!(finished(&after, &["car.vscript", "car.def"]), ["new", "new"]);
    }

    #[test]
    fn a_file_that_was_changed_after_the_kill_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        kill_halfway(folder.path());
        fs::write(folder.path().join("car.def"), "later").unwrap();
        assert_eq!(finished(folder.path(), &["car.vscript", "car.def"]), ["later", "new"]);
    }

    #[test]
    fn a_file_that_is_not_the_vehicles_own_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        kill_halfway(folder.path());
        finished(folder.path(), &["car.vscript"]);
        assert_eq!(fs::read_to_string(folder.path().join("car.def")).unwrap(), "old");
    }
}
