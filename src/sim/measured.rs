//! A measured tyre on the native tyre's rows.
//!
//! The formula gives a force for each slip, and each row follows the line from the origin to that force. The formula's
//! offsets turn the wheel's axes, as camber thrust does, so that no slip gives no force.

use glam::{Vec2, vec2};

use super::corner::Tread;
use crate::model::{
    pacejka::{Loaded, Pacejka},
    wheel_plan::WheelPlan,
};

/// The line to the curve is taken at no less slip than this.
const LEAST_SLIP: f32 = 1e-3;

pub(super) struct Measured<'a> {
    loaded: Loaded<'a>,
    /// The load that it really has, in N.
    load: f32,
    /// −1 on the side that it was not measured for.
    mirror: f32,
}

impl<'a> Measured<'a> {
    /// `lean` is the sine of its lean to the right.
    pub fn new(law: &'a Pacejka, plan: &WheelPlan, load: f32, lean: f32) -> Self {
        /// Car tyres are measured to about this camber.
        const MOST_LEAN: f32 = 0.26;
        let mirror = if (plan.hub.x < 0.0) == law.is_right { 1.0 } else { -1.0 };
        Self { loaded: law.under(load, mirror * lean.clamp(-MOST_LEAN, MOST_LEAN)), load, mirror }
    }

    /// How far to the right of its heading it rolls without a side force, in radians.
    pub fn thrust(&self) -> f32 {
        (-self.mirror * self.loaded.handedness() * self.loaded.neutral().y).clamp(-0.2, 0.2)
    }

    /// Sets the rows' give and limits for a `slip` that is positive where the force is. `rolling` is the share of its
    /// torque that acts, with the sign of the travel. Gives the relaxation length.
    pub fn read_curves(&self, tread: &mut Tread, plan: &WheelPlan, slip: Vec2, stretch: Vec2, rolling: f32) -> f32 {
        let peak_slip = Vec2::from(plan.friction.peak_slip);
        let size = slip.abs().max(Vec2::splat(LEAST_SLIP));
        // Measured tyres end at a locked wheel.
        let read = (size / stretch).min(vec2(1.0, 1e3));
        let signs = slip.signum() * vec2(1.0, self.mirror);
        let (force, torque) = self.loaded.rolling(read * signs, peak_slip);
        let load = self.loaded.load;
        let friction = (force * signs / load).clamp(Vec2::ZERO, Vec2::splat(10.0)).max(1e-3 * read.min(Vec2::ONE));
        tread.peak_slip = peak_slip * stretch;
        tread.slip = (read / peak_slip).length();
        tread.give = tread.road_speed.abs() * size / friction;
        tread.peak = (self.loaded.peak() / load).clamp(Vec2::splat(1e-3), Vec2::splat(10.0));
        // In a slide the ellipse passes through the formula's force, which the rows alone would exceed at a crawl.
        let used = (friction / tread.peak).length();
        tread.limit = tread.peak * if tread.slip < 1.0 { used.max(1.0) } else { used };
        tread.is_sensitive = false;
        tread.twist = (self.mirror * torque / load).clamp(-1.0, 1.0) * self.load * rolling * tread.grip;
        self.loaded.relaxation_lengths().y.min(10.0)
    }
}
