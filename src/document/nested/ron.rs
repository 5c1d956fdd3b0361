//! RON text as nodes.

use ron2::{
    __internal::Lexer,
    ast::{Expr, StructBody, StructField, parse_document},
    error::Span,
};
use serde_json::Value;

use super::{Entry, Form, Node, Parsed};

/// The parser's own limit.
const MAX_DEPTH: usize = 128;

pub(super) fn parse(text: &str) -> Parsed {
    if let Some(at) = too_deep(text) {
        return Err((at, format!("brackets are nested more than {MAX_DEPTH} deep")));
    }
    match parse_document(text) {
        Ok(document) => Ok(document.value.as_ref().map(node)),
        Err(error) => Err((error.span().start_offset, format!("this is not valid RON: {}", error.kind()))),
    }
}

/// Where the first bracket past the limit is. The parser does not count those of `a(b(c(`, and would overflow the stack.
fn too_deep(text: &str) -> Option<usize> {
    let mut open = Vec::new();
    let mut last = "";
    for token in Lexer::new(text) {
        match (open.last(), token.text) {
            (_, "(" | "[" | "{") if open.len() == MAX_DEPTH => return Some(token.span.start_offset),
            (_, "(" | "[" | "{") => open.push(token.text),
            // The parser takes a bracket that stands in a value's place for that value, and goes on inside.
            (Some(&"("), ")") | (Some(&"["), "]") | (Some(&"{"), "}") if last != ":" => _ = open.pop(),
            _ => {}
        }
        last = token.text;
    }
    None
}

fn node(expr: &Expr) -> Node {
    let span = expr.span().start_offset..expr.span().end_offset;
    let form = match expr {
        Expr::Bool(flag) => Form::Scalar(flag.value.into()),
        Expr::String(text) => Form::Scalar(text.value.as_str().into()),
        Expr::Number(literal) => {
            let number =
                ron::from_str::<f64>(&literal.raw).or_else(|_| ron::from_str::<i64>(&literal.raw).map(|n| n as f64));
            number.ok().filter(|number| number.is_finite()).map_or(Form::Unusable, |number| Form::Scalar(number.into()))
        }
        Expr::Option(option) => match option.value.as_ref().map(|some| node(&some.expr).form) {
            None => Form::Scalar(Value::Null),
            Some(Form::Scalar(value)) => Form::Scalar(value),
            Some(_) => Form::Unusable,
        },
        Expr::Seq(list) => Form::List(list.items.iter().map(|item| node(&item.expr)).collect()),
        Expr::Tuple(tuple) if !tuple.elements.is_empty() => {
            Form::List(tuple.elements.iter().map(|item| node(&item.expr)).collect())
        }
        Expr::Tuple(_) | Expr::Unit(_) => record(None, expr.span(), &[]),
        Expr::AnonStruct(group) => record(None, &group.open_paren, &group.fields),
        Expr::Struct(named) => match &named.body {
            None => Form::Word(named.name.name.to_string()),
            Some(StructBody::Fields(body)) => record(Some(&named.name.name), &body.open_brace, &body.fields),
            Some(StructBody::Tuple(body)) if body.elements.is_empty() => {
                record(Some(&named.name.name), &body.open_paren, &[])
            }
            Some(_) => Form::Unusable,
        },
        _ => Form::Unusable,
    };
    Node { span, form }
}

fn record(name: Option<&str>, open: &Span, fields: &[StructField]) -> Form {
    let entry = |field: &StructField| Entry {
        key: field.name.name.to_string(),
        start: field.name.span.start_offset,
        node: node(&field.value),
    };
    Form::Record { name: name.map(str::to_owned), open: open.start_offset, entries: fields.iter().map(entry).collect() }
}
