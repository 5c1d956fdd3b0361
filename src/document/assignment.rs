//! Assignments that stand for several, or that depend on the value: `wheel[*].radius=20`, `mass*=1.1` and `mass+=50`.

use serde_json::Value;

use crate::model::{
    Path, Problem, Step, quantity,
    schema::{Kind, Slot},
};

const EVERY: &str = "[*]";

/// What an assignment does with what is typed after it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Operation {
    Set,
    Multiply,
    Divide,
    Add,
    Subtract,
}

/// Its path, which may hold `[*]`, what it does, and what is typed after the sign.
pub(super) fn split(assignment: &str) -> Result<(&str, Operation, &str), Problem> {
    let (left, typed) = assignment
        .split_once('=')
        .ok_or_else(|| Problem::error(format!("`{assignment}` is not of the form PATH=VALUE")))?;
    let signs =
        [('*', Operation::Multiply), ('/', Operation::Divide), ('+', Operation::Add), ('-', Operation::Subtract)];
    let found =
        signs.into_iter().find_map(|(sign, operation)| Some((left.strip_suffix(sign)?.trim_end(), operation, typed)));
    Ok(found.unwrap_or((left, Operation::Set, typed)))
}

/// The properties that a path stands for. `find` gives a path as the tree spells it, and its value.
///
/// The items of a list need not all have the same keys, so those that lack it are passed over, unless they all do.
pub(super) fn matches<'a>(
    pattern: &str,
    find: &impl Fn(&Path) -> Result<(Path, &'a Value), Problem>,
) -> Result<Vec<Path>, Problem> {
    let Some((list, rest)) = pattern.split_once(EVERY) else { return Ok(vec![find(&pattern.parse()?)?.0]) };
    let (list, items) = find(&list.parse()?)?;
    let lacking = |what: &str| Problem::error(format!("`[*]` stands for a list's items, and {what}")).at(list.clone());
    let count = items.as_array().ok_or_else(|| lacking("this is not a list"))?.len();
    let (found, faults): (Vec<_>, Vec<_>) =
        (0..count).map(|index| matches(&format!("{list}[{index}]{rest}"), find)).partition(Result::is_ok);
    if found.is_empty() {
        return faults.into_iter().next().unwrap_or_else(|| Err(lacking("this has none")));
    }
    Ok(found.into_iter().flatten().flatten().collect())
}

/// Each number at `path` after `*=` or `+=`. Of a curve, these are its heights.
pub(super) fn computed(
    (slot, value): (Slot, &Value),
    path: &Path,
    operation: Operation,
    typed: &str,
) -> Result<Vec<(Path, f64)>, Problem> {
    let refuse = |why: String| Problem::error(why).at(path.clone());
    let Some(old) = value.as_f64() else {
        if !value.is_array() || slot.kind.holds_groups() {
            return Err(refuse("`*=` and `+=` need a number, a vector, a curve or a list of numbers".to_owned()));
        }
        let parts =
            slot.children(value).filter(|(step, ..)| !matches!((slot.kind, step), (Kind::Point, Step::Index(0))));
        let all = parts.map(|(step, slot, value)| computed((slot, value), &path.then(step), operation, typed));
        return Ok(all.collect::<Result<Vec<_>, _>>()?.concat());
    };
    let unit = if matches!(operation, Operation::Add | Operation::Subtract) { slot.meta.scale.unit } else { "" };
    let operand = quantity::parse(typed.trim(), unit).ok_or_else(|| {
        let wanted = if unit.is_empty() { "a plain number".to_owned() } else { format!("a number in {unit}") };
        refuse(format!("`{typed}` is not {wanted}, with a point and not a decimal comma"))
    })?;
    let new = match operation {
        Operation::Set => operand,
        Operation::Multiply => old * operand,
        Operation::Divide => old / operand,
        Operation::Add => old + operand,
        Operation::Subtract => old - operand,
    };
    if !new.is_finite() {
        return Err(refuse(format!("`{typed}` gives no finite number")));
    }
    // Seven figures are all that a game keeps, and spare the file 0.30000000000000004.
    let new =
        if matches!(slot.kind, Kind::Integer) { new.round() } else { format!("{new:.6e}").parse().unwrap_or(new) };
    Ok(vec![(path.clone(), new + 0.0)])
}
