//! What a trailer does to a vehicle: its weight on the hitch, how it cuts corners, and when it sways.

use std::f32::consts::PI;

use glam::Vec3;

use super::{
    Outcome,
    rig::{Rig, Stop, bisect, or_because},
};
use crate::{
    model::units::KMH,
    sim::{Controls, Ground, RunningVehicle, World},
};

pub(super) const NEVER_SWAYS: &str = "it does not sway";

pub(super) fn measure(rig: &mut Rig) -> Result<Vec<Outcome>, Stop> {
    rig.require_steering()?;
    let settled = rig.settled_on(Ground::flat())?;
    let load = settled.vehicle().state.tow.unwrap_or_default().load;
    let off_tracking = off_tracking(rig, &settled)?;
    let damping = sway_damping(rig, &settled, 90.0)?;
    rig.keep();
    let damping = or_because(damping, "it sways out of control at 90 km/h");
    Ok(vec![Ok(load), off_tracking, damping, sway_speed(rig, &settled)?])
}

/// How far inside the front axle's circle the last trailer's rearmost axle runs, at a crawl.
fn off_tracking(rig: &mut Rig, settled: &World) -> Result<Outcome, Stop> {
    const RADIUS: f32 = 12.5;
    const SPEED: f32 = 1.5;
    let (rear, front) = rig.blueprint.axle_span();
    let lever = front - rig.blueprint.pivot.max(rear);
    let curvature = (RADIUS * RADIUS - lever * lever).max(1.0).sqrt().recip();
    let angle = (curvature / rig.blueprint.curvature_per_steer()).atan();
    if angle.abs() > rig.blueprint.vehicle().steering.max_angle_deg.to_radians() {
        return Ok(Err(format!("it cannot turn on {RADIUS} m")));
    }
    rig.begin(settled.clone());
    rig.launch(Vec3::ZERO, 0.0, SPEED);
    let lengths = rig.blueprint.trailers.iter().map(|trailer| trailer.coupler(0.0).z - trailer.axle_span().0);
    // A trailer closes most of the way to its circle in each length that it is pulled.
    for _ in 0..rig.steps((10.0 + 8.0 * lengths.sum::<f32>()) / SPEED) {
        rig.hold_speed(SPEED);
        rig.step(Controls { steer_angle: Some(angle), ..Controls::COASTING })?;
    }
    let rate = rig.chassis().angular_velocity.y;
    let radius = |vehicle: &RunningVehicle, z: f32| {
        let chassis = vehicle.chassis();
        chassis.velocity_at(chassis.arm(chassis.local_centre.with_x(0.0).with_z(z))).with_y(0.0).length() / rate.abs()
    };
    let last = rig.world().trailers().last().unwrap_or(rig.vehicle());
    let is_folded = rig.vehicle().state.tow.is_some_and(|tow| tow.angle.abs() > 1.3);
    let cut = radius(rig.vehicle(), front) - radius(last, last.blueprint().axle_span().0);
    Ok(or_because((!is_folded).then_some(cut), "its trailer folds against it"))
}

/// The damping ratio of the last trailer's swing after a flick of the steering, or `None` if it gets out of hand.
fn sway_damping(rig: &mut Rig, settled: &World, kmh: f32) -> Result<Option<f32>, Stop> {
    /// The flick, in radians and seconds.
    const FLICK: (f32, f32) = (0.005, 0.3);
    /// By then, in s, the vehicle's own answer to it has all but died away.
    const QUIET: f32 = 2.0;
    rig.begin(settled.clone());
    rig.launch(Vec3::ZERO, 0.0, kmh / KMH);
    // The rate of folding, which is free of any steady lean to one side.
    let mut peaks: Vec<f32> = Vec::new();
    let mut highest: Option<f32> = None;
    let mut last = 0.0;
    let mut widest = 0.0;
    while rig.time() < 10.0 {
        let is_flicked = (1.0..1.0 + FLICK.1).contains(&rig.time());
        rig.hold_speed(kmh / KMH);
        rig.try_step(Controls { steer_angle: Some(f32::from(is_flicked) * FLICK.0), ..Controls::COASTING })?;
        let trailer = rig.world().trailers().last().unwrap_or(rig.vehicle()).chassis();
        let rate = trailer.angular_velocity.y - rig.chassis().angular_velocity.y;
        if rig.has_tipped() || trailer.slide().abs().max(rig.chassis().slide().abs()) > 0.3 {
            return Ok(None);
        }
        if rate * last < 0.0 {
            peaks.extend(highest);
            highest = (rig.time() > QUIET).then_some(0.0);
            // Beyond these it is either lost in rounding or no longer small.
            if peaks.pop_if(|peak| *peak < 0.01 * widest).is_some()
                || peaks.last() > peaks.first().map(|first| 2.0 * first).as_ref()
            {
                break;
            }
        }
        widest = rate.abs().max(widest);
        highest = highest.map(|highest| highest.max(rate.abs()));
        last = rate;
    }
    // When the swing dies at once, what is left is other motions beating, and may as well grow as shrink.
    let has_swung = peaks.iter().any(|peak| *peak > 0.05 * widest);
    let ([first, .., latest], true) = (&peaks[..], has_swung) else { return Ok(Some(1.0)) };
    let decrement = (first / latest).ln() / (peaks.len() - 1) as f32;
    Ok(Some(decrement / decrement.hypot(PI)))
}

fn sway_speed(rig: &mut Rig, settled: &World) -> Result<Outcome, Stop> {
    const STEP: f32 = 30.0;
    const FASTEST: f32 = 210.0;
    let mut sways = |kmh: f32| Ok(sway_damping(rig, settled, kmh)?.is_none_or(|damping| damping <= 0.0));
    for kmh in (1..=(FASTEST / STEP) as u32).map(|step| step as f32 * STEP) {
        if sways(kmh)? {
            return bisect(kmh, kmh - STEP, 0.5, sways).map(Ok);
        }
    }
    Ok(Err(format!("{NEVER_SWAYS} at up to {FASTEST} km/h")))
}
