//! Manoeuvres for tracks, riders, hulls, rotors and hover.

use glam::{Vec3, Vec3Swizzles};
use rapier3d::math::Pose;

use super::{
    Outcome,
    rig::{Peak, Rig, Stop, crossing, mean, or_because, unable},
    straight,
};
use crate::{
    model::units::KMH,
    sim::{Controls, Lever},
};

const FULL_RIGHT: Controls = Controls { steer: 1.0, lever: Lever::Drive, test_pilot: true, ..Controls::COASTING };

/// To the right, in rad/s.
fn turn_rate(rig: &Rig) -> f32 {
    -rig.chassis().angular_velocity.y
}

pub(super) fn turning_circle(rig: &mut Rig) -> Result<Vec<Outcome>, Stop> {
    const SPEED: f32 = 10.0 / KMH;
    rig.require_drive()?;
    rig.require_steering()?;
    rig.begin_at_home()?;
    let (mut trim, mut samples) = (0.0f32, Vec::new());
    while rig.time() < 20.0 {
        let short = SPEED - rig.chassis().speed();
        trim = (trim + 0.15 * short * rig.dt()).clamp(0.0, 1.0);
        rig.step(Controls { throttle: (trim + 0.2 * short).clamp(0.0, 1.0), ..FULL_RIGHT })?;
        if rig.time() > 14.0 {
            samples.push((rig.chassis().speed(), turn_rate(rig)));
        }
    }
    let diameter =
        2.0 * mean(samples.iter().map(|sample| sample.0)) / mean(samples.iter().map(|sample| sample.1)).abs();
    Ok(vec![or_because((diameter < 2000.0).then_some(diameter), "it hardly turned")])
}

pub(super) fn clearance(rig: &mut Rig) -> Result<Vec<Outcome>, Stop> {
    rig.watch_it_settle()?;
    let body = Pose::from_parts(rig.chassis().origin, rig.chassis().rotation);
    let lowest = rig.blueprint.vehicle().body.parts.iter().filter(|part| part.is_solid()).flat_map(|part| {
        let solid = part.shape.solid();
        part.placements()
            .map(move |(position, rotation)| solid.compute_aabb(&(body * Pose::from_parts(position, rotation))).mins.y)
    });
    Ok(vec![or_because(lowest.reduce(f32::min).map(|gap| gap.max(0.0)), "it has no solid part")])
}

pub(super) fn pivot(rig: &mut Rig) -> Result<Vec<Outcome>, Stop> {
    rig.begin_at_home()?;
    let mut rates = Vec::new();
    while rig.time() < 8.0 {
        rig.step(FULL_RIGHT)?;
        if rig.time() > 5.0 {
            rates.push(turn_rate(rig).to_degrees());
        }
    }
    Ok(vec![Ok(mean(rates.into_iter()))])
}

pub(super) fn lean(rig: &mut Rig) -> Result<Vec<Outcome>, Stop> {
    const SPEED: f32 = 60.0 / KMH;
    rig.begin_settled()?;
    rig.launch(Vec3::ZERO, 0.0, SPEED);
    let mut leans = vec![(0.0, 0.0)];
    while rig.time() < 6.0 {
        rig.hold_speed(SPEED);
        rig.step(Controls { steer: 1.0, ..Controls::COASTING })?;
        leans.push((rig.chassis().roll().to_degrees(), rig.time()));
    }
    if rig.chassis().slide().abs() > 0.5 {
        return unable("it fell");
    }
    let held = mean(leans.iter().filter(|lean| lean.1 > 4.0).map(|lean| lean.0));
    Ok(vec![Ok(held), or_because(crossing(&leans, 0.9 * held), "it did not lean")])
}

pub(super) fn float(rig: &mut Rig) -> Result<Vec<Outcome>, Stop> {
    rig.begin_afloat()?;
    let (draught, trim) = (rig.vehicle().state.afloat.draught, rig.chassis().pitch().to_degrees());
    let speed =
        if rig.blueprint.can.swims { straight::flat_out(rig)? } else { Err("nothing drives it in water".to_owned()) };
    Ok(vec![Ok(draught), Ok(trim), speed])
}

pub(super) fn climb(rig: &mut Rig) -> Result<Vec<Outcome>, Stop> {
    rig.begin_settled()?;
    let mut fastest = Peak::default();
    while rig.time() - fastest.gained_at < 4.0 {
        if rig.time() > 60.0 {
            return unable(format!("it was still gaining speed at {:.0} m/s: give it some drag", fastest.value));
        }
        rig.step(Controls { rise: 1.0, test_pilot: true, ..Controls::COASTING })?;
        // Its springs may throw it up faster than it can climb.
        if rig.vehicle().state.situation.altitude > 0.5 {
            fastest.note(rig.chassis().velocity.y, rig.time(), 0.001);
        }
    }
    Ok(vec![or_because((fastest.value > 0.0).then_some(fastest.value), "it cannot lift its weight")])
}

pub(super) fn hover(rig: &mut Rig) -> Result<Vec<Outcome>, Stop> {
    rig.begin_at_home()?;
    rig.act(crate::lab::run::Action::SetVelocity(Vec3::new(0.6, rig.chassis().velocity.y, 0.8)));
    let start = rig.chassis().centre().xz();
    rig.coast(10.0)?;
    Ok(vec![Ok(rig.chassis().centre().xz().distance(start))])
}
