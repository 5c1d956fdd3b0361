//! What only the editor does with a class.

use std::fs;

use crate::{
    Document,
    document::{Edit, Remark},
    model::{Path, schema::Evidence},
};

const BUGGY: &str = include_str!("../../../tests/fixtures/unreal/Garage/Classes/Buggy.uc");

fn reparented(parent: &str) -> Document {
    crate::from_text("Buggy.uc", &BUGGY.replace("ONSWheeledCraft", parent)).unwrap()
}

#[test]
fn a_variant_takes_added_and_removed_items() {
    let edits = [
        vec![("Wheels[0]", Edit::Duplicate), ("Wheels[1]", Edit::Duplicate), ("PassengerWeapons", Edit::Append)],
        vec![("Wheels[1]", Edit::Remove), ("PassengerWeapons[0]", Edit::Remove), ("ExitPositions[0]", Edit::Remove)],
    ];
    for (edits, objects) in edits.into_iter().zip([2, 0]) {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("Buggy.uc");
        fs::write(&file, BUGGY).unwrap();
        let mut document = crate::open(&file).unwrap();
        for (path, edit) in edits {
            document.edit(&path.parse().unwrap(), edit).unwrap();
        }
        let wanted = document.clone();
        document.save_variant(&folder.path().join("Lorry.uc")).unwrap();
        let variant = crate::open(folder.path().join("Lorry.uc")).unwrap();
        for key in ["Wheels", "PassengerWeapons", "ExitPositions", "estimates"] {
            assert_eq!(variant.values()[key], wanted.values()[key], "{key}");
        }
        assert_eq!(variant.text().matches("Begin Object").count(), objects, "{}", variant.text());
        assert_eq!(fs::read_to_string(file).unwrap(), BUGGY);
    }
}

#[test]
fn a_keys_law_is_known_family_by_family() {
    for (parent, key, evidence) in [
        ("ONSWheeledCraft", "DrivePos.X", Evidence::Source("Vehicle.uc")),
        ("ONSWheeledCraft", "WheelSoftness", Evidence::Inferred),
        ("ONSWheeledCraft", "WaterDamage", Evidence::Source("Vehicle.uc")),
        ("DHVehicle", "DrivePos.X", Evidence::Inferred),
        ("DHVehicle", "LowSpeedBrakeFriction", Evidence::Source("ROWheeledVehicle.uc")),
        ("DHVehicle", "WaterDamage", Evidence::None),
    ] {
        assert_eq!(reparented(parent).evidence(&Path::of(key)), evidence, "{parent} {key}");
    }
}

#[test]
fn a_half_track_does_not_pivot_and_its_key_is_marked() {
    for (steering, pivots) in [("VST_Fixed", false), ("VST_Inverted", true)] {
        let mut carrier = reparented("DHArmoredVehicle");
        carrier.assign(&["bIsApc=true", &format!("Wheels[0].SteerType={steering}")]).unwrap();
        let key = Path::of("bSpecialTankTurning");
        let is_marked =
            carrier.remarks().iter().any(|(at, remark)| *at == key && matches!(remark, Remark::NoEffect(_)));
        assert_eq!((carrier.blueprint().can.pivots, is_marked), (pivots, !pivots));
    }
}
