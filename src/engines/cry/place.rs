//! Where each property stands in its text.

use std::ops::Range;

use roxmltree::Node;

use super::xml;

#[derive(Debug, Clone)]
pub(super) enum Place {
    /// `whole` is what unsetting it takes out: its attribute, or the element that is there only for it.
    Written {
        value: Range<usize>,
        whole: Range<usize>,
    },
    /// An attribute that the anchor's element lacks, or that belongs `within` children that it lacks.
    Unset {
        anchor: Anchor,
        within: Vec<&'static str>,
        key: &'static str,
    },
    Element(Range<usize>),
}

/// Offsets in an element that can be added to.
#[derive(Debug, Clone, Copy)]
pub(super) struct Anchor {
    start: usize,
    name_end: usize,
    pub attributes_end: usize,
    /// Its last child element's start and end.
    last_child: Option<(usize, usize)>,
    end: usize,
}

impl Anchor {
    pub fn of(element: Node) -> Self {
        let Range { start, end } = element.range();
        let tag = &element.document().input_text()[start + 1..end];
        let name_end =
            start + 1 + tag.find(|letter: char| letter.is_whitespace() || "/>".contains(letter)).unwrap_or(0);
        let attributes_end = element.attributes().next_back().map_or(name_end, |last| last.range().end);
        let last_child = xml::elements(element).last().map(|last| (last.range().start, last.range().end));
        Self { start, name_end, attributes_end, last_child, end }
    }

    /// The change that adds `child` as its last, laid out like its neighbours.
    pub fn adopt(self, text: &str, child: &str) -> (Range<usize>, String) {
        if let Some((start, end)) = self.last_child {
            return (end..end, format!("{}{child}", lead(text, start)));
        }
        let outer = lead(text, self.start);
        let inner =
            format!("{outer}{}{child}", outer.chars().last().filter(|last| " \t".contains(*last)).unwrap_or('\t'));
        if text[..self.end].ends_with("/>") {
            (self.attributes_end..self.end, format!(">{inner}{outer}</{}>", &text[self.start + 1..self.name_end]))
        } else {
            let close = text[..self.end].rfind('<').map_or(self.end, |close| text[..close].trim_end().len());
            (close..close, inner)
        }
    }
}

/// The spaces before this offset, with the line end before them if there is one.
pub(super) fn lead(text: &str, at: usize) -> &str {
    let before = text[..at].trim_end_matches([' ', '\t']);
    let line_end = ["\r\n", "\n", "\r"].into_iter().find_map(|end| before.strip_suffix(end));
    &text[line_end.unwrap_or(before).len()..at]
}
