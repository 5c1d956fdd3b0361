//! Where vehicles differ, property by property.

use std::collections::HashSet;

use serde_json::Value;

use super::Document;
use crate::model::{Path, schema::Slot};

/// A property that is not the same in all of some documents.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Difference {
    pub path: Path,
    pub unit: &'static str,
    /// For each document. `None` where it has no such property.
    pub values: Vec<Option<Value>>,
}

/// Whether the documents are compared by their own keys. Those of different formats are compared as native vehicles.
pub(crate) fn share_a_format(documents: &[&Document]) -> bool {
    documents.iter().all(|document| document.format().about().name == documents[0].format().about().name)
}

/// Vectors, curves and lists of numbers count as one property each.
pub(crate) fn differences(documents: &[&Document]) -> Vec<Difference> {
    let Some(first) = documents.first() else { return Vec::new() };
    let (root, trees): (_, Vec<Value>) = match share_a_format(documents) {
        true => (first.root(), documents.iter().map(|document| document.values().clone()).collect()),
        false => (
            Slot::root(&crate::model::vehicle::SCHEMA),
            documents.iter().map(|document| crate::model::schema::to_value(document.blueprint().vehicle())).collect(),
        ),
    };
    let mut found = Vec::new();
    compare(&trees.iter().map(|tree| Some((root, tree))).collect::<Vec<_>>(), &Path::ROOT, &mut found);
    found
}

fn compare(here: &[Option<(Slot, &Value)>], path: &Path, found: &mut Vec<Difference>) {
    let values: Vec<Option<&Value>> = here.iter().map(|item| item.map(|item| item.1)).collect();
    if values.iter().all(|value| *value == values[0]) {
        return;
    }
    let is_group = |slot: Slot| slot.kind.has_fields() || slot.kind.holds_groups();
    let present = || here.iter().flatten();
    // What only one vehicle has is one difference, and not one for each thing in it.
    if present().count() < 2 || !present().all(|item| is_group(item.0)) {
        let unit = present()
            .next()
            .filter(|item| !item.1.is_string() && !is_group(item.0))
            .map_or("", |item| item.0.meta.scale.unit);
        return found.push(Difference {
            path: path.clone(),
            unit,
            values: values.into_iter().map(Option::<&Value>::cloned).collect(),
        });
    }
    let mut seen = HashSet::new();
    for step in present().flat_map(|item| crate::model::Step::all_of(item.1)).filter(|step| seen.insert(step.clone())) {
        let below: Vec<_> = here
            .iter()
            .map(|item| item.and_then(|(slot, value)| slot.child(value, &step).zip(step.of(value))))
            .collect();
        compare(&below, &path.then(step), found);
    }
}

/// A value in a few characters, for a table.
pub(crate) fn brief(value: Option<&Value>) -> String {
    match value {
        None => "–".to_owned(),
        Some(Value::Null) => "none".to_owned(),
        Some(Value::String(text)) => text.clone(),
        Some(Value::Number(number)) => number.as_f64().map_or_else(String::new, |number| number.to_string()),
        Some(Value::Bool(flag)) => flag.to_string(),
        Some(Value::Array(items)) if items.iter().all(Value::is_number) => {
            items.iter().map(|item| brief(Some(item))).collect::<Vec<_>>().join(", ")
        }
        Some(Value::Array(items)) if items.iter().all(Value::is_array) => {
            items.iter().map(|item| format!("({})", brief(Some(item)))).collect::<Vec<_>>().join(" ")
        }
        Some(Value::Array(items)) => format!("{} items", items.len()),
        Some(Value::Object(fields)) => {
            ["name", "kind", "mode"].iter().find_map(|key| fields.get(*key)?.as_str()).unwrap_or("present").to_owned()
        }
    }
}
