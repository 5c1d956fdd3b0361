//! Several vehicles in one world, which spares them rapier's step while they are apart.

use std::f32::consts::PI;

use skidpad::{
    glam::{Quat, Vec3, vec3},
    model::Surface,
    rapier3d::prelude::{ColliderBuilder, PhysicsWorld, SharedShape},
    sim::{Controls, Lever, RunningVehicle, World},
};

use crate::support::preset;

fn driving(throttle: f32, steer: f32) -> Controls {
    let mut controls = Controls::default();
    (controls.throttle, controls.steer) = (throttle, steer);
    controls
}

#[test]
fn a_spawned_vehicle_with_a_driver_drives_as_it_does_alone_and_without_one_stays_parked() {
    let sedan = preset("sedan", &[]).blueprint().clone();
    let (mut alone, mut shared, controls) =
        (World::flat(sedan.clone()), World::flat(sedan.clone()), driving(0.5, 0.05));
    let starts = [vec3(300.0, 0.0, 0.0), vec3(-300.0, 0.0, 0.0)];
    starts.into_iter().for_each(|start| shared.spawn(sedan.clone(), start, 0.0));
    // Both settle first, since they are set down in different ways.
    for world in [&mut alone, &mut shared] {
        while world.time() < 3.0 {
            world.step(Controls::default());
        }
    }
    shared.drive_other(0, Some(controls));
    while alone.time() < 10.0 {
        alone.step(controls);
        shared.step(Controls::default());
    }
    let went = [0, 1].map(|index| (shared.others()[index].chassis().origin - starts[index]).with_y(0.0));
    let expected = alone.vehicle().chassis().origin.with_y(0.0);
    assert!(expected.length() > 30.0 && went[0].distance(expected) < 0.005 * expected.length(), "{went:?} {expected}");
    assert!(went[1].length() < 0.01);
}

#[test]
fn vehicles_that_meet_from_far_apart_collide_at_any_speed() {
    for (speed, gap) in [(5.0, 30.0), (25.0, 91.0), (50.0, 203.0), (60.0, 177.0)] {
        let sedan = preset("sedan", &["step_rate=60"]).blueprint().clone();
        let (mut world, mut coasting) = (World::flat(sedan.clone()), Controls::default());
        coasting.lever = Lever::Neutral;
        world.spawn(sedan, Vec3::Z * gap, PI);
        world.drive_other(0, Some(driving(1.0, 0.0)));
        let chassis = *world.vehicle().chassis();
        world.place(world.origin(), chassis.rotation, Vec3::Z * speed);
        let ahead = |world: &World| (world.others()[0].chassis().origin - world.vehicle().chassis().origin).z;
        let closing = |world: &World| (world.vehicle().chassis().velocity - world.others()[0].chassis().velocity).z;
        while closing(&world) > 0.5 {
            let (apart, before) = (ahead(&world), closing(&world));
            world.step(coasting);
            // Each is over 4 m long. A step that begins with them overlapping must not be one that rapier is spared.
            assert!(apart > 4.0 || closing(&world) < before - 0.5, "at {speed} m/s nothing happened {apart} m apart");
            assert!(ahead(&world) > 0.0 && world.time() < 10.0, "at {speed} m/s they passed each other");
        }
        assert!(ahead(&world) < 6.0);
    }
}

#[test]
fn vehicles_stepped_on_many_cores_go_exactly_as_when_stepped_one_by_one() {
    let kinds = ["sedan", "jolt", "tank", "motorcycle"].map(|name| preset(name, &[]).blueprint().clone());
    let controls = |index: usize| driving(0.3 + 0.01 * index as f32, 0.02 * (index % 5) as f32);
    let drive = |threads: Option<usize>| {
        let mut physics = PhysicsWorld::new();
        physics.insert_collider(ColliderBuilder::new(SharedShape::halfspace(Vec3::Y)).friction(1.0), None);
        let mut spawn = |index: usize| {
            let kind = kinds[index % kinds.len()].clone();
            let origin = World::flat(kind.clone()).origin().as_vec3() + Vec3::X * 40.0 * index as f32;
            RunningVehicle::spawn(kind, &mut physics, origin, Quat::IDENTITY)
        };
        let mut all: Vec<_> = (0..70).map(&mut spawn).collect();
        let pool = threads.map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
        for _ in 0..200 {
            match &pool {
                Some(pool) => pool
                    .install(|| RunningVehicle::step_all(&mut all, &mut physics, &controls, &|_, _| Surface::Asphalt)),
                None => all.iter_mut().enumerate().for_each(|(index, it)| it.step(&mut physics, controls(index))),
            }
            physics.step();
        }
        all.iter().map(|vehicle| *vehicle.chassis()).collect::<Vec<_>>()
    };
    let one_by_one = drive(None);
    assert!(one_by_one.iter().all(|chassis| chassis.speed() > 0.5));
    assert!(drive(Some(1)) == one_by_one && drive(Some(4)) == one_by_one);
}
