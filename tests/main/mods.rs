//! Working on many vehicles at once: `table`, `set` on several, and driving like another.

use serde_json::{Value, json};

use crate::support::{Workspace, bench, number, slashed};

const BUGGY: &str = "unreal/Garage/Classes/Buggy.uc";
const MULE: &str = "etqw/base/vehicles/mule.vscript";

fn with_two_cars() -> Workspace {
    let work = Workspace::with_fixtures();
    work.write("cars/notes.txt", "not a vehicle");
    work.write("cars/package.json", r#"{"private": true}"#);
    work.succeeds("set sedan -o cars/a.ron");
    work.succeeds("set sports -o cars/b.ron");
    work
}

#[test]
fn a_table_gives_each_vehicle_what_the_bench_does_and_a_bad_file_a_row() {
    let work = with_two_cars();
    work.write("cars/broken.ron", "(\n  name: \"x\",\n  axles: [");
    let line = "table cars --only brake --show brakes.torque --show axles[*].steer --json";
    let rows = work.succeeds(line).json()["vehicles"].as_array().unwrap().clone();
    assert_eq!(
        rows.iter().map(|row| slashed(row["file"].as_str().unwrap())).collect::<Vec<_>>(),
        ["cars/a.ron", "cars/b.ron", "cars/broken.ron"]
    );
    assert_eq!(rows[1]["metrics"], bench("sports", "brake", &[]));
    assert_eq!(rows[0]["values"]["brakes.torque"], work.value("cars/a.ron", "brakes.torque"));
    assert_eq!(rows[0]["values"]["axles[*].steer"], json!([1.0, 0.0]));
    assert!(rows[0]["error"].is_null() && rows[2]["error"].as_str().unwrap().contains("broken.ron:3"));

    // Results that are kept must not outlast the tune.
    work.succeeds("set cars/b.ron brakes.torque*=0.2");
    let again = work.succeeds(line).json()["vehicles"].clone();
    assert_eq!(again[0], rows[0]);
    assert_eq!(again[1]["metrics"], bench("sports", "brake", &["brakes.torque*=0.2"]));
    assert_ne!(again[1]["metrics"], rows[1]["metrics"]);
    assert!(work.is_refused("table cars --only none --show brakes.torq").contains("torque"));
}

#[test]
fn a_tables_text_cannot_become_a_formula_and_it_replaces_no_vehicle() {
    let work = with_two_cars();
    work.succeeds("set cars/a.ron name==1+1 axles[0].camber_deg=-1.5");
    work.succeeds("table cars --only none --show name --show axles[0].camber_deg --csv out.csv");
    assert_eq!(slashed(&work.read("out.csv")).lines().nth(1), Some("cars/a.ron,'=1+1,native,'=1+1,-1.5,"));
    work.is_refused("table cars --only none --csv cars/a.ron");
}

#[test]
fn several_files_are_changed_together_or_not_at_all() {
    let work = with_two_cars();
    let travel = |file: &str| number(&work.value(file, "suspensions[1].travel"));
    let (before, old) = (work.files(), ["cars/a.ron", "cars/b.ron"].map(travel));
    let preview = work.succeeds("set cars suspensions[*].travel+=2cm --dry-run").out;
    assert_eq!(preview.lines().filter(|line| line.starts_with("+++ ")).count(), 2);
    assert_eq!(work.files(), before);
    assert!(work.is_refused(&format!("set cars/a.ron {BUGGY} gravity=5")).contains("Buggy.uc"));
    work.succeeds("set cars/a.ron cars/b.ron cars/a.ron suspensions[*].travel+=2cm suspensions[1].travel*=2");
    for (file, old) in ["cars/a.ron", "cars/b.ron"].into_iter().zip(old) {
        assert!((travel(file) - 2.0 * (old + 0.02)).abs() < 1e-6);
    }
}

#[test]
fn a_factor_scales_a_list_and_a_curves_heights_and_says_what_it_cannot() {
    let work = with_two_cars();
    work.succeeds(
        "set cars/a.ron drivetrain.gearbox.ratios=[3,2,1] drivetrain.gearbox.ratios*=1.1 steering.lock_at_speed*=0.5",
    );
    let numbers = |path: &str| -> Vec<Value> {
        let rows = work.succeeds(&format!("get cars/a.ron {path} --json")).json();
        rows.as_array().unwrap().iter().map(|row| row["value"].clone()).collect()
    };
    assert_eq!(numbers("drivetrain.gearbox.ratios"), [3.3, 2.2, 1.1]);
    assert_eq!(numbers("steering.lock_at_speed[1]"), [25.0, 0.4]);
    for (assignment, cause) in
        [("name*=2", "need a number"), ("gravity*=1,5", "decimal comma"), ("gravity[*]=1", "not a list")]
    {
        assert!(work.is_refused(&format!("set cars/a.ron {assignment}")).contains(cause), "{assignment}");
    }
}

#[test]
fn a_value_that_vehicles_share_is_scaled_once() {
    let work = Workspace::with_fixtures();
    let child = "unreal/Garage/Classes/Child.uc";
    work.write(child, "class Child extends Buggy;\n\ndefaultproperties\n{\n}\n");
    let (before, mass) = (work.files(), number(&work.value(BUGGY, "VehicleMass")));
    work.succeeds(&format!("set {child} {BUGGY} VehicleMass*=2"));
    assert_eq!(number(&work.value(child, "VehicleMass")), 2.0 * mass);
    assert_eq!(work.files()[child], before[child], "it inherits the change");

    let rows = work.succeeds(&format!("get {MULE} wheel[0] --json")).json();
    let is_shared = |row: &&Value| row["origin"] == "template" && row["value"].as_f64() > Some(0.0);
    let shared = rows.as_array().unwrap().iter().find(is_shared).unwrap();
    let path = shared["path"].as_str().unwrap();
    work.succeeds(&format!("set {MULE} {}*=2", path.replace("wheel[0]", "wheel[*]")));
    assert_eq!(number(&work.value(MULE, path)), 2.0 * number(&shared["value"]));
}

#[test]
fn items_are_added_before_the_assignments_and_removed_by_their_first_indices() {
    let work = with_two_cars();
    work.succeeds("set cars/a.ron drivetrain.gearbox.ratios=[4,3,2,1]");
    let gears = "drivetrain.gearbox.ratios";
    work.succeeds(&format!("set cars/a.ron {gears}[4]=0.5 --add {gears} --remove {gears}[0] --remove {gears}[2]"));
    let left = [0, 1, 2].map(|gear| number(&work.value("cars/a.ron", &format!("{gears}[{gear}]"))));
    assert_eq!(left, [3.0, 1.0, 0.5]);
    assert!(work.is_refused("set cars/a.ron --add gravity").contains("cannot be added"));
}

#[test]
fn a_base_that_is_not_there_is_refused_before_or_after_the_subcommand() {
    let work = Workspace::with_fixtures();
    for line in ["--base nowhere check sedan", "check sedan --base nowhere"] {
        assert!(work.is_refused(line).contains("base game"));
    }
}

#[test]
fn a_games_vehicle_is_made_to_drive_like_a_preset_and_keeps_its_mass() {
    let work = Workspace::with_fixtures();
    let tuned = "etqw/base/vehicles/tuned.vscript";
    work.succeeds(&format!("tune {MULE} --like van --only top_speed,turning_circle -o {tuned}"));
    let only = "top_speed,turning_circle";
    let (wanted, got) = (bench("van", only, &[]), bench(work.path(tuned).to_str().unwrap(), only, &[]));
    for (id, wanted) in wanted.as_object().unwrap() {
        assert!((number(&got[id]) / number(wanted) - 1.0).abs() <= 0.02, "{id}: {got}");
    }
    let mass = |file: &str| work.succeeds(&format!("check {file} --json")).json()["mass_kg"].clone();
    assert_eq!(mass(tuned), mass(MULE));
}

#[test]
fn a_folders_vehicles_that_lack_a_path_are_passed_over_unless_they_all_do() {
    let work = with_two_cars();
    work.write("cars/Buggy.uc", work.read(BUGGY));
    let said = work.succeeds("set cars VehicleMass/=2 gravity-=0.81").err;
    assert!(said.contains("passes over 2 vehicles") && said.contains("passes over 1 vehicle "), "{said}");
    assert_eq!([work.value("cars/Buggy.uc", "VehicleMass"), work.value("cars/b.ron", "gravity")], [2.0, 9.0]);
    assert!(work.is_refused("set cars gravity=5 VehicleMas*=2").contains("Did you mean"));
    assert!(work.is_refused("set cars gravity/=0").contains("no finite number"));
}

#[test]
fn what_only_stands_in_for_a_missing_class_is_not_written_as_real() {
    let work = Workspace::with_fixtures();
    work.write(
        "Orphan.uc",
        "class Orphan extends LostTruck;\ndefaultproperties\n{\nVehicleMass=4\nWheelSoftness=0.03\n}\n",
    );
    for change in ["Health*=1.1", "Wheels[*].WheelRadius*=1.1", "Wheels[0].WheelRadius=30", "KParams.KCOMOffset.Z=-1"] {
        assert!(work.is_refused(&format!("set Orphan.uc {change}")).contains("LostTruck"), "{change}");
    }
    work.succeeds("set Orphan.uc Health=500 VehicleMass*=2");
    let lent = "KParams=KarmaParamsRBFull'Lost.LostTruck.KParams0'";
    work.write("Lent.uc", format!("class Lent extends ONSWheeledCraft;\ndefaultproperties\n{{\n{lent}\n}}\n"));
    assert!(work.is_refused("set Lent.uc KParams.KCOMOffset.Z=-1").contains("LostTruck"));
}
