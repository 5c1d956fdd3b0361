//! CryEngine's vehicle files.
#![allow(unused)]
use super::game::{Estimates, Files, Finder, Game};
use crate::{
    document::{Patch, Reading, Remark, Text},
    model::{Blueprint, Path, Problem, Vehicle},
};

pub(crate) struct Cry;

impl Game for Cry {
    const NAME: &str = "cry";
    const EXTENSION: &str = "xml";
    const TELLTALES: &[&str] = &[];
    const TRUST: &str = "";

    fn companions(main: &Text, finder: &Finder) -> Vec<Text> {
        todo!()
    }
    fn read(files: Files) -> Result<Reading, Problem> {
        todo!()
    }
    fn patch(texts: &mut [Text], variant: &str, path: &Path, patch: Patch) -> Result<(), Problem> {
        todo!()
    }
    fn estimate(files: Files, reading: &Reading, finder: &Finder) -> Estimates {
        todo!()
    }
    fn vehicle(
        files: Files,
        reading: &Reading,
        estimates: &Estimates,
    ) -> Result<(Vehicle, Vec<Problem>), Vec<Problem>> {
        todo!()
    }
    fn remarks(reading: &Reading, blueprint: &Blueprint) -> Vec<(Path, Remark)> {
        todo!()
    }
}
