//! What every manoeuvre needs: a fresh vehicle, a way to step it, and a way to be called off.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use glam::{Quat, Vec3};

use super::Outcome;
use crate::{
    lab::{
        autopilot::CRUISING_HEIGHT,
        run::{Action, Run},
    },
    model::{Blueprint, abilities::Element},
    sim::{Chassis, Controls, Ground, RunningVehicle, World, ground::Area, water},
};

/// How long a fresh vehicle stands before a manoeuvre, in s.
pub(super) const SETTLING: f32 = 5.0;

/// No force changes a body's velocity by this much in one step, in m/s.
const BLOW_UP: f32 = 60.0;
const TIPPED: &str = "it tipped over";

pub(super) enum Stop {
    Cancelled,
    /// None of the manoeuvre's metrics can be measured, and why.
    Unable(String),
}

pub(super) fn unable<T>(why: impl Into<String>) -> Result<T, Stop> {
    Err(Stop::Unable(why.into()))
}

/// The value, or `why` there is none.
pub(super) fn or_because(value: Option<f32>, why: &str) -> Outcome {
    value.ok_or_else(|| why.to_owned())
}

pub(super) struct Rig<'a> {
    pub blueprint: &'a Arc<Blueprint>,
    cancelled: &'a AtomicBool,
    recording: bool,
    run: Option<Run>,
    /// The run to show, where a search went on to others after it.
    kept: Option<Run>,
    started: f64,
}

impl<'a> Rig<'a> {
    pub fn new(blueprint: &'a Arc<Blueprint>, cancelled: &'a AtomicBool, recording: bool) -> Self {
        Self { blueprint, cancelled, recording, run: None, kept: None, started: 0.0 }
    }

    pub fn into_run(self) -> Option<Run> {
        self.kept.or(self.run)
    }

    pub fn require_drive(&self) -> Result<(), Stop> {
        match (self.blueprint.is_driven(), self.blueprint.can.rolls) {
            (true, _) => Ok(()),
            (false, true) => unable("no wheel is driven"),
            (false, false) => unable("nothing drives it"),
        }
    }

    pub fn require_steering(&self) -> Result<(), Stop> {
        if self.blueprint.steers_wheels() || self.blueprint.can.turned { Ok(()) } else { unable("it cannot steer") }
    }

    /// The vehicle at the origin of `ground`, after standing there with no input.
    pub fn settled_on(&mut self, ground: Ground) -> Result<World, Stop> {
        self.stand(World::on(Arc::new(ground), self.blueprint.clone()), Controls::COASTING)
    }

    fn stand(&self, mut world: World, controls: Controls) -> Result<World, Stop> {
        for _ in 0..self.steps(SETTLING) {
            self.check()?;
            let before = world.vehicle().chassis().velocity;
            world.step(controls);
            require_stable(world.vehicle(), before)?;
        }
        if has_tipped(world.vehicle()) {
            unable(if world.vehicle().state.situation.afloat { "it capsizes" } else { "it tips over at rest" })
        } else {
            Ok(world)
        }
    }

    /// Begins a run from `world`, at time zero.
    pub fn begin(&mut self, mut world: World) {
        world.restart_clock();
        self.started = 0.0;
        self.run = Some(if self.recording { Run::recorded(world) } else { Run::unrecorded(world) });
    }

    /// Begins a run on level asphalt, settled.
    pub fn begin_settled(&mut self) -> Result<(), Stop> {
        let world = self.settled_on(Ground::flat())?;
        self.begin(world);
        Ok(())
    }

    /// Begins a run at rest where the vehicle belongs: on asphalt, in deep water, or hovering.
    pub fn begin_at_home(&mut self) -> Result<(), Stop> {
        match self.blueprint.can.element() {
            Element::Land => self.begin_settled(),
            Element::Water => self.begin_afloat(),
            Element::Air => {
                let mut world = World::flat(self.blueprint.clone());
                world.place(world.origin() + glam::DVec3::Y * f64::from(CRUISING_HEIGHT), Quat::IDENTITY, Vec3::ZERO);
                let world = self.stand(world, Controls { test_pilot: true, ..Controls::COASTING })?;
                self.begin(world);
                if self.vehicle().state.situation.altitude < 0.5 * CRUISING_HEIGHT {
                    unable("it cannot lift its weight")
                } else {
                    Ok(())
                }
            }
        }
    }

    pub fn begin_afloat(&mut self) -> Result<(), Stop> {
        let Some(height) = water::floating_height(self.blueprint) else { return unable("it sinks") };
        let depth = 3.0 + 2.0 * self.blueprint.bounds().1.distance(self.blueprint.bounds().0);
        let water = Some((Area::Disc { centre: glam::Vec2::ZERO, radius: f32::INFINITY }, depth));
        let mut world = World::on(Arc::new(Ground { water, ..Ground::flat() }), self.blueprint.clone());
        world.place(glam::DVec3::Y * f64::from(depth + height), Quat::IDENTITY, Vec3::ZERO);
        let world = self.stand(self.stand(world, Controls::COASTING)?, Controls::COASTING)?;
        self.begin(world);
        Ok(())
    }

    /// Makes the present run the one to show.
    pub fn keep(&mut self) {
        self.kept = self.run.take().or(self.kept.take());
    }

    fn check(&self) -> Result<(), Stop> {
        if self.cancelled.load(Ordering::Relaxed) { Err(Stop::Cancelled) } else { Ok(()) }
    }

    fn run(&mut self) -> &mut Run {
        self.run.as_mut().expect("a manoeuvre begins a run before it drives")
    }

    pub fn world(&self) -> &World {
        self.run.as_ref().expect("a manoeuvre begins a run before it looks at it").world()
    }

    pub fn vehicle(&self) -> &RunningVehicle {
        self.world().vehicle()
    }

    pub fn chassis(&self) -> &Chassis {
        self.vehicle().chassis()
    }

    pub fn dt(&self) -> f32 {
        1.0 / self.blueprint.vehicle().step_rate
    }

    pub fn steps(&self, seconds: f32) -> usize {
        (seconds * self.blueprint.vehicle().step_rate).round() as usize
    }

    /// Seconds since the run began, or since [`Self::start_timing`].
    pub fn time(&self) -> f32 {
        (self.world().time() - self.started) as f32
    }

    pub fn start_timing(&mut self) {
        self.started = self.world().time();
    }

    pub fn act(&mut self, action: Action) {
        self.run().act(action);
    }

    /// A step of a run that has no result if the vehicle tips over.
    pub fn step(&mut self, controls: Controls) -> Result<(), Stop> {
        self.try_step(controls)?;
        if self.has_tipped() { unable(TIPPED) } else { Ok(()) }
    }

    /// A step of a search for the vehicle's limit, in which tipping over only ends one try.
    pub fn try_step(&mut self, controls: Controls) -> Result<(), Stop> {
        self.step_along(controls, None)
    }

    /// Lets time pass with no input.
    pub fn coast(&mut self, seconds: f32) -> Result<(), Stop> {
        (0..self.steps(seconds)).try_for_each(|_| self.step(Controls::COASTING))
    }

    /// Like [`Self::try_step`]. `progress` is how far along its course the last step went.
    pub fn step_along(&mut self, controls: Controls, progress: Option<f32>) -> Result<(), Stop> {
        self.check()?;
        let before = self.chassis().velocity;
        self.run().step(controls, progress);
        require_stable(self.vehicle(), before)
    }

    /// Moves the body by `shift`, turns it about +Y, and sends it off along its new heading with its wheels rolling.
    pub fn launch(&mut self, shift: Vec3, heading: f32, speed: f32) {
        let (turn, world) = (Quat::from_rotation_y(heading), self.world());
        let place =
            (world.origin() + shift.as_dvec3(), turn * world.vehicle().chassis().rotation, turn * Vec3::Z * speed);
        self.act(Action::Place(Box::new(place)));
    }

    /// Rescales the horizontal velocity to `speed`.
    pub fn hold_speed(&mut self, speed: f32) {
        let velocity = self.chassis().velocity;
        self.act(Action::SetVelocity((velocity.with_y(0.0).normalize_or(Vec3::Z) * speed).with_y(velocity.y)));
    }

    pub fn has_tipped(&self) -> bool {
        has_tipped(self.vehicle()) || self.world().trailers().iter().any(has_tipped)
    }

    /// Begins a run on level asphalt, and lets the vehicle come to rest in it.
    pub fn watch_it_settle(&mut self) -> Result<(), Stop> {
        /// In m, over a whole second.
        const STILL: f32 = 0.01;
        const LONGEST: f32 = 30.0;
        self.begin(World::flat(self.blueprint.clone()));
        self.coast(SETTLING - 1.0)?;
        for second in SETTLING as u32..=LONGEST as u32 {
            let mut heights = Vec::new();
            while self.steps(self.time()) < self.steps(second as f32) {
                self.step(Controls::COASTING)?;
                heights.push(self.chassis().centre().y);
            }
            let [lowest, highest] =
                [f32::min, f32::max].map(|pick| heights.iter().copied().reduce(pick).unwrap_or(0.0));
            if highest - lowest <= STILL {
                return Ok(());
            }
        }
        unable(format!("it was still moving after {LONGEST} s"))
    }
}

fn has_tipped(vehicle: &RunningVehicle) -> bool {
    vehicle.chassis().up().y < 0.35
}

/// `before` is its velocity before the last step.
fn require_stable(vehicle: &RunningVehicle, before: Vec3) -> Result<(), Stop> {
    if vehicle.has_diverged() || vehicle.chassis().velocity.distance(before) > BLOW_UP {
        return unable("the simulation diverged");
    }
    Ok(())
}

/// The highest that a speed has been, for telling when it has stopped rising.
#[derive(Default)]
pub(super) struct Peak {
    pub value: f32,
    /// When it last gained enough to count, and what it was then.
    pub gained_at: f32,
    gained_to: f32,
}

impl Peak {
    /// A gain counts once it comes to this `share` of the speed.
    pub fn note(&mut self, speed: f32, time: f32, share: f32) {
        self.value = self.value.max(speed);
        if self.value > self.gained_to * (1.0 + share) + 1e-3 {
            (self.gained_to, self.gained_at) = (self.value, time);
        }
    }
}

/// What `series` of (value, output) gives as output where its value first rises to `level`, between samples.
pub(super) fn crossing(series: &[(f32, f32)], level: f32) -> Option<f32> {
    let after = series.iter().position(|sample| sample.0 >= level)?;
    let (a, b) = (series[after.checked_sub(1)?], series[after]);
    Some(a.1 + (level - a.0) / (b.0 - a.0) * (b.1 - a.1))
}

pub(super) fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + f64::from(value), count + 1.0));
    (sum / count) as f32
}

/// Narrows down where `passes` stops being true, from a value that passes and one that does not. Gives the last pass.
pub(super) fn bisect(
    mut good: f32,
    mut bad: f32,
    within: f32,
    mut passes: impl FnMut(f32) -> Result<bool, Stop>,
) -> Result<f32, Stop> {
    while (bad - good).abs() > within {
        let middle = (good + bad) / 2.0;
        if passes(middle)? {
            good = middle;
        } else {
            bad = middle;
        }
    }
    Ok(good)
}
