//! A mod that takes what it lacks from the base game.

use std::fs;

use super::MULE;
use crate::support::Workspace;

const SCRIPT: &str = "mod/vehicles/mule.vscript";
const PONY: &str = "mod/vehicles/pony.vscript";

/// The fixtures as a base game, and a mod that holds only its own version of the mule's script.
fn modded() -> Workspace {
    let work = Workspace::copy_of("tests/fixtures/etqw");
    work.write(SCRIPT, MULE);
    work
}

/// Adds a vehicle that uses the base game's mule for its wheels, gears and entityDef.
fn add_pony(work: &Workspace) {
    let body = &MULE[MULE.find("vehicleDef").unwrap()..MULE.find("entityDef").unwrap()];
    work.write(PONY, body.replace("\"mule\"", "pony"));
    work.write(
        "mod/def/pony.def",
        "entityDef vehicle_pony {\n\t\"inherit\" \"vehicle_mule\"\n\t\"vs_vehicleScript\" \"pony\"\n}\n",
    );
}

fn value(work: &Workspace, file: &str, path: &str) -> serde_json::Value {
    work.value(&format!("{file} --base base"), path)
}

#[test]
fn what_is_missing_says_how_to_point_at_the_base_game() {
    let ran = modded().succeeds(&format!("check {SCRIPT}"));
    let told = ran.out + ran.err.as_str();
    let hints = told.lines().filter(|line| ["--base", "Base games", ".pk4"].iter().all(|word| line.contains(word)));
    assert_eq!(hints.count(), 3, "the entityDef, the template and the mesh: {told}");
}

#[test]
fn the_base_game_is_found_in_every_usual_layout() {
    let work = modded();
    for (name, bytes) in work.files().iter().filter(|file| file.0.starts_with("base/")) {
        work.write(&format!("sdk/output/{name}"), bytes);
        work.write(&format!("game/{name}"), bytes);
        work.write(&format!("flat/{}", name.rsplit('/').next().unwrap().to_uppercase()), bytes);
    }
    work.write("game/another_mod/def/mule.def", "entityDef vehicle_mule { \"health\" \"1\" }");
    for base in ["base", "game", "sdk", "flat"] {
        let file = format!("{SCRIPT} --base {base}");
        let ran = work.succeeds(&format!("check {file}"));
        assert!(!(ran.out + ran.err.as_str()).contains("not found"), "{base}");
        assert_eq!(work.value(&file, "entityDef.health"), 700.0, "{base}");
        assert_eq!(work.value(&file, "debris[0].lifetime"), 12.0, "{base}");
        assert_eq!(work.value(&file, "estimates.wheelbase"), 3.048, "{base}");
    }
}

#[test]
fn a_mods_file_hides_the_base_games_at_the_same_path() {
    let work = modded();
    work.write(
        "mod/def/vehicles/common.def",
        "entityDef vehicle_truck { \"inherit\" \"vehicle_any\" \"health\" \"55\" }",
    );
    assert_eq!(value(&work, SCRIPT, "entityDef.health"), 55.0);
    let ran = work.succeeds(&format!("check {SCRIPT} --base base"));
    assert!((ran.out + ran.err.as_str()).contains("`vehicle_any` was not found"));
}

#[test]
fn an_include_is_found_in_the_base_game() {
    let work = modded();
    work.write("base/vehicles/parts/ballast.inc", "mass { \"mass\" \"500\" }");
    work.write(PONY, "vehicleDef pony {\n#include \"parts/ballast.inc\"\n}");
    assert_eq!(value(&work, PONY, "mass[0].mass"), 500.0);
}

#[test]
fn an_edit_of_the_base_games_entity_def_and_template_lands_in_the_mod() {
    for files in [SCRIPT, "mod"] {
        let work = modded();
        let before = work.files();
        work.succeeds(&format!("set {files} entityDef.steering_angle*=1.5 debris[0].lifetime=3 --base base"));
        assert_eq!(
            work.changed_since(&before),
            ["mod/def/vehicles/mule.def", SCRIPT, "mod/vehicles/mule.vscript.skidpad"]
        );
        let original = work.read("base/def/vehicles/mule.def");
        assert_eq!(work.read("mod/def/vehicles/mule.def"), original.replace("\"30\"", "\"45\""));
        assert_eq!(value(&work, SCRIPT, "debris[0].lifetime"), 3.0);
        assert_eq!(value(&work, SCRIPT, "entityDef.steering_angle"), 45.0);
    }
}

#[test]
fn an_edit_of_the_base_games_table_and_wheels_is_the_vehicles_alone() {
    for files in [PONY, "mod"] {
        let work = modded();
        fs::remove_file(work.path(SCRIPT)).unwrap();
        add_pony(&work);
        let before = work.files();
        work.succeeds(&format!("set {files} table[1].values*=2 table[0].values[1]=90 wheel[0].radius=22 --base base"));
        assert_eq!(work.changed_since(&before), ["mod/def/pony.def", PONY, "mod/vehicles/pony.vscript.skidpad"]);
        let tables = "table pony_speeds { clamp { 30, 90 } }\n\ntable pony_forces { clamp { 400000, 200000 } }\n\n";
        assert!(work.read(PONY).starts_with(tables), "{}", work.read(PONY));
        assert_eq!(value(&work, PONY, "entityDef.table_gearforces"), "pony_forces");
        // The template gave all four wheels their radius.
        assert_eq!(value(&work, PONY, "wheel[3].radius"), 22.0);
    }
}

#[test]
fn vehicles_that_share_an_overridden_file_write_it_once_and_in_the_mod() {
    let work = modded();
    add_pony(&work);
    let before = work.files();
    work.succeeds("set mod entityDef.steering_angle*=1.5 --base base");
    assert!(work.changed_since(&before).iter().all(|file| file.starts_with("mod/")));
    for file in [SCRIPT, PONY] {
        assert_eq!(value(&work, file, "entityDef.steering_angle"), 45.0, "{file}");
    }
}

#[test]
fn a_table_lists_broken_scripts_and_not_those_without_a_vehicle() {
    let work = modded();
    work.write("mod/vehicles/cut.vscript", &MULE[..MULE.find("commands").unwrap()]);
    work.write("mod/vehicles/empty.vscript", "");
    work.write("mod/vehicles/misspelt.vscript", "vehicelDef v { }");
    work.write("mod/vehicles/shared.vscript", "// For every vehicleDef.\ntable t { { 1 } }\ntemplate u { text { } }");
    let table = work.run("table mod --only none --json").json();
    let rows = table["vehicles"].as_array().unwrap().iter();
    let rows: Vec<_> = rows
        .map(|row| (row["file"].as_str().unwrap().rsplit(['/', '\\']).next().unwrap(), row["error"].is_null()))
        .collect();
    assert_eq!(
        rows,
        [("cut.vscript", false), ("empty.vscript", false), ("misspelt.vscript", false), ("mule.vscript", true)]
    );
}
