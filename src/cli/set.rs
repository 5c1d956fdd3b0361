//! `set`.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::{
    Failure,
    files::{report, save, vehicles_among, warn},
    print, tell,
};
use crate::{
    Document, Error,
    document::batch::{self, Changes, Subject},
    engines,
    model::problem::counted,
};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Vehicles or folders of them, then assignments like suspensions[0].travel=0.25, 'wheel[*].radius*=1.1' or mass+=50
    #[arg(value_name = "FILE... PATH=VALUE", required = true)]
    words: Vec<PathBuf>,
    /// Add an item to this list, or a copy of this item. It repeats, and is done before the assignments
    #[arg(long, value_name = "PATH")]
    add: Vec<String>,
    /// Remove this item or key. It repeats, and is done after the assignments
    #[arg(long, value_name = "PATH")]
    remove: Vec<String>,
    /// Save to this file instead. A preset needs it
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Save the changes as a subclass, a modification or a derived vehicle. NAME may be a path
    #[arg(long, value_name = "NAME", conflicts_with_all = ["output", "add", "remove", "dry_run"])]
    variant: Option<PathBuf>,
    /// Where a template gives a value, write it out for this user alone, and leave the template as it is
    #[arg(long)]
    inline: bool,
    /// Print the difference, and save nothing
    #[arg(long)]
    dry_run: bool,
}

pub(super) fn set(arguments: Arguments) -> Result<(), Failure> {
    let Arguments { words, add, remove, output, variant, inline, dry_run } = arguments;
    let (named, assignments) = sorted(words)?;
    let changes = Changes { add, assignments, remove, inline };
    if let [file] = &named[..]
        && !file.is_dir()
    {
        let mut document = engines::unedited(file)?.changed(&changes)?;
        match (variant, output.as_deref().or(document.file()).map(Path::to_owned)) {
            _ if dry_run => preview(&[&document])?,
            (Some(name), _) => report(&document.save_variant(&name)?, &document),
            (None, Some(target)) => save(&mut document, &target)?,
            (None, None) => return Err(is_a_preset(document.label())),
        }
        warn(&document);
        return Ok(());
    } else if output.is_some() || variant.is_some() {
        return Err(Failure::Usage("-o and --variant take one vehicle. Several are each saved in place".to_owned()));
    }
    let read = all_or_none(vehicles_among(&named)?.par_iter().map(|file| engines::unedited(file)).collect())?;
    if let Some(preset) = read.iter().find(|vehicle| vehicle.file.is_none() && !dry_run) {
        return Err(is_a_preset(&preset.label));
    }
    let each = suited(&read, &named, &changes);
    let changed = batch::change(&read.iter().zip(&each).collect::<Vec<_>>());
    let (read, changed): (Vec<_>, Vec<_>) =
        read.into_iter().zip(changed).filter_map(|(it, new)| Some((it, new?))).unzip();
    let documents = all_or_none(changed)?;
    let documents: Vec<_> = documents.iter().collect();
    if dry_run {
        preview(&documents)?;
    } else {
        batch::save(&documents)?.written.iter().for_each(tell);
    }
    // What was wrong with them before would bury what this has done.
    for (document, before) in documents.iter().zip(read) {
        let before = before.changed(&Changes::default()).map(|before| before.problems().to_vec()).unwrap_or_default();
        let new = document.problems().iter().filter(|problem| before.iter().all(|old| old.message != problem.message));
        new.for_each(|problem| tell(problem.in_file(document.label())));
    }
    Ok(())
}

/// What each vehicle is to get. One that was only found in a folder is spared a path that it lacks, unless they all lack it.
fn suited(vehicles: &[Subject], named: &[PathBuf], changes: &Changes) -> Vec<Changes> {
    let is_named = |vehicle: &Subject| named.iter().any(|file| file.display().to_string() == vehicle.label);
    let mut each: Vec<_> =
        vehicles.par_iter().map(|it| if is_named(it) { changes.clone() } else { changes.that_suit(it) }).collect();
    for change in changes.each() {
        match each.iter().filter(|own| own.each().all(|other| other != change)).count() {
            0 => {}
            lacking if lacking < each.len() => {
                tell(format!("`{change}` passes over {} without that path.", counted(lacking, "vehicle")))
            }
            _ => each[0] = changes.clone(),
        }
    }
    each
}

/// The files and the assignments. The first word is a file whatever it holds.
fn sorted(words: Vec<PathBuf>) -> Result<(Vec<PathBuf>, Vec<String>), Failure> {
    let (mut files, mut assignments) = (Vec::new(), Vec::new());
    for word in words {
        match word.to_str().filter(|_| !files.is_empty() && !word.exists()) {
            Some(text) if text.contains('=') => assignments.push(text.to_owned()),
            Some(text)
                if engines::formats_named(&word).is_empty() && crate::preset_names().all(|name| name != text) =>
            {
                return Err(Failure::Usage(format!("`{text}` is not a file. Otherwise, expected PATH=VALUE")));
            }
            _ => files.push(word),
        }
    }
    Ok((files, assignments))
}

fn is_a_preset(name: &str) -> Failure {
    Failure::Usage(format!("`{name}` is a preset, so say where to save it with -o OUT"))
}

fn all_or_none<T>(each: Vec<Result<T, Error>>) -> Result<Vec<T>, Failure> {
    let faults: Vec<_> = each.iter().filter_map(|one| one.as_ref().err()).map(Error::to_string).collect();
    if faults.is_empty() {
        return Ok(each.into_iter().flatten().collect());
    }
    Err(Failure::Fault(format!("{}\nNothing was saved.", faults.join("\n"))))
}

/// As a unified diff.
fn preview(documents: &[&Document]) -> Result<(), Failure> {
    let differences = batch::differences(documents);
    let one = |(file, saved, now): &(&Path, &str, &str)| {
        let name = file.display().to_string();
        let diff = similar::TextDiff::from_lines(*saved, *now).unified_diff().header(&name, &name).to_string();
        diff.replace("\r\n", "\n")
    };
    if !differences.is_empty() {
        print(&differences.iter().map(one).collect::<String>())?;
    }
    tell(format!("Nothing was saved. This would change {}.", counted(differences.len(), "file")));
    Ok(())
}
