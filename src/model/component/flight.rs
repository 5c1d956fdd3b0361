//! Rotors, and the assist that makes them easy to fly.

use glam::{Vec3, vec3};

use super::propulsion::capped;
use crate::model::{
    declare::record,
    schema::{ANGLE, DURATION, FORCE, FRACTION, Meta, POSITION, TWIST, num},
};

const COLLECTIVE: Meta = num("× weight", (0.0, 1.0), (0.0, 20.0));
const DEAD_ZONE: Meta = num("°", (0.0, 15.0), (0.0, 90.0));
const RESPONSE: Meta = num("1/s", (0.0, 6.0), (0.0, 30.0));
const ALTITUDE: Meta = num("m", (0.0, 500.0), (0.0, 1e5));

record! {
    /// Lift along the body's up axis, with pitch and roll. Left alone it carries the weight, shared among all main
    /// rotors. On the ground it idles until told to rise. A VTOL's lift jets are one too.
    pub struct MainRotor {
        /// What the component tree and the plots call it.
        name: String = "main rotor".to_owned(),
        /// Its hub: left, up and forward of the body's origin. The cyclic is trimmed so that its place tips nothing.
        position: Vec3 = vec3(0.0, 2.4, 0.0) => POSITION,
        /// The most that it can lift. Below its share of the weight it cannot take off. 0 lifts any weight.
        max_thrust: f32 = 0.0 => FORCE,
        /// Lift added at full rise. With the body's drag this sets the rate of climb.
        climb: f32 = 0.4 => COLLECTIVE,
        /// Lift taken away at full sink.
        sink: f32 = 0.35 => num("× weight", (0.0, 1.0), (0.0, 1.0)),
        /// How long the lift takes to change by the whole weight.
        collective_time: f32 = 0.6 => DURATION,
        /// Nose up or down at full input.
        pitch_torque: f32 = 8000.0 => TWIST,
        /// To either side at full input.
        roll_torque: f32 = 4000.0 => TWIST,
        /// So much pitch does not tip the lift, so that a nearly level craft does not wander.
        pitch_dead_zone_deg: f32 = 0.0 => DEAD_ZONE,
        /// The same for roll.
        roll_dead_zone_deg: f32 = 0.0 => DEAD_ZONE,
        /// Multiplies the sideways and forward part of the lift. Above 1 a small tilt gives more speed.
        tilt_scale: f32 = 1.0 => num("×", (1.0, 3.0), (0.0, 20.0)),
        /// How far above the centre of mass the lift acts. It tips the body only through the two settings above.
        height_offset: f32 = 0.0 => POSITION,
        /// Above this height the lift fades, and it is gone an eighth higher. 0 is no ceiling.
        ceiling: f32 = 0.0 => ALTITUDE,
    }
}

impl MainRotor {
    /// Its lift in N, with `collective` as a multiple of the `weight` that is its to carry.
    pub(crate) fn lift(&self, weight: f32, collective: f32, height: f32) -> f32 {
        let fade = if self.ceiling > 0.0 { (9.0 - 8.0 * height / self.ceiling).clamp(0.0, 1.0) } else { 1.0 };
        capped(weight * collective, self.max_thrust) * fade
    }

    /// The collective that an input from −1 to 1 asks for.
    pub(crate) fn collective(&self, rise: f32) -> f32 {
        1.0 + rise * if rise > 0.0 { self.climb } else { self.sink }
    }
}

record! {
    /// Turns the body with the steering, and does not push it sideways.
    pub struct TailRotor {
        /// What the component tree and the plots call it.
        name: String = "tail rotor".to_owned(),
        /// Left, up and forward of the body's origin. Its distance from the centre of mass is its lever.
        position: Vec3 = vec3(0.0, 1.8, -5.0) => POSITION,
        /// At full input.
        force: f32 = 1500.0 => num("N", (0.0, 20e3), (-1e9, 1e9)),
    }
}

record! {
    /// Flies the rotors for you: the keys ask for an attitude and a rate of turn, and letting go comes to a hover.
    /// It has only the rotors' own torque to do it with.
    pub struct FlightAssist {
        /// What the component tree and the plots call it.
        name: String = "flight assist".to_owned(),
        /// Nose down at full throttle. More is faster.
        forward_tilt_deg: f32 = 22.0 => ANGLE,
        /// Nose up at full brake.
        back_tilt_deg: f32 = 18.0 => ANGLE,
        /// The most that it banks.
        max_roll_deg: f32 = 30.0 => ANGLE,
        /// Rate of turn at full steering.
        turn_rate_deg_s: f32 = 60.0 => num("°/s", (10.0, 180.0), (0.0, 1000.0)),
        /// How quickly it reaches the attitude asked for.
        response: f32 = 3.0 => RESPONSE,
        /// How far it banks into turns. At 1 it does not slip sideways.
        bank: f32 = 1.0 => FRACTION,
        /// How hard it leans against drifting when nothing asks for speed.
        hold_position: f32 = 0.6 => RESPONSE,
        /// How hard it holds its height when nothing asks to rise or sink.
        hold_height: f32 = 2.0 => RESPONSE,
    }
}
