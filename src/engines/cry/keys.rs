//! The keys that Skidpad knows, with their defaults, units and help. They are listed in `keys.txt`.

use std::{collections::HashMap, sync::LazyLock};

use super::xml;
use crate::{
    document::game::keys,
    model::schema::{Field, Kind, num},
};

/// The game refuses no number, so neither does the inspector.
pub(super) const ANY: (f64, f64) = (-1e9, 1e9);

/// What is known of one kind of element.
#[derive(Debug, Clone, Default)]
pub(super) struct Table {
    pub help: &'static str,
    pub keys: Vec<Field>,
    pub children: Vec<Child>,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Child {
    pub tag: &'static str,
    pub presence: Presence,
    table: &'static str,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Presence {
    /// Its keys are offered even where the file lacks it.
    Offered,
    /// They are offered only where its parent's `class` names it.
    Optional,
    /// It is a list, and the table is that of its items.
    List,
}

static TABLES: LazyLock<HashMap<&str, Table>> = LazyLock::new(|| {
    let mut tables = HashMap::<&str, Table>::new();
    for key in keys::parse(include_str!("keys.txt"), num("", (0.0, 1.0), ANY), |word| word) {
        let keys::Key { scope, name, form, default, meta, help, .. } = key;
        let included = tables.get(name).filter(|_| form == "include").cloned().unwrap_or_default();
        let table = tables.entry(scope).or_default();
        let child = |presence| Child { tag: name, presence, table: if default.is_empty() { name } else { default } };
        let field = |kind, default| Field { name, help: help.to_owned(), meta, kind, default };
        let number = xml::number(default).0;
        match form {
            "about" => table.help = help,
            "include" => {
                table.keys.extend(included.keys);
                table.children.extend(included.children);
            }
            "offered" => table.children.push(child(Presence::Offered)),
            "optional" => table.children.push(child(Presence::Optional)),
            "list" => table.children.push(child(Presence::List)),
            "flag" => table.keys.push(field(Kind::Bool, (number != 0.0).into())),
            "text" => table.keys.push(field(Kind::Text, default.into())),
            "integer" => table.keys.push(field(Kind::Integer, (number as i64).into())),
            "vector" => {
                table.keys.push(field(Kind::Vector, xml::vector(default).unwrap_or_default().0.to_vec().into()))
            }
            _ => table.keys.push(field(Kind::Number, number.into())),
        }
    }
    tables
});

pub(super) fn table(name: &str) -> Option<&'static Table> {
    TABLES.get(name)
}

impl Table {
    pub fn key(&self, name: &str) -> Option<&Field> {
        self.keys.iter().find(|key| key.name.eq_ignore_ascii_case(name))
    }

    pub fn child(&self, tag: &str) -> Option<&Child> {
        self.children.iter().find(|child| child.tag.eq_ignore_ascii_case(tag))
    }
}

impl Child {
    /// `element` is the child itself, if the file has it. The name `Tank` stands for two different models.
    pub fn table(&self, element: Option<roxmltree::Node>) -> Option<&'static Table> {
        let arcade = self.table == "StdTank" && element.is_some_and(|tank| xml::child(tank, "Handling").is_some());
        table(if arcade { "ArcadeTank" } else { self.table })
    }
}
