//! The record of a run: every channel at every step, with summaries that let a long stretch be drawn quickly.

mod block;
mod trace;

use std::{
    collections::VecDeque,
    ops::RangeInclusive,
    sync::atomic::{AtomicU64, Ordering},
};

use self::{
    block::{BLOCK, Block},
    trace::Trace,
};
use super::{
    VehicleState,
    channel::{self, Column},
};

/// The newest blocks keep their values exactly. That is a minute at 240 Hz.
const EXACT_BLOCKS: usize = 60;

/// What a record is laid out along.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub(crate) enum Along {
    #[default]
    Time,
    Distance,
}

/// Stays the same for as long as one record is only added to. Each default is a new one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Edition(u64);

impl Default for Edition {
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

#[derive(Debug, Default)]
pub(crate) struct Telemetry {
    edition: Edition,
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
    pub fn record(&mut self, vehicle: &VehicleState, time: f64, dt: f32, progress: Option<f32>) {
        let counts = channel::counts(&vehicle.blueprint);
        self.distance += f64::from(progress.unwrap_or(vehicle.chassis.speed() * dt).max(0.0));
        if self.blocks.back().is_none_or(|block| block.stamps.len() == BLOCK || block.counts != counts) {
            // In this order the new block takes the room that packing frees, before smaller things can break it up.
            self.blocks.iter_mut().nth_back(EXACT_BLOCKS - 1).into_iter().for_each(Block::pack);
            self.blocks.push_back(Block::new(channel::sample(vehicle).count(), counts));
        }
        if let Some(block) = self.blocks.back_mut() {
            block.push([time, self.distance], channel::sample(vehicle));
        }
    }

    /// An empty record whose distance goes on from this one's.
    pub fn continued(&self) -> Self {
        Self { distance: self.distance, ..Self::default() }
    }

    /// Makes the distance from here on count from `distance`, if that is not a step back.
    pub fn skip_to(&mut self, distance: f64) {
        self.distance = self.distance.max(distance);
    }

    pub fn edition(&self) -> Edition {
        self.edition
    }

    pub fn distance(&self) -> f64 {
        self.distance
    }

    pub fn forget_before(&mut self, time: f64) {
        while self.blocks.pop_front_if(|block| block.last(Along::Time) < time).is_some() {}
    }

    pub fn forget_after(&mut self, time: f64) {
        self.edition = Edition::default();
        while self.blocks.pop_back_if(|block| block.first(Along::Time) > time).is_some() {}
        if let Some(block) = self.blocks.pop_back().map(|last| last.until(time)) {
            self.distance = block.last(Along::Distance);
            self.blocks.push_back(block);
        }
    }

    pub fn span(&self, along: Along) -> Option<RangeInclusive<f64>> {
        Some(self.blocks.front()?.first(along)..=self.blocks.back()?.last(along))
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
        let [t0, d0] = block.stamps[row.saturating_sub(1)];
        let [t1, d1] = block.stamps[row];
        Some(if d1 > d0 { t0 + (t1 - t0) * (distance - d0) / (d1 - d0) } else { t1 })
    }

    /// The samples within a span of time, evenly thinned to about `most`. For clouds and trails, not for traces.
    pub fn samples(&self, time: RangeInclusive<f64>, most: usize) -> impl Iterator<Item = Sample<'_>> {
        let (start, end) = time.into_inner();
        let blocks =
            move || self.blocks_from(Along::Time, start).take_while(move |block| block.first(Along::Time) <= end);
        // A power of two picks the same rows from frame to frame, so that a cloud does not shimmer.
        let stride = (blocks().count() * BLOCK).div_ceil(most.max(1)).next_power_of_two();
        let rows =
            blocks().flat_map(move |block| (0..block.stamps.len()).step_by(stride).map(move |row| Sample(block, row)));
        rows.filter(move |sample| (start..=end).contains(&sample.at(Along::Time)))
    }

    /// The least, the most and the mean of a column within a span of time. Over minutes, the mean is of evenly chosen rows.
    pub fn summary(&self, column: Column, time: RangeInclusive<f64>) -> Option<[f64; 3]> {
        let trace = self.trace_by(column, Along::Time, time.clone(), (time.end() - time.start()) / 200.0);
        let extremes = trace.into_iter().filter(|point| time.contains(&point[0])).map(|point| point[1]);
        let values: Vec<f64> = self.samples(time.clone(), 4000).map(|sample| sample.value(column).into()).collect();
        let [low, high] =
            extremes.chain(values.iter().copied()).map(|it| [it; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])?;
        Some([low, high, values.iter().sum::<f64>() / values.len() as f64]).filter(|found| found[2].is_finite())
    }

    /// A trace for a plot about `buckets` pixels wide. Each bucket keeps its least and its most, so no spike is lost.
    pub fn trace(&self, column: Column, along: Along, span: RangeInclusive<f64>, buckets: usize) -> Vec<[f64; 2]> {
        let (start, end) = span.into_inner();
        let width = (end - start) / buckets.max(1) as f64;
        self.trace_by(column, along, start - width..=end + width, width)
    }

    /// Like [`Self::trace`], with buckets of this `width` that begin at its multiples.
    pub fn trace_by(&self, column: Column, along: Along, span: RangeInclusive<f64>, width: f64) -> Vec<[f64; 2]> {
        let mut trace = Trace::new(width.max(1e-9));
        for block in self.blocks_from(along, *span.start()).take_while(|block| block.first(along) <= *span.end()) {
            if let Some(column) = column.within(block.counts) {
                trace.add_block(block, column, along, &span);
            }
        }
        trace.into_points()
    }
}
