//! The tree as properties, with each one's origin, and warnings about what the game would misread.

use compact_str::CompactString;
use serde_json::Value;

use super::{
    base::HINT,
    keys::{COMPONENTS, OTHER_BLOCKS, Type},
    lexer::{self, Place, Sort, Token},
    library::Library,
    tree::{DECLARED, GEARS, Group, MAX_ENTRIES, Node, Row, Tree},
};
use crate::{
    document::{
        Origin, Reading, Source, Text,
        game::tree::{Property, property, record, series},
    },
    model::{
        Path, Problem, Severity, Step,
        doubts::{Gears, decimal_commas, gear_order, negative_amount},
        schema::{Field, Kind, Meta, PLAIN, Role, clipped, intern, num},
    },
};

/// More warnings than this of one kind tell nothing new.
const MAX_WARNINGS: usize = 50;

/// The blocks that a seat may have several of.
pub(super) const IN_SEATS: [&str; 3] = ["view", "weapon", "ik"];

struct Reader<'a> {
    texts: &'a [Text],
    /// The names of the tables of gear speeds and of gear forces.
    gears: [String; 2],
    reading: Reading,
}

pub(super) fn read(texts: &[Text], variant: &str) -> Result<Reading, Problem> {
    let library = Library::new(texts)?;
    let mut cleared = Vec::new();
    (0..texts.len()).try_for_each(|file| library.check_includes(file, &mut Vec::new(), &mut cleared))?;
    let tree = Tree::whole(&library, variant)?;
    let gears = GEARS.map(|key| tree.entity().map_or("", |entity| entity.text(key)).to_owned());
    let lacks_entity = tree.entity().is_none_or(|entity| entity.close.is_none());
    let missing =
        tree.missing[1].first().map(|missing| missing.name.clone()).or(lacks_entity.then(|| "entityDef".to_owned()));
    let reading =
        Reading { problems: absences(&library, &tree), resizable: lists(&tree.root), missing, ..Reading::empty() };
    let mut reader = Reader { texts, gears, reading };
    let root = reader.group(&tree.root, &Path::ROOT);
    Ok(reader.reading.with_root(root))
}

/// Every list of blocks, whether or not it has any yet.
fn lists(root: &Group) -> Vec<Path> {
    let top = COMPONENTS.iter().chain(&OTHER_BLOCKS).chain(&DECLARED).map(|kind| Path::of(kind.0));
    let seats = (0..root.all("positionDef").len()).map(|index| Path::of("positionDef").index(index));
    top.chain(seats.flat_map(|seat| IN_SEATS.map(|kind| seat.key(kind)))).collect()
}

/// Gives problems the file and line of their key, which may be a template's or a parent's, or else of their block.
pub(super) fn locate(texts: &[Text], variant: &str, errors: Vec<Problem>) -> Vec<Problem> {
    let Ok(library) = Library::new(texts) else { return errors };
    let Ok(tree) = Tree::new(&library, variant) else { return errors };
    let located = |error: Problem| match error.path.as_ref().and_then(|path| tree.root.place(path.steps())) {
        Some(place) => place.locate(texts, error),
        None => error,
    };
    errors.into_iter().take(MAX_WARNINGS).map(located).collect()
}

/// What is named and was not found.
fn absences(library: &Library, tree: &Tree) -> Vec<Problem> {
    let mut problems = Vec::new();
    let outcomes = [
        (Severity::Error, ""),
        (Severity::Warning, ", so what it gives is estimated"),
        (Severity::Note, ", which does not change how it drives"),
    ];
    for (missing, (severity, outcome)) in tree.missing.iter().zip(outcomes) {
        let mut told = Vec::new();
        for missing in missing {
            if told.len() < MAX_WARNINGS && !told.contains(&&missing.name) {
                told.push(&missing.name);
                let message = format!("the {} `{:.100}` was not found{outcome}. {HINT}", missing.kind, missing.name);
                problems.push(missing.at.locate(library.texts, Problem::new(severity, message)));
            }
        }
    }
    let directives =
        library.tokens.iter().flatten().filter(|token| token.sort == Sort::Raw && token.text.starts_with('#'));
    for token in directives.take(MAX_WARNINGS) {
        let message = match token.included() {
            Some(name) if library.included(name).is_some() => continue,
            Some(name) => format!("the included file `{name:.100}` was not found. {HINT}"),
            None => "Skidpad follows only `#include`, so this line has no effect here".to_owned(),
        };
        problems.push(token.at.locate(library.texts, Problem::warning(message)));
    }
    let entity = tree.entity().filter(|entity| entity.close.is_some());
    if entity.is_none() {
        problems.push(Problem::warning(format!(
            "no entityDef for this vehicle was found, as in def/vehicles/{}.def, so its controller, drag, steering and \
             health are typical values. {HINT}",
            tree.name
        )));
    }
    problems
}

/// A text as the game reads it for this type.
pub(super) fn value(kind: Type, text: &str) -> Value {
    let number = |text: &str| lexer::number(text).0;
    match kind {
        Type::Number => number(text).into(),
        Type::Integer => (number(text) as i64).into(),
        Type::Flag => (number(text) as i64 != 0).into(),
        Type::Vector => text.split_whitespace().map(number).chain([0.0; 3]).take(3).collect(),
        Type::Text => text.into(),
    }
}

/// Where each word of a text is.
pub(super) fn words(place: Place, texts: &[Text]) -> impl Iterator<Item = Place> {
    let text = place.of(texts);
    text.split_whitespace().map(move |word| {
        let start = place.start + (word.as_ptr().addr() - text.as_ptr().addr());
        Place { start, end: start + word.len(), ..place }
    })
}

impl Reader<'_> {
    fn group(&mut self, group: &Group, path: &Path) -> (Kind, Value) {
        let mut properties = Vec::new();
        for (name, node) in &group.members {
            let path = path.then(Step::key(name));
            properties.push(match node {
                Node::Row(row) => self.row(name, row, path),
                Node::Group(inner) => property(name, inner.about, PLAIN, self.group(inner, &path)),
                Node::Series(items) => property(name, items[0].about, PLAIN, self.series(name, items, &path)),
                Node::Numbers(numbers) => {
                    numbers.iter().enumerate().for_each(|(index, number)| self.place(path.index(index), number));
                    self.doubt_table(&group.title, numbers, &path);
                    let values = numbers.iter().map(|number| lexer::number(&number.text).0).collect();
                    let (help, meta) = self.entries(&group.title);
                    property(name, help, meta.items(1, MAX_ENTRIES), (Kind::List(Box::new(Kind::Number)), values))
                }
                Node::Fixed(value, help) => {
                    let file = if *name == "mesh" {
                        self.texts.len().min(2) - 1
                    } else {
                        group.close.map_or(0, |close| close.file)
                    };
                    self.reading.sources.insert(path, self.file(file));
                    let kind = if value.is_boolean() { Kind::Bool } else { Kind::Text };
                    property(name, help, PLAIN.role(Role::Fixed), (kind, value.clone()))
                }
            });
        }
        record(properties)
    }

    fn series(&mut self, name: &str, items: &[Group], path: &Path) -> (Kind, Value) {
        let each = items.iter().enumerate().map(|(index, item)| {
            let title = if item.title.is_empty() { intern(&format!("{name} {index}")) } else { intern(&item.title) };
            property(title, item.about, PLAIN, self.group(item, &path.index(index)))
        });
        series(each.collect())
    }

    fn entries(&self, table: &str) -> (&'static str, Meta) {
        match self.gears.iter().position(|name| name.eq_ignore_ascii_case(table)) {
            Some(0) => {
                ("What each gear pulls toward. The highest is the top speed.", num("km/h", (0.0, 150.0), (0.0, 1400.0)))
            }
            Some(_) => ("What each gear pulls with, at every driven wheel.", num("kg·in/s²", (0.0, 3e6), (0.0, 1e12))),
            None => ("Its entries.", num("", (0.0, 100.0), (-1e12, 1e12))),
        }
    }

    fn row(&mut self, name: &'static str, row: &Row, path: Path) -> Property {
        if let Some(written) = &row.written {
            let token = &written.value;
            let amount = row.known.filter(|key| key.form == Type::Number && key.idle.is_none() && key.name != "mass");
            let negative = || negative_amount(lexer::number(&token.text).0, amount?.meta.scale);
            self.warn(misread(row.kind, &token.text).or_else(negative), token.source, &path);
            if let Some(parent) = written.parent {
                self.reading
                    .sources
                    .insert(path, Source { origin: Origin::Inherited, name: clipped(parent).to_owned() });
            } else {
                if row.kind == Type::Vector && token.template.is_none() && token.source.file == 0 {
                    let parts = words(token.source, self.texts).take(3).enumerate();
                    self.reading.spans.extend(parts.map(|(index, word)| (path.index(index), word.range())));
                }
                self.place(path, token);
            }
        }
        let unknown = Meta { section: "Unknown", ..num("", (0.0, 100.0), (-1e12, 1e12)) };
        let (help, meta) = row.known.map_or(("", unknown), |key| (key.help, key.meta));
        let kind = row.kind.kind();
        let default = value(row.kind, row.default);
        (Field { name, help: CompactString::const_new(help), meta, kind, default }, value(row.kind, row.text()))
    }

    fn warn(&mut self, fault: Option<String>, place: Place, path: &Path) {
        if let Some(fault) = fault.filter(|_| self.reading.problems.len() < MAX_WARNINGS) {
            self.reading.problems.push(place.locate(self.texts, Problem::warning(fault).at(path.clone())));
        }
    }

    fn doubt_table(&mut self, name: &str, numbers: &[Token], path: &Path) {
        let Some((first, last)) = numbers.first().zip(numbers.last()) else { return };
        let all = Place { end: last.at.end, ..first.at };
        let entries: Vec<f32> = numbers.iter().map(|number| lexer::number(&number.text).0 as f32).collect();
        let order = || gear_order(&entries, Gears::Rising).filter(|_| self.gears[0].eq_ignore_ascii_case(name));
        self.warn(decimal_commas(all.of(self.texts)).or_else(order), all, path);
    }

    fn place(&mut self, path: Path, token: &Token) {
        if let Some(template) = token.template {
            self.reading.sources.insert(path, Source { origin: Origin::Template, name: clipped(template).to_owned() });
        } else if token.source.file > 0 {
            self.reading.sources.insert(path, self.file(token.source.file));
        } else {
            self.reading.spans.insert(path, token.source.range());
        }
    }

    fn file(&self, file: usize) -> Source {
        let name = self.texts[file].file.file_name().unwrap_or_default().display().to_string();
        if file == 0 {
            Source { origin: Origin::File, name: String::new() }
        } else {
            Source { origin: Origin::Companion, name }
        }
    }
}

/// How the game would take this text for something that its author did not mean.
pub(super) fn misread(kind: Type, text: &str) -> Option<String> {
    let odd = text.split_whitespace().find(|word| kind != Type::Text && !lexer::number(word).1);
    let Some(word) = odd else {
        let wanted = if kind == Type::Vector { 3 } else { 1 };
        let count = text.split_whitespace().count();
        let message = || {
            format!("`{text:.40}` is {count} numbers and not {wanted}, so the game reads it as {}", value(kind, text))
        };
        return (kind != Type::Text && count > wanted).then(message);
    };
    let read = lexer::number(word).0;
    Some(match word.split_once(',') {
        Some((_, after)) if after.starts_with(|letter: char| letter.is_ascii_digit()) => {
            format!("`{word:.40}` has a decimal comma, so the game reads it as {read}. Write a point")
        }
        _ if kind == Type::Flag => format!("the game reads `{word:.40}` as {read}. Write 1 for on and 0 for off"),
        _ => format!("`{word:.40}` is not a number, and the game reads it as {read}"),
    })
}
