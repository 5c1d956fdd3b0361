//! The game's own vehicles, against figures calculated from its formulas.

use skidpad::{Document, glam::DVec3, glam::Quat, glam::Vec3};

use super::{INCH, told};
use crate::support::{Drive, assert_near, bench, number};

const DRIVABLE: [(&str, f32); 8] = [
    ("badger", 5001.0),
    ("husky", 601.0),
    ("trojan", 6001.0),
    ("titan", 15003.0),
    ("anansi", 4001.0),
    ("hornet", 4001.0),
    ("platypus", 4001.0),
    ("desecrator", 6000.0),
];

fn file(name: &str) -> String {
    format!("{}/../shared/formats/etqw/files/base/vehicles/{name}.vscript", env!("CARGO_MANIFEST_DIR"))
}

fn sample(name: &str) -> Document {
    skidpad::open(file(name)).unwrap()
}

#[test]
#[ignore = "needs ../shared"]
fn all_open_with_their_mass_and_save_unchanged() {
    let folder = tempfile::tempdir().unwrap();
    for (name, mass) in DRIVABLE {
        assert_near!(sample(name).blueprint().mass().total, mass, within = 0.5);
    }
    for name in DRIVABLE.map(|sample| sample.0).into_iter().chain(["goliath", "icarus"]) {
        let copy = folder.path().join(format!("{name}.vscript"));
        sample(name).save_as(&copy).unwrap();
        assert_eq!(std::fs::read(copy).unwrap(), std::fs::read(file(name)).unwrap());
        assert_eq!(told(&sample(name)).contains("cannot be driven"), ["goliath", "icarus"].contains(&name));
    }
}

#[test]
#[ignore = "needs ../shared"]
fn centres_of_mass_and_inertias_are_as_calculated() {
    for (name, [forward, up], inertia) in [
        ("badger", [14.0, 35.0], [6400.0, 17e3, 16.6e3]),
        ("husky", [1.0, 27.0], [320.0, 580.0, 510.0]),
        ("titan", [23.0, 35.0], [123e3, 309e3, 404e3]),
        ("anansi", [-32.0, 45.0], [114e3, 255e3, 188e3]),
    ] {
        let mass = *sample(name).blueprint().mass();
        assert_near!(mass.centre.z / INCH, forward, within = 1.0);
        assert_near!(mass.centre.y / INCH, up, within = 1.0);
        for (axis, expected) in [2, 0, 1].into_iter().zip(inertia) {
            assert_near!(mass.inertia.col(axis)[axis], expected, percent = 10.0);
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn they_park_within_their_bands() {
    // The bands are for equal loads, so it is the mean of a group of wheels that must lie within them.
    for (name, wheels, low, high) in
        [("badger", 0..4, 1.8, 8.9), ("husky", 0..2, 0.7, 4.0), ("husky", 2..4, 0.2, 6.8), ("titan", 0..10, 1.2, 5.2)]
    {
        let drive = Drive::on_flat(&sample(name));
        let mean = wheels.clone().map(|wheel| drive.wheel(wheel).compression / INCH).sum::<f32>() / wheels.len() as f32;
        println!("{name} {wheels:?}: {mean:.2} in");
        assert!((low..=high).contains(&mean), "{name}: {mean}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_badger_turns_as_its_servo_allows_at_a_crawl() {
    // At 10 km/h the centring is 8.5, and the wheels are 134.7 inches apart.
    let wheelbase = 134.7 * INCH;
    let angle = 2.0 * 40f32.to_radians() / (8.5 + 10.0 / 3.6 / wheelbase);
    let circle = number(&bench(&file("badger"), "turning_circle", &[])["turning_circle_m"]);
    assert_near!(circle, 2.0 * wheelbase / angle.tan(), percent = 10.0);
}

#[test]
#[ignore = "needs ../shared"]
fn they_reach_their_top_speeds() {
    for (name, kmh) in
        [("badger", 82), ("husky", 60), ("trojan", 60), ("titan", 40), ("platypus", 85), ("desecrator", 35)]
    {
        assert_near!(number(&bench(&file(name), "top_speed", &[])["top_speed_kmh"]), kmh, percent = 10.0);
    }
    assert_near!(number(&bench(&file("anansi"), "climb", &[])["climb_rate_m_s"]), 8.5, percent = 10.0);
    assert_near!(number(&bench(&file("desecrator"), "clearance", &[])["clearance_m"]), 1.0, percent = 10.0);
    // The Hornet's is thrust over drag: 2·400000·10 / (4001·0.6) inches a second.
    for (name, height, throttle, kmh) in
        [("anansi", 40.0, 0.0, 190), ("hornet", 40.0, 0.0, 305), ("desecrator", 1.0, 1.0, 55)]
    {
        let mut drive = Drive::on_flat(&sample(name)).with_throttle(throttle).with(|controls| controls.boost = true);
        drive.world.place(DVec3::Y * height, Quat::IDENTITY, Vec3::ZERO);
        drive.run(12.0);
        assert_near!(drive.chassis().speed() * 3.6, kmh, percent = 10.0);
    }
}
