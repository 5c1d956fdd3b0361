//! What a command writes: never its own input, nor a file that is neither named nor Skidpad's, nor another's edit.

use crate::support::{REFERENCE, Workspace, edited, slashed};

const MULE: &str = "etqw/base/vehicles/mule.vscript";
const MULE_DEF: &str = "etqw/base/def/vehicles/mule.def";

#[test]
fn every_file_that_is_written_is_listed_and_a_replacement_is_called_one() {
    let work = Workspace::with_fixtures();
    for (line, files) in [
        ("set kart -o a.ron", &["a.ron"][..]),
        ("convert jolt b.h", &["b.h", "b.json"]),
        ("tune reference.ron --target com_height_m=0.5 --vary gravity -o c.ron", &["c.ron"]),
        ("test kart --only settle --csv .", &["./settle.csv"]),
        ("compare boat boat --html d.html", &["d.html"]),
    ] {
        for verb in ["Wrote", "Replaced"] {
            let told = slashed(&work.succeeds(line).err);
            assert!(files.iter().all(|file| told.contains(&format!("{verb} {file}\n"))), "{line}: {told}");
        }
    }
    assert_eq!(work.succeeds("set a.ron gravity=9").err, "Updated a.ron\n");
}

#[test]
fn no_output_replaces_an_input() {
    let work = Workspace::with_fixtures();
    for line in [
        "compare reference.ron kart --html reference.ron".to_owned(),
        "convert jolt/rally-awd.json jolt/rally-awd.h".to_owned(),
        format!("compare {MULE} kart --html {MULE_DEF}"),
        format!("convert {MULE} {MULE_DEF} --to native"),
        format!("set {MULE} -o {MULE_DEF}"),
        format!("set {MULE} -o {MULE}.skidpad"),
    ] {
        assert!(work.is_refused(&line).contains("is read from"), "{line}");
    }
}

#[test]
fn a_file_that_was_not_named_and_is_not_skidpad_s_is_kept() {
    let work = Workspace::with_fixtures();
    work.write("car.json", r#"{"mine": 1}"#);
    assert!(work.is_refused("convert kart car.h").contains("car.json, which is taken"));
    work.write("logs/launch.csv", "my,own\n");
    assert!(work.is_refused("test kart --only settle,launch --csv logs").contains("launch.csv"));
}

#[test]
fn a_name_that_would_open_as_another_format_is_refused() {
    let work = Workspace::with_fixtures();
    assert!(work.is_refused("convert sedan x.json --to native").contains("ends in .ron"));
    assert!(work.is_refused("convert sedan x.ron --to jolt").contains("ends in .json"));
}

#[test]
fn a_journal_that_came_with_a_folder_changes_nothing() {
    let work = Workspace::with_fixtures();
    work.write("notes.txt", "mine");
    work.write(".skidpad-x", "planted");
    work.write(".reference.ron.skidpad-saving", r#"[[".skidpad-x","notes.txt"]]"#);
    let before = work.files();
    work.succeeds("check reference.ron");
    assert_eq!(work.files(), before);
    work.succeeds("set reference.ron gravity=9");
    assert_eq!(work.read("notes.txt"), "mine");
}

/// Opens `file` and makes the `edits`. Another program then replaces `old` with `new` in `changed`, and it is saved.
fn race(work: &Workspace, file: &str, edits: &[&str], [changed, old, new]: [&str; 3]) -> Result<(), String> {
    let mut document = edited(skidpad::open(work.path(file)).unwrap(), edits);
    assert!(work.read(changed).contains(old));
    work.write(changed, work.read(changed).replacen(old, new, 1));
    document.save_as(&work.path(file)).map_err(|error| error.to_string())
}

#[test]
fn another_program_s_change_to_another_property_is_merged_with_its_comment() {
    let work = Workspace::with_fixtures();
    let theirs = ["reference.ron", "\"Reference\"", "\"Theirs\" /* mine */"];
    race(&work, "reference.ron", &["suspensions[0].travel=0.123"], theirs).unwrap();
    assert_eq!(work.value("reference.ron", "suspensions[0].travel"), 0.123);
    assert!(work.read("reference.ron").contains(theirs[2]));

    race(&work, MULE, &["entityDef.steering_angle=25", "part[0].mass=800"], [MULE_DEF, "\"0\"", "\"0.2\""]).unwrap();
    let values = ["entityDef.steering_angle", "entityDef.linear_friction", "part[0].mass"];
    assert_eq!(values.map(|path| work.value(MULE, path)), [25.0, 0.2, 800.0]);
}

#[test]
fn an_edit_follows_its_item_when_another_program_adds_one_before_it() {
    let work = Workspace::with_fixtures();
    work.write("car.ron", r#"(suspensions: [(name: "standard"), (name: "b")])"#);
    race(&work, "car.ron", &["suspensions[1].travel=0.123"], ["car.ron", "[", r#"[(name: "new"), "#]).unwrap();
    assert_eq!(work.value("car.ron", "suspensions[2].travel"), 0.123);
    assert_ne!(work.value("car.ron", "suspensions[1].travel"), 0.123);
}

#[test]
fn an_inlined_value_stays_inlined_through_a_merge() {
    let work = Workspace::with_fixtures();
    work.succeeds(&format!("set {MULE} wheel[0].suspensionRange=12 --inline"));
    race(&work, MULE, &["wheel[1].suspensionRange=14"], [MULE, "\"999\"", "\"900\""]).unwrap();
    let ranges = [0, 1, 2].map(|wheel| work.value(MULE, &format!("wheel[{wheel}].suspensionRange")));
    assert_eq!(ranges, [12.0, 14.0, 14.0]);
}

#[test]
fn a_collision_or_a_file_that_no_longer_loads_is_refused_and_kept() {
    let work = Workspace::with_fixtures();
    let refusal = race(&work, MULE, &["entityDef.steering_angle=25"], [MULE_DEF, "\"30\"", "\"35\""]).unwrap_err();
    assert!(refusal.contains("entityDef.steering_angle: it was 30 and is 25 here, but another program has made it 35"));
    assert_eq!(work.value(MULE, "entityDef.steering_angle"), 35.0);

    assert!(race(&work, "reference.ron", &["gravity=5"], ["reference.ron", "name:", "name"]).is_err());
    assert_eq!(work.read("reference.ron"), REFERENCE.replacen("name:", "name", 1));
}

#[test]
fn files_that_the_first_release_wrote_open_with_all_that_they_say() {
    for (name, text) in
        [("sedan.ron", include_str!("../released/sedan.ron")), ("kart.json", include_str!("../released/kart.json"))]
    {
        let document = skidpad::from_text(name, text).unwrap();
        assert_eq!((document.problems(), document.blueprint().wheel_count()), (&[][..], 4));
    }
    let sedan = skidpad::from_text("sedan.ron", include_str!("../released/sedan.ron")).unwrap();
    assert_eq!(sedan.blueprint().vehicle().steering.max_angle_deg, 35.0);
}

#[test]
fn no_output_takes_the_place_of_some_other_vehicle_s_file() {
    let work = Workspace::with_fixtures();
    let before = work.files();
    for line in [
        "compare kart sedan --html jolt/light-kart.json",
        "compare kart sedan --html etqw/base/vehicles/mule.vscript",
        "set kart -o etqw/base/def/vehicles/mule.def",
        "convert kart etqw/base/def/vehicles/mule.def --to native",
        "set kart -o etqw/base/vehicles/mule.vscript.skidpad",
    ] {
        assert!(work.is_refused(line).contains("so its name ends in"), "{line}");
    }
    assert_eq!(work.changed_since(&before), [""; 0]);
}

#[test]
fn what_was_added_by_hand_to_a_file_that_skidpad_made_is_kept() {
    let work = Workspace::with_fixtures();
    let copy = "set etqw/base/vehicles/mule.vscript -o etqw/base/vehicles/ox.vscript";
    let definition = "etqw/base/def/vehicles/ox.def";
    work.succeeds(copy);
    work.write(definition, work.read(definition) + "entityDef my_thing { \"a\" \"1\" }\n");
    work.succeeds("convert jolt car.h");
    work.succeeds("set car.json chassis.mass=999");
    let before = work.files();
    assert!(work.is_refused(copy).contains("ox.def"));
    assert!(work.is_refused("convert jolt car.h").contains("car.json"));
    assert_eq!(work.changed_since(&before), [""; 0]);
}

#[test]
fn a_script_that_was_copied_by_hand_and_a_gear_that_holds_it_back_are_warned_of() {
    let work = Workspace::with_fixtures();
    work.write("etqw/base/vehicles/twin.vscript", work.read("etqw/base/vehicles/mule.vscript"));
    assert!(work.succeeds("check etqw/base/vehicles/twin.vscript").out.contains("mule.vscript lies beside it"));
    let check = "check etqw/base/vehicles/mule.vscript";
    assert!(!work.succeeds(check).out.contains("never reaches"));
    work.succeeds("set etqw/base/vehicles/mule.vscript table[0].values=[10,20,30,400]");
    assert!(work.succeeds(check).out.contains("never reaches 400"));
}

#[test]
fn a_misspelt_block_of_defaults_is_named() {
    let work = Workspace::with_fixtures();
    work.write("Odd.uc", "class Odd extends ONSWheeledCraft;\ndefaultpropertes\n{\nVehicleMass=2\n}\n");
    assert!(work.is_refused("get Odd.uc").contains("Odd.uc:3: error: this block is called `defaultpropertes`"));
}
