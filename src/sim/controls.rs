//! What a driver does to a vehicle during one step.

/// Pedals, steering and gear lever.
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
    pub(crate) const COASTING: Self =
        Self { throttle: 0.0, brake: 0.0, handbrake: 0.0, steer: 0.0, steer_angle: None, lever: Lever::Neutral };

    /// Within range, and with anything that is not a number taken as zero.
    pub(crate) fn sane(self) -> Self {
        let within = |value: f32, low, high| if value.is_nan() { 0.0 } else { value.clamp(low, high) };
        Self {
            throttle: within(self.throttle, 0.0, 1.0),
            brake: within(self.brake, 0.0, 1.0),
            handbrake: within(self.handbrake, 0.0, 1.0),
            steer: within(self.steer, -1.0, 1.0),
            steer_angle: self.steer_angle.map(|angle| within(angle, -1.571, 1.571)),
            lever: self.lever,
        }
    }
}
