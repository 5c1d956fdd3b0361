//! A metric is right, or null with the reason, and a trial is what saving gives.

use serde_json::Value;

use crate::support::{Workspace, assert_near, bench, number, skidpad};

const REFERENCE: &str = "tests/fixtures/reference.ron";
const MULE: &str = "etqw/base/vehicles/mule.vscript";
/// Front tyres that need 8° for 1 g and rear tyres that need 5°, so that it understeers by 3°/g.
const SOFTER_FRONT: [&str; 2] = [
    r#"tyres=[(grip: Curves(lateral: [(0, 0), (5, 1)])), (name: "soft", grip: Curves(lateral: [(0, 0), (8, 1)]))]"#,
    "axles[0].tyre=soft",
];

fn reasons(file: &str, only: &str, rest: &[&str]) -> Value {
    skidpad(&[&["test", file, "--json", "--only", only], rest].concat()).json()["reasons"].clone()
}

#[test]
fn a_car_that_tips_over_has_no_braking_distance() {
    let reasons = reasons("sedan", "brake", &["--set", "body.centre_of_mass.position[1]=2"]);
    assert_eq!(reasons["brake_80_kmh_m"], "it tipped over");
}

#[test]
fn a_car_that_never_comes_to_rest_has_no_resting_height() {
    let reasons = reasons(REFERENCE, "settle,clearance", &["--set", "suspensions[0].spring.damping=0"]);
    assert!(
        ["com_height_m", "clearance_m"].iter().all(|id| reasons[id] == "it was still moving after 30 s"),
        "{reasons}"
    );
}

#[test]
fn top_speed_is_not_below_a_speed_that_was_reached() {
    // A long change of gear holds the speed for longer than the bench waits for it to rise.
    let slow_shift = ["drivetrain.gearbox.shift_time=5"];
    for (file, edits) in [("sedan", &slow_shift[..]), ("kart", &[]), ("tank", &[]), ("boat", &[])] {
        let metrics = bench(file, "launch,top_speed", edits);
        assert!(number(&metrics["top_speed_kmh"]) >= number(&metrics["speed_at_20_s_kmh"]), "{file}: {metrics}");
    }
}

#[test]
fn toughness_counts_the_hull_s_health_whatever_zone_covers_its_side() {
    let zones = r#"damage.zones=[
        (name: "hull", hull: true, whole_vehicle: true, health: 1000, triggers: [(from: 1, behaviour: Destroy)]),
        (name: "door", health: 50, hull_share: 0.1, size: (5, 5, 5)),
    ]"#;
    assert_eq!(bench(REFERENCE, "toughness", &[zones])["hits_to_destroy_bullet"], 10.0);
}

#[test]
fn one_car_has_one_understeer_and_one_yaw_rate_however_its_steering_is_shared_out() {
    let measure = |edits: &[&str]| bench(REFERENCE, "skidpad,step_steer", &[&SOFTER_FRONT, edits].concat());
    let plain = measure(&[]);
    let understeer = number(&plain["understeer_deg_per_g"]);
    assert_near!(understeer, 3.0, percent = 5.0);
    for steering in
        [&["axles[0].steer=0.5", "steering.max_angle_deg=70"][..], &["axles[1].steer=-0.3"], &["axles[1].steer=0.3"]]
    {
        let metrics = measure(steering);
        assert_near!(number(&metrics["understeer_deg_per_g"]), understeer, percent = 2.0);
        assert_near!(number(&metrics["yaw_rate_deg_s"]), number(&plain["yaw_rate_deg_s"]), percent = 1.0);
    }
}

#[test]
fn a_locked_differential_reads_as_more_understeer() {
    for (name, axle) in [("sedan", 1), ("hatchback", 0), ("sports", 1), ("kart", 1)] {
        let [open, locked] = ["Open", "Locked"].map(|kind| {
            number(&bench(name, "skidpad", &[&format!("axles[{axle}].differential={kind}")])["understeer_deg_per_g"])
        });
        assert!(locked > open, "{name}: {locked} against {open}");
    }
}

#[test]
fn a_car_that_cannot_be_held_on_the_circle_has_no_negative_limit() {
    let limit = &bench("sedan", "skidpad", &["axles[0].steer=0", "axles[1].steer=-1"])["max_lateral_g"];
    assert!(limit.as_f64().is_none_or(|limit| limit > 0.0), "{limit}");
}

#[test]
fn a_trial_of_a_template_s_value_is_what_saving_gives() {
    let work = Workspace::with_fixtures();
    let spring = "wheel[0].suspensionKCompress";
    let tried = work.succeeds(&format!("test {MULE} --only settle --json --set {spring}=5000")).json();
    let both = format!("--vary {spring}=5000..9000 --vary wheel[1].suspensionKCompress=1000..2000");
    let swept = work.succeeds(&format!("sweep {MULE} --only settle --json --steps 2 {both}")).json();
    work.succeeds(&format!("set {MULE} {spring}=5000"));
    let saved = work.succeeds(&format!("test {MULE} --only settle --json")).json();
    assert_eq!([&tried["metrics"], &swept["points"][0]["metrics"]], [&saved["metrics"]; 2]);
}

#[test]
fn the_tuner_gets_as_near_to_a_far_target_as_it_can_and_prefers_any_result_to_none() {
    let torque = "drivetrain.engine.max_torque";
    let found = skidpad(&["tune", "sedan", "--target", "time_to_100_kmh_s=1", "--vary", torque, "--json"]).json();
    assert!(number(&found["targets"][0]["value"]) < number(&found["targets"][0]["before"]), "{found}");
}

#[test]
fn the_tuner_leaves_alone_what_does_not_help() {
    let varied = ["drivetrain.engine.max_torque", "assists.air_control", "brakes.torque"].map(|path| ["--vary", path]);
    // The target is out of reach, so the search starts afresh from scattered tunes.
    let line = [&["tune", "sedan", "--target", "time_to_60_kmh_s=1", "--json"][..], &varied.concat()].concat();
    let changes = skidpad(&line).json()["changes"].clone();
    assert_eq!(changes.as_array().unwrap().iter().map(|change| &change["path"]).collect::<Vec<_>>(), [varied[0][1]]);
}
