//! A four-post shaker: how the body and the tyres' load answer a road that moves at each frequency.

use std::{
    f32::consts::TAU,
    sync::{Arc, atomic::AtomicBool},
};

use glam::{Vec2, Vec3};

use super::{
    Outcome,
    rig::{Rig, Stop, or_because, unable},
};
use crate::{
    lab::run::Action,
    model::Blueprint,
    sim::{Controls, Ground, World, ground::PropKind},
};

/// The posts' highest speed at every frequency, in m/s. A real road is near that too.
const SPEED: f32 = 0.05;
/// In Hz.
const RANGE: (f32, f32) = (0.5, 20.0);
const STEPS: u32 = 32;
/// The body resonates below this, in Hz, and the wheels above it.
const PARTING: f32 = 5.0;

/// The answer at one frequency.
#[derive(Debug, Clone)]
pub(crate) struct Response {
    pub hertz: f32,
    /// The centre of mass's motion over the posts'.
    pub body: f32,
    /// For each axle from the front, how far its load swings either way, in percent of that at rest.
    pub loads: Vec<f32>,
    /// The hubs' motion over the posts', for the axle that moves most.
    hub: f32,
}

/// From the lowest frequency. `None` if it was called off, or cannot stand on the posts.
pub(crate) fn responses(blueprint: &Arc<Blueprint>, cancelled: &AtomicBool) -> Option<Vec<Response>> {
    sweep(&mut Rig::new(blueprint, cancelled, false)).ok()
}

pub(super) fn measure(rig: &mut Rig) -> Result<Vec<Outcome>, Stop> {
    let all = sweep(rig)?;
    let body = summit(&all, |hertz| hertz < 2.0 * PARTING, |response| response.body);
    let has_mass = rig.blueprint.wheels.iter().any(|wheel| wheel.unsprung_mass > 0.0 && wheel.compliance > 0.0);
    let hop = match has_mass {
        true => or_because(
            summit(&all, |hertz| hertz > PARTING, |it| it.hub).map(|top| top.x),
            "its wheels show no resonance",
        ),
        false => Err("its wheels have no mass, or its tyres no give".to_owned()),
    };
    let no_peak = "its body shows no resonance";
    Ok(vec![
        or_because(body.map(|top| top.x), no_peak),
        or_because(body.map(|top| top.y), no_peak),
        hop,
        Ok(all.iter().flat_map(|response| &response.loads).copied().fold(0.0, f32::max)),
    ])
}

/// The highest peak among these frequencies, as frequency and height, by a parabola through it and its neighbours.
fn summit(all: &[Response], among: fn(f32) -> bool, height: fn(&Response) -> f32) -> Option<Vec2> {
    let peaks = all.array_windows().filter_map(|[before, top, after]| {
        let [left, middle, right] = [before, top, after].map(height);
        let shift = 0.5 * (left - right) / (left - 2.0 * middle + right);
        let place = top.hertz * (after.hertz / before.hertz).powf(shift / 2.0);
        (among(top.hertz) && middle > left.max(right)).then(|| Vec2::new(place, middle - 0.25 * (left - right) * shift))
    });
    peaks.max_by(|a, b| a.y.total_cmp(&b.y))
}

fn sweep(rig: &mut Rig) -> Result<Vec<Response>, Stop> {
    const HEIGHT: f32 = 1.0;
    let half = PropKind::Shaker.half_size();
    if rig.blueprint.wheels.iter().any(|wheel| wheel.hub.x.abs() > half.x || wheel.hub.z.abs() > half.z) {
        return unable("it is too large for the shaker");
    }
    let mut ground = Ground::flat();
    ground.prop(PropKind::Shaker, Vec3::Y * HEIGHT, 0.0);
    rig.begin(World::on(Arc::new(ground), rig.blueprint.without_trailers()));
    rig.launch(
        Vec3::Y * (HEIGHT + 2.0 * half.y + rig.blueprint.resting_height() - rig.blueprint.standing_height()),
        0.0,
        0.0,
    );
    rig.coast(3.0)?;
    // Fewer than six steps to a cycle are no sine.
    let frequencies = (0..=STEPS).map(|step| RANGE.0 * (RANGE.1 / RANGE.0).powf(step as f32 / STEPS as f32));
    let fastest = rig.blueprint.vehicle().step_rate / 6.0;
    frequencies.filter(|&hertz| hertz <= fastest).map(|hertz| shake(rig, hertz)).collect()
}

fn shake(rig: &mut Rig, near: f32) -> Result<Response, Stop> {
    // A spell is whole cycles in whole steps, so that the posts end where they began.
    let cycles = (0.5 * near).ceil();
    let steps = rig.steps(cycles / near);
    let hertz = cycles / (steps as f32 * rig.dt());
    let settling = (if near < PARTING { 2.0 } else { 0.8 } * hertz / cycles).ceil() as usize;
    let rows = rig.blueprint.rows();
    let mut body = Vec2::ZERO;
    let mut loads = vec![Vec2::ZERO; rows.len()];
    let mut hubs = loads.clone();
    for step in 0..(settling + 1) * steps {
        let phase = Vec2::from_angle(TAU * cycles * ((step % steps) as f32 + 0.5) / steps as f32);
        rig.act(Action::Shake(SPEED * phase.x));
        rig.step(Controls::COASTING)?;
        if step < settling * steps {
            continue;
        }
        let weight = phase * 2.0 / steps as f32;
        let chassis = rig.chassis();
        body += weight * chassis.velocity.y;
        for ((row, load), hub) in rows.iter().zip(&mut loads).zip(&mut hubs) {
            let wheel = &rig.vehicle().wheels()[row[0]];
            *load += weight * wheel.load / rig.blueprint.wheels[row[0]].static_load.max(1.0);
            *hub += weight * (chassis.velocity_at(chassis.arm(wheel.hub)).y + wheel.compression_speed);
        }
    }
    Ok(Response {
        hertz,
        body: body.length() / SPEED,
        loads: loads.iter().map(|load| 100.0 * load.length()).collect(),
        hub: hubs.iter().map(|hub| hub.length() / SPEED).fold(0.0, f32::max),
    })
}
