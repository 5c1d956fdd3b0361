//! Spells new values in the manner of the file they go into.

use serde_json::Value;

use super::Dialect;
use crate::{
    document::lines::{indent_of, line_end},
    model::schema::Kind,
};

/// Longer values are spread over lines.
const MAX_INLINE: usize = 90;

/// A whole file for `value`. RON leaves out what is as by default, except for the format's `version`.
pub fn write(dialect: Dialect, kind: &Kind, value: &Value) -> String {
    let mut blank = (dialect == Dialect::Ron).then(|| kind.blank());
    if let Some(version) = blank.as_mut().and_then(|blank| blank.get_mut("version")) {
        *version = Value::Null;
    }
    Writer { dialect, line_end: "\n", step: "    " }.value(value, kind, blank.as_ref(), "") + "\n"
}

pub(super) struct Writer<'a> {
    pub dialect: Dialect,
    pub line_end: &'static str,
    /// One level of indentation.
    pub step: &'a str,
}

impl<'a> Writer<'a> {
    pub fn like(text: &'a str, dialect: Dialect) -> Self {
        let line_end = line_end(text).unwrap_or("\n");
        let indents = text.split(['\r', '\n']).filter(|line| !line.trim_start().starts_with('*'));
        let step = indents.map(indent_of).find(|indent| !indent.is_empty());
        Self { dialect, line_end, step: step.unwrap_or("    ") }
    }

    pub fn entry(&self, key: &str, value: &str) -> String {
        match self.dialect {
            Dialect::Ron => format!("{key}: {value}"),
            Dialect::Json => format!("\"{key}\": {value}"),
        }
    }

    pub fn word(&self, word: &str) -> String {
        if self.dialect == Dialect::Ron { word.to_owned() } else { format!("\"{word}\"") }
    }

    /// Fields that equal those of `default` are left out. Lines after the first begin with `indent`.
    pub fn value(&self, value: &Value, kind: &Kind, default: Option<&Value>, indent: &str) -> String {
        let ron = self.dialect == Dialect::Ron;
        let deeper = format!("{indent}{}", self.step);
        let items = |kind: &Kind| {
            // A game's loader may insist on every key, so its list items are written in full.
            let blank = ron.then(|| kind.blank());
            value.as_array().into_iter().flatten().map(|item| self.value(item, kind, blank.as_ref(), &deeper)).collect()
        };
        match kind {
            Kind::Optional(_) if value.is_null() => if ron { "None" } else { "null" }.to_owned(),
            Kind::Optional(inner) if ron => format!("Some({})", self.value(value, inner, None, indent)),
            Kind::Optional(inner) => self.value(value, inner, None, indent),
            Kind::Number => number(value, ron),
            Kind::Text if ron => ron::to_string(value.as_str().unwrap_or_default()).unwrap_or_default(),
            Kind::Integer | Kind::Bool | Kind::Text => value.to_string(),
            Kind::Word(_) => self.word(value.as_str().unwrap_or_default()),
            Kind::Vector | Kind::Point => self.bracket(if ron { "()" } else { "[]" }, items(&Kind::Number), indent),
            Kind::Curve => self.bracket("[]", items(&Kind::Point), indent),
            Kind::List(item) => self.bracket("[]", items(item), indent),
            Kind::Series(_) => value.to_string(),
            Kind::Record(_) | Kind::Choice { .. } => self.record(value, kind, default, indent, &deeper),
        }
    }

    fn record(&self, value: &Value, kind: &Kind, default: Option<&Value>, indent: &str, deeper: &str) -> String {
        let tag = if let Kind::Choice { tag, .. } = kind { Some(*tag) } else { None };
        // A variant other than the default one has defaults of its own. A game's files spell every field out.
        let own = match kind {
            Kind::Choice { tag, variants } if self.dialect == Dialect::Ron && default.is_some() => {
                variants.iter().find(|variant| value[tag] == variant.name).map(|variant| variant.blank(tag))
            }
            _ => None,
        };
        let default = default.filter(|default| tag.is_none_or(|tag| default[tag] == value[tag])).or(own.as_ref());
        let name = tag.and_then(|tag| value[tag].as_str()).unwrap_or_default();
        let fields = kind.fields(value).iter().filter_map(|field| {
            let value = &value[field.name];
            let default = default.map(|default| &default[field.name]);
            (Some(value) != default).then(|| self.entry(field.name, &self.value(value, &field.kind, default, deeper)))
        });
        if self.dialect == Dialect::Json {
            return self.bracket(
                "{}",
                tag.map(|tag| self.entry(tag, &self.word(name))).into_iter().chain(fields).collect(),
                indent,
            );
        }
        match self.bracket("()", fields.collect(), indent) {
            empty if empty == "()" && tag.is_some() => name.to_owned(),
            fields => format!("{name}{fields}"),
        }
    }

    fn bracket(&self, pair: &str, items: Vec<String>, indent: &str) -> String {
        let (open, close) = pair.split_at(1);
        let inline = items.join(", ");
        if inline.len() <= MAX_INLINE && !inline.contains(self.line_end) {
            return format!("{open}{inline}{close}");
        }
        let Self { line_end, step, .. } = self;
        let last_comma = if self.dialect == Dialect::Ron { "," } else { "" };
        let lines = items.join(&format!(",{line_end}{indent}{step}"));
        format!("{open}{line_end}{indent}{step}{lines}{last_comma}{line_end}{indent}{close}")
    }
}

/// The shortest decimal that reads back as this number.
pub(super) fn number(value: &Value, with_point: bool) -> String {
    let text = format!("{:?}", value.as_f64().unwrap_or_default());
    text.strip_suffix(".0").filter(|_| !with_point).unwrap_or(&text).to_owned()
}
