//! The formula against another evaluator, on real files.

use glam::vec2;

use super::Pacejka;
use crate::model::Grip;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/formats/tir");

fn law(file: &str) -> Pacejka {
    match &crate::open(format!("{FOLDER}/{file}")).unwrap().blueprint().vehicle().tyres[0].grip {
        Grip::Measured { law } => Pacejka::clone(law),
        other => panic!("{other:?}"),
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_expected_row_is_met() {
    let table = std::fs::read_to_string(format!("{FOLDER}/expected.tsv")).unwrap();
    let rows: Vec<(&str, &str)> = table.lines().skip(1).filter_map(|row| row.split_once('\t')).collect();
    assert!(rows.len() > 900);
    for rows in rows.chunk_by(|a, b| a.0 == b.0) {
        let law = law(rows[0].0);
        for (file, row) in rows {
            let numbers: Vec<f32> = row.split('\t').map(|cell| cell.parse().unwrap()).collect();
            let [load, ratio, angle, camber, along, across, torque] = numbers[..] else { panic!("{row}") };
            let loaded = law.under(load, camber.sin());
            let slip = vec2(ratio, angle.tan());
            let force = loaded.forces(slip);
            let is_near = |found: f32, expected: f32, share: f32, least: f32| {
                (found - expected).abs() <= least.max(share * expected.abs())
            };
            // A tyre without combined slip is judged on pure slip.
            let is_judged = |other: f32| law.has_combined_slip() || other == 0.0;
            assert!(!is_judged(angle) || is_near(force.x, along, 0.005, 2.0), "{file} {row}: {force}");
            assert!(!is_judged(ratio) || is_near(force.y, across, 0.005, 2.0), "{file} {row}: {force}");
            let found = loaded.aligning_torque(slip, force);
            assert!(!is_judged(ratio) || is_near(found, torque, 0.01, 0.5), "{file} {row}: {found}");
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_real_tyre_has_its_stiffness_and_its_relaxation_lengths() {
    let law = law("mf_185_80R14.tir");
    let loaded = law.under(3800.0, 0.0);
    assert!((loaded.stiffness().y - 45_211.0).abs() < 1.0);
    assert!(loaded.relaxation_lengths().abs_diff_eq(vec2(0.715, 0.565), 1e-3));
}
