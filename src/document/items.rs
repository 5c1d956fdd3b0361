//! New items for lists.

use serde_json::Value;

use crate::model::{
    Path,
    schema::{Kind, Role, Slot, names_in},
};

/// An item to follow these: like the last, or else as the list's kind has it by default.
pub(super) fn next(list: Slot, items: &[Value], root: &Value, path: &Path) -> Value {
    let Kind::List(kind) = list.kind else { return Value::Null };
    if let Some(last) = items.last().and_then(Value::as_f64) {
        // Lists of numbers are gears, and the next gear is a taller one.
        return ((last * 85.0).round() / 100.0).into();
    } else if let Role::NameIn(among) = list.meta.role {
        return names_in(among, root, path)
            .find(|name| items.iter().all(|item| item != name))
            .unwrap_or_default()
            .into();
    }
    fitted(list, items, items.last().cloned().unwrap_or_else(|| kind.blank()), root, path)
}

/// `item` under a name of its own, and using only names that exist.
pub(super) fn fitted(list: Slot, items: &[Value], mut item: Value, root: &Value, path: &Path) -> Value {
    let Kind::List(kind) = list.kind else { return item };
    for field in kind.fields(&item) {
        if let (Role::NameIn(among), Some(name)) = (field.meta.role, item[field.name].as_str())
            && let Some(first) =
                names_in(among, root, path).next().filter(|_| names_in(among, root, path).all(|other| other != name))
        {
            item[field.name] = first.into();
        }
    }
    let taken = |name: &str| items.iter().any(|other| other["name"] == name);
    if let Some(stem) = item.get("name").and_then(Value::as_str).filter(|name| taken(name)) {
        let stem = stem.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ');
        item["name"] = (2..).map(|number| format!("{stem} {number}")).find(|name| !taken(name)).into();
    }
    item
}
