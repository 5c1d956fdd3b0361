//! Jolt's laws against real Jolt. `fixtures/jolt-results.json` holds what jolt-physics 1.1.2 did with each car.

use std::path::{Path, PathBuf};

use serde_json::Value;
use skidpad::glam::Vec3;

use crate::support::{Drive, assert_near, bench, edited, number, preset};

fn cars() -> impl Iterator<Item = (PathBuf, Value)> {
    let Value::Object(results) = serde_json::from_str(include_str!("../fixtures/jolt-results.json")).unwrap() else {
        panic!()
    };
    results.into_iter().map(|(name, results)| {
        (Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/fixtures/jolt/{name}.json")), results)
    })
}

/// At 60 Hz a launch is allowed as much as Jolt differs from itself when the mass changes in its fifth figure.
fn assert_bench_agrees(car: &Path, rate: &str, jolt: &Value) {
    println!("{} at {rate} Hz", car.display());
    let ours = bench(car.to_str().unwrap(), "settle,drop,launch,brake,step_steer", &[&format!("stepRate={rate}")]);
    assert_near!(number(&ours["com_height_m"]), number(&jolt["settle"]["comHeight"]), within = 0.15e-3);
    assert_near!(number(&ours["drop_low_point_m"]), number(&jolt["drop"]["minHeave"]), within = 0.2e-3);
    let at_60_and_240 = |slow: f64, fast: f64| if rate == "60" { slow } else { fast };
    let relative = [
        ("time_to_60_kmh_s", &jolt["throttle"]["timeTo60"], at_60_and_240(10.0, 1.5)),
        ("time_to_100_kmh_s", &jolt["throttle"]["timeTo100"], at_60_and_240(10.0, 1.0)),
        ("speed_at_20_s_kmh", &jolt["throttle"]["speedAt20"], at_60_and_240(1.5, 0.1)),
        ("brake_80_kmh_m", &jolt["brake"]["distance"], at_60_and_240(0.3, 0.05)),
        ("yaw_rate_deg_s", &jolt["stepSteer"]["yawRate"], 0.05),
        ("roll_deg", &jolt["stepSteer"]["roll"], 0.05),
    ];
    for (metric, theirs, percent) in relative {
        print!("{metric}: ");
        match theirs.as_f64() {
            Some(theirs) => assert_near!(number(&ours[metric]), theirs, percent = percent),
            None => assert!(ours[metric].is_null()),
        }
    }
}

#[test]
fn bench_results_agree_with_jolt_at_both_rates() {
    for (car, results) in cars() {
        for rate in ["60", "240"] {
            assert_bench_agrees(&car, rate, &results[rate]);
        }
    }
}

#[test]
fn inertia_suspension_lengths_and_the_whole_drop_agree_with_jolt() {
    for (car, results, rate) in
        cars().flat_map(|(car, results)| ["60", "240"].map(|rate| (car.clone(), results.clone(), rate)))
    {
        println!("{} at {rate} Hz", car.display());
        let document = edited(skidpad::open(&car).unwrap(), &[&format!("stepRate={rate}")]);
        for (row, column) in (0..3).flat_map(|row| (0..3).map(move |column| (row, column))) {
            assert_near!(
                document.blueprint().mass().inertia.col(column)[row],
                number(&results["inertia"][column][row]),
                within = 0.02
            );
        }
        let drive = Drive::on_flat(&document);
        for (index, wheel) in drive.wheels().iter().enumerate() {
            let longest =
                &document.properties(&format!("wheels[{index}].suspensionMaxLength").parse().unwrap()).unwrap()[0]
                    .value;
            assert_near!(
                number(longest) - f64::from(wheel.compression),
                number(&results[rate]["settle"]["suspensionLength"][index]),
                within = 0.15e-3
            );
        }
        let (rest, mut drive) = (drive.chassis().centre().y, drive.launched(Vec3::Y * 0.3, 0.0));
        for heave in &results[rate]["dropTrace"].as_array().unwrap()[1..] {
            drive.run(0.1);
            assert_near!(drive.chassis().centre().y - rest, number(heave), within = 0.2e-3);
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn shared_cars_agree_with_their_results_and_save_unchanged() {
    let shared = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/formats/jolt");
    let (folder, mut seen) = (tempfile::tempdir().unwrap(), 0);
    for car in std::fs::read_dir(shared.join("cars")).unwrap().map(|entry| entry.unwrap().path()) {
        let results: Value =
            serde_json::from_slice(&std::fs::read(shared.join("results").join(car.file_name().unwrap())).unwrap())
                .unwrap();
        for rate in ["60", "240"] {
            assert_bench_agrees(&car, rate, &results["metrics"][rate]);
        }
        let copy = folder.path().join("copy.json");
        skidpad::open(&car).unwrap().save_as(&copy).unwrap();
        assert_eq!(std::fs::read(copy).unwrap(), std::fs::read(car).unwrap());
        seen += 1;
    }
    assert!(seen >= 6);
}

#[test]
fn what_a_file_leaves_out_takes_jolts_defaults() {
    let bare = skidpad::from_text("bare.json", r#"{"wheels": [{}]}"#).unwrap();
    let value = |path: &str| bare.properties(&path.parse().unwrap()).unwrap()[0].value.clone();
    let defaults = [
        ("stepRate", 60.0),
        ("chassis.linearDamping", 0.05),
        ("wheels[0].suspensionMaxLength", 0.5),
        ("wheels[0].spring.frequency", 1.5),
        ("wheels[0].inertia", 0.9),
        ("wheels[0].maxSteerAngle", 1.2217),
        ("wheels[0].maxHandBrakeTorque", 4000.0),
        ("wheels[0].lateralFriction[1][0]", 3.0),
        ("engine.maxTorque", 500.0),
        ("transmission.gearRatios[0]", 2.66),
    ];
    for (path, default) in defaults {
        assert_near!(number(&value(path)), default, percent = 0.01);
    }
}

#[test]
fn every_wheel_setting_changes_the_run() {
    let ending = |edits: &[&str]| {
        let base = [
            "castType=cylinder",
            "wheels[0].enableSuspensionForcePoint=true",
            "wheels[0].suspensionForcePoint=[0.78, -0.6, 1.35]",
        ];
        let mut drive =
            Drive::on_flat(&preset("jolt", &[&base, edits].concat())).launched(Vec3::Y * 0.5, 15.0).with_throttle(0.5);
        drive.controls.steer = 0.4;
        drive.run(2.0);
        (drive.controls.brake, drive.controls.handbrake) = (0.2, 0.1);
        drive.run(1.0);
        drive.world.origin()
    };
    let changes = [
        "position[1]=-0.12",
        "suspensionDirection[0]=0.1",
        "steeringAxis[2]=-0.3",
        "wheelUp[0]=0.1",
        "wheelForward[0]=0.05",
        "enableSuspensionForcePoint=false",
        "suspensionForcePoint[1]=-0.3",
        "radius=0.35",
        "width=0.4",
        "inertia=3",
        "angularDamping=2",
        "suspensionMinLength=0.2",
        "suspensionMaxLength=0.36",
        "suspensionPreloadLength=0.05",
        "spring.frequency=2.5",
        "spring.damping=0.2",
        "spring.mode=stiffness",
        "maxSteerAngle=0.3",
        "maxBrakeTorque=300",
        "maxHandBrakeTorque=3000",
        "longitudinalFriction[1][1]=0.2",
        "lateralFriction[1][1]=0.3",
    ];
    let unchanged = ending(&[]);
    for change in changes {
        assert!(ending(&[&format!("wheels[0].{change}")]).distance(unchanged) > 1e-3, "{change} did nothing");
    }
}

#[test]
fn car_built_along_other_axes_drives_the_same() {
    // The same car with +X forward: what was (x, y, z) is (z, y, −x).
    let mut edits = vec!["forward=[1, 0, 0]".to_owned(), "chassis.halfExtents=[2.1, 0.3, 0.85]".to_owned()];
    for (index, (x, z)) in [(0.78, 1.35), (-0.78, 1.35), (0.78, -1.35), (-0.78, -1.35)].into_iter().enumerate() {
        edits.extend([
            format!("wheels[{index}].position=[{z}, -0.1, {}]", -x),
            format!("wheels[{index}].wheelForward=[1, 0, 0]"),
        ]);
    }
    // Wheels on the edge of locking are chaotic under Jolt's law, and would magnify rounding. These lock at once.
    let brakes = [0, 1, 2, 3].map(|index| format!("wheels[{index}].maxBrakeTorque=9000"));
    let [turned, plain] = [&edits[..], &[]].map(|edits| {
        bench("jolt", "brake,step_steer", &edits.iter().chain(&brakes).map(String::as_str).collect::<Vec<_>>())
    });
    for metric in ["brake_80_kmh_m", "yaw_rate_deg_s", "roll_deg"] {
        assert_near!(number(&turned[metric]), number(&plain[metric]), percent = 0.1);
    }
}
