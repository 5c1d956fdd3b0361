//! A game's own file in the inspector.

use std::path::Path;

use egui::{Key, Modifiers};

use super::User;
use crate::{Origin, model::Path as Address};

/// The first of a game's fixtures that has a number from `origin`, opened with that number in view.
fn with_a_number_from(ending: &str, origin: Origin) -> (User, String) {
    let mut files = vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures")];
    while let Some(file) = files.pop() {
        files.extend(file.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path()));
        files.sort();
        let Some(document) = crate::open(&file).ok().filter(|_| file.extension().is_some_and(|own| own == ending))
        else {
            continue;
        };
        let knobs = crate::lab::study::Knob::below(&document, &Address::ROOT).unwrap_or_default();
        let is_single = |path: &Address| !path.to_string().ends_with(']');
        if let Some(knob) =
            knobs.iter().find(|knob| document.source(&knob.path).origin == origin && is_single(&knob.path))
        {
            let mut user = User::opens(tempfile::tempdir().unwrap(), vec![file]);
            user.inspects(&knob.path.to_string());
            return (user, knob.path.to_string());
        }
    }
    panic!("no fixture has one");
}

#[test]
fn a_template_s_value_asks_whether_to_change_it_for_all() {
    for (answer, origin) in [("Inline it here", Origin::File), ("Change the template", Origin::Template)] {
        let (mut user, path) = with_a_number_from("vscript", Origin::Template);
        assert!(user.sees(&format!("Origin of {path} (from the template")));
        user.types(&path, "7");
        user.clicks(answer);
        let source = user.state().garage.driven().document.source(&path.parse().unwrap());
        assert_eq!((user.value(&path).as_f64(), source.origin), (Some(7.0), origin));
    }
}

#[test]
fn an_inherited_value_is_marked_and_editing_it_adds_an_override() {
    let (mut user, path) = with_a_number_from("uc", Origin::Inherited);
    assert!(user.sees(&format!("Origin of {path} (inherited from")) && user.sees("Show unset keys"));
    user.types(&path, "0.77");
    user.presses(Modifiers::COMMAND, Key::D);
    assert!(user.reads("=0.77").unwrap().starts_with('+'));
}

#[test]
fn an_estimate_is_marked_and_its_change_goes_beside_the_file() {
    let (mut user, path) = with_a_number_from("xml", Origin::Estimated);
    let original = user.text();
    assert!(user.sees(&format!("Origin of {path} (estimated")));
    user.types(&path, "2.345");
    user.presses(Modifiers::COMMAND, Key::D);
    assert!(user.sees(".xml.skidpad, line") && user.text() == original);
}

#[test]
fn the_viewport_names_a_cryengine_file_s_own_axes() {
    let (mut user, _) = with_a_number_from("xml", Origin::File);
    user.presses(Modifiers::NONE, Key::Num3);
    assert!(user.sees("Z up") && user.sees("Y forward") && !user.sees("Y up"));
}
