//! Finding parents, standing in for those that are missing, and listing a folder's vehicles.

use skidpad::{
    Document,
    glam::{Quat, Vec3, vec3},
};

use super::{BUGGY, UU, after, class, files::psk, property, says};
use crate::support::{Drive, Workspace, assert_near, number};

fn lone(parent: &str) -> Document {
    skidpad::from_text("Mine.uc", &class("Mine", parent, &["Health=210"])).unwrap()
}

fn listed(work: &Workspace, arguments: &str) -> Vec<String> {
    let table = work.succeeds(&format!("table {arguments} --only none --json")).json();
    let name = |row: &serde_json::Value| {
        let file = row["file"].as_str().unwrap().rsplit(['/', '\\']).next().unwrap();
        format!("{}{}", file.trim_end_matches(".uc"), if row["error"].is_null() { "" } else { "!" })
    };
    table["vehicles"].as_array().unwrap().iter().map(name).collect()
}

#[test]
fn a_parent_is_found_in_a_base_of_any_layout_and_a_nearer_one_wins() {
    let work = Workspace::with_fixtures();
    work.write("mods/Mine/Classes/Mine.uc", class("Mine", "Garage.Dune", &[]));
    work.write("game/export/deep/DUNE.UC", BUGGY.replace("Buggy", "Dune"));
    let get = "get mods/Mine/Classes/Mine.uc Health --json";
    assert!(work.is_refused(get).contains("`--base`, or Base games in the editor's File menu"));
    let health = || work.succeeds(&format!("{get} --base game")).json()[0]["value"].clone();
    assert_eq!(health(), 240);
    work.write("mods/Other/Classes/Dune.uc", class("Dune", "ONSWheeledCraft", &["Health=7"]));
    assert_eq!(health(), 7);
}

#[test]
fn lenders_tyre_classes_and_skeletons_are_found_in_a_base() {
    let work = Workspace::with_fixtures();
    let bone = |name, x: f32, y: f32| (name, 0, Quat::IDENTITY, vec3(x, y, 0.0));
    work.write("game/x/Lender.uc", BUGGY.replace("Buggy", "Lender"));
    work.write("game/x/Slick.uc", class("Slick", "KTire", &["CollisionRadius=20"]));
    work.write(
        "game/y/Shell.psk",
        psk(&[bone("root", 0.0, 0.0), bone("hub_a", -70.0, 40.0), bone("hub_c", 90.0, 40.0)]),
    );
    let wheels = "Wheels=(SVehicleWheel'Garage.Lender.RRWheel',SVehicleWheel'Garage.Lender.RFWheel')";
    work.write("mods/a/Mine.uc", class("Mine", "ONSWheeledCraft", &[wheels, "Mesh=SkeletalMesh'Pack.Shell'"]));
    work.write("mods/a/Cart.uc", class("Cart", "KCar", &["FrontTireClass=Class'Vehicles.Slick'"]));
    let get =
        |file, path| number(&work.succeeds(&format!("get mods/a/{file} {path} --json --base game")).json()[0]["value"]);
    assert_eq!(get("Mine.uc", "Wheels[1].WheelRadius"), 25.0);
    assert_near!(get("Mine.uc", "estimates.wheelbase"), 160.0 * UU, within = 1e-3);
    assert_near!(get("Cart.uc", "estimates.hulls[1].size[1]"), 40.0 * UU, within = 1e-3);
}

#[test]
fn packages_without_a_classes_folder_find_each_other() {
    let work = Workspace::with_fixtures();
    work.write("game/Stock/Buggy.uc", BUGGY);
    work.write("game/Extras/Hauler.uc", class("Hauler", "Buggy", &["Health=700"]));
    assert_eq!(work.value("game/Extras/Hauler.uc", "WheelSoftness"), 0.029);
    assert_eq!(listed(&work, "game/Extras"), ["Hauler"]);
}

#[test]
#[cfg(unix)]
fn a_parent_that_appears_or_changes_in_a_folder_that_was_listed_is_read() {
    use std::{
        fs,
        time::{Duration, SystemTime},
    };

    use serde_json::json;
    use skidpad::Origin;

    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: String| fs::write(folder.path().join(name), text).unwrap();
    let age = |seconds| {
        let then = SystemTime::now() - Duration::from_secs(seconds);
        fs::File::open(folder.path()).unwrap().set_modified(then).unwrap();
    };
    let health = || property(&skidpad::open(folder.path().join("Mine.uc")).unwrap(), "Health");
    write("Mine.uc", class("Mine", "Dune", &["VehicleMass=2"]));
    age(100);
    assert_eq!(health(), (json!(100), Origin::Default));
    write("dune.uc", class("Dune", "ONSWheeledCraft", &["Health=7"]));
    assert_eq!(health(), (json!(7), Origin::Inherited));
    age(50);
    assert_eq!(health().0, 7);
    write("dune.uc", class("Dune", "ONSWheeledCraft", &["Health=8"]));
    assert_eq!(health().0, 8);
}

#[test]
fn a_stand_in_is_of_its_parents_kind_and_goes_and_turns() {
    for (parent, family, wheels) in [
        ("ONSRV", "ONSWheeledCraft", 4),
        ("TrailBike", "ONSWheeledCraft", 2),
        ("ONSHoverBike", "ONSHoverCraft", 0),
        ("ONSHoverTank_IonPlasma", "ONSTreadCraft", 0),
        ("ONSAttackCraft", "ONSChopperCraft", 0),
        ("BA64ArmoredCar_Snow", "ROWheeledVehicle", 4),
        ("TigerTank", "ROTreadCraft", 6),
        ("DH_ShermanTank_M4A3", "DHArmoredVehicle", 6),
        ("DH_HigginsBoat", "DHVehicle", 4),
    ] {
        let document = lone(parent);
        assert!(says(&document, "Point at the base game"), "{parent}");
        assert_eq!(property(&document, "class.family").0, family);
        assert_eq!(document.blueprint().wheel_count(), wheels, "{parent}");
        let lifted = after(Drive::on_flat(&document).with(|controls| controls.rise = 1.0), 1.0);
        let drive = after(lifted.with(|controls| controls.rise = 0.0).with_throttle(1.0), 4.0);
        assert!(drive.chassis().velocity.z > 3.0, "{parent}");
        let drive = after(drive.with(|controls| controls.steer = 0.5), 1.5);
        assert!(drive.yaw_rate() > 0.1 && drive.chassis().up().y > 0.8, "{parent}");
    }
}

#[test]
fn a_choppers_stand_in_holds_its_height_and_a_tanks_pivots() {
    let mut chopper = Drive::on_flat(&lone("ONSAttackCraft"));
    chopper.world.place(skidpad::glam::DVec3::Y * 30.0, Quat::IDENTITY, Vec3::ZERO);
    assert_near!(after(chopper, 5.0).world.origin().y, 30.0, within = 0.01);
    let tank = lone("PantherTank");
    let limit = number(&property(&tank, "KParams.KMaxAngularSpeed").0);
    let pivoting = after(Drive::on_flat(&tank).with(|controls| controls.steer = 1.0), 4.0);
    assert_near!(pivoting.yaw_rate(), limit, percent = 1.0);
}

#[test]
fn a_family_that_is_not_simulated_says_so_and_stands_still() {
    for (parent, words) in [
        ("ASVehicle_SpaceFighter_Human", "not simulated"),
        ("ONSBomber", "not simulated"),
        ("ONSWeaponPawn", "not simulated"),
        ("Vehicle", "not simulated"),
        ("DHATGun", "cannot be driven"),
    ] {
        let document = lone(parent);
        assert!(says(&document, words), "{parent}");
        assert_eq!(document.blueprint().wheel_count(), 0);
        assert_near!(after(Drive::on_flat(&document).with_throttle(1.0), 2.0).chassis().speed(), 0.0, within = 0.01);
    }
}

#[test]
fn a_folders_list_has_every_vehicle_class_and_nothing_else() {
    let work = Workspace::with_fixtures();
    let write = |name: &str, parent, defaults: &[&str]| {
        work.write(&format!("mod/A/Classes/{name}.uc"), class(name, parent, defaults))
    };
    work.write("mod/B/Classes/Buggy.uc", BUGGY);
    work.write("game/Dune.uc", BUGGY.replace("Buggy", "Dune"));
    write("Camo", "Buggy", &["Skins(0)=Texture'Paint.Camo'"]);
    write("CamoWet", "Camo", &[]);
    write("DuneRed", "Dune", &["Health=5"]);
    write("Geared", "Unknown", &["TransRatio=0.2"]);
    write("Snow", "TigerTank_Striped", &[]);
    write("Torn", "Buggy", &["Begin Object Name=Open"]);
    write("TornOrphan", "Unknown", &["VehicleMass=2", "End Object"]);
    write("GunPawn", "ONSWeaponPawn", &["VehicleNameString=\"Turret\""]);
    write("RearGunPawn", "GunPawn", &["VehicleNameString=\"Rear turret\""]);
    write("TankFactory", "ONSVehicleFactory", &["VehicleClass=Class'Camo'"]);
    work.write(
        "mod/A/Classes/Tweak.uc",
        "class Tweak extends Mutator;\nfunction Set(SVehicle V)\n{\nV.VehicleMass=2;\n}\n",
    );
    assert_eq!(listed(&work, "mod/A"), ["Camo", "CamoWet", "Geared", "Snow", "Torn!", "TornOrphan!"]);
    assert!(listed(&work, "mod/A --base game").contains(&"DuneRed".to_owned()));
}
