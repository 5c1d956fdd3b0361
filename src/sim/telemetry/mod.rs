//! The record of a run: every channel at every step, with summaries that let a long stretch be drawn quickly.

mod block;

use std::{collections::VecDeque, ops::RangeInclusive};

use self::block::{BLOCK, Block, GROUP, Range, widened};
use super::{
    World,
    channel::{self, Column},
};

/// The newest blocks keep their values exactly. That is a minute at 240 Hz.
const EXACT_BLOCKS: usize = 60;

/// What a record is laid out along.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Along {
    #[default]
    Time,
    Distance,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Telemetry {
    blocks: VecDeque<Block>,
    distance: f64,
}

/// One step of a record.
#[derive(Clone, Copy)]
pub(crate) struct Sample<'a>(&'a Block, usize);

impl Sample<'_> {
    pub fn at(self, along: Along) -> f64 {
        self.0.stamps[self.1][along as usize]
    }

    /// Not a number where the vehicle had no such wheel or component.
    pub fn value(self, column: Column) -> f32 {
        self.0.value(self.1, column)
    }
}

impl Telemetry {
    /// `progress` is how far the step went along a course. Counting that, and not the wheels' path, keeps vehicles on
    /// different lines comparable.
    pub fn record(&mut self, world: &World, progress: Option<f32>) {
        let (vehicle, counts) = (world.vehicle(), channel::counts(world.vehicle().blueprint()));
        self.distance += f64::from(progress.unwrap_or(vehicle.chassis().speed() * world.dt()).max(0.0));
        if self.blocks.back().is_none_or(|block| block.stamps.len() == BLOCK || block.counts != counts) {
            self.blocks.push_back(Block::new(channel::sample(vehicle).count(), counts));
            self.blocks.iter_mut().nth_back(EXACT_BLOCKS).into_iter().for_each(Block::pack);
        }
        if let Some(block) = self.blocks.back_mut() {
            block.push([world.time(), self.distance], channel::sample(vehicle));
        }
    }

    /// An empty record whose distance goes on from this one's.
    pub fn continued(&self) -> Self {
        Self { blocks: VecDeque::new(), distance: self.distance }
    }

    /// Makes the distance from here on count from `distance`, if that is not a step back.
    pub fn skip_to(&mut self, distance: f64) {
        self.distance = self.distance.max(distance);
    }

    pub fn distance(&self) -> f64 {
        self.distance
    }

    pub fn forget_before(&mut self, time: f64) {
        while self.blocks.pop_front_if(|block| block.last(Along::Time) < time).is_some() {}
    }

    pub fn forget_after(&mut self, time: f64) {
        while self.blocks.pop_back_if(|block| block.stamps[0][0] > time).is_some() {}
        if let Some(block) = self.blocks.pop_back().map(|last| last.until(time)) {
            self.distance = block.last(Along::Distance);
            self.blocks.push_back(block);
        }
    }

    pub fn span(&self, along: Along) -> Option<RangeInclusive<f64>> {
        Some(self.blocks.front()?.stamps[0][along as usize]..=self.blocks.back()?.last(along))
    }

    fn blocks_from(&self, along: Along, start: f64) -> impl Iterator<Item = &Block> {
        self.blocks.range(self.blocks.partition_point(|block| block.last(along) < start)..)
    }

    /// The first sample at or after `position`, or else the last.
    pub fn sample(&self, along: Along, position: f64) -> Option<Sample<'_>> {
        let block = self.blocks_from(along, position).next().or(self.blocks.back())?;
        let row = block.stamps.partition_point(|stamp| stamp[along as usize] < position);
        Some(Sample(block, row.min(block.stamps.len() - 1)))
    }

    /// When this distance was passed, to within less than a step.
    pub fn time_at(&self, distance: f64) -> Option<f64> {
        let Sample(block, row) = self.sample(Along::Distance, distance)?;
        let ([t0, d0], [t1, d1]) = (block.stamps[row.saturating_sub(1)], block.stamps[row]);
        Some(if d1 > d0 { t0 + (t1 - t0) * (distance - d0) / (d1 - d0) } else { t1 })
    }

    /// The samples within a span of time, evenly thinned to about `most`. For clouds and trails, not for traces.
    pub fn samples(&self, time: RangeInclusive<f64>, most: usize) -> impl Iterator<Item = Sample<'_>> {
        let (start, end) = time.into_inner();
        let blocks = move || self.blocks_from(Along::Time, start).take_while(move |block| block.stamps[0][0] <= end);
        // A power of two picks the same rows from frame to frame, so that a cloud does not shimmer.
        let stride = (blocks().count() * BLOCK).div_ceil(most.max(1)).next_power_of_two();
        let rows =
            blocks().flat_map(move |block| (0..block.stamps.len()).step_by(stride).map(move |row| Sample(block, row)));
        rows.filter(move |sample| (start..=end).contains(&sample.at(Along::Time)))
    }

    /// A trace for a plot about `buckets` pixels wide. Each bucket keeps its least and its most, so no spike is lost.
    pub fn trace(&self, column: Column, along: Along, span: RangeInclusive<f64>, buckets: usize) -> Vec<[f64; 2]> {
        let (start, end) = span.into_inner();
        let width = ((end - start) / buckets.max(1) as f64).max(1e-9);
        let mut trace = Trace { width, points: Vec::with_capacity(2 * buckets + 8), open: None, end: 0.0 };
        let (start, end, axis) = (start - width, end + width, along as usize);
        for (block, column) in self
            .blocks_from(along, start)
            .take_while(|block| block.stamps[0][axis] <= end)
            .filter_map(|block| Some((block, column.within(block.counts)?)))
        {
            if block.last(along) - block.stamps[0][axis] <= width {
                trace.add(block.stamps[0][axis], block.whole[column]);
                continue;
            }
            for (group, stamps) in block.stamps.chunks(GROUP).enumerate() {
                let (first, last) = (stamps[0][axis], stamps[stamps.len() - 1][axis]);
                if last < start || first > end {
                    continue;
                } else if last - first <= width {
                    trace.add(first, block.group(group, column));
                } else {
                    stamps
                        .iter()
                        .zip(group * GROUP..)
                        .for_each(|(stamp, row)| trace.add(stamp[axis], [block.at(row, column); 2]));
                }
            }
        }
        trace.close();
        trace.points
    }
}

struct Trace {
    width: f64,
    points: Vec<[f64; 2]>,
    /// The bucket being filled: its first position and its range.
    open: Option<(f64, Range)>,
    /// Where that bucket ends.
    end: f64,
}

impl Trace {
    fn add(&mut self, position: f64, range: Range) {
        // Buckets stand still as the plot scrolls, so that the trace does not shimmer.
        match &mut self.open {
            Some((_, open)) if position < self.end => *open = widened(*open, range),
            _ => {
                self.close();
                self.open = Some((position, range));
                self.end = ((position / self.width).floor() + 1.0) * self.width;
            }
        }
    }

    fn close(&mut self) {
        let Some((position, [low, high])) = self.open.take() else { return };
        let falling = self.points.last().is_some_and(|last| last[1] > f64::from(low + high) / 2.0);
        let ends = if falling { [high, low] } else { [low, high] };
        self.points.extend(ends[..1 + usize::from(low != high)].iter().map(|&value| [position, f64::from(value)]));
    }
}
