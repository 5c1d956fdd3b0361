//! Putting text into a file, and taking it out, as that file is laid out.

use super::lexer::Place;
use crate::document::{
    Text,
    lines::{indent_at, indent_of, line_before, line_end, line_start, rest_of_line},
};

/// What is to stand in a place.
pub(super) type Change = (Place, String);

/// The places do not overlap.
pub(super) fn apply(texts: &mut [Text], changes: impl IntoIterator<Item = Change>) {
    let mut changes: Vec<_> = changes.into_iter().collect();
    changes.sort_by_key(|change| std::cmp::Reverse(change.0.start));
    for (place, new) in changes {
        let old = &texts[place.file].text;
        texts[place.file].text = [&old[..place.start], &new, &old[place.end..]].concat().into();
    }
}

/// The text with the line ends of the file that it is to go into.
pub(super) fn relined(text: &str, file: &Text) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n").replace('\n', line_end(&file.text).unwrap_or("\n"))
}

/// Puts an entry last in the block that `close` ends, on a line of its own if the brace has one.
pub(super) fn insertion(texts: &[Text], close: Place, entry: &str) -> Change {
    let text = &texts[close.file].text;
    let before = &text[..close.start];
    let at = |start| Place { start, end: start, ..close };
    let own = line_before(text, close.start);
    if !own.trim().is_empty() {
        // Every other piece lies between quotes, and is somebody's text.
        let spaced = |(index, piece): (usize, &str)| piece.replace('\t', if index % 2 == 0 { " " } else { "\t" });
        return (
            at(close.start),
            format!(" {} ", entry.split('"').enumerate().map(spaced).collect::<Vec<_>>().join("\"")),
        );
    }
    let above = indent_at(text, before.trim_end().len());
    let depth = if above.len() > own.len() { above.to_owned() } else { format!("{own}\t") };
    (at(close.start - own.len()), format!("{depth}{entry}{}", line_end(text).unwrap_or("\n")))
}

/// The place with its whole line, if nothing else is on that.
pub(super) fn with_blanks(texts: &[Text], place: Place) -> Place {
    let text = &texts[place.file].text;
    let before = line_before(text, place.start);
    let after = text[place.end..].trim_start_matches([' ', '\t']);
    match after.strip_prefix("\r\n").or_else(|| after.strip_prefix(['\n', '\r'])) {
        Some(next) if before.trim().is_empty() => {
            Place { start: place.start - before.len(), end: text.len() - next.len(), ..place }
        }
        _ => place,
    }
}

/// Whether the line before this byte's is blank, and if so where that line ends.
fn blank_above(text: &str, at: usize) -> Option<usize> {
    let above = &text[..line_start(text, at)];
    let above = above.strip_suffix("\r\n").or_else(|| above.strip_suffix(['\n', '\r']))?;
    line_before(text, above.len()).trim().is_empty().then_some(above.len())
}

/// Puts a block after the `previous` one, as far from it as that is from its neighbours.
pub(super) fn after(texts: &[Text], previous: Place, block: &str) -> Change {
    let file = &texts[previous.file];
    let text = &*file.text;
    let indent = line_before(text, previous.start);
    let rest = rest_of_line(text, previous.end);
    let at = |end| Place { start: end, end, ..previous };
    if !indent.trim().is_empty() {
        return (at(previous.end), relined(&format!(" {block}"), file));
    }
    // A comment at the end of its line stays with it.
    let end = previous.end + if rest.trim().is_empty() || rest.trim_start().starts_with("//") { rest.len() } else { 0 };
    let next = text.len() - text[end..].trim_start().len();
    let comments = text[..previous.start].rsplit('\n').skip(1).take_while(|line| line.trim_start().starts_with("//"));
    let first = comments.fold(line_start(text, previous.start), |start, line| start.saturating_sub(line.len() + 1));
    let is_spaced = [first, next].iter().any(|&at| text.is_char_boundary(at) && blank_above(text, at).is_some());
    (at(end), relined(&format!("{}{indent}{block}", if is_spaced { "\n\n" } else { "\n" }), file))
}

/// Puts a declaration last in the main text.
pub(super) fn at_end(texts: &[Text], declaration: &str) -> Change {
    let text = &texts[0].text;
    let end = text.trim_end().len();
    let end = end + rest_of_line(text, end).len();
    (Place { file: 0, start: end, end }, relined(&format!("\n\n{declaration}"), &texts[0]))
}

/// A block with the lines, braces and indentation of the one at `model`.
pub(super) fn block_like(texts: &[Text], model: Place, head: &str, entries: &[String]) -> String {
    let mut lines = model.of(texts).split(['\r', '\n']).filter(|line| !line.trim().is_empty());
    let first = lines.next().unwrap_or_default();
    if first.len() == model.range().len() {
        return format!("{head} {{ {} }}", entries.join(" ").replace('\t', " "));
    }
    let outer = indent_at(&texts[model.file].text, model.start);
    let inner =
        lines.map(indent_of).find(|indent| indent.len() > outer.len()).map_or(format!("{outer}\t"), String::from);
    let open = if first.contains('{') { " {".to_owned() } else { format!("\n{outer}{{") };
    let body: String = entries.iter().map(|entry| format!("\n{inner}{entry}")).collect();
    format!("{head}{open}{body}\n{outer}}}")
}

/// A block with the space that sets it apart from the one before.
pub(super) fn whole_block(texts: &[Text], block: Place) -> Place {
    let text = &texts[block.file].text;
    let lines = with_blanks(texts, block);
    if lines == block {
        return Place { start: text[..block.start].trim_end_matches([' ', '\t']).len(), ..block };
    }
    Place { start: blank_above(text, lines.start).map_or(lines.start, |end| line_start(text, end)), ..lines }
}
