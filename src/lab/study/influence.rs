//! Which properties move a result most, found by changing each a little and running the bench.

use rayon::prelude::*;

use super::{Knob, Progress, tuned};
use crate::{
    Document,
    lab::bench::Metric,
    model::{Blueprint, Vehicle},
};

#[derive(Debug, Clone)]
pub(crate) struct Influence {
    pub knob: Knob,
    /// The value that was tried: a little higher, or lower where higher is refused.
    pub tried: f64,
    /// What that did to the result.
    pub change: f32,
}

/// The vehicle without what cannot change this metric, so that those properties need no run.
fn essentials(blueprint: &Blueprint, metric: Metric) -> Vehicle {
    let (mut vehicle, plain) = (blueprint.vehicle().clone(), Vehicle::default());
    vehicle.components.retain(crate::model::Component::acts);
    vehicle.axles.iter_mut().for_each(|axle| axle.debris = Default::default());
    vehicle.body.parts.iter_mut().for_each(|part| part.debris = Default::default());
    let damage = if metric.is_of_damage() { vehicle.damage } else { plain.damage };
    Vehicle {
        damage,
        seats: plain.seats,
        camera: plain.camera,
        sounds: plain.sounds,
        flipping: plain.flipping,
        model: plain.model,
        ..vehicle
    }
}

fn is_balanced(blueprint: &Blueprint) -> bool {
    blueprint.mass().centre.x.abs() < 1e-4
}

/// The strongest first, or why the result itself cannot be measured. `None` if it was called off.
pub(crate) fn of(document: &Document, metric: Metric, progress: &Progress) -> Option<Result<Vec<Influence>, String>> {
    let base = match progress.measure(document.blueprint(), &[metric])?.remove(0) {
        Ok(base) => base,
        Err(why) => return Some(Err(why)),
    };
    let unchanged = essentials(document.blueprint(), metric);
    let nudge = |knob: Knob| {
        let mut values = [1.0, -1.0].into_iter().map(|steps| knob.nudged(steps));
        let (tried, blueprint) =
            values.find_map(|value| Some((value, tuned(document, std::slice::from_ref(&knob), &[value]).ok()?)))?;
        // The bench turns and tips one way only, so a lopsided load would look like a cure.
        let unbalances = is_balanced(document.blueprint()) && !is_balanced(&blueprint);
        (!unbalances && essentials(&blueprint, metric) != unchanged).then_some((knob, tried, blueprint))
    };
    let trials: Vec<_> = Knob::all(document).into_par_iter().filter_map(nudge).collect();
    progress.expect(trials.len() + 1);
    let measured = trials.into_par_iter().with_max_len(1).map(|(knob, tried, blueprint)| {
        Some(progress.measure(&blueprint, &[metric])?.remove(0).ok().map(|value| Influence {
            knob,
            tried,
            change: value - base,
        }))
    });
    let mut all: Vec<Influence> = measured.collect::<Option<Vec<_>>>()?.into_iter().flatten().collect();
    all.retain(|influence| influence.change.abs() >= 0.5 * metric.resolution());
    all.sort_by(|a, b| b.change.abs().total_cmp(&a.change.abs()));
    Some(Ok(all))
}
