//! Properties that hold for any valid vehicle, under any inputs and live edits. The seeds are fixed.

use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};
use skidpad::{
    Document,
    glam::{Quat, Vec3, vec3},
    rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder},
    sim::Lever,
};

use crate::support::{Drive, scene};

/// The two variables widen the search.
pub fn seeded(cases: u32) -> Config {
    let setting = |name| std::env::var(name).ok().and_then(|value| value.parse::<u32>().ok());
    let (cases, seed) = (setting("PROPTEST_CASES").unwrap_or(cases), setting("PROPTEST_RNG_SEED").unwrap_or(1).into());
    Config {
        cases,
        rng_seed: RngSeed::Fixed(seed),
        failure_persistence: None,
        max_shrink_iters: 600,
        ..Config::default()
    }
}

/// Which property to change, and the power of ten to multiply it by.
type Change = (prop::sample::Index, f64);

/// Choices that no scaling of a number reaches.
const SWITCHES: [&str; 16] = [
    "suspensions[0].contact=Ray",
    "suspensions[0].contact=Cylinder",
    "suspensions[0].contact=Sphere",
    "suspensions[0].spring=Rate",
    "axles[0].differential=Locked",
    "axles[1].differential=Locked",
    "drivetrain.centre_differential=Locked",
    "drivetrain.engine=Electric",
    "axles[0].force_point=Fixed",
    "axles[1].mirror=false",
    "tyres[0].vertical_rate=0",
    "tyres[0].grip=Curves",
    "brakes.abs=true",
    "drivetrain.traction_control=true",
    "body.inertia=FromParts",
    "axles[1].steer=-0.5",
];
/// Jolt's laws, in any mixture with the native ones.
const JOLT_SWITCHES: [&str; 4] = [
    "suspensions[0].spring=JoltFrequency",
    "tyres[0].grip=Jolt",
    "drivetrain=Jolt(differentials: [(leftWheel: 0, rightWheel: 1)])",
    "drivetrain=Unpowered",
];

/// Makes the change, unless validation refuses it.
fn mutate(document: &mut Document, (which, power): &Change, switches: &[&str]) {
    let numbers: Vec<_> = document
        .properties(&skidpad::model::Path::ROOT)
        .unwrap()
        .into_iter()
        .filter(|row| row.value.is_f64())
        .collect();
    let index = which.index(numbers.len() + 2 * switches.len());
    let assignment = match numbers.get(index) {
        Some(row) => format!(
            "{}={:e}",
            row.path,
            Some(row.value.as_f64().unwrap()).filter(|&value| value != 0.0).unwrap_or(0.1) * 10f64.powf(*power)
        ),
        None => switches[(index - numbers.len()) / 2].to_owned(),
    };
    let _refused = document.assign(&[assignment]);
}

fn changes(most: usize, power: f64) -> impl Strategy<Value = Vec<Change>> {
    prop::collection::vec((any::<prop::sample::Index>(), -power..power), 0..most)
}

/// Throttle, brake, steer, handbrake and lever, each held for half a second.
fn inputs() -> impl Strategy<Value = Vec<(f32, f32, f32, bool, i32)>> {
    prop::collection::vec((-0.5f32..1.5, -3.0f32..1.0, -1.5f32..1.5, prop::bool::weighted(0.15), -2..8), 8)
}

fn press(drive: &mut Drive, &(throttle, brake, steer, handbrake, lever): &(f32, f32, f32, bool, i32)) {
    let controls = &mut drive.controls;
    (controls.throttle, controls.brake, controls.steer, controls.handbrake) =
        (throttle, brake, steer, f32::from(u8::from(handbrake)));
    controls.lever = if lever < 3 { Lever::Gear(lever) } else { Lever::Drive };
}

fn bumpy() -> PhysicsWorld {
    let kerb =
        |z: f32, turn: f32| ColliderBuilder::cuboid(30.0, 0.07, 0.5).translation(Vec3::Z * z).rotation(Vec3::Y * turn);
    scene(Quat::IDENTITY, 1.0, [kerb(9.0, 0.0), kerb(18.0, 0.6), kerb(30.0, -0.3)])
}

fn preset(which: prop::sample::Index) -> Document {
    skidpad::open(which.get(&skidpad::preset_names().collect::<Vec<_>>())).unwrap()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn no_vehicle_diverges_under_any_inputs_and_edits(which: prop::sample::Index, start in changes(40, 4.0), live in changes(8, 4.0), inputs in inputs()) {
        let (mut document, switches) = (preset(which), [&SWITCHES[..], &JOLT_SWITCHES].concat());
        start.iter().for_each(|change| mutate(&mut document, change, &switches));
        let mut drive = Drive::among(bumpy(), &document).launched(Vec3::Y * 0.2, 15.0);
        for (index, input) in inputs.iter().enumerate() {
            if let Some(change) = live.get(index) {
                mutate(&mut document, change, &switches);
                drive.world.retune(document.blueprint().clone());
            }
            press(&mut drive, input);
            let finite = drive.watch(0.5, |drive| drive.energy().is_finite() && drive.wheels().iter().all(|wheel| (wheel.load + wheel.slip_ratio + wheel.grip_used).is_finite()));
            prop_assert!(finite.iter().all(|&finite| finite), "{}", document.text());
        }
    }

    /// Air control, extra gravity, components and damage behaviours are motors, and Jolt's bars and idling engine do work, so those are left out.
    #[test]
    fn unpowered_vehicle_gains_no_energy(which: prop::sample::Index, start in changes(40, 1.5), live in changes(2, 1.5), inputs in inputs(), speed in 0.0f32..30.0) {
        let mut document = preset(which);
        prop_assume!(document.blueprint().vehicle().name != "Jolt car");
        let unpower = |document: &mut Document| document.assign(&["assists.air_control=0", "assists.extra_gravity=0", "components=[]", "damage.invulnerable=true"]).unwrap();
        start.iter().for_each(|change| mutate(&mut document, change, &SWITCHES));
        unpower(&mut document);
        let mut drive = Drive::among(bumpy(), &document).launched(Vec3::Y * 0.3, speed);
        let mut start = drive.energy();
        for (index, input) in inputs.iter().enumerate() {
            press(&mut drive, &(0.0, input.1, input.2, input.3, input.4));
            if let Some(change) = live.first().filter(|_| index == 4) {
                // An edit may itself do work. That of stiffening a compressed spring is counted here. One that grows
                // the vehicle into the ground lifts it over many steps, and is left to the test above.
                let shape = |document: &Document| {
                    let rows = document.properties(&skidpad::model::Path::ROOT).unwrap().into_iter();
                    let places = |path: String| ["shape", "position", "rotation", "radius", "direction", "travel"].iter().any(|key| path.contains(key));
                    rows.filter(|row| places(row.path.to_string())).map(|row| row.value).collect::<Vec<_>>()
                };
                let unchanged = document.clone();
                mutate(&mut document, change, &SWITCHES);
                if shape(&document) != shape(&unchanged) {
                    document = unchanged;
                }
                unpower(&mut document);
                let before = drive.energy();
                drive.world.retune(document.blueprint().clone());
                drive.step();
                start += (drive.energy() - before).max(0.0);
            }
            // As much as lifts it by 1 cm: what an explicit spring borrows and gives back within a cycle.
            let towed: f32 = document.blueprint().trailers().iter().map(|trailer| trailer.mass().total).sum();
            let margin = f64::from((document.blueprint().mass().total + towed) * 9.81 * 0.01);
            let highest = drive.watch(0.5, |drive| drive.energy()).into_iter().fold(f64::MIN, f64::max);
            prop_assert!(highest <= start + margin, "{} J over a margin of {margin} in part {index}\n{}", highest - start, document.text());
        }
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn snapshot_continues_bit_for_bit(which: prop::sample::Index, inputs in inputs(), when in 0usize..6) {
        let mut physics = bumpy();
        for index in 0..12 {
            let at = vec3((index % 4) as f32 - 1.5, 0.5, 12.0 + 1.5 * (index / 4) as f32);
            physics.insert(RigidBodyBuilder::dynamic().translation(at), ColliderBuilder::cuboid(0.4, 0.4, 0.4).mass(30.0));
        }
        let (mut drive, mut copy) = (Drive::among(physics, &preset(which)).at(15.0), None);
        for (index, input) in inputs.iter().enumerate() {
            if index == when {
                copy = Some(drive.clone());
            }
            for drive in [Some(&mut drive), copy.as_mut()].into_iter().flatten() {
                press(drive, input);
                drive.run(0.5);
            }
        }
        let state = |drive: &Drive| {
            let props: Vec<_> = drive.world.physics().bodies.iter().map(|(_, body)| *body.position()).collect();
            format!("{:?} {:?} {props:?}", drive.world.vehicle(), drive.world.origin())
        };
        prop_assert!(state(&drive) == state(&copy.unwrap()));
    }
}
