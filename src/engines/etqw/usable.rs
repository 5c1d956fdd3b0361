//! Values that the game cannot work with, and what is used in their place.

use std::borrow::Cow;

use serde_json::Value;

use super::values::Block;
use crate::model::{Path, Problem};

/// Keys that the game needs above 0, each with what stands in for a value that is not.
const POSITIVE: [(&str, &str, f64); 5] = [
    ("part", "mass", 1.0),
    ("mass", "mass", 1.0),
    ("wheel", "footprint", 8.0),
    ("track", "footprint", 8.0),
    ("entityDef", "gravity", 1066.0),
];
/// Pairs of keys that the game takes only if both are from 0 to 1, and what it is otherwise left with.
const DRAGS: [([&str; 2], f64); 2] =
    [(["linear_friction", "angular_friction"], 0.6), (["linear_friction_water", "angular_friction_water"], 0.0)];

/// The values with those stand-ins, and a warning for each.
pub(super) fn usable(values: &Value) -> (Cow<'_, Value>, Vec<Problem>) {
    let mut usable = Cow::Borrowed(values);
    let mut warnings = Vec::new();
    let mut replace = |path: &Path, stand_in: f64| {
        path.get_mut(usable.to_mut()).into_iter().for_each(|value| *value = stand_in.into());
    };
    let geared = Block(values).controller().has_gears().then_some(("entityDef", "overdrive_factor", 1.0));
    for (kind, key, stand_in) in POSITIVE.into_iter().chain(geared) {
        let blocks = match values[kind].as_array() {
            Some(all) => (0..all.len()).map(|index| Path::of(kind).index(index)).collect(),
            None => vec![Path::of(kind)],
        };
        for path in blocks.iter().map(|block| block.key(key)) {
            if path.get(values).and_then(Value::as_f64).is_some_and(|number| number <= 0.0) {
                replace(&path, stand_in);
                let message = format!("the game needs this to be above 0, so {stand_in} is used here");
                warnings.push(Problem::warning(message).at(path));
            }
        }
    }
    let entity = Block(values).entity();
    for (pair, kept) in DRAGS {
        if let Some(key) = pair.iter().find(|key| !(0.0..=1.0).contains(&entity.number(key))) {
            pair.iter().for_each(|key| replace(&Path::of("entityDef").key(key), kept));
            let [linear, angular] = pair;
            let message = format!("this is not from 0 to 1, so the game uses {kept} for both {linear} and {angular}");
            warnings.push(Problem::warning(message).at(Path::of("entityDef").key(key)));
        }
    }
    (usable, warnings)
}
