//! The rows of a wheel's suspension and tyre, and what laws keep beside them.

use glam::Vec2;

use super::row::Row;

#[derive(Debug, Clone, Default)]
pub(crate) struct Strut {
    /// Natively its impulse is the force along the strut times the step. Under other laws it is along the normal.
    pub spring: Row,
    /// A rigid stop, for the laws that have one.
    pub stop: Row,
    /// The spring row's share that lies along the ground's normal.
    pub to_normal: f32,
    /// How far the tyre has given.
    pub deflection: f32,
    /// Whether the ground is to be believed as found, after an edit or a jump to another place.
    pub is_fresh: bool,
    pub goal: Goal,
    /// The overlap that this step starts from.
    pub(super) overlap: f32,
    pub(super) force: f32,
    pub(super) stiffness: f32,
    /// Rate that the spring gains over this step's likely travel, taken implicitly.
    pub(super) hardening: f32,
    /// The other wheel of its bar, and the bar's rate.
    pub(super) bar: Option<(usize, f32)>,
    /// The change of compression over the step, and the part of it that springs feel during the step.
    pub(super) moved: f32,
    pub(super) felt: f32,
    /// How far the tyre gives under the lift that passes the spring by, through the links.
    pub(super) jacked: f32,
    pub(super) hub: Hub,
}

/// A wheel that has mass.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Hub {
    /// Up the strut. Its impulse is what the wheel keeps for itself of the ground's.
    pub row: Row,
    pub mass: f32,
    /// How fast the wheel would rise at the end of the step, were nothing but gravity to push it.
    pub free_velocity: f32,
    /// The change of this row's velocity for each unit of impulse on the ground's row.
    pub coupling: f32,
    /// How implicit the spring is, and the tyre.
    pub theta: [f32; 2],
}

/// For another engine's use: what the spring's row is solved toward.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Goal {
    pub target: f32,
    pub softness: f32,
    /// What bars add to the target.
    pub offset: f32,
}

impl Strut {
    pub fn normal_impulse(&self) -> f32 {
        self.spring.impulse * self.to_normal + self.stop.impulse
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Tread {
    pub longitudinal: Row,
    pub lateral: Row,
    /// The curves' values that bound this step's force, longitudinal then lateral.
    pub limit: Vec2,
    /// The hub's speed along the ground.
    pub road_speed: f32,
    /// Change of spin for each unit of drive impulse, once the ground has answered.
    pub spin_response: f32,
    /// The most that the brakes can give in this step.
    pub brake_limit: f32,
    /// Of the slip angle, for a law that fixes it as the step begins.
    pub slip_tangent: f32,
    /// Slip velocity for each unit of friction.
    pub(super) give: Vec2,
    /// The slips at which the tyre peaks.
    pub(super) peak_slip: Vec2,
    /// What friction is multiplied by, but for the load.
    pub(super) grip: f32,
    /// Rolling resistance as an arm, in m.
    pub(super) rolling: f32,
    /// The share of its free rolling speed that ABS keeps the wheel turning at.
    pub(super) abs_share: Option<f32>,
    /// What brakes and rolling resistance have given so far.
    pub(super) brake: f32,
    /// The lift that the links give with each unit of force, along and across.
    pub(super) lift: Vec2,
    /// How far behind the contact the side force acts, in m.
    pub(super) trail: f32,
    /// A measured tyre's aligning torque, in N·m.
    pub(super) twist: f32,
    pub(super) relaxation: Relaxation,
    /// The combined slip as the step begins, as a share of the peak's.
    pub(super) slip: f32,
    /// The highest friction, along and across.
    pub(super) peak: Vec2,
    /// Whether the tyre's load sensitivity applies. A measured tyre has its own.
    pub(super) is_sensitive: bool,
}

/// What relaxation does to the lateral row. All are 0 without it.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Relaxation {
    /// The share by which it is softer.
    pub softening: f32,
    /// The impulse that it is drawn toward, and the slip velocity that it still feels from the last step.
    pub memory: f32,
    pub slip: f32,
}

impl Tread {
    /// The impulse along the ground's normal that reaches the body through the links.
    pub fn jacking(&self) -> f32 {
        self.lift.x * self.longitudinal.impulse + self.lift.y * self.lateral.impulse
    }
}
