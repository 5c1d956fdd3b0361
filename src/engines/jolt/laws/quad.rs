//! Four rows, solved one after another as [`Row::solve`] would, in the lanes of one register.
//!
//! Each row must wait for the one before it, and that wait is most of what a step costs. Here the body is read and
//! pushed once for all four, and in between each row hears of the earlier ones through one multiplication.

use glam::{Mat4, Vec3A, Vec3Swizzles, Vec4, Vec4Swizzles};

use crate::sim::row::Row;

const LANES: Vec4 = Vec4::new(0.0, 1.0, 2.0, 3.0);

/// The body's velocity and its angular velocity.
pub(super) type Motion = [Vec3A; 2];

/// Each row is drawn toward `velocity + softness·impulse = target`, and is taken to answer with `response`.
pub(super) struct Goals {
    pub target: Vec4,
    pub softness: Vec4,
    pub response: Vec4,
}

pub(super) struct Quad {
    pub impulse: Vec4,
    /// What each row would add to its impulse, were the body at rest and the impulse zero.
    wanted: Vec4,
    /// How that falls: with the row's own impulse, with each part of the body's motion, and with what each of the first
    /// three rows has just added.
    by_impulse: Vec4,
    by_motion: [[Vec4; 3]; 2],
    by_earlier: [Vec4; 3],
    /// What each row's impulse does to the body.
    effects: [Motion; 4],
    response: Vec4,
}

impl Quad {
    /// The first `count` rows are used, if they are aimed. They must stand on ground that does not move.
    #[inline(always)]
    pub fn new(rows: [&Row; 4], count: usize, inverse_mass: f32, goals: Goals) -> Self {
        let response = Vec4::from_array(rows.map(|row| row.response));
        let used = response.cmpgt(Vec4::ZERO) & LANES.cmplt(Vec4::splat(count as f32));
        let gain = Vec4::select(used, (goals.response + goals.softness).recip(), Vec4::ZERO);
        let across = |[a, b, c, d]: [Vec4; 4]| {
            let parts = Mat4::from_cols(a, b, c, d).transpose();
            [parts.x_axis * gain, parts.y_axis * gain, parts.z_axis * gain]
        };
        let by_motion = [across(rows.map(|row| row.linear.xyzz())), across(rows.map(|row| row.angular.xyzz()))];
        let effects = rows.map(|row| [row.linear * inverse_mass, row.turn]);
        let after = |row: usize| LANES.cmpgt(Vec4::splat(row as f32));
        let earlier = |row: usize| Vec4::select(after(row), felt(&by_motion, effects[row]), Vec4::ZERO);
        Self {
            impulse: Vec4::select(used, Vec4::from_array(rows.map(|row| row.impulse)), Vec4::ZERO),
            wanted: goals.target * gain,
            by_impulse: goals.softness * gain,
            by_earlier: [earlier(0), earlier(1), earlier(2)],
            by_motion,
            effects,
            response,
        }
    }

    /// Gives the body the impulses kept from the last step.
    #[inline(always)]
    pub fn warm_start(&self, motion: &mut Motion) {
        self.push(motion, self.impulse);
    }

    /// Keeps each impulse between `low` and `high`. Gives how much each row changed its own velocity.
    #[inline(always)]
    pub fn solve(&mut self, motion: &mut Motion, low: Vec4, high: Vec4) -> Vec4 {
        let least = low - self.impulse;
        let most = high - self.impulse;
        let allowed = |wanted: Vec4| wanted.max(least).min(most);
        let mut wanted = (self.wanted - self.by_impulse * self.impulse) - felt(&self.by_motion, *motion);
        wanted -= self.by_earlier[0] * allowed(wanted).xxxx();
        wanted -= self.by_earlier[1] * allowed(wanted).yyyy();
        wanted -= self.by_earlier[2] * allowed(wanted).zzzz();
        let change = allowed(wanted);
        self.impulse += change;
        self.push(motion, change);
        change.abs() * self.response
    }

    #[inline(always)]
    fn push(&self, motion: &mut Motion, impulse: Vec4) {
        for (part, motion) in motion.iter_mut().enumerate() {
            let effect = |row: usize| self.effects[row][part] * impulse[row];
            *motion = (*motion + effect(0) + effect(1)) + (effect(2) + effect(3));
        }
    }
}

#[inline(always)]
fn felt(weights: &[[Vec4; 3]; 2], [linear, angular]: Motion) -> Vec4 {
    let dot = |[x, y, z]: [Vec4; 3], by: Vec3A| x * by.xxxx() + y * by.yyyy() + z * by.zzzz();
    dot(weights[0], linear) + dot(weights[1], angular)
}
