//! The published BMW against the multi-body model of commonroad-vehicle-models 3.0.2, and what each lever does to it.

use crate::support::{Drive, G, assert_near, bench, edited, number};

const BMW: &str = "tests/fixtures/bmw.ron";

fn bmw(edits: &[&str]) -> skidpad::Document {
    edited(skidpad::open(BMW).unwrap(), edits)
}

#[test]
fn it_has_the_real_cars_mass_and_stance() {
    let car = bmw(&[]);
    assert_near!(car.blueprint().mass().total, 1093.3, percent = 0.01);
    let drive = Drive::on_flat(&car);
    assert_near!(drive.chassis().centre().y, 0.5749, within = 1e-3);
    assert_near!(drive.wheel(0).load, 1093.3 * G / 2.0 * 1.4227 / 2.5789, percent = 0.5);
}

#[test]
#[expect(clippy::approx_constant, reason = "0.318 is a published figure")]
fn it_corners_as_the_published_model_does() {
    // The model's own conditions.
    let car = bmw(&[
        "aero.drag_area=0",
        "tyres[0].rolling_resistance=0",
        "tyres[0].load_sensitivity=0",
        "steering.ackermann=0",
    ]);
    let table = [
        (10.0, 0.060, 0.2327, 0.235, 2.09),
        (20.0, 0.010, 0.0788, 0.160, 1.43),
        (20.0, 0.020, 0.1570, 0.318, 2.84),
        (20.0, 0.035, 0.2715, 0.543, 4.89),
        (30.0, 0.012, 0.1439, 0.437, 3.91),
    ];
    for (speed, steer, yaw_rate, lateral_g, roll) in table {
        let mut drive = Drive::on_flat(&car).at(speed);
        let (mut angle, dt) = (0.0f32, drive.world.dt());
        drive.watch(steer / 0.4 + 3.0, |drive| {
            angle = (angle + 0.4 * dt).min(steer);
            drive.controls.steer_angle = Some(angle);
        });
        assert_near!(drive.yaw_rate(), yaw_rate, percent = 5.0);
        assert_near!(drive.yaw_rate() * drive.chassis().speed() / G, lateral_g, percent = 5.0);
        assert_near!(-drive.chassis().roll().to_degrees(), roll, percent = 10.0);
    }
}

#[test]
fn front_bar_adds_understeer_and_rear_bar_takes_it_away() {
    let understeer = |edits: &[&str]| number(&bench(BMW, "skidpad", edits)["understeer_deg_per_g"]);
    let (front, standard, rear) = (
        understeer(&["anti_roll_bars[0].stiffness=40000"]),
        understeer(&[]),
        understeer(&["anti_roll_bars[1].stiffness=40000"]),
    );
    println!("understeer in °/g: front bar {front}, standard {standard}, rear bar {rear}");
    assert!(front > standard + 0.05 && rear < standard - 0.05);

    // The same, by turn alone: on one steering angle, a car that understeers more turns less.
    let yaw_rate = |edits: &[&str]| {
        let mut drive = Drive::on_flat(&bmw(edits)).at(20.0);
        drive.corner(20.0, 0.04, 5.0);
        drive.yaw_rate()
    };
    assert!(yaw_rate(&["anti_roll_bars[0].stiffness=40000"]) < 0.97 * yaw_rate(&[]));
    assert!(yaw_rate(&["anti_roll_bars[1].stiffness=40000"]) > 1.03 * yaw_rate(&[]));
}

/// What a front bar, a rear bar, 65% of the weight in front and rear toe-in each add to the understeer, in °/g.
fn levers(tyre: &[&str]) -> [f64; 4] {
    let understeer = |lever: &[&str]| number(&bench(BMW, "skidpad", &[tyre, lever].concat())["understeer_deg_per_g"]);
    let standard = understeer(&[]);
    [
        "anti_roll_bars[0].stiffness=40000",
        "anti_roll_bars[1].stiffness=40000",
        "body.centre_of_mass.position[2]=0.2536",
        "axles[1].toe_deg=0.3",
    ]
    .map(|lever| understeer(&[lever]) - standard)
}

#[test]
fn with_a_real_tyre_s_sensitivities_the_levers_are_as_strong_as_on_real_tyres() {
    // Between two measured tyres, for which a separate quasi-static model gives these ranges.
    let tyre =
        ["tyres[0].load_sensitivity=0.12", "tyres[0].stiffness_sensitivity=0.31", "tyres[0].grip.lateral.stiffness=15"];
    let ranges = [(0.12, 0.32), (-0.63, -0.38), (0.40, 0.65), (0.15, 0.25)];
    for (change, (low, high)) in levers(&tyre).into_iter().zip(ranges) {
        assert_near!(change, f64::midpoint(low, high), within = (high - low) / 2.0);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn on_a_measured_tyre_the_levers_are_those_of_a_separate_model() {
    let changes = levers(&["tyres[0].grip=../shared/formats/tir/mf_185_80R14.tir"]);
    for (change, expected) in changes.into_iter().zip([0.32, -0.63, 0.65, 0.20]) {
        assert_near!(change, expected, within = 0.05);
    }
}
