//! Parts that move only for show. They have no mass, and push nothing.

use glam::{Vec3, vec3};

use crate::model::{
    declare::record,
    schema::{ANGLE, DIRECTION, DURATION, Meta, PLAIN, POSITION, Role, SIZE, num},
};

const SPIN: Meta = num("rpm", (0.0, 1500.0), (-1e5, 1e5));
const FOLLOWS: Meta = num("×", (-3.0, 3.0), (-100.0, 100.0));
const LIMIT: Meta = num("°", (-90.0, 90.0), (-180.0, 180.0));

record! {
    /// Rotor or propeller blades that spin while the engine runs. Only for show.
    pub struct Blades {
        /// What the component tree calls it.
        name: String = "blades".to_owned(),
        /// The hub: left, up and forward of the body's origin.
        position: Vec3 = vec3(0.0, 2.4, 0.0) => POSITION,
        /// Adds a twin on the other side, which turns the other way.
        mirror: bool = false,
        /// What they spin about.
        axis: Vec3 = Vec3::Y => DIRECTION,
        /// From the hub to a tip.
        radius: f32 = 3.5 => SIZE,
        /// How many blades there are.
        count: u32 = 4 => num("", (2.0, 8.0), (1.0, 32.0)),
        /// At full power. They idle at a third of it.
        speed_rpm: f32 = 320.0 => SPIN,
    }
}

record! {
    /// A VTOL's jet, which swings against the body's pitch and roll and burns with its lift. Only for show.
    pub struct TiltingEngine {
        /// What the component tree calls it.
        name: String = "engine".to_owned(),
        /// Its pivot: left, up and forward of the body's origin.
        position: Vec3 = vec3(2.0, 1.5, 0.0) => POSITION,
        /// Adds a twin on the other side.
        mirror: bool = true,
        /// Of its casing.
        radius: f32 = 0.45 => SIZE,
        /// Of its casing.
        length: f32 = 1.6 => SIZE,
        /// It swings forward by this multiple of the body's dive.
        pitch_scale: f32 = 2.0 => FOLLOWS,
        /// The furthest that it swings back.
        min_pitch_deg: f32 = -30.0 => LIMIT,
        /// The furthest that it swings forward.
        max_pitch_deg: f32 = 75.0 => LIMIT,
        /// It swings sideways by this multiple of the body's roll.
        roll_scale: f32 = 0.6 => FOLLOWS,
        /// The furthest that it swings to the left.
        min_roll_deg: f32 = -20.0 => LIMIT,
        /// The furthest that it swings to the right.
        max_roll_deg: f32 = 20.0 => LIMIT,
    }
}

record! {
    /// An antigravity fan in a duct, which spins with the speed, with vanes that follow the controls. Only for show.
    pub struct Fan {
        /// What the component tree calls it.
        name: String = "fan".to_owned(),
        /// Its centre: left, up and forward of the body's origin.
        position: Vec3 = vec3(1.0, 1.0, -2.0) => POSITION,
        /// Adds a twin on the other side.
        mirror: bool = true,
        /// The way it draws. Its vanes are on the other side.
        axis: Vec3 = Vec3::Z => DIRECTION,
        /// Of its duct.
        radius: f32 = 0.5 => SIZE,
        /// Its speed at rest.
        idle_rpm: f32 = 120.0 => SPIN,
        /// What each m/s of the vehicle's speed adds.
        rpm_per_speed: f32 = 20.0 => num("rpm·s/m", (0.0, 100.0), (0.0, 1e4)),
        /// The fastest that it spins.
        max_rpm: f32 = 500.0 => SPIN,
        /// How long it takes to follow a change.
        ramp_time: f32 = 0.4 => DURATION,
        /// How far the duct tips with the throttle.
        tilt_deg: f32 = 8.0 => ANGLE,
        /// How far the vanes swing with the steering, and with rise and sink.
        vane_deg: f32 = 30.0 => ANGLE,
    }
}

record! {
    /// A glowing pad that turns to face the ground, and arcs to it while the engine runs. Only for show.
    pub struct HoverPad {
        /// What the component tree calls it.
        name: String = "hover pad".to_owned(),
        /// Its centre: left, up and forward of the body's origin.
        position: Vec3 = vec3(1.2, 0.1, 1.5) => POSITION,
        /// Adds a twin on the other side.
        mirror: bool = true,
        /// Of the pad.
        radius: f32 = 0.45 => SIZE,
        /// The way it looks for the ground.
        direction: Vec3 = Vec3::NEG_Y => DIRECTION,
        /// How far it looks.
        distance: f32 = 2.0 => SIZE,
        /// The furthest that it tips back and to the left.
        min_angle_deg: f32 = -20.0 => LIMIT,
        /// The furthest that it tips forward and to the right.
        max_angle_deg: f32 = 20.0 => LIMIT,
        /// How fast it turns.
        rate_deg_s: f32 = 90.0 => num("°/s", (0.0, 360.0), (0.0, 1e4)),
    }
}

record! {
    /// A spring or a fork from the body to each hub of an axle, which stretches as the wheel moves. Only for show.
    pub struct Strut {
        /// What the component tree calls it.
        name: String = "strut".to_owned(),
        /// The axle whose wheels it follows.
        axle: String = "front".to_owned() => PLAIN.role(Role::NameIn(&["axles"])),
        /// Its top, on the left: left, up and forward of the body's origin. It is mirrored to the right.
        position: Vec3 = vec3(0.5, 0.9, 1.3) => POSITION,
        /// How thick it is.
        radius: f32 = 0.05 => num("m", (0.01, 0.2), SIZE.scale.valid),
        /// Whether it has a coil spring around it.
        coil: bool = true,
    }
}
