//! The custom case of components, damage behaviours and seat actions: a name with properties.

use std::sync::{PoisonError, RwLock};

use serde_json::{Map, Value};

use super::schema::{Field, PLAIN, Role, Variant};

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

/// The three things that can be custom. Each has names of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Family {
    Component,
    Behaviour,
    SeatAction,
}

/// The properties that a program has declared for one name.
pub(crate) struct Declaration {
    family: Family,
    pub name: &'static str,
    pub help: String,
    pub fields: Vec<Field>,
}

static DECLARATIONS: RwLock<Vec<&'static Declaration>> = RwLock::new(Vec::new());

impl Custom {
    fn own_fields(name: &str) -> Vec<Field> {
        let help = "The name that a program registers this under. Without that program it has no effect.";
        vec![
            Field::new("type", &[help], name.to_owned(), PLAIN.role(Role::Fixed)),
            Field::new("name", &["What the component tree calls it."], name.to_owned(), PLAIN),
        ]
    }

    pub(crate) fn variant(family: Family) -> Variant {
        let help = "One that a program has registered.".to_owned();
        Variant { name: "Custom", help, fields: Self::own_fields(""), family: Some(family) }
    }
}

impl Family {
    pub fn declare(self, name: &'static str, help: &str, fields: Vec<Field>) {
        let fields = [Custom::own_fields(name), fields].concat();
        let declaration = Box::leak(Box::new(Declaration { family: self, name, help: help.to_owned(), fields }));
        let mut all = DECLARATIONS.write().unwrap_or_else(PoisonError::into_inner);
        all.retain(|other| (other.family, other.name) != (self, name));
        all.push(declaration);
    }

    pub fn all(self) -> Vec<&'static Declaration> {
        let all = DECLARATIONS.read().unwrap_or_else(PoisonError::into_inner);
        all.iter().copied().filter(|declaration| declaration.family == self).collect()
    }

    pub fn find(self, name: &str) -> Option<&'static Declaration> {
        self.all().into_iter().find(|declaration| declaration.name == name)
    }
}
