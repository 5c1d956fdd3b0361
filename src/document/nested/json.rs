//! JSON text as nodes. Comments and trailing commas are allowed, since hand-kept files have them.

use jsonc_parser::{CollectOptions, ParseOptions, ast::Value as Json, common::Ranged, parse_to_ast};
use serde_json::Value;

use super::{Entry, Form, Node, Parsed};

pub(super) fn parse(text: &str) -> Parsed {
    // A missing comma is most often a decimal comma or a lost line, and guessing would misread it.
    let options = ParseOptions { allow_missing_commas: false, ..ParseOptions::default() };
    match parse_to_ast(text, &CollectOptions::default(), &options) {
        Ok(parsed) => Ok(parsed.value.as_ref().map(node)),
        Err(error) => Err((error.range().start, format!("this is not valid JSON: {}", error.kind()))),
    }
}

fn node(json: &Json) -> Node {
    let form = match json {
        Json::NullKeyword(_) => Form::Scalar(Value::Null),
        Json::BooleanLit(flag) => Form::Scalar(flag.value.into()),
        Json::StringLit(text) => Form::Scalar(text.value.as_ref().into()),
        Json::NumberLit(literal) => {
            let number = literal.value.parse::<f64>().ok().filter(|number| number.is_finite());
            number.map_or(Form::Unusable, |number| Form::Scalar(number.into()))
        }
        Json::Array(list) => Form::List(list.elements.iter().map(node).collect()),
        Json::Object(object) => {
            let entries = object.properties.iter().map(|property| Entry {
                key: property.name.as_str().to_owned(),
                start: property.start(),
                node: node(&property.value),
            });
            Form::Record { name: None, open: json.start(), entries: entries.collect() }
        }
    };
    Node { span: json.start()..json.end(), form }
}
