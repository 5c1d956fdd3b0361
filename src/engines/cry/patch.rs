//! The smallest change to a text that gives a property another value.

use roxmltree::Document;
use serde_json::Value;

use super::{
    overriding::{self, Target},
    place::Place,
    splice::{Splices, escaped, lead},
    tree::{self, MODIFICATIONS},
    xml,
};
use crate::{
    document::{Patch, Reading, Text, game::Files},
    model::{
        Path, Problem, Step,
        schema::{Kind, Slot},
    },
};

pub(super) const FIXED_LISTS: &str =
    "a modification only changes values, and cannot add or remove anything. Choose no modification first";

fn spelt(value: &Value) -> String {
    match value {
        Value::Bool(on) => u8::from(*on).to_string(),
        Value::Number(number) => (number.as_f64().unwrap_or(0.0) + 0.0).to_string(),
        Value::Array(parts) => parts.iter().map(spelt).collect::<Vec<_>>().join(","),
        other => escaped(other.as_str().unwrap_or_default()),
    }
}

fn same(a: &Value, b: &Value) -> bool {
    a == b
        || !a.is_object()
            && spelt(a) == spelt(b)
            && a.as_array().is_none_or(|items| !items.iter().any(Value::is_object))
}

/// Whether a path starts with this key, in any letter case.
pub(super) fn is_under(path: &Path, key: &str) -> bool {
    matches!(path.steps().first(), Some(Step::Key(first)) if first.eq_ignore_ascii_case(key))
}

/// The main text with a number that it already has changed. That is most edits, and needs no parsing.
pub(super) fn renumbered(text: &str, reading: &Reading, path: &Path, new: &Value) -> Option<String> {
    path.get(&reading.values).filter(|old| old.is_number() && new.is_number() && !same(old, new))?;
    let span = reading.spans.get(path)?;
    Some([text.get(..span.start)?, &spelt(new), text.get(span.end..)?].concat())
}

pub(super) fn patch(texts: &mut [Text], variant: &str, path: &Path, patch: Patch) -> Result<(), Problem> {
    let main_text = texts[0].text.clone();
    let main = xml::parse(&main_text)?;
    let tree = tree::around(Files { texts, variant }, &main, path)?;
    let refuse = |why: &str| Problem::error(why).at(path.clone());
    let values = &tree.reading.values;
    let (slot, old) =
        Slot::root(&tree.reading.schema).find(values, path).ok_or_else(|| refuse("there is no such property"))?;
    let modifies = !variant.is_empty() && !is_under(path, MODIFICATIONS);
    let vector = path.split_last().filter(|(vector, _)| {
        Slot::root(&tree.reading.schema).find(values, vector).is_some_and(|found| matches!(found.0.kind, Kind::Vector))
    });
    let has_parts = matches!(slot.kind, Kind::Record(_) | Kind::Series(_) | Kind::List(_))
        || !modifies && tree.place_of(&path.index(0)).is_some();
    let place = tree.place_of(path);
    match (patch, place) {
        (Patch::Set(new), _) if has_parts => set_parts(texts, variant, path, old, new),
        (Patch::Set(new), Some((_, Place::Written { .. }))) if same(old, new) => Ok(()),
        // One part of a vector that is not written out in three, or that an `Elem` must give whole.
        (Patch::Set(new), _)
            if let Some((vector, &Step::Index(part))) = vector.clone().filter(|_| modifies || place.is_none()) =>
        {
            let mut whole = vector.get(values).cloned().unwrap_or_default();
            whole.get_mut(part).into_iter().for_each(|place| *place = new.clone());
            self::patch(texts, variant, &vector, Patch::Set(&whole))
        }
        (Patch::Remove, None | Some((_, Place::Unset { .. }))) => Ok(()),
        (_, Some((1.., _))) if modifies => {
            Err(refuse("the game reads a damage template without any modification. Choose no modification first"))
        }
        (Patch::Set(new), Some((_, Place::Unset { .. }))) if modifies && same(old, new) => Ok(()),
        (Patch::Set(_), Some((_, &Place::Unset { key, .. }))) if modifies => {
            // Much of the game's code drops an override of an attribute that is absent.
            overriding::require_default(path, key)?;
            self::patch(texts, "", path, Patch::Set(old))?;
            self::patch(texts, variant, path, patch)
        }
        (Patch::Set(_) | Patch::Remove, Some((_, &Place::Written { element, key, .. }))) if modifies => {
            let is_item = vector.is_none() && matches!(path.steps().last(), Some(Step::Index(_)));
            let new = match patch {
                Patch::Set(new) => Some(spelt(new)),
                _ if is_item => return Err(refuse(FIXED_LISTS)),
                _ => None,
            };
            let target = Target { element: xml::element_at(&main, element), key };
            texts[0].text = overriding::give(variant, target, new.as_deref()).map_err(refuse)?.into();
            Ok(())
        }
        _ if modifies => Err(refuse(FIXED_LISTS)),
        (Patch::Insert(before, new), _) if matches!(slot.kind, Kind::List(_)) => {
            if old.as_array().is_some_and(|items| items.len() >= slot.meta.items.1) {
                return Err(refuse(&format!("the game has room for no more than {} of these", slot.meta.items.1)));
            }
            let Some((index, &Place::Written { element, .. })) = tree.place_of(&path.index(before.saturating_sub(1)))
            else {
                return Err(refuse("the list has no such place"));
            };
            change(texts, index, &main, |document, splices| insert(document, splices, element, before == 0, new))
        }
        (Patch::Set(new), Some((index, Place::Written { value, .. }))) => {
            change(texts, index, &main, |_, splices| splices.replace(value.clone(), spelt(new)))
        }
        (Patch::Set(new), Some((index, Place::Unset { element, within, key }))) => {
            change(texts, index, &main, |document, splices| {
                let element = xml::element_at(document, *element);
                let Some((last, outer)) = within.split_last() else { return splices.set(element, key, &spelt(new)) };
                splices.adopt(element, &[outer, &[&format!("{last} {key}=\"{}\"", spelt(new))]].concat());
            })
        }
        (Patch::Remove, Some((index, Place::Written { whole, .. } | Place::Element(whole)))) => {
            change(texts, index, &main, |_, splices| splices.remove(whole.clone()))
        }
        _ => Err(refuse("an item is added to this list or removed from it, and cannot be given as a value")),
    }
}

/// `main` is the first text, parsed.
fn change(
    texts: &mut [Text],
    index: usize,
    main: &Document,
    make: impl FnOnce(&Document, &mut Splices),
) -> Result<(), Problem> {
    let text = texts[index].text.clone();
    let companion = (index > 0).then(|| xml::parse(&text)).transpose()?;
    let document = companion.as_ref().unwrap_or(main);
    let mut splices = Splices::of(document);
    make(document, &mut splices);
    texts[index].text = splices.made().into();
    Ok(())
}

/// Puts a value into a list, in an element like the neighbour that starts at `beside`.
fn insert(document: &Document, splices: &mut Splices, beside: usize, is_first: bool, new: &Value) {
    let neighbour = xml::element_at(document, beside);
    let mut copy = Splices::of(document);
    copy.set(neighbour, "value", &spelt(new));
    xml::attribute(neighbour, "id").into_iter().for_each(|id| copy.remove(id.range()));
    let item = copy.made_in(neighbour.range());
    if is_first {
        splices.replace(beside..beside, item + lead(document.input_text(), beside));
    } else {
        splices.follow(neighbour.range(), &item);
    }
}

/// Changes only those parts of a group, a list or a vector that differ.
fn set_parts(texts: &mut [Text], variant: &str, path: &Path, old: &Value, new: &Value) -> Result<(), Problem> {
    let refuse = |why: &str| Err(Problem::error(why).at(path.clone()));
    let is_resized = old.as_array().map(Vec::len) != new.as_array().map(Vec::len);
    if is_resized && !variant.is_empty() && !is_under(path, MODIFICATIONS) {
        return refuse(FIXED_LISTS);
    } else if is_resized && new.as_array().is_some_and(Vec::is_empty) {
        return refuse("this list needs at least one item");
    } else if is_resized && [old, new].iter().any(|list| list[0].is_object()) {
        // Its items would take each other's values.
        return refuse("items were added to this list or removed from it, which cannot be carried over. Do that again");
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
