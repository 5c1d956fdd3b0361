//! A vehicle at one moment, as plain data.

use std::{mem::discriminant, sync::Arc};

use glam::Vec3;

use super::{crew::Crew, damage::Condition};
use crate::{
    model::{Blueprint, layout::counterparts, units::RPM},
    sim::{
        Chassis, Controls, Wheel,
        component::{ComponentState, Situation},
        drivetrain::Drive,
        hitch::Tow,
        water::Afloat,
    },
};

/// All that telemetry, the picture and the sound know of a vehicle. It needs no world, so it can as well be filled in
/// from a log or a running game.
#[derive(Debug, Clone)]
pub(crate) struct VehicleState {
    pub blueprint: Arc<Blueprint>,
    pub chassis: Chassis,
    pub wheels: Vec<Wheel>,
    /// One for each of the blueprint's components and their twins.
    pub components: Vec<ComponentState>,
    pub drive: Drive,
    /// As they reached the vehicle in the last step, after any assist.
    pub controls: Controls,
    /// Of the centre of mass over the last step, collisions apart, in m/s².
    pub acceleration: Vec3,
    /// In radians to the right.
    pub steering_angle: f32,
    pub situation: Situation,
    pub afloat: Afloat,
    pub condition: Condition,
    pub crew: Crew,
    pub tow: Option<Tow>,
}

impl VehicleState {
    /// Whole and idling, at rest at the origin.
    pub fn new(blueprint: Arc<Blueprint>) -> Self {
        let mut state = Self {
            chassis: Chassis::at_rest(blueprint.mass()),
            blueprint: blueprint.clone(),
            wheels: Vec::new(),
            components: Vec::new(),
            drive: Drive::default(),
            controls: Controls::default(),
            acceleration: Vec3::ZERO,
            steering_angle: 0.0,
            situation: Situation::default(),
            afloat: Afloat::default(),
            condition: Condition::default(),
            crew: Crew::default(),
            tow: None,
        };
        state.retune(blueprint);
        state
    }

    /// Carries each part's state over to its counterpart in another definition. Gives the old definition.
    pub fn retune(&mut self, blueprint: Arc<Blueprint>) -> Arc<Blueprint> {
        let old = std::mem::replace(&mut self.blueprint, blueprint);
        let new = &*self.blueprint;
        self.condition.retune(&old, new);
        self.crew.retune(new);
        self.drive.retune(new);
        let before = std::mem::take(&mut self.components);
        for (plan, was) in
            new.component_plans.iter().zip(counterparts(&old.component_plans, &new.component_plans, |plan| &plan.name))
        {
            let is_alike = |&was: &usize| {
                discriminant(old.component(&old.component_plans[was])) == discriminant(new.component(plan))
            };
            self.components.push(was.filter(is_alike).and_then(|was| before.get(was).cloned()).unwrap_or_default());
        }
        let before = std::mem::take(&mut self.wheels);
        for (plan, was) in new.wheels.iter().zip(counterparts(&old.wheels, &new.wheels, |wheel| &wheel.name)) {
            let rolling = Wheel::rolling(plan, self.chassis.forward_speed());
            let mut wheel = was.and_then(|was| before.get(was).cloned()).unwrap_or(rolling);
            wheel.strut.is_fresh = true;
            wheel.pose(plan);
            self.wheels.push(wheel);
        }
        old
    }

    pub fn rpm(&self) -> f32 {
        self.drive.engine_speed * RPM
    }

    pub fn health(&self) -> f32 {
        self.condition.health(&self.blueprint)
    }
}
