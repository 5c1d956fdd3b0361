//! Numbers with a point at one end, such as `.25` and `4600.`, which the parsers refuse.
//!
//! Their digits and point are hidden under as many ones, which keeps every span true. Whatever value lay there is then
//! taken from the text itself, so it does not matter that some were in strings or comments.

use std::ops::Range;

use serde_json::Value;

use super::{Form, Node, Notation};

/// Where they are, in order.
pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    let bytes = text.as_bytes();
    let digits = |run: &mut dyn Iterator<Item = &u8>| run.take_while(|byte| byte.is_ascii_digit()).count();
    let around = |(point, _): (usize, &str)| {
        let before = digits(&mut bytes[..point].iter().rev());
        let after = digits(&mut bytes[point + 1..].iter());
        let run = point - before..point + 1 + after;
        let in_a_word =
            bytes[..run.start].last().is_some_and(|&byte| byte.is_ascii_alphanumeric() || b"_.\\".contains(&byte));
        ((before == 0) != (after == 0) && !in_a_word && bytes.get(run.end) != Some(&b'.')).then_some(run)
    };
    text.match_indices('.').filter_map(around).collect()
}

pub(super) fn hide(text: &str, runs: &[Range<usize>]) -> String {
    crate::document::lines::spliced(text, runs.iter().map(|run| (run.clone(), "1".repeat(run.len()))))
}

/// Gives the values that were hidden back to `node`.
pub(super) fn restore(node: &mut Node, text: &str, runs: &[Range<usize>], notation: &Notation) {
    let next = runs.get(runs.partition_point(|run| run.start < node.span.start));
    if next.is_none_or(|run| run.start >= node.span.end) {
        return;
    }
    let written = &text[node.span.clone()];
    match &mut node.form {
        Form::List(items) => items.iter_mut().for_each(|item| restore(item, text, runs, notation)),
        Form::Record { entries, .. } => {
            entries.iter_mut().for_each(|entry| restore(&mut entry.node, text, runs, notation))
        }
        Form::Scalar(Value::Number(_)) => {
            let digits = written.trim_start_matches("Some").trim_matches(|letter: char| "() \t\r\n".contains(letter));
            let number = digits.replace('_', "").parse::<f64>().ok().filter(|number| number.is_finite());
            node.form = number.map_or(Form::Unusable, |number| Form::Scalar(number.into()));
        }
        form => *form = (notation.parse)(written).ok().flatten().map_or(Form::Unusable, |alone| alone.form),
    }
}
