//! The Magic Formula 5.2, also called PAC2002, in steady state and without turn slip.
//!
//! Signs are the files' own: x is forward, y left and z up. A wheel that slides to its left has a positive slip angle and
//! a negative side force, and positive camber tips its top to the right.

mod coefficients;
#[cfg(test)]
mod tests;

use std::f32::consts::FRAC_2_PI;

use glam::{Vec2, vec2};

pub use self::coefficients::Pacejka;
use super::law::Axis;

/// Loads are held within these multiples of the rated one. Far beyond its measurements the formula turns over.
const LOADS: (f32, f32) = (0.01, 3.0);

/// A tyre at one load and one camber.
pub(crate) struct Loaded<'a> {
    law: &'a Pacejka,
    pub load: f32,
    /// The share by which the load exceeds the rated one.
    excess: f32,
    /// The sine of the camber.
    camber: f32,
    along: Pure,
    across: Pure,
}

/// Force against one slip alone.
#[derive(Clone, Copy)]
struct Pure {
    stiffness: f32,
    shape: f32,
    peak: f32,
    curvature: f32,
    /// How the curvature differs between the two signs of slip.
    asymmetry: f32,
    slip_shift: f32,
    force_shift: f32,
}

/// A set of coefficients that a file leaves out makes divisors of zero, and gives no force.
fn over(value: f32, divisor: f32) -> f32 {
    if divisor.abs() > 1e-9 { value / divisor } else { 0.0 }
}

fn angle(slope: f32, shape: f32, curvature: f32, slip: f32) -> f32 {
    let x = slope * slip;
    shape * (x - curvature.min(1.0) * (x - x.atan())).atan()
}

/// cos(atan(x))
fn fall(x: f32) -> f32 {
    (1.0 + x * x).sqrt().recip()
}

/// What is left of a force once the tyre also slips the other way.
fn weight(slope: f32, shape: f32, curvature: f32, slip: f32, shift: f32) -> f32 {
    over(angle(slope, shape, curvature, slip + shift).cos(), angle(slope, shape, curvature, shift).cos())
}

impl Pure {
    fn slope(self) -> f32 {
        over(self.stiffness, self.shape * self.peak)
    }

    fn at(self, slip: f32) -> f32 {
        let slip = slip + self.slip_shift;
        let curvature = self.curvature * (1.0 - self.asymmetry * slip.signum());
        self.peak * angle(self.slope(), self.shape, curvature, slip).sin() + self.force_shift
    }

    /// The slip at which it gives no force.
    fn neutral(self) -> f32 {
        -self.slip_shift - over(self.force_shift, self.stiffness)
    }
}

impl Pacejka {
    pub(crate) fn rated_load(&self) -> f32 {
        (self.FNOMIN * self.scaling.LFZO).max(1.0)
    }

    /// `camber` is the angle's sine.
    pub(crate) fn under(&self, load: f32, camber: f32) -> Loaded<'_> {
        let Self { scaling: s, longitudinal: x, lateral: y, .. } = self;
        let rated = self.rated_load();
        let load = load.clamp(LOADS.0 * rated, LOADS.1 * rated);
        let excess = load / rated - 1.0;
        let along = Pure {
            stiffness: load * (x.PKX1 + x.PKX2 * excess) * (x.PKX3 * excess).min(10.0).exp() * s.LKX,
            shape: x.PCX1 * s.LCX,
            peak: load * (x.PDX1 + x.PDX2 * excess) * (1.0 - x.PDX3 * (camber * s.LGAX).powi(2)) * s.LMUX,
            curvature: (x.PEX1 + (x.PEX2 + x.PEX3 * excess) * excess) * s.LEX,
            asymmetry: x.PEX4,
            slip_shift: (x.PHX1 + x.PHX2 * excess) * s.LHX,
            force_shift: load * (x.PVX1 + x.PVX2 * excess) * s.LVX * s.LMUX,
        };
        let lean = camber * s.LGAY;
        let across = Pure {
            stiffness: y.PKY1 * rated * self.hump(load, y.PKY2) * (1.0 - y.PKY3 * lean.abs()) * s.LKY,
            shape: y.PCY1 * s.LCY,
            peak: load * (y.PDY1 + y.PDY2 * excess) * (1.0 - y.PDY3 * lean * lean) * s.LMUY,
            curvature: (y.PEY1 + y.PEY2 * excess) * s.LEY,
            asymmetry: y.PEY3 + y.PEY4 * lean,
            slip_shift: (y.PHY1 + y.PHY2 * excess) * s.LHY + y.PHY3 * lean,
            force_shift: load * ((y.PVY1 + y.PVY2 * excess) * s.LVY + (y.PVY3 + y.PVY4 * excess) * lean) * s.LMUY,
        };
        Loaded { law: self, load, excess, camber, along, across }
    }

    /// sin(2·atan(load / (top·rated))), which is 1 at `top` times the rated load.
    fn hump(&self, load: f32, top: f32) -> f32 {
        let share = over(load, top * self.rated_load());
        2.0 * share / (1.0 + share * share)
    }

    /// Force over load when upright, with slip along one axis only. Both are positive together, as Skidpad has them.
    pub(crate) fn friction(&self, axis: Axis, slip: f32, load: f32) -> f32 {
        let loaded = self.under(load, 0.0);
        let force = match axis {
            Axis::Longitudinal => loaded.along.at(slip),
            Axis::Lateral => loaded.across.at(-slip.clamp(-1.57, 1.57).tan() * loaded.handedness()),
        };
        force / loaded.load
    }

    /// The mean of both directions, which is what a mirrored pair gives.
    pub(crate) fn axle_friction(&self, axis: Axis, slip: f32, load: f32) -> f32 {
        (self.friction(axis, slip, load) - self.friction(axis, -slip, load)) / 2.0
    }

    /// Whether it says what each slip takes from the other's force.
    pub(crate) fn has_combined_slip(&self) -> bool {
        self.longitudinal.RBX1 * self.longitudinal.RCX1 != 0.0 && self.lateral.RBY1 * self.lateral.RCY1 != 0.0
    }
}

impl Loaded<'_> {
    /// −1 for a file whose side force has the sign of its slip angle, against the standard.
    pub fn handedness(&self) -> f32 {
        -self.across.stiffness.signum()
    }

    /// The slip stiffness in N, and the cornering stiffness in N/rad.
    pub fn stiffness(&self) -> Vec2 {
        vec2(self.along.stiffness, self.across.stiffness).abs()
    }

    /// In N.
    pub fn peak(&self) -> Vec2 {
        vec2(self.along.peak, self.across.peak).abs()
    }

    /// The slip ratio, and the tangent of the slip angle, at which it gives no force.
    pub fn neutral(&self) -> Vec2 {
        vec2(self.along.neutral(), self.across.neutral())
    }

    /// Along the road and across it, in m.
    pub fn relaxation_lengths(&self) -> Vec2 {
        let Pacejka { scaling: s, longitudinal: x, lateral: y, UNLOADED_RADIUS: radius, .. } = self.law;
        let along = self.load * (x.PTX1 + x.PTX2 * self.excess) * (-x.PTX3 * self.excess).min(10.0).exp();
        let across = y.PTY1 * self.law.hump(self.load, y.PTY2) * (1.0 - y.PKY3 * self.camber.abs());
        (vec2(along / self.law.FNOMIN * s.LSGKP, across * s.LFZO * s.LSGAL) * *radius).max(Vec2::ZERO)
    }

    /// Each force as if its own slip were the only one.
    pub fn pure(&self, slip: Vec2) -> Vec2 {
        vec2(self.along.at(slip.x), self.across.at(slip.y))
    }

    /// At a slip ratio and the tangent of a slip angle, in N.
    pub fn forces(&self, slip: Vec2) -> Vec2 {
        let Pacejka { scaling: s, longitudinal: x, lateral: y, .. } = self.law;
        let excess = self.excess;
        let along = weight(x.RBX1 * fall(x.RBX2 * slip.x) * s.LXAL, x.RCX1, x.REX1 + x.REX2 * excess, slip.y, x.RHX1);
        let slope = y.RBY1 * fall(y.RBY2 * (slip.y - y.RBY3)) * s.LYKA;
        let across = weight(slope, y.RCY1, y.REY1 + y.REY2 * excess, slip.x, y.RHY1 + y.RHY2 * excess);
        self.pure(slip) * vec2(along, across) + vec2(0.0, self.induced(slip))
    }

    /// The side force that the slip ratio makes by itself.
    fn induced(&self, slip: Vec2) -> f32 {
        let y = &self.law.lateral;
        let peak = self.across.peak * (y.RVY1 + y.RVY2 * self.excess + y.RVY3 * self.camber) * fall(y.RVY4 * slip.y);
        peak * (y.RVY5 * (y.RVY6 * slip.x).atan()).sin() * self.law.scaling.LVYKA
    }

    /// In N·m, given the forces at that slip.
    pub fn aligning_torque(&self, slip: Vec2, force: Vec2) -> f32 {
        let Pacejka { scaling: s, aligning: z, UNLOADED_RADIUS: radius, .. } = self.law;
        let Self { load, excess, .. } = *self;
        let rated = self.law.rated_load();
        let lean = self.camber * s.LGAZ;
        let sharpening = over(s.LKY, s.LMUY);
        // The slip ratio counts as the slip angle that would give as much force.
        let spin = over(self.along.stiffness, self.across.stiffness) * slip.x;
        let equivalent = |slip: f32| slip.clamp(-1.57, 1.57).tan().hypot(spin).atan();

        let shifted = slip.y + z.QHZ1 + z.QHZ2 * excess + (z.QHZ3 + z.QHZ4 * excess) * lean;
        let slope =
            (z.QBZ1 + (z.QBZ2 + z.QBZ3 * excess) * excess) * (1.0 + z.QBZ4 * lean + z.QBZ5 * lean.abs()) * sharpening;
        let curvature = (z.QEZ1 + (z.QEZ2 + z.QEZ3 * excess) * excess)
            * (1.0 + (z.QEZ4 + z.QEZ5 * lean) * FRAC_2_PI * (slope * z.QCZ1 * shifted).atan());
        let longest = load / rated * (z.QDZ1 + z.QDZ2 * excess) * (1.0 + (z.QDZ3 + z.QDZ4 * lean) * lean) * s.LTR;
        let trail = longest * angle(slope, z.QCZ1, curvature, equivalent(shifted)).cos();

        let slope = z.QBZ9 * sharpening + z.QBZ10 * self.across.slope() * self.across.shape;
        let most = load * ((z.QDZ6 + z.QDZ7 * excess) * s.LRES + (z.QDZ8 + z.QDZ9 * excess) * lean) * s.LMUY;
        let residual = most * fall(slope * equivalent(slip.y - self.across.neutral()));

        let arm = (z.SSZ1 + z.SSZ2 * force.y / rated + (z.SSZ3 + z.SSZ4 * excess) * self.camber) * s.LS;
        radius * ((residual - trail * (force.y - self.induced(slip))) * fall(slip.y) + arm * force.x)
    }

    /// Forces for slips that are counted from [`Self::neutral`], each with the sign of its slip in Skidpad's sense. A
    /// tyre without coefficients for combined slip is given a friction ellipse, whose slips peak at `peak_slip`.
    pub fn rolling(&self, slip: Vec2, peak_slip: Vec2) -> (Vec2, f32) {
        let sense = vec2(1.0, self.handedness());
        let own = |slip: Vec2| self.neutral() + slip * vec2(1.0, -1.0) * sense;
        let force = if self.law.has_combined_slip() {
            self.forces(own(slip))
        } else {
            let (way, combined) = (slip / peak_slip).normalize_and_length();
            self.pure(own(peak_slip * combined * slip.signum())) * way.abs()
        };
        (force, self.aligning_torque(own(slip), force))
    }
}
