//! Small files that were once misread, wrongly edited, or refused without their place.

use std::fs;

use skidpad::{Origin, from_text};

use crate::support::edited;

#[test]
fn a_carriage_return_in_xml_text_survives() {
    let document = edited(from_text("a.xml", r#"<Vehicle name="a"/>"#).unwrap(), &[r#"name="b\rc""#]);
    assert_eq!((document.text(), &*document.blueprint().vehicle().name), (r#"<Vehicle name="b&#13;c"/>"#, "b\rc"));
}

#[test]
fn a_bare_word_right_after_a_quoted_key_gets_quotes_of_its_own() {
    let text = r#"vehicleDef v { mass { "mass" "9" "name"lead } }"#;
    let document = edited(from_text("v.vscript", text).unwrap(), &["mass[0].name=lead brick"]);
    assert_eq!(document.text(), text.replace("lead", "\"lead brick\""));
}

#[test]
fn a_tab_in_a_value_survives_being_added_on_a_brace_s_line() {
    let text = r#"vehicleDef v { mass { "mass" "9" } }"#;
    let document = edited(from_text("v.vscript", text).unwrap(), &[r#"mass[0].name="a\tb""#]);
    assert!(document.text().contains("\"name\" \"a\tb\""), "{}", document.text());
}

#[test]
fn a_key_of_no_break_spaces_has_a_path_that_can_be_typed() {
    let text = "vehicleDef v { mass { \"mass\" \"9\" \"\u{a0}\" \"7\" } }";
    assert_eq!(edited(from_text("v.vscript", text).unwrap(), &["mass[0]._=8"]).text(), text.replace('7', "8"));
}

#[test]
fn a_fault_in_a_template_or_a_companion_has_its_line() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("v.vscript");
    fs::write(&file, "template t {\ntext { \"mass\" \"0\" } }\nvehicleDef v { mass { useTemplate t<> } }").unwrap();
    fs::write(folder.path().join("v.def"), "entityDef vehicle_v {\n\n\"gravity\" \"0\" }").unwrap();
    let told: String = skidpad::open(&file).unwrap().problems().iter().map(|it| it.in_file("v.vscript")).collect();
    assert!(told.contains("v.vscript:2: warning: mass[0].mass: the game needs this to be above 0"), "{told}");
    assert!(told.contains("v.def:3: warning: entityDef.gravity: the game needs this to be above 0"), "{told}");
}

#[test]
fn a_value_out_of_range_in_the_estimates_has_its_line() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a.xml");
    fs::write(&file, "<Vehicle/>").unwrap();
    fs::write(folder.path().join("a.xml.skidpad"), "(\nhulls: [\n(size: (0.0, 1.0, 1.0))])").unwrap();
    let refusal = skidpad::open(&file).err().unwrap().to_string();
    assert!(refusal.contains("a.xml.skidpad:3: error: hulls[0].size[0]: 0 cannot be simulated"), "{refusal}");
}

#[test]
fn of_a_group_that_is_written_twice_only_the_last_counts() {
    let text = r#"{"chassis": {"mass": 900, "halfExtents": [1, 1, 1]}, "chassis": {"friction": 0.5}, "wheels": [{}]}"#;
    let rows = from_text("a.json", text).unwrap().properties(&"chassis".parse().unwrap()).unwrap();
    let written: Vec<_> =
        rows.iter().filter(|row| row.origin == Origin::File).map(|row| row.path.to_string()).collect();
    assert_eq!(written, ["chassis.friction"]);
}
