//! What a vehicle can do, as follows from its components. There are no classes of vehicle.

use super::{
    Component, Vehicle,
    blueprint::WheelPlan,
    component::{Medium, ThrustControl},
};

/// Where a vehicle is at home, and so where it starts and is tested.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Element {
    Land,
    Water,
    Air,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Abilities {
    /// It stands on wheels.
    pub rolls: bool,
    pub tracked: bool,
    /// A rider holds it up.
    pub leans: bool,
    pub flies: bool,
    pub hovers: bool,
    /// It has buoyancy, though perhaps not enough.
    pub floats: bool,
    /// Something other than its wheels drives it forward on land or in the air.
    pub pushed: bool,
    /// Something drives it forward in water.
    pub swims: bool,
    /// Something other than steered wheels turns it.
    pub turned: bool,
    /// It can turn on the spot.
    pub pivots: bool,
    /// The roll keys move it.
    pub strafes: bool,
    /// The pitch keys move it.
    pub pitches: bool,
    /// The rise keys move it.
    pub rises: bool,
    pub boosts: bool,
    pub parks: bool,
}

impl Abilities {
    pub(super) fn of(vehicle: &Vehicle, wheels: &[WheelPlan]) -> Self {
        let floats = vehicle.body.parts.iter().any(|part| part.in_water.buoyancy > 0.0);
        let mut can = Self { rolls: !wheels.is_empty(), floats, ..Self::default() };
        for component in &vehicle.components {
            match component {
                Component::Thruster(thruster) => {
                    let in_water = matches!(thruster.works_in, Medium::Water | Medium::Afloat);
                    let drives = thruster.control == ThrustControl::Throttle;
                    can.pushed |= drives && !in_water;
                    can.swims |= drives && floats && thruster.works_in != Medium::Air;
                    can.turned |= thruster.swivel_deg > 0.0 || thruster.steer_share > 0.0;
                    can.pivots |= thruster.steer_share > 0.0 && !(in_water && can.rolls);
                    can.strafes |= thruster.control == ThrustControl::Roll;
                    can.pitches |= thruster.control == ThrustControl::Pitch;
                    can.rises |= thruster.control == ThrustControl::Rise;
                    can.boosts |= thruster.boost_scale != 1.0
                        || matches!(thruster.control, ThrustControl::Boost | ThrustControl::BoostAndBrake);
                }
                Component::MainRotor(_) => can.fly(),
                Component::TailRotor(_) => (can.turned, can.pivots) = (true, true),
                Component::Rudder(_) => can.turned = true,
                Component::Boost(_) => can.boosts = true,
                Component::Tracks(_) if wheels.iter().any(|wheel| wheel.in_track) => {
                    (can.tracked, can.turned, can.pivots) = (true, true, true)
                }
                Component::HoverSpring(_) => (can.hovers, can.parks) = (true, true),
                Component::HoverDrive(drive) => {
                    (can.hovers, can.pushed, can.turned, can.pivots, can.parks) = (true, true, true, true, true);
                    can.strafes |= drive.strafe_acceleration > 0.0;
                    can.boosts |= drive.boost_scale != 1.0;
                }
                Component::Lean(_) => can.leans = true,
                other => other.game_law().into_iter().for_each(|law| law.1.enable(&mut can)),
            }
        }
        can
    }

    pub fn fly(&mut self) {
        (self.flies, self.pushed, self.strafes, self.pitches, self.rises) = (true, true, true, true, true);
    }

    pub fn element(self) -> Element {
        if self.flies {
            Element::Air
        } else if self.floats && !self.rolls && !self.hovers {
            Element::Water
        } else {
            Element::Land
        }
    }

    /// Whether it gets about on its wheels, as an aircraft with an undercarriage does not.
    pub fn drives_on_wheels(self) -> bool {
        self.rolls && !self.flies && !self.hovers
    }
}
