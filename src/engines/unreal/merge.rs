//! What a class and its ancestors set, laid over each other by key, element and member, as the engine does it.

use std::{collections::BTreeMap, ops::Range};

use super::{
    keys::{self, Type},
    lineage::Lineage,
    syntax::{Entry, Form, Node, Object},
};
use crate::model::{Problem, Step};

/// The highest index that an array may have, and the most values in all. Both are far above any real class's.
const LAST_INDEX: usize = 1023;
const MOST_VALUES: usize = 20_000;
/// What sub-objects may give in all. Each reference to one is a copy of it.
const MOST_OBJECT_BYTES: usize = 64 << 20;

#[derive(Debug, Default)]
pub(super) struct Merged<'a> {
    pub shape: Shape<'a>,
    /// Where it was last written. For an object, that is the reference to it.
    pub place: Option<Place>,
    /// Which member of a group has each key, in lower case.
    index: BTreeMap<String, usize>,
}

#[derive(Debug, Clone)]
pub(super) struct Place {
    pub file: usize,
    /// Where its key starts, if it has one.
    pub key: Option<usize>,
    pub span: Range<usize>,
}

#[derive(Debug, Default)]
pub(super) enum Shape<'a> {
    #[default]
    Unset,
    Atom(&'a str),
    Lost,
    Broken(&'a str),
    Items(Vec<Merged<'a>>),
    /// A struct, or a sub-object with the file that holds it.
    Group(Vec<(&'a str, Merged<'a>)>, Option<(usize, &'a Object<'a>)>),
}

pub(super) static UNSET: Merged = Merged { shape: Shape::Unset, place: None, index: BTreeMap::new() };

impl<'a> Merged<'a> {
    pub fn members(&self) -> &[(&'a str, Merged<'a>)] {
        if let Shape::Group(members, _) = &self.shape { members } else { &[] }
    }

    pub fn member(&self, key: &str) -> &Self {
        let found = self.index.get(&key.to_ascii_lowercase()).and_then(|&at| self.members().get(at));
        found.map_or(&UNSET, |member| &member.1)
    }

    /// An array written without an index is its first element.
    pub fn items(&self) -> &[Self] {
        match &self.shape {
            Shape::Items(items) => items,
            Shape::Unset | Shape::Atom("") => &[],
            Shape::Group(members, None) if members.is_empty() => &[],
            _ => std::slice::from_ref(self),
        }
    }

    pub fn child(&self, step: &Step) -> &Self {
        match step {
            Step::Key(key) => self.member(key),
            Step::Index(index) => self.items().get(*index).unwrap_or(&UNSET),
        }
    }

    pub fn object(&self) -> Option<(usize, &'a Object<'a>)> {
        if let Shape::Group(_, object) = self.shape { object } else { None }
    }

    /// Where it is written in the opened file, if it is.
    pub fn own_place(&self) -> Option<&Place> {
        self.place.as_ref().filter(|place| place.file == 0)
    }
}

struct Merger<'a> {
    lineage: &'a Lineage<'a>,
    room: usize,
    object_bytes: usize,
}

impl<'a> Merger<'a> {
    fn enter(&mut self, group: &mut Merged<'a>, entries: &'a [Entry<'a>], file: usize) -> Result<(), Problem> {
        let (mut members, object) = match std::mem::take(&mut group.shape) {
            Shape::Group(members, object) => (members, object),
            _ => Default::default(),
        };
        if members.is_empty() {
            group.index.clear();
        }
        for entry in entries {
            let at = *group.index.entry(entry.key.to_ascii_lowercase()).or_insert_with(|| {
                members.push((entry.key, Merged::default()));
                members.len() - 1
            });
            let mut slot = &mut members[at].1;
            let first = (matches!(slot.shape, Shape::Items(_)) && !entry.is_whole()).then_some(0);
            if let Some(index) = entry.index.or(first) {
                if index > LAST_INDEX {
                    let message = format!("`{}` has an index above {LAST_INDEX}, which no array reaches", entry.key);
                    return Err(self.lineage.placed(Problem::error(message), file, entry.start));
                }
                self.spend((index + 1).saturating_sub(slot.items().len()), file, entry.start)?;
                slot = element(slot, index);
            }
            self.assign(slot, &entry.node, Some(entry.start), file)?;
        }
        group.shape = Shape::Group(members, object);
        Ok(())
    }

    fn spend(&mut self, values: usize, file: usize, at: usize) -> Result<(), Problem> {
        let full =
            || self.lineage.placed(Problem::error(format!("the class has more than {MOST_VALUES} values")), file, at);
        self.room = self.room.checked_sub(values).ok_or_else(full)?;
        Ok(())
    }

    fn assign(
        &mut self,
        slot: &mut Merged<'a>,
        node: &'a Node<'a>,
        key: Option<usize>,
        file: usize,
    ) -> Result<(), Problem> {
        self.spend(1, file, node.span.start)?;
        slot.place = Some(Place { file, key, span: node.span.clone() });
        slot.shape = match &node.form {
            Form::Struct(members) => return self.enter(slot, members, file),
            Form::Atom(atom) => Shape::Atom(atom),
            Form::Lost => Shape::Lost,
            Form::Broken(why) => Shape::Broken(why),
            Form::List(nodes) => {
                let item = |node| {
                    let mut item = Merged::default();
                    self.assign(&mut item, node, None, file).map(|()| item)
                };
                Shape::Items(nodes.iter().map(item).collect::<Result<_, _>>()?)
            }
        };
        Ok(())
    }

    /// Puts each sub-object in the place of the reference to it.
    fn resolve(&mut self, slot: &mut Merged<'a>) -> Result<(), Problem> {
        match (&mut slot.shape, &slot.place) {
            (Shape::Items(items), _) => items.iter_mut().try_for_each(|item| self.resolve(item)),
            (Shape::Atom(reference), Some(place)) if !reference.starts_with('"') => {
                let Some((file, object)) = self.lineage.object(reference, place.file) else { return Ok(()) };
                self.object_bytes += object.end - object.start;
                if self.object_bytes > MOST_OBJECT_BYTES {
                    let message = format!("the sub-objects give more than {} MB", MOST_OBJECT_BYTES >> 20);
                    return Err(self.lineage.placed(Problem::error(message), place.file, place.span.start));
                }
                slot.shape = Shape::Group(Vec::new(), Some((file, object)));
                self.enter(slot, &object.entries, file)
            }
            _ => Ok(()),
        }
    }
}

fn element<'m, 'a>(array: &'m mut Merged<'a>, index: usize) -> &'m mut Merged<'a> {
    if !matches!(array.shape, Shape::Items(_)) {
        let first = Some(std::mem::take(array)).filter(|first| !matches!(first.shape, Shape::Lost));
        array.shape = Shape::Items(first.into_iter().collect());
    }
    match &mut array.shape {
        Shape::Items(items) => {
            items.resize_with(items.len().max(index + 1), Merged::default);
            &mut items[index]
        }
        _ => unreachable!("it has just been made an array"),
    }
}

/// `chain` is a class and its ancestors.
fn laid_over<'a>(lineage: &'a Lineage<'a>, chain: &[usize]) -> Result<Merged<'a>, Problem> {
    let mut merger = Merger { lineage, room: MOST_VALUES, object_bytes: 0 };
    let mut root = Merged::default();
    for &file in chain.iter().rev() {
        merger.enter(&mut root, &lineage.classes[file].entries, file)?;
    }
    if let Shape::Group(members, _) = &mut root.shape {
        for (name, member) in members {
            let key = keys::of_family(lineage.family).find(|key| key.name.eq_ignore_ascii_case(name));
            if key.is_none_or(|key| matches!(key.form, Type::Object(_))) {
                merger.resolve(member)?;
            }
        }
    }
    Ok(root)
}

pub(super) fn merge<'a>(lineage: &'a Lineage<'a>) -> Result<Merged<'a>, Problem> {
    laid_over(lineage, &lineage.chain)
}

/// What the class would have if it set nothing.
pub(super) fn inherited<'a>(lineage: &'a Lineage<'a>) -> Result<Merged<'a>, Problem> {
    laid_over(lineage, &lineage.chain[1..])
}
