//! A scratch copy of the files that cases start from.

use std::{
    fs,
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    path::{Path, PathBuf},
};

use tempfile::TempDir;

use crate::{
    document::{Document, Property, Text, game::Finder, storage::sidecar_of},
    engines,
};

/// A file's place and its bytes.
type File = (PathBuf, Vec<u8>);

/// A vehicle that opens.
pub struct Seed {
    /// Its own, then its companions.
    pub files: Vec<File>,
    /// As Skidpad would first write it. It is not on the disk.
    pub sidecar: File,
    pub document: Document,
    pub properties: Vec<Property>,
}

pub struct Corpus {
    folder: TempDir,
}

fn files_below(folder: &Path) -> Vec<PathBuf> {
    Finder::list(folder)
        .into_iter()
        .flat_map(|entry| if entry.is_dir() { files_below(&entry) } else { vec![entry] })
        .collect()
}

impl Corpus {
    /// The fixtures, the presets, and all that is in the folders that `SKIDPAD_FUZZ_FILES` lists.
    pub fn new(name: &str) -> Self {
        let folder = tempfile::Builder::new().prefix(&format!("skidpad-fuzz-{name}-")).tempdir().unwrap();
        let own = ["tests/fixtures", "presets"].map(|name| Path::new(env!("CARGO_MANIFEST_DIR")).join(name));
        let more = std::env::var_os("SKIDPAD_FUZZ_FILES");
        for (index, source) in own.into_iter().chain(more.iter().flat_map(std::env::split_paths)).enumerate() {
            for file in files_below(&source) {
                let copy = folder.path().join(index.to_string()).join(file.strip_prefix(&source).unwrap());
                fs::create_dir_all(copy.parent().unwrap()).unwrap();
                fs::write(copy, fs::read(file).unwrap()).unwrap();
            }
        }
        Self { folder }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn files(&self, ending: &str) -> Vec<PathBuf> {
        let all = files_below(self.folder.path()).into_iter();
        all.filter(|file| file.extension().is_some_and(|own| own == ending)).collect()
    }

    pub fn vehicles(&self, endings: &[&str]) -> Vec<Seed> {
        let seed = |file: PathBuf| {
            let document = engines::open(&file).ok()?;
            let texts = document.format().gather(engines::open::read(&file).unwrap()).unwrap();
            let (files, made): (Vec<Text>, _) = texts.into_iter().partition(|text| text.stored);
            Some(Seed {
                files: files.into_iter().map(|text| (text.file.clone(), fs::read(text.file).unwrap())).collect(),
                sidecar: (sidecar_of(&file), made.iter().flat_map(|text| text.text.bytes()).collect()),
                properties: document.properties(&crate::model::Path::ROOT).unwrap(),
                document,
            })
        };
        endings.iter().flat_map(|ending| self.files(ending)).filter_map(seed).collect()
    }

    /// Runs `case` while `file` holds these bytes.
    pub fn with(&self, file: &Path, bytes: &[u8], case: impl FnOnce() -> bool) -> bool {
        restoring([file], || {
            fs::write(file, bytes).unwrap();
            case()
        })
    }
}

/// Puts the files back as they were, even if `change` panics.
pub fn restoring<'a, T>(files: impl IntoIterator<Item = &'a Path>, change: impl FnOnce() -> T) -> T {
    let before: Vec<_> = files.into_iter().map(|file| (file, fs::read(file).ok())).collect();
    let outcome = catch_unwind(AssertUnwindSafe(change));
    for (file, bytes) in before {
        match bytes {
            Some(bytes) => fs::write(file, bytes).unwrap(),
            None => _ = fs::remove_file(file),
        }
    }
    outcome.unwrap_or_else(|panic| resume_unwind(panic))
}
