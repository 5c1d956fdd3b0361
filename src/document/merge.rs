//! Carrying edits over to another version of the same vehicle, property by property.

use serde_json::Value;

use super::{Draft, Origin, Patch, Text};
use crate::model::{
    Path, Problem, Step,
    schema::{Role, Slot},
};

/// A property that both sides have changed, each in its own way.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Collision {
    pub path: Path,
    pub was: Value,
    pub here: Value,
    /// `None` where the other side has removed it.
    pub there: Option<Value>,
}

/// An edit of one property.
struct Change<'a> {
    /// Its path among the edits.
    from: Path,
    /// Its path in the other version, where an item of a list may have moved.
    to: Path,
    /// `None` where it was removed.
    value: Option<&'a Value>,
}

/// One place in the three versions.
#[derive(Clone, Copy)]
struct Versions<'a, 'o> {
    base: &'a Value,
    edited: &'a Value,
    other: &'o Value,
}

#[derive(Default)]
struct Comparison<'a> {
    changes: Vec<Change<'a>>,
    collisions: Vec<Collision>,
}

/// Where the other list has the item that `base` has at `index`.
fn counterpart(base: &[Value], index: usize, other: &[Value]) -> Option<usize> {
    let item = &base[index];
    let only = |alike: &dyn Fn(&Value) -> bool| {
        let mut found = other.iter().enumerate().filter(|(_, other)| alike(other)).map(|found| found.0);
        found.next().filter(|_| found.next().is_none() && item.is_object())
    };
    let in_place = Some(index).filter(|_| base.len() == other.len());
    let name = ["name", "joint"].iter().find_map(|key| Some((key, item[key].as_str().filter(|it| !it.is_empty())?)));
    in_place
        .filter(|&index| other[index] == *item)
        .or_else(|| only(&|other| other == item))
        .or_else(|| name.and_then(|(key, name)| only(&|other| other[key] == name)))
        .or(in_place)
}

/// For each part that was edited, its step in the edited and in the other version. `None` if they have no parts in
/// common, so that the value counts as a whole.
fn edited_parts(slot: Slot, Versions { base, edited, other }: Versions) -> Option<Vec<(Step, Step)>> {
    let steps = Step::all_of(base).into_iter().filter(|step| step.of(base) != step.of(edited));
    match (base, edited, other) {
        (Value::Object(_), Value::Object(_), Value::Object(_)) => {
            let one_kind =
                slot.kind.variants().is_none_or(|(tag, _)| [edited, other].iter().all(|it| it[tag] == base[tag]));
            one_kind.then(|| steps.map(|step| (step.clone(), step)).collect())
        }
        (Value::Array(items), Value::Array(edited), Value::Array(other)) if items.len() == edited.len() => steps
            .map(|step| match step {
                Step::Index(index) => Some((step, Step::Index(counterpart(items, index, other)?))),
                Step::Key(_) => None,
            })
            .collect(),
        _ => None,
    }
}

impl<'a> Comparison<'a> {
    fn compare(&mut self, slot: Slot, versions: Versions<'a, '_>, from: Path, to: Path) {
        let Versions { base, edited, other } = versions;
        if base == edited || edited == other || slot.meta.role == Role::Fixed {
            return;
        }
        let Some(parts) = edited_parts(slot, versions) else {
            if other != base {
                self.collide(&from, base, edited, Some(other));
            }
            return self.changes.push(Change { from, to, value: Some(edited) });
        };
        for (own, others) in parts {
            let from = from.then(own.clone());
            let to = to.then(others.clone());
            match (slot.child(edited, &own), own.of(base), own.of(edited), others.of(other)) {
                (Some(slot), Some(base), Some(edited), Some(other)) => {
                    self.compare(slot, Versions { base, edited, other }, from, to);
                }
                (_, Some(base), Some(edited), None) => self.collide(&from, base, edited, None),
                (_, Some(base), None, Some(other)) => {
                    if other != base {
                        self.collide(&from, base, &Value::Null, Some(other));
                    }
                    self.changes.push(Change { from, to, value: None });
                }
                _ => {}
            }
        }
    }

    fn collide(&mut self, path: &Path, was: &Value, here: &Value, there: Option<&Value>) {
        self.collisions.push(Collision {
            path: path.clone(),
            was: was.clone(),
            here: here.clone(),
            there: there.cloned(),
        });
    }
}

/// What becomes of a template that gives an edited value.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Templates {
    /// It is changed if the edits changed it.
    AsEdited,
    Inlined,
}

/// Makes in `other` the edits that lead from `base` to `edited`. Where they collide with its own, they win.
pub(super) fn carry(
    base: &Draft,
    edited: &Draft,
    other: &mut Draft,
    templates: Templates,
) -> Result<Vec<Collision>, Problem> {
    let mut found = Comparison::default();
    let versions =
        Versions { base: &base.reading.values, edited: &edited.reading.values, other: &other.reading.values };
    found.compare(edited.root(), versions, Path::ROOT, Path::ROOT);
    // The estimates choose the modification, which decides what the other paths lead to.
    found.changes.sort_by_key(|change| edited.source(&change.from).origin != Origin::Estimated);
    for Change { from, to, value } in found.changes {
        let is_done = |other: &Draft| to.get(&other.reading.values) == value;
        match (edited.source(&from).origin, other.source(&to).origin) {
            _ if is_done(other) => continue,
            (Origin::Template, Origin::Template) if templates == Templates::AsEdited => {}
            (_, Origin::Template) => other.patch(&to, Patch::Inline)?,
            // What was unset is unset there too, if it can be.
            (Origin::Default | Origin::Inherited, Origin::File | Origin::Companion) => {
                _ = other.patch(&to, Patch::Remove)
            }
            _ => {}
        }
        if !is_done(other) {
            other.patch(&to, value.map_or(Patch::Remove, Patch::Set))?;
        }
    }
    Ok(found.collisions)
}

/// The vehicle as it is on the disk now, with the edits that were made since `base` was read.
pub(super) fn merge(base: &Draft, edited: &Draft, on_disk: &Draft) -> Result<(Draft, Vec<Collision>), Problem> {
    // A file that only one side has changed is taken whole. Estimates that were never written are nobody's change.
    let newest = |(index, text): (usize, &Text)| match (base.counterpart(index, text), edited.counterpart(index, text))
    {
        (Some(base), Some(edited)) if base == text || !text.stored => {
            Text { text: edited.text.clone(), ..text.clone() }
        }
        _ => text.clone(),
    };
    let mut merged = Draft::new(on_disk.format, on_disk.texts.iter().enumerate().map(newest).collect())?;
    let collisions = carry(base, edited, &mut merged, Templates::AsEdited)?;
    Ok((merged, collisions))
}
