//! Why two vehicles differ in a result.

use std::sync::Arc;

use rayon::prelude::*;
use serde_json::Value;

use super::{Progress, influence::essentials};
use crate::{
    lab::{
        bench::{Manoeuvre, Metric, Outcome},
        specs,
    },
    model::{Blueprint, Vehicle, schema::to_value},
    sim::{
        channel::Column,
        proving_ground,
        telemetry::{Along, Telemetry},
    },
};

/// Each cause, with how much of the gap it accounts for.
pub(crate) type Shares = Vec<(String, Outcome)>;

/// A result of two vehicles, and what makes the first's differ from the second's.
pub(crate) struct Reasons {
    pub results: [Outcome; 2],
    /// The largest first. Empty unless they are two tunes of one vehicle.
    pub groups: Shares,
    /// Empty unless the result is the lap's time.
    pub phases: Shares,
}

/// The vehicle as a tree in which each axle has a tyre and a suspension of its own, so that one end's can be swapped.
fn spread_out(blueprint: &Blueprint, metric: Metric) -> Value {
    let mut vehicle = Vehicle {
        name: String::new(),
        description: String::new(),
        dismissed: Vec::new(),
        ..essentials(blueprint, metric)
    };
    let tyres = std::mem::take(&mut vehicle.tyres);
    let suspensions = std::mem::take(&mut vehicle.suspensions);
    for (index, axle) in vehicle.axles.iter_mut().enumerate() {
        vehicle.tyres.extend(tyres.iter().find(|tyre| tyre.name == axle.tyre).cloned());
        vehicle.suspensions.extend(suspensions.iter().find(|it| it.name == axle.suspension).cloned());
        axle.tyre = index.to_string();
        axle.suspension = index.to_string();
    }
    vehicle.tyres.iter_mut().zip(0..).for_each(|(tyre, index)| tyre.name = format!("{index}"));
    vehicle.suspensions.iter_mut().zip(0..).for_each(|(suspension, index)| suspension.name = format!("{index}"));
    to_value(&vehicle)
}

/// Each group's name, and JSON pointers to what it holds.
fn groups(blueprint: &Blueprint, trees: &[Value; 2]) -> Vec<(String, Vec<String>)> {
    let words = |key: &str| format!("{}{}", key[..1].to_uppercase(), key[1..].replace("ti_", "ti-").replace('_', " "));
    let keys =
        |value: &Value| value.as_object().into_iter().flat_map(|fields| fields.keys().cloned()).collect::<Vec<_>>();
    let mut groups = Vec::new();
    for key in keys(&trees[0]) {
        match key.as_str() {
            "axles" | "tyres" | "suspensions" => {
                for (end, wheels) in ["Front", "Rear"].into_iter().zip(specs::ends(blueprint)) {
                    let pointers = wheels.iter().map(|&wheel| format!("/{key}/{}", blueprint.wheels[wheel].axle));
                    let noun = if key == "tyres" { &key } else { key.trim_end_matches('s') };
                    groups.push((format!("{end} {noun}"), pointers.collect()));
                }
            }
            "drivetrain" if keys(&trees[0][&key]) == keys(&trees[1][&key]) => {
                groups.extend(keys(&trees[0][&key]).iter().map(|part| (words(part), vec![format!("/{key}/{part}")])));
            }
            _ => groups.push((words(&key), vec![format!("/{key}")])),
        }
    }
    groups.retain(|(_, pointers)| pointers.iter().any(|at| trees[0].pointer(at) != trees[1].pointer(at)));
    groups
}

/// `None` if it was called off.
pub(crate) fn of(pair: &[Arc<Blueprint>; 2], metric: Metric, progress: &Progress) -> Option<Reasons> {
    let (first, second) =
        rayon::join(|| progress.measure(&pair[0], &[metric]), || progress.measure(&pair[1], &[metric]));
    let results = [first?.remove(0), second?.remove(0)];
    let mut reasons = Reasons { results, groups: Vec::new(), phases: Vec::new() };
    let [Ok(own), Ok(base)] = reasons.results else { return Some(reasons) };
    if metric.id == "lap_s" {
        reasons.phases = lap_phases(pair, progress)?;
    }
    let axles = |blueprint: &Blueprint| blueprint.wheels.iter().map(|wheel| wheel.axle).collect::<Vec<_>>();
    if axles(&pair[0]) != axles(&pair[1]) || pair[0].vehicle().axles.len() != pair[1].vehicle().axles.len() {
        return Some(reasons);
    }
    let trees = pair.each_ref().map(|blueprint| spread_out(blueprint, metric));
    let groups = groups(&pair[0], &trees);
    progress.expect(groups.len() + 2);
    let share = |(name, pointers): (String, Vec<String>)| {
        let mut tree = trees[1].clone();
        for at in &pointers {
            tree.pointer_mut(at).into_iter().zip(trees[0].pointer(at)).for_each(|(old, new)| *old = new.clone());
        }
        let swapped = serde_json::from_value(tree).ok().and_then(|vehicle| Blueprint::in_range(vehicle).ok());
        let outcome = match swapped {
            Some(blueprint) => progress.measure(&Arc::new(blueprint), &[metric])?.remove(0),
            None => Err("it does not fit the other vehicle".to_owned()),
        };
        Some((name, outcome.map(|value| value - base)))
    };
    reasons.groups = groups.into_par_iter().with_max_len(1).map(share).collect::<Option<_>>()?;
    let size = |share: &(String, Outcome)| share.1.as_ref().map_or(0.0, |value| value.abs());
    reasons.groups.sort_by(|a, b| size(b).total_cmp(&size(a)));
    let rest = own - base - reasons.groups.iter().filter_map(|share| share.1.as_ref().ok()).sum::<f32>();
    if rest.abs() >= 0.5 * metric.resolution() {
        reasons.groups.push(("Their acting together".to_owned(), Ok(rest)));
    }
    Some(reasons)
}

/// The time that the first loses in each metre of the lap goes to what the two are doing there.
fn lap_phases(pair: &[Arc<Blueprint>; 2], progress: &Progress) -> Option<Shares> {
    let lap = Manoeuvre::named("lap")?;
    let (first, second) =
        rayon::join(|| lap.record(&pair[0], &progress.cancelled), || lap.record(&pair[1], &progress.cancelled));
    let (Some(first), Some(second)) = (first?.1, second?.1) else { return Some(Vec::new()) };
    let records = [&first.telemetry, &second.telemetry];
    let length = f64::from(proving_ground::circuit().length());
    let metres = length as usize;
    // Each record ends where its timed lap does.
    let place = |record: &Telemetry, metre: usize| record.distance() - length * (1.0 - metre as f64 / metres as f64);
    let mean = |id: &str, metre: usize| {
        let samples = records.iter().filter_map(|record| record.sample(Along::Distance, place(record, metre)));
        samples.map(|sample| sample.value(Column::of(id, 0)).abs()).sum::<f32>() / 2.0
    };
    let hardest = (0..metres).map(|metre| mean("lateral_g", metre)).fold(0.0, f32::max);
    let mut lost = [0.0; 3];
    for metre in 0..metres {
        let phase = match (mean("lateral_g", metre) > 0.5 * hardest, mean("brake", metre) > 2.0) {
            (true, _) => 1,
            (false, true) => 0,
            (false, false) => 2,
        };
        let [own, other] = records.map(|record| {
            let [from, to] = [metre, metre + 1].map(|metre| record.time_at(place(record, metre)).unwrap_or(0.0));
            to - from
        });
        lost[phase] += own - other;
    }
    Some(
        ["Braking", "Cornering", "Accelerating"]
            .into_iter()
            .zip(lost)
            .map(|(name, lost)| (name.to_owned(), Ok(lost as f32)))
            .collect(),
    )
}
