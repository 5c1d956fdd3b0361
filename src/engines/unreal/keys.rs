//! The keys that Skidpad knows. `keys.txt` lists them, and its head says how.

use std::sync::LazyLock;

use super::family::Family;
use crate::model::schema::{Meta, PLAIN, Scale};

/// The section of a wheel's keys that most classes overwrite.
pub(super) const OVERWRITTEN: &str = "Own suspension and tyre";
/// What the engine's numbers, which have 32 bits, are taken up to.
const LARGEST: f64 = 1e15;
/// For numbers that Skidpad knows nothing of.
pub(super) const ANY: Meta = Meta { scale: ANY_SCALE, x: ANY_SCALE, items: (0, 1024), ..PLAIN };
const ANY_SCALE: Scale = Scale { unit: "", usual: (0.0, 100.0), valid: (f64::MIN, f64::MAX) };

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Type {
    Number,
    Integer,
    Bool,
    /// Written in quotes.
    Name,
    /// To a class or an asset.
    Reference,
    Curve,
    /// One of these, which are joined by commas.
    Word(&'static str),
    /// With the keys of this scope.
    Struct(&'static str),
    /// Of this class, which is also the scope of its keys.
    Object(&'static str),
}

#[derive(Debug)]
pub(super) struct Key {
    pub name: &'static str,
    scope: &'static str,
    pub form: Type,
    /// For an array, the fewest elements that it is shown with.
    pub array: Option<usize>,
    pub meta: Meta,
    /// As a file would write it. An array's elements and a curve's `x:y` points are joined by commas.
    pub default: &'static str,
    pub help: &'static str,
    /// Why it changes nothing here, if it does not.
    pub inert: Option<&'static str>,
}

static KEYS: LazyLock<Vec<Key>> = LazyLock::new(|| {
    let (mut keys, mut heading) = (Vec::new(), ("", ""));
    for line in include_str!("keys.txt").lines().filter(|line| !line.is_empty() && !line.starts_with("//")) {
        match line.strip_prefix("# ") {
            Some(title) => heading = title.split_once(": ").unwrap_or((title, "")),
            None => keys.push(Key::parse(line, heading)),
        }
    }
    keys
});

fn scale(text: &'static str) -> Scale {
    let (range, unit) = text.split_once(' ').unwrap_or((text, ""));
    let (floor, range) = match range.split_at_checked(1) {
        Some((">", range)) => (1e-4, range),
        Some(("+", range)) => (0.0, range),
        _ => (-LARGEST, range),
    };
    let usual = range.split_once("..").and_then(|(low, high)| low.parse().ok().zip(high.parse().ok()));
    Scale { unit, usual: usual.unwrap_or(ANY_SCALE.usual), valid: (floor, LARGEST) }
}

impl Key {
    fn parse(line: &'static str, (scope, section): (&'static str, &'static str)) -> Self {
        let mut columns = line.split('|').map(str::trim);
        let [name, form, scales, default, help, inert] = std::array::from_fn(|_| columns.next().unwrap_or_default());
        let (name, array) = match name.split_once('[') {
            Some((name, count)) => (name, Some(count.trim_end_matches(']').parse().unwrap_or(0))),
            None => (name, None),
        };
        let form = match form.split_once(' ').unwrap_or((form, "")) {
            ("int", _) => Type::Integer,
            ("bool", _) => Type::Bool,
            ("name", _) => Type::Name,
            ("ref", _) => Type::Reference,
            ("curve", _) => Type::Curve,
            ("enum", words) => Type::Word(words),
            ("struct", scope) => Type::Struct(scope),
            ("object", class) => Type::Object(class),
            _ => Type::Number,
        };
        let (y, x) = scales.split_once(" by ").unwrap_or((scales, ""));
        let meta = Meta { scale: scale(y), x: scale(x), section, ..ANY };
        Self { name, scope, form, array, meta, default, help, inert: Some(inert).filter(|why| !why.is_empty()) }
    }
}

pub(super) fn of_family(family: Family) -> impl Iterator<Item = &'static Key> {
    KEYS.iter().filter(move |key| family.has(key.scope))
}

/// The members of a struct or an object.
pub(super) fn within(form: Type) -> impl Iterator<Item = &'static Key> {
    let scope = if let Type::Struct(scope) | Type::Object(scope) = form { scope } else { "" };
    KEYS.iter().filter(move |key| key.scope == scope)
}
