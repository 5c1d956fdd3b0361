//! Where the scripts of large classes end. A mod's classes share a few parents that are nearly all script, and each
//! edit parses them again. They are known by their whole text, so what is kept cannot go stale.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex, PoisonError},
};

use super::syntax::{self, Class, Fault};

/// In bytes.
const WORTH_KEEPING: usize = 16 << 10;
const MOST_KEPT: usize = 16;

static ENDS: Mutex<VecDeque<(Arc<str>, usize)>> = Mutex::new(VecDeque::new());

/// As [`syntax::parse`].
pub(super) fn parse(text: &Arc<str>) -> Result<Class<'_>, Fault> {
    let ends = || ENDS.lock().unwrap_or_else(PoisonError::into_inner);
    let known = ends().iter().find(|(other, _)| other == text).map(|(_, end)| *end);
    let class = syntax::parse_skipping(text, known)?;
    if let Some(end) = class.script_end.filter(|end| known.is_none() && *end >= WORTH_KEEPING) {
        let mut ends = ends();
        ends.truncate(MOST_KEPT - 1);
        ends.push_front((text.clone(), end));
    }
    Ok(class)
}
