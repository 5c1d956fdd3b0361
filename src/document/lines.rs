//! The lines of a text, which end in LF, CRLF or CR.

use std::cell::OnceCell;

fn ends(text: &str) -> impl Iterator<Item = usize> {
    let bytes = text.as_bytes();
    (0..bytes.len()).filter(|&at| bytes[at] == b'\n' || bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'))
}

/// The line, counted from 1, on which this byte of the text lies.
pub(crate) fn line_at(text: &str, offset: usize) -> usize {
    1 + ends(text).take_while(|&end| end < offset).count()
}

/// For finding many lines without going through the text for each.
pub(crate) struct Lines<'a> {
    text: &'a str,
    ends: OnceCell<Vec<usize>>,
}

impl<'a> Lines<'a> {
    pub fn of(text: &'a str) -> Self {
        Self { text, ends: OnceCell::new() }
    }

    /// As [`line_at`].
    pub fn at(&self, offset: usize) -> usize {
        1 + self.ends.get_or_init(|| ends(self.text).collect()).partition_point(|&end| end < offset)
    }
}

/// How the text ends its lines, if it has more than one.
pub(crate) fn line_end(text: &str) -> Option<&'static str> {
    ["\r\n", "\n", "\r"].into_iter().find(|end| text.contains(end))
}

pub(crate) fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind(['\r', '\n']).map_or(0, |end| end + 1)
}

/// What stands before this byte on its line.
pub(crate) fn line_before(text: &str, at: usize) -> &str {
    &text[line_start(text, at)..at]
}

pub(crate) fn rest_of_line(text: &str, at: usize) -> &str {
    text[at..].split(['\r', '\n']).next().unwrap_or_default()
}

pub(crate) fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

/// That of the line on which this byte lies.
pub(crate) fn indent_at(text: &str, at: usize) -> &str {
    indent_of(line_before(text, at))
}

/// The text with each range replaced. The ranges do not overlap.
pub(crate) fn spliced(
    text: &str,
    changes: impl IntoIterator<Item = (std::ops::Range<usize>, impl AsRef<str>)>,
) -> String {
    let mut changes: Vec<_> = changes.into_iter().collect();
    changes.sort_by_key(|change| change.0.start);
    let mut out = String::with_capacity(text.len());
    let mut copied = 0;
    for (range, new) in changes {
        out += &text[copied..range.start];
        out += new.as_ref();
        copied = range.end;
    }
    out + &text[copied..]
}
