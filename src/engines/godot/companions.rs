//! The files that a scene needs: its project, the scenes that it instances, and shapes that have files of their own.

use std::path::{Path, PathBuf};

use super::syntax::{self, Section};
use crate::document::{Text, game::Finder, storage};

pub(super) const PROJECT: &str = "project.godot";
const MAX_COMPANIONS: usize = 256;
/// So many entries of a project are looked through for a file that has moved.
const MAX_SEARCHED: usize = 20_000;

/// The identity on a text's first line.
pub(super) fn uid(text: &str) -> Option<&str> {
    text.trim_start().lines().next()?.split_once(" uid=\"")?.1.split('"').next()
}

/// Whether a text is the one that an `ext_resource` names, by its path.
pub(super) fn is_named(text: &Text, path: &str) -> bool {
    let tail = path.strip_prefix("res://").unwrap_or(path);
    text.file.ends_with(tail.rsplit("../").next().unwrap_or(tail).trim_start_matches("./"))
}

/// Where the path in a file `from` leads. Without a project, `res://` is any folder above that has it.
pub(super) fn follow(path: &str, from: &Path, finder: &Finder) -> Option<PathBuf> {
    match (path.strip_prefix("res://"), finder.find(PROJECT)) {
        (Some(within), Some(project)) => Some(project.with_file_name(within)).filter(|file| file.is_file()),
        (Some(within), None) => finder.find(within),
        (None, _) => Some(storage::real(&from.with_file_name(path))).filter(|file| file.is_file()),
    }
}

fn is_wanted(section: &Section) -> bool {
    let (kind, path) = (section.attribute("type").unwrap_or_default(), section.attribute("path").unwrap_or_default());
    section.tag == "ext_resource" && (path.ends_with(".tscn") || path.ends_with(".tres") && kind.contains("Shape"))
}

/// Every text scene and resource of a project.
fn all_in(project: &Path) -> Vec<PathBuf> {
    let mut entries = Finder::list(project);
    let mut next = 0;
    while next < entries.len().min(MAX_SEARCHED) {
        let entry = entries[next].clone();
        if !entry.is_symlink() && !entry.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".")) {
            entries.extend(Finder::list(&entry));
        }
        next += 1;
    }
    entries.retain(|file| file.extension().is_some_and(|ending| ending == "tscn" || ending == "tres"));
    entries
}

pub(super) fn gather(main: &Text, finder: &Finder) -> Vec<Text> {
    let project = finder.find(PROJECT);
    let searched = std::cell::LazyCell::new(|| {
        let files = project.iter().filter_map(|project| project.parent()).flat_map(all_in);
        files.filter_map(|file| Some((uid(&Finder::text(&file)?.text)?.to_owned(), file))).collect::<Vec<_>>()
    });
    let mut texts = vec![main.clone()];
    let mut next = 0;
    while let Some(user) = texts.get(next).cloned() {
        next += 1;
        for resource in syntax::parse(&user.text).unwrap_or_default().into_iter().filter(is_wanted) {
            let by_path = resource.attribute("path").and_then(|path| follow(path, &user.file, finder));
            let by_uid = || {
                let wanted = resource.attribute("uid")?;
                searched.iter().find(|known| known.0 == wanted).map(|known| known.1.clone())
            };
            let is_new = |file: &PathBuf| {
                texts.len() <= MAX_COMPANIONS && !texts.iter().any(|text| storage::same_file(&text.file, file))
            };
            let found = by_path.or_else(by_uid).filter(is_new).and_then(|file| Finder::text(&file));
            texts.extend(found);
        }
    }
    texts.extend(project.as_deref().and_then(Finder::text));
    texts.split_off(1)
}
