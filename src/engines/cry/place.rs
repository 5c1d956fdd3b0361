//! Where each property stands in its text.

use std::ops::Range;

/// An element is given by the offset at which it starts.
#[derive(Debug, Clone)]
pub(super) enum Place {
    /// `whole` is what unsetting it takes out: its attribute, or the element that is there only for it. Both ranges are
    /// in an `Elem` if a modification gives the value. `key` is spelt as the game asks for it.
    Written {
        value: Range<usize>,
        whole: Range<usize>,
        element: usize,
        key: &'static str,
    },
    /// An attribute that the element lacks, or that belongs `within` children that it lacks.
    Unset {
        element: usize,
        within: Vec<&'static str>,
        key: &'static str,
    },
    Element(Range<usize>),
}
