//! Traces kept from one frame to the next, so that a scrolling plot reads only the rows that are new.

use std::{collections::HashMap, ops::RangeInclusive, rc::Rc};

use crate::sim::{
    channel::Column,
    telemetry::{Along, Edition, Telemetry},
};

pub type Points = Rc<Vec<[f64; 2]>>;

#[derive(Default)]
pub struct KeptTraces {
    this_frame: HashMap<(Edition, Column, Along), Kept>,
    last_frame: HashMap<(Edition, Column, Along), Kept>,
}

struct Kept {
    points: Points,
    /// Of a bucket.
    width: f64,
    /// Where it begins, and up to where the record had been read.
    start: f64,
    end: f64,
}

impl KeptTraces {
    /// Forgets those that were not asked for since this was last called.
    pub fn next_frame(&mut self) {
        self.last_frame.clear();
        std::mem::swap(&mut self.this_frame, &mut self.last_frame);
    }

    /// As [`Telemetry::trace`] gives it.
    pub fn trace(
        &mut self,
        record: &Telemetry,
        column: Column,
        along: Along,
        span: RangeInclusive<f64>,
        buckets: usize,
    ) -> Points {
        let (key, (start, end)) = ((record.edition(), column, along), span.into_inner());
        let width = (end - start) / buckets.max(1) as f64;
        let goes_on = |kept: &Kept| {
            (kept.width / width - 1.0).abs() < 1e-6 && kept.start <= start && (start..=end).contains(&kept.end)
        };
        let kept = self.last_frame.remove(&key).filter(goes_on);
        let (mut points, width, from) = match kept {
            // The last buckets may have been unfinished. A longer overlap lets the new ones begin as they would have.
            Some(kept) => (kept.points, kept.width, ((kept.end / kept.width).floor() - 1.0) * kept.width),
            None => (Points::default(), width, start - width),
        };
        let list = Rc::make_mut(&mut points);
        list.truncate(list.partition_point(|point| point[0] < from));
        list.drain(..list.partition_point(|point| point[0] < start - width).saturating_sub(1));
        let (last, fresh) =
            (list.last().map(|point| point[0]), record.trace_by(column, along, from - width..=end + width, width));
        list.extend(fresh.into_iter().filter(|point| last.is_none() || point[0] >= from));
        let read = record.span(along).map_or(start, |span| span.end().min(end));
        self.this_frame.insert(key, Kept { points: points.clone(), width, start, end: read });
        points
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::{Controls, World};

    #[test]
    fn a_scrolling_trace_keeps_every_spike_and_forgets_those_that_are_undone() {
        let mut world = World::flat(crate::open("sedan").unwrap().blueprint().clone());
        let (mut record, mut kept) = (Telemetry::default(), KeptTraces::default());
        let mut spikes = |record: &Telemetry, now: f64| {
            kept.next_frame();
            let points = kept.trace(record, Column::of("handbrake", 0), Along::Time, now - 20.0..=now, 200);
            assert!(points.is_sorted_by_key(|point| point[0]) && points.len() <= 410);
            points.chunk_by(|a, b| a[1] == b[1]).filter(|level| level[0][1] == 100.0).count()
        };
        // One step in each second has the handbrake on.
        for step in 0..7200 {
            world.step(Controls { handbrake: f32::from(step % 240 == 120), ..Controls::default() });
            record.record(&world.vehicle().state, world.time(), world.dt(), None);
            let seen = (step % 4 == 3).then(|| spikes(&record, world.time()));
            if step % 240 == 239 {
                assert_eq!(seen, Some((step / 240 + 1).min(20)), "at step {step}");
            }
        }
        record.forget_after(25.0);
        assert_eq!(spikes(&record, world.time()), 15);
    }
}
