//! Tunes as the link lays them out: a `body` and `wheels`, each a group of keys.

use serde_json::Value;

/// Each group, as a JSON pointer.
fn groups(tune: &Value) -> impl Iterator<Item = String> + use<> {
    let wheels = tune["wheels"].as_array().map_or(0, Vec::len);
    ["/body".to_owned()].into_iter().chain((0..wheels).map(|index| format!("/wheels/{index}")))
}

/// `tune` with only the keys that differ from `saved` or were `sent` before, so that a level keeps its own overrides.
pub(crate) fn edits(tune: &Value, saved: &Value, sent: &Value) -> Value {
    let mut edits = tune.clone();
    for group in groups(tune) {
        let in_group = |tune: &Value, key: &str| tune.pointer(&group).and_then(|group| group.get(key)).cloned();
        let keys = edits.pointer_mut(&group).and_then(Value::as_object_mut);
        keys.into_iter().for_each(|keys| {
            keys.retain(|key, value| in_group(sent, key).is_some() || in_group(saved, key).as_ref() != Some(value))
        });
    }
    edits
}

/// The keys for which the game has another number, each once and with the game's.
pub(crate) fn differences(tune: &Value, game: &Value) -> Vec<(String, f64)> {
    let mut all: Vec<(String, f64)> = Vec::new();
    for group in groups(tune) {
        for (key, ours) in tune.pointer(&group).and_then(Value::as_object).into_iter().flatten() {
            let theirs = game.pointer(&group).and_then(|group| group[key].as_f64());
            let differs =
                |theirs: &f64| ours.as_f64().is_some_and(|ours| (ours - theirs).abs() > 1e-4 * ours.abs().max(0.01));
            let other = theirs.filter(differs).filter(|_| all.iter().all(|known| known.0 != *key));
            all.extend(other.map(|theirs| (key.clone(), theirs)));
        }
    }
    all
}
