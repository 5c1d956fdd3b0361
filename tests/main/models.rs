//! `skidpad new`, from models and from other vehicles.

use crate::support::{Workspace, assert_near, bench, number};

impl Workspace {
    fn number(&self, path: &str) -> f64 {
        number(&self.value("car.ron", path))
    }

    /// Gives how many wheels it has.
    fn makes_a_car(&self, arguments: &str) -> u64 {
        _ = std::fs::remove_file(self.path("car.ron"));
        self.succeeds(&format!("new car.ron {arguments}"));
        let checked = self.succeeds("check car.ron --json").json();
        assert_eq!(checked["problems"], serde_json::json!([]), "{arguments}");
        checked["wheels"].as_u64().unwrap()
    }

    fn bench(&self, only: &str) -> serde_json::Value {
        bench(self.path("car.ron").to_str().unwrap(), only, &[])
    }
}

#[test]
fn a_model_becomes_a_car_with_a_tune_for_each_end_whichever_is_driven() {
    let work = Workspace::with_fixtures();
    for (drive, shares) in [("front", [true, false]), ("rear", [false, true]), ("all", [true, true])] {
        assert_eq!(work.makes_a_car(&format!("--model buggy.gltf --length 4.4 --mass 1200 --drive {drive}")), 4);
        assert_eq!([0, 1].map(|axle| work.number(&format!("axles[{axle}].drive")) > 0.0), shares);
        let understeer = number(&work.bench("skidpad")["understeer_deg_per_g"]);
        assert!((1.0..5.0).contains(&understeer), "{understeer}°/g with {drive} drive");
    }
    assert_near!(work.number("tyres[0].radius"), 0.35 * 1.1, within = 0.001);
    assert_eq!(work.value("car.ron", "model.file"), "buggy.gltf");
    for path in ["suspensions[1].name", "tyres[1].name", "anti_roll_bars[1].axle"] {
        assert_eq!(work.value("car.ron", path), "rear");
    }
}

#[test]
fn a_copy_of_twice_the_mass_accelerates_stops_and_corners_as_the_original_does() {
    let work = Workspace::with_fixtures();
    let mass = number(&work.succeeds("check hatchback --json").json()["mass_kg"]);
    work.makes_a_car(&format!("--like hatchback --mass {}", 2.0 * mass));
    let only = "launch,brake,skidpad";
    let (original, copy) = (bench("hatchback", only, &[]), work.bench(only));
    for metric in ["time_to_100_kmh_s", "brake_80_kmh_m", "max_lateral_g"] {
        assert_near!(number(&copy[metric]) / number(&original[metric]), 1.0, within = 0.02);
    }
}

#[test]
fn a_model_takes_a_presets_tune() {
    let work = Workspace::with_fixtures();
    for like in ["sedan", "sports", "van", "offroader"] {
        assert_eq!(work.makes_a_car(&format!("--model buggy.gltf --like {like} --mass 1100")), 4);
        let [original, copy] = [bench(like, "launch", &[]), work.bench("launch")];
        assert_near!(number(&copy["time_to_100_kmh_s"]) / number(&original["time_to_100_kmh_s"]), 1.0, within = 0.15);
    }
}

#[test]
fn a_doubtful_car_is_questioned_and_a_file_is_not_written_over() {
    let work = Workspace::with_fixtures();
    let made = work.succeeds("new car.ron --model buggy.gltf --length 1.55 --mass 1300");
    assert!(made.out.contains("1.55 m long and weighs 1300 kg"), "{}", made.out);
    assert!(work.is_refused("new car.ron").contains("exists already"));
    assert!(work.is_refused("new other.ron --model nothing.glb").contains("nothing.glb"));
}

#[test]
#[ignore = "needs ../shared"]
fn every_export_of_the_box_car_gives_the_box_car() {
    let work = Workspace::copy_of("../shared/models");
    for name in ["plain", "mapping", "lights", "webp", "draco", "opaque_alpha0", "steered", "rigged", "rigged_moved"] {
        let scale = if name == "rigged_moved" { 0.5 } else { 1.0 };
        assert_eq!(work.makes_a_car(&format!("--model {name}.glb")), 4, "{name}");
        let wheelbase = work.number("axles[0].position[2]") - work.number("axles[1].position[2]");
        let found = [
            2.0 * work.number("axles[0].position[0]"),
            wheelbase,
            work.number("tyres[0].radius"),
            work.number("tyres[0].width"),
        ];
        assert!(
            found.iter().zip([1.6, 2.6, 0.33, 0.22]).all(|(found, right)| (found - scale * right).abs() < 0.003),
            "{name}: {found:?}"
        );
    }
}

#[test]
#[ignore = "needs ../shared"]
fn real_models_get_four_wheels_and_their_collision_shapes_are_hidden() {
    let work = Workspace::copy_of("../shared/models");
    for name in ["milktruck", "sketchbook_car"] {
        assert_eq!(work.makes_a_car(&format!("--model {name}.glb")), 4, "{name}");
        assert!(work.number("tyres[0].width") < 2.0 * work.number("tyres[0].radius"), "{name}");
    }
    assert!(work.read("car.ron").contains("hidden: ["));
}

#[test]
fn a_toy_is_made_and_a_preset_gives_its_tune_but_not_its_size() {
    let work = Workspace::with_fixtures();
    work.succeeds("new toy.ron --model buggy.gltf --length 0.4");
    for like in ["kart", "six-wheeler", "van"] {
        let made = work.succeeds(&format!("new {like}.ron --model buggy.gltf --like {like} --mass 900"));
        assert!(made.out.starts_with("4.00 m long") && !made.out.contains("nothing is named"), "{}", made.out);
    }
    assert!(work.is_refused("new bike.ron --model buggy.gltf --like motorcycle").contains("this is a bike"));
}
