//! What RON and JSON files share: nested records and lists, read against a schema and patched in place.

mod bare_points;
mod json;
mod patch;
mod read;
mod ron;
mod write;

use std::{borrow::Cow, ops::Range};

use serde_json::Value;

pub(crate) use self::{
    patch::patch,
    read::{parse_value, read},
    write::write,
};
use crate::model::Problem;

pub(crate) const RON: Notation = Notation { parse: ron::parse, dialect: Dialect::Ron };
pub(crate) const JSON: Notation = Notation { parse: json::parse, dialect: Dialect::Json };

/// The text's one value, if it has one. Or the byte at fault and the cause.
pub(super) type Parsed = Result<Option<Node>, (usize, String)>;

/// How one language spells nested data.
pub(crate) struct Notation {
    parse: fn(&str) -> Parsed,
    dialect: Dialect,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// Skidpad's own files: an unknown key can only be a mistake.
    Ron,
    /// A game's files: an unknown key may be the game's, so it is kept with a warning.
    Json,
}

/// A value as it is written.
#[derive(Debug)]
pub(super) struct Node {
    pub span: Range<usize>,
    pub form: Form,
}

#[derive(Debug)]
pub(super) enum Form {
    Scalar(Value),
    /// Something that parses, but that no property can hold.
    Unusable,
    /// A bare name.
    Word(String),
    List(Vec<Node>),
    Record {
        /// The name before the bracket, which starts the node.
        name: Option<String>,
        /// Where the opening bracket is.
        open: usize,
        entries: Vec<Entry>,
    },
}

#[derive(Debug)]
pub(super) struct Entry {
    pub key: String,
    pub start: usize,
    pub node: Node,
}

impl Notation {
    fn tree(&self, text: &str) -> Result<Node, Problem> {
        // The parsers end a comment only at a line feed. Swapping one byte for another keeps every span true.
        let plain = if text.contains('\n') { Cow::Borrowed(text) } else { Cow::Owned(text.replace('\r', "\n")) };
        let line = |offset| crate::document::lines::line_at(text, offset);
        let hidden = bare_points::find(text);
        let plain = if hidden.is_empty() { plain } else { Cow::Owned(bare_points::hide(&plain, &hidden)) };
        let mut tree = (self.parse)(&plain)
            .map_err(|(offset, cause)| {
                // The parsers notice it at the comma, or only after the digits that follow it.
                let bytes = text.as_bytes();
                let at = offset.min(text.len());
                let passed = bytes[..at]
                    .iter()
                    .rev()
                    .take_while(|byte| byte.is_ascii_digit() || byte.is_ascii_whitespace())
                    .count();
                let near = &bytes[at.saturating_sub(passed + 2)..(at + 4).min(text.len())];
                Problem::error(cause + comma_hint(near)).on_line(line(offset))
            })?
            .ok_or_else(|| Problem::error("the file is empty").on_line(1))?;
        bare_points::restore(&mut tree, text, &hidden, self);
        Ok(tree)
    }
}

/// A sentence to follow a refusal of text that has a comma between digits.
fn comma_hint(text: &[u8]) -> &'static str {
    match text.windows(3).any(|three| matches!(three, [b'0'..=b'9', b',', b'0'..=b'9'])) {
        true => ". This looks like a decimal comma: write a point",
        false => "",
    }
}

impl Node {
    fn entries(&self) -> &[Entry] {
        if let Form::Record { entries, .. } = &self.form { entries } else { &[] }
    }

    /// Letter case is ignored. Of two entries with one key, the last counts.
    fn field(&self, key: &str) -> Option<&Node> {
        self.entries().iter().rfind(|entry| entry.key.eq_ignore_ascii_case(key)).map(|entry| &entry.node)
    }

    /// The name of the variant and where it is written: as a field called `tag`, or as the node's own name.
    fn variant(&self, tag: &str) -> Option<(&str, Range<usize>)> {
        let node = self.field(tag).unwrap_or(self);
        match &node.form {
            Form::Scalar(Value::String(name)) => Some((name, node.span.clone())),
            Form::Word(name) | Form::Record { name: Some(name), .. } => {
                Some((name, node.span.start..node.span.start + name.len()))
            }
            _ => None,
        }
    }
}
