//! Each preset is like its kind, and the assists do what they say.

use crate::support::{Drive, assert_near, bench, number, preset};

fn understeer(name: &str, edits: &[&str]) -> f64 {
    number(&bench(name, "skidpad", edits)["understeer_deg_per_g"])
}

#[test]
fn each_car_understeers_as_its_kind_does() {
    for (name, low, high) in [("sedan", 1.0, 3.0), ("hatchback", 2.0, 4.5), ("van", 2.0, 5.0), ("sports", 0.7, 2.0)] {
        assert_near!(understeer(name, &[]), f64::midpoint(low, high), within = (high - low) / 2.0);
    }
}

#[test]
fn a_stiff_rear_bar_takes_much_of_the_sedan_s_understeer() {
    assert!(understeer("sedan", &[]) - understeer("sedan", &["anti_roll_bars[1].stiffness=40000"]) >= 0.35);
}

#[test]
fn the_rally_car_holds_a_drift_and_comes_out_of_it() {
    let drift = bench("rally", "drift", &[]);
    assert!(number(&drift["drift_angle_deg"]) > 15.0 && number(&drift["drift_recovery_s"]) < 2.0, "{drift}");
}

#[test]
fn the_hatchback_tucks_in_when_the_throttle_is_lifted() {
    let mut drive = Drive::on_flat(&preset("hatchback", &[])).at(17.0).with_throttle(0.5);
    drive.corner(17.0, 0.085, 4.0);
    let curvature = |drive: &Drive| drive.yaw_rate() / drive.chassis().speed();
    let before = curvature(&drive);
    // The speed is held, or slowing alone would tighten the line.
    drive.controls.throttle = 0.0;
    drive.corner(17.0, 0.085, 1.0);
    assert!(curvature(&drive) > 1.08 * before, "from {before} to {}", curvature(&drive));
    drive.run(3.0);
    assert!(drive.chassis().slide().abs() < 0.2, "it must not spin");
}

fn holds_each_angle(file: &str) {
    for angle in [20.0, 30.0, 45.0] {
        let drift = bench(file, "drift", &["assists.drift_hold=1", &format!("assists.drift_angle_deg={angle}")]);
        assert_near!(number(&drift["drift_angle_deg"]), angle, within = 4.0);
    }
}

#[test]
fn the_drift_angle_is_held_whatever_the_drive_the_keys_limit_and_traction_control() {
    ["drift", "rally", "sports", "arcade"].into_iter().for_each(holds_each_angle);
    let limited = bench("drift", "drift", &["input.key_limit_g=0.8"]);
    assert_near!(number(&limited["drift_angle_deg"]), 30.0, within = 4.0);
}

#[test]
#[ignore = "needs ../shared"]
fn an_imported_muscle_car_holds_its_drift_angle() {
    holds_each_angle("../shared/faults/muscle.ron");
}
