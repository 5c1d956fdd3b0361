//! Vehicles that derive from another.

use std::fs;

use super::{MULE, told};
use crate::support::{Workspace, assert_near, bench, number};

const ORIGINAL: &str = "base/vehicles/mule.vscript";
const FAST: &str = "base/vehicles/fast.vscript";

fn game() -> Workspace {
    Workspace::copy_of("tests/fixtures/etqw")
}

#[test]
fn a_variant_inherits_the_entity_def_and_repeats_only_the_vehicle_def() {
    let work = game();
    let before = work.files();
    work.succeeds(&format!("set {ORIGINAL} entityDef.steering_angle=20 mass[0].mass=500 --variant fast"));
    assert_eq!(work.changed_since(&before), ["base/def/vehicles/fast.def", FAST, "base/vehicles/fast.vscript.skidpad"]);
    assert_eq!(
        work.read("base/def/vehicles/fast.def"),
        "entityDef vehicle_fast {\n\t\"inherit\"\t\"vehicle_mule\"\n\t\"vs_vehicleScript\"\t\"fast\"\n\t\"steering_angle\"\t\"20\"\n}\n"
    );
    let vehicle = &MULE[MULE.find("vehicleDef").unwrap()..MULE.find("\nentityDef").unwrap()];
    assert_eq!(work.read(FAST), vehicle.replace("\"mule\"", "\"fast\"").replace("999", "500"));
    assert_eq!(told(&skidpad::open(work.path(FAST)).unwrap()), "");
}

#[test]
fn a_variant_follows_its_original_and_never_changes_it() {
    let work = game();
    work.succeeds(&format!("set {ORIGINAL} table[1].values[0]=250000 --variant fast"));
    work.succeeds(&format!("set {ORIGINAL} entityDef.health=900 wheel[0].brakingForce=1000"));
    assert_eq!(work.value(FAST, "entityDef.health"), 900.0);
    assert_eq!(work.value(FAST, "wheel[2].brakingForce"), 1000.0);
    let before = work.files();
    work.succeeds(&format!("set {FAST} table[0].values=[40,80] wheel[*].radius*=1.1"));
    assert_eq!(work.changed_since(&before), ["base/def/vehicles/fast.def", FAST]);
    assert_eq!(work.value(FAST, "table[1].values[0]"), 250000.0);
    assert_eq!(work.value(FAST, "wheel[3].radius"), 22.0);
    let metrics = bench(work.path(FAST).to_str().unwrap(), "top_speed", &[]);
    assert_near!(number(&metrics["top_speed_kmh"]), 80.0, percent = 1.0);
}

#[test]
fn a_variant_of_the_base_games_vehicle_is_all_in_the_mod() {
    for base in [" --base base", ""] {
        let work = game();
        fs::create_dir_all(work.path("mod/vehicles")).unwrap();
        let before = work.files();
        let edits = "table[0].values[1]=90 wheel[0].suspensionKCompress=12000";
        work.succeeds(&format!("set {ORIGINAL} {edits} --variant mod/vehicles/fast.vscript{base}"));
        let own = ["mod/def/vehicles/fast.def", "mod/vehicles/fast.vscript", "mod/vehicles/fast.vscript.skidpad"];
        assert_eq!(work.changed_since(&before), own);
        assert_eq!(told(&skidpad::open(work.path(own[1])).unwrap()), "");
        // As it would be shipped.
        fs::remove_file(work.path(own[2])).unwrap();
        let shipped = format!("{} --base base", own[1]);
        assert_eq!(work.value(&shipped, "table[0].values[1]"), 90.0);
        assert_eq!(work.value(&shipped, "wheel[3].suspensionKCompress"), 12000.0);
        assert_eq!(work.value(&shipped, "entityDef.health"), 700.0);
    }
}

#[test]
fn a_variant_takes_its_own_copy_of_a_weapon_that_it_changes() {
    let work = game();
    work.succeeds(&format!("set {ORIGINAL} --add stringMap stringMap[0].weapon_name=gun"));
    work.succeeds(&format!("set {ORIGINAL} --add positionDef[0].weapon"));
    work.write(ORIGINAL, "stringMap links { }\n".to_owned() + work.read(ORIGINAL).as_str());
    let ran = work.succeeds(&format!("set {ORIGINAL} stringMap[1].fire_rate=0.2 --variant fast"));
    assert!(!ran.err.contains("this was"), "{}", ran.err);
    assert_eq!(work.value(FAST, "positionDef[0].weapon[0].weapon"), "fast_stringMap");
    assert_eq!(work.value(FAST, "stringMap[0].fire_rate"), 0.2);
    assert_eq!(work.value(ORIGINAL, "stringMap[1].fire_rate"), 0.0);
}

#[test]
fn a_variant_has_variants_and_so_has_a_script_that_holds_its_entity_def() {
    let work = game();
    work.succeeds("set base/vehicles/gnat.vscript entityDef.collective_max=0.4 --variant wasp");
    work.succeeds("set base/vehicles/wasp.vscript entityDef.health=50 --variant hornet");
    for (key, value) in [("linear_friction", 0.8), ("collective_max", 0.4), ("health", 50.0)] {
        assert_eq!(work.value("base/vehicles/hornet.vscript", &format!("entityDef.{key}")), value);
    }
}

#[test]
fn a_variant_that_the_game_would_not_load_as_asked_is_refused() {
    let work = game();
    fs::create_dir_all(work.path("mod/vehicles")).unwrap();
    for (line, cause) in [
        (format!("{ORIGINAL} --variant truck"), "entityDef `vehicle_truck` already"),
        (format!("{ORIGINAL} --variant mod/vehicles/Puck.vscript"), "vehicleDef `Puck` already"),
        (format!("{ORIGINAL} --variant mod/vehicles/mule.vscript"), "vehicleDef `mule` already"),
        (format!("{ORIGINAL} debris[0].model=bolt.lwo --variant fast"), "debris"),
        ("base/vehicles/crawler.vscript --variant fast".to_owned(), "--base"),
    ] {
        let refusal = work.is_refused(&format!("set {line}"));
        assert!(refusal.contains(cause), "{refusal}");
    }
}
