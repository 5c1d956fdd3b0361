//! A column thinned for drawing: the least and the most of each bucket.

use std::ops::RangeInclusive;

use super::{
    Along,
    block::{Block, GROUP, NOTHING, Range, widened},
};

pub struct Trace {
    /// Of a bucket.
    width: f64,
    points: Vec<[f64; 2]>,
    /// The bucket being filled: its first and last position, its range, and where it ends.
    positions: [f64; 2],
    range: Range,
    end: f64,
}

impl Trace {
    pub fn new(width: f64) -> Self {
        Self { width, points: Vec::new(), positions: [0.0; 2], range: NOTHING, end: f64::MIN }
    }

    /// Adds what lies within `span`, from the coarsest summaries that fit into a bucket.
    pub fn add_block(&mut self, block: &Block, column: usize, along: Along, span: &RangeInclusive<f64>) {
        if block.last(along) - block.first(along) <= self.width {
            return self.add(block.first(along), block.whole[column]);
        }
        let axis = along as usize;
        let mut values = None;
        let groups = block.stamps.chunks(GROUP).zip(block.groups(column)).zip((0..).step_by(GROUP));
        let before = block.stamps.partition_point(|stamp| stamp[axis] < *span.start()) / GROUP;
        for ((stamps, range), row) in groups.skip(before) {
            let first = stamps[0][axis];
            let last = stamps[stamps.len() - 1][axis];
            if first > *span.end() {
                break;
            } else if last - first <= self.width {
                self.add(first, range);
            } else {
                let values = &values.get_or_insert_with(|| block.values(column))[row..];
                stamps.iter().zip(values).for_each(|(stamp, &value)| self.add(stamp[axis], [value; 2]));
            }
        }
    }

    #[inline]
    fn add(&mut self, position: f64, range: Range) {
        if position >= self.end {
            self.begin(position);
        }
        self.positions[1] = position;
        self.range = widened(self.range, range);
    }

    fn begin(&mut self, position: f64) {
        self.close();
        // Buckets stand still as the plot scrolls, so that the trace does not shimmer.
        self.end = ((position / self.width).floor() + 1.0) * self.width;
        self.positions[0] = position;
        self.range = NOTHING;
    }

    fn close(&mut self) {
        let [first, last] = self.positions;
        let [low, high] = self.range.map(f64::from);
        let before = self.points.last().map(|point| point[1]);
        let [near, far] =
            if before.is_some_and(|before| before > low.midpoint(high)) { [high, low] } else { [low, high] };
        if low > high {
            return;
        }
        // The nearer end is left out where the line passes it anyway, on its way to the other.
        if before.is_none_or(|before| (near - before) * (far - near) < 0.0) {
            self.points.push([first, near]);
        }
        self.points.push([last, far]);
    }

    pub fn into_points(mut self) -> Vec<[f64; 2]> {
        self.close();
        self.points
    }
}
