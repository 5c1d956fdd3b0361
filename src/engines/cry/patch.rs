//! The smallest change to a text that gives a property another value.

use serde_json::Value;

use super::{
    place::{Place, lead},
    tree,
};
use crate::{
    document::{Patch, Text, game::Files},
    model::{
        Path, Problem, Step,
        schema::{Kind, Slot},
    },
};

fn spelt(value: &Value) -> String {
    match value {
        Value::Bool(on) => u8::from(*on).to_string(),
        Value::Number(number) => (number.as_f64().unwrap_or(0.0) + 0.0).to_string(),
        Value::Array(parts) => parts.iter().map(spelt).collect::<Vec<_>>().join(","),
        other => {
            let escapes = [
                ("&", "&amp;"),
                ("<", "&lt;"),
                ("\"", "&quot;"),
                ("'", "&apos;"),
                ("\n", "&#10;"),
                ("\r", "&#13;"),
                ("\t", "&#9;"),
            ];
            let text = other.as_str().unwrap_or_default().to_owned();
            escapes.iter().fold(text, |text, (plain, escaped)| text.replace(plain, escaped))
        }
    }
}

fn same(a: &Value, b: &Value) -> bool {
    a == b
        || !a.is_object()
            && spelt(a) == spelt(b)
            && a.as_array().is_none_or(|items| !items.iter().any(Value::is_object))
}

pub(super) fn patch(texts: &mut [Text], variant: &str, path: &Path, patch: Patch) -> Result<(), Problem> {
    let tree = tree::read(Files { texts, variant }, Some(path))?;
    let refuse = |why: &str| Problem::error(why).at(path.clone());
    let place_of =
        |path: &Path| tree.places.iter().find(|place| place.0 == *path).map(|(_, text, place)| (*text, place));
    let (slot, old) = Slot::root(&tree.reading.schema)
        .find(&tree.reading.values, path)
        .ok_or_else(|| refuse("there is no such property"))?;
    let has_parts =
        matches!(slot.kind, Kind::Record(_) | Kind::Series(_) | Kind::List(_)) || place_of(&path.index(0)).is_some();
    let (index, (range, new)) = match (patch, place_of(path)) {
        (Patch::Set(new), _) if has_parts => return set_parts(texts, variant, path, old, new),
        (Patch::Set(new), Some((_, Place::Written { .. }))) if same(old, new) => return Ok(()),
        (Patch::Set(new), Some((index, Place::Written { value, .. }))) => (index, (value.clone(), spelt(new))),
        (Patch::Set(new), Some((index, Place::Unset { anchor, within, key }))) => {
            let attribute = format!(" {key}=\"{}\"", spelt(new));
            let change = match within.split_last() {
                None => (anchor.attributes_end..anchor.attributes_end, attribute),
                Some((last, outer)) => {
                    let wrap = |inner, tag| format!("<{tag}>{inner}</{tag}>");
                    anchor.adopt(&texts[index].text, &outer.iter().rev().fold(format!("<{last}{attribute}/>"), wrap))
                }
            };
            (index, change)
        }
        // One part of a vector that is not written out in three.
        (Patch::Set(new), None) if let Some((vector, &Step::Index(part))) = path.split_last() => {
            let mut whole = vector.get(&tree.reading.values).cloned().unwrap_or_default();
            whole.get_mut(part).into_iter().for_each(|place| *place = new.clone());
            return self::patch(texts, variant, &vector, Patch::Set(&whole));
        }
        (Patch::Insert(before, new), _) if matches!(slot.kind, Kind::List(_)) => {
            let Some((index, Place::Written { value, whole })) = place_of(&path.index(before.saturating_sub(1))) else {
                return Err(refuse("the list has no such place"));
            };
            let text = &texts[index].text;
            let item = [&text[whole.start..value.start], &spelt(new), &text[value.end..whole.end]].concat();
            let lead = lead(text, whole.start);
            (
                index,
                if before == 0 {
                    (whole.start..whole.start, item + lead)
                } else {
                    (whole.end..whole.end, format!("{lead}{item}"))
                },
            )
        }
        (Patch::Remove, Some((index, Place::Written { whole, .. } | Place::Element(whole)))) => {
            (index, (whole.start - lead(&texts[index].text, whole.start).len()..whole.end, String::new()))
        }
        (Patch::Remove, _) => return Ok(()),
        _ => return Err(refuse("elements are added in a text editor. Only values and lists of values change here")),
    };
    let text = &texts[index].text;
    let (Some(before), Some(after)) = (text.get(..range.start), text.get(range.end..)) else {
        return Err(refuse("this attribute is laid out too oddly to be edited"));
    };
    texts[index].text = [before, &new, after].concat().into();
    Ok(())
}

/// Changes only those parts of a group, a list or a vector that differ.
fn set_parts(texts: &mut [Text], variant: &str, path: &Path, old: &Value, new: &Value) -> Result<(), Problem> {
    if new.as_array().is_some_and(Vec::is_empty) && new != old {
        return Err(Problem::error("this list needs at least one item").at(path.clone()));
    }
    for step in Step::all_of(new) {
        match (step.of(old), step.of(new), &step) {
            (Some(old), Some(new), _) if !same(old, new) => patch(texts, variant, &path.then(step), Patch::Set(new))?,
            (None, Some(new), &Step::Index(index)) => patch(texts, variant, path, Patch::Insert(index, new))?,
            _ => {}
        }
    }
    let mut surplus = Step::all_of(old).into_iter().rev().filter(|step| new.is_array() && step.of(new).is_none());
    surplus.try_for_each(|step| patch(texts, variant, &path.then(step), Patch::Remove))
}
