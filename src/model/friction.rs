//! Friction against slip under each tyre law. The solver and the plots both read it from here.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, vec2};

use super::{
    Drivetrain, Grip, Tyre,
    law::{Axis, Coupling, GameEngine, Setting},
};

/// Where a tyre's curves peak, longitudinal then lateral.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Friction {
    /// The slip ratio, and the tangent of the slip angle.
    pub peak_slip: [f32; 2],
    pub peak: [f32; 2],
}

impl Friction {
    pub fn new(grip: &Grip) -> Self {
        let slips = match grip {
            Grip::Curves { longitudinal, lateral } | Grip::Jolt { longitudinal, lateral, .. } => {
                [longitudinal.peak().0, lateral.peak().0.to_radians()]
            }
            Grip::MagicFormula { longitudinal, lateral } => [longitudinal, lateral].map(|formula| {
                // The formula has one hump, so thirds close in on it.
                let (mut low, mut high) = (0.0, 1.0);
                for _ in 0..24 {
                    let third = (high - low) / 3.0;
                    if formula.at(low + third) < formula.at(high - third) { low += third } else { high -= third }
                }
                high
            }),
            game => [(Axis::Longitudinal, 1.0), (Axis::Lateral, 1.5)].map(|(axis, most)| {
                let slips = (1..=100).map(|step| most * (step as f32 / 100.0).powi(2));
                slips
                    .reduce(|best, slip| if game.at(axis, slip) > game.at(axis, best) { slip } else { best })
                    .unwrap_or(most)
            }),
        };
        // A curve that is highest at no slip still needs a scale to weigh the two slips against each other.
        let (ratio, angle) = (slips[0].max(1e-3), slips[1].clamp(1e-3, 0.99 * FRAC_PI_2));
        Self {
            peak_slip: [ratio, angle.tan()],
            peak: [grip.at(Axis::Longitudinal, ratio), grip.at(Axis::Lateral, angle)],
        }
    }
}

impl Grip {
    /// The curve's own value at a slip of this size.
    #[inline(always)]
    pub(crate) fn at(&self, axis: Axis, slip: f32) -> f32 {
        match (self, axis) {
            (Self::Curves { longitudinal, .. } | Self::Jolt { longitudinal, .. }, Axis::Longitudinal) => {
                longitudinal.at(slip)
            }
            (Self::Curves { lateral, .. } | Self::Jolt { lateral, .. }, Axis::Lateral) => lateral.at(slip.to_degrees()),
            // Measured tyres end at a locked wheel, and beyond that the formula would go on falling.
            (Self::MagicFormula { longitudinal, .. }, Axis::Longitudinal) => longitudinal.at(slip.min(1.0)),
            (Self::MagicFormula { lateral, .. }, Axis::Lateral) => lateral.at(slip),
            (Self::Measured { law }, _) => law.axle_friction(axis, slip, law.rated_load()),
            (game, _) => game.game_law().map_or(0.0, |law| law.1.at(axis, slip)),
        }
    }

    pub(crate) fn engine(&self) -> GameEngine {
        match self {
            Self::Jolt { .. } => GameEngine::Jolt,
            other => other.game_law().map_or(GameEngine::Native, |(engine, _)| engine),
        }
    }

    pub(crate) fn reads(&self, setting: Setting) -> bool {
        match self {
            Self::Jolt { .. } => matches!(setting, Setting::ForcePoint | Setting::WheelInertia),
            Self::Measured { .. } => {
                !matches!(setting, Setting::LoadSensitivity | Setting::CamberThrust | Setting::Carcass)
            }
            other => other.game_law().is_none_or(|(_, law)| law.reads().contains(&setting)),
        }
    }

    pub(crate) fn can_be_driven_by(&self, drivetrain: &Drivetrain) -> bool {
        let accepts =
            |coupling| self.game_law().map_or(coupling != Coupling::Private, |(_, law)| law.accepts(coupling));
        drivetrain.engine() == Some(self.engine()) || drivetrain.ask(|law| law.coupling()).is_none_or(accepts)
    }

    /// Whether its curves are two limits that know nothing of each other, and not the force itself.
    pub(crate) fn gives_limits(&self) -> bool {
        matches!(self, Self::Jolt { .. })
    }

    /// Whether slip along the road costs it grip across it.
    pub(crate) fn combines_slips(&self) -> bool {
        matches!(self, Self::Curves { .. } | Self::MagicFormula { .. } | Self::Measured { .. })
    }
}

/// How a tyre answers while its slip is small.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct SmallSlip {
    pub camber_thrust: f32,
    /// In m.
    pub trail: f32,
    pub relaxation_length: f32,
}

impl Tyre {
    pub(crate) fn small_slip(&self, load: f32) -> SmallSlip {
        const NUDGE: f32 = 0.01;
        match &self.grip {
            Grip::Measured { law } => {
                let [leaning, upright] = [NUDGE, 0.0].map(|camber| law.under(load, camber));
                let [left, right] = [NUDGE, -NUDGE].map(|slip| upright.rolling(vec2(0.0, slip), Vec2::ONE));
                SmallSlip {
                    camber_thrust: (upright.neutral().y - leaning.neutral().y) * upright.handedness() / NUDGE,
                    trail: (right.1 - left.1) / (left.0.y - right.0.y).max(1e-3),
                    relaxation_length: upright.relaxation_lengths().y,
                }
            }
            grip if grip.reads(Setting::Carcass) => SmallSlip {
                camber_thrust: self.camber_thrust,
                trail: self.pneumatic_trail,
                relaxation_length: self.relaxation_length,
            },
            _ => SmallSlip::default(),
        }
    }

    /// In N/rad.
    pub(crate) fn cornering_stiffness(&self, load: f32) -> f32 {
        const NUDGE: f32 = 2e-3;
        self.friction(Axis::Lateral, NUDGE, load, 1.0) * load / NUDGE
    }

    /// What friction is multiplied by at this load. Force still rises with load, but ever more slowly.
    #[inline]
    pub(crate) fn load_factor(&self, load: f32) -> f32 {
        1.0 / (1.0 + self.load_sensitivity * (load * self.rated_load.recip() - 1.0))
    }

    /// What the lateral curve's slips are multiplied by, so that its first slope falls with load by its own rule.
    #[inline]
    pub(crate) fn stretch(&self, load: f32) -> f32 {
        let Some(sensitivity) = self.stiffness_sensitivity else { return 1.0 };
        // This is the Magic Formula's sin(2·atan(load)), with that slope at the rated load.
        (1.0 + sensitivity * ((load / self.rated_load).powi(2) - 1.0) / 2.0) * self.load_factor(load)
    }

    /// What peak friction along and across is multiplied by, when it leans toward its side force by this many radians.
    #[inline]
    pub(crate) fn camber_factors(&self, lean: f32) -> Vec2 {
        const LEAST: f32 = 0.7;
        let share = lean / self.best_camber_deg.to_radians();
        (1.0 + self.camber_grip * (vec2(0.0, 2.0 * share) - share * share)).max(Vec2::splat(LEAST))
    }

    /// The trail in m, at a slip that is this share of the peak's.
    #[inline]
    pub(crate) fn trail(&self, slip: f32) -> f32 {
        self.pneumatic_trail * (1.0 - slip * slip * slip).max(0.0)
    }

    /// Force over load that a curve value of `curve` allows, on ground of this friction.
    #[inline(always)]
    pub(crate) fn friction_from(&self, axis: Axis, curve: f32, load: f32, ground: f32) -> f32 {
        match self.grip {
            Grip::Jolt { impulse_multiplier, .. } => {
                (curve * ground).sqrt() * if axis == Axis::Longitudinal { impulse_multiplier } else { 1.0 }
            }
            _ if self.grip.reads(Setting::LoadSensitivity) => curve * ground * self.load_factor(load),
            _ => curve * ground,
        }
    }

    /// Force over load with slip along one axis only. Under Jolt's law it is the limit, which the force may not reach.
    #[inline(always)]
    pub(crate) fn friction(&self, axis: Axis, slip: f32, load: f32, ground: f32) -> f32 {
        let slip = match &self.grip {
            Grip::Measured { law } => return ground * law.axle_friction(axis, slip, load),
            grip if axis == Axis::Lateral && self.stiffness_sensitivity.is_some() && grip.combines_slips() => {
                (slip.min(FRAC_PI_2 - 1e-3).tan() / self.stretch(load)).atan()
            }
            _ => slip,
        };
        self.friction_from(axis, self.grip.at(axis, slip), load, ground)
    }
}
