//! `curves`, bounds as targets, and `compare --only`.

use crate::support::{Workspace, assert_near, number, skidpad};

#[test]
fn friction_is_the_published_formula_at_the_rated_load() {
    let printed = skidpad(&["curves", "sedan", "--only", "lateral_friction", "--load", "2.68kN", "--json"]).json();
    let curve = &printed["curves"][0];
    assert!(curve["id"] == "lateral_friction" && curve["x_unit"] == "°" && curve["series"][1]["name"] == "Rear");
    for point in curve["series"][0]["points"].as_array().unwrap() {
        let x = 21.92 / (1.3507 * 1.0489) * number(&point[0]).to_radians();
        assert_near!(number(&point[1]), 1.0489 * (1.3507 * (x + 0.00747 * (x - x.atan())).atan()).sin(), within = 1e-5);
    }
    assert_near!(number(&curve["series"][0]["peak"][1]), 1.0489, within = 1e-5);
}

#[test]
fn curves_are_written_again_but_never_over_another_file() {
    let folder = Workspace::with_fixtures();
    for _ in 0..2 {
        folder.succeeds("curves sedan jolt --csv out --svg out");
    }
    assert!(folder.read("out/torque.csv").contains("4300,170,sedan: Full throttle"));
    roxmltree::Document::parse(&folder.read("out/damper.svg")).unwrap();
    folder.write("out/spring.csv", "my own");
    assert!(folder.is_refused("curves sedan --csv out").contains("spring.csv"));
}

#[test]
fn a_bound_is_met_outright_and_one_that_holds_already_changes_nothing() {
    let tune = |target| {
        skidpad(&["tune", "sedan", "--target", target, "--vary", "drivetrain.engine.max_torque", "--json"]).json()
    };
    let found = tune("time_to_100_kmh_s<8");
    assert!(found["met"] == true && (7.0..=8.0).contains(&number(&found["targets"][0]["value"])), "{found}");
    assert_eq!(tune("time_to_100_kmh_s<30")["changes"].as_array().unwrap().len(), 0);
}

#[test]
fn compare_runs_only_what_is_asked_and_gives_the_specs() {
    let ran = skidpad(&["compare", "tests/fixtures/reference.ron", "jolt", "--only", "brake", "--json"]);
    let first = &ran.json()["vehicles"][0];
    assert_eq!(first["metrics"].as_object().unwrap().keys().collect::<Vec<_>>(), ["brake_80_kmh_m"]);
    let height = crate::support::bench("tests/fixtures/reference.ron", "settle", &[]);
    assert_near!(number(&first["specs"]["com_height_m"]), number(&height["com_height_m"]), within = 0.002);
}
