//! Manoeuvres in a straight line.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{
    Outcome,
    rig::{Peak, Rig, Stop, crossing, or_because, unable},
};
use crate::{geometry::Route, lab::autopilot::Autopilot, model::units::KMH, sim::Controls};

const FULL_THROTTLE: Controls =
    Controls { throttle: 1.0, test_pilot: true, lever: crate::sim::Lever::Drive, ..Controls::COASTING };
/// In s.
const LAUNCH_TIME: f32 = 20.0;

pub(super) fn settle(rig: &mut Rig) -> Result<Vec<Outcome>, Stop> {
    rig.watch_it_settle()?;
    Ok(vec![Ok(rig.chassis().centre().y)])
}

pub(super) fn drop(rig: &mut Rig) -> Result<Vec<Outcome>, Stop> {
    const BAND: f32 = 0.005;
    rig.begin_settled()?;
    let rest = rig.chassis().centre().y;
    rig.launch(Vec3::Y * 0.3, 0.0, 0.0);
    let mut heaves = Vec::new();
    for _ in 0..rig.steps(3.0) {
        rig.step(Controls::COASTING)?;
        heaves.push((rig.chassis().centre().y - rest, rig.time()));
    }
    let lowest = heaves.iter().map(|heave| heave.0).fold(f32::MAX, f32::min);
    // A spring with friction in it can come to rest at another height than it began at.
    let (end, last_half_second) = (heaves[heaves.len() - 1].0, &heaves[heaves.len() - rig.steps(0.5)..]);
    let stuck = end.abs() > BAND && last_half_second.iter().all(|heave| (heave.0 - end).abs() < 0.2 * BAND);
    let last_outside = heaves
        .iter()
        .rfind(|heave| (heave.0 - if stuck { end } else { 0.0 }).abs() > BAND)
        .map_or(0.0, |heave| heave.1);
    if lowest > BAND {
        return unable("it had not landed after 3 s");
    }
    // A body that is passing through the band as the time runs out has not settled.
    let still = last_outside < rig.time() && rig.chassis().velocity.y.abs() < 10.0 * BAND;
    Ok(vec![Ok(lowest), or_because(still.then_some(last_outside), "it was still bouncing after 3 s")])
}

/// The speed in km/h and the time at each step of full throttle, with no steering.
fn accelerate(rig: &mut Rig) -> Result<Vec<(f32, f32)>, Stop> {
    rig.require_drive()?;
    rig.begin_at_home()?;
    let mut speeds = vec![(rig.chassis().speed() * KMH, 0.0)];
    for _ in 0..rig.steps(LAUNCH_TIME) {
        rig.step(FULL_THROTTLE)?;
        speeds.push((rig.chassis().speed() * KMH, rig.time()));
    }
    Ok(speeds)
}

pub(super) fn launch(rig: &mut Rig) -> Result<Vec<Outcome>, Stop> {
    let speeds = accelerate(rig)?;
    let time_to = |kmh: f32| or_because(crossing(&speeds, kmh), &format!("it did not reach {kmh} km/h in 20 s"));
    Ok(vec![time_to(60.0), time_to(100.0), Ok(rig.chassis().speed() * KMH)])
}

pub(super) fn brake(rig: &mut Rig) -> Result<Vec<Outcome>, Stop> {
    rig.begin_settled()?;
    rig.launch(Vec3::ZERO, 0.0, 80.0 / KMH);
    let start = rig.chassis().centre().xz();
    let mut slowing = vec![(-80.0, 0.0)];
    while rig.chassis().speed() * KMH > 1.0 && rig.time() < 30.0 {
        rig.step(Controls { brake: 1.0, ..Controls::COASTING })?;
        slowing.push((-rig.chassis().speed() * KMH, rig.chassis().centre().xz().distance(start)));
    }
    Ok(vec![or_because(crossing(&slowing, -1.0), "it had not stopped after 30 s")])
}

pub(super) fn top_speed(rig: &mut Rig) -> Result<Vec<Outcome>, Stop> {
    // Steering costs a little speed, so the launch may have been the faster.
    let launched = match accelerate(rig) {
        Err(Stop::Cancelled) => return Err(Stop::Cancelled),
        speeds => speeds.into_iter().flatten().map(|sample| sample.0).fold(0.0, f32::max),
    };
    rig.require_drive()?;
    rig.begin_at_home()?;
    Ok(vec![flat_out(rig)?.map(|steered| steered.max(launched))])
}

/// Holds full throttle along +Z, and gives the highest speed in km/h.
pub(super) fn flat_out(rig: &mut Rig) -> Result<Outcome, Stop> {
    /// The speed has stopped rising when it gains less than this share in this many seconds.
    const STEADY_SHARE: f32 = 0.0004;
    const STEADY_TIME: f32 = 4.0;
    let mut autopilot =
        Autopilot::new(Route::through(&[Vec2::ZERO, Vec2::Y * 2e5], false, 1e3), [f32::MAX].into(), rig.vehicle());
    autopilot.preview = 1.5;
    let mut fastest = Peak::default();
    while rig.time() - fastest.gained_at < STEADY_TIME || rig.time() < LAUNCH_TIME {
        if rig.time() > 300.0 || fastest.value > 390.0 {
            return Ok(Err(format!("it was still gaining speed at {:.0} km/h", fastest.value * KMH)));
        } else if rig.has_tipped() || rig.chassis().slide().abs() > 1.0 {
            return Ok(Err("it would not run straight".to_owned()));
        }
        let controls = autopilot.drive(rig.vehicle(), 1e3, 0.0, rig.dt());
        rig.try_step(controls)?;
        fastest.note(rig.chassis().speed(), rig.time(), STEADY_SHARE);
    }
    Ok(or_because((fastest.value > 0.05).then_some(fastest.value * KMH), "it did not move"))
}
