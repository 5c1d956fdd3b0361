//! The custom case of components, damage behaviours and seat actions: a name with properties.

use serde_json::{Map, Value};

use super::schema::{Family, Variant};

/// A component, a damage behaviour or a seat action that a program has registered. See [`crate::extend`].
#[derive(Debug, Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Custom {
    /// The name that it was registered under.
    #[serde(rename = "type")]
    pub registered_as: String,
    /// What the component tree calls it.
    pub name: String,
    /// Its properties.
    #[serde(flatten)]
    pub properties: Map<String, Value>,
}

impl Custom {
    pub(crate) fn variant(family: Family) -> Variant {
        let help = "One that a program has registered.".to_owned();
        Variant { name: "Custom", help, fields: Family::own_fields(""), family: Some(family) }
    }
}
