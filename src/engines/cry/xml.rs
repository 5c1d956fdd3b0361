//! CryEngine's XML: strict in its syntax, and lenient in its names and values.

use roxmltree::{Attribute, Document, Node};

use crate::{
    document::{Text, lines::line_at},
    model::{Problem, quantity},
};

/// The parser and all that walks its tree recurse. Real files are about 16 deep.
const MAX_DEPTH: usize = 64;
/// Real files have under 1,000 elements, and the definition under 2,000.
const MAX_ELEMENTS: usize = 20_000;
const MAX_ATTRIBUTES: usize = 500;

pub(super) fn parse(text: &str) -> Result<Document<'_>, Problem> {
    within_limits(text)?;
    Document::parse(text).map_err(|cause| {
        use roxmltree::Error::{NoRootNode, UnclosedRootNode, UnexpectedEndOfStream};
        let said = cause.to_string();
        let at = cause.pos();
        let (why, line) = match cause {
            NoRootNode => ("it has no elements".to_owned(), 1),
            UnclosedRootNode | UnexpectedEndOfStream => {
                ("it ends before all its elements are closed".to_owned(), line_at(text, text.trim_end().len()))
            }
            _ => (said.replace(&format!(" at {at}"), ""), at.row as usize),
        };
        Problem::error(format!("this is not well-formed XML, so the game cannot read it either: {why}")).on_line(line)
    })
}

fn within_limits(text: &str) -> Result<(), Problem> {
    let mut at = 0;
    let mut depth = 0usize;
    let mut count = 0;
    while let Some(start) = text[at..].find('<').map(|found| at + found) {
        let rest = &text[start..];
        let unparsed = [("<!--", "-->"), ("<![CDATA[", "]]>"), ("<?", "?>")];
        if let Some((open, close)) = unparsed.into_iter().find(|(open, _)| rest.starts_with(open)) {
            at = rest[open.len()..].find(close).map_or(text.len(), |end| start + open.len() + end);
            continue;
        }
        let mut quote = None;
        let mut attributes = 0;
        let end = rest.bytes().position(|byte| {
            match quote {
                None if byte == b'"' || byte == b'\'' => (quote, attributes) = (Some(byte), attributes + 1),
                Some(open) if open == byte => quote = None,
                _ => {}
            }
            quote.is_none() && byte == b'>'
        });
        let tag = &rest[..end.unwrap_or(rest.len())];
        if tag.starts_with("</") {
            depth = depth.saturating_sub(1);
        } else {
            depth += usize::from(!tag.ends_with('/'));
            count += 1;
        }
        let limits = [
            (depth, MAX_DEPTH, "levels of nested elements"),
            (count, MAX_ELEMENTS, "elements"),
            (attributes * usize::from(end.is_some()), MAX_ATTRIBUTES, "attributes in one element"),
        ];
        if let Some((_, most, what)) = limits.into_iter().find(|(found, most, _)| found > most) {
            let message = format!("there are more than {most} {what}, which is more than a vehicle can need");
            return Err(Problem::error(message).on_line(line_at(text, start)));
        }
        at = start + tag.len();
    }
    Ok(())
}

/// The first element's name, or as much of it as there is, in a text that may not be well-formed.
pub(super) fn root_name(text: &str) -> &str {
    let mut rest = text;
    while let Some((_, tag)) = rest.split_once('<') {
        rest = match tag.strip_prefix("!--") {
            Some(comment) => comment.split_once("-->").map_or("", |parts| parts.1),
            None if tag.starts_with(['?', '!']) => tag,
            None => return tag.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap_or(""),
        };
    }
    ""
}

/// The element that starts at this offset.
pub(super) fn element_at<'a, 't>(document: &'a Document<'t>, start: usize) -> Node<'a, 't> {
    let found = document.descendants().find(|node| node.is_element() && node.range().start == start);
    found.unwrap_or(document.root_element())
}

/// A problem in a companion, as a warning, since the vehicle can do without it.
pub(super) fn in_companion(problem: Problem, text: &Text) -> Problem {
    Problem {
        line: problem.line,
        companion: Some(text.file.display().to_string()),
        ..Problem::warning(problem.message)
    }
}

pub(super) fn tag<'a>(node: Node<'a, '_>) -> &'a str {
    node.tag_name().name()
}

pub(super) fn is(node: Node, name: &str) -> bool {
    tag(node).eq_ignore_ascii_case(name)
}

pub(super) fn elements<'a, 't>(node: Node<'a, 't>) -> impl Iterator<Item = Node<'a, 't>> + Clone {
    node.children().filter(Node::is_element)
}

pub(super) fn child<'a, 't>(node: Node<'a, 't>, name: &str) -> Option<Node<'a, 't>> {
    elements(node).find(|child| is(*child, name))
}

/// The elements in the child of this name, whatever their own tags.
pub(super) fn items<'a, 't>(node: Node<'a, 't>, list: &str) -> impl Iterator<Item = Node<'a, 't>> + use<'a, 't> {
    child(node, list).into_iter().flat_map(elements)
}

pub(super) fn attribute<'a, 't>(node: Node<'a, 't>, name: &str) -> Option<Attribute<'a, 't>> {
    node.attributes().find(|attribute| attribute.name().eq_ignore_ascii_case(name))
}

pub(super) fn id<'a>(node: Node<'a, '_>) -> Option<&'a str> {
    attribute(node, "id").map(|id| id.value())
}

/// Empty if it is absent.
pub(super) fn text<'a>(node: Node<'a, '_>, name: &str) -> &'a str {
    attribute(node, name).map_or("", |attribute| attribute.value())
}

/// As much of the text as reads as a number, or else 0, and whether that is all that was meant.
pub(super) fn number(text: &str) -> (f64, bool) {
    quantity::split(text).map_or((0.0, false), |(number, rest)| (number, ["", "f", "F"].contains(&rest)))
}

/// Three numbers between commas, and whether that is all that was meant.
pub(super) fn vector(text: &str) -> Option<([f64; 3], bool)> {
    let mut parts = text.split(',').map(number);
    let three = [parts.next()?, parts.next()?, parts.next()?];
    Some((three.map(|part| part.0), parts.next().is_none() && three.iter().all(|part| part.1)))
}
