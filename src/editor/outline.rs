//! Which properties are components, with a row in the tree and a page in the inspector.

use serde_json::Value;

use crate::{
    Document,
    model::{
        Path, Step,
        schema::{Kind, Role, Slot},
    },
};

/// Whether the property at `path` has a row in the tree, and a page in the inspector.
pub fn is_component(slot: Slot, path: &Path) -> bool {
    let outstanding =
        path.steps().len() <= 1 || slot.meta.role == Role::Component || matches!(path.steps(), [.., Step::Index(_)]);
    let under_a_heading = !slot.meta.section.is_empty() && slot.meta.role != Role::Component;
    (slot.kind.has_fields() && outstanding || slot.kind.holds_groups()) && !under_a_heading
}

pub fn is_empty_list(value: &Value) -> bool {
    value.as_array().is_some_and(Vec::is_empty)
}

/// Whether it is an item of a list that may grow and shrink.
pub fn is_removable(document: &Document, path: &Path) -> bool {
    matches!(path.steps(), [list @ .., Step::Index(_)] if is_resizable(document, &Path::from_steps(list)))
}

pub fn is_resizable(document: &Document, list: &Path) -> bool {
    let is_plain_list = |(slot, _): (Slot, _)| matches!(slot.kind, Kind::List(_)) && slot.meta.role != Role::Fixed;
    document.resizable().contains(list) || document.root().find(document.values(), list).is_some_and(is_plain_list)
}
