//! Some rows of a record, with the least and the most of each column.

use std::borrow::Cow;

use super::Along;
use crate::sim::channel::{Column, Counts};

/// Rows that one summary covers, and summaries in a block.
pub const GROUP: usize = 16;
pub const BLOCK: usize = GROUP * GROUP;

/// The least and the most.
pub type Range = [f32; 2];
pub const NOTHING: Range = [f32::INFINITY, f32::NEG_INFINITY];

/// What is not a number in the second leaves the first as it is.
pub fn widened([low, high]: Range, [other_low, other_high]: Range) -> Range {
    [if other_low < low { other_low } else { low }, if other_high > high { other_high } else { high }]
}

#[derive(Debug, Clone)]
pub struct Block {
    pub counts: Counts,
    /// Each row's time and distance.
    pub stamps: Vec<[f64; 2]>,
    /// The first and the last of those, which a long trace reads of every block.
    ends: [[f64; 2]; 2],
    /// One for each column.
    pub whole: Vec<Range>,
    rows: Rows,
}

#[derive(Debug, Clone)]
enum Rows {
    Exact(Box<[Exact]>),
    /// In a fifth of the room. `slots` leads from a column to its values, unless it is constant.
    Packed {
        slots: Box<[Option<u16>]>,
        columns: Box<[Packed]>,
    },
}

/// One column.
#[derive(Debug, Clone)]
struct Exact {
    groups: [Range; GROUP],
    values: [f32; BLOCK],
}

/// One column: each group's range as places in the block's, and each value as a place in its group's.
#[derive(Debug, Clone)]
struct Packed {
    groups: [[u16; 2]; GROUP],
    values: [u8; BLOCK],
}

/// Both divide by every number up to 6, so that gears stay whole.
const PLACES_IN_BLOCK: f32 = 65_520.0;
const PLACES_IN_GROUP: f32 = 240.0;
const NO_NUMBER: u8 = u8::MAX;

fn share_of([low, high]: Range, value: f32) -> f32 {
    ((value - low) / (high - low)).clamp(0.0, 1.0)
}

fn along([low, high]: Range, share: f32) -> f32 {
    low + (high - low) * share
}

impl Packed {
    fn new(exact: &Exact, whole: Range) -> Self {
        let places = |range: Range| range.map(|end| (share_of(whole, end) * PLACES_IN_BLOCK).round() as u16);
        let mut packed = Self { groups: exact.groups.map(places), values: [0; BLOCK] };
        for (row, &value) in exact.values.iter().enumerate() {
            let place = (share_of(packed.group(row / GROUP, whole), value) * PLACES_IN_GROUP).round() as u8;
            packed.values[row] = if value.is_nan() { NO_NUMBER } else { place };
        }
        packed
    }

    fn group(&self, group: usize, whole: Range) -> Range {
        self.groups[group].map(|place| along(whole, f32::from(place) / PLACES_IN_BLOCK))
    }

    fn at(&self, row: usize, whole: Range) -> f32 {
        match self.values[row] {
            NO_NUMBER => f32::NAN,
            place => along(self.group(row / GROUP, whole), f32::from(place) / PLACES_IN_GROUP),
        }
    }
}

impl Block {
    pub fn new(columns: usize, counts: Counts) -> Self {
        let rows = Rows::Exact(vec![Exact { groups: [NOTHING; GROUP], values: [0.0; BLOCK] }; columns].into());
        Self { counts, stamps: Vec::with_capacity(BLOCK), ends: [[0.0; 2]; 2], whole: vec![NOTHING; columns], rows }
    }

    /// A packed block takes no more.
    pub fn push(&mut self, stamp: [f64; 2], values: impl Iterator<Item = f32>) {
        let (Rows::Exact(columns), row) = (&mut self.rows, self.stamps.len()) else { return };
        for ((value, column), whole) in values.zip(columns).zip(&mut self.whole) {
            let group = &mut column.groups[row / GROUP];
            *group = widened(*group, [value; 2]);
            *whole = widened(*whole, [value; 2]);
            column.values[row] = value;
        }
        self.stamps.push(stamp);
        self.ends = [self.stamps[0], stamp];
    }

    /// A copy of the rows up to `time`, which can be added to.
    pub fn until(&self, time: f64) -> Self {
        let mut block = Self::new(self.whole.len(), self.counts);
        for (row, stamp) in self.stamps.iter().enumerate().take_while(|(_, stamp)| stamp[0] <= time) {
            block.push(*stamp, (0..self.whole.len()).map(|column| self.at(row, column)));
        }
        block
    }

    pub fn pack(&mut self) {
        let Rows::Exact(exact) = &self.rows else { return };
        let mut columns = Vec::with_capacity(self.whole.iter().filter(|[low, high]| low != high).count());
        let slot = |(exact, &whole): (&Exact, &Range)| {
            (whole[0] != whole[1]).then(|| {
                columns.push(Packed::new(exact, whole));
                columns.len() as u16 - 1
            })
        };
        let slots = exact.iter().zip(&self.whole).map(slot).collect();
        self.rows = Rows::Packed { slots, columns: columns.into() };
    }

    pub fn value(&self, row: usize, column: Column) -> f32 {
        column.within(self.counts).map_or(f32::NAN, |column| self.at(row, column))
    }

    fn at(&self, row: usize, column: usize) -> f32 {
        let whole = self.whole[column];
        match &self.rows {
            Rows::Exact(columns) => columns[column].values[row],
            Rows::Packed { slots, columns } => {
                slots[column].map_or(whole[0], |slot| columns[usize::from(slot)].at(row, whole))
            }
        }
    }

    /// Those beyond the last stamp mean nothing.
    pub fn values(&self, column: usize) -> Cow<'_, [f32]> {
        match &self.rows {
            Rows::Exact(columns) => columns[column].values[..].into(),
            Rows::Packed { .. } => (0..BLOCK).map(|row| self.at(row, column)).collect(),
        }
    }

    pub fn groups(&self, column: usize) -> [Range; GROUP] {
        let whole = self.whole[column];
        match &self.rows {
            Rows::Exact(columns) => columns[column].groups,
            Rows::Packed { slots, columns } => slots[column].map_or([whole; GROUP], |slot| {
                std::array::from_fn(|group| columns[usize::from(slot)].group(group, whole))
            }),
        }
    }

    pub fn first(&self, along: Along) -> f64 {
        self.ends[0][along as usize]
    }

    pub fn last(&self, along: Along) -> f64 {
        self.ends[1][along as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packing_keeps_constants_gears_and_gaps_and_the_rest_to_half_a_place() {
        let row = |row: usize| {
            let gap = if row == 40 { f32::NAN } else { row as f32 };
            [0.7, (row / 50) as f32 - 1.0, gap, 4000.0 + 10.0 * row as f32]
        };
        let mut block = Block::new(4, Counts::default());
        (0..250).for_each(|index| block.push([index as f64; 2], row(index).into_iter()));
        block.pack();
        for index in 0..250 {
            let [constant, gear, gap, ramp] = row(index);
            assert_eq!([block.at(index, 0), block.at(index, 1)], [constant, gear]);
            assert_eq!(block.at(index, 2).is_nan(), gap.is_nan());
            // The ramp rises by 150 in a group, and by 2,490 in the block.
            assert!((block.at(index, 3) - ramp).abs() <= 150.0 / 480.0 + 2490.0 / 131_040.0, "row {index}");
        }
        assert_eq!(block.groups(1)[3], [-1.0, 0.0]);
    }
}
