//! Adding an item to one of the [`lists`], and taking one out.

use serde_json::Value;

use super::{
    lineage::{Lineage, POINT_AT_BASE},
    lists::{self, List},
    merge::{self, Merged},
    props::Defaults,
    syntax::{Entry, Form, Node},
    writing::{Splice, Writer},
};
use crate::{
    document::{Reading, Resize, Text, game::Estimates},
    model::{Path, Problem},
};

/// An array as it now stands.
struct Array<'a> {
    lineage: &'a Lineage<'a>,
    writer: Writer<'a>,
    list: &'static List,
    items: &'a [Merged<'a>],
    /// The lines of the opened class that set it.
    entries: Vec<&'a Entry<'a>>,
}

/// Gives the edits that would set a copy apart from its model.
pub(super) fn resize(
    texts: &mut [Text],
    reading: &Reading,
    path: &Path,
    how: Resize,
) -> Result<Vec<(Path, Value)>, Problem> {
    let refusal = |why: String| Problem::error(why).at(path.clone());
    let list = lists::named(&path.to_string()).ok_or_else(|| refusal("this has a fixed size".to_owned()))?;
    let class = Defaults::new(reading);
    let model = match how {
        Resize::Remove(index) => return rewrite(texts, list, |array| array.without(index)).map(|()| Vec::new()),
        Resize::Duplicate(index) => Some(index),
        Resize::Add => class.items(list.key).count().checked_sub(1),
    };
    list.why_full(&class).map(refusal).map_or(Ok(()), Err)?;
    // At the end, since scripts know the others by their numbers.
    rewrite(texts, list, |array| Ok(array.with_copy_of(model)))?;
    Ok(model.map(|model| list.distinctions(&class, &Estimates::of(reading), model)).unwrap_or_default())
}

fn rewrite(
    texts: &mut [Text],
    list: &'static List,
    change: impl Fn(&Array) -> Result<Vec<Splice>, Problem>,
) -> Result<(), Problem> {
    let lineage = Lineage::new(texts)?;
    let writer = Writer::new(&lineage);
    if lineage.classes[0].end.is_none() {
        texts[0].text = writer.spliced(vec![writer.new_block()]).into();
        // A text that ends within a comment takes the block into it.
        Lineage::new(texts)?.classes[0].end.ok_or_else(|| Problem::error("its last comment is not closed"))?;
        return rewrite(texts, list, change);
    }
    let merged = merge::merge(&lineage)?;
    let items = merged.member(list.key).items();
    if items.iter().flat_map(|item| &item.place).any(|place| place.file >= texts.len()) {
        let why =
            format!("these only stand in for those of `{}`, which was not found. {POINT_AT_BASE}", lineage.missing);
        return Err(Problem::error(why).at(Path::of(list.key)));
    }
    let entries = lineage.classes[0].entries.iter().filter(|entry| entry.key.eq_ignore_ascii_case(list.key)).collect();
    let splices = change(&Array { lineage: &lineage, writer, list, items, entries })?;
    texts[0].text = writer.spliced(splices).into();
    Ok(())
}

fn span(entry: &Entry) -> std::ops::Range<usize> {
    entry.start..entry.node.span.end
}

impl Array<'_> {
    /// Its one line and the items there, if it is written as `Key=(a,b,c)`.
    fn inline(&self) -> Option<(&Entry<'_>, &[Node<'_>])> {
        match self.entries[..] {
            [entry @ Entry { index: None, node: Node { form: Form::List(items), .. }, .. }] => Some((entry, items)),
            _ => None,
        }
    }

    /// `Key(index)=`, spelt and spaced as in `model`.
    fn head(&self, model: Option<&Entry>, index: usize) -> String {
        let like_model = model.filter(|model| model.index.is_some()).and_then(|model| {
            let head = self.writer.text[model.start..model.node.span.start].strip_prefix(model.key)?;
            let (before, rest) = head.split_once(|letter: char| letter.is_ascii_digit())?;
            let after = rest.trim_start_matches(|letter: char| letter.is_ascii_digit());
            Some(format!("{}{before}{index}{after}", model.key))
        });
        like_model.unwrap_or_else(|| format!("{}({index})=", self.list.key))
    }

    fn at_end_of_block(&self, lines: &[String]) -> Splice {
        self.writer.lines_before(self.lineage.classes[0].end.unwrap_or_default(), lines, true)
    }

    fn with_copy_of(&self, model: Option<usize>) -> Vec<Splice> {
        let model = model.and_then(|model| self.items.get(model));
        let (mut lines, value) = if self.list.holds_objects() {
            let name_of = |item: &'_ Merged<'_>| item.object().map(|object| object.1.name.to_owned());
            let taken: Vec<_> = self.items.iter().filter_map(name_of).collect();
            let wanted = model.and_then(name_of).unwrap_or(self.list.first.to_owned());
            let name = self.writer.free_name(&wanted, &taken.iter().map(String::as_str).collect::<Vec<_>>());
            self.writer.object_like(model.unwrap_or(&merge::UNSET), "SVehicleWheel", &name)
        } else {
            let copy = model.map(|model| self.writer.in_full(model)).filter(|copy| !copy.is_empty());
            (Vec::new(), copy.unwrap_or(self.list.first.to_owned()))
        };
        if let Some((entry, [.., last])) = self.inline() {
            let object = (!lines.is_empty()).then(|| self.writer.lines_before(entry.start, &lines, false));
            return object.into_iter().chain([(last.span.end..last.span.end, format!(",{value}"))]).collect();
        }
        let last = self.entries.last().copied();
        lines.push(format!("{}{value}", self.head(last, self.items.len())));
        vec![last.map_or_else(|| self.at_end_of_block(&lines), |last| self.writer.lines_after(span(last), &lines))]
    }

    fn without(&self, index: usize) -> Result<Vec<Splice>, Problem> {
        let inherited = merge::inherited(self.lineage)?.member(self.list.key).items().len();
        let mut splices = match self.inline() {
            Some((_, items)) => vec![cut(items, index)],
            None if index >= inherited && !self.entries.iter().any(|entry| entry.is_whole()) => self.renumbered(index),
            None => self.restated(index),
        };
        let object = self.items[index].object().filter(|object| object.0 == 0).map(|object| object.1);
        let users = |start: usize| {
            self.items.iter().filter_map(Merged::object).filter(|it| it.0 == 0 && it.1.start == start).count()
        };
        let unused = object.filter(|object| users(object.start) == 1);
        splices.extend(unused.map(|object| self.writer.removal(object.start..object.after)));
        Ok(splices)
    }

    fn renumbered(&self, gone: usize) -> Vec<Splice> {
        let change = |entry: &&Entry| match entry.index.unwrap_or(0) {
            index if index == gone => Some(self.writer.removal(span(entry))),
            index if index > gone => Some((entry.start..entry.node.span.start, self.head(Some(entry), index - 1))),
            _ => None,
        };
        self.entries.iter().filter_map(change).collect()
    }

    /// Lines for single elements can only add to what is inherited. One for the whole array replaces it.
    fn restated(&self, gone: usize) -> Vec<Splice> {
        let kept = self.items.iter().enumerate().filter(|(index, _)| *index != gone);
        let items: Vec<_> = kept.map(|(_, item)| self.writer.in_full(item)).collect();
        let line = format!("{}=({})", self.list.key, items.join(","));
        let Some((last, earlier)) = self.entries.split_last() else { return vec![self.at_end_of_block(&[line])] };
        earlier.iter().map(|entry| self.writer.removal(span(entry))).chain([(span(last), line)]).collect()
    }
}

/// Takes an item out of a list in brackets, with a comma.
fn cut(items: &[Node], index: usize) -> Splice {
    let own = &items[index].span;
    let span = match (items[..index].last(), items.get(index + 1)) {
        (_, Some(next)) => own.start..next.span.start,
        (Some(before), None) => before.span.end..own.end,
        (None, None) => own.clone(),
    };
    (span, String::new())
}
