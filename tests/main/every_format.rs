//! What holds for a file of any format, under seeded edits.

use std::{fs, path::PathBuf};

use proptest::{prelude::*, sample::Index};
use skidpad::{Origin, model::Path as Address};

use crate::{
    robustness::seeded,
    support::{Workspace, files_below},
};

/// A copy of all the fixtures, and one of those that open and have this ending.
fn fixture(ending: &str, which: Index) -> (Workspace, PathBuf) {
    let copy = Workspace::with_fixtures();
    let mut files = files_below(&copy.path(""));
    files.retain(|file| file.extension().is_some_and(|own| own == ending) && skidpad::open(file).is_ok());
    let file = which.get(&files).clone();
    (copy, file)
}

fn endings() -> impl Strategy<Value = &'static str> {
    prop::sample::select(&["ron", "json", "vscript", "uc", "xml"][..])
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn an_edit_saves_that_value_and_no_other_and_undo_restores_the_bytes(ending in endings(), which: Index, property: Index) {
        let (_folder, file) = fixture(ending, which);
        let (bytes, mut document) = (fs::read(&file).unwrap(), skidpad::open(&file).unwrap());
        let before = document.properties(&Address::ROOT).unwrap();
        let numbers: Vec<_> = before.iter().filter(|row| row.value.is_f64() && row.origin == Origin::File).collect();
        prop_assume!(!numbers.is_empty());
        let chosen = property.get(&numbers);
        let value = (chosen.value.as_f64().unwrap() * 101.0 + 1.0).round() / 100.0;
        prop_assume!(document.assign(&[format!("{}={value}", chosen.path)]).is_ok() && document.is_edited());
        document.save_as(&file).unwrap();

        let after = skidpad::open(&file).unwrap().properties(&Address::ROOT).unwrap();
        let differing: Vec<_> = before.iter().zip(&after).filter(|(a, b)| (&a.path, &a.value) != (&b.path, &b.value)).map(|pair| pair.1).collect();
        prop_assert_eq!((before.len(), differing.len()), (after.len(), 1), "{} in {:?}: {:?}", chosen.path, file, differing);
        prop_assert_eq!((&differing[0].path, differing[0].value.as_f64()), (&chosen.path, Some(value)));
        prop_assert!(document.undo());
        document.save_as(&file).unwrap();
        prop_assert_eq!(fs::read(&file).unwrap(), bytes);
    }
}
