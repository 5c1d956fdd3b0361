//! New text for the opened class, in its own style.

use std::ops::Range;

use super::{
    lineage::Lineage,
    merge::{Merged, Shape},
    search,
    syntax::{self, Object},
};
use crate::document::lines::{indent_at, line_before, line_end, line_start, rest_of_line, spliced};

/// A piece of the text, and what takes its place.
pub(super) type Splice = (Range<usize>, String);

#[derive(Clone, Copy)]
pub(super) struct Writer<'a> {
    lineage: &'a Lineage<'a>,
    pub text: &'a str,
}

impl<'a> Writer<'a> {
    pub fn new(lineage: &'a Lineage<'a>) -> Self {
        Self { lineage, text: lineage.text(0) }
    }

    pub fn spliced(self, splices: Vec<Splice>) -> String {
        spliced(self.text, splices)
    }

    fn newline(self) -> &'static str {
        line_end(self.text).unwrap_or("\r\n")
    }

    /// For a class that has no `defaultproperties`.
    pub fn new_block(self) -> Splice {
        let at = self.text.len();
        (at..at, ["", "defaultproperties", "{", "}", ""].join(self.newline()))
    }

    /// One step of indentation, as the nearest class that sets anything has it.
    fn indent_step(self) -> &'a str {
        let firsts =
            self.lineage.chain.iter().filter_map(|&file| Some((file, self.lineage.classes[file].entries.first()?)));
        let mut indents = firsts.map(|(file, entry)| indent_at(self.lineage.text(file), entry.start));
        indents.find(|indent| !indent.is_empty()).unwrap_or("    ")
    }

    /// New lines before what stands at `at`, indented like it, or if it `closes` a block like what the block holds.
    pub fn lines_before(self, at: usize, lines: &[String], closes: bool) -> Splice {
        let class = &self.lineage.classes[0];
        let newline = self.newline();
        let start = line_start(self.text, at);
        let entries =
            class.objects.iter().find(|object| object.end == at).map_or(&class.entries, |object| &object.entries);
        let model = if closes { entries.last().map(|entry| entry.start) } else { Some(at) };
        let indent = model.map(|model| line_before(self.text, model));
        let deeper = [indent_at(self.text, at), self.indent_step()].concat();
        let indent = indent.filter(|indent| indent.trim().is_empty()).unwrap_or(&deeper);
        let added: String = lines.iter().flat_map(|line| [indent, line, newline]).collect();
        if self.text[start..at].trim().is_empty() {
            (start..start, added)
        } else {
            (at..at, format!("{newline}{added}"))
        }
    }

    /// Where the line ends, if no more than a comment follows `at` on it.
    fn end_of_line(self, at: usize) -> Option<usize> {
        let rest = rest_of_line(self.text, at);
        let remark = rest.trim_start_matches([' ', '\t', ';', ',']);
        (remark.is_empty() || remark.starts_with("//")).then_some(at + rest.len())
    }

    /// New lines after what stands in this span, indented like it.
    pub fn lines_after(self, span: Range<usize>, lines: &[String]) -> Splice {
        let indent = indent_at(self.text, span.start);
        let at = self.end_of_line(span.end).unwrap_or(span.end);
        (at..at, lines.iter().flat_map(|line| [self.newline(), indent, line]).collect())
    }

    /// Takes out a span, with its lines and their comment if nothing else is on them.
    pub fn removal(self, span: Range<usize>) -> Splice {
        let end = self.end_of_line(span.end).filter(|_| line_before(self.text, span.start).trim().is_empty());
        let Some(end) = end else { return (span, String::new()) };
        let line_end = ["\r\n", "\n", "\r"].into_iter().find(|ending| self.text[end..].starts_with(ending));
        (line_start(self.text, span.start)..end + line_end.map_or(0, str::len), String::new())
    }

    /// `wanted`, with a number if the class has an object of that name or it is among those `taken`.
    pub fn free_name(self, wanted: &str, taken: &[&str]) -> String {
        let class = &self.lineage.classes[0];
        // A value that names no object would come to name the new one.
        let values = class.entries.iter().filter_map(|entry| self.text.get(entry.node.span.clone()));
        let own = class.objects.iter().map(|object| object.name).chain(values);
        unlike(wanted, &own.chain(taken.iter().copied()).collect::<Vec<_>>())
    }

    /// The lines of an object called `name`, and a reference to it. It is a copy of `model` if that is one, and else
    /// an empty one of the `declared` class.
    pub fn object_like(self, model: &Merged, declared: &str, name: &str) -> (Vec<String>, String) {
        let Some((file, object)) = model.object() else {
            let lines = vec![format!("Begin Object Class={declared} Name={name}"), "End Object".to_owned()];
            return (lines, format!("{declared}'{name}'"));
        };
        let written = self.as_written(model);
        let reference = match () {
            _ if written.eq_ignore_ascii_case(object.name) => name.to_owned(),
            _ if file == 0 => spliced(written, [(syntax::span_in(written, syntax::last_part(written)), name)]),
            _ => format!("{}'{name}'", object.class),
        };
        (self.renamed(file, object, name), reference)
    }

    fn renamed(self, file: usize, object: &Object, name: &str) -> Vec<String> {
        let text = self.lineage.text(file);
        let whole = &text[object.start..object.after];
        let repeats = object.entries.iter().filter(|entry| entry.key.eq_ignore_ascii_case("Name"));
        let repeats = repeats.map(|entry| (&text[entry.node.span.clone()], format!("\"{name}\"")));
        let names = repeats.chain([(object.name, name.to_owned())]);
        let copy = spliced(whole, names.map(|(old, new)| (syntax::span_in(whole, old), new)));
        let indent = indent_at(text, object.start);
        let lines = copy.split(['\r', '\n']).filter(|line| !line.trim().is_empty());
        lines.map(|line| line.strip_prefix(indent).unwrap_or(line.trim_start()).to_owned()).collect()
    }

    fn as_written(self, value: &Merged) -> &'a str {
        value.place.as_ref().map_or("", |place| &self.lineage.text(place.file)[place.span.clone()])
    }

    /// A value with all that it inherits, as this class would have to write it.
    pub fn in_full(self, value: &Merged) -> String {
        let bracketed = |parts: Vec<String>| format!("({})", parts.join(","));
        match &value.shape {
            Shape::Group(_, Some((file, object))) if *file > 0 => self.far_reference(value, *file, object),
            Shape::Group(members, None) => {
                bracketed(members.iter().flat_map(|(key, member)| self.member(key, member)).collect())
            }
            Shape::Items(items) => bracketed(items.iter().map(|item| self.in_full(item)).collect()),
            _ => self.as_written(value).to_owned(),
        }
    }

    /// An array that was given element by element may be of a fixed size, and so is given that way again.
    fn member(self, key: &str, value: &Merged) -> Vec<String> {
        match (&value.shape, &value.place) {
            (Shape::Items(items), None) => {
                let given = items.iter().enumerate().filter(|(_, item)| item.place.is_some());
                given.map(|(index, item)| format!("{key}[{index}]={}", self.in_full(item))).collect()
            }
            _ => vec![format!("{key}={}", self.in_full(value))],
        }
    }

    /// To an object of another class, which a bare name would not reach.
    fn far_reference(self, value: &Merged, file: usize, object: &Object) -> String {
        let written = self.as_written(value);
        let class = self.lineage.classes[file].name;
        if syntax::owner(written).is_some_and(|owner| owner.eq_ignore_ascii_case(class)) {
            return written.to_owned();
        }
        let package = self.lineage.texts.get(file).and_then(|text| search::package(&text.file));
        let path: Vec<_> = package.into_iter().chain([class, object.name]).collect();
        format!("{}'{}'", object.class, path.join("."))
    }
}

/// `wanted`, or if that is `taken` the same with a number that makes it another.
pub(super) fn unlike(wanted: &str, taken: &[&str]) -> String {
    let stem = wanted.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let mut names = std::iter::once(wanted.to_owned()).chain((2..).map(|number| format!("{stem}{number}")));
    names.find(|name| taken.iter().all(|other| !other.eq_ignore_ascii_case(name))).unwrap_or_default()
}
