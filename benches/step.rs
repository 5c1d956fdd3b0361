//! Microseconds for each vehicle's step, with its world's step. `docs/performance.md` has the method.

use std::time::Instant;

use skidpad::{
    glam::{Quat, Vec3, vec3},
    rapier3d::{
        control::{DynamicRayCastVehicleController, WheelTuning},
        prelude::{ColliderBuilder, PhysicsWorld, QueryFilter, RigidBodyBuilder, SharedShape},
    },
    sim::{Controls, RunningVehicle, World},
};

const SAMPLE: &str = include_str!("../tests/fixtures/jolt/sample-fwd.json");

/// The median of 11 batches, after 3 that warm up.
fn time(name: &str, count: usize, mut step: impl FnMut()) {
    let steps = (4000 / count).max(20);
    let mut batch = |_| {
        let started = Instant::now();
        (0..steps).for_each(|_| step());
        started.elapsed().as_secs_f64() * 1e6 / (steps * count) as f64
    };
    let mut times: Vec<f64> = (0..14).map(&mut batch).collect();
    times[3..].sort_by(f64::total_cmp);
    println!("{name} {count}: best {:.1} median {:.1} worst {:.1} us", times[3], times[8], times[13]);
}

fn ground() -> PhysicsWorld {
    let mut physics = PhysicsWorld::new();
    physics.integration_parameters.dt = 1.0 / 60.0;
    physics.insert_collider(ColliderBuilder::new(SharedShape::halfspace(Vec3::Y)).friction(1.0), None);
    physics
}

fn spot(index: usize) -> Vec3 {
    vec3((index % 32 * 20) as f32, 0.98, (index / 32 * 20) as f32)
}

fn rapier_s_own(count: usize) {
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
    time("rapier's controller", count, || {
        for car in &mut cars {
            let (filter, PhysicsWorld { broad_phase, narrow_phase, bodies, colliders, .. }) =
                (QueryFilter::exclude_dynamic(), &mut physics);
            car.update_vehicle(
                1.0 / 60.0,
                broad_phase.as_query_pipeline_mut(narrow_phase.query_dispatcher(), bodies, colliders, filter),
            );
        }
        physics.step();
    });
}

fn main() -> Result<(), skidpad::Error> {
    let mut native = skidpad::open("sedan")?;
    native.assign(&["step_rate=60"])?;
    let mut controls = Controls::default();
    (controls.throttle, controls.steer) = (0.5, 0.1);
    for (name, car) in [("Jolt's laws", skidpad::from_text("sample.json", SAMPLE)?), ("native laws", native)] {
        for count in [1, 100, 1000] {
            let mut worlds = vec![World::flat(car.blueprint().clone()); count];
            time(&format!("{name}, a world each"), count, || worlds.iter_mut().for_each(|world| world.step(controls)));
            let mut physics = ground();
            let spawn =
                |index| RunningVehicle::spawn(car.blueprint().clone(), &mut physics, spot(index), Quat::IDENTITY);
            let mut cars: Vec<_> = (0..count).map(spawn).collect();
            time(&format!("{name}, one rapier world"), count, || {
                cars.iter_mut().for_each(|car| car.step(&mut physics, controls));
                physics.step();
            });
        }
    }
    [1, 100, 1000].into_iter().for_each(rapier_s_own);
    Ok(())
}
