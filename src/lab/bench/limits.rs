//! Manoeuvres that look for the point at which a vehicle gives up.

use std::sync::Arc;

use glam::{Quat, Vec3, vec3};
use rapier3d::prelude::{Pose, SharedShape};

use super::{
    Outcome,
    rig::{Rig, Stop, bisect, or_because},
};
use crate::{
    lab::run::Action,
    model::{Surface, law::Axis, units::KMH},
    sim::{
        Controls, Ground, Lever, World,
        ground::{Paint, PropKind, TILT_RATE},
    },
};

const BRAKED: Controls = Controls { brake: 1.0, handbrake: 1.0, ..Controls::COASTING };

pub(super) fn grade(rig: &mut Rig) -> Result<Vec<Outcome>, Stop> {
    rig.require_drive()?;
    let steepest = bisect(0.0, 80.0, 0.1, |degrees| {
        let climbed = climb(rig, degrees.to_radians())?;
        if climbed {
            rig.keep();
        }
        Ok(climbed)
    })?;
    Ok(vec![or_because((steepest > 0.0).then_some(steepest), "it could not climb any slope")])
}

/// Whether it gets 5 m up the slope within 15 s of setting off.
fn climb(rig: &mut Rig, angle: f32) -> Result<bool, Stop> {
    const HALF_LENGTH: f32 = 30.0;
    let (slope, mut ground) = (Quat::from_rotation_x(-angle), Ground::flat());
    let (uphill, normal, middle) = (slope * Vec3::Z, slope * Vec3::Y, Vec3::Y * HALF_LENGTH * angle.sin());
    let slab = Pose::from_parts(middle - normal * 0.5, slope);
    ground.solid(SharedShape::cuboid(15.0, 0.5, HALF_LENGTH), slab, Surface::Asphalt, Some(Paint::Concrete));
    rig.begin(World::on(Arc::new(ground), rig.blueprint.clone()));
    rig.act(Action::Place(Box::new((
        (middle + normal * rig.blueprint.resting_height()).as_dvec3(),
        slope,
        Vec3::ZERO,
    ))));
    // It is held, as by a rope, while it settles and the drive takes up, so that weak brakes do not decide.
    let (mut throttle, mut start) = (1.0f32, None);
    while rig.time() < 17.0 {
        let velocity = rig.chassis().velocity;
        if rig.time() < 2.0 {
            rig.act(Action::SetVelocity(normal * velocity.dot(normal)));
        }
        // A careful foot: ease off while every driven wheel spins.
        let driven = || rig.vehicle().wheels().iter().zip(&rig.blueprint.wheels).filter(|(_, plan)| plan.drive > 0.0);
        let spinning = driven().count() > 0
            && driven().all(|(wheel, plan)| {
                let peak_slip = plan.friction.peak_slip[Axis::Longitudinal as usize];
                (wheel.spin * plan.radius - velocity.dot(uphill)) > peak_slip * velocity.length().max(0.5)
                    && (rig.blueprint.tyre(plan).grip.game_law().is_none() || wheel.grip_used > 1.0)
            });
        throttle = (throttle + rig.dt() * if spinning { -2.0 } else { 2.0 }).clamp(0.05, 1.0);
        rig.try_step(if rig.time() < 1.0 {
            BRAKED
        } else {
            Controls { throttle, lever: Lever::Drive, ..Controls::COASTING }
        })?;
        let along = rig.chassis().origin.dot(uphill);
        if rig.time() >= 2.0 {
            let gained = along - *start.get_or_insert(along);
            if !(-3.0..5.0).contains(&gained) || rig.chassis().up().dot(normal) < 0.7 {
                return Ok(gained >= 5.0);
            }
        }
    }
    Ok(false)
}

pub(super) const NEVER_TIPS: &str = "it does not tip over";

pub(super) fn rollover(rig: &mut Rig) -> Result<Vec<Outcome>, Stop> {
    let tilt = tilt(rig)?;
    rig.keep();
    Ok(vec![tilt, tip_speed(rig)?])
}

/// The angle of a table, tipping slowly to the right, at which no wheel on the left carries any load.
fn tilt(rig: &mut Rig) -> Result<Outcome, Stop> {
    const HEIGHT: f32 = 6.0;
    const STEEPEST: f32 = 80.0;
    let mut ground = Ground::flat();
    ground.prop(PropKind::TiltTable, vec3(0.0, HEIGHT, 0.0), 0.0);
    rig.begin(World::on(Arc::new(ground), rig.blueprint.without_trailers()));
    let lift = HEIGHT + 2.0 * PropKind::TiltTable.half_size().y + rig.blueprint.resting_height()
        - rig.blueprint.standing_height();
    rig.launch(Vec3::Y * lift, 0.0, 0.0);
    let mut last_loaded = 0.0;
    while (rig.time() * TILT_RATE).to_degrees() < STEEPEST {
        rig.try_step(BRAKED)?;
        let mut wheels = rig.vehicle().wheels().iter();
        if wheels.any(|wheel| wheel.hub.x > 0.0 && wheel.load > 0.0) {
            last_loaded = rig.time();
        } else if rig.time() > last_loaded + 1.0 {
            return Ok(Ok((last_loaded * TILT_RATE).to_degrees()));
        }
    }
    Ok(Err(format!("it still stood on all its wheels at {STEEPEST}°")))
}

fn tip_speed(rig: &mut Rig) -> Result<Outcome, Stop> {
    const STEP: f32 = 10.0;
    const FASTEST: f32 = 160.0;
    if let Err(Stop::Unable(why)) = rig.require_steering() {
        return Ok(Err(why));
    }
    let settled = rig.settled_on(Ground::flat())?;
    let mut tips = |kmh: f32| {
        rig.begin(settled.clone());
        rig.launch(Vec3::ZERO, 0.0, kmh / KMH);
        while rig.time() < 4.0 {
            rig.try_step(Controls { steer: 1.0, ..Controls::COASTING })?;
            if rig.has_tipped() {
                rig.keep();
                return Ok(true);
            }
        }
        Ok(false)
    };
    for kmh in (1..=(FASTEST / STEP) as u32).map(|step| step as f32 * STEP) {
        if tips(kmh)? {
            return bisect(kmh, kmh - STEP, 0.5, tips).map(Ok);
        }
    }
    Ok(Err(format!("{NEVER_TIPS} at up to {FASTEST} km/h")))
}
