//! Pushing against air and water: thrusters, boost, brakes, drag planes and rudders.

use glam::{Vec3, vec3};

use crate::model::{
    declare::{choice, record, words},
    schema::{ANGLE, DIRECTION, DURATION, FACTOR, FORCE, Meta, POSITION, SPEED, num},
};

const COEFFICIENT: Meta = num("kg/m", (0.0, 2000.0), (0.0, 1e7));

words! {
    /// Where a component works.
    pub enum Medium {
        /// In water and out of it.
        Anywhere,
        /// Only while its own position is under water, like a propeller.
        Water,
        /// Only while some part of the body is in water.
        Afloat,
        /// Only while no part of the body is in water.
        Air,
    }
}

words! {
    /// The control that a thruster answers.
    pub enum ThrustControl {
        /// Forward with the throttle, and backward with the brake or in reverse.
        Throttle,
        /// While boosting.
        Boost,
        /// Forward while boosting, and backward with the brake.
        BoostAndBrake,
        /// With rise and sink.
        Rise,
        /// With the roll keys, for moving sideways.
        Roll,
        /// With the pitch keys.
        Pitch,
    }
}

record! {
    /// A jet, a propeller or a fan that pushes the body.
    pub struct Thruster {
        /// What the component tree and the plots call it.
        name: String = "thruster".to_owned(),
        /// Where it pushes: left, up and forward of the body's origin. Off the centre of mass it also turns the body.
        position: Vec3 = vec3(0.0, 0.6, -1.5) => POSITION,
        /// Adds a twin on the other side.
        mirror: bool = false,
        /// The way it pushes the body. The thrust is multiplied by this vector's length.
        direction: Vec3 = Vec3::Z => num("", (-1.0, 1.0), (-100.0, 100.0)),
        /// A second push that keeps its way when the thrust is reversed, such as some lift.
        fixed_direction: Vec3 = Vec3::ZERO => num("", (-1.0, 1.0), (-100.0, 100.0)),
        /// At full input, at rest.
        force: f32 = 5000.0 => FORCE,
        /// What works it.
        control: ThrustControl = ThrustControl::Throttle,
        /// Where it works.
        works_in: Medium = Medium::Anywhere,
        /// Multiplies the thrust when it is reversed.
        reverse_scale: f32 = 1.0 => FACTOR,
        /// Multiplies the thrust while boosting.
        boost_scale: f32 = 1.0 => FACTOR,
        /// Thrust falls to nothing at this speed, as a propeller's does. 0 keeps it at any speed, as a rocket does.
        stall_speed: f32 = 0.0 => SPEED,
        /// How long it takes to reach full thrust.
        spool_time: f32 = 0.2 => DURATION,
        /// How far steering swings it, as an outboard motor swings.
        swivel_deg: f32 = 0.0 => ANGLE,
        /// Share of its force that steering adds on the outside of the turn, and takes from the inside.
        steer_share: f32 = 0.0 => num("", (0.0, 1.0), (0.0, 10.0)),
    }
}

impl Thruster {
    /// At full input in N, while it advances at this speed the way that it pushes.
    pub(crate) fn thrust(&self, advance: f32) -> f32 {
        self.force * if self.stall_speed > 0.0 { (1.0 - advance / self.stall_speed).clamp(0.0, 1.0) } else { 1.0 }
    }
}

record! {
    /// More power for a while. It strengthens the engine, and limits how long thrusters and hover drives can boost.
    pub struct Boost {
        /// What the component tree and the plots call it.
        name: String = "boost".to_owned(),
        /// Multiplies the engine's torque.
        engine_scale: f32 = 1.5 => num("×", (1.0, 3.0), (0.0, 100.0)),
        /// How long a full charge lasts. 0 never runs out.
        duration: f32 = 4.0 => num("s", (0.0, 15.0), (0.0, 3600.0)),
        /// How long an empty charge takes to fill.
        recharge_time: f32 = 8.0 => num("s", (0.0, 30.0), (0.0, 3600.0)),
    }
}

record! {
    /// Takes off forward speed while the brake is held.
    pub struct AirBrake {
        /// What the component tree and the plots call it.
        name: String = "air brake".to_owned(),
        /// Share of the forward speed that it removes each second.
        strength: f32 = 1.0 => num("1/s", (0.0, 5.0), (0.0, 1000.0)),
        /// The hardest that it slows.
        max_deceleration: f32 = 10.0 => num("m/s²", (0.0, 40.0), (0.0, 1e4)),
    }
}

record! {
    /// A flat plate that resists moving face on: a keel, a fin, or a bow that the water pushes up.
    pub struct DragPlane {
        /// What the component tree and the plots call it.
        name: String = "drag plane".to_owned(),
        /// Where it pushes: left, up and forward of the body's origin.
        position: Vec3 = Vec3::ZERO => POSITION,
        /// Adds a twin on the other side.
        mirror: bool = false,
        /// The way that it faces. Motion this way is resisted.
        normal: Vec3 = Vec3::X => DIRECTION,
        /// Whether it also resists motion the other way.
        double_sided: bool = true,
        /// Force for the square of the speed face on. A square metre is about 600 in water and 0.7 in air.
        coefficient: f32 = 100.0 => COEFFICIENT,
        /// Below this force it does nothing.
        min_force: f32 = 0.0 => FORCE,
        /// The most that it gives. 0 is without limit.
        max_force: f32 = 0.0 => FORCE,
        /// It fades to nothing as the body pitches this far, as if lifting out of the water. 0 never fades.
        fade_pitch_deg: f32 = 0.0 => num("°", (0.0, 20.0), (0.0, 90.0)),
        /// Where it works.
        works_in: Medium = Medium::Anywhere,
    }
}

impl DragPlane {
    /// The force against a speed of `face_on` along its normal, in N.
    pub(crate) fn force(&self, face_on: f32) -> f32 {
        let size = capped(self.coefficient * face_on * face_on, self.max_force);
        if size <= self.min_force || face_on < 0.0 && !self.double_sided { 0.0 } else { size.copysign(face_on) }
    }
}

/// `size`, or `most` if that is less and is not 0.
pub(super) fn capped(size: f32, most: f32) -> f32 {
    if most > 0.0 { size.min(most) } else { size }
}

record! {
    /// Steers by the flow past it, so it does nothing at rest.
    pub struct Rudder {
        /// What the component tree and the plots call it.
        name: String = "rudder".to_owned(),
        /// Left, up and forward of the body's origin. Further aft turns harder.
        position: Vec3 = vec3(0.0, 0.0, -2.5) => POSITION,
        /// Adds a twin on the other side.
        mirror: bool = false,
        /// Force for the square of the speed. A blade of 0.1 m² in water is about 150.
        coefficient: f32 = 150.0 => COEFFICIENT,
        /// The most that it gives. 0 is without limit.
        max_force: f32 = 0.0 => FORCE,
        /// How it steers.
        action: RudderAction = RudderAction::default(),
        /// Where it works.
        works_in: Medium = Medium::Water,
    }
}

impl Rudder {
    /// Its force at a speed of `flow`, of which `face_on` meets the blade.
    pub(crate) fn force(&self, flow: f32, face_on: f32) -> f32 {
        capped(self.coefficient * flow * face_on.abs(), self.max_force).copysign(face_on)
    }
}

choice! {
    /// How a rudder steers.
    pub enum RudderAction by "kind" {
        /// A blade that swings and pushes sideways. Held straight, it keeps the craft on course.
        Blade {
            /// How far it swings at full input.
            max_angle_deg: f32 = 30.0 => ANGLE,
        }
        /// Drags on the inside of the turn, as an oar dipped in the water does.
        Drag {
            /// How far to the side it drags at full input.
            lever: f32 = 3.0 => num("m", (0.0, 20.0), (0.0, 100.0)),
        }
    }
}
