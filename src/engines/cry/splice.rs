//! Changes to a parsed text, laid out as the file lays out its own.

use std::ops::Range;

use roxmltree::{Document, Node};

use super::xml;

/// Replacements that are all made at once, so that none moves another. Those at one offset keep their order.
pub(super) struct Splices<'t> {
    text: &'t str,
    quote: char,
    /// One level of indentation.
    indent: &'t str,
    all: Vec<(Range<usize>, String)>,
}

/// The spaces before this offset, with the line end before them if there is one.
pub(super) fn lead(text: &str, at: usize) -> &str {
    let before = text[..at].trim_end_matches([' ', '\t']);
    let line_end = ["\r\n", "\n", "\r"].into_iter().find_map(|end| before.strip_suffix(end));
    &text[line_end.unwrap_or(before).len()..at]
}

/// A text as an attribute's value.
pub(super) fn escaped(text: &str) -> String {
    let escapes = [
        ("&", "&amp;"),
        ("<", "&lt;"),
        ("\"", "&quot;"),
        ("'", "&apos;"),
        ("\n", "&#10;"),
        ("\r", "&#13;"),
        ("\t", "&#9;"),
    ];
    escapes.iter().fold(text.to_owned(), |text, (plain, escaped)| text.replace(plain, escaped))
}

/// The tag's name as it is written.
fn written_name<'t>(element: Node<'_, 't>) -> &'t str {
    let tag = &element.document().input_text()[element.range().start + 1..];
    tag.split(|letter: char| letter.is_whitespace() || "/>".contains(letter)).next().unwrap_or_default()
}

fn attributes_end(element: Node) -> usize {
    let name_end = || element.range().start + 1 + written_name(element).len();
    element.attributes().next_back().map_or_else(name_end, |last| last.range().end)
}

impl<'t> Splices<'t> {
    pub fn of(document: &Document<'t>) -> Self {
        let text = document.input_text();
        let first = document.descendants().find_map(|node| node.attributes().next());
        let is_single = first.is_some_and(|first| text.as_bytes()[first.range().end - 1] == b'\'');
        let child = xml::elements(document.root_element()).next();
        let indent = child.map_or("\t", |child| lead(text, child.range().start).trim_start_matches(['\r', '\n']));
        Self { text, quote: if is_single { '\'' } else { '"' }, indent, all: Vec::new() }
    }

    pub fn replace(&mut self, range: Range<usize>, new: impl Into<String>) {
        self.all.push((range, new.into()));
    }

    /// Takes out an element or an attribute, with the spaces and the line end before it.
    pub fn remove(&mut self, range: Range<usize>) {
        self.replace(range.start - lead(self.text, range.start).len()..range.end, "");
    }

    /// Gives an attribute a value that is already escaped, and adds it if need be.
    pub fn set(&mut self, element: Node, key: &str, value: &str) {
        match xml::attribute(element, key) {
            Some(written) => self.replace(written.range_value(), value),
            None => {
                let end = attributes_end(element);
                self.replace(end..end, format!(" {key}={0}{value}{0}", self.quote));
            }
        }
    }

    /// Puts the text of a sibling after an element.
    pub fn follow(&mut self, element: Range<usize>, sibling: &str) {
        self.replace(element.end..element.end, format!("{}{sibling}", lead(self.text, element.start)));
    }

    /// Gives an element new descendants, each within the one before and after any that it has. Each is what stands
    /// between a tag's brackets, with double quotes.
    pub fn adopt(&mut self, parent: Node, tags: &[&str]) {
        if let Some(last) = xml::elements(parent).last() {
            let child = self.nested(tags, lead(self.text, last.range().start));
            return self.follow(last.range(), &child);
        }
        let whole = parent.range();
        let outer = lead(self.text, whole.start);
        let inner = format!("{outer}{}", self.indent);
        let child = format!("{inner}{}", self.nested(tags, &inner));
        if self.text[..whole.end].ends_with("/>") {
            self.replace(attributes_end(parent)..whole.end, format!(">{child}{outer}</{}>", written_name(parent)));
        } else {
            let close = self.text[..whole.end].rfind('<').unwrap_or(whole.end);
            let end = self.text[..close].trim_end().len();
            self.replace(end..end, if end == close { child + outer } else { child });
        }
    }

    fn nested(&self, tags: &[&str], outer: &str) -> String {
        let Some((first, rest)) = tags.split_first() else { return String::new() };
        let opening = first.replace('"', &self.quote.to_string());
        if rest.is_empty() {
            return format!("<{opening}/>");
        }
        let inner = format!("{outer}{}", self.indent);
        let name = first.split(' ').next().unwrap_or_default();
        format!("<{opening}>{inner}{}{outer}</{name}>", self.nested(rest, &inner))
    }

    /// The whole text, changed.
    pub fn made(self) -> String {
        let whole = 0..self.text.len();
        self.made_in(whole)
    }

    /// A part of the text, changed. A replacement within what another has replaced is dropped.
    pub fn made_in(mut self, part: Range<usize>) -> String {
        self.all.sort_by_key(|(range, _)| (range.start, !range.is_empty(), std::cmp::Reverse(range.end)));
        let mut made = String::with_capacity(part.len());
        let mut at = part.start;
        for (range, new) in &self.all {
            if let Some(kept) = self.text.get(at..range.start).filter(|_| self.text.is_char_boundary(range.end)) {
                made.extend([kept, new]);
                at = range.end;
            }
        }
        made + self.text.get(at..part.end).unwrap_or_default()
    }
}
