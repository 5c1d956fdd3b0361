//! What the user can do to the sandbox itself: change its ground, spawn vehicles into it, and move between seats.

use std::sync::Arc;

use egui::Key;
use glam::{Quat, Vec3};

use super::{State, commands::Spawn};
use crate::{
    Error, engines,
    lab::{run::Action, session::Session},
    sim::{Event, Ground},
};

/// Each costs as much as the driven vehicle does, in every step and in every snapshot.
const MAX_SPAWNED: usize = 8;

impl State {
    /// The past of the old ground goes with it.
    pub(super) fn set_ground(&mut self, ground: Ground) {
        let driven = self.garage.driven();
        self.sandbox.session = Session::new(Arc::new(ground), driven.id, driven.document.blueprint().clone());
        self.sandbox.playback = None;
    }

    /// Stands it side on, in the first clear spot ahead.
    pub(super) fn blueprint_of(&self, vehicle: Spawn) -> Result<std::sync::Arc<crate::model::Blueprint>, Error> {
        Ok(match vehicle {
            Spawn::Preset(name) => engines::preset(name)?.blueprint().clone(),
            Spawn::File(file) => crate::open(file)?.blueprint().clone(),
            Spawn::Open(id) => self.garage.get(id).unwrap_or(self.garage.driven()).document.blueprint().clone(),
        })
    }

    pub(super) fn spawn(&mut self, spawn: Spawn) -> Result<(), Error> {
        let blueprint = self.blueprint_of(spawn)?;
        let world = self.sandbox.session.lead().run.world();
        if world.others().len() >= MAX_SPAWNED {
            self.notices
                .tell(format!("Up to {MAX_SPAWNED} vehicles can be spawned. Remove them under Damage and seats"));
            return Ok(());
        }
        let reach =
            |blueprint: &crate::model::Blueprint| blueprint.bounds().0.abs().max(blueprint.bounds().1.abs()).length();
        let chassis = world.vehicle().chassis();
        let own = reach(&blueprint);
        let spots = (0..200)
            .map(|index| Vec3::new([0.0, 2.0, -2.0][index % 3] * (own + 0.5), 0.0, 14.0 + 4.0 * (index / 3) as f32));
        let is_clear = |spot: &Vec3| {
            world
                .vehicles()
                .all(|other| (other.chassis().origin - *spot).with_y(0.0).length() > own + reach(other.blueprint()))
        };
        let spot = spots
            .map(|spot| chassis.origin + Quat::from_rotation_y(chassis.heading()) * spot)
            .find(is_clear)
            .unwrap_or(chassis.origin);
        let action = Action::Spawn(blueprint, spot, chassis.heading() + std::f32::consts::FRAC_PI_2);
        self.sandbox.live().act(None, &action);
        Ok(())
    }

    pub(super) fn next_seat(&mut self) {
        let vehicle = self.sandbox.session.lead().run.world().vehicle();
        let seats = &vehicle.blueprint().vehicle().seats;
        match vehicle.seat().filter(|_| seats.len() > 1).map(|seat| (seat + 1) % seats.len()) {
            Some(next) => {
                self.notices.tell(format!("Seat: {}", seats[next].name));
                self.sandbox.live().act(None, &Action::Sit(next));
            }
            None if vehicle.seat().is_some() => self.notices.tell("There is no other seat"),
            None => self.notices.tell(format!("Get in first, with {}", self.settings.bindings.key_name(Key::U))),
        }
    }

    pub(super) fn get_in_or_out(&mut self) {
        self.sandbox.live().act(Some(0), &Action::GetInOrOut);
        if let Some((_, Event::Note(refusal))) =
            self.sandbox.session.lead().run.world().vehicle().log().events.entries.back()
        {
            self.notices.tell(refusal.clone());
        }
    }
}
