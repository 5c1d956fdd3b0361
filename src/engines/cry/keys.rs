//! The keys that Skidpad knows, with their defaults, units and help. They are listed in `keys.txt`.

use std::{collections::HashMap, sync::LazyLock};

use serde_json::Value;

use super::xml;
use crate::model::schema::{Field, Kind, Meta, num};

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
    let (mut tables, mut name, mut section) = (HashMap::<&str, Table>::new(), "", "");
    for line in include_str!("keys.txt").lines().filter(|line| !line.is_empty() && !line.starts_with("//")) {
        let (mark, rest) = line.split_once(' ').unwrap_or((line, ""));
        let (first, second) = rest.split_once(' ').unwrap_or((rest, rest));
        let child = |presence| Child { tag: first, presence, table: second };
        let included = tables.get(first).filter(|_| mark == "<").cloned().unwrap_or_default();
        if mark == "=" {
            (name, section) = (first, "");
        }
        let table = tables.entry(name).or_default();
        match mark {
            "=" => table.help = second,
            "#" => section = rest,
            "<" => {
                table.keys.extend(included.keys);
                table.children.extend(included.children);
            }
            ">" => table.children.push(child(Presence::Offered)),
            "?" => table.children.push(child(Presence::Optional)),
            "*" => table.children.push(child(Presence::List)),
            _ => table.keys.push(field(line, section)),
        }
    }
    tables
});

fn field(line: &'static str, section: &'static str) -> Field {
    let mut cells = line.split('|').map(str::trim);
    let [name, default, unit, usual, help] = std::array::from_fn(|_| cells.next().unwrap_or_default());
    let usual = usual.split_once("..").map_or((0.0, 1.0), |(low, high)| (xml::number(low).0, xml::number(high).0));
    let (kind, default) = match default {
        "on" | "off" => (Kind::Bool, Value::from(default == "on")),
        "text" => (Kind::Text, "".into()),
        _ if let Some(whole) = default.strip_prefix('#') => (Kind::Integer, (xml::number(whole).0 as i64).into()),
        _ if let Some((vector, _)) = xml::vector(default) => (Kind::Vector, vector.to_vec().into()),
        _ => (Kind::Number, xml::number(default).0.into()),
    };
    Field { name, help: help.to_owned(), meta: Meta { section, ..num(unit, usual, ANY) }, kind, default }
}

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
