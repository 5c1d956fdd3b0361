//! Laps, figures over a stretch, and a game's log.

use super::*;

#[test]
fn laps_are_timed_and_overlaid_and_another_vehicle_has_a_past_of_its_own() {
    let mut user = User::starts();
    user.clicks("Analyse workspace");
    user.clicks("Let the autopilot lap");
    while user.state().sandbox.session.laps().len() < 2 {
        user.harness.state_mut().state.sandbox.advance(5.0, Default::default());
        assert!(user.state().sandbox.session.time() < 400.0);
    }
    user.waits(0.2);
    let session = &user.state().sandbox.session;
    // The flying lap, against when the record passed the distance of a lap before its end.
    let (lap, record) = (&session.laps()[1], &session.lead().run.telemetry);
    let end = record.sample(crate::sim::telemetry::Along::Time, lap.began + lap.time).unwrap();
    let start =
        end.at(crate::sim::telemetry::Along::Distance) - f64::from(crate::sim::proving_ground::circuit().length());
    assert!((record.time_at(start).unwrap() - lap.began).abs() < 0.02 && lap.time < session.laps()[0].time);
    assert!(user.sees("Lap 2: ") && user.sees("Time behind the other lap curve"));
    for page in ["Scatter", "Histogram", "Figures"] {
        user.clicks(page);
    }
    let loads = |user: &User| -> Vec<f64> {
        let label = user.reads("FL Load N: ").unwrap();
        label.split(' ').filter_map(|word| word.parse().ok()).collect()
    };
    assert!(matches!(loads(&user)[..], [least, most, mean] if least < mean && mean < most && most < 7000.0));

    user.presses(Modifiers::NONE, Key::P);
    user.picks("Garage", "Drive the tank preset");
    let record = &user.state().sandbox.session.lead().run.telemetry;
    assert_eq!(record.samples(0.0..=1e9, 100).count(), 1);
    assert!(user.sees("Lap 2: "));
}

#[test]
fn a_log_is_matched_once_and_its_inputs_are_driven_again() {
    let mut user = User::starts();
    // Full brakes from 90 km/h, at the 0.95 g of a road car with ABS.
    let row = |tenth: i32| {
        let speed = 25.0 - 9.3 * f64::from(tenth) / 10.0;
        format!("{};{speed:.2};1\r\n", 100 * tenth).replace('.', ",")
    };
    let text = format!("\u{feff}Time (ms);Tempo (m/s);Brake\r\n{}", (0..20).map(row).collect::<String>());
    std::fs::write(user.file("game.csv"), text).unwrap();
    for is_known in [false, true] {
        user.picks("File", "Open a game's log…");
        user.types_path(&user.file("game.csv"));
        if !is_known {
            user.clicks("Columns");
            user.picks("Meaning of Tempo (m/s)", "Speed");
            user.clicks("Overlay");
        }
        user.waits_until(|user| user.sees("km/h apart"));
        let apart: f64 = user.reads("km/h apart").unwrap().split(' ').next().unwrap().parse().unwrap();
        assert!(apart < 3.0, "{apart}");
    }
}
