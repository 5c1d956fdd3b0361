//! Reading, inheriting, editing and estimating.

use std::fs;

use serde_json::json;
use skidpad::{
    Document, Origin,
    glam::{Quat, Vec3, vec3},
};

use super::{BUGGY, UU, fixture, fixture_file, hubs, property, says};
use crate::support::{Drive, assert_near, edited, skidpad_in};

fn text(text: &str) -> Document {
    skidpad::from_text("Buggy.uc", text).unwrap()
}

fn refusal(text: &str) -> String {
    skidpad::from_text("Buggy.uc", text).err().expect("it opened").to_string()
}

fn line_of(words: &str) -> usize {
    1 + BUGGY.lines().position(|line| line.contains(words)).unwrap()
}

#[test]
fn properties_have_the_games_keys_and_units_and_script_is_passed_over() {
    let buggy = fixture("Buggy", &[]);
    assert_eq!(property(&buggy, "vehiclemass"), (json!(4.0), Origin::File));
    assert_eq!(buggy.blueprint().mass().total, 1600.0);
    assert_eq!(property(&buggy, "Wheels[3].SteerType"), (json!("VST_Steered"), Origin::File));
    assert_eq!(property(&buggy, "WheelLongFrictionFunc[0][0]"), (json!(0.0), Origin::File));
    assert_eq!(property(&buggy, "KParams.KMaxSpeed"), (json!(2500.0), Origin::Default));
    assert_eq!(property(&buggy, "HornSounds[1]").0, "Sound'GarageSounds.Horns.Parp'");
    assert_eq!(buggy.blueprint().vehicle().seats.len(), 2);
    assert_eq!(buggy.blueprint().vehicle().damage.zones[0].health, 240.0);
}

#[test]
fn an_edit_changes_only_that_values_text() {
    for (edit, old, new) in [
        ("VehicleMass=4.5", "VehicleMass=4.000000", "VehicleMass=4.500000"),
        ("KParams.KCOMOffset.X=0.25", "(Z=-0.300000)", "(Z=-0.300000,X=0.25)"),
        ("TorqueCurve[2][1]=1", "(InVal=2400.000000)", "(InVal=2400.000000,OutVal=1)"),
        ("WheelLongFrictionFunc[0][1]=0.1", "(Points=(,", "(Points=((OutVal=0.1),"),
        ("Wheels[3].SteerType=VST_Inverted", "SteerType=1", "SteerType=2"),
        ("VehicleNameString=The \"Flea\"", "\"Dune Buggy\"", r#""The \"Flea\"""#),
        ("KParams.KMaxSpeed=900", "KFriction=0.400000\n", "KFriction=0.400000\n        KMaxSpeed=900\n"),
        ("FPCamPos.Z=50", "KParams0'\n}", "KParams0'\n    FPCamPos=(Z=50)\n}"),
        ("ExitPositions=[(X: 0, Y: -150, Z: 60)]", "    ExitPositions(1)=(Y=150.000000,Z=60.000000)\n", ""),
    ] {
        assert_eq!(fixture("Buggy", &[edit]).text(), BUGGY.replace(old, new), "{edit}");
    }
}

#[test]
fn every_number_and_switch_reads_back_as_it_was_set() {
    for class in ["Racer", "Kart", "Crawler", "Gnat"] {
        let start = fixture(class, &[]);
        for old in start.properties(&skidpad::model::Path::ROOT).unwrap() {
            let path = old.path.to_string();
            let new = match &old.value {
                _ if path.starts_with("class") || path.starts_with("estimates") => continue,
                value if value.is_i64() => json!(value.as_i64().unwrap() + 1),
                value if value.is_number() => json!(value.as_f64().unwrap() + 0.5),
                value if value.is_boolean() => json!(value != true),
                _ => continue,
            };
            let changed = edited(start.clone(), &[&format!("{path}={new}")]);
            assert_eq!(property(&changed, &path), (new, Origin::File), "{class}: {path}");
        }
    }
}

#[test]
fn a_class_inherits_by_key_element_and_member_from_a_neighbouring_package() {
    let racer = fixture("Racer", &[]);
    assert_eq!(property(&racer, "GearRatios[1]"), (json!(0.5), Origin::Inherited));
    assert_eq!(property(&racer, "GearRatios[2]"), (json!(0.9), Origin::File));
    assert_eq!(property(&racer, "DrivePos.X"), (json!(10.0), Origin::Inherited));
    assert_eq!(property(&racer, "DrivePos.Z"), (json!(30.0), Origin::File));
    assert_eq!(property(&racer, "Wheels[2].WheelRadius"), (json!(25.0), Origin::Inherited));
}

#[test]
fn editing_an_inherited_value_adds_an_override_and_a_sub_object_comes_whole() {
    let plain = fixture("Racer", &[]);
    let heavier = fixture("Racer", &["VehicleMass=5"]);
    assert_eq!(heavier.text(), plain.text().replace("}", "\tVehicleMass=5.000000\n}"));

    let lower = fixture("Racer", &["KParams.KCOMOffset.Z=-0.6", "Wheels[2].WheelRadius=26", "TorqueCurve[1][1]=3"]);
    let alone = skidpad::from_text("Racer.uc", lower.text()).unwrap();
    assert_eq!(property(&alone, "KParams.KCOMOffset.Z"), (json!(-0.6), Origin::File));
    assert_eq!(property(&alone, "KParams.KInertiaTensor[5]"), (json!(2.5), Origin::File));
    assert_eq!(property(&lower, "Wheels[2].SteerType"), (json!("VST_Steered"), Origin::File));
    assert_eq!(property(&lower, "Wheels[3].WheelRadius"), (json!(25.0), Origin::Inherited));
    assert_eq!(property(&alone, "TorqueCurve[2][0]"), (json!(2400.0), Origin::File));
}

#[test]
fn files_as_people_save_them_give_the_same_vehicle_and_save_byte_for_byte() {
    let [folder, elsewhere] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let crlf = BUGGY.replace('\n', "\r\n");
    let wide: Vec<u8> = "\u{feff}".encode_utf16().chain(crlf.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let respelt =
        BUGGY.replace("Wheel", "WHEEL").replace("=(", " = ( ").replace("True", "1").replace("End Object", "object end");
    let forms =
        [crlf.clone().into_bytes(), wide, [b"// \xa9 caf\xe9\n", BUGGY.as_bytes()].concat(), respelt.into_bytes()];
    for bytes in forms {
        let [file, copy] = [&folder, &elsewhere].map(|folder| folder.path().join("BUGGY.UC"));
        fs::write(&file, &bytes).unwrap();
        let mut document = skidpad::open(&file).unwrap();
        assert_eq!(hubs(&document), hubs(&text(BUGGY)));
        assert_eq!(document.blueprint().vehicle().drivetrain, text(BUGGY).blueprint().vehicle().drivetrain);
        document.save_as(&copy).unwrap();
        assert_eq!(fs::read(copy).unwrap(), bytes);
    }
    assert!(edited(text(&crlf), &["TurnDamping=5"]).text().ends_with("\r\n    TurnDamping=5\r\n}\r\n"));
}

#[test]
fn an_odd_value_is_a_warning_with_its_line_and_cause() {
    let deep = format!("DrivePos={}", "(X=".repeat(5000));
    for (old, new, cause) in [
        ("VehicleMass=4.000000", "VehicleMass=4,5", "decimal comma"),
        ("(X=10.000000,", "(X=10,5,", "decimal comma"),
        ("VehicleMass=4.000000", "VehicleMass=-1", "at least"),
        ("WheelRadius=25.000000", "WheelRadius=-25", "at least"),
        ("VehicleMass=4.000000", "VehicleMass=heavy", "not a number"),
        ("SteerType=1", "SteerType=Sideways", "not one of"),
        ("\"Dune Buggy\"", "\"Dune Buggy", "quotes"),
        ("DrivePos=", &deep, "nested"),
    ] {
        let document = text(&BUGGY.replace(old, new));
        let mut on_its_line = document.problems().iter().filter(|problem| problem.line == Some(line_of(old)));
        assert!(on_its_line.any(|problem| problem.message.contains(cause)), "{:?}", document.problems());
    }
}

#[test]
fn what_is_no_vehicle_or_is_past_a_limit_is_refused() {
    let message = refusal(&BUGGY.replace("GearRatios(2)", "GearRatios(99999999999999999999)"));
    assert!(message.contains("index above") && message.contains(&format!("Buggy.uc:{}:", line_of("GearRatios(2)"))));
    assert!(refusal("class Hat extends Apparel;").contains("does not look like a vehicle"));
}

#[test]
fn a_file_that_is_cut_short_inside_its_block_is_refused() {
    let block = BUGGY.rfind("defaultproperties").unwrap() + "defaultproperties".len();
    for end in (block..BUGGY.len() - 2).step_by(7) {
        assert!(refusal(&BUGGY[..end]).starts_with("Buggy.uc:"), "{end}");
    }
}

#[test]
fn a_long_script_that_changes_is_read_afresh() {
    let remark = format!("/*{}*/", "x".repeat(20_000));
    let first = BUGGY.replace("function Honk", &format!("{remark}defaultproperties{{TurnDamping=1}}\nfunction Honk"));
    // As long as the first, with its block where that has script.
    let second = BUGGY.replace("function Honk", &format!("defaultproperties{{TurnDamping=2}}{remark}\nfunction Honk"));
    for (class, expected) in [(&first, 1.0), (&first, 1.0), (&second, 2.0)] {
        assert_eq!(property(&text(class), "TurnDamping").0, expected);
    }
}

#[test]
fn a_cycle_of_parents_is_reported() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("Hen.uc"), "class Hen extends Egg;").unwrap();
    fs::write(folder.path().join("egg.UC"), "class Egg extends Hen;").unwrap();
    let message = skidpad::open(folder.path().join("Hen.uc")).err().unwrap().to_string();
    assert!(message.contains("Hen extends Egg extends Hen"), "{message}");
}

#[test]
fn a_lone_file_drives_and_says_what_is_missing() {
    let racer = skidpad::from_text("Racer.uc", &fs::read_to_string(fixture_file("Racer")).unwrap()).unwrap();
    assert!(says(&racer, "`Buggy.uc` was not found"));
    assert_eq!(property(&racer, "WheelSoftness").1, Origin::Estimated);
    assert!(Drive::on_flat(&racer).with_throttle(1.0).acceleration(2.0) > 2.0);
}

#[test]
fn what_cannot_be_driven_opens_and_names_the_cause() {
    let lost = "class Jeep extends SCar;\ndefaultproperties\n{\nWheels=/* Array type was not detected. */\n}";
    assert!(says(&text(lost), "decompiler"));
    assert!(says(&text("class Base extends ONSWheeledCraft abstract;"), "abstract parent"));
    assert!(says(&text(&BUGGY.replace("Garage.Buggy.RRWheel", "Army.Lorry.Wheel1")), "`Lorry.uc`"));
}

#[test]
fn wheels_are_placed_by_their_names_and_take_a_typed_stance() {
    let buggy = fixture("Buggy", &["estimates.track=2", "estimates.wheelbase=3"]);
    let corners: Vec<_> = hubs(&buggy).iter().map(|hub| (hub.x, hub.z)).collect();
    assert_eq!(corners, [(-1.0, -1.5), (1.0, -1.5), (-1.0, 1.5), (1.0, 1.5)]);
    assert_eq!(property(&buggy, "estimates.points[0].name"), (json!("hub_a"), Origin::Estimated));
    assert_eq!(buggy.text(), BUGGY);
}

#[test]
fn lowering_the_centre_of_mass_lowers_it_over_the_wheels_also_after_reopening() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("Buggy.uc");
    fs::write(&file, BUGGY).unwrap();
    let height = |document: &Document| Drive::on_flat(document).chassis().centre().y;
    let before = height(&skidpad::open(&file).unwrap());
    edited(skidpad::open(&file).unwrap(), &["KParams.KCOMOffset.Z=-0.5"]).save_as(&file).unwrap();
    assert_near!(before - height(&skidpad::open(&file).unwrap()), 0.2 * 50.0 * UU, percent = 1.0);
}

/// Each bone as its name, parent, rotation and offset.
pub(super) fn psk(bones: &[(&str, u32, Quat, Vec3)]) -> Vec<u8> {
    let padded = |name: &str, length: usize| [name.as_bytes(), &vec![0; length - name.len()]].concat();
    let header =
        |name, size: u32, count: u32| [padded(name, 24), [size, count].map(u32::to_le_bytes).concat()].concat();
    let mut bytes = [header("ACTRHEAD", 0, 0), header("REFSKELT", 120, bones.len() as u32)].concat();
    for (name, parent, turn, offset) in bones {
        bytes.extend(padded(name, 72).into_iter().chain(parent.to_le_bytes()));
        bytes.extend(turn.to_array().into_iter().chain(offset.to_array()).chain([0.0; 4]).flat_map(f32::to_le_bytes));
    }
    bytes
}

#[test]
fn a_psk_beside_the_file_gives_the_wheels_places() {
    let folder = tempfile::tempdir().unwrap();
    let (file, mesh) = (folder.path().join("Buggy.uc"), folder.path().join("buggymesh.psk"));
    let still = Quat::IDENTITY;
    // The axle's X points left, and a child's rotation is stored inverted.
    let bytes = psk(&[
        ("root", 0, still, Vec3::ZERO),
        ("axle", 0, Quat::from_rotation_z(-std::f32::consts::FRAC_PI_2), vec3(80.0, 0.0, -20.0)),
        ("hub_a", 0, still, vec3(-60.0, -48.0, -20.0)),
        ("hub_b", 0, still, vec3(-60.0, 48.0, -20.0)),
        ("hub_c", 1, still, vec3(-40.0, 0.0, 0.0)),
        ("HUB_D", 1, still, vec3(40.0, 0.0, 0.0)),
    ]);
    fs::write(&file, BUGGY).unwrap();
    fs::write(&mesh, &bytes).unwrap();
    let found = hubs(&skidpad::open(&file).unwrap());
    assert_near!(found[0].distance(vec3(-48.0, -20.0, -60.0) * UU), 0.0, within = 1e-3);
    assert_near!(found[3].distance(vec3(40.0, -20.0, 80.0) * UU), 0.0, within = 1e-3);

    fs::write(folder.path().join("short.psk"), &bytes[..200]).unwrap();
    let refused = skidpad::open(&file).unwrap().assign(&["estimates.skeleton=short.psk"]).unwrap_err();
    assert!(refused.to_string().contains("cut short"), "{refused}");
}

#[test]
fn a_gltf_gives_the_wheels_places_whether_it_faces_z_in_metres_or_x_in_exported_units() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("Buggy.uc"), BUGGY).unwrap();
    // Forward and right, in UU.
    let bones = [("hub_a", -60.0, 48.0), ("hub_b", -60.0, -48.0), ("hub_c", 80.0, 40.0), ("hub_d", 80.0, -40.0)];
    let frames: [fn(f32, f32) -> Vec3; 2] = [|x, y| vec3(-y, -20.0, x) * UU, |x, y| vec3(x, -20.0, y) * 0.01];
    for (index, frame) in frames.into_iter().enumerate() {
        let nodes = bones.map(|(name, x, y)| json!({"name": name, "translation": frame(x, y).to_array()}));
        let gltf =
            json!({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0, 1, 2, 3]}], "nodes": nodes});
        fs::write(folder.path().join(format!("{index}.gltf")), gltf.to_string()).unwrap();
        let buggy = edited(
            skidpad::open(folder.path().join("Buggy.uc")).unwrap(),
            &[&format!("estimates.skeleton={index}.gltf")],
        );
        assert_near!(hubs(&buggy)[3].distance(vec3(40.0, -20.0, 80.0) * UU), 0.0, within = 1e-3);
    }
}

#[test]
fn a_converted_file_drives_the_same() {
    let folder = tempfile::tempdir().unwrap();
    for class in ["Racer", "Kart", "Skimmer", "Gnat", "Crawler"] {
        let ran =
            skidpad_in(folder.path(), &["convert", fixture_file(class).to_str().unwrap(), &format!("{class}.ron")]);
        assert_eq!(ran.status, 0, "{}", ran.err);
        let ends =
            [fixture(class, &[]), skidpad::open(folder.path().join(format!("{class}.ron"))).unwrap()].map(|document| {
                let mut drive = Drive::on_flat(&document).with_throttle(1.0).with(|controls| controls.steer = 0.3);
                drive.run(3.0);
                drive.world.origin()
            });
        assert!(ends[0].length() > 5.0, "{class}");
        assert_near!(ends[0].distance(ends[1]), 0.0, within = 1e-3);
    }
}
