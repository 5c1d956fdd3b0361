//! Some rows of a record, with the least and the most of each column.

use super::Along;
use crate::sim::channel::{Column, Counts};

/// Rows that one summary covers, and summaries in a block.
pub const GROUP: usize = 16;
pub const BLOCK: usize = GROUP * GROUP;

/// The least and the most.
pub type Range = [f32; 2];
const NOTHING: Range = [f32::INFINITY, f32::NEG_INFINITY];

pub fn widened([low, high]: Range, [other_low, other_high]: Range) -> Range {
    [low.min(other_low), high.max(other_high)]
}

#[derive(Debug, Clone)]
pub struct Block {
    pub counts: Counts,
    /// Each row's time and distance.
    pub stamps: Vec<[f64; 2]>,
    /// One for each column.
    pub whole: Vec<Range>,
    rows: Rows,
}

#[derive(Debug, Clone)]
enum Rows {
    /// Row after row, and group after group.
    Exact { values: Vec<f32>, groups: Vec<Range> },
    /// In a fifth of the room. `slots` leads from a column to its values, unless it is constant.
    Packed { slots: Box<[Option<u16>]>, columns: Box<[Packed]> },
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
    fn new(block: &Block, column: usize) -> Self {
        let (whole, mut packed) = (block.whole[column], Self { groups: [[0; 2]; GROUP], values: [0; BLOCK] });
        for (group, places) in packed.groups.iter_mut().enumerate() {
            *places = block.group(group, column).map(|end| (share_of(whole, end) * PLACES_IN_BLOCK).round() as u16);
        }
        for row in 0..block.stamps.len() {
            let value = block.at(row, column);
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
        let rows = Rows::Exact { values: Vec::with_capacity(BLOCK * columns), groups: vec![NOTHING; GROUP * columns] };
        Self { counts, stamps: Vec::with_capacity(BLOCK), whole: vec![NOTHING; columns], rows }
    }

    /// A packed block takes no more.
    pub fn push(&mut self, stamp: [f64; 2], row: impl Iterator<Item = f32>) {
        let Rows::Exact { values, groups } = &mut self.rows else { return };
        let group = &mut groups[self.stamps.len() / GROUP * self.whole.len()..];
        for ((value, group), whole) in row.zip(group).zip(&mut self.whole) {
            values.push(value);
            (*group, *whole) = (widened(*group, [value; 2]), widened(*whole, [value; 2]));
        }
        self.stamps.push(stamp);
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
        if matches!(self.rows, Rows::Packed { .. }) {
            return;
        }
        let mut columns = Vec::new();
        let slot = |(column, [low, high]): (usize, &Range)| {
            (low != high).then(|| {
                columns.push(Packed::new(self, column));
                columns.len() as u16 - 1
            })
        };
        let slots = self.whole.iter().enumerate().map(slot).collect();
        self.rows = Rows::Packed { slots, columns: columns.into() };
    }

    pub fn value(&self, row: usize, column: Column) -> f32 {
        column.within(self.counts).map_or(f32::NAN, |column| self.at(row, column))
    }

    pub fn at(&self, row: usize, column: usize) -> f32 {
        let whole = self.whole[column];
        match &self.rows {
            Rows::Exact { values, .. } => values[row * self.whole.len() + column],
            Rows::Packed { slots, columns } => {
                slots[column].map_or(whole[0], |slot| columns[usize::from(slot)].at(row, whole))
            }
        }
    }

    pub fn group(&self, group: usize, column: usize) -> Range {
        let whole = self.whole[column];
        match &self.rows {
            Rows::Exact { groups, .. } => groups[group * self.whole.len() + column],
            Rows::Packed { slots, columns } => {
                slots[column].map_or(whole, |slot| columns[usize::from(slot)].group(group, whole))
            }
        }
    }

    pub fn last(&self, along: Along) -> f64 {
        self.stamps[self.stamps.len() - 1][along as usize]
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
        assert_eq!(block.group(3, 1), [-1.0, 0.0]);
    }
}
