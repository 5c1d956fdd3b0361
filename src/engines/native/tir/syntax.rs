//! The lines of a `.tir` file: sections, `KEY = value`, comments and tables.

use std::ops::Range;

/// One `KEY = value`.
pub(super) struct Entry<'a> {
    pub section: &'a str,
    pub key: &'a str,
    /// Without its quotes.
    pub value: &'a str,
    pub span: Range<usize>,
    /// Its line, without the line's end.
    pub line: Range<usize>,
}

/// In the file's order. A table's rows are passed over.
pub(super) fn entries(text: &str) -> Vec<Entry<'_>> {
    let offset = |part: &str| part.as_ptr().addr() - text.as_ptr().addr();
    let span = |part: &str| offset(part)..offset(part) + part.len();
    let mut section = "";
    let mut all = Vec::new();
    for line in text.split(['\n', '\r']) {
        let code = line.split(['$', '!']).next().unwrap_or_default().trim();
        if let Some(heading) = code.strip_prefix('[') {
            section = heading.trim_end_matches(']').trim();
        } else if let Some((key, value)) = code.split_once('=') {
            let value = value.trim().trim_matches(['\'', '"', '‘', '’', '“', '”']).trim();
            all.push(Entry { section, key: key.trim(), value, span: span(value), line: span(line) });
        }
    }
    all
}

impl Entry<'_> {
    pub fn is(&self, key: &str) -> bool {
        self.key.eq_ignore_ascii_case(key)
    }

    /// Fortran's `1.5D+03` too.
    pub fn number(&self) -> Option<f64> {
        self.value.replace(['d', 'D'], "e").parse().ok().filter(|number: &f64| number.is_finite())
    }
}
