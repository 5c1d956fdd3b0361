//! Edits that go with another: an axle's own tyre, a new law fitted to the old, and a ride height that is held.

use serde_json::Value;

use super::{
    Plot, axle_name,
    keys::{self, Changes, Key},
    shaping::Shaper,
};
use crate::{
    Document,
    document::{Edit, Origin},
    model::{Blueprint, Path, Step, schema::Role},
};

/// The edits that give an axle its own copy of the tyre or the suspension that it shares by name with another.
pub(crate) fn unshare(document: &Document, plot: Plot, axle: usize) -> Vec<(Path, Edit)> {
    let blueprint = document.blueprint();
    let rows = blueprint.rows();
    let key = if plot.slip_axis().is_some() { "tyre" } else { "suspension" };
    let path_of = |wheel: usize| Path::of("axles").index(blueprint.wheels[wheel].axle).key(key);
    let name_of = |wheel: usize| path_of(wheel).get(document.values());
    let Some(own) = rows.get(axle).filter(|_| plot.is_of_wheels()) else { return Vec::new() };
    let is_shared = (0..blueprint.wheels.len()).any(|wheel| !own.contains(&wheel) && name_of(wheel) == name_of(own[0]));
    let Some((Role::NameIn(&[list]), name)) =
        document.find(&path_of(own[0])).ok().filter(|_| is_shared).map(|(_, slot, name)| (slot.meta.role, name))
    else {
        return Vec::new();
    };
    let items = Path::of(list).get(document.values()).and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
    let Some(mut copy) = items.iter().find(|item| item["name"] == *name).cloned() else { return Vec::new() };
    let stem = format!("{} {}", name.as_str().unwrap_or_default(), axle_name(axle, rows.len()).to_lowercase());
    let mut names = [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem} {number}")));
    copy["name"] = names.find(|name| items.iter().all(|item| item["name"] != *name)).into();
    let users = own.iter().filter(|&&wheel| name_of(wheel) == Some(name));
    let named = users.map(|&wheel| (path_of(wheel), copy["name"].clone())).collect();
    vec![(Path::of(list), Edit::Add(copy)), (Path::ROOT, Edit::SetAll(named))]
}

/// Fits the law of another kind that now stands at `path` to the curves that the vehicle had `before`.
pub(crate) fn carry_over(before: &Blueprint, document: &mut Document, path: &Path) {
    for plot in [Plot::LongitudinalFriction, Plot::LateralFriction, Plot::Spring, Plot::Damper, Plot::Torque] {
        let now = document.blueprint().clone();
        if !plot.exists(before) || !plot.exists(&now) || before.wheels.len() != now.wheels.len() {
            continue;
        }
        let differs = |&item: &usize| {
            let [old, new] = [before, &now].map(|blueprint| plot.line(blueprint, item));
            old.places(24).any(|x| (old.at(x) - new.at(x)).abs() > 0.005 * old.peak()[1])
        };
        let count = if plot.is_of_wheels() { now.wheels.len() } else { 1 };
        // Those that differ share the one law that was changed, so the first stands for all.
        let Some(item) = (0..count).find(differs) else { continue };
        let changes = Shaper::of_items(document, plot, vec![item], path.clone()).fit(&plot.line(before, item).points());
        // A fit that is refused leaves the new kind as it starts.
        _ = document.edit(&Path::ROOT, Edit::SetAll(changes));
    }
}

/// What puts each wheel back where it stood under the body `before` a spring changed.
pub(crate) fn hold_ride_height(before: &Blueprint, document: &Document) -> Changes {
    let now = &**document.blueprint();
    let rest = |blueprint: &Blueprint| -> Vec<f64> {
        blueprint.wheels.iter().map(|wheel| wheel.hub_at(wheel.sag()).y.into()).collect()
    };
    let hubs = |blueprint: &Blueprint| blueprint.wheels.iter().map(|wheel| wheel.hub).collect::<Vec<_>>();
    let springs = |blueprint: &Blueprint| blueprint.wheels.iter().map(|wheel| wheel.rates.spring).collect::<Vec<_>>();
    let wanted = rest(before);
    if wanted.len() != now.wheels.len() || springs(before) == springs(now) || before.mass() != now.mass() {
        return Vec::new();
    }
    let moved: Vec<bool> = wanted.iter().zip(rest(now)).map(|(old, new)| (old - new).abs() > 1e-4).collect();
    let shifts =
        |tried: &Blueprint| hubs(tried).into_iter().zip(hubs(now)).map(|(new, old)| new - old).collect::<Vec<_>>();
    let effect = |tried: &Blueprint| shifts(tried).iter().zip(&moved).any(|(shift, moved)| *moved && shift.y != 0.0);
    let only_lifts = |tried: &Blueprint| {
        let is_level = shifts(tried).iter().all(|shift| shift.with_y(0.0).length() < 1e-5);
        is_level && (&tried.vehicle().body, &tried.vehicle().tyres) == (&now.vehicle().body, &now.vehicle().tyres)
    };
    let mut keys = keys::find(document, &Path::ROOT, effect, only_lifts);
    // The game would not see an estimate change. A mount's place is preferred to its travel.
    keys.retain(|key| document.source(&key.paths[0]).origin != Origin::Estimated);
    let is_place = |key: &Key| matches!(key.paths[0].steps().last(), Some(Step::Index(_)));
    if keys.iter().any(is_place) {
        keys.retain(is_place);
    }
    let errors = |tried: &Blueprint| rest(tried).iter().zip(&wanted).map(|(new, old)| 10.0 * (new - old)).collect();
    if keys.is_empty() { Vec::new() } else { keys::solve(document, &keys, errors) }
}
