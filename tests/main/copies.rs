//! A copy of a game's vehicle is independent of its original, and is one that the game would load.

use std::fs;

use serde_json::json;

use crate::support::{Workspace, slashed};

const MULE: &str = "etqw/base/vehicles/mule.vscript";
const MULE_DEF: &str = "etqw/base/def/vehicles/mule.def";
const BUGGY: &str = "unreal/Garage/Classes/Buggy.uc";
const JEEP: &str = "cry/Scripts/Entities/Vehicles/Implementations/Xml/Jeep.xml";
const WRECKS: &str = "cry/Scripts/Entities/Vehicles/DamagesTemplates/Wrecks.xml";
const WRECK_DELAY: &str = "DamagesTemplates[0].DamagesSubGroups[0].delay";

/// Its numbers and switches, which a new name must not change.
fn numbers(work: &Workspace, file: &str) -> Vec<serde_json::Value> {
    let rows = work.succeeds(&format!("get {file} --json")).json();
    let rows = rows.as_array().unwrap().iter().filter(|row| !row["value"].is_string());
    rows.map(|row| json!([row["path"], row["value"]])).collect()
}

#[test]
fn a_renamed_script_has_its_own_entity_def_under_def_and_shares_no_declaration() {
    let work = Workspace::with_fixtures();
    let before = work.files();
    let ran = work.succeeds(&format!("set {MULE} entityDef.steering_angle=20 -o etqw/base/vehicles/fast.vscript"));
    let written = work.changed_since(&before);
    assert_eq!(
        written,
        [
            "etqw/base/def/vehicles/fast.def",
            "etqw/base/vehicles/fast.vscript",
            "etqw/base/vehicles/fast.vscript.skidpad"
        ]
    );
    assert!(written.iter().all(|file| slashed(&ran.err).contains(file.as_str())), "{}", ran.err);
    let script = work.read("etqw/base/vehicles/fast.vscript");
    for declaration in ["vehicleDef \"fast\"", "table fast_speeds", "template fast/corner", "entityDef fast_scrap"] {
        assert!(script.contains(declaration), "{script}");
    }
    // What is not its own declaration keeps its name.
    assert_eq!(script.matches("mule").count(), script.matches("guis/mule_driver").count());
    let definition = work.read("etqw/base/def/vehicles/fast.def");
    assert!(definition.starts_with("entityDef vehicle_fast {") && definition.contains("\"vehicle_mule\""));
    assert!(definition.contains("\"vs_vehicleScript\"\t\"fast\"") && definition.contains("\"fast_forces\""));

    let original = numbers(&work, MULE);
    work.succeeds("set etqw/base/vehicles/fast.vscript entityDef.steering_angle=11 table[0].values[1]=90");
    assert_eq!(numbers(&work, MULE), original);
    work.succeeds(&format!("set {MULE} entityDef.steering_angle=44"));
    assert!(work.read(MULE_DEF).contains("\"44\""));
    assert_eq!(work.value("etqw/base/vehicles/fast.vscript", "entityDef.steering_angle"), 11.0);
}

#[test]
fn a_copy_in_another_mod_is_byte_for_byte_and_needs_nothing_of_the_original() {
    let work = Workspace::with_fixtures();
    fs::create_dir_all(work.path("mine/vehicles")).unwrap();
    work.succeeds(&format!("set {MULE} -o mine/vehicles/mule.vscript"));
    for file in
        ["vehicles/mule.vscript", "def/vehicles/mule.def", "def/vehicles/common.def", "templates/scrap.template"]
    {
        assert_eq!(work.read(&format!("mine/{file}")), work.read(&format!("etqw/base/{file}")));
    }
    let before = work.files();
    work.succeeds("set mine/vehicles/mule.vscript entityDef.steering_angle=13 debris[0].lifetime=3");
    assert_eq!(work.changed_since(&before), ["mine/def/vehicles/mule.def", "mine/templates/scrap.template"]);
    let tune = numbers(&work, "mine/vehicles/mule.vscript");
    fs::remove_dir_all(work.path("etqw")).unwrap();
    fs::rename(work.path("mine"), work.path("shipped")).unwrap();
    assert_eq!(numbers(&work, "shipped/vehicles/mule.vscript"), tune);
}

#[test]
fn an_edit_to_a_template_that_the_mod_shares_is_inlined_in_a_copy() {
    let work = Workspace::with_fixtures();
    let template = work.read("etqw/base/templates/scrap.template");
    work.succeeds(&format!("set {MULE} debris[0].lifetime=3 -o etqw/base/vehicles/fast.vscript"));
    assert_eq!(work.value("etqw/base/vehicles/fast.vscript", "debris[0].lifetime"), 3.0);
    assert_eq!(work.read("etqw/base/templates/scrap.template"), template);
}

#[test]
fn a_copy_replaces_the_companion_that_was_made_for_it_and_no_other() {
    let work = Workspace::with_fixtures();
    for angle in [20, 25] {
        work.succeeds(&format!("set {MULE} entityDef.steering_angle={angle} -o etqw/base/vehicles/fast.vscript"));
        assert_eq!(work.value("etqw/base/vehicles/fast.vscript", "entityDef.steering_angle"), f64::from(angle));
    }
    work.write("etqw/base/def/vehicles/try.def", "// mine");
    let refusal = work.is_refused(&format!("set {MULE} -o etqw/base/vehicles/try.vscript"));
    assert!(refusal.contains("try.def, which is taken"), "{refusal}");
}

#[test]
fn a_def_that_an_earlier_release_left_beside_a_copy_serves_that_copy_alone() {
    let work = Workspace::with_fixtures();
    work.write("etqw/base/vehicles/quick.vscript", work.read(MULE));
    work.write("etqw/base/vehicles/quick.def", work.read(MULE_DEF).replace("\"30\"", "\"12\""));
    assert_eq!(work.value(MULE, "entityDef.steering_angle"), 30.0);
    assert_eq!(work.value("etqw/base/vehicles/quick.vscript", "entityDef.steering_angle"), 12.0);
}

#[test]
fn a_copy_that_an_earlier_release_made_opens_whole_and_is_edited_without_its_original() {
    let work = Workspace::with_fixtures();
    let root = dunce::canonicalize(work.path("etqw")).unwrap();
    let sidecar =
        include_str!("../released/mule.vscript.skidpad").replace("/mods", &slashed(&root.display().to_string()));
    work.write("elsewhere/mule.vscript", work.read(MULE));
    work.write("elsewhere/mule.vscript.skidpad", sidecar);
    assert_eq!(work.value("elsewhere/mule.vscript", "estimates.track"), 2.5);
    assert_eq!(work.value("elsewhere/mule.vscript", "entityDef.steering_angle"), 30.0);
    let before = work.files();
    work.succeeds("set elsewhere/mule.vscript entityDef.steering_angle=13");
    assert!(work.changed_since(&before).iter().all(|file| file.starts_with("elsewhere/")));
    assert_eq!(work.value("elsewhere/mule.vscript", "entityDef.steering_angle"), 13.0);
    assert_eq!(work.value("elsewhere/mule.vscript", "estimates.track"), 2.5);
    assert!(!work.read("elsewhere/mule.vscript.skidpad").contains(&*root.to_string_lossy()));
}

#[test]
fn a_backup_opens_and_cannot_change_the_original() {
    let work = Workspace::with_fixtures();
    for file in [MULE, BUGGY, JEEP] {
        work.succeeds(&format!("set {file} -o {file}.bak"));
        assert_eq!(work.read(&format!("{file}.bak")), work.read(file));
        assert_eq!(numbers(&work, &format!("{file}.bak")), numbers(&work, file));
    }
    assert!(work.is_refused(&format!("set {MULE}.bak entityDef.steering_angle=5")).contains("mule.def"));
}

#[test]
fn a_class_is_renamed_with_the_references_to_its_own_objects() {
    let work = Workspace::with_fixtures();
    work.succeeds(&format!("set {BUGGY} -o unreal/Tuning/Classes/Sprinter.uc"));
    let expected =
        work.read(BUGGY).replace("class Buggy", "class Sprinter").replace("Garage.Buggy.", "Tuning.Sprinter.");
    assert_eq!(work.read("unreal/Tuning/Classes/Sprinter.uc"), expected);
    let tune = numbers(&work, "unreal/Tuning/Classes/Sprinter.uc");
    work.succeeds(&format!("set {BUGGY} Wheels[0].WheelRadius=40"));
    assert_eq!(numbers(&work, "unreal/Tuning/Classes/Sprinter.uc"), tune);
    for name in ["my-car", "ONSWheeledCraft"] {
        assert!(work.succeeds(&format!("set {BUGGY} -o {name}.uc")).err.contains("will not compile"));
    }
}

#[test]
fn a_class_that_is_saved_elsewhere_finds_its_parents_by_a_relative_path() {
    let work = Workspace::with_fixtures();
    fs::create_dir_all(work.path("a/b")).unwrap();
    work.succeeds("set unreal/Tuning/Classes/Racer.uc -o a/Racer.uc");
    work.succeeds("set a/Racer.uc -o a/b/Racer.uc");
    assert_eq!(numbers(&work, "a/b/Racer.uc"), numbers(&work, "unreal/Tuning/Classes/Racer.uc"));
    assert!(work.read("a/b/Racer.uc.skidpad").contains("\"../../unreal/Tuning/Classes\""));
}

#[test]
fn a_cry_vehicle_is_named_after_its_file_and_takes_its_templates_to_another_mod() {
    let work = Workspace::with_fixtures();
    let copy = "mine/Scripts/Entities/Vehicles/Implementations/Xml/Rover.xml";
    fs::create_dir_all(work.path(copy).parent().unwrap()).unwrap();
    let wrecks = work.read(WRECKS);
    work.succeeds(&format!("set {JEEP} {WRECK_DELAY}=4 -o {copy}"));
    assert_eq!(work.read(copy), work.read(JEEP).replace("name=\"Jeep\"", "name=\"Rover\""));
    assert_eq!(work.read(&WRECKS.replace("cry/", "mine/")), wrecks.replace("1.5", "4"));
    assert_eq!(work.read(WRECKS), wrecks);
    // In its own mod, that edit would reach the original.
    let refusal = work.is_refused(&format!("set {JEEP} {WRECK_DELAY}=4 -o {}", JEEP.replace("Jeep", "Rover")));
    assert!(refusal.contains("Wrecks.xml, which other vehicles share"), "{refusal}");
}

#[test]
fn undo_after_saving_a_copy_takes_the_edit_back_in_the_copy() {
    let work = Workspace::with_fixtures();
    let mut mule = skidpad::open(work.path(MULE)).unwrap();
    mule.assign(&["entityDef.steering_angle=20"]).unwrap();
    mule.assign(&["table[0].values[0]=35"]).unwrap();
    for name in ["fast", "faster"] {
        mule.save_as(&work.path(&format!("etqw/base/vehicles/{name}.vscript"))).unwrap();
    }
    let before = work.files();
    assert!(mule.undo() && mule.undo() && mule.redo());
    mule.save_as(&work.path("etqw/base/vehicles/faster.vscript")).unwrap();
    assert_eq!(work.changed_since(&before), ["etqw/base/vehicles/faster.vscript"]);
    assert_eq!(work.value("etqw/base/vehicles/faster.vscript", "table[0].values[0]"), 30.0);
    assert_eq!(work.value("etqw/base/vehicles/faster.vscript", "entityDef.steering_angle"), 20.0);
}

#[test]
fn the_sidecar_of_a_vehicle_that_is_replaced_does_not_pass_to_its_successor() {
    let work = Workspace::with_fixtures();
    work.succeeds(&format!("set {JEEP} estimates.track=2.5 -o Car.xml"));
    work.succeeds(&format!("set {JEEP} -o Car.xml"));
    assert_eq!(work.value("Car.xml", "estimates.track"), work.value(JEEP, "estimates.track"));
}

#[test]
fn a_sidecar_that_cannot_be_read_is_reported_and_kept() {
    let work = Workspace::with_fixtures();
    work.write(&format!("{BUGGY}.skidpad"), "(version: 1)\0");
    assert!(work.is_refused(&format!("set {BUGGY} VehicleMass=5")).contains("Buggy.uc.skidpad"));
    assert!(work.is_refused(&format!("set unreal/Garage/Classes/Kart.uc -o {BUGGY}")).contains("Buggy.uc.skidpad"));
}

#[cfg(unix)]
#[test]
fn a_link_to_a_vehicle_has_that_vehicle_s_sidecar() {
    let work = Workspace::with_fixtures();
    std::os::unix::fs::symlink(work.path(MULE), work.path("link.vscript")).unwrap();
    work.succeeds("set link.vscript estimates.track=2.5");
    assert_eq!(work.value(MULE, "estimates.track"), 2.5);
    assert!(!work.path("link.vscript.skidpad").exists());
}

#[test]
#[ignore = "needs ../shared"]
fn every_real_vehicle_keeps_its_numbers_and_gains_no_problem_under_a_new_name() {
    let mut count = 0;
    for game in ["etqw", "unreal", "cry"] {
        let work = Workspace::copy_of(&format!("../shared/formats/{game}/files"));
        for file in work.files().into_keys() {
            let Ok(mut document) = skidpad::open(work.path(&file)) else { continue };
            // The engine's own classes are known by their names.
            if ["/KCar.uc", "/ONSWheeledCraft.uc"].iter().any(|name| file.ends_with(name)) {
                continue;
            }
            let (tune, problems) = (numbers(&work, &file), document.problems().len());
            let copy = work.path(&file).with_file_name(format!("Copy{count}.{}", file.rsplit('.').next().unwrap()));
            let before = work.files();
            document.save_as(&copy).unwrap();
            assert!(work.changed_since(&before).iter().all(|file| !before.contains_key(file)), "{file}");
            assert!(numbers(&work, copy.to_str().unwrap()) == tune && numbers(&work, &file) == tune, "{file}");
            assert_eq!(skidpad::open(&copy).unwrap().problems().len(), problems, "{file}");
            count += 1;
        }
    }
    assert!(count >= 35, "{count}");
}
