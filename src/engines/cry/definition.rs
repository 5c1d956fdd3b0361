//! Help and ranges from the game's own `def_vehicle.xml`. Real files break its types, so nothing is refused by it.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError},
};

use super::xml;
use crate::model::{
    Problem,
    schema::{Field, Kind},
};

pub(super) const FILE: &str = "def_vehicle.xml";
/// Every attribute that it describes holds a copy.
const LONGEST_HELP: usize = 2000;

/// By element, in lower case.
#[derive(Debug, Default)]
pub(super) struct Definition(HashMap<String, Vec<Entry>>);

#[derive(Debug, Default)]
struct Entry {
    attribute: String,
    help: String,
    range: Option<(f64, f64)>,
}

type Parsed = Result<Arc<Definition>, Problem>;

impl Definition {
    /// It is large, and asked for at every edit, so the last one is kept.
    pub fn of(text: &Arc<str>) -> Parsed {
        static LAST: Mutex<Option<(Arc<str>, Parsed)>> = Mutex::new(None);
        let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
        last.take_if(|(known, _)| known != text);
        last.get_or_insert_with(|| (text.clone(), Self::parse(text).map(Arc::new))).1.clone()
    }

    fn parse(text: &str) -> Result<Self, Problem> {
        let document = xml::parse(text)?;
        let mut definition = Self::default();
        for property in document.descendants().filter(|node| xml::is(*node, "Property")) {
            let Some(owner) = property.parent_element() else { continue };
            let element = match xml::tag(owner).to_lowercase().as_str() {
                "array" => xml::text(owner, "elementName"),
                "definition" => xml::text(owner, "root"),
                _ => xml::text(owner, "name"),
            };
            let entries = definition.0.entry(element.to_lowercase()).or_default();
            let attribute = xml::text(property, "name");
            let index = entries.iter().position(|entry| entry.attribute.eq_ignore_ascii_case(attribute));
            let index = index.unwrap_or_else(|| {
                entries.push(Entry { attribute: attribute.to_owned(), ..Entry::default() });
                entries.len() - 1
            });
            let entry = &mut entries[index];
            if entry.help.is_empty() {
                entry.help = xml::text(property, "desc").trim().chars().take(LONGEST_HELP).collect();
            }
            let [low, high] = ["min", "max"].map(|end| xml::number(xml::text(property, end)));
            entry.range = entry.range.or((low.1 && high.1 && low.0 < high.0).then_some((low.0, high.0)));
        }
        Ok(definition)
    }

    /// Adds what it says about these attributes of an element.
    pub fn describe<'f>(&self, element: &str, fields: impl Iterator<Item = &'f mut Field>) {
        let Some(entries) = self.0.get(&element.to_lowercase()) else { return };
        for field in fields {
            let Some(entry) = entries.iter().find(|entry| entry.attribute.eq_ignore_ascii_case(field.name)) else {
                continue;
            };
            if !entry.help.is_empty() {
                let gap = if field.help.is_empty() { "" } else { " " };
                field.help = [&field.help, gap, "From ", FILE, ": ", &entry.help].concat().into();
            }
            if let (Some(range), Kind::Number | Kind::Integer) = (entry.range, &field.kind) {
                field.meta.scale.usual = range;
            }
        }
    }
}
