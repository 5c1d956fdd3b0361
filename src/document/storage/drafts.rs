//! A file's new bytes, safe on the disk beside it and not yet in its place.

use std::{
    fmt, fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use tempfile::TempPath;

use super::{ACCESS_DENIED, SHARING_VIOLATION, patiently, resolve};

/// Dropping it leaves no trace.
pub(super) struct Draft {
    pub path: TempPath,
    pub target: PathBuf,
}

/// FNV-1a, since the standard library's hash may change between releases.
pub(crate) fn digest(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

/// It ties a draft to its file, and is short however long that file's name is.
fn prefix(target: &Path) -> String {
    format!(".skidpad-{:016x}-", digest(target.file_name().unwrap_or_default().as_encoded_bytes()))
}

/// The drafts of `target` that a killed save has left.
pub(super) fn left_beside(target: &Path) -> Vec<PathBuf> {
    let prefix = prefix(target);
    let entries = target.parent().and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
    entries
        .filter(|entry| entry.file_name().as_encoded_bytes().starts_with(prefix.as_bytes()))
        .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()))
        .map(|entry| entry.path())
        .collect()
}

impl Draft {
    /// `None` for a device or a pipe, which is written at once: renaming over it would replace it.
    pub fn write(file: &Path, bytes: &[u8]) -> io::Result<Option<Self>> {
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
            tempfile::Builder::new().prefix(&prefix(&target)).make_in(folder, |draft| fs::File::create_new(draft))?;
        let (mut open, path) = draft.into_parts();
        if let Some(old) = old {
            keep_owner(&open, &old);
            open.set_permissions(old.permissions())?;
        }
        open.write_all(bytes)?;
        open.sync_all()?;
        Ok(Some(Self { path, target }))
    }

    /// Puts it in its place, which makes any older drafts needless.
    pub fn commit(self) -> io::Result<()> {
        patiently(|| fs::rename(&self.path, &self.target), &[SHARING_VIOLATION, ACCESS_DENIED])?;
        left_beside(&self.target).iter().for_each(|stale| _ = fs::remove_file(stale));
        Ok(())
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

/// A file that has been written. It prints as a line for the user.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Written {
    pub file: PathBuf,
    pub effect: Effect,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Effect {
    Created,
    /// Something else was there.
    Replaced,
    /// It is the file that was read, with its edits.
    Updated,
}

impl Written {
    /// Made before `file` is written.
    pub(super) fn of(file: &Path) -> Self {
        Self { file: file.to_owned(), effect: if file.is_file() { Effect::Replaced } else { Effect::Created } }
    }
}

impl fmt::Display for Written {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = match self.effect {
            Effect::Created => "Wrote",
            Effect::Replaced => "Replaced",
            Effect::Updated => "Updated",
        };
        write!(f, "{verb} {}", self.file.display())
    }
}

/// Follows a symbolic link, and keeps the file's permissions.
pub(crate) fn write_atomically(file: &Path, bytes: &[u8]) -> io::Result<Written> {
    let written = Written::of(file);
    Draft::write(file, bytes)?.map_or(Ok(()), Draft::commit)?;
    Ok(written)
}
