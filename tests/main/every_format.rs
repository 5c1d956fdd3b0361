//! What holds for a file of any format, under seeded edits and seeded damage.

use std::{
    fs,
    path::{Path, PathBuf},
};

use proptest::{prelude::*, sample::Index};
use skidpad::{Origin, model::Path as Address};

use crate::robustness::seeded;

fn files_below(folder: &Path) -> Vec<PathBuf> {
    let mut entries: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    entries.sort();
    entries.into_iter().flat_map(|entry| if entry.is_dir() { files_below(&entry) } else { vec![entry] }).collect()
}

/// A copy of all the fixtures, and one of those that open and have this ending.
fn fixture(ending: &str, which: Index) -> (tempfile::TempDir, PathBuf) {
    let (from, copy) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures"), tempfile::tempdir().unwrap());
    for file in files_below(&from) {
        let target = copy.path().join(file.strip_prefix(&from).unwrap());
        fs::create_dir_all(target.parent().unwrap()).unwrap();
        fs::copy(file, target).unwrap();
    }
    let mut files = files_below(copy.path());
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


    #[test]
    fn a_damaged_file_is_refused_by_name_or_drives(ending in endings(), which: Index, seed: u64) {
        const PIECES: [&str; 20] = ["{", "}", "(", ")", "[", "]", "\"", "<", ">", "=", ",", "\n", "-", "1e39", "0", "/*", "é", "999999999", "nan", "\0"];
        let (folder, file) = fixture(ending, which); let (original, mut state) = (fs::read(&file).unwrap(), seed | 1);
        let mut random = |below: usize| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (state >> 33) as usize % below.max(1)
        };
        for _ in 0..20 {
            let mut bytes = original.clone();
            for _ in 0..=random(3) {
                let (at, from) = (random(bytes.len()), random(original.len()));
                let moved = &original[from..original.len().min(from + random(200))];
                let piece = if random(3) == 0 { moved } else { PIECES[random(PIECES.len())].as_bytes() };
                bytes.splice(at..bytes.len().min(at + [0, 1, 3, 40][random(4)]), piece.iter().copied());
            }
            fs::write(&file, &bytes).unwrap();
            match skidpad::open(&file) {
                Err(error) => prop_assert!(error.to_string().contains(folder.path().to_str().unwrap()), "{}", error),
                Ok(document) => {
                    let mut drive = crate::support::Drive::among(crate::support::scene(Default::default(), 1.0, []), &document).with_throttle(1.0);
                    drive.run(0.2);
                    prop_assert!(!drive.world.vehicle().has_diverged(), "{}", document.text());
                }
            }
        }
    }
}
