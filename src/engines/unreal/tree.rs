//! The merged defaults as a property tree, with the known keys that are not set among them.

use serde_json::{Value, json};

use super::{
    keys::{self, ANY, CLASS, Key, Type},
    lineage::{Lineage, POINT_AT_BASE},
    lists,
    merge::{Merged, Shape, UNSET},
    spelling, syntax,
};
use crate::{
    document::{
        Reading,
        diff::brief,
        game::tree::{Property, property, record},
    },
    model::{
        Path, Problem, quantity,
        schema::{Evidence, Field, Kind, Meta, Role, Scale, Slot, intern},
    },
};

/// What stands in the place of an array that a decompiler dropped.
pub(super) const LOST: &str = "lost in decompiling";
const UNKNOWN: &str = "Not simulated";

struct Builder<'a> {
    lineage: &'a Lineage<'a>,
    reading: Reading,
}

/// The type that a key of no known meaning seems to have.
fn guess(merged: &Merged) -> Type {
    match merged.shape {
        Shape::Group(..) if matches!(merged.member("Points").shape, Shape::Items(_)) && merged.members().len() == 1 => {
            let plain = |point: &Merged| point.members().iter().all(|(_, part)| guess(part) == Type::Number);
            let is_point =
                |point: &Merged| point.members().iter().all(|(name, _)| name.to_lowercase().ends_with("val"));
            if merged.member("Points").items().iter().all(|point| plain(point) && is_point(point)) {
                Type::Curve
            } else {
                Type::Struct("")
            }
        }
        Shape::Group(..) => Type::Struct(""),
        Shape::Atom(atom) if spelling::number(atom).is_some() => Type::Number,
        Shape::Atom(atom) if ["true", "false"].iter().any(|word| atom.eq_ignore_ascii_case(word)) => Type::Bool,
        _ => Type::Reference,
    }
}

impl Builder<'_> {
    fn complain(&mut self, problem: Problem, merged: &Merged, path: &Path) {
        let problem = problem.at(path.clone());
        self.reading.problems.push(match &merged.place {
            Some(place) => self.lineage.placed(problem, place.file, place.span.start),
            None => problem,
        });
    }

    /// A source holds for all below it, so only what is `whole` gets one.
    fn locate(&mut self, merged: &Merged, path: &Path, whole: bool) {
        let Some(place) = &merged.place else { return };
        if place.file == 0 {
            self.reading.spans.insert(path.clone(), place.span.clone());
        } else if whole {
            self.reading.sources.insert(path.clone(), self.lineage.source(place.file));
        }
    }

    /// `defaults` are those of the `known` members, where they differ from the usual ones.
    fn group(
        &mut self,
        merged: &Merged,
        known: &[&'static Key],
        defaults: &'static str,
        outer: Meta,
        path: &Path,
    ) -> Vec<Property> {
        let mut properties = Vec::new();
        let mut defaults = defaults.split_terminator(',');
        for &key in known {
            let meta = if key.meta.scale.unit.is_empty() && key.meta.section.is_empty() {
                // A plain vector's members are as well known as the key that holds it.
                let is_plain = key.meta.evidence == Evidence::Inferred && key.form != Type::Name;
                Meta {
                    scale: outer.scale,
                    evidence: if is_plain { outer.evidence } else { key.meta.evidence },
                    ..key.meta
                }
            } else {
                key.meta
            };
            let key = Key { default: defaults.next().unwrap_or(key.default), ..key.clone() };
            properties.push(self.field(key.name, merged.member(key.name), Some(&key), meta, &path.key(key.name)));
        }
        let sectioned = known.iter().any(|key| !key.meta.section.is_empty());
        let reserved =
            |name: &str| *path == Path::ROOT && [CLASS, "estimates"].iter().any(|own| own.eq_ignore_ascii_case(name));
        for (name, member) in merged.members() {
            if !reserved(name) && !known.iter().any(|key| key.name.eq_ignore_ascii_case(name)) {
                let meta = Meta { section: if sectioned { UNKNOWN } else { "" }, ..ANY };
                properties.push(self.field(intern(name), member, None, meta, &path.key(name)));
            }
        }
        properties
    }

    fn field(
        &mut self,
        name: &'static str,
        merged: &Merged,
        key: Option<&Key>,
        mut meta: Meta,
        path: &Path,
    ) -> Property {
        let is_array = key.map_or(matches!(merged.shape, Shape::Items(_)), |key| key.array.is_some());
        let is_lost = |merged: &Merged| matches!(merged.shape, Shape::Lost);
        let (kind, value) = if is_lost(merged) || is_lost(merged.member("Points")) {
            self.locate(merged, path, true);
            if key.is_some_and(|key| key.idle.is_none()) {
                self.complain(Problem::warning("the decompiler that wrote this file dropped this array"), merged, path);
            }
            meta.role = Role::Fixed;
            (Kind::Text, LOST.into())
        } else if is_array {
            self.array(merged, key, meta, path)
        } else {
            let merged =
                if let Shape::Items(_) = merged.shape { merged.items().first().unwrap_or(&UNSET) } else { merged };
            let form = key.map_or_else(|| guess(merged), |key| key.form);
            self.single(merged, form, key, key.map_or("", |key| key.default), meta, path)
        };
        if matches!(key, Some(Key { form: Type::Object(_), .. })) && matches!(kind, Kind::Record(_) | Kind::Series(_)) {
            meta.role = Role::Component;
        }
        let default = match key.filter(|key| key.array.is_none()) {
            Some(key) => spelling::read(key.default, key.form).unwrap_or_else(|_| value.clone()),
            None => value.clone(),
        };
        (Field { name, help: key.map_or("", |key| key.help).into(), meta, kind, default }, value)
    }

    fn array(&mut self, merged: &Merged, key: Option<&Key>, meta: Meta, path: &Path) -> (Kind, Value) {
        self.locate(merged, path, false);
        let items = merged.items();
        let written = || items.iter().filter(|item| !matches!(item.shape, Shape::Unset | Shape::Atom("")));
        let form = match key.map(|key| key.form) {
            Some(Type::Object(_)) if items.iter().any(|item| item.object().is_none()) => Type::Reference,
            Some(form) => form,
            None => {
                written().map(guess).reduce(|a, b| if a == b { a } else { Type::Reference }).unwrap_or(Type::Reference)
            }
        };
        let mut defaults = key.map_or("", |key| key.default).split(',');
        let mut fields = Vec::new();
        let mut values = Vec::new();
        for index in 0..items.len().max(key.and_then(|key| key.array).unwrap_or(0)) {
            let item = items.get(index).unwrap_or(&UNSET);
            let default = defaults.next().unwrap_or_default();
            let (kind, value) = self.single(item, form, key, default, meta, &path.index(index));
            let name = item.object().map_or("", |object| intern(object.1.name));
            fields.push(Field {
                name,
                help: "".into(),
                meta: Meta { section: "", ..meta },
                kind,
                default: value.clone(),
            });
            values.push(value);
        }
        if let Some(key) = key {
            self.note_room(items, key, form, path);
        }
        let kind = match form {
            Type::Struct("Vector") if items.iter().all(|item| item.members().len() <= 3) => {
                Kind::List(Box::new(self.single(&UNSET, form, key, "", meta, path).0))
            }
            Type::Struct(_) | Type::Object(_) => Kind::Series(fields),
            _ => Kind::List(Box::new(spelling::kind(form))),
        };
        (kind, values.into())
    }

    /// Notes whether the array can be resized, and what lies beyond the end of one that cannot.
    fn note_room(&mut self, items: &[Merged], key: &Key, form: Type, path: &Path) {
        if form == key.form && lists::named(key.name).is_some_and(|list| list.is_in(self.lineage.family, items.len())) {
            self.reading.resizable.push(path.clone());
        }
        let Some(room) = keys::room(key) else { return };
        for (index, item) in items.iter().enumerate().skip(room).filter(|(_, item)| item.place.is_some()) {
            let message = format!("{}, so the game never has this element", lists::no_room(key.name, room));
            self.complain(Problem::warning(message), item, &path.index(index));
        }
    }

    fn single(
        &mut self,
        merged: &Merged,
        form: Type,
        key: Option<&Key>,
        default: &'static str,
        meta: Meta,
        path: &Path,
    ) -> (Kind, Value) {
        let grouped = matches!(form, Type::Struct(_) | Type::Object(_) | Type::Curve);
        self.locate(merged, path, !grouped);
        let written = merged.place.as_ref().map_or("", |place| &self.lineage.text(place.file)[place.span.clone()]);
        match (&merged.shape, form) {
            (Shape::Broken(why), _) => {
                self.complain(Problem::warning(format!("{why}. The line is not read")), merged, path)
            }
            (Shape::Atom(atom), Type::Object(_)) if !atom.is_empty() && !atom.eq_ignore_ascii_case("none") => {
                let message = format!("the engine's defaults are used, because {}", missing_object(atom));
                self.complain(Problem::warning(message), merged, path);
            }
            (Shape::Atom(atom), Type::Struct(_) | Type::Curve) if !atom.is_empty() => {
                self.complain(
                    Problem::warning("this is not read: it must be a struct in brackets, like `(X=1,Z=2)`"),
                    merged,
                    path,
                );
            }
            _ => {}
        }
        if form == Type::Curve {
            return (Kind::Curve, self.curve(merged, key, path));
        } else if grouped {
            return record(self.group(merged, &keys::within(form).collect::<Vec<_>>(), default, meta, path));
        }
        let atom = match merged.shape {
            Shape::Unset => default,
            Shape::Broken(..) if key.is_some() => default,
            _ => written,
        };
        let value = spelling::read(atom, form).unwrap_or_else(|why| {
            // The engine takes the number that a value begins with, and otherwise leaves the property as it was.
            let start = quantity::split(atom.trim_matches('"')).map(|(number, _)| number.to_string());
            let stand_in =
                start.iter().map(String::as_str).chain([default, ""]).find_map(|atom| spelling::read(atom, form).ok());
            let stand_in = stand_in.unwrap_or_default();
            self.complain(
                Problem::warning(format!("{}. {} is used here", why.trim_end_matches('.'), brief(Some(&stand_in)))),
                merged,
                path,
            );
            stand_in
        });
        if let Some((number, used)) = value.as_f64().and_then(|number| Some((number, stand_in(number, meta.scale)?)))
            && merged.place.is_some()
        {
            let (low, high) = meta.scale.valid;
            let limit = if number < low { format!("at least {low}") } else { format!("at most {high}") };
            let message = format!("{number} cannot be simulated: it must be {limit}. {used} is used here");
            self.complain(Problem::warning(message), merged, path);
        }
        (spelling::kind(form), value)
    }

    /// One that is not set is the single point (0, 0), which the engine also reads as zero everywhere.
    fn curve(&mut self, merged: &Merged, key: Option<&Key>, path: &Path) -> Value {
        let points = merged.member("Points");
        if let Some(place) = &points.place {
            self.reading.sources.insert(path.clone(), self.lineage.source(place.file));
        }
        let mut all = Vec::new();
        for (index, point) in points.items().iter().enumerate() {
            let path = path.index(index);
            self.locate(point, &path, false);
            let mut part =
                |axis, name| self.single(point.member(name), Type::Number, key, "", ANY, &path.index(axis)).1;
            all.push([part(0, "InVal"), part(1, "OutVal")]);
        }
        if key.is_some() && all.windows(2).any(|pair| pair[0][0].as_f64() > pair[1][0].as_f64()) {
            self.complain(Problem::warning("its points should ascend in InVal"), merged, path);
        }
        if points.place.is_none() {
            let defaults = key.map_or("", |key| key.default).split(',').filter_map(|point| point.split_once(':'));
            all.extend(defaults.map(|(x, y)| [x, y].map(|part| spelling::number(part).into())));
        }
        if all.is_empty() { json!([[0.0, 0.0]]) } else { json!(all) }
    }
}

/// What is simulated in place of a number that cannot be.
fn stand_in(number: f64, Scale { usual, valid: (low, high), .. }: Scale) -> Option<f64> {
    let least = if low > 0.0 { usual.0.max(low) } else { low };
    (number < low).then_some(least).or((number > high).then_some(high))
}

/// The reading with a stand-in for each written number that cannot be simulated, if it has any.
pub(super) fn usable(reading: &Reading) -> Option<Reading> {
    // Each of them has a warning.
    let warned = reading.problems.iter().filter_map(|problem| problem.path.as_ref());
    let mut usable = None;
    for path in warned {
        let Some((slot, value)) = Slot::root(&reading.schema).find(&reading.values, path) else { continue };
        if let Some(used) = value.as_f64().and_then(|number| stand_in(number, slot.meta.scale)) {
            let values = &mut usable.get_or_insert_with(|| reading.clone()).values;
            path.get_mut(values).into_iter().for_each(|value| *value = used.into());
        }
    }
    usable
}

/// Why a reference leads nowhere.
pub(super) fn missing_object(reference: &str) -> String {
    let name = syntax::last_part(reference);
    match syntax::owner(reference) {
        _ if name.is_empty() || name.eq_ignore_ascii_case("none") => "an element names no object".to_owned(),
        Some(class) => {
            format!(
                "the object `{name}` is defined in the class `{class}`, and no `{class}.uc` with it was found. {POINT_AT_BASE}"
            )
        }
        None => format!("no object is named `{name}`"),
    }
}

fn class(lineage: &Lineage) -> Property {
    let main = &lineage.classes[0];
    let facts = [
        ("name", "The class that this file defines.", json!(main.name)),
        ("extends", "Its parent, which gives whatever it does not set.", json!(main.parent)),
        ("family", "The engine's class whose laws it is driven by.", json!(lineage.family)),
        ("abstract", "Whether the game only lets other classes extend it.", json!(main.is_abstract)),
    ];
    let fact = |(name, help, value): (&'static str, &'static str, Value)| {
        let kind = if value.is_boolean() { Kind::Bool } else { Kind::Text };
        property(name, help, ANY.role(Role::Fixed), (kind, value))
    };
    property(CLASS, "The declaration.", Meta { section: "Class", ..ANY }, record(facts.map(fact).into()))
}

pub(super) fn read(lineage: &Lineage, merged: &Merged) -> Reading {
    let missing = lineage.has_stand_in().then(|| lineage.missing.to_owned());
    let mut builder =
        Builder { lineage, reading: Reading { problems: lineage.problems(), missing, ..Reading::empty() } };
    let known: Vec<_> = keys::of_family(lineage.family).collect();
    let mut properties = builder.group(merged, &known, "", ANY, &Path::ROOT);
    properties.insert(0, class(lineage));
    builder.reading.sources.insert(Path::of(CLASS), lineage.source(0));
    builder.reading.with_root(record(properties))
}
