//! One parser under test.

use super::mutate::{self, Dice};
use crate::document::storage::digest;

/// Is given the index of the seed that the bytes stand in for. It panics at a fault, and tells whether they were accepted.
type Check = dyn Fn(usize, &[u8], &mut Dice) -> bool;

/// An input's first byte chooses a seed, and the rest takes that seed's place among its companions.
pub struct Target {
    seeds: Vec<Vec<u8>>,
    check: Box<Check>,
}

impl Target {
    pub fn new(mut seeds: Vec<Vec<u8>>, check: impl Fn(usize, &[u8], &mut Dice) -> bool + 'static) -> Self {
        seeds.truncate(256);
        Self { seeds, check: Box::new(check) }
    }

    pub fn inputs(&self) -> Vec<Vec<u8>> {
        self.seeds.iter().enumerate().map(|(index, seed)| [&[index as u8], &**seed].concat()).collect()
    }

    pub fn damaged(&self, input: &[u8], dice: &mut Dice) -> Vec<u8> {
        let Some((&seed, bytes)) = input.split_first() else { return vec![0] };
        let mutate = if bytes.contains(&0) { mutate::binary } else { mutate::text };
        let donor = dice.pick(&self.seeds);
        [vec![seed], mutate(dice, bytes, donor)].concat()
    }

    /// The same input always has the same edits made to it.
    pub fn accepts(&self, input: &[u8]) -> bool {
        let Some((&seed, bytes)) = input.split_first() else { return false };
        (self.check)(usize::from(seed) % self.seeds.len(), bytes, &mut Dice::new(digest(input)))
    }
}
