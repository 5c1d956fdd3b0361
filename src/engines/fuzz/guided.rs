//! The targets, for cargo-fuzz.

use std::{cell::OnceCell, fs, path::Path};

use super::{mutate::Dice, target::Target};

thread_local!(static TARGET: OnceCell<Target> = const { OnceCell::new() });

/// Chooses the target, and lays its seeds in `folder`.
pub fn begin(name: &str, folder: &Path) {
    // A decoder's panic that Skidpad catches is no fault, so only one that gets out may end the run.
    drop(std::panic::take_hook());
    let inputs = TARGET.with(|target| target.get_or_init(|| super::target(name)).inputs());
    fs::create_dir_all(folder).unwrap();
    inputs
        .iter()
        .enumerate()
        .for_each(|(index, input)| fs::write(folder.join(format!("seed-{index}")), input).unwrap());
}

/// Panics at a fault.
pub fn check(input: &[u8]) {
    TARGET.with(|target| target.get().unwrap().accepts(input));
}

/// Damage that follows the tokens, and so gets past a parser more often than libFuzzer's own.
pub fn damaged(input: &[u8], seed: u32) -> Vec<u8> {
    TARGET.with(|target| target.get().unwrap().damaged(input, &mut Dice::new(seed.into())))
}
