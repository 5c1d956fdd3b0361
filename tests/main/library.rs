//! A vehicle stepped by a game, in the game's own rapier world.

use skidpad::{
    glam::{Quat, Vec3},
    sim::{Controls, RunningVehicle},
};

use crate::support::{assert_near, bench, number, preset, reference, scene};

#[test]
fn game_steps_the_vehicle_in_its_own_world() {
    let mut physics = scene(Quat::IDENTITY, 1.0, []);
    physics.integration_parameters.dt = 1.0 / 120.0;
    let mut vehicle =
        RunningVehicle::spawn(reference(&[]).blueprint().clone(), &mut physics, Vec3::ZERO, Quat::IDENTITY);
    let mut controls = Controls::default();
    for step in 0..480 {
        controls.throttle = if step < 240 { 0.0 } else { 1.0 };
        vehicle.step(&mut physics, controls);
        physics.step();
    }
    // The body's mass, and the wheels' inertia over their radius squared.
    let moving_mass: f32 = 1200.0 + 4.0 / 0.09;
    assert_near!(physics.bodies[vehicle.body()].linvel().z, 2.0 * 1200.0 / 0.3 / moving_mass, percent = 1.0);
}

#[test]
fn a_game_s_own_world_gives_the_bench_s_results() {
    let mut physics = scene(Quat::IDENTITY, 1.0, []);
    physics.integration_parameters.dt = 1.0 / 240.0;
    let mut vehicle =
        RunningVehicle::spawn(preset("sedan", &[]).blueprint().clone(), &mut physics, Vec3::Y * 0.2, Quat::IDENTITY);
    let mut controls = Controls::default();
    for step in 0..25 * 240 {
        controls.throttle = if step < 5 * 240 { 0.0 } else { 1.0 };
        vehicle.step(&mut physics, controls);
        physics.step();
    }
    assert_near!(
        3.6 * vehicle.chassis().speed(),
        number(&bench("sedan", "launch", &[])["speed_at_20_s_kmh"]),
        percent = 0.1
    );
}
