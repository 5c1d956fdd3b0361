//! Vehicles driven together, each in its own world, on one clock and one set of inputs.

use std::{collections::VecDeque, ops::RangeInclusive, sync::Arc};

use glam::{Vec3, Vec3Swizzles};

use super::{
    autopilot::{Autopilot, plan_speeds},
    driver::{Driver, Input},
    entrant::on_route,
    laps::{Lap, LapTimer},
    recording::Recording,
    run::{Action, MEMORY, Run},
};
pub(crate) use super::{entrant::Entrant, run::Id};
use crate::{
    geometry::Route,
    model::{Blueprint, abilities::Element},
    sim::{
        Controls, Ground, RunningVehicle, World, lake, proving_ground,
        telemetry::{Along, Telemetry},
        world::Motion,
    },
};

/// Who drives.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Pilot {
    You,
    Circle,
    Circuit,
    /// A recording's raw inputs, over and over.
    Inputs(Arc<Recording>),
    /// The autopilot on a recording's line and speed, over and over.
    Line(Arc<Recording>),
}

/// A note on the time line, where an edit was made.
#[derive(Clone)]
pub(crate) struct Mark {
    pub time: f64,
    pub label: String,
    /// When the edit was last continued.
    until: f64,
}

pub(crate) struct Session {
    /// The first is the one that the camera follows. Never empty.
    entrants: Vec<Entrant>,
    clock: f64,
    /// The time being looked at, while it is not the present.
    cursor: Option<f64>,
    pilot: Pilot,
    /// The share of a vehicle's limit that the autopilot uses.
    pace: f32,
    /// Where a restart puts the vehicles, and their heading there.
    start: (Vec3, f32),
    /// When they last stood side by side, and the distance that was then on the record.
    together: (f64, f64),
    recording: Option<Recording>,
    marks: VecDeque<Mark>,
    /// What laps are timed on, if the ground has a circuit.
    circuit: Option<Route>,
    /// Those of every vehicle that has run here, the oldest first.
    laps: Vec<Lap>,
}

/// How much later `other` passed each point than `lead` did, as (metres past `start`, seconds).
pub(crate) fn time_gaps(lead: &Telemetry, other: &Telemetry, start: f64) -> Vec<[f64; 2]> {
    let earliest = |record: &Telemetry| record.span(Along::Distance).map_or(f64::MAX, |span| *span.start());
    // Standing still passes no point, so the first metre is left out.
    let (from, to) = (earliest(lead).max(earliest(other)).max(start + 1.0), lead.distance().min(other.distance()));
    let gap = |distance: f64| Some([distance - start, other.time_at(distance)? - lead.time_at(distance)?]);
    (0..=300).filter(|_| to > from).filter_map(|step| gap(from + (to - from) * f64::from(step) / 300.0)).collect()
}

impl Session {
    /// One vehicle at the ground's first place.
    pub fn new(ground: Arc<Ground>, id: Id, blueprint: Arc<Blueprint>) -> Self {
        let start = ground.places.first().map_or((Vec3::ZERO, 0.0), |place| (place.position, place.heading));
        let circuit = match &ground.level {
            Some(level) => level.lap.as_ref().map(|lap| lap.route.clone()),
            None => ground.place(proving_ground::CIRCUIT_PLACE).map(|_| proving_ground::circuit()),
        };
        let mut world = World::on(ground, blueprint);
        world.stand_at(start.0, start.1);
        let mut session = Self { start, circuit, ..Self::of(id, Run::recorded(world)) };
        if session.element() != Element::Land {
            session.go_home();
        }
        session
    }

    /// A session whose past is `run`.
    pub fn of(id: Id, run: Run) -> Self {
        Self {
            clock: run.world().time(),
            entrants: vec![Entrant::new(id, run)],
            cursor: None,
            pilot: Pilot::You,
            pace: 0.7,
            start: (Vec3::ZERO, 0.0),
            together: (0.0, 0.0),
            recording: None,
            marks: VecDeque::new(),
            circuit: None,
            laps: Vec::new(),
        }
    }

    pub fn entrants(&self) -> &[Entrant] {
        &self.entrants
    }

    pub fn lead(&self) -> &Entrant {
        &self.entrants[0]
    }

    /// The time being looked at.
    pub fn time(&self) -> f64 {
        self.cursor.unwrap_or(self.clock)
    }

    /// The times that can be looked at.
    pub fn span(&self) -> RangeInclusive<f64> {
        self.lead().run.earliest().min(self.clock)..=self.clock
    }

    pub fn is_looking_back(&self) -> bool {
        self.cursor.is_some()
    }

    pub fn pilot(&self) -> &Pilot {
        &self.pilot
    }

    pub fn pace(&self) -> f32 {
        self.pace
    }

    pub fn marks(&self) -> &VecDeque<Mark> {
        &self.marks
    }

    pub fn laps(&self) -> &[Lap] {
        &self.laps
    }

    pub fn best_lap(&self, vehicle: Id) -> Option<&Lap> {
        self.laps.iter().filter(|lap| lap.vehicle == vehicle).min_by(|a, b| a.time.total_cmp(&b.time))
    }

    /// When the vehicles last stood side by side, as a time or a distance.
    pub fn together(&self, along: Along) -> f64 {
        if along == Along::Time { self.together.0 } else { self.together.1 }
    }

    /// Makes these the vehicles, the driven one first. Each keeps its motion, and a new one starts where the first is.
    pub fn enter(&mut self, vehicles: &[(Id, &Arc<Blueprint>)]) {
        let unchanged = |(entrant, (id, blueprint)): (&Entrant, &(Id, &Arc<Blueprint>))| {
            entrant.id == *id && Arc::ptr_eq(entrant.run.world().vehicle().blueprint(), blueprint)
        };
        if vehicles.is_empty()
            || self.entrants.len() == vehicles.len() && self.entrants.iter().zip(vehicles).all(unchanged)
        {
            return;
        }
        let moves_home =
            vehicles.len() == 1 && self.lead().id != vehicles[0].0 && self.element() != vehicles[0].1.can.element();
        let mut others = self.entrants.split_off(1);
        for (id, _) in &vehicles[1..] {
            let leaving = |other: &Entrant| vehicles[1..].iter().all(|(id, _)| *id != other.id);
            let place = others.iter().position(|other| other.id == *id).or_else(|| others.iter().position(leaving));
            let entrant = place.map(|place| others.remove(place)).unwrap_or_else(|| self.branch());
            self.entrants.push(entrant);
        }
        for (entrant, &(id, blueprint)) in self.entrants.iter_mut().zip(vehicles) {
            let was = std::mem::replace(&mut entrant.id, id);
            if was != id {
                entrant.run.act(Action::Swap(blueprint.clone()));
                entrant.timer = LapTimer::default();
                if vehicles.iter().all(|(id, _)| *id != was) {
                    // Another vehicle has a past of its own. A step gives it its own loads, even while time stands still.
                    entrant.run = entrant.run.branch();
                    entrant.step(Input::default());
                    self.cursor = None;
                }
            } else if !Arc::ptr_eq(entrant.run.world().vehicle().blueprint(), blueprint) {
                entrant.run.act(Action::Retune(blueprint.clone()));
            }
        }
        self.replan();
        self.look_at(self.cursor);
        if moves_home {
            self.go_home();
        }
    }

    fn element(&self) -> Element {
        self.lead().run.world().vehicle().blueprint().can.element()
    }

    /// Starts again where the first vehicle belongs: a boat on the lake, and an aircraft on the helipad.
    fn go_home(&mut self) {
        let (ground, pilot) = (self.lead().run.world().ground().clone(), self.pilot.clone());
        let name = match self.element() {
            Element::Land => proving_ground::CIRCUIT_PLACE,
            Element::Water => lake::PLACE,
            Element::Air => proving_ground::HELIPAD_PLACE,
        };
        let Some(place) = ground.place(name).or(ground.places.first()) else { return };
        self.jump_to(place.position, place.heading);
        if matches!(pilot, Pilot::Circle | Pilot::Circuit) {
            self.set_pilot(pilot);
        }
    }

    /// Does something in the world of the vehicle at this index, or with `None` in every world.
    pub fn act(&mut self, index: Option<usize>, action: &Action) {
        let chosen = self.entrants.iter_mut().enumerate().filter(|(own, _)| index.is_none_or(|index| index == *own));
        chosen.for_each(|(_, entrant)| entrant.run.act(action.clone()));
    }

    /// A copy of the first vehicle as it now is.
    fn branch(&mut self) -> Entrant {
        self.align();
        let lead = self.lead();
        Entrant {
            driver: lead.driver.clone(),
            autopilot: lead.autopilot.clone(),
            ..Entrant::new(lead.id, lead.run.branch())
        }
    }

    fn align(&mut self) {
        let furthest = self.entrants.iter().map(|entrant| entrant.run.telemetry.distance()).fold(0.0, f64::max);
        self.entrants.iter_mut().for_each(|entrant| entrant.run.telemetry.skip_to(furthest));
        self.together = (self.lead().run.world().time(), furthest);
    }

    /// Notes an edit. One that goes on, as a drag does, is one mark.
    pub fn mark(&mut self, label: String) {
        match self.marks.back_mut() {
            Some(last) if last.label == label && self.clock - last.until < 1.0 => last.until = self.clock,
            _ => self.marks.push_back(Mark { time: self.clock, label, until: self.clock }),
        }
        while self.marks.pop_front_if(|mark| mark.time < self.clock - MEMORY).is_some() {}
    }

    /// Lets `seconds` pass.
    pub fn advance(&mut self, seconds: f64, input: Input) {
        self.clock += seconds;
        let since = self.together.0;
        for (index, entrant) in self.entrants.iter_mut().enumerate() {
            // The margin keeps rounding in the clock from asking for a step that is not yet due.
            while entrant.run.world().time() < self.clock - 1e-7 {
                let world = entrant.run.world();
                let input = if let Pilot::Inputs(recording) = &self.pilot {
                    recording.input_at(world.time() - since)
                } else {
                    input
                };
                if let Some(recording) = self.recording.as_mut().filter(|_| index == 0) {
                    recording.add(world.time() - since, input, world.vehicle().chassis(), world.dt());
                }
                entrant.step(input);
                let world = entrant.run.world();
                let follow = |circuit| entrant.timer.follow(circuit, entrant.id, &world.vehicle().state, world.time());
                self.laps.extend(self.circuit.as_ref().and_then(follow));
            }
        }
        let elapsed = self.clock - since;
        let over = match &self.pilot {
            Pilot::Inputs(recording) => elapsed >= recording.duration,
            Pilot::Line(recording) => {
                self.entrants.iter().all(Entrant::has_finished) || elapsed > 2.0 * recording.duration + 5.0
            }
            _ => false,
        };
        if over {
            self.restart();
        }
    }

    /// Moves on by one tick of a game, from where its vehicle is. The others get only its controls.
    pub fn mirror(&mut self, motion: Motion, controls: Controls) {
        let lead = &mut self.entrants[0].run;
        lead.act(Action::Mirror(Box::new(motion)));
        lead.step(controls, None);
        self.clock = lead.world().time();
        for other in &mut self.entrants[1..] {
            while other.run.world().time() < self.clock - 1e-7 {
                other.run.step(controls, None);
            }
        }
    }

    /// If any vehicle's motion is no longer a number, takes them all back to before that. Gives whether it was so.
    pub fn restore_if_diverged(&mut self) -> bool {
        let diverged = |world: &World| world.vehicles().any(RunningVehicle::has_diverged);
        if !self.entrants.iter().any(|entrant| diverged(entrant.run.world())) {
            return false;
        }
        let mut marks = self.marks.clone();
        self.look_at(Some(self.clock - 1.0));
        self.resume_here();
        // The tune stays, so its edits do too.
        marks.iter_mut().for_each(|mark| mark.time = mark.time.min(self.clock));
        self.marks = marks;
        true
    }

    /// Moves on by one step of the first vehicle.
    pub fn step_once(&mut self, input: Input) {
        let world = self.lead().run.world();
        self.advance(
            world.time() + 1.0 / f64::from(world.vehicle().blueprint().vehicle().step_rate) - self.clock,
            input,
        );
    }

    /// Stands every vehicle at the start, and puts the props back.
    pub fn restart(&mut self) {
        self.entrants.iter_mut().for_each(|entrant| entrant.run.act(Action::Tidy));
        self.gather(self.start);
    }

    /// Stands every vehicle at a point, with a heading.
    pub fn gather(&mut self, (point, heading): (Vec3, f32)) {
        self.look_at(None);
        for entrant in &mut self.entrants {
            entrant.run.act(Action::Stand(point, heading));
            entrant.driver = Driver::default();
            entrant.timer = LapTimer::default();
        }
        self.recording = self.recording.as_ref().map(|_| Recording::starting_at(point, heading));
        self.align();
        self.engage(true);
    }

    /// Takes the wheel, and starts again from another place.
    pub fn jump_to(&mut self, position: Vec3, heading: f32) {
        (self.pilot, self.start) = (Pilot::You, (position, heading));
        self.restart();
    }

    fn here(&self) -> (Vec3, f32) {
        let chassis = self.lead().shown().vehicle().chassis();
        (chassis.origin, chassis.heading())
    }

    /// Sets every vehicle on its wheels where the first is.
    pub fn set_upright(&mut self) {
        match &self.pilot {
            Pilot::Inputs(_) | Pilot::Line(_) => self.restart(),
            _ => self.gather(self.here()),
        }
    }

    fn route(&self) -> Option<Route> {
        let afloat = self.element() == Element::Water || self.lead().run.world().vehicle().state.afloat.displaced > 0.0;
        match &self.pilot {
            pilot if self.lead().run.world().ground().level.is_some() => {
                self.circuit.clone().filter(|_| *pilot == Pilot::Circuit)
            }
            Pilot::Circle if afloat => Some(lake::circle()),
            Pilot::Circuit if afloat => Some(lake::course()),
            Pilot::Circle => Some(proving_ground::skidpad()),
            Pilot::Circuit => Some(proving_ground::circuit()),
            _ => None,
        }
    }

    /// An autopilot takes over where the vehicle is if that is near its course, and otherwise from the course's start.
    pub fn set_pilot(&mut self, pilot: Pilot) {
        (self.pilot, self.recording) = (pilot, None);
        let position = self.here().0.xz();
        match (&self.pilot, self.route()) {
            (Pilot::Inputs(recording) | Pilot::Line(recording), _) => {
                self.start = (recording.position, recording.heading)
            }
            (_, Some(route)) => {
                self.start = on_route(self.lead().run.world().ground(), &route, 0.0);
                if route.nearest_within(position, 15.0).is_some_and(|near| near.offset.abs() < 15.0) {
                    return self.engage(false);
                }
            }
            (_, None) => return self.engage(false),
        }
        self.restart();
    }

    pub fn set_pace(&mut self, pace: f32) {
        self.pace = pace;
        self.replan();
    }

    fn engage(&mut self, from_start: bool) {
        let route = self.route();
        for entrant in &mut self.entrants {
            let vehicle = entrant.run.world().vehicle();
            entrant.autopilot = match (&self.pilot, &route) {
                (Pilot::Line(recording), _) => {
                    let (line, speeds) = recording.line();
                    Some(Autopilot::new(line, speeds, vehicle))
                        .map(|autopilot| if from_start { autopilot.at_start() } else { autopilot })
                }
                (_, Some(route)) => {
                    let speeds = plan_speeds(route, vehicle.blueprint(), self.pace, entrant.run.world().ground());
                    Some(Autopilot::new(route.clone(), speeds, vehicle))
                }
                (_, None) => None,
            };
        }
    }

    fn replan(&mut self) {
        for entrant in self.entrants.iter_mut().filter(|_| matches!(self.pilot, Pilot::Circle | Pilot::Circuit)) {
            if let Some(autopilot) = &mut entrant.autopilot {
                autopilot.set_speeds(plan_speeds(
                    autopilot.route(),
                    entrant.run.world().vehicle().blueprint(),
                    self.pace,
                    entrant.run.world().ground(),
                ));
            }
        }
    }

    /// Stops the vehicles where the first is, and records what you then do.
    pub fn start_recording(&mut self) {
        self.recording = Some(Recording::default());
        let (point, heading) = self.here();
        self.jump_to(point, heading);
    }

    /// How long the drive being recorded has lasted.
    pub fn recorded(&self) -> Option<f64> {
        self.recording.as_ref().map(|recording| recording.duration)
    }

    pub fn stop_recording(&mut self) -> Option<Recording> {
        self.recording.take().filter(|recording| recording.duration > 0.0)
    }

    /// Looks at a time of the past, or with `None` at the present.
    pub fn look_at(&mut self, time: Option<f64>) {
        self.cursor = time.map(|time| time.clamp(*self.span().start(), self.clock));
        for entrant in &mut self.entrants {
            entrant.moment = self.cursor.map(|time| entrant.run.seek(time, entrant.moment.take()));
        }
    }

    /// Makes the time being looked at the present. The vehicles keep the tunes that they now have.
    pub fn resume_here(&mut self) {
        let Some(time) = self.cursor.take() else { return };
        (self.clock, self.recording) = (time, None);
        while self.marks.pop_back_if(|mark| mark.time > time).is_some() {}
        self.laps.retain(|lap| lap.began + lap.time <= time);
        self.entrants.iter_mut().for_each(|entrant| entrant.timer = LapTimer::default());
        for index in 0..self.entrants.len() {
            let (id, blueprint) =
                (self.entrants[index].id, self.entrants[index].run.world().vehicle().blueprint().clone());
            let moment = self.entrants[index].moment.take().filter(|_| self.entrants[index].run.earliest() <= time);
            match moment {
                Some(moment) => self.entrants[index].run.rewind(moment),
                None => self.entrants[index] = Entrant { id, ..self.branch() },
            }
            let run = &mut self.entrants[index].run;
            if !Arc::ptr_eq(run.world().vehicle().blueprint(), &blueprint) {
                run.act(Action::Swap(blueprint));
            }
        }
        if self.together.0 > time {
            self.align();
            if matches!(self.pilot, Pilot::Inputs(_) | Pilot::Line(_)) {
                self.pilot = Pilot::You;
            }
        }
        self.engage(false);
    }
}
