//! What is known about each property: its kind, unit, ranges, default and help.
//!
//! The macros in [`super::declare`] build this from a type's declaration, so it is written once, beside the field.

use std::{
    collections::HashSet,
    sync::{LazyLock, Mutex, PoisonError, RwLock},
};

use compact_str::CompactString;
use glam::Vec3;
use serde::Serialize;
use serde_json::Value;

use super::{Curve, Path, Problem, Step};

/// A type that can stand in the property tree.
pub(crate) trait Described: Serialize {
    /// The lines of its doc comment.
    const ABOUT: &[&str] = &[];

    fn kind() -> Kind;
}

#[derive(Debug, Clone)]
pub(crate) enum Kind {
    Number,
    Integer,
    Bool,
    Text,
    /// Three numbers: x, y, z.
    Vector,
    /// Two numbers: a point of a curve.
    Point,
    Curve,
    /// One of a few names, each with its help.
    Word(Vec<(&'static str, String)>),
    Optional(Box<Kind>),
    List(Box<Kind>),
    /// A list of groups that each have fields of their own. Each field's name is its item's title. Only its format
    /// can add or remove an item.
    Series(Vec<Field>),
    Record(Vec<Field>),
    /// One of several records. The field `tag` holds the variant's name.
    Choice {
        tag: &'static str,
        variants: Vec<Variant>,
    },
}

#[derive(Debug, Clone)]
pub(crate) struct Variant {
    pub name: &'static str,
    pub help: String,
    pub fields: Vec<Field>,
    /// For the custom case: where its `type` is looked up, which then gives its fields.
    pub family: Option<Family>,
}

#[derive(Debug, Clone)]
pub(crate) struct Field {
    pub name: &'static str,
    pub help: CompactString,
    pub meta: Meta,
    pub kind: Kind,
    pub default: Value,
}

/// A unit with the range a slider offers and the range that can be simulated.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Scale {
    pub unit: &'static str,
    pub usual: (f64, f64),
    pub valid: (f64, f64),
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Meta {
    pub scale: Scale,
    /// A curve's horizontal axis.
    pub x: Scale,
    pub role: Role,
    /// The fewest and the most items of a list.
    pub items: (usize, usize),
    /// The heading that the inspector shows it under, if any.
    pub section: &'static str,
    pub evidence: Evidence,
}

/// How Skidpad knows what a game's key does.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Evidence {
    /// It is no game's key, or it is not simulated.
    None,
    /// Its law was read in this file of the engine's source.
    Source(&'static str),
    /// The code that uses it is not public, so its law is worked out from documents and real files.
    Inferred,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Plain,
    /// Red, green and blue.
    Colour,
    /// A vector of which only the direction counts.
    Direction,
    /// The `name` of an item in one of the lists at these paths.
    NameIn(&'static [&'static str]),
    /// Usually one of these names, which are joined by commas.
    Among(&'static str),
    /// Text of many lines.
    Script,
    /// A file's path, relative to the vehicle's own file.
    File,
    /// Shown in the component tree although it is nested.
    Component,
    /// A group that is seldom needed, and so starts folded away.
    Folded,
    /// Fitted to measurements, so shaping and the tuner leave it alone.
    Measured,
    /// Not for editing.
    Fixed,
}

const UNSCALED: Scale = Scale { unit: "", usual: (0.0, 1.0), valid: (-1e6, 1e6) };
pub(crate) const PLAIN: Meta =
    Meta { scale: UNSCALED, x: UNSCALED, role: Role::Plain, items: (0, 64), section: "", evidence: Evidence::None };
pub(crate) const MAX_CURVE_POINTS: usize = 256;
const MAX_NAME_BYTES: usize = 256;

/// A number in `unit`, with its usual range and the range outside which it is refused.
pub(crate) const fn num(unit: &'static str, usual: (f64, f64), valid: (f64, f64)) -> Meta {
    Meta { scale: Scale { unit, usual, valid }, ..PLAIN }
}

pub(crate) const FRACTION: Meta = num("", (0.0, 1.0), (0.0, 1.0));
pub(crate) const POSITION: Meta = num("m", (-2.5, 2.5), (-100.0, 100.0));
pub(crate) const SIZE: Meta = num("m", (0.05, 5.0), (0.001, 200.0));
pub(crate) const ANGLE: Meta = num("°", (0.0, 90.0), (0.0, 180.0));
pub(crate) const DURATION: Meta = num("s", (0.0, 5.0), (0.0, 3600.0));
pub(crate) const FORCE: Meta = num("N", (0.0, 100e3), (0.0, 1e9));
pub(crate) const TWIST: Meta = num("N·m", (0.0, 100e3), (0.0, 1e10));
pub(crate) const FACTOR: Meta = num("×", (0.0, 3.0), (0.0, 1000.0));
pub(crate) const SPEED: Meta = num("m/s", (0.0, 60.0), (0.0, 1000.0));
pub(crate) const DIRECTION: Meta = num("", (-1.0, 1.0), (-1e3, 1e3)).role(Role::Direction);

impl Role {
    /// Whether a search may change such a number.
    pub fn is_tunable(self) -> bool {
        !matches!(self, Self::Fixed | Self::Colour | Self::Measured)
    }
}

impl Meta {
    pub const fn role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    pub const fn against(self, x: Meta) -> Self {
        Self { x: x.scale, ..self }
    }

    pub const fn items(self, fewest: usize, most: usize) -> Self {
        Self { items: (fewest, most), ..self }
    }
}

impl Field {
    pub fn new<T: Described>(name: &'static str, help: &[&str], default: T, meta: Meta) -> Self {
        let kind = T::kind();
        Self { name, help: join_help(help).into(), meta, default: to_value(&default), kind }
    }
}

/// As much of a file's own name for something as is kept, since each property below it holds a copy.
pub(crate) fn clipped(name: &str) -> &str {
    &name[..name.floor_char_boundary(MAX_NAME_BYTES)]
}

/// The one lasting copy of a name that was met at run time, for the places that hold declared names.
pub(crate) fn intern(name: &str) -> &'static str {
    static NAMES: LazyLock<Mutex<HashSet<&'static str>>> = LazyLock::new(Mutex::default);
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    names.get(name).copied().unwrap_or_else(|| {
        let lasting = &*name.to_owned().leak();
        names.insert(lasting);
        lasting
    })
}

/// The nearest group around `user` that has these lists, since a trailer has lists of its own.
pub(crate) fn scope(lists: &[&str], root: &Value, user: &Path) -> Path {
    let has_them = |group: &Path| group.key(lists[0]).get(root).is_some_and(Value::is_array);
    user.ancestry().map(Path::from_steps).find(has_them).unwrap_or(Path::ROOT)
}

/// The names that the property at `user`, which has [`Role::NameIn`], can take.
pub(crate) fn names_in<'v>(lists: &[&str], root: &'v Value, user: &Path) -> impl Iterator<Item = &'v str> {
    let scope = scope(lists, root, user);
    let items = lists.iter().filter_map(move |list| scope.key(list).get(root)?.as_array());
    items.flatten().filter_map(|item| item["name"].as_str())
}

pub(crate) fn join_help(lines: &[&str]) -> String {
    lines.iter().map(|line| line.trim()).collect::<Vec<_>>().join(" ")
}

/// Model data as a property value, with each `f32` as the decimal that was meant (0.3, not 0.30000001192).
pub(crate) fn to_value<T: Serialize>(data: &T) -> Value {
    serde_json::to_string(data).ok().and_then(|text| serde_json::from_str(&text).ok()).unwrap_or(Value::Null)
}

/// A place in the schema: what kind of value stands there, and the field it belongs to.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Slot<'a> {
    pub kind: &'a Kind,
    pub meta: Meta,
    pub help: &'a str,
}

impl<'a> Slot<'a> {
    pub fn root(kind: &'a Kind) -> Self {
        Self { kind, meta: PLAIN, help: "" }
    }

    pub fn of(field: &'a Field) -> Self {
        Self { kind: &field.kind, meta: field.meta, help: &field.help }
    }

    /// The slot one step down from here, given the value that stands here.
    pub fn child(self, value: &Value, step: &Step) -> Option<Self> {
        match (self.kind, step) {
            (Kind::Choice { tag, .. }, Step::Key(key)) if key == tag => Some(Self { kind: &Kind::Text, ..self }),
            (kind, Step::Key(key)) => kind.fields(value).iter().find(|field| field.name == key).map(Self::of),
            (Kind::List(item), Step::Index(_)) => Some(Self { kind: item, ..self }),
            (Kind::Series(items), Step::Index(index)) => items.get(*index).map(Self::of).map(|item| {
                let section = if self.meta.role == Role::Component { item.meta.section } else { self.meta.section };
                Self { meta: Meta { section, ..item.meta }, ..item }
            }),
            (Kind::Curve, Step::Index(_)) => Some(Self { kind: &Kind::Point, ..self }),
            (Kind::Point, Step::Index(0)) => {
                Some(Self { kind: &Kind::Number, meta: Meta { scale: self.meta.x, ..self.meta }, ..self })
            }
            (Kind::Point | Kind::Vector, Step::Index(_)) => Some(Self { kind: &Kind::Number, ..self }),
            _ => None,
        }
    }

    /// Each step down from here, with the slot and the value that it leads to.
    pub fn children(self, value: &Value) -> impl Iterator<Item = (Step, Self, &Value)> {
        let fields = self.kind.fields(value);
        let members = value.as_object().into_iter().flatten().enumerate().filter_map(move |(index, (key, member))| {
            // A record's values are in the order of its fields as a rule, which spares a search among thousands.
            let (step, in_order) = (Step::key(key), fields.get(index).filter(|field| field.name == key));
            in_order.map(Self::of).or_else(|| self.child(value, &step)).map(|slot| (step, slot, member))
        });
        let items = value.as_array().into_iter().flatten().enumerate();
        members.chain(
            items.filter_map(move |(index, item)| {
                Some((Step::Index(index), self.child(value, &Step::Index(index))?, item))
            }),
        )
    }

    /// The slot and the value at `path` below here.
    pub fn find<'v>(self, value: &'v Value, path: &Path) -> Option<(Self, &'v Value)> {
        path.steps()
            .iter()
            .try_fold((self, value), |(slot, value), step| Some((slot.child(value, step)?, step.of(value)?)))
    }

    /// Calls `visit` for this value and everything below it, parents first.
    pub fn walk(self, value: &Value, path: &Path, visit: &mut dyn FnMut(&Path, Slot<'a>, &Value)) {
        self.walk_along(value, &mut path.clone(), visit);
    }

    fn walk_along(self, value: &Value, trail: &mut Path, visit: &mut dyn FnMut(&Path, Slot<'a>, &Value)) {
        visit(trail, self, value);
        if value.is_object() || value.is_array() {
            for (step, slot, child) in self.children(value) {
                trail.push(step);
                slot.walk_along(child, trail, visit);
                trail.pop();
            }
        }
    }

    /// Reports every value below here that lies outside what its declaration allows.
    pub fn check(self, value: &Value) -> Vec<Problem> {
        let mut problems = Vec::new();
        self.walk(value, &Path::ROOT, &mut |path, slot, value| {
            problems.extend(slot.fault(value).map(|fault| Problem::error(fault).at(path.clone())));
        });
        problems
    }

    /// Brings every number below here into its valid range, and gives the paths of those that were not.
    pub fn clamp(self, root: &mut Value) -> Vec<Path> {
        let mut faults = Vec::new();
        self.walk(root, &Path::ROOT, &mut |path, slot, value| {
            if matches!(slot.kind, Kind::Number) && slot.fault(value).is_some() {
                let (low, high) = slot.meta.scale.valid;
                faults.push((path.clone(), value.as_f64().unwrap_or(0.0).clamp(low, high)));
            }
        });
        faults
            .iter()
            .for_each(|(path, within)| path.get_mut(root).into_iter().for_each(|value| *value = (*within).into()));
        faults.into_iter().map(|fault| fault.0).collect()
    }

    fn fault(self, value: &Value) -> Option<String> {
        let items = value.as_array().map_or(&[][..], Vec::as_slice);
        match self.kind {
            Kind::Optional(inner) if !value.is_null() => Self { kind: inner, ..self }.fault(value),
            Kind::Number | Kind::Integer => {
                let Scale { unit, valid: (low, high), .. } = self.meta.scale;
                let range = || format!("from {low} to {high} {unit}").trim_end().to_owned();
                match value.as_f64() {
                    // Compared as the simulation will hold them, so that a limit itself is allowed.
                    Some(number) if (low as f32..=high as f32).contains(&(number as f32)) => None,
                    Some(number) => Some(format!("{number} cannot be simulated: it must be {}", range())),
                    None => Some(format!("this must be a finite number, {}", range())),
                }
            }
            Kind::Vector if self.meta.role == Role::Direction => {
                let length: f64 = items.iter().filter_map(Value::as_f64).map(f64::abs).sum();
                (length < 1e-3).then(|| "a direction cannot be zero".to_owned())
            }
            Kind::Curve | Kind::List(_) if let Some(fault) = self.length_fault(items.len()) => Some(fault),
            Kind::Curve => {
                let x = |point: &Value| point[0].as_f64().map(|x| x as f32);
                let pair = items.windows(2).find(|pair| x(&pair[0]) >= x(&pair[1]))?;
                Some(format!("a curve's points must ascend in x, but {} follows {}", pair[1][0], pair[0][0]))
            }
            _ => None,
        }
    }

    /// Why a list or a curve cannot be this long.
    pub fn length_fault(self, length: usize) -> Option<String> {
        let (fewest, most) = self.meta.items;
        match self.kind {
            Kind::Curve if !(1..=MAX_CURVE_POINTS).contains(&length) => {
                Some(format!("a curve needs from 1 to {MAX_CURVE_POINTS} points, and this has {length}"))
            }
            Kind::List(_) if !(fewest..=most).contains(&length) => {
                Some(format!("this list needs from {fewest} to {most} items, and has {length}"))
            }
            _ => None,
        }
    }
}

impl Kind {
    /// The fields of a record, or of the variant that `value` names.
    pub fn fields(&self, value: &Value) -> &[Field] {
        match self {
            Self::Record(fields) => fields,
            Self::Choice { tag, variants } => {
                let Some(variant) = variants.iter().find(|variant| value[tag] == variant.name) else { return &[] };
                let registered = variant.family.and_then(|family| family.find(value["type"].as_str()?));
                registered.map_or(&variant.fields, |registered| &registered.fields)
            }
            _ => &[],
        }
    }

    pub fn has_fields(&self) -> bool {
        matches!(self, Self::Record(_) | Self::Choice { .. })
    }

    /// A choice's tag and variants.
    pub fn variants(&self) -> Option<(&'static str, &[Variant])> {
        if let Self::Choice { tag, variants } = self { Some((tag, variants)) } else { None }
    }

    /// Whether it is a list of groups.
    pub fn holds_groups(&self) -> bool {
        matches!(self, Self::Series(_)) || matches!(self, Self::List(item) if item.has_fields())
    }

    /// What a new list item of this kind holds.
    pub fn blank(&self) -> Value {
        match self {
            Self::Number => 1.0.into(),
            Self::Integer => 0.into(),
            Self::Bool => false.into(),
            Self::Text => "".into(),
            Self::Vector => vec![0.0; 3].into(),
            Self::Point => vec![0.0; 2].into(),
            Self::Curve | Self::List(_) => Value::Array(Vec::new()),
            Self::Word(words) => words[0].0.into(),
            Self::Optional(_) => Value::Null,
            Self::Series(items) => items.iter().map(|item| item.default.clone()).collect(),
            Self::Record(fields) => defaults(fields).collect(),
            Self::Choice { tag, variants } => variants[0].blank(tag),
        }
    }
}

impl Variant {
    /// The variant that holds the record `T`.
    pub fn of<T: Described>(name: &'static str) -> Self {
        let fields = if let Kind::Record(fields) = T::kind() { fields } else { Vec::new() };
        Self { name, help: join_help(T::ABOUT), fields, family: None }
    }

    /// What a person can choose of it, as name, help and value: itself, or for the custom case, all that is registered.
    pub fn offers(&self, tag: &str) -> Vec<(&'static str, &str, Value)> {
        let Some(family) = self.family else { return vec![(self.name, &self.help, self.blank(tag))] };
        let value = |fields| std::iter::once((tag, self.name.into())).chain(defaults(fields)).collect();
        family
            .all()
            .into_iter()
            .map(|declared| (declared.name, declared.help.as_str(), value(&declared.fields)))
            .collect()
    }

    pub fn blank(&self, tag: &str) -> Value {
        std::iter::once((tag, self.name.into())).chain(defaults(&self.fields)).collect()
    }
}

pub(crate) fn defaults<'a>(fields: &'a [Field]) -> impl Iterator<Item = (&'a str, Value)> {
    fields.iter().map(|field| (field.name as &'a str, field.default.clone()))
}

macro_rules! described {
    ($($type:ty => $kind:ident),*) => {$(
        impl Described for $type {
            fn kind() -> Kind {
                Kind::$kind
            }
        }
    )*};
}

described!(f32 => Number, i32 => Integer, u32 => Integer, bool => Bool, String => Text, Vec3 => Vector, Curve => Curve);

impl<T: Described> Described for Vec<T> {
    fn kind() -> Kind {
        Kind::List(Box::new(T::kind()))
    }
}

impl<T: Described> Described for Box<T> {
    fn kind() -> Kind {
        T::kind()
    }
}

impl<T: Described> Described for Option<T> {
    fn kind() -> Kind {
        Kind::Optional(Box::new(T::kind()))
    }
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

impl Family {
    pub fn own_fields(name: &str) -> Vec<Field> {
        let help = "The name that a program registers this under. Without that program it has no effect.";
        vec![
            Field::new("type", &[help], name.to_owned(), PLAIN.role(Role::Fixed)),
            Field::new("name", &["What the component tree calls it."], name.to_owned(), PLAIN),
        ]
    }

    pub fn declare(self, name: &'static str, help: &str, fields: Vec<Field>) {
        let fields = [Self::own_fields(name), fields].concat();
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
