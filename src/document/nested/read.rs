//! Turns written nodes into property values, filling in defaults and reporting what does not fit.

use std::{borrow::Cow, ops::Range};

use serde_json::Value;

use super::{Dialect, Form, Node, Notation, bare_points};
use crate::{
    document::{Reading, draft::not_among, format::ByPath, lines::line_at},
    model::{
        Path, Problem, Severity,
        doubts::decimal_commas,
        problem::suggestion,
        schema::{Field, Kind, Slot, defaults},
    },
};

/// Past this many, more problems say nothing new, and finding their lines would take long.
const MAX_PROBLEMS: usize = 50;
/// A list that is somewhat too long is still read, so that an edit can mend it.
const MAX_ITEMS_READ: usize = 1024;

pub fn read(notation: &Notation, schema: &'static Kind, text: &str) -> Result<Reading, Problem> {
    let (values, Reader { spans, problems, .. }) =
        read_tree(notation.dialect, schema, text, &notation.tree(text)?, &Path::ROOT);
    Ok(Reading { schema: Cow::Borrowed(schema), values, spans, problems, ..Reading::empty() })
}

pub(super) fn read_tree<'a>(
    dialect: Dialect,
    kind: &Kind,
    text: &'a str,
    tree: &Node,
    path: &Path,
) -> (Value, Reader<'a>) {
    let mut reader = Reader { dialect, text, spans: ByPath::default(), problems: Vec::new() };
    (reader.value(tree, kind, &kind.blank(), path), reader)
}

pub fn parse_value(notation: &Notation, typed: &str, slot: Slot, path: &Path) -> Result<Value, Problem> {
    let tree = notation.tree(typed).unwrap_or(Node { span: 0..typed.len(), form: Form::Unusable });
    let (value, reading) = read_tree(notation.dialect, slot.kind, typed, &tree, path);
    reading
        .problems
        .into_iter()
        // An unknown key would be dropped. Any other warning is about the spelling, which is not kept.
        .find(|problem| {
            problem.is_error() || problem.path.as_ref().is_some_and(|at| slot.find(&value, &at.below(path)).is_none())
        })
        .map_or(Ok(value), |problem| Err(Problem { severity: Severity::Error, line: None, ..problem }))
}

pub(super) struct Reader<'a> {
    dialect: Dialect,
    text: &'a str,
    spans: ByPath<Range<usize>>,
    problems: Vec<Problem>,
}

impl Reader<'_> {
    fn has_room_for(&self, severity: Severity) -> bool {
        self.problems.len() < MAX_PROBLEMS
            || severity == Severity::Error && !self.problems.iter().any(Problem::is_error)
    }

    fn report(&mut self, problem: Problem, offset: usize, path: &Path) {
        if self.has_room_for(problem.severity) {
            self.problems.push(problem.at(path.clone()).on_line(line_at(self.text, offset)));
        }
    }

    /// What does not fit is reported, and `default` stands in for it.
    fn value(&mut self, node: &Node, kind: &Kind, default: &Value, path: &Path) -> Value {
        self.spans.insert(path.clone(), node.span.clone());
        if let Some(doubt) = self.doubt(node, kind) {
            self.report(doubt, node.span.start, path);
        }
        self.fitted(node, kind, default, path).unwrap_or_else(|problem| {
            self.report(problem, node.span.start, path);
            default.clone()
        })
    }

    /// What is odd about how a value is spelt.
    fn doubt(&self, node: &Node, kind: &Kind) -> Option<Problem> {
        let written = &self.text[node.span.clone()];
        match (&node.form, kind) {
            (Form::List(_), Kind::List(item)) if matches!(**item, Kind::Number) => {
                decimal_commas(written).map(Problem::warning)
            }
            (Form::List(_), Kind::Vector) => decimal_commas(written).map(Problem::warning),
            (Form::Scalar(Value::Number(number)), _)
                if self.dialect == Dialect::Json && !bare_points::find(written).is_empty() =>
            {
                Some(Problem::new(
                    Severity::Note,
                    format!("`{written}` is read as {number}, which a game's loader may insist on"),
                ))
            }
            _ => None,
        }
    }

    fn fitted(&mut self, node: &Node, kind: &Kind, default: &Value, path: &Path) -> Result<Value, Problem> {
        Ok(match (kind, &node.form) {
            (Kind::Optional(_), Form::Scalar(Value::Null)) => Value::Null,
            (Kind::Optional(inner), _) => return self.fitted(node, inner, default, path),
            (Kind::Number, Form::Scalar(value @ Value::Number(_)))
            | (Kind::Bool, Form::Scalar(value @ Value::Bool(_)))
            | (Kind::Text, Form::Scalar(value @ Value::String(_))) => value.clone(),
            (Kind::Integer, Form::Scalar(value)) if let Some(whole) = value.as_f64().filter(|n| n.fract() == 0.0) => {
                (whole as i64).into()
            }
            (Kind::Word(words), Form::Word(name) | Form::Scalar(Value::String(name))) => {
                let mut all = words.iter().map(|(word, _)| *word);
                let valid = all.clone();
                all.find(|word| word.eq_ignore_ascii_case(name)).ok_or_else(|| not_among(name, valid))?.into()
            }
            (Kind::Vector, Form::List(items)) if items.len() == 3 => self.items(items, &Kind::Number, path),
            (Kind::Point, Form::List(items)) if items.len() == 2 => self.items(items, &Kind::Number, path),
            (Kind::Curve, Form::List(items)) => self.items(items, &Kind::Point, path),
            (Kind::List(item), Form::List(items)) => self.items(items, item, path),
            (Kind::Record(fields), Form::Record { .. }) => self.fields(node, fields, None, default.clone(), path),
            (Kind::Choice { tag, variants }, Form::Record { .. } | Form::Word(_)) => {
                let mut start = default.clone();
                if let Some((name, span)) = node.variant(tag) {
                    self.spans.insert(path.key(tag), span);
                    let variant = variants.iter().find(|variant| variant.name.eq_ignore_ascii_case(name));
                    let variant =
                        variant.ok_or_else(|| not_among(name, variants.iter().map(|variant| variant.name)))?;
                    if default[tag] != variant.name {
                        start = variant.blank(tag);
                    }
                    if let (Some(family), Some(Form::Scalar(Value::String(name)))) =
                        (variant.family, node.field("type").map(|node| &node.form))
                    {
                        let Some(declared) = family.find(name) else {
                            return Ok(self.unregistered(node, &variant.fields, start, path));
                        };
                        start =
                            std::iter::once((*tag, variant.name.into())).chain(defaults(&declared.fields)).collect();
                    }
                } else if let Some(unusable) = node.field(tag) {
                    return Err(not_among(
                        self.excerpt(unusable).as_str(),
                        variants.iter().map(|variant| variant.name),
                    ));
                }
                self.fields(node, kind.fields(&start), Some(tag), start, path)
            }
            _ => {
                let found = self.excerpt(node);
                let hint = super::comma_hint(found.as_bytes());
                return Err(Problem::error(format!("expected {}, found `{found}`{hint}", expectation(kind))));
            }
        })
    }

    /// A custom item that this program does not know. Its own properties stay in the text, unread.
    fn unregistered(&mut self, node: &Node, fields: &[Field], mut record: Value, path: &Path) -> Value {
        for (field, written) in fields.iter().filter_map(|field| Some((field, node.field(field.name)?))) {
            record[field.name] = self.value(written, &field.kind, &field.default, &path.key(field.name));
        }
        if record["name"] == "" {
            record["name"] = record["type"].clone();
        }
        record
    }

    fn excerpt(&self, node: &Node) -> String {
        self.text[node.span.clone()].lines().next().unwrap_or_default().chars().take(40).collect()
    }

    fn items(&mut self, items: &[Node], kind: &Kind, path: &Path) -> Value {
        let blank = kind.blank();
        items.iter().enumerate().map(|(index, item)| self.value(item, kind, &blank, &path.index(index))).collect()
    }

    fn fields(&mut self, node: &Node, fields: &[Field], tag: Option<&str>, defaults: Value, path: &Path) -> Value {
        let mut record = defaults.clone();
        let (severity, kept) = match self.dialect {
            Dialect::Ron => (Severity::Error, ""),
            Dialect::Json => (Severity::Warning, " It is kept, and has no effect here."),
        };
        for entry in node.entries().iter().filter(|entry| tag.is_none_or(|tag| !entry.key.eq_ignore_ascii_case(tag))) {
            let field = fields.iter().find(|field| field.name.eq_ignore_ascii_case(&entry.key));
            let key = field.map_or(entry.key.as_str(), |field| field.name);
            let path = path.key(key);
            let Some(field) = field else {
                if self.has_room_for(severity) {
                    let hint = suggestion(key, fields.iter().map(|field| field.name).chain(tag));
                    self.report(
                        Problem::new(severity, format!("unknown field `{key}`.{hint}{kept}")),
                        entry.start,
                        &path,
                    );
                }
                continue;
            };
            if key != entry.key && self.dialect == Dialect::Json {
                let message = format!("`{}` is read as `{key}`, which a game's loader may insist on", entry.key);
                self.report(Problem::new(Severity::Note, message), entry.start, &path);
            }
            if self.spans.contains_key(&path) {
                self.report(
                    Problem::new(severity, format!("`{key}` is written twice: remove one")),
                    entry.start,
                    &path,
                );
                Slot::of(field).walk(&record[key], &path, &mut |overridden, _, _| _ = self.spans.remove(overridden));
            }
            // Every item takes all its defaults, so a list that is too long could fill the memory before it was checked.
            if let Form::List(items) = &entry.node.form
                && items.len() > MAX_ITEMS_READ
                && let Some(fault) = Slot::of(field).length_fault(items.len())
            {
                self.report(Problem::error(fault), entry.node.span.start, &path);
                continue;
            }
            record[key] = self.value(&entry.node, &field.kind, &defaults[key], &path);
        }
        record
    }
}

fn expectation(kind: &Kind) -> String {
    match kind {
        Kind::Number | Kind::Optional(_) => "a finite number".to_owned(),
        Kind::Integer => "a whole number".to_owned(),
        Kind::Bool => "true or false".to_owned(),
        Kind::Text => "text in double quotes".to_owned(),
        Kind::Vector => "three numbers in brackets".to_owned(),
        Kind::Point => "a point: two numbers in brackets".to_owned(),
        Kind::Curve => "a list of points".to_owned(),
        Kind::List(_) | Kind::Series(_) => "a list in square brackets".to_owned(),
        Kind::Record(_) => "a group of named fields".to_owned(),
        Kind::Word(words) => format!("one of {}", words.iter().map(|(word, _)| *word).collect::<Vec<_>>().join(", ")),
        Kind::Choice { variants, .. } => {
            format!(
                "the fields of one of {}",
                variants.iter().map(|variant| variant.name).collect::<Vec<_>>().join(", ")
            )
        }
    }
}
