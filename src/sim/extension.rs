//! The functions that programs register, and what those can see and do.

use std::{
    ops::RangeInclusive,
    sync::{Arc, PoisonError, RwLock},
};

use glam::Vec3;

use super::{Chassis, Controls, Event};
use crate::model::{
    Custom,
    schema::{Family, Field, PLAIN, POSITION, num},
};

type Function = Arc<dyn Fn(&mut Hook) + Send + Sync>;

static FUNCTIONS: RwLock<Vec<(Family, &'static str, Function)>> = RwLock::new(Vec::new());

/// A property of something that you register. `help` is its tooltip.
#[derive(Debug, Clone)]
pub struct Setting(Field);

impl Setting {
    /// A number, with the range that its slider offers.
    pub fn number(
        name: &'static str,
        default: f32,
        unit: &'static str,
        usual: RangeInclusive<f64>,
        help: &str,
    ) -> Self {
        Self(Field::new(name, &[help], default, num(unit, usual.into_inner(), (-1e12, 1e12))))
    }

    /// On or off.
    pub fn flag(name: &'static str, default: bool, help: &str) -> Self {
        Self(Field::new(name, &[help], default, PLAIN))
    }

    /// A point in the body's axes, in m.
    pub fn point(name: &'static str, default: Vec3, help: &str) -> Self {
        Self(Field::new(name, &[help], default, POSITION))
    }

    /// Some words.
    pub fn text(name: &'static str, default: &str, help: &str) -> Self {
        Self(Field::new(name, &[help], default.to_owned(), PLAIN))
    }
}

macro_rules! registrars {
    ($($(#[doc = $doc:literal])+ $function:ident => $family:ident)*) => {$(
        $(#[doc = $doc])+
        pub fn $function(
            name: &'static str,
            help: &str,
            settings: impl IntoIterator<Item = Setting>,
            run: impl Fn(&mut Hook) + Send + Sync + 'static,
        ) {
            Family::$family.declare(name, help, settings.into_iter().map(|setting| setting.0).collect());
            FUNCTIONS.write().unwrap_or_else(PoisonError::into_inner).push((Family::$family, name, Arc::new(run)));
        }
    )*};
}

registrars! {
    /// Registers a force component. `run` is called in every step.
    component => Component
    /// Registers a damage behaviour. `run` is called once, when it is triggered.
    behaviour => Behaviour
    /// Registers a seat action. `run` is called in every step while you are in that seat.
    seat_action => SeatAction
}

/// What a registered function sees, and what it can do.
pub struct Hook<'a> {
    settings: &'a Custom,
    chassis: &'a mut Chassis,
    controls: Controls,
    memory: &'a mut [f32; 4],
    events: &'a mut Vec<Event>,
    dt: f32,
    /// The sum of its pushes, and where the last was.
    pushed: (Vec3, Vec3),
}

impl<'a> Hook<'a> {
    pub(super) fn new(
        settings: &'a Custom,
        chassis: &'a mut Chassis,
        controls: Controls,
        memory: &'a mut [f32; 4],
        events: &'a mut Vec<Event>,
        dt: f32,
    ) -> Self {
        Self { settings, chassis, controls, memory, events, dt, pushed: Default::default() }
    }

    /// Calls whatever was last registered under its name. Gives the force that it applied, and where.
    pub(super) fn run(&mut self, family: Family) -> (Vec3, Vec3) {
        let all = FUNCTIONS.read().unwrap_or_else(PoisonError::into_inner);
        let found = all
            .iter()
            .rfind(|entry| entry.0 == family && entry.1 == self.settings.registered_as)
            .map(|entry| entry.2.clone());
        drop(all);
        found.into_iter().for_each(|function| function(self));
        self.pushed
    }

    fn setting<T: serde::de::DeserializeOwned + Default>(&self, name: &str) -> T {
        self.settings.properties.get(name).and_then(|value| T::deserialize(value).ok()).unwrap_or_default()
    }

    /// The value of a [`Setting::number`].
    pub fn number(&self, name: &str) -> f32 {
        self.setting(name)
    }

    /// The value of a [`Setting::flag`].
    pub fn flag(&self, name: &str) -> bool {
        self.setting(name)
    }

    /// The value of a [`Setting::point`].
    pub fn point(&self, name: &str) -> Vec3 {
        self.setting(name)
    }

    /// The value of a [`Setting::text`].
    pub fn text(&self, name: &str) -> String {
        self.setting(name)
    }

    /// Where the body is and how it moves.
    pub fn chassis(&self) -> &Chassis {
        self.chassis
    }

    /// In the body's axes.
    pub fn centre_of_mass(&self) -> Vec3 {
        self.chassis.local_centre
    }

    /// What the driver is doing.
    pub fn controls(&self) -> Controls {
        self.controls
    }

    /// Seconds in this step.
    pub fn dt(&self) -> f32 {
        self.dt
    }

    /// Numbers that last from step to step, for this one component or action. They start at 0.
    pub fn memory(&mut self) -> &mut [f32; 4] {
        self.memory
    }

    /// Applies a force in N for this step. The force is in the world's axes, and the point in the body's.
    pub fn push(&mut self, force: Vec3, at: Vec3) {
        self.kick(force * self.dt, at);
        self.pushed = (self.pushed.0 + force, at);
    }

    /// Like [`Self::push`], with an impulse in N·s. One that is not finite is ignored.
    pub fn kick(&mut self, impulse: Vec3, at: Vec3) {
        if impulse.is_finite() && at.is_finite() {
            self.chassis.push(impulse, self.chassis.arm(at));
        }
    }

    /// Adds an [`Event::Note`] to the vehicle's events.
    pub fn note(&mut self, text: impl Into<String>) {
        self.events.push(Event::Note(text.into()));
    }
}
