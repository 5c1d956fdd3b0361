//! Bytes on disk: their encoding, reading them, and writing them so that a failure leaves the old files whole.

mod drafts;
mod encoding;
pub(crate) mod journal;
mod saving;

use std::{
    fs,
    io::{self, Read},
    path::{Path, PathBuf},
    time::Duration,
};

pub(crate) use self::{
    drafts::{Effect, Written, digest, write_atomically},
    encoding::Encoding,
    saving::{lock_folder_of, write_together},
};

/// Far above any vehicle definition, and low enough to refuse a wrong file quickly.
pub(crate) const MAX_VEHICLE_BYTES: u64 = 4 << 20;
/// About an hour on a gamepad.
pub(crate) const MAX_RECORDING_BYTES: u64 = 64 << 20;
/// Windows' codes for a file that is in use. Renaming over one gives either.
const SHARING_VIOLATION: i32 = 32;
const ACCESS_DENIED: i32 = 5;
/// As many as Linux follows.
const MAX_LINKS: usize = 40;
/// The ending that is added to a game's file for the file beside it, which holds what Skidpad has estimated.
pub(crate) const SIDECAR: &str = "skidpad";

pub(crate) fn read(path: &Path, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    patiently(|| fs::File::open(path), &[SHARING_VIOLATION])?.take(most + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > most {
        return Err(io::Error::other(format!("it is larger than {} MB", most >> 20)));
    }
    Ok(bytes)
}

/// Windows refuses a file that another program holds, as a virus scanner or the game does for a moment. While the refusal
/// is one of these `codes`, this tries again, for about a second.
fn patiently<T>(mut attempt: impl FnMut() -> io::Result<T>, codes: &[i32]) -> io::Result<T> {
    let is_held = |cause: &io::Error| cfg!(windows) && cause.raw_os_error().is_some_and(|code| codes.contains(&code));
    for pause in [0, 10, 20, 50, 100, 200, 300, 400] {
        std::thread::sleep(Duration::from_millis(pause));
        match attempt() {
            Err(cause) if is_held(&cause) => {}
            outcome => return outcome,
        }
    }
    Err(io::Error::new(io::ErrorKind::ResourceBusy, "another program is holding it, or you may not change it"))
}

/// The file that `file` leads to, which need not exist yet.
fn resolve(file: &Path) -> io::Result<PathBuf> {
    let mut file = std::path::absolute(file)?;
    for _ in 0..MAX_LINKS {
        if let Ok(found) = dunce::canonicalize(&file) {
            return Ok(found);
        }
        match (fs::read_link(&file), file.parent().zip(file.file_name())) {
            (Ok(next), _) => file = file.with_file_name("").join(next),
            (Err(_), Some((folder, name))) => return Ok(resolve(folder)?.join(name)),
            (Err(_), None) => return Ok(file),
        }
    }
    Err(io::Error::other("it is a link that leads back to itself"))
}

/// The whole path, through any links.
pub(crate) fn real(file: &Path) -> PathBuf {
    resolve(file).unwrap_or_else(|_| file.to_owned())
}

/// Whether writing to one would change the other.
pub(crate) fn same_file(a: &Path, b: &Path) -> bool {
    a == b || real(a) == real(b)
}

/// It lies beside the vehicle's file itself, and not beside a link to it.
pub(crate) fn sidecar_of(file: &Path) -> PathBuf {
    if file.is_symlink() { real(file) } else { file.to_owned() }.with_added_extension(SIDECAR)
}

/// How the file `from` would name `target`, with forward slashes. On another drive that is its whole path.
pub(crate) fn relative_to(target: &Path, from: &Path) -> String {
    let target = real(target);
    let folder = real(&std::path::absolute(from).unwrap_or_default().with_file_name(""));
    let shared = target.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return target.display().to_string();
    }
    let down = target.components().skip(shared).map(|part| part.as_os_str().to_string_lossy());
    std::iter::repeat_n("..".into(), folder.components().count() - shared).chain(down).collect::<Vec<_>>().join("/")
}
