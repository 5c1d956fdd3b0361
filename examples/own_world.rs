//! A vehicle in your game's own rapier world, with no editor.
//!
//! `cargo run --no-default-features --example own_world -- car.ron`, or with no file, the sedan.

use skidpad::{
    glam::{Quat, Vec3},
    rapier3d::prelude::{ColliderBuilder, PhysicsWorld},
    sim::{Controls, RunningVehicle},
};

fn main() -> Result<(), skidpad::Error> {
    let car = skidpad::open(std::env::args().nth(1).unwrap_or("sedan".to_owned()))?;
    let rate = car.blueprint().vehicle().step_rate;

    let mut physics = PhysicsWorld::new();
    physics.integration_parameters.dt = 1.0 / rate;
    // A collider's friction is the ground's grip.
    physics.insert_collider(ColliderBuilder::cuboid(50.0, 1.0, 1000.0).translation(Vec3::NEG_Y).friction(1.0), None);
    let mut vehicle = RunningVehicle::spawn(car.blueprint().clone(), &mut physics, Vec3::Y * 0.2, Quat::IDENTITY);

    let mut controls = Controls::default();
    for second in -4..=20 {
        controls.throttle = if second > 0 { 1.0 } else { 0.0 };
        for _ in 0..rate as usize {
            vehicle.step(&mut physics, controls);
            physics.step();
        }
        if second > 0 {
            println!("{second:2} s {:6.1} km/h in gear {}", 3.6 * vehicle.chassis().speed(), vehicle.gear());
        }
    }
    Ok(())
}
