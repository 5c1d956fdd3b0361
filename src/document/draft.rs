//! Text under edit. It may pass through states that cannot be simulated on its way to one that can.

use std::sync::Arc;

use serde_json::Value;

use super::{
    Format, Origin, Patch, Reading, Text,
    assignment::{self, Operation},
    format::{Resize, Source, fixed_list},
    items,
    lines::Lines,
};
use crate::model::{
    Path, Problem, Step,
    doubts::decimal_commas,
    problem::suggestion,
    quantity,
    schema::{Field, Kind, Role, Slot, names_in, scope},
};

#[derive(Clone)]
pub(crate) struct Draft {
    pub format: &'static dyn Format,
    /// The main one first.
    pub texts: Vec<Text>,
    pub reading: Arc<Reading>,
    /// Warnings about how a value was typed, which the text no longer shows.
    pub doubts: Vec<Problem>,
}

impl Draft {
    pub fn new(format: &'static dyn Format, texts: Vec<Text>) -> Result<Self, Problem> {
        Ok(Self { format, reading: Arc::new(format.read(&texts)?), texts, doubts: Vec::new() })
    }

    /// Its own version of the text that stands at `index` in another draft of the same vehicle.
    pub fn counterpart(&self, index: usize, text: &Text) -> Option<&Text> {
        if index == 0 { self.texts.first() } else { self.texts[1..].iter().find(|own| own.file == text.file) }
    }

    pub fn text(&self) -> &str {
        &self.texts[0].text
    }

    pub fn root(&self) -> Slot<'_> {
        Slot::root(&self.reading.schema)
    }

    pub fn source(&self, path: &Path) -> Source {
        let named = path.ancestry().find_map(|steps| self.reading.sources.get(steps));
        let origin = if self.reading.spans.contains_key(path) { Origin::File } else { Origin::Default };
        named.cloned().unwrap_or(Source { origin, name: String::new() })
    }

    /// The property at `path`, or a refusal that offers the nearest one.
    pub fn find(&self, path: &Path) -> Result<(Slot<'_>, &Value), Problem> {
        let mut here = (self.root(), &self.reading.values);
        for (depth, step) in path.steps().iter().enumerate() {
            let (slot, value) = here;
            here = slot.child(value, step).zip(step.of(value)).ok_or_else(|| {
                let parent = Path::from_steps(&path.steps()[..depth]);
                let hint = match (step, value) {
                    (Step::Key(key), Value::Object(fields)) => match first_named(key, slot, value, &parent) {
                        Some(deeper) => format!(" Did you mean `{deeper}`?"),
                        None => suggestion(key, fields.keys().map(String::as_str)),
                    },
                    (_, Value::Array(items)) => format!(" `{parent}` has {} items, counted from [0].", items.len()),
                    _ => format!(" `{parent}` is not a list or a group."),
                };
                Problem::error(format!("there is no such property.{hint}")).at(path.clone())
            })?;
        }
        Ok(here)
    }

    pub fn patch(&mut self, path: &Path, patch: Patch) -> Result<(), Problem> {
        let mut texts = self.texts.clone();
        self.format.patch(&mut texts, &self.reading, path, patch)?;
        self.take(texts, path)
    }

    /// Adds an item to a list, or removes one. One that is added starts from `given`, if that is there.
    pub fn resize(&mut self, list: &Path, how: Resize, given: Option<Value>) -> Result<(), Problem> {
        if let Resize::Duplicate(index) | Resize::Remove(index) = how {
            self.find(&list.index(index))?;
        }
        if self.reading.resizable.contains(list) {
            let mut texts = self.texts.clone();
            self.format.resize(&mut texts, &self.reading, list, how)?;
            return self.take(texts, list);
        }
        let (slot, items) = self.find(list)?;
        let items = items.as_array().filter(|_| !matches!(slot.kind, Kind::Vector | Kind::Point));
        let items = items.ok_or_else(|| fixed_list(list))?;
        let root = &self.reading.values;
        let (at, model) = match how {
            Resize::Remove(index) => return self.remove(&list.index(index)),
            Resize::Duplicate(index) => (index + 1, Some(items[index].clone())),
            Resize::Add => (items.len(), given),
        };
        let item = model
            .map_or_else(|| items::next(slot, items, root, list), |item| items::fitted(slot, items, item, root, list));
        self.patch(list, Patch::Insert(at, &item))
    }

    /// Takes out a list's item, or a field so that its default applies.
    pub fn remove(&mut self, path: &Path) -> Result<(), Problem> {
        if let Some(user) = self.users_of(path).first() {
            let message = format!("this is in use by `{user}`. Choose another there, or remove that, first");
            return Err(Problem::error(message).at(path.clone()));
        }
        match path.split_last() {
            Some((list, &Step::Index(index))) if self.reading.resizable.contains(&list) => {
                self.resize(&list, Resize::Remove(index), None)
            }
            _ => self.patch(path, Patch::Remove),
        }
    }

    /// Goes on from the texts that a change at `path` has given.
    fn take(&mut self, texts: Vec<Text>, path: &Path) -> Result<(), Problem> {
        if texts == self.texts {
            return Ok(());
        } else if texts.iter().zip(&self.texts).any(|(new, old)| new != old && new.encoding.encode(&new.text).is_none())
        {
            return Err(
                Problem::error("this file's encoding, Windows-1252, lacks one of these characters").at(path.clone())
            );
        }
        let still_holds = |doubt: &&Problem| doubt.path.as_ref().is_some_and(|own| !path.starts_with(own));
        let doubts = self.doubts.iter().filter(still_holds).cloned().collect();
        *self = Self { doubts, ..Self::new(self.format, texts)? };
        Ok(())
    }

    /// The properties that use the list item at `item` by its name, unless another item has that name too.
    pub fn users_of(&self, item: &Path) -> Vec<Path> {
        let (values, mut users) = (&self.reading.values, Vec::new());
        if let (Some((list, Step::Index(_))), Some(own)) = (item.split_last(), item.key("name").get(values)) {
            self.root().walk(values, &Path::ROOT, &mut |user, slot, name| {
                if let Role::NameIn(lists) = slot.meta.role
                    && name == own
                    && lists.iter().any(|named| scope(lists, values, user).key(named) == list)
                    && names_in(lists, values, user).filter(|other| own == other).count() == 1
                {
                    users.push(user.clone());
                }
            });
        }
        users
    }

    /// `path` with its keys in the letter case that the tree has.
    pub fn as_spelt(&self, path: &Path) -> Path {
        let (mut so_far, mut here) = (Path::ROOT, Some(&self.reading.values));
        for step in path.steps() {
            let spelt = match (step, here.and_then(Value::as_object)) {
                (Step::Key(key), Some(fields)) if !fields.contains_key(key.as_str()) => {
                    fields.keys().find(|other| other.eq_ignore_ascii_case(key))
                }
                _ => None,
            };
            let step = spelt.map_or_else(|| step.clone(), |key| Step::key(key));
            here = here.and_then(|value| step.of(value));
            so_far.push(step);
        }
        so_far
    }

    /// Sets a property. Whatever used an item by name follows it when it is renamed.
    pub fn set(&mut self, path: &Path, value: &Value) -> Result<(), Problem> {
        self.find(path)?;
        let users = match path.split_last() {
            Some((item, Step::Key(key))) if key == "name" => self.users_of(&item),
            _ => Vec::new(),
        };
        [path].into_iter().chain(&users).try_for_each(|path| self.patch(path, Patch::Set(value)))
    }

    /// Gives the choice at `path` another variant. Fields of the same name and kind keep their values.
    pub fn choose(&mut self, path: &Path, name: &str, equivalents: &[(&str, Value)]) -> Result<(), Problem> {
        let (slot, old) = self.find(path)?;
        let variants = if let Kind::Choice { variants, .. } = slot.kind { variants.as_slice() } else { &[] };
        let (Kind::Choice { tag, .. }, Some(variant)) =
            (slot.kind, variants.iter().find(|variant| variant.name.eq_ignore_ascii_case(name)))
        else {
            return Err(not_among(name, variants.iter().map(|variant| variant.name)).at(path.clone()));
        };
        if old[tag] == variant.name {
            return Ok(());
        }
        let mut value = variant.blank(tag);
        for field in &variant.fields {
            let alike = |other: &&Field| {
                other.name == field.name
                    && other.meta.scale.unit == field.meta.scale.unit
                    && std::mem::discriminant(&other.kind) == std::mem::discriminant(&field.kind)
                    && keys(other).eq(keys(field))
            };
            let kept = slot.kind.fields(old).iter().find(alike).map(|_| &old[field.name]);
            let equivalent = equivalents.iter().find(|(key, _)| *key == field.name).map(|(_, value)| value);
            if let Some(start) = kept.or(equivalent) {
                value[field.name] = start.clone();
            }
        }
        self.patch(path, Patch::Set(&value))
    }

    /// The properties that a path stands for, in which `[*]` is every item of a list.
    pub fn matches(&self, pattern: &str) -> Result<Vec<Path>, Problem> {
        assignment::matches(pattern, &|path| {
            let path = self.as_spelt(path);
            self.find(&path).map(|found| (path, found.1))
        })
    }

    /// An assignment as plain ones of the form `PATH=VALUE`, all worked out from the present values.
    pub fn spelt_out(&self, assignment: &str) -> Result<Vec<String>, Problem> {
        let (pattern, operation, typed) = assignment::split(assignment)?;
        let mut plain = Vec::new();
        for path in self.matches(pattern)? {
            if operation == Operation::Set {
                plain.push(format!("{path}={typed}"));
                continue;
            }
            let numbers = assignment::computed(self.find(&path)?, &path, operation, typed)?;
            numbers.iter().try_for_each(|(path, _)| self.require_known(path))?;
            let numbers = numbers.into_iter();
            let changed =
                numbers.filter(|(path, new)| path.get(&self.reading.values).and_then(Value::as_f64) != Some(*new));
            plain.extend(changed.map(|(path, new)| format!("{path}={new}")));
        }
        Ok(plain)
    }

    /// Refuses a value that only stands in for that of a missing parent.
    fn require_known(&self, path: &Path) -> Result<(), Problem> {
        let is_guess = matches!(self.source(path).origin, Origin::Default | Origin::Estimated);
        let Some(missing) =
            self.reading.missing.as_ref().filter(|_| is_guess && !path.starts_with(&Path::of("estimates")))
        else {
            return Ok(());
        };
        let why = format!(
            "its value in the game is not known, as `{missing}` was not found. Point at the base game, or give a value with ="
        );
        Err(Problem::error(why).at(path.clone()))
    }

    /// Applies `PATH=VALUE`, `PATH*=FACTOR` or `PATH+=STEP`, in the file's own units. With `inline`, a template is left
    /// as it is.
    pub fn assign(&mut self, assignment: &str, inline: bool) -> Result<(), Problem> {
        self.spelt_out(assignment)?.iter().try_for_each(|plain| self.assign_one(plain, inline))
    }

    fn assign_one(&mut self, plain: &str, inline: bool) -> Result<(), Problem> {
        let (path, _, typed) = assignment::split(plain)?;
        let path = self.as_spelt(&path.parse()?);
        if inline && self.source(&path).origin == Origin::Template {
            self.patch(&path, Patch::Inline)?;
        }
        let slot = self.find(&path)?.0;
        if let Some(changes) = self.format.borrowed(&self.reading, &path, typed) {
            return changes?.iter().try_for_each(|(path, value)| self.set(path, value));
        }
        let word = typed.trim().trim_matches('"');
        if let Some((parent, Step::Key(key))) = path.split_last()
            && matches!(self.find(&parent)?.0.kind, Kind::Choice { tag, .. } if tag == key)
        {
            return self.choose(&parent, word, &[]);
        }
        let value = match slot.kind {
            Kind::Text => serde_json::from_str::<String>(typed).unwrap_or_else(|_| typed.to_owned()).into(),
            Kind::Word(words) => {
                let names = words.iter().map(|(name, _)| *name);
                let found = names.clone().find(|name| name.eq_ignore_ascii_case(word));
                found.ok_or_else(|| not_among(word, names).at(path.clone()))?.into()
            }
            Kind::Bool if let Some(on) = switch(word) => on.into(),
            Kind::Choice { .. } if word.chars().all(char::is_alphanumeric) => return self.choose(&path, word, &[]),
            Kind::Optional(_) if ["none", "null"].contains(&word.to_lowercase().as_str()) => Value::Null,
            _ => self
                .format
                .parse_value(typed, slot, &path)
                .or_else(|fault| self.parse_quantity(word, slot, &path, fault))?,
        };
        if let Some(refusal) = overlong_list(slot, &value, &path) {
            return Err(refusal);
        }
        let doubt =
            decimal_commas(typed).filter(|_| value.as_array().is_some_and(|items| items.iter().all(Value::is_number)));
        self.set(&path, &value)?;
        self.doubts.extend(doubt.map(|doubt| Problem::warning(doubt).at(path)));
        Ok(())
    }

    /// A number with a unit, in the property's own. `fault` says why it is no plain number.
    fn parse_quantity(&self, typed: &str, slot: Slot, path: &Path, fault: Problem) -> Result<Value, Problem> {
        let is_number = matches!(slot.kind, Kind::Number | Kind::Integer | Kind::Optional(_));
        let Some((_, rest)) = quantity::split(typed).filter(|_| is_number) else { return Err(fault) };
        let (rest, unit) = (rest.trim(), slot.meta.scale.unit);
        let why = match quantity::parse(typed, unit) {
            Some(number) => return self.format.parse_value(&number.to_string(), slot, path),
            None if rest.starts_with(|letter: char| letter.is_ascii_digit()) => {
                "write the digits without a space".to_owned()
            }
            None if rest.starts_with([',', '.']) => return Err(fault),
            None if unit.is_empty() => "this has no unit".to_owned(),
            None => format!("this is in {unit}, and `{rest}` cannot be turned into that"),
        };
        Err(Problem { message: format!("{}: {why}", fault.message), ..fault })
    }

    /// Spells the property as `original` does, if it has the same value there, so that putting a value back by hand
    /// leaves no trace in the file.
    pub fn respell(&mut self, path: &Path, original: &Self) {
        if path.get(&self.reading.values) != path.get(&original.reading.values) {
            return;
        }
        let Some(span) = self.reading.spans.get(path) else { return };
        let mut texts = self.texts.clone();
        match original.reading.spans.get(path) {
            Some(source) => {
                texts[0].text = [&self.text()[..span.start], &original.text()[source.clone()], &self.text()[span.end..]]
                    .concat()
                    .into()
            }
            None if self.format.patch(&mut texts, &self.reading, path, Patch::Remove).is_err() => return,
            None => {}
        }
        if texts != self.texts
            && let Ok(respelt) = Self::new(self.format, texts)
            && respelt.reading.values == self.reading.values
            && respelt.reading.problems.len() <= self.reading.problems.len()
        {
            *self = respelt;
        }
    }

    /// What gives a problem the line of its property, or of the nearest group around it that is written.
    pub fn locator(&self) -> impl Fn(Problem) -> Problem {
        let lines = Lines::of(self.text());
        move |problem| Problem {
            line: problem.line.or_else(|| Some(lines.at(self.reading.offset_of(&problem)?))),
            ..problem
        }
    }
}

/// On or off, as any of the formats spells it.
fn switch(word: &str) -> Option<bool> {
    match word.to_lowercase().as_str() {
        "true" | "on" | "yes" | "1" => Some(true),
        "false" | "off" | "no" | "0" => Some(false),
        _ => None,
    }
}

pub(crate) fn not_among<'a>(name: &str, valid: impl Iterator<Item = &'a str> + Clone) -> Problem {
    let all = valid.clone().collect::<Vec<_>>().join(", ");
    Problem::error(format!("`{name}` is not one of {all}.{}", suggestion(name, valid)))
}

/// The first property with this key, at any depth below `path`.
fn first_named(key: &str, slot: Slot, value: &Value, path: &Path) -> Option<Path> {
    let mut found = None;
    slot.walk(value, path, &mut |below, _, _| {
        let is_named = matches!(below.steps().last(), Some(Step::Key(own)) if own.eq_ignore_ascii_case(key));
        if found.is_none() && is_named && below != path {
            found = Some(below.clone());
        }
    });
    found
}

/// Items are written one at a time, so a list that will be refused anyway is refused before that.
fn overlong_list(slot: Slot, value: &Value, path: &Path) -> Option<Problem> {
    let mut found = None;
    slot.walk(value, path, &mut |below, slot, value| {
        let length = value.as_array().map_or(0, Vec::len);
        if found.is_none() && matches!(slot.kind, Kind::List(_) | Kind::Curve) && length > slot.meta.items.1 {
            found = slot.length_fault(length).map(|fault| Problem::error(fault).at(below.clone()));
        }
    });
    found
}

fn keys(group: &Field) -> impl Iterator<Item = &'static str> {
    group.kind.fields(&Value::Null).iter().map(|field| field.name)
}
