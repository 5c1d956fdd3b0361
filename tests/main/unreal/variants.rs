//! Subclasses that hold only what differs.

use super::{BUGGY, class};
use crate::support::Workspace;

const ORIGINAL: &str = "unreal/Garage/Classes/Buggy.uc";
const VARIANT: &str = "unreal/Garage/Classes/Heavy.uc";

#[test]
fn a_variant_is_a_subclass_with_only_the_changes() {
    let work = Workspace::with_fixtures();
    let before = work.files();
    work.succeeds(&format!(
        "set {ORIGINAL} VehicleMass*=1.5 GearRatios[2]=0.8 DrivePos.Z=50 Health=240 --variant Heavy"
    ));
    let lines = ["VehicleMass=6.000000", "GearRatios(2)=0.800000", "DrivePos=(Z=50.000000)"];
    assert_eq!(work.read(VARIANT), class("Heavy", "Buggy", &lines));
    assert_eq!(work.changed_since(&before), [VARIANT.to_owned(), format!("{VARIANT}.skidpad")]);
    work.succeeds(&format!("set {ORIGINAL} Health=300"));
    assert_eq!(work.value(VARIANT, "Health"), 300);
}

#[test]
fn an_edited_sub_object_comes_whole_and_the_others_stay_inherited() {
    let work = Workspace::with_fixtures();
    work.succeeds(&format!("set {ORIGINAL} Wheels[0].WheelRadius=30 --variant Heavy"));
    let lines = [
        "Begin Object Class=SVehicleWheel Name=RRWheel",
        "    bHandbrakeWheel=True",
        "    BoneName=\"hub_a\"",
        "    WheelRadius=30.000000",
        "End Object",
        "Wheels(0)=SVehicleWheel'RRWheel'",
    ];
    assert_eq!(work.read(VARIANT), class("Heavy", "Buggy", &lines));
    work.succeeds(&format!("set {VARIANT} KParams.KCOMOffset.Z=-0.5 --variant Low"));
    let low = "unreal/Garage/Classes/Low.uc";
    assert!(!work.read(low).contains("Wheel") && work.read(low).contains("KInertiaTensor(5)=2.500000"));
    assert_eq!(work.value(low, "KParams.KCOMOffset.Z"), -0.5);
    assert_eq!(work.value(low, "Wheels[0].WheelRadius"), 30.0);
    assert_eq!(work.value(low, "estimates.height"), work.value(ORIGINAL, "estimates.height"));
}

#[test]
fn a_variant_has_the_originals_encoding_line_ends_and_indentation() {
    let work = Workspace::with_fixtures();
    let styled = |text: &str| -> Vec<u8> {
        let text = format!("\u{feff}{}", text.replace('\n', "\r\n").replace("    ", "\t"));
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    work.write(ORIGINAL, styled(BUGGY));
    work.succeeds(&format!("set {ORIGINAL} Health=5 --variant Heavy"));
    assert_eq!(work.files()[VARIANT], styled(&class("Heavy", "Buggy", &["Health=5"])));
}

#[test]
fn a_variant_far_from_its_original_still_finds_it() {
    let work = Workspace::with_fixtures();
    work.write("far/away/note.txt", "");
    work.succeeds(&format!("set {ORIGINAL} Health=5 --variant far/away/Heavy.uc"));
    assert_eq!(work.value("far/away/Heavy.uc", "WheelSoftness"), 0.029);
}

#[test]
fn a_name_that_any_class_has_is_refused() {
    let work = Workspace::with_fixtures();
    work.write("game/Gun.uc", class("Gun", "Weapon", &[]));
    for name in ["BUGGY", "kart", "Racer", "ONSWheeledCraft", "ONSRV", "Gun"] {
        let refusal = work.is_refused(&format!("set {ORIGINAL} Health=5 --variant {name} --base game"));
        assert!(refusal.contains("is taken"), "{refusal}");
    }
}
