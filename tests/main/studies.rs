//! `check`'s diagnosis, `sweep`, `tune` and `convert`.

use std::fs;

use crate::support::{G, REFERENCE, Ran, assert_near, bench, number, preset, skidpad_in};

/// A folder that holds the reference car as `car.ron`.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("car.ron"), REFERENCE).unwrap();
        Self(folder)
    }

    /// The arguments are parted by spaces.
    fn run(&self, line: &str) -> Ran {
        skidpad_in(self.0.path(), &line.split(' ').collect::<Vec<_>>())
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).display().to_string()
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }
}

#[test]
fn check_explains_a_fault_of_the_tune_and_its_fix_can_be_pasted_into_set() {
    let folder = Folder::new();
    folder.run("set sedan suspensions[0].spring.rate=6000 -o soft.ron");
    let problem = &folder.run("check soft.ron --json").json()["problems"][0];
    assert!(problem["message"].as_str().unwrap().contains("rests on its bump stops") && problem["line"].is_number());
    assert_eq!(problem["path"], "suspensions[0].spring.rate");
    folder.run(&format!("set soft.ron {}", problem["fix"][0].as_str().unwrap()));
    assert!(!folder.run("check soft.ron").out.contains("bump stops"));
}

#[test]
fn a_sweep_follows_hooke_s_law_over_a_grid() {
    let line = "sweep car.ron --vary suspensions[0].spring.rate=20000..40000 --vary body.parts[0].mass=800..1200 --steps 3 --only settle --json";
    let points = Folder::new().run(line).json()["points"].as_array().unwrap().clone();
    assert_eq!((points.len(), number(&points[1]["values"]["suspensions[0].spring.rate"])), (9, 30e3));
    for point in points {
        let (rate, mass) =
            (number(&point["values"]["suspensions[0].spring.rate"]), number(&point["values"]["body.parts[0].mass"]));
        assert_near!(
            number(&point["metrics"]["com_height_m"]),
            0.5981 - mass * f64::from(G) / (4.0 * rate),
            within = 5e-4
        );
    }
}

#[test]
fn tune_finds_the_torque_that_mechanics_gives_and_the_same_each_time() {
    let folder = Folder::new();
    let line = "tune car.ron --target time_to_60_kmh_s=7 --vary drivetrain.engine.max_torque --json -o out.ron";
    let (first, again) = (folder.run(line), folder.run(line));
    assert_eq!((first.status, &first.out), (0, &again.out));
    let torque = &first.json()["changes"][0]["to"];
    assert_near!(number(torque), (1200.0 + 4.0 / 0.09) * (60.0 / 3.6 / 7.0) * 0.3, percent = 1.0);
    assert_eq!(folder.read("out.ron"), REFERENCE.replace("max_torque: 1200.0", &format!("max_torque: {torque}")));
}

#[test]
fn an_unreachable_target_is_reported_with_how_close_it_came() {
    let ran = Folder::new()
        .run("tune car.ron --target time_to_60_kmh_s=1 --vary drivetrain.engine.max_torque=500..1500 --json");
    let target = &ran.json()["targets"][0];
    assert_eq!((ran.status, &target["met"], number(&ran.json()["changes"][0]["to"])), (1, &false.into(), 1500.0));
    assert_near!(number(&target["value"]), (1200.0 + 4.0 / 0.09) * (60.0 / 3.6) * 0.3 / 1500.0, percent = 1.0);
}

#[test]
fn studies_refuse_what_they_cannot_do_and_say_why() {
    let folder = Folder::new();
    for (line, status, words) in [
        ("tune car.ron --target top_sped_kmh=9 --vary gravity", 1, "Did you mean `top_speed_kmh`?"),
        ("tune car.ron --target top_speed_kmh=9,5 --vary gravity", 2, "decimal comma"),
        ("tune car.ron --target top_speed_kmh=9 --vary name", 1, "no number here"),
        ("sweep car.ron --vary gravity=1-5", 1, "two different numbers"),
        ("sweep car.ron --vary axles=1..5", 2, "one or two numbers"),
        ("convert boat boat.json", 1, "stands on its wheels"),
        ("convert car.ron car.ron", 1, "write over"),
        ("convert car.ron car.txt", 2, "--to"),
    ] {
        let ran = folder.run(line);
        assert!(ran.status == status && ran.err.contains(words), "{line}: {}", ran.err);
    }
    assert_eq!(folder.read("car.ron"), REFERENCE);
}

#[test]
fn converting_to_native_keeps_the_vehicle() {
    let folder = Folder::new();
    for name in ["jolt", "helicopter", "tank"] {
        folder.run(&format!("convert {name} out.ron"));
        assert_eq!(skidpad::open(folder.path("out.ron")).unwrap().blueprint(), preset(name, &[]).blueprint());
    }
}

/// `scripts/check-export` makes the same comparison in real Jolt.
#[test]
fn an_export_to_jolt_is_fitted_to_the_source_s_results() {
    let folder = Folder::new();
    for name in ["sedan", "hatchback", "sports", "six-wheeler"] {
        assert!(folder.run(&format!("convert {name} out.json")).out.contains("Lost: Combined slip"));
        let [source, jolt] =
            [name, &folder.path("out.json")].map(|file| bench(file, "settle,launch,brake,step_steer", &[]));
        for metric in ["brake_80_kmh_m", "yaw_rate_deg_s", "roll_deg", "com_height_m", "time_to_100_kmh_s"] {
            assert_near!(number(&jolt[metric]), number(&source[metric]), percent = 1.0);
        }
    }
}

/// `tests/export/playcanvas.mjs` runs such modules in the engine.
#[test]
fn a_playcanvas_module_collides_keeps_gravity_and_grip_and_says_how_to_step() {
    let folder = Folder::new();
    let edits = "stepRate=240 gravity=4.905 longitudinalImpulseMultiplier=10 transmission.mode=manual";
    folder.run(&format!("set jolt {edits} wheels[0].longitudinalFriction=[[0,0],[0.1,1.5]] -o a.json"));
    assert!(folder.run("convert a.json a.mjs").out.contains("Lost: The manual gearbox"));
    let module = folder.read("a.mjs");
    for option in [
        "stepping = { fixedStep: 4 / 240, subSteps: 4 }",
        "\"objectLayer\": physics.OBJ_LAYER_MOVING",
        "\"gravityFactor\": 0.5,",
        // Jolt takes the root of the curve.
        "0.1, 150])",
        "physics.TRANSMISSION_AUTO",
    ] {
        assert!(module.contains(option), "{option} is not in {module}");
    }
}

#[test]
fn names_stay_text_in_generated_code() {
    let folder = Folder::new();
    fs::write(folder.path("odd.ron"), REFERENCE.replace("\"Reference\"", r#""\"; evil(); */\n</script>""#)).unwrap();
    folder.run("convert odd.ron odd.mjs --rate 30");
    let module = folder.read("odd.mjs");
    assert!(module.contains(r#""name": "\"; evil(); */\n\u003c/script>","#) && module.matches("evil").count() == 1);
    folder.run("convert odd.ron odd.h --rate 30");
    assert!(!folder.read("odd.h").contains("evil") && folder.read("odd.json").contains("evil"));
}

#[test]
#[ignore = "needs ../shared"]
fn a_game_s_car_keeps_its_top_speed_in_jolt() {
    let folder = Folder::new();
    for file in [
        "etqw/files/base/vehicles/badger.vscript",
        "cry/files/hotw/Scripts/Entities/Vehicles/Implementations/Xml/HMMWV.xml",
    ] {
        let file = format!("{}/../shared/formats/{file}", env!("CARGO_MANIFEST_DIR"));
        skidpad_in(folder.0.path(), &["convert", &file, "out.json", "--rate", "60"]);
        let [source, jolt] =
            [file, folder.path("out.json")].map(|file| number(&bench(&file, "top_speed", &[])["top_speed_kmh"]));
        assert_near!(jolt, source, percent = 15.0);
    }
}
