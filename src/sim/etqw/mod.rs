//! ETQW's laws at work.
use super::{
    component::Step,
    games::{Laws, Parts},
};

#[derive(Debug, Clone, Default)]
pub(super) struct State {}

impl Laws for State {
    fn command(&mut self, _: &mut Step, _: Parts) {}
    fn prepare(&mut self, _: &mut Step, _: Parts) {}
    fn solve(&mut self, _: &mut Step, _: Parts, _: usize) {}
    fn finish(&mut self, _: &mut Step, _: Parts) {}
}
