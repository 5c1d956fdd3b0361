//! Files from real games.

use std::{fs, path::PathBuf};

use skidpad::{Document, Origin, Property, sim::Lever};

use super::{afloat, aloft, forward_speed};
use crate::support::{Drive, assert_near, edited, least};

type Row = std::collections::HashMap<String, String>;

/// Each row of `expected.tsv`, with its file.
fn samples() -> Vec<(PathBuf, Row)> {
    let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../shared/formats/cry");
    let mut table = csv::ReaderBuilder::new().delimiter(b'\t').from_path(folder.join("expected.tsv")).unwrap();
    table
        .deserialize()
        .map(|row: Result<Row, _>| row.unwrap())
        .map(|row| (folder.join("files").join(&row["file"]), row))
        .collect()
}

fn vehicles() -> impl Iterator<Item = (Document, Row)> {
    samples()
        .into_iter()
        .filter(|(_, row)| row["root"] == "Vehicle")
        .map(|(file, row)| (skidpad::open(file).unwrap(), row))
}

#[test]
#[ignore = "needs ../shared"]
fn samples_hold_the_expected_values() {
    for (document, row) in vehicles() {
        let (all, vehicle) = (document.properties(&"".parse().unwrap()).unwrap(), document.blueprint().vehicle());
        let written = |start: &str, end: &str| -> Vec<&Property> {
            let matches = |found: &&Property| {
                let path: String = found.path.to_string().chars().filter(|letter| !letter.is_ascii_digit()).collect();
                found.origin == Origin::File && path.starts_with(start) && path.ends_with(end)
            };
            all.iter().filter(matches).collect()
        };
        let numbers =
            |start, end| written(start, end).iter().filter_map(|found| found.value.as_f64()).collect::<Vec<_>>();
        let first_of = |ends: &[&'static str]| {
            ends.iter().map(|end| numbers("MovementParams", end)).find(|found| !found.is_empty()).unwrap_or_default()
        };
        let count = |count: usize| vec![count as f64];
        let mut rims = numbers("Parts", ".rimRadius");
        rims.dedup();
        let boxes = written("Parts", ".MassBox.size").len() + written("Parts", ".MassBox.size[]").len().min(1);
        let heaviest =
            vehicle.body.parts.iter().filter(|part| part.name.starts_with("mass")).map(|part| f64::from(part.mass));
        for (column, found) in [
            ("wheels", count(document.blueprint().wheel_count())),
            ("driving_wheels", count(written("Parts", ".driving").iter().filter(|found| found.value == true).count())),
            ("rim_radii", rims),
            ("part_mass_sum", vec![f64::from(document.blueprint().mass().total)]),
            ("massbox_mass", heaviest.take(boxes).collect()),
            ("gear_ratios", first_of(&[".gearRatios[]", ".Ratios[]"])),
            ("engine_power_kw", first_of(&[".enginePower"])),
            ("top_speed", first_of(&[".topSpeed", ".velMax", ".maxSpeedForward", ".maxSpeed"])),
            ("seats", count(vehicle.seats.len())),
            ("components", count(numbers("Components", ".damageMax").len())),
            (
                "damageable_components",
                count(numbers("Components", ".damageMax").iter().filter(|most| **most > 0.0).count()),
            ),
            (
                "hull_damage_max",
                vec![vehicle.damage.zones.iter().find(|zone| zone.hull).map_or(0.0, |hull| hull.health.into())],
            ),
            ("modifications", count(written("Modifications[].name", "").len())),
        ] {
            let expected: Vec<f64> = row[column].split(',').filter_map(|cell| cell.parse().ok()).collect();
            let agrees =
                found.len() == expected.len() && found.iter().zip(&expected).all(|(a, b)| (a - b).abs() < 1e-4);
            assert!(agrees, "{}: {column} is {found:?}, not {expected:?}", row["file"]);
        }
        assert_eq!(vehicle.name, row["name"]);
        assert!(!written(&format!("MovementParams.{}.", row["movement"]), "").is_empty(), "{}", row["file"]);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn samples_that_are_not_vehicles_say_why() {
    for (file, row) in samples().into_iter().filter(|(_, row)| row["root"] != "Vehicle") {
        let said = skidpad::open(file).err().unwrap().to_string();
        let cause = if row["root"].contains("line 824") {
            ":824: error: this is not well-formed"
        } else {
            "this is not a vehicle"
        };
        assert!(said.contains(cause), "{said}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn samples_save_byte_for_byte_under_every_modification() {
    for (mut document, row) in vehicles() {
        let folder = tempfile::tempdir().unwrap();
        let copy = folder.path().join(document.file().unwrap().file_name().unwrap());
        let bytes = fs::read(document.file().unwrap()).unwrap();
        let named = |index| document.properties(&format!("Modifications[{index}].name").parse().unwrap()).ok();
        for found in (0..).map_while(named).flatten().collect::<Vec<_>>() {
            document.assign(&[format!("estimates.modification={}", found.value)]).unwrap();
        }
        document.save_as(&copy).unwrap();
        assert!(fs::read(&copy).unwrap() == bytes, "{}", row["file"]);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_arcade_hmmwv_stops_at_its_handbrakes_deceleration() {
    let (document, _) = vehicles().find(|(_, row)| row["movement"] == "ArcadeWheeled").unwrap();
    let mut drive = Drive::on_flat(&edited(document, &["MovementParams.ArcadeWheeled.WheeledLegacy.damping=0"]));
    drive = drive.at(80.0 / 3.6).with(|controls| controls.brake = 1.0);
    // v² / 2a, less what the compressed front springs add to the grip.
    assert_near!(drive.stop().0, 22.22 * 22.22 / 40.0, percent = 10.0);
}

#[test]
#[ignore = "needs ../shared"]
fn samples_settle_accelerate_turn_stop_and_reverse() {
    let (mut faults, mut tipped) = (Vec::new(), Vec::new());
    for (document, row) in vehicles() {
        let starts = match row["movement"].as_str() {
            "StdBoat" => vec![afloat(&document)],
            "Amphibious" | "Hovercraft" => vec![Drive::on_flat(&document), afloat(&document)],
            "Helicopter" | "VTOL" => vec![aloft(&document)],
            _ => vec![Drive::on_flat(&document)],
        };
        for start in starts {
            let (rest, mut drive) = (start.chassis().velocity.length(), start.with_throttle(1.0).settled().settled());
            let full_lock = |drive: Drive| {
                let mut turning = drive.with(|controls| controls.steer = 1.0);
                (
                    least(turning.watch(6.0, |drive| drive.chassis().up().y)).clamp(-1.0, 1.0).acos().to_degrees(),
                    turning,
                )
            };
            let (speed, (mut upright, mut turning)) = (forward_speed(&drive), full_lock(drive.clone()));
            if upright > 90.0 {
                tipped.push(format!("{} {}", row["name"], row["movement"]));
                (upright, turning) = full_lock(Drive::on_flat(&document).at(10.0).with_throttle(0.3));
            }
            drive.controls.lever = Lever::Reverse;
            let stop = drive.watch(20.0, |drive| forward_speed(drive)).iter().position(|&speed| speed < 0.0);
            let (stop, back, turn) = (
                stop.map_or(f32::NAN, |steps| steps as f32 * drive.world.dt()),
                forward_speed(&drive),
                turning.yaw_rate(),
            );
            let said = format!(
                "{} {}: rests at {rest:.3} m/s, reaches {speed:.1}, turns at {turn:.2} rad/s and {:.1} m/s leaning {upright:.0}°, \
                 stops in {stop:.1} s, backs at {back:.1}",
                row["name"],
                row["movement"],
                turning.chassis().speed()
            );
            println!("{said}");
            let believable = rest < 0.02
                && speed > 4.0
                && (0.15..3.5).contains(&turn)
                && upright < 60.0
                && stop < 10.0
                && back < -1.0;
            faults.extend((!believable).then_some(said));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
    // Its sliding tyres hold about 2 g, and half its track is only 1.6 times the height of its centre of mass.
    assert_eq!(tipped, ["HMMWV StdWheeled"]);
}
