//! What a driver does to a vehicle during one step.

use glam::Vec2;

/// Pedals, steering, gear lever, and whatever else a seat can work.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Controls {
    /// From 0 to 1.
    pub throttle: f32,
    /// From 0 to 1.
    pub brake: f32,
    /// From 0 to 1.
    pub handbrake: f32,
    /// From −1 for full left to 1 for full right.
    pub steer: f32,
    /// Sets the road wheels' angle outright, in radians to the right. It overrides `steer`, and passes by the
    /// steering's rate, its lock at speed and the countersteer assist.
    pub steer_angle: Option<f32>,
    /// The gear lever.
    pub lever: Lever,
    /// From −1 to sink to 1 to rise.
    pub rise: f32,
    /// From −1 for nose down to 1 for nose up.
    pub pitch: f32,
    /// From −1 for left to 1 for right. It moves a hovering vehicle sideways.
    pub roll: f32,
    /// Turns a turret to the right and raises its gun, each from −1 to 1.
    pub aim: Vec2,
    /// Whether it boosts.
    pub boost: bool,
    /// Whether a hovering vehicle is parked.
    pub park: bool,
    /// Whether the seat's weapons fire.
    pub fire: bool,
    /// Whether the seat's horn sounds.
    pub horn: bool,
    /// Whether the seat's lights are on.
    pub lights: bool,
    /// Starts rolling an overturned vehicle back.
    pub flip: bool,
    /// Flies an aircraft that has no flight assist as the usual one would, as a practised pilot does, and leaves a bike's
    /// rider the bars.
    pub(crate) test_pilot: bool,
}

/// Where the gear lever stands.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lever {
    /// Forward, in the gear that the gearbox chooses.
    #[default]
    Drive,
    /// The engine is not connected.
    Neutral,
    /// Backward.
    Reverse,
    /// In this gear: 1 is first, 0 neutral and −1 reverse.
    Gear(i32),
}

impl Controls {
    pub(crate) const COASTING: Self = Self {
        throttle: 0.0,
        brake: 0.0,
        handbrake: 0.0,
        steer: 0.0,
        steer_angle: None,
        lever: Lever::Neutral,
        rise: 0.0,
        pitch: 0.0,
        roll: 0.0,
        aim: Vec2::ZERO,
        boost: false,
        park: false,
        fire: false,
        horn: false,
        lights: false,
        flip: false,
        test_pilot: false,
    };

    /// What a vehicle gets with nobody at the wheel.
    pub(crate) const PARKED: Self = Self { brake: 1.0, handbrake: 1.0, park: true, ..Self::COASTING };

    /// Both pedals as one push, from −1 for backward to 1 for forward, for whatever has no gears and no brakes.
    pub(crate) fn push(&self) -> f32 {
        let way = match self.lever {
            Lever::Neutral | Lever::Gear(0) => 0.0,
            Lever::Reverse | Lever::Gear(..0) => -1.0,
            _ => 1.0,
        };
        way * (self.throttle - self.brake)
    }

    /// The steering of something that turns without rolling wheels. Backing up, it swings the tail as a car does.
    pub(crate) fn turn(&self, forward_speed: f32) -> f32 {
        if self.push() < 0.0 && forward_speed < 0.0 { -self.steer } else { self.steer }
    }

    /// Within range, and with anything that is not a number taken as zero.
    pub(crate) fn sane(self) -> Self {
        // Adding zero drops the sign of a zero, so that controls which compare equal also act alike.
        let within = |value: f32, low, high| if value.is_nan() { 0.0 } else { value.clamp(low, high) + 0.0 };
        Self {
            throttle: within(self.throttle, 0.0, 1.0),
            brake: within(self.brake, 0.0, 1.0),
            handbrake: within(self.handbrake, 0.0, 1.0),
            steer: within(self.steer, -1.0, 1.0),
            steer_angle: self.steer_angle.map(|angle| within(angle, -1.571, 1.571)),
            rise: within(self.rise, -1.0, 1.0),
            pitch: within(self.pitch, -1.0, 1.0),
            roll: within(self.roll, -1.0, 1.0),
            aim: self.aim.map(|part| within(part, -1.0, 1.0)),
            ..self
        }
    }
}
