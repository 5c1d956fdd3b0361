//! Manoeuvres on a course of their own.

use std::ops::RangeInclusive;

use glam::{Vec2, Vec3, vec2, vec3};
use rapier3d::math::Pose;

use super::{
    Outcome,
    rig::{Rig, Stop, mean, or_because, unable},
};
use crate::{
    geometry::Route,
    lab::autopilot::{Autopilot, cornering_limit, plan_speeds},
    model::{Surface, units::KMH},
    sim::{
        Controls, Ground, World,
        ground::{OrnamentKind, Paint},
        proving_ground, terrain,
    },
};

/// One of the three gates of ISO 3888-2.
struct Lane {
    along: RangeInclusive<f32>,
    across: RangeInclusive<f32>,
}

/// Where the first lane begins, as z.
const RUN_UP: f32 = 20.0;

fn lanes(width: f32) -> [Lane; 3] {
    let edge = (1.1 * width + 0.25) / 2.0;
    let lane = |from: f32, length: f32, right: f32, width: f32| Lane {
        along: RUN_UP + from..=RUN_UP + from + length,
        across: right..=right + width,
    };
    [
        lane(0.0, 12.0, -edge, 2.0 * edge),
        lane(25.5, 11.0, edge + 1.0, width + 1.0),
        lane(49.0, 12.0, -edge, 3f32.max(1.3 * width + 0.25)),
    ]
}

/// The gentlest line that keeps `clearance` from the lanes' sides, from `reach` before each lane until `reach` after.
fn gentlest_line(lanes: &[Lane], clearance: f32, reach: f32) -> Route {
    const STEP: f32 = 1.5;
    let mut across = [0.0f32; 72];
    // Each point in turn goes to where it bends the line least, which relaxes the line like a springy batten.
    for _ in 0..1500 {
        for index in (RUN_UP / STEP) as usize - 2..across.len() - 2 {
            let z = index as f32 * STEP;
            let relaxed = (4.0 * (across[index - 1] + across[index + 1]) - across[index - 2] - across[index + 2]) / 6.0;
            let wanted = across[index] + 1.8 * (relaxed - across[index]);
            let lane = lanes.iter().find(|lane| (lane.along.start() - reach..=lane.along.end() + reach).contains(&z));
            across[index] = lane
                .map_or(wanted, |lane| wanted.max(lane.across.start() + clearance).min(lane.across.end() - clearance));
        }
    }
    Route::through(
        &across.iter().zip(0..).map(|(&x, index)| vec2(x, index as f32 * STEP)).collect::<Vec<_>>(),
        false,
        STEP,
    )
}

pub(super) fn lane_change(rig: &mut Rig) -> Result<Vec<Outcome>, Stop> {
    rig.require_steering()?;
    let blueprint = rig.blueprint;
    let (low, high) = blueprint.bounds();
    let lanes = lanes(high.x - low.x);
    let mut ground = Ground::flat();
    for (lane, side) in lanes.iter().flat_map(|lane| [(lane, *lane.across.start()), (lane, *lane.across.end())]) {
        let (from, to) = (vec2(side, *lane.along.start()), vec2(side, *lane.along.end()));
        let outward = Vec2::X * 0.19f32.copysign(2.0 * side - lane.across.start() - lane.across.end());
        ground.line(from, to, 0.06, Paint::White);
        (0..5).for_each(|index| ground.ornament(OrnamentKind::Cone, from.lerp(to, index as f32 / 4.0) + outward, 0.0));
    }
    let settled = rig.settled_on(ground)?;
    let half_track = blueprint.wheels.iter().map(|wheel| wheel.hub.x.abs() + wheel.width / 2.0).fold(0.0, f32::max);
    let lines = [0.1, 0.2, 0.32].map(|margin| gentlest_line(&lanes, half_track + margin, blueprint.wheelbase() / 4.0));

    // A test driver tries several ways through, and so does this. It gives up after 8 km/h without a clean run.
    let mut best = None;
    let mut kmh = (3.0 * cornering_limit(blueprint).sqrt()).round().max(3.0) * 3.0;
    for step in [4.0, 1.0] {
        let mut failures = 0;
        while failures < if best.is_some() { 3 } else { 1 } && (5.0..400.0).contains(&kmh) {
            let mut clean = false;
            for (line, preview) in lines.iter().flat_map(|line| [0.3, 0.45, 0.65].map(|preview| (line, preview))) {
                clean = clean || swerve(rig, settled.clone(), &lanes, line, preview, kmh / KMH)?;
            }
            if clean {
                (best, failures) = (Some(kmh), 0);
                rig.keep();
            } else if best.is_some() {
                failures += 1;
            }
            kmh += if best.is_some() { step } else { -step };
        }
        kmh = best.map_or(0.0, |best| best + 1.0);
    }
    Ok(vec![or_because(best, "it touched a cone at every speed")])
}

/// Whether every tyre stays within the lanes. The vehicle coasts from 2 m into the first.
fn swerve(rig: &mut Rig, world: World, lanes: &[Lane], line: &Route, preview: f32, speed: f32) -> Result<bool, Stop> {
    rig.begin(world);
    rig.launch(Vec3::ZERO, 0.0, speed);
    let mut autopilot = Autopilot::new(line.clone(), [speed].into(), rig.vehicle());
    autopilot.preview = preview;
    let end = lanes[lanes.len() - 1].along.end() + rig.blueprint.wheelbase();
    while rig.chassis().origin.z < end {
        if rig.chassis().origin.z < RUN_UP + 2.0 {
            rig.hold_speed(speed);
        }
        let steer = autopilot.steer(rig.vehicle(), rig.dt());
        rig.try_step(Controls { steer, ..Controls::COASTING })?;
        let chassis = rig.chassis();
        let strays = rig.vehicle().wheels().iter().zip(&rig.blueprint.wheels).any(|(wheel, plan)| {
            let (hub, half) = (chassis.origin + chassis.rotation * wheel.hub, plan.width / 2.0);
            lanes.iter().any(|lane| {
                lane.along.contains(&hub.z)
                    && !(lane.across.contains(&(hub.x - half)) && lane.across.contains(&(hub.x + half)))
            })
        });
        if strays || rig.has_tipped() || chassis.velocity.z < 0.5 {
            return Ok(false);
        }
    }
    Ok(true)
}

pub(super) fn ride(rig: &mut Rig) -> Result<Vec<Outcome>, Stop> {
    const SPEED: f32 = 60.0 / KMH;
    /// Where the road begins, as z, its length, and how much of each end is left out while it rises from the floor.
    const START: f32 = 10.0;
    const LENGTH: f32 = 240.0;
    const ENDS: f32 = 20.0;
    let mut ground = Ground::flat();
    ground.solid(
        terrain::rough_road(LENGTH, terrain::ROAD_CLASS_C),
        Pose::translation(0.0, 0.0, START),
        Surface::Asphalt,
        None,
    );
    let world = rig.settled_on(ground)?;
    rig.begin(world);
    rig.launch(Vec3::ZERO, 0.0, SPEED);
    let mut autopilot =
        Autopilot::new(Route::through(&[Vec2::ZERO, Vec2::Y * 300.0], false, 10.0), [SPEED].into(), rig.vehicle());
    let mut accelerations = Vec::new();
    while rig.chassis().origin.z < START + LENGTH - ENDS {
        rig.hold_speed(SPEED);
        let (steer, rising) = (autopilot.steer(rig.vehicle(), rig.dt()), rig.chassis().velocity.y);
        rig.step(Controls { steer, ..Controls::COASTING })?;
        if autopilot.offset().abs() > 2.0 || rig.time() > 30.0 {
            return unable("it did not stay on the road");
        } else if rig.chassis().origin.z > START + ENDS {
            accelerations.push((rig.chassis().velocity.y - rising) / rig.dt());
        }
    }
    Ok(vec![Ok(mean(accelerations.iter().map(|acceleration| acceleration * acceleration)).sqrt())])
}

pub(super) fn lap(rig: &mut Rig) -> Result<Vec<Outcome>, Stop> {
    rig.require_drive()?;
    rig.require_steering()?;
    let mut ground = Ground { floor: Some(Surface::Grass), ..Ground::default() };
    proving_ground::add_circuit(&mut ground);
    let (settled, route) = (rig.settled_on(ground)?, proving_ground::circuit());
    // Paces from the top down, until two more than the quickest have been tried.
    let (mut best, mut slower): (Option<f32>, _) = (None, 0);
    for pace in [1.1, 1.05, 1.0, 0.95, 0.9, 0.85, 0.8, 0.7, 0.6, 0.45, 0.3] {
        match flying_lap(rig, settled.clone(), &route, pace)? {
            Some(time) if best.is_none_or(|best| time < best) => {
                best = Some(time);
                rig.keep();
            }
            _ if best.is_some() => slower += 1,
            _ => {}
        }
        if slower == 2 {
            break;
        }
    }
    Ok(vec![or_because(best, "it could not stay on the circuit")])
}

/// The time of a lap after a run-up from rest, if the vehicle's centre stays on the track.
fn flying_lap(rig: &mut Rig, world: World, route: &Route, pace: f32) -> Result<Option<f32>, Stop> {
    const RUN_UP: f32 = 160.0;
    rig.begin(world);
    let (point, direction) = (route.at(-RUN_UP), route.direction(-RUN_UP));
    rig.launch(vec3(point.x, 0.0, point.y), direction.x.atan2(direction.y), 0.0);
    let mut autopilot =
        Autopilot::new(route.clone(), plan_speeds(route, rig.blueprint, pace, &Ground::flat()), rig.vehicle());
    let mut passed = Vec::new();
    while autopilot.distance() < 2.0 * route.length() {
        let (before, time) = (autopilot.distance(), rig.time());
        let controls = autopilot.controls(rig.vehicle(), rig.dt());
        passed.push((autopilot.distance(), time));
        rig.step_along(controls, Some(autopilot.distance() - before))?;
        let stalled = time > 10.0 && rig.chassis().speed() < 1.0;
        if autopilot.offset().abs() > proving_ground::CIRCUIT_HALF_WIDTH || rig.has_tipped() || stalled || time > 500.0
        {
            return Ok(None);
        }
    }
    let line = |lap: f32| super::rig::crossing(&passed, lap * route.length());
    Ok(line(2.0).zip(line(1.0)).map(|(end, start)| end - start))
}
