//! Steering and brakes.

use super::{
    Curve,
    declare::record,
    schema::{FRACTION, num},
    units::KMH,
};

record! {
    /// The steering, of which each axle takes its share.
    pub struct Steering {
        /// The road wheels' angle at full lock.
        max_angle_deg: f32 = 35.0 => num("°", (5.0, 60.0), (0.0, 90.0)),
        /// Share of that lock on offer at each speed. Letting it fall keeps full input from being too much.
        lock_at_speed: Curve = Curve::new([(0.0, 1.0), (30.0, 0.75), (60.0, 0.33), (100.0, 0.17), (200.0, 0.09)])
            => FRACTION.against(num("km/h", (0.0, 250.0), (0.0, 2000.0))),
        /// How fast the road wheels can turn. 0 is without limit.
        rate_deg_s: f32 = 150.0 => num("°/s", (0.0, 400.0), (0.0, 1e5)),
        /// 1 turns the inner wheel further, so that both roll about one centre. 0 keeps them parallel.
        ackermann: f32 = 1.0 => num("", (0.0, 1.0), (-1.0, 1.5)),
        /// Degrees at the steering wheel for each at the road wheels. Raise it for less torque there. Only plots use it.
        ratio: f32 = 16.0 => num("", (1.0, 25.0), (0.1, 1000.0)),
    }
}

impl Steering {
    /// The angle that full input asks for, in radians, at a speed in m/s.
    pub(crate) fn lock(&self, speed: f32) -> f32 {
        self.max_angle_deg.to_radians() * self.lock_at_speed.at(speed.abs() * KMH)
    }
}

record! {
    /// The footbrake.
    pub struct Brakes {
        /// Of all wheels together, at full pedal.
        torque: f32 = 5000.0 => num("N·m", (0.0, 15e3), (0.0, 1e9)),
        /// The front's share. Too little locks the rear first, and the car spins.
        front_bias: f32 = 0.66 => FRACTION,
        /// Eases each brake so that its wheel keeps turning, and can still steer.
        abs: bool = false,
        /// The slip ratio that ABS allows. Set it near the peak of the tyre's longitudinal curve.
        abs_slip: f32 = 0.12 => num("", (0.03, 0.4), (0.01, 0.99)),
    }
}
