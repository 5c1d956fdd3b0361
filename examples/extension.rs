//! Skidpad with a force component, a damage behaviour and a seat action of your own.
//!
//! `cargo run --example extension` drives `winged.ron` and prints its events. With arguments it is the whole program:
//! `cargo run --example extension -- examples/winged.ron` opens the editor, with the new properties in the inspector.

use std::process::ExitCode;

use skidpad::{
    extend::{self, Setting},
    glam::{Vec3, vec3},
    sim::{Controls, Hit, World},
};

fn register() {
    let wing = [
        Setting::number("area", 1.0, "m²", 0.0..=4.0, "Lift coefficient times area. More presses harder at speed."),
        Setting::point("position", vec3(0.0, 1.0, -1.5), "Where it presses."),
    ];
    extend::component("wing", "Presses the body down with the square of speed.", wing, |hook| {
        let force = 0.5 * 1.225 * hook.number("area") * hook.chassis().speed().powi(2);
        hook.push(-hook.chassis().up() * force, hook.point("position"));
    });
    let alarm = [Setting::text("words", "Alarm", "What it says.")];
    extend::behaviour("alarm", "Tells the game.", alarm, |hook| hook.note(hook.text("words")));
    let jump = [Setting::number("impulse", 5000.0, "N·s", 0.0..=20e3, "Upward, each time the horn key goes down.")];
    extend::seat_action("jump", "Hops when the horn key is pressed.", jump, |hook| {
        let down = f32::from(hook.controls().horn);
        if down > std::mem::replace(&mut hook.memory()[0], down) {
            hook.kick(Vec3::Y * hook.number("impulse"), hook.centre_of_mass());
            hook.note("Jumped");
        }
    });
}

fn drive() -> Result<(), skidpad::Error> {
    let car = skidpad::from_text("winged.ron", include_str!("winged.ron"))?;
    let (mut world, mut controls) = (World::flat(car.blueprint().clone()), Controls::default());
    controls.throttle = 1.0;
    for second in 1..=8 {
        controls.horn = second == 3;
        while world.time() < f64::from(second) {
            world.step(controls);
        }
        if second > 5 {
            world.hit(&Hit::new("bullet", 150.0, world.vehicle().chassis().centre()));
        }
        world.take_events().iter().for_each(|event| println!("{second} s: {event}"));
    }
    Ok(())
}

fn main() -> ExitCode {
    register();
    if std::env::args_os().len() > 1 {
        return skidpad::main();
    }
    drive().map_or_else(
        |error| {
            eprintln!("{error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
