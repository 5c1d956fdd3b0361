//! Building the schema and the values of a file whose shape is not known until it is read.

use std::{borrow::Cow, collections::HashMap};

use compact_str::CompactString;
use serde_json::Value;

use crate::{
    document::Reading,
    model::schema::{Field, Kind, Meta},
};

pub(crate) type Property = (Field, Value);

/// A property that has no default to go back to.
pub(crate) fn property(name: &'static str, help: &'static str, meta: Meta, (kind, value): (Kind, Value)) -> Property {
    (Field { name, help: CompactString::const_new(help), meta, kind, default: Value::Null }, value)
}

/// Properties as a group, each under its name.
pub(crate) fn record(properties: Vec<Property>) -> (Kind, Value) {
    let (fields, values): (Vec<Field>, Vec<Value>) = properties.into_iter().unzip();
    let value = fields.iter().map(|field| field.name).zip(values).collect();
    (Kind::Record(fields), value)
}

/// Groups as a list, in which each one's name is its title.
pub(crate) fn series(items: Vec<Property>) -> (Kind, Value) {
    let (fields, values): (Vec<Field>, Vec<Value>) = items.into_iter().unzip();
    (Kind::Series(fields), values.into())
}

impl Reading {
    /// For a reader to note places and problems in, until it has the [root](Self::with_root).
    pub fn empty() -> Self {
        let schema = Cow::Owned(Kind::Record(Vec::new()));
        Self {
            schema,
            values: Value::Null,
            spans: HashMap::default(),
            sources: HashMap::default(),
            problems: Vec::new(),
            resizable: Vec::new(),
            missing: None,
        }
    }

    pub fn with_root(self, (kind, values): (Kind, Value)) -> Self {
        Self { schema: Cow::Owned(kind), values, ..self }
    }
}
