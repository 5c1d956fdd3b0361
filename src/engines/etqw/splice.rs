//! Putting text into a file, and taking it out, as that file is laid out.

use super::lexer::Place;
use crate::document::{
    Text,
    lines::{indent_at, line_before, line_end},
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
