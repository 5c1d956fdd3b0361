//! The texts as properties. An attribute is a value, an element a group, and an element that holds a list is a list.

use std::{
    collections::{HashMap, HashSet},
    ops::Range,
    sync::Arc,
};

use roxmltree::{Attribute, Document, Node};
use serde_json::Value;

use super::{
    definition::{self, Definition},
    keys::{self, ANY, MOST_VALUES, Presence, Table},
    modifications::{self, ByName, Overrides},
    place::Place,
    xml,
};
use crate::{
    document::{
        Origin, Reading, Source, Text,
        game::{
            Files,
            tree::{Property, property, record, series},
        },
        lines::line_at,
    },
    model::{
        Path, Problem, Step,
        doubts::negative_amount,
        schema::{Field, Kind, PLAIN, Role, clipped, intern, num},
    },
};

/// Where the damage templates that the vehicle uses stand in the tree.
pub(super) const TEMPLATES: &str = "DamagesTemplates";
pub(super) const MODIFICATIONS: &str = "Modifications";
/// The help of an `Elem` that reaches nothing.
pub(super) const DANGLING: &str = "It would give an attribute another value, but no element has its idRef.";
/// A file that is wrong throughout is told of this many faults.
const MAX_PROBLEMS: usize = 100;
/// What a modification may give in all. One value can go to every element with its id.
const MAX_OVERRIDDEN_BYTES: usize = 64 << 20;

pub(super) struct Tree {
    pub reading: Reading,
    /// Each with the index of its text. They are noted only with a focus.
    places: Vec<(Path, usize, Place)>,
}

impl Tree {
    /// The index of the text that a property is in, and its place there.
    pub fn place_of(&self, path: &Path) -> Option<(usize, &Place)> {
        self.places.iter().find(|place| place.0 == *path).map(|(_, text, place)| (*text, place))
    }
}

struct Builder<'a, 't> {
    texts: &'a [Text],
    focus: Option<&'a Path>,
    /// The one that is being read.
    text: usize,
    definition: Arc<Definition>,
    overrides: Overrides<'a, 't>,
    overridden_bytes: usize,
    /// That of the modifications and the ids. They follow the other edits while one is chosen, and so are fixed.
    bookkeeping: Role,
    ids: HashSet<&'a str>,
    tree: Tree,
}

pub(super) fn read(files: Files) -> Result<Reading, Problem> {
    Ok(build(files, &xml::parse(&files.texts[0].text)?, None)?.reading)
}

/// With the places of what is at `focus`, also where it is not set. Groups that do not lead there are left empty.
/// `main` is the first text, parsed.
pub(super) fn around(files: Files, main: &Document, focus: &Path) -> Result<Tree, Problem> {
    build(files, main, Some(focus))
}

fn build(files: Files, main: &Document, focus: Option<&Path>) -> Result<Tree, Problem> {
    let vehicle = main.root_element();
    let mut problems = Vec::new();
    require_vehicle(vehicle)?;
    let mut definition = Arc::default();
    let mut templates = Vec::new();
    let needs_companions = focus.is_none_or(|focus| *focus == Path::ROOT || focus.starts_with(&Path::of(TEMPLATES)));
    for (index, text) in files.texts.iter().enumerate().skip(1).filter(|_| needs_companions) {
        let outcome = match text.file.file_name().is_some_and(|name| name.eq_ignore_ascii_case(definition::FILE)) {
            true => Definition::of(&text.text).map(|found| definition = found),
            false => xml::parse(&text.text).map(|found| templates.push((index, found))),
        };
        problems.extend(outcome.err().map(|problem| xml::in_companion(problem, text)));
    }
    let mut builder = Builder {
        texts: files.texts,
        focus,
        text: 0,
        definition,
        overrides: modifications::overrides(vehicle, files.variant, &mut problems),
        overridden_bytes: 0,
        bookkeeping: if files.variant.is_empty() { Role::Plain } else { Role::Fixed },
        ids: vehicle.descendants().filter_map(xml::id).collect(),
        tree: Tree { reading: Reading { problems, ..Reading::empty() }, places: Vec::new() },
    };
    if focus.is_none() {
        // Growing would hash every path again. Vectors' parts add about half as many again.
        let count: usize = vehicle.descendants().filter(Node::is_element).map(|node| 1 + node.attributes().len()).sum();
        builder.tree.reading.spans.reserve(count + count / 2);
    }
    let mut properties = builder.record(vehicle, keys::table("Vehicle"), None, &Path::ROOT);
    builder.overrides.clear();
    properties.extend(builder.templates(vehicle, &templates));
    builder.tree.reading.problems.truncate(MAX_PROBLEMS);
    Ok(Tree { reading: builder.tree.reading.with_root(record(properties)), ..builder.tree })
}

fn require_vehicle(root: Node) -> Result<(), Problem> {
    let what = match xml::tag(root).to_lowercase().as_str() {
        "vehicle" => return Ok(()),
        "definition" => "it is the definition of the format, which a vehicle beside it takes its help from".to_owned(),
        "vehicledamagestemplates" => "it holds damage templates, which open with a vehicle that uses them".to_owned(),
        _ => format!("its root element is `{}`, and a CryEngine vehicle's is `Vehicle`", xml::tag(root)),
    };
    let line = line_at(root.document().input_text(), root.range().start);
    Err(Problem::error(format!("this is not a vehicle: {what}")).on_line(line))
}

impl<'a, 't> Builder<'a, 't> {
    fn note(&mut self, path: Path, place: Place) {
        match place {
            _ if self.focus.is_some() => self.tree.places.push((path, self.text, place)),
            Place::Written { value: span, .. } | Place::Element(span) if self.text == 0 => {
                self.tree.reading.spans.insert(path, span);
            }
            _ => {}
        }
    }

    fn note_resizable(&mut self, list: impl FnOnce() -> Path) {
        self.tree.reading.resizable.extend((self.text == 0).then(list));
    }

    /// The groups that the vehicle's own use, directly or through each other.
    fn templates(&mut self, vehicle: Node<'a, 't>, files: &'a [(usize, Document<'t>)]) -> Option<Property> {
        let groups = |(index, file): &'a (usize, Document<'t>)| {
            xml::items(file.root_element(), "DamagesGroups").map(move |group| (*index, group))
        };
        let (homes, all): (Vec<usize>, Vec<Node>) = files.iter().flat_map(groups).unzip();
        let named = ByName::new(&all);
        let mut used = HashSet::new();
        let mut items = Vec::new();
        for own in xml::child(vehicle, "Damages").into_iter().flat_map(|damages| xml::items(damages, "DamagesGroups")) {
            let (chain, cycle) = modifications::chain(own, "useTemplate", &named);
            let cycle = cycle.filter(|_| self.tree.reading.problems.len() < MAX_PROBLEMS);
            let line = || line_at(&self.texts[0].text, own.range().start);
            self.tree.reading.problems.extend(cycle.map(|message| Problem::warning(message).on_line(line())));
            used.extend(chain.into_iter().skip(1));
        }
        for (&template, &home) in all.iter().zip(&homes).filter(|(template, _)| used.contains(*template)) {
            let path = Path::of(TEMPLATES).index(items.len());
            let file = &self.texts[home].file;
            let name = file.file_name().unwrap_or_default().display().to_string();
            self.text = home;
            self.tree.reading.sources.insert(path.clone(), Source { origin: Origin::Companion, name });
            items.push(self.item(template, keys::table("DamagesGroup"), &path));
        }
        let help = "The damage templates that this vehicle uses. Editing one changes it for every vehicle.";
        (!items.is_empty()).then(|| property(TEMPLATES, help, PLAIN, series(items)))
    }

    /// `of_items` is the table of children that `table` does not name.
    fn record(
        &mut self,
        element: Node<'a, 't>,
        table: Option<&Table>,
        of_items: Option<&Table>,
        path: &Path,
    ) -> Vec<Property> {
        if self.focus.is_some_and(|focus| !focus.starts_with(path) && !path.starts_with(focus)) {
            return Vec::new();
        }
        let mut names = Names { table, ..Names::default() };
        if *path == Path::ROOT {
            [TEMPLATES, "estimates"].iter().for_each(|taken| _ = names.unique(taken));
        }
        let start = element.range().start;
        let mut properties = self.attributes(element, table, &mut names, path);
        for child in xml::elements(element) {
            let name = names.unique(xml::tag(child));
            let known = table.and_then(|table| table.child(xml::tag(child)));
            let own = known.map_or(of_items, |known| known.table(Some(child)));
            let path = path.key(name);
            let is_listed = known.is_some_and(|known| known.presence == Presence::List);
            let is_bare = child.attributes().all(|attribute| attribute.name() == "id");
            let mut property = match is_listed {
                true if is_bare => self.list(child, name, own, &path),
                true => group(name, "", self.record(child, None, own, &path)),
                false if is_bare && own.is_none() && looks_like_a_list(child) => self.list(child, name, None, &path),
                false => group(name, own.map_or("", |own| own.help), self.record(child, own, None, &path)),
            };
            let is_movement = ["MovementParams", "Amphibious"].iter().any(|tag| xml::is(element, tag));
            if is_movement || ["Wheeled", "Handling", "HandlingArcade"].iter().any(|tag| xml::is(child, tag)) {
                property.0.meta.role = Role::Component;
            }
            if path.steps().len() == 1 && xml::is(child, MODIFICATIONS) {
                property.0.meta.role = self.bookkeeping;
            }
            self.note(path, Place::Element(child.range()));
            properties.push(property);
        }
        for offered in table.iter().flat_map(|table| &table.children) {
            let by_class = offered.presence == Presence::Optional && xml::text(element, "class") == offered.tag;
            if xml::child(element, offered.tag).is_some() {
                continue;
            } else if offered.presence == Presence::Offered || by_class {
                properties.extend(self.absent(offered, start, &[], &path.key(names.unique(offered.tag))));
            } else if offered.presence == Presence::List {
                self.note_resizable(|| path.key(offered.tag));
            }
        }
        properties
    }

    /// Those that the table knows come first, in its order.
    fn attributes(
        &mut self,
        element: Node<'a, 't>,
        table: Option<&Table>,
        names: &mut Names,
        path: &Path,
    ) -> Vec<Property> {
        let keys = table.map_or(&[][..], |table| &table.keys);
        let mut others: Vec<_> = element.attributes().collect();
        let mut properties = Vec::with_capacity(keys.len() + others.len());
        for key in keys {
            match others.iter().position(|written| written.name().eq_ignore_ascii_case(key.name)) {
                Some(index) => {
                    let written = others.remove(index);
                    let name = if written.name() == key.name { key.name } else { intern(written.name()) };
                    properties.push(self.value(element, written, name, Some(key), path.key(name), written.range()));
                }
                None if keys::is_idle(key) => {}
                None => properties.push(self.unset(key, element.range().start, &[], path)),
            }
        }
        let has_sections = keys.iter().any(|key| !key.meta.section.is_empty());
        for written in others {
            let name = names.unique(written.name());
            let (mut field, value) = self.value(element, written, name, None, path.key(name), written.range());
            field.meta.section = if has_sections { "Other" } else { "" };
            field.meta.role = if name.eq_ignore_ascii_case("id") { self.bookkeeping } else { Role::Plain };
            properties.push((field, value));
        }
        self.definition.describe(xml::tag(element), properties.iter_mut().map(|property| &mut property.0));
        properties
    }

    /// A group that the file lacks, below the elements `within` that it also lacks.
    fn absent(
        &mut self,
        child: &keys::Child,
        element: usize,
        within: &[&'static str],
        path: &Path,
    ) -> Option<Property> {
        let table = child.table(None)?;
        let within = [within, &[child.tag]].concat();
        let keys = table.keys.iter().filter(|key| !keys::is_idle(key));
        let mut properties: Vec<_> = keys.map(|key| self.unset(key, element, &within, path)).collect();
        for inner in table.children.iter().filter(|inner| inner.presence == Presence::Offered) {
            properties.extend(self.absent(inner, element, &within, &path.key(inner.tag)));
        }
        (!properties.is_empty()).then(|| group(last_key(path), table.help, properties))
    }

    fn unset(&mut self, key: &Field, element: usize, within: &[&'static str], group: &Path) -> Property {
        if self.focus.is_some() {
            self.note(group.key(key.name), Place::Unset { element, within: within.to_vec(), key: key.name });
        } else if self.text > 0 {
            let source = Source { origin: Origin::Default, name: String::new() };
            self.tree.reading.sources.insert(group.key(key.name), source);
        }
        (key.clone(), key.default.clone())
    }

    fn list(&mut self, element: Node<'a, 't>, name: &'static str, table: Option<&Table>, path: &Path) -> Property {
        let scalar = |item: Node<'a, 't>| {
            let is_bare = item.attributes().len() == 1 + usize::from(xml::id(item).is_some());
            xml::attribute(item, "value").filter(|_| is_bare && xml::elements(item).next().is_none())
        };
        let scalars: Option<Vec<_>> = xml::elements(element).map(|item| Some((item, scalar(item)?))).collect();
        let Some(scalars) = scalars.filter(|scalars| !scalars.is_empty()) else {
            self.note_resizable(|| path.clone());
            let items =
                xml::elements(element).enumerate().map(|(index, item)| self.item(item, table, &path.index(index)));
            return property(name, table.map_or("", |table| table.help), PLAIN, series(items.collect()));
        };
        let all_numbers = scalars.iter().all(|(_, written)| xml::number(written.value()).1);
        let guessed = || plain(name, if all_numbers { Kind::Number } else { Kind::Text });
        let key = table.and_then(|table| table.key("value")).cloned().unwrap_or_else(guessed);
        let values = scalars.into_iter().enumerate().map(|(index, (item, written))| {
            self.value(item, written, name, Some(&key), path.index(index), item.range()).1
        });
        let values: Value = values.collect();
        let kind = Kind::List(Box::new(key.kind));
        (Field { name, kind, meta: key.meta, default: values.clone(), help: key.help }, values)
    }

    fn item(&mut self, element: Node<'a, 't>, table: Option<&Table>, path: &Path) -> Property {
        let titles =
            ["idRef", "name", "class", "damageType", "ammoType", "type", "value"].map(|key| xml::text(element, key));
        let title = match titles {
            [id @ "", ..] => titles.into_iter().find(|title| *title != id).unwrap_or(xml::tag(element)).to_owned(),
            [id, name, ..] => format!("{id}: {name}"),
        };
        self.note(path.clone(), Place::Element(element.range()));
        let dangles = xml::attribute(element, "idRef").is_some_and(|id| !self.ids.contains(id.value()));
        let help = if dangles { DANGLING } else { table.map_or("", |table| table.help) };
        group(intern(&title), help, self.record(element, table, None, path))
    }

    fn count_override(&mut self, given: Attribute) {
        self.overridden_bytes += given.value().len();
        if self.overridden_bytes > MAX_OVERRIDDEN_BYTES {
            let problem = Problem::error(format!("the modification gives more than {} MB", MAX_OVERRIDDEN_BYTES >> 20));
            self.tree.reading.problems.insert(0, problem.on_line(line_at(&self.texts[0].text, given.range().start)));
            self.overrides.clear();
        }
    }

    /// `whole` is what unsetting it takes out.
    fn value(
        &mut self,
        element: Node<'a, 't>,
        written: Attribute<'a, 't>,
        name: &'static str,
        known: Option<&Field>,
        path: Path,
        whole: Range<usize>,
    ) -> Property {
        let key = known.map_or(name, |known| known.name);
        let key = if whole == element.range() { "value" } else { key };
        let id = (!self.overrides.is_empty()).then(|| xml::id(element)).flatten();
        let overriding = [key, written.name()].into_iter().find_map(|spelling| self.overrides.get(&(id?, spelling)));
        let (written, whole) = match overriding.and_then(|&(elem, by)| Some((xml::attribute(elem, "value")?, elem, by)))
        {
            Some((value, elem, by)) => {
                self.tree
                    .reading
                    .sources
                    .insert(path.clone(), Source { origin: Origin::File, name: format!("modification {by}") });
                self.count_override(value);
                (value, elem.range())
            }
            None => (written, whole),
        };
        let field =
            known.map_or_else(|| plain(name, guess(name, written.value())), |known| Field { name, ..known.clone() });
        let (value, fault) = convert(written.value(), &field);
        let span = written.range_value();
        let texts = self.texts;
        let text = &texts[self.text];
        if let Some(fault) = fault.filter(|_| self.tree.reading.problems.len() < MAX_PROBLEMS) {
            let problem = Problem::warning(fault).on_line(line_at(&text.text, span.start));
            let problem = if self.text > 0 { xml::in_companion(problem, text) } else { problem };
            self.tree.reading.problems.push(problem.at(path.clone()));
        }
        let raw = text.text.get(span.clone()).unwrap_or_default();
        let place = |value| Place::Written { value, whole: whole.clone(), element: element.range().start, key };
        if matches!(field.kind, Kind::Vector) && raw.split(',').count() == 3 {
            let mut start = span.start;
            for (index, part) in raw.split(',').enumerate() {
                let from = start + part.len() - part.trim_start().len();
                self.note(path.index(index), place(from..from + part.trim().len()));
                start += part.len() + 1;
            }
        }
        self.note(path, place(span));
        (field, value)
    }
}

/// The keys of one group so far.
#[derive(Default)]
struct Names<'k> {
    /// Its keys are taken from the start.
    table: Option<&'k Table>,
    /// The others, in lower case, with how often each was met.
    counts: HashMap<String, usize>,
}

impl Names<'_> {
    /// A dot would part a path, and a repeated tag needs a key of its own.
    fn unique(&mut self, name: &str) -> &'static str {
        let name = clipped(name).replace('.', "_");
        let taken = usize::from(self.table.is_some_and(|table| table.key(&name).is_some()));
        let count = self.counts.entry(name.to_lowercase()).or_insert(taken);
        *count += 1;
        intern(&if *count == 1 { name } else { format!("{name}#{count}") })
    }
}

fn last_key(path: &Path) -> &'static str {
    if let Some(Step::Key(key)) = path.steps().last() { intern(key) } else { "" }
}

fn looks_like_a_list(element: Node) -> bool {
    let Some(first) = xml::elements(element).next().map(xml::tag) else { return false };
    let is_plural = xml::tag(element).to_lowercase().ends_with(&format!("{}s", first.to_lowercase()));
    xml::elements(element).all(|item| xml::is(item, first)) && (is_plural || xml::elements(element).count() > 1)
}

fn plain(name: &'static str, kind: Kind) -> Field {
    let default = if matches!(kind, Kind::Number) { 0.0.into() } else { kind.blank() };
    Field { name, help: "".into(), meta: num("", (0.0, 10.0), ANY).items(1, MOST_VALUES), default, kind }
}

fn group(name: &'static str, help: &'static str, properties: Vec<Property>) -> Property {
    // A list is reached through the component tree, so whatever holds one must be there too.
    let holds_list =
        properties.iter().any(|(field, _)| field.kind.holds_groups() || field.meta.role == Role::Component);
    property(name, help, PLAIN.role(if holds_list { Role::Component } else { Role::Plain }), record(properties))
}

/// The kind of an attribute that Skidpad does not know.
fn guess(name: &str, text: &str) -> Kind {
    match xml::vector(text) {
        _ if ["id", "name"].iter().any(|word| name.eq_ignore_ascii_case(word)) => Kind::Text,
        Some((_, true)) => Kind::Vector,
        _ if xml::number(text).1 => Kind::Number,
        _ => Kind::Text,
    }
}

/// The value that the game reads, and a warning if that is not what its author can have meant.
fn convert(text: &str, field: &Field) -> (Value, Option<String>) {
    let (number, whole) = xml::number(text);
    let (value, is_meant, commas): (Value, _, _) = match (&field.kind, xml::vector(text)) {
        (Kind::Number, _) => (number.into(), whole, 0),
        (Kind::Integer, _) => ((number as i64).into(), whole, 0),
        (Kind::Bool, _) => ((number.trunc() != 0.0).into(), whole || text.eq_ignore_ascii_case("false"), 0),
        (Kind::Vector, Some((parts, whole))) => (parts.to_vec().into(), whole, 2),
        (Kind::Vector, None) => (field.default.clone(), false, 2),
        _ => return (text.into(), None),
    };
    let fault = (!is_meant && !text.trim().is_empty()).then(|| {
        let why = match field.kind {
            _ if text.matches(',').count() > commas => "it seems to have a decimal comma, where the game needs a point",
            Kind::Bool => "a switch is written 1 or 0",
            Kind::Vector => "a vector is three numbers between commas",
            _ => "it is not a plain number",
        };
        format!("the game reads `{}` as {value}: {why}", text.chars().take(60).collect::<String>())
    });
    let negative = || negative_amount(value.as_f64()?, field.meta.scale);
    let fault = fault.or_else(negative);
    (value, fault)
}
