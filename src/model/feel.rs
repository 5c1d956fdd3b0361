//! What shapes a vehicle's feel without being mechanics: assists, input and camera.

use super::{
    declare::record,
    schema::{FRACTION, Meta, num},
};

const RAMP: Meta = num("s", (0.0, 1.0), (0.0, 10.0));

record! {
    /// Help that no real car gives. Each is off at 0.
    pub struct Assists {
        /// Steers into a slide for you. At 1 the steered wheels follow the direction of travel.
        countersteer: f32 = 0.0 => FRACTION,
        /// Once the car slides under throttle, holds it at the drift angle, with traction control set aside. Lift, or steer out, to straighten.
        drift_hold: f32 = 0.0 => FRACTION,
        /// The slide that the drift assist holds. Gentle steering into the turn holds less of it.
        drift_angle_deg: f32 = 30.0 => num("°", (10.0, 60.0), (0.0, 80.0)),
        /// Calms any turning beyond what the steering asks for.
        yaw_damping: f32 = 0.0 => num("1/s", (0.0, 10.0), (0.0, 100.0)),
        /// Share of the speed that sliding scrubs off which is given back under throttle.
        keep_speed: f32 = 0.0 => FRACTION,
        /// In the air, levels the body and lets the steering turn it.
        air_control: f32 = 0.0 => FRACTION,
        /// Gravity added while no wheel touches, as a multiple of the normal. It makes jumps short and snappy.
        extra_gravity: f32 = 0.0 => num("×", (0.0, 3.0), (0.0, 20.0)),
    }
}

record! {
    /// How keys and sticks become pedals and steering.
    pub struct InputFeel {
        /// Time for a held key to reach full lock when slow.
        steer_time: f32 = 0.25 => RAMP,
        /// The same at 100 km/h and above. Longer makes taps gentle at speed.
        steer_time_at_speed: f32 = 0.55 => RAMP,
        /// Time for the steering to return from full lock once the key is let go.
        return_time: f32 = 0.18 => RAMP,
        /// Keys steer only as far as cornering this hard takes, plus what a slide needs. 0 is without limit.
        key_limit_g: f32 = 0.0 => num("g", (0.0, 2.5), (0.0, 50.0)),
        /// Time for a held key to open the throttle fully.
        throttle_time: f32 = 0.2 => RAMP,
        /// Time for a held key to apply the brake fully.
        brake_time: f32 = 0.2 => RAMP,
        /// Share of a stick's travel around the centre that is ignored.
        dead_zone: f32 = 0.08 => num("", (0.0, 0.3), (0.0, 0.9)),
        /// Power that a stick's travel is raised to. Above 1 gives finer control near the centre.
        response: f32 = 1.5 => num("", (1.0, 3.0), (0.2, 5.0)),
    }
}

record! {
    /// How the cameras follow.
    pub struct CameraFeel {
        /// How far behind the chase camera sits.
        distance: f32 = 6.5 => num("m", (2.0, 15.0), (0.5, 200.0)),
        /// How far above the centre of mass it sits.
        height: f32 = 1.9 => num("m", (0.5, 6.0), (0.0, 100.0)),
        /// How long it takes to swing round behind. Longer shows more of a slide.
        lag: f32 = 0.25 => num("s", (0.0, 1.0), (0.0, 5.0)),
        /// The view's angle from top to bottom. Wider feels faster.
        field_of_view_deg: f32 = 50.0 => num("°", (30.0, 90.0), (10.0, 120.0)),
    }
}
