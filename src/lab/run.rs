//! A world with its past, so that any recent moment can be seen again or driven on from.
//!
//! The simulation is deterministic, so a snapshot every few seconds and the list of what was done give back every step.

use std::{collections::VecDeque, sync::Arc};

use glam::{DVec3, Quat, Vec3};

use crate::{
    model::Blueprint,
    sim::{Controls, Hit, World, telemetry::Telemetry, world::Motion},
};

/// How much of the past is kept, in s.
pub(crate) const MEMORY: f64 = 600.0;
/// Seconds between snapshots, and so the most that seeking has to simulate again.
const SEGMENT: f64 = 4.0;
/// Snapshots take much of the memory, so all but this many of the newest segments are joined up to this many seconds.
const SHORT_SEGMENTS: usize = 15;
const LONG_SEGMENT: f64 = 16.0;

/// Tells the vehicles of a session apart.
pub(crate) type Id = u64;

/// Anything that changes a world.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Action {
    Step(Controls),
    Retune(Arc<Blueprint>),
    Swap(Arc<Blueprint>),
    Place(Box<(DVec3, Quat, Vec3)>),
    SetVelocity(Vec3),
    Mirror(Box<Motion>),
    /// At rest on the ground at this point, with this heading.
    Stand(Vec3, f32),
    Tidy,
    /// A shot, and its range.
    Shoot(Box<(Hit, f32)>),
    /// A hit that the hull takes in full, whatever other zones are there.
    HitHull(Box<Hit>),
    Repair,
    Spare(bool),
    Spawn(Arc<Blueprint>, Vec3, f32),
    RemoveOthers,
    Sit(usize),
    GetInOrOut,
    CoupleOrUncouple,
    /// The speed of a shaker, upward.
    Shake(f32),
}

impl Action {
    fn apply(&self, world: &mut World) {
        match self {
            Self::Step(controls) => world.step(*controls),
            Self::Retune(blueprint) => world.retune(blueprint.clone()),
            Self::Swap(blueprint) => world.swap(blueprint.clone()),
            Self::Place(place) => world.place(place.0, place.1, place.2),
            Self::SetVelocity(velocity) => world.set_velocity(*velocity),
            Self::Mirror(motion) => world.mirror(**motion),
            Self::Stand(point, heading) => world.stand_at(*point, *heading),
            Self::Tidy => world.tidy(),
            Self::Shoot(shot) => world.shoot(&shot.0, shot.1),
            Self::HitHull(hit) => world.hit_hull(hit),
            Self::Repair => world.repair(),
            Self::Spare(spared) => world.spare(*spared),
            Self::Spawn(blueprint, point, heading) => world.spawn(blueprint.clone(), *point, *heading),
            Self::RemoveOthers => world.remove_others(),
            Self::Sit(seat) => world.sit(*seat),
            Self::GetInOrOut => _ = world.get_in_or_out(),
            Self::CoupleOrUncouple if world.is_towing() => world.uncouple(),
            Self::CoupleOrUncouple => _ = world.couple(),
            Self::Shake(speed) => world.shake(*speed),
        }
    }
}

pub(crate) struct Run {
    world: World,
    /// Those of the last step.
    controls: Controls,
    /// Empty if no past is kept.
    segments: VecDeque<Segment>,
    pub telemetry: Telemetry,
}

struct Segment {
    start: World,
    /// Those of the step before it.
    controls: Controls,
    actions: Vec<StoredAction>,
}

/// An action as it is kept.
enum StoredAction {
    /// A step in which only these differ from the step before. Most are such, and take a quarter of the room.
    Drive {
        throttle: f32,
        brake: f32,
        steer: f32,
    },
    Other(Box<Action>),
}

/// A moment of a run's past.
pub(crate) struct Moment {
    pub world: World,
    /// When its segment starts, how many of that segment's actions have been done, and the last step's controls.
    segment: f64,
    done: usize,
    controls: Controls,
}

impl StoredAction {
    fn new(action: Action, before: Controls) -> Self {
        match action {
            Action::Step(controls @ Controls { throttle, brake, steer, .. })
                if controls == Controls { throttle, brake, steer, ..before } =>
            {
                Self::Drive { throttle, brake, steer }
            }
            other => Self::Other(Box::new(other)),
        }
    }
}

impl Moment {
    fn new(world: &World, controls: Controls) -> Self {
        Self { world: world.clone(), segment: world.time(), done: 0, controls }
    }

    fn redo(&mut self, stored: &StoredAction) {
        let action = match *stored {
            StoredAction::Drive { throttle, brake, steer } => {
                &Action::Step(Controls { throttle, brake, steer, ..self.controls })
            }
            StoredAction::Other(ref action) => action,
        };
        if let Action::Step(controls) = action {
            self.controls = *controls;
        }
        action.apply(&mut self.world);
        self.done += 1;
    }
}

impl Run {
    /// A run that keeps no past, and so costs no more than its world.
    pub fn unrecorded(world: World) -> Self {
        Self { world, controls: Controls::default(), segments: VecDeque::new(), telemetry: Telemetry::default() }
    }

    pub fn recorded(world: World) -> Self {
        let mut run = Self::unrecorded(world);
        run.begin_segment();
        run
    }

    /// A run that begins where this one now is.
    pub fn branch(&self) -> Self {
        Self { telemetry: self.telemetry.continued(), ..Self::recorded(self.world.clone()) }
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn act(&mut self, action: Action) {
        action.apply(&mut self.world);
        let Some(segment) = self.segments.back_mut() else { return };
        let before = self.controls;
        if let Action::Step(controls) = action {
            self.controls = controls;
        }
        segment.actions.push(StoredAction::new(action, before));
    }

    /// `progress` is how far along a course the last step went, if it follows one.
    pub fn step(&mut self, controls: Controls, progress: Option<f32>) {
        self.act(Action::Step(controls));
        let (Some(segment), now) = (self.segments.back_mut(), self.world.time()) else { return };
        self.telemetry.record(&self.world.vehicle().state, self.world.time(), self.world.dt(), progress);
        if now >= segment.start.time() + SEGMENT {
            segment.actions.shrink_to_fit();
            self.begin_segment();
            self.join_old_segments();
            while self.segments.get(1).is_some_and(|next| next.start.time() <= now - MEMORY) {
                self.segments.pop_front();
            }
            self.telemetry.forget_before(self.earliest());
        }
    }

    fn begin_segment(&mut self) {
        let actions = Vec::with_capacity((SEGMENT / f64::from(self.world.dt())) as usize + 2);
        self.segments.push_back(Segment { start: self.world.clone(), controls: self.controls, actions });
    }

    fn join_old_segments(&mut self) {
        let Some(first) = self.segments.len().checked_sub(SHORT_SEGMENTS + 2) else { return };
        let [start, end] = [first, first + 2].map(|index| self.segments[index].start.time());
        if let Some(second) = (end - start < LONG_SEGMENT + 1.0).then(|| self.segments.remove(first + 1)).flatten() {
            self.segments[first].actions.reserve_exact(second.actions.len());
            self.segments[first].actions.extend(second.actions);
        }
    }

    /// The first time that can be gone back to.
    pub fn earliest(&self) -> f64 {
        let kept = self.segments.front().map_or(&self.world, |segment| &segment.start).time();
        kept.max(self.world.time() - MEMORY - SEGMENT)
    }

    /// The world after the first step that ends at or after `time`. Going on from an earlier `moment` is quicker.
    pub fn seek(&self, time: f64, moment: Option<Moment>) -> Moment {
        let index = self.segments.partition_point(|segment| segment.start.time() < time).saturating_sub(1);
        let Some(segment) = self.segments.get(index) else {
            return Moment::new(&self.world, self.controls);
        };
        let usable = |moment: &Moment| {
            moment.segment == segment.start.time() && moment.world.time() - f64::from(moment.world.dt()) < time
        };
        let mut moment = moment.filter(usable).unwrap_or_else(|| Moment::new(&segment.start, segment.controls));
        while let Some(stored) = segment.actions.get(moment.done).filter(|_| moment.world.time() < time) {
            moment.redo(stored);
        }
        moment
    }

    /// Makes `moment` the present, and forgets what came after it.
    pub fn rewind(&mut self, moment: Moment) {
        while self.segments.pop_back_if(|segment| segment.start.time() > moment.segment).is_some() {}
        if let Some(segment) = self.segments.back_mut() {
            segment.actions.truncate(moment.done);
        }
        self.telemetry.forget_after(moment.world.time());
        (self.world, self.controls) = (moment.world, moment.controls);
    }
}
