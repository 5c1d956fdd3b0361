//! Forces from the air.

use super::{
    declare::record,
    schema::{Meta, num},
    units::AIR_DENSITY,
};

const DOWNFORCE: Meta = num("m²", (-0.5, 2.0), (-50.0, 50.0));

record! {
    /// Drag and downforce. Each is a coefficient times an area.
    pub struct Aero {
        /// Drag coefficient times frontal area. A saloon is near 0.65, a van near 1.5. It sets the top speed.
        drag_area: f32 = 0.0 => num("m²", (0.0, 2.5), (0.0, 1000.0)),
        /// Presses the front axle down with the square of speed. Negative lifts.
        front_downforce_area: f32 = 0.0 => DOWNFORCE,
        /// Presses the rear axle down. More than at the front makes the car steadier as it goes faster.
        rear_downforce_area: f32 = 0.0 => DOWNFORCE,
    }
}

impl Aero {
    /// The force on `area` at a speed in m/s, in N.
    pub(crate) fn force(area: f32, speed: f32) -> f32 {
        0.5 * AIR_DENSITY * area * speed * speed
    }
}
