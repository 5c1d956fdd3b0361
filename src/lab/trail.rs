//! Where a vehicle has been, until that closes into a lap.

use glam::Vec3;

use crate::sim::level::LAP_SPACING;

/// A lap has at least so many points, and at most so many.
const POINTS: (usize, usize) = (25, 20_000);
/// Passing this near an earlier point, in the same direction, closes it. In m.
const NEAR: f32 = 8.0;
/// A move longer than this was a reset, in m.
const JUMP: f32 = 30.0;
/// The gap at the join is spread over so many points.
const BLEND: usize = 20;

#[derive(Debug, Default)]
pub(crate) struct Trail(Vec<Vec3>);

impl Trail {
    /// In m.
    pub fn length(&self) -> f32 {
        self.0.len().saturating_sub(1) as f32 * LAP_SPACING
    }

    /// Gives the lap once it is closed, smoothed, with its points evenly spaced.
    pub fn follow(&mut self, position: Vec3) -> Option<Vec<Vec3>> {
        let points = &mut self.0;
        if points.len() > POINTS.1 || points.last().is_none_or(|last| last.distance(position) > JUMP) {
            *points = vec![position];
        }
        // Backing up unmakes the line.
        while let [.., before, last] = points[..]
            && (position - last).dot(last - before) < 0.0
        {
            points.pop();
        }
        while let [.., last] = self.0[..]
            && last.distance(position) >= LAP_SPACING
        {
            self.0.push(last.move_towards(position, LAP_SPACING));
            if let Some(join) = self.join() {
                return Some(closed(&self.0[join..]));
            }
        }
        None
    }

    /// The earlier point that the last one has drawn level with.
    fn join(&self) -> Option<usize> {
        let [.., before, last] = self.0[..] else { return None };
        self.0[..self.0.len().checked_sub(POINTS.0)?].windows(2).position(|leg| {
            let way = (leg[1] - leg[0]) / LAP_SPACING;
            let gap = last - leg[0];
            gap.length() < NEAR
                && gap.y.abs() < 2.0
                && gap.dot(way).abs() <= LAP_SPACING
                && way.dot(last - before) > 0.75 * LAP_SPACING
        })
    }
}

/// The last point is brought on to the first, and dropped.
fn closed(points: &[Vec3]) -> Vec<Vec3> {
    let count = points.len() - 1;
    let gap = points[0] - points[count];
    let ease = |index: usize| {
        let share = 1.0 - ((count - index) as f32 / BLEND as f32).min(1.0);
        share * share * (3.0 - 2.0 * share)
    };
    let mut lap: Vec<Vec3> = (0..count).map(|index| points[index] + gap * ease(index)).collect();
    // Steering by keys wobbles, and the autopilot would slow for each wobble.
    for _ in 0..6 {
        lap = (0..count)
            .map(|at| lap[at].midpoint(lap[(at + 1) % count].midpoint(lap[(at + count - 1) % count])))
            .collect();
    }
    lap
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_drive_out_of_the_pits_and_round_a_circle_gives_the_circle() {
        let lead_in = (0..100).map(|step| Vec3::new(140.0 - step as f32, 3.0, 0.0));
        // It drifts 3 m outward in a lap.
        let circle = (0..1000)
            .map(|step| step as f32 / 100.0)
            .map(|angle| (Vec3::new(angle.cos(), 0.0, angle.sin()) * (40.0 + 0.5 * angle)).with_y(3.0));
        let mut trail = Trail::default();
        let lap = lead_in.chain(circle).find_map(|point| trail.follow(point)).unwrap();
        let length = lap.len() as f32 * LAP_SPACING;
        assert!((length / (std::f32::consts::TAU * 41.5) - 1.0).abs() < 0.03, "{length}");
        assert!(lap.iter().all(|point| (39.0..44.0).contains(&point.with_y(0.0).length()) && point.y == 3.0));
        assert!(lap[0].distance(lap[lap.len() - 1]) < 1.2 * LAP_SPACING);
    }

    #[test]
    fn going_out_and_back_is_no_lap() {
        let mut trail = Trail::default();
        let out_and_back = (-300..300).map(|step: i32| Vec3::new(step.signum() as f32, 0.0, 300.0 - step.abs() as f32));
        assert_eq!(out_and_back.into_iter().find_map(|point| trail.follow(point)), None);
    }
}
