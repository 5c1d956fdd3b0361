//! How many hits it takes to destroy a vehicle, for each type of damage.

use glam::Vec3;

use super::{
    Better, Metric, Outcome,
    rig::{Rig, Stop},
};
use crate::{
    lab::run::Action,
    model::{Blueprint, schema::intern},
    sim::{Controls, Ground, Hit},
};

pub(super) const PREFIX: &str = "hits_to_destroy_";
pub(super) const IMMUNE: &str = "it is immune";
const DAMAGE: f32 = 100.0;
const MOST_HITS: u32 = 10_000;

pub(super) fn metrics(blueprint: &Blueprint) -> Vec<Metric> {
    let metric = |kind: &str| Metric {
        id: intern(&format!("{PREFIX}{}", kind.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "_"))),
        label: intern(&format!("Hits to destroy: {kind}")),
        unit: "",
        decimals: 0,
        better: Better::Higher,
    };
    blueprint.vehicle().damage.types().into_iter().map(metric).collect()
}

pub(super) fn hits_to_destroy(rig: &mut Rig) -> Result<Vec<Outcome>, Stop> {
    let (blueprint, settled) = (rig.blueprint, rig.settled_on(Ground::flat())?);
    let damage = &blueprint.vehicle().damage;
    let hull = blueprint.zones.iter().find(|plan| damage.zones[plan.zone].hull).unwrap_or(&blueprint.zones[0]);
    let side = settled.vehicle().chassis().point(hull.centre + Vec3::X * hull.half.x);
    let mut outcomes = Vec::new();
    for kind in damage.types() {
        rig.begin(settled.clone());
        // No time passes between them, so a fire that they start does not count.
        let mut hits = 0;
        let outcome = loop {
            let before = rig.vehicle().log().events.count;
            rig.act(Action::HitHull(Box::new(Hit::new(kind, DAMAGE, side))));
            hits += 1;
            if rig.vehicle().state.condition.is_doomed() {
                break Ok(hits as f32);
            } else if rig.vehicle().log().events.count == before {
                break Err(if hits == 1 { IMMUNE } else { "no Destroy behaviour follows" }.to_owned());
            } else if hits == MOST_HITS {
                break Err(format!("it outlasts {MOST_HITS} hits"));
            }
        };
        if outcome.is_ok() && outcomes.iter().all(Result::is_err) {
            (0..rig.steps(5.0)).try_for_each(|_| rig.try_step(Controls::COASTING))?;
            rig.keep();
        }
        outcomes.push(outcome);
    }
    Ok(outcomes)
}
