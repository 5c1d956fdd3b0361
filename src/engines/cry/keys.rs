//! The keys that Skidpad knows, with their defaults, units and help. They are listed in `keys.txt`.

use std::{collections::HashMap, sync::LazyLock};

use super::xml;
use compact_str::CompactString;

use crate::{
    document::game::keys,
    model::schema::{Evidence, Field, Kind, num},
};

/// The game refuses no number, so neither does the inspector.
pub(super) const ANY: (f64, f64) = (-1e9, 1e9);

/// What is known of one kind of element.
#[derive(Debug, Clone, Default)]
pub(super) struct Table {
    pub help: &'static str,
    /// The attributes of a new item, where there is none to copy.
    pub plain: &'static str,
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

/// No list of values is longer, unless the engine has a limit of its own.
pub(super) const MOST_VALUES: usize = 256;

static ROWS: LazyLock<Vec<keys::Key<&str>>> =
    LazyLock::new(|| keys::parse(include_str!("keys.txt"), num("", (0.0, 1.0), ANY), |word| word));

static TABLES: LazyLock<HashMap<&str, Table>> = LazyLock::new(|| {
    let mut tables = HashMap::<&str, Table>::new();
    for row in &*ROWS {
        let keys::Key { scope, name, form, default, help, .. } = *row;
        let included = tables.get(name).filter(|_| form == "include").cloned().unwrap_or_default();
        let table = tables.entry(scope).or_default();
        let child = |presence| Child { tag: name, presence, table: if default.is_empty() { name } else { default } };
        match form {
            "about" => {
                table.help = help;
                table.plain = default;
            }
            "include" => {
                table.keys.extend(included.keys);
                table.children.extend(included.children);
            }
            "offered" => table.put_child(child(Presence::Offered)),
            "optional" => table.put_child(child(Presence::Optional)),
            "list" => table.put_child(child(Presence::List)),
            _ => table.put_key(field(row)),
        }
    }
    tables
});

fn field(row: &keys::Key<&str>) -> Field {
    let number = xml::number(row.default).0;
    let (kind, default) = match row.form {
        "flag" => (Kind::Bool, (number != 0.0).into()),
        "text" => (Kind::Text, row.default.into()),
        "integer" => (Kind::Integer, (number as i64).into()),
        "vector" => (Kind::Vector, xml::vector(row.default).unwrap_or_default().0.to_vec().into()),
        _ => (Kind::Number, number.into()),
    };
    let meta = row.meta.items(1, row.array.unwrap_or(MOST_VALUES));
    Field { name: row.name, help: CompactString::const_new(row.help), meta, kind, default }
}

/// Whether a key of these tables changes nothing, and so is shown only where a file has it.
pub(super) fn is_idle(key: &Field) -> bool {
    key.meta.evidence == Evidence::None
}

/// Why the key of this name and help changes nothing, if that is so of every vehicle.
pub(super) fn why_idle(name: &str, help: &str) -> Option<&'static str> {
    let mut idle = ROWS.iter().filter(|row| row.idle.is_some());
    idle.find(|row| row.name.eq_ignore_ascii_case(name) && help.starts_with(row.help))?.idle
}

pub(super) fn table(name: &str) -> Option<&'static Table> {
    TABLES.get(name)
}

/// What is known of the items of a list that `owner` has or could have, by the tables of the elements around it.
pub(super) fn items_of(owner: roxmltree::Node, list: &str) -> Option<&'static Table> {
    let mut around: Vec<_> = owner.ancestors().filter(|node| node.is_element()).collect();
    around.pop();
    let mut known = table("Vehicle")?;
    while let Some(element) = around.pop() {
        let child = known.child(xml::tag(element))?;
        known = child.table(Some(element))?;
        if child.presence == Presence::List {
            around.pop();
        }
    }
    known.child(list)?.table(None)
}

impl Table {
    fn put_key(&mut self, key: Field) {
        self.keys.retain(|old| old.name != key.name);
        self.keys.push(key);
    }

    fn put_child(&mut self, child: Child) {
        self.children.retain(|old| old.tag != child.tag);
        self.children.push(child);
    }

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
