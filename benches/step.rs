//! Microseconds for each vehicle's step, with its world's step. `docs/performance.md` has the method.
//!
//! `JOLT_BENCH` names the program built from `jolt.cpp`, to be run in turn with these. `scripts/bench-step` does that.
//! Arguments choose the rows whose names hold any of them.

use std::{
    process::Command,
    sync::Arc,
    time::{Duration, Instant},
};

use skidpad::{
    glam::{DVec3, Quat, Vec3, vec3},
    model::{Blueprint, Surface},
    rapier3d::prelude::{ColliderBuilder, PhysicsWorld, SharedShape},
    sim::{Controls, RunningVehicle, World},
};

/// The car of `jolt.cpp`.
const SAMPLE: &str = include_str!("../tests/fixtures/jolt/sample-fwd.json");
/// It has no wheel mass, linkage, trail or relaxation, and the `sedan` has them all.
const PLAIN: &str = include_str!("../tests/released/sedan.ron");
const COUNTS: [usize; 3] = [1, 100, 1000];
/// Every row is measured once in each round, so that a busy moment falls on all alike.
const ROUNDS: usize = 5;
const DT: f32 = 1.0 / 60.0;

/// `jolt.cpp` has the same two.
#[derive(Clone, Copy, PartialEq)]
enum Scene {
    /// Cars far apart, at half throttle and with light steering.
    Plane,
    /// Cars 6 m apart on a triangle mesh, which weave at up to 12 m/s, and brake for one second in three.
    Traffic,
}

impl Scene {
    fn name(self) -> &'static str {
        if self == Self::Plane { "plane" } else { "traffic" }
    }

    fn on_ground(self, x: f32, z: f32) -> Vec3 {
        vec3(x, if self == Self::Plane { 0.0 } else { 0.15 * (x / 7.0).sin() * (z / 9.0).cos() }, z)
    }

    fn spot(self, index: usize) -> Vec3 {
        let apart = if self == Self::Plane { 20.0 } else { 6.0 };
        self.on_ground((index % 32) as f32 * apart, (index / 32) as f32 * apart)
    }

    fn ground(self) -> PhysicsWorld {
        const SIDE: u32 = 301;
        let corner = |at: u32| self.on_ground(2.0 * (at / SIDE) as f32 - 200.0, 2.0 * (at % SIDE) as f32 - 200.0);
        let cells = (0..SIDE * (SIDE - 1)).filter(|at| at % SIDE < SIDE - 1);
        let triangles = cells.flat_map(|at| [[at, at + 1, at + SIDE], [at + SIDE, at + 1, at + SIDE + 1]]);
        let shape = match self {
            Self::Plane => SharedShape::halfspace(Vec3::Y),
            Self::Traffic => SharedShape::trimesh((0..SIDE * SIDE).map(corner).collect(), triangles.collect()).unwrap(),
        };
        let mut physics = PhysicsWorld::new();
        physics.integration_parameters.dt = DT;
        physics.insert_collider(ColliderBuilder::new(shape).friction(1.0), None);
        physics
    }

    /// `speed` is the first car's.
    fn controls(self, time: f32, speed: f32) -> Controls {
        let mut controls = Controls::default();
        controls.steer = if self == Self::Plane { 0.1 } else { 0.12 + 0.08 * (2.0 * time).sin() };
        match self {
            Self::Plane => controls.throttle = 0.5,
            Self::Traffic if time % 3.0 < 2.0 => controls.throttle = if speed < 12.0 { 0.6 } else { 0.0 },
            Self::Traffic => controls.brake = 0.25,
        }
        controls
    }

    /// As in `jolt.cpp`: the median of 11 batches, after 3 that warm up. `step` gives the moment to count from.
    fn time(self, count: usize, mut step: impl FnMut(f32) -> Instant) -> f64 {
        let steps = (4000 / count).max(20);
        let batch = |batch: usize| {
            let times = (batch * steps..(batch + 1) * steps).map(|index| step(index as f32 * DT).elapsed());
            times.sum::<Duration>().as_secs_f64() * 1e6 / (steps * count) as f64
        };
        median((0..14).map(batch).collect::<Vec<_>>().split_off(3))
    }
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn in_a_world(car: &Arc<Blueprint>, count: usize) -> f64 {
    let mut world = World::flat(car.clone());
    for index in 1..count {
        world.spawn(car.clone(), Scene::Plane.spot(index), 0.0);
        world.drive_other(index - 1, Some(Scene::Plane.controls(0.0, 0.0)));
    }
    // All start alike, or in time they would run into each other.
    if let Some(other) = world.others().first() {
        world.place(DVec3::Y * f64::from(other.chassis().origin.y), Quat::IDENTITY, Vec3::ZERO);
    }
    let time = Scene::Plane.time(count, |time| {
        let started = Instant::now();
        world.step(Scene::Plane.controls(time, 0.0));
        started
    });
    assert!(world.others().iter().chain([world.vehicle()]).all(|car| car.chassis().speed() > 3.0));
    time
}

#[derive(Clone, Copy, PartialEq)]
enum Timed {
    OneByOne,
    OnAllCores,
    /// Of a step one by one, only what rapier does.
    RapierAlone,
}

fn in_your_rapier(car: &Arc<Blueprint>, scene: Scene, count: usize, timed: Timed) -> f64 {
    let mut physics = scene.ground();
    let height = World::flat(car.clone()).origin().y as f32 + 0.05;
    let spawn =
        |index| RunningVehicle::spawn(car.clone(), &mut physics, scene.spot(index) + Vec3::Y * height, Quat::IDENTITY);
    let mut cars: Vec<_> = (0..count).map(spawn).collect();
    let time = scene.time(count, |time| {
        let controls = scene.controls(time, cars[0].chassis().speed());
        let started = Instant::now();
        match timed {
            Timed::OnAllCores => {
                RunningVehicle::step_all(&mut cars, &mut physics, &|_| controls, &|_, _| Surface::Asphalt)
            }
            _ => cars.iter_mut().for_each(|car| car.step(&mut physics, controls)),
        }
        let started = if timed == Timed::RapierAlone { Instant::now() } else { started };
        physics.step();
        started
    });
    assert!(cars.iter().all(|car| car.chassis().origin.y.abs() < 2.0 && car.chassis().up().y > 0.9));
    time
}

fn native_jolt(cast: &str, scene: Scene, count: usize) -> f64 {
    let Some(program) = std::env::var_os("JOLT_BENCH") else { return f64::NAN };
    let output = Command::new(program).args([cast, scene.name(), &count.to_string()]).output();
    String::from_utf8_lossy(&output.expect("JOLT_BENCH should name a program").stdout).trim().parse().unwrap()
}

/// Its name, and what times it for a number of cars.
type Row<'a> = (String, Box<dyn Fn(usize) -> f64 + 'a>);

fn rows<'a>(cars: &'a [(&str, Arc<Blueprint>)]) -> Vec<Row<'a>> {
    let mut rows: Vec<Row> = Vec::new();
    for scene in [Scene::Plane, Scene::Traffic] {
        let mut add = |name: &str, time| rows.push((format!("{}: {name}", scene.name()), time));
        for cast in ["ray", "cylinder"] {
            add(&format!("native Jolt, {cast}"), Box::new(move |count| native_jolt(cast, scene, count)));
        }
        for (name, car) in cars {
            for (how, timed) in [
                ("your rapier", Timed::OneByOne),
                ("rapier alone", Timed::RapierAlone),
                ("all cores", Timed::OnAllCores),
            ] {
                add(&format!("{name}, {how}"), Box::new(move |count| in_your_rapier(car, scene, count, timed)));
            }
            if scene == Scene::Plane {
                add(&format!("{name}, a `World`"), Box::new(|count| in_a_world(car, count)));
            }
        }
    }
    rows
}

fn main() -> Result<(), skidpad::Error> {
    let at_60_hz = |mut car: skidpad::Document| car.assign(&["step_rate=60"]).map(|()| car.blueprint().clone());
    let cars = [
        ("Jolt's laws", skidpad::from_text("sample.json", SAMPLE)?.blueprint().clone()),
        ("plain sedan", at_60_hz(skidpad::from_text("sedan.ron", PLAIN)?)?),
        ("`sedan`", at_60_hz(skidpad::open("sedan")?)?),
    ];
    let chosen: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let mut rows = rows(&cars);
    rows.retain(|(name, _)| chosen.is_empty() || chosen.iter().any(|word| name.contains(word)));
    let round = |_| rows.iter().map(|(_, time)| COUNTS.map(time)).collect();
    let rounds: Vec<Vec<[f64; 3]>> = (0..ROUNDS).map(round).collect();
    println!("| µs for each car | 1 car | 100 | 1,000 |\n|---|---|---|---|");
    for (row, (name, _)) in rows.iter().enumerate() {
        let [one, hundred, thousand] =
            [0, 1, 2].map(|column| median(rounds.iter().map(|round| round[row][column]).collect()));
        println!("| {name} | {one:.2} | {hundred:.2} | {thousand:.2} |");
    }
    Ok(())
}
