//! What is known about each property: its kind, unit, ranges, default and help.
//!
//! The macros in [`super::declare`] build this from a type's declaration, so it is written once, beside the field.

use glam::Vec3;
use serde::Serialize;
use serde_json::Value;

use super::{Curve, Path, Problem, Step};

/// A type that can stand in the property tree.
pub(crate) trait Described: Serialize {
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
}

#[derive(Debug, Clone)]
pub(crate) struct Field {
    pub name: &'static str,
    pub help: String,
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
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Plain,
    /// Red, green and blue.
    Colour,
    /// A vector of which only the direction counts.
    Direction,
    /// The `name` of an item in the top-level list with this name.
    NameIn(&'static str),
    /// Shown in the component tree although it is nested.
    Component,
    /// Not for editing.
    Fixed,
}

const UNSCALED: Scale = Scale { unit: "", usual: (0.0, 1.0), valid: (-1e6, 1e6) };
pub(crate) const PLAIN: Meta = Meta { scale: UNSCALED, x: UNSCALED, role: Role::Plain, items: (0, 64) };
const MAX_CURVE_POINTS: usize = 256;

/// A number in `unit`, with its usual range and the range outside which it is refused.
pub(crate) const fn num(unit: &'static str, usual: (f64, f64), valid: (f64, f64)) -> Meta {
    Meta { scale: Scale { unit, usual, valid }, ..PLAIN }
}

pub(crate) const FRACTION: Meta = num("", (0.0, 1.0), (0.0, 1.0));
pub(crate) const POSITION: Meta = num("m", (-2.5, 2.5), (-100.0, 100.0));
pub(crate) const DIRECTION: Meta = num("", (-1.0, 1.0), (-1e3, 1e3)).role(Role::Direction);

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
        Self { name, help: join_help(help), meta, default: to_value(&default), kind }
    }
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
            (Kind::Curve, Step::Index(_)) => Some(Self { kind: &Kind::Point, ..self }),
            (Kind::Point, Step::Index(0)) => {
                Some(Self { kind: &Kind::Number, meta: Meta { scale: self.meta.x, ..self.meta }, ..self })
            }
            (Kind::Point | Kind::Vector, Step::Index(_)) => Some(Self { kind: &Kind::Number, ..self }),
            _ => None,
        }
    }

    /// The slot and the value at `path` below here.
    pub fn find<'v>(self, value: &'v Value, path: &Path) -> Option<(Self, &'v Value)> {
        path.steps()
            .iter()
            .try_fold((self, value), |(slot, value), step| Some((slot.child(value, step)?, step.of(value)?)))
    }

    /// Calls `visit` for this value and everything below it, parents first.
    pub fn walk(self, value: &Value, path: &Path, visit: &mut dyn FnMut(&Path, Slot<'a>, &Value)) {
        visit(path, self, value);
        for step in Step::all_of(value) {
            if let (Some(slot), Some(child)) = (self.child(value, &step), step.of(value)) {
                slot.walk(child, &path.then(step), visit);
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
            Kind::Curve if items.is_empty() || items.len() > MAX_CURVE_POINTS => {
                Some(format!("a curve needs from 1 to {MAX_CURVE_POINTS} points, and this has {}", items.len()))
            }
            Kind::Curve => {
                let x = |point: &Value| point[0].as_f64().map(|x| x as f32);
                let pair = items.windows(2).find(|pair| x(&pair[0]) >= x(&pair[1]))?;
                Some(format!("a curve's points must ascend in x, but {} follows {}", pair[1][0], pair[0][0]))
            }
            Kind::List(_) => {
                let (fewest, most) = self.meta.items;
                (!(fewest..=most).contains(&items.len()))
                    .then(|| format!("this list needs from {fewest} to {most} items, and has {}", items.len()))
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
                variants.iter().find(|variant| value[tag] == variant.name).map_or(&[], |variant| &variant.fields)
            }
            _ => &[],
        }
    }

    pub fn has_fields(&self) -> bool {
        matches!(self, Self::Record(_) | Self::Choice { .. })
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
            Self::Record(fields) => defaults(fields).collect(),
            Self::Choice { tag, variants } => variants[0].blank(tag),
        }
    }
}

impl Variant {
    pub fn blank(&self, tag: &str) -> Value {
        std::iter::once((tag, self.name.into())).chain(defaults(&self.fields)).collect()
    }
}

fn defaults<'a>(fields: &'a [Field]) -> impl Iterator<Item = (&'a str, Value)> {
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

impl<T: Described> Described for Option<T> {
    fn kind() -> Kind {
        Kind::Optional(Box::new(T::kind()))
    }
}
