//! What properties are called on screen.

use serde_json::Value;

use crate::{
    Document,
    model::{Path, Step},
};

/// Endings that only repeat the unit, which stands beside the value anyway.
const UNIT_ENDINGS: [&str; 5] = ["_deg_s", "_deg", "_kw", "_g", "_rpm"];

/// A game's keys are shown as its files spell them. Skidpad's own are turned into words.
pub fn of_key(document: &Document, key: &str) -> String {
    if document.format().has_foreign_keys() || key.contains(char::is_uppercase) {
        return key.to_owned();
    }
    let words = UNIT_ENDINGS
        .iter()
        .find_map(|ending| key.strip_suffix(ending))
        .unwrap_or(key)
        .replace("anti_", "anti-")
        .replace('_', " ");
    capitalised(&words).replace("Abs", "ABS")
}

fn capitalised(text: &str) -> String {
    text.chars().take(1).flat_map(char::to_uppercase).chain(text.chars().skip(1)).collect()
}

/// "LimitedSlip" as "Limited slip".
pub fn of_variant(name: &str) -> String {
    let spaced = name
        .char_indices()
        .flat_map(|(at, c)| if at > 0 && c.is_uppercase() { vec![' ', c.to_ascii_lowercase()] } else { vec![c] });
    spaced.collect()
}

/// The last step of a path. A list's item goes by its own name, or by what it belongs to, or else by its index.
pub fn of(document: &Document, path: &Path) -> String {
    match path.steps() {
        [] => "General".to_owned(),
        [.., Step::Key(key)] => of_key(document, key),
        [.., Step::Index(index)] => {
            let own = path
                .get(document.values())
                .and_then(|item| ["name", "axle"].iter().find_map(|key| item.get(key).and_then(Value::as_str)));
            let wheel = document.blueprint().wheels.get(*index).filter(|_| *path == Path::of("wheels").index(*index));
            match (own.filter(|name| !name.is_empty()), wheel) {
                (Some(name), _) => capitalised(name),
                (None, Some(wheel)) => format!("[{index}] {}", wheel.name),
                (None, None) => format!("[{index}]"),
            }
        }
    }
}

/// Every step of a path, like "Suspensions › Front › Spring".
pub fn trail(document: &Document, path: &Path) -> String {
    let steps = path.steps();
    let parts =
        (usize::from(!steps.is_empty())..=steps.len()).map(|depth| of(document, &Path::from_steps(&steps[..depth])));
    parts.collect::<Vec<_>>().join(" › ")
}
