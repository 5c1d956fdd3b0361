//! Files come back unharmed, and faults in them are named.

use std::fs;

use proptest::prelude::*;
use skidpad::{
    Document, Origin,
    model::{Path, Severity},
};

use crate::{robustness::seeded, support::edited};

const HAND_WRITTEN: &str = "\
// My car. Do not touch the springs!
Vehicle(
\tversion: 1,
\tname: \"Mine\", /* for now */
\tsuspensions: [
\t\t(
\t\t\tspring: Frequency(frequency: 1.50 /* Hz */, damping_ratio: 0.3),
\t\t\ttravel: 0.2 // measured
\t\t),
\t],
\ttyres: [(grip: Curves(lateral: [
\t\t(0, 0),
\t\t(6, 1.0), // the peak
\t\t(30, 0.9),
\t]))],
)
";

fn open(text: &str) -> Document {
    skidpad::from_text("car.ron", text).unwrap()
}

fn refusal(name: &str, text: &str) -> String {
    skidpad::from_text(name, text).err().expect("it should be refused").to_string()
}

#[track_caller]
fn assert_patch(edit: &str, old: &str, new: &str) {
    assert_eq!(HAND_WRITTEN.matches(old).count(), 1);
    assert_eq!(edited(open(HAND_WRITTEN), &[edit]).text(), HAND_WRITTEN.replace(old, new));
}

#[test]
fn edit_changes_only_its_own_value() {
    assert_patch("suspensions[0].spring.frequency=1.25", "1.50", "1.25");
    assert_patch("tyres[0].grip.lateral[1][0]=7", "(6,", "(7,");
    assert_patch("name=Yours \"now\"", "\"Mine\"", r#""Yours \"now\"""#);
    assert_patch("suspensions[0].spring.frequency=1.5", "1.50", "1.50");
}

#[test]
fn omitted_field_is_added_in_the_files_own_layout() {
    assert_patch("suspensions[0].preload=0.02", "0.2 // measured\n", "0.2, // measured\n\t\t\tpreload: 0.02\n");
    assert_patch("brakes.abs=true", "\t]))],\n", "\t]))],\n\tbrakes: (abs: true),\n");
    assert_patch("tyres[0].radius=0.4", "]))]", "]), radius: 0.4)]");
}

#[test]
fn curve_keeps_its_comments_when_points_come_and_go() {
    assert_patch(
        "tyres[0].grip.lateral=[(0, 0), (3, 0.7), (6, 1), (30, 0.9)]",
        "(0, 0),\n",
        "(0, 0),\n\t\t(3.0, 0.7),\n",
    );
    assert_patch("tyres[0].grip.lateral=[(0, 0), (6, 1)]", "\n\t\t(30, 0.9),", "");
}

#[test]
fn changing_a_law_keeps_the_comments_in_it() {
    let text = edited(open(HAND_WRITTEN), &["suspensions[0].spring.kind=Rate"]).text().to_owned();
    assert!(
        text.contains("Rate(")
            && text.contains("/* Hz */")
            && text.contains("rate: 30000.0")
            && !text.contains("frequency"),
        "{text}"
    );
}

#[test]
fn renaming_a_shared_setting_renames_its_uses() {
    let sedan = edited(skidpad::open("sedan").unwrap(), &["tyres[0].name=slick"]);
    assert_eq!(sedan.text().matches("\"slick\"").count(), 3);
}

#[test]
fn omitted_fields_take_defaults_and_say_so() {
    let row = |path: &str| open(HAND_WRITTEN).properties(&path.parse().unwrap()).unwrap().remove(0);
    let (travel, gravity) = (row("suspensions[0].travel"), row("gravity"));
    assert_eq!((travel.value, travel.unit, travel.origin), (0.2.into(), "m", Origin::File));
    assert_eq!((gravity.value, gravity.unit, gravity.origin), (9.81.into(), "m/s²", Origin::Default));
    assert_eq!(open("()").blueprint().wheel_count(), 4);
}

#[test]
fn faults_are_named_with_file_line_and_cause() {
    let cases = [
        (
            "damping_ratio",
            "dampin_ratio",
            "car.ron:7: error: suspensions[0].spring.dampin_ratio: unknown field `dampin_ratio`. Did you mean `damping_ratio`?",
        ),
        ("Frequency(", "Frequncy(", "car.ron:7: error: suspensions[0].spring: `Frequncy` is not one of"),
        (
            "travel: 0.2",
            "travel: -0.2",
            "car.ron:8: error: suspensions[0].travel: -0.2 cannot be simulated: it must be from 0 to 20 m",
        ),
        (
            "travel: 0.2",
            "travel: NaN",
            "car.ron:8: error: suspensions[0].travel: expected a finite number, found `NaN`",
        ),
        ("travel: 0.2", "travel: \"long\"", "car.ron:8: error: suspensions[0].travel: expected a finite number"),
        (
            "travel: 0.2",
            "travel: 0.2, travel: 0.3",
            "car.ron:8: error: suspensions[0].travel: `travel` is written twice",
        ),
        ("travel: 0.2", "travel: 0,2", "car.ron:8: error: this is not valid RON"),
        ("(30, 0.9)", "(5, 0.9)", "car.ron:11: error: tyres[0].grip.lateral: a curve's points must ascend"),
        (
            "[(grip",
            "[(name: \"standart\", grip",
            "error: axles[0].tyre: there is no tyre named `standard`. Did you mean `standart`?",
        ),
        ("version: 1", "version: 2, wings: 4", "car.ron:3: error: version: format version 2 needs a newer Skidpad"),
    ];
    for (old, new, expected) in cases {
        let message = refusal("car.ron", &HAND_WRITTEN.replace(old, new));
        assert!(message.contains(expected), "{message}");
    }
    assert_eq!(refusal("car.ron", "// nothing\n"), "car.ron:1: error: the file is empty");
    assert!(refusal("car.ron", &"[".repeat(100_000)).starts_with("car.ron:1: error"));
    assert!(refusal("car.json", &"[".repeat(100_000)).starts_with("car.json:1: error"));
    assert!(
        refusal("car.json", "{\n\"wheels\": [{\"radius\": 0,3}]}")
            .starts_with("car.json:2: error: this is not valid JSON")
    );
}

#[test]
fn refused_edit_changes_nothing() {
    let mut document = open(HAND_WRITTEN);
    assert!(document.assign(&["gravity=5", "tyres[0].radius=0"]).is_err());
    assert!(document.text() == HAND_WRITTEN && !document.undo());
}

#[test]
fn jolt_file_keeps_keys_that_are_the_games_own() {
    let text = "{\n  \"sound\": {\"horn\": [1, 2]}, // ours\n  \"wheels\": [{ \"radius\": 0.30, \"radious\": 1 }]\n}";
    let document = edited(skidpad::from_text("car.json", text).unwrap(), &["wheels[0].radius=0.35", "stepRate=120"]);
    assert_eq!(document.text(), text.replace("0.30", "0.35").replace("}]\n", "}],\n  \"stepRate\": 120\n"));
    let misspelt = document
        .problems()
        .iter()
        .find(|problem| problem.message.contains("`radious`. Did you mean `radius`?"))
        .unwrap();
    assert_eq!((misspelt.severity, misspelt.line), (Severity::Warning, Some(3)));
}

#[test]
fn encoding_and_line_ends_survive() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("car.ron");
    let encodings: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.into(),
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| text.chars().map(|latin| latin as u8).collect(),
    ];
    for (encode, line_end) in encodings.iter().flat_map(|encode| ["\n", "\r\n", "\r"].map(|end| (encode, end))) {
        let spell = |text: &str| encode(&text.replace("Mine", "Coupé").replace('\n', line_end));
        fs::write(&file, spell(HAND_WRITTEN)).unwrap();
        let mut document = skidpad::open(&file).unwrap();
        assert_eq!(document.blueprint().vehicle().name, "Coupé");
        document.save_as(&file).unwrap();
        assert_eq!(fs::read(&file).unwrap(), spell(HAND_WRITTEN));
        edited(document, &["gravity=5"]).save_as(&file).unwrap();
        assert_eq!(fs::read(&file).unwrap(), spell(&HAND_WRITTEN.replace("]))],\n", "]))],\n\tgravity: 5.0,\n")));
    }
}

#[cfg(unix)]
#[test]
fn saving_follows_links_keeps_permissions_and_respects_read_only() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let (file, link) = (folder.path().join("car.ron"), folder.path().join("link.ron"));
    fs::write(&file, HAND_WRITTEN).unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&file, &link).unwrap();
    let mut document = edited(skidpad::open(&link).unwrap(), &["gravity=5"]);
    document.save_as(&link).unwrap();
    assert!(link.is_symlink() && fs::read_to_string(&file).unwrap() == document.text());
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o640);

    fs::set_permissions(&file, fs::Permissions::from_mode(0o440)).unwrap();
    let mut document = edited(document, &["gravity=6"]);
    assert!(document.save_as(&link).unwrap_err().to_string().contains("read-only"));
    assert!(document.is_edited() && fs::read_to_string(&file).unwrap().contains("gravity: 5.0"));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2, "no draft is left behind");
}

#[test]
fn presets_have_no_problems_and_native_ones_are_plain_commented_ron() {
    for name in skidpad::preset_names() {
        let preset = skidpad::open(name).unwrap();
        assert_eq!(preset.problems(), [], "{name}");
        assert!(
            name == "jolt" || preset.text().starts_with("//") && ron::from_str::<ron::Value>(preset.text()).is_ok(),
            "{name}"
        );
    }
}

fn samples() -> Vec<(&'static str, String)> {
    let text = |name| skidpad::open(name).unwrap().text().to_owned();
    let sparse = r#"{"wheels":[{},{"spring":{"damping":1}}],"differentials":[{"leftWheel":0}]}"#;
    vec![
        ("a.ron", HAND_WRITTEN.into()),
        ("b.ron", "()".into()),
        ("c.ron", text("sedan")),
        ("d.ron", text("kart")),
        ("e.json", text("jolt")),
        ("f.json", sparse.into()),
    ]
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn edit_gives_its_value_changes_no_other_and_undoes_to_the_byte(sample: prop::sample::Index, edits in prop::collection::vec((any::<prop::sample::Index>(), 0.9f64..1.0), 1..8)) {
        let (name, text) = sample.get(&samples()).clone();
        let mut document = skidpad::from_text(name, &text).unwrap();
        let values = |document: &Document| document.properties(&Path::ROOT).unwrap().into_iter().map(|row| (row.path, row.value)).collect::<Vec<_>>();
        for (which, factor) in edits {
            let mut expected = values(&document);
            let index = which.index(expected.len());
            let (path, value) = &mut expected[index];
            *value = match value.clone() {
                serde_json::Value::Bool(flag) => (!flag).into(),
                number if number.is_f64() => (number.as_f64().unwrap() * factor + 1e-3).into(),
                other => other,
            };
            if document.assign(&[format!("{path}={value}")]).is_ok() {
                prop_assert_eq!(values(&skidpad::from_text(name, document.text()).unwrap()), expected);
                prop_assert_eq!(document.text().matches("//").count(), text.matches("//").count());
                let peer_reads_it = if name.ends_with("ron") { ron::from_str::<ron::Value>(document.text()).is_ok() } else { serde_json::from_str::<serde_json::Value>(document.text()).is_ok() };
                prop_assert!(peer_reads_it, "{}", document.text());
            }
        }
        while document.undo() {}
        prop_assert_eq!(document.text(), text);
    }
}

#[test]
fn other_letter_case_gives_the_same_vehicle_and_is_edited_in_place() {
    let usual = skidpad::from_text("a.ron", "(gravity: 5.0, suspensions: [(spring: Rate(rate: 2e4), contact: Ray)])");
    let text = "(Gravity: 5.0, SUSPENSIONS: [(Spring: rate(RATE: 2e4), contact: ray)])";
    let mut odd = skidpad::from_text("a.ron", text).unwrap();
    assert_eq!(odd.blueprint(), usual.unwrap().blueprint());
    odd.assign(&["GRAVITY=6.0"]).unwrap();
    assert_eq!(odd.text(), text.replace("5.0", "6.0"));
}

#[test]
fn a_decimal_comma_is_named() {
    for (name, text) in [
        ("a.ron", "(gravity: 9,81)"),
        ("a.ron", "(axles: [(position: (0,75, 0.2, 1.3))])"),
        ("a.json", "{\"chassis\": {\"mass\": 1500,5}}"),
    ] {
        let refusal = skidpad::from_text(name, text).err().unwrap().to_string();
        assert!(refusal.contains("decimal comma"), "{refusal}");
    }
    let refusal = skidpad::open("sedan").unwrap().assign(&["gravity=9,81"]).unwrap_err().to_string();
    assert!(refusal.contains("decimal comma"), "{refusal}");
}

#[cfg(windows)]
#[test]
fn a_save_waits_for_a_program_that_holds_the_file_and_says_so_if_it_never_lets_go() {
    use std::{fs, os::windows::fs::OpenOptionsExt, time::Duration};
    const OTHERS_MAY_READ: u32 = 1;
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("car.ron");
    let mut document = skidpad::open("sedan").unwrap();
    document.save_as(&file).unwrap();
    document.assign(&["step_rate=77"]).unwrap();
    let held = fs::OpenOptions::new().read(true).share_mode(OTHERS_MAY_READ).open(&file).unwrap();
    let refusal = document.save_as(&file).unwrap_err().to_string();
    assert!(refusal.contains("another program is holding it") && !refusal.contains(r"\\?\"), "{refusal}");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    std::thread::spawn(move || {
        std::thread::sleep(Duration::from_millis(100));
        drop(held);
    });
    document.save_as(&file).unwrap();
    assert_eq!(fs::read_to_string(&file).unwrap(), document.text());
}
