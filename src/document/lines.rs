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
