//! Base games, and listing a game's folder.

use super::{JEEP, WRECKS, workspace};
use crate::support::Workspace;

const MINE: &str = "game/Mods/mine/Scripts/Entities/Vehicles";
const BASE: &str = "game/Scripts/Entities/Vehicles";
const DELAY: &str = "DamagesTemplates[0].DamagesSubGroups[0].delay";

/// A base game with the templates and a broken definition, which tells where it was read from.
fn game() -> Workspace {
    let work = workspace(JEEP);
    work.write(&format!("{BASE}/DamagesTemplates/Wrecks.xml"), WRECKS);
    work.write(&format!("{BASE}/def_vehicle.xml"), "<Definition>");
    work.write(&format!("{BASE}/Implementations/Xml/Jeep.xml"), JEEP);
    work
}

#[test]
fn templates_and_the_definition_are_found_whichever_folder_of_the_game_is_named() {
    let work = game();
    let said = |line: &str| {
        let ran = work.run(line);
        format!("{}{}", ran.out, ran.err)
    };
    let alone = said("check Jeep.xml");
    assert!(["`Blaze` is missing", "--base", ".pak"].iter().all(|words| alone.contains(words)), "{alone}");
    for folder in ["game", BASE, &format!("{BASE}/DamagesTemplates"), &format!("{BASE}/Implementations/Xml")] {
        let based = said(&format!("check Jeep.xml --base {folder}"));
        assert!(!based.contains("is missing") && based.contains("def_vehicle.xml:1"), "{folder}: {based}");
    }
}

#[test]
fn a_mods_own_template_wins_and_the_rest_come_from_the_base() {
    let work = game();
    let own = r#"<T><DamagesGroups><DamagesGroup name="Ruin"><DamagesSubGroups><DamagesSubGroup delay="7"/>
        </DamagesSubGroups></DamagesGroup></DamagesGroups></T>"#;
    work.write("DamagesTemplates/Zeal.xml", own);
    assert_eq!(work.value("Jeep.xml --base game", DELAY), 7.0);
    assert_eq!(work.value("Jeep.xml --base game", "DamagesTemplates[1].name"), "Blaze");
}

#[test]
fn an_edit_to_a_base_games_template_goes_into_the_mod_also_if_that_lies_inside_the_game() {
    let work = game();
    let jeep = format!("{MINE}/Implementations/Xml/Jeep.xml");
    work.write(&jeep, JEEP);
    let before = work.files();
    work.succeeds(&format!("set {jeep} {DELAY}=4 --base game"));
    assert!(work.changed_since(&before).iter().all(|file| file.starts_with(MINE)));
    assert_eq!(work.read(&format!("{MINE}/DamagesTemplates/Wrecks.xml")), WRECKS.replace("1.5", "4"));
    assert_eq!(work.value(&format!("{jeep} --base game"), DELAY), 4.0);
}

#[test]
fn a_table_has_a_row_for_each_broken_vehicle_and_none_for_other_xml() {
    let work = game();
    for (name, text) in [
        ("Implementations/Xml/Cut.xml", &JEEP[..400]),
        ("Implementations/Xml/Empty.xml", ""),
        ("Implementations/Xml/Packed.xml", "CryXmlB\0"),
        ("veed_defaults.xml", JEEP),
        ("Lights/Lamps.xml", "<!-- <Vehicle> --><VehicleLights><MovementParams/>"),
        ("Lights/Binary.xml", "CryXmlB\0"),
    ] {
        work.write(&format!("{BASE}/{name}"), text);
    }
    let table = work.run("table game --only none").out;
    let rows: Vec<_> = table
        .lines()
        .filter_map(|row| Some((row.split_once(".xml")?.0.rsplit('/').next()?, row.contains("error"))))
        .collect();
    assert_eq!(rows, [("Cut", true), ("Empty", true), ("Jeep", false), ("Packed", true)], "{table}");
}
