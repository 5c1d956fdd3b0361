//! Single values as the engine spells them, both ways. A new value follows the style of the one that it replaces.

use serde_json::Value;

use super::{keys::Type, syntax};
use crate::{document::draft::not_among, model::schema::Kind};

pub(super) fn kind(form: Type) -> Kind {
    match form {
        Type::Number => Kind::Number,
        Type::Integer => Kind::Integer,
        Type::Bool => Kind::Bool,
        Type::Curve => Kind::Curve,
        Type::Word(words) => Kind::Word(words.split(',').map(|word| (word, String::new())).collect()),
        Type::Name | Type::Reference | Type::Struct(_) | Type::Object(_) => Kind::Text,
    }
}

pub(super) fn number(atom: &str) -> Option<f64> {
    atom.trim_end_matches(['f', 'F']).parse().ok().filter(|number: &f64| number.is_finite())
}

fn unquoted(atom: &str) -> String {
    match atom.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inner) => inner.split("\\\\").map(|part| part.replace("\\\"", "\"")).collect::<Vec<_>>().join("\\"),
        None => atom.to_owned(),
    }
}

/// An empty atom is zero.
pub(super) fn read(atom: &str, form: Type) -> Result<Value, String> {
    let bare = atom.trim_matches('"').trim();
    let amount = || {
        let fault = || syntax::decimal_comma(bare).unwrap_or_else(|| format!("`{atom}` is not a number"));
        if bare.is_empty() { Ok(0.0) } else { number(bare).ok_or_else(fault) }
    };
    Ok(match form {
        Type::Number => amount()?.into(),
        Type::Integer => (amount()? as i64).into(),
        Type::Bool => match &*bare.to_lowercase() {
            "true" | "1" | "yes" | "on" => true.into(),
            "false" | "0" | "no" | "off" | "" => false.into(),
            _ => return Err(format!("`{atom}` is neither True nor False")),
        },
        Type::Word(words) => {
            // Early builds have other prefixes, such as `ST_Steered`.
            let stem = |word: &str| word.rsplit('_').next().unwrap_or_default().to_lowercase();
            let ordinal = if bare.is_empty() { Some(0) } else { bare.parse().ok() };
            let found =
                words.split(',').enumerate().find(|(index, word)| ordinal == Some(*index) || stem(word) == stem(bare));
            found.ok_or_else(|| not_among(bare, words.split(',')).message)?.1.into()
        }
        Type::Name | Type::Reference => unquoted(atom).into(),
        Type::Curve | Type::Struct(_) | Type::Object(_) => return Err("this is not a single value".to_owned()),
    })
}

/// With as many decimals as `old` has, unless it needs more.
fn write_number(number: f64, old: &str) -> String {
    let decimals = old.split_once('.').map_or(0, |parts| parts.1.bytes().take_while(u8::is_ascii_digit).count());
    Some(format!("{number:.decimals$}"))
        .filter(|padded| padded.parse() == Ok(number))
        .unwrap_or_else(|| number.to_string())
}

/// `old` is the text that it replaces, or one whose style it is to follow.
pub(super) fn write(value: &Value, kind: &Kind, is_name: bool, old: &str) -> Result<String, String> {
    let is_ordinal = old.parse::<u8>().is_ok();
    Ok(match (value, kind) {
        (Value::Number(number), Kind::Integer) => write_number(number.as_f64().unwrap_or(0.0).round(), ""),
        (Value::Number(number), Kind::Number) => write_number(number.as_f64().unwrap_or(0.0), old),
        (Value::Bool(on), Kind::Bool) if is_ordinal => u8::from(*on).to_string(),
        (Value::Bool(on), Kind::Bool) if old.starts_with(['t', 'f']) => on.to_string(),
        (Value::Bool(on), Kind::Bool) => if *on { "True" } else { "False" }.to_owned(),
        (Value::String(word), Kind::Word(words)) => match words.iter().position(|known| known.0 == word) {
            Some(ordinal) if is_ordinal => ordinal.to_string(),
            Some(_) if old.starts_with("ST_") => word.trim_start_matches('V').to_owned(),
            Some(_) => word.clone(),
            None => return Err(not_among(word, words.iter().map(|known| known.0)).message),
        },
        (Value::String(text), Kind::Text) if text.contains(char::is_control) => {
            return Err("a value must stay on one line".to_owned());
        }
        (Value::String(text), Kind::Text) => {
            let plain =
                !text.is_empty() && text.chars().all(|letter| letter.is_alphanumeric() || "_.'-".contains(letter));
            let quoted = old.starts_with('"') || is_name && old.is_empty();
            if plain && !quoted {
                text.clone()
            } else {
                format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
            }
        }
        (Value::Array(points), Kind::Curve) => {
            let style = old.split_once("Val=").map_or("0.0", |parts| parts.1);
            let style = style.split([',', ')']).next().unwrap_or_default();
            let part = |part: &Value| write(part, &Kind::Number, false, style);
            let point = |point: &Value| Ok(format!("(InVal={},OutVal={})", part(&point[0])?, part(&point[1])?));
            format!("(Points=({}))", points.iter().map(point).collect::<Result<Vec<_>, String>>()?.join(","))
        }
        (Value::Object(members), Kind::Record(fields)) => {
            let given = fields.iter().filter_map(|field| Some((field, members.get(field.name)?)));
            let members =
                given.map(|(field, value)| Ok(format!("{}={}", field.name, write(value, &field.kind, false, "")?)));
            format!("({})", members.collect::<Result<Vec<_>, String>>()?.join(","))
        }
        _ => return Err(format!("{value} cannot be written here")),
    })
}
