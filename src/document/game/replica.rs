//! A copy of a game's vehicle: which of its files go with it, and what its sidecar must then say.

use std::path::{Path as FilePath, PathBuf};

use super::{Adapted, Estimates, Files, Finder, Game, sidecar};
use crate::{
    document::{
        Error, Reading, Text,
        format::{Replica, Variant},
        storage,
    },
    model::Problem,
};

/// The most folders of earlier vehicles that a copy of copies looks in.
const MAX_HOMES: usize = 8;

/// What a copy is asked for.
pub(crate) struct Request<'a> {
    pub files: Files<'a>,
    pub reading: &'a Reading,
    /// The copy's main file, in full.
    pub file: &'a FilePath,
    /// That file's stem, if it is not the original's.
    pub new_name: Option<&'a str>,
}

/// A game's answer to a [`Request`].
pub(crate) struct Layout {
    /// The main text, renamed if need be.
    pub main: String,
    /// Files that the copy needs, and the original does not have.
    pub added: Vec<Text>,
    /// One for each of the original's companions.
    pub companions: Vec<Placement>,
    /// Why the game may not load it.
    pub warnings: Vec<String>,
}

pub(crate) enum Placement {
    /// It describes this vehicle alone, so the copy gets its own, here.
    Own(PathBuf),
    /// All the vehicles of a mod share it. It is copied here, unless the copy's mod has it already.
    Shared(PathBuf),
    /// It belongs to the game, and is read from where it is.
    Left,
    Needless,
}

impl Layout {
    /// The main text as it is, and nothing else.
    pub fn bare(files: Files) -> Self {
        let companions = files.texts[1..].iter().map(|_| Placement::Left).collect();
        Self { main: files.texts[0].text.to_string(), added: Vec::new(), companions, warnings: Vec::new() }
    }
}

pub(super) fn replica<G: Game>(texts: &[Text], reading: &Reading, file: &FilePath) -> Result<Replica, Error> {
    let fault = |problem| Error::new(file.display(), problem);
    let old_sidecar = &texts[texts.len() - 1];
    let texts = &texts[..texts.len() - 1];
    let original = storage::real(&texts[0].file);
    let target = storage::real(file);
    let (mut estimates, homes) = inherited(old_sidecar, &original).map_err(fault)?;
    let variant = estimates.modification.clone();
    let files = Files { texts, variant: &variant };
    let stem = target.file_stem().unwrap_or_default().to_string_lossy();
    let new_name = (target.file_stem() != original.file_stem()).then_some(&*stem);
    let mut layout = if G::ABOUT.is_ending_of(&target) {
        G::layout(&Request { files, reading, file: &target, new_name }, &mut estimates).map_err(fault)?
    } else {
        Layout::bare(files)
    };
    let main = Text { text: layout.main.as_str().into(), ..texts[0].bound_for(file) };
    let mut replica = Replica { texts: vec![main], warnings: layout.warnings, ..Replica::default() };
    if original == target && G::ABOUT.is_ending_of(&target) {
        // It stays where it is, and takes in what it has borrowed.
        let borrowed = sidecar::borrowed::<G>(&texts[0], &texts[1..]);
        let own = texts[1..].iter().zip(&mut layout.companions).filter(|(text, _)| !borrowed.contains(&&*text.file));
        for (text, placement) in own {
            *placement = Placement::Own(text.file.clone());
            replica.replaceable.push(text.file.clone());
        }
        replica.replaceable.push(storage::sidecar_of(file));
    }
    let mut made: Vec<PathBuf> = layout.added.iter().map(|text| text.file.clone()).collect();
    let mut left = Vec::new();
    replica.texts.extend(layout.added);
    for ((index, text), placement) in texts.iter().enumerate().skip(1).zip(layout.companions) {
        replica.shared.extend((!matches!(placement, Placement::Own(_))).then_some(index));
        replica.texts.push(match placement {
            Placement::Own(home) => {
                made.extend((home != text.file).then(|| home.clone()));
                text.bound_for(home)
            }
            Placement::Shared(home) if home.exists() => Text::read(&home)?,
            Placement::Shared(home) => Text::read(&text.file).as_ref().unwrap_or(text).bound_for(home),
            Placement::Left => {
                left.push(text);
                Text::read(&text.file).unwrap_or_else(|_| text.clone())
            }
            Placement::Needless => continue,
        });
    }
    let needs_links = !sidecar::borrowed::<G>(&replica.texts[0], left).is_empty();
    let text = sidecar_text(estimates, if needs_links { &homes } else { &[] }, &made, &target);
    add_sidecar::<G>(&mut replica, Text { text: text.into(), ..old_sidecar.clone() });
    Ok(replica)
}

pub(super) fn variant<G: Game>(texts: &[Text], reading: &Reading, file: &FilePath) -> Result<Variant<Replica>, Error> {
    let fault = |problem| Error::new(texts[0].file.display(), problem);
    let old_sidecar = &texts[texts.len() - 1];
    let target = storage::real(file);
    let (mut estimates, homes) = inherited(old_sidecar, &storage::real(&texts[0].file)).map_err(fault)?;
    let chosen = estimates.modification.clone();
    let files = Files { texts: &texts[..texts.len() - 1], variant: &chosen };
    let name = target.file_stem().unwrap_or_default().to_string_lossy();
    let request = Request { files, reading, file: &target, new_name: Some(&name) };
    match G::variant(&request, &mut estimates).map_err(fault)? {
        Variant::Modification(mut all) => {
            let text = sidecar::write(Estimates { modification: name.into_owned(), ..estimates }, &texts[0].file);
            all.push(Text { text: text.into(), ..old_sidecar.clone() });
            Ok(Variant::Modification(all))
        }
        Variant::Files(mut all) => {
            all[0].file = file.to_owned();
            let (left, made): (Vec<_>, Vec<_>) = all[1..].iter().partition(|text| text.stored);
            let made: Vec<_> = made.iter().map(|text| text.file.clone()).collect();
            let needs_links = !sidecar::borrowed::<G>(&all[0], left).is_empty();
            let text = sidecar_text(estimates, if needs_links { &homes } else { &[] }, &made, &target);
            let mut replica = Replica { texts: all, ..Replica::default() };
            add_sidecar::<G>(&mut replica, Text { text: text.into(), ..old_sidecar.clone() });
            Ok(Variant::Files(replica))
        }
    }
}

/// The original's estimates, with their paths in full, and the folders that it looks around.
fn inherited(sidecar: &Text, original: &FilePath) -> Result<(Estimates, Vec<PathBuf>), Problem> {
    let mut estimates = sidecar::parse(sidecar)?;
    let homes = sidecar::homes(&estimates, original);
    if !estimates.skeleton.is_empty() {
        estimates.skeleton = sidecar::follow(&estimates.skeleton, original).display().to_string();
    }
    Ok((estimates, homes))
}

fn sidecar_text(estimates: Estimates, homes: &[PathBuf], made: &[PathBuf], main: &FilePath) -> String {
    let links = |files: &[PathBuf]| files.iter().map(|file| sidecar::link(file, main)).collect();
    let near = links(&homes[..homes.len().min(MAX_HOMES)]);
    sidecar::write(Estimates { made_for: String::new(), near, made: links(made), ..estimates }, main)
}

/// It is written unless opening the copy would estimate the same. That of a vehicle which is replaced must not stay.
fn add_sidecar<G: Game>(replica: &mut Replica, text: Text) {
    let main = &replica.texts[0].file;
    let mut text = text.bound_for(storage::sidecar_of(main));
    if let Some(Ok(replaced)) = Text::read(&text.file).ok().as_ref().map(sidecar::parse) {
        let made = replaced.made.iter().map(|link| sidecar::follow(link, main));
        let is_all_its_own =
            |file: &PathBuf| Text::read(file).is_ok_and(|made| !G::has_more(&made, main, &replica.texts));
        replica.replaceable.extend(made.filter(is_all_its_own));
        replica.replaceable.push(text.file.clone());
    }
    let afresh = Adapted::<G>::first_estimates(&replica.texts, &Finder::at([sidecar::follow("", main)]).with_bases());
    let is_device = main.exists() && !main.is_file();
    text.stored = is_device || !text.file.exists() && sidecar::write(afresh.unwrap_or_default(), main) == *text.text;
    replica.texts.push(text);
}
