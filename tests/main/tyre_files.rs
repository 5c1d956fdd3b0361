//! Magic Formula files: alone, on an axle, and with a simpler law fitted to them.

use serde_json::Value;
use skidpad::glam::Vec3;

use crate::support::{Drive, Workspace, assert_near, bench, edited, number, reference, skidpad};

const ROAD: &str = "tests/fixtures/road.tir";
const BMW: &str = "tests/fixtures/bmw.ron";
const MEASURED: &str = "../shared/formats/tir/mf_185_80R14.tir";

fn points(curves: &Value, id: &str, series: usize) -> Vec<[f64; 2]> {
    let curve = curves["curves"].as_array().unwrap().iter().find(|curve| curve["id"] == id).unwrap();
    serde_json::from_value(curve["series"][series]["points"].clone()).unwrap()
}

fn at(points: &[[f64; 2]], x: f64) -> f64 {
    let next = points.partition_point(|point| point[0] < x);
    let [[x0, y0], [x1, y1]] = [points[next - 1], points[next]];
    y0 + (y1 - y0) * (x - x0) / (x1 - x0)
}

#[test]
fn a_file_alone_has_one_curve_each_way_for_both_signs_of_slip() {
    let curves = skidpad(&["curves", ROAD, "--json"]).json();
    assert!(
        curves["curves"].as_array().unwrap().iter().map(|curve| curve["series"].as_array().unwrap().len()).eq([1, 1])
    );
    // The stiffness is 20 · sin(2 · atan ½) = 16, and the shift is against Skidpad's sign of slip.
    let side = |degrees: f64| (1.4 * (16.0 / 1.4 * (degrees.to_radians().tan() - 0.004)).atan()).sin();
    for degrees in [-10.0, -1.0, 0.0, 1.0, 10.0] {
        assert_near!(at(&points(&curves, "lateral_friction", 0), degrees), side(degrees), within = 2e-3);
    }
    assert_near!(
        at(&points(&curves, "longitudinal_friction", 0), -0.05),
        -1.2 * (1.5 * (1.0f64 / 1.8).atan()).sin(),
        within = 2e-3
    );
    let heavy = skidpad(&["curves", ROAD, "--json", "--load", "6000", "--only", "lateral_friction"]).json();
    assert_near!(number(&heavy["curves"][0]["series"][0]["peak"][1]), 0.9, within = 1e-3);
}

#[test]
fn an_edit_changes_one_number_and_other_units_give_the_same_tyre() {
    let folder = Workspace::with_fixtures();
    let text = folder.read("road.tir");
    folder.succeeds("set road.tir scaling.LKY=1.2 scaling.LMUY=0.9 -o soft.tir");
    assert_eq!(folder.read("soft.tir"), text.replace("LKY = 1\n", "LKY = 1.2\nLMUY                     = 0.9\n"));
    let other = text.replace("'meter'", "'mm'").replace("'newton'", "'kN'").replace("= 0.3\n", "= 300\n");
    folder.write("other.tir", other.replace("= 3000", "= 3.0D+00").replace("2.0e+005", "0.2").to_lowercase());
    for key in ["FNOMIN", "UNLOADED_RADIUS", "VERTICAL_STIFFNESS", "lateral.PKY1"] {
        assert_near!(number(&folder.value("other.tir", key)), number(&folder.value("road.tir", key)), percent = 1e-4);
    }
}

#[test]
fn another_version_or_a_broken_file_is_told_by_its_line_and_cause() {
    let folder = Workspace::with_fixtures();
    let text = folder.read("road.tir");
    for (old, new, words) in [
        ("FITTYP = 6", "FITTYP = 61", "bad.tir:8: error: this is Magic Formula 6.1"),
        ("FITTYP = 6", "PROPERTY_FILE_FORMAT = 'PAC89'", "a PAC89 tyre"),
        ("FITTYP = 6", "PKY4 = 2", "Magic Formula 6"),
        ("PDY1 = 1.0", "PDY1 = 1,0", "decimal comma"),
        ("FNOMIN = 3000", "", "no FNOMIN"),
        ("'meter'", "'cubit'", "`cubit`"),
    ] {
        folder.write("bad.tir", text.replace(old, new));
        for line in ["curves bad.tir", "set sedan axles[0].tyre=bad.tir -o car.ron"] {
            let refusal = folder.is_refused(line);
            assert!(refusal.contains(words), "{refusal}");
        }
    }
    folder.write("half.tir", text.replace("PKX1 = 20", ""));
    assert!(folder.succeeds("curves half.tir").err.contains("neither drive nor brake"));
    assert!(folder.is_refused("set sedan axles[0].tyre=half.tir -o car.ron").contains("neither drive nor brake"));
}

#[test]
fn on_a_car_it_gives_the_formula_s_forces_runs_straight_and_stays_parked() {
    let document = reference(&[
        &format!("tyres[0].grip={ROAD}"),
        "body.parts[0].mass=1223.24",
        "body.centre_of_mass.position[1]=0",
    ]);
    let mut drive = Drive::on_flat(&document).at(20.0);
    drive.corner(20.0, 0.0, 5.0);
    assert_near!(drive.world.origin().x, 0.0, within = 0.01);
    // Each pulls inward by its shift: 48,000 N/rad · 0.004.
    assert_near!(drive.wheel(0).lateral_force, -192.0, percent = 2.0);
    assert_near!(drive.wheel(1).lateral_force, 192.0, percent = 2.0);
    assert_near!(drive.wheel(0).aligning_torque, 0.03 * 192.0, percent = 2.0);
    // Locked, it has 1.2 · sin(1.5 · atan(20/1.8)).
    let mut drive = drive.with(|controls| controls.brake = 1.0);
    drive.run(0.3);
    assert_near!(drive.acceleration(0.5), -0.9543 * 9.81, percent = 2.0);
    let mut drive = Drive::on_slope(&document, skidpad::glam::Quat::from_scaled_axis(Vec3::new(0.15, 0.0, 0.15)), 1.0);
    let start = drive.world.origin();
    drive.run(60.0);
    assert_near!(drive.world.origin().distance(start), 0.0, within = 1e-3);
}

#[test]
fn it_goes_on_one_axle_alone_and_a_simpler_law_is_fitted_with_its_sensitivities() {
    let folder = Workspace::with_fixtures();
    folder.succeeds("set reference.ron body.parts[0].mass=1223.24 axles[0].tyre=MagicFormula(road.tir) -o car.ron");
    assert_eq!(folder.value("car.ron", "tyres[0].grip.kind"), "Curves");
    assert_eq!(folder.value("car.ron", "axles[0].tyre"), "road front");
    // The stiffness over the load goes as 1/(1 + (load/6000)²), whose logarithm's slope is −0.4 at 3,000 N.
    for (key, expected) in [
        ("grip.lateral.peak", 1.0),
        ("grip.lateral.stiffness", 16.0),
        ("grip.lateral.shape", 1.4),
        ("load_sensitivity", 0.1),
        ("stiffness_sensitivity", 0.4),
        ("pneumatic_trail", 0.03),
        ("relaxation_length", 0.48),
        ("camber_thrust", 0.1),
    ] {
        assert_near!(number(&folder.value("car.ron", &format!("tyres[1].{key}"))), expected, percent = 3.0);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_real_file_is_plotted_with_its_measured_values() {
    let curves = skidpad(&["curves", MEASURED, "--json"]).json();
    assert_near!(at(&points(&curves, "lateral_friction", 0), -0.05f64.to_degrees()), -1984.4 / 3800.0, percent = 0.5);
    assert_near!(points(&curves, "longitudinal_friction", 0)[0][1], -3161.8 / 3800.0, percent = 0.5);
}

#[test]
#[ignore = "needs ../shared"]
fn the_bmw_on_a_measured_tyre_understeers_as_a_separate_model_says_and_runs_straight() {
    for law in [MEASURED.to_owned(), format!("MagicFormula({MEASURED})"), format!("Curves({MEASURED})")] {
        let edit = format!("tyres[0].grip={law}");
        assert_near!(number(&bench(BMW, "skidpad", &[&edit])["understeer_deg_per_g"]), 1.075, within = 0.175);
        let mut drive = Drive::on_flat(&edited(skidpad::open(BMW).unwrap(), &[&edit])).at(30.0);
        drive.corner(30.0, 0.0, 10.0);
        assert_near!(drive.world.origin().x, 0.0, within = 0.05);
    }
}
