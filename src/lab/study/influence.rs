//! Which properties move a result most, found by changing each a little and running the bench.

use std::sync::Arc;

use rayon::prelude::*;

use super::{Knob, Progress, tuned};
use crate::{
    Document,
    lab::bench::{Better, Metric},
    model::{Blueprint, Vehicle},
};

#[derive(Debug, Clone)]
pub(crate) struct Influence {
    pub knob: Knob,
    /// The value that was tried: a little higher, or lower where higher is refused.
    pub tried: f64,
    /// What that did to the result. Where there was none, the result that it gave.
    pub change: f32,
}

pub(crate) struct Influences {
    /// Why the vehicle has no such result. Then each property is tried at both ends of its reach, to bring one about.
    pub missing: Option<String>,
    /// The strongest first.
    pub all: Vec<Influence>,
}

/// The vehicle without what cannot change this metric, so that those properties need no run.
pub(super) fn essentials(blueprint: &Blueprint, metric: Metric) -> Vehicle {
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

/// `None` if it was called off.
pub(crate) fn of(document: &Document, metric: Metric, progress: &Progress) -> Option<Influences> {
    let base = progress.measure(document.blueprint(), &[metric])?.remove(0);
    let unchanged = essentials(document.blueprint(), metric);
    let tunes = |knob: Knob| {
        let values = if base.is_ok() { [1.0, -1.0].map(|steps| knob.nudged(steps)) } else { [knob.high, knob.low] };
        let tune = |value| Some((value, tuned(document, std::slice::from_ref(&knob), &[value]).ok()?));
        // The bench turns and tips one way only, so a lopsided load would look like a cure.
        let matters = |(_, blueprint): &(f64, Arc<Blueprint>)| {
            (is_balanced(blueprint) || !is_balanced(document.blueprint())) && essentials(blueprint, metric) != unchanged
        };
        let tunes = values.into_iter().filter_map(tune).take(if base.is_ok() { 1 } else { 2 }).filter(matters);
        tunes.map(|(tried, blueprint)| (knob.clone(), tried, blueprint)).collect::<Vec<_>>()
    };
    let trials: Vec<_> = Knob::all(document).into_par_iter().flat_map_iter(tunes).collect();
    progress.expect(trials.len() + 1);
    let from = base.clone().unwrap_or(0.0);
    let measured = trials.into_par_iter().with_max_len(1).map(|(knob, tried, blueprint)| {
        let outcome = progress.measure(&blueprint, &[metric])?.remove(0);
        Some(outcome.ok().map(|value| Influence { knob, tried, change: value - from }))
    });
    let mut all: Vec<Influence> = measured.collect::<Option<Vec<_>>>()?.into_iter().flatten().collect();
    all.retain(|influence| base.is_err() || influence.change.abs() >= 0.5 * metric.resolution());
    all.sort_by(|a, b| b.change.abs().total_cmp(&a.change.abs()));
    if base.is_err() && metric.better == Better::Lower {
        all.reverse();
    }
    Some(Influences { missing: base.err(), all })
}
