//! The tables in which a game's folder lists the keys that Skidpad knows.
//!
//! ```text
//! // A comment.
//! [scope scope…] Section | why these keys change nothing here
//! name | type | default | unit | usual range | help | why this key changes nothing here
//! ```
//!
//! Cells may be left off the end. The game says what its scopes and types are, and a default is spelt as its files
//! would spell it. `name[n]` is an array that is shown with at least n elements.
//!
//! A range is `low..high`. One that starts with `+` is not valid below zero, and one that starts with `>`
//! not at zero either. A curve's unit and range are each `y by x`, with `-` for no unit.
//!
//! A row or a heading that ends in ` @ FILE` had its law read in that file of the engine's source. A key that is simulated
//! and has no such ending, or has ` @ inferred`, is shown as inferred.

use crate::model::schema::{Evidence, Meta, Scale};

#[derive(Debug, Clone)]
pub(crate) struct Key<T> {
    /// The block, class or element that has it.
    pub scope: &'static str,
    pub name: &'static str,
    /// For an array, the fewest elements that it is shown with.
    pub array: Option<usize>,
    pub form: T,
    pub default: &'static str,
    pub meta: Meta,
    pub help: &'static str,
    /// Why it changes nothing here.
    pub idle: Option<&'static str>,
}

/// Each row once for each of its scopes, in order. `usual` gives what a row leaves out, and `form` reads a type.
pub(crate) fn parse<T>(table: &'static str, usual: Meta, form: impl Fn(&'static str) -> T) -> Vec<Key<T>> {
    let mut keys = Vec::new();
    let [mut scopes, mut section, mut all_idle, mut all_read_in] = [""; 4];
    for line in table.lines().filter(|line| !line.is_empty() && !line.starts_with("//")) {
        let (line, read_in) = line.rsplit_once(" @ ").unwrap_or((line, ""));
        let mut cells = line.split('|').map(str::trim);
        let [name, kind, default, unit, range, help, idle] = std::array::from_fn(|_| cells.next().unwrap_or_default());
        if let Some(heading) = name.strip_prefix('[').and_then(|heading| heading.split_once(']')) {
            [scopes, section, all_idle, all_read_in] = [heading.0, heading.1.trim(), kind, read_in];
            continue;
        }
        let (name, count) = name.split_once('[').map_or((name, None), |(name, count)| (name, Some(count)));
        let array = count.map(|count| count.trim_end_matches(']').parse().unwrap_or(0));
        let [units, ranges] = [unit, range].map(|cell| cell.split_once(" by ").unwrap_or((cell, "")));
        let idle = [idle, all_idle].into_iter().find(|why| !why.is_empty());
        let evidence = match [read_in, all_read_in].into_iter().find(|file| !file.is_empty()) {
            _ if idle.is_some() => Evidence::None,
            None | Some("inferred") => Evidence::Inferred,
            Some(file) => Evidence::Source(file),
        };
        let meta = Meta {
            scale: scale(units.0, ranges.0, usual.scale),
            x: scale(units.1, ranges.1, usual.x),
            section,
            evidence,
            ..usual
        };
        keys.extend(scopes.split(' ').map(|scope| Key {
            scope,
            name,
            array,
            form: form(kind),
            default,
            meta,
            help,
            idle,
        }));
    }
    keys
}

fn scale(unit: &'static str, range: &str, plain: Scale) -> Scale {
    let (least, range) = match range.split_at_checked(1) {
        Some((">", range)) => (1e-4, range),
        Some(("+", range)) => (0.0, range),
        _ => (plain.valid.0, range),
    };
    let usual = range.split_once("..").and_then(|(low, high)| low.parse().ok().zip(high.parse().ok()));
    Scale {
        unit: if unit == "-" { "" } else { unit },
        usual: usual.unwrap_or(plain.usual),
        valid: (least, plain.valid.1),
    }
}
