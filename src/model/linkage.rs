//! How the links guide a wheel through its travel.

use super::{
    declare::record,
    schema::{Meta, num},
};

const SLOPE: Meta = num("°", (-5.0, 20.0), (-35.0, 35.0));
/// A steeper line from the tyre would let its grip vault the body.
pub(crate) const STEEPEST: f32 = 0.7;
/// Nearer to the middle than this, in m, a wheel has no inside and outside.
pub(crate) const CENTRED: f32 = 0.02;

record! {
    /// How the links guide a wheel through its travel. Each is off at 0.
    pub struct Linkage {
        /// The height above the ground at which side force reaches the body. Raise it for less roll, and to move more
        /// load across this axle, which then grips less. A road car's is near 0.05 in front and 0.12 behind.
        roll_centre: f32 = 0.0 => num("m", (-0.05, 0.4), (-5.0, 5.0)),
        /// The slope from the tyre up to the pivot that the wheel swings about, under the brakes. Raise it for less dive
        /// at the front, or less lift at the rear.
        anti_dive_deg: f32 = 0.0 => SLOPE,
        /// The same under power. Raise it for less squat at the rear, or less lift at a driven front.
        anti_squat_deg: f32 = 0.0 => SLOPE,
        /// Change of camber as the wheel rises from rest. Negative tips its top inward, which keeps the outer tyre
        /// upright as the body rolls, so that this axle grips more. Road cars have −10 to −30.
        camber_gain_deg_m: f32 = 0.0 => num("°/m", (-60.0, 20.0), (-300.0, 300.0)),
        /// Toe-in gained as the wheel rises from rest. Negative at the front, or positive at the rear, gives understeer
        /// as the body rolls. Road cars have 2 to 8 either way.
        bump_steer_deg_m: f32 = 0.0 => num("°/m", (-15.0, 15.0), (-200.0, 200.0)),
        /// How far a wheel steers for each N·m about its steering axis, which the tyre's trail and caster give. Raise it
        /// at the front for understeer and a softer answer. Road cars are near 0.008.
        compliance_deg_n_m: f32 = 0.0 => num("°/(N·m)", (0.0, 0.03), (0.0, 1.0)),
    }
}

/// One wheel's linkage, in radians and with the signs of its side.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct LinkagePlan {
    /// The compression at rest.
    pub rest: f32,
    /// The lift that comes with each newton to the left.
    pub sideways: f32,
    /// The lift that comes with each newton forward, under the brakes and otherwise.
    pub braking: f32,
    pub driving: f32,
    /// Lean to the right, and steer to the right, for each metre of rise.
    pub lean: f32,
    pub steer: f32,
    /// Radians for each N·m.
    pub compliance: f32,
}

impl LinkagePlan {
    /// For a wheel at this `x`.
    pub fn new(linkage: &Linkage, x: f32, is_front: bool, rest: f32) -> Self {
        let side = if x.abs() < CENTRED { 0.0 } else { x.signum() };
        let end = if is_front { -1.0 } else { 1.0 };
        Self {
            rest,
            sideways: -side * (linkage.roll_centre / x.abs().max(CENTRED)).clamp(-STEEPEST, STEEPEST),
            braking: end * linkage.anti_dive_deg.to_radians().tan(),
            driving: end * linkage.anti_squat_deg.to_radians().tan(),
            lean: -side * linkage.camber_gain_deg_m.to_radians(),
            steer: side * linkage.bump_steer_deg_m.to_radians(),
            compliance: linkage.compliance_deg_n_m.to_radians(),
        }
    }
}
