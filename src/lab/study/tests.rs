use super::{
    Knob, Progress, influence, metric_named, tuned,
    tuner::{self, Target},
};

const REFERENCE: &str = include_str!("../../../tests/fixtures/reference.ron");

#[test]
fn influence_finds_what_mechanics_says_and_which_way() {
    let car = crate::from_text("car.ron", REFERENCE).unwrap();
    let metric = metric_named(car.blueprint(), "com_height_m").unwrap();
    let found = influence::of(&car, metric, &Progress::default()).unwrap().all;
    let change = |path: &str| found.iter().find(|item| item.knob.path.to_string() == path).map(|item| item.change);
    // The springs sag by 98.1 mm, and a tenth more rate takes an eleventh off that.
    assert!((change("suspensions[0].spring.rate").unwrap() - 0.0981 / 11.0).abs() < 2e-4);
    assert!((change("body.parts[0].mass").unwrap() + 0.00981).abs() < 2e-4);
    assert_eq!(change("brakes.torque"), None);
    assert!(found.is_sorted_by(|a, b| a.change.abs() >= b.change.abs()));
}

/// The targets are taken from a tune that is drawn at random, so a solution is known to exist.
#[test]
fn three_targets_over_six_properties_are_met_within_two_percent() {
    let mut seed = 7u32;
    let mut random = || {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        f64::from(seed >> 8) / f64::from(1 << 23) - 1.0
    };
    let paths = [
        "drivetrain.engine.max_torque",
        "drivetrain.gearbox.final_drive",
        "anti_roll_bars[0].stiffness",
        "anti_roll_bars[1].stiffness",
        "aero.drag_area",
        "tyres[0].load_sensitivity",
    ];
    for name in ["sedan", "hatchback", "sports"] {
        let car = crate::open(name).unwrap();
        let knobs: Vec<Knob> = paths.iter().flat_map(|path| Knob::parse(&car, path).unwrap()).collect();
        let hidden: Vec<f64> = knobs.iter().map(|knob| knob.nudged(4.0 * random())).collect();
        let metrics = ["time_to_100_kmh_s", "roll_deg_per_g", "understeer_deg_per_g"]
            .map(|id| metric_named(car.blueprint(), id).unwrap());
        let measure =
            |values: &[f64]| Progress::default().measure(&tuned(&car, &knobs, values).unwrap(), &metrics).unwrap();
        let targets: Vec<_> = metrics
            .iter()
            .zip(measure(&hidden))
            .map(|(&metric, value)| Target::equal(metric, value.unwrap()))
            .collect();

        let progress = Progress::default();
        let found = tuner::tune(&car, &knobs, &targets, &progress).unwrap();
        for (target, outcome) in targets.iter().zip(measure(&found.values)) {
            let share = outcome.unwrap() / target.value;
            println!(
                "{name}: {} = {} is met at {share:.4} after {} tunes",
                target.metric.id,
                target.value,
                progress.tried().0
            );
            assert!((share - 1.0).abs() <= 0.02);
        }
    }
}

#[test]
fn a_study_can_be_called_off() {
    let (car, progress) = (crate::open("sedan").unwrap(), Progress { cancelled: true.into(), ..Progress::default() });
    let target = Target::equal(metric_named(car.blueprint(), "lap_s").unwrap(), 50.0);
    assert_eq!(tuner::tune(&car, &Knob::parse(&car, "aero").unwrap(), &[target], &progress), None);
}

#[test]
fn a_result_that_is_missing_is_brought_about_and_a_tall_car_is_tuned_never_to_tip() {
    let mut slow = crate::open("sedan").unwrap();
    slow.assign(&["drivetrain.engine.max_torque=70"]).unwrap();
    let metric = metric_named(slow.blueprint(), "time_to_100_kmh_s").unwrap();
    let found = influence::of(&slow, metric, &Progress::default()).unwrap();
    let has_more_torque =
        |it: &influence::Influence| it.knob.path.to_string().ends_with("max_torque") && it.tried > 70.0;
    assert!(found.missing.is_some() && found.all.iter().any(has_more_torque));

    let mut tall = crate::open("sedan").unwrap();
    tall.assign(&["body.centre_of_mass.position[1]=0.9"]).unwrap();
    let metric = metric_named(tall.blueprint(), "tip_speed_kmh").unwrap();
    let target = Target { metric, bound: tuner::Bound::Never, value: 0.0 };
    let knobs = Knob::parse(&tall, "body.centre_of_mass.position[1]=0.4..0.9").unwrap();
    let found = tuner::tune(&tall, &knobs, &[target], &Progress::default()).unwrap();
    // It slides before it tips only if its mass is lower than half its track over its grip.
    assert!(target.is_met(&found.outcomes[0]) && found.outcomes[0].is_err() && found.values[0] < 0.75, "{found:?}");
}
