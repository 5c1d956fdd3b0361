//! The keys that Skidpad knows. `keys.txt` lists them, and its head says how.

use std::sync::{LazyLock, OnceLock};

use super::family::Family;
use crate::{
    document::game::keys,
    model::schema::{Meta, PLAIN, Scale},
};

/// The group that describes the class itself. As a word of the language, it is no key's name.
pub(super) const CLASS: &str = "class";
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

pub(super) type Key = keys::Key<Type>;

static KEYS: LazyLock<Vec<Key>> = LazyLock::new(|| {
    let scale = Scale { valid: (-LARGEST, LARGEST), ..ANY_SCALE };
    keys::parse(include_str!("keys.txt"), Meta { scale, x: scale, ..ANY }, |form| {
        match form.split_once(' ').unwrap_or((form, "")) {
            ("int", _) => Type::Integer,
            ("bool", _) => Type::Bool,
            ("name", _) => Type::Name,
            ("ref", _) => Type::Reference,
            ("curve", _) => Type::Curve,
            ("enum", words) => Type::Word(words),
            ("struct", scope) => Type::Struct(scope),
            ("object", class) => Type::Object(class),
            _ => Type::Number,
        }
    })
});

/// Takes in what a later row says of the same key.
fn amend(key: &mut Key, row: &Key) {
    if row.default.is_empty() {
        key.idle = row.idle;
        key.meta.evidence = row.meta.evidence;
    } else {
        key.default = row.default;
    }
}

pub(super) fn of_family(family: Family) -> impl Iterator<Item = &'static Key> {
    static TABLES: [OnceLock<Vec<Key>>; Family::COUNT] = [const { OnceLock::new() }; Family::COUNT];
    let table = || {
        let mut table = Vec::<Key>::new();
        for row in KEYS.iter().filter(|row| family.has(row.scope)) {
            match table.iter_mut().find(|key| key.name == row.name) {
                Some(key) => amend(key, row),
                None => table.push(row.clone()),
            }
        }
        table
    };
    TABLES[family as usize].get_or_init(table).iter()
}

/// The room in an array of a fixed size.
pub(super) fn room(key: &Key) -> Option<usize> {
    key.array.filter(|room| *room > 0)
}

/// The members of a struct or an object.
pub(super) fn within(form: Type) -> impl Iterator<Item = &'static Key> {
    let scope = if let Type::Struct(scope) | Type::Object(scope) = form { scope } else { "" };
    KEYS.iter().filter(move |key| key.scope == scope)
}
