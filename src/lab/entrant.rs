//! One vehicle of a session, with whoever drives it.

use glam::{Vec3, vec3};

use super::{
    autopilot::Autopilot,
    driver::{Driver, Input},
    laps::LapTimer,
    run::{Action, Id, Moment, Run},
};
use crate::{
    geometry::Route,
    sim::{Controls, Ground, World},
};

pub(crate) struct Entrant {
    pub id: Id,
    pub run: Run,
    pub timer: LapTimer,
    pub(super) driver: Driver,
    pub(super) autopilot: Option<Autopilot>,
    /// How long the autopilot has been unable to go on, in s.
    pub(super) stuck: f32,
    pub(super) moment: Option<Moment>,
}

impl Entrant {
    pub(super) fn new(id: Id, run: Run) -> Self {
        Self {
            id,
            run,
            timer: LapTimer::default(),
            driver: Driver::default(),
            autopilot: None,
            stuck: 0.0,
            moment: None,
        }
    }

    /// The world at the time being looked at.
    pub fn shown(&self) -> &World {
        self.moment.as_ref().map_or(self.run.world(), |moment| &moment.world)
    }

    pub(super) fn step(&mut self, input: Input) {
        let world = self.run.world();
        let (vehicle, dt) = (world.vehicle(), world.dt());
        let Some(autopilot) = &mut self.autopilot else {
            let mut controls = self.driver.controls(input, vehicle, dt);
            // A level may slope anywhere.
            if world.ground().level.is_some() && !self.driver.has_set_off && vehicle.blueprint().can.drives_on_wheels()
            {
                controls.brake = 1.0;
            }
            return self.run.step(controls, None);
        };
        let before = autopilot.distance();
        let mut controls = autopilot.controls(vehicle, dt);
        let (route, distance) = (autopilot.route(), autopilot.distance());
        let finished = !route.is_closed() && distance >= route.length() - 0.1;
        if finished {
            controls = Controls { brake: 1.0, ..Controls::default() };
        }
        let lost = vehicle.chassis().velocity.length() < 0.5
            || vehicle.chassis().up().y < 0.3
            || autopilot.offset().abs() > 40.0;
        self.stuck = if lost && !finished && !vehicle.is_destroyed() && vehicle.state.situation.power > 0.0 {
            self.stuck + dt
        } else {
            0.0
        };
        self.run.step(controls, Some(distance - before));
        if self.stuck > 4.0 {
            let (point, heading) = on_route(self.run.world().ground(), route, distance);
            self.run.act(Action::Stand(point, heading));
            self.stuck = 0.0;
            self.timer = LapTimer::default();
        }
    }

    pub(super) fn has_finished(&self) -> bool {
        self.autopilot.as_ref().is_some_and(|autopilot| autopilot.distance() >= autopilot.route().length() - 0.1)
    }
}

/// The point and the heading at this distance along a route.
pub(super) fn on_route(ground: &Ground, route: &Route, distance: f32) -> (Vec3, f32) {
    let (point, direction) = (route.at(distance), route.direction(distance));
    let height = ground.lap().map_or(0.0, |lap| lap.footing(distance).0);
    (vec3(point.x, height, point.y), direction.x.atan2(direction.y))
}
