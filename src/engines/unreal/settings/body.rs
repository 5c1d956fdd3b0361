//! What acts on the body itself: Karma's limits, and the forces of the craft that have no wheels.

use glam::Vec3;

use super::{COMPLIANCE, CORRECTION};
use crate::model::{
    abilities::Abilities,
    declare::{choice, record},
    law::ComponentLaw,
    schema::{DURATION, FORCE, FRACTION, Meta, POSITION, SPEED, TWIST, num},
};

const DRAG: Meta = num("N·s/m", (0.0, 10e3), (0.0, 1e10));
const TURN_DRAG: Meta = num("N·m·s", (0.0, 100e3), (0.0, 1e11));
const SIGNED_TWIST: Meta = num("N·m", (0.0, 300e3), (-1e11, 1e11));
const TURN_RATE: Meta = num("rad/s", (0.0, 10.0), (0.0, 1e4));

record! {
    /// One of Unreal Engine 2's ways of pushing the body.
    pub struct UnrealLaw {
        /// What the component tree and the plots call it.
        name: String = "karma".to_owned(),
        /// What it does.
        action: Action = Action::default(),
    }
}

record! {
    /// A force along one axis.
    pub struct Push {
        /// At full input.
        force: f32 = 0.0 => num("N", FORCE.scale.usual, (-1e9, 1e9)),
        /// Resistance for each m/s.
        damping: f32 = 0.0 => DRAG,
    }
}

record! {
    /// A torque about one axis.
    pub struct Turn {
        /// At full input.
        torque: f32 = 0.0 => SIGNED_TWIST,
        /// The most that it can be.
        limit: f32 = 1e10 => TWIST,
        /// Resistance for each rad/s.
        damping: f32 = 0.0 => TURN_DRAG,
    }
}

choice! {
    /// A way of pushing the body.
    pub enum Action by "kind" {
        /// What Karma does to any body: it caps its speeds, and may keep it upright.
        Karma {
            /// It moves no faster.
            max_speed: f32 = 47.0 => SPEED,
            /// It turns no faster.
            max_turn_rate: f32 = 10.0 => TURN_RATE,
            /// The share of its weight that it does not feel.
            weightless: f32 = 0.0 => num("", (0.0, 1.0), (0.0, 100.0)),
            /// Levelling torque for each radian of lean.
            upright_stiffness: f32 = 0.0 => num("N·m/rad", (0.0, 300e3), (0.0, 1e11)),
            /// Resistance to pitching and rolling.
            upright_damping: f32 = 0.0 => TURN_DRAG,
            /// Whether it can turn about the vertical.
            yaws: bool = true,
        }
        /// A wheeled craft's calming of its turns, and its control in the air.
        Handling {
            /// Resistance to yaw. It fades as the steering goes to full lock.
            turn_damping: f32 = 0.0 => TURN_DRAG,
            /// In the air, by the rise keys.
            air_pitch: Turn = Turn::default(),
            /// In the air, by the roll keys.
            air_roll: Turn = Turn::default(),
            /// In the air, by the steering.
            air_yaw: Turn = Turn::default(),
            /// The share of the damping in the air that full input leaves.
            least_air_damping: f32 = 0.1 => FRACTION,
        }
        /// A ray that holds a hover craft or a tank off the ground, without friction.
        Repulsor {
            /// Where it starts: left, up and forward of the body's origin.
            position: Vec3 = Vec3::ZERO => POSITION,
            /// How far down it pushes.
            reach: f32 = 1.5 => num("m", (0.2, 4.0), (0.0, 100.0)),
            /// How fast it gives for each newton. Its inverse is the damping.
            softness: f32 = 2e-4 => COMPLIANCE,
            /// The share of its compression that it would push out each second under no load.
            correction_rate: f32 = 6.0 => CORRECTION,
            /// Whether it is off while the vehicle is empty or parked.
            needs_driver: bool = true,
            /// Whether water bears it.
            over_water: bool = false,
        }
        /// The level thrust of a hover craft or a chopper. Steering moves a heading, which the nose then seeks.
        Craft {
            /// Forward. Its damping fades with the input.
            thrust: Push = Push::default(),
            /// Sideways, by the roll keys. Its damping fades with the input.
            strafe: Push = Push::default(),
            /// Upward. With any force here it flies, and sinks by that force when empty.
            rise: Push = Push::default(),
            /// The most that it is pushed up or down at random while it holds its height.
            buffet: f32 = 0.0 => FORCE,
            /// How long each such push lasts.
            buffet_time: f32 = 0.75 => DURATION,
            /// How fast full steering moves the heading.
            heading_rate: f32 = 1.5 => TURN_RATE,
            /// Toward the heading. Full input is half a turn away from it.
            yaw: Turn = Turn::default(),
            /// Nose down, with the thrust.
            pitch: Turn = Turn::default(),
            /// Into the turn. Full input is as for yaw.
            roll: Turn = Turn::default(),
            /// What full strafing adds to the roll torque.
            strafe_roll: f32 = 0.0 => SIGNED_TWIST,
        }
        /// The drive of a tank that hovers on repulsors.
        Treads {
            /// Forward.
            thrust: Push = Push::default(),
            /// What full steering adds to the forward damping.
            turning_damping: f32 = 0.0 => DRAG,
            /// Resistance to sliding sideways.
            side_damping: f32 = 0.0 => DRAG,
            /// Added both ways while it is empty or parked.
            parking_damping: f32 = 0.0 => DRAG,
            /// Below this throttle the steering is reversed.
            invert_below: f32 = -0.1 => num("", (-1.0, 0.0), (-100.0, 100.0)),
            /// By the steering.
            yaw: Turn = Turn::default(),
            /// Nose up, with the throttle.
            pitch: Turn = Turn::default(),
            /// Into the turn.
            roll: Turn = Turn::default(),
        }
        /// A wheeled tank's turning on the spot. Steering at rest drives its sides against each other in first gear.
        Pivot {}
        /// A firmer hold for the brakes of a vehicle that has almost stopped.
        CrawlBrake {
            /// The speed below which it acts.
            below: f32 = 0.8 => SPEED,
            /// What each wheel then has in place of its least braking force.
            force: f32 = 13e3 => FORCE,
        }
        /// A boat that rolls on its wheels, over an unseen floor that lies under all water.
        Boat {
            /// How far above the body's origin the surface is, with the wheels on that floor and bearing nothing.
            waterline: f32 = 0.0 => POSITION,
        }
    }
}

impl ComponentLaw for UnrealLaw {
    fn enable(&self, can: &mut Abilities) {
        let (thrust, yaw) = match &self.action {
            Action::Karma { upright_stiffness, .. } => return can.leans |= can.rolls && *upright_stiffness > 0.0,
            Action::Handling { .. } | Action::CrawlBrake { .. } => return,
            Action::Pivot {} => return can.pivots |= can.rolls,
            Action::Boat { .. } => {
                can.floats |= can.rolls;
                can.swims |= can.rolls;
                return can.leans = false;
            }
            Action::Repulsor { .. } => return (can.hovers, can.parks) = (true, true),
            Action::Treads { thrust, yaw, .. } => (thrust, yaw),
            Action::Craft { thrust, strafe, rise, yaw, .. } => {
                can.strafes |= strafe.force != 0.0;
                can.flies |= rise.force > 0.0;
                can.rises |= rise.force > 0.0;
                (thrust, yaw)
            }
        };
        can.pushed |= thrust.force > 0.0;
        can.turned |= yaw.torque != 0.0;
        can.pivots |= yaw.torque != 0.0;
    }

    fn reach(&self) -> f32 {
        if let Action::Repulsor { position, reach, .. } = self.action { position.length() + reach } else { 0.0 }
    }

    fn floating_height(&self) -> Option<f32> {
        if let Action::Boat { waterline } = self.action { Some(-waterline) } else { None }
    }

    fn hover_height(&self) -> Option<f32> {
        if let Action::Repulsor { position, reach, .. } = self.action { Some(reach - position.y) } else { None }
    }
}
