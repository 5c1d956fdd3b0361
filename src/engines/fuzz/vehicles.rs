//! What must hold for any vehicle's file: it is refused with its place and cause, or it can be edited, saved and driven.

use std::{collections::HashMap, path::Path as FilePath};

use serde_json::Value;

use super::{
    corpus::{Corpus, Seed, restoring},
    mutate::{Dice, NUMBERS, PIECES},
    target::Target,
};
use crate::{
    document::{Document, Edit, Error, Origin, Property},
    model::{Path, Problem, Step, schema::Kind},
    sim::{Controls, World},
};

/// How the faults begin that are the whole file's, and so have no line.
const OF_THE_WHOLE: [&str; 3] = ["cannot read it", "there is no vehicleDef", "this vehicle cannot be simulated"];

/// Vehicles with this ending, and their companions.
pub fn files(corpus: Corpus, ending: &str) -> Target {
    let seeds = corpus.vehicles(&[ending]);
    let all = seeds.iter().enumerate().flat_map(|(owner, seed)| seed.files.iter().map(move |file| (owner, file)));
    let (places, bytes): (Vec<_>, _) = all.map(|(owner, (file, bytes))| ((owner, file.clone()), bytes.clone())).unzip();
    Target::new(bytes, move |index, bytes, dice| {
        let (owner, file) = &places[index];
        corpus.with(file, bytes, || open_edit_and_drive(dice, &seeds[*owner]))
    })
}

pub fn sidecars(corpus: Corpus) -> Target {
    let seeds = corpus.vehicles(&["vscript", "uc", "xml", "tscn"]);
    Target::new(seeds.iter().map(|seed| seed.sidecar.1.clone()).collect(), move |index, bytes, dice| {
        corpus.with(&seeds[index].sidecar.0, bytes, || open_edit_and_drive(dice, &seeds[index]))
    })
}

pub fn assignments(corpus: Corpus) -> Target {
    let seeds = corpus.vehicles(&["ron", "json", "vscript", "uc", "xml", "tir", "tscn"]);
    let typed = (0..256).map(|index| assignment(&mut Dice::new(index as u64), &seeds[index % seeds.len()]).into());
    Target::new(typed.collect(), move |index, bytes, _| {
        // The files must outlast the documents.
        let _ = &corpus;
        assign_and_drive(&seeds[index % seeds.len()], &String::from_utf8_lossy(bytes))
    })
}

pub fn check_refusal(error: &Error, file: &FilePath) {
    assert_eq!(FilePath::new(&error.file), file);
    assert!(error.problems.iter().any(Problem::is_error), "a refusal has no error: {error}");
    for problem in error.problems.iter().filter(|problem| problem.is_error()) {
        let of_the_whole = OF_THE_WHOLE.iter().any(|start| problem.message.starts_with(start));
        // A default that is at fault has a path and no line.
        let is_default = problem.path.is_some() && problem.companion.is_none();
        assert!(problem.line.is_some() || of_the_whole || is_default, "an error has no line: {problem}");
    }
}

pub fn drive(document: &Document) {
    let mut world = World::flat(document.blueprint().clone());
    let controls = Controls { throttle: 1.0, steer: 0.5, rise: 1.0, ..Controls::default() };
    (0..40).for_each(|_| world.step(controls));
    assert!(!world.vehicle().has_diverged() && world.origin().is_finite(), "the motion diverges");
}

/// Whether the seed's files, as they now are, open.
fn open_edit_and_drive(dice: &mut Dice, seed: &Seed) -> bool {
    let file = &seed.files[0].0;
    let Ok(opened) = crate::open(file).inspect_err(|error| check_refusal(error, file)) else { return false };
    // Most of a guided run should go to the parser.
    if cfg!(fuzzing) && !dice.one_in(4) {
        return true;
    }
    // The editor asks for these of every vehicle that it shows.
    drop((opened.remarks(), opened.handles()));
    drive(&opened);

    let (mut document, rows) = (opened.clone(), opened.properties(&Path::ROOT).unwrap());
    let damaged = rows.iter().zip(&seed.properties).position(|(row, sound)| row != sound).filter(|_| !dice.one_in(3));
    let written: Vec<_> = (0..rows.len()).filter(|&row| rows[row].origin == Origin::File).collect();
    for round in 0..4 {
        let index = match damaged {
            Some(first) if round == 0 => (first + *dice.pick(&[0, 0, 1, 2, 5])).min(rows.len() - 1),
            _ if !written.is_empty() && dice.one_in(2) => *dice.pick(&written),
            _ => dice.below(rows.len()),
        };
        let path = &rows[index].path;
        assert_eq!(path.to_string().parse().as_ref(), Ok(path), "a path cannot be typed");
        if round == 0 {
            set(dice, &mut document, &rows, &rows[index])
        } else {
            restructure(dice, &mut document, path)
        }
        document.end_gesture();
    }
    drive(&document);
    if dice.one_in(8) {
        restoring(seed.files.iter().chain([&seed.sidecar]).map(|file| &*file.0), || save(document.clone(), file));
    }
    while document.undo() {}
    assert!(document.text() == opened.text() && !document.is_edited(), "undo does not restore the text");
    true
}

/// Setting a value gives that value, and changes no other that is written.
fn set(dice: &mut Dice, document: &mut Document, before: &[Property], Property { path, value, origin, .. }: &Property) {
    let new: Value = match value {
        Value::Bool(on) => (!on).into(),
        Value::String(_) => format!("a{}b", dice.pick(PIECES)).into(),
        Value::Number(old) if old.is_f64() => {
            ((old.as_f64().unwrap().clamp(-1e5, 1e5) * 8.0).floor() / 8.0 + 0.125).into()
        }
        _ => (value.as_i64().unwrap_or(0) % 1000 + 1).into(),
    };
    // Estimates are rounded, and follow each other.
    if document.edit(path, Edit::Set(new.clone())).is_err() || path.starts_with(&Path::of("estimates")) {
        return;
    }
    let (now, format) = (path.get(document.values()), document.format().about().name);
    let is_new = now == Some(&new) || new.is_number() && now.and_then(Value::as_f64) == new.as_f64();
    // Only the damage templates in use are listed, so a name can move them.
    let may_move = new.is_string() && path.starts_with(&Path::of("DamagesTemplates"));
    assert!(is_new || may_move, "an edit of {format} gives another value: {path}={new} gives {now:?}");
    // A name leads to other things, and a template has other users.
    if new.is_string() || *origin == Origin::Template {
        return;
    }
    let after: HashMap<_, _> =
        document.properties(&Path::ROOT).unwrap().into_iter().map(|row| (row.path, row.value)).collect();
    for other in
        before.iter().filter(|row| row.path != *path && !matches!(row.origin, Origin::Default | Origin::Estimated))
    {
        let now = after.get(&other.path);
        // Two keys may name one sub-object.
        let is_alias = other.value == *value
            && now == path.get(document.values())
            && other.path.steps().last() == path.steps().last();
        assert!(
            now == Some(&other.value) || is_alias && format == "unreal",
            "an edit of {format} changes others: {path}={new} makes {} {now:?}",
            other.path
        );
    }
}

/// Any other edit, of the property or of a group around it. It may be refused.
fn restructure(dice: &mut Dice, document: &mut Document, leaf: &Path) {
    let path = Path::from_steps(&leaf.steps()[..leaf.steps().len().saturating_sub(dice.below(3)).max(1)]);
    let Ok((_, slot, value)) = document.find(&path) else { return };
    let extreme = dice.pick(NUMBERS).parse::<f64>().ok().filter(|number| number.is_finite());
    let edit = match (slot.kind, extreme, dice.below(5)) {
        (Kind::Choice { variants, .. }, _, 0..=2) => Edit::Choose(dice.pick(variants).name),
        (Kind::Number, Some(number), 0..=1) => Edit::Set(number.into()),
        (Kind::List(_), _, 0..=2) => Edit::Append,
        (.., 0..=1) if matches!(path.steps(), [.., Step::Index(_)]) && value.is_object() => Edit::Duplicate,
        (.., 2) => Edit::Inline,
        (.., 3) => Edit::Revert,
        _ => Edit::Remove,
    };
    let before = (edit == Edit::Inline).then(|| document.values().clone());
    _ = document.edit(&path, edit);
    assert!(before.is_none_or(|before| before == *document.values()), "inlining changes values: {path}");
}

fn save(mut document: Document, file: &FilePath) {
    document.save_as(file).unwrap();
    let reopened = crate::open(file).unwrap_or_else(|error| panic!("what was saved does not open: {error}"));
    assert!(reopened.text() == document.text(), "what was saved reads back as another text");
}

/// A sound `PATH=VALUE` for one of the seed's values or groups.
fn assignment(dice: &mut Dice, seed: &Seed) -> String {
    let steps = dice.pick(&seed.properties).path.steps();
    let path = Path::from_steps(&steps[..steps.len().saturating_sub(dice.below(3))]);
    let json = path.get(seed.document.values()).unwrap();
    let ron = || {
        let (slot, value) = seed.document.root().find(seed.document.values(), &path).unwrap();
        crate::document::nested::write(crate::document::nested::Dialect::Ron, slot.kind, value)
    };
    format!("{path}={}", if seed.document.format().about().name == "jolt" { json.to_string() } else { ron() })
}

/// Whether it is accepted. One that is not leaves the document as it was.
fn assign_and_drive(seed: &Seed, typed: &str) -> bool {
    if let Ok(path) = typed.split('=').next().unwrap_or_default().parse::<Path>() {
        let found = seed.document.properties(&path).unwrap_or_default();
        assert!(found.iter().all(|row| row.path.get(seed.document.values()) == Some(&row.value)), "`get` misreads");
    }
    let mut document = seed.document.clone();
    match document.assign(&[typed]) {
        Ok(()) => drive(&document),
        Err(error) => {
            assert!(!document.is_edited() && error.problems.iter().any(Problem::is_error), "a refused edit is made");
            return false;
        }
    }
    true
}
