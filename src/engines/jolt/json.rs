//! JSON as a person would lay it out.

use serde_json::Value;

/// Each key on a line of its own, and a list of numbers or of points on one.
pub(crate) fn pretty(value: &Value) -> String {
    laid_out(value, "", &|value| text(value)) + "\n"
}

/// A single value. It is as safe in JavaScript, and in a page's script element, as it is in JSON.
pub(crate) fn text(value: &Value) -> String {
    let escape =
        |c: char| if matches!(c, '<' | '\u{2028}' | '\u{2029}') { format!("\\u{:04x}", c as u32) } else { c.into() };
    value.to_string().chars().map(escape).collect()
}

/// `leaf` writes each single value.
pub(crate) fn laid_out(value: &Value, indent: &str, leaf: &dyn Fn(&Value) -> String) -> String {
    let deeper = format!("{indent}  ");
    let lines = |items: Vec<String>| format!("\n{deeper}{}\n{indent}", items.join(&format!(",\n{deeper}")));
    match value {
        Value::Object(fields) => {
            let field = |(key, value): (&String, _)| {
                format!("{}: {}", text(&key.as_str().into()), laid_out(value, &deeper, leaf))
            };
            format!("{{{}}}", lines(fields.iter().map(field).collect()))
        }
        Value::Array(items) => {
            let written: Vec<String> = items.iter().map(|item| laid_out(item, &deeper, leaf)).collect();
            format!("[{}]", if items.iter().any(Value::is_object) { lines(written) } else { written.join(", ") })
        }
        single => leaf(single),
    }
}
