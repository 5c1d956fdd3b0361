//! Four small balls at the leading corners, for the steps in which another body is about to be met at speed.
//!
//! While two hulls are still apart, rapier may keep only one of the points at which they will meet. They would then spin
//! about it, and sink in by most of a step's closing. A ball has only one point, so each corner is kept.

use glam::{Vec3, vec2};
use rapier3d::prelude::{CoefficientCombineRule, Collider, ColliderBuilder, PhysicsWorld};

use super::RunningVehicle;

/// Bodies that close by less than this in a step, in m, cannot sink in far.
const FAST: f32 = 0.1;
const RADIUS: f32 = 0.02;
/// How far to the side of the way ahead a corner is looked for, as a slope.
const SPLAY: f32 = 0.3;

impl RunningVehicle {
    pub(super) fn brace(&mut self, physics: &mut PhysicsWorld) {
        self.body.bumpers.drain(..).for_each(|old| _ = physics.remove_collider(old));
        let chassis = &self.state.chassis;
        let least = FAST / physics.integration_parameters.dt;
        let Some(closing) = self.body.neighbourhood.closing(chassis.origin, chassis.velocity, least) else { return };
        let ahead = chassis.rotation.inverse() * closing.normalize();
        let across = Vec3::Y.cross(ahead).normalize_or(Vec3::X);
        let own = self.body.own(physics);
        for corner in [vec2(1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0)] {
            let aside = across * corner.x + ahead.cross(across) * corner.y;
            let solids = self.body.colliders.iter().filter_map(|&solid| physics.colliders.get(solid));
            let Some((point, friction)) = furthest(solids, ahead + SPLAY * aside) else { return };
            let ball = ColliderBuilder::ball(RADIUS).translation(point - 2.0 * RADIUS * (ahead + aside)).density(0.0);
            let ball = ball.collision_groups(own.collides).solver_groups(own.solves);
            let ball = ball.friction(friction).friction_combine_rule(CoefficientCombineRule::Multiply);
            self.body.bumpers.push(physics.insert_collider(ball, Some(own.body)));
        }
    }
}

/// The point of these solids that lies furthest that way, in the body's axes, and its friction.
fn furthest<'a>(solids: impl Iterator<Item = &'a Collider>, way: Vec3) -> Option<(Vec3, f32)> {
    let points = solids.flat_map(|solid| {
        let pieces = solid.shape().as_compound().into_iter().flat_map(|compound| compound.shapes());
        pieces.filter_map(|(pose, piece)| Some((piece.as_support_map()?.support_point(pose, way), solid.friction())))
    });
    points.max_by(|a, b| a.0.dot(way).total_cmp(&b.0.dot(way)))
}
