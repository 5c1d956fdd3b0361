//! A line on the ground to build a road along, or to follow.

use std::{f32::consts::TAU, sync::Arc};

use glam::{Vec2, vec2};

/// Points are searched in runs of this many, so that far runs can be passed over whole.
const RUN: usize = 16;

/// Evenly spaced points, as (x, z). A closed route goes on from its last point to its first.
#[derive(Debug, Clone)]
pub(crate) struct Route {
    points: Arc<[Vec2]>,
    spacing: f32,
    closed: bool,
}

/// Where a point lies beside a route.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Nearest {
    /// Along the route, in m.
    pub distance: f32,
    /// To its left, in m.
    pub offset: f32,
}

/// The left of a direction, seen from above with (x, z) axes.
fn left_of(direction: Vec2) -> Vec2 {
    vec2(direction.y, -direction.x)
}

impl Route {
    /// The line through these points, with a point of its own about every `spacing` metres.
    pub fn through(corners: &[Vec2], closed: bool, spacing: f32) -> Self {
        let corners: Vec<Vec2> = corners.iter().chain(corners.first().filter(|_| closed)).copied().collect();
        let length: f32 = corners.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
        let count = (length / spacing).round().max(2.0) as usize;
        let spacing = (length / count as f32).max(1e-3);
        let (mut points, mut passed) = (Vec::new(), 0.0);
        for pair in corners.windows(2) {
            let leg = pair[0].distance(pair[1]);
            while points.len() < count && points.len() as f32 * spacing < passed + leg {
                points.push(pair[0].lerp(pair[1], (points.len() as f32 * spacing - passed) / leg));
            }
            passed += leg;
        }
        points.resize(count + usize::from(!closed), corners.last().copied().unwrap_or_default());
        Self { points: points.into(), spacing, closed }
    }

    /// A closed route that cuts the corners of this polygon smoothly.
    pub fn smooth_loop(polygon: &[Vec2], spacing: f32) -> Self {
        let mut points = polygon.to_vec();
        for _ in 0..6 {
            let legs = points.iter().zip(points.iter().cycle().skip(1));
            points = legs.flat_map(|(from, to)| [from.lerp(*to, 0.25), from.lerp(*to, 0.75)]).collect();
        }
        Self::through(&points, true, spacing)
    }

    /// A circle that starts on its −X side, heading along +Z, and so turns left.
    pub fn circle(centre: Vec2, radius: f32) -> Self {
        let count = 180;
        let points = (0..count)
            .map(|index| Vec2::from_angle(TAU * index as f32 / count as f32) * vec2(-radius, radius) + centre);
        Self { points: points.collect(), spacing: TAU * radius / count as f32, closed: true }
    }

    pub fn points(&self) -> &[Vec2] {
        &self.points
    }

    pub fn spacing(&self) -> f32 {
        self.spacing
    }

    pub fn is_closed(&self) -> bool {
        self.closed
    }

    fn legs(&self) -> usize {
        self.points.len() - usize::from(!self.closed)
    }

    pub fn length(&self) -> f32 {
        self.legs() as f32 * self.spacing
    }

    /// The leg on which this distance lies, and how far along it. An open route goes straight on beyond its ends.
    pub fn leg_at(&self, distance: f32) -> (usize, f32) {
        let along = if self.closed { distance.rem_euclid(self.length()) } else { distance } / self.spacing;
        let leg = (along as usize).min(self.legs() - 1);
        (leg, along - leg as f32)
    }

    fn leg(&self, index: usize) -> (Vec2, Vec2) {
        (self.points[index], self.points[(index + 1) % self.points.len()])
    }

    pub fn at(&self, distance: f32) -> Vec2 {
        let (leg, share) = self.leg_at(distance);
        let (from, to) = self.leg(leg);
        from.lerp(to, share)
    }

    pub fn direction(&self, distance: f32) -> Vec2 {
        (self.at(distance + self.spacing) - self.at(distance - self.spacing)).normalize_or(Vec2::Y)
    }

    /// To the left, in 1/m.
    pub fn curvature(&self, distance: f32) -> f32 {
        let reach = self.spacing;
        self.direction(distance + reach).angle_to(self.direction(distance - reach)) / (2.0 * reach)
    }

    /// The point `offset` to the left of the route.
    pub fn beside(&self, distance: f32, offset: f32) -> Vec2 {
        self.at(distance) + left_of(self.direction(distance)) * offset
    }

    fn nearest_of(&self, point: Vec2, legs: impl Iterator<Item = usize>) -> Option<Nearest> {
        let candidates = legs.map(|index| {
            let (from, to) = self.leg(index);
            let share = ((point - from).dot(to - from) / (to - from).length_squared().max(1e-9)).clamp(0.0, 1.0);
            (index as f32 + share, point - from.lerp(to, share), to - from)
        });
        let (along, away, leg) = candidates.min_by(|a, b| a.1.length_squared().total_cmp(&b.1.length_squared()))?;
        Some(Nearest { distance: along * self.spacing, offset: away.length().copysign(away.dot(left_of(leg))) })
    }

    /// The nearest place on the route. It may be missed if it is further than `reach`.
    pub fn nearest_within(&self, point: Vec2, reach: f32) -> Option<Nearest> {
        let within = reach + self.spacing * RUN as f32;
        let runs = (0..self.legs()).step_by(RUN).filter(|&first| self.points[first].distance(point) <= within);
        self.nearest_of(point, runs.flat_map(|first| first..(first + RUN).min(self.legs())))
    }

    /// The nearest place within a few legs of `distance`, so that a follower does not jump where the route nears itself.
    pub fn nearest_around(&self, point: Vec2, distance: f32) -> Option<Nearest> {
        self.nearest_of(point, (-2..=3).map(|step| self.leg_at(distance + step as f32 * self.spacing).0))
    }
}
