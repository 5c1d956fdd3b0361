//! Changes one value in a text and leaves every other byte alone.
//!
//! A change to a group or a list is made as changes to its members, one at a time, so that the comments and the layout
//! among them survive.

use std::{borrow::Cow, cell::OnceCell, ops::Range};

use serde_json::Value;

use super::{
    Dialect, Form, Node, Notation,
    read::read_tree,
    write::{Writer, number},
};
use crate::{
    document::{
        Patch, Reading,
        lines::{indent_at, line_start, rest_of_line},
    },
    model::{
        Path, Problem, Step,
        schema::{Kind, Slot},
    },
};

/// `reading` is that of `text`.
pub fn patch(notation: &Notation, reading: &Reading, text: &str, path: &Path, patch: Patch) -> Result<String, Problem> {
    let schema = &*reading.schema;
    let values = Cow::Borrowed(&reading.values).into();
    let mut patcher = Patcher { notation, schema, text: text.to_owned(), tree: notation.tree(text)?, values };
    match patch {
        Patch::Set(value) => patcher.set(path, value)?,
        Patch::Insert(index, value) => patcher.insert(path, index, value)?,
        Patch::Remove => patcher.remove(path)?,
        Patch::Inline => {}
    }
    Ok(patcher.text)
}

struct Patcher<'a> {
    notation: &'a Notation,
    schema: &'a Kind,
    text: String,
    tree: Node,
    /// Read from the tree only when they are needed, which after the last change they are not.
    values: OnceCell<Cow<'a, Value>>,
}

impl<'a> Patcher<'a> {
    fn values(&self) -> &Value {
        self.values.get_or_init(|| {
            Cow::Owned(read_tree(self.notation.dialect, self.schema, &self.text, &self.tree, &Path::ROOT).0)
        })
    }

    /// Makes replacements, which must be given from the end of the text toward its start.
    fn splice(&mut self, replacements: &[(Range<usize>, &str)]) -> Result<(), Problem> {
        for (range, new) in replacements {
            self.text.replace_range(range.clone(), new);
        }
        self.tree = self.notation.tree(&self.text)?;
        self.values = OnceCell::new();
        Ok(())
    }

    fn writer(&self) -> Writer<'_> {
        Writer::like(&self.text, self.notation.dialect)
    }

    fn property(&self, path: &Path) -> Result<(&'a Kind, Value), Problem> {
        let found = Slot::root(self.schema).find(self.values(), path).map(|(slot, value)| (slot.kind, value.clone()));
        found.ok_or_else(|| Problem::error("there is no such property").at(path.clone()))
    }

    fn node(&self, path: &Path) -> Option<&Node> {
        path.steps().iter().try_fold(&self.tree, |node, step| match (step, &node.form) {
            (Step::Index(index), Form::List(items)) => items.get(*index),
            (Step::Key(key), _) => node.field(key),
            _ => None,
        })
    }

    fn set(&mut self, path: &Path, new: &Value) -> Result<(), Problem> {
        let (kind, old) = self.property(path)?;
        let Some(node) = self.node(path) else {
            return if old == *new { Ok(()) } else { self.add(path, new, Some(&old)) };
        };
        match (&node.form, new, &old) {
            (Form::Record { .. } | Form::Word(_), Value::Object(fields), _) => {
                if let Kind::Choice { tag, .. } = kind
                    && (old[tag] != new[tag] || old.get("type") != new.get("type"))
                {
                    return self.change_variant(path, kind, tag, new);
                }
                let mut changed = fields.iter().filter(|(key, value)| old[key] != **value);
                changed.try_for_each(|(key, value)| self.set(&path.key(key), value))
            }
            (Form::List(written), Value::Array(new), Value::Array(old)) if written.len() == old.len() => {
                self.set_items(path, old, new)
            }
            (Form::Scalar(written), ..) if written == new => Ok(()),
            (Form::Word(written), ..) if written == new => Ok(()),
            _ => {
                let span = node.span.clone();
                let written = &self.text[node.span.clone()];
                let text = match kind {
                    Kind::Number => number(new, written.contains('.') && self.notation.dialect == Dialect::Ron),
                    _ => self.writer().value(new, kind, None, indent_at(&self.text, span.start)),
                };
                self.splice(&[(span, &text)])
            }
        }
    }

    /// Keeps the items at both ends that are the same, so that one added or removed does not shift the rest.
    fn set_items(&mut self, path: &Path, old: &[Value], new: &[Value]) -> Result<(), Problem> {
        let same_tail = old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old == new).count();
        let old = &old[..old.len() - same_tail];
        let new = &new[..new.len() - same_tail];
        for (index, item) in new.iter().enumerate() {
            if index < old.len() { self.set(&path.index(index), item)? } else { self.insert(path, index, item)? }
        }
        (new.len()..old.len()).rev().try_for_each(|index| self.remove(&path.index(index)))
    }

    /// The new variant's fields are all written, since what they default to is not what the old ones did.
    fn change_variant(&mut self, path: &Path, kind: &Kind, tag: &str, new: &Value) -> Result<(), Problem> {
        let old = self.property(path)?.1;
        for stale in kind.fields(&old).iter().filter(|field| new.get(field.name) != old.get(field.name)) {
            self.remove(&path.key(stale.name))?;
        }
        let word = self.writer().word(new[tag].as_str().unwrap_or_default());
        match self.node(path) {
            Some(node) if node.entries().is_empty() && !self.text[node.span.clone()].contains('/') => {
                let text = self.writer().value(new, kind, None, indent_at(&self.text, node.span.start));
                return self.splice(&[(node.span.clone(), &text)]);
            }
            Some(node) if let Some((_, span)) = node.variant(tag) => self.splice(&[(span, &word)])?,
            Some(node) if self.notation.dialect == Dialect::Ron => {
                self.splice(&[(node.span.start..node.span.start, &word)])?
            }
            _ => self.add_member(path, usize::MAX, |writer, _| writer.entry(tag, &word))?,
        }
        for field in kind.fields(new) {
            if self.node(&path.key(field.name)).is_none() {
                self.add(&path.key(field.name), &new[field.name], None)?;
            }
        }
        Ok(())
    }

    /// Writes a property that the text leaves out, along with any groups around it that it leaves out too.
    fn add(&mut self, path: &Path, new: &Value, default: Option<&Value>) -> Result<(), Problem> {
        let Some((parent, step)) = path.split_last() else { return Ok(()) };
        let kind = self.property(path)?.0;
        match (self.node(&parent).map(|node| (&node.form, node.span.end)), step) {
            (Some((Form::Word(_), end)), _) => {
                self.splice(&[(end..end, "()")]).and_then(|()| self.add(path, new, default))
            }
            (Some((Form::Record { .. }, _)), Step::Key(key)) => {
                self.add_member(&parent, usize::MAX, |writer, indent| {
                    writer.entry(key, &writer.value(new, kind, default, indent))
                })
            }
            _ => {
                let mut around = self.property(&parent)?.1;
                if let Some(member) = Path::ROOT.then(step.clone()).get_mut(&mut around) {
                    *member = new.clone();
                }
                match self.node(&parent) {
                    Some(node) => self.splice(&[(
                        node.span.clone(),
                        &self.writer().value(&around, self.property(&parent)?.0, None, ""),
                    )]),
                    None => self.set(&parent, &around),
                }
            }
        }
    }

    fn insert(&mut self, list: &Path, index: usize, item: &Value) -> Result<(), Problem> {
        let (kind, mut items) = self.property(list)?;
        if self.node(list).is_none() {
            if let Value::Array(items) = &mut items {
                items.insert(index.min(items.len()), item.clone());
            }
            return self.set(list, &items);
        }
        let kind = if let Kind::List(item) = kind { item } else { &Kind::Point };
        let blank = (self.notation.dialect == Dialect::Ron).then(|| kind.blank());
        self.add_member(list, index, |writer, indent| writer.value(item, kind, blank.as_ref(), indent))
    }

    /// Puts a member into a written record or list before `index`, laid out as its neighbour is.
    fn add_member(
        &mut self,
        path: &Path,
        index: usize,
        spell: impl Fn(&Writer, &str) -> String,
    ) -> Result<(), Problem> {
        let Some((open, members)) = self.node(path).map(members) else { return Ok(()) };
        let writer = self.writer();
        let line_end = writer.line_end;
        let Some(neighbour) = members.get(index.min(members.len()).saturating_sub(1)) else {
            let outer = indent_at(&self.text, open);
            let inner = format!("{outer}{}", writer.step);
            let mut text = spell(&writer, &inner);
            if text.contains(line_end) {
                text = format!("{line_end}{inner}{text}{line_end}{outer}");
            }
            return self.splice(&[(open + 1..open + 1, &text)]);
        };
        let indent = indent_at(&self.text, neighbour.start);
        let own_line = line_start(&self.text, neighbour.start) + indent.len() == neighbour.start;
        let text = spell(&writer, indent);
        let gap = if own_line { format!("{line_end}{indent}") } else { " ".to_owned() };
        if index == 0 {
            return self.splice(&[(neighbour.start..neighbour.start, &format!("{text},{gap}"))]);
        }
        let comma = self.comma_after(neighbour.end);
        let mut at = comma.map_or(neighbour.end, |comma| comma + 1);
        let rest = rest_of_line(&self.text, at);
        if own_line && (rest.trim().is_empty() || rest.trim().starts_with("//")) {
            at += rest.len();
        }
        match comma {
            Some(_) => self.splice(&[(at..at, &format!("{gap}{text},"))]),
            None => self.splice(&[(at..at, &format!("{gap}{text}")), (neighbour.end..neighbour.end, ",")]),
        }
    }

    fn remove(&mut self, path: &Path) -> Result<(), Problem> {
        let Some((parent, step)) = path.split_last() else { return Ok(()) };
        let Some(container) = self.node(&parent) else {
            let (Value::Array(mut items), &Step::Index(index)) = (self.property(&parent)?.1, step) else {
                return Ok(());
            };
            items.drain(index.min(items.len())..(index + 1).min(items.len()));
            return self.set(&parent, &items.into());
        };
        let index = match step {
            Step::Index(index) => Some(*index),
            Step::Key(key) => container.entries().iter().rposition(|entry| entry.key.eq_ignore_ascii_case(key)),
        };
        let all = members(container).1;
        let Some((index, mut gone)) = index.and_then(|index| Some((index, all.get(index)?.clone()))) else {
            return Ok(());
        };
        let mut cuts = Vec::new();
        // Its own comma goes with it, or for a last member without one, the comma before it.
        match self.comma_after(gone.end).or_else(|| self.comma_after(all[index.checked_sub(1)?].end)) {
            Some(comma) if comma == gone.end => gone.end += 1,
            Some(comma) => cuts.push((comma..comma + 1, "")),
            None => {}
        }
        let start = line_start(&self.text, gone.start);
        let rest = rest_of_line(&self.text, gone.end);
        let before = &self.text[start..gone.start];
        if before.trim().is_empty() && rest.trim().is_empty() {
            gone =
                self.text[..start].strip_suffix(self.writer().line_end).map_or(start, str::len)..gone.end + rest.len();
        } else if before.trim().is_empty() || index == 0 {
            gone.end += rest.len() - rest.trim_start().len();
        } else {
            gone.start = start + before.trim_end().len();
        }
        cuts.push((gone, ""));
        cuts.sort_by_key(|(range, _)| std::cmp::Reverse(range.start));
        self.splice(&cuts)
    }

    /// Where the comma is that follows this byte, with only spaces and comments between.
    fn comma_after(&self, mut at: usize) -> Option<usize> {
        let mut depth = 0;
        while let Some(next) = self.text[at..].chars().next() {
            let rest = &self.text[at..];
            at += match next {
                '/' if rest.starts_with("/*") && (depth == 0 || self.notation.dialect == Dialect::Ron) => {
                    depth += 1;
                    2
                }
                '*' if rest.starts_with("*/") => {
                    depth -= 1;
                    2
                }
                _ if depth > 0 || next.is_whitespace() => next.len_utf8(),
                '/' => rest_of_line(&self.text, at).len(),
                _ => return (next == ',').then_some(at),
            };
        }
        None
    }
}

/// Where a container's opening bracket is, and where each of its members stands.
fn members(node: &Node) -> (usize, Vec<Range<usize>>) {
    match &node.form {
        Form::Record { open, entries, .. } => {
            (*open, entries.iter().map(|entry| entry.start..entry.node.span.end).collect())
        }
        Form::List(items) => (node.span.start, items.iter().map(|item| item.span.clone()).collect()),
        _ => (node.span.start, Vec::new()),
    }
}
