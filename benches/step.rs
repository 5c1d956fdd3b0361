//! Microseconds for each vehicle's step, with its world's step. `docs/performance.md` has the method.
//!
//! `JOLT_BENCH` names the program built from `jolt.cpp`, to be run in turn with these. `scripts/bench-step` does that.

use std::{process::Command, sync::Arc, time::Instant};

use skidpad::{
    glam::{DVec3, Quat, Vec3, vec3},
    model::Blueprint,
    rapier3d::{
        control::{DynamicRayCastVehicleController, WheelTuning},
        prelude::{ColliderBuilder, PhysicsWorld, QueryFilter, RigidBodyBuilder, SharedShape},
    },
    sim::{Controls, RunningVehicle, World},
};

/// The car of `jolt.cpp`.
const SAMPLE: &str = include_str!("../tests/fixtures/jolt/sample-fwd.json");
/// It has no wheel mass, linkage, trail or relaxation, and the `sedan` has them all.
const BMW: &str = include_str!("../tests/fixtures/bmw.ron");
const COUNTS: [usize; 3] = [1, 100, 1000];
/// Every row is measured once in each round, so that a busy moment falls on all alike.
const ROUNDS: usize = 7;

/// A figure for each of [`COUNTS`].
type Row = (String, [f64; 3]);

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// As in `jolt.cpp`: the median of 11 batches, after 3 that warm up.
fn time(count: usize, mut step: impl FnMut()) -> f64 {
    let steps = (4000 / count).max(20);
    let batch = |_| {
        let started = Instant::now();
        (0..steps).for_each(|_| step());
        started.elapsed().as_secs_f64() * 1e6 / (steps * count) as f64
    };
    median((0..14).map(batch).collect::<Vec<_>>().split_off(3))
}

fn controls() -> Controls {
    let mut controls = Controls::default();
    (controls.throttle, controls.steer) = (0.5, 0.1);
    controls
}

fn spot(index: usize) -> Vec3 {
    vec3((index % 32 * 20) as f32, 0.98, (index / 32 * 20) as f32)
}

fn ground() -> PhysicsWorld {
    let mut physics = PhysicsWorld::new();
    physics.integration_parameters.dt = 1.0 / 60.0;
    physics.insert_collider(ColliderBuilder::new(SharedShape::halfspace(Vec3::Y)).friction(1.0), None);
    physics
}

fn in_a_world(car: &Arc<Blueprint>, count: usize) -> f64 {
    let (mut world, controls) = (World::flat(car.clone()), controls());
    for index in 1..count {
        world.spawn(car.clone(), spot(index), 0.0);
        world.drive_other(index - 1, Some(controls));
    }
    // All start alike, or in time they would run into each other.
    if let Some(other) = world.others().first() {
        world.place(DVec3::Y * f64::from(other.chassis().origin.y), Quat::IDENTITY, Vec3::ZERO);
    }
    let time = time(count, || world.step(controls));
    assert!(world.others().iter().chain([world.vehicle()]).all(|car| car.chassis().speed() > 3.0));
    time
}

fn in_your_rapier(car: &Arc<Blueprint>, count: usize) -> f64 {
    let (mut physics, controls) = (ground(), controls());
    let spawn = |index| RunningVehicle::spawn(car.clone(), &mut physics, spot(index), Quat::IDENTITY);
    let mut cars: Vec<_> = (0..count).map(spawn).collect();
    time(count, || {
        cars.iter_mut().for_each(|car| car.step(&mut physics, controls));
        physics.step();
    })
}

fn rapier_s_controller(count: usize) -> f64 {
    let mut physics = ground();
    let mut car = |index| {
        let body = physics.insert_body(RigidBodyBuilder::dynamic().translation(spot(index)).can_sleep(false));
        physics.insert_collider(ColliderBuilder::cuboid(0.9, 0.2, 2.0).mass(1500.0), Some(body));
        let mut car = DynamicRayCastVehicleController::new(body);
        let tuning = WheelTuning { suspension_stiffness: 25.0, suspension_damping: 2.5, ..WheelTuning::default() };
        for [x, z] in [[0.9, 1.4], [-0.9, 1.4], [0.9, -1.4], [-0.9, -1.4]] {
            let wheel = car.add_wheel(vec3(x, -0.18, z), Vec3::NEG_Y, Vec3::NEG_X, 0.5, 0.3, &tuning);
            (wheel.engine_force, wheel.steering) = if z > 0.0 { (20.0, -0.05) } else { (0.0, 0.0) };
        }
        car
    };
    let mut cars: Vec<_> = (0..count).map(&mut car).collect();
    time(count, || {
        for car in &mut cars {
            let (filter, PhysicsWorld { broad_phase, narrow_phase, bodies, colliders, .. }) =
                (QueryFilter::exclude_dynamic(), &mut physics);
            let queries = broad_phase.as_query_pipeline_mut(narrow_phase.query_dispatcher(), bodies, colliders, filter);
            car.update_vehicle(1.0 / 60.0, queries);
        }
        physics.step();
    })
}

/// It prints lines like `ray 100: best 4.6 median 4.8 worst 5.3 us`.
fn native_jolt() -> Vec<Row> {
    let Some(program) = std::env::var_os("JOLT_BENCH") else { return Vec::new() };
    let output = Command::new(program).output().expect("JOLT_BENCH should name a program").stdout;
    let output = String::from_utf8_lossy(&output);
    let figure = |cast: &str, count: usize| {
        let line = output.lines().find(|line| line.starts_with(&format!("{cast} {count}:")))?;
        line.split_whitespace().skip_while(|word| *word != "median").nth(1)?.parse().ok()
    };
    let row = |cast| (format!("Native Jolt, {cast}"), COUNTS.map(|count| figure(cast, count).unwrap_or(f64::NAN)));
    ["ray", "cylinder"].map(row).into()
}

fn main() -> Result<(), skidpad::Error> {
    let at_60_hz = |mut car: skidpad::Document| car.assign(&["step_rate=60"]).map(|()| car);
    let cars = [
        ("Jolt's laws, ray", skidpad::from_text("sample.json", SAMPLE)?),
        ("Native laws, the BMW", at_60_hz(skidpad::from_text("bmw.ron", BMW)?)?),
        ("Native laws, the `sedan`", at_60_hz(skidpad::open("sedan")?)?),
    ];
    let round = |_| {
        let mut rows = native_jolt();
        for (name, car) in &cars {
            rows.push((format!("{name}, in a `World`"), COUNTS.map(|count| in_a_world(car.blueprint(), count))));
            rows.push((format!("{name}, in your rapier"), COUNTS.map(|count| in_your_rapier(car.blueprint(), count))));
        }
        rows.push(("rapier's own controller".to_owned(), COUNTS.map(rapier_s_controller)));
        rows
    };
    let rounds: Vec<Vec<Row>> = (0..ROUNDS).map(round).collect();
    println!("| µs for each car | 1 car | 100 | 1,000 |\n|---|---|---|---|");
    for (row, (name, _)) in rounds[0].iter().enumerate() {
        let [one, hundred, thousand] =
            [0, 1, 2].map(|column| median(rounds.iter().map(|round| round[row].1[column]).collect()));
        println!("| {name} | {one:.2} | {hundred:.2} | {thousand:.2} |");
    }
    Ok(())
}
