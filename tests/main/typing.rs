//! What people type is read as they meant it, or they are told.

use skidpad::from_text;

use crate::support::{Workspace, edited, preset};

const MULE: &str = "etqw/base/vehicles/mule.vscript";
const BUGGY: &str = "unreal/Garage/Classes/Buggy.uc";
const JEEP: &str = "cry/Scripts/Entities/Vehicles/Implementations/Xml/Jeep.xml";
const CRY_GEARS: &str = "MovementParams.StdWheeled.Wheeled.gearRatios";

#[test]
fn ordinary_spellings_give_what_clean_ones_do() {
    for (name, typed, clean) in [
        ("sedan", "suspensions[0].travel=.25", "suspensions[0].travel=0.25"),
        ("sedan", "brakes.torque=4600.", "brakes.torque=4600"),
        ("sedan", "axles[1].differential=locked", "axles[1].differential=Locked"),
        ("sedan", "suspensions[0].contact=ray", "suspensions[0].contact=Ray"),
        ("sedan", "suspensions[0].spring.rate=20 kN/m", "suspensions[0].spring.rate=20000"),
        ("sedan", "brakes.abs=Off", "brakes.abs=false"),
        ("sedan", "drivetrain.gearbox.ratios=[3., 2, .9]", "drivetrain.gearbox.ratios=[3.0, 2.0, 0.9]"),
        ("jolt", "chassis.halfExtents=[1., .3, 2]", "chassis.halfExtents=[1, 0.3, 2]"),
        ("jolt", "chassis.mass=1.2 t", "chassis.mass=1200"),
        ("jolt", "castType=SPHERE", "castType=sphere"),
    ] {
        assert_eq!(preset(name, &[typed]).text(), preset(name, &[clean]).text(), "{typed}");
    }
    let refusal = skidpad::open("sedan").unwrap().assign(&["suspensions[0].travel=3 kg"]).unwrap_err().to_string();
    assert!(refusal.contains("this is in m, and `kg` cannot be turned into that"), "{refusal}");
}

#[test]
fn a_bare_point_is_read_in_a_file_and_text_that_holds_one_is_not_changed() {
    for (name, bare, clean) in [
        (
            "a.ron",
            r#"(name: "Mk 2. .5 l", gravity: 9., aero: (drag_area: .5))"#,
            r#"(name: "Mk 2. .5 l", gravity: 9.0, aero: (drag_area: 0.5))"#,
        ),
        (
            "a.json",
            r#"{"name": "Mk 2. .5 l", "gravity": 9., "wheels": [{"position": [-.5, 0., 1]}]}"#,
            r#"{"name": "Mk 2. .5 l", "gravity": 9, "wheels": [{"position": [-0.5, 0, 1]}]}"#,
        ),
    ] {
        let document = from_text(name, bare).unwrap();
        assert_eq!(document.blueprint(), from_text(name, clean).unwrap().blueprint());
        assert_eq!(document.blueprint().vehicle().name, "Mk 2. .5 l");
        assert_eq!(edited(document, &["name=b"]).text(), bare.replace("Mk 2. .5 l", "b"));
    }
}

#[test]
fn a_doubtful_value_is_taken_with_a_warning_at_its_property() {
    let work = Workspace::with_fixtures();
    for (file, path, value, cause) in [
        ("reference.ron", "drivetrain.gearbox.ratios", "[9,7, 5,3]", "decimal comma"),
        ("reference.ron", "drivetrain.gearbox.ratios", "[2, 3]", "should fall"),
        ("jolt/rally-awd.json", "transmission.gearRatios", "[3, 1, 2]", "gear 3 is no faster than gear 2"),
        (MULE, "table[0].values", "[60, 30]", "should rise"),
        (MULE, "mass[0].mass", "-5", "above 0"),
        (MULE, "wheel[0].radius", "-5", "negative"),
        (BUGGY, "VehicleMass", "-2", "at least"),
        (BUGGY, "GearRatios", "[-0.5, 0.8, 0.4, 1, 1.1]", "should rise"),
        (JEEP, "Parts[1].mass", "-5", "negative"),
        (JEEP, CRY_GEARS, "[-6, 0, 3, 5]", "should fall"),
    ] {
        let document = edited(skidpad::open(work.path(file)).unwrap(), &[&format!("{path}={value}")]);
        let at_it = document.problems().iter().filter(|problem| problem.path == path.parse().ok());
        assert!(at_it.clone().any(|problem| problem.message.contains(cause)), "{path}: {:?}", document.problems());
    }
}

#[test]
fn a_doubtful_spelling_in_a_file_gets_a_warning_with_its_line() {
    let work = Workspace::with_fixtures();
    work.write("a.ron", "(\ndrivetrain: Geared(gearbox: (ratios: [9,7, 5,3])))");
    assert!(
        work.succeeds("check a.ron").out.contains("a.ron:2: warning: drivetrain.gearbox.ratios: `9,7` is read as two")
    );
    work.write(MULE, work.read(MULE).replace("\"1000\"", "\"1 000\"").replace("30, 60", "3,5, 60,5"));
    let told = work.succeeds(&format!("check {MULE}")).out;
    assert!(told.contains(":45: warning: part[0].mass: `1 000` is 2 numbers"), "{told}");
    assert!(told.contains(":3: warning: table[0].values: `3,5` is read as two"), "{told}");
}

#[test]
fn a_value_that_could_not_be_read_is_mended_by_setting_what_stands_in_for_it() {
    let text = include_str!("../fixtures/unreal/Garage/Classes/Buggy.uc");
    let odd = from_text("Buggy.uc", &text.replace("VehicleMass=4.000000", "VehicleMass=4,5")).unwrap();
    assert!(edited(odd, &["VehicleMass=4"]).text().contains("VehicleMass=4 //"));
}

#[test]
fn an_xml_declaration_s_encoding_is_obeyed_both_ways() {
    let work = Workspace::with_fixtures();
    let file = |encoding: &str, name: &[u8]| {
        [format!("<?xml version='1.0' encoding='{encoding}'?><Vehicle name=\"").as_bytes(), name, b"\"/>"].concat()
    };
    work.write("a.xml", file("windows-1251", b"\xd2\xe8\xe3\xf0"));
    assert_eq!(work.value("a.xml", "name"), "Тигр");
    work.write("b.xml", file("ISO-8859-1", b"plain"));
    work.succeeds("set b.xml name=KäferЯ");
    assert_eq!(work.files()["b.xml"], file("ISO-8859-1", b"K\xe4fer&#1071;"));
    assert_eq!(work.value("b.xml", "name"), "KäferЯ");
}

#[test]
fn control_codes_from_a_file_never_reach_the_terminal() {
    let work = Workspace::with_fixtures();
    work.write("a.json", r#"{"\u001b]0;hi\u0007\nNo problems.": 1, "name": "\u009b2J\u202e", "wheels": [{}]}"#);
    for line in ["check a.json", "check a.json --json", "get a.json", "get a.json --json", "set a.json gravity=9"] {
        let ran = work.succeeds(line);
        let all = [ran.out, ran.err].concat();
        assert!(!all.contains(['\u{1b}', '\u{7}', '\u{9b}', '\u{202e}']) && !all.contains("\nNo problems"), "{line}");
    }
    assert_eq!(work.value("a.json", "name"), "\u{9b}2J\u{202e}");
}
