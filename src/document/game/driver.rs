//! What a game keeps in its scripts and not in the vehicle's file. Skidpad keeps it in the sidecar, in the game's units.

use crate::model::{
    Curve,
    declare::record,
    schema::{Meta, num},
};

/// Where it stands in the property tree.
pub(super) const ROOT: &str = "driver";
const SPEED: Meta = num("km/h", (0.0, 250.0), (0.0, 2000.0));
const BRAKE: Meta = num("N·s", (0.0, 100.0), (0.0, 1e7));
const BAR: Meta = num("N/m", (0.0, 50e3), (0.0, 1e9));

record! {
    /// What your script does in each tick. It starts as a guess, and is saved beside the scene.
    pub struct Driver {
        /// At full throttle, on each driven wheel, along the wheel's own +z.
        engine_force: f32 = 0.0 => num("N", (0.0, 5000.0), (-1e8, 1e8)),
        /// At full brake: an impulse on each wheel in each tick.
        brake: f32 = 0.0 => BRAKE,
        /// The steering at full lock.
        max_steer: f32 = 0.5 => num("rad", (0.1, 0.9), (0.0, 1.57)),
        /// 1 if the nose is the body's +z, and −1 if it is −z. For one that is built along x, likewise.
        facing: f32 = 0.0 => num("", (-1.0, 1.0), (-1.0, 1.0)).role(crate::model::schema::Role::Measured),
        /// How fast the steering moves. 0 is at once.
        steer_rate: f32 = 0.0 => num("rad/s", (0.0, 10.0), (0.0, 1000.0)),
        /// The share of the lock that is left at each speed.
        steer_at_speed: Curve = Curve::new([(0.0, 1.0)]) => num("", (0.0, 1.0), (0.0, 1.0)).against(SPEED),
        /// What the engine force is multiplied by at each speed.
        force_at_speed: Curve = Curve::new([(0.0, 1.0)]) => num("", (0.0, 1.0), (0.0, 100.0)).against(SPEED),
        /// What the brake is multiplied by on the wheels that do not steer.
        rear_brake: f32 = 1.0 => num("×", (0.0, 1.0), (0.0, 10.0)),
        /// A brake for the wheels that do not steer.
        handbrake: f32 = 0.0 => BRAKE,
        /// Newtons against the motion, for each (m/s)².
        drag: f32 = 0.0 => num("kg/m", (0.0, 2.0), (0.0, 500.0)),
        /// An anti-roll bar: the force on a front wheel, for each metre more of compression than the one opposite has.
        front_bar: f32 = 0.0 => BAR,
        /// The same for the other wheels.
        rear_bar: f32 = 0.0 => BAR,
    }
}

impl Driver {
    /// A game whose files hold these figures has none.
    pub(super) fn exists(&self) -> bool {
        self.facing != 0.0
    }
}
