use super::{
    Plot, Point, between,
    handling::{Handling, combined_slip},
    keys::Changes,
    shaping::Shaper,
    starts::STARTS,
    upkeep::{carry_over, hold_ride_height, unshare},
};
use crate::{
    Document,
    document::{Edit, Origin},
    lab::{
        sheet::Sheet,
        study::{Progress, metric_named},
    },
    model::Path,
};

const CARS: [&str; 8] = [
    "sedan",
    "jolt",
    "arcade",
    "tests/fixtures/reference.ron",
    "tests/fixtures/etqw/base/vehicles/mule.vscript",
    "tests/fixtures/unreal/Garage/Classes/Buggy.uc",
    "tests/fixtures/unreal/Garage/Classes/Kart.uc",
    "tests/fixtures/cry/Scripts/Entities/Vehicles/Implementations/Xml/Jeep.xml",
];

fn open(name: &str) -> Document {
    crate::open(name).unwrap()
}

fn shaped(document: &Document, plot: Plot, axle: Option<usize>, shape: impl Fn(&Shaper) -> Changes) -> Document {
    document.with(shape(&Shaper::new(document, plot, axle).unwrap())).unwrap()
}

fn peak(document: &Document, plot: Plot, axle: usize) -> Point {
    plot.lines(document.blueprint())[axle].peak()
}

fn bench(document: &Document, id: &str) -> f64 {
    let metric = metric_named(document.blueprint(), id).unwrap();
    Progress::default().measure(document.blueprint(), &[metric]).unwrap()[0].clone().unwrap().into()
}

#[track_caller]
fn assert_within(value: f64, expected: f64, share: f64) {
    assert!((value - expected).abs() <= share * expected.abs(), "{value} is not within {share} of {expected}");
}

#[test]
fn the_leading_handle_of_every_curve_follows_the_pointer_under_every_law() {
    let mut faults = Vec::new();
    for (name, plot) in CARS.into_iter().flat_map(|name| Plot::ALL.map(|plot| (name, plot))) {
        let mut document = open(name);
        let Some(shaper) = Shaper::new(&document, plot, Some(0)) else { continue };
        let handles = shaper.handles();
        let index = if shaper.is_table() { handles.len() - 1 } else { 0 };
        let axis = usize::from(handles[index].moves[1]);
        let mut to = handles[index].at;
        to[axis] *= 0.85;
        let changes = shaper.drag(index, to);
        if name.ends_with("Kart.uc") && plot == Plot::Gears {
            assert!(changes.is_empty(), "a KCar has no gears");
            continue;
        }
        for (path, _) in &changes {
            if document.source(path).origin == Origin::Template {
                document.edit(path, Edit::Inline).unwrap();
            }
        }
        let reached = document.with(changes.clone()).map(|after| {
            assert_eq!(after.blueprint().mass(), document.blueprint().mass(), "{name}, {plot:?}");
            Shaper::new(&after, plot, Some(0)).unwrap().handles()[index].at[axis]
        });
        if !reached.as_ref().is_ok_and(|reached| (reached / to[axis] - 1.0).abs() < 0.01) {
            faults.push(format!("{name}, {plot:?}: {reached:?} for {}, by {changes:?}", to[axis]));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_formula_s_handles_each_move_alone() {
    let sedan = open("sedan");
    let before = Shaper::new(&sedan, Plot::LateralFriction, None).unwrap().handles();
    for (index, factors) in [(1, [1.2, 1.0]), (2, [1.0, 0.92])] {
        let to = [0, 1].map(|axis| before[index].at[axis] * factors[axis]);
        let after = shaped(&sedan, Plot::LateralFriction, None, |shaper| shaper.drag(index, to));
        let handles = Shaper::new(&after, Plot::LateralFriction, None).unwrap().handles();
        (0..2).for_each(|axis| assert_within(handles[index].at[axis], to[axis], 0.01));
        assert_within(handles[0].at[1], before[0].at[1], 0.01);
        assert_eq!(peak(&after, Plot::LongitudinalFriction, 0), peak(&sedan, Plot::LongitudinalFriction, 0));
    }
}

#[test]
fn one_gear_is_dragged_by_its_own_ratio() {
    let sedan = open("sedan");
    let second = Shaper::new(&sedan, Plot::Gears, None).unwrap().handles()[1].at;
    let after = shaped(&sedan, Plot::Gears, None, |shaper| shaper.drag(1, [1.1 * second[0], second[1]]));
    let differences = crate::document::diff::differences(&[&sedan, &after]);
    assert_eq!(differences.len(), 1, "{differences:?}");
    let ratios = after.blueprint().vehicle().drivetrain.forward_ratios();
    assert_eq!([ratios[0], ratios[2], ratios[3], ratios[4]], [3.72, 1.32, 1.0, 0.81]);
    assert_within(ratios[1].into(), 2.02 / 1.1, 0.001);
}

#[test]
fn less_grip_at_the_rear_leaves_the_front_alone_and_the_rear_gives_up_first() {
    let mut car = open("tests/fixtures/bmw.ron");
    let front = peak(&car, Plot::LateralFriction, 0);
    unshare(&car, Plot::LateralFriction, 1).into_iter().for_each(|(path, edit)| car.edit(&path, edit).unwrap());
    let [slip, _] = peak(&car, Plot::LateralFriction, 1);
    let car = shaped(&car, Plot::LateralFriction, Some(1), |shaper| shaper.drag(0, [slip, 0.85]));
    assert_eq!(peak(&car, Plot::LateralFriction, 0), front);
    assert_within(peak(&car, Plot::LateralFriction, 1)[1], 0.85, 0.002);
    assert!(Handling::of(car.blueprint()).unwrap().verdict().starts_with("The rear gives up first"));
    assert!(bench(&car, "understeer_deg_per_g") < 0.0);
}

#[test]
fn a_table_s_point_lands_where_it_is_put_whatever_its_file_s_units() {
    // Jolt's torque is a share of the peak against a share of the revs, and its friction is the curve's root.
    let jolt = open("jolt");
    for (plot, factors) in [(Plot::Torque, [0.9, 1.0]), (Plot::LateralFriction, [1.5, 1.1])] {
        let from = Shaper::new(&jolt, plot, None).unwrap().handles()[1].at;
        let to = [from[0] * factors[0], from[1] * factors[1]];
        let after = shaped(&jolt, plot, None, |shaper| shaper.drag(1, to));
        assert_within(plot.line(after.blueprint(), 0).at(to[0]), to[1], 0.002);
        assert_within(Shaper::new(&after, plot, None).unwrap().handles()[1].at[0], to[0], 0.002);
    }
}

#[test]
fn a_smooth_table_keeps_its_points_and_its_peak_and_can_be_made_straight_again() {
    let sedan = open("sedan");
    let smooth = shaped(&sedan, Plot::Torque, None, |shaper| shaper.set_smooth(true));
    let shaper = Shaper::new(&smooth, Plot::Torque, None).unwrap();
    assert_eq!((shaper.is_smooth(), shaper.handles().len()), (Some(true), 6));
    assert_within(peak(&smooth, Plot::Torque, 0)[1], 170.0, 1e-4);
    // Halfway from 2,000 to 4,300 rpm a straight line has 0.91 of the peak.
    assert!(shaper.line().at(3150.0) > 0.925 * 170.0);
    assert_eq!(smooth.with(shaper.set_smooth(false)).unwrap().values(), sedan.values());
}

#[test]
fn another_kind_of_tyre_is_fitted_to_the_old() {
    let sedan = open("sedan");
    let path: Path = "tyres[0].grip".parse().unwrap();
    let mut car = sedan.clone();
    for kind in ["Curves", "MagicFormula"] {
        let before = car.blueprint().clone();
        car.edit(&path, Edit::Choose(kind)).unwrap();
        carry_over(&before, &mut car, &path);
        for plot in [Plot::LongitudinalFriction, Plot::LateralFriction] {
            assert_within(peak(&car, plot, 0)[1], peak(&sedan, plot, 0)[1], 0.003);
        }
        assert_within(bench(&car, "brake_80_kmh_m"), bench(&sedan, "brake_80_kmh_m"), 0.01);
    }
}

#[test]
fn an_engine_is_scaled_to_a_torque_and_a_power_or_says_what_it_can_have() {
    for name in ["sedan", "jolt"] {
        let car = shaped(&open(name), Plot::Torque, None, |shaper| shaper.rate_engine(400.0, 220.0).unwrap());
        assert_within(car.blueprint().peak_torque.into(), 400.0, 0.005);
        assert_within(car.blueprint().peak_power.into(), 220e3, 0.005);
    }
    let refusal = Shaper::new(&open("sedan"), Plot::Torque, None).unwrap().rate_engine(400.0, 500.0).unwrap_err();
    // 400 N·m at 4,300 and at 6,500 rpm.
    assert!(refusal.contains("between 180 and 272 kW"), "{refusal}");
}

#[test]
fn a_dyno_sheet_is_fitted_as_any_spreadsheet_gives_it() {
    let sheets = [
        "rpm,Power (hp),Torque (lbf·ft)\n1000,19,100\n3000,114,200.5\n6000,171,150\n",
        "sep=;\r\nrpm;Torque [Nm]\r\n6000;203,37\r\n1000;135,58\r\n3000;271,84\r\n;\r\n",
        "Run 2\nTorque (Nm),Engine (rpm)\n135.58,1000\n271.84,3000\n203.37,6000",
        "1000\t135.58\n3000\t271.84\n6000\t203.37",
        "  1000   135.58\n 3000 271.84\n6000 203.37\n",
    ];
    for text in sheets {
        let points = Sheet::parse(text).unwrap().points(["rpm", "N·m"]).unwrap();
        let car = shaped(&open("sedan"), Plot::Torque, None, |shaper| shaper.fit(&points));
        for (rpm, torque) in [(1000.0, 135.58), (3000.0, 271.84), (6000.0, 203.37)] {
            assert_within(Plot::Torque.line(car.blueprint(), 0).at(rpm), torque, 0.001);
        }
        // Beyond the sheet it falls as it did, from 0.89 to 0.78 of its peak.
        assert_within(Plot::Torque.line(car.blueprint(), 0).at(6500.0), 203.37 * 0.78 / 0.89, 0.001);
    }
    for (text, line, cause) in [
        ("1.000;135,5\n3.000;271", 1, "thousands"),
        ("1,000\t135\n3,000\t271", 1, "thousands"),
        ("a,b\n1,2\n2,x\n", 3, "`x` in column 2"),
    ] {
        let problem = Sheet::parse(text).and_then(|sheet| sheet.points(["rpm", "N·m"])).unwrap_err();
        assert!(problem.line == Some(line) && problem.to_string().contains(cause), "{problem}");
    }
}

#[test]
fn a_named_shape_gives_its_peak_to_a_formula_a_table_and_a_game_s_tyre() {
    for name in [CARS[0], CARS[1], CARS[7]] {
        let car =
            shaped(&open(name), Plot::LateralFriction, None, |shaper| shaper.fit(&STARTS[2].points(shaper.line())));
        assert_within(peak(&car, Plot::LateralFriction, 0)[1], 0.62, 0.05);
    }
}

#[test]
fn ride_height_is_held_while_springs_stiffen() {
    for name in ["sedan", "jolt"] {
        let car = open(name);
        let stiffer = (0..2).fold(car.clone(), |car, axle| {
            shaped(&car, Plot::Spring, Some(axle), |shaper| {
                shaper.drag(0, shaper.handles()[0].at.map(|part| 1.5 * part))
            })
        });
        let held = stiffer.with(hold_ride_height(car.blueprint(), &stiffer)).unwrap();
        let [before, lifted, after] = [&car, &stiffer, &held].map(|car| bench(car, "com_height_m"));
        assert!(lifted > before + 0.02 && (after - before).abs() < 0.001, "{name}: {before}, {lifted}, {after}");
    }
}

#[test]
fn the_handling_diagram_agrees_with_the_skidpad() {
    for name in ["sedan", "hatchback", "sports"] {
        let car = open(name);
        let handling = Handling::of(car.blueprint()).unwrap();
        // The differential and the driver, which the diagram leaves out, cost the rest.
        assert_within(handling.limits[0].min(handling.limits[1]), bench(&car, "max_lateral_g"), 0.1);
        assert_within(handling.steering[0][1], f64::from(car.blueprint().wheelbase() / 50.0).to_degrees(), 1e-3);
        let gradient = (between(&handling.steering, 0.4) - between(&handling.steering, 0.1)) / 0.3;
        assert_within(gradient, bench(&car, "understeer_deg_per_g"), 0.2);
    }
}

#[test]
fn combined_slip_stays_within_the_friction_ellipse_and_is_the_pure_curve_when_rolling() {
    let sedan = open("sedan");
    let [along, across] = [Plot::LongitudinalFriction, Plot::LateralFriction].map(|plot| peak(&sedan, plot, 0)[1]);
    let points = combined_slip(sedan.blueprint(), 0, 4.0);
    assert!(points.iter().all(|[x, y]| (x / along).hypot(y / across) <= 1.0001));
    assert_within(points[points.len() / 2][1], Plot::LateralFriction.line(sedan.blueprint(), 0).at(4.0), 1e-4);
}
