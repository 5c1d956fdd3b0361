//! Ways of standing on the ground and staying upright, other than wheels alone.

use glam::{Vec3, vec3};

use crate::model::{
    Blueprint, Curve,
    body::FRICTION,
    declare::record,
    scales::{DAMPING, DAMPING_RATIO, FREQUENCY, RATE},
    schema::{ANGLE, DIRECTION, DURATION, FACTOR, FORCE, Meta, POSITION, SIZE, SPEED, TWIST, num},
};

const HEIGHT: Meta = num("m", (0.1, 3.0), (0.0, 100.0));
const ACCELERATION: Meta = num("m/s²", (0.0, 30.0), (0.0, 1e4));
const TURN_RATE: Meta = num("°/s", (0.0, 180.0), (0.0, 3600.0));

record! {
    /// A pair of tracks around the wheels of every axle that is `in_track`. The wheels of a side turn as one, and
    /// steering drives the two sides at different speeds, even at rest.
    pub struct Tracks {
        /// What the component tree and the plots call it.
        name: String = "tracks".to_owned(),
        /// How much faster the outer track runs than the inner at full input, at each speed.
        speed_difference: Curve = Curve::new([(0.0, 4.0), (20.0, 3.2), (60.0, 2.0)])
            => num("m/s", (0.0, 8.0), (0.0, 200.0)).against(num("km/h", (0.0, 80.0), (0.0, 2000.0))),
        /// The most that steering can push each track with. Too little cannot twist a heavy vehicle round on asphalt.
        steering_force: f32 = 150e3 => num("N", (0.0, 400e3), FORCE.scale.valid),
        /// Whether a belt is drawn. Without one this is a skid-steered wheeled vehicle.
        belt: bool = true,
    }
}

record! {
    /// A sprung landing leg with a foot that grips.
    pub struct Leg {
        /// What the component tree and the plots call it.
        name: String = "leg".to_owned(),
        /// Its top: left, up and forward of the body's origin.
        position: Vec3 = vec3(0.8, 0.7, 1.0) => POSITION,
        /// Adds a twin on the other side.
        mirror: bool = true,
        /// The way it extends.
        direction: Vec3 = Vec3::NEG_Y => DIRECTION,
        /// From its top to the sole of its foot, when it carries nothing.
        length: f32 = 0.8 => SIZE,
        /// Force for each metre of compression.
        rate: f32 = 60e3 => RATE,
        /// Force for each m/s of compression. Raise it if landings bounce.
        damping: f32 = 5000.0 => DAMPING,
        /// Multiplies the rate over the second half of the travel, to catch hard landings.
        end_rate: f32 = 2.0 => FACTOR,
        /// It extends no faster than this under load, so it cannot throw the body back up. 0 is without limit.
        max_rebound_speed: f32 = 0.0 => num("m/s", (0.0, 3.0), SPEED.scale.valid),
        /// Of the foot on the ground.
        friction: f32 = 0.8 => FRICTION,
        /// The size that the foot is drawn at. 0 draws no leg.
        foot_radius: f32 = 0.15 => num("m", (0.0, 0.5), (0.0, 20.0)),
    }
}

impl Leg {
    /// Of its spring, in N.
    pub(crate) fn force(&self, compression: f32) -> f32 {
        self.rate * (compression + (self.end_rate - 1.0) * (compression - self.length / 2.0).max(0.0))
    }
}

record! {
    /// A cushion that pushes up on a ray, over ground and water, and has no grip. Three or more make a hovercraft.
    pub struct HoverSpring {
        /// What the component tree and the plots call it.
        name: String = "hover spring".to_owned(),
        /// Where its ray starts: left, up and forward of the body's origin.
        position: Vec3 = vec3(0.8, 0.3, 1.2) => POSITION,
        /// Adds a twin on the other side.
        mirror: bool = true,
        /// How far below that it begins to push. The weight then sinks it by the spring's sag.
        reach: f32 = 1.0 => HEIGHT,
        /// How fast the body bounces on all its hover springs together.
        frequency: f32 = 1.0 => FREQUENCY,
        /// 0 bounces for ever, 1 returns without overshoot.
        damping_ratio: f32 = 0.5 => DAMPING_RATIO,
    }
}

impl HoverSpring {
    /// Its spring rate and its damping, under its share of the mass.
    pub(crate) fn rates(&self, blueprint: &Blueprint) -> (f32, f32) {
        let count: usize =
            super::of_kind!(blueprint.vehicle(), HoverSpring).map(|spring| 1 + usize::from(spring.mirror)).sum();
        let (mass, omega) = (blueprint.mass().total / count as f32, std::f32::consts::TAU * self.frequency);
        (mass * omega * omega, 2.0 * mass * self.damping_ratio * omega)
    }
}

record! {
    /// Holds the body at a height over ground and water, tilts it with the ground, and drives it: forward, sideways
    /// with the roll keys, and round. Parked, it sinks and holds still.
    pub struct HoverDrive {
        /// What the component tree and the plots call it.
        name: String = "hover drive".to_owned(),
        /// Of the body's origin above the ground.
        height: f32 = 1.0 => HEIGHT,
        /// The same when parked.
        park_height: f32 = 0.3 => HEIGHT,
        /// How long parking and setting off take.
        park_time: f32 = 0.8 => DURATION,
        /// How stiffly it holds its height and its tilt.
        frequency: f32 = 0.9 => num("Hz", (0.3, 3.0), (0.01, 3.0)),
        /// Higher above the ground than this, it falls freely.
        reach: f32 = 3.5 => num("m", (0.5, 8.0), HEIGHT.scale.valid),
        /// Within its reach it also takes off this share of any vertical speed each second, against bottoming.
        cushion: f32 = 2.0 => num("1/s", (0.0, 15.0), (0.0, 1000.0)),
        /// The hardest that it lifts, beyond holding the weight.
        max_lift: f32 = 40.0 => num("m/s²", (5.0, 100.0), ACCELERATION.scale.valid),
        /// Where the left front ray feels for the ground. It is mirrored to the right.
        front_probe: Vec3 = vec3(1.2, 0.5, 2.0) => POSITION,
        /// The same at the rear.
        rear_probe: Vec3 = vec3(1.2, 0.5, -2.0) => POSITION,
        /// The rays also look where the body will be in this long, so that it rises before a bump.
        look_ahead: f32 = 0.3 => num("s", (0.0, 1.0), (0.0, 2.0)),
        /// Forward and backward at full input.
        acceleration: f32 = 9.0 => ACCELERATION,
        /// Sideways at full input.
        strafe_acceleration: f32 = 7.0 => ACCELERATION,
        /// It drives no faster than this.
        top_speed: f32 = 16.0 => SPEED,
        /// Multiplies top speed, acceleration and rate of turn while boosting.
        boost_scale: f32 = 1.4 => num("×", (1.0, 2.5), (0.1, 100.0)),
        /// Deceleration at 1 m/s.
        drag: f32 = 0.3 => num("m/s²", (0.0, 2.0), ACCELERATION.scale.valid),
        /// Drag grows with speed to this power.
        drag_power: f32 = 1.0 => num("", (0.5, 2.5), (0.0, 5.0)),
        /// The most that drag can be.
        max_drag: f32 = 8.0 => ACCELERATION,
        /// Share of any speed that nothing asks for which is lost each second. Less slides further.
        grip: f32 = 1.5 => num("1/s", (0.0, 5.0), (0.0, 1000.0)),
        /// At full steering.
        turn_rate_deg_s: f32 = 70.0 => TURN_RATE,
        /// How far it leans the way it is driven.
        lean_deg: f32 = 4.0 => num("°", (0.0, 15.0), (0.0, 45.0)),
        /// Beyond this slope the drive uphill fades, and beyond twice this there is none.
        max_slope_deg: f32 = 25.0 => ANGLE,
        /// Share of the drive uphill that is lost for each degree beyond that slope.
        slope_dropoff: f32 = 0.1 => num("1/°", (0.0, 0.5), (0.0, 100.0)),
    }
}

impl HoverDrive {
    /// The share of the drive that is left going up a slope of this many degrees.
    pub(crate) fn uphill_share(&self, slope: f32) -> f32 {
        let excess = (slope - self.max_slope_deg).max(0.0);
        if excess > self.max_slope_deg { 0.0 } else { (1.0 - excess * self.slope_dropoff).max(0.0) }
    }

    /// Its deceleration at a speed in m/s.
    pub(crate) fn drag_at(&self, speed: f32) -> f32 {
        (self.drag * speed.powf(self.drag_power)).min(self.max_drag)
    }
}

macro_rules! limiter {
    ($about:literal $record:ident $name:literal) => {
        record! {
            #[doc = $about]
            pub struct $record {
                /// What the component tree and the plots call it.
                name: String = $name.to_owned(),
                /// Up to this angle from level it does nothing.
                start_deg: f32 = 15.0 => ANGLE,
                /// It has its full strength here, and beyond this it also turns the body back.
                end_deg: f32 = 45.0 => ANGLE,
                /// Share of the rate of turn that it removes each second, at full strength.
                strength: f32 = 8.0 => num("1/s", (0.0, 30.0), (0.0, 1000.0)),
                /// The fastest that it turns the body back.
                return_rate_deg_s: f32 = 150.0 => TURN_RATE,
                /// Whether it acts only on the ground or in water.
                needs_ground: bool = true,
            }
        }
    };
}
limiter!(" Resists rolling over, once the body leans far. It is no anti-roll bar." AntiRoll "anti-roll");
limiter!(" Resists flipping end over end, once the body pitches far." AntiPitch "anti-pitch");

record! {
    /// The rider of a two-wheeler: holds it up, and leans it as far as each turn needs.
    pub struct Lean {
        /// What the component tree and the plots call it.
        name: String = "rider".to_owned(),
        /// It steers no harder than this lean can balance. The tangent of it is the cornering in g.
        max_lean_deg: f32 = 42.0 => num("°", (15.0, 60.0), (1.0, 70.0)),
        /// Leans it as a real rider does, by first steering away from the turn, and puts a foot down only when slow. Off, the
        /// frame is simply pushed over, which is quicker and suits an arcade game.
        counter_steers: bool = false,
        /// How quickly it reaches the lean that is needed.
        response: f32 = 7.0 => num("1/s", (2.0, 15.0), (0.1, 20.0)),
        /// The most that the rider can twist it with. Too little, and it falls over.
        max_torque: f32 = 5000.0 => num("N·m", (0.0, 15e3), TWIST.scale.valid),
    }
}

record! {
    /// A box that stops people and nothing else, so that nobody gets under the vehicle. It has no mass.
    pub struct HurtZone {
        /// What the component tree calls it.
        name: String = "hurt zone".to_owned(),
        /// Its centre: left, up and forward of the body's origin.
        position: Vec3 = vec3(0.0, 0.3, 0.0) => POSITION,
        /// Adds a twin on the other side.
        mirror: bool = false,
        /// Width, height and length.
        size: Vec3 = vec3(1.8, 0.6, 4.0) => SIZE,
    }
}
