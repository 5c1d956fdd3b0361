//! Reading, editing and saving.

use std::{fs, path::PathBuf};

use skidpad::{Document, Origin, glam::Vec3, model::seat::SeatAction, sim::Hit};
use tempfile::TempDir;

use super::{JEEP, WHEELED, WRECKS, jeep, property, read};
use crate::support::{Drive, assert_near, edited, skidpad_in};

/// A game's folder, in another letter case than the usual, and the vehicle's file in it.
fn game(templates: &str) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let home = folder.path().join("scripts/entities/vehicles");
    for (file, text) in [("implementations/xml/Jeep.xml", JEEP), ("damagestemplates/WRECKS.XML", templates)] {
        fs::create_dir_all(home.join(file).parent().unwrap()).unwrap();
        fs::write(home.join(file), text).unwrap();
    }
    (folder, home.join("implementations/xml/Jeep.xml"))
}

fn messages(document: &Document) -> String {
    document.problems().iter().map(|problem| problem.in_file("Jeep.xml") + "\n").collect()
}

fn refusal(text: &str) -> String {
    skidpad::from_text("Jeep.xml", text).err().expect("it opened").to_string()
}

#[test]
fn an_edit_changes_only_that_values_text() {
    for (edit, old, new) in [
        (format!("{WHEELED}.enginePower=125.5"), r#"enginePower="100""#, r#"enginePower="125.5""#),
        (format!("{WHEELED}.gearRatios[3]=7"), r#"value="8""#, r#"value="7""#),
        (format!("{WHEELED}.clutchSpeed=4"), "4.0f", "4.0f"),
        ("Components[1].position[1]=1.25".to_owned(), "0, 1.4, 0.8", "0, 1.25, 0.8"),
        ("seats[1].ispassengershielded=false".to_owned(), r#"Shielded="1""#, r#"Shielded="0""#),
        ("shelfMark=<\"C\">".to_owned(), "B &amp; 7", "&lt;&quot;C&quot;>"),
    ] {
        assert_eq!(jeep(&[&edit]).text(), JEEP.replacen(old, new, 1), "{edit}");
    }
}

#[test]
fn a_key_that_is_not_set_is_offered_and_then_written_beside_its_neighbours() {
    let path = format!("{WHEELED}.stabilizer");
    assert_eq!(property(&jeep(&[]), &path), (0.0.into(), Origin::Default));
    let set = jeep(&[&format!("{path}=0.5"), "MovementParams.StdWheeled.AirDamp.dampAngle[1]=2"]);
    assert_eq!(property(&set, &path), (0.5.into(), Origin::File));
    let expected = JEEP
        .replace(r#"0.80000001""#, r#"0.80000001" stabilizer="0.5""#)
        .replace("</TweakGroups>", "</TweakGroups>\n\t\t\t<AirDamp dampAngle=\"0,2,0\"/>");
    assert_eq!(set.text(), expected);
}

#[test]
fn gears_can_be_added_and_taken_away() {
    let last = "\n\t\t\t\t\t<gearRatio value=\"5\"/>";
    let more = jeep(&[&format!("{WHEELED}.gearRatios=[-12, 0, 12, 8, 5, 4]")]);
    assert_eq!(more.text(), JEEP.replace(last, &format!("{last}{}", last.replace('5', "4"))));
    assert_eq!(jeep(&[&format!("{WHEELED}.gearRatios=[-12, 0, 12, 8]")]).text(), JEEP.replace(last, ""));
}

#[test]
fn a_modification_follows_its_parent_and_takes_the_edits() {
    let (power, racing) = (format!("{WHEELED}.enginePower"), jeep(&["estimates.modification=racing"]));
    assert_eq!(racing.text(), JEEP);
    assert_eq!(property(&racing, &power).0, 220.0);
    assert_eq!(racing.blueprint().vehicle().damage.zones[0].health, 800.0);
    let tuned = edited(racing, &[&format!("{power}=230"), &format!("{WHEELED}.brakeTorque=700")]);
    let added = "\"230\"/>\n\t\t\t\t<Elem idRef=\"idEngine\" name=\"brakeTorque\" value=\"700\"/>";
    assert_eq!(tuned.text(), JEEP.replace(r#""220"/>"#, added));
    assert_eq!(property(&edited(tuned, &["estimates.modification="]), &power).0, 100.0);
}

#[test]
fn cycles_are_reported_and_cut_short() {
    let round = read(&JEEP.replace(r#"name="Online""#, r#"name="Online" parent="Racing""#));
    assert!(messages(&round).contains("cycle, which is cut short: Online → Racing → Online"), "{}", messages(&round));
    assert_eq!(
        property(&edited(round, &["estimates.modification=Online"]), &format!("{WHEELED}.enginePower")).0,
        150.0
    );

    let (_folder, file) = game(&WRECKS.replace(r#"name="Ruin""#, r#"name="Ruin" useTemplate="Blaze""#));
    let said = messages(&skidpad::open(file).unwrap());
    assert!(said.contains("Wreck → Blaze → Ruin → Blaze"), "{said}");
}

#[test]
fn a_lone_file_names_the_template_that_it_lacks() {
    assert!(messages(&jeep(&[])).contains("Jeep.xml:12: warning"));
    assert!(messages(&jeep(&[])).contains("template `Blaze` is missing"));
    let (_folder, file) = game(WRECKS);
    assert_eq!(messages(&skidpad::open(file).unwrap()), "");
}

#[test]
fn a_broken_definition_is_named_and_does_not_stop_the_vehicle() {
    let (folder, file) = game(WRECKS);
    fs::write(folder.path().join("scripts/entities/vehicles/Def_Vehicle.xml"), "<Definition>\n<Table>\n</Definition>")
        .unwrap();
    let said = messages(&skidpad::open(file).unwrap());
    // Where the file system ignores case, the name is the one that was looked for.
    let name = if folder.path().join("SCRIPTS").exists() { "def_vehicle.xml" } else { "Def_Vehicle.xml" };
    assert!(said.contains(&format!("{name}:3: warning")), "{said}");
}

#[test]
fn hits_follow_the_multipliers_and_the_templates_delay() {
    let (_folder, file) = game(WRECKS);
    let document = skidpad::open(file).unwrap();
    assert_eq!(property(&document, "DamagesTemplates[0].DamagesSubGroups[0].delay"), (1.5.into(), Origin::Companion));
    let mut drive = Drive::on_flat(&document);
    let (engine, tyre) = (drive.chassis().point(Vec3::new(0.0, 0.8, 1.4)), drive.hub(0));
    // Halved for a bullet, and doubled by the engine's hullAffection.
    drive.world.hit(&Hit::new("bullet", 100.0, engine));
    assert_near!(drive.world.vehicle().health(), 0.9, within = 1e-4);
    // A negative multiplier is left out, and the tyre passes nothing to the hull.
    drive.world.hit(&Hit::new("melee", 50.0, tyre));
    drive.run(0.1);
    assert_eq!(drive.wheels().iter().map(|wheel| wheel.flat).collect::<Vec<_>>(), [true, false, false, false]);
    assert_near!(drive.world.vehicle().health(), 0.9, within = 1e-4);
    drive.world.hit(&Hit::new("rocket", 1000.0, engine));
    drive.run(1.4);
    assert!(!drive.world.vehicle().is_destroyed());
    drive.run(0.2);
    assert!(drive.world.vehicle().is_destroyed());
}

#[test]
fn seats_take_their_places_and_actions_from_the_file() {
    let document = jeep(&[]);
    let [driver, gunner] = &document.blueprint().vehicle().seats[..] else { panic!("not two seats") };
    assert_eq!((driver.driver, driver.position, gunner.shielded), (true, Vec3::new(0.4, 0.8, 0.1), true));
    let [SeatAction::Turret(turret), SeatAction::Weapon(gun)] = &gunner.actions[..] else {
        panic!("{:?}", gunner.actions)
    };
    assert_eq!((turret.yaw_rate_deg_s, turret.min_yaw_deg, turret.max_yaw_deg), (70.0, -100.0, 100.0));
    assert_eq!((gun.name.as_str(), gun.position), ("RoofGun", Vec3::new(0.0, 2.1, 0.9)));
}

#[test]
fn estimates_stay_put_when_the_mass_box_moves_also_after_saving() {
    let (_folder, file) = game(WRECKS);
    let mut document = skidpad::open(&file).unwrap();
    // 0.8 of the box's 2 m by 4 m.
    assert_eq!(property(&document, "estimates.track"), (1.6.into(), Origin::Estimated));
    assert_eq!(property(&document, "estimates.wheelbase").0, 3.2);
    let axles = document.blueprint().vehicle().axles.clone();
    document.assign(&["Parts[1].position[1]=0.34", "Parts[1].MassBox.size[0]=1.5"]).unwrap();
    document.save_as(&file).unwrap();
    let reopened = skidpad::open(&file).unwrap();
    assert_eq!(reopened.blueprint().vehicle().axles, axles);
    assert_near!(reopened.blueprint().mass().centre.z, 0.34 * 1600.0 / 1700.0, within = 1e-4);
}

#[test]
fn a_skeleton_places_the_wheels_whichever_way_it_faces() {
    let (folder, file) = game(WRECKS);
    let wheels =
        [Vec3::new(0.9, 0.4, 1.5), Vec3::new(0.9, 0.4, -1.1), Vec3::new(-0.9, 0.4, 1.5), Vec3::new(-0.9, 0.4, -1.1)];
    let exports: [fn(Vec3) -> [f32; 3]; 3] = [|at| at.to_array(), |at| [-at.x, at.y, -at.z], |at| [-at.x, at.z, at.y]];
    for (index, exported) in exports.into_iter().enumerate() {
        let node = |(wheel, at): (usize, &Vec3)| serde_json::json!({"name": format!("Wheel{}", wheel + 1), "translation": exported(*at)});
        let nodes: Vec<_> = wheels.iter().enumerate().map(node).collect();
        let gltf =
            serde_json::json!({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1, 2, 3]}], "nodes": nodes});
        let skeleton = folder.path().join(format!("{index}.gltf"));
        fs::write(&skeleton, gltf.to_string()).unwrap();
        let document = edited(skidpad::open(&file).unwrap(), &[&format!("estimates.skeleton={}", skeleton.display())]);
        for (axle, wheel) in document.blueprint().vehicle().axles.iter().zip(wheels) {
            assert_near!(axle.position.distance(wheel - Vec3::Y * 0.15), 0.0, within = 1e-4);
        }
    }
}

#[test]
fn files_as_people_save_them_give_the_same_vehicle_and_save_byte_for_byte() {
    let shouted = ["Wheeled", "Parts", "enginePower", "lenMax", "gearRatios", "MassBox "]
        .iter()
        .fold(JEEP.to_owned(), |text, word| text.replace(word, &word.to_uppercase()));
    let utf16 = format!("\u{feff}{JEEP}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms = [
        JEEP.replace('\n', "\r\n").into_bytes(),
        format!("\u{feff}<?xml version=\"1.0\"?>\n{JEEP}").into_bytes(),
        [b"<!-- caf\xe9 -->", JEEP.as_bytes()].concat(),
        JEEP.replace("=\"", " =\n \"").replace("\"0.", "\" 0.").replace('"', "'").into_bytes(),
        shouted.into_bytes(),
        utf16,
    ];
    let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
    for (index, bytes) in forms.iter().enumerate() {
        let [file, copy] = folders.each_ref().map(|folder| folder.path().join(format!("{index}.XML")));
        fs::write(&file, bytes).unwrap();
        let mut document = skidpad::open(&file).unwrap();
        assert_eq!(document.blueprint(), jeep(&[]).blueprint(), "form {index}");
        document.save_as(&copy).unwrap();
        assert!(fs::read(&copy).unwrap() == *bytes, "form {index}");
        assert_eq!(
            property(&edited(document, &[&format!("{WHEELED}.enginePower=90")]), &format!("{WHEELED}.enginePower")).0,
            90.0
        );
    }
}

#[test]
fn values_are_read_as_the_game_reads_them_with_a_warning() {
    let comma = read(&JEEP.replace(r#"mass="1600""#, r#"mass="1600,5""#));
    assert_eq!(comma.blueprint().mass().total, 1700.0);
    assert!(
        messages(&comma).contains("Parts[1].mass: the game reads `1600,5` as 1600.0: it seems to have a decimal comma")
    );
    let word = read(&JEEP.replace(r#"isDriver="1""#, r#"isDriver="true""#));
    assert!(messages(&word).contains("reads `true` as false"), "{}", messages(&word));
}

#[test]
fn what_is_not_a_vehicle_is_refused_with_its_line_and_cause() {
    assert!(
        refusal(&JEEP.replacen("</Damages>", "</Damage>", 1))
            .starts_with("Jeep.xml:14: error: this is not well-formed")
    );
    assert!(refusal(WRECKS).contains("it holds damage templates"));
    assert!(refusal(&format!("<Vehicle>{}", "<Parts><Part>".repeat(50_000))).contains("levels of nested elements"));
    assert!(refusal(&format!("<Vehicle>{}</Vehicle>", "<a/>".repeat(50_000))).contains("more than 20000 elements"));
    for end in (0..JEEP.len() - 2).step_by(37) {
        assert!(refusal(&JEEP[..end]).contains("not well-formed"), "cut at {end}");
    }
}

#[test]
fn no_number_makes_it_panic_or_lose_its_place() {
    for document in super::laws::every_movement() {
        let numbers =
            document.properties(&"".parse().unwrap()).unwrap().into_iter().filter(|found| found.value.is_number());
        let tuning = numbers.filter(|found| {
            ["MovementParams", "Parts[0].Parts[0].", "Parts[1]", "Physics"]
                .iter()
                .any(|start| found.path.to_string().starts_with(start))
        });
        for (found, value) in tuning.flat_map(|found| ["0", "-3", "1000000000"].map(|value| (found.clone(), value))) {
            let (mut wild, edit) = (document.clone(), format!("{}={value}", found.path));
            if wild.assign(&[&edit]).is_ok() {
                let mut drive =
                    Drive::among(crate::support::scene(Default::default(), 1.0, []), &wild).with_throttle(1.0);
                (drive.controls.steer, drive.controls.rise) = (1.0, 1.0);
                drive.run(0.2);
                assert!(
                    drive.chassis().origin.is_finite() && drive.wheels().iter().all(|wheel| wheel.spin.is_finite()),
                    "{edit}"
                );
            }
        }
    }
}

#[test]
fn a_converted_file_is_the_same_vehicle() {
    let folder = tempfile::tempdir().unwrap();
    for document in super::laws::every_movement() {
        fs::write(folder.path().join("in.xml"), document.text()).unwrap();
        let ran = skidpad_in(folder.path(), &["convert", "in.xml", "out.ron"]);
        assert_eq!(ran.status, 0, "{}", ran.err);
        assert_eq!(skidpad::open(folder.path().join("out.ron")).unwrap().blueprint(), document.blueprint());
        fs::remove_file(folder.path().join("out.ron")).unwrap();
    }
}
