//! The games' own files, which cannot be kept with the project.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
};

use skidpad::{Document, Origin, sim::Lever};

use super::{UU, says};
use crate::support::{Drive, assert_near};

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/formats/unreal")
}

/// Each row of the table of what the files hold, by column, with its file.
fn samples() -> Vec<(HashMap<String, String>, Document)> {
    let table = fs::read_to_string(folder().join("expected.tsv")).unwrap();
    let rows: Vec<Vec<String>> = table.lines().map(|line| line.split('\t').map(str::to_owned).collect()).collect();
    let sample = |row: &Vec<String>| {
        (
            rows[0].iter().cloned().zip(row.clone()).collect(),
            skidpad::open(folder().join("files").join(&row[0])).unwrap(),
        )
    };
    rows[1..].iter().map(sample).collect()
}

/// The paths and values below `prefix` that the file itself writes.
fn written(document: &Document, prefix: &str, ending: &str) -> Vec<(String, String)> {
    let all = document.properties(&prefix.parse().unwrap()).unwrap_or_default().into_iter();
    let own = all.filter(|property| property.origin == Origin::File).map(|property| {
        let value = property.value.as_f64().map(|number| number.to_string());
        (property.path.to_string(), value.unwrap_or_else(|| property.value.as_str().unwrap_or("").to_owned()))
    });
    own.filter(|(path, _)| path.ends_with(ending)).collect()
}

#[test]
#[ignore = "needs ../shared"]
fn the_samples_hold_what_their_table_says() {
    for (row, document) in samples() {
        let joined = |values: Vec<String>| if values.is_empty() { "-".to_owned() } else { values.join(",") };
        let values =
            |prefix, ending| joined(written(&document, prefix, ending).into_iter().map(|found| found.1).collect());
        let elements = |prefix| {
            let mut all: Vec<_> = written(&document, prefix, "")
                .iter()
                .map(|found| found.0.split(']').next().unwrap().to_owned())
                .collect();
            all.dedup();
            all.iter().filter(|path| path.contains('[')).count()
        };
        let gears =
            written(&document, "GearRatios", "").into_iter().map(|(path, ratio)| format!("{}:{ratio}", &path[11..12]));
        let steered = written(&document, "Wheels", "SteerType").iter().filter(|found| found.1 != "VST_Fixed").count();
        let torque_points = match values("TorqueCurve", "") {
            absent if absent == "-" => absent,
            lost if lost.starts_with("lost") => "lost".to_owned(),
            _ => elements("TorqueCurve").to_string(),
        };
        let found = [
            ("class", values("class.name", "")),
            ("parent", values("class.extends", "")),
            ("wheel_refs", elements("Wheels").to_string()),
            ("wheel_radii", values("Wheels", "WheelRadius")),
            ("steered_or_inverted", steered.to_string()),
            (
                "mass",
                values(
                    if row["file"].contains("Bulldog") || row["class"] == "KCar" {
                        "ChassisMass"
                    } else {
                        "VehicleMass"
                    },
                    "",
                ),
            ),
            ("gear_ratios", joined(gears.collect())),
            ("trans_ratio", values("TransRatio", "")),
            ("torque_points", torque_points),
            ("thrusters", elements("ThrusterOffsets").to_string()),
            ("passenger_entries", (elements("PassengerWeapons") + elements("PassengerPawns")).to_string()),
            ("hit_points", elements("VehHitpoints").to_string()),
            ("health", values("Health", "")),
        ];
        for (column, value) in found.into_iter().filter(|(column, _)| !row[*column].contains('?')) {
            assert_eq!(value, row[column], "{column} of {}", row["file"]);
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_scorpion_meets_its_check_values() {
    let scorpion = skidpad::open(folder().join("files/ut2004/Onslaught/Classes/ONSRV.uc")).unwrap();
    let mut drive = Drive::on_flat(&scorpion).with_throttle(1.0);
    for (seconds, expected) in [(1.0, 425.0), (1.0, 750.0), (1.0, 950.0), (17.0, 1133.0)] {
        drive.run(seconds);
        assert_near!(drive.chassis().speed() / UU, expected, percent = 5.0);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_sample_settles_accelerates_turns_and_stops_or_says_why_not() {
    let immobile = ["Lynx", "Stryker", "ONSWheeledCraft", "ROTreadCraft", "DHVehicle", "DHArmoredVehicle"];
    for (row, document) in samples() {
        let class = row["class"].as_str();
        assert_eq!(says(&document, "cannot be driven"), immobile.contains(&class), "{class}");
        let mut drive = Drive::on_flat(&document);
        assert!(drive.chassis().velocity.length() < 0.05 && drive.chassis().up().y > 0.99, "{class} does not settle");
        if immobile.contains(&class) {
            continue;
        }
        drive.controls.rise = 1.0;
        drive.run(0.5);
        drive = drive.with_throttle(1.0).with(|controls| controls.rise = 0.0);
        drive.run(6.0);
        assert!(
            drive.chassis().velocity.z > 4.0 && drive.chassis().velocity.x.abs() < 1.0,
            "{class} does not run straight"
        );
        drive.controls.steer = 1.0;
        let turning = drive.watch(3.0, |drive| (drive.yaw_rate(), drive.chassis().up().y));
        assert!(
            turning.iter().map(|sample| sample.0).sum::<f32>() * drive.world.dt() > 0.5,
            "{class} does not turn right"
        );
        assert!(turning.iter().all(|sample| sample.1 > 0.7), "{class} tips over");
        drive = drive.with(|controls| {
            (controls.steer, controls.throttle, controls.brake, controls.lever) = (0.0, 0.0, 1.0, Lever::Neutral)
        });
        drive.run(15.0);
        assert!(drive.chassis().speed() < 0.1, "{class} does not stop");
    }
}
