//! Changing one value in whichever text holds it.

use serde_json::Value;

use super::{
    inline::inline,
    keys::Type,
    lexer::{self, Place, Token},
    library::Library,
    overrides, read,
    splice::{self, Change, insertion, with_blanks},
    tree::{Group, Node, Row, Tree},
};
use crate::{
    document::{Patch, Text},
    model::{Path, Problem, Step},
};

pub(super) fn patch(texts: &mut [Text], variant: &str, path: &Path, how: Patch) -> Result<(), Problem> {
    let library = Library::new(texts)?;
    let tree = Tree::reaching(&library, variant, path)?;
    let mut changes =
        within(&library, &tree.root, path.steps(), how).map_err(|why| Problem::error(why).at(path.clone()))?;
    changes.sort_by_key(|change| (change.0.file, change.0.start));
    changes.dedup();
    if changes.windows(2).any(|pair| pair[0].0.file == pair[1].0.file && pair[1].0.start < pair[0].0.end) {
        let message = "a template gives several of these one value, so inline the template first";
        return Err(Problem::error(message).at(path.clone()));
    }
    let own: Vec<_> = changes.iter().filter(|change| !overrides::is_lent(&library, change.0)).cloned().collect();
    if own.len() == changes.len() {
        splice::apply(texts, own);
        return Ok(());
    }
    let mut wanted = texts.to_vec();
    splice::apply(&mut wanted, changes);
    splice::apply(texts, own);
    let rename = |texts: &mut [Text], user: &Path, name: &str| patch(texts, variant, user, Patch::Set(&name.into()));
    overrides::take_over(texts, &wanted, variant, rename).map_err(|problem| problem.at(path.clone()))
}

fn within(library: &Library, group: &Group, steps: &[Step], patch: Patch) -> Result<Vec<Change>, String> {
    const ONLY_KEYS: &str = "only its keys can be set. Blocks are added and removed one at a time";
    let (name, node, rest) = match (steps, patch) {
        ([Step::Key(name), rest @ ..], _) => (name, group.get(name).ok_or("there is no such property")?, rest),
        ([], Patch::Set(Value::Object(values))) => {
            let each = values.iter().map(|(key, value)| within(library, group, &[Step::key(key)], Patch::Set(value)));
            return Ok(each.collect::<Result<Vec<_>, _>>()?.concat());
        }
        _ => return Err(ONLY_KEYS.to_owned()),
    };
    match (node, rest, patch) {
        (Node::Group(inner), ..) => within(library, inner, rest, patch),
        (Node::Series(items), [Step::Index(index), rest @ ..], _) => {
            within(library, items.get(*index).ok_or("there is no such block")?, rest, patch)
        }
        (Node::Series(items), [], Patch::Set(Value::Array(values))) if values.len() == items.len() => {
            let each = items.iter().zip(values).map(|(item, value)| within(library, item, &[], Patch::Set(value)));
            Ok(each.collect::<Result<Vec<_>, _>>()?.concat())
        }
        (Node::Series(_), ..) | (Node::Row(_), _, Patch::Insert(..)) => Err(ONLY_KEYS.to_owned()),
        (Node::Numbers(numbers), ..) => table(library.texts, numbers, rest, patch),
        (Node::Fixed(own, _), [], Patch::Set(value)) if own == value => Ok(Vec::new()),
        (Node::Fixed(..), ..) => Err("this can only be changed in the file's text".to_owned()),
        (Node::Row(row), _, Patch::Set(value)) => {
            let mut whole = read::value(row.kind, row.text());
            *Path::from_steps(rest).get_mut(&mut whole).ok_or("there is no such property")? = value.clone();
            set(library, group, name, row, &whole)
        }
        (Node::Row(Row { written: Some(written), .. }), _, Patch::Remove) if written.parent.is_none() => {
            if written.key.template.is_some() && written.value.template.is_none() {
                return Err("a template gives this key to all its users, so inline the template first".to_owned());
            }
            let key = written.key.at;
            let value = written.value.at;
            let tokens = &library.tokens[key.file];
            if tokens
                .get(tokens.partition_point(|token| token.at.start <= key.start))
                .is_none_or(|next| next.at != value)
            {
                return Err(
                    "its value is not written beside it, so it can only be removed in the file's text".to_owned()
                );
            }
            Ok(vec![(with_blanks(library.texts, Place { end: value.end, ..key }), String::new())])
        }
        (Node::Row(Row { written: Some(written), .. }), _, Patch::Inline) if written.parent.is_none() => {
            written.key.site.map(|site| inline(library, site)).into_iter().collect()
        }
        (Node::Row(_), ..) => Ok(Vec::new()),
    }
}

fn number(value: &Value) -> Result<String, String> {
    let number = value.as_f64().filter(|number| number.abs() <= 1e12).ok_or("this must be a number within ±10¹²")?;
    // What a slider gives in single precision is written without the digits that it never had.
    Ok(if f64::from(number as f32) == number && number.fract() != 0.0 {
        (number as f32).to_string()
    } else {
        (number + 0.0).to_string()
    })
}

/// The words that the game reads as this value.
fn spelt(kind: Type, value: &Value) -> Result<Vec<String>, String> {
    match (kind, value) {
        (Type::Flag, Value::Bool(on)) => Ok(vec![u8::from(*on).to_string()]),
        (Type::Text, Value::String(text)) if text.contains(['"', '\n', '\r', '\0']) => {
            Err("the game's text cannot hold a quotation mark or a line break".to_owned())
        }
        (Type::Text, Value::String(text)) => Ok(vec![text.clone()]),
        (Type::Vector, Value::Array(parts)) if parts.len() == 3 => parts.iter().map(number).collect(),
        (Type::Number | Type::Integer, _) => Ok(vec![number(value)?]),
        _ => Err(format!("{value} is not of this key's type")),
    }
}

fn set(library: &Library, group: &Group, name: &str, row: &Row, value: &Value) -> Result<Vec<Change>, String> {
    let texts = library.texts;
    let new = spelt(row.kind, value)?;
    let old = read::value(row.kind, row.text());
    let wanted = read::value(row.kind, &new.join(" "));
    // A value that the game misreads is mended by setting what it is read as.
    let clean = read::misread(row.kind, row.text()).is_none();
    if old == wanted && clean {
        return Ok(Vec::new());
    }
    let Some(token) = row.written.as_ref().filter(|written| written.parent.is_none()).map(|written| &written.value)
    else {
        let close =
            group.close.ok_or("this belongs in the vehicle's entityDef, and no .def file with one was found")?;
        let key = row.written.as_ref().map_or(name, |inherited| &inherited.key.text);
        let entry = match (group.bare, row.kind) {
            (true, Type::Text) => [key.to_owned(), format!("\"{}\"", new.join(" "))],
            (true, _) => [key.to_owned(), new.join(" ")],
            (false, _) => [format!("\"{key}\""), format!("\"{}\"", new.join(" "))],
        };
        return Ok(vec![insertion(texts, close, &entry.join("\t"))]);
    };
    let built = || {
        let template = token.template.unwrap_or_default();
        format!("the template `{template}` makes this from its parameters, so it can only be changed by inlining it")
    };
    let words: Vec<Place> = read::words(token.source, texts).collect();
    if row.kind == Type::Vector && words.len() == 3 && token.text.split_whitespace().count() == 3 {
        let parts = words.into_iter().zip(token.text.split_whitespace()).zip(new).enumerate();
        let changed = parts.filter(|(axis, ((_, now), _))| old[axis] != wanted[axis] || !lexer::number(now).1);
        return changed
            .map(|(_, ((word, now), new))| if word.of(texts) == now { Ok((word, new)) } else { Err(built()) })
            .collect();
    } else if token.built {
        return Err(built());
    }
    let needs_quotes = !library.is_quoted(token.source) && matches!(row.kind, Type::Text | Type::Vector);
    Ok(vec![(token.source, if needs_quotes { format!("\"{}\"", new.join(" ")) } else { new.join(" ") })])
}

fn table(texts: &[Text], numbers: &[Token], steps: &[Step], patch: Patch) -> Result<Vec<Change>, String> {
    let (first, last) =
        numbers.first().zip(numbers.last()).ok_or("this table is empty, so give it an entry in the file's text")?;
    let gap = numbers.get(1).map(|second| Place { start: first.at.end, end: second.at.start, ..first.at }.of(texts));
    let gap = gap.filter(|gap| gap.trim() == ",").unwrap_or(", ");
    let replaced = |old: &Token, new: &Value| {
        let same = new.as_f64() == Some(lexer::number(&old.text).0);
        number(new).map(|new| (!same).then_some((old.source, new)))
    };
    let change = match (steps, patch) {
        ([Step::Index(index)], Patch::Set(value)) if *index < numbers.len() => replaced(&numbers[*index], value)?,
        ([], Patch::Set(Value::Array(values))) if values.len() == numbers.len() => {
            return numbers.iter().zip(values).filter_map(|(old, new)| replaced(old, new).transpose()).collect();
        }
        ([], Patch::Set(Value::Array(values))) if !values.is_empty() => {
            let all = values.iter().map(number).collect::<Result<Vec<_>, _>>()?;
            Some((Place { end: last.at.end, ..first.at }, all.join(gap)))
        }
        ([], Patch::Insert(index, value)) => Some(match numbers.get(index) {
            Some(next) => (Place { end: next.at.start, ..next.at }, number(value)? + gap),
            None => (Place { start: last.at.end, ..last.at }, format!("{gap}{}", number(value)?)),
        }),
        (&[Step::Index(index)], Patch::Remove) if numbers.len() > 1 && index < numbers.len() => {
            let own = numbers[index].at;
            let with_comma = match numbers.get(index + 1) {
                Some(next) => Place { end: next.at.start, ..own },
                None => Place { start: numbers[index - 1].at.end, ..own },
            };
            Some((with_comma, String::new()))
        }
        (_, Patch::Inline) => None,
        _ => return Err("a table is a list of at least one number".to_owned()),
    };
    Ok(change.into_iter().collect())
}
