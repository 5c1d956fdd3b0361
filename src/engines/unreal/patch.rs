//! Edits to the opened class. What it inherits is overridden here, and its ancestors' files are never touched.

use serde_json::Value;

use super::{
    keys::{self, Key, Type},
    lineage::{Lineage, POINT_AT_BASE},
    lists,
    merge::{self, Merged, Place, Shape},
    resize, spelling,
    syntax::{self, Object},
    tree,
    writing::{Splice, Writer},
};
use crate::{
    document::{
        Origin, Patch, Reading, Resize, Text,
        lines::{line_before, line_start, rest_of_line},
    },
    model::{
        Path, Problem, Step,
        schema::{Kind, Role, Slot},
    },
};

/// An edit takes a round for the block, the sub-object and the value, or one for each time that a key is written, or
/// one for each item that a list gains or loses.
const MOST_ROUNDS: usize = 80;

/// The class as it now stands.
struct Present<'a> {
    lineage: &'a Lineage<'a>,
    merged: &'a Merged<'a>,
    reading: &'a Reading,
    writer: Writer<'a>,
    text: &'a str,
}

/// What an edit comes down to.
enum Plan {
    Nothing,
    Splices(Vec<Splice>),
    /// These, and then the same edit again.
    Prepare(Vec<Splice>),
    /// This, and then the same edit again.
    Resize(Resize),
    /// Smaller edits. `None` removes.
    Parts(Vec<(Path, Option<Value>)>),
}

/// `known` is the reading of the texts, if they have been read.
pub(super) fn patch(texts: &mut [Text], mut known: Option<&Reading>, path: &Path, patch: Patch) -> Result<(), Problem> {
    for _ in 0..MOST_ROUNDS {
        if round(texts, known.take(), path, patch)? {
            return Ok(());
        }
    }
    Err(Problem::error("this is written in a way that can only be changed in the file's text").at(path.clone()))
}

pub(super) fn resize_list(texts: &mut [Text], reading: &Reading, list: &Path, how: Resize) -> Result<(), Problem> {
    let edits = resize::resize(texts, reading, list, how)?;
    edits.iter().try_for_each(|(path, value)| patch(texts, None, path, Patch::Set(value)))
}

/// Whether the edit is then complete.
fn round(texts: &mut [Text], mut known: Option<&Reading>, path: &Path, patch: Patch) -> Result<bool, Problem> {
    let lineage = Lineage::new(texts)?;
    let merged = merge::merge(&lineage)?;
    let reading = match known {
        Some(known) => known,
        None => &tree::read(&lineage, &merged),
    };
    let writer = Writer::new(&lineage);
    let present = Present { lineage: &lineage, merged: &merged, reading, writer, text: writer.text };
    let plan = present.plan(path, patch).map_err(|why| Problem::error(why).at(path.clone()))?;
    let (splices, again) = match plan {
        Plan::Nothing => return Ok(true),
        Plan::Splices(splices) => (splices, false),
        Plan::Prepare(splices) => (splices, true),
        Plan::Resize(how) => return resize_list(texts, reading, path, how).map(|()| false),
        Plan::Parts(parts) => {
            return parts
                .iter()
                .try_for_each(|(path, value)| {
                    self::patch(texts, known.take(), path, value.as_ref().map_or(Patch::Remove, Patch::Set))
                })
                .map(|()| true);
        }
    };
    texts[0].text = writer.spliced(splices).into();
    Ok(!again)
}

/// The next step from a list of the `old` items to one as long as the `new`, which leaves the least to set.
fn toward(old: &[Value], new: &[Value]) -> Resize {
    if new.len() < old.len() {
        let first_other = old.iter().zip(new).position(|(old, new)| old != new);
        return Resize::Remove(first_other.filter(|&at| old[at..].contains(&new[at])).unwrap_or(old.len() - 1));
    }
    let wanted = &new[old.len()];
    let likeness = |item: &Value| Step::all_of(wanted).iter().filter(|step| step.of(item) == step.of(wanted)).count();
    (0..old.len()).max_by_key(|&index| likeness(&old[index])).map_or(Resize::Add, Resize::Duplicate)
}

fn same(a: &Value, b: &Value) -> bool {
    a == b || a.as_f64().is_some_and(|number| b.as_f64() == Some(number))
}

/// `Key(1)=(Member=value)`, for steps that start with a key.
fn assignment(steps: &[Step], value: &str) -> String {
    let mut text = String::new();
    for (depth, step) in steps.iter().enumerate() {
        text += &match step {
            Step::Key(key) if depth == 0 => key.to_string(),
            Step::Key(key) => format!("=({key}"),
            Step::Index(index) => format!("({index})"),
        };
    }
    let open = steps.iter().skip(1).filter(|step| matches!(step, Step::Key(_))).count();
    format!("{text}={value}{}", ")".repeat(open))
}

impl<'a> Present<'a> {
    fn find(&self, path: &Path) -> Option<(Slot<'_>, &Value)> {
        Slot::root(&self.reading.schema).find(&self.reading.values, path)
    }

    fn node(&self, steps: &[Step]) -> &'a Merged<'a> {
        steps.iter().fold(self.merged, |node, step| node.child(step))
    }

    /// The known key that these steps lead to.
    fn key(&self, steps: &[Step]) -> Option<&'static Key> {
        let mut names = steps.iter().filter_map(|step| if let Step::Key(key) = step { Some(key) } else { None });
        let first = names.next()?;
        let top = keys::of_family(self.lineage.family).find(|key| key.name == first)?;
        names.try_fold(top, |outer, name| keys::within(outer.form).find(|key| key.name == name))
    }

    fn form(&self, steps: &[Step]) -> Option<Type> {
        self.key(steps).map(|key| key.form)
    }

    fn plan(&self, path: &Path, patch: Patch) -> Result<Plan, String> {
        let steps = path.steps();
        let is_curve = |depth: &usize| {
            self.find(&Path::from_steps(&steps[..*depth])).is_some_and(|found| matches!(found.0.kind, Kind::Curve))
        };
        let curve = (1..=steps.len()).find(is_curve);
        let items = |list: &Path| match self.find(list) {
            Some((Slot { kind: Kind::List(_) | Kind::Curve, .. }, Value::Array(items))) => Ok(items.clone()),
            _ => Err("items cannot be added to or taken from this".to_owned()),
        };
        match (patch, path.split_last()) {
            (Patch::Set(value), _) => self.set(path, value, curve),
            (Patch::Insert(index, item), _) => {
                let mut items = items(path)?;
                items.insert(index.min(items.len()), item.clone());
                Ok(Plan::Parts(vec![(path.clone(), Some(items.into()))]))
            }
            (Patch::Remove, Some((list, &Step::Index(index)))) => {
                let mut items = items(&list)?;
                if curve.is_none() && index + 1 >= items.len() {
                    return self.unset(steps);
                } else if index < items.len() {
                    items.remove(index);
                }
                Ok(Plan::Parts(vec![(list, Some(items.into()))]))
            }
            (Patch::Remove, _) => self.unset(steps),
            (Patch::Inline, _) => Err("this format has no templates".to_owned()),
        }
    }

    /// `curve` is how many of the steps lead to the curve that it is in, if any.
    fn set(&self, path: &Path, value: &Value, curve: Option<usize>) -> Result<Plan, String> {
        let steps = path.steps();
        let Some((slot, old)) = self.find(path) else {
            // One past the end of an array.
            return match path.split_last().and_then(|(list, _)| self.find(&list)) {
                Some((Slot { kind: Kind::List(item), .. }, _)) => self.write(steps, value, item),
                _ => Err("there is no such property".to_owned()),
            };
        };
        // A value that could not be read is mended by setting what stands in for it.
        let is_sound = || self.reading.problems.iter().all(|problem| problem.path.as_ref() != Some(path));
        if same(old, value) && (is_sound() || value.is_array() || value.is_object() || slot.meta.role == Role::Fixed) {
            return Ok(Plan::Nothing);
        } else if slot.meta.role == Role::Fixed {
            return Err("this can only be changed in the file's text".to_owned());
        }
        let count = |value: &Value| value.as_array().map(Vec::len);
        if let (Value::Array(old), Value::Array(new), None) = (old, value, curve) {
            let grows = new.len() > old.len();
            let room = self.key(steps).and_then(|key| Some((key.name, keys::room(key)?)));
            if let Some((name, room)) = room.filter(|_| grows) {
                return Err(lists::no_room(name, room));
            }
            // A plain list grows by being written past its end.
            let is_resized = new.len() < old.len() || grows && matches!(slot.kind, Kind::Series(_));
            if is_resized && self.reading.resizable.contains(path) {
                return Ok(Plan::Resize(toward(old, new)));
            }
        }
        if let Some(depth) = curve {
            let whole = Path::from_steps(&steps[..depth]);
            let points = self.node(&steps[..depth]).member("Points");
            // An array in a struct is replaced and not merged, so an override must hold every point.
            if points.own_place().is_none() || points.items().is_empty() || count(old) != count(value) {
                let mut values = self.reading.values.clone();
                path.get_mut(&mut values).into_iter().for_each(|place| *place = value.clone());
                return self.write(whole.steps(), whole.get(&values).unwrap_or(value), &Kind::Curve);
            } else if let [point, Step::Index(axis)] = &steps[depth..] {
                let inner = [Step::key("Points"), point.clone(), Step::key(["InVal", "OutVal"][*axis])];
                return self.write(&[&steps[..depth], &inner].concat(), value, &Kind::Number);
            }
        }
        if !(value.is_array() && old.is_array() || value.is_object() && old.is_object()) {
            return self.write(steps, value, slot.kind);
        }
        let changed = Step::all_of(value).into_iter().filter(|step| step.of(old) != step.of(value));
        let set = changed.map(|step| (path.then(step.clone()), step.of(value).cloned()));
        let surplus = (count(value).unwrap_or(0)..count(old).unwrap_or(0)).rev().map(|index| (path.index(index), None));
        Ok(Plan::Parts(set.chain(surplus).collect()))
    }

    /// Writes a value at steps that are the text's own, as deep in what is already written as it can.
    fn write(&self, steps: &[Step], value: &Value, kind: &Kind) -> Result<Plan, String> {
        let Some(end) = self.lineage.classes[0].end else { return Ok(Plan::Prepare(vec![self.writer.new_block()])) };
        let is_object = |depth: &usize| {
            let declared = matches!(self.form(&steps[..*depth]), Some(Type::Object(_)));
            matches!(steps[*depth], Step::Key(_)) && (declared || self.node(&steps[..*depth]).object().is_some())
        };
        let (floor, block_end) =
            match (1..steps.len()).find(is_object).map(|depth| (depth, self.node(&steps[..depth]).object())) {
                None => (0, end),
                Some((depth, Some((0, object)))) => (depth, object.end),
                Some((depth, object)) if let Some(why) = self.why_unknown(&steps[..depth], object) => return Err(why),
                Some((depth, object)) => return Ok(Plan::Prepare(self.adopt(&steps[..depth], object, end))),
            };
        let old =
            self.node(steps).place.as_ref().map_or("", |place| &self.lineage.text(place.file)[place.span.clone()]);
        let spelt = spelling::write(value, kind, self.form(steps) == Some(Type::Name), old)?;
        for depth in (floor + 1..=steps.len()).rev() {
            let node = self.node(&steps[..depth]);
            let rest = &steps[depth..];
            let Some(Place { span, .. }) = node.own_place() else { continue };
            let close = span.end.saturating_sub(1);
            let splice = match (&node.shape, rest) {
                (_, []) => (span.clone(), spelt),
                (Shape::Group(..), [Step::Key(_), ..]) => {
                    let comma = if self.text[..close].trim_end().ends_with(['(', ',']) { "" } else { "," };
                    (close..close, format!("{comma}{}", assignment(rest, &spelt)))
                }
                (Shape::Items(items), [Step::Index(index)]) if *index == items.len() => {
                    (close..close, format!(",{spelt}"))
                }
                (_, [Step::Key(_), ..]) => (span.clone(), format!("({})", assignment(rest, &spelt))),
                _ => continue,
            };
            return Ok(Plan::Splices(vec![splice]));
        }
        Ok(Plan::Splices(vec![self.writer.lines_before(block_end, &[assignment(&steps[floor..], &spelt)], true)]))
    }

    /// Why the sub-object at these steps cannot be copied, if what the game has there is not known.
    fn why_unknown(&self, steps: &[Step], object: Option<(usize, &Object)>) -> Option<String> {
        let place = self.node(steps).place.as_ref();
        let reference = place.map_or("", |place| &self.lineage.text(place.file)[place.span.clone()]);
        let is_made_up = place.is_some_and(|place| self.lineage.source(place.file).origin == Origin::Estimated);
        if is_made_up || place.is_none() && self.reading.missing.is_some() {
            let missing = self.lineage.missing;
            Some(format!(
                "this would replace the whole object that `{missing}` has, which was not found. {POINT_AT_BASE}"
            ))
        } else {
            let is_lost = object.is_none() && syntax::owner(reference).is_some();
            is_lost.then(|| format!("this would lose its other values, as {}", tree::missing_object(reference)))
        }
    }

    /// Gives this class its own copy of a sub-object. A new one starts from its class's defaults, so it must be whole.
    fn adopt(&self, steps: &[Step], inherited: Option<(usize, &Object)>, end: usize) -> Vec<Splice> {
        let declared = if let Some(Type::Object(class)) = self.form(steps) { class } else { "" };
        let name = self.writer.free_name(inherited.map_or("KParams0", |(_, object)| object.name), &[]);
        let (mut lines, reference) = self.writer.object_like(self.node(steps), declared, &name);
        let Some(Place { span, .. }) = self.node(steps).own_place() else {
            lines.push(assignment(steps, &reference));
            return vec![self.writer.lines_before(end, &lines, true)];
        };
        let entry = self.lineage.classes[0].entries.iter().rfind(|entry| entry.start <= span.start);
        let before = entry.map_or(span.start, |entry| entry.start);
        vec![self.writer.lines_before(before, &lines, false), (span.clone(), reference)]
    }

    /// Takes out one thing that this file writes at or below these steps, until none is left.
    fn unset(&self, steps: &[Step]) -> Result<Plan, String> {
        let mut node = self.node(steps);
        if node.own_place().is_none() {
            match node.items().iter().rfind(|item| item.own_place().is_some()) {
                Some(item) => node = item,
                None if node.place.is_some() && matches!(steps.last(), Some(Step::Index(_))) => {
                    return Err("a class cannot drop an element that it inherits".to_owned());
                }
                None => return Ok(Plan::Nothing),
            }
        }
        // A struct that would be left empty goes too.
        let outer = self.node(&steps[..steps.len().saturating_sub(1)]);
        let within =
            |outer: &Place, inner: &Merged| inner.own_place().is_some_and(|own| outer.span.contains(&own.span.start));
        if let (Some(place @ Place { key: Some(_), .. }), Shape::Group(members, None)) =
            (outer.own_place(), &outer.shape)
            && within(place, node)
            && members.iter().filter(|member| within(place, &member.1)).count() == 1
        {
            node = outer;
        }
        let Some(Place { key, span, .. }) = node.own_place() else { return Ok(Plan::Nothing) };
        let start = key.unwrap_or(span.start);
        let end = span.end;
        let before = self.text[..start].trim_end();
        let after = self.text[end..].trim_start();
        let class = &self.lineage.classes[0];
        let mut lines = class.entries.iter().chain(class.objects.iter().flat_map(|object| &object.entries));
        let rest = rest_of_line(self.text, end);
        let alone = line_before(self.text, start).trim().is_empty() && rest.trim().is_empty();
        let line_end = end + rest.len();
        let span = match lines.any(|entry| entry.start == start) {
            true if alone => {
                line_start(self.text, start)..line_end + if self.text[line_end..].starts_with("\r\n") { 2 } else { 1 }
            }
            false if before.ends_with(',') => before.len() - 1..end,
            false if after.starts_with(',') => start..self.text.len() - after.len() + 1,
            _ => start..end,
        };
        // A key that is written twice has another to go. An element of a list in brackets would have a new one.
        let splices = vec![(span.start..span.end.min(self.text.len()), String::new())];
        Ok(if matches!(steps.last(), Some(Step::Key(_))) && !span.is_empty() {
            Plan::Prepare(splices)
        } else {
            Plan::Splices(splices)
        })
    }
}
