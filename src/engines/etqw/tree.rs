//! A vehicle's declarations as groups of keys, each with where it is written. Reading and patching both start here.

use std::{
    borrow::Cow,
    collections::{HashMap, HashSet},
};

use super::{
    keys::{self, COMPONENTS, Controller, Key, OTHER_BLOCKS, Type},
    lexer::{self, Cursor, Place, Sort, Token},
    library::{self, Declaration, Library, Missing},
};
use crate::model::{
    Path, Problem, Step,
    problem::suggestion,
    schema::{clipped, intern},
};

const MAX_BLOCKS: usize = 512;
const MAX_KEYS: usize = 2000;
const MAX_NESTING: usize = 8;
pub(super) const MAX_ENTRIES: usize = 256;

pub(super) enum Node<'a> {
    Row(Row<'a>),
    Group(Group<'a>),
    Series(Vec<Group<'a>>),
    /// A table's numbers.
    Numbers(Vec<Token<'a>>),
    /// What is shown and cannot be edited, with its help.
    Fixed(serde_json::Value, &'static str),
}

#[derive(Default)]
pub(super) struct Group<'a> {
    pub title: String,
    pub about: &'static str,
    pub members: Vec<(&'static str, Node<'a>)>,
    /// Its closing brace, if it is written anywhere.
    pub close: Option<Place>,
    /// From the word that begins it to its closing brace.
    pub extent: Option<Place>,
    /// The outermost `useTemplate` that gives either end of it.
    pub site: Option<Place>,
    /// Whether its keys are keywords, without quotes.
    pub bare: bool,
}

pub(super) struct Row<'a> {
    pub known: Option<&'static Key>,
    pub kind: Type,
    pub default: &'a str,
    pub written: Option<Box<Written<'a>>>,
}

#[derive(Clone)]
pub(super) struct Written<'a> {
    pub key: Token<'a>,
    pub value: Token<'a>,
    /// The ancestor that gives it.
    pub parent: Option<&'a str>,
}

pub(super) struct Tree<'a> {
    pub root: Group<'a>,
    /// The vehicleDef's name.
    pub name: &'a str,
    /// What the vehicleDef needs and lacks, then what the entityDef does, then what only weapons and debris do.
    pub missing: [Vec<Missing>; 3],
}

impl Row<'_> {
    pub fn text(&self) -> &str {
        self.written.as_ref().map_or(self.default, |written| &written.value.text)
    }
}

impl<'a> Group<'a> {
    /// The blocks of this kind within it.
    pub fn all(&self, kind: &str) -> &[Self] {
        if let Some(Node::Series(items)) = self.get(kind) { items } else { &[] }
    }

    pub fn get(&self, name: &str) -> Option<&Node<'a>> {
        self.members.iter().find(|member| member.0 == name).map(|member| &member.1)
    }

    pub fn value(&self, key: &str) -> Option<&Token<'a>> {
        if let Node::Row(row) = self.get(key)? { row.written.as_ref().map(|written| &written.value) } else { None }
    }

    /// What this key is set to, or else its default.
    pub fn text(&self, key: &str) -> &str {
        if let Some(Node::Row(row)) = self.get(key) { row.text() } else { "" }
    }

    /// The block at these steps.
    pub fn find(&self, steps: &[Step]) -> Option<&Self> {
        match steps {
            [] => Some(self),
            [Step::Key(kind), Step::Index(index), rest @ ..] => self.all(kind).get(*index)?.find(rest),
            _ => None,
        }
    }

    /// Where the value at these steps is written, or else the end of the block that lacks it.
    pub fn place(&self, steps: &[Step]) -> Option<Place> {
        let [Step::Key(name), rest @ ..] = steps else { return self.close };
        match (self.get(name), rest) {
            (Some(Node::Group(inner)), _) => inner.place(rest),
            (Some(Node::Series(items)), [Step::Index(index), rest @ ..]) => items.get(*index)?.place(rest),
            _ => self.value(name).map(|value| value.source).or(self.close),
        }
    }

    /// Of the keys in `written` the first of each name counts. The block's other keys that do something are offered.
    fn new(block: &str, written: Vec<Written<'a>>, close: Option<Place>) -> Self {
        let known = keys::of(block);
        let mut seen = HashSet::new();
        let mut rows = Vec::with_capacity(written.len());
        let mut is_set = vec![false; known.len()];
        for written in written {
            let rank = keys::position(known, &written.key.text);
            let key = rank.map(|rank| &known[rank]);
            let (name, repeated) = match rank.filter(|&rank| !known[rank].name.contains('*')) {
                Some(rank) => (known[rank].name, std::mem::replace(&mut is_set[rank], true)),
                None => {
                    let name = intern(&spelt(&written.key.text, key.is_some()));
                    (name, !seen.insert(name.to_ascii_lowercase()))
                }
            };
            if !repeated {
                let (kind, default) = key.map_or_else(|| (guess(&written.value), ""), |key| (key.form, key.default));
                rows.push((
                    rank.unwrap_or(usize::MAX),
                    name,
                    Row { known: key, kind, default, written: Some(Box::new(written)) },
                ));
            }
        }
        for (rank, key) in known.iter().enumerate().filter(|(rank, key)| key.idle.is_none() && !is_set[*rank]) {
            let names = match key.name {
                "traction_*" => &keys::TRACTION[..],
                "wheel_joint_*" => &keys::TRACK_JOINTS,
                // A keyword without a value is on by being there, so it cannot be offered as off.
                "thirdPerson" => &[],
                _ if key.name.contains('*') => &[],
                _ => std::slice::from_ref(&key.name),
            };
            for name in names.iter().filter(|name| !key.name.contains('*') || !seen.contains(**name)) {
                rows.push((rank, name, Row { known: Some(key), kind: key.form, default: key.default, written: None }));
            }
        }
        rows.sort_by_key(|row| row.0);
        let members = rows.into_iter().map(|(_, name, row)| (name, Node::Row(row))).collect();
        Self { members, close, ..Self::default() }
    }

    fn add(&mut self, list: &'static str, item: Self) {
        match self.members.iter_mut().find(|member| member.0 == list) {
            Some((_, Node::Series(items))) => items.push(item),
            Some(_) => {}
            None => self.members.push((list, Node::Series(vec![item]))),
        }
    }

    /// With the word that begins it.
    fn headed(self, word: &Token) -> Self {
        let close = self.close.filter(|close| close.file == word.at.file && close.start >= word.at.end);
        Self { extent: close.map(|close| Place { end: close.end, ..word.at }), site: word.site.or(self.site), ..self }
    }

    fn declared(mut self, name: &str) -> Self {
        self.members.retain(|member| member.0 != "declaration");
        self.members.insert(0, ("declaration", Node::Fixed(name.into(), "The name that it is declared under.")));
        Self { title: name.to_owned(), ..self }
    }
}

/// A key as a step of a path. One that is `known` by a pattern is in lower case, however the file spells it.
fn spelt(key: &str, known: bool) -> Cow<'_, str> {
    let key = Some(clipped(key).trim()).filter(|key| !key.is_empty()).unwrap_or("_");
    if key.bytes().all(|byte| !(matches!(byte, b'.' | b'[' | b']' | b'=') || known && byte.is_ascii_uppercase())) {
        return key.into();
    }
    let key = key.replace(['.', '[', ']', '='], "_");
    if known { key.to_ascii_lowercase().into() } else { key.into() }
}

/// The type of an unknown key's value.
fn guess(value: &Token) -> Type {
    if !value.text.is_empty() && lexer::number(&value.text).1 { Type::Number } else { Type::Text }
}

/// The block whose keys a group of this name has.
pub(super) fn block_of(name: &str) -> &str {
    if name.starts_with("clamp_") { "clamp" } else { name }
}

fn limited(count: usize, most: usize, what: &str, cursor: Cursor) -> Result<(), Problem> {
    if count > most {
        Err(cursor.last.error(cursor.texts, format!("there are more than {most} {what} here")))
    } else {
        Ok(())
    }
}

/// A dict inside the vehicleDef.
fn dict<'a>(block: &str, cursor: &mut Cursor<'_, 'a>) -> Result<Group<'a>, Problem> {
    let (inside, close) = cursor.block()?;
    let pairs = library::pairs(inside)?;
    let mut seen = HashMap::new();
    limited(pairs.len(), MAX_KEYS, "keys", inside)?;
    for [key, _] in pairs.iter().filter(|_| COMPONENTS.iter().any(|kind| kind.0 == block)) {
        if let Some(first) = seen.insert(key.text.to_ascii_lowercase(), key) {
            let template = [first, key].iter().find_map(|key| key.template);
            let cause = template.map(|name| format!(": the template `{name}` gives it, and cannot be overridden"));
            let message = format!("`{}` is set twice in this {block}, which the game refuses", key.text);
            let own = if key.template.is_some() { first } else { key };
            return Err(own.at.error(cursor.texts, [message, cause.unwrap_or_default()].concat()));
        }
    }
    Ok(Group { site: close.site, ..Group::new(block, own(pairs, None).collect(), Some(close.at)) })
}

/// In the order written, with the last value of a key that is repeated.
fn own<'a>(pairs: Vec<[Token<'a>; 2]>, parent: Option<&'a str>) -> impl Iterator<Item = Written<'a>> {
    let mut seen = HashSet::with_capacity(pairs.len());
    let last: Vec<_> = pairs.into_iter().rev().filter(|pair| seen.insert(pair[0].text.to_ascii_lowercase())).collect();
    last.into_iter().rev().map(move |[key, value]| Written { key, value, parent })
}

/// A block of keywords, each followed by nothing, a value, `( x y z )` or another block.
fn keywords<'a>(block: &str, cursor: &mut Cursor<'_, 'a>, depth: usize) -> Result<Group<'a>, Problem> {
    limited(depth, MAX_NESTING, "nested blocks", *cursor)?;
    let (mut inside, close) = cursor.block()?;
    let mut written = Vec::new();
    let mut nested = Group::default();
    let mut flags = Vec::new();
    for count in 1.. {
        limited(count, MAX_KEYS, "keys", inside)?;
        if inside.rest.is_empty() {
            break;
        }
        let key = inside.text("a keyword")?;
        let name = || intern(&spelt(&key.text, true));
        let next = inside.rest.first();
        if key.is("clamp") {
            let name = intern(&format!("clamp_{}", spelt(&inside.text("what to clamp")?.text, true)));
            nested.members.push((name, Node::Group(keywords("clamp", &mut inside, depth + 1)?)));
        } else if key.is("data") || key.is("parms") {
            nested.members.push((name(), Node::Group(dict(name(), &mut inside)?)));
        } else if next.is_some_and(|next| next.is("{")) {
            nested.add(name(), keywords(name(), &mut inside, depth + 1)?.headed(key));
        } else if inside.take("(") {
            let mut parts = Vec::new();
            while !inside.take(")") {
                parts.push(&*inside.text("a number or `)`")?.text);
            }
            flags.push((name(), parts.join(" ").into()));
        } else if let Some(value) = next.filter(|next| next.sort == Sort::Quoted || guess(next) == Type::Number) {
            inside.next();
            written.push(Written { key: key.clone(), value: value.clone(), parent: None });
        } else if key.is("eyeJoint") || key.is("joint") || key.is("weapon") || key.is("type") {
            written.push(Written { key: key.clone(), value: inside.text("a name")?.clone(), parent: None });
        } else {
            flags.push((if key.is("thirdPerson") { "thirdPerson" } else { name() }, true.into()));
        }
    }
    let mut group = Group { bare: true, site: close.site, ..Group::new(block, written, Some(close.at)) };
    let flags = flags.into_iter().map(|(name, value)| (name, Node::Fixed(value, "It is kept as it is written.")));
    for member in flags.chain(nested.members) {
        if group.get(member.0).is_none() {
            group.members.push(member);
        }
    }
    Ok(group)
}

fn blocks<'a>(mut cursor: Cursor<'_, 'a>) -> Result<Group<'a>, Problem> {
    let mut root = Group::default();
    let kinds = || COMPONENTS.iter().chain(&OTHER_BLOCKS);
    for count in 0.. {
        limited(count, MAX_BLOCKS, "blocks", cursor)?;
        if cursor.rest.is_empty() {
            break;
        }
        let word = cursor.text("a block, such as `wheel { }`")?;
        let &(kind, about) = kinds().find(|kind| word.text.eq_ignore_ascii_case(kind.0)).ok_or_else(|| {
            let hint = suggestion(&word.text, kinds().map(|kind| kind.0));
            word.at.error(cursor.texts, format!("a vehicleDef has no `{:.60}` block.{hint}", word.text))
        })?;
        let mut group = match kind {
            "cockpit" => {
                let name = cursor.text("the cockpit's name")?;
                dict(kind, &mut cursor)?.declared(&name.text)
            }
            _ if OTHER_BLOCKS.iter().any(|other| other.0 == kind) => keywords(kind, &mut cursor, 0)?,
            _ => dict(kind, &mut cursor)?,
        };
        if let Some(name) = ["name", "joint", "sound"].iter().find_map(|key| group.value(key)) {
            group.title = name.text.rsplit('/').next().unwrap_or_default().to_owned();
        }
        root.add(kind, Group { about, ..group.headed(word) });
    }
    root.members.sort_by_key(|member| kinds().position(|kind| kind.0 == member.0));
    Ok(root)
}

fn table<'a>(library: &Library<'a>, declaration: &Declaration<'a>) -> Result<Group<'a>, Problem> {
    let mut cursor = library.cursor(library.body(declaration), declaration.at).block()?.0;
    let mut snaps = false;
    let mut numbers = Vec::new();
    while cursor.rest.first().is_some_and(Token::is_text) {
        snaps |= cursor.take("snap");
        if cursor.rest.first().is_some_and(Token::is_text) && !cursor.rest[0].is("snap") {
            cursor.expect("clamp")?;
        }
    }
    let mut inside = cursor.block()?.0;
    while let Some(next) = inside.rest.first() {
        if guess(next) != Type::Number {
            return Err(inside.wanted("a number"));
        }
        numbers.extend(inside.next().cloned());
        limited(numbers.len(), MAX_ENTRIES, "entries", inside)?;
        if !inside.rest.is_empty() {
            inside.expect(",")?;
        }
    }
    let snap = Node::Fixed(snaps.into(), "Whether it steps from entry to entry, and does not blend.");
    let members = vec![("snap", snap), ("values", Node::Numbers(numbers))];
    Ok(Group { members, about: "A list of numbers, such as each gear's speed or force.", ..Group::default() })
}

impl<'a> Tree<'a> {
    /// The vehicleDef alone.
    fn script(library: &Library<'a>, variant: &str) -> Result<Self, Problem> {
        let vehicle = library.vehicle(variant)?;
        let mut missing = <[Vec<Missing>; 3]>::default();
        let tokens = library.expand(vehicle, &mut missing[0])?;
        let root = blocks(library.cursor(&tokens, vehicle.at).block()?.0)?;
        Ok(Self { root, name: vehicle.name, missing })
    }

    /// With its entityDef and its tables.
    pub fn new(library: &Library<'a>, variant: &str) -> Result<Self, Problem> {
        let mut tree = Self::script(library, variant)?;
        tree.add_entity(library, library.entity_of(tree.name))?;
        tree.add_tables(library)?;
        tree.root.members.insert(0, ("name", Node::Fixed(tree.name.into(), "The vehicleDef's name.")));
        Ok(tree)
    }

    /// With the main text's other declarations, which are most of a stock file.
    pub fn whole(library: &Library<'a>, variant: &str) -> Result<Self, Problem> {
        let mut tree = Self::new(library, variant)?;
        let entity = library.entity_of(tree.name).map(|entity| entity.at);
        let others = [
            ("stringMap", "stringMap", "A weapon, or the animation of a suspension."),
            ("entityDef", "debris", "Another entityDef of this file: debris, as a rule, or a cockpit."),
        ];
        for (kind, list, about) in others {
            for declaration in tree.listed(library, kind, 2).into_iter().filter(|other| Some(other.at) != entity) {
                let other = library.entity(declaration, &mut tree.missing[2])?;
                limited(other.pairs.len(), MAX_KEYS, "keys", library.cursor(&[], declaration.at))?;
                let group = Group::new(list, own(other.pairs, None).collect(), Some(other.close));
                tree.root.add(
                    list,
                    Group { about, extent: Some(library.extent(declaration)), ..group.declared(declaration.name) },
                );
            }
        }
        Ok(tree)
    }

    /// As much of it as this path needs.
    pub fn reaching(library: &Library<'a>, variant: &str, path: &Path) -> Result<Self, Problem> {
        let first = if let [Step::Key(first), ..] = path.steps() { first.as_str() } else { "" };
        match first {
            "entityDef" | "table" => Self::new(library, variant),
            _ if COMPONENTS.iter().chain(&OTHER_BLOCKS).any(|kind| kind.0 == first) => Self::script(library, variant),
            _ => Self::whole(library, variant),
        }
    }

    /// The keys that name the tables of gears or the seats' weapons, each with that name.
    pub fn users(&self, kind: &str) -> Vec<(Path, &str)> {
        let mut all = Vec::new();
        if let Some(entity) = self.entity().filter(|_| kind == "table" && self.controller().has_gears()) {
            all.extend(GEARS.map(|key| (Path::of("entityDef").key(key), entity.text(key))));
        }
        for (index, seat) in self.root.all("positionDef").iter().enumerate().filter(|_| kind == "stringMap") {
            let list = Path::of("positionDef").index(index).key("weapon");
            let weapons = seat.all("weapon").iter().enumerate();
            all.extend(weapons.map(|(index, weapon)| (list.index(index).key("weapon"), weapon.text("weapon"))));
        }
        all.retain(|user| !user.1.is_empty());
        all
    }

    /// The main text's declarations of this type, and those of other files that it [uses](Self::users). Each of the latter
    /// follows the one that is used before it, which is an order that copying it into the main text can keep.
    /// `need` says which of `missing` one that is not found goes in.
    fn listed<'l>(&mut self, library: &'l Library<'a>, kind: &'static str, need: usize) -> Vec<&'l Declaration<'a>> {
        let mut all: Vec<_> = library.all(kind).filter(|own| own.at.file == 0).take(MAX_BLOCKS).collect();
        let mut seen = Vec::new();
        let mut missing = Vec::new();
        let mut next = 0;
        for (path, name) in self.users(kind) {
            match library.find(kind, name) {
                Some(used) if seen.contains(&used.at) => {}
                Some(used) => {
                    seen.push(used.at);
                    match all.iter().position(|own| own.at == used.at) {
                        Some(index) => next = index,
                        None => all.insert(next, used),
                    }
                    next += 1;
                }
                None => {
                    missing.extend(self.root.place(path.steps()).map(|at| Missing { kind, name: name.to_owned(), at }))
                }
            }
        }
        self.missing[need].extend(missing);
        all
    }

    pub fn entity(&self) -> Option<&Group<'a>> {
        if let Node::Group(entity) = self.root.get("entityDef")? { Some(entity) } else { None }
    }

    pub fn controller(&self) -> Controller {
        let text = |key| self.entity().map_or("", |entity| entity.text(key));
        Controller::of(text("vehicle_control"), text("spawnclass"))
    }

    fn add_entity(&mut self, library: &Library<'a>, declaration: Option<&Declaration<'a>>) -> Result<(), Problem> {
        let lineage =
            declaration.map(|own| library.lineage(own, &mut self.missing[1])).transpose()?.unwrap_or_default();
        let close = lineage.first().map(|own| own.close);
        let is_partial = lineage.is_empty() || !self.missing[1].is_empty();
        let mut written = Vec::new();
        for (depth, entity) in lineage.into_iter().enumerate() {
            written.extend(own(entity.pairs, (depth > 0).then_some(entity.name)));
            limited(written.len(), MAX_KEYS, "keys", library.cursor(&[], entity.close))?;
        }
        let about = "What the game spawns: the controller, drag, gravity, steering and health.";
        let mut group = Group { about, ..Group::new("entityDef", written, close) };
        let named = group.value("vehicle_control").and_then(|name| Controller::named(&name.text));
        let controller = named.unwrap_or_else(|| Controller::guess(|kind| self.root.get(kind).is_some()));
        let table = |word: &str| {
            let tables = library.all("table").filter(|table| table.name.to_ascii_lowercase().contains(word));
            let own = format!("{}_gear_{word}table", self.name);
            tables.min_by_key(|table| !table.name.eq_ignore_ascii_case(&own)).map(|table| table.name)
        };
        for (name, node) in &mut group.members {
            let stand_in = match *name {
                "table_gearspeeds" => table("speed"),
                "table_gearforces" => table("force"),
                name => controller.typical(name).filter(|_| is_partial),
            };
            if let (Node::Row(row), Some(default)) = (node, stand_in) {
                row.default = default;
            }
        }
        if let Some(model) = group.value("model") {
            match library.find("model", &model.text).and_then(|model| library.written(model, "mesh")) {
                Some(mesh) => self.root.members.insert(0, ("mesh", Node::Fixed((*mesh.text).into(), MESH))),
                None => self.missing[1].push(Missing { kind: "model", name: model.text.to_string(), at: model.at }),
            }
        }
        let group = if let Some(declaration) = declaration { group.declared(declaration.name) } else { group };
        self.root.members.insert(0, ("entityDef", Node::Group(group)));
        Ok(())
    }

    fn add_tables(&mut self, library: &Library<'a>) -> Result<(), Problem> {
        for declaration in self.listed(library, "table", 1) {
            let table = table(library, declaration)?.declared(declaration.name);
            self.root.add("table", Group { extent: Some(library.extent(declaration)), ..table });
        }
        Ok(())
    }
}

/// The lists of a script's other declarations, each with their type.
pub(super) const DECLARED: [(&str, &str); 3] =
    [("table", "table"), ("stringMap", "stringMap"), ("debris", "entityDef")];
/// The entityDef's keys for the tables of gear speeds and of gear forces.
pub(super) const GEARS: [&str; 2] = ["table_gearspeeds", "table_gearforces"];
const MESH: &str = "The model's mesh, as its declaration names it. It gives the joints and the hull, and is drawn.";
