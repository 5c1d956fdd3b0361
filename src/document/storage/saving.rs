//! Writing files so that whatever goes wrong, they are all as they were or all as they should be.
//!
//! Each is first written in full as a draft beside its place, and then renamed into it. Several cannot be renamed at
//! one stroke, so a journal lists the renames while they are made. Whoever finds it left behind makes the rest.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use tempfile::TempPath;

use super::{MAX_VEHICLE_BYTES, read};
use crate::Error;

const DRAFT_PREFIX: &str = ".skidpad-";
/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// A file's new bytes, safe on the disk and not yet in its place. Dropping it leaves no trace.
struct Draft {
    path: TempPath,
    target: PathBuf,
}

/// Each draft, and where it goes.
type Journal = Vec<(PathBuf, PathBuf)>;

/// Follows a symbolic link, and keeps the file's permissions.
pub(crate) fn write_atomically(file: &Path, bytes: &[u8]) -> io::Result<()> {
    Draft::write(file, bytes)?.map_or(Ok(()), Draft::commit)
}

/// Like [`write_atomically`], for files that belong together. The first is the one that is opened.
pub(crate) fn write_together(files: &[(&Path, Vec<u8>)]) -> Result<(), Error> {
    let mut drafts = Vec::new();
    for (file, bytes) in files {
        let draft = Draft::write(file, bytes).map_err(|cause| Error::io(file, "save it", cause))?;
        drafts.extend(draft.map(|draft| (*file, draft)));
    }
    let journal = match &drafts[..] {
        [(first, _), _, ..] => {
            let written = write_journal(drafts.iter().map(|(_, draft)| draft));
            Some(written.map_err(|cause| Error::io(first, "save it", cause))?)
        }
        _ => None,
    };
    let mut replaced = Vec::new();
    for (file, draft) in drafts {
        let (target, old) = (draft.target.clone(), journal.as_ref().and_then(|_| fs::read(&draft.target).ok()));
        if let Err(cause) = draft.commit() {
            put_back(replaced);
            return Err(Error::io(file, "save it", cause));
        }
        replaced.push((target, old));
    }
    Ok(())
}

/// Gives each file its old bytes, or removes it if it had none. There is nothing more to try if this fails too.
fn put_back(files: Vec<(PathBuf, Option<Vec<u8>>)>) {
    for (file, old) in files {
        _ = old.map_or_else(|| fs::remove_file(&file), |old| write_atomically(&file, &old));
    }
}

fn journal_of(target: &Path) -> PathBuf {
    let mut name = std::ffi::OsString::from(".");
    name.push(target.file_name().unwrap_or_default());
    name.push(".skidpad-saving");
    target.with_file_name(name)
}

/// It is removed when what this gives is dropped, and locked until then.
fn write_journal<'a>(drafts: impl Iterator<Item = &'a Draft>) -> io::Result<(TempPath, fs::File)> {
    let text = |path: &Path| PathBuf::from(&*path.to_string_lossy());
    let mut drafts = drafts.peekable();
    let file = drafts.peek().map(|first| journal_of(&first.target)).unwrap_or_default();
    let journal: Journal = drafts.map(|draft| (text(&draft.path), text(&draft.target))).collect();
    let draft = Draft::write(&file, &serde_json::to_vec(&journal)?)?.ok_or(io::ErrorKind::AlreadyExists)?;
    let lock = fs::File::open(&draft.path)?;
    // Not every file system has locks.
    _ = lock.try_lock();
    draft.commit()?;
    Ok((TempPath::try_from_path(file)?, lock))
}

/// If a save of `file` with others was killed halfway, completes it.
pub(crate) fn finish_interrupted_save(file: &Path) {
    let Ok(file) = resolve(file).map(|target| journal_of(&target)) else { return };
    let under_way = |lock: fs::File| matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock));
    if !file.is_file() || fs::File::open(&file).is_ok_and(under_way) {
        return;
    }
    let parse = |bytes: Vec<u8>| serde_json::from_slice::<Journal>(&bytes).ok();
    let Some(journal) = read(&file, MAX_VEHICLE_BYTES).ok().and_then(parse) else { return };
    let modified = |file: &Path| fs::metadata(file).and_then(|about| about.modified()).ok();
    for (draft, target) in journal {
        // A journal may have come with somebody else's files, so it can move nothing but drafts within their folders.
        let is_draft = draft.parent() == target.parent()
            && draft.file_name().is_some_and(|name| name.to_string_lossy().starts_with(DRAFT_PREFIX));
        // What has been changed since then is newer than the draft.
        if is_draft && modified(&target) <= modified(&draft) {
            _ = fs::rename(&draft, &target);
        }
    }
    _ = fs::remove_file(file);
}

/// The file that `file` leads to, which need not exist yet.
fn resolve(file: &Path) -> io::Result<PathBuf> {
    let mut file = fs::canonicalize(file).or_else(|_| std::path::absolute(file))?;
    for _ in 0..MAX_LINKS {
        match fs::read_link(&file) {
            Ok(next) => file = file.with_file_name("").join(next),
            Err(_) => return Ok(file),
        }
    }
    Err(io::Error::other("it is a link that leads back to itself"))
}

impl Draft {
    /// `None` for a device or a pipe, which is written at once: renaming over it would replace it.
    fn write(file: &Path, bytes: &[u8]) -> io::Result<Option<Self>> {
        let old = fs::metadata(file).ok();
        match &old {
            Some(old) if !old.is_file() => return fs::write(file, bytes).map(|()| None),
            Some(old) if old.permissions().readonly() => {
                return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
            }
            _ => {}
        }
        let target = resolve(file)?;
        let folder = target.parent().filter(|folder| folder.is_dir());
        let folder = folder.ok_or_else(|| io::Error::new(io::ErrorKind::NotFound, "its folder does not exist"))?;
        // Created like any new file, so that it gets the user's usual permissions and not a temporary file's.
        let draft =
            tempfile::Builder::new().prefix(DRAFT_PREFIX).make_in(folder, |draft| fs::File::create_new(draft))?;
        let (mut open, path) = draft.into_parts();
        if let Some(old) = old {
            keep_owner(&open, &old);
            open.set_permissions(old.permissions())?;
        }
        open.write_all(bytes)?;
        open.sync_all()?;
        Ok(Some(Self { path, target }))
    }

    fn commit(self) -> io::Result<()> {
        self.path.persist(&self.target).map_err(|failure| failure.error)
    }
}

/// As far as the system allows: only root can give a file away, but anyone can keep a group that they are in.
#[cfg(unix)]
fn keep_owner(draft: &fs::File, old: &fs::Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    _ = fchown(draft, Some(old.uid()), Some(old.gid())).or_else(|_| fchown(draft, None, Some(old.gid())));
}

#[cfg(not(unix))]
fn keep_owner(_: &fs::File, _: &fs::Metadata) {}

#[cfg(test)]
mod tests {
    use super::*;

    /// Two files, as a kill leaves them when only the first has been renamed.
    fn killed_halfway(folder: &Path) -> [PathBuf; 2] {
        let files = ["car.vscript", "car.def"].map(|name| folder.join(name));
        files.iter().for_each(|file| fs::write(file, "old").unwrap());
        let drafts = files.each_ref().map(|file| Draft::write(file, b"new").unwrap().unwrap());
        write_journal(drafts.iter()).unwrap().0.keep().unwrap();
        let [first, second] = drafts;
        first.commit().unwrap();
        second.path.keep().unwrap();
        files
    }

    fn texts(files: &[PathBuf; 2]) -> [String; 2] {
        files.each_ref().map(|file| fs::read_to_string(file).unwrap())
    }

    #[test]
    fn opening_a_file_completes_a_save_that_was_killed_between_two_renames() {
        let folder = tempfile::tempdir().unwrap();
        let files = killed_halfway(folder.path());
        assert_eq!(texts(&files), ["new", "old"]);
        _ = crate::open(&files[0]);
        assert_eq!(texts(&files), ["new", "new"]);
        assert_eq!(folder.path().read_dir().unwrap().count(), 2);
    }

    #[test]
    fn a_file_that_was_changed_after_the_kill_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let files = killed_halfway(folder.path());
        fs::write(&files[1], "later").unwrap();
        let later = std::time::SystemTime::now() + std::time::Duration::from_secs(10);
        fs::File::options().write(true).open(&files[1]).unwrap().set_modified(later).unwrap();
        finish_interrupted_save(&files[0]);
        assert_eq!(texts(&files), ["new", "later"]);
    }

    #[test]
    fn a_journal_cannot_move_a_draft_to_another_folder() {
        let (folder, elsewhere) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let (file, draft) = (folder.path().join("car.ron"), folder.path().join(".skidpad-draft"));
        let journal = [(&draft, elsewhere.path().join("planted"))];
        fs::write(&draft, "new").unwrap();
        fs::write(journal_of(&file), serde_json::to_vec(&journal).unwrap()).unwrap();
        finish_interrupted_save(&file);
        assert_eq!(elsewhere.path().read_dir().unwrap().count(), 0);
    }
}
